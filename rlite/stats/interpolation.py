"""Functions that join given points by lines or by steps."""

from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats


class Interpolant(NamedTuple):
    """Points sorted by `x`, and the values to give to their left and right.

    With a `step`, the value between two points is that share of the way from the left one's to
    the right one's. Without, it lies on the line between them.
    """

    x: Floats
    y: Floats
    left: float
    right: float
    step: float | None = None

    def __call__(self, at: Floats) -> Floats:
        x, y = self.x, self.y
        before = (x.searchsorted(at, side="right") - 1).clip(0)
        after = np.minimum(before + 1, len(x) - 1)
        if self.step is None:
            share = (at - x[before]) / (x[after] - x[before])
            between = y[before] + (y[after] - y[before]) * share
        elif self.step in (0, 1):
            between = y[after if self.step else before]
        else:
            between = y[before] * (1 - self.step) + y[after] * self.step
        cases = (np.isnan(at), at < x[0], at > x[-1], at == x[before])
        return np.select(cases, (at, self.left, self.right, y[before]), between)


def empirical_cdf(x: Floats) -> Interpolant:
    """The share of the values that lie at or below a point."""
    values, counts = np.unique(x, return_counts=True)
    return Interpolant(values, counts.cumsum() / len(x), 0, 1, step=0)
