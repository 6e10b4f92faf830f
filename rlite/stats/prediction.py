"""What a fit says about new rows, beyond their means: term by term, and whether it can tell."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats, Mask
from rlite.numerics.design import Design
from rlite.numerics.least_squares import Solution


class CentredRows(NamedTuple):
    """Rows about the column means of a fit, or about zero if that has no intercept.

    A term is given by which columns are its own.
    """

    rows: Floats
    centre: Floats

    @staticmethod
    def of(rows: Design, fitted: Design) -> CentredRows:
        centre = fitted.to_matrix().mean(axis=0) if fitted.has_intercept else np.zeros(fitted.width)
        return CentredRows(rows.to_matrix() - centre, centre)

    def shares(self, coefficients: Floats, terms: Sequence[Mask]) -> Floats:
        """What each term adds to the prediction at the centre."""
        return self._by_term([self.rows[:, own] @ coefficients[own] for own in terms])

    def unscaled_errors(self, solution: Solution, terms: Sequence[Mask]) -> Floats:
        """The standard errors of the shares, for errors of variance 1."""
        root = solution.padded(solution.covariance_root())
        return self._by_term(
            [np.linalg.norm(self.rows[:, own] @ root[own], axis=1) for own in terms]
        )

    def _by_term(self, columns: list[Floats]) -> Floats:
        return np.reshape(columns, (len(columns), len(self.rows))).T


def not_estimable(solution: Solution, rows: Design, tolerance: float) -> Mask:
    """The rows whose prediction depends on which of the aliased columns was dropped."""
    shifted, null_space = rows.to_matrix() - solution.shift, solution.null_space()
    reach = np.abs(shifted) @ np.abs(null_space) + np.abs(null_space).max(axis=0) * 1e-3
    outside: Mask = (np.abs(shifted @ null_space) > tolerance * reach).any(axis=1)
    return outside
