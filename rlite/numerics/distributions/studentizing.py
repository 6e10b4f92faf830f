"""The divisor of a studentized statistic: s, the root of a chi-squared variable over its df."""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    floats,
)
from rlite.numerics.distributions.saddle_point import LOG_TWO_PI, stirling_error


def log_density_of_log(log_s: Floats, df: Reals) -> Floats:
    """The log density of log(s). It is smooth and dies off fast, which suits the trapezoid rule."""
    constant = 0.5 * (np.log(2 * df) - LOG_TWO_PI) - stirling_error(df / 2)
    return floats(constant - df / 2 * (np.expm1(2 * log_s) - 2 * log_s))
