"""Times of day, which readr holds as a `difftime` in seconds with the class `hms`."""

from __future__ import annotations

import re

import numpy as np

from rlite.files.dates.vectors import make_spans
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots
from rlite.library.base.text.text_arguments import map_text
from rlite.numerics.arrays import Floats
from rlite.render.alignment import align
from rlite.values import NA_REAL, Character, Double, Value

CLOCK_TIME = re.compile(r"(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([ap]m)?", re.IGNORECASE)


def make_clock_times(seconds: Floats) -> Double:
    return make_spans(seconds, "secs").with_class("hms", "difftime")


def read_clock_times(texts: Character) -> Double:
    return make_clock_times(map_text(Double, _seconds, texts).data)


def _seconds(text: str) -> float:
    match = CLOCK_TIME.fullmatch(text)
    if match is None:
        return NA_REAL
    hour = int(match[1]) % 12 + 12 * (match[4].lower() == "pm") if match[4] else int(match[1])
    return hour * 3600 + int(match[2]) * 60 + float(match[3] or 0)


@builtin("as.character", method="hms")
def clock_text(x: Double) -> Character:
    """Times of day as text.

    > as.character(readr::parse_time("2:30 pm"))
    """
    known = np.isfinite(x.data)
    exact = (n for n in range(6) if np.allclose(x.data[known].round(n), x.data[known], 0, 1e-7))
    decimals = next(exact, 6)

    def written(seconds: float) -> str:
        minutes, rest = divmod(abs(seconds), 60)
        last = f"{rest:0{2 + decimals + bool(decimals)}.{decimals}f}"
        return f"{'-' * (seconds < 0)}{minutes // 60:02.0f}:{minutes % 60:02.0f}:{last}"

    return Character.of(
        [written(n) if ok else None for n, ok in zip(x.data.tolist(), known, strict=True)]
    )


@builtin("format", method="hms")
def format_clock_times(x: Double) -> list[str]:
    """Times of day as text of one width.

    > format(readr::parse_time(c("9:05", NA)))
    """
    return align(clock_text(x).strings(), "right")


@builtin("mean", method="hms")
def mean_clock_time(ctx: Context, x: Double, dots: Dots) -> Value:
    """The mean time of day, as a plain `difftime`.

    > mean(readr::parse_time(c("9:00", "10:00")))
    """
    return ctx.forward("mean", x.with_class("difftime"), dots=dots)


@builtin("print", method="hms", visible=False)
def print_clock_times(ctx: Context, x: Double) -> Value:
    """Print each time of day on a line.

    > readr::parse_time("9:05")
    """
    ctx.write("".join(f"{text}\n" for text in format_clock_times(x)))
    return x
