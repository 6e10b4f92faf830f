"""Text as dates and times: by the % codes of `strptime`, or by what the values allow."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import UTC, date
from functools import lru_cache

import numpy as np

from rlite.errors import RError, caution, note
from rlite.files.dates.formatting import MONTHS, WEEKDAYS, pieces_of
from rlite.numerics.arrays import Floats
from rlite.numerics.calendar import (
    DAY,
    Counts,
    Zone,
    days_since_epoch,
    is_real_date,
    moment_of,
    weekday_of,
)
from rlite.values import NA_REAL

DATE_FORMATS = ("%Y-%m-%d", "%Y/%m/%d")
_TIMES_OF_DAY = (
    *(" %I:%M:%OS %p", " %I:%M %p", " %H:%M:%OS", " %H:%M"),
    *("T%H:%M:%OS%z", "T%H:%M:%OS", "T%H:%M", ""),
)
_YEAR_LAST = re.compile(r"\s*\d{1,2}([-/.])\d{1,2}\1(\d{4}|\d\d)(?!\d)")
_ORDERS = {"dmY": "day first", "mdY": "month first", "ymd": "year first"}


def _names(words: Sequence[str]) -> str:
    return "(?i:" + "|".join(f"{word[:3]}(?:{word[3:]})?+" for word in words) + ")"


_ONE_OR_TWO = r" *\d{1,2}+"
_PATTERNS = {
    **dict.fromkeys("ymdHIMSUW", _ONE_OR_TWO),
    "Y": r" *\d{1,4}+",
    "j": r" *\d{1,3}+",
    "u": "[1-7]",
    "w": "[0-6]",
    "s": r"\d{1,15}+",
    "OS": _ONE_OR_TWO + r"(?:\.\d*)?",
    "b": _names(MONTHS),
    "a": _names(WEEKDAYS),
    "p": "(?i:[AP]M)",
    "z": r" *(?:Z|[-+]\d\d(?::?\d\d)?)",
}
_SYNONYMS = {"e": "d", "k": "H", "l": "I", "B": "b", "A": "a"}
_WORD_NUMBERS = {
    **{name[:3].lower(): number for number, name in enumerate(MONTHS, start=1)},
    **{name[:3].lower(): number for number, name in enumerate(WEEKDAYS)},
    "am": 0,
    "pm": 12,
}


@lru_cache(maxsize=64)
def _compiled(pattern: str) -> tuple[re.Pattern[str], list[str]]:
    parts, codes = [], []
    for piece in pieces_of(pattern):
        if piece == "%%" or not piece.startswith("%"):
            literal = piece.replace("%%", "%")
            parts += [r"\s*+" if letter.isspace() else re.escape(letter) for letter in literal]
            continue
        code = "OS" if piece.startswith("%OS") else _SYNONYMS.get(piece[1:], piece[1:])
        if code not in _PATTERNS:
            raise RError(f"use of {piece} for input is not supported", "See ?strptime for codes.")
        parts.append(f"({_PATTERNS[code]})")
        codes.append(code)
    return re.compile("".join(parts), re.ASCII), codes


def parse_times(texts: Sequence[str], pattern: str, zone: Zone = UTC) -> Floats:
    """Seconds since 1970 for each text, or NA. As in R, text past the format is ignored."""
    regex, codes = _compiled(pattern)
    seconds = np.full(len(texts), NA_REAL)
    matches = {at: match.groups() for at, match in enumerate(map(regex.match, texts)) if match}
    if not matches or not codes:
        return seconds
    columns = zip(codes, zip(*matches.values(), strict=True), strict=True)
    fields = {code: np.array([_number(code, cell) for cell in cells]) for code, cells in columns}
    found = fields["s"] if "s" in fields else _days(fields) * DAY + _time_of_day(fields)
    if "s" not in fields:
        found = found - fields["z"] if "z" in fields else moment_of(found, zone)
    seconds[list(matches)] = np.where(np.isnan(found), NA_REAL, found)
    return seconds


def _number(code: str, text: str) -> float:
    if code in ("a", "b", "p"):
        return _WORD_NUMBERS[text[:3].lower()]
    if code == "z":
        digits = text.strip().replace(":", "").replace("Z", "+00")
        return int(digits[0] + "1") * (int(digits[1:3]) * 3600 + int(digits[3:] or 0) * 60)
    return float(text)


def _days(fields: dict[str, Floats]) -> Floats:
    today, length = date.today(), len(next(iter(fields.values())))

    def field(codes: str, default: int) -> Counts:
        given = (fields[code].astype(np.int64) for code in codes if code in fields)
        return next(given, np.full(length, default))

    year = field("Yy", today.year)
    if "y" in fields and "Y" not in fields:
        year += np.where(year < 69, 2000, 1900)
    new_year = days_since_epoch(year, 1, 1)
    has_month, has_day = "m" in fields or "b" in fields, "d" in fields
    if not has_day and fields.keys() & {"U", "W"} and fields.keys() & {"u", "w", "a"}:
        opening_day = "W" in fields
        week_one = new_year + (opening_day - weekday_of(new_year)) % 7
        days = week_one + (field("UW", 1) - 1) * 7 + (field("uwa", 0) - opening_day) % 7
    elif not has_day and "j" in fields:
        days = new_year + field("j", 1) - 1
    else:
        # A month without a day is no date; a time alone is one of today.
        month, day = field("mb", today.month), field("d", 0 if has_month else today.day)
        return np.where(is_real_date(year, month, day), days_since_epoch(year, month, day), np.nan)
    return np.where((days >= new_year) & (days < days_since_epoch(year + 1, 1, 1)), days, np.nan)


def _time_of_day(fields: dict[str, Floats]) -> Floats:
    zero = np.zeros(1)
    hour, minute = fields.get("H", zero), fields.get("M", zero)
    second = fields.get("OS", fields.get("S", zero))
    if "I" in fields:
        is_valid = (fields["I"] >= 1) & (fields["I"] <= 12)
        hour = np.where(is_valid, fields["I"] % 12 + fields.get("p", zero), np.nan)
    time = hour * 3600 + minute * 60 + second
    return np.where((minute < 60) & (second < 62) & (time <= DAY), time, np.nan)


def guess_times(texts: Sequence[str], zone: Zone = UTC, dates_only: bool = False) -> Floats | None:
    """The texts in the one standard format that they allow, or `None` if the first is no date."""
    if not texts:
        return np.empty(0)
    pattern = _settled_order(texts) or next(
        (form for form in DATE_FORMATS if not np.isnan(parse_times(texts[:1], form)[0])), None
    )
    if pattern is None:
        return None
    seconds = np.full(len(texts), NA_REAL)
    is_year_last = not pattern.startswith("%Y")
    # R reads every row by the shortest format that fits them all, and so drops their times.
    for time in ("",) if dates_only else _TIMES_OF_DAY:
        if len(left := np.flatnonzero(np.isnan(seconds))):
            seconds[left] = parse_times([texts[at] for at in left.tolist()], pattern + time, zone)
    if not is_year_last:
        seconds[[at for at, text in enumerate(texts) if _YEAR_LAST.match(text)]] = NA_REAL
    if len(failed := np.flatnonzero(np.isnan(seconds))):
        caution(
            f"'{texts[failed[0]]}' is not a date of the form {pattern}, so it is NA",
            f"The same goes for {len(failed) - 1} more." if len(failed) > 1 else "",
        )
    return seconds


def _settled_order(texts: Sequence[str]) -> str | None:
    """The format of dates such as 31/01/2024, provided that only one order reads them all."""
    shape = _YEAR_LAST.match(texts[0])
    if shape is None:
        return None
    mark, is_year_short = shape[1], len(shape[2]) == 2
    readings = {}
    for order, name in _ORDERS.items():
        if is_year_short or order != "ymd":
            pattern = mark.join(f"%{code}" for code in order)
            pattern = pattern.replace("Y", "y") if is_year_short else pattern
            readings[pattern, name] = parse_times(texts, pattern)
    readable = np.any([~np.isnan(days) for days in readings.values()], axis=0)
    complete = {key: days for key, days in readings.items() if not np.isnan(days[readable]).any()}
    if not readable[0]:
        return None
    formats = " or ".join(f'format = "{form}" ({name})' for form, name in complete or readings)
    if not complete:
        raise RError("the dates mix day-first and month-first order", f"Give {formats}.")
    ((pattern, name), chosen), *others = complete.items()
    for _, days in others:
        if len(differing := np.flatnonzero(readable & (days != chosen))):
            raise RError(f"the date '{texts[differing[0]]}' is ambiguous", f"Give {formats}.")
    note(f"read dates such as '{texts[0]}' {name}, as {pattern}.")
    return pattern
