"""Calendar arithmetic: periods such as a month, the intervals between dates, and rounding.

A period is a count with its unit. An interval is a count of seconds that knows where it starts.
"""

from __future__ import annotations

import re

import numpy as np

from rlite.errors import RError
from rlite.files.dates.vectors import make_spans, make_times
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.library.base.time.dates import (
    as_date,
    seconds_of,
    session_zone,
    wall_seconds,
    zone_name_of,
)
from rlite.library.base.time.time_spans import in_units
from rlite.library.lubridate.fields import days_in
from rlite.library.lubridate.parsing import as_moments
from rlite.numerics.arrays import Floats, recycle
from rlite.numerics.calendar import DAY, Zone, clock_at, moment_of
from rlite.values import NA_REAL, NULL, Character, Double, Value
from rlite.values.attributes import is_numeric
from rlite.values.coercion import as_character, doubles

_MONTHS = {"year": 12, "halfyear": 6, "quarter": 3, "bimonth": 2, "month": 1}
_SECONDS = {"week": 7 * DAY, "day": DAY, "hour": 3600, "minute": 60, "second": 1}
_AVERAGE_MONTH = 365.25 * DAY / 12
_UNIT = re.compile(r"([1-9]\d{0,5})? *([a-z]+?)s?")
# What a period prints as, by its unit.
_LAYOUTS = {
    "year": "{}y 0m 0d 0H 0M 0S",
    "month": "{}m 0d 0H 0M 0S",
    "day": "{}d 0H 0M 0S",
    "hour": "{}H 0M 0S",
    "minute": "{}M 0S",
    "second": "{}S",
}


def _unit(text: str) -> tuple[int, str]:
    """The count and the unit in text such as "15 mins"."""
    match = _UNIT.fullmatch(text.strip())
    units = [unit for unit in (*_MONTHS, *_SECONDS) if match and unit.startswith(match[2])]
    if match is None or len(units) != 1:
        raise RError(f"Invalid unit specification '{text}'", 'Use one such as "week" or "month".')
    return int(match[1] or 1), units[0]


def _average_seconds(unit: str) -> float:
    return _SECONDS.get(unit) or _MONTHS[unit] * _AVERAGE_MONTH


def _period(counts: Floats, unit: str) -> Double:
    return Double(counts, {"units": Character.of(unit), "class": Character.of("Period")})


def _unit_of(period: Value) -> str:
    return _unit("".join(as_character(period.attrs.get("units", NULL)).strings()))[1]


def _shifted(seconds: Floats, counts: Floats, unit: str, zone: Zone, roll: bool) -> Floats:
    """The same time on the clock, so many units later. `roll` turns 31 February into the 28th."""
    size = max(len(seconds), len(counts)) if len(seconds) and len(counts) else 0
    seconds, counts = recycle(seconds, size), recycle(counts, size)
    clock = clock_at(seconds, zone)
    if unit in _SECONDS:
        return moment_of(seconds + clock.offset + counts * _SECONDS[unit], zone)
    known = clock.known & (np.abs(counts) < 1e8)
    month = clock.month + np.where(known, counts * _MONTHS[unit], 0).astype(np.int64)
    day = np.minimum(clock.day, days_in(clock.year, month))
    fields = (clock.year, month, day, clock.hour, clock.minute, clock.second)
    moments = moment_of(wall_seconds([field.astype(float) for field in fields]), zone)
    return np.where(known & (roll | (day == clock.day)), moments, NA_REAL)


def _like(ctx: Context, seconds: Floats, x: Value, unit: str) -> Value:
    """Dates stay dates, unless the unit is shorter than a day."""
    times = make_times(seconds, zone_name_of(x))
    return as_date(ctx, times) if x.inherits("Date") and _average_seconds(unit) >= DAY else times


@builtin("years")
@builtin("months", method="numeric")
@builtin("weeks")
@builtin("days")
@builtin("hours")
@builtin("minutes")
@builtin("seconds")
def period(ctx: Context, x: Doubles) -> Double:
    """Periods to add to dates. A month later is the same day of the month, or NA if there is none.

    > ymd("2021-03-14") + days(0:1)
    """
    unit = ctx.generic.removesuffix("s")
    if unit != "second" and np.any(x[np.isfinite(x)] % 1):
        raise RError("periods must have integer values", f"d{unit}s() takes fractions.")
    return _period(x * 7, "day") if unit == "week" else _period(x, unit)


@builtin("dyears")
@builtin("dmonths")
@builtin("dweeks")
@builtin("ddays")
@builtin("dhours")
@builtin("dminutes")
@builtin("dseconds")
def duration(ctx: Context, x: Doubles) -> Double:
    """Fixed lengths of time, as a `difftime` in seconds. A year has 365.25 days.

    > (ymd("2021-03-14") - ymd("2021-01-03")) / dweeks(1)
    """
    return make_spans(x * _average_seconds(ctx.generic[1:-1]), "secs")


@builtin("format", method="Period")
@builtin("as.character", method="Period")
def format_period(x: Double) -> Character:
    """Periods as text.

    > format(days(2))
    """
    layout = _LAYOUTS.get(_unit_of(x), "{}")
    counts = as_character(Double(x.data)).tolist()
    return Character.of([n and ("0S" if n == "0" else layout.format(n)) for n in counts])


@builtin("print", method="Period", visible=False)
def print_period(ctx: Context, x: Double) -> Value:
    """Print periods.

    > weeks(2)
    """
    ctx.apply("print", format_period(x))
    return x


