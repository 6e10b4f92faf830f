"""Making dates and times, and converting between their classes.

A `Date` counts days and a `POSIXct` seconds since 1970. A `POSIXlt` is a list of calendar fields.
"""

import time
from collections.abc import Callable, Sequence
from functools import partial, reduce

import numpy as np

from rlite.errors import RError, caution
from rlite.files.dates.parsing import guess_times, parse_times
from rlite.files.dates.vectors import make_dates, make_times, zone_named
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Strings
from rlite.library.base.session.process import EnvironmentVariables
from rlite.numerics.arrays import Floats, recycle
from rlite.numerics.calendar import (
    DAY,
    Clock,
    Counts,
    Zone,
    clock_at,
    days_at,
    days_since_epoch,
    is_real_date,
    moment_of,
)
from rlite.values import NA_INTEGER, NA_REAL, NULL, Character, Double, Integer, List, Logical, Value
from rlite.values.arithmetic import arithmetic
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import as_character, doubles
from rlite.values.grouping import distinct
from rlite.values.vectors import common_length, with_na

_UTC = zone_named("UTC")
# What a spreadsheet makes of the years from 1995 to 2036.
_SERIALS = (35_000, 50_000)
_WALL_FIELDS = ("year", "mon", "mday", "hour", "min", "sec")


def zone_name_of(x: Value) -> str:
    """The time zone that a value is shown in; "" is the session's."""
    if x.inherits("Date"):
        return "UTC"
    names = x.attrs.get("tzone")
    return names.strings()[0] if isinstance(names, Character) and len(names) else ""


def session_zone(ctx: Context, name: str) -> Zone:
    return zone_named(name or ctx.state(EnvironmentVariables).get("TZ", ""))


def seconds_of(ctx: Context, x: Value) -> Floats:
    """The moments in a `Date`, `POSIXct` or `POSIXlt`."""
    if x.inherits("Date"):
        return np.floor(doubles(x)) * DAY
    if not (isinstance(x, List) and x.inherits("POSIXlt")):
        return doubles(x)
    return moment_of(_fields_as_wall(x), session_zone(ctx, zone_name_of(x)))


def clock_of(ctx: Context, x: Value, zone: str | None = None) -> Clock:
    name = zone_name_of(x) if zone is None else zone
    return clock_at(seconds_of(ctx, x), session_zone(ctx, name))


def names_of(x: Value) -> Character | None:
    if isinstance(x, List) and x.inherits("POSIXlt"):
        return (x.get("year") or NULL).names
    return x.names


def wall_seconds(fields: Sequence[Floats]) -> Floats:
    """Year, month, day, hour, minute and second as one count. Each carries over to the next."""
    length = common_length(*fields)
    *counts, second = (_spread(field, length) for field in fields)
    known = reduce(np.logical_and, [np.abs(field) < 1e9 for field in (second, *counts)])
    year, month, day, hour, minute = map(_whole, counts)
    whole = days_since_epoch(year, month, day) * DAY + (hour * 3600 + minute * 60)
    return np.where(known, whole + second, NA_REAL)


def _spread(field: Floats, length: int) -> Floats:
    """The field recycled, unless numpy can do that as it goes."""
    return field if length and len(field) in (1, length) else recycle(field, length)


def _whole(field: Floats) -> Counts:
    return np.where(np.abs(field) < 1e9, field, 0).astype(np.int64)


def _fields_as_wall(x: List) -> Floats:
    year, month, *rest = (doubles(x.get(name) or NULL) for name in _WALL_FIELDS)
    return wall_seconds([year + 1900, month + 1, *rest])


@builtin("as.Date", method="default")
def as_date(
    ctx: Context,
    x: Value,
    format_: Character | None = None,
    tryFormats: Strings | None = None,
    optional: bool = False,
    *,
    origin: Value | None = None,
    tz: str | None = None,
) -> Value:
    """Dates from text, from times, or from counts of days since `origin`.

    Without a `format`, text is read as year-month-day. Day-first and month-first dates are read
    too when the values allow only one order; when they allow both, that is an error. A time gives
    its date in its own zone, or in `tz`.

    > as.Date("2024-03-01") + 0:2
    > as.Date("03/04/2024", format = "%d/%m/%Y")
    """
    if x.inherits("Date"):
        return x
    # The second argument, unless it is a format, is the zone of a time or the origin of a number.
    second = (
        next((text for text in format_.strings()[:1] if "%" not in text), None) if format_ else None
    )
    if x.inherits("POSIXt"):
        zone = tz if second is None else second
        zone = zone_name_of(x) if zone is None else zone
        days = with_na(days_at(seconds_of(ctx, x), session_zone(ctx, zone)))
    elif is_numeric(x) or _is_blank(x):
        origin = origin or (None if second is None else format_)
        if format_ and origin is None and not _is_blank(x):
            raise RError("a format applies only to text", "Use as.Date(as.character(x), format).")
        days = _counted_from(origin and as_date(ctx, origin), x)
        if origin is None:
            _point_out_serials(days)
    else:
        seconds = _read(_text_of(x, "Date"), format_, tryFormats, _UTC, optional, dates_only=True)
        days = np.floor(seconds / DAY)
    return make_dates(days).with_names(names_of(x))


