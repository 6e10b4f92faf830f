"""A factorial fit by term and by cell: projections, cell means and Tukey's comparisons."""

from __future__ import annotations

import math
import sys

import numpy as np

from rlite.numerics.arrays import Floats, Indices, Mask
from rlite.numerics.distributions import tukey
from rlite.stats.linear_model import Estimates, LinearFit


def unshifted_effects(fit: Estimates) -> Floats:
    """The response along each orthogonalized column, with the intercept's taken about zero."""
    solution = fit.solution
    effects = solution.effects.copy()
    if fit.has_intercept:
        effects[0] += solution.response_shift / solution.inverse[0, 0]
    return effects


def projection(fit: LinearFit, columns: Mask) -> Floats:
    """The part of the fitted values that some columns add to the columns before them."""
    solution = fit.solution
    shares = np.where(columns[solution.kept], unshifted_effects(fit), 0.0)
    return fit.design.times(solution.padded(solution.inverse @ shares), solution.shift)


def is_orthogonal(fit: Estimates) -> bool:
    """Whether the estimated columns are at right angles, so that their order does not matter."""

    triangle = np.abs(np.linalg.inv(fit.solution.covariance_root()))
    return bool(np.triu(triangle, 1).sum() <= math.sqrt(sys.float_info.epsilon) * triangle.trace())


def cell_means(values: Floats, cells: Indices, count: int) -> tuple[Floats, Floats]:
    """The mean and the size of each cell. An empty cell has the mean NaN."""
    sizes = np.bincount(cells, minlength=count).astype(float)
    return np.bincount(cells, values, minlength=count) / sizes, sizes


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
