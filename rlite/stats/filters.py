"""Linear filters of a series."""

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Floats


def moving_sums(x: Floats, weights: Floats, centred: bool, circular: bool) -> Floats:
    """Weighted sums of past values, or of values on both sides; NaN where they run out."""
    ahead = len(weights) // 2 if centred else 0
    padding = (len(weights) - 1 - ahead, ahead)
    padded = np.pad(x, padding, "wrap") if circular else np.pad(x, padding, constant_values=np.nan)
    return np.convolve(padded, weights, "valid").astype(np.float64, copy=False)


def seasonal_decomposition(
    x: Floats, period: int, multiplicative: bool
) -> tuple[Floats, Floats, Floats]:
    """A repeating season, a moving average over one period, and what those two leave."""
    without = np.divide if multiplicative else np.subtract
    weights = np.ones(period) if period % 2 else np.array([0.5, *np.ones(period - 1), 0.5])
    trend = moving_sums(x, weights / period, centred=True, circular=False)
    figure = np.array([np.nanmean(without(x, trend)[at::period]) for at in range(period)])
    seasonal = np.resize(without(figure, figure.mean()), len(x))
    return seasonal, trend, without(without(x, seasonal), trend)


def autoregression(x: Floats, weights: Floats, before: Floats) -> Floats:
    """Each value plus a weighted sum of the results so far. `before` runs back from the start.

    That is a triangular system with a few bands, which LAPACK solves in one pass.
    """
    from scipy.linalg import lapack

    order = len(weights)
    shocks = x.copy()
    shocks[:order] += np.correlate(np.pad(weights, (0, order - 1)), before)[: len(x)]
    bands = np.tile(np.append(1.0, -weights), (len(x), 1)).T
    return np.asarray(lapack.dtbtrs(bands, shocks[:, np.newaxis], uplo="L", diag="U")[0]).ravel()


def settling_time(weights: Floats) -> int:
    """The steps in which an autoregression forgets all but exp(-6) of where it started."""
    decay = np.abs(np.roots([1, *-weights])).max(initial=0)
    if decay >= 1:
        raise RError("'ar' part of model is not stationary")
    return int(np.ceil(-6 / np.log(decay))) if decay else 0
