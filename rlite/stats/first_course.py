"""The quantities of a first course in regression, for which R has no word."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats, Indices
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


def correlation_of(line: Estimates) -> float:
    """Pearson's r, from the fit of an intercept and one slope. It is weighted if the fit is."""
    if line.rank < 2:
        return math.nan
    return math.copysign(math.sqrt(line.r_squared), line.solution.coefficients[1])


def column_correlations(fit: Estimates) -> tuple[Floats, Floats]:
    """For each column after the intercept, its r with y alone, and with the others held fixed."""
    centred = _centred_triangle(fit)
    units = centred / np.linalg.norm(centred, axis=0)
    t = fit.coefficient_table()[1:, 2]
    return np.clip(units[:, -1] @ units[:, :-1], -1, 1), t / np.hypot(t, math.sqrt(fit.residual_df))


def variance_inflations(fit: Estimates) -> Floats:
    """For each column after the intercept, what the others multiply its variance by."""
    inflations: Floats = (
        np.linalg.norm(_centred_triangle(fit)[:, :-1], axis=0) * fit.unscaled_errors[1:]
    )
    return inflations**2


def _centred_triangle(fit: Estimates) -> Floats:
    """Without the intercept's row, a triangle is that of the columns about their means."""
    return fit.solution.triangle.r[1:, [*fit.solution.kept[1:], -1]]


class Strips(NamedTuple):
    """Rows grouped by x, from low to high. `means` has a row for each column that was averaged."""

    lows: Floats
    highs: Floats
    sizes: Indices
    centres: Floats
    means: Floats


def strips(x: Floats, columns: Sequence[Floats], weights: Floats, count: int) -> Strips:
    """The graph of averages, over up to `count` strips of about equal size. Ties stay together."""
    order = np.argsort(x)
    ordered = x[order]
    cuts = ordered[np.arange(count) * len(x) // count]
    # A value that fills a whole strip gets one to itself.
    after_runs = ordered.searchsorted(cuts[1:][np.diff(cuts) == 0], "right")
    starts = np.union1d(ordered.searchsorted(cuts), after_runs[after_runs < len(x)])
    stops = np.append(starts[1:], len(x))
    totals = np.add.reduceat(
        (np.array([np.ones(len(x)), x, *columns]) * weights)[:, order], starts, axis=1
    )
    means = totals[1:] / totals[0]
    return Strips(ordered[starts], ordered[stops - 1], stops - starts, means[0], means[1:])
