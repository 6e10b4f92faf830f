"""Tests of risks and rates: along a trend, across strata and over time."""

import math
from bisect import bisect_left

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import gamma, normal, poisson
from rlite.stats.inference.proportions import binomial_test
from rlite.stats.inference.result import (
    Alternative,
    HypothesisTest,
    Interval,
    chi_squared_result,
    normal_p_value,
    sided_interval,
    tail_area,
)

_TIED = 1 + 1e-7


def trend_test(successes: Floats, trials: Floats, scores: Floats) -> HypothesisTest:
    """Whether proportions rise or fall with their scores (Cochran, 1954; Armitage, 1955)."""
    pooled = successes.sum() / trials.sum()
    centred = scores - trials @ scores / trials.sum()
    statistic = (successes @ centred) ** 2 / (pooled * (1 - pooled) * (trials @ centred**2))
    return chi_squared_result(
        "Chi-squared Test for Trend in Proportions", "X-squared", statistic, 1.0
    )


def general_association_test(tables: Floats) -> HypothesisTest:
    """Whether rows and columns are independent in every layer (Landis and others, 1978)."""
    size = (tables.shape[0] - 1) * (tables.shape[1] - 1)
    excess, covariance = np.zeros(size), np.zeros((size, size))
    for table in np.moveaxis(tables, 2, 0):
        total = table.sum()
        rows, columns = table.sum(axis=1)[:-1] / total, table.sum(axis=0)[:-1] / total
        excess += (table[:-1, :-1] - total * np.outer(rows, columns)).ravel()
        by_row, by_column = (np.diag(p) - np.outer(p, p) for p in (rows, columns))
        covariance += np.kron(by_row, by_column) * total**2 / (total - 1)
    statistic = float(excess @ np.linalg.pinv(covariance) @ excess)
    name = "Cochran-Mantel-Haenszel"
    return chi_squared_result(f"{name} test", f"{name} M^2", statistic, float(size))


def common_odds_ratio_test(
    tables: Floats, alternative: Alternative, correct: bool, level: float
) -> HypothesisTest:
    """Mantel and Haenszel (1959), with the interval of Robins, Breslow and Greenland (1986)."""
    (a, b), (c, d) = tables
    total = a + b + c + d
    excess = float((a - (a + b) * (a + c) / total).sum())
    variance = ((a + b) * (c + d) * (a + c) * (b + d) / (total**2 * (total - 1))).sum()
    correction = 0.5 if correct and abs(excess) >= 0.5 else 0.0
    z = math.copysign(abs(excess) - correction, excess) / np.sqrt(variance)
    r, s, p = a * d / total, b * c / total, (a + d) / total
    ratio = r.sum() / s.sum()
    error = np.sqrt(
        (
            p @ r / r.sum() ** 2
            + (p @ s + (1 - p) @ r) / (r.sum() * s.sum())
            + (1 - p) @ s / s.sum() ** 2
        )
        / 2
    )
    factor = np.exp(-normal.quantile(tail_area(level, alternative)) * error)
    return HypothesisTest(
        f"Mantel-Haenszel chi-squared test with{'' if correction else 'out'} continuity correction",
        normal_p_value(z, alternative),
        {"Mantel-Haenszel X-squared": float(z**2)},
        {"df": 1.0},
        alternative,
        {"common odds ratio": 1.0},
        {"common odds ratio": float(ratio)},
        sided_interval(ratio / factor, ratio * factor, level, alternative, (0, math.inf)),
    )


def rate_test(
    count: float, time: float, rate: float, alternative: Alternative, level: float
) -> HypothesisTest:
    """The exact test of a Poisson rate, with the interval of Garwood (1936)."""
    mean, tail = rate * time, tail_area(level, alternative)
    if alternative == "two.sided":
        p_value = _chance_of_no_likelier(count, mean)
    elif alternative == "less":
        p_value = float(poisson.cdf(count, mean))
    else:
        p_value = float(poisson.cdf(count - 1, mean, lower_tail=False))
    lower = float(gamma.quantile(tail, count, 1.0)) if count else 0.0
    upper = float(gamma.quantile(tail, count + 1, 1.0, lower_tail=False))
    return HypothesisTest(
        "Exact Poisson test",
        p_value,
        {"number of events": count},
        {"time base": time},
        alternative,
        {"event rate": rate},
        {"event rate": count / time},
        sided_interval(lower / time, upper / time, level, alternative, (0, math.inf)),
    )


def rate_ratio_test(
    counts: Floats, times: Floats, ratio: float, alternative: Alternative, level: float
) -> HypothesisTest:
    """Given the total, the first count is binomial."""
    total, share = int(counts.sum()), ratio * times[0] / (ratio * times[0] + times[1])
    if not total:
        raise RError("there are no events to compare")
    test = binomial_test(int(counts[0]), total, share, alternative, level)
    assert test.interval is not None
    shares = np.array([counts[0] / total, test.interval.lower, test.interval.upper])
    estimate, lower, upper = (shares / (1 - shares) * times[1] / times[0]).tolist()
    return test._replace(
        method="Comparison of Poisson rates",
        statistic={"count1": float(counts[0])},
        parameter={"expected count1": total * share},
        null_value={"rate ratio": ratio},
        estimate={"rate ratio": estimate},
        interval=Interval(lower, upper, level),
    )


def _chance_of_no_likelier(count: float, mean: float) -> float:
    """Both tails, each from where the chances fall to that of the count, found by bisection."""
    limit = float(poisson.density(count, mean, log=True)) + math.log(_TIED)

    def is_likelier(events: int) -> bool:
        return bool(poisson.density(events, mean, log=True) > limit)

    mode, far = int(mean), int(4 * (mean + count) + 1000)
    below = bisect_left(range(mode + 1), True, key=is_likelier)
    above = mode + bisect_left(range(mode, far), True, key=lambda events: not is_likelier(events))
    tails = poisson.cdf(below - 1, mean) + poisson.cdf(above - 1, mean, lower_tail=False)
    return min(float(tails), 1.0)
