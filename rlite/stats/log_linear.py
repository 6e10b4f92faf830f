"""Hierarchical log-linear models, by iterative proportional fitting (Haberman, 1972)."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np

from rlite.numerics.arrays import Floats

Axes: TypeAlias = tuple[int, ...]


class ProportionalFit(NamedTuple):
    expected: Floats
    rounds: int
    # The largest gap between a fitted and an observed margin in the last round.
    deviation: float


def fit_margins(
    counts: Floats, margins: Sequence[Axes], start: Floats, tolerance: float, most_rounds: int
) -> ProportionalFit:
    """Scale `start` to each margin in turn, until all agree with those of the counts."""
    summed = [_others(margin, counts.ndim) for margin in margins]
    targets = [counts.sum(axes, keepdims=True) for axes in summed]
    expected, rounds, deviation = start, 0, np.inf
    while rounds < most_rounds and not deviation < tolerance:
        rounds, deviation = rounds + 1, 0.0
        for axes, target in zip(summed, targets, strict=True):
            totals = expected.sum(axes, keepdims=True)
            deviation = max(deviation, float(np.abs(totals - target).max()))
            expected = np.where(totals > 0, expected * target / totals, 0.0)
    return ProportionalFit(expected, rounds, deviation)


def implied_terms(margins: Sequence[Axes]) -> list[Axes]:
    """Every subset of a margin, the empty one first and then by size."""
    subsets = {
        subset
        for margin in margins
        for size in range(len(margin) + 1)
        for subset in combinations(sorted(margin), size)
    }
    return sorted(subsets, key=lambda subset: (len(subset), subset[::-1]))


def term_effects(expected: Floats, terms: Sequence[Axes]) -> list[Floats]:
    """The parameters of each term, which sum to zero along each of its axes."""
    rest, effects = np.log(expected), []
    for term in terms:
        means = rest.mean(_others(term, rest.ndim), keepdims=True)
        rest = rest - means
        effects.append(means.reshape([expected.shape[axis] for axis in term]))
    return effects


def _others(axes: Axes, count: int) -> Axes:
    return tuple(axis for axis in range(count) if axis not in axes)
