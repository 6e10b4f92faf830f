"""What leaving out each row would do to a fit, without fitting again (Belsley et al., 1980).

For a linear model the formulas are exact. For a generalized one they are the first step of the
refit, from its last weighted least squares (Williams, 1987). A row of leverage 1 is fitted
exactly whatever its response, so its scaled measures are NaN.
"""

from __future__ import annotations

import math
from typing import NamedTuple, Protocol

import numpy as np

from rlite.numerics.arrays import Floats, Mask
from rlite.numerics.design import Design
from rlite.numerics.distributions import fisher
from rlite.numerics.least_squares import Solution
from rlite.stats.linear_model import LinearFit


class Cases(NamedTuple):
    """A fit row by row. Both kinds of residual are scaled by the root of the prior weights."""

    design: Design
    solution: Solution
    # The weights of the least squares problem.
    weights: Floats | None
    leverage: Floats
    deviance_residuals: Floats
    pearson_residuals: Floats
    dispersion: float
    dispersion_is_known: bool = False

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def residual_df(self) -> int:
        return self.solution.triangle.rows - self.rank


class HasCases(Protocol):
    def cases(self) -> Cases: ...


def cases_of(fit: LinearFit | HasCases) -> Cases:
    if not isinstance(fit, LinearFit):
        return fit.cases()
    residuals, variance = fit.weighted_residuals, fit.residual_variance
    return Cases(
        fit.design, fit.solution, fit.weights, fit.leverage, residuals, residuals, variance
    )


def standardized(cases: Cases, residuals: Floats) -> Floats:
    """Residuals over their standard errors."""
    return residuals / np.sqrt(cases.dispersion * _unfitted_share(cases))


def predicted_residuals(cases: Cases) -> Floats:
    """The error in predicting each row from the others. Their sum of squares is PRESS."""
    return cases.deviance_residuals / _unfitted_share(cases)


def pooled_sigma(cases: Cases) -> float:
    """The residual standard error with every row, from the deviance."""
    residuals = cases.deviance_residuals
    return float(np.sqrt(residuals.dot(residuals) / cases.residual_df))


def deleted_sigmas(cases: Cases) -> Floats:
    """The residual standard error without each row."""
    residuals = cases.deviance_residuals
    if cases.residual_df < 2:
        return np.full(len(residuals), np.nan)
    own = residuals * predicted_residuals(cases)
    own[cases.leverage == 1] = 0.0
    total = residuals.dot(residuals)
    # Where the other rows lie on the fit, rounding may leave a little less than nothing.
    own[(own > total) & (own < total * (1 + 1e-12))] = total
    sigmas: Floats = np.sqrt((total - own) / (cases.residual_df - 1))
    return sigmas


def studentized_residuals(cases: Cases) -> Floats:
    """The statistic that tests each row as an outlier from the fit to the others."""
    deviance, pearson = cases.deviance_residuals, cases.pearson_residuals
    if pearson is deviance:
        signed_root = deviance / np.sqrt(_unfitted_share(cases))
    else:
        shift = cases.leverage * pearson**2 / _unfitted_share(cases)
        signed_root = np.sign(deviance) * np.sqrt(deviance**2 + shift)
    return signed_root if cases.dispersion_is_known else signed_root / deleted_sigmas(cases)


def cooks_distances(cases: Cases) -> Floats:
    """How far all fitted values move when each row is left out (Cook, 1977)."""
    predicted = cases.pearson_residuals / _unfitted_share(cases)
    return predicted**2 * cases.leverage / (cases.rank * cases.dispersion)


def dffits(cases: Cases) -> Floats:
    """How far each row moves its own fitted value, in standard errors."""
    return predicted_residuals(cases) * np.sqrt(cases.leverage) / deleted_sigmas(cases)


def dfbeta(cases: Cases) -> Floats:
    """How far each row moves each estimated coefficient."""
    pulls = np.where(cases.leverage == 1, 0.0, predicted_residuals(cases))
    if cases.weights is not None:
        pulls *= np.sqrt(cases.weights)
    scores = whitened(cases.design, cases.solution) * pulls[:, None]
    changes: Floats = scores @ cases.solution.covariance_root().T
    return changes


def dfbetas(cases: Cases) -> Floats:
    """How far each row moves each estimated coefficient, in standard errors."""
    errors = np.linalg.norm(cases.solution.covariance_root(), axis=1)
    scaled: Floats = dfbeta(cases) / np.outer(deleted_sigmas(cases), errors)
    return scaled


def covariance_ratios(cases: Cases) -> Floats:
    """The determinant of the coefficients' covariance without each row, over that with it."""
    variance = pooled_sigma(cases) ** 2
    ratios: Floats = (deleted_sigmas(cases) ** 2 / variance) ** cases.rank / _unfitted_share(cases)
    return ratios


def whitened(design: Design, solution: Solution) -> Floats:
    """The estimated columns, made orthonormal under the fit's weights.

    They come from the shifted columns, so a large offset costs no digits. Times the transpose of
    `solution.covariance_root()`, they are `X (X'WX)^-1`.
    """
    result = np.empty((design.height, solution.rank), order="F")
    for rows, product in design.products(solution.padded(solution.inverse), solution.shift):
        result[rows] = product
    return result


def orthonormal_basis(design: Design, solution: Solution, weights: Floats | None) -> Floats:
    """`whitened` with the roots of the weights built in, so that it spans the weighted columns."""
    basis = whitened(design, solution)
    if weights is not None:
        basis *= np.sqrt(weights)[:, None]
    return basis


def residual_envelope(cases: Cases, errors: Floats, rows: Mask, level: float) -> Floats:
    """The middle share of each ordered studentized residual among `rows` (Atkinson, 1985).

    Each row of `errors` is one simulation of standard normal errors.
    """
    basis = orthonormal_basis(cases.design, cases.solution, cases.weights)
    residuals = errors - errors @ basis @ basis.T
    each = (cases._replace(deviance_residuals=e, pearson_residuals=e) for e in residuals)
    ordered = np.array([np.sort(studentized_residuals(one)[rows]) for one in each])
    bounds: Floats = np.quantile(ordered, [(1 - level) / 2, (1 + level) / 2], axis=0)
    return bounds


def influence_table(cases: Cases) -> Floats:
    """DFBETAS, then DFFITS, the covariance ratio, Cook's distance and the leverage."""
    measures = (dfbetas, dffits, covariance_ratios, cooks_distances)
    return np.column_stack([*(measure(cases) for measure in measures), cases.leverage])


def is_influential(table: Floats, rows: int) -> Mask:
    """Which entries of an `influence_table` pass the customary cut-offs."""
    rank = table.shape[1] - 4
    fits, ratios, distances, leverage = table[:, rank:].T
    share = rank / (rows - rank)
    return np.column_stack(
        [
            np.abs(table[:, :rank]) > 1,
            np.abs(fits) > 3 * math.sqrt(share),
            np.abs(1 - ratios) > 3 * share,
            distances > fisher.quantile(0.5, rank, rows - rank),
            leverage > 3 * rank / rows,
        ]
    )


def _unfitted_share(cases: Cases) -> Floats:
    share: Floats = 1 - cases.leverage
    share[share == 0] = np.nan
    return share
