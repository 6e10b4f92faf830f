"""The units of the calendar and the clock, and moving a moment by them."""

from __future__ import annotations

import re
from datetime import UTC

import numpy as np

from rlite.errors import RError
from rlite.files.dates.vectors import make_times
from rlite.interpreter.parameters import Context
from rlite.library.base.time.dates import as_date, wall_seconds, zone_name_of
from rlite.numerics.arrays import Floats, recycle
from rlite.numerics.calendar import DAY, Counts, Zone, clock_at, days_since_epoch, moment_of
from rlite.values import NA_REAL, Value

MONTHS_IN = {"year": 12, "halfyear": 6, "quarter": 3, "season": 3, "bimonth": 2, "month": 1}
SECONDS_IN = {"week": 7 * DAY, "day": DAY, "hour": 3600, "minute": 60, "second": 1}
_AVERAGE_MONTH = 365.25 * DAY / 12
_AMOUNT = re.compile(r"(\d{1,9}(?:\.\d+)?)? *([a-z]+?)s?(?![a-z])[ ,]*")


def amounts_in(text: str) -> list[tuple[float, str]]:
    """The counts and the units in text such as "2 hours 15 mins"."""
    amounts = []
    for count, start in _AMOUNT.findall(text):
        # Seconds come before seasons, and hours before half years.
        units = [unit for unit in (*SECONDS_IN, *MONTHS_IN) if unit.startswith(start)]
        amounts.append((float(count or 1), units[0] if units else ""))
    if not amounts or _AMOUNT.sub("", text).strip() or not all(unit for _, unit in amounts):
        raise RError(f"Invalid unit specification '{text}'", 'Use one such as "week" or "month".')
    return amounts


def unit_in(text: str) -> tuple[float, str]:
    (count, unit), *others = amounts_in(text)
    if others or not count:
        raise RError(f"Invalid unit specification '{text}'", "Give one unit, with a count above 0.")
    return count, unit


def average_seconds(unit: str) -> float:
    return SECONDS_IN.get(unit) or MONTHS_IN[unit] * _AVERAGE_MONTH


def days_in(year: Counts, month: Counts) -> Counts:
    return days_since_epoch(year, month + 1, 1) - days_since_epoch(year, month, 1)


def shifted(seconds: Floats, counts: Floats, unit: str, zone: Zone, roll: bool = True) -> Floats:
    """The same time on the clock, so many units later.

    `roll` turns 31 February into the 28th. Without it, that is NA, as is a time that clocks skip.
    """
    size = max(len(seconds), len(counts)) if len(seconds) and len(counts) else 0
    seconds, counts = recycle(seconds, size), recycle(counts, size)
    if not counts.any():
        return seconds
    clock = clock_at(seconds, zone)
    if unit in SECONDS_IN:
        wall = seconds + clock.offset + counts * SECONDS_IN[unit]
        moments = moment_of(wall, zone)
        if roll or zone is UTC:
            return moments
        return np.where(abs(moments + clock_at(moments, zone).offset - wall) < 1, moments, NA_REAL)
    known = clock.known & (np.abs(counts) < 1e8)
    month = clock.month + np.where(known, counts * MONTHS_IN[unit], 0).astype(np.int64)
    day = np.minimum(clock.day, days_in(clock.year, month))
    fields = (clock.year, month, day, clock.hour, clock.minute, clock.second)
    moments = moment_of(wall_seconds([field.astype(float) for field in fields]), zone)
    return np.where(known & (roll | (day == clock.day)), moments, NA_REAL)


def moments_like(ctx: Context, seconds: Floats, x: Value, whole_days: bool) -> Value:
    """Dates stay dates, if they were moved by whole days."""
    times = make_times(seconds, zone_name_of(x))
    return as_date(ctx, times) if x.inherits("Date") and whole_days else times
