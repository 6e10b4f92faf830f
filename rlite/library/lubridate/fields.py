"""The year, month, weekday and other fields of dates and times."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from rlite.errors import RError
from rlite.files.dates.formatting import MONTHS, WEEKDAYS
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.time.dates import clock_of
from rlite.library.lubridate.parsing import as_moments
from rlite.numerics.arrays import Floats
from rlite.numerics.calendar import DAY, Clock, Counts, clock_at, days_since_epoch
from rlite.values import NA_REAL, Atomic, Character, Double, Integer, Logical, Value
from rlite.values.attributes import is_numeric
from rlite.values.coercion import coerce, doubles
from rlite.values.factors import make_factor


def days_in(year: Counts, month: Counts) -> Counts:
    return days_since_epoch(year, month + 1, 1) - days_since_epoch(year, month, 1)


def _year_length(clock: Clock) -> Counts:
    return days_since_epoch(clock.year + 1, 1, 1) - days_since_epoch(clock.year, 1, 1)


def _midweek(clock: Clock, first_day: int) -> Clock:
    """The middle day of each week, which decides the year that the week belongs to."""
    return clock_at((clock.days - (clock.weekday - first_day) % 7 + 3) * float(DAY))


def _decimal_year(clock: Clock) -> Floats:
    days = clock.day_of_year + (clock.hour * 3600 + clock.minute * 60 + clock.second) / DAY
    return clock.year + days / _year_length(clock)


_FIELDS: dict[str, tuple[type[Atomic], Callable[[Clock], Counts | Floats]]] = {
    "year": (Double, lambda clock: clock.year),
    "isoyear": (Double, lambda clock: _midweek(clock, 1).year),
    "semester": (Integer, lambda clock: (clock.month + 5) // 6),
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
@builtin("semester")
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
    clock, first = _clock(ctx, x), week_start % 7
    numbers = _where_known(clock, (clock.weekday - first) % 7 + 1)
    return _labelled(numbers, [*WEEKDAYS[first:], *WEEKDAYS[:first]], abbr) if label else numbers


@builtin("quarter", snake_case=("with_year",))
def quarter(ctx: Context, x: Value, *, with_year: bool = False) -> Value:
    """The quarter of each date; `with_year` gives numbers such as 2021.1.

    > quarter(ymd("2021-08-14"))
    """
    clock = _clock(ctx, x)
    quarters = (clock.month + 2) // 3
    if with_year:
        return _where_known(clock, clock.year + quarters / 10)
    return coerce(_where_known(clock, quarters), Integer)


@builtin("days_in_month")
def days_in_month(ctx: Context, x: Value) -> Value:
    """The length of each date's month, named by the month.

    > days_in_month(ymd("2024-02-10"))
    """
    clock = _clock(ctx, x)
    lengths = coerce(_where_known(clock, days_in(clock.year, clock.month)), Integer)
    return lengths.with_names(Character.of([name[:3] for name in MONTHS]).take(clock.month - 1))


@builtin("leap_year")
def leap_year(ctx: Context, date: Value) -> Value:
    """Whether each year, or each date's year, has 366 days.

    > leap_year(2023:2024)
    """
    clock = _clock(ctx, ctx.apply("ISOdate", date, 1, 1) if is_numeric(date) else date)
    return coerce(_where_known(clock, _year_length(clock) - 365), Logical)
