"""Data frames, which print as a matrix of their formatted columns."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from rlite.errors import RError
from rlite.values import Character, List, Value
from rlite.values.coercion import as_character
from rlite.values.conversion import shaped
from rlite.values.frames import height, is_frame


def text_columns(
    frame: List, format_column: Callable[[Value], Value]
) -> list[tuple[str, Character]]:
    """Each column as text, with matrices and inner data frames spread over several."""
    return [
        flat
        for name, column in frame.pairs()
        for flat in _spread(name, column, height(frame), format_column)
    ]


def text_matrix(columns: list[tuple[str, Character]], row_labels: Character) -> Character:
    cells = Character(np.concatenate([column.data for _, column in columns]))
    headers = [name for name, _ in columns]
    return shaped(cells, (len(row_labels), len(columns)), (row_labels, headers))


def _spread(
    name: str, column: Value, rows: int, format_column: Callable[[Value], Value]
) -> Iterator[tuple[str, Character]]:
    if height(column) != rows:
        hint = f"Column '{name}' has {height(column)} rows, but the data frame has {rows}."
        raise RError("corrupt data frame", hint)
    if is_frame(column):
        parts = text_columns(column, format_column)
    elif len(column.dim or ()) < 2:
        parts = [(name, as_character(format_column(column)))]
    else:
        cells = as_character(format_column(column)).data.reshape(len(column) // max(rows, 1), rows)
        labels = column.dimnames[1] if len(column.dimnames) == 2 else None
        numbers = [name] if len(cells) == 1 else map(str, range(1, len(cells) + 1))
        headers = numbers if labels is None else labels.strings()
        parts = [(header, Character(part)) for header, part in zip(headers, cells, strict=False)]
    for header, part in parts:
        yield header if len(parts) == 1 else f"{name}.{header}", part
