"""Rows that stand apart: outliers, alone or in a block, and rows that steer the fit.

Outliers that lie together pull the fit towards themselves and inflate its standard error, so no
one of them looks unusual. The search therefore starts from the three quarters of the rows that
fit best (Rousseeuw and Van Driessen, 2006), and lets in every row that those can predict (Hadi
and Simonoff, 1993). Single outliers are then tested one after another.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from rlite.numerics.arrays import Floats, Mask
from rlite.numerics.design import Design
from rlite.numerics.distributions import beta, student
from rlite.stats.findings.problem import Problem, sample_of_rows
from rlite.stats.first_course import standard_units
from rlite.stats.influence import cases_of, cooks_distances, studentized_residuals
from rlite.stats.linear_model import LinearFit

_LEVEL = 0.01
# Rows chosen for their good fit understate the scatter, so a block needs stronger evidence.
_BLOCK_LEVEL = 0.0005
_CORE_SHARE = 0.75
_FEWEST_FOR_BLOCKS, _SEARCHED_ROWS, _WIDEST_FOR_BLOCKS = 16, 2000, 100
_CONCENTRATIONS, _MOST_STEPS = 3, 10
_SHARE_OF_SSE, _HUGE_T, _CLEAR_MARGIN = 0.02, 10, 1.5
_HIGH_LEVERAGE, _LEVERAGE_IN_A_TAIL, _SKEWED = 0.9, 0.99, 0.5


def outliers(problem: Problem, fit: LinearFit) -> Mask:
    """The rows that the others fail to predict, if there is both evidence and size."""
    aside, is_large = _block(problem, fit.rank), problem.height > _SEARCHED_ROWS
    for _ in range(_MOST_STEPS):
        rest = _fit_without(problem, aside, fit.rank) if aside.any() else fit
        if rest.is_exact or rest.residual_df < 3:
            break
        sizes = np.nan_to_num(np.abs(studentized_residuals(cases_of(rest))), posinf=np.inf)
        beyond = sizes > _critical_t(_LEVEL, problem.height, rest.residual_df - 1)
        # A gross outlier drags the fit away from sound rows, so the worst go first.
        worst = beyond & ~aside & (sizes >= sizes.max() * (0.5 if is_large else 1))
        aside = aside | worst
        # Among many rows, taking out mild outliers hardly changes how the others look.
        if not worst.any() or (is_large and np.array_equal(worst, beyond)):
            break
    if not aside.any():
        return aside
    rest = _fit_without(problem, aside, fit.rank)
    share = 1 - rest.residual_sum_of_squares / fit.residual_sum_of_squares
    matters = share >= _SHARE_OF_SSE
    return aside if matters else _surprising(problem, rest, aside, _HUGE_T)


def stand_clear(problem: Problem, aside: Mask) -> bool:
    """Whether a gap parts these rows from the rest, as it does not the end of a curve."""
    misses = np.abs(_scaled_residuals(problem, problem.reweighted(np.where(aside, 0.0, 1.0)).fit()))
    return bool(misses[aside].min() > _CLEAR_MARGIN * misses[~aside].max())


def beyond_doubt(problem: Problem, aside: Mask, rank: int) -> Mask:
    """Which of these rows are outliers even if the weights, being estimates, are well off."""
    rest = _fit_without(problem, aside, rank)
    limit = _CLEAR_MARGIN * _critical_t(_LEVEL, problem.height, rest.residual_df)
    return _surprising(problem, rest, aside, limit)


def _block(problem: Problem, rank: int) -> Mask:
    n, aside = problem.height, np.zeros(problem.height, dtype=bool)
    if n < max(_FEWEST_FOR_BLOCKS, 5 * rank) or problem.design.width > _WIDEST_FOR_BLOCKS:
        return aside
    rows = sample_of_rows(n, _SEARCHED_ROWS)
    searched = problem if len(rows) == n else problem.take(rows)
    cores = [_concentrated(searched, start, rank) for start in _starts(searched)]
    _, outside = min(cores, key=lambda core: core[0])
    # A response that is mostly one value is not normal, but its other values are no outliers.
    if not np.ptp(searched.response[~outside]):
        return aside
    outside = _unpredictable(searched, outside, rank, n)
    if len(rows) < n and outside.any():
        aside[:] = True
        aside[rows] = outside
        return _unpredictable(problem, aside, rank, n)
    return outside if len(rows) == n else aside


def _starts(problem: Problem) -> Iterator[Mask]:
    """Rows to leave out at first: none, the outer values of y, and those of the predictors."""
    yield np.zeros(problem.height, dtype=bool)
    yield _largest(_distances(problem.response))
    if problem.predictors:
        yield _largest(np.max([_distances(x) for x in problem.predictors.values()], axis=0))


def _distances(x: Floats) -> Floats:
    distances: Floats = np.abs(x - np.median(x))
    return distances / (distances.mean() or 1)


def _largest(sizes: Floats) -> Mask:
    marked = np.zeros(len(sizes), dtype=bool)
    marked[np.argsort(sizes)[round(_CORE_SHARE * len(sizes)) :]] = True
    return marked


def _concentrated(problem: Problem, aside: Mask, rank: int) -> tuple[float, Mask]:
    """Refit to the rows that fit best. Gives their sum of squares, and the other rows."""
    for _ in range(_CONCENTRATIONS):
        squares = _scaled_residuals(problem, _fit_without(problem, aside, rank)) ** 2
        aside = _largest(squares)
    return float(squares[~aside].sum()), aside


def _unpredictable(problem: Problem, aside: Mask, rank: int, tests: int) -> Mask:
    """What is left aside once each row that the others predict has been let back in."""
    while aside.any():
        rest = _fit_without(problem, aside, rank)
        limit = _critical_t(_BLOCK_LEVEL, tests, int((~aside).sum()) - rank)
        still = _surprising(problem, rest, aside, limit)
        if np.array_equal(still, aside):
            break
        aside = still
    return aside


def _fit_without(problem: Problem, aside: Mask, rank: int) -> LinearFit:
    fit = problem.reweighted(np.where(aside, 0.0, 1.0)).fit()
    # If a whole group is aside, a trace of weight keeps its coefficient, with a vast error.
    return fit if fit.rank == rank else problem.reweighted(np.where(aside, 1e-12, 1.0)).fit()


def _scaled_residuals(problem: Problem, fit: LinearFit) -> Floats:
    return fit.residuals if problem.weights is None else fit.residuals * np.sqrt(problem.weights)


def _surprising(problem: Problem, fit: LinearFit, unused: Mask, limit: float) -> Mask:
    """Which of the rows that a fit did not use it misses by a t statistic beyond `limit`."""
    reach = limit * max(fit.sigma, fit.solution.rounding_noise())
    # The error of the fit itself only widens the reach, so few rows need theirs worked out.
    surprising = unused & (np.abs(_scaled_residuals(problem, fit)) > reach)
    rows = np.flatnonzero(surprising)
    variances = fit.solution.unscaled_variances(problem.design.take(rows))
    variances += 1 if problem.weights is None else 1 / problem.weights[rows]
    surprising[rows] = np.abs(fit.residuals[rows]) > reach * np.sqrt(variances)
    return surprising


def _critical_t(level: float, tests: int, df: int) -> float:
    """The two-sided critical value, with Bonferroni's allowance for the number of tests."""
    return -float(student.quantile(level / (2 * tests), df))


