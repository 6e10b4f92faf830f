"""`[`, `[[`, `$` and their replacements as functions, with their methods for data frames."""

from __future__ import annotations

from functools import partial

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, LazyDots
from rlite.library.base.time.time_conversion import as_column_of_times, on_scale_of
from rlite.values import MISSING, Atomic, Call, List, Symbol, Value
from rlite.values.assignment import assign_element, assign_member, assign_subset
from rlite.values.environments import MissingArgument, box
from rlite.values.factors import drop_unused_levels, is_factor
from rlite.values.frame_assignment import assign_cells, assign_column, assign_where
from rlite.values.frame_indexing import column_positions, frame_cell, subset_frame, take_columns
from rlite.values.indexing import element, member, subset


def _keys(dots: LazyDots) -> list[Value]:
    """The subscripts. One that passes on a formal that was not given is empty."""
    keys = []
    for name, promise in dots.items():
        code = promise.expression
        if name not in ("", "i", "j"):
            raise RError(f"unused argument ({name} = ...)", "To compare inside [ ], write ==.")
        held = promise.env.frame.get(code.name) if isinstance(code, Symbol) else None
        keys.append(MISSING if isinstance(held, MissingArgument) else promise.force())
    return keys


def _keys_and_value(dots: LazyDots, value: Value) -> tuple[list[Value], Value]:
    """In a direct call of a replacement function, the value may be just the last argument."""
    keys = _keys(dots)
    if value is MISSING and not keys:
        raise RError('argument "value" is missing, with no default')
    return keys, keys.pop() if value is MISSING else value


@builtin("[", generic=True)
def bracket(x: Value, dots: LazyDots, drop: bool | None = None) -> Value:
    """Select elements by position, negative position, name or condition.

    > c(a = 1, b = 2, c = 3)[-2]
    > mtcars[mtcars$mpg > 33, c("mpg", "wt")]
    """
    part = subset(x, _keys(dots), drop is not False)
    if isinstance(part, Call) and x.inherits("formula") and part.head == "~":
        return part.with_attrs({"class": x.attrs["class"], ".Environment": x.attrs[".Environment"]})
    return drop_unused_levels(part) if drop and is_factor(part) else part


@builtin("[[", generic=True)
def double_bracket(x: Value, dots: LazyDots, exact: bool = True) -> Value:
    """Select one element, or one column of a data frame.

    > list(a = 1, b = "two")[["b"]]
    """
    return element(x, _keys(dots), exact)


@builtin("$", generic=True)
def dollar(x: Value, name: str) -> Value:
    """Select an element of a list or a column of a data frame by its name, or a prefix of it.

    > cars$speed[1:3]
    """
    return member(x, name)


@builtin("getElement")
def get_element(ctx: Context, object_: Value, name: Value) -> Value:
    """The element with exactly this name, as `[[` gives it.

    > getElement(c(a = 1, b = 2), "b")
    """
    return ctx.apply("[[", object_, name)


@builtin("[<-", generic=True)
def replace_bracket(x: Value, dots: LazyDots, value: Value = MISSING) -> Value:
    """Replace the selected elements. The vector grows, and changes type, as it needs to.

    > x <- 1:3; x[5] <- 9.5; x
    """
    return assign_subset(x, *_keys_and_value(dots, value))


@builtin("[[<-", generic=True)
def replace_double_bracket(x: Value, dots: LazyDots, value: Value = MISSING) -> Value:
    """Replace one element. In a list, `NULL` removes it.

    > x <- list(); x[["a"]] <- 1:2; x
    """
    return assign_element(x, *_keys_and_value(dots, value))


@builtin("$<-", generic=True)
def replace_dollar(x: Value, name: str, value: Value) -> Value:
    """Replace or add the element or column with this name. `NULL` removes it.

    > d <- head(cars, 2); d$ratio <- d$dist / d$speed; d
    """
    return assign_member(x, name, value)


@builtin("[<-", method="Date")
@builtin("[<-", method="POSIXct")
@builtin("[<-", method="difftime")
@builtin("[[<-", method="Date")
@builtin("[[<-", method="POSIXct")
@builtin("[[<-", method="difftime")
def replace_times(ctx: Context, x: Value, dots: LazyDots, value: Value = MISSING) -> Value:
    """Replace some dates, times or spans. Text, and the other classes and units, are converted.

    > days <- as.Date(c("2024-03-01", "2024-03-02"))
    > days[2] <- "2024-12-25"
    """
    keys, value = _keys_and_value(dots, value)
    assign = assign_element if ctx.generic.startswith("[[") else assign_subset
    return assign(x, keys, on_scale_of(ctx, x, value))


@builtin("[", method="data.frame")
def frame_bracket(ctx: Context, x: DataFrame, dots: LazyDots, drop: bool | None = None) -> Value:
    """One subscript selects columns, and two select rows and columns."""
    keys = _keys(dots) or [MISSING]
    if len(keys) == 2:
        return subset_frame(x, keys[0], keys[1], drop)
    _require_one(keys)
    if drop is not None:
        warn("'drop' argument will be ignored")
    if len(keys[0].dim or ()) == 2:
        return subset(ctx.apply("as.matrix", x), keys)
    return x if keys[0] is MISSING else take_columns(x, column_positions(x, keys[0]))


@builtin("[[", method="data.frame")
def frame_double_bracket(x: DataFrame, dots: LazyDots, exact: bool = True) -> Value:
    """One subscript selects a column, and two select a cell."""
    keys = _keys(dots)
    if len(keys) != 2:
        return element(x, keys, exact)
    row, column = frame_cell(x, keys)
    return element(x.at(column), [box(row + 1)])


@builtin("[<-", method="data.frame")
def replace_frame_bracket(
    ctx: Context, x: DataFrame, dots: LazyDots, value: Value = MISSING
) -> List:
    """Replace columns, or cells by row and column or by a matrix of flags or of cells."""
    keys, value = _keys_and_value(dots, value)
    value, rescale = as_column_of_times(ctx, value), partial(on_scale_of, ctx)
    if len(keys) == 2:
        return assign_cells(x, keys[0], keys[1], value, rescale)
    key = _require_one(keys or [MISSING])
    if isinstance(key, Atomic) and len(key.dim or ()) == 2:
        return assign_where(x, key, value, rescale)
    return assign_cells(x, MISSING, key, value, rescale)


@builtin("[[<-", method="data.frame")
def replace_frame_double_bracket(
    ctx: Context, x: DataFrame, dots: LazyDots, value: Value = MISSING
) -> List:
    """Replace one column or one cell."""
    keys, value = _keys_and_value(dots, value)
    if len(keys) != 2:
        return assign_column(x, _require_one(keys), as_column_of_times(ctx, value))
    row, column = frame_cell(x, keys)
    old = x.at(column)
    new = assign_element(old, [box(row + 1)], on_scale_of(ctx, old, value))
    return assign_column(x, box(column + 1), new)


@builtin("$<-", method="data.frame")
def replace_frame_dollar(ctx: Context, x: DataFrame, name: Value, value: Value) -> List:
    """Replace or add a column, recycling it to the number of rows."""
    return assign_column(x, name, as_column_of_times(ctx, value))


def _require_one(keys: list[Value]) -> Value:
    if len(keys) != 1:
        raise RError("incorrect number of dimensions", "A data frame has rows and columns.")
    return keys[0]
