"""Dates, moments and spans of time: doubles with a class."""

from __future__ import annotations

from datetime import UTC

from rlite.errors import RError, did_you_mean
from rlite.numerics.arrays import Floats
from rlite.numerics.calendar import Zone
from rlite.values import Character, Double

_DATE = {"class": Character.of("Date")}
_POSIXCT = Character.of(("POSIXct", "POSIXt"))
_DIFFTIME = Character.of("difftime")


def make_dates(days: Floats) -> Double:
    return Double(days, _DATE)


def make_times(seconds: Floats, zone: str | None = "UTC") -> Double:
    times = Double(seconds, {"class": _POSIXCT})
    return times if zone is None else times.with_attr("tzone", Character.of(zone))


def make_spans(amounts: Floats, units: str) -> Double:
    return Double(amounts, {"class": _DIFFTIME, "units": Character.of(units)})


def zone_named(name: str) -> Zone:
    """The zone with a name such as "Europe/Paris". "" is the machine's own."""
    if name in ("", "UTC"):
        return UTC if name else None
    import zoneinfo

    try:
        return zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        nearest = did_you_mean(name, zoneinfo.available_timezones())
        raise RError(
            f"unknown timezone '{name}'", nearest or "Use a name such as 'America/New_York'."
        ) from None
