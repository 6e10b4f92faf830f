"""Splitting data by groups, and applying a function to each group."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, caution, warn
from rlite.interpreter.builtins import Builtin, builtin
from rlite.interpreter.generics import Generic
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.base.apply.iteration import ELEMENT
from rlite.library.base.frames.data_frames import to_frame
from rlite.library.base.frames.factors import factor_of, interaction_of, with_levels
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
    Promise,
    Symbol,
    Value,
    Vector,
)
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import as_character, as_list, coerce, common_type
from rlite.values.combining import concatenate
from rlite.values.conversion import from_array, shaped
from rlite.values.factors import drop_unused_levels, levels_of
from rlite.values.frame_indexing import rows_of
from rlite.values.frames import height, is_frame, make_frame, row_names_of
from rlite.values.ordering import order_by
from rlite.values.partitions import Partition, by_appearance, by_sorted_keys, crossed
from rlite.values.reductions import reduce_groups, sum_groups
from rlite.values.stacking import stack_columns

# What R calls a group within `by`, which shows in the `data:` line of a test.
_VALUES_IN_BY = Call("[", (Symbol("dd"), Symbol("x"), MISSING))
_ROWS_IN_BY = Call(
    "[", (Symbol("data"), Symbol("x"), MISSING, Logical.of(False)), ("", "", "", "drop")
)


def pieces_of(x: Value, groups: Partition) -> list[Value]:
    """The rows of a data frame, or the elements of a vector, that are in each group."""
    if len(x.dim or ()) > 1:
        x = x.without_attrs("dim", "dimnames")
    if isinstance(x, Atomic) and groups.count:
        in_order = rows_of(x, groups.order)
        # Unlike names, a factor's levels and a date's class are the same for every piece.
        if isinstance(in_order, Atomic) and in_order.attrs.keys() <= {"class", "levels", "tzone"}:
            kind, data, attrs = x.kind, in_order.data, in_order.attrs
            bounds = zip(groups.starts.tolist(), groups.sizes.tolist(), strict=True)
            return [kind(data[start : start + size], attrs) for start, size in bounds]
    return [rows_of(x, rows) for rows in groups.members]


def apply_to_groups(
    ctx: Context,
    function: Function,
    x: Value,
    groups: Partition,
    dots: Dots = NO_DOTS,
    code: Call = ELEMENT,
) -> Vector:
    """What a function gives for each group, as a list or, for the commonest summaries, a vector."""
    flags = [flag.tolist() if isinstance(flag, Logical) else None for flag in dots.values]
    if isinstance(function, Builtin | Generic) and list(dots.names) in ([], ["na.rm"]):
        summaries = None
        if flags in ([], [[True]], [[False]]):
            summaries = reduce_groups(function.name, x, groups, flags == [[True]])
        if summaries is not None:
            return summaries
    parts = (Promise(code, ctx.env, None, part) for part in pieces_of(x, groups))
    call, names = Call("FUN", (code, Symbol("..."))), ("", *dots.names)
    return List([ctx.invoke(function, [part, *dots.arguments], names, call) for part in parts])


def grouping_variables(ctx: Context, index: Value, data: Value) -> list[tuple[str, Value]]:
    """The variables to group by, given as a vector, a list or a formula about a data frame."""
    if isinstance(index, Call) and index.head == "~" and is_frame(data):
        terms = ctx.apply("model.frame", index, data, na_action=NULL)
        return as_list(terms).pairs()
    return index.pairs() if isinstance(index, List) else [("", index)]


def _splitting_factor(
    ctx: Context, f: Value, x: Value, drop: bool, separator: str = ".", lexical: bool = False
) -> Integer:
    factors = [factor_of(ctx, variable, "f") for _, variable in grouping_variables(ctx, f, x)]
    if len(factors) == 1:
        return drop_unused_levels(factors[0]) if drop else factors[0]
    return interaction_of(factors, drop, separator, lexical)


def _groups_for(factor: Integer, rows: int) -> Partition:
    if rows and not len(factor):
        raise RError("group length is 0 but data length > 0")
    if rows and rows % len(factor):
        warn(
            "data length is not a multiple of split variable",
            f"The data have length {rows} and the groups {len(factor)}.",
        )
    return crossed([factor.recycled(rows).with_attr("levels", levels_of(factor))])


@builtin("split", method="default")
def split(
    ctx: Context, x: Vector, f: Value, drop: bool = False, sep: str = ".", lex_order: bool = False
) -> List:
    """A list of the elements, or of a data frame's rows, in each group.

    > split(1:6, c("a", "b"))
    > sapply(split(mtcars, ~ cyl), nrow)
    """
    factor = _splitting_factor(ctx, f, x, drop, sep, lex_order)
    groups = _groups_for(factor, height(x) if is_frame(x) else len(x))
    return List.of(pieces_of(x, groups), levels_of(factor))


@builtin("split<-", method="default")
def set_split(ctx: Context, x: Vector, f: Value, drop: bool = False, *, value: Vector) -> Value:
    """Replace the elements, or rows, of each group.

    > x <- c(1, 2, 3, 4); g <- c("a", "b", "a", "b")
    > split(x, g) <- lapply(split(x, g), cumsum)
    """
    groups = _groups_for(_splitting_factor(ctx, f, x, drop), height(x) if is_frame(x) else len(x))
    return _replace_groups(x, groups, value.recycled(groups.count).elements())


def _replace_groups(x: Value, groups: Partition, pieces: Sequence[Value]) -> Value:
    """`x` with each group's rows replaced by a piece, which is recycled to fit."""
    filled = [(piece, size) for piece, size in zip(pieces, groups.sizes, strict=True) if size]
    if not all(isinstance(piece, Vector) and height(piece) for piece, _ in filled):
        raise RError("replacement has length zero")
    if any(size % height(piece) for piece, size in filled):
        warn("number of items to replace is not a multiple of replacement length")
    fitted = [rows_of(piece, np.arange(size) % height(piece)) for piece, size in filled]
    rows = len(groups.codes)
    sources = np.where(groups.codes < 0, np.arange(rows), rows + groups.slots)
    flat = x if is_frame(x) else x.without_attrs("dim", "dimnames")
    replaced = rows_of(stack_columns([flat, *fitted]), sources)
    return replaced.with_attrs({**x.attrs, **replaced.without_attrs("row.names").attrs})


