"""Tests of whether two paired samples are correlated. The samples hold no NaN."""

import math

import numpy as np

from rlite.errors import RError, warn
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import normal
from rlite.numerics.ranks import tie_sizes
from rlite.stats.correlation import concordance, correlation
from rlite.stats.inference.permutations import kendall_cdf, spearman_cdf
from rlite.stats.inference.result import (
    Alternative,
    HypothesisTest,
    Interval,
    normal_p_value,
    sided_interval,
    t_p_value,
    tail_area,
    tail_p_value,
)

_KENDALL_EXACT_BELOW = 50
_SPEARMAN_EXACT_UP_TO = 1290


def pearson_test(
    x: Floats, y: Floats, alternative: Alternative = "two.sided", level: float = 0.95
) -> HypothesisTest:
    """The t test of Pearson's r, with Fisher's interval when there are four pairs or more."""
    n = _count_pairs(x, at_least=3)
    return pearson_test_of(correlation(x, y), n, alternative, level)


def pearson_test_of(
    r: float, n: int, alternative: Alternative = "two.sided", level: float = 0.95
) -> HypothesisTest:
    """The same test from r and the number of pairs alone."""
    t = _t_statistic(r, n)
    return HypothesisTest(
        "Pearson's product-moment correlation",
        t_p_value(t, n - 2, alternative),
        statistic={"t": t},
        parameter={"df": n - 2},
        alternative=alternative,
        null_value={"correlation": 0.0},
        estimate={"cor": r},
        interval=fisher_interval(r, n, level, alternative) if n > 3 else None,
    )


def fisher_interval(
    r: float, n: int, level: float = 0.95, alternative: Alternative = "two.sided"
) -> Interval:
    """An interval for a correlation, from the near normality of its inverse hyperbolic tangent."""
    z = math.copysign(math.inf, r) if abs(r) == 1 else math.atanh(r)
    margin = -float(normal.quantile(tail_area(level, alternative))) / math.sqrt(n - 3)
    lower, upper = math.tanh(z - margin), math.tanh(z + margin)
    return sided_interval(lower, upper, level, alternative, (-1.0, 1.0))


def kendall_test(
    x: Floats,
    y: Floats,
    alternative: Alternative = "two.sided",
    *,
    exact: bool | None = None,
    continuity: bool = False,
) -> HypothesisTest:
    """The test of Kendall's tau: by default exact for fewer than 50 untied pairs."""
    n = _count_pairs(x, at_least=2)
    tau = correlation(x, y, "kendall")
    x_ties, y_ties = tie_sizes(x), tie_sizes(y)
    pairs = n * (n - 1) // 2
    if math.isnan(tau):
        statistic, p_value = {"T": tau}, tau
    elif _can_be_exact(n < _KENDALL_EXACT_BELOW if exact is None else exact, x_ties, y_ties):
        concordant = round((tau + 1) * pairs / 2)
        below, above = kendall_cdf(concordant, n), kendall_cdf(pairs - concordant, n)
        statistic, p_value = {"T": float(concordant)}, tail_p_value(below, above, alternative)
    else:
        score = concordance(x, y).xy
        if continuity:
            score -= float(np.sign(score))
        z = score / math.sqrt(_kendall_variance(n, x_ties, y_ties))
        statistic, p_value = {"z": z}, normal_p_value(z, alternative)
    return HypothesisTest(
        "Kendall's rank correlation tau",
        p_value,
        statistic,
        alternative=alternative,
        null_value={"tau": 0.0},
        estimate={"tau": tau},
    )


def spearman_test(
    x: Floats,
    y: Floats,
    alternative: Alternative = "two.sided",
    *,
    exact: bool | None = None,
    continuity: bool = False,
) -> HypothesisTest:
    """The test of Spearman's rho: by permutations for up to 1,290 untied pairs, else by t."""
    n = _count_pairs(x, at_least=2)
    rho = correlation(x, y, "spearman")
    mean = (n**3 - n) // 6
    distance = mean * (1 - rho)
    if math.isnan(rho):
        p_value = rho
    elif (
        _can_be_exact(exact is not False, tie_sizes(x), tie_sizes(y)) and n <= _SPEARMAN_EXACT_UP_TO
    ):
        distance = round(distance)
        p_value = _spearman_p_value(distance, 2 * mean - distance, n, alternative)
    else:
        corrected = 1 - distance / (mean + 1) if continuity else rho
        p_value = t_p_value(_t_statistic(corrected, n), n - 2, alternative)
    return HypothesisTest(
        "Spearman's rank correlation rho",
        p_value,
        {"S": float(distance)},
        alternative=alternative,
        null_value={"rho": 0.0},
        estimate={"rho": rho},
    )


def _spearman_p_value(from_same: int, from_reverse: int, n: int, alternative: Alternative) -> float:
    """The p-value for ranks at these distances from the same order and from its reverse."""
    if alternative == "two.sided":
        return min(2 * spearman_cdf(min(from_same, from_reverse), n), 1.0)
    return spearman_cdf(from_same if alternative == "greater" else from_reverse, n)


def _count_pairs(x: Floats, at_least: int) -> int:
    if len(x) < at_least:
        raise RError(
            "not enough finite observations",
            f"The test needs at least {at_least} complete pairs, and has {len(x)}.",
        )
    return len(x)


def _t_statistic(r: float, n: int) -> float:
    if abs(r) == 1:
        return math.copysign(math.inf, r)
    return math.sqrt(n - 2) * r / math.sqrt(1 - r * r)


def _can_be_exact(wanted: bool, x_ties: Floats, y_ties: Floats) -> bool:
    if wanted and (len(x_ties) or len(y_ties)):
        warn("Cannot compute exact p-value with ties")
        return False
    return wanted


def _kendall_variance(n: int, t: Floats, u: Floats) -> float:
    """The variance of the score, with ties of sizes `t` and `u` (Kendall, 1970, chapter 4)."""
    t_pairs, u_pairs, pairs = t * (t - 1), u * (u - 1), float(n * (n - 1))
    variance = (pairs * (2 * n + 5) - t_pairs @ (2 * t + 5) - u_pairs @ (2 * u + 5)) / 18
    variance += t_pairs.sum() * u_pairs.sum() / (2 * pairs)
    if n > 2:
        variance += (t_pairs @ (t - 2)) * (u_pairs @ (u - 2)) / (9 * pairs * (n - 2))
    return float(variance)