def pulling_rows(fit: LinearFit) -> Mask:
    """Rows with a Cook's distance of 1, whose residual is more than chance."""
    if fit.is_exact or fit.residual_df < 3:
        return np.zeros(fit.design.height, dtype=bool)
    cases = cases_of(fit)
    pulling: Mask = cooks_distances(cases) >= 1
    if pulling.any():
        limit = _critical_t(_LEVEL / 2, 1, fit.residual_df - 1)
        pulling &= np.abs(studentized_residuals(cases)) > limit
    return pulling


def remote_rows(problem: Problem) -> Mask:
    """Rows so far out among the numeric predictors that a slope rests on them alone.

    Weights and factors play no part: a heavy row or a small group is the user's own design.
    """
    n = problem.height
    remote = np.zeros(n, dtype=bool)
    design = Design(n, [()]).extended(*problem.predictors.values())
    plain = LinearFit(design, problem.response)
    if plain.rank < 2 or plain.residual_df < 2:
        return remote
    for row in np.flatnonzero(plain.leverage >= _HIGH_LEVERAGE).tolist():
        leverage = plain.leverage[row]
        # For normal predictors, this share has a beta distribution.
        share = (n * leverage - 1) / (n - 1)
        chance = n * beta.cdf(share, (plain.rank - 1) / 2, plain.residual_df / 2, lower_tail=False)
        if chance < _LEVEL / 2:
            remote[row] = leverage >= _LEVERAGE_IN_A_TAIL or not _ends_a_tail(design, row)
    return remote


def _ends_a_tail(design: Design, row: int) -> bool:
    """Whether the other rows trail off towards this one, as those of a skewed predictor do."""
    is_row = np.arange(design.height) == row
    towards = LinearFit(design, is_row.astype(np.float64)).fitted[~is_row]
    return bool(np.mean(standard_units(towards) ** 3) > _SKEWED)
