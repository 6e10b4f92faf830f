"""The shape of a sample, from its central moments."""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats


def standardized_moment(x: Floats, order: int) -> float:
    """The skewness for order 3, and for order 4 the kurtosis, which is 3 for normal data."""
    deviations = x - np.divide(x.sum(), len(x))
    variance = np.divide(deviations @ deviations, len(x))
    return float(np.divide((deviations**order).sum(), len(x)) / variance ** (order / 2))


def jarque_bera(x: Floats) -> float:
    """The distance of skewness and kurtosis from a normal sample's (Jarque and Bera, 1980)."""
    skewness, kurtosis = standardized_moment(x, 3), standardized_moment(x, 4)
    return len(x) / 6 * (skewness**2 + (kurtosis - 3) ** 2 / 4)
