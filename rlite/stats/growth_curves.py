"""Standard nonlinear curves, and starting values for fitting them.

Each is linear in some of its parameters. For any value of the others those come from least
squares, so only the others need a search (Golub and Pereyra, 1973).
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats


class Shape(NamedTuple):
    """A curve of x and then its parameters, of which the first `linear` enter linearly."""

    curve: Callable[..., Floats]
    linear: int
    # Values to try for each of the other parameters, given x.
    candidates: Callable[[Floats], list[Floats]]


def michaelis_menten(x: Floats, top: Floats, half: Floats) -> Floats:
    return top * x / (half + x)


def four_parameter_logistic(
    x: Floats, left: Floats, right: Floats, middle: Floats, scale: Floats
) -> Floats:
    return left + logistic(x, right - left, middle, scale)


def logistic(x: Floats, top: Floats, middle: Floats, scale: Floats) -> Floats:
    heights: Floats = top / (1 + np.exp((middle - x) / scale))
    return heights


def asymptotic(x: Floats, limit: Floats, at_zero: Floats, log_rate: Floats) -> Floats:
    return limit + (at_zero - limit) * np.exp(-np.exp(log_rate) * x)


def gompertz(x: Floats, top: Floats, shift: Floats, base: Floats) -> Floats:
    return top * np.exp(-shift * base**x)


def _spans(x: Floats) -> Floats:
    return np.geomspace(0.01, 10, 16) * np.ptp(x)


def _middles(x: Floats) -> Floats:
    return np.linspace(x.min(), x.max(), 9)


SHAPES: Mapping[str, Shape] = {
    "SSmicmen": Shape(michaelis_menten, 1, lambda x: [_spans(x)]),
    "SSlogis": Shape(logistic, 1, lambda x: [_middles(x), np.append(_spans(x), -_spans(x))]),
    "SSfpl": Shape(four_parameter_logistic, 2, lambda x: [_middles(x), _spans(x)]),
    "SSasymp": Shape(asymptotic, 2, lambda x: [-np.log(_spans(x))]),
    "SSgompertz": Shape(gompertz, 1, lambda x: [np.geomspace(0.1, 100, 9), np.exp(-1 / _spans(x))]),
}


def starting_values(shape: Shape, x: Floats, y: Floats) -> Floats:
    """The least squares estimates, from the best point of a grid."""
    from scipy.optimize import least_squares

    def projected(others: Floats) -> tuple[Floats, Floats]:
        basis = np.column_stack([shape.curve(x, *unit, *others) for unit in np.eye(shape.linear)])
        basis[~np.isfinite(basis)] = 0
        linear = np.linalg.lstsq(basis, y, rcond=None)[0].astype(float)
        return linear, y - basis @ linear

    def residuals(others: Floats) -> Floats:
        return projected(others)[1]

    grid = np.array(list(product(*shape.candidates(x))))
    best = min(grid, key=lambda others: float(np.linalg.norm(residuals(others))))
    found = least_squares(residuals, best, x_scale="jac", ftol=1e-14).x
    return np.append(projected(found)[0], found)