@builtin("+", method="Period")
@builtin("-", method="Period")
@builtin("%m+%")
@builtin("%m-%")
def add_period(ctx: Context, e1: Value, e2: Value | None = None) -> Value:
    """Dates moved by periods. `%m+%` and `%m-%` stop at the end of a month that is too short.

    > ymd("2021-01-31") %m+% months(1)
    """
    sign = -1 if "-" in ctx.generic else 1
    if e2 is None:
        return _period(sign * doubles(e1), _unit_of(e1))
    x, step = (e2, e1) if sign > 0 and e1.inherits("Period") else (e1, e2)
    if not step.inherits("Period") or not (x.inherits("Date") or x.inherits("POSIXt")):
        raise RError("rlite adds a period only to a date or a time", "Add one period at a time.")
    unit, zone = _unit_of(step), session_zone(ctx, zone_name_of(x))
    moved = _shifted(seconds_of(ctx, x), sign * doubles(step), unit, zone, "m" in ctx.generic)
    return _like(ctx, moved, x, unit)


@builtin("interval")
@builtin("%--%")
def interval(ctx: Context, start: Value, end: Value) -> Value:
    """The time between dates, to measure with `time_length` or to divide by a period.

    > interval(ymd("1990-06-01"), ymd("2021-03-14")) %/% years(1)
    """
    start, end = as_moments(ctx, start), as_moments(ctx, end)
    first = seconds_of(ctx, start)
    lengths = doubles(ctx.apply("-", seconds_of(ctx, end), first))
    starts = make_times(recycle(first, len(lengths)), zone_name_of(start))
    return Double(lengths, {"start": starts, "class": Character.of("Interval")})


@builtin("time_length")
def time_length(ctx: Context, x: Value, unit: str = "second") -> Floats:
    """The length of intervals, by the calendar, or of differences, by the average month and year.

    > time_length(interval(ymd("1990-06-01"), ymd("2021-03-14")), "years")
    """
    count, name = _unit(unit)
    if x.inherits("difftime"):
        return in_units(x, "secs").data / (count * _average_seconds(name))
    if x.inherits("Period"):
        return doubles(x) * _average_seconds(_unit_of(x)) / (count * _average_seconds(name))
    starts = x.attrs.get("start", NULL)
    if not x.inherits("Interval") or len(starts) != len(x):
        raise RError(
            "`x` must be an interval or a difference of dates.",
            "Measure an interval in the step that makes it.",
        )
    estimate = doubles(x) / _average_seconds(name)
    if name in _SECONDS:
        return estimate / count
    first, zone = doubles(starts), session_zone(ctx, zone_name_of(starts))
    last, whole = first + doubles(x), np.floor(estimate) + 1
    # Counting down from one too many finds the last anniversary that has passed.
    for _ in range(2):
        whole -= _shifted(first, whole, name, zone, roll=True) > last
    before, after = (_shifted(first, n, name, zone, roll=True) for n in (whole, whole + 1))
    lengths: Floats = (whole + (last - before) / (after - before)) / count
    return lengths


@builtin("Ops", method="Interval")
@builtin("Ops", method="Period")
def span_operator(ctx: Context, e1: Value, e2: Value = NULL) -> Value:
    """Divide an interval by a period or a duration, or multiply a period by a number.

    > 2 * days(3)
    """
    operator = ctx.generic
    counts, step = (e2, e1) if e1.inherits("Period") else (e1, e2)
    if operator == "*" and step.inherits("Period") and is_numeric(counts) and not counts.classes:
        return _period(doubles(ctx.apply("*", doubles(step), counts)), _unit_of(step))
    if operator in ("/", "%/%") and e2.inherits("Period"):
        return ctx.apply(operator, time_length(ctx, e1, _unit_of(e2)), doubles(e2))
    if operator in ("/", "%/%") and e2.inherits("difftime"):
        return ctx.apply(operator, time_length(ctx, e1), time_length(ctx, e2))
    raise RError(f"rlite lacks `{operator}` for these spans of time", "Use time_length() first.")


@builtin("floor_date", snake_case=("week_start",))
@builtin("ceiling_date", snake_case=("week_start",))
@builtin("round_date", snake_case=("week_start",))
def round_date(ctx: Context, x: Value, unit: str = "second", *, week_start: int = 7) -> Value:
    """Dates or times moved to the start of their week, month or other unit, or of the next.

    > floor_date(ymd("2021-03-14"), "month")
    """
    x, (count, name) = as_moments(ctx, x), _unit(unit)
    seconds, zone = seconds_of(ctx, x), session_zone(ctx, zone_name_of(x))
    below = _floor(seconds, count, name, zone, week_start)
    if ctx.generic == "floor_date":
        return _like(ctx, below, x, name)
    above = _shifted(below, np.array([float(count)]), name, zone, roll=True)
    if ctx.generic == "round_date":
        stays = seconds - below < above - seconds
    else:
        # A date stands for its whole day, so it is always past the boundary.
        stays = (seconds == below) & (not x.inherits("Date"))
    return _like(ctx, np.where(stays, below, above), x, name)


def _floor(seconds: Floats, count: int, unit: str, zone: Zone, week_start: int) -> Floats:
    clock = clock_at(seconds, zone)
    if unit in _MONTHS:
        months = clock.year * 12 + clock.month - 1
        months -= months % (count * _MONTHS[unit])
        first, zero = np.ones(1), np.zeros(1)
        wall = wall_seconds([months // 12 * first, months % 12 + first, first, zero, zero, zero])
    elif unit == "week":
        if count != 1:
            raise RError("Rounding with multi-week units is not supported.")
        wall = (clock.days - (clock.weekday - week_start) % 7) * float(DAY)
    elif unit == "day":
        wall = (clock.days - (clock.day - 1) % count) * float(DAY)
    else:
        wall = seconds + clock.offset
        wall = wall - wall % DAY % (count * _SECONDS[unit])
    return np.where(clock.known, moment_of(wall, zone), NA_REAL)
