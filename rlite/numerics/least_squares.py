"""Least squares from a triangle: which columns are aliased, and the coefficients of the rest."""

from __future__ import annotations

import sys
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from rlite.errors import RError
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.design import Design
from rlite.numerics.triangles import Triangle

# A column is aliased if the earlier ones leave less than this share of its variation. R's 1e-7,
# of its whole size, drops real columns: a timestamp, or a cubic in the calendar year.
_ALIASED = 1e-11
# It is also aliased if what they leave is no more than the rounding of numbers of 15 digits.
_ROUNDING = 2e-14
_NOISE = 4 * sys.float_info.epsilon


class NotFiniteError(RError):
    """The data hold an infinite or missing value. The caller knows which variable to name."""


class Solution(NamedTuple):
    """The fit of `y - response_shift` on the kept columns of `X - shift`."""

    triangle: Triangle
    kept: Indices
    # The inverse of the kept columns' triangle.
    inverse: Floats
    # The response along each kept column, once that is made orthogonal to those before it.
    effects: Floats
    shifted_coefficients: Floats
    # The coefficients of the kept columns as they were given.
    coefficients: Floats
    residual_sum_of_squares: float
    # The size of each kept column and then of the response, after and before shifting.
    norms: Floats
    raw_norms: Floats

    @property
    def rank(self) -> int:
        return len(self.kept)

    @property
    def shift(self) -> Floats:
        return self.triangle.shift[:-1]

    @property
    def response_shift(self) -> float:
        return float(self.triangle.shift[-1])

    def padded(self, by_kept_column: Floats, filler: float = 0.0) -> Floats:
        """An array with a row for each kept column, given a row for each aliased one too."""
        width = len(self.triangle.shift) - 1
        if self.rank == width:
            return by_kept_column
        full = np.full((width, *by_kept_column.shape[1:]), filler)
        full[self.kept] = by_kept_column
        return full

    def covariance_root(self) -> Floats:
        """`L` such that `L @ L.T` is the inverse of X'WX over the kept columns."""
        root = self.inverse.copy()
        if self.rank:
            root[0] -= self.shift[self.kept] @ self.inverse
        return root

    def null_space(self) -> Floats:
        """For each aliased column, the combination of shifted columns that is zero."""
        r, width = self.triangle.r, len(self.shift)
        aliased = np.setdiff1d(np.arange(width), self.kept)
        orthonormal = r[:, self.kept] @ self.inverse
        combinations = self.padded(-self.inverse @ (orthonormal.T @ r[:, aliased]))
        combinations[aliased, np.arange(len(aliased))] = 1
        return combinations

    def predict(self, design: Design) -> Floats:
        predictions = design.times(self.padded(self.shifted_coefficients), self.shift)
        predictions += self.response_shift
        return predictions

    def residuals(self, design: Design, response: Floats) -> Floats:
        residuals = response - self.response_shift
        for rows, fit in design.products(self.padded(self.shifted_coefficients), self.shift):
            residuals[rows] -= fit
        return residuals

    def unscaled_variances(self, design: Design) -> Floats:
        """`x' (X'WX)^-1 x` for each row `x` of a design."""
        variances = np.empty(design.height)
        for rows, product in design.products(self.padded(self.inverse), self.shift):
            np.einsum("ij,ij->i", product, product, out=variances[rows])
        return variances

    def rounding_noise(self) -> float:
        """The size that the residuals could have from the rounding of the data alone."""
        return float(_NOISE * (self.raw_norms[-1] + abs(self.coefficients) @ self.raw_norms[:-1]))

    def is_exact(self) -> bool:
        noise = self.rounding_noise()
        return self.residual_sum_of_squares <= noise * noise < np.inf


def solve(triangle: Triangle, tolerance: float | None = None) -> Solution:
    """Drop aliased columns from left to right, as R does, and solve for the others.

    A `tolerance` is R's: the share of a column's whole size that the earlier ones must leave.
    """
    r, shift = triangle.r, triangle.shift
    norms = np.hypot.reduce(r, axis=0)
    if not norms.item(norms.argmax()) < np.inf:
        raise NotFiniteError("NA/NaN/Inf in 'x'")
    raw_norms = np.hypot(norms, shift * r.item(0))
    floors = _ALIASED * norms if tolerance is None else tolerance * raw_norms
    width = len(r) - 1
    kept = np.arange(width)
    inverse, singular = lapack.dtrtri(r[:width, :width]) if width else (r[:0, :0], 0)
    if singular or width > triangle.rows or _any_aliased(inverse, floors[:-1], raw_norms[:-1]):
        kept, r, inverse = _without_aliased(triangle, floors, raw_norms)
        columns = np.append(kept, width)
        norms, raw_norms, shift = norms[columns], raw_norms[columns], shift[columns]
    rank = len(kept)
    effects = r[:rank, rank]
    shifted = lapack.dtrtrs(r[:rank, :rank], effects)[0] if rank else effects
    coefficients = shifted.copy()
    if rank:
        coefficients[0] += shift.item(rank) - shift[:rank].dot(shifted)
    residual = r.item(rank, rank) if triangle.rows > rank else 0.0
    return Solution(
        triangle,
        kept,
        inverse,
        effects,
        shifted,
        coefficients,
        residual * residual,
        norms,
        raw_norms,
    )


def _any_aliased(inverse: Floats, floors: Floats, raw_norms: Floats) -> bool:
    """Whether any of some last columns of a triangle's inverse marks its column as aliased.

    Such a column is `(-b, 1) / d`, where `b` fits that column of X on the earlier ones and `d` is
    the size of what is left. So this compares `d` with its floor, plus the rounding in `b`'s sum.
    """
    if not len(floors):
        return False
    sizes = np.abs(inverse)
    own = sizes[len(sizes) - len(floors) :].diagonal()
    doubt = _ROUNDING * raw_norms.dot(sizes) + floors * own
    return not doubt.item(doubt.argmax()) < 1


def _without_aliased(
    triangle: Triangle, floors: Floats, raw_norms: Floats
) -> tuple[Indices, Floats, Floats]:
    """The columns to keep, the triangle of those and the response, and the inverse for those."""
    work, width = triangle.r.copy(), len(triangle.r) - 1
    inverse = np.zeros((width, width))
    kept: list[int] = []
    for column in range(width):
        rank = len(kept)
        left = float(np.hypot.reduce(work[rank : column + 1, column], initial=0.0))
        if rank == triangle.rows or not left:
            continue
        diagonal = -np.copysign(left, work[rank, column])
        candidate = np.append(-inverse[:rank, :rank] @ work[:rank, column], 1) / diagonal
        if _any_aliased(candidate[:, None], floors[[column]], raw_norms[[*kept, column]]):
            continue
        _reflect(work[rank : column + 1, column:], diagonal)
        inverse[: rank + 1, rank] = candidate
        kept.append(column)
    rank = len(kept)
    work[rank, width] = np.hypot.reduce(work[rank:, width], initial=0.0)
    return np.array(kept, dtype=np.intp), work[: rank + 1, [*kept, width]], inverse[:rank, :rank]


def _reflect(rows: Floats, diagonal: float) -> None:
    """The Householder reflection that leaves `diagonal`, then zeros, in the first column."""
    normal = rows[:, 0] / diagonal
    normal[0] -= 1
    rows += np.outer(normal / normal[0], normal @ rows)
    rows[0, 0], rows[1:, 0] = diagonal, 0.0
