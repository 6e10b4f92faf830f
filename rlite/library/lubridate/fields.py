"""The year, month, weekday and other fields of dates and times."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.files.dates.formatting import MONTHS, WEEKDAYS
from rlite.files.dates.vectors import make_dates, make_times
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Doubles
from rlite.library.base.time.dates import clock_of, session_zone, wall_seconds, zone_name_of
from rlite.library.lubridate.parsing import as_moments
from rlite.library.lubridate.spans import PERIOD_UNITS, period_field
from rlite.library.lubridate.units import days_in, moments_like
from rlite.numerics.arrays import Floats
from rlite.numerics.calendar import DAY, Clock, Counts, clock_at, days_since_epoch, moment_of
from rlite.values import NA_REAL, Atomic, Character, Double, Integer, Logical, Value
from rlite.values.attributes import is_numeric
from rlite.values.coercion import as_character, coerce, doubles
from rlite.values.factors import make_factor


def _year_length(clock: Clock) -> Counts:
    return days_since_epoch(clock.year + 1, 1, 1) - days_since_epoch(clock.year, 1, 1)


def _midweek(clock: Clock, first_day: int) -> Clock:
    """The middle day of each week, which decides the year that the week belongs to."""
    return clock_at((clock.days - (clock.weekday - first_day) % 7 + 3) * float(DAY))


def _quarter_start(clock: Clock, first_month: int = 1, later: int = 0) -> Counts:
    return days_since_epoch(
        clock.year, clock.month - (clock.month - first_month) % 3 + 3 * later, 1
    )


def _decimal_year(clock: Clock) -> Floats:
    days = clock.day_of_year + (clock.hour * 3600 + clock.minute * 60 + clock.second) / DAY
    return clock.year + days / _year_length(clock)


_FIELDS: dict[str, tuple[type[Atomic], Callable[[Clock], Counts | Floats]]] = {
    "year": (Double, lambda clock: clock.year),
    "isoyear": (Double, lambda clock: _midweek(clock, 1).year),
    "epiyear": (Double, lambda clock: _midweek(clock, 0).year),
    "qday": (Double, lambda clock: clock.days - _quarter_start(clock) + 1),
    "dst": (Logical, lambda clock: clock.is_summer.astype(np.int64)),
    "am": (Logical, lambda clock: 1 - clock.hour // 12),
    "pm": (Logical, lambda clock: clock.hour // 12),
    "week": (Double, lambda clock: clock.day_of_year // 7 + 1),
    "isoweek": (Double, lambda clock: _midweek(clock, 1).day_of_year // 7 + 1),
    "epiweek": (Double, lambda clock: _midweek(clock, 0).day_of_year // 7 + 1),
    "day": (Integer, lambda clock: clock.day),
    "mday": (Integer, lambda clock: clock.day),
    "yday": (Double, lambda clock: clock.day_of_year + 1),
    "hour": (Integer, lambda clock: clock.hour),
    "minute": (Integer, lambda clock: clock.minute),
    "second": (Double, lambda clock: clock.second),
    "decimal_date": (Double, _decimal_year),
}


def _clock(ctx: Context, x: Value) -> Clock:
    return clock_of(ctx, as_moments(ctx, x))


def _where_known(clock: Clock, numbers: Counts | Floats) -> Double:
    return Double(np.where(clock.known, numbers, NA_REAL))


@builtin("year")
@builtin("isoyear")
@builtin("epiyear")
@builtin("qday")
@builtin("dst")
@builtin("am")
@builtin("pm")
@builtin("week")
@builtin("isoweek")
@builtin("epiweek")
@builtin("day")
@builtin("mday")
@builtin("yday")
@builtin("hour")
@builtin("minute")
@builtin("second")
@builtin("decimal_date")
def field(ctx: Context, x: Value) -> Value:
    """One field of each date or time. `decimal_date` gives the year with its fraction.

    > yday(ymd("2021-03-14"))
    """
    if x.inherits("Period") and ctx.generic in PERIOD_UNITS:
        return Double(period_field(x, ctx.generic))
    kind, read = _FIELDS[ctx.generic]
    clock = _clock(ctx, x)
    return coerce(_where_known(clock, read(clock)), kind)


def _labelled(numbers: Double, names: Sequence[str], short: bool) -> Value:
    is_valid = (numbers.data >= 1) & (numbers.data <= len(names))
    codes = np.where(is_valid, numbers.data - 1, -1).astype(np.intp)
    return make_factor(codes, Character.of([name[:3] if short else name for name in names]), True)


@builtin("month")
def month(ctx: Context, x: Value, label: bool = False, abbr: bool = True) -> Value:
    """The month of each date, as a number or, with `label`, as an ordered factor.

    > month(ymd("2021-03-14"), label = TRUE)
    """
    if x.inherits("Period"):
        return Double(period_field(x, "month"))
    if is_numeric(x):
        numbers = Double(doubles(x))
        if np.any((numbers.data < 1) | (numbers.data > len(MONTHS))):
            raise RError("Values are not in 1:12")
    else:
        clock = _clock(ctx, x)
        numbers = _where_known(clock, clock.month)
    return _labelled(numbers, MONTHS, abbr) if label else numbers


@builtin("wday", snake_case=("week_start",))
def wday(
    ctx: Context, x: Value, label: bool = False, abbr: bool = True, week_start: int = 7
) -> Value:
    """The day of the week, counted from Sunday or from `week_start`, in which Monday is 1.

    > wday(ymd("2021-03-14"), label = TRUE)
    """
    first = week_start % 7
    if is_numeric(x):
        if np.any((doubles(x) < 1) | (doubles(x) > len(WEEKDAYS))):
            raise RError("Invalid 'wday' value")
        numbers = Double((doubles(x) - 1 - first) % 7 + 1)
    else:
        clock = _clock(ctx, x)
        numbers = _where_known(clock, (clock.weekday - first) % 7 + 1)
    return _labelled(numbers, [*WEEKDAYS[first:], *WEEKDAYS[:first]], abbr) if label else numbers


@builtin("quarter", snake_case=("fiscal_start", "with_year"))
def quarter(
    ctx: Context,
    x: Value,
    type_: Literal["quarter", "year.quarter", "date_first", "date_last"] = "quarter",
    fiscal_start: int = 1,
    with_year: bool = False,
) -> Value:
    """The quarter of each date: its number, a number such as 2021.1, or its first or last day.

    > quarter(ymd("2021-08-14"))
    """
    clock = _clock(ctx, x)
    quarters = (clock.month - fiscal_start) % 12 // 3 + 1
    if type_.startswith("date"):
        is_last = int(type_ == "date_last")
        days = _quarter_start(clock, fiscal_start, is_last) - is_last
        return make_dates(_where_known(clock, days).data)
    if with_year or type_ == "year.quarter":
        year = clock.year + ((clock.month >= fiscal_start) & (fiscal_start > 1))
        return _where_known(clock, year + quarters / 10)
    return coerce(_where_known(clock, quarters), Integer)


@builtin("semester", snake_case=("with_year",))
def semester(ctx: Context, x: Value, with_year: bool = False) -> Value:
    """The half of the year of each date; `with_year` gives numbers such as 2021.1.

    > semester(ymd("2021-08-14"))
    """
    clock = _clock(ctx, x)
    halves = (clock.month + 5) // 6
    if with_year:
        return _where_known(clock, clock.year + halves / 10)
    return coerce(_where_known(clock, halves), Integer)


@builtin("days_in_month")
def days_in_month(ctx: Context, x: Value) -> Value:
    """The length of each date's month, named by the month.

    > days_in_month(ymd("2024-02-10"))
    """
    clock = _clock(ctx, x)
    lengths = coerce(_where_known(clock, days_in(clock.year, clock.month)), Integer)
    return lengths.with_names(as_character(month(ctx, x, label=True)))


@builtin("leap_year")
def leap_year(ctx: Context, date: Value) -> Value:
    """Whether each year, or each date's year, has 366 days.

    > leap_year(2023:2024)
    """
    clock = _clock(ctx, ctx.apply("ISOdate", date, 1, 1) if is_numeric(date) else date)
    return coerce(_where_known(clock, _year_length(clock) - 365), Logical)


@builtin("date_decimal")
def date_decimal(ctx: Context, decimal: Doubles, tz: str = "UTC") -> Value:
    """The times that years with a fraction stand for.

    > date_decimal(2020.5)
    """
    first, zero, zone = np.ones(1), np.zeros(1), session_zone(ctx, tz)
    start, end = (
        moment_of(wall_seconds([np.floor(decimal) + later, first, first, zero, zero, zero]), zone)
        for later in (0, 1)
    )
    return make_times(start + decimal % 1 * (end - start), tz)


def _wall(clock: Clock, changes: dict[str, Floats]) -> Floats:
    """What the clock would show with some fields changed, as a count of seconds."""
    fields = [
        changes.get(name, _where_known(clock, getattr(clock, name)).data) for name in PERIOD_UNITS
    ]
    return wall_seconds(fields)


def _updated(ctx: Context, x: Value, given: Sequence[tuple[str, Value]]) -> Value:
    changes = {name.removesuffix("s").replace("mday", "day"): doubles(new) for name, new in given}
    x = as_moments(ctx, x)
    clock = clock_of(ctx, x)
    if "yday" in changes:
        changes |= {"month": np.ones(1), "day": changes.pop("yday")}
    if "wday" in changes:
        changes["day"] = doubles(ctx.apply("+", changes.pop("wday"), clock.day - clock.weekday - 1))
    if unknown := [name for name in changes if name not in PERIOD_UNITS]:
        raise RError(f"rlite cannot set `{unknown[0]}`", f"It sets {', '.join(PERIOD_UNITS)}.")
    seconds = moment_of(_wall(clock, changes), session_zone(ctx, zone_name_of(x)))
    return moments_like(ctx, seconds, x, not np.any(seconds % DAY > 0))


@builtin("year<-")
@builtin("month<-")
@builtin("day<-")
@builtin("mday<-")
@builtin("yday<-")
@builtin("wday<-")
@builtin("hour<-")
@builtin("minute<-")
@builtin("second<-")
def set_field(ctx: Context, x: Value, value: Double) -> Value:
    """Dates or times with one field changed. What is too large carries over to the next field.

    A year or a month that lacks the day gives NA.

    > d <- ymd("2021-03-14"); year(d) <- 2000; d
    """
    name = ctx.generic.removesuffix("<-")
    updated = _updated(ctx, x, [(name, value)])
    if name not in ("year", "month"):
        return updated
    overflows = ctx.apply("!=", _clock(ctx, updated).day, _clock(ctx, x).day)
    return ctx.apply("[<-", updated, overflows, value=Logical.missing(1))


@builtin("update", method="Date")
@builtin("update", method="POSIXt")
def update_fields(ctx: Context, object_: Value, dots: Dots) -> Value:
    """Dates or times with some fields changed, by `field = value`.

    > update(ymd("2021-03-14"), year = 2020, day = 1)
    """
    return _updated(ctx, object_, list(dots.items()))


@builtin("date<-")
def set_date(ctx: Context, x: Value, value: Value) -> Value:
    """The same times of day, on other dates.

    > t <- ymd_hm("2021-03-14 10:20"); date(t) <- ymd("2000-01-01"); t
    """
    clock = _clock(ctx, value)
    fields = {"year": clock.year, "month": clock.month, "day": clock.day}
    return _updated(ctx, x, [(name, _where_known(clock, own)) for name, own in fields.items()])


@builtin("tz<-")
def set_time_zone(ctx: Context, x: Value, value: str) -> Value:
    """As `force_tz`.

    > t <- ymd_hm("2021-03-14 10:20"); tz(t) <- "Asia/Tokyo"; t
    """
    return force_tz(ctx, x, value)


@builtin("tz")
def time_zone(x: Value) -> str:
    """The name of the zone that times are shown in.

    > tz(ymd_hms("2021-03-14 12:00:00"))
    """
    return zone_name_of(x) if x.inherits("POSIXt") else "UTC"


@builtin("force_tz")
def force_tz(ctx: Context, time: Value, tzone: str = "") -> Value:
    """The moments at which the clocks of another zone show the same times.

    > force_tz(ymd_hms("2021-03-14 12:00:00"), "Asia/Tokyo")
    """
    return make_times(moment_of(_wall(_clock(ctx, time), {}), session_zone(ctx, tzone)), tzone)
