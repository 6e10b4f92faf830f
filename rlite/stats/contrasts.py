"""Codings of a factor with `n` levels, each as a matrix with one row for each level."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Floats
from rlite.stats.polynomials import orthogonal_polynomials


def treatment(n: int, base: int = 0) -> Floats:
    """Each level against a baseline."""
    return np.delete(np.eye(n), base, axis=1)


def sum_to_zero(n: int) -> Floats:
    """Each level but the last against the mean of all."""
    return np.vstack([np.eye(n - 1), -np.ones(n - 1)])


def helmert(n: int) -> Floats:
    """Each level against the mean of those before it."""
    coding = -np.triu(np.ones((n, n - 1))) + 0.0
    coding[np.arange(1, n), np.arange(n - 1)] = np.arange(1, n)
    return coding


def polynomial(scores: Floats) -> Floats:
    """Linear, quadratic and higher trends over the levels' scores."""
    return orthogonal_polynomials(scores, len(scores) - 1)[0]


def completed(partial: Floats) -> Floats:
    """Some contrasts, then as many more as the levels allow, orthogonal to them and to the mean."""
    given = np.column_stack([np.ones(len(partial)), partial])
    if np.linalg.matrix_rank(given) < given.shape[1]:
        raise RError("singular contrast matrix")
    return np.hstack([partial, np.linalg.qr(given, mode="complete").Q[:, given.shape[1] :]])
