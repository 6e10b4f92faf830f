"""Solving, inverting and factoring square matrices, by the LAPACK routines that R calls."""

import numpy as np
from scipy.linalg import lapack

from rlite.errors import RError
from rlite.numerics.arrays import Floats
from rlite.numerics.summation import total

_DEPENDENT = "Some of its columns are combinations of the others."


def solve(a: Floats, b: Floats, tolerance: float) -> Floats:
    """The `x` of `a x = b`, refused if the reciprocal condition number is below `tolerance`."""
    factors, _, x, zero_pivot = lapack.dgesv(a, b)
    if zero_pivot:
        raise RError(
            f"Lapack routine dgesv: system is exactly singular: U[{zero_pivot},{zero_pivot}] = 0",
            _DEPENDENT,
        )
    if tolerance > 0 and np.isfinite(size := np.linalg.norm(a, 1)):
        reciprocal, _ = lapack.dgecon(factors, float(size))
        if reciprocal < tolerance:
            raise RError(
                f"system is computationally singular: reciprocal condition number = {reciprocal:g}",
                f"{_DEPENDENT[:-1]}, or they are on very different scales.",
            )
    return np.asarray(x)


def solve_triangular(triangle: Floats, b: Floats, upper: bool, transpose: bool = False) -> Floats:
    x, zero_pivot = lapack.dtrtrs(triangle, b, lower=not upper, trans=int(transpose))
    if zero_pivot:
        raise RError(f"singular matrix in 'backsolve'. First zero in diagonal [{zero_pivot}]")
    return np.asarray(x)


def log_determinant(a: Floats) -> tuple[float, int]:
    """The logarithm of the size of the determinant, and its sign."""
    if not a.size:
        return 0.0, 1
    factors, swaps, zero_pivot = lapack.dgetrf(a)
    if zero_pivot:
        return -np.inf, 1
    pivots = np.diagonal(factors)
    flips = np.count_nonzero(swaps != np.arange(len(a))) + np.count_nonzero(pivots < 0)
    return total(np.log(np.abs(pivots))), -1 if flips % 2 else 1


def reciprocal_condition(a: Floats) -> float:
    """An estimate of one over the condition number in the 1-norm."""
    factors, _, zero_pivot = lapack.dgetrf(a)
    return 0.0 if zero_pivot else float(lapack.dgecon(factors, float(np.linalg.norm(a, 1)))[0])


def is_nearly_symmetric(x: Floats, tolerance: float) -> bool:
    """Whether the mean relative difference from the transpose is within a tolerance."""
    differ = (x != x.T) & ~(np.isnan(x) & np.isnan(x.T))
    return bool(np.abs(x - x.T)[differ].sum() <= tolerance * np.abs(x[differ]).sum())


def cholesky(a: Floats) -> Floats:
    """The upper triangle `r` with `r' r = a`."""
    triangle, order = lapack.dpotrf(a)
    if order:
        raise RError(
            f"the leading minor of order {order} is not positive",
            "The matrix is not positive definite.",
        )
    return np.asarray(triangle)


def inverse_from_cholesky(triangle: Floats) -> Floats:
    """The inverse of `r' r`."""
    upper, zero = lapack.dpotri(triangle)
    if zero:
        raise RError(f"element ({zero}, {zero}) is zero, so the inverse cannot be computed")
    return np.asarray(np.triu(upper) + np.triu(upper, 1).T, dtype=np.float64)


def condition_estimate(triangle: Floats) -> float:
    """The 1-norm condition number of an upper triangle, as LINPACK estimates it.

    Solving with a right-hand side of ones, each with the sign that makes the answer grow, gives a
    vector that the inverse stretches about as much as any (Cline, Moler, Stewart and Wilkinson,
    1979).
    """
    if not np.diagonal(triangle).all():
        return np.inf
    y, sign = np.zeros(len(triangle)), 1.0
    for k in range(len(triangle)):
        sign = -np.sign(y[k]) or sign
        gaps = np.array([sign, -sign]) - y[k]
        steps = gaps / triangle[k, k]
        outcomes = y[k + 1 :] + np.outer(steps, triangle[k, k + 1 :])
        best = (np.abs(gaps) + np.abs(outcomes).sum(axis=1)).argmax()
        y[k], y[k + 1 :] = steps[best], outcomes[best]
    z = solve_triangular(triangle, y, upper=True)
    return float(np.abs(triangle).sum(axis=0).max() * np.abs(z).sum() / np.abs(y).sum())
