"""Random series from ARIMA models."""

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.stats.series.clocks import Clock, as_series
from rlite.numerics.arrays import Floats
from rlite.stats.filters import autoregression, settling_time
from rlite.values import NULL, Function, List, Promise, Value, check_length
from rlite.values.coercion import doubles
from rlite.values.conversion import to_r


@builtin("arima.sim")
def simulate_series(
    ctx: Context,
    model: List,
    n: int,
    rand_gen: Function | None = None,
    innov: Promise | None = None,
    n_start: int | None = None,
    start_innov: Promise | None = None,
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

    def innovations(given: Promise | None, count: int) -> Floats:
        size = to_r(check_length(count))
        values = doubles(
            given.force() if given else ctx.forward(rand_gen or "rnorm", size, dots=dots)
        )
        if len(values) < count:
            raise RError(f"too few innovations: need {count}", f"There are {len(values)}.")
        return values[:count]

    # Those of the start are drawn first, even if `innov` is code that draws.
    series = np.append(innovations(start_innov, burn_in), innovations(innov, n))
    series = np.convolve(series, [1, *ma])[: len(series)]
    series[: len(ma)] = 0
    if len(ar):
        series = autoregression(series, ar, np.zeros(len(ar)))
    series = series[burn_in:]
    for _ in range(check_length(order[1]) if len(order) else 0):
        series = np.append(0, series.cumsum())
    return as_series(to_r(series), Clock(1, len(series), 1))
