"""Intervals between moments, and their lengths by the calendar."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.files.dates.vectors import make_times
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.time.dates import seconds_of, session_zone, zone_name_of
from rlite.library.lubridate.parsing import as_moments
from rlite.library.lubridate.spans import (
    PERIOD_UNITS,
    make_duration,
    make_interval,
    make_period,
    parts_of,
    span_seconds,
    split_seconds,
)
from rlite.library.lubridate.units import SECONDS_IN, average_seconds, shifted, unit_in
from rlite.numerics.arrays import Floats
from rlite.numerics.calendar import clock_at
from rlite.values import Character, Value
from rlite.values.attributes import describe
from rlite.values.coercion import doubles


@builtin("interval")
@builtin("%--%")
def interval(ctx: Context, start: Value, end: Value, tzone: str | None = None) -> Value:
    """The time between dates, to measure with `time_length` or to divide by a period.

    > interval(ymd("1990-06-01"), ymd("2021-03-14")) %/% years(1)
    """
    start, end = (as_moments(ctx, x, tzone or "UTC") for x in (start, end))
    if len({len(seconds_of(ctx, x)) for x in (start, end)} - {1}) > 1:
        raise RError("`start` and `end` must have the same length, or length 1.")
    return make_interval(seconds_of(ctx, start), seconds_of(ctx, end), tzone or zone_name_of(start))


@builtin("as.interval")
def as_interval(ctx: Context, x: Value, start: Value) -> Value:
    """Intervals of some lengths, from their starts.

    > as.interval(days(3), ymd("2021-03-14"))
    """
    first = as_moments(ctx, start)
    step = x if x.inherits("Period") else make_duration(span_seconds(x))
    return interval(ctx, first, ctx.apply("+", first, step))


def _ends(x: Value) -> Floats:
    if not x.inherits("Interval"):
        raise RError(f"An interval is needed, not {describe(x)}.")
    return parts_of(x)


@builtin("int_start")
@builtin("int_end")
def int_start(ctx: Context, int_: Value) -> Value:
    """The moments at which intervals start, or end.

    > int_end(ymd("2021-01-01") %--% ymd("2021-03-14"))
    """
    return make_times(_ends(int_)[int(ctx.generic == "int_end")], zone_name_of(int_))


@builtin("%within%")
@builtin("int_overlaps")
def within(ctx: Context, a: Value, b: Value) -> Value:
    """Whether dates or intervals lie inside other intervals, or share any time with them.

    > ymd("2021-02-01") %within% interval(ymd("2021-01-01"), ymd("2021-03-14"))
    """
    own = _ends(a) if a.inherits("Interval") else seconds_of(ctx, as_moments(ctx, a))[None]
    early, late, low, high = (f(x, axis=0) for x in (own, _ends(b)) for f in (np.min, np.max))
    if ctx.generic == "int_overlaps":
        early, late = late, early
    return ctx.apply("&", ctx.apply(">=", early, low), ctx.apply("<=", late, high))


def _whole_units(ctx: Context, x: Value, unit: str) -> tuple[Floats, Floats, Floats]:
    """How many units fit in each interval, the moment that they reach, and that of one more."""
    (first, last), zone = _ends(x), session_zone(ctx, zone_name_of(x))
    sign = np.where(last < first, -1.0, 1.0)
    whole = np.trunc(doubles(x) / average_seconds(unit)) + sign
    # Counting back from one too many finds the last anniversary that has passed.
    for _ in range(2):
        whole -= sign * (sign * (shifted(first, whole, unit, zone) - last) > 0)
    return whole, shifted(first, whole, unit, zone), shifted(first, whole + sign, unit, zone)


@builtin("time_length")
def time_length(ctx: Context, x: Value, unit: str = "second") -> Floats:
    """The length of intervals, by the calendar, or of other spans, by the average month and year.

    > time_length(interval(ymd("1990-06-01"), ymd("2021-03-14")), "years")
    """
    count, name = unit_in(unit)
    if not x.inherits("Interval") or name in SECONDS_IN:
        return span_seconds(x) / (count * average_seconds(name))
    whole, reached, beyond = _whole_units(ctx, x, name)
    lengths: Floats = (whole + (_ends(x)[1] - reached) / np.abs(beyond - reached)) / count
    return lengths


@builtin("as.period")
def as_period(ctx: Context, x: Value, unit: str | None = None) -> Value:
    """A span as a period whose largest unit is `unit`. Intervals are read off the calendar.

    > as.period(interval(ymd("1990-06-01"), ymd("2021-03-14")))
    """
    if isinstance(x, Character) or not x.classes:
        return ctx.apply("period", x, unit or "second")
    if x.inherits("Period") and unit is None:
        return x
    largest = unit_in(unit or "year")[1] if unit or not x.inherits("difftime") else "day"
    if largest not in PERIOD_UNITS:
        raise RError(f"Unsupported unit {largest}")
    if not x.inherits("Interval") or largest in SECONDS_IN:
        return make_period(split_seconds(span_seconds(x), largest))
    months, reached, _ = _whole_units(ctx, x, "month")
    moments, zone = (reached, _ends(x)[1]), session_zone(ctx, zone_name_of(x))
    start, end = (seconds + clock_at(seconds, zone).offset for seconds in moments)
    parts = split_seconds(end - start, "day")
    parts[0] = np.trunc(months / 12) * (largest == "year")
    parts[1] = months - 12 * parts[0]
    return make_period(parts)
