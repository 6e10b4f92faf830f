"""Pearson's test that all the factors of a table are independent."""

from __future__ import annotations

import functools
import math
from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import chi_squared
from rlite.stats.inference.counts import pearson_statistic

# Below this expected count, the chi-squared distribution is a poor guide (Cochran, 1954).
_FEW = 5


class Independence(NamedTuple):
    statistic: float
    df: float
    p_value: float
    is_reliable: bool


def expected_counts(counts: Floats) -> Floats:
    """The total times the product of the shares of each margin."""
    axes = range(counts.ndim)
    shares = [counts.sum(tuple(a for a in axes if a != axis)) / counts.sum() for axis in axes]
    expected: Floats = counts.sum() * functools.reduce(np.multiply.outer, shares)
    return expected


def mutual_independence(counts: Floats) -> Independence:
    """Compare the counts with the products of their margins."""
    with np.errstate(divide="ignore", invalid="ignore"):
        expected = expected_counts(counts)
        statistic = pearson_statistic(counts, expected)
    df = float(math.prod(counts.shape) - 1 - sum(extent - 1 for extent in counts.shape))
    p_value = float(chi_squared.cdf(statistic, df, lower_tail=False))
    return Independence(statistic, df, p_value, bool((expected >= _FEW).all()))
