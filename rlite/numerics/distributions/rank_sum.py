"""The null distribution of the Wilcoxon-Mann-Whitney statistic for samples of m and n."""

from __future__ import annotations

import math

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions.tabulated import Tabulated

_MOST_WORK = 10**8


def masses(m: int, n: int) -> Floats:
    """The chance of each value, from the product of (1 - z^(n + i)) / (1 - z^i) for i up to m.

    The subtractions would ruin floating point, so the counts are exact integers.
    """
    m, n = min(m, n), max(m, n)
    if m * m * n > _MOST_WORK:
        raise RError(
            "the samples are too large for the exact rank sum distribution",
            f"Their sizes are {m} and {n}. Use the normal approximation.",
        )
    half = m * n // 2 + 1
    counts = np.zeros(half + m, dtype=object)
    counts[0] = 1
    for i in range(1, m + 1):
        counts[n + i :] = counts[n + i :] - counts[: -(n + i)]
        rows = counts[: counts.size // i * i].reshape(-1, i)
        np.cumsum(rows, axis=0, out=rows)
    chances = (counts[:half] / math.comb(m + n, m)).astype(np.float64)
    return np.concatenate([chances, chances[: m * n + 1 - half][::-1]])


_FAMILY = Tabulated(masses)
density, cdf, quantile = _FAMILY.density, _FAMILY.cdf, _FAMILY.quantile
