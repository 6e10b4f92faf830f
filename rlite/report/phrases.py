"""Numbers as a sentence gives them: few digits, but never so few that they say something false."""

from __future__ import annotations

import math
from collections.abc import Sequence

_IRREGULAR_UNITS = {"feet": "foot", "inches": "inch", "people": "person"}
_SMALLEST_P = 1e-300


def figure(number: float, error: float = math.nan, digits: int = 3) -> str:
    """A number to `digits` significant digits, or to two of its `error` if that is finer."""
    if not math.isfinite(number):
        return "undefined" if math.isnan(number) else "infinite"
    places = digits - 1 - _exponent(number, digits)
    if 0 < error < math.inf:
        finest = 1 - _exponent(error, 2)
        # Far below its error, a number is zero and its digits are rounding.
        places = min(max(places, finest), finest + 3)
    number = round(number, max(places, 0))
    if not number:
        return "0"
    if not 1e-5 <= abs(number) < 1e15:
        return f"{number:.{min(max(places + _exponent(number, digits), 0), 14)}e}"
    text = f"{number:{',' if abs(number) >= 10_000 else ''}.{max(places, 0)}f}"
    return text if error > 0 or "." not in text else text.rstrip("0").rstrip(".")


def _exponent(number: float, digits: int) -> int:
    return int(f"{number:.{digits - 1}e}".partition("e")[2])


def datum(number: float, digits: int = 4) -> str:
    """A value from the data, as it was probably typed. One that was not is cut to `digits`."""
    short = figure(number, digits=7)
    if not math.isfinite(number):
        return short
    is_typed = math.isclose(float(short.replace(",", "")), number, rel_tol=1e-12)
    return short if is_typed else figure(number, digits=digits)


def count(number: int) -> str:
    return f"{number:,}"


def fraction(number: float, places: int = 2) -> str:
    """A correlation or a share, which shows as 1 only if it is 1."""
    if math.isnan(number):
        return "undefined"
    if abs(number) == 1:
        return f"{number:.0f}"
    while places < 12 and round(abs(number), places) == 1:
        places += 1
    if round(number, places) == 0:
        return figure(round(number, 9), digits=1)
    return f"{number:.{places}f}"


def percent(share: float) -> str:
    if 0 < share < 0.001:
        return "less than 0.1%"
    if 0.9999 < share < 1:
        return "more than 99.99%"
    places = 2 if 0.999 < share < 1 else 1 if 0 < share < 0.01 or 0.99 < share < 1 else 0
    return f"{100 * share:.{places}f}%"


def p_value(p: float) -> str:
    """A p-value with its sign of equality, which stays on its own side of 0.05."""
    if p < 0.001:
        return "p < 0.001"
    digits = next((digits for digits in range(2, 8) if float(f"{p:.{digits}g}") != 0.05), 2)
    return f"p = {p:.{digits}g}"


def exact_p(p: float) -> str:
    return f"< {_SMALLEST_P:g}" if p < _SMALLEST_P else f"{p:.3g}"


def with_unit(text: str, unit: str) -> str:
    if text == "1":
        is_words = unit.isalpha() or unit == "percentage points"
        is_plural = len(unit) > 3 and is_words and unit[-1] == "s" and unit[-2] not in "su"
        unit = _IRREGULAR_UNITS.get(unit, unit[:-1] if is_plural else unit)
    return f"{text}{unit}" if unit in ("", "%") else f"{text} {unit}"


def listed(words: Sequence[str], most: int = 8) -> str:
    if len(words) > most:
        words = [*words[: most - 1], f"{count(len(words) - most + 1)} others"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def one_line(name: str) -> str:
    """A name or a label from the data, with nothing in it that could break a paragraph."""
    return " ".join("".join(c if c.isprintable() else " " for c in name).split())
