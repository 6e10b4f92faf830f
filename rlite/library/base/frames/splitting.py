"""Splitting data by groups, working on each piece, and putting the pieces back."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, caution, warn
from rlite.interpreter.builtins import Builtin, builtin
from rlite.interpreter.generics import Generic
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.base.apply.iteration import ELEMENT, Results, call_across
from rlite.library.base.frames.factors import factor_of, interaction_of
from rlite.library.base.time.time_conversion import as_column_of_times
from rlite.values import (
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
from rlite.values.coercion import as_list, coerce, common_type
from rlite.values.combining import concatenate
from rlite.values.factors import drop_unused_levels, levels_of
from rlite.values.frame_indexing import rows_of
from rlite.values.frames import height, is_frame, row_names_of
from rlite.values.partitions import Partition, crossed
from rlite.values.reductions import reduce_groups
from rlite.values.stacking import stack_columns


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
    parts = [Promise(code, ctx.env, None, part) for part in pieces_of(x, groups)]
    call, names = Call("FUN", (code, Symbol("..."))), ("", *dots.names)
    return Results(call_across(ctx, function, call, [parts], dots.arguments, names)).as_list()


def grouping_variables(ctx: Context, index: Value, data: Value) -> list[tuple[str, Value]]:
    """The variables to group by, given as a vector, a list or a formula about a data frame."""
    if isinstance(index, Call) and index.head == "~" and is_frame(data):
        terms = ctx.apply("model.frame", index, data, na_action=NULL)
        return as_list(terms).pairs()
    index = as_column_of_times(ctx, index)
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
    whole = as_column_of_times(ctx, x)
    factor = _splitting_factor(ctx, f, whole, drop, sep, lex_order)
    groups = _groups_for(factor, height(whole) if is_frame(whole) else len(whole))
    return List.of(pieces_of(whole, groups), levels_of(factor))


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
