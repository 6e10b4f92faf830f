"""Functions of a whole vector: offsets, ranks and running values."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Doubles
from rlite.library.dplyr.masks import current_mask
from rlite.library.dplyr.rows import sortable
from rlite.library.tibble.columns import cast_like, combine_pieces, common_size, recycled, take
from rlite.numerics.arrays import Floats, Indices
from rlite.values import (
    NA_REAL,
    NULL,
    Atomic,
    Call,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Promise,
    Value,
    Vector,
)
from rlite.values.attributes import is_numeric
from rlite.values.coercion import as_integer, doubles
from rlite.values.frames import height, is_frame
from rlite.values.ordering import order_by as ordering
from rlite.values.partitions import Partition, by_appearance, key_ranks
from rlite.values.rows import row_keys
from rlite.values.vectors import NA_POSITION


def _order(x: Value, key: Atomic | None) -> Indices:
    if key is None:
        return np.arange(height(x))
    if len(key) != height(x):
        raise RError(f"`order_by` must have size {height(x)}, not size {len(key)}.")
    return ordering([sortable(key)])


def _taken_or(x: Value, positions: Indices, default: Value | None) -> Value:
    """The elements at some positions, with a default for those past the end."""
    if default is None and not (isinstance(x, Atomic) and x.names):
        return take(x, positions)
    filler = recycled(default or Logical.missing(1), 1, "default")
    padded = combine_pieces([x, cast_like(filler, x)], "default")
    return take(padded, np.minimum(positions, height(x)))


@builtin("lag", snake_case=("order_by",))
@builtin("lead", snake_case=("order_by",))
def lag(
    ctx: Context,
    x: Vector,
    n: int = 1,
    default: Value | None = None,
    order_by: Atomic | None = None,
) -> Value:
    """Each element's predecessor, or for `lead` its successor, `n` places away.

    > lag(c(10, 15, 12))
    > lead(c(10, 15, 12), default = 0)
    """
    if n < 0:
        raise RError("`n` must be positive.")
    if x.inherits("ts"):
        raise RError("`x` must be a vector, not a <ts>, do you want `stats::lag()`?")
    order = _order(x, order_by)
    steps = min(n, len(order))
    early, late = order[: len(order) - steps], order[steps:]
    targets, origins = (late, early) if ctx.generic == "lag" else (early, late)
    sources = np.full(len(order), NA_POSITION)
    sources[targets] = origins
    return _taken_or(x, sources, default)


@builtin("order_by", snake_case=("order_by",))
def order_by_(ctx: Context, order_by: Atomic, call: Promise) -> Value:
    """A call such as `cumsum(x)`, run with its first argument sorted by another vector.

    > order_by(c(3, 1, 2), cumsum(c(10, 20, 30)))
    """
    code = call.expression
    if not isinstance(code, Call) or not code.args:
        raise RError("`call` must be a function call, such as cumsum(x).")
    x = ctx.evaluate(code.args[0], call.env)
    order = _order(x, order_by)
    result = ctx.evaluate(code.with_args([take(x, order), *code.args[1:]]), call.env)
    return take(recycled(result, len(order), "call"), np.argsort(order))


@builtin("nth", snake_case=("order_by", "na_rm"))
def nth(
    x: Vector,
    n: int,
    order_by: Atomic | None = None,
    default: Value | None = None,
    na_rm: bool = False,
) -> Value:
    """The element at a position, which counts from the end if it is negative.

    > nth(c(5, 7, 9), -2)
    """
    order = _order(x, order_by)
    if na_rm and isinstance(x, Atomic):
        order = order[~x.is_na()[order]]
    position = order[n - 1 if n > 0 else n] if 0 < abs(n) <= len(order) else NA_POSITION
    if isinstance(x, List) and not is_frame(x):
        return x.at(position) if position < len(x) else default or NULL
    found = _taken_or(x, np.array([position]), default)
    return found if is_frame(found) else found.with_attr("names", None)


@builtin("first", snake_case=("order_by", "na_rm"))
@builtin("last", snake_case=("order_by", "na_rm"))
def first(
    ctx: Context,
    x: Vector,
    order_by: Atomic | None = None,
    default: Value | None = None,
    na_rm: bool = False,
) -> Value:
    """The first element, or the last.

    > first(c(5, 7, 9)); last(c(5, 7, 9))
    """
    return nth(x, 1 if ctx.generic == "first" else -1, order_by, default, na_rm)


def _ties(x: Atomic) -> Partition:
    """Equal values as groups in their sorted order. NA is in none."""
    codes = np.where(x.is_na(), -1, key_ranks(x, code_points=True))
    return Partition(codes, int(codes.max(initial=-1)) + 1)


def _for_each(ties: Partition, values: Indices | Floats) -> Double:
    return Double(np.append(values, NA_REAL).take(ties.codes))


@builtin("row_number")
def row_number(ctx: Context, x: Atomic | None = None) -> Integer:
    """Ranks in which ties go by position; with no argument, the number of each row in its group.

    > row_number(c(30, 10, 10))
    """
    if x is None:
        return Integer.of(np.arange(1, current_mask(ctx).size + 1))
    ties = _ties(x)
    return as_integer(Double(_for_each(ties, ties.starts + 1).data + ties.places))


@builtin("min_rank")
def min_rank(x: Atomic) -> Integer:
    """Ranks in which ties share the lowest place.

    > min_rank(c(30, 10, 10))
    """
    ties = _ties(x)
    return as_integer(_for_each(ties, ties.starts + 1))


@builtin("dense_rank")
def dense_rank(x: Atomic) -> Integer:
    """Ranks in which ties share a place and leave no gap.

    > dense_rank(c(30, 10, 10))
    """
    ties = _ties(x)
    return as_integer(_for_each(ties, np.arange(1, ties.count + 1)))


@builtin("percent_rank")
def percent_rank(x: Atomic) -> Double:
    """The share of the other values that are smaller than each.

    > percent_rank(c(30, 10, 20))
    """
    ties = _ties(x)
    return _for_each(ties, ties.starts / (ties.sizes.sum() - 1))


@builtin("cume_dist")
def cume_dist(x: Atomic) -> Double:
    """The share of the values that are no larger than each.

    > cume_dist(c(30, 10, 20))
    """
    ties = _ties(x)
    return _for_each(ties, np.cumsum(ties.sizes) / ties.sizes.sum())


@builtin("ntile")
def ntile(ctx: Context, x: Atomic | None = None, *, n: int) -> Integer:
    """The number of each value's bucket, among `n` that are as even as can be, the larger first.

    > ntile(c(5, 1, 4, 2, 3), 2)
    """
    if n < 1:
        raise RError("`n` must be positive.")
    ranks = doubles(row_number(ctx, x)) - 1
    size, larger = divmod(int(np.count_nonzero(~np.isnan(ranks))), n)
    early = ranks < larger * (size + 1)
    return as_integer(
        Double(np.where(early, ranks // (size + 1), (ranks - larger) // max(size, 1)) + 1)
    )


@builtin("desc")
def desc(x: Atomic) -> Atomic:
    """Numbers that sort in the opposite order.

    > desc(c(2, 9))
    """
    opposite = Double(-doubles(sortable(x)) - isinstance(x, Character))
    typed = opposite if isinstance(x, Double) else as_integer(opposite)
    return typed.with_names(x.names if is_numeric(x) else None)


@builtin("n_distinct")
def n_distinct(dots: Dots, na_rm: bool = False) -> int:
    """The number of different values, or of different combinations of several vectors.

    > n_distinct(mtcars$cyl, mtcars$am)
    """
    size = common_size(dots.values)
    keys = row_keys(recycled(x, size, "...") for x in dots.values)
    if not keys:
        raise RError("`...` is absent, but must be supplied.")
    first = by_appearance(keys).first
    absent = np.any([key.take(first).is_na() for key in keys], axis=0)
    return len(first) - (int(absent.sum()) if na_rm else 0)


@builtin("cummean")
def cummean(x: Doubles) -> Floats:
    """The mean of the values so far.

    > cummean(c(2, 4, 9))
    """
    return np.cumsum(x) / np.arange(1.0, len(x) + 1)


@builtin("cumall")
@builtin("cumany")
def cumall(ctx: Context, x: Logical) -> Logical:
    """Whether all, or any, of the values so far are TRUE.

    > cumall(c(TRUE, FALSE, TRUE)); cumany(c(FALSE, TRUE, FALSE))
    """
    decisive = int(ctx.generic == "cumany")
    unknown = np.where(np.logical_or.accumulate(x.is_na()), Logical.na, 1 - decisive)
    return Logical.of(np.where(np.logical_or.accumulate(x.data == decisive), decisive, unknown))


@builtin("consecutive_id")
def consecutive_id(dots: Dots) -> Integer:
    """A number for each run of equal values.

    > consecutive_id(c("a", "a", "b", "a"))
    """
    are_vectors = all(isinstance(x, Vector) for x in dots.values)
    if not are_vectors or len({height(x) for x in dots.values}) != 1:
        raise RError("`...` must be one or more vectors of the same size.")
    codes = by_appearance(row_keys(dots.values)).codes
    return Integer.of(np.cumsum(np.diff(codes, prepend=-1) != 0))
