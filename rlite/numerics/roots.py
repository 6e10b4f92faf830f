"""Roots of a function of one variable."""

import math
import sys
from collections.abc import Callable

from rlite.errors import RError

_EPSILON = sys.float_info.epsilon
LOOSE_TOLERANCE = _EPSILON**0.25
_MAX_STEPS = 1000


def find_root(
    f: Callable[[float], float], lower: float, upper: float, tolerance: float = LOOSE_TOLERANCE
) -> float:
    """A root between two points where `f` has opposite signs (Brent, 1973, chapter 4).

    R prints seven digits of roots that it finds to four, so the steps must be Brent's own.
    scipy's variant stops at other points.
    """
    previous, best = lower, upper
    f_previous, f_best = f(previous), f(best)
    if not f_previous * f_best <= 0:
        raise RError("f() values at end points not of opposite sign")
    if f_previous == 0:
        return previous
    opposite, f_opposite = previous, f_previous
    for _ in range(_MAX_STEPS):
        last_step = best - previous
        if abs(f_opposite) < abs(f_best):
            previous, best, opposite = best, opposite, best
            f_previous, f_best, f_opposite = f_best, f_opposite, f_best
        resolution = 2 * _EPSILON * abs(best) + tolerance / 2
        step = (opposite - best) / 2
        if abs(step) <= resolution or f_best == 0:
            break
        if abs(last_step) >= resolution and abs(f_previous) > abs(f_best):
            p, q = _interpolation(previous, best, opposite, f_previous, f_best, f_opposite)
            if p < min(1.5 * step * q - abs(resolution * q) / 2, abs(last_step * q / 2)):
                step = p / q
        previous, f_previous = best, f_best
        best += step if abs(step) >= resolution else math.copysign(resolution, step)
        f_best = f(best)
        if (f_best > 0) == (f_opposite > 0):
            opposite, f_opposite = previous, f_previous
    return best


def _interpolation(
    a: float, b: float, c: float, fa: float, fb: float, fc: float
) -> tuple[float, float]:
    """The secant or inverse quadratic step from `b`, as a fraction p / q with p positive."""
    s = fb / fa
    if a == c:
        p, q = (c - b) * s, 1 - s
    else:
        t, r = fa / fc, fb / fc
        p = s * ((c - b) * t * (t - r) - (b - a) * (r - 1))
        q = (t - 1) * (r - 1) * (s - 1)
    return abs(p), -q if p > 0 else q
