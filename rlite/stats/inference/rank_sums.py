"""Rank tests of several groups. The samples hold no NaN."""

from collections.abc import Sequence

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.ranks import average_ranks, dense_ranks
from rlite.stats.inference.result import HypothesisTest, chi_squared_result


def kruskal_wallis_test(groups: Sequence[Floats]) -> HypothesisTest:
    """The test that several samples come from one distribution."""
    statistic = score_statistic(average_ranks(np.concatenate(groups)), groups)
    return chi_squared_result(
        "Kruskal-Wallis rank sum test", "Kruskal-Wallis chi-squared", statistic, len(groups) - 1
    )


def friedman_test(blocks: Floats) -> HypothesisTest:
    """The test that the columns do not differ, from the ranks within each row."""
    n, k = blocks.shape
    # Lifting each row above the one before ranks them all in one sort.
    rows = np.arange(n, dtype=np.float64)[:, None]
    lifted = dense_ranks(blocks.ravel()).reshape(n, k) + rows * blocks.size
    deviations = average_ranks(lifted.ravel()).reshape(n, k) - rows * k - (k + 1) / 2
    statistic = (k - 1) * (deviations.sum(axis=0) ** 2).sum() / (deviations**2).sum()
    return chi_squared_result("Friedman rank sum test", "Friedman chi-squared", statistic, k - 1.0)


def score_statistic(scores: Floats, groups: Sequence[Floats]) -> float:
    """The sum of squares between groups over the variance, for scores laid end to end."""
    sizes = np.array([len(group) for group in groups])
    deviations = scores - scores.mean()
    sums = np.add.reduceat(deviations, sizes.cumsum() - sizes)
    return float((len(scores) - 1) * (sums**2 / sizes).sum() / (deviations @ deviations))
