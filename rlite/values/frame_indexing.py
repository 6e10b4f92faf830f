"""Reading rows, columns and cells of a data frame."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, caution, did_you_mean
from rlite.numerics.arrays import Indices
from rlite.values.coercion import as_character
from rlite.values.frames import height, is_frame, row_labels, row_names_of
from rlite.values.indexing import select, subset
from rlite.values.language import MISSING
from rlite.values.lazy import LazyText, RowNumbers
from rlite.values.names import make_unique
from rlite.values.subscripts import largest, positions_of
from rlite.values.vectors import (
    NA_POSITION,
    NULL,
    Atomic,
    Character,
    Integer,
    List,
    Logical,
    Value,
    Vector,
)


def subset_frame(frame: List, rows: Value, columns: Value, drop: bool | None = None) -> Value:
    """`frame[rows, columns]`. By default a single column comes out as a vector."""
    if columns is not MISSING:
        frame = take_columns(frame, column_positions(frame, columns))
    if len(frame) == 1 and drop is not False:
        return frame.at(0) if rows is MISSING else rows_of(frame.at(0), row_positions(frame, rows))
    if rows is not MISSING:
        frame = take_rows(frame, row_positions(frame, rows))
    return frame.bare().with_names(frame.names) if drop and height(frame) == 1 else frame


def column_positions(frame: List, index: Value) -> Indices:
    positions = positions_of(index, len(frame), frame.names)
    if largest(positions) >= len(frame):
        hint = f"The data frame has {len(frame)} columns."
        if isinstance(index, Character):
            name = index.strings()[positions.argmax()]
            hint = f"There is no column '{name}'. {did_you_mean(name, frame.name_list())}"
        elif isinstance(index, Logical) and len(index) == height(frame):
            hint += " To select rows, put a comma after the condition: d[condition, ]."
        raise RError("undefined columns selected", hint.strip())
    return positions


def row_positions(frame: List, index: Value) -> Indices:
    if not isinstance(index, Character):
        caution_if_no_condition(frame, index)
        return positions_of(index, height(frame))
    labels = row_labels(frame)
    positions = positions_of(index, len(labels), labels)
    # Unlike other subscripts, a row name may be shortened.
    for at in np.flatnonzero(positions == NA_POSITION).tolist():
        prefix = index.strings()[at]
        longer = [row for row, label in enumerate(labels.strings()) if label.startswith(prefix)]
        if len(longer) == 1 and prefix:
            positions[at] = longer[0]
    return positions


def caution_if_no_condition(frame: Value, condition: Value) -> None:
    if isinstance(condition, Logical) and not len(condition) and height(frame):
        caution(
            "the condition on the rows is empty, so it selects none",
            "A misspelt d$column is NULL, and comparing that gives nothing.",
        )


def take_columns(frame: List, positions: Indices) -> List:
    names = frame.name_list()
    attrs = {
        "names": Character.of(make_unique([names[at] for at in positions.tolist()])),
        "class": frame.attrs["class"],
        "row.names": row_names_of(frame),
    }
    return List(frame.take(positions).items, attrs)


def take_rows(frame: List, positions: Indices, row_names: Atomic | None = None) -> List:
    """Some rows of a data frame. Their names follow them, unless in a tibble or given anew."""
    if row_names is None and frame.inherits("tbl_df"):
        row_names = RowNumbers(len(positions))
    elif row_names is None:
        row_names = take_row_names(row_names_of(frame), positions)
    columns = [rows_of(column, positions) for column in frame.items]
    # R sets the class last, which shows in `attributes` and `dput`.
    attrs = {**frame.attrs, "row.names": row_names}
    attrs["class"] = attrs.pop("class")
    return List(columns, attrs)


def rows_of(column: Value, positions: Indices) -> Value:
    """Some rows of one column, which may itself be a matrix or a data frame."""
    if not isinstance(column, Vector):
        return NULL
    if not column.attrs:
        return column.take(positions)
    if is_frame(column):
        return take_rows(column, positions)
    if len(dim := column.dim or ()) > 1:
        rows = np.where(positions < dim[0], positions + 1, Integer.na)
        return subset(column, [Integer.of(rows), *[MISSING] * (len(dim) - 1)], drop=False)
    return select(column, positions)


def take_row_names(row_names: Atomic, positions: Indices) -> Atomic:
    """The names of some rows, made unique where a row is repeated or does not exist."""
    taken = row_names.take(positions)
    if largest(positions) < len(row_names) and _all_different(positions, len(row_names)):
        return taken
    return LazyText(len(taken), lambda: Character.of(make_unique(as_character(taken).strings())))


def frame_cell(frame: List, indices: Sequence[Value]) -> tuple[int, int]:
    """The row and the column of `frame[[i, j]]`."""
    rows, columns = row_positions(frame, indices[0]), column_positions(frame, indices[1])
    if len(rows) != 1 or len(columns) != 1 or rows.item() >= height(frame):
        raise RError("subscript out of bounds", "[[ needs one existing row and one column.")
    return int(rows.item()), int(columns.item())


def _all_different(positions: Indices, length: int) -> bool:
    if len(positions) < 100:
        return len(set(positions.tolist())) == len(positions)
    seen = np.zeros(length, dtype=bool)
    seen[positions] = True
    return int(np.count_nonzero(seen)) == len(positions)
