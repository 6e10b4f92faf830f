"""Tests and intervals for proportions."""

import math
from bisect import bisect_left

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import beta, binomial, normal
from rlite.stats.inference.counts import pearson_statistic, warn_if_sparse
from rlite.stats.inference.result import (
    Alternative,
    HypothesisTest,
    Interval,
    chi_squared_result,
    normal_p_value,
    sided_interval,
    tail_area,
)


def proportions_test(
    successes: Floats,
    trials: Floats,
    chances: Floats | None = None,
    alternative: Alternative = "two.sided",
    level: float = 0.95,
    *,
    correct: bool = True,
) -> HypothesisTest:
    """The chi-squared test that proportions equal `chances`, or else each other."""
    k, shares = len(trials), successes / trials
    correction = 0.5 if correct and k <= 2 else 0.0
    interval, direction = None, 0.0
    if k == 1 and chances is not None:
        direction = shares[0] - chances[0]
        correction = min(correction, abs(successes[0] - trials[0] * chances[0]))
        interval = _score_interval(shares[0], trials[0], correction, level, alternative)
    elif k == 2 and chances is None:
        direction = shares[0] - shares[1]
        correction = min(correction, abs(direction) / (1 / trials).sum())
        interval = _difference_interval(shares, trials, correction, level, alternative)
    else:
        alternative = "two.sided"

    null = successes.sum() / trials.sum() if chances is None else chances
    expected = np.concatenate((trials * null, trials * (1 - null)))
    warn_if_sparse(expected)
    statistic = pearson_statistic(np.append(successes, trials - successes), expected, correction)
    subject = "equality of" if chances is None else "given"
    name = "proportions test" if k == 1 else f"test for {subject} proportions"
    method = f"{k}-sample {name} {'with' if correction else 'without'} continuity correction"
    test = chi_squared_result(method, "X-squared", statistic, k - 1.0 if chances is None else k)
    if alternative != "two.sided":
        z = math.copysign(math.sqrt(statistic), direction)
        test = test._replace(p_value=normal_p_value(z, alternative))
    labels = ["p"] if k == 1 else [f"prop {i + 1}" for i in range(k)]
    return test._replace(
        alternative=alternative,
        null_value={} if chances is None else dict(zip(labels, chances, strict=True)),
        estimate=dict(zip(labels, shares, strict=True)),
        interval=interval,
    )


def binomial_test(
    successes: int,
    trials: int,
    chance: float = 0.5,
    alternative: Alternative = "two.sided",
    level: float = 0.95,
) -> HypothesisTest:
    """The exact test of one proportion, with the interval of Clopper and Pearson (1934)."""
    area, failures = tail_area(level, alternative), trials - successes
    lower = beta.quantile(area, successes, failures + 1) if successes else 0
    upper = beta.quantile(area, successes + 1, failures, lower_tail=False) if failures else 1
    if alternative == "two.sided":
        p_value = _chance_of_no_likelier(successes, trials, chance)
    elif alternative == "less":
        p_value = float(binomial.cdf(successes, trials, chance))
    else:
        p_value = float(binomial.cdf(successes - 1, trials, chance, lower_tail=False))
    return HypothesisTest(
        "Exact binomial test",
        p_value,
        statistic={"number of successes": float(successes)},
        parameter={"number of trials": float(trials)},
        alternative=alternative,
        null_value={"probability of success": chance},
        estimate={"probability of success": successes / trials},
        interval=sided_interval(float(lower), float(upper), level, alternative, (0.0, 1.0)),
    )


def _chance_of_no_likelier(successes: int, trials: int, chance: float) -> float:
    """The total chance of the counts that are at most as likely as the one seen."""
    mean = trials * chance
    if successes == mean:
        return 1.0
    threshold = binomial.density(successes, trials, chance) * (1 + 1e-7)

    def is_unlikely(count: int) -> bool:
        return bool(binomial.density(count, trials, chance) <= threshold)

    if successes < mean:
        counts = range(math.ceil(mean), trials + 1)
        low, high = successes, counts.start + bisect_left(counts, True, key=is_unlikely)
    else:
        counts = range(math.floor(mean), -1, -1)
        low, high = counts.start - bisect_left(counts, True, key=is_unlikely), successes
    above = binomial.cdf(high - 1, trials, chance, lower_tail=False)
    return min(float(binomial.cdf(low, trials, chance) + above), 1.0)


def _score_interval(
    share: float, n: float, correction: float, level: float, alternative: Alternative
) -> Interval:
    """Wilson's (1927) interval."""
    z = -float(normal.quantile(tail_area(level, alternative)))

    def lower_end(p: float) -> float:
        p -= correction / n
        if p <= 0:
            return 0.0
        margin = z * math.sqrt(p * (1 - p) / n + (z / (2 * n)) ** 2)
        return (p + z * z / (2 * n) - margin) / (1 + z * z / n)

    lower, upper = lower_end(share), 1 - lower_end(1 - share)
    return sided_interval(lower, upper, level, alternative, (0.0, 1.0))


def _difference_interval(
    shares: Floats, trials: Floats, correction: float, level: float, alternative: Alternative
) -> Interval:
    z = -float(normal.quantile(tail_area(level, alternative)))
    margin = z * math.sqrt((shares * (1 - shares) / trials).sum()) + correction * (1 / trials).sum()
    difference = shares[0] - shares[1]
    lower, upper = max(difference - margin, -1), min(difference + margin, 1)
    return sided_interval(lower, upper, level, alternative, (-1.0, 1.0))
