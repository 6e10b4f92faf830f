"""Where the breaks of a continuous scale fall."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from itertools import count

import numpy as np

from rlite.errors import RError
from rlite.graphics.date_ticks import DAY, FIRST_MONDAY, date_ticks
from rlite.graphics.display import Scale
from rlite.graphics.fonts import Label
from rlite.numerics.arrays import Floats

# The steps that read well, best first, and the weights of simplicity, coverage and density.
_NICE_STEPS = (1, 5, 2, 2.5, 4, 3)
_SIMPLICITY, _COVERAGE, _DENSITY = 0.25, 0.2, 0.5
# Each addition halves the widest gap that is left in a decade, as nearly as a digit can.
_DIGITS_BY_USE = (1, 3, 5, 2, 7, 4, 6, 8, 9)
_SECONDS = {"sec": 1, "second": 1, "min": 60, "minute": 60, "hour": 3600, "day": DAY}
_MONTHS = {"month": 1, "year": 12}
_MOST_BREAKS = 10_000
# The usual distances between dates, each with its length in days and the format of its labels.
_DATE_STEPS = (
    ("day", 1, "%b %d"), ("2 days", 2, "%b %d"), ("week", 7, "%b %d"), ("halfmonth", 15, "%b %d"),
    ("month", 30, "%b"), ("3 months", 91, "%b"), ("6 months", 183, "%Y-%m"),
    *((f"{years} years", 365 * years, "%Y") for years in (1, 2, 5, 10, 20, 50, 100, 200, 500)),
)  # fmt: skip
_YEAR_1000, _YEAR_9000 = -354_000 * DAY, 2_567_000 * DAY


def extended_breaks(low: float, high: float, n: int = 5) -> Floats:
    """About `n` round values near a range: the search of Talbot, Lin and Hanrahan (2010).

    Each loop stops once the best score that it could still reach is below the best so far.
    """
    span = high - low
    if not span > 1e-13 * max(abs(low), abs(high)):
        return np.array([low])

    def coverage(below: float, above: float) -> float:
        return _COVERAGE * (1 - 50 * ((below / span) ** 2 + (above / span) ** 2))

    best_score, best = -2.0, np.array([low, high])
    for skip in count(1):
        for rank, nice in enumerate(_NICE_STEPS):
            simplicity = _SIMPLICITY * (2 - rank / (len(_NICE_STEPS) - 1) - skip)
            if simplicity + _COVERAGE + _DENSITY < best_score:
                return best
            for k in count(2):
                densest = _DENSITY * min(1, 2 - (k - 1) / (n - 1))
                if simplicity + _COVERAGE + densest < best_score:
                    break
                for power in count(math.ceil(math.log10(span / (k + 1) / skip / nice))):
                    step = skip * nice * 10.0**power
                    excess = max(step * (k - 1) - span, 0) / 2
                    if simplicity + coverage(excess, excess) + densest < best_score:
                        break
                    earliest = (math.floor(high / step) - k + 1) * skip
                    for start in range(earliest, math.ceil(low / step) * skip + 1):
                        first = start * (step / skip)
                        last = first + step * (k - 1)
                        has_zero = first <= 0 <= last and start % skip == 0
                        reach = max(last, high) - min(first, low)
                        ratio = (k - 1) / (last - first) * reach / (n - 1)
                        score = simplicity - _SIMPLICITY * (not has_zero)
                        score += coverage(low - first, high - last)
                        score += _DENSITY * (2 - max(ratio, 1 / ratio))
                        if score > best_score:
                            best_score = score
                            best = (start + skip * np.arange(k)) * (step / skip)
    return best


def log_breaks(low: float, high: float, n: int = 5, base: float = 10) -> Floats:
    """Powers of the base, thinned or filled in until `n - 2` of them are within the range."""
    first, last = math.floor(math.log(low, base) + 1e-12), math.ceil(math.log(high, base) - 1e-12)
    strides = range((last - first) // n + 1, 0, -1)
    candidates = [base ** np.arange(first, last + 1.0, stride) for stride in strides]
    if base == 10:
        for used in range(2, len(_DIGITS_BY_USE) + 1):
            decades = candidates[len(strides) - 1]
            candidates.append(np.outer(decades, sorted(_DIGITS_BY_USE[:used])).ravel())
    for breaks in candidates:
        if first == last or np.count_nonzero((breaks >= low) & (breaks <= high)) >= n - 2:
            return breaks
    return extended_breaks(low, high, n)


def midway_breaks(major: Floats) -> Floats:
    """The places halfway between breaks, and half a step beyond the outer ones."""
    if len(major) < 2:
        return major[:0]
    major = np.sort(major)
    padded = np.concatenate([[2 * major[0] - major[1]], major, [2 * major[-1] - major[-2]]])
    return np.asarray((padded[1:] + padded[:-1]) / 2)


def multiples(width: float, low: float, high: float, offset: float = 0.0) -> Floats:
    """The multiples of a width that cover a range."""
    if not width > 0 or (high - low) / width > _MOST_BREAKS:
        raise RError(f"The width of the breaks must be positive and give at most {_MOST_BREAKS}.")
    first, last = (low - offset) / width + 1e-10, (high - offset) / width - 1e-10
    return np.arange(math.floor(first), last + 1) * width + offset


def calendar_breaks(
    width: str, unit: float, aligned: bool = False
) -> Callable[[float, float], Floats]:
    """Breaks a width such as "2 weeks" apart, for a scale that counts `unit` seconds.

    Months and years are counted from the start of the range, or from the year 0 if `aligned`.
    """
    match = re.fullmatch(r"(?:([1-9]\d*) +)?([a-z]+?)s?", width.strip())
    if match is None or match[2] not in (*_SECONDS, *_MONTHS, "week"):
        raise RError(f"Unknown width of breaks: '{width}'.", 'Give one such as "2 weeks".')
    times, name = int(match[1] or 1), match[2]

    def breaks(low: float, high: float) -> Floats:
        if name == "day":
            return multiples(times * DAY, low * unit, high * unit, low * unit // DAY * DAY) / unit
        if name in _SECONDS:
            return multiples(times * _SECONDS[name], low * unit, high * unit) / unit
        if name == "week":
            start = multiples(7 * DAY, low * unit, low * unit, FIRST_MONDAY)[0]
            return multiples(times * 7 * DAY, low * unit, high * unit, start) / unit
        ends = (np.array([low, high]) * unit).astype("datetime64[s]").astype("datetime64[M]")
        first, last = ends.astype(np.int64).tolist()
        origin = -1970 * 12 if aligned else first - first % _MONTHS[name]
        months = multiples(times * _MONTHS[name], first, last + 1, origin)
        return months.astype("datetime64[M]").astype("datetime64[s]").astype(np.float64) / unit

    return breaks


def date_breaks(low: float, high: float, unit: float) -> tuple[Floats, list[Label]]:
    """Round dates within a range, at the step of which nearest five cover it, and their labels."""
    days = (high - low) * unit / DAY
    if days < 3 or low * unit < _YEAR_1000 or high * unit > _YEAR_9000:
        return date_ticks(Scale(low, high), unit)

    def covering(width: str) -> Floats:
        if width != "halfmonth":
            return calendar_breaks(width, unit, aligned=True)(low, high)
        halves = np.add.outer(covering("month"), [0, 14 * DAY / unit]).ravel()
        return halves[np.searchsorted(halves, low, "right") - 1 : np.searchsorted(halves, high) + 1]

    near = sorted(_DATE_STEPS, key=lambda step: abs(math.log(days / 5 / step[1])))[:2]
    width, _, pattern = min(near, key=lambda step: abs(len(covering(step[0])) - 6))
    breaks = covering(width)
    moments = (breaks * unit).astype("datetime64[s]")
    if pattern == "%b" and moments[0].item().year != moments[-1].item().year:
        pattern = "%b %Y"
    inside = (breaks >= low) & (breaks <= high)
    return breaks[inside], [moment.strftime(pattern) for moment in moments[inside].tolist()]
