"""A summary of each group, laid out by the levels that make the groups."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.base.apply.iteration import ELEMENT
from rlite.library.base.frames.data_frames import to_frame
from rlite.library.base.frames.factors import factor_of, with_levels
from rlite.library.base.frames.splitting import apply_to_groups, grouping_variables
from rlite.numerics.arrays import Indices
from rlite.values import (
    MISSING,
    NULL,
    Atomic,
    Call,
    Function,
    Integer,
    List,
    Logical,
    Symbol,
    Value,
    Vector,
)
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import as_character, as_list, coerce
from rlite.values.combining import concatenate
from rlite.values.conversion import from_array, shaped
from rlite.values.factors import levels_of
from rlite.values.frame_indexing import rows_of
from rlite.values.frames import height, is_frame, make_frame
from rlite.values.ordering import order_by
from rlite.values.partitions import Partition, by_appearance, by_sorted_keys, crossed
from rlite.values.reductions import sum_groups

# What R calls a group within `by`, which shows in the `data:` line of a test.
_VALUES_IN_BY = Call("[", (Symbol("dd"), Symbol("x"), MISSING))
_ROWS_IN_BY = Call(
    "[", (Symbol("data"), Symbol("x"), MISSING, Logical.of(False)), ("", "", "", "drop")
)


@builtin("tapply")
def tapply(
    ctx: Context,
    X: Vector,
    INDEX: Value,
    FUN: Function | None = None,
    dots: Dots = NO_DOTS,
    default: Atomic | None = None,
    simplify: bool = True,
) -> Value:
    """An array of what a function gives for each combination of groups.

    > tapply(mtcars$mpg, mtcars$cyl, mean)
    > with(ToothGrowth, tapply(len, list(supp, dose), max))
    """
    return _by_cell(ctx, X, INDEX, FUN, dots, default, simplify, ELEMENT)


def _by_cell(
    ctx: Context,
    X: Vector,
    INDEX: Value,
    FUN: Function | None,
    dots: Dots,
    default: Atomic | None,
    simplify: bool,
    code: Call,
) -> Value:
    variables = grouping_variables(ctx, INDEX, X)
    factors = _index_factors(ctx, variables, height(X) if is_frame(X) else len(X))
    cells = crossed(factors)
    if FUN is None:
        return from_array(np.where(cells.codes < 0, Integer.na, cells.codes + 1).astype(np.int32))
    groups, occupied = cells.occupied()
    results = apply_to_groups(ctx, FUN, X, groups, dots, code)
    if not simplify:
        results = as_list(results)
    elif isinstance(results, List) and all(len(item) == 1 for item in results.items):
        results = concatenate(results.items)
    names = [name for name, _ in variables]
    return shaped(
        _placed(results, occupied, cells.count, default),
        [len(levels_of(factor)) for factor in factors],
        map(levels_of, factors),
        names if any(names) else None,
    )


def _index_factors(
    ctx: Context, variables: Sequence[tuple[str, Value]], rows: int
) -> list[Integer]:
    if not variables:
        raise RError("'INDEX' is of length zero")
    factors = [factor_of(ctx, variable, "INDEX") for _, variable in variables]
    for factor in factors:
        if len(factor) != rows:
            raise RError(
                "arguments must have same length",
                f"The data have length {rows} and the groups {len(factor)}.",
            )
    return factors


def _placed(results: Vector, places: Indices, count: int, default: Atomic | None) -> Vector:
    """Results in their places among more cells, the others holding a default."""
    sources = np.full(count, len(results))
    sources[places] = np.arange(len(results))
    if default is not None and isinstance(results, Atomic):
        results = concatenate([results, default])
    return results.take(sources)


@builtin("by", method="default")
def by(
    ctx: Context, data: Vector, INDICES: Value, FUN: Function, dots: Dots, simplify: bool = True
) -> Value:
    """What a function gives for the rows of a data frame in each group.

    > by(iris[1:2], iris$Species, colMeans)
    """
    if not isinstance(INDICES, List | Call):
        is_labelled = is_frame(data) or len(data.dim or ()) < 2
        INDICES = List.named({ctx.label("INDICES") if is_labelled else "INDICES": INDICES})
    if len(data.dim or ()) > 1:
        data = to_frame(ctx, data)
    code = _ROWS_IN_BY if is_frame(data) else _VALUES_IN_BY
    results = _by_cell(ctx, data, INDICES, FUN, dots, None, simplify, code)
    method = "by.data.frame" if is_frame(data) else "by.default"
    matched = ctx.matched_call()
    return results.with_attr("call", Call(method, matched.args, matched.arg_names)).with_class("by")


@builtin("print", method="by", visible=False)
def print_by(ctx: Context, x: Vector, dots: Dots, vsep: str | None = None) -> Value:
    """Print each group's result under the levels that make the group.

    > by(warpbreaks$breaks, warpbreaks$wool, mean)
    """
    axes = x.attrs.get("dimnames", NULL).name_list()
    labels = [names.strings() if names else [] for names in x.dimnames]
    width = int(0.75 * coerce(ctx.options["width"], Integer).data[0])
    for at, result in enumerate(x.elements()):
        if at:
            ctx.write(f"{'-' * width if vsep is None else vsep} \n")
        cell = np.unravel_index(at, x.dim or (len(x),), order="F")
        for axis, names, place in zip(axes, labels, cell, strict=False):
            ctx.write(f"{axis}: {names[place] if names else place + 1}\n")
        ctx.forward("print", result, dots=dots)
    return x


@builtin("reorder", method="default")
def reorder(
    ctx: Context,
    x: Atomic,
    X: Vector,
    FUN: Function | None = None,
    dots: Dots = NO_DOTS,
    order: bool | None = None,
    decreasing: bool = False,
) -> Value:
    """A factor with its levels sorted by the mean, or another summary, of `X` in each.

    > levels(reorder(chickwts$feed, chickwts$weight, median))
    """
    factor = factor_of(ctx, x)
    scores = tapply(ctx, X, factor, FUN or ctx.interpreter.library_function("mean"), dots)
    if not isinstance(scores, Atomic):
        raise RError("'FUN' must give one value for each level")
    levels = levels_of(factor).take(order_by([scores], decreasing))
    is_ordered = x.inherits("ordered") if order is None else order
    reordered = with_levels(factor, levels).with_class(*["ordered"] * is_ordered, "factor")
    return reordered.with_attr("scores", scores)


@builtin("rowsum", method="default")
def rowsum(
    ctx: Context, x: Vector, group: Atomic, reorder: bool = True, na_rm: bool = False
) -> Value:
    """The sums of the rows of a matrix or data frame within each group.

    > rowsum(cars[1:4, ], c("a", "b", "a", "b"))
    """
    if len(group) != height(x):
        raise RError("incorrect length for 'group'")
    if group.has_na():
        warn("missing values for 'group'")
    groups = by_sorted_keys([group]) if reorder else by_appearance([group])
    labels = as_character(ctx.apply("as.character", rows_of(group, groups.first))).strings()
    sums = [_column_sums(column, groups, na_rm) for column in to_frame(ctx, x).items]
    if is_frame(x):
        return make_frame(zip(x.name_list(), sums, strict=True), labels)
    names = x.dimnames[1] if len(x.dim or ()) == 2 else None
    return shaped(concatenate(sums), (groups.count, len(sums)), (labels, names))


def _column_sums(column: Value, groups: Partition, na_rm: bool) -> Atomic:
    if not isinstance(column, Atomic) or not is_numeric(column) or column.dim:
        raise RError("'x' must be numeric", f"It holds {describe(column)}.")
    known = np.flatnonzero(~column.is_na() if na_rm else np.ones(len(column), dtype=bool))
    return sum_groups(column.take(known), groups.codes.take(known), groups.count)
