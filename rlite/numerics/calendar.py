"""The Gregorian calendar and time zones, on arrays of days or seconds since 1970."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rlite.numerics.arrays import Floats, Mask, by_table

Counts: TypeAlias = NDArray[np.int64]
# `None` is the machine's own zone.
Zone: TypeAlias = tzinfo | None

DAY = 86400
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_THURSDAY = 4
_UTC_NAME = np.array("UTC", object)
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
    return _first_days((year - 1970) * 12 + month - 1) + (day - 1)


def is_real_date(year: Counts, month: Counts, day: Counts) -> Mask:
    months = (year - 1970) * 12 + month
    length = _first_days(months) - _first_days(months - 1)
    return (month >= 1) & (month <= 12) & (day >= 1) & (day <= length)


def _first_days(months: Counts) -> Counts:
    """The day on which each month since 1970 starts."""
    return by_table(
        lambda x: x.astype("datetime64[M]").astype("datetime64[D]").view(np.int64), months
    )


def _months_of(days: Counts) -> Counts:
    return by_table(lambda x: x.view("datetime64[D]").astype("datetime64[M]").view(np.int64), days)


def days_at(seconds: Floats, zone: Zone) -> Floats:
    """The day since 1970 that the zone's calendar shows at each moment, or NaN."""
    known = np.abs(seconds) < _FARTHEST
    if zone is not UTC:
        seconds = seconds + _zone_rules(np.where(known, seconds, 0), zone)[0]
    return np.where(known, np.floor(seconds / DAY), np.nan)


def clock_at(seconds: Floats, zone: Zone = UTC) -> Clock:
    known = np.abs(seconds) < _FARTHEST
    seconds = np.where(known, seconds, 0)
    offset, is_summer, abbreviation = _zone_rules(seconds, zone)
    whole = np.floor(seconds)
    # numpy divides by a constant several times faster than it finds the remainder.
    wall = whole.astype(np.int64) + offset
    minutes, hours, days = wall // 60, wall // 3600, wall // DAY
    months = _months_of(days)
    years = months // 12
    date = years + 1970, months - years * 12 + 1, days - _first_days(months) + 1
    fields = *date, hours - days * 24, minutes - hours * 60, wall - minutes * 60 + (seconds - whole)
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
        return np.zeros(shape, np.int64), np.zeros(shape, bool), np.broadcast_to(_UTC_NAME, shape)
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
