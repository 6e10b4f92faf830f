"""Stepping through the calendar: sequences, periods and rounding of dates and times."""

import re
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.files.dates.vectors import make_dates, make_times
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.time.date_text import time_as_character
from rlite.library.base.time.dates import (
    as_date,
    as_posixct,
    as_posixlt,
    seconds_of,
    session_zone,
    wall_seconds,
    zone_name_of,
)
from rlite.library.base.time.time_spans import SECONDS_IN, in_units
from rlite.library.base.vectors.selection import length_of
from rlite.numerics.arrays import Floats
from rlite.numerics.calendar import DAY, Zone, clock_at, days_since_epoch, moment_of
from rlite.values import NA_REAL, Character, Double, Value, check_length
from rlite.values.attributes import is_numeric
from rlite.values.coercion import doubles

_MONTHS_IN = {"months": 1, "quarters": 3, "years": 12}
_UNITS = (*SECONDS_IN, *_MONTHS_IN, "DSTdays")
_STEP = re.compile(r"(?:([-+]?\d+) +)?([a-zA-Z]+)")


class _Step(NamedTuple):
    size: int
    unit: str

    @staticmethod
    def read(text: str, argument: str) -> "_Step":
        match = _STEP.fullmatch(text.strip())
        units = [unit for unit in _UNITS if match and unit.startswith(match[2])]
        if match is None or len(units) != 1 or not int(match[1] or 1):
            raise RError(
                f"invalid string for '{argument}'",
                f'"{text}" is not a step such as "day", "2 weeks", "month" or "year".',
            )
        return _Step(int(match[1] or 1), units[0])

    @property
    def least_seconds(self) -> float:
        """A length that no step falls short of, with its sign."""
        if self.unit in _MONTHS_IN:
            return self.size * _MONTHS_IN[self.unit] * 27 * DAY
        return self.size * SECONDS_IN.get(self.unit, DAY - 3600)

    def taken(self, start: float, times: Floats, zone: Zone) -> Floats:
        """Where so many steps from a moment lead. Months and years keep the time on the clock."""
        if self.unit in SECONDS_IN:
            return start + times * self.least_seconds
        clock = clock_at(np.array([start]), zone)
        months = times * self.size * _MONTHS_IN.get(self.unit, 0)
        days = times * self.size * (self.unit == "DSTdays")
        fields = (clock.year, clock.month + months, clock.day + days, clock.hour, clock.minute)
        return moment_of(wall_seconds([*(f.astype(float) for f in fields), clock.second]), zone)

    def up_to(self, start: float, end: float, zone: Zone) -> Floats:
        reach = (end - start) / self.least_seconds
        if reach < 0:
            raise RError("wrong sign in 'by' argument")
        moments = self.taken(start, np.arange(check_length(reach + 2), dtype=float), zone)
        return moments[moments <= end] if self.size > 0 else moments[moments >= end]


def _as_class_of(seconds: Floats, template: Value) -> Double:
    if template.inherits("Date"):
        return make_dates(seconds / DAY)
    return make_times(seconds, zone_name_of(template))


def _moments(ctx: Context, x: Value, template: Value) -> Floats:
    if template.inherits("Date"):
        return doubles(as_date(ctx, x)) * DAY
    return as_posixct(ctx, x, zone_name_of(template)).data


@builtin("seq", method="Date")
@builtin("seq", method="POSIXt")
def seq_time(
    ctx: Context,
    from_: Value | None = None,
    to: Value | None = None,
    by: Value | None = None,
    length_out: float | None = None,
    along_with: Value | None = None,
) -> Double:
    """Evenly spaced dates or times. `by` may be text, such as "week" or "3 months".

    > seq(as.Date("2024-01-15"), by = "month", length.out = 3)
    """
    template = from_ or to
    if template is None:
        raise RError("'from' or 'to' must be specified")
    start, end = (_end(ctx, x, name, template) for x, name in ((from_, "from"), (to, "to")))
    length = length_of(ctx, along_with) if along_with else length_out
    if (
        by is None
        and (start is None or end is None or length is None)
        and template.inherits("Date")
    ):
        by = Character.of("day")
    if [start, end, by, length].count(None) != 1:
        raise RError("exactly three of 'to', 'from', 'by' and 'length.out' must be specified")
    if isinstance(by, Character) and len(by) == 1:
        step, zone = _Step.read(by.strings()[0], "by"), session_zone(ctx, zone_name_of(template))
        if start is not None and end is not None:
            return _as_class_of(step.up_to(start, end, zone), template)
        times = np.arange(check_length(np.ceil(length or 0)), dtype=float)
        origin = (end or 0) if start is None else start
        moments = step.taken(origin, -times[::-1] if start is None else times, zone)
        return _as_class_of(moments, template)
    given = {"from": start, "to": end, "by": by and _seconds(by, template), "length_out": length}
    moments = doubles(ctx.apply("seq", **{k: v for k, v in given.items() if v is not None}))
    return _as_class_of(moments, template)


