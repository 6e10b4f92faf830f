"""The quantities of a first course in regression, for which R has no word."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.least_squares import solve
from rlite.numerics.summation import mean, total, variance
from rlite.numerics.triangles import Triangle
from rlite.stats.linear_model import Estimates, LinearFit, ratio


def standard_units(x: Floats, sample: bool = False) -> Floats:
    """How many SDs each value lies above the mean. The SD is over n - 1 if `sample`, else n."""
    shrinkage = 1 if sample else (len(x) - 1) / len(x)
    return (x - mean(x)) / math.sqrt(variance(x) * shrinkage)


def root_mean_square(x: Floats) -> float:
    return math.sqrt(mean(x * x))


def rms_error(fit: LinearFit) -> float:
    """The r.m.s. of the residuals. With weights the mean is weighted, so the units stay y's."""
    size = fit.observations if fit.weights is None else total(fit.weights)
    return math.sqrt(ratio(fit.residual_sum_of_squares, size))


class Variation(NamedTuple):
    """Sums of squares about the mean, or about zero for a fit with no intercept."""

    explained: float
    unexplained: float
    total: float


def variation(fit: Estimates) -> Variation:
    explained, unexplained = fit.explained_sum_of_squares, fit.residual_sum_of_squares
    return Variation(explained, unexplained, explained + unexplained)


class SummaryLine(NamedTuple):
    """The least squares line, from five summary numbers. With `n`, the SDs are over n - 1."""

    mean_x: float
    sd_x: float
    mean_y: float
    sd_y: float
    r: float
    n: int | None = None

    @property
    def slope(self) -> float:
        return self.r * self.sd_y / self.sd_x

    @property
    def intercept(self) -> float:
        return self.mean_y - self.slope * self.mean_x

    @property
    def rms_error(self) -> float:
        shrinkage = 1 if self.n is None else (self.n - 1) / self.n
        return self.sd_y * math.sqrt((1 - self.r) * (1 + self.r) * shrinkage)

    def predict(self, x: Floats) -> Floats:
        return self.mean_y + self.slope * (x - self.mean_x)

    def estimates(self, n: int) -> Estimates:
        """What a fit to any `n` rows with this summary gives, since all have one triangle."""
        root = math.sqrt(n - 1)
        triangle = [
            [math.sqrt(n), 0, 0],
            [0, root * self.sd_x, root * self.sd_y * self.r],
            [0, 0, math.sqrt(n) * self.rms_error],
        ]
        shift = np.array([0, self.mean_x, self.mean_y])
        return Estimates(solve(Triangle(np.array(triangle, order="F"), shift, n)), True)
