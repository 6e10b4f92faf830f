"""Making a regular time series, reading its times, and shifting them."""

import math

import numpy as np

from rlite.errors import RError, caution, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Strings
from rlite.library.base.vectors.cumulative import diff
from rlite.library.stats.series.clocks import (
    SAME_TIME,
    Clock,
    as_series,
    rows_at,
    time_from,
)
from rlite.numerics.arrays import Floats
from rlite.values import NULL, Atomic, Double, Logical, Value
from rlite.values.attributes import describe
from rlite.values.conversion import shaped
from rlite.values.frames import height, is_frame
from rlite.values.vectors import check_length

_NA = Logical.missing(1)


@builtin("ts")
def ts(
    ctx: Context,
    data: Value = _NA,
    start: Doubles | None = None,
    end: Doubles | None = None,
    frequency: float = 1.0,
    deltat: float | None = None,
    *,
    names: Strings | None = None,
) -> Value:
    """A series with `frequency` values in each unit of time; a matrix holds several series.

    `start` and `end` are each a time, or a period and a place within it, as `c(2020, 3)` is.

    > ts(1:6, start = c(2020, 3), frequency = 4)
    """
    x = ctx.apply("data.matrix", data) if is_frame(data) else data
    if not isinstance(x, Atomic) or not len(x):
        raise RError("'ts' object must have one or more observations", f"It is {describe(data)}.")
    if deltat is not None:
        frequency = 1 / deltat if deltat else math.inf
    if not 0 < frequency < math.inf:
        raise RError("invalid time series parameters specified", "The frequency must be positive.")
    if frequency > 1 and abs(frequency - round(frequency)) < SAME_TIME:
        frequency = round(frequency)
    count = height(x)
    first = 1.0 if start is None else time_from(start, frequency)
    if end is not None and start is None:
        first = time_from(end, frequency) - (count - 1) / frequency
    elif end is not None:
        if time_from(end, frequency) < first:
            raise RError("'start' cannot be after 'end'")
        count = check_length((time_from(end, frequency) - first) * frequency + 1.01)
    values = x if count == height(x) else rows_at(x, np.arange(count) % height(x))
    if len(dim := values.dim or ()) == 2:
        labels = names or values.dimnames[1] or [f"Series {at + 1}" for at in range(dim[1])]
        if len(labels) != dim[1]:
            raise RError("length of 'dimnames' [2] not equal to array extent")
        values = shaped(values, dim, (None, labels))
    return as_series(values, Clock(first, count, frequency))


@builtin("as.ts", method="default")
def as_ts(ctx: Context, x: Value) -> Value:
    """A vector as a series that starts at time 1, unless it has times already.

    > as.ts(c(3, 1, 4))
    """
    return as_series(x, Clock.of(x)) if "tsp" in x.attrs else ts(ctx, x)


@builtin("is.ts")
def is_ts(x: Value) -> bool:
    """Whether `x` is a time series.

    > is.ts(ts(1:3))
    """
    return x.inherits("ts") and len(x) > 0


@builtin("tsp")
def tsp(x: Value) -> Value:
    """The start, end and frequency of a series.

    > tsp(ts(1:8, start = 2020, frequency = 4))
    """
    return x.attrs.get("tsp", NULL)


@builtin("start", method="default")
def start(x: Atomic) -> Floats:
    """The period, and the place within it, of the first value of a series.

    > start(ts(1:8, start = c(2020, 2), frequency = 4))
    """
    clock = Clock.of(x)
    return clock.period_and_cycle(clock.start)


@builtin("end", method="default")
def end(x: Atomic) -> Floats:
    """The period, and the place within it, of the last value of a series.

    > end(ts(1:8, start = c(2020, 2), frequency = 4))
    """
    clock = Clock.of(x)
    return clock.period_and_cycle(clock.end)


@builtin("frequency", method="default")
def frequency(x: Value) -> float:
    """The number of values in each unit of time.

    > frequency(ts(1:8, frequency = 4))
    """
    return float(Clock.of(x).frequency)


@builtin("deltat", method="default")
def deltat(x: Value) -> float:
    """The time from one value of a series to the next.

    > deltat(ts(1:8, frequency = 4))
    """
    return 1 / Clock.of(x).frequency


@builtin("time", method="default")
def time(x: Atomic, offset: float = 0.0) -> Value:
    """The time of each value of a series.

    > time(ts(1:4, start = 2020, frequency = 4))
    """
    clock = Clock.of(x)
    return _on_clock_of(x, Double(clock.times() + offset / clock.frequency))


@builtin("cycle", method="default")
def cycle(x: Atomic) -> Value:
    """The place of each value of a series within its period, such as its month.

    > cycle(ts(1:4, start = c(2020, 3), frequency = 4))
    """
    clock = Clock.of(x)
    places = (np.arange(clock.length) + round(clock.start % 1 * clock.frequency)) % clock.frequency
    return _on_clock_of(x, Double(places + 1.0))


@builtin("lag", method="default")
def lag(x: Atomic, k: float = 1.0) -> Value:
    """A series whose times are `k` steps earlier. The values do not move.

    So in a formula or a data frame it lags nothing, and on a plain vector rlite warns.

    > lag(ts(1:3, start = 2020), -1)
    """
    if not math.isfinite(k):
        raise RError("'k' must be a finite number")
    if k != round(k):
        warn("'k' is not an integer")
    if "tsp" not in x.attrs:
        caution(
            "lag() on a plain vector does not shift its values",
            "For the previous value, use c(NA, head(x, -1)), or dplyr::lag(x).",
        )
    clock = Clock.of(x)
    return x.with_attr("tsp", clock._replace(start=clock.start - round(k) / clock.frequency).tsp())


@builtin("diff", method="ts")
def diff_series(ctx: Context, x: Atomic, lag: int = 1, differences: int = 1) -> Value:
    """The changes in a series, each at the time when it is complete.

    > diff(ts(c(1, 4, 9), start = 2020))
    """
    changes, clock = diff(ctx, x.without_attrs("tsp", "class"), lag, differences), Clock.of(x)
    first = clock.start + lag * differences / clock.frequency
    later = Clock(first, height(changes), clock.frequency)
    return as_series(changes, later) if len(changes) else changes


def _on_clock_of(x: Value, values: Double) -> Value:
    clock = Clock.of(x)
    return as_series(values, clock) if x.inherits("ts") else values.with_attr("tsp", clock.tsp())
