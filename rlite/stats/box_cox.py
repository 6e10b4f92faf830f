"""Choosing a power of the response that suits a linear model (Box and Cox, 1964)."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from scipy.special import boxcox

from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.stats.linear_model import LinearFit

_CUSTOMARY = (1.0, 0.0, -1.0, 0.5, 0.33, -0.5, -0.33, 2.0, -2.0)
# The step of the second difference that gives a power's variance.
_STEP = 1e-3


def profile_likelihood(design: Design, y: Floats, weights: Floats | None, powers: Floats) -> Floats:
    """The log-likelihood at each power of a positive response, less a constant.

    Dividing by the geometric mean first makes the Jacobian of every power 1.
    """
    used = y if weights is None else y[weights > 0]
    scaled = y / np.exp(np.log(used).mean())
    fits = (LinearFit(design, boxcox(scaled, power), weights) for power in powers)
    return -len(used) / 2 * np.log([fit.residual_sum_of_squares for fit in fits])


class PowerEstimate(NamedTuple):
    """The most likely power, and the likelihood ratio statistics against the log and no change."""

    power: float
    variance: float
    against_log: float
    against_identity: float

    @property
    def interval(self) -> tuple[float, float]:
        margin = 1.96 * math.sqrt(self.variance)
        return self.power - margin, self.power + margin

    @property
    def rounded(self) -> float:
        """The simplest customary power within the interval, if there is one."""
        low, high = self.interval
        return next((one for one in _CUSTOMARY if low <= one <= high), self.power)


def estimate_power(design: Design, y: Floats, weights: Floats | None) -> PowerEstimate:
    from scipy.optimize import minimize_scalar

    def likelihood(*powers: float) -> Floats:
        return profile_likelihood(design, y, weights, np.array(powers))

    search = minimize_scalar(
        lambda power: -likelihood(power).item(), bounds=(-3, 3), options={"xatol": 1e-9}
    )
    best = float(search.x)
    before, peak, after, log, identity = likelihood(best - _STEP, best, best + _STEP, 0, 1)
    variance = _STEP**2 / (2 * peak - before - after)
    return PowerEstimate(best, variance, 2 * (peak - log), 2 * (peak - identity))
