"""Sorting, ordering and ranking. Text sorts as in an English dictionary, whatever the locale."""

from typing import Annotated, Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Doubles, Flags, Integers
from rlite.library.base.vectors.selection import pick, without_na
from rlite.library.base.vectors.totals import refuse_misspelt_flag
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.ranks import average_ranks
from rlite.values import NULL, Atomic, Character, Double, Integer, Logical, Value, check_length
from rlite.values.attributes import describe
from rlite.values.coercion import as_integer, as_logical, doubles
from rlite.values.collation import collation_ranks
from rlite.values.conversion import to_r
from rlite.values.frames import is_frame
from rlite.values.ordering import order_by
from rlite.values.partitions import key_ranks


def _place_of_na(value: Value) -> bool | None:
    flags: list[bool | None] = as_logical(value).tolist()
    if len(flags) != 1:
        raise RError("invalid 'na.last' value")
    return flags[0]


# TRUE puts missing values last, FALSE puts them first, and NA drops them.
NaLast = Annotated[bool | None, _place_of_na]
# All are stable. Only "radix" differs: it sorts text by code point.
Method = Literal["auto", "shell", "quick", "radix"]
Ties = Literal["average", "first", "last", "random", "max", "min"]


@builtin("sort", method="default")
@builtin("sort.int")
def sort(
    ctx: Context,
    x: Value,
    decreasing: bool = False,
    na_last: NaLast = None,
    *,
    partial: Integers | None = None,
    method: Method = "auto",
    index_return: bool = False,
) -> Value:
    """The elements in order, without NA unless `na.last` says where to put it.

    `index.return` gives a list of the sorted values and their old positions. A `partial` sort
    is carried out in full. `method = "radix"` sorts text by code point, so capitals come first.

    > sort(c(b = 3, a = 1, c = 2), decreasing = TRUE)
    """
    if x is NULL:
        return x
    if isinstance(x, Double | Integer) and not x.attrs and na_last is None and not index_return:
        ordered = np.sort(without_na(x).data)
        return x.kind(ordered[::-1].copy() if decreasing else ordered)
    _check_atomic(x)
    positions = order_by([_sort_key(ctx, x, method)], decreasing, na_last)
    result = pick(ctx, x, positions)
    if index_return:
        return to_r({"x": result, "ix": positions + 1})
    return result if partial is None else result.with_attr("names", None)


@builtin("order")
def order(
    ctx: Context,
    keys: Dots,
    na_last: NaLast = True,
    decreasing: Flags | None = None,
    method: Method = "auto",
) -> Integer:
    """The positions that put the first argument in order, with ties broken by the next ones.

    `decreasing` may have one value for each key.

    > order(c(2, 1, 2), c(9, 5, 1))
    """
    refuse_misspelt_flag(keys, ("decreasing", "na.last"))
    columns = [_sort_key(ctx, key, method) for key in keys.values]
    if not columns:
        return Integer.of(())
    if len(lengths := {len(column) for column in columns}) > 1:
        raise RError("argument lengths differ", f"They are {sorted(lengths)}.")
    if decreasing is not None and len(decreasing) not in (1, len(columns)):
        raise RError("length(decreasing) must match the number of order arguments")
    directions = False if decreasing is None else np.resize(decreasing, len(columns)).tolist()
    return Integer.of(order_by(columns, directions, na_last) + 1)


@builtin("sort.list")
def sort_list(
    ctx: Context, x: Value, *, na_last: NaLast = True, decreasing: bool = False
) -> Integer:
    """`order` with one key. Despite its name, it does not sort lists.

    > sort.list(c(30, 10, 20))
    """
    _check_atomic(x)
    return Integer.of(order_by([_sort_key(ctx, x)], decreasing, na_last) + 1)


@builtin("rank")
def rank(
    ctx: Context, x: Value, na_last: Value | None = None, ties_method: Ties = "average"
) -> Atomic:
    """The place of each element in sorted order. Ties share their average place by default.

    `na.last` is as in `order`, and `"keep"` gives a missing value the rank NA.

    > rank(c(10, 30, 20, 30))
    """
    key = _sort_key(ctx, x)
    absent = key.is_na()
    ranks = _ranks(ctx, _as_numbers(without_na(key)), ties_method)
    names = x.names
    if not absent.any():
        return ranks.with_names(names)
    keep = isinstance(na_last, Character) and na_last.tolist() == ["keep"]
    last = keep or na_last is None or _place_of_na(na_last)
    if last is None:
        return ranks.with_names(names and names.take(np.flatnonzero(~absent)))
    result, count = ranks.missing(len(key)), len(key) - len(ranks)
    result.data[~absent] = ranks.data + (0 if last else count)
    if not keep:
        result.data[absent] = np.arange(1, count + 1) + (len(ranks) if last else 0)
    return result.with_names(names)


