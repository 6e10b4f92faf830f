"""Data frames as matrices, and arithmetic on them column by column."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, DataFrame, Dots
from rlite.values import NULL, Atomic, Character, List, Logical, Value, Vector
from rlite.values.arithmetic import ARITHMETIC
from rlite.values.attributes import is_numeric
from rlite.values.coercion import as_character, as_integer, element_attributes
from rlite.values.combining import concatenate
from rlite.values.conversion import shaped
from rlite.values.factors import as_factor, is_factor
from rlite.values.frames import (
    has_automatic_row_names,
    height,
    is_frame,
    make_frame,
    row_labels,
    row_names_of,
)
from rlite.values.rows import flat_columns
from rlite.values.vectors import NA_POSITION


def _matrix_of(frame: List, force_row_names: bool | None = None) -> Vector:
    columns = list(flat_columns(frame))
    is_labelled = not has_automatic_row_names(frame) if force_row_names is None else force_row_names
    labels = (row_labels(frame) if is_labelled else None, [name for name, _ in columns])
    return shaped(concatenate([x for _, x in columns]), (height(frame), len(columns)), labels)


def _counts_as_number(column: Value) -> bool:
    return isinstance(column, Logical) or is_numeric(column)


@builtin("as.matrix", method="data.frame")
def frame_as_matrix(ctx: Context, x: DataFrame, rownames_force: bool | None = None) -> Vector:
    """A data frame as a matrix, which is text unless all the columns are numbers or logical.

    > as.matrix(head(cars, 2))
    """
    columns = list(flat_columns(x))
    if not all(isinstance(column, List) or _counts_as_number(column) for _, column in columns):
        columns = [(name, _as_text(ctx, column)) for name, column in columns]
    return _matrix_of(make_frame(columns, row_names_of(x)), rownames_force)


def _as_text(ctx: Context, column: Value) -> Value:
    if not isinstance(column, Atomic):
        return column
    if isinstance(column, Character | Logical) or is_factor(column):
        return as_character(column)
    present = np.where(column.is_na(), NA_POSITION, np.arange(len(column)))
    return as_character(ctx.apply("format", column)).take(present)


@builtin("data.matrix")
def data_matrix(ctx: Context, frame: Value, rownames_force: bool | None = None) -> Value:
    """A data frame as a numeric matrix. Factors and text give their codes.

    > data.matrix(iris[c(1, 51), 4:5])
    """
    if not is_frame(frame):
        return ctx.apply("as.matrix", frame)
    columns = [as_factor(x) if isinstance(x, Character) else x for x in frame.items]
    columns = [as_integer(x) if isinstance(x, Logical) else x for x in columns]
    columns = [x.without_attrs("class") if isinstance(x, Atomic) else x for x in columns]
    return _matrix_of(List(columns, frame.attrs), rownames_force)


@builtin("t", method="data.frame")
def transpose_frame(ctx: Context, x: DataFrame) -> Value:
    """The transpose of a data frame, which is a matrix.

    > t(head(cars, 2))
    """
    return ctx.apply("t", frame_as_matrix(ctx, x))


@builtin("is.na", method="data.frame")
def is_na_frame(ctx: Context, x: DataFrame) -> Vector:
    """A logical matrix that says which cells of a data frame are missing.

    > colSums(is.na(airquality))
    """
    return _matrix_of(List([ctx.apply("is.na", column) for column in x.items], x.attrs))


@builtin("Ops", method="data.frame")
def frame_operator(ctx: Context, e1: Value, e2: Value = NULL) -> Value:
    """An operator applied to each column. Arithmetic gives a data frame, and the rest a matrix.

    > head(cars, 2) * 2
    > head(cars, 2) > 3
    """
    operands = [e1, e2] if ctx.supplied("e2") else [e1]
    frames = [x for x in operands if is_frame(x)]
    if not frames:
        raise RError("one of the operands must be a data frame")
    if len({(height(frame), len(frame)) for frame in frames}) > 1:
        raise RError(
            f"‘{ctx.generic}’ only defined for equally-sized data frames",
            " and ".join(f"{height(frame)} x {len(frame)}" for frame in frames) + " differ.",
        )
    by_column = zip(*(_operand_columns(x, frames[0]) for x in operands), strict=True)
    columns = [ctx.apply(ctx.generic, *pair) for pair in by_column]
    labelled = next((frame for frame in frames if not has_automatic_row_names(frame)), frames[0])
    result = make_frame(zip(frames[0].name_list(), columns, strict=True), row_names_of(labelled))
    return result if ctx.generic in ARITHMETIC else _matrix_of(result)


def _operand_columns(operand: Value, frame: List) -> list[Value]:
    """What meets each column: an element of a list, or a stretch of a recycled vector."""
    rows, count = height(frame), len(frame)
    if isinstance(operand, List):
        if len(operand) not in (1, count):
            raise RError(f"list of length {len(operand)} not meaningful")
        return operand.recycled(count).items
    if not len(operand) and rows * count:
        raise RError("replacement has length zero", "A data frame cannot meet an empty vector.")
    if not isinstance(operand, Atomic) or len(operand) == 1:
        return [operand] * count
    cells = operand.recycled(rows * count)
    shared = element_attributes(operand)
    return [cells.take(at * rows + np.arange(rows)).with_attrs(shared) for at in range(count)]


@builtin("Math", method="data.frame")
def frame_math(ctx: Context, x: DataFrame, dots: Dots = NO_DOTS) -> List:
    """A mathematical function applied to each column.

    > round(log(head(cars, 2)), 1)
    """
    others = [
        name
        for name, column in x.pairs()
        if not _counts_as_number(column) and not column.inherits("difftime")
    ]
    if others:
        raise RError(f"non-numeric-alike variable(s) in data frame: {', '.join(others)}")
    return List([ctx.forward(ctx.generic, item, dots=dots) for item in x.items], x.attrs)


@builtin("Summary", method="data.frame")
def frame_summary(ctx: Context, dots: Dots, na_rm: bool = False) -> Value:
    """`sum`, `max`, `range` and the like, over all the cells of a data frame.

    > range(cars)
    """
    cells = [frame_as_matrix(ctx, x) if is_frame(x) else x for x in dots.values]
    if not all(map(_counts_as_number, cells)):
        raise RError("only defined on a data frame with all numeric-alike variables")
    return ctx.apply(ctx.generic, *cells, na_rm=na_rm)
