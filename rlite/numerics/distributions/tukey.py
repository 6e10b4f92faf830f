"""The studentized range: the largest of `ranges` ranges of `means` normal values, over s."""

from __future__ import annotations

import math

import numpy as np
from scipy import special

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    floats,
    only_if,
    patch,
    quietly,
)
from rlite.numerics.distributions import normal
from rlite.numerics.distributions.search import continuous_quantile
from rlite.numerics.distributions.studentizing import log_density_of_log
from rlite.numerics.distributions.tails import both_tails, with_ends

_STEP = 0.125
_NODES = _STEP * np.arange(-68, 69)


def _range_tails(width: Floats, means: float) -> tuple[Floats, Floats]:
    """Both tails of the range of standard normal values, by integrating over the largest."""
    width = np.minimum(width, 80.0)[:, np.newaxis]
    largest = _NODES + width / 2
    below = special.ndtr(largest)
    weights = _STEP * means * normal.density(largest) * below ** (means - 1)
    log_all_within = (means - 1) * np.log1p(-np.minimum(special.ndtr(largest - width) / below, 1))
    upper = -(weights * np.expm1(log_all_within)).sum(axis=1)
    return np.where(upper < 0.5, 1 - upper, (weights * np.exp(log_all_within)).sum(axis=1)), upper


def _divisor_rule(centre: float, df: float) -> tuple[Floats, Floats]:
    """Nodes in s, and their weights, for an integrand whose peak is near log(s) = `centre`."""
    if df > 1e14:
        return np.ones(1), np.ones(1)
    spread = 1 / math.sqrt(2 * df)
    step = min(0.06, spread / 2)
    log_s = step * np.arange((centre - 30 / df - 9 * spread) // step, min(3, 12 * spread) / step)
    return np.exp(log_s), step * np.exp(log_density_of_log(log_s, df))


def _tail(q: float, means: float, df: float, ranges: float, lower_tail: bool) -> float:
    if not (df >= 2 and means >= 2 and ranges >= 1 and means + ranges < math.inf) or math.isnan(q):
        return math.nan
    if q <= 0 or q == math.inf:
        return float((q > 0) == lower_tail)
    s, weights = _divisor_rule(-0.5 * math.log1p(min(q * q / (2 * df), 1500 / df, 1e30)), df)
    lower, upper = _range_tails(q * s, means)
    tail = lower**ranges if lower_tail else -np.expm1(ranges * np.log1p(-np.minimum(upper, 1)))
    return min(float(weights @ tail), 1.0)


@quietly
def cdf(
    q: Reals,
    means: Reals,
    df: Reals,
    ranges: Reals = 1.0,
    *,
    lower_tail: bool = True,
    log: bool = False,
) -> Floats:
    p = floats(np.vectorize(_tail, otypes=[float])(q, means, df, ranges, lower_tail))
    return np.log(p) if log else p


def _first_guess(p: float, means: float, df: float) -> float:
    """An approximate quantile, after Lund and Lund (1983)."""
    t = float(special.ndtri(0.5 + p / 2))
    few = 1 / df if df < 120 else 0.0
    t += (t + t**3) * few / 4
    slope = 0.8832 - 0.2368 * t + (1.208 * t - 1.214) * few
    return t * (slope * math.log(means - 1) + 1.4142)


def _secant_root(p: float, means: float, df: float, ranges: float) -> float:
    """The quantile by the secant method, which is quick in the usual range; NaN if it fails."""

    def excess(q: float) -> float:
        return _tail(q, means, df, ranges, True) - p

    if not (0.01 <= p <= 0.9999 and df >= 2 and 2 <= means < math.inf):
        return math.nan
    old = _first_guess(p, means, df)
    old_excess = excess(old)
    new = old * (0.99 if old_excess > 0 else 1.01)
    for _ in range(30):
        new_excess = excess(new)
        if new_excess == old_excess or math.isnan(new_excess):
            break
        step = new_excess * (new - old) / (new_excess - old_excess)
        old, old_excess, new = new, new_excess, max(new - step, 0.0)
        if abs(step) < 1e-8:
            return new if abs(excess(new)) < 1e-12 else math.nan
    return math.nan


@quietly
def quantile(
    p: Reals,
    means: Reals,
    df: Reals,
    ranges: Reals = 1.0,
    *,
    lower_tail: bool = True,
    log: bool = False,
) -> Floats:
    lower, _ = both_tails(p, lower_tail, log)
    q = np.vectorize(_secant_root, otypes=[float])(lower, means, df, ranges)
    q = patch(
        q,
        np.isnan(q),
        lambda *columns: continuous_quantile(cdf, *columns, lower_tail=lower_tail, log=log),
        p,
        means,
        df,
        ranges,
    )
    valid = (df >= 2) & (means >= 2) & (ranges >= 1)
    return only_if(valid, with_ends(q, p, 0.0, np.inf, lower_tail, log))
