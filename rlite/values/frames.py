"""Data frames: named lists of columns, with row names that cost nothing until they are read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeGuard

from rlite.values.coercion import as_character
from rlite.values.equality import identical
from rlite.values.lazy import NumberLabels, RowNumbers
from rlite.values.vectors import Atomic, Character, Integer, List, Value

_DATA_FRAME = Character.of("data.frame")


def is_frame(x: Value) -> TypeGuard[List]:
    return isinstance(x, List) and x.inherits("data.frame")


def make_frame(
    columns: Mapping[str, Value] | Iterable[tuple[str, Value]],
    row_names: Atomic | Sequence[str] | int | None = None,
) -> List:
    """A data frame of columns that are known to have equal heights.

    `row_names` may be labels, or a number of automatically numbered rows.
    """
    pairs = list(columns.items() if isinstance(columns, Mapping) else columns)
    if row_names is None:
        row_names = height(pairs[0][1]) if pairs else 0
    if isinstance(row_names, int):
        row_names = RowNumbers(row_names)
    attrs = {
        "names": Character.of([name for name, _ in pairs]),
        "class": _DATA_FRAME,
        "row.names": row_names if isinstance(row_names, Atomic) else Character.of(row_names),
    }
    return List([column for _, column in pairs], attrs)


def height(x: Value) -> int:
    """The number of rows of a data frame or matrix, or the length of anything else."""
    if not x.attrs:
        return len(x)
    if "row.names" in x.attrs:
        return len(x.attrs["row.names"])
    return dim[0] if (dim := x.dim) else len(x)


def row_names_of(frame: Value) -> Atomic:
    """The row names as they are stored: integers or text."""
    row_names = frame.attrs.get("row.names")
    return row_names if isinstance(row_names, Atomic) else RowNumbers(0)


def row_labels(frame: Value) -> Character:
    """The row names as text."""
    return as_labels(row_names_of(frame))


def as_labels(row_names: Atomic) -> Character:
    """Row names as text, which for numbers is built only if it is read."""
    return NumberLabels(row_names) if isinstance(row_names, Integer) else as_character(row_names)


def has_automatic_row_names(frame: Value) -> bool:
    return isinstance(row_names_of(frame), RowNumbers)


def is_column_of(frame: Value, x: Value) -> bool:
    """Whether some column of a data frame holds just these values, whatever they are named."""
    plain = x.with_attr("names", None)
    return isinstance(frame, List) and any(
        identical(plain, column.with_attr("names", None)) for column in frame.items
    )
