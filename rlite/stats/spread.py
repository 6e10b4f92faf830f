"""Smooths of the centre of y given x, and of its spread on each side (Fox and Weisberg, 2019)."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.stats.generalized_model import GeneralizedFit
from rlite.stats.scoring import Problem
from rlite.stats.smoothing import lowess


class Smoothing(NamedTuple):
    """The settings of a loess curve. With more than one of `fits` it is robust."""

    span: float = 2 / 3
    degree: int = 1
    fits: int = 4
    points: int = 50


class Spread(NamedTuple):
    """A curve, and the typical distance of points below and above it. NaN where there are none."""

    x: Floats
    centre: Floats
    below: Floats
    above: Floats


def smooth_with_spread(x: Floats, y: Floats, smoothing: Smoothing, has_spread: bool) -> Spread:
    """The spread on each side is the root of a local mean of that side's squared residuals."""
    at = np.linspace(x.min(), x.max(), smoothing.points)
    centre, fitted = _smooth(x, y, at, smoothing)
    sides, local_mean = np.full((2, len(at)), np.nan), smoothing._replace(degree=0, fits=1)
    for side, rows in enumerate((y < fitted, y >= fitted) if has_spread else ()):
        if rows.any():
            squares = _smooth(x[rows], (y - fitted)[rows] ** 2, at, local_mean)[0]
            sides[side] = np.sqrt(np.maximum(squares, 0))
    return Spread(at, centre, *sides)


def _smooth(x: Floats, y: Floats, at: Floats, smoothing: Smoothing) -> tuple[Floats, Floats]:
    """The heights at some places and at the data. Where loess cannot be had, they are lowess's."""
    try:
        from rlite.stats.loess import LoessFit, LoessSettings

        settings = LoessSettings(
            smoothing.span,
            smoothing.degree,
            "symmetric" if smoothing.fits > 1 else "gaussian",
            trace_hat="approximate",
            iterations=smoothing.fits,
        )
        fit = LoessFit(x, y, None, settings, quiet=True)
        return fit.predict(at), fit.fitted
    except RError:
        curve = lowess(x, y, smoothing.span, smoothing.fits - 1)
        return np.interp(at, *curve, left=np.nan, right=np.nan), np.interp(x, *curve)


def generalized_parabola(fit: GeneralizedFit, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The mean of `y` along `x`, as a parabola on the scale of a fit's link, with its weights."""
    centre, at = x.mean(), np.linspace(x.min(), x.max(), Smoothing().points)
    design = Design.from_matrix(np.vander(x - centre, 3, increasing=True))
    solution = GeneralizedFit(Problem(design, fit.outcome._replace(y=y), fit.family)).solution
    coefficients = np.nan_to_num(solution.padded(solution.coefficients))
    return at, fit.family.link.mean(np.polyval(coefficients[::-1], at - centre))