@builtin("unsplit")
def unsplit(ctx: Context, value: List, f: Value, drop: bool = False) -> Value:
    """The pieces that `split` made, put back in their first order.

    > unsplit(list(a = c(1, 3), b = c(2, 4)), c("a", "b", "a", "b"))
    """
    groups = crossed([_splitting_factor(ctx, f, NULL, drop)])
    pieces = value.items
    if not pieces or [height(piece) for piece in pieces] != groups.sizes.tolist():
        raise RError("the pieces do not have the sizes of the groups")
    sources = groups.slots
    whole = rows_of(stack_columns(pieces), sources)
    if not is_frame(whole) or groups.has_strays:
        return whole
    return whole.with_attr("row.names", concatenate(list(map(row_names_of, pieces))).take(sources))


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


@builtin("ave")
def ave(ctx: Context, x: Atomic, dots: Dots, FUN: Function | None = None) -> Value:
    """Each value replaced by its group's mean, or by what another function gives for the group.

    > ave(c(4, 8, 6, 10), c("a", "a", "b", "b"))
    > ave(c(4, 8, 6, 10), c("a", "a", "b", "b"), FUN = cumsum)
    """
    if any(isinstance(value, Function) for value in dots):
        raise RError("a function cannot group the values", "Name it, in capitals: FUN = ...")
    if "na.rm" in dots.names:
        caution(
            "ave() takes 'na.rm' as a grouping variable, and does not pass it on",
            "Write FUN = function(x) mean(x, na.rm = TRUE).",
        )
    groups = Partition.whole(len(x))
    if dots.values:
        variables = dots.values[0] if len(dots.values) == 1 else List(list(dots.values))
        groups = _groups_for(_splitting_factor(ctx, variables, x, drop=True), len(x))
    results = apply_to_groups(ctx, FUN or ctx.interpreter.library_function("mean"), x, groups)
    if isinstance(results, Atomic) and not groups.has_strays:
        return coerce(results, common_type([x, results])).take(groups.codes).with_attrs(x.attrs)
    return _replace_groups(x, groups, results.elements())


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
