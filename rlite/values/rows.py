"""A data frame as plain columns, by which its rows can be compared."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from rlite.values.conversion import from_array
from rlite.values.frames import height, is_frame
from rlite.values.matching import groups_of_elements
from rlite.values.partitions import Partition, by_appearance
from rlite.values.vectors import Atomic, List, Value, Vector


def matrix_columns(x: Vector, prefix: str = "") -> list[tuple[str, Value]]:
    """The columns of a matrix under their names, or else under a prefix and their numbers."""
    rows, width = x.dim or (0, 0)
    labels = x.dimnames[1]
    names = labels.strings() if labels else [f"{prefix}{at + 1}" for at in range(width)]
    return [(name, x.take(np.arange(at * rows, (at + 1) * rows))) for at, name in enumerate(names)]


def flat_columns(frame: List) -> Iterator[tuple[str, Value]]:
    """The columns, with those that are matrices or data frames unpacked."""
    for name, column in frame.pairs():
        inner = [("", column)]
        if is_frame(column):
            inner = list(flat_columns(column))
        elif isinstance(column, Vector) and len(column.dim or ()) == 2:
            inner = matrix_columns(column)
        yield from ((f"{name}.{label}" if len(inner) > 1 else name, part) for label, part in inner)


def row_keys(columns: Iterable[Value]) -> list[Atomic]:
    """Atomic vectors that agree in just the rows where the columns do."""
    return [
        key if isinstance(key, Atomic) else from_array(groups_of_elements(key).codes)
        for _, key in flat_columns(List(list(columns)))
        if isinstance(key, Vector)
    ]


def equal_rows(frame: List) -> Partition:
    """Groups of identical rows, in order of appearance."""
    keys = row_keys(frame.items)
    rows = height(frame)
    return by_appearance(keys) if keys else Partition(np.zeros(rows, dtype=np.intp), min(rows, 1))
