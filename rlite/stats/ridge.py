"""Ridge regression, for many penalties from one singular value decomposition."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats


class Ridge(NamedTuple):
    """The coefficients are of the scaled predictors, with a column for each penalty."""

    coefficients: Floats
    scales: Floats
    generalized_cross_validation: Floats
    # The penalties of Hoerl, Kennard and Baldwin (1975) and of Lawless and Wang (1976).
    hoerl_kennard_baldwin: float
    lawless_wang: float


def ridge(x: Floats, y: Floats, penalties: Floats, has_intercept: bool) -> Ridge:
    """Fit on predictors scaled to a mean square of 1. With an intercept, both come centred."""
    n, p = x.shape
    scales = np.sqrt(np.mean(x * x, axis=0))
    left, sizes, right = np.linalg.svd(x / scales, full_matrices=False)
    along = left.T @ y
    unexplained = np.sum((y - left @ along) ** 2)
    shrinkage = sizes[:, None] ** 2 / (sizes[:, None] ** 2 + penalties)
    squares = unexplained + along**2 @ (1 - shrinkage) ** 2
    variance = (p - 2) * unexplained / (n - p - has_intercept)
    return Ridge(
        right.T @ (shrinkage * (along / sizes)[:, None]),
        scales,
        squares / (n - shrinkage.sum(axis=0)) ** 2,
        variance / np.sum((along / sizes) ** 2),
        variance * n / np.sum(along**2),
    )
