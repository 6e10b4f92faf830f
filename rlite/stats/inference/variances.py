"""Tests that compare variances. The samples hold no NaN."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import fisher, normal
from rlite.numerics.ranks import average_ranks
from rlite.stats.inference.means import group_moments
from rlite.stats.inference.rank_sums import score_statistic
from rlite.stats.inference.result import (
    Alternative,
    HypothesisTest,
    chi_squared_result,
    sided_interval,
    tail_area,
    tail_p_value,
)


class Variance(NamedTuple):
    """An estimate of a variance, from a sample or from a model's residuals."""

    value: float
    df: int


def variance_ratio_test(
    x: Variance,
    y: Variance,
    ratio: float = 1,
    alternative: Alternative = "two.sided",
    level: float = 0.95,
) -> HypothesisTest:
    """The F test of the ratio of two normal variances."""
    estimate = np.divide(x.value, y.value)
    f = estimate / ratio
    below, above = (float(fisher.cdf(f, x.df, y.df, lower_tail=side)) for side in (True, False))
    area = tail_area(level, alternative)
    lower, upper = estimate / fisher.quantile(np.array([1 - area, area]), x.df, y.df)
    return HypothesisTest(
        "F test to compare two variances",
        tail_p_value(below, above, alternative),
        statistic={"F": f},
        parameter={"num df": x.df, "denom df": y.df},
        alternative=alternative,
        null_value={"ratio of variances": ratio},
        estimate={"ratio of variances": estimate},
        interval=sided_interval(lower, upper, level, alternative, (0.0, np.inf)),
    )


def bartlett_test(variances: Sequence[Variance]) -> HypothesisTest:
    """Bartlett's (1937) test that several normal variances are equal."""
    values, df = np.array(variances).T
    if df.min() < 1:
        raise RError("there must be at least 2 observations in each group")
    k, total = len(df), df.sum()
    log_ratio = total * np.log(df @ values / total) - df @ np.log(values)
    statistic = log_ratio / (1 + ((1 / df).sum() - 1 / total) / (3 * (k - 1)))
    method = "Bartlett test of homogeneity of variances"
    return chi_squared_result(method, "Bartlett's K-squared", statistic, k - 1.0)


def sample_variances(groups: Sequence[Floats]) -> list[Variance]:
    """The variance of each sample."""
    sizes, _, variances = group_moments(groups)
    return [Variance(value, int(n) - 1) for value, n in zip(variances, sizes, strict=True)]


def fligner_test(groups: Sequence[Floats]) -> HypothesisTest:
    """The Fligner-Killeen test on normal scores of distances from each group's median."""
    distances = np.concatenate([np.abs(x - np.median(x)) for x in groups])
    scores = normal.quantile((1 + average_ranks(distances) / (len(distances) + 1)) / 2)
    return chi_squared_result(
        "Fligner-Killeen test of homogeneity of variances",
        "Fligner-Killeen:med chi-squared",
        score_statistic(scores, groups),
        len(groups) - 1.0,
    )
