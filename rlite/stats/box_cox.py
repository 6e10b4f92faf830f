"""Choosing a power of the response that suits a linear model (Box and Cox, 1964)."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.special import boxcox

from rlite.errors import RError
from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.stats.linear_model import LinearFit

_CUSTOMARY = (1.0, 0.0, -1.0, 0.5, 0.33, -0.5, -0.33, 2.0, -2.0)
# The step of the second difference that gives a power's variance.
_STEP = 1e-3
_MOST_ROUNDS = 50


def profile_likelihood(design: Design, y: Floats, weights: Floats | None, powers: Floats) -> Floats:
    """The log-likelihood at each power of a positive response, less a constant.

    Dividing by the geometric mean first makes the Jacobian of every power 1.
    """
    used = y if weights is None else y[weights > 0]
    scaled = y / np.exp(np.log(used).mean())
    fits = (LinearFit(design, boxcox(scaled, power), weights) for power in powers)
    return -len(used) / 2 * np.log([fit.residual_sum_of_squares for fit in fits])


def yeo_johnson(y: Floats, power: float) -> Floats:
    """The Box-Cox transformation of y + 1, and its mirror image below 0 (Yeo and Johnson, 2000)."""
    return np.where(y >= 0, boxcox(np.abs(y) + 1, power), -boxcox(np.abs(y) + 1, 2 - power))


def with_unit_jacobian(y: Floats, power: float, allows_negatives: bool) -> Floats:
    logs = np.sign(y) * np.log1p(np.abs(y)) if allows_negatives else np.log(y)
    plain = yeo_johnson(y, power) if allows_negatives else boxcox(y, power)
    scaled: Floats = plain * np.exp((1 - power) * np.nanmean(logs))
    return scaled


class Responses(NamedTuple):
    """Responses, as columns, whose errors are to be made jointly normal (Velilla, 1993)."""

    design: Design
    y: Floats
    weights: Floats | None
    allows_negatives: bool

    def likelihood(self, powers: Floats) -> float:
        residuals = np.array(
            [
                LinearFit(
                    self.design, with_unit_jacobian(y, power, self.allows_negatives), self.weights
                ).weighted_residuals
                for y, power in zip(self.y.T, powers.tolist(), strict=True)
            ]
        )
        rows = len(self.y)
        return float(-rows / 2 * np.linalg.slogdet(residuals @ residuals.T / rows)[1])

    def derivatives(self, powers: Floats) -> tuple[Floats, Floats]:
        """The slopes of the log-likelihood and its information, by central differences."""

        def slopes(at: Floats) -> Floats:
            rises = [self.likelihood(at + step) - self.likelihood(at - step) for step in steps]
            return np.divide(rises, 2 * _STEP)

        steps = np.eye(len(powers)) * _STEP
        falls = [slopes(powers - step) - slopes(powers + step) for step in steps]
        return slopes(powers), np.array(falls) / (2 * _STEP)


class PowerEstimate(NamedTuple):
    responses: Responses
    powers: Floats
    covariance: Floats

    @property
    def intervals(self) -> Floats:
        return self.powers[:, None] + np.outer(np.sqrt(self.covariance.diagonal()), (-1.96, 1.96))

    @property
    def rounded(self) -> Floats:
        """For each power, the simplest customary one within its interval, if there is one."""
        return np.array(
            [
                next((one for one in _CUSTOMARY if low <= one <= high), power)
                for power, (low, high) in zip(self.powers, self.intervals, strict=True)
            ]
        )

    def against(self, powers: Floats) -> float:
        """The likelihood ratio statistic."""
        return 2 * (self.responses.likelihood(self.powers) - self.responses.likelihood(powers))


def estimate_powers(responses: Responses) -> PowerEstimate:
    """Each power is found alone, and Newton's method then moves them together."""
    from scipy.optimize import minimize_scalar

    def alone(at: int) -> float:
        one = responses._replace(y=responses.y[:, [at]])
        return float(minimize_scalar(lambda x: -one.likelihood(np.array([x])), bounds=(-3, 3)).x)

    powers = np.array([alone(at) for at in range(responses.y.shape[1])])
    for _ in range(_MOST_ROUNDS):
        slopes, information = responses.derivatives(powers)
        step = np.linalg.lstsq(information, slopes, rcond=None)[0]
        step *= np.sign(step @ slopes)
        height = responses.likelihood(powers)
        while np.abs(step).max() > _STEP and not responses.likelihood(powers + step) > height:
            step /= 2
        powers = powers + step
        if np.abs(step).max() < _STEP**2:
            break
    return PowerEstimate(responses, powers, np.linalg.pinv(information).astype(float))


def tidwell_ratios(design: Design, x: Floats, y: Floats) -> tuple[LinearFit, LinearFit, Floats]:
    """The fits without and with x log(x) for each column, and the factors that improve the powers.

    See Box and Tidwell (1962).
    """
    count = x.shape[1]
    plain = LinearFit(design.extended(*x.T), y)
    bent = LinearFit(plain.design.extended(*(x * np.log(x)).T), y)
    if bent.rank < plain.rank + count or plain.rank < plain.design.width:
        raise RError("the powers cannot be estimated", "A predictor has too few values.")
    slopes, bends = (fit.solution.coefficients[-count:] for fit in (plain, bent))
    return plain, bent, 1 + bends / slopes
