"""Tests on several responses at once, from matrices of sums of squares and products.

Each statistic is a function of the roots of E^-1 H, where H is the hypothesis's matrix and E the
residuals'. The F approximations are those of Rencher (2002), chapter 6.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import fisher
from rlite.stats.factorial import unshifted_effects
from rlite.stats.linear_model import LinearFit


class Approximation(NamedTuple):
    statistic: float
    f: float
    numerator_df: float
    denominator_df: float

    @property
    def p_value(self) -> float:
        return float(fisher.cdf(*self[1:], lower_tail=False))


def residual_products(fits: Sequence[LinearFit]) -> Floats:
    residuals = np.column_stack([fit.weighted_residuals for fit in fits])
    return residuals.T @ residuals


def term_products(fits: Sequence[LinearFit], terms: Sequence[int]) -> dict[int, tuple[int, Floats]]:
    """The df and the matrix that each term adds, given the term of each column."""
    effects = np.column_stack([unshifted_effects(fit) for fit in fits])
    owners = np.asarray(terms)[fits[0].solution.kept]
    parts = {int(term): effects[owners == term] for term in np.unique(owners)}
    return {term: (len(part), part.T @ part) for term, part in parts.items()}


def characteristic_roots(hypothesis: Floats, error: Floats) -> Floats:
    """The eigenvalues of E^-1 H, largest first."""
    scales = np.sqrt(np.outer(error.diagonal(), error.diagonal()))
    rank = np.linalg.matrix_rank(error / scales, tol=1e-10) if scales.all() else 0
    if rank < len(error):
        raise RError(
            f"residuals have rank {rank} < {len(error)}",
            "A response is determined by the others, or there are too few rows.",
        )
    whitener = np.linalg.inv(np.linalg.cholesky(error / scales))
    return np.linalg.eigvalsh(whitener @ (hypothesis / scales) @ whitener.T)[::-1].astype(float)


def generalized_variance(products: Floats, df: float) -> float:
    """The geometric mean of the eigenvalues of the covariance."""
    return float(np.exp(np.linalg.slogdet(products / df)[1] / len(products)))


def pillai(roots: Floats, df: float, residual_df: float) -> Approximation:
    trace, fewer = (roots / (1 + roots)).sum(), min(len(roots), df)
    top, bottom = len(roots) * df, fewer * (residual_df - len(roots) + fewer)
    return Approximation(trace, trace / (fewer - trace) * bottom / top, top, bottom)


def wilks(roots: Floats, df: float, residual_df: float) -> Approximation:
    ratio, top = np.prod(1 / (1 + roots)), len(roots) * df
    spread = len(roots) ** 2 + df**2 - 5
    power = math.sqrt((top**2 - 4) / spread) if spread > 0 else 1.0
    bottom = (residual_df - (len(roots) - df + 1) / 2) * power - (top - 2) / 2
    return Approximation(float(ratio), float(ratio ** (-1 / power) - 1) * bottom / top, top, bottom)


def hotelling_lawley(roots: Floats, df: float, residual_df: float) -> Approximation:
    trace, fewer = roots.sum(), min(len(roots), df)
    top, bottom = len(roots) * df, fewer * (residual_df - len(roots) - 1) + 2
    return Approximation(trace, trace / fewer * bottom / top, top, bottom)


def roy(roots: Floats, df: float, residual_df: float) -> Approximation:
    """The F of this one is an upper bound."""
    top = max(len(roots), df)
    bottom = residual_df - top + df
    return Approximation(roots[0], roots[0] * bottom / top, top, bottom)


TESTS: Mapping[str, Callable[[Floats, float, float], Approximation]] = {
    "Pillai": pillai,
    "Wilks": wilks,
    "Hotelling-Lawley": hotelling_lawley,
    "Roy": roy,
}


def principal_axes(centred: Floats) -> tuple[Floats, Floats]:
    """The spread along each axis, with divisor n, and the axes, whose first entries are >= 0."""
    _, singular, directions = np.linalg.svd(centred, full_matrices=False)
    return singular / np.sqrt(len(centred)), directions.T * np.where(directions[:, 0] < 0, -1, 1)


def canonical_correlations(x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """The cosines of the angles between two column spaces, and the weights that reach them.

    This is the method of Björck and Golub (1973).
    """
    if any(np.linalg.matrix_rank(each) < each.shape[1] for each in (x, y)):
        raise RError("the columns of 'x' or of 'y' are collinear")
    (x_basis, x_triangle), (y_basis, y_triangle) = np.linalg.qr(x), np.linalg.qr(y)
    left, cosines, right = np.linalg.svd(x_basis.T @ y_basis)
    return cosines, np.linalg.solve(x_triangle, left), np.linalg.solve(y_triangle, right.T)
