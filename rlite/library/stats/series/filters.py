"""Moving averages, recursive filters and lagged copies of a series."""

from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Doubles
from rlite.library.base.arrays.matrices import numbers_of
from rlite.library.stats.series.clocks import Clock, as_series
from rlite.stats.filters import autoregression, moving_sums
from rlite.values import NA_REAL, Atomic, Promise, Value, check_length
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
