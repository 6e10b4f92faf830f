"""The range of an axis, where its ticks fall and what they say."""

from __future__ import annotations

import math
import sys
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.graphics.display import Scale
from rlite.numerics.arrays import Floats
from rlite.numerics.digits import common_notation
from rlite.numerics.pretty import SLACK, Preferences, covering_steps, evenly_spaced

_AXIS_PREFERENCES = Preferences(min_intervals=1, shrink=0.25, larger_bias=0.8, five_bias=1.7)
_TICKS_IN_A_DECADE = {1: (1,), 2: (1, 5), 3: (1, 2, 5)}


class TickRule(NamedTuple):
    """R's `xaxp`: the outermost ticks and the number of intervals.

    On a log axis a positive `n` is the number of ticks in a decade, and a negative one asks
    for that many equal intervals.
    """

    first: float
    last: float
    n: int


def scale_for(start: float, stop: float, log: bool = False, padding: float = 0.04) -> Scale:
    """The scale that shows the data from `start` to `stop`, with some room at both ends."""
    if log:
        start, stop = math.log10(start), math.log10(stop)
    size = max(abs(start), abs(stop))
    if size == 0:
        start, stop = -1.0, 1.0
    elif abs(stop - start) < 16 * sys.float_info.epsilon * size:
        room = size * (0.4 if start == stop else 0.01)
        start, stop = start - room, stop + room
    room = padding * stop - padding * start
    if not math.isfinite((stop + room) - (start - room)):
        raise RError("infinite axis extents", f"The data run from {start:g} to {stop:g}.")
    return Scale(start - room, stop + room, log)


def tick_rule(scale: Scale, intervals: int = 5) -> TickRule:
    """Choose about `intervals` round intervals inside a scale."""
    low, high = sorted(scale.limits())
    rule = _log_rule(low, high, intervals) if scale.log else _linear_rule(low, high, intervals)
    return rule if scale.start <= scale.stop else TickRule(rule.last, rule.first, rule.n)


def _linear_rule(low: float, high: float, intervals: int) -> TickRule:
    first, last, unit = covering_steps(low, high, intervals, _AXIS_PREFERENCES)
    first += first * unit < low - SLACK * unit
    last -= last > first + 1 and last * unit > high + SLACK * unit
    return TickRule(first * unit, last * unit, last - first)


def _log_rule(low: float, high: float, intervals: int) -> TickRule:
    first, last = math.ceil(math.log10(low)), math.floor(math.log10(high))
    if last <= first and high / low > 10:
        first, last = math.ceil(math.log10(low) - 0.5), math.floor(math.log10(high) + 0.5)
    if last <= first:
        linear = _linear_rule(low, high, intervals)
        return linear._replace(n=-linear.n)
    decades = last - first
    return TickRule(10.0**first, 10.0**last, 3 if decades <= 2 else 2 if decades == 3 else 1)


def tick_values(scale: Scale, rule: TickRule | None = None, intervals: int = 5) -> Floats:
    """Where the ticks of a scale fall, in the units of the data."""
    rule = rule or tick_rule(scale, intervals)
    if not scale.log or rule.n < 0:
        return evenly_spaced(rule.first, rule.last, abs(rule.n))
    first, last = sorted(round(math.log10(end)) for end in (rule.first, rule.last))
    stride = max(1, (last - first) // intervals) if rule.n == 1 else 1
    powers = range(first - stride, min(last + stride, sys.float_info.max_10_exp) + 1, stride)
    multiples = _TICKS_IN_A_DECADE[min(max(rule.n, 1), 3)]
    values = np.array([float(f"{multiple}e{power}") for power in powers for multiple in multiples])
    values = values[scale.contains(values)]
    return values if scale.start <= scale.stop else values[::-1]


def tick_labels(values: Floats, scipen: int = 0) -> list[str]:
    """Numbers written with the same decimals, as R writes them along an axis."""
    # R's seven digits would give every tick of a narrow range the same label.
    for digits in range(7, 16):
        pattern = common_notation(values, digits, scipen=scipen).pattern
        labels = [pattern % (value + 0.0) for value in values.tolist()]
        if len(set(labels)) == len(set(values.tolist())):
            break
    return labels
