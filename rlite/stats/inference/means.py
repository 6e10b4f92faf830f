"""Tests that compare means. The samples hold no NaN."""

import math
import sys
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import fisher, student
from rlite.numerics.summation import mean, variance
from rlite.stats.inference.result import (
    Alternative,
    HypothesisTest,
    sided_interval,
    t_p_value,
    tail_area,
)


class GroupMoments(NamedTuple):
    """The size, mean and variance of each of several samples."""

    sizes: Floats
    means: Floats
    variances: Floats

    @property
    def residual_df(self) -> float:
        return float((self.sizes - 1).sum())

    @property
    def pooled_variance(self) -> float:
        squares = np.where(self.sizes > 1, (self.sizes - 1) * self.variances, 0)
        return float(squares.sum() / self.residual_df)


def group_moments(groups: Sequence[Floats]) -> GroupMoments:
    """Summarise samples that are not empty."""
    rows = [(len(x), mean(x), variance(x) if len(x) > 1 else math.nan) for x in groups]
    return GroupMoments(*np.array(rows).T)


def one_sample_t_test(
    x: Floats,
    mu: float = 0,
    alternative: Alternative = "two.sided",
    level: float = 0.95,
    *,
    paired: bool = False,
) -> HypothesisTest:
    """Student's test of one mean; `paired` says that `x` holds differences."""
    _require_observations("x", x, 2)
    centre = mean(x)
    error = math.sqrt(variance(x) / len(x))
    _require_variation(error, abs(centre))
    return t_test_of(centre, error, len(x) - 1, mu, alternative, level)._replace(
        method="Paired t-test" if paired else "One Sample t-test",
        null_value={"mean difference" if paired else "mean": mu},
        estimate={"mean difference" if paired else "mean of x": centre},
    )


def two_sample_t_test(
    x: Floats,
    y: Floats,
    mu: float = 0,
    alternative: Alternative = "two.sided",
    level: float = 0.95,
    *,
    equal_variances: bool = False,
) -> HypothesisTest:
    """Welch's test of a difference in means, or Student's if the variances are equal."""
    _require_observations("x", x, 1 if equal_variances else 2)
    _require_observations("y", y, 1 if equal_variances else 2)
    if len(x) + len(y) < 3:
        raise RError("not enough observations", "The test needs at least 3 values in all.")
    moments = group_moments((x, y))
    x_mean, y_mean = moments.means.tolist()
    variances = moments.pooled_variance if equal_variances else moments.variances
    shares = variances / moments.sizes
    error = math.sqrt(shares.sum())
    _require_variation(error, max(abs(x_mean), abs(y_mean)))
    df = moments.residual_df if equal_variances else _satterthwaite_df(shares, moments.sizes)
    return t_test_of(x_mean - y_mean, error, df, mu, alternative, level)._replace(
        method=" Two Sample t-test" if equal_variances else "Welch Two Sample t-test",
        null_value={"difference in means": mu},
        estimate={"mean of x": x_mean, "mean of y": y_mean},
    )


def one_way_test(groups: Sequence[Floats], *, equal_variances: bool = False) -> HypothesisTest:
    """The F test of several means: Welch's (1951), or the classical one for equal variances."""
    k = len(groups)
    if k < 2:
        raise RError("not enough groups", f"The test needs at least 2 groups, and has {k}.")
    if min(map(len, groups)) < 2:
        raise RError("not enough observations", "Each group needs at least 2 values.")
    moments = group_moments(groups)
    sizes, means, variances = moments
    weights = sizes / (moments.pooled_variance if equal_variances else variances)
    f = weights @ (means - weights @ means / weights.sum()) ** 2 / (k - 1)
    method, df = "One-way analysis of means", moments.residual_df
    if not equal_variances:
        imbalance = ((1 - weights / weights.sum()) ** 2 / (sizes - 1)).sum() / (k * k - 1)
        f /= 1 + 2 * (k - 2) * imbalance
        method, df = f"{method} (not assuming equal variances)", 1 / (3 * imbalance)
    p_value = float(fisher.cdf(f, k - 1, df, lower_tail=False))
    return HypothesisTest(method, p_value, {"F": f}, {"num df": k - 1.0, "denom df": df})


def pooled_p_value(moments: GroupMoments, i: int, j: int, alternative: Alternative) -> float:
    """The p-value for groups `i` and `j` having one mean, with the variance of all groups."""
    sizes, means, _ = moments
    error = np.sqrt(moments.pooled_variance * (1 / sizes[i] + 1 / sizes[j]))
    return t_p_value((means[i] - means[j]) / error, moments.residual_df, alternative)


def t_test_of(
    estimate: float, error: float, df: float, mu: float, alternative: Alternative, level: float
) -> HypothesisTest:
    """The test that an estimate with this standard error, which is not zero, stands for `mu`."""
    t = (estimate - mu) / error
    margin = -float(student.quantile(tail_area(level, alternative), df)) * error
    return HypothesisTest(
        "t-test",
        t_p_value(t, df, alternative),
        statistic={"t": t},
        parameter={"df": float(df)},
        alternative=alternative,
        interval=sided_interval(estimate - margin, estimate + margin, level, alternative),
        standard_error=error,
    )


def _satterthwaite_df(shares: Floats, sizes: Floats) -> float:
    return float(1 / ((shares / shares.sum()) ** 2 / (sizes - 1)).sum())


def _require_observations(name: str, sample: Floats, count: int) -> None:
    if len(sample) < count:
        raise RError(
            f"not enough '{name}' observations",
            f"The test needs at least {count} that are not missing, and has {len(sample)}.",
        )
    if np.isinf(sample).any():
        raise RError(f"'{name}' contains infinite values", "A t test needs finite values.")


def _require_variation(error: float, size: float) -> None:
    if error <= 10 * sys.float_info.epsilon * size:
        raise RError("data are essentially constant")
