"""Cubic smoothing splines: least squares with a penalty on curvature (Green and Silverman)."""

import math
from typing import NamedTuple

import numpy as np
from scipy.interpolate import BSpline
from scipy.optimize import fminbound
from scipy.sparse import csr_array

from rlite.errors import RError
from rlite.numerics.arrays import Floats

_MOST_KNOTS = 2000
# R integrates a square with this in place of 1/3, which shows in the fourth digit of a fit.
_THIRD = 0.333


class SplineFit(NamedTuple):
    """A fit at one penalty. `fitted` and `leverages` belong to the distinct values of x."""

    penalty: float
    coefficients: Floats
    fitted: Floats
    leverages: Floats

    @property
    def df(self) -> float:
        return float(self.leverages.sum())


class SplineProblem:
    """Points, with those within `tolerance` pooled, ready to be fitted at any penalty."""

    def __init__(
        self, x: Floats, y: Floats, weights: Floats, tolerance: float, knot_count: int | None
    ) -> None:
        self.y, self.weights = y, weights * np.count_nonzero(weights) / weights.sum()
        bins = ((x - x.mean()) / tolerance).round()
        _, first, self.places = np.unique(bins, return_index=True, return_inverse=True)
        self.x = x[first]
        if len(self.x) < 4:
            raise RError("need at least four unique 'x' values", f"There are {len(self.x)}.")
        self.pooled_weights = np.bincount(self.places, self.weights).astype(np.float64)
        divisors = np.where(self.pooled_weights > 0, self.pooled_weights, 1)
        self.pooled_y = np.bincount(self.places, self.weights * y) / divisors

        unit = (self.x - self.x[0]) / (self.x[-1] - self.x[0])
        self.knots = _knots(unit, knot_count)
        self._design = BSpline.design_matrix(unit, self.knots, 3)
        weighted = self._design.T * self.pooled_weights
        self._gram: Floats = csr_array(weighted @ self._design).toarray()
        self._moments: Floats = np.asarray(weighted @ self.pooled_y)
        self._curvature = _curvature_products(self.knots)
        self.ratio = self._gram.diagonal()[2:-3].sum() / self._curvature.diagonal()[2:-3].sum()

    def penalty_at(self, spar: float) -> float:
        """The penalty for a smoothing parameter that does not depend on the scale of the data."""
        return float(self.ratio * np.power(256.0, 3 * spar - 1))

    def fit(self, penalty: float) -> SplineFit:
        system = self._gram + penalty * self._curvature
        try:
            root = np.linalg.inv(np.linalg.cholesky(system))
        except np.linalg.LinAlgError:
            raise RError("smoothing parameter value too small or too large") from None
        inverse = root.T @ root
        coefficients = inverse @ self._moments
        # Each row of the design has four entries.
        values, columns = self._design.data.reshape(-1, 4), self._design.indices.reshape(-1, 4)
        blocks = inverse[columns[:, :, None], columns[:, None, :]]
        leverages = np.einsum("ij,ijk,ik->i", values, blocks, values) * self.pooled_weights
        return SplineFit(penalty, coefficients, np.vecdot(values, coefficients[columns]), leverages)

    def search(self, df: float | None, leave_one_out: bool) -> tuple[float, SplineFit, int]:
        """The `spar` that gives `df`, or else the best score; then a fit, and the steps taken.

        As in R, the fit is the last one tried, within 1e-4 of that `spar`.
        """
        fits: list[SplineFit] = []

        def criterion(spar: float) -> float:
            fits.append(fit := self.fit(self.penalty_at(spar)))
            if df is not None:
                return 3 + (df - fit.df) ** 2
            return self._pooled_press(fit) if leave_one_out else self.generalized_score(fit)

        spar = float(fminbound(criterion, -1.5, 1.5, xtol=1e-4))
        return spar, fits[-1], len(fits)

    def generalized_score(self, fit: SplineFit) -> float:
        """Generalized cross-validation (Craven and Wahba, 1979)."""
        squares = np.average((self.y - fit.fitted[self.places]) ** 2, weights=self.weights)
        return float(squares / (1 - fit.df / len(self.y)) ** 2)

    def leave_one_out_score(self, fit: SplineFit) -> float:
        """The mean squared error in predicting each point from the others."""
        shares = np.nan_to_num(self.weights / self.pooled_weights[self.places])
        errors = (self.y - fit.fitted[self.places]) / (1 - fit.leverages[self.places] * shares)
        return float(np.average(errors**2, weights=self.weights))

    def _pooled_press(self, fit: SplineFit) -> float:
        """What R minimises: errors from leaving out each distinct x with all its points."""
        within = self.weights @ (self.y - self.pooled_y[self.places]) ** 2
        errors = (self.pooled_y - fit.fitted) / (1 - fit.leverages)
        return float((within + self.pooled_weights @ errors**2) / len(self.x))


def evaluate_spline(knots: Floats, coefficients: Floats, at: Floats, derivative: int) -> Floats:
    """A cubic spline on [0, 1] or one of its derivatives, continued by straight lines."""
    spline, nearest = BSpline(knots, coefficients, 3), at.clip(0, 1)
    if derivative == 0:
        return np.asarray(spline(nearest) + (at - nearest) * spline(nearest, 1))
    return np.where((at != nearest) & (derivative > 1), 0, spline(nearest, derivative))


def _knots(x: Floats, count: int | None) -> Floats:
    count = _usual_knot_count(len(x)) if count is None else min(count, len(x))
    if not 2 <= count <= _MOST_KNOTS:
        raise RError(f"the number of knots must be from 2 to {_MOST_KNOTS}", f"It is {count}.")
    return np.pad(x[np.linspace(1, len(x), count).astype(np.intp) - 1], 3, mode="edge")


def _usual_knot_count(n: int) -> int:
    """Every value of a small sample, and then a number that grows ever more slowly."""
    if n < 50:
        return n
    if n >= 3200:
        return int(200 + math.pow(n - 3200, 0.2))
    return int(2 ** np.interp(n, (50, 200, 800, 3200), np.log2((50, 100, 140, 200))))


def _curvature_products(knots: Floats) -> Floats:
    """The integrals of products of the B-splines' second derivatives, which are broken lines."""
    breaks = knots[3:-3]
    curvatures = BSpline(knots, np.eye(len(knots) - 4), 3)(breaks, 2)
    start, rise, widths = curvatures[:-1], np.diff(curvatures, axis=0), np.diff(breaks)
    cross = (start.T * widths) @ rise
    squares = (start.T * widths) @ start + _THIRD * (rise.T * widths) @ rise
    return np.asarray(squares + (cross + cross.T) / 2)
