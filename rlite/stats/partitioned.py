"""Statistics of data that come in parts: each part gives a small summary, and summaries merge."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats, Mask
from rlite.numerics.design import Design, Numbers
from rlite.numerics.least_squares import Solution
from rlite.numerics.triangles import Triangle, triangle_of
from rlite.stats.linear_model import GaussianFit, ratio
from rlite.stats.polynomials import Recurrence

# A polynomial that keeps less than this share of the variance is zero at every point.
_VANISHED = 1e-20


class Moments(NamedTuple):
    """Of the values that are not missing. They merge as in Chan, Golub and LeVeque (1983)."""

    present: int
    missing: int
    total: float
    # The sum of squares about the mean.
    squares: float
    least: float
    greatest: float

    @staticmethod
    def of(x: Floats) -> Moments:
        known = x[~np.isnan(x)]
        if not len(known):
            return Moments(0, len(x), 0.0, 0.0, math.inf, -math.inf)
        total = float(known.sum(dtype=np.longdouble))
        centred = known - total / len(known)
        squares = float(centred @ centred)
        return Moments(len(known), len(x) - len(known), total, squares, known.min(), known.max())

    @property
    def mean(self) -> float:
        return ratio(self.total, self.present)

    @property
    def variance(self) -> float:
        return self.squares / (self.present - 1) if self.present > 1 else math.nan

    def spread_about(self, centre: float) -> float:
        """The root mean square about a centre, over n - 1."""
        gap = self.mean - centre
        return math.sqrt((self.squares + self.present * gap * gap) / max(self.present - 1, 1))

    def merged(self, other: Moments) -> Moments:
        present, pairs = self.present + other.present, self.present * other.present
        gap = self.mean - other.mean
        return Moments(
            present,
            self.missing + other.missing,
            self.total + other.total,
            self.squares + other.squares + (gap * gap * pairs / present if pairs else 0.0),
            min(self.least, other.least),
            max(self.greatest, other.greatest),
        )


def recurrence_by_passes(
    x: Moments, degree: int, sums: Callable[[Recurrence], Floats]
) -> Recurrence | None:
    """Orthogonal polynomials by Stieltjes's procedure, or `None` if too few points differ.

    `sums` totals `recurrence_sums` over all the points, and is called once for each degree.
    """
    centres, norms = [x.mean], [1.0, float(x.present)]
    for _ in range(degree):
        # Until the new polynomial's norm is known, that of the one before scales it.
        growth, moment = sums(Recurrence(np.array(centres), np.array([*norms, norms[-1]])))
        if not growth > _VANISHED * x.variance:
            return None
        norms.append(norms[-1] * growth)
        centres.append(centres[0] + moment / growth)
    return Recurrence(np.array(centres[:-1]), np.array(norms))


def recurrence_sums(known: Recurrence, x: Floats) -> Floats:
    """The sum of the last polynomial's squares, and their moment about the mean."""
    squares = known.evaluate(x)[:, -1] ** 2
    return np.array([squares.sum(), squares @ (x - known.centres[0])])


class Scatter(NamedTuple):
    """The triangle of some columns after a column of ones, which centres them."""

    triangle: Triangle
    # Which columns have a missing or infinite value. They count as zero in the triangle.
    spoiled: Mask

    @staticmethod
    def of(columns: Sequence[Floats]) -> Scatter:
        spoiled = np.array([not np.isfinite(column).all() for column in columns])
        *others, last = (
            np.zeros(len(x)) if bad else x for x, bad in zip(columns, spoiled, strict=True)
        )
        design = Design(len(last), [(), *([Numbers(column)] for column in others)])
        return Scatter(triangle_of(design, last), spoiled)

    def merged(self, other: Scatter) -> Scatter:
        return Scatter(self.triangle.merged(other.triangle), self.spoiled | other.spoiled)

    def covariances(self) -> Floats:
        centred = self.triangle.r[1:, 1:]
        covariances: Floats = centred.T @ centred / (self.triangle.rows - 1)
        covariances[self.spoiled] = covariances[:, self.spoiled] = np.nan
        return covariances


class OrderSketch(NamedTuple):
    """Evenly spaced order statistics of each part, with the number of values each stands for."""

    points: Floats
    weights: Floats
    least: float
    greatest: float

    @staticmethod
    def of(x: Floats, stride: int) -> OrderSketch:
        """About one value in every `stride`."""
        ordered, count = np.sort(x), -(-len(x) // stride)
        weight = len(x) / count
        points = ordered[((np.arange(count) + 0.5) * weight).astype(np.intp)]
        return OrderSketch(points, np.full(count, weight), ordered[0], ordered[-1])

    def merged(self, other: OrderSketch) -> OrderSketch:
        return OrderSketch(
            np.concatenate([self.points, other.points]),
            np.concatenate([self.weights, other.weights]),
            min(self.least, other.least),
            max(self.greatest, other.greatest),
        )

    def quantiles(self, probabilities: Floats) -> Floats:
        """With a stride of 1, these are R's default quantiles. The extremes are always exact."""
        order = self.points.argsort()
        weights = self.weights[order]
        ranks = weights.cumsum() - (weights + 1) / 2
        inner = np.interp(probabilities * (weights.sum() - 1), ranks, self.points[order])
        return np.select(
            [probabilities == 0, probabilities == 1], [self.least, self.greatest], inner
        )


class WeightTotals(NamedTuple):
    log_sum: float
    least: float
    greatest: float

    @staticmethod
    def of(weights: Floats) -> WeightTotals:
        log_sum = np.log(weights[weights > 0]).sum()
        return WeightTotals(log_sum, weights.min(initial=np.inf), weights.max(initial=-np.inf))

    @property
    def vary(self) -> bool:
        return bool(self.least < self.greatest)

    def merged(self, other: WeightTotals) -> WeightTotals:
        least, greatest = min(self.least, other.least), max(self.greatest, other.greatest)
        return WeightTotals(self.log_sum + other.log_sum, least, greatest)


class MergedFit(GaussianFit):
    """A fit from merged triangles, which never had all its rows at hand."""

    def __init__(
        self, solution: Solution, has_intercept: bool, weights: WeightTotals, is_weighted: bool
    ) -> None:
        super().__init__(solution, has_intercept, is_weighted)
        self._weights = weights

    def sum_of_log_weights(self) -> float:
        return self._weights.log_sum
