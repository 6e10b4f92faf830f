"""The chance that a test finds an effect of a given size."""

import math
from collections.abc import Callable

from rlite.errors import RError
from rlite.numerics.distributions import (
    fisher,
    noncentral_fisher,
    noncentral_student,
    normal,
    student,
)
from rlite.numerics.roots import find_root


def t_test_power(
    n: float, effect: float, alpha: float, *, samples: int, tails: int, strict: bool
) -> float:
    """The power with `n` values in each sample, for an effect in standard deviations.

    If `strict`, a two-sided test also gets credit for rejecting in the wrong direction.
    """
    df, shift = max(n - 1, 1e-7) * samples, math.sqrt(n / samples) * effect
    critical = student.quantile(alpha / tails, df, lower_tail=False)
    power = float(noncentral_student.cdf(critical, df, shift, lower_tail=False))
    if strict and tails == 2:
        power += float(noncentral_student.cdf(-critical, df, shift))
    return power


def proportions_power(
    n: float, p1: float, p2: float, alpha: float, *, tails: int, strict: bool
) -> float:
    """The power to tell two proportions apart with `n` trials of each, by the normal curve."""
    pooled = (p1 + p2) / 2
    critical = -normal.quantile(alpha / tails) * math.sqrt(2 * pooled * (1 - pooled))
    shift, spread = math.sqrt(n) * abs(p1 - p2), math.sqrt(p1 * (1 - p1) + p2 * (1 - p2))
    power = float(normal.cdf((shift - critical) / spread))
    if strict and tails == 2:
        power += float(normal.cdf(-(shift + critical) / spread))
    return power


def one_way_power(groups: float, n: float, between: float, within: float, alpha: float) -> float:
    """The power of the F test with `n` values in each group, given the variance of their means."""
    df = groups - 1, (n - 1) * groups
    critical = fisher.quantile(alpha, *df, lower_tail=False)
    shift = (groups - 1) * n * between / within
    return float(noncentral_fisher.cdf(critical, *df, shift, lower_tail=False))


def solve_for_power(
    power_at: Callable[[float], float], power: float, bounds: tuple[float, float], tolerance: float
) -> float:
    """The setting within `bounds` that gives a test this power."""
    lower, upper = bounds
    if not (power_at(lower) - power) * (power_at(upper) - power) <= 0:
        raise RError(f"no value from {lower:.3g} to {upper:.3g} gives a power of {power:g}")
    return find_root(lambda setting: power_at(setting) - power, lower, upper, tolerance)