@builtin("xtfrm", method="default")
def xtfrm(x: Value) -> Atomic:
    """Numbers that sort as `x` does, so that a minus sign can reverse one key of `order`.

    > xtfrm(c("b", "a"))
    """
    if is_frame(x):
        raise RError("cannot xtfrm data frames", "To sort its rows, use d[order(d$column), ].")
    if not isinstance(x, Atomic):
        raise RError(f"unimplemented type '{x.typeof}' in 'orderVector1'", f"It is {describe(x)}.")
    if not isinstance(x, Character):
        return x.bare() if "class" in x.attrs else x
    places = collation_ranks(x)
    ranks = Integer.of(np.searchsorted(np.sort(places), places) + 1)
    ranks.data[x.is_na()] = ranks.na
    return ranks


@builtin("is.unsorted")
def is_unsorted(ctx: Context, x: Value, na_rm: bool = False, strictly: bool = False) -> Logical:
    """Whether any element is smaller than the one before it, or with `strictly`, no larger.

    > is.unsorted(c(1, 3, 2))
    """
    key = _sort_key(ctx, x)
    if key.has_na() and not na_rm and len(key) > 1:
        return Logical.missing(1)
    keys = _as_numbers(without_na(key))
    return Logical.of(bool((keys[1:] <= keys[:-1] if strictly else keys[1:] < keys[:-1]).any()))


@builtin("findInterval")
def find_interval(
    x: Doubles,
    vec: Doubles,
    rightmost_closed: bool = False,
    all_inside: bool = False,
    left_open: bool = False,
) -> Integer:
    """For each number, how many of the sorted breaks in `vec` lie at or below it.

    > findInterval(c(1, 5, 10), c(0, 5, 8))
    """
    if np.isnan(vec).any() or (vec[1:] < vec[:-1]).any():
        raise RError("'vec' must be sorted non-decreasingly and not contain NAs")
    found = np.searchsorted(vec, x, side="left" if left_open else "right")
    if rightmost_closed and len(vec):
        found[x == vec[0 if left_open else -1]] = 1 if left_open else len(vec) - 1
    if all_inside and len(vec):
        found = found.clip(1, len(vec) - 1)
    return Integer.of(np.where(np.isnan(x), Integer.na, found))


@builtin("tabulate")
def tabulate(bin_: Value, nbins: int | None = None) -> Integer:
    """How often each of the numbers from 1 to `nbins` occurs.

    > tabulate(c(1, 2, 2, 5))
    """
    if not isinstance(bin_, Integer | Double):
        raise RError("'bin' must be numeric or a factor")
    bins = as_integer(bin_).data
    count = check_length(bins.max(initial=1) if nbins is None else nbins)
    return Integer.of(np.bincount(bins[(bins > 0) & (bins <= count)], minlength=count + 1)[1:])


def _check_atomic(x: Value) -> None:
    if not isinstance(x, Atomic) and "class" not in x.attrs:
        raise RError("'x' must be atomic", f"It is {describe(x)}.")


def _sort_key(ctx: Context, x: Value, method: Method = "auto") -> Atomic:
    if method == "radix" and isinstance(x, Character) and "class" not in x.attrs:
        return Integer.of(np.where(x.is_na(), Integer.na, key_ranks(x, code_points=True)))
    if x is NULL:
        return Integer.of(())
    if isinstance(x, Atomic) and ("class" not in x.attrs or not ctx.find_method("xtfrm", x)):
        return x
    return xtfrm(ctx.apply("xtfrm", x))


def _as_numbers(key: Atomic) -> Floats:
    return collation_ranks(key).astype(np.float64) if isinstance(key, Character) else doubles(key)


def _ranks(ctx: Context, x: Floats, ties: Ties) -> Atomic:
    if ties == "average":
        return Double(average_ranks(x))
    keys: list[Atomic] = [Double(x)]
    if ties == "random":
        keys.append(Double(doubles(ctx.apply("runif", len(x)))))
    elif ties == "last":
        keys.append(Integer.of(-np.arange(len(x))))
    positions = order_by(keys)
    places: Indices = np.arange(1, len(x) + 1)
    if ties in ("min", "max"):
        ordered = x[positions]
        places = np.searchsorted(ordered, ordered, "left" if ties == "min" else "right")
        places += ties == "min"
    ranks = np.empty(len(x), dtype=np.int32)
    ranks[positions] = places
    return Integer(ranks)
