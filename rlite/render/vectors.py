"""Vectors and factors, wrapped to the width of the console."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from rlite.render.alignment import align, display_width, widest
from rlite.render.elements import printed_cells, printed_labels
from rlite.render.settings import PrintSettings
from rlite.render.table import Column, Table
from rlite.render.views import View
from rlite.values import Atomic, Character, Value
from rlite.values.attributes import class_of
from rlite.values.factors import levels_of


class NamedValues(View):
    """Values under their names, in columns of one width, perhaps under a title."""

    __slots__ = ("names", "cells", "settings", "title")

    def __init__(
        self,
        names: Sequence[str],
        cells: Sequence[str],
        settings: PrintSettings,
        title: str | None = None,
    ) -> None:
        self.names = names
        self.cells = cells
        self.settings = settings
        self.title = title

    def text(self) -> str:
        width, gap = max(widest(self.names), widest(self.cells)), " " * self.settings.gap
        rows = align(self.names, "right", width), align(self.cells, "right", width)
        per_line = max(1, self.settings.width // max(1, width + len(gap)))
        lines = [] if self.title is None else [self.title + "\n"]
        for start in range(0, len(self.cells), per_line):
            lines += [gap.join(row[start : start + per_line]) + gap + "\n" for row in rows]
        return "".join(lines)

    def html(self) -> str:
        columns = [Column(name, [cell]) for name, cell in zip(self.names, self.cells, strict=True)]
        return Table([""], columns, titles=("", self.title) if self.title else None).html()


def shown_count(length: int, settings: PrintSettings) -> int:
    """How many elements print. A line about one omitted element would save nothing."""
    return length if length <= settings.max_print + 1 else settings.max_print


def omission(what: str) -> str:
    return f" [ reached 'max' / getOption(\"max.print\") -- omitted {what} ]"


def omitted_entries(length: int, shown: int) -> str:
    return omission(f"{length - shown} entries") + "\n" if shown < length else ""


def named_values(x: Atomic, settings: PrintSettings, title: str | None = None) -> NamedValues:
    """The view of a vector that has names."""
    names = x.names or Character.of(x.name_list())
    return NamedValues(printed_labels(names), printed_cells(x, settings), settings, title)


def first_elements(x: Atomic, count: int) -> Atomic:
    """The start of a vector, with its names."""
    if count >= len(x):
        return x
    positions = np.arange(count)
    return x.take(positions).with_names(x.names and x.names.take(positions))


def indexed_lines(x: Atomic, settings: PrintSettings) -> str:
    """The elements in lines that each start with the position of their first."""
    if not len(x):
        named = "named " if "names" in x.attrs else ""
        return f"{named}{class_of(x.bare())[0]}(0)\n"
    cells = printed_cells(x, settings)
    if isinstance(x, Character):
        cells = align(cells, "right" if settings.right else "left")
    gap, label_width = " " * settings.gap, len(str(len(cells))) + 2
    per_line = max(1, (settings.width - label_width) // max(1, display_width(cells[0]) + len(gap)))
    return "".join(
        f"[{start + 1}]".rjust(label_width) + gap + gap.join(cells[start : start + per_line]) + "\n"
        for start in range(0, len(cells), per_line)
    )


def levels_line(factor: Value, settings: PrintSettings, max_levels: int | None = None) -> str:
    """The line under a factor, with the middle levels left out if they do not all fit."""
    levels = printed_cells(levels_of(factor), settings._replace(na_print=None))
    between = " < " if factor.inherits("ordered") else " "
    if max_levels is None:
        room = settings.width - len("Levels: ... ") - 4
        ends = accumulate(display_width(level) + len(between) for level in levels)
        max_levels = max(1, sum(end <= room for end in ends))
    if len(levels) <= max_levels:
        return f"Levels: {between.join(levels)}\n"
    kept = [*levels[: max(1, max_levels - 1)], "...", *levels[-1:] * (max_levels > 1)]
    return f"{len(levels)} Levels: {between.join(kept)}\n"
