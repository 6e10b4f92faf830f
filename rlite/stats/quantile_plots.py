"""The theoretical side of a quantile-quantile plot."""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import normal
from rlite.stats.quantiles import quantiles

QUARTILES = np.array([0.25, 0.75])


def plotting_positions(n: float, offset: float | None = None) -> Floats:
    """Probabilities for the order statistics: Blom's (1958) up to ten, and then Hazen's (1914)."""
    if offset is None:
        offset = 3 / 8 if n <= 10 else 1 / 2
    return (np.arange(1, int(n) + 1) - offset) / (n + 1 - 2 * offset)


def _position_of_each(y: Floats) -> Floats:
    present = np.count_nonzero(~np.isnan(y))
    positions = np.full(len(y), np.nan)
    positions[np.argsort(y, kind="stable")[:present]] = plotting_positions(int(present))
    return positions


def normal_scores(y: Floats) -> Floats:
    """The normal quantile that goes with the rank of each value."""
    return normal.quantile(_position_of_each(y))


def half_normal_scores(y: Floats) -> Floats:
    return normal.quantile((1 + _position_of_each(y)) / 2)


def line_through(x: Floats, y: Floats) -> tuple[float, float]:
    """The intercept and slope of the line through two points."""
    with np.errstate(all="ignore"):
        slope = (y[1] - y[0]) / (x[1] - x[0])
        return float(y[0] - slope * x[0]), float(slope)


def quartile_line(y: Floats, half_normal: bool = False) -> tuple[float, float]:
    """The line through the quartiles of a normal or half-normal plot."""
    theory = normal.quantile((1 + QUARTILES) / 2 if half_normal else QUARTILES)
    return line_through(theory, quantiles(y[~np.isnan(y)], QUARTILES))
