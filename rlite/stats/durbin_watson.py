"""The test of Durbin and Watson (1950) for serial correlation in residuals.

Its distribution depends on the design, here given as an orthonormal `basis`.
"""

from __future__ import annotations

import math

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import normal
from rlite.numerics.random.sampling import with_replacement
from rlite.numerics.random.stream import RandomStream
from rlite.stats.influence import whitened
from rlite.stats.linear_model import LinearFit

# The trapezoid rule in u, for an integral over t = sinh(u), converges geometrically.
_STEP = 0.025
_NODES = np.arange(0, 60, _STEP)
# Simulated residuals are made about this many at a time.
_BATCH = 1_000_000


def statistic(residuals: Floats, lag: int = 1) -> Floats:
    """For one series, or for each row of a matrix."""
    changes = residuals[..., lag:] - residuals[..., :-lag]
    ratio: Floats = (changes**2).sum(axis=-1) / (residuals**2).sum(axis=-1)
    return ratio


def exact_tails(observed: float, basis: Floats) -> tuple[float, float]:
    """The chances of a smaller and of a larger statistic, under independent normal errors."""
    complement = np.linalg.qr(basis, mode="complete")[0][:, basis.shape[1] :]
    weights = np.linalg.svd(np.diff(complement, axis=0), compute_uv=False) ** 2
    weights = np.pad(weights, (0, complement.shape[1] - len(weights))) - observed
    return chance_negative(weights), chance_negative(-weights)


def normal_tails(observed: float, basis: Floats) -> tuple[float, float]:
    """The same from the statistic's exact mean and variance."""
    rows, df = len(basis), len(basis) - basis.shape[1]
    first = np.diff(basis, axis=0)
    second = np.diff(first, axis=0, prepend=0, append=0)
    trace = 2 * (rows - 1) - (first**2).sum()
    square_trace = 2 * (3 * rows - 4) - 2 * (second**2).sum() + ((first.T @ first) ** 2).sum()
    variance = 2 * (square_trace - trace**2 / df) / (df * (df + 2))
    z = (observed - trace / df) / np.sqrt(variance)
    return float(normal.cdf(z)), float(normal.cdf(-z))


def chance_negative(weights: Floats) -> float:
    """The chance that a weighted sum of squared standard normals is below zero.

    This inverts the moment generating function along a line through its saddle point, where the
    integrand hardly oscillates, so a tiny chance keeps its relative accuracy (Rice, 1980).
    """
    if not weights.min() < 0 < weights.max():
        return float(weights.min() < 0)
    # Any point between the two poles gives the same integral, so a coarse search will do.
    points = np.linspace(0, 1, 202)[1:-1] / (2 * weights.min())
    heights = -np.log1p(-2 * np.outer(points, weights)).sum(axis=1) / 2 - np.log(-points)
    saddle = points[heights.argmin()]
    width = 1 / math.sqrt(2 * ((weights / (1 - 2 * saddle * weights)) ** 2).sum() + saddle**-2)
    line = saddle + 1j * width * np.sinh(_NODES)
    generating = np.exp(-np.log(1 - 2 * np.outer(line, weights)).sum(axis=1) / 2)
    terms = (generating / -line).real * width * np.cosh(_NODES)
    return min(float((terms.sum() - terms[0] / 2) * _STEP / math.pi), 1.0)


def simulated_statistics(
    stream: RandomStream, fit: LinearFit, method: str, reps: int, lags: int
) -> Floats:
    """The statistic at each lag, for each of many sets of independent errors."""
    plain = fit if fit.weights is None else LinearFit(fit.design, fit.response)
    basis, rows = whitened(plain.design, plain.solution), fit.design.height
    statistics, step = np.empty((reps, lags)), _BATCH // rows + 1
    for start in range(0, reps, step):
        count = rows * min(step, reps - start)
        if method == "normal":
            errors = stream.normals(count).reshape(-1, rows)
        else:
            errors = fit.residuals[with_replacement(stream, rows, count)].reshape(-1, rows)
        errors = errors - errors @ basis @ basis.T
        for lag in range(lags):
            statistics[start : start + step, lag] = statistic(errors, lag + 1)
    return statistics
