"""Moving averages, recursive filters and lagged copies of a series."""

from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles
from rlite.library.base.arrays.matrices import numbers_of
from rlite.library.stats.series.time_series import Clock, as_series
from rlite.numerics.arrays import Floats
from rlite.stats.filters import autoregression, moving_sums, settling_time
from rlite.values import NA_REAL, NULL, Atomic, Function, List, Promise, Value, check_length
from rlite.values.attributes import describe
from rlite.values.coercion import doubles
from rlite.values.conversion import shaped, to_r
from rlite.values.frames import height, is_frame


@builtin("filter")
def filter_(
    x: Value,
    filter_: Promise,
    method: Literal["convolution", "recursive"] = "convolution",
    sides: int = 2,
    circular: bool = False,
    init: Doubles | None = None,
) -> Value:
    """A weighted moving sum of a series, or with `method = "recursive"` an autoregression.

    `sides = 1` uses only past values. `init` gives the results before the start, latest first.

    > filter(c(1, 4, 9, 16), rep(1/3, 3))
    """
    if not isinstance(x, Atomic) or not len(x):
        advice = " To pick rows, call library(dplyr) first, or use subset()." if is_frame(x) else ""
        raise RError("'x' must be a numeric vector or matrix", f"It is {describe(x)}.{advice}")
    weights, columns = doubles(filter_.force()), numbers_of(x).T
    if not len(weights) or np.isnan(weights).any():
        raise RError("missing values in 'filter'")
    if method == "recursive":
        before = np.zeros(len(weights)) if init is None else init
        if len(before) != len(weights):
            raise RError("length of 'init' must equal length of 'filter'")
        filtered = np.array([autoregression(column, weights, before) for column in columns])
    else:
        if len(weights) > height(x):
            raise RError("'filter' is longer than time series")
        if sides not in (1, 2):
            raise RError("argument 'sides' must be 1 or 2")
        filtered = np.array([moving_sums(each, weights, sides == 2, circular) for each in columns])
    filtered[np.isnan(filtered)] = NA_REAL
    return as_series(to_r(filtered.T if len(x.dim or ()) == 2 else filtered[0]), Clock.of(x))


@builtin("toeplitz")
def toeplitz(x: Atomic) -> Value:
    """The symmetric matrix whose first row is `x` and whose diagonals are constant.

    > toeplitz(0.5^(0:2))
    """
    check_length(len(x) ** 2)
    steps = np.arange(len(x))
    return shaped(x.take(np.abs(np.subtract.outer(steps, steps)).ravel()), (len(x), len(x)))


@builtin("embed")
def embed(x: Atomic, dimension: int = 1) -> Value:
    """A matrix whose columns are a series and its first `dimension - 1` lags.

    > embed(1:5, 3)
    """
    count = height(x)
    if not 1 <= dimension <= count:
        raise RError("wrong embedding dimension", f"It must be from 1 to {count}.")
    rows, width = count - dimension + 1, len(x) // count
    check_length(rows * width * dimension)
    starts = np.add.outer(np.arange(dimension)[::-1], np.arange(width) * count)
    return shaped(x.take(np.add.outer(starts, np.arange(rows)).ravel()), (rows, starts.size))


@builtin("arima.sim")
def simulate_series(
    ctx: Context,
    model: List,
    n: int,
    rand_gen: Function | None = None,
    innov: Doubles | None = None,
    n_start: int | None = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """A random series with the coefficients `ar` and `ma`, such as correlated errors.

    `order` may ask for it to be summed. `...` goes to `rand.gen`, by default `rnorm`.

    > arima.sim(list(ar = 0.7), 10, sd = 2)
    """
    if unknown := set(model.name_list()) - {"ar", "ma", "order"}:
        raise RError(f"'model' has the unknown element '{min(unknown)}'", "It takes ar, ma, order.")
    ar, ma, order = (doubles(model.get(name) or NULL) for name in ("ar", "ma", "order"))
    if n < 1 or not np.isfinite([*ar, *ma, *order]).all():
        raise RError("'n' must be strictly positive", "The coefficients must be finite.")
    if len(order) and (len(order) != 3 or (order[0], order[2]) != (len(ar), len(ma))):
        raise RError("inconsistent specification of 'ar' or 'ma' order")
    burn_in = len(ar) + len(ma) + settling_time(ar) if n_start is None else max(n_start, 0)

    def draws(count: int) -> Floats:
        arguments = [to_r(check_length(count)), *dots.values]
        return np.resize(
            doubles(ctx.invoke(rand_gen or "rnorm", arguments, ["", *dots.names])), count
        )

    series = np.append(draws(burn_in), draws(n) if innov is None else np.resize(innov, n))
    series = np.convolve(series, [1, *ma])[: len(series)]
    series[: len(ma)] = 0
    if len(ar):
        series = autoregression(series, ar, np.zeros(len(ar)))
    series = series[burn_in:]
    for _ in range(check_length(order[1]) if len(order) else 0):
        series = np.append(0, series.cumsum())
    return as_series(to_r(series), Clock(1, len(series), 1))
