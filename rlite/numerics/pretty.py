"""Round numbers that cover a range, for histogram breaks and axis ticks (see R's `?pretty`).

The step is 1, 2, 5 or 10 times a power of ten, whichever is nearest to the range over the number
of intervals asked for, with a bias towards the larger steps.
"""

from __future__ import annotations

import math
import sys
from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats

# A limit within this fraction of a step of a round number counts as lying on it.
SLACK = 1e-10


class Preferences(NamedTuple):
    """How to choose among steps. The defaults are those of `pretty`."""

    min_intervals: int
    shrink: float = 0.75
    larger_bias: float = 1.5
    five_bias: float = 2.75


class Steps(NamedTuple):
    """The multiples of `unit` from `first` to `last`."""

    first: int
    last: int
    unit: float


def pretty(low: float, high: float, n: int = 5, preferences: Preferences | None = None) -> Floats:
    """About `n + 1` equally spaced round values that cover the range from `low` to `high`."""
    first, last, unit = covering_steps(low, high, n, preferences or Preferences(n // 3))
    return evenly_spaced(min(first * unit, low), max(last * unit, high), last - first)


def evenly_spaced(start: float, stop: float, intervals: int) -> Floats:
    """Equally spaced values, in which zero is exact rather than a rounding error."""
    if intervals == 0:
        return np.array([start])
    step = stop / intervals - start / intervals
    values = np.linspace(start, stop, intervals + 1)
    values[np.abs(values) < 1e-14 * abs(step)] = 0.0
    return values


def covering_steps(low: float, high: float, n: int, preferences: Preferences) -> Steps:
    """The fewest round steps that reach from at most `low` to at least `high`."""
    unit = _round_step(_ideal_step(low, high, n, preferences), preferences)
    first, last = math.floor(low / unit + SLACK), math.ceil(high / unit - SLACK)
    lacking = max(0, preferences.min_intervals - (last - first))
    if low == 0 and high != 0:
        below = 0
    elif first >= 0:
        below = lacking - lacking // 2
    else:
        below = lacking // 2
    return Steps(first - below, last + lacking - below, unit)


def _ideal_step(low: float, high: float, n: int, preferences: Preferences) -> float:
    size, parts = max(abs(low), abs(high)), max(n, 1)
    noise = 3 * parts * sys.float_info.epsilon * (1 + 1 / (1 + preferences.larger_bias))
    if size > 0 and high - low >= size * noise:
        span = high - low
        return span / parts if math.isfinite(span) else high / parts - low / parts
    # A range that is all rounding error takes its step from the size of the values.
    scale = 9 + size / 10 if size > 10 else size or 1.0
    return scale * preferences.shrink / max(preferences.min_intervals, 1)


def _round_step(ideal: float, preferences: Preferences) -> float:
    ideal = min(max(ideal, sys.float_info.min), sys.float_info.max / 16)
    step = power = 10.0 ** math.floor(math.log10(ideal))
    larger, five = preferences.larger_bias, preferences.five_bias
    for multiple, bias in (2, larger), (5, five), (10, larger):
        if multiple * power - ideal >= bias * (ideal - step):
            break
        step = multiple * power
    return step
