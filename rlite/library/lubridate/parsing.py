"""Dates and times from text whose fields come in a known order, or from the fields themselves."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from rlite.errors import RError, warn
from rlite.files.dates.formatting import MONTHS
from rlite.files.dates.vectors import make_dates, make_times
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Doubles, Strings
from rlite.library.base.text.text_arguments import as_text
from rlite.library.base.time.dates import (
    as_date,
    as_posixct,
    iso_datetime,
    seconds_of,
    session_zone,
)
from rlite.numerics.arrays import Floats
from rlite.numerics.calendar import DAY, moment_of
from rlite.numerics.cases import Reals, quietly
from rlite.values import NA_REAL, Character, Logical, Value
from rlite.values.coercion import doubles
from rlite.values.combining import concatenate
from rlite.values.factors import is_factor
from rlite.values.grouping import distinct, group_hashables
from rlite.values.partitions import Partition

# An order has a letter for each field, with M for minutes and q for quarters.
_FIELDS = "ymdHMS"
_MONTH_NUMBERS = {
    name.lower(): str(number)
    for number, month in enumerate(MONTHS, start=1)
    for name in (month, month[:3])
}
_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_TOKEN = re.compile(r"(?<=:)00\.0+$|0+|[a-z]+")
_OFFSET = re.compile(r"(:00(?:\.0+)?) ?(?:z|([-+])(00):?(00)?)$")
_LAST_SHORT_YEAR = 68

# Some characters of many texts, less the code of "0": a row for each place, a column for each text.
Digits: TypeAlias = NDArray[np.int8]
_POINT = ord(".") - ord("0")


def _number(digits: Digits) -> Floats:
    whole, scale = np.zeros(digits.shape[1]), 1.0
    for place, row in enumerate(digits, start=1):
        if row[0] == _POINT:
            scale = 10.0 ** min(len(digits) - place, 300)
        else:
            whole = 10 * whole + row
    return whole / scale


def _tokens(layout: str, digits: Digits, order: str) -> list[Digits]:
    def spelled(number: str) -> Digits:
        return np.array([[int(digit)] for digit in number], np.int8).repeat(digits.shape[1], axis=1)

    tokens = [
        digits[word.start() : word.end()] if word[0][0] == "0" else spelled(_MONTH_NUMBERS[word[0]])
        for word in _TOKEN.finditer(layout)
        if word[0][0] == "0" or word[0] in _MONTH_NUMBERS
    ]
    if not tokens or len(tokens) >= len(order):
        return tokens
    # The first fields may run together, as in 20240301.
    packed, letters = tokens[0], order[: len(order) - len(tokens) + 1]
    year_width = len(packed) - 2 * (len(letters) - 1)
    if year_width % 2 and letters[0] != "y":
        packed, year_width = np.vstack([spelled("0"), packed]), year_width + 1
    if year_width not in (2, 4):
        return tokens
    cuts = np.cumsum([0, *(year_width if letter == "y" else 2 for letter in letters)])
    return [packed[a:b] for a, b in pairwise(cuts)] + tokens[1:]


@quietly
def _fields(layout: str, digits: Digits, order: str) -> list[Reals]:
    """The six fields, then the offset from UTC in seconds. What is not known is NaN."""
    offset: Reals = np.nan
    if zone := _OFFSET.search(layout):
        layout = layout[: zone.end(1)]
        hours, minutes = (_number(digits[slice(*zone.span(group))]) for group in (3, 4))
        offset = (-1 if zone[2] == "-" else 1) * (hours * 3600 + minutes * 60)
    tokens = _tokens(layout, digits, order)
    given = dict(zip(order, tokens, strict=False))
    if len(tokens) != len(order) or len(given.get("y", ())) not in (2, 4):
        return [np.nan] * 7
    found = {letter: _number(token) for letter, token in given.items()}
    if len(given["y"]) == 2:
        found["y"] += np.where(found["y"] <= _LAST_SHORT_YEAR, 2000, 1900)
    if "q" in found:
        found["m"] = 3 * found["q"] - 2
    if "H" in found and layout.endswith(("am", "pm")):
        found["H"] = found["H"] % 12 + 12 * layout.endswith("pm")
    return [*(found.get(letter, float(letter in "md")) for letter in _FIELDS), offset]


def _field_table(texts: list[str], order: str) -> Floats:
    """A row for each field. Texts that differ only in their digits are read together."""
    joined = "\0".join(texts)
    if joined.count("\0") >= len(texts):
        joined = "\0".join(text.replace("\0", " ") for text in texts)
    letters = joined.encode("ascii", "replace").lower()
    layouts = letters.translate(_ZEROS).split(b"\0")
    codes, first = group_hashables(layouts)
    digits = np.frombuffer(letters, np.int8) - np.int8(ord("0"))
    starts = np.append(0, np.flatnonzero(digits == -ord("0")) + 1)
    table = np.empty((7, len(texts)))
    for rows in Partition(codes, len(first)).members:
        layout = layouts[rows[0]].decode().rstrip()
        own = np.ascontiguousarray(sliding_window_view(digits, len(layout))[starts[rows]].T)
        for column, field in zip(table, _fields(layout, own, order), strict=True):
            column[rows] = field
    return table


def _read(ctx: Context, x: Value, orders: list[str], tz: str, quiet: bool = False) -> Floats:
    """Seconds since 1970, by the first order that fits each text."""
    codes, texts = distinct(as_text(ctx, x).bare())
    seconds = np.full(len(texts), NA_REAL)
    for order in orders:
        left = np.flatnonzero(np.isnan(seconds))
        if not len(left):
            break
        table = _field_table(texts.take(left).strings(""), order)
        year, month, day, hour, minute, second, offset = table
        wall = iso_datetime(ctx, year, month, day, hour, minute, second, "UTC").data
        local = moment_of(wall, session_zone(ctx, tz))
        seconds[left] = np.where(np.isnan(offset), local, wall - offset)
    failed = (np.isnan(seconds) & texts.data.astype(bool))[codes]
    if failed.any() and not quiet:
        example = texts.data[codes[failed.argmax()]]
        warn(f"{failed.sum()} failed to parse.", f"'{example}' is not in the order {orders[0]}.")
    return np.where(np.isnan(seconds), NA_REAL, seconds)[codes]


def _texts(ctx: Context, dots: Dots) -> Value:
    if named := [name for name in dots.names if name]:
        raise RError(f"rlite's {ctx.generic}() lacks the argument '{named[0]}'")
    return concatenate([as_text(ctx, x) for x in dots.values])


def _shortened(order: str, truncated: int) -> list[str]:
    """An order and those that lack some last fields: the shortest first, so 2005 is a year."""
    return [order[:size] for size in range(1, len(order) + 1)][-max(truncated, 0) - 1 :]


def _order(name: str) -> str:
    date, _, time = name.partition("_")
    return date + time.upper()


@builtin("ymd")
@builtin("ydm")
@builtin("mdy")
@builtin("dmy")
@builtin("myd")
@builtin("dym")
@builtin("ym")
@builtin("my")
@builtin("yq")
def read_dates(
    ctx: Context, dots: Dots, quiet: bool = False, tz: str | None = None, truncated: int = 0
) -> Value:
    """Dates from text whose fields come in the order of the function's name. `tz` makes times.

    > mdy(c("3/14/2021", "March 15th, 2021"))
    """
    seconds = _read(ctx, _texts(ctx, dots), _shortened(ctx.generic, truncated), tz or "UTC", quiet)
    return make_dates(seconds / DAY) if tz is None else make_times(seconds, tz)


@builtin("ymd_hms")
@builtin("ymd_hm")
@builtin("ymd_h")
@builtin("mdy_hms")
@builtin("mdy_hm")
@builtin("dmy_hms")
@builtin("dmy_hm")
@builtin("dmy_h")
@builtin("mdy_h")
def read_times(
    ctx: Context, dots: Dots, quiet: bool = False, tz: str = "UTC", truncated: int = 0
) -> Value:
    """Times from text whose fields come in the order of the function's name.

    > mdy_hm("3/14/2021 2:30 PM")
    """
    order = _order(ctx.generic)
    # As text, a time at midnight is only a date.
    dates = [order[:3] for x in dots.values if x.inherits("POSIXt")]
    orders = [*_shortened(order, truncated), *dates]
    return make_times(_read(ctx, _texts(ctx, dots), orders, tz, quiet), tz)


@builtin("parse_date_time")
def parse_date_time(
    ctx: Context, x: Value, orders: Strings, tz: str = "UTC", quiet: bool = False
) -> Value:
    """Times from text, each by the first of `orders` that fits it.

    > parse_date_time(c("2021-03-14", "15/03/2021"), c("ymd", "dmy"))
    """
    letters = [
        re.sub("[^A-Za-z]", "", x).translate(str.maketrans("YbBI", "ymmH", "p")) for x in orders
    ]
    if not letters or set("".join(letters)) - {*_FIELDS, "q"}:
        raise RError("`orders` must be made of the letters y, m, b, d, q, H, I, M, S and p.")
    return make_times(_read(ctx, x, letters, tz, quiet), tz)


def as_moments(ctx: Context, x: Value, tz: str = "UTC") -> Value:
    """Dates and times as they are, and text that starts with the year as times."""
    if x.inherits("Date") or x.inherits("POSIXt"):
        return x
    if x.inherits("hms") or (isinstance(x, Logical) and x.is_na().all()):
        return make_times(doubles(x), "UTC")
    if not (isinstance(x, Character) or is_factor(x)):
        raise RError(f"{ctx.generic}() needs dates or times.", "Make them with ymd() or as_date().")
    return make_times(_read(ctx, x, ["ymd", "ymdHMS", "ymdHM"], tz), tz)


@builtin("as_date")
@builtin("date")
def as_calendar_date(
    ctx: Context,
    x: Value,
    *,
    origin: Value | None = None,
    tz: str | None = None,
    format_: Character | None = None,
) -> Value:
    """The dates of times, of text, or of counts of days since 1970.

    > as_date("2021-03-14 10:20:30")
    """
    is_text = isinstance(x, Character) or is_factor(x)
    return as_date(
        ctx, as_moments(ctx, x) if is_text and format_ is None else x, format_, origin=origin, tz=tz
    )


@builtin("as_datetime")
def as_datetime(
    ctx: Context, x: Value, *, tz: str = "UTC", format_: Character | None = None
) -> Value:
    """Times from dates, from text, or from counts of seconds since 1970.

    > as_datetime("2021-03-14 10:20:30")
    """
    if x.inherits("POSIXt") and not ctx.supplied("tz"):
        return as_posixct(ctx, x)
    if format_ is None and (isinstance(x, Character) or is_factor(x)):
        return as_moments(ctx, x, tz)
    return as_posixct(ctx, x, tz, format_)


@builtin("with_tz")
def with_tz(ctx: Context, time: Value, tzone: str = "") -> Value:
    """The same moments, as the clocks of another zone show them.

    > with_tz(ymd_hms("2021-03-14 12:00:00"), "Asia/Tokyo")
    """
    session_zone(ctx, tzone)
    return make_times(seconds_of(ctx, as_moments(ctx, time)), tzone)


@builtin("make_date")
@builtin("make_datetime")
def make_datetime(
    ctx: Context,
    year: Doubles | None = None,
    month: Doubles | None = None,
    day: Doubles | None = None,
    hour: Doubles | None = None,
    min_: Doubles | None = None,
    sec: Doubles | None = None,
    tz: str = "UTC",
) -> Value:
    """Dates, or times, from their fields.

    > make_date(2021, 1:3)
    """
    given = zip((year, month, day, hour, min_, sec), (1970.0, 1.0, 1.0, 0.0, 0.0, 0.0), strict=True)
    year, month, day, hour, min_, sec = (
        np.array([usual]) if x is None else x for x, usual in given
    )
    if ctx.generic == "make_datetime":
        return iso_datetime(ctx, year, month, day, hour, min_, sec, tz)
    return make_dates(
        np.floor(iso_datetime(ctx, year, month, day, hour, min_, sec, "UTC").data / DAY)
    )


@builtin("today")
@builtin("now")
def now(ctx: Context, tzone: str = "") -> Value:
    """The present date, or moment.

    > is.Date(today())
    """
    moment = with_tz(ctx, ctx.apply("Sys.time"), tzone)
    return as_date(ctx, moment) if ctx.generic == "today" else moment


@builtin("is.Date")
@builtin("is.POSIXct")
@builtin("is.POSIXlt")
@builtin("is.POSIXt")
@builtin("is.difftime")
def is_class(ctx: Context, x: Value) -> bool:
    """Whether a value holds dates, or times.

    > is.Date(ymd(20210314))
    """
    return x.inherits(ctx.generic.removeprefix("is."))
