"""Moving dates and times to the edge of their month or other unit."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.time.dates import (
    clock_of,
    seconds_of,
    session_zone,
    wall_seconds,
    zone_name_of,
)
from rlite.library.lubridate.parsing import as_moments
from rlite.library.lubridate.units import (
    MONTHS_IN,
    SECONDS_IN,
    average_seconds,
    days_in,
    moments_like,
    shifted,
    unit_in,
)
from rlite.numerics.arrays import Floats
from rlite.numerics.calendar import DAY, Zone, clock_at, moment_of
from rlite.values import NA_REAL, Value

# Multiples of a unit are counted afresh in each of the next larger one.
_LARGER = {"second": "minute", "minute": "hour", "hour": "day", "day": "month"} | dict.fromkeys(
    ("month", "bimonth", "quarter", "halfyear"), "year"
)


@builtin("floor_date", snake_case=("week_start",))
@builtin("ceiling_date", snake_case=("change_on_boundary", "week_start"))
@builtin("round_date", snake_case=("week_start",))
def round_date(
    ctx: Context,
    x: Value,
    unit: str = "second",
    *,
    change_on_boundary: bool | None = None,
    week_start: int = 7,
) -> Value:
    """Dates or times moved to the start of their week, month or other unit, or of the next.

    > floor_date(ymd("2021-03-14"), "month")
    """
    x, (count, name) = as_moments(ctx, x), unit_in(unit)
    seconds, zone = seconds_of(ctx, x), session_zone(ctx, zone_name_of(x))
    below = _floor(seconds, count, name, zone, week_start)
    if ctx.generic == "floor_date":
        return moments_like(ctx, below, x, average_seconds(name) >= DAY)
    step = np.array([float(count)])
    above = shifted(below, step, name, zone)
    if count != 1 and (larger := _LARGER.get(name)):
        limit = shifted(_floor(seconds, 1, larger, zone, week_start), np.ones(1), larger, zone)
        above = np.where(above > limit, shifted(limit, step, name, zone), above)
    if ctx.generic == "round_date":
        stays = seconds - below < above - seconds
    else:
        # A date stands for its whole day, so it is always past the boundary.
        stays = (seconds == below) & (
            not (x.inherits("Date") if change_on_boundary is None else change_on_boundary)
        )
    return moments_like(ctx, np.where(stays, below, above), x, average_seconds(name) >= DAY)


def _floor(seconds: Floats, count: float, unit: str, zone: Zone, week_start: int) -> Floats:
    clock = clock_at(seconds, zone)
    if unit in MONTHS_IN:
        months = clock.year * 12 + clock.month - 1
        # Winter starts in December.
        counted = months if unit == "year" else clock.month - 1 + (unit == "season")
        months -= counted % max(int(count * MONTHS_IN[unit]), 1)
        first, zero = np.ones(1), np.zeros(1)
        wall = wall_seconds([months // 12 * first, months % 12 + first, first, zero, zero, zero])
    elif unit == "week":
        if count != 1:
            raise RError("Rounding with multi-week units is not supported.")
        wall = (clock.days - (clock.weekday - week_start) % 7) * float(DAY)
    elif unit == "day":
        wall = (clock.days - (clock.day - 1) % count) * float(DAY)
    else:
        size, whole = count * SECONDS_IN[unit], SECONDS_IN[_LARGER[unit]]
        if size > whole:
            raise RError(f"Rounding with {unit}s that exceed one {_LARGER[unit]} is not supported.")
        wall = seconds + clock.offset
        wall = wall - wall % whole % size
    return np.where(clock.known, moment_of(wall, zone), NA_REAL)


@builtin("rollback", snake_case=("roll_to_first", "preserve_hms"))
@builtin("rollbackward", snake_case=("roll_to_first", "preserve_hms"))
@builtin("rollforward", snake_case=("roll_to_first", "preserve_hms"))
def rollback(
    ctx: Context, dates: Value, roll_to_first: bool = False, preserve_hms: bool = True
) -> Value:
    """The last day of the month before, or for `rollforward` of this one; or else the day after.

    > rollback(ymd("2021-03-14"))
    """
    x = as_moments(ctx, dates)
    seconds, zone, clock = seconds_of(ctx, x), session_zone(ctx, zone_name_of(x)), clock_of(ctx, x)
    last = days_in(clock.year, clock.month) if ctx.generic == "rollforward" else 0
    start = seconds if preserve_hms else _floor(seconds, 1, "day", zone, 0)
    steps = (last + roll_to_first - clock.day).astype(float)
    return moments_like(ctx, shifted(start, steps, "day", zone), x, True)
