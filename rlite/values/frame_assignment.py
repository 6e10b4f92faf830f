"""Replacing columns and cells of a data frame."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from rlite.errors import RError, caution, warn
from rlite.numerics.arrays import Indices
from rlite.values.assignment import put, without_positions
from rlite.values.attributes import SHAPE, describe
from rlite.values.coercion import as_character
from rlite.values.combining import concatenate
from rlite.values.equality import identical
from rlite.values.frame_indexing import rows_of
from rlite.values.frames import has_automatic_row_names, height, is_frame, row_labels, row_names_of
from rlite.values.indexing import select
from rlite.values.language import MISSING
from rlite.values.lazy import NumberLabels, RowNumbers
from rlite.values.matching import groups_of_elements, match_positions
from rlite.values.names import make_unique
from rlite.values.subscripts import largest, matrix_positions, positions_to_fill
from rlite.values.vectors import (
    NA_POSITION,
    NULL,
    Atomic,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Value,
    Vector,
    check_length,
)
from rlite.wording import counted

# Given a column and a value for some of its cells, the value on the column's scale.
Rescale: TypeAlias = Callable[[Value, Value], Value]


def assign_column(frame: List, index: Value, value: Value) -> List:
    """`frame[[index]] <- value`, and `frame$name <- value`."""
    positions, new_names = _columns_to_fill(frame, index)
    if len(positions) != 1:
        raise RError("only a single column can be replaced with [[ or $")
    if value is NULL:
        return without_positions(frame, positions)
    return _with_columns(frame, positions, [as_column(value, frame)], new_names)


def assign_cells(frame: List, rows: Value, columns: Value, value: Value, rescale: Rescale) -> List:
    """`frame[rows, columns] <- value`. New rows and columns are added."""
    positions, new_names = _columns_to_fill(frame, columns)
    if new_names and isinstance(value, List) and value.names and not isinstance(columns, Character):
        new_names = _names_from(value, frame, positions)
    if rows is MISSING:
        if value is NULL or (isinstance(value, List) and {*value.items} == {NULL}):
            return without_positions(frame, positions)
        if not len(frame) and not height(frame):
            rows_given = height(value.at(0) if isinstance(value, List) and len(value) else value)
            frame = frame.with_attr("row.names", RowNumbers(rows_given))
        parts = _split_by_column(value, height(frame), len(positions), frame)
        whole = [as_column(part, frame) for part in parts]
        return _with_columns(frame, positions, whole, new_names)
    frame, row_positions = _with_rows_for(frame, rows, value)
    filled: list[Value] = []
    parts = _split_by_column(value, len(row_positions), len(positions), frame)
    for position, part in zip(positions.tolist(), parts, strict=True):
        if len(row_positions) and (not len(part) or len(row_positions) % len(part)):
            raise _wrong_height(len(part), len(row_positions))
        old = frame.at(position) if position < len(frame) else _unknown_like(part, height(frame))
        filled.append(_put_rows(old, row_positions, rescale(old, part)))
    return _with_columns(frame, positions, filled, new_names)


def assign_where(frame: List, index: Atomic, value: Value, rescale: Rescale) -> List:
    """`frame[index] <- value`, for a logical matrix of the frame's shape, or one of cells."""
    cells, rows = _chosen_cells(frame, index), height(frame)
    if not len(cells):
        return frame
    if not isinstance(value, Vector) or not len(value) or len(cells) % len(value):
        raise RError("'value' is the wrong length")
    order = np.argsort(cells, kind="stable")
    bounds = np.searchsorted(cells[order], np.arange(len(frame) + 1) * rows)
    columns = list(frame.items)
    for at, (start, stop) in enumerate(pairwise(bounds.tolist())):
        if len(own := order[start:stop]):
            part = value if len(value) == 1 else select(value, own % len(value))
            columns[at] = _put_rows(columns[at], cells[own] - at * rows, rescale(columns[at], part))
    return List(columns, frame.attrs)


def _chosen_cells(frame: List, index: Atomic) -> Indices:
    """The cells that a matrix picks, counted down the columns."""
    shape = height(frame), len(frame)
    if isinstance(index, Logical) and index.dim == shape:
        return np.flatnonzero(index.is_true())
    if not isinstance(index, Integer | Double) or (index.dim or ())[1:] != (2,):
        raise RError("unsupported matrix index in replacement")
    cells = matrix_positions(index, shape, (None, None))
    return np.compress(cells != NA_POSITION, cells)


def as_column(value: Value, frame: List) -> Value:
    """A value fit to be a column of a frame: unnamed, and recycled to the frame's height."""
    if not isinstance(value, Vector):
        raise RError(f"{describe(value)} cannot be a column of a data frame")
    rows, given = height(frame), height(value)
    if given != rows:
        refuse_shortened(value, frame)
        if not given or given > rows or rows % given or len(value.dim or ()) > 1:
            raise _wrong_height(given, rows)
        if given > 1 and isinstance(value, Double) and _complete_rows(frame) <= given:
            caution(
                f"{given} values are repeated to fill {rows} rows",
                "If they are from a fit that dropped rows, fit with na.action = na.exclude.",
            )
        value = rows_of(value, np.arange(rows) % given)
    if not isinstance(value, Atomic):
        return value
    # An array of one dimension, as tapply() gives, keeps its names in its dimnames.
    return value.with_attr("dimnames" if len(value.dim or ()) == 1 else "names", None)


