"""Dates and times as text, by the % codes of `strftime`, in English."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import repeat

import numpy as np

from rlite.numerics.arrays import by_table
from rlite.numerics.calendar import DAY, Clock, Counts, clock_at

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
WEEKDAYS = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
_SHORTHANDS = {
    "%F": "%Y-%m-%d",
    "%D": "%m/%d/%y",
    "%x": "%m/%d/%y",
    "%T": "%H:%M:%S",
    "%X": "%H:%M:%S",
    "%R": "%H:%M",
    "%r": "%I:%M:%S %p",
    "%c": "%a %b %e %H:%M:%S %Y",
    "%h": "%b",
    "%n": "\n",
    "%t": "\t",
}
_PIECE = re.compile(r"%OS\d?|%-?.|[^%]+|%", re.DOTALL)


def _iso_thursday(clock: Clock) -> Clock:
    """The Thursday of each date's week, which decides its ISO 8601 year and number."""
    return clock_at((clock.days - (clock.weekday + 6) % 7 + 3) * float(DAY))


# Each code's field and its layout.
_NUMBERS: dict[str, tuple[Callable[[Clock], Counts], str]] = {
    "Y": (lambda clock: clock.year, "d"),
    "y": (lambda clock: clock.year % 100, "02d"),
    "C": (lambda clock: clock.year // 100, "02d"),
    "m": (lambda clock: clock.month, "02d"),
    "d": (lambda clock: clock.day, "02d"),
    "e": (lambda clock: clock.day, "2d"),
    "j": (lambda clock: clock.day_of_year + 1, "03d"),
    "H": (lambda clock: clock.hour, "02d"),
    "k": (lambda clock: clock.hour, "2d"),
    "I": (lambda clock: (clock.hour + 11) % 12 + 1, "02d"),
    "l": (lambda clock: (clock.hour + 11) % 12 + 1, "2d"),
    "M": (lambda clock: clock.minute, "02d"),
    "S": (lambda clock: clock.second.astype(np.int64), "02d"),
    "u": (lambda clock: (clock.weekday + 6) % 7 + 1, "d"),
    "w": (lambda clock: clock.weekday, "d"),
    "U": (lambda clock: (clock.day_of_year + 7 - clock.weekday) // 7, "02d"),
    "W": (lambda clock: (clock.day_of_year + 7 - (clock.weekday + 6) % 7) // 7, "02d"),
    "V": (lambda clock: _iso_thursday(clock).day_of_year // 7 + 1, "02d"),
    "G": (lambda clock: _iso_thursday(clock).year, "d"),
    "g": (lambda clock: _iso_thursday(clock).year % 100, "02d"),
    "s": (lambda clock: _epoch_seconds(clock), "d"),
}
_WORDS: dict[str, tuple[Callable[[Clock], Counts], Sequence[str]]] = {
    "B": (lambda clock: clock.month - 1, MONTHS),
    "b": (lambda clock: clock.month - 1, [name[:3] for name in MONTHS]),
    "A": (lambda clock: clock.weekday, WEEKDAYS),
    "a": (lambda clock: clock.weekday, [name[:3] for name in WEEKDAYS]),
    "p": (lambda clock: clock.hour // 12, ("AM", "PM")),
    "P": (lambda clock: clock.hour // 12, ("am", "pm")),
}


def pieces_of(pattern: str) -> list[str]:
    """The codes and the literal text of a format, with shorthands such as %F spelled out."""
    return [
        piece
        for whole in _PIECE.findall(pattern)
        for piece in _PIECE.findall(_SHORTHANDS.get(whole, whole))
    ]


def format_clock(clock: Clock, pattern: str) -> list[str | None]:
    columns = [_field(clock, piece) for piece in pieces_of(pattern)]
    rows = map("".join, zip(*columns, strict=True)) if columns else repeat("")
    return [
        text if known else None for text, known in zip(rows, clock.known.tolist(), strict=False)
    ]


def _field(clock: Clock, piece: str) -> list[str]:
    code = piece[-1] if piece.startswith("%") else ""
    if piece.startswith("%OS") and piece[3:] not in ("", "0"):
        # R cuts the fraction short instead of rounding it, so that 59.9996 never shows as 60.
        digits = min(int(piece[3:]), 6)
        seconds = np.floor(clock.second * 10**digits) / 10**digits
        return [f"{second:0{digits + 3}.{digits}f}" for second in seconds.tolist()]
    if piece.startswith("%OS"):
        code = "S"
    if code in _NUMBERS:
        field, layout = _NUMBERS[code]
        layout = "d" if piece.startswith("%-") else layout
        spell = np.frompyfunc(f"%{layout}".__mod__, 1, 1)
        texts: list[str] = by_table(spell, field(clock)).tolist()
        return texts
    if code in _WORDS:
        field, words = _WORDS[code]
        return [words[index] for index in field(clock).tolist()]
    if code == "Z":
        return list(clock.abbreviation)
    if code == "z":
        minutes = np.abs(clock.offset) // 60
        signed = np.sign(clock.offset) * (minutes // 60 * 100 + minutes % 60)
        return [f"{number:+05d}" for number in signed.tolist()]
    return ["%" if piece == "%%" else piece] * len(clock.known)


def _epoch_seconds(clock: Clock) -> Counts:
    time = clock.hour * 3600 + clock.minute * 60 + clock.second.astype(np.int64)
    seconds: Counts = clock.days * DAY + time - clock.offset
    return seconds