def _end(ctx: Context, x: Value | None, name: str, template: Value) -> float | None:
    if x is None:
        return None
    moments = _moments(ctx, x, template)
    if len(moments) != 1:
        raise RError(f"'{name}' must be of length 1", f"It has length {len(moments)}.")
    if not np.isfinite(moments[0]):
        raise RError(f"'{name}' must be a finite number")
    return float(moments[0])


def _seconds(by: Value, template: Value) -> Double:
    if by.inherits("difftime"):
        return in_units(by, "secs")
    return Double(doubles(by) * (DAY if template.inherits("Date") else 1))


def _period_starts(seconds: Floats, unit: str, zone: Zone, monday: bool = True) -> Floats:
    clock = clock_at(seconds, zone)
    if unit in _MONTHS_IN:
        month = clock.month - (clock.month - 1) % _MONTHS_IN[unit]
        wall = days_since_epoch(clock.year, month, 1) * float(DAY)
    elif unit in ("days", "DSTdays", "weeks"):
        wall = (clock.days - (unit == "weeks") * ((clock.weekday - monday) % 7)) * float(DAY)
    else:
        return seconds - (seconds + clock.offset) % SECONDS_IN[unit]
    return np.where(clock.known, moment_of(wall.astype(float), zone), NA_REAL)


@builtin("trunc", method="Date")
@builtin("trunc", method="POSIXt")
def trunc_time(ctx: Context, x: Value, units: str = "secs") -> Value:
    """The start of the second, minute, hour, day, month or year that each element is in.

    > trunc(as.Date("2024-03-20"), "month")
    """
    zone = session_zone(ctx, zone_name_of(x))
    starts = _as_class_of(
        _period_starts(seconds_of(ctx, x), _Step.read(units, "units").unit, zone), x
    )
    return starts if x.inherits("Date") else as_posixlt(ctx, starts)


@builtin("round", method="Date")
@builtin("round", method="POSIXt")
def round_time(ctx: Context, x: Value, units: str = "secs") -> Value:
    """The nearest start of a second, minute, hour, day, month or year.

    > round(as.POSIXct("2024-03-20 10:40", tz = "UTC"), "hours")
    """
    if x.inherits("Date") and units == "secs":
        return make_dates(np.round(doubles(x)))
    step, zone = _Step.read(units, "units"), session_zone(ctx, zone_name_of(x))
    seconds = seconds_of(ctx, x)
    earlier = _period_starts(seconds, step.unit, zone)
    later = _period_starts(earlier + 1.5 * step.least_seconds, step.unit, zone)
    nearest = _as_class_of(np.where(seconds - earlier < later - seconds, earlier, later), x)
    return nearest if x.inherits("Date") else as_posixlt(ctx, nearest)


@builtin("cut", method="Date", snake_case=("ordered_result",))
@builtin("cut", method="POSIXt", snake_case=("ordered_result",))
def cut_time(
    ctx: Context,
    x: Value,
    breaks: Value,
    labels: Value | None = None,
    start_on_monday: bool = True,
    right: bool = False,
    include_lowest: bool = False,
    ordered_result: bool = False,
) -> Value:
    """A factor of the periods that dates or times fall in, each labelled by its start.

    `breaks` is a period such as "month", the dates at which periods start, or their number.

    > cut(as.Date("2024-01-20") + c(0, 20, 45), "month")
    """
    seconds, zone = seconds_of(ctx, x), session_zone(ctx, zone_name_of(x))
    finite = seconds[np.isfinite(seconds)]
    if not len(finite):
        raise RError("'x' has no dates to cut")
    if isinstance(breaks, Character) and len(breaks) == 1:
        step = _Step.read(breaks.strings()[0], "breaks")
        step = _Step(step.size, "DSTdays") if step.unit == "days" else step
        first = _period_starts(finite.min(keepdims=True), step.unit, zone, start_on_monday)[0]
        count = len(step.up_to(first, finite.max(), zone))
        edges = step.taken(first, np.arange(count + 1.0), zone)
    elif is_numeric(breaks) and len(breaks) == 1:
        count = check_length(doubles(breaks)[0])
        edges, include_lowest = np.linspace(finite.min(), finite.max(), count + 1), True
    else:
        edges = np.sort(_moments(ctx, breaks, x))
    labels = labels or time_as_character(ctx, _as_class_of(edges[:-1], x))
    groups = ctx.apply("cut", seconds, edges, labels, right=right, include_lowest=include_lowest)
    return groups.with_class("ordered", "factor") if ordered_result and groups.classes else groups
