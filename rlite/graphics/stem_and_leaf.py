"""Tukey's stem-and-leaf display: a histogram in text, whose bars are the last digits."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Floats

# A line spans so many leaf units. After the last rung comes the first, in the next unit.
_LADDER = (5, 10, 20)
_MOST_LINES = 10_000
_MARGIN = 12


class StemLine(NamedTuple):
    stem: str
    leaves: str
    # How many leaves did not fit.
    hidden: int


class StemAndLeaf(NamedTuple):
    """The decimal point lies `shift` digits to the right of the bar."""

    shift: int
    lines: list[StemLine]


def _line_span(x: Floats, scale: float, tolerance: float) -> tuple[int, int]:
    """The power of ten of a leaf, and how many a line spans: fewer for more values."""
    spread = tolerance + ((x[-1] - x[0]) or abs(x[0])) / scale
    decade = math.floor(math.log10(spread))
    if x[0] == x[-1]:
        return decade - 1, 10
    leading = spread / 10.0**decade
    rung = int(leading >= 2.5) + int(leading >= 5) - (len(x) > 25) - (len(x) > 100)
    return decade - 1 + rung // 3, _LADDER[rung % 3]


def stem_and_leaf(x: Floats, scale: float, width: int, tolerance: float) -> StemAndLeaf:
    """The display of finite values, about `scale` times the usual length."""
    x = np.sort(x)
    power, span = _line_span(x, scale, tolerance)
    units = x * 10.0**-power
    leaves = np.trunc(units + np.copysign(0.5, units)).astype(np.int64)
    # Lines run away from zero on both sides, so -0 has a line of its own.
    is_negative = x < 0
    line_of = np.where(is_negative, -(-leaves // span) - 1, leaves // span)
    if line_of[-1] - line_of[0] > _MOST_LINES:
        raise RError("invalid 'scale' argument", "The display would be too long.")
    first = line_of[0] if is_negative[0] else int(units[0] // span)
    numbers = range(first, line_of[-1] + 1)
    stems = [f"-{(-n - 1) * span // 10}" if n < 0 else f"{n * span // 10}" for n in numbers]
    digits = max(
        len(str(-first * span)) if first < 0 else 0, len(str(max(numbers[-1], 0) * span // 10))
    )
    room = max(width - _MARGIN, 1)
    lines = []
    groups = np.split(np.abs(leaves) % 10, np.searchsorted(line_of, numbers[1:]))
    for stem, group in zip(stems, groups, strict=True):
        shown = "".join(map(str, group[:room].tolist()))
        lines.append(StemLine(stem.rjust(digits), shown, max(0, len(group) - width)))
    return StemAndLeaf(power + 1, lines)