def refuse_shortened(value: Value, frame: List) -> None:
    """Stop if a short vector is labelled with some of a frame's rows, as residuals are."""
    names, rows = value.names, height(frame)
    if names is None or not 1 < len(names) < rows:
        return
    if isinstance(names, NumberLabels) or set(names.tolist()) <= set(row_labels(frame).tolist()):
        raise RError(
            f"replacement has {len(names)} rows, data has {rows}",
            "These values are for only some of the rows, as when a fit has dropped rows with "
            "missing values. Fit with na.action = na.exclude to keep one value for each row.",
        )


def _complete_rows(frame: List) -> int:
    rows = height(frame)
    gaps = [x.is_na() for x in frame.items if isinstance(x, Atomic) and len(x) == rows]
    return rows - int(np.any(gaps, axis=0).sum())


def _wrong_height(given: int, rows: int) -> RError:
    return RError(f"replacement has {counted(given, 'row')}, data has {rows}")


def _columns_to_fill(frame: List, index: Value) -> tuple[Indices, list[str]]:
    positions, new_names = positions_to_fill(index, len(frame), frame.names)
    last = largest(positions)
    if last == NA_POSITION:
        raise RError("missing values are not allowed in subscripted assignments of data frames")
    if last >= len(frame) and not new_names:
        if np.count_nonzero(positions >= len(frame)) <= last - len(frame):
            raise RError("new columns would leave holes after existing columns")
        new_names = [f"V{at + 1}" for at in range(len(frame), last + 1)]
    return positions, new_names


def _names_from(value: List, frame: List, positions: Indices) -> list[str]:
    """Columns that are added by number are named as in the list that fills them."""
    offered = value.name_list()
    added = np.flatnonzero(positions >= len(frame))
    sources = added[np.unique(positions[added], return_index=True)[1]] % len(offered)
    names = [*frame.name_list(), *(offered[at] for at in sources.tolist())]
    return make_unique(names)[len(frame) :]


def _with_columns(
    frame: List, positions: Indices, columns: list[Value], new_names: Sequence[str]
) -> List:
    changed = put(
        List(frame.items, {"names": frame.names or Character.of(())}),
        positions,
        List(columns),
        new_names,
    )
    return List(list(changed.elements()), {**frame.attrs, **changed.attrs})


def _with_rows_for(frame: List, index: Value, value: Value) -> tuple[List, Indices]:
    """The frame, grown to have every row that a subscript names, and the positions of those."""
    rows = height(frame)
    labels = row_labels(frame) if isinstance(index, Character) else None
    positions, new_labels = positions_to_fill(index, rows, labels)
    last = largest(positions)
    if last == NA_POSITION:
        raise RError(
            "missing values are not allowed in subscripted assignments of data frames",
            "The condition on the rows is NA for some. Wrap it in which().",
        )
    if last < rows:
        return frame, positions
    everything = np.arange(check_length(last + 1))
    row_names: Vector = RowNumbers(last + 1)
    numbers = Integer.of(everything[rows:] + 1)
    added = Character.of(new_labels) if new_labels else _names_of_new_rows(frame, value, numbers)
    if added is not numbers or not has_automatic_row_names(frame):
        row_names = concatenate([row_names_of(frame), added])
        if len(groups_of_elements(row_names).first) < len(row_names):
            row_names = Character.of(make_unique(as_character(row_names).strings()))
    columns = [rows_of(column, everything) for column in frame.items]
    return List(columns, {**frame.attrs, "row.names": row_names}), positions


def _names_of_new_rows(frame: List, value: Value, numbers: Integer) -> Atomic:
    """Rows from another data frame keep their names, unless those are taken."""
    if not is_frame(value) or height(value) < len(numbers) or frame.inherits("tbl_df"):
        return numbers
    offered = row_names_of(value).take(np.arange(len(numbers)))
    taken = match_positions(offered, row_names_of(frame)) >= 0
    if taken.all() or identical(offered, numbers):
        return numbers
    names = concatenate([offered, numbers])
    assert isinstance(names, Atomic)
    return names.take(np.arange(len(numbers)) + taken * len(numbers))


def _split_by_column(value: Value, rows: int, count: int, frame: List) -> list[Value]:
    """What each of `count` columns gets: a list's items, or a vector's elements by column."""
    if isinstance(value, List):
        if len(value) > count > 0:
            warn(f"provided {len(value)} variables to replace {count} variables")
        if count and not len(value):
            raise RError("replacement has length zero")
        return value.recycled(count).items
    if not isinstance(value, Atomic):
        raise RError(f"replacement has 0 items, need {rows * count}")
    if count == 1:
        return [value]
    needed = rows * count
    if len(value) != needed and needed:
        refuse_shortened(value, frame)
        if not len(value) or needed % len(value):
            raise RError(f"replacement has {len(value)} items, need {needed}")
    flat = value.without_attrs(*SHAPE)
    if len(value) == 1:
        return [flat] * count
    return [select(flat, (np.arange(rows) + at * rows) % len(value)) for at in range(count)]


def _unknown_like(part: Value, rows: int) -> Value:
    if isinstance(part, Vector):
        return select(part.with_names(None), np.full(rows, NA_POSITION))
    return Logical.missing(rows)


def _put_rows(column: Value, rows: Indices, part: Value) -> Value:
    if not isinstance(column, Vector) or is_frame(column):
        raise RError("cannot replace rows of a column that is itself a data frame")
    if len(dim := column.dim or ()) == 2:
        rows = np.add.outer(np.arange(dim[1]) * dim[0], rows).ravel()
    return put(column, rows, part)
