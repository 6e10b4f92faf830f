"""Ellipses that hold a given share of a cloud of points."""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.stats.correlation import squared_mahalanobis

_T_DEGREES = 5
_MOST_ROUNDS, _WEIGHT_TOLERANCE = 25, 0.01


def concentration_ellipse(
    points: Floats, level: float, robust: bool, segments: int = 51, pivot: bool = False
) -> Floats | None:
    """A closed outline from a bivariate normal or t fit, unless the points are few or in line."""
    if len(points) < 4 or np.linalg.matrix_rank(points - points.mean(axis=0)) < 2:
        return None
    centre, spread = _fit_t(points) if robust else (points.mean(axis=0), np.cov(points.T))
    # Twice the quantile of F with 2 and df degrees of freedom, which has a closed form.
    df = len(points) - 1
    radius = np.sqrt(df * np.expm1(-2 * np.log1p(-level) / df))
    return ellipse_outline(centre, spread, radius, segments, pivot)


def ellipse_outline(
    centre: Floats, spread: Floats, radius: float, segments: int, pivot: bool
) -> Floats:
    """It starts at its right end, or with `pivot` at its top if it is taller than it is wide."""
    order = slice(None, None, -1 if pivot and spread[1, 1] > spread[0, 0] else 1)
    angles = np.linspace(0, 2 * np.pi, segments + 1)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    outline: Floats = (
        centre + radius * (circle @ np.linalg.cholesky(spread[order, order]).T)[:, order]
    )
    return outline


def _fit_t(points: Floats) -> tuple[Floats, Floats]:
    """The centre and scale of a t distribution, by the reweighting of Kent, Tyler and Vardi."""
    weights, centre = np.full(len(points), 1 + 2 / _T_DEGREES), points.mean(axis=0)
    for _ in range(_MOST_ROUNDS):
        offsets, before = points - centre, weights
        spread = (weights * offsets.T) @ offsets / weights.sum()
        distances = squared_mahalanobis(offsets, np.linalg.pinv(spread), inverted=True)
        weights = (_T_DEGREES + 2) / (_T_DEGREES + distances)
        centre = np.average(points, axis=0, weights=weights)
        if np.abs(weights - before).max() < _WEIGHT_TOLERANCE:
            break
    return centre, (weights * offsets.T) @ offsets / len(points)
