"""A factorial fit by term and by cell: projections, cell means and Tukey's comparisons."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence

import numpy as np

from rlite.numerics import compact_qr
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.distributions import tukey
from rlite.numerics.group_sums import group_means
from rlite.numerics.summation import column_totals
from rlite.stats.linear_model import Estimates, LinearFit
from rlite.stats.ties import reflected


def unshifted_effects(fit: Estimates) -> Floats:
    """The response along each orthogonalized column, with the intercept's taken about zero."""
    solution = fit.solution
    effects = solution.effects.copy()
    if fit.has_intercept:
        effects[0] += solution.response_shift / solution.inverse[0, 0]
    return effects


def projection(fit: LinearFit, assign: Sequence[int], terms: Sequence[int]) -> Floats:
    """The part of the fitted values that some terms add, each to the terms before it."""
    solution = fit.solution
    owners = np.asarray(assign)[solution.kept]
    if plain := reflected(fit):
        parts = compact_qr.apply_q(plain.qr, np.eye(fit.observations, fit.rank)) * plain.effects
        by_term = [parts[:, owners == term] @ np.ones(np.sum(owners == term)) for term in terms]
        return column_totals(np.array(by_term))
    shares = np.where(np.isin(owners, terms), unshifted_effects(fit), 0.0)
    return fit.design.times(solution.padded(solution.inverse @ shares), solution.shift)


def is_orthogonal(fit: Estimates) -> bool:
    """Whether the estimated columns are at right angles, so that their order does not matter."""

    triangle = np.abs(np.linalg.inv(fit.solution.covariance_root()))
    return bool(np.triu(triangle, 1).sum() <= math.sqrt(sys.float_info.epsilon) * triangle.trace())


def cell_means(values: Floats, cells: Indices, count: int) -> tuple[Floats, Floats]:
    """The mean and the size of each cell. An empty cell has the mean NaN."""
    sizes = np.bincount(cells, minlength=count)
    return group_means(values, cells, sizes), sizes.astype(float)


def honest_differences(means: Floats, sizes: Floats, fit: Estimates, level: float) -> Floats:
    """Each later mean less each earlier one, with its simultaneous interval and its p-value.

    These are Tukey's, in Kramer's form for groups of unequal size.
    """
    earlier, later = np.triu_indices(len(means), 1)
    differences = means[later] - means[earlier]
    errors = np.sqrt(fit.residual_variance / 2 * (1 / sizes[later] + 1 / sizes[earlier]))
    margins = tukey.quantile(level, len(means), fit.residual_df) * errors
    ranges = np.abs(differences) / errors
    p_values = tukey.cdf(ranges, len(means), fit.residual_df, lower_tail=False)
    return np.column_stack([differences, differences - margins, differences + margins, p_values])
