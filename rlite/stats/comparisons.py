"""Tests of nested models, from what each step explains and the degrees of freedom that it takes.

A step may go either way. Where it takes no degrees of freedom, or the larger model fits worse,
the models are not nested, and the result is NaN.
"""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import chi_squared, fisher


def f_tests(
    explained: Floats, df: Floats, variance: float | Floats, variance_df: float | Floats
) -> tuple[Floats, Floats]:
    """F statistics and their p-values."""
    statistics = _if_nested(explained / df / variance, df)
    return statistics, fisher.cdf(statistics, np.abs(df), variance_df, lower_tail=False)


def chi_squared_tests(explained: Floats, df: Floats, variance: float) -> Floats:
    """P-values for when the variance is known."""
    statistics = _if_nested(explained * np.sign(df) / variance, df)
    return chi_squared.cdf(statistics, np.abs(df), lower_tail=False)


def mallows_cp(deviance: Floats, parameters: Floats, variance: float) -> Floats:
    """Mallows' Cp, on the scale of the deviance."""
    return deviance + 2 * variance * parameters


def _if_nested(statistics: Floats, df: Floats) -> Floats:
    return np.where((df == 0) | (statistics < 0), np.nan, statistics)
