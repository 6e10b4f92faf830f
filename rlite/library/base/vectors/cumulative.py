"""Running sums, products and extremes, and differences."""

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.numerics.summation import running_totals
from rlite.values import MISSING, NA_INTEGER, Atomic, Double, Integer, Logical, Value, Vector
from rlite.values.coercion import as_double, as_integer, doubles
from rlite.values.frames import height
from rlite.values.vectors import MAX_INTEGER, is_na_real


@builtin("cumsum", group="Math")
def cumsum(x: Value) -> Atomic:
    """The sum of the elements so far, at each element.

    > cumsum(1:5)
    """
    if not isinstance(x, Integer | Logical):
        return _finish(Double(running_totals(doubles(x))), x)
    sums = as_integer(x).data.cumsum(dtype=np.int64)
    result = Integer(sums.astype(np.int32))
    known = sums[: x.is_na().argmax()] if x.has_na() else sums
    if len(known) and max(known.max(), -known.min()) > MAX_INTEGER:
        warn("integer overflow in 'cumsum'; use 'cumsum(as.numeric(.))'")
        result.data[(np.abs(known) > MAX_INTEGER).argmax() :] = NA_INTEGER
    return _finish(result, x)


@builtin("cumprod", group="Math")
def cumprod(x: Value) -> Atomic:
    """The product of the elements so far, at each element.

    > cumprod(1:5)
    """
    return _finish(Double(doubles(x).cumprod(dtype=np.longdouble).astype(np.float64)), x)


@builtin("cummax", group="Math")
def cummax(x: Value) -> Atomic:
    """The largest element so far, at each element.

    > cummax(c(1, 3, 2))
    """
    return _running_extreme(np.maximum, x)


@builtin("cummin", group="Math")
def cummin(x: Value) -> Atomic:
    """The smallest element so far, at each element.

    > cummin(c(3, 1, 2))
    """
    return _running_extreme(np.minimum, x)


@builtin("diff", method="default")
def diff(ctx: Context, x: Vector, lag: int = 1, differences: int = 1) -> Value:
    """Each element less the one `lag` places before it; for a matrix, each row.

    `differences` says how many times to do that.

    > diff(c(1, 4, 9, 16), differences = 2)
    """
    if lag < 1 or differences < 1:
        raise RError("'lag' and 'differences' must be integers >= 1")
    if x.inherits("data.frame"):
        raise RError("cannot take differences of a data frame", "Pick a column, or use as.matrix.")
    if lag * differences >= height(x):
        return x.take(np.arange(0))
    result: Value = x.with_class()
    for _ in range(differences):
        later, earlier = _rows(ctx, result, lag, 0), _rows(ctx, result, 0, lag)
        result = ctx.apply("-", later, earlier)
    return result if x.inherits("factor") else result.with_attr("class", x.attrs.get("class"))


def _rows(ctx: Context, x: Value, skip_first: int, skip_last: int) -> Value:
    start, stop = skip_first, height(x) - skip_last
    if isinstance(x, Atomic) and not x.attrs:
        return x.kind(x.data[start:stop])
    rows = np.arange(start + 1, stop + 1)
    if len(x.dim or ()) == 2:
        return ctx.apply("[", x, rows, MISSING, drop=False)
    return ctx.apply("[", x, rows)


def _running_extreme(pick: np.ufunc, x: Value) -> Atomic:
    numbers = as_integer(x) if isinstance(x, Integer | Logical) else as_double(x)
    return _finish(numbers.kind(pick.accumulate(numbers.data)), x)


def _finish(result: Atomic, x: Value) -> Atomic:
    """The result with the names of `x`, and NA from the first NA on."""
    if isinstance(x, Atomic) and x.has_na():
        absent = is_na_real(x.data) if isinstance(x, Double) else x.is_na()
        if absent.any():
            result.data[absent.argmax() :] = result.na
    return result.with_names(x.names) if x.attrs else result
