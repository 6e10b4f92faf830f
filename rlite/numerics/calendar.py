"""The Gregorian calendar and time zones, on arrays of days or seconds since 1970."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rlite.numerics.arrays import Floats, Mask

Counts: TypeAlias = NDArray[np.int64]
# `None` is the machine's own zone.
Zone: TypeAlias = tzinfo | None

DAY = 86400
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_THURSDAY = 4
# Clocks change on the quarter hour, so one look-up serves every moment within a quarter.
_QUARTER_HOUR = 900
# Beyond these seconds a count of days no longer fits the calendar arithmetic.
_FARTHEST = 1e16
# Python's calendar covers the years 1 to 9999.
_ZONE_RANGE = (-6.2e10, 2.5e11)


class Clock(NamedTuple):
    """What the calendar and the clock on the wall show. Fields are arbitrary where not `known`."""

    known: Mask
    days: Counts
    year: Counts
    month: Counts
    day: Counts
    hour: Counts
    minute: Counts
    second: Floats
    offset: Counts
    is_summer: Mask
    abbreviation: NDArray[np.object_]

    @property
    def weekday(self) -> Counts:
        """0 for Sunday."""
        return weekday_of(self.days)

    @property
    def day_of_year(self) -> Counts:
        """0 for the first of January."""
        return self.days - days_since_epoch(self.year, 1, 1)


def weekday_of(days: Counts) -> Counts:
    return (days + _THURSDAY) % 7


def days_since_epoch(year: Counts, month: Counts | int, day: Counts | int) -> Counts:
    """Months and days past their range carry over: 31 February is in March."""
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days: Counts = months.astype("datetime64[D]").view(np.int64) + day - 1
    return days


def is_real_date(year: Counts, month: Counts, day: Counts) -> Mask:
    length = days_since_epoch(year, month + 1, 1) - days_since_epoch(year, month, 1)
    return (month >= 1) & (month <= 12) & (day >= 1) & (day <= length)


def clock_at(seconds: Floats, zone: Zone = UTC) -> Clock:
    known = np.abs(seconds) < _FARTHEST
    seconds = np.where(known, seconds, 0)
    offset, is_summer, abbreviation = _zone_rules(seconds, zone)
    whole = np.floor(seconds)
    days, time = np.divmod(whole.astype(np.int64) + offset, DAY)
    months = days.view("datetime64[D]").astype("datetime64[M]")
    year, month = np.divmod(months.view(np.int64), 12)
    day = days - months.astype("datetime64[D]").view(np.int64) + 1
    hour, minute, second = time // 3600, time // 60 % 60, time % 60 + (seconds - whole)
    fields = (year + 1970, month + 1, day, hour, minute, second)
    return Clock(known, days, *fields, offset, is_summer, abbreviation)


def moment_of(wall: Floats, zone: Zone) -> Floats:
    """When a zone's clocks showed these times. Of an hour that comes twice, the first."""
    if zone is UTC:
        return wall
    finite = np.where(np.isfinite(wall), wall, 0)
    before, after = _zone_rules(finite - DAY, zone)[0], _zone_rules(finite + DAY, zone)[0]
    is_before_change = _zone_rules(finite - before, zone)[0] == before
    moments: Floats = wall - np.where(is_before_change, before, after)
    return moments


def _zone_rules(seconds: Floats, zone: Zone) -> tuple[Counts, Mask, NDArray[np.object_]]:
    if zone is UTC:
        shape = len(seconds)
        return np.zeros(shape, np.int64), np.zeros(shape, bool), np.full(shape, "UTC", object)
    quarters = np.clip(seconds, *_ZONE_RANGE) // _QUARTER_HOUR
    quarters, codes = np.unique(quarters, return_inverse=True)
    moments = [
        (_EPOCH + timedelta(seconds=quarter * _QUARTER_HOUR)).astimezone(zone)
        for quarter in quarters.tolist()
    ]
    offsets = [(moment.utcoffset() or timedelta()).total_seconds() for moment in moments]
    return (
        np.array(offsets, dtype=np.int64)[codes],
        np.array([bool(moment.dst()) for moment in moments], dtype=bool)[codes],
        np.array([moment.tzname() for moment in moments], dtype=object)[codes],
    )
