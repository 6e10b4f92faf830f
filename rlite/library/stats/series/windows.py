"""Parts of a series that keep their times."""

import math

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, LazyDots
from rlite.library.stats.data.missing import incomplete_rows
from rlite.library.stats.series.clocks import (
    SAME_TIME,
    Clock,
    as_series,
    rows_at,
    time_from,
    values_on,
)
from rlite.numerics.arrays import Floats, Indices
from rlite.values import MISSING, Atomic, Integer, Value
from rlite.values.frames import height
from rlite.values.vectors import check_length


@builtin("window", method="default")
def window(
    x: Atomic,
    start: Doubles | None = None,
    end: Doubles | None = None,
    frequency: float | None = None,
    deltat: float | None = None,
    extend: bool = False,
) -> Value:
    """The part of a series between two times, perhaps thinned. `extend` pads it with NA.

    > window(ts(1:8, start = 2020, frequency = 4), start = c(2021, 2))
    """
    clock = Clock.of(x)
    first, last = _ends(clock, start, end)
    if first < 0 and not extend:
        warn("'start' value not changed")
        first = 0
    if last >= clock.length and not extend:
        warn("'end' value not changed")
        last = clock.length - 1
    step = _step(clock, frequency, deltat)
    rows = _rows_between(first, last, step)
    part = Clock(clock.start + first / clock.frequency, len(rows), clock.frequency / step)
    return as_series(rows_at(x, rows), part)


@builtin("window<-", method="ts")
def set_window(
    ctx: Context,
    x: Atomic,
    start: Doubles | None = None,
    end: Doubles | None = None,
    frequency: float | None = None,
    deltat: float | None = None,
    *,
    value: Atomic,
) -> Value:
    """Replace the values between two times. The series grows to reach them.

    > x <- ts(1:8, start = 2020, frequency = 4); window(x, 2021, c(2021, 2)) <- 0L
    """
    clock = Clock.of(x)
    rows = _rows_between(*_ends(clock, start, end), _step(clock, frequency, deltat))
    cells = len(rows) * len(x) // clock.length
    if not len(value) or cells % len(value):
        raise RError(
            "number of values supplied is not a sub-multiple of the number of values to be replaced"
        )
    first, last = min(int(rows[0]), 0), max(int(rows[-1]), clock.length - 1)
    whole = Clock(clock.start + first / clock.frequency, last - first + 1, clock.frequency)
    if whole.length > clock.length:
        warn("extending time series when replacing values")
    subscripts = [rows - first + 1, *[MISSING] * (len(x.dim or ()) == 2)]
    return as_series(ctx.apply("[<-", values_on(x, whole), *subscripts, value=value), whole)


def _ends(clock: Clock, start: Floats | None, end: Floats | None) -> tuple[int, int]:
    """The first and the last row between two times, from 0. They may lie outside the series."""
    first, last = 0, clock.length - 1
    if start is not None:
        first = math.ceil(clock.steps_to(time_from(start, clock.frequency)) - SAME_TIME)
    if end is not None:
        last = math.floor(clock.steps_to(time_from(end, clock.frequency)) + SAME_TIME)
    return first, last


def _rows_between(first: int, last: int, step: int) -> Indices:
    if first > last:
        raise RError("'start' cannot be after 'end'")
    return first + np.arange(0, check_length(last - first + 1), step)


def _step(clock: Clock, frequency: float | None, deltat: float | None) -> int:
    if frequency is None:
        frequency = 1 / deltat if deltat else clock.frequency
    if not (step := clock.steps_per_value(frequency)):
        warn("'frequency' not changed")
    return step or 1


@builtin("na.omit", method="ts")
def without_missing_ends(object: Atomic) -> Value:
    """A series less the times at its start and its end that have a missing value.

    > na.omit(ts(c(NA, 3, 5), start = 2020))
    """
    incomplete, clock = incomplete_rows(object), Clock.of(object)
    kept = np.flatnonzero(~incomplete)
    if len(kept) == clock.length:
        return object
    if not len(kept):
        raise RError("all times contain an NA")
    if incomplete[kept[0] : kept[-1]].any():
        raise RError("time series contains internal NAs", "na.omit(as.numeric(x)) drops them.")
    omitted = Integer.of(np.flatnonzero(incomplete) + 1).with_class("omit")
    part = Clock(clock.start + kept[0] / clock.frequency, len(kept), clock.frequency)
    return as_series(rows_at(object, kept).with_attr("na.action", omitted), part)


@builtin("[", method="ts")
def part_of_series(ctx: Context, x: Value, subscripts: LazyDots) -> Value:
    """Values of a series. Whole columns, as in `x[, "sales"]`, keep their times.

    > start(EuStockMarkets[, "DAX"])
    """
    part, given = ctx.next_method(), subscripts.promises
    keeps_rows = bool(given) and given[0].expression is MISSING and len(part) > 0
    return as_series(part, Clock.of(x)) if keeps_rows and height(part) == height(x) else part


@builtin("head", method="ts")
@builtin("tail", method="ts")
def end_of_series(ctx: Context, x: Atomic, n: int = 6) -> Value:
    """The first or last `n` values of a series, with their times.

    > tail(ts(1:8, start = 2020, frequency = 4), 3)
    """
    clock = Clock.of(x)
    count = clock.length + n if n < 0 else min(n, clock.length)
    if count < 1:
        raise RError("'ts' object must have one or more observations")
    skipped = clock.length - count if ctx.generic == "tail" else 0
    part = Clock(clock.start + skipped / clock.frequency, count, clock.frequency)
    return as_series(values_on(x, part), part)
