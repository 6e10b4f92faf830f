"""The linear model: a least squares fit, with its variation, its tests and its intervals."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.numerics.distributions import fisher, student
from rlite.numerics.least_squares import Solution, solve
from rlite.numerics.refinement import digits_are_at_risk, refine
from rlite.numerics.triangles import triangle_of
from rlite.stats.hypotheses import wald_table


class FTest(NamedTuple):
    statistic: float
    numerator_df: int
    denominator_df: int

    @property
    def p_value(self) -> float:
        return float(fisher.cdf(*self, lower_tail=False))


class Estimates:
    """All that follows from a solution alone, with no further look at the rows."""

    def __init__(self, solution: Solution, has_intercept: bool) -> None:
        self.solution = solution
        self.has_intercept = has_intercept
        self.rank = len(solution.kept)
        self.observations = solution.triangle.rows
        self.residual_df = self.observations - self.rank

    @property
    def residual_sum_of_squares(self) -> float:
        return self.solution.residual_sum_of_squares

    @property
    def explained_sum_of_squares(self) -> float:
        """About the mean, or about zero if there is no intercept."""
        effects = self.solution.effects[self.has_intercept :]
        return float(effects.dot(effects))

    @property
    def residual_variance(self) -> float:
        return ratio(self.residual_sum_of_squares, self.residual_df)

    @property
    def sigma(self) -> float:
        """The residual standard error."""
        return math.sqrt(self.residual_variance)

    @property
    def r_squared(self) -> float:
        if self.rank == self.has_intercept:
            return 0.0
        explained = self.explained_sum_of_squares
        return ratio(explained, explained + self.residual_sum_of_squares)

    @property
    def adjusted_r_squared(self) -> float:
        total_df = self.observations - self.has_intercept
        return 1 - (1 - self.r_squared) * ratio(total_df, self.residual_df)

    @property
    def overall_test(self) -> FTest:
        """The test that every coefficient but the intercept is zero."""
        df = self.rank - self.has_intercept
        statistic = ratio(ratio(self.explained_sum_of_squares, df), self.residual_variance)
        return FTest(statistic, df, self.residual_df)

    @property
    def unscaled_covariance(self) -> Floats:
        root = self.solution.covariance_root()
        return root @ root.T

    @property
    def unscaled_errors(self) -> Floats:
        errors: Floats = np.hypot.reduce(self.solution.covariance_root(), axis=1, initial=0.0)
        return errors

    @property
    def coefficient_correlations(self) -> Floats:
        errors = self.unscaled_errors
        return self.unscaled_covariance / np.outer(errors, errors)

    def coefficient_table(self) -> Floats:
        """Estimates, standard errors, t statistics and two-sided p-values, for the kept columns."""
        errors = self.unscaled_errors * self.sigma
        return wald_table(self.solution.coefficients, errors, self.residual_df)

    def sequential_sums(self, terms: Sequence[int]) -> dict[int, tuple[int, float]]:
        """The df and sum of squares that each term adds, given the term of each column."""
        owners = np.asarray(terms, dtype=np.intp)[self.solution.kept]
        counts, sums = np.bincount(owners), np.bincount(owners, self.solution.effects**2)
        return {term: (int(df), float(sums[term])) for term, df in enumerate(counts) if df}

    def critical_value(self, level: float) -> float:
        return float(student.quantile((1 + level) / 2, self.residual_df))

    def margins(self, rows: Design, level: float, new_case: bool = False) -> Floats:
        """Half the interval at each row: for the mean there, or for one new case of weight 1."""
        variances = self.solution.unscaled_variances(rows) + new_case
        return self.critical_value(level) * self.sigma * np.sqrt(variances)


class GaussianFit(Estimates):
    """Estimates taken as the normal model's, whether or not the rows are at hand."""

    def __init__(self, solution: Solution, has_intercept: bool, is_weighted: bool) -> None:
        self.is_exact = solution.is_exact()
        self.is_weighted = is_weighted
        super().__init__(_without_noise(solution) if self.is_exact else solution, has_intercept)

    def sum_of_log_weights(self) -> float:
        raise NotImplementedError

    def log_likelihood(self, restricted: bool = False) -> float:
        """The Gaussian log-likelihood at its maximum, or the restricted one of REML."""
        n = self.residual_df if restricted else self.observations
        spread = np.log(2 * np.pi * self.residual_sum_of_squares / np.float64(n))
        value = (self.sum_of_log_weights() - n * (spread + 1)) / 2
        return float(value + restricted * np.log(np.abs(self.solution.inverse.diagonal())).sum())


class LinearFit(GaussianFit):
    """A fit together with its rows. `response` includes any offset, and `target` does not."""

    def __init__(
        self,
        design: Design,
        response: Floats,
        weights: Floats | None = None,
        offset: Floats | None = None,
        tolerance: float | None = None,
    ) -> None:
        self.design = design
        self.response = response
        self.weights = weights
        self.offset = offset
        self.target = response if offset is None else response - offset
        solution = solve(triangle_of(design, self.target, weights), tolerance)
        if digits_are_at_risk(solution):
            solution, self.residuals = refine(solution, design, self.target, weights)
        super().__init__(solution, design.has_intercept, weights is not None)
        if self.is_exact:
            self.residuals = np.zeros(design.height)
            if weights is not None:
                self.residuals[weights == 0] = solution.residuals(design, self.target)[weights == 0]

    @cached_property
    def residuals(self) -> Floats:
        return self.solution.residuals(self.design, self.target)

    @cached_property
    def fitted(self) -> Floats:
        return self.response - self.residuals

    @property
    def weighted_residuals(self) -> Floats:
        return self.residuals if self.weights is None else self.residuals * np.sqrt(self.weights)

    @cached_property
    def leverage(self) -> Floats:
        """The diagonal of the hat matrix. Within rounding of 1, it is 1."""
        leverage = self.solution.unscaled_variances(self.design)
        if self.weights is not None:
            leverage *= self.weights
        leverage[leverage > 1 - 1e-12] = 1.0
        return leverage

    def sum_of_log_weights(self) -> float:
        return 0.0 if self.weights is None else float(np.log(self.weights[self.weights > 0]).sum())


def ratio(numerator: float, denominator: float) -> float:
    """A quotient by IEEE's rules, under which dividing by zero is no error."""
    if denominator:
        return numerator / denominator
    return math.copysign(math.inf, numerator) if abs(numerator) > 0 else math.nan


def _without_noise(solution: Solution) -> Solution:
    """An exact fit, with what is only rounding error set to the zero that it stands for."""
    noise = solution.rounding_noise()
    reach = noise * np.hypot.reduce(solution.covariance_root(), axis=1, initial=0.0)
    return solution._replace(
        coefficients=np.where(np.abs(solution.coefficients) <= reach, 0.0, solution.coefficients),
        effects=np.where(np.abs(solution.effects) <= noise, 0.0, solution.effects),
        residual_sum_of_squares=0.0,
    )
