"""Dates and times as text, and the parts of them that have names."""

import re

import numpy as np

from rlite.errors import RError
from rlite.files.dates.formatting import format_clock
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Strings
from rlite.library.base.time.dates import (
    as_date,
    as_posixct,
    clock_of,
    names_of,
    seconds_of,
    session_zone,
    sys_time,
    zone_name_of,
)
from rlite.numerics.arrays import recycle
from rlite.numerics.calendar import Clock, clock_at
from rlite.values import Character, Double, Value
from rlite.values.attributes import class_of
from rlite.values.coercion import doubles
from rlite.values.grouping import distinct
from rlite.values.vectors import common_length

_DATE, _DATE_TIME = "%Y-%m-%d", "%Y-%m-%d %H:%M:%S"
# What `format` passes to every column of a data frame, and which means nothing for a date.
_LAYOUT_ARGUMENTS = frozenset(
    {"nsmall", "justify", "na.encode", "trim", "width", "scientific", "big.mark"}
)


@builtin("format", method="Date")
@builtin("format", method="POSIXct")
@builtin("format", method="POSIXlt")
def format_time(
    ctx: Context,
    x: Value,
    format_: Strings | None = None,
    tz: str | None = None,
    usetz: bool = False,
    digits: int | None = None,
    layout: Dots = NO_DOTS,
) -> Character:
    """Dates or times as text, by the codes of `strptime` and also %V %G %Z %C and %OS3.

    `digits` is the most decimals of a second. Names of months and days are English.

    > format(as.Date("2024-03-01"), "%A %d %B %Y")
    """
    if unknown := [name for name in layout.names if name not in _LAYOUT_ARGUMENTS]:
        raise RError(f"unused argument ({unknown[0]})")
    codes, moments = distinct(Double(seconds_of(ctx, x)))
    clock = clock_at(moments.data, session_zone(ctx, zone_name_of(x) if tz is None else tz))
    patterns = [pattern or _shortest(clock) for pattern in format_ or [""]]
    if digits and (places := _places_of_seconds(clock, digits)):
        precise = format_ or [f"{_DATE} %H:%M:%OS"]
        patterns = [re.sub(r"%OS(?!\d)", f"%OS{places}", pattern) for pattern in precise]
    length = common_length(codes, patterns)
    codes, text = recycle(codes, length), Character.missing(length)
    for at, pattern in enumerate(patterns):
        spelled = Character.of(format_clock(clock, pattern + " %Z" * usetz)).data
        spelled[moments.data == np.inf], spelled[moments.data == -np.inf] = "Inf", "-Inf"
        text.data[at :: len(patterns)] = spelled[codes[at :: len(patterns)]]
    names = names_of(x)
    return text.with_names(names if names and len(names) == length else None)


def _places_of_seconds(clock: Clock, most: int) -> int:
    """The fewest decimals that show every second to within a millionth."""
    seconds, most = clock.second[clock.known], min(max(most, 0), 6)
    enough = (n for n in range(most) if (np.abs(seconds - np.round(seconds, n)) < 1e-6).all())
    return next(enough, most)


def _shortest(clock: Clock) -> str:
    return _DATE_TIME if (clock.hour + clock.minute + clock.second)[clock.known].any() else _DATE


@builtin("strftime")
def strftime(
    ctx: Context, x: Value, format_: Strings | None = None, tz: str = "", usetz: bool = False
) -> Character:
    """`format` for anything that can be made a time.

    > strftime("2024-03-01 14:30", "%H:%M")
    """
    return format_time(ctx, as_posixct(ctx, x, tz), format_, usetz=usetz)


@builtin("as.character", method="Date")
@builtin("as.character", method="POSIXt")
def time_as_character(ctx: Context, x: Value, format_: Strings | None = None) -> Character:
    """Each date or time as the shortest text that holds all of it.

    > as.character(as.Date("2024-03-01"))
    """
    if format_ or x.inherits("Date"):
        return format_time(ctx, x, format_).bare()
    # Half a microsecond, so that cutting the fraction short rounds it.
    nudged = as_posixct(ctx, x)
    texts = format_time(ctx, Double(nudged.data + 5e-7, nudged.attrs), [f"{_DATE} %H:%M:%OS6"])
    return Character.of(
        [text and text.rstrip("0").rstrip(".").removesuffix(" 00:00:00") for text in texts.tolist()]
    )


@builtin("print", method="Date", visible=False)
@builtin("print", method="POSIXct", visible=False)
@builtin("print", method="POSIXlt", visible=False)
def print_time(
    ctx: Context,
    x: Value,
    tz: str = "",
    usetz: bool = True,
    digits: int | None = None,
    others: Dots = NO_DOTS,
) -> Value:
    """Print dates, or times with their zone.

    > print(as.POSIXct("2024-03-01 14:30", tz = "UTC"))
    """
    is_date = x.inherits("Date")
    text = format_time(ctx, x, tz=tz or None, usetz=usetz and not is_date, digits=digits)
    if len(text):
        ctx.forward("print", text, dots=others)
    else:
        kind = "POSIXlt" if x.inherits("POSIXlt") else "POSIXct"
        ctx.write(f"{'Date' if is_date else kind} of length 0\n")
    return x


@builtin("weekdays", method="default")
def weekdays(ctx: Context, x: Value, abbreviate: bool = False) -> Character:
    """The name of each date's day of the week.

    > weekdays(as.Date("2024-03-01"))
    """
    return format_time(ctx, _temporal(x, "weekdays"), ["%a" if abbreviate else "%A"])


@builtin("months", method="default")
def months(ctx: Context, x: Value, abbreviate: bool = False) -> Character:
    """The name of each date's month.

    > months(as.Date("2024-03-01"))
    """
    return format_time(ctx, _temporal(x, "months"), ["%b" if abbreviate else "%B"])


@builtin("quarters", method="default")
def quarters(ctx: Context, x: Value) -> Character:
    """The quarter of the year that each date is in, from "Q1" to "Q4".

    > quarters(as.Date("2024-08-01"))
    """
    clock = clock_of(ctx, _temporal(x, "quarters"))
    labels = Character.of(["QNA", "Q1", "Q2", "Q3", "Q4"])
    return labels.take(np.where(clock.known, (clock.month + 2) // 3, 0))


@builtin("julian", method="Date")
def julian(ctx: Context, x: Value, origin: Value | None = None) -> Double:
    """The number of days since `origin`, by default the start of 1970.

    > julian(as.Date("2024-03-01"))
    """
    start = as_date(ctx, origin or Double.of(0))
    if len(start) != 1:
        raise RError("'origin' must be of length one")
    return Double(doubles(x) - doubles(start), {"origin": start})


@builtin("date")
def date(ctx: Context) -> Character:
    """The present date and time as text.

    > now <- date()
    """
    return format_time(ctx, sys_time(), ["%c"])


def _temporal(x: Value, function: str) -> Value:
    if not (x.inherits("Date") or x.inherits("POSIXt")):
        raise RError(
            f"no applicable method for '{function}' applied to an object of class "
            f'"{class_of(x)[0]}"',
            "Convert it with as.Date() first.",
        )
    return x
