"""Nearest neighbour regression: the average of y over the rows whose x is close to a point."""

from __future__ import annotations

import sys

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.stats.smoothing import neighbourhood_radii

# 0.8 - 0.7 exceeds 0.1 in binary, but a reader counts that row as within a radius of 0.1.
_SLACK = 4 * sys.float_info.epsilon


class Neighbours:
    """Finite pairs, ready to give averages within a `radius` or over the `k` nearest."""

    def __init__(
        self, x: Floats, y: Floats, radius: float | None = None, k: int | None = None
    ) -> None:
        self.x, self.y, self.radius, self.k = x, y, radius, k
        order = np.argsort(x)
        self._sorted = x[order]
        # Totals about a typical value stay small, so their differences keep their digits.
        self._typical = float(np.median(y))
        self._totals = np.append(0, np.cumsum(y[order] - self._typical, dtype=np.longdouble))

    def averages(self, at: Floats) -> Floats:
        """The average at each point, or NaN if it has no neighbour. Ties with the k-th count."""
        at = np.where(np.isfinite(at), at, np.nan)
        reach = self._radii(at)
        reach += _SLACK * (np.abs(at) + reach)
        first = self._sorted.searchsorted(at - reach, "left")
        stop = self._sorted.searchsorted(at + reach, "right")
        counts = np.where(stop > first, stop - first, np.nan)
        means = self._typical + (self._totals[stop] - self._totals[first]) / counts
        return np.asarray(means, dtype=np.float64)

    def _radii(self, at: Floats) -> Floats:
        if self.k is None:
            return np.full(len(at), self.radius)
        return neighbourhood_radii(self._sorted, at, self.k)
