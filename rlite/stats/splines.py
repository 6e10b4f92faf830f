"""Bases of splines for regression."""

from typing import NamedTuple

import numpy as np

from rlite.errors import RError, warn
from rlite.numerics.arrays import Floats


class SplineSpace(NamedTuple):
    """Piecewise polynomials that join at `knots`, between two boundary knots."""

    knots: Floats
    boundary: Floats
    degree: int = 3
    intercept: bool = False


def quantile_knots(x: Floats, count: int, boundary: Floats) -> Floats:
    """Knots that split the values between the boundary knots into equal groups."""
    low, high = boundary
    inside = x[(x >= low) & (x <= high)]
    if not count:
        return np.empty(0)
    if not len(inside):
        raise RError("no values of 'x' lie between the boundary knots")
    knots: Floats = np.quantile(inside, np.linspace(0, 1, count + 2)[1:-1])
    for edge in (low, high):
        if (knots == edge).all():
            raise RError("all interior knots match a boundary knot", "Use a smaller 'df'.")
        if (knots == edge).any():
            warn("shoving 'interior' knots matching boundary knots to inside")
            others = knots[knots != edge]
            knots[knots == edge] += (others[np.abs(others - edge).argmin()] - edge) / 8
    return knots


def b_spline_basis(x: Floats, space: SplineSpace, derivative: int = 0) -> Floats:
    """A column for each B-spline. Beyond the boundary the outer polynomials go on."""
    from scipy.interpolate import BSpline

    knots = np.sort(np.append(np.repeat(space.boundary, space.degree + 1), space.knots))
    size = len(knots) - space.degree - 1
    if not (np.isfinite(knots).all() and space.boundary[0] < space.boundary[1]):
        raise RError("invalid knots", "They must be finite, and the boundary knots must differ.")
    selection = np.eye(size)[:, 0 if space.intercept else 1 :]
    return np.asarray(BSpline(knots, selection, space.degree)(x, derivative))


def natural_spline_basis(x: Floats, space: SplineSpace) -> Floats:
    """A basis of the cubic splines that are straight lines beyond the boundary."""
    nearest = x.clip(*space.boundary)
    basis = b_spline_basis(nearest, space)
    beyond = np.abs(x - nearest) > 0
    basis[beyond] += (x - nearest)[beyond, None] * b_spline_basis(nearest[beyond], space, 1)
    curvatures = b_spline_basis(space.boundary, space, 2)
    without_curvature = np.linalg.qr(curvatures.T + 0.0, mode="complete").Q[:, 2:]
    return np.asarray(basis @ without_curvature)
