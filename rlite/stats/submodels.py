"""Linear models on some of the columns of a larger one, from its triangle alone."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.least_squares import solve
from rlite.numerics.triangles import Triangle


def ranks_and_deviances(
    triangle: Triangle, column_sets: Iterable[Sequence[int]]
) -> tuple[Floats, Floats]:
    """The rank and the residual sum of squares of the fit on each set of columns."""
    solutions = [solve(triangle.restricted(list(columns))) for columns in column_sets]
    deviances = np.array([solution.residual_sum_of_squares for solution in solutions])
    deviances[[solution.is_exact() for solution in solutions]] = 0
    return np.array([solution.rank for solution in solutions], dtype=float), deviances


def misfit(deviance: Floats, rows: int, variance: float = 0) -> Floats:
    """Minus twice the Gaussian log-likelihood, up to a constant. A `variance` of 0 is unknown.

    With twice the number of coefficients added, this is the AIC, or for a known variance Cp.
    """
    return deviance / variance - rows if variance > 0 else rows * np.log(deviance / rows)