@builtin("as.POSIXct", method="default")
def as_posixct(
    ctx: Context,
    x: Value,
    tz: str = "",
    format_: Character | None = None,
    tryFormats: Strings | None = None,
    optional: bool = False,
    *,
    origin: Value | None = None,
) -> Double:
    """Moments in time from text, dates, or counts of seconds since `origin`.

    > as.POSIXct("2024-03-01 14:30", tz = "UTC") + 3600
    """
    zone = session_zone(ctx, tz)
    if x.inherits("POSIXlt") and tz:
        assert isinstance(x, List)
        seconds = moment_of(_fields_as_wall(x), zone)
    elif x.inherits("POSIXt"):
        seconds, tz = seconds_of(ctx, x), tz or zone_name_of(x)
    elif x.inherits("Date"):
        seconds, tz = moment_of(seconds_of(ctx, x), zone if tz else _UTC), tz or "UTC"
    elif is_numeric(x) or _is_blank(x):
        seconds = _counted_from(origin and as_posixct(ctx, origin, "UTC"), x)
    else:
        seconds = _read(_text_of(x, "POSIXct"), format_, tryFormats, zone, optional)
    return make_times(seconds, tz).with_names(names_of(x))


@builtin("as.POSIXlt", method="default")
def as_posixlt(
    ctx: Context,
    x: Value,
    tz: str = "",
    format_: Character | None = None,
    tryFormats: Strings | None = None,
    optional: bool = False,
    *,
    origin: Value | None = None,
) -> Value:
    """Times as a list of fields: `year` from 1900, `mon` from 0, `mday`, `hour` and so on.

    > as.POSIXlt("2024-03-01")$year + 1900
    """
    if x.inherits("POSIXlt"):
        return x
    times = as_posixct(ctx, x, tz, format_, tryFormats, optional, origin=origin)
    clock = clock_of(ctx, times)

    def field(numbers: Counts, absent: int = NA_INTEGER) -> Integer:
        return Integer.of(np.where(clock.known, numbers, absent))

    fields: dict[str, Value] = {
        "sec": Double(np.where(clock.known, clock.second, NA_REAL)),
        "min": field(clock.minute),
        "hour": field(clock.hour),
        "mday": field(clock.day),
        "mon": field(clock.month - 1),
        "year": field(clock.year - 1900).with_names(times.names),
        "wday": field(clock.weekday),
        "yday": field(clock.day_of_year),
        "isdst": field(clock.is_summer.astype(np.int64), absent=-1),
        "zone": Character(clock.abbreviation),
        "gmtoff": field(clock.offset, absent=0),
    }
    attrs = {"tzone": Character.of(zone_name_of(times)), "balanced": Logical.of(True)}
    listed = List.named(fields).with_class("POSIXlt", "POSIXt")
    return listed.with_attrs({**listed.attrs, **attrs})


@builtin("strptime")
def strptime(ctx: Context, x: Value, format_: Character, tz: str = "") -> Value:
    """Times read from text. What does not fit the format is NA.

    The codes are %Y %y %m %d %e %j %b %B %a %A %u %w %U %W %H %I %M %S %OS %p %z and %s, with the
    shorthands %F %D %T and %R.

    > strptime("1 March 2024, 14:30", "%d %B %Y, %H:%M", tz = "UTC")
    """
    texts = x if isinstance(x, Character) else as_character(ctx.apply("as.character", x))
    return as_posixlt(ctx, texts, tz, format_)


def _counted_from(origin: Value | None, counts: Value) -> Floats:
    return doubles(counts if origin is None else arithmetic("+", counts.bare(), origin.bare()))


def _point_out_serials(days: Floats) -> None:
    known = days[~np.isnan(days)]
    if len(known) and ((known > _SERIALS[0]) & (known < _SERIALS[1])).all():
        caution(
            f"{known[0]:.0f} days after 1970 is in the year {1970 + known[0] // 365.25:.0f}",
            'For a spreadsheet\'s serial numbers, pass origin = "1899-12-30".',
        )


