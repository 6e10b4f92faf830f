"""Symmetric distributions on 0, 1, ..., whose probabilities are worked out in full."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    floats,
    quietly,
)
from rlite.numerics.distributions.counts import is_count, last_count
from rlite.numerics.distributions.tails import both_tails, with_ends


class Tabulated:
    """A family given by `masses(*sizes)`, the probabilities for one choice of positive sizes."""

    def __init__(self, masses: Callable[..., Floats]) -> None:
        self._masses = masses

    @quietly
    def density(self, x: Reals, *sizes: Reals, log: bool = False) -> Floats:
        def look_up(x: Floats, masses: Floats) -> Floats:
            inside = is_count(x) & (np.rint(x) < masses.size)
            return np.where(inside, masses[np.where(inside, np.rint(x), 0).astype(np.intp)], 0.0)

        mass = self._by_sizes(look_up, x, sizes)
        return np.log(mass) if log else mass

    @quietly
    def cdf(self, q: Reals, *sizes: Reals, lower_tail: bool = True, log: bool = False) -> Floats:
        def look_up(q: Floats, masses: Floats) -> Floats:
            totals = np.r_[0.0, np.cumsum(masses)]
            at_most = np.clip(last_count(q) + 1, 0, masses.size).astype(np.intp)
            taken = at_most if lower_tail else masses.size - at_most
            tail, rest = totals[taken], totals[masses.size - taken]
            small, large = (np.log(tail), np.log1p(-rest)) if log else (tail, 1 - rest)
            return floats(np.where(tail <= rest, small, large))

        return self._by_sizes(look_up, q, sizes)

    @quietly
    def quantile(
        self, p: Reals, *sizes: Reals, lower_tail: bool = True, log: bool = False
    ) -> Floats:
        def look_up(p: Floats, masses: Floats) -> Floats:
            totals, top = np.cumsum(masses), masses.size - 1.0
            lower, upper = both_tails(p, lower_tail, log)
            from_below = np.searchsorted(totals, lower * (1 - 1e-14))
            from_above = top - np.searchsorted(
                totals, upper * (1 + 1e-14) + 2e-16 * lower_tail, "right"
            )
            x = np.where(lower <= upper, from_below, from_above)
            return with_ends(x, p, 0.0, top, lower_tail, log)

        return self._by_sizes(look_up, p, sizes)

    def _by_sizes(
        self, look_up: Callable[[Floats, Floats], Floats], x: Reals, sizes: tuple[Reals, ...]
    ) -> Floats:
        points, *columns = np.broadcast_arrays(floats(x), *(np.rint(size) for size in sizes))
        rows = np.stack(columns, axis=-1)
        usable = ((rows > 0) & (rows < np.inf)).all(axis=-1) & ~np.isnan(points)
        result = np.full(points.shape, np.nan)
        for row in np.unique(rows[usable], axis=0):
            chosen = usable & (rows == row).all(axis=-1)
            result[chosen] = look_up(points[chosen], self._masses(*map(int, row)))
        return result
