"""The generalized linear model: a fit, with its deviances, its residuals and its tests."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from rlite.errors import warn
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.design import Design
from rlite.numerics.least_squares import Solution
from rlite.stats.families import BINOMIAL, LINEAR
from rlite.stats.hypotheses import wald_table
from rlite.stats.influence import Cases
from rlite.stats.linear_model import LinearFit, ratio
from rlite.stats.links import EPSILON
from rlite.stats.scoring import NO_GUESS, USUAL_CONTROL, Control, Path, Problem, Start, score

# A last step that moves a linear predictor by this much was not converging on anything.
_STILL_MOVING = 0.01
# The share of the largest such move that counts as standing still.
_STANDING_STILL = 1e-3


class GeneralizedFit:
    """A maximum likelihood fit. `working` is the weighted least squares fit of its last round."""

    def __init__(
        self, problem: Problem, control: Control = USUAL_CONTROL, start: Start = NO_GUESS
    ) -> None:
        with np.errstate(all="ignore"):
            path = score(problem, control, start)
        self.problem, self.control = problem, control
        self.design, self.family, self.outcome = problem.design, problem.family, problem.outcome
        self.predictor, self.deviance = path.final.predictor, path.final.deviance
        self.working, self.working_weights = path.working, path.previous.working_weights
        self.rounds, self.converged = path.rounds, path.converged
        self.at_boundary = path.at_boundary
        self.solution = _final_solution(path)
        self.rank = self.solution.rank
        weights = self.outcome.weights
        self.observations = (
            self.design.height if weights is None else int(np.count_nonzero(weights))
        )
        self.residual_df = self.observations - self.rank
        self.null_df = self.observations - self.design.has_intercept
        self.unbounded = _unbounded_columns(problem, path)
        self._warn_of_trouble()

    def _warn_of_trouble(self) -> None:
        if not self.converged:
            warn("glm.fit: algorithm did not converge")
        if self.at_boundary and self.rounds:
            warn("glm.fit: algorithm stopped at boundary value")
        ends = self.family.link.mean(np.array([self.predictor.min(), self.predictor.max()]))
        if self.family.name == "binomial" and min(*ends, *(1 - ends)) < 10 * EPSILON:
            warn("glm.fit: fitted probabilities numerically 0 or 1 occurred")
        if self.family.name == "poisson" and min(ends) < 10 * EPSILON:
            warn("glm.fit: fitted rates numerically 0 occurred")

    def restricted(self, columns: Sequence[int]) -> GeneralizedFit:
        """The fit on only some of the columns."""
        return GeneralizedFit(
            self.problem.with_design(self.design.restricted(columns)), self.control
        )

    def null_fit(self) -> GeneralizedFit:
        """The fit with nothing but the intercept and the offset, where there are such."""
        problem = self.problem.with_design(self.design.restricted([0] * self.design.has_intercept))
        return GeneralizedFit(problem, self.control._replace(trace=None), Start(means=self.fitted))

    @cached_property
    def fitted(self) -> Floats:
        return self.family.link.mean(self.predictor)

    @cached_property
    def null_deviance(self) -> float:
        problem, (y, weights, _) = self.problem, self.outcome
        if problem.offset is not None or not self.design.has_intercept:
            return self.null_fit().deviance
        mean = np.array([np.average(y, weights=weights)])
        if (y == mean).all():
            return 0.0
        return float(sum(problem.deviances(mean, rows).sum() for rows in problem.blocks()))

    @property
    def response_residuals(self) -> Floats:
        return self.outcome.y - self.fitted

    @cached_property
    def working_residuals(self) -> Floats:
        return self.response_residuals / self.family.link.slope(self.predictor)

    @property
    def pearson_residuals(self) -> Floats:
        precision = self.outcome.prior_weights / self.family.variance.at(self.fitted)
        return self.response_residuals * np.sqrt(precision)

    @property
    def deviance_residuals(self) -> Floats:
        if not self.residual_df:
            return np.zeros(self.design.height)
        sizes = np.sqrt(np.maximum(self.problem.deviances(self.fitted), 0))
        return np.copysign(sizes, self.response_residuals)

    @cached_property
    def dispersion(self) -> float:
        """The family's own, or else Pearson's statistic over its degrees of freedom."""
        if self.family.dispersion is not None:
            return float(self.family.dispersion)
        if not self.residual_df:
            return math.nan
        if self.working.is_exact:
            return 0.0
        return ratio(float(self.working_weights @ self.working_residuals**2), self.residual_df)

    @property
    def dispersion_df(self) -> float:
        return self.residual_df if self.family.dispersion is None else math.inf

    @property
    def parameters(self) -> int:
        return self.rank + self.family.nuisance_parameters

    @cached_property
    def log_likelihood(self) -> float:
        likelihood = self.family.log_likelihood
        return likelihood(self.outcome, self.fitted, self.deviance) if likelihood else math.nan

    @property
    def aic(self) -> float:
        return 2 * (self.parameters - self.log_likelihood)

    def coefficient_table(self, dispersion: float, df: float) -> Floats:
        """Estimates, standard errors, Wald statistics and p-values, for the kept columns."""
        errors = self.working.unscaled_errors * np.sqrt(dispersion)
        return wald_table(self.solution.coefficients, errors, df)

    def cases(self) -> Cases:
        return Cases(
            self.design,
            self.solution,
            self.working_weights,
            self.working.leverage,
            self.deviance_residuals,
            self.pearson_residuals,
            self.dispersion,
            self.family.dispersion is not None,
        )

    def score_statistic(self, larger: Design) -> float:
        """Rao's statistic for the columns that a larger design adds, before scaling."""
        fit = LinearFit(larger, self.working_residuals, self.working_weights)
        return fit.explained_sum_of_squares


def _final_solution(path: Path) -> Solution:
    """The last round's solution, with the coefficients where they ended if it was cut short."""
    solution, ended = path.working.solution, path.final.coefficients
    if not path.at_boundary or ended is None or not solution.rank:
        return solution
    coefficients = ended[solution.kept]
    shifted = coefficients.copy()
    shifted[0] += solution.shift @ ended - solution.response_shift
    return solution._replace(coefficients=coefficients, shifted_coefficients=shifted)


def _unbounded_columns(problem: Problem, path: Path) -> Indices:
    """The columns whose estimates are really infinite, because they separate the outcomes.

    The likelihood has no maximum if some direction raises the predictor only in rows whose response
    is the greatest possible, and lowers it only in those where it is the least (Albert and
    Anderson, 1984). Once all else has settled, each step of the iteration is such a direction.
    """
    none, variance = np.empty(0, np.intp), problem.family.variance
    before, after = path.previous.coefficients, path.final.coefficients
    if variance not in (BINOMIAL, LINEAR) or path.at_boundary or before is None or after is None:
        return none
    move = path.final.predictor - path.previous.predictor
    if problem.outcome.weights is not None:
        move[problem.outcome.weights == 0] = 0
    largest = max(move.max(), -move.min())
    if largest < _STILL_MOVING:
        return none
    moving = np.abs(move) > _STANDING_STILL * largest
    least, greatest = variance.support
    if (problem.outcome.y[moving] != np.where(move[moving] > 0, greatest, least)).any():
        return none
    spelled_out = Design(problem.design.height, problem.design.columns)
    sizes = np.max([np.abs(block).max(axis=0) for _, block in spelled_out.blocks()], axis=0)
    return np.flatnonzero(np.abs(after - before) * sizes > _STANDING_STILL * largest)