def _is_blank(x: Value) -> bool:
    return x is NULL or (isinstance(x, Logical) and bool(x.is_na().all()))


def _text_of(x: Value, target: str) -> Character:
    if isinstance(x, Character) or x.inherits("factor"):
        return as_character(x)
    raise RError(f"do not know how to convert 'x' to class “{target}”", f"It is {describe(x)}.")


def _read(
    text: Character,
    formats: Character | None,
    candidates: list[str] | None,
    zone: Zone,
    optional: bool,
    dates_only: bool = False,
) -> Floats:
    if formats is not None:
        return _read_each(text, formats, zone)

    def guess(texts: list[str]) -> Floats:
        if candidates is None:
            found = guess_times(texts, zone, dates_only)
        else:
            attempts = (parse_times(texts, pattern, zone) for pattern in candidates)
            needed = 1 if dates_only else None
            found = next((x for x in attempts if not np.isnan(x[:needed]).any()), None)
        if found is None and not optional:
            raise RError(
                "character string is not in a standard unambiguous format",
                f"Say how to read '{texts[0]}', as in format = \"%d %b %Y\".",
            )
        return np.full(len(texts), NA_REAL) if found is None else found

    return _by_distinct_text(text, guess)


def _read_each(text: Character, formats: Character, zone: Zone) -> Floats:
    if not len(formats):
        raise RError("invalid 'format' argument")
    length = common_length(text, formats)
    text, formats = text.recycled(length), formats.recycled(length)
    seconds = np.full(length, NA_REAL)
    codes, patterns = distinct(formats)
    for code, pattern in enumerate(patterns.strings("")):
        chosen = np.flatnonzero(codes == code)
        seconds[chosen] = _by_distinct_text(
            text.take(chosen), partial(parse_times, pattern=pattern, zone=zone)
        )
    return seconds


def _by_distinct_text(text: Character, read: Callable[[list[str]], Floats]) -> Floats:
    codes, texts = distinct(text)
    present = {at: string for at, string in enumerate(texts.tolist()) if string}
    seconds = np.full(len(texts), NA_REAL)
    seconds[list(present)] = read(list(present.values()))
    return seconds[codes]


@builtin("ISOdatetime")
def iso_datetime(
    ctx: Context,
    year: Doubles,
    month: Doubles,
    day: Doubles,
    hour: Doubles,
    min_: Doubles,
    sec: Doubles,
    tz: str = "",
) -> Double:
    """Times from their parts. A date or a time that does not exist is NA.

    > ISOdatetime(2024, 3, 1, 14, 30, 0, tz = "UTC")
    """
    parts = [year, month, day, hour, min_, sec]
    wall = wall_seconds(parts)
    years, months, days, *time = (_whole(_spread(part, len(wall))) for part in parts)
    is_real = is_real_date(years, months, days)
    for counts, most in zip(time, (24, 59, 61), strict=True):
        is_real = is_real & ((counts >= 0) & (counts <= most))
    wall[~is_real] = NA_REAL
    return make_times(moment_of(wall, session_zone(ctx, tz)), tz)


@builtin("ISOdate")
def iso_date(
    ctx: Context,
    year: Doubles,
    month: Doubles,
    day: Doubles,
    hour: Doubles | None = None,
    min_: Doubles | None = None,
    sec: Doubles | None = None,
    tz: str = "GMT",
) -> Double:
    """Times from their parts, by default at noon in Greenwich.

    > as.Date(ISOdate(2024, 1:3, 15))
    """
    hour, min_, sec = (
        np.array([default]) if part is None else part
        for part, default in ((hour, 12.0), (min_, 0.0), (sec, 0.0))
    )
    return iso_datetime(ctx, year, month, day, hour, min_, sec, tz)


@builtin("Sys.time")
def sys_time() -> Double:
    """The present moment.

    > started <- Sys.time()
    """
    return make_times(np.array([time.time()]), zone=None)


@builtin("Sys.Date")
def sys_date(ctx: Context) -> Value:
    """Today's date.

    > today <- Sys.Date()
    """
    return as_date(ctx, sys_time())


@builtin("Sys.timezone")
def sys_timezone(ctx: Context) -> str:
    """The name of the session's time zone, or its abbreviation if `TZ` is not set.

    > zone <- Sys.timezone()
    """
    return ctx.state(EnvironmentVariables).get("TZ") or time.tzname[0]
