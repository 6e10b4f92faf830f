"""Cubic splines through given points, held as their values and slopes there."""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from scipy.linalg import solve_banded

from rlite.numerics.arrays import Floats

# At each end, "fmm" has the third derivative of the cubic through the four nearest points
# (Forsythe, Malcolm and Moler, 1977), and "natural" has no curvature.
Ends: TypeAlias = Literal["fmm", "natural"]


class Spline(NamedTuple):
    """Beyond `x`, it goes on as a straight line, or else as the nearest cubic."""

    x: Floats
    y: Floats
    slopes: Floats
    has_straight_tails: bool = False

    def __call__(self, at: Floats, derivative: int = 0) -> Floats:
        x, y, slopes, _ = self
        if len(x) == 1:
            return np.full(len(at), 0.0 if derivative else y[0])
        left = (x.searchsorted(at, side="right") - 1).clip(0, len(x) - 2)
        width, first, second = np.diff(x)[left], slopes[left], slopes[left + 1]
        chord = np.diff(y)[left] / width
        bend, twist = (3 * chord - 2 * first - second) / width, (first + second - 2 * chord)
        powers = np.array([y[left], first, bend, twist / width**2])
        if self.has_straight_tails:
            beyond = at > x[-1]
            powers[2:, beyond | (at < x[0])] = 0
            powers[0, beyond], powers[1, beyond], left[beyond] = y[-1], slopes[-1], len(x) - 1
        polynomial = np.polynomial.polynomial
        return np.asarray(
            polynomial.polyval(at - x[left], polynomial.polyder(powers, derivative), tensor=False)
        )


def cubic_spline(x: Floats, y: Floats, ends: Ends = "fmm") -> Spline:
    """The spline with continuous curvature through points in increasing order of `x`."""
    widths = np.diff(x)
    chords = np.diff(y) / widths
    if len(x) < 3:
        return Spline(x, y, np.full(len(x), chords.sum()), ends == "natural")
    bands, sides = np.zeros((3, len(x))), np.empty(len(x))
    bands[0, 2:], bands[2, :-2] = widths[:-1], widths[1:]
    bands[1, 1:-1] = 2 * (widths[:-1] + widths[1:])
    sides[1:-1] = 3 * (widths[1:] * chords[:-1] + widths[:-1] * chords[1:])
    bands[0, 1] = bands[2, -2] = 1
    for end, nearest in ((0, slice(4)), (-1, slice(-4, None))):
        if ends == "natural":
            bands[1, end], sides[end] = 2, 3 * chords[end]
        else:
            twist = _third_difference(x[nearest], y[nearest])
            bands[1, end], sides[end] = 1, 2 * chords[end] + twist * widths[end] ** 2
    return Spline(x, y, solve_banded((1, 1), bands, sides, check_finite=False), ends == "natural")


def _third_difference(x: Floats, y: Floats) -> float:
    """The leading coefficient of the cubic through four points. For three, it is zero."""
    for order in (1, 2, 3):
        y = np.diff(y) / (x[order:] - x[:-order])
    return float(y.sum())
