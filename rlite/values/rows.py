"""Comparing whole rows of a data frame."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from rlite.values.conversion import from_array
from rlite.values.frames import height, is_frame
from rlite.values.matching import groups_of_elements
from rlite.values.partitions import Partition, by_appearance
from rlite.values.vectors import Atomic, List, Value, Vector


def flat_columns(frame: List) -> Iterator[tuple[str, Value]]:
    """The columns, with those that are matrices or data frames unpacked."""
    for name, column in frame.pairs():
        inner = [("", column)]
        if is_frame(column):
            inner = list(flat_columns(column))
        elif isinstance(column, Vector) and len(dim := column.dim or ()) == 2:
            labels = column.dimnames[1]
            names = labels.strings() if labels else [str(at + 1) for at in range(dim[1])]
            rows = np.arange(dim[0])
            inner = [(label, column.take(at * dim[0] + rows)) for at, label in enumerate(names)]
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
