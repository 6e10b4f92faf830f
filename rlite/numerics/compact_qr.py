"""The QR decomposition in LINPACK's compact form, which R code can take apart.

Below the diagonal lie the Householder vectors. LINPACK scales each so that its first entry, kept
in `leading`, equals LAPACK's factor tau, and LAPACK scales it to start with 1. So LAPACK does the
work, and the vectors are rescaled on the way in and out. A small matrix is instead reflected one
column at a time, as in the textbook, which also gives the last bits that R gets.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from rlite.numerics.arrays import Floats, Indices

# A column is dependent if less than this share of its length is new.
TOLERANCE = 1e-7
_WORK_PER_COLUMN = 64
_FEW_ROWS, _FEW_COLUMNS = 1000, 40


class CompactQR(NamedTuple):
    factors: Floats
    rank: int
    leading: Floats
    # The original position of each column, from 0.
    pivot: Indices


def is_small(rows: int, columns: int) -> bool:
    return rows <= _FEW_ROWS and columns <= _FEW_COLUMNS


def decompose(x: Floats, tolerance: float) -> CompactQR:
    """The decomposition, with columns that depend on earlier ones moved to the end."""
    factors, leading = _householder(x)
    triangle = np.triu(factors[: x.shape[1]])
    pivot, rank = _independent_first(triangle, tolerance)
    if (pivot != np.arange(len(pivot))).any():
        factors, leading = _householder(x[:, pivot])
    return CompactQR(factors, rank, leading, pivot)


def apply_q(qr: CompactQR, y: Floats, transpose: bool = False) -> Floats:
    """The full square Q, or its transpose, times the matrix `y`."""
    count = min(qr.rank, len(qr.factors) - 1)
    if count <= 0 or not y.size:
        return y.copy()
    if is_small(len(y), max(count, y.shape[1])):
        result = np.array(y, dtype=float, order="F")
        for k in range(count) if transpose else reversed(range(count)):
            _reflect(np.append(qr.leading[k], qr.factors[k + 1 :, k]), result[k:])
        return result
    tau = qr.leading[:count]
    vectors = qr.factors[:, :count] / np.where(tau == 0, 1, tau)
    work = _WORK_PER_COLUMN * y.shape[1]
    return np.asarray(lapack.dormqr("L", "T" if transpose else "N", vectors, tau, y, work)[0])


def back_solve(qr: CompactQR, effects: Floats) -> Floats:
    """The coefficients of the independent columns, from the first entries of Q'y."""
    coefficients = effects[: qr.rank].copy()
    for k in reversed(range(qr.rank)):
        coefficients[k] /= qr.factors[k, k]
        if k:
            coefficients[:k] = blas.daxpy(qr.factors[:k, k], coefficients[:k], a=-coefficients[k])
    return coefficients


def _reflect(normal: Floats, columns: Floats) -> None:
    """Reflect each column in place. `normal` is scaled as LINPACK has it."""
    for column in columns.T if normal[0] else ():
        column[:] = blas.daxpy(normal, column, a=-blas.ddot(normal, column) / normal[0])


def _column_by_column(x: Floats) -> tuple[Floats, Floats]:
    factors, leading = np.array(x, dtype=float, order="F"), np.zeros(x.shape[1])
    for k in range(min(len(x) - 1, x.shape[1])):
        column = factors[k:, k]
        if size := blas.dnrm2(column) * (-1 if column[0] < 0 else 1):
            column *= 1 / size
            column[0] += 1
            _reflect(column, factors[k:, k + 1 :])
            leading[k], column[0] = column[0], -size
    return factors, leading


def _householder(x: Floats) -> tuple[Floats, Floats]:
    rows, columns = x.shape
    if not x.size:
        return x, np.zeros(columns)
    factors, leading = _column_by_column(x) if is_small(rows, columns) else _by_lapack(x)
    leading[rows - 1 :] = np.abs(factors[-1, rows - 1 :])
    return factors, leading


def _by_lapack(x: Floats) -> tuple[Floats, Floats]:
    rows, columns = x.shape
    factors, tau, _, _ = lapack.dgeqrf(x, lwork=_WORK_PER_COLUMN * columns)
    for k in range(min(rows - 1, columns)):
        # LAPACK leaves alone a column that is already zero below the diagonal; LINPACK flips it.
        if tau[k] == 0 and factors[k, k] != 0:
            tau[k] = 2
            factors[k, k:] = 0 - factors[k, k:]
        factors[k + 1 :, k] *= tau[k]
    return factors, np.pad(tau, (0, columns - len(tau)))


def _independent_first(triangle: Floats, tolerance: float) -> tuple[Indices, int]:
    """Goes left to right, and sets a column aside if next to none of it is new."""
    height, width = triangle.shape
    needed = tolerance * np.linalg.norm(triangle, axis=0)
    if (np.abs(np.diagonal(triangle)) > needed[:height]).all():
        return np.arange(width), height
    basis, rank = np.empty((height, height)), 0
    set_aside = np.zeros(width, dtype=bool)
    for at, column in enumerate(triangle.T):
        if rank == height:
            break
        for _ in range(2):  # The second pass removes what rounding left in the first.
            column = column - basis[:rank] @ column @ basis[:rank]
        size = np.linalg.norm(column)
        if size > needed[at]:
            basis[rank] = column / size
            rank += 1
        else:
            set_aside[at] = True
    return np.argsort(set_aside, kind="stable"), rank
