"""Tables from a formula, and margins added to a table."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Unsupported
from rlite.library.base.arrays.axes import axes_of, axis_names
from rlite.library.base.frames.data_frames import to_frame
from rlite.library.base.frames.factors import factor_of, with_na_level, without_levels
from rlite.library.base.frames.splitting import apply_to_groups
from rlite.library.base.frames.tables import make_table
from rlite.library.base.vectors.selection import without_na
from rlite.library.stats.modelling.formulas import frame_of
from rlite.syntax.deparse import deparse_line
from rlite.values import (
    NULL,
    Atomic,
    Call,
    Character,
    Double,
    Function,
    Integer,
    List,
    Promise,
    Symbol,
    Value,
    Vector,
)
from rlite.values.attributes import class_of, describe, is_numeric
from rlite.values.coercion import as_double, as_list, doubles
from rlite.values.combining import concatenate
from rlite.values.conversion import from_array, shaped
from rlite.values.factors import drop_unused_levels, is_factor, levels_of
from rlite.values.frames import is_frame
from rlite.values.partitions import Partition, crossed
from rlite.values.reductions import sum_groups


@builtin("xtabs")
def xtabs(
    ctx: Context,
    formula: Value | None = None,
    data: Value | None = None,
    subset: Promise | None = None,
    na_action: Value = NULL,
    na_rm: bool = False,
    addNA: bool = False,
    exclude: Atomic | None = None,
    drop_unused_levels_: bool = False,
    sparse: Unsupported = None,
) -> Value:
    """A table by the variables on the right of a formula: counts, or the sums of its left side.

    > xtabs(~ cyl + am, mtcars)
    > xtabs(breaks ~ wool + tension, warpbreaks)
    """
    if formula is None and data is None:
        raise RError("must supply either 'formula' or 'data'")
    if formula is not None and is_frame(formula) and data is None:
        data = formula
    formula = ctx.apply("as.formula", formula or Character.of("~ ."))
    data = to_frame(ctx, data) if data and data.dim else data
    variables = frame_of(ctx, formula, data=data, subset=subset, na_action=na_action).pairs()
    response = variables.pop(0)[1] if len(formula) == 3 else None
    if not variables:
        raise RError("nothing to tabulate")
    if not addNA and not ctx.supplied("exclude"):
        exclude = Character.of([None, "NaN"])
    factors = [_classifying(ctx, name, x, exclude or Character.of(())) for name, x in variables]
    factors = [drop_unused_levels(x) if drop_unused_levels_ else x for x in factors]
    factors = [with_na_level(x) if addNA and x.has_na() else x for x in factors]
    cells = crossed(factors)
    labels, axes = list(map(levels_of, factors)), [name for name, _ in variables]
    if response is None:
        counts: Vector = from_array(cells.sizes)
    else:
        columns = to_frame(ctx, response)
        counts = concatenate([_cell_sums(column, cells, na_rm) for column in columns.items])
        if len(response.dim or ()) == 2:
            labels, axes = [*labels, Character.of(columns.name_list())], [*axes, ""]
    table = make_table(counts, labels, axes).with_class("xtabs", "table")
    return table.with_attr("call", ctx.matched_call())


@builtin("print", method="xtabs", visible=False)
def print_xtabs(ctx: Context, x: Value, dots: Dots) -> Value:
    """Print the table without the call that made it.

    > xtabs(~ am, mtcars)
    """
    table = x.without_attrs("call").with_class("table")
    ctx.forward("print", table, dots=dots)
    return x


def _classifying(ctx: Context, name: str, variable: Value, excluded: Atomic) -> Integer:
    """A variable as a factor. NA is a level unless it is excluded, or the levels were settled."""
    factor = factor_of(ctx, variable, name)
    if is_factor(variable):
        return without_levels(factor, without_na(excluded))
    return without_levels(with_na_level(factor) if factor.has_na() else factor, excluded)


def _cell_sums(column: Value, cells: Partition, na_rm: bool) -> Atomic:
    if not isinstance(column, Atomic) or not (is_numeric(column) or column.typeof == "logical"):
        raise RError("the left side of the formula must be numeric", f"It is {describe(column)}.")
    counted = np.flatnonzero((cells.codes >= 0) & ~(column.is_na() & na_rm))
    return sum_groups(column.take(counted), cells.codes.take(counted), cells.count)


@builtin("addmargins")
def addmargins(
    ctx: Context,
    A: Atomic,
    margin: Atomic | None = None,
    FUN: Value | None = None,
    quiet: bool = False,
) -> Value:
    """A table with sums, or other summaries, added along its dimensions.

    `FUN` is a function, or a list with a function or a list of functions for each margin.

    > addmargins(table(mtcars$cyl, mtcars$am))
    """
    if A.dim is None:
        raise RError("'A' must be an array or table")
    axes = list(range(len(A.dim))) if margin is None else axes_of(A, margin, len(A.dim))
    summaries = [[("Sum", ctx.interpreter.library_function("sum"))]] * len(axes)
    if FUN is not None:
        summaries = _margin_functions(FUN, ctx.expression("FUN"), len(axes))
        if len(axes) > 1 and not quiet:
            ctx.write("Margins computed over dimensions\nin the following order:\n")
            for step, axis in enumerate(axes, start=1):
                ctx.write(f"{step}: {axis_names(A)[axis]}\n")
    extended = as_double(A).with_attrs(A.attrs)
    for axis, functions in zip(axes, summaries, strict=True):
        extended = _with_margin(ctx, extended, axis, functions)
    return extended.with_class("table", *class_of(extended)) if A.inherits("table") else extended


def _margin_functions(given: Value, code: Value, count: int) -> list[list[tuple[str, Function]]]:
    """For each margin its functions, each labelled by its name or else by its code."""
    if isinstance(given, Function):
        return [[(deparse_line(code), given)]] * count
    margins = [
        _labelled(item, own) if isinstance(item, List) else [(name, item)]
        for (name, item), own in zip(_labelled(given, code), _item_code(given, code), strict=True)
    ]
    checked = [[(name, f) for name, f in own if isinstance(f, Function)] for own in margins]
    if checked != margins or not isinstance(given, List):
        raise RError("'FUN' must be a function or a list of functions")
    if len(checked) not in (1, count):
        raise RError(f"length of FUN, {len(checked)}, does not match the length of the margins")
    return checked * (count // len(checked))


def _item_code(items: Value, code: Value) -> Sequence[Value]:
    is_literal = isinstance(code, Call) and len(code.args) == len(items)
    return code.args if isinstance(code, Call) and is_literal else [Symbol("")] * len(items)


def _labelled(items: Value, code: Value) -> list[tuple[str, Value]]:
    pairs = zip(as_list(items).pairs(), _item_code(items, code), strict=True)
    return [(name or deparse_line(own), item) for (name, item), own in pairs]


def _with_margin(
    ctx: Context, x: Double, axis: int, functions: Sequence[tuple[str, Function]]
) -> Double:
    cells = x.array()
    shape = list(cells.shape)
    shape[axis] = 1
    lines = np.arange(math.prod(shape)).reshape(shape, order="F")
    groups = Partition(np.broadcast_to(lines, cells.shape).ravel("F"), lines.size)
    margins = [
        doubles(apply_to_groups(ctx, function, x.bare(), groups)).reshape(shape, order="F")
        for _, function in functions
    ]
    extended = np.concatenate([cells, *margins], axis=axis)
    labels = x.dimnames
    own = labels[axis] or Character.of([""] * cells.shape[axis])
    labels[axis] = Character.of([*own.tolist(), *(name for name, _ in functions)])
    axes = x.axis_titles
    return shaped(Double(extended.ravel("F")), extended.shape, labels, axes)
