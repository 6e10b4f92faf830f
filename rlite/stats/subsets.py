"""The best subsets of predictors of each size (Miller, 2002), from the triangle of `[X y]` alone.

In a triangle, the residual sum of squares of the first k columns is the sum of the squares of
the last column from row k on. So each order of the columns gives one subset of every size.
"""

from __future__ import annotations

import math
from bisect import insort
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from rlite.numerics.arrays import Floats
from rlite.stats.linear_model import Estimates


class Subset(NamedTuple):
    residual_sum_of_squares: float
    columns: tuple[int, ...]


class Ordering(NamedTuple):
    """Some linearly independent columns, and the triangle of those and the response."""

    columns: tuple[int, ...]
    r: Floats

    def rearranged(self, places: Sequence[int]) -> Ordering:
        r = np.triu(lapack.dgeqrf(self.r[:, [*places, -1]])[0][: len(places) + 1])
        return Ordering(tuple(self.columns[at] for at in places), r)

    def moved(self, source: int, target: int) -> Ordering:
        places = list(range(len(self.columns)))
        places.insert(target, places.pop(source))
        return self.rearranged(places)

    def nested_sums(self) -> list[float]:
        """The residual sum of squares of no column, of the first, of the first two, and so on."""
        sums: list[float] = np.cumsum(self.r[::-1, -1] ** 2)[::-1].tolist()
        return sums

    def losses(self, size: int) -> Floats:
        """What dropping each of the first `size` columns adds to their residual sum of squares."""
        inverse = lapack.dtrtri(self.r[:size, :size])[0]
        losses: Floats = (inverse @ self.r[:size, -1]) ** 2 / (inverse * inverse).sum(axis=1)
        return losses

    def gains(self, size: int) -> Floats:
        """What each later column would explain if it joined the first `size`."""
        rest, response = self.r[size:, size:-1], self.r[size:, -1]
        gains: Floats = (response @ rest) ** 2 / (rest * rest).sum(axis=0)
        return gains


class Leaders:
    """The `count` best subsets yet seen of each size. All hold the first `forced` columns."""

    def __init__(self, forced: int, largest: int, count: int) -> None:
        self.forced, self.largest, self.count = forced, largest, count
        self.by_size: list[list[Subset]] = [[] for _ in range(largest + 1)]
        # What a subset of each size must beat.
        self.bounds = [math.inf] * (largest + 1)

    def offer(self, squares: float, columns: Sequence[int]) -> None:
        size = len(columns)
        if not (self.forced < size <= self.largest and squares < self.bounds[size]):
            return
        known, subset = self.by_size[size], Subset(squares, tuple(sorted(columns)))
        if all(subset.columns != other.columns for other in known):
            insort(known, subset)
            del known[self.count :]
            if len(known) == self.count:
                self.bounds[size] = known[-1].residual_sum_of_squares

    def offer_nested(self, order: Ordering, smallest: int = 0) -> None:
        for size, squares in enumerate(order.nested_sums()[smallest : self.largest + 1], smallest):
            self.offer(squares, order.columns[:size])

    def with_best_next(self, order: Ordering, size: int) -> Ordering:
        """Offer the first `size` columns with each later one, and put the best of those next."""
        gains, squares = order.gains(size), order.nested_sums()[size]
        for column, gain in zip(order.columns[size:], gains.tolist(), strict=True):
            self.offer(max(squares - gain, 0.0), (*order.columns[:size], column))
        return order.moved(size + int(gains.argmax()), size)


def _exhaustive(leaders: Leaders, order: Ordering, fixed: int | None = None) -> None:
    """Branch on the first free column to drop, and bound by the fit of all that are left.

    Putting the most useful columns first makes the large branches the ones that are cut (Hofmann,
    Gatu and Kontoghiorghes, 2007).
    """
    fixed, width = leaders.forced if fixed is None else fixed, len(order.columns)
    losses = order.losses(width)
    places = [*range(fixed), *(fixed + np.argsort(-losses[fixed:], kind="stable")).tolist()]
    order, floors = order.rearranged(places), losses[places] + order.r[-1, -1] ** 2
    leaders.offer_nested(order, fixed + 1)
    for dropped in reversed(range(fixed, min(width - 1, leaders.largest))):
        if floors[dropped] < max(leaders.bounds[dropped + 1 : width]):
            rest = order.rearranged([at for at in range(width) if at != dropped])
            _exhaustive(leaders, rest, dropped)


def _forward(leaders: Leaders, order: Ordering) -> None:
    for size in range(leaders.forced, leaders.largest):
        order = leaders.with_best_next(order, size)


def _backward(leaders: Leaders, order: Ordering) -> None:
    for size in range(len(order.columns), leaders.forced, -1):
        leaders.offer(order.nested_sums()[size], order.columns[:size])
        weakest = leaders.forced + int(order.losses(size)[leaders.forced :].argmin())
        order = order.moved(weakest, size - 1)


def _replacing(leaders: Leaders, order: Ordering) -> None:
    """Forward selection, which after each step swaps columns in and out while that helps."""
    for size in range(leaders.forced, leaders.largest):
        order, before = leaders.with_best_next(order, size), math.inf
        while (squares := order.nested_sums()[size + 1]) < before * (1 - 1e-12):
            before = squares
            for _ in range(leaders.forced, size + 1):
                order = leaders.with_best_next(order.moved(leaders.forced, size), size)


SEARCHES: Mapping[str, Callable[[Leaders, Ordering], None]] = {
    "exhaustive": _exhaustive,
    "forward": _forward,
    "backward": _backward,
    "seqrep": _replacing,
}


def best_subsets(
    order: Ordering, method: str, forced: int, largest: int, count: int
) -> list[Subset]:
    """Up to `count` subsets of each size beyond the `forced` columns, smallest and best first."""
    leaders = Leaders(forced, min(largest, len(order.columns)), count)
    SEARCHES[method](leaders, order)
    return [subset for subsets in leaders.by_size for subset in subsets]


def criteria(subsets: Sequence[Subset], total: float, full: Estimates) -> dict[str, Floats]:
    """R-squared, the residual sum of squares, adjusted R-squared, Mallows' Cp and the BIC."""
    squares = np.array([subset.residual_sum_of_squares for subset in subsets])
    sizes, share = np.array([len(subset.columns) for subset in subsets]), squares / total
    rows = full.observations
    # The full model's Cp is a whole number, and prints as one only if no rounding comes into it.
    scaled = np.where(sizes == full.rank, full.residual_df, squares / full.residual_variance)
    return {
        "rsq": 1 - share,
        "rss": squares,
        "adjr2": 1 - share * (rows - full.has_intercept) / (rows - sizes),
        "cp": scaled - rows + 2 * sizes,
        "bic": rows * np.log(share) + sizes * math.log(rows),
    }
