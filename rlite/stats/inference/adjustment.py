"""Adjustments of p-values for the number of tests made."""

from typing import Literal, TypeAlias

import numpy as np

from rlite.numerics.arrays import Floats

Adjustment: TypeAlias = Literal[
    "holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none"
]


def adjust_p_values(p_values: Floats, method: Adjustment, tests: int | None = None) -> Floats:
    """Adjust p-values that are among so many `tests`. A NaN stays, and is not a test."""
    known = np.flatnonzero(~np.isnan(p_values))
    n = len(known) if tests is None else tests
    if n <= 1 or method == "none":
        return p_values
    order = known[p_values[known].argsort()]
    adjusted = p_values.copy()
    adjusted[order] = np.minimum(_adjust_sorted(p_values[order], method, n), 1)
    return adjusted


def _adjust_sorted(p: Floats, method: Adjustment, n: int) -> Floats:
    rank = np.arange(1, len(p) + 1)
    match method:
        case "bonferroni":
            return n * p
        case "holm":
            return np.maximum.accumulate((n + 1 - rank) * p)
        case "hochberg":
            return _least_from_here((n + 1 - rank) * p)
        case "hommel":
            return _hommel(np.append(p, np.ones(n - len(p))))[: len(p)]
        case "BY":
            return _least_from_here((1 / np.arange(1, n + 1)).sum() * n / rank * p)
        case _:
            return _least_from_here(n / rank * p)


def _least_from_here(values: Floats) -> Floats:
    return np.minimum.accumulate(values[::-1])[::-1]


def _hommel(p: Floats) -> Floats:
    """For each hypothesis, the largest Simes p-value of a set that holds it (Wright, 1992)."""
    adjusted = p.copy()
    for size in range(2, len(p) + 1):
        simes = (size * p[-size:] / np.arange(1, size + 1)).min()
        np.maximum(adjusted, np.minimum(size * p, simes), out=adjusted)
    return adjusted
