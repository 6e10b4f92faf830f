"""The verbs that take rows by their position or rank within each group."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError, note
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, LazyDots, Unsupported
from rlite.library.dplyr.masks import DataMask, mask_for, verb_groups
from rlite.library.dplyr.rows import chosen_rows, sortable
from rlite.library.rlang.quosures import Quosure, capture, capture_dots
from rlite.library.tibble.columns import take
from rlite.numerics.arrays import Floats, Indices, Mask
from rlite.values import NULL, Call, List, Promise, Symbol, Value, check_length
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import as_integer, doubles
from rlite.values.conversion import from_array
from rlite.values.ordering import order_by
from rlite.values.partitions import Partition, by_appearance
from rlite.values.rows import row_keys


@builtin("slice")
def slice_(
    ctx: Context,
    _data: DataFrame,
    dots: LazyDots,
    _by: Promise | None = None,
    _preserve: Unsupported = None,
) -> List:
    """The rows at some positions in each group, or all but those at negative ones.

    > slice(cars, 1, n())
    """
    mask = mask_for(ctx, _data, _by)
    arguments = capture_dots(ctx, dots)
    if any(name for name, _ in arguments):
        raise RError("Arguments in `...` must be passed by position, not name.")
    wanted = Quosure(Call("c", [quosure.as_value() for _, quosure in arguments]), ctx.env)
    per_group = zip(mask.groups.rows.members, mask.each_group(wanted), strict=False)
    return chosen_rows(_data, _joined([rows[_places(x, len(rows))] for rows, x in per_group]))


def _joined(positions: list[Indices]) -> Indices:
    return np.concatenate([np.arange(0), *positions])


def _places(given: Value, size: int) -> Indices:
    if given is not NULL and not is_numeric(given):
        raise RError(f"Can't subset elements with {describe(given)}.", "It must be numeric.")
    numbers = doubles(given)
    if (numbers % 1 > 0).any():
        raise RError("Can't subset elements with a fraction.", "Round the positions first.")
    if (numbers < 0).any() and (numbers > 0).any():
        raise RError("Can't combine negative and positive subscripts.")
    inside = np.abs(numbers[(np.abs(numbers) >= 1) & (np.abs(numbers) <= size)]).astype(np.intp) - 1
    return np.delete(np.arange(size), inside) if (numbers < 0).any() else inside


def _counts(
    sizes: Indices, n: float | None, prop: float | None, may_exceed: bool = False
) -> Floats:
    """How many rows to take from each group. A negative amount says how many to leave."""
    if n is not None and prop is not None:
        raise RError("Must supply `n` or `prop`, but not both.")
    amount = np.full(len(sizes), 1.0 if n is None else n) if prop is None else prop * sizes
    if np.isnan(amount).any() or (n is not None and n != np.floor(n)):
        raise RError("`n` must be a round number, and `prop` a number.")
    counts: Floats = np.where(amount < 0, sizes + np.ceil(amount), np.floor(amount))
    return np.clip(counts, 0, None if may_exceed else sizes)


def _in_group_order(frame: List, groups: Partition, kept: Mask) -> List:
    return chosen_rows(frame, groups.order[kept[groups.order]])


@builtin("slice_head")
def slice_head(
    ctx: Context,
    _data: DataFrame,
    n: float | None = None,
    prop: float | None = None,
    by: Promise | None = None,
) -> List:
    """The first rows of each group: `n` of them, or the share `prop`.

    > slice_head(warpbreaks, n = 1, by = wool)
    """
    groups = verb_groups(ctx, _data, by).rows
    return _in_group_order(
        _data, groups, groups.places < _counts(groups.sizes, n, prop)[groups.codes]
    )


@builtin("slice_tail")
def slice_tail(
    ctx: Context,
    _data: DataFrame,
    n: float | None = None,
    prop: float | None = None,
    by: Promise | None = None,
) -> List:
    """The last rows of each group: `n` of them, or the share `prop`.

    > slice_tail(women, n = 2)
    """
    groups = verb_groups(ctx, _data, by).rows
    skipped = groups.sizes - _counts(groups.sizes, n, prop)
    return _in_group_order(_data, groups, groups.places >= skipped[groups.codes])


def _ranked(
    mask: DataMask, by: Quosure, descending: bool
) -> tuple[Indices, Indices, Indices, Mask]:
    """The rows sorted within their groups, each with its place, its rank and whether it is NA."""
    groups = mask.groups.rows
    keys = [sortable(key) for key in row_keys([mask.for_rows("order_by", by)])]
    codes = from_array(groups.codes)
    order = order_by([codes, *keys], [False, *[descending] * len(keys)])
    starts = groups.starts.repeat(groups.sizes)
    ties = by_appearance([key.take(order) for key in (codes, *keys)])
    absent = np.logical_or.reduce([np.zeros(len(order), bool), *(key.is_na() for key in keys)])
    return order, np.arange(len(order)) - starts, ties.first[ties.codes] - starts, absent[order]


@builtin("slice_min", snake_case=("order_by", "with_ties", "na_rm"))
@builtin("slice_max", snake_case=("order_by", "with_ties", "na_rm"))
def slice_extremes(
    ctx: Context,
    _data: DataFrame,
    order_by: Promise,
    n: float | None = None,
    prop: float | None = None,
    by: Promise | None = None,
    with_ties: bool = True,
    na_rm: bool = False,
) -> List:
    """The rows of each group with the smallest, or largest, values. Ties are all kept.

    > slice_max(mtcars[1:4], hp, n = 2)
    > slice_min(mtcars[1:4], mpg)
    """
    mask = mask_for(ctx, _data, by)
    order, places, ranks, absent = _ranked(mask, capture(ctx, order_by), ctx.generic == "slice_max")
    sizes = mask.groups.rows.sizes
    kept = (ranks if with_ties else places) < _counts(sizes, n, prop).repeat(sizes)
    return chosen_rows(_data, order[kept & ~(absent & na_rm)])


@builtin("top_n")
@builtin("top_frac")
def top_n(ctx: Context, x: DataFrame, n: float, wt: Promise | None = None) -> List:
    """The `n` rows of each group that have the largest `wt`, in the order that they had.

    A negative `n` takes the smallest. The last column serves if there is no `wt`. For `top_frac`,
    `n` is a share of the rows.

    > top_n(cars, 2, dist)
    """
    if wt is None:
        if not len(x):
            raise RError("there is no column to select by")
        note(f"Selecting by {x.name_list()[-1]}")
    weight = Quosure(Symbol(x.name_list()[-1]), ctx.env) if wt is None else capture(ctx, wt)
    mask = mask_for(ctx, x)
    order, _, ranks, absent = _ranked(mask, weight, n > 0)
    sizes = mask.groups.rows.sizes
    most = abs(n) * (sizes.repeat(sizes) if ctx.generic == "top_frac" else 1)
    return chosen_rows(x, np.sort(order[(ranks + 1 <= most) & ~absent]))


def _sampled(
    ctx: Context, frame: List, mask: DataMask, counts: Floats, replace: bool, weight: Promise | None
) -> List:
    weights = NULL if weight is None else mask.for_rows("weight", capture(ctx, weight))
    chosen = []
    for rows, count in zip(mask.groups.rows.members, counts.tolist(), strict=True):
        if check_length(count):
            chances = take(weights, rows)
            drawn = ctx.apply("sample.int", len(rows), count, replace=replace, prob=chances)
            chosen.append(rows[as_integer(drawn).data - 1])
    return chosen_rows(frame, _joined(chosen))


@builtin("slice_sample", snake_case=("weight_by",))
def slice_sample(
    ctx: Context,
    _data: DataFrame,
    n: float | None = None,
    prop: float | None = None,
    by: Promise | None = None,
    weight_by: Promise | None = None,
    replace: bool = False,
) -> List:
    """Rows drawn at random from each group: `n` of them, or the share `prop`.

    > set.seed(1); slice_sample(cars, n = 2)
    """
    mask = mask_for(ctx, _data, by)
    counts = _counts(mask.groups.rows.sizes, n, prop, may_exceed=replace)
    return _sampled(ctx, _data, mask, counts, replace, weight_by)


@builtin("sample_n")
def sample_n(
    ctx: Context,
    tbl: DataFrame,
    size: Promise,
    replace: bool = False,
    weight: Promise | None = None,
) -> List:
    """A number of rows drawn at random from each group.

    > set.seed(1); sample_n(cars, 2)
    """
    mask = mask_for(ctx, tbl)
    sizes = mask.each_group(capture(ctx, size))[: mask.groups.rows.count]
    if not all(is_numeric(x) and len(x) == 1 and doubles(x)[0] >= 0 for x in sizes):
        raise RError("`size` must be one number, of 0 or more.")
    return _sampled(ctx, tbl, mask, np.array([doubles(x)[0] // 1 for x in sizes]), replace, weight)


@builtin("sample_frac")
def sample_frac(
    ctx: Context,
    tbl: DataFrame,
    size: float = 1,
    replace: bool = False,
    weight: Promise | None = None,
) -> List:
    """A share of the rows of each group, drawn at random.

    > set.seed(1); sample_frac(cars, 0.04)
    """
    mask = mask_for(ctx, tbl)
    return _sampled(ctx, tbl, mask, np.rint(mask.groups.rows.sizes * size), replace, weight)
