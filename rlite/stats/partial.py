"""One column's part in a fit, with the other columns held fixed."""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.stats.influence import whitened
from rlite.stats.linear_model import LinearFit
from rlite.stats.specification import with_columns


def added_variables(fit: LinearFit) -> tuple[Floats, Floats]:
    """What the other columns leave of each estimated column, and of the response.

    The slope of one on the other is the column's coefficient (Frisch and Waugh, 1933). The first
    is that column of `X (X'WX)^-1`, rescaled, so nothing is fitted again.
    """
    root = fit.solution.covariance_root()
    columns = whitened(fit.design, fit.solution) @ root.T / fit.unscaled_errors**2
    return columns, fit.residuals[:, None] + columns * fit.solution.coefficients


def curvature_statistic(fit: LinearFit, variable: Floats) -> float:
    """The t statistic of a variable's square, if that were added. NaN if the fit has it."""
    larger = with_columns(fit, variable**2)
    return float(larger.coefficient_table()[-1, 2]) if larger.rank > fit.rank else np.nan
