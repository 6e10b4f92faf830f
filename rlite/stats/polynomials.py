"""Polynomials that are orthonormal over given points, by their three-term recurrence."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlite.numerics import compact_qr
from rlite.numerics.arrays import Floats
from rlite.numerics.summation import column_totals, mean

_ROUNDING = 1e-14


class Recurrence(NamedTuple):
    """`p[k+1] = (x - centres[k]) p[k] - squared_norms[k+1] / squared_norms[k] p[k-1]`.

    `squared_norms` starts with a 1 for `p[-1] = 0`, and then has that of `p[0] = 1`.
    """

    centres: Floats
    squared_norms: Floats

    def evaluate(self, x: Floats) -> Floats:
        """The normalised polynomials of degree 1 and up, as columns."""
        basis = np.empty((len(x), len(self.centres)), order="F")
        previous, current = np.zeros(len(x)), np.ones(len(x))
        for k, centre in enumerate(self.centres):
            decay = self.squared_norms[k + 1] / self.squared_norms[k]
            previous, current = current, (x - centre) * current - decay * previous
            basis[:, k] = current / np.sqrt(self.squared_norms[k + 2])
        return basis


def orthogonal_polynomials(x: Floats, degree: int) -> tuple[Floats, Recurrence]:
    """The basis at `x`, and the recurrence that extends it to other points.

    This is the Lanczos process, orthogonalised again at each step so that high degrees hold.
    """
    middle = x.mean()
    centred = x - middle
    basis = np.empty((len(x), degree + 1), order="F")
    basis[:, 0] = 1 / np.sqrt(len(x))
    centres, squared_norms = np.empty(degree), [1.0, float(len(x))]
    for k in range(degree):
        earlier, column = basis[:, : k + 1], centred * basis[:, k]
        centres[k] = middle + column @ basis[:, k]
        for _ in range(2):
            column -= earlier @ (column @ earlier)
        growth = column @ column
        squared_norms.append(squared_norms[-1] * growth)
        basis[:, k + 1] = column / np.sqrt(growth)
    return _with_plain_zeros(basis, x)[:, 1:], Recurrence(centres, np.array(squared_norms))


def _with_plain_zeros(basis: Floats, x: Floats) -> Floats:
    """The same basis with R's rounding error where it should be zero, as at a middle level.

    That error decides how R prints the whole matrix. It comes from decomposing the powers of `x`.
    """
    if not compact_qr.is_small(*basis.shape) or np.abs(basis).min() > _ROUNDING:
        return basis
    qr = compact_qr.decompose((x - mean(x))[:, None] ** np.arange(basis.shape[1]), 0.0)
    plain = compact_qr.apply_q(qr, np.eye(*basis.shape) * qr.factors.diagonal())
    plain /= np.sqrt(column_totals(plain**2))
    return plain if np.abs(plain - basis).max() < _ROUNDING else basis
