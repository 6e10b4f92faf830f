"""Tests of a linear model's assumptions, each by a second regression."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.design import Design
from rlite.stats.linear_model import FTest, LinearFit, ratio


def breusch_pagan(residuals: Floats, predictors: Design, studentize: bool) -> tuple[float, int]:
    """The score statistic for a variance that depends on some predictors, and its df.

    Koenker's (1981) studentized form does not assume normal errors.
    """
    excess = residuals**2 / np.mean(residuals**2) - 1
    if not np.isfinite(excess).all():
        raise RError("the fit is exact, so its residuals cannot be tested")
    fit = LinearFit(predictors, excess)
    if fit.rank < 2:
        raise RError(
            "the auxiliary variance regression requires at least an intercept and a regressor"
        )
    variance = float(np.mean(excess**2)) if studentize else 2.0
    return ratio(fit.explained_sum_of_squares, variance), fit.rank - 1


def added_columns_test(fit: LinearFit, larger: LinearFit) -> FTest:
    """The F test of the columns that a larger fit has after those of the first."""
    added = larger.solution.effects[fit.rank :]
    statistic = ratio(ratio(float(added @ added), len(added)), larger.residual_variance)
    return FTest(statistic, len(added), larger.residual_df)


def with_columns(fit: LinearFit, *columns: Floats) -> LinearFit:
    return LinearFit(fit.design.extended(*columns), fit.response, fit.weights, fit.offset)


def reset(fit: LinearFit, variables: Floats, powers: Floats) -> FTest:
    """Ramsey's (1969) test for curvature: do powers of some variables, in rows, add anything?"""
    columns = (variable**power for power in powers for variable in variables)
    return added_columns_test(fit, with_columns(fit, *columns))


def lagged_residuals_fit(fit: LinearFit, order: int) -> LinearFit:
    """The regression of Breusch and Godfrey: residuals on the design and their own past."""
    residuals = fit.residuals
    lags = (np.pad(residuals, (lag, 0))[: len(residuals)] for lag in range(1, order + 1))
    return LinearFit(fit.design.extended(*lags), residuals)


def on_rows(fit: LinearFit, rows: Indices) -> LinearFit:
    """The unweighted fit to some of the rows, in their order."""
    offset = None if fit.offset is None else fit.offset[rows]
    return LinearFit(fit.design.take(rows), fit.response[rows], None, offset)


def goldfeld_quandt(fit: LinearFit, first_end: int, second_start: int) -> FTest:
    """The residual variance of the last rows over that of the first."""
    rows = np.arange(fit.design.height)
    if first_end <= fit.rank or second_start >= len(rows) - fit.rank:
        raise RError("inadmissable breakpoint/too many central observations omitted")
    first, second = on_rows(fit, rows[:first_end]), on_rows(fit, rows[second_start:])
    statistic = ratio(second.residual_variance, first.residual_variance)
    return FTest(statistic, second.residual_df, first.residual_df)
