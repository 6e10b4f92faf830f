"""The studentized range: the largest of `ranges` ranges of `means` normal values, over s.

The double integral is taken by Gauss-Legendre rules, the method of Copenhaver and Holland (1988).
R uses it too, and its error of about 1e-8 shows in the digits that `TukeyHSD` prints.
"""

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

_RANGE_RULE = np.polynomial.legendre.leggauss(12)
_VARIANCE_RULE = np.polynomial.legendre.leggauss(16)
# A normal value is taken never to exceed this.
_FAR = 8.0
# The width of a panel in s squared, by the most df that it suits. With more df, s is taken as 1.
_PANEL_WIDTHS = ((100, 1.0), (800, 0.5), (5000, 0.25), (25000, 0.125))
_FEW_DF = 4
# R's search stops early, so its seventh digit depends on where it starts. This polynomial is fitted
# to the starts that reproduce R's quantiles.
_START_BY_NORMAL_QUANTILE = (
    -0.00043361,
    0.00589143,
    -0.03552723,
    0.13999091,
    0.52654398,
    0.19867496,
)


def _panels(rule: tuple[Floats, Floats], count: int) -> tuple[Floats, Floats]:
    """The nodes and weights of a Gauss rule on (0, 1), (1, 2) and so on, a row for each."""
    nodes, weights = rule
    return np.arange(count)[:, np.newaxis] + (nodes + 1) / 2, np.tile(weights / 2, (count, 1))


def _range_cdf(width: Floats, means: float) -> Floats:
    """The distribution of the range of standard normal values, in Hartley's form.

    Either all lie within half the width of zero, or the farthest lies beyond that and the others
    are within the width of it.
    """
    half = np.minimum(width / 2, _FAR)
    total = special.erf(half / math.sqrt(2)) ** means
    for count, chosen in ((3, width <= 3), (2, width > 3)):
        nodes, weights = _panels(_RANGE_RULE, count)
        start = half[chosen, np.newaxis]
        step = (_FAR - start) / count
        farthest = start + step * nodes.ravel()
        within = special.ndtr(farthest) - special.ndtr(farthest - 2 * start)
        heights = step * normal.density(farthest) * within ** (means - 1)
        total[chosen] += 2 * means * heights @ weights.ravel()
    return floats(np.where(half < _FAR, np.minimum(total, 1), 1))


def _mean_over_variance(q: float, means: float, df: float, ranges: float) -> float:
    """The range's distribution, averaged over s squared in panels that reach far into its tail."""
    width = next((width for most, width in _PANEL_WIDTHS if df <= most), None)
    if width is None:
        return float(_range_cdf(np.array([q]), means)[0] ** ranges)
    nodes, weights = _panels(_VARIANCE_RULE, math.ceil((1 + 60 / df + 8 / df**0.5) / width) + 1)
    variances = width * nodes
    density = np.exp(log_density_of_log(np.log(variances) / 2, df)) / (2 * variances)
    return float(
        np.sum(width * weights * density * _range_cdf(q * variances**0.5, means) ** ranges)
    )


def _mean_over_log_s(q: float, means: float, df: float, ranges: float) -> float:
    """The same by the trapezoid rule in log(s), which resolves the small s that few df allow."""
    step = 0.06
    log_s = np.arange(-math.log1p(min(q, 1e12)) - 36 / df, 3, step)
    weights = step * np.exp(log_density_of_log(log_s, df))
    return float(weights @ _range_cdf(q * np.exp(log_s), means) ** ranges)


def _lower_tail(q: float, means: float, df: float, ranges: float) -> float:
    if not (df >= 2 and means >= 2 and ranges >= 1 and means + ranges < math.inf) or math.isnan(q):
        return math.nan
    if q <= 0 or q == math.inf:
        return float(q > 0)
    average = _mean_over_log_s if df < _FEW_DF else _mean_over_variance
    return min(average(q, means, df, ranges), 1.0)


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
    lower = floats(np.vectorize(_lower_tail, otypes=[float])(q, means, df, ranges))
    p = lower if lower_tail else 1 - lower
    return np.log(p) if log else p


def _first_guess(p: float, means: float, df: float) -> float:
    """An approximate quantile, after Lund and Lund (1983), where R's search starts."""
    t = float(np.polyval(_START_BY_NORMAL_QUANTILE, special.ndtri(0.5 + p / 2)))
    few = 1 / df if df < 120 else 0.0
    t += (t + t**3) * few / 4
    slope = 0.8832 - 0.2368 * t + (1.208 * t - 1.214) * few
    return t * (slope * math.log(means - 1) + 1.4142)


def _secant_root(p: float, means: float, df: float, ranges: float) -> float:
    """The quantile by the secant method, which is quick in the usual range; NaN if it fails."""

    def excess(q: float) -> float:
        return _lower_tail(q, means, df, ranges) - p

    if not (0.01 <= p <= 0.9999 and df >= 2 and 2 <= means < math.inf):
        return math.nan
    old = _first_guess(p, means, df)
    old_excess = excess(old)
    new = old - 1 if old_excess > 0 and old > 1 else old + 1
    for _ in range(30):
        new_excess = excess(new)
        if new_excess == old_excess or math.isnan(new_excess):
            break
        step = new_excess * (new - old) / (new_excess - old_excess)
        old, old_excess, new = new, new_excess, max(new - step, 0.0)
        if abs(step) < 1e-4:
            return new if abs(excess(new)) < 1e-6 else math.nan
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
