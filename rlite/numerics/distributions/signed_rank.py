"""The null distribution of Wilcoxon's signed rank statistic for n pairs."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
)
from rlite.numerics.distributions.tabulated import Tabulated

_MOST_PAIRS = 2000


def masses(n: int) -> Floats:
    """The chance of each sum, when each of the ranks 1 to n is counted with chance one half."""
    if n > _MOST_PAIRS:
        raise RError(
            f"the exact signed rank distribution is limited to {_MOST_PAIRS} pairs",
            f"There are {n}. Use the normal approximation.",
        )
    chances = np.zeros(n * (n + 1) // 2 + 1)
    chances[0] = 1.0
    for rank in range(1, n + 1):
        reachable = chances[: rank * (rank + 1) // 2 + 1]
        reachable[rank:] += reachable[:-rank].copy()
        reachable *= 0.5
    return chances


_FAMILY = Tabulated(masses)
density, quantile = _FAMILY.density, _FAMILY.quantile


def cdf(q: Reals, n: Reals, *, lower_tail: bool = True, log: bool = False) -> Floats:
    """As in R, `q` goes to the nearest whole number."""
    return _FAMILY.cdf(np.rint(q + 1e-7), n, lower_tail=lower_tail, log=log)
