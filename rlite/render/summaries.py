"""The summaries of several columns side by side, as `summary` of a data frame shows them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rlite.render.alignment import align, display_width, pad
from rlite.values import Character
from rlite.values.conversion import shaped


class SummaryColumn(NamedTuple):
    header: str
    cells: list[str]


def labelled_column(name: str, labels: list[str], texts: list[str]) -> SummaryColumn:
    """Cells such as "Median :5.80  ", under a name that is centred on their colons."""
    labels = align(labels)
    indent = int((display_width(labels[0]) if labels else 0) - display_width(name) / 2)
    cells = [f"{label}:{text}  " for label, text in zip(labels, texts, strict=True)]
    return SummaryColumn(" " * indent + name, cells)


def nested_column(name: str, inner: Character) -> SummaryColumn:
    """The summary of a column that has columns of its own, joined into one."""
    rows = (inner.dim or (0,))[0]
    cells = align(inner.strings())
    width = display_width(cells[0]) if cells else 0
    headers = [
        f"{name}.{header.lstrip()}" for header in (inner.dimnames[1] or Character.of(())).strings()
    ]
    header = "  ".join(pad(text, width, "centre") for text in headers)
    return SummaryColumn(header, ["  ".join(cells[row::rows]) for row in range(rows)])


def summary_table(columns: Sequence[SummaryColumn]) -> Character:
    """A table of text in which shorter columns end in NA."""
    rows = max((len(column.cells) for column in columns), default=0)
    cells = [cell for _, own in columns for cell in [*own, *[None] * (rows - len(own))]]
    labels = [""] * rows, [column.header for column in columns]
    return shaped(Character.of(cells), (rows, len(columns)), labels).with_class("table")
