"""Chi-squared tests on counts."""

from typing import NamedTuple

import numpy as np

from rlite.errors import warn
from rlite.numerics.arrays import Floats
from rlite.stats.inference.result import HypothesisTest, chi_squared_result


class CountFit(NamedTuple):
    """Counts beside the means and variances that the null hypothesis gives them."""

    observed: Floats
    expected: Floats
    variances: Floats

    @property
    def residuals(self) -> Floats:
        return (self.observed - self.expected) / np.sqrt(self.expected)

    @property
    def standardized_residuals(self) -> Floats:
        return (self.observed - self.expected) / np.sqrt(self.variances)


def fit_probabilities(counts: Floats, probabilities: Floats) -> CountFit:
    """The counts to expect from known probabilities."""
    expected = counts.sum() * probabilities
    return CountFit(counts, expected, expected * (1 - probabilities))


def fit_independence(table: Floats) -> CountFit:
    """The counts to expect if rows and columns are independent."""
    rows, columns, total = table.sum(axis=1), table.sum(axis=0), table.sum()
    expected = np.outer(rows, columns) / total
    return CountFit(table, expected, expected * np.outer(1 - rows / total, 1 - columns / total))


def goodness_of_fit_test(fit: CountFit) -> HypothesisTest:
    """Pearson's test of counts against given probabilities."""
    statistic = pearson_statistic(fit.observed, fit.expected)
    method = "Chi-squared test for given probabilities"
    return chi_squared_result(method, "X-squared", statistic, len(fit.observed) - 1.0)


def independence_test(fit: CountFit, *, correct: bool = True) -> HypothesisTest:
    """Pearson's test of a two-way table; `correct` applies Yates' correction to a 2 x 2 one."""
    rows, columns = fit.observed.shape
    correction = 0.0
    if correct and rows == columns == 2:
        correction = min(0.5, np.abs(fit.observed - fit.expected).min())
    method = "Pearson's Chi-squared test"
    return chi_squared_result(
        f"{method} with Yates' continuity correction" if correction else method,
        "X-squared",
        pearson_statistic(fit.observed, fit.expected, correction),
        (rows - 1) * (columns - 1),
    )


def mcnemar_test(table: Floats, *, correct: bool = True) -> HypothesisTest:
    """The test that a square table of paired responses is symmetric."""
    above = np.triu_indices(len(table), 1)
    differences, totals = np.abs(table - table.T)[above], (table + table.T)[above]
    method = "McNemar's Chi-squared test"
    if correct and len(table) == 2 and differences.any():
        method, differences = f"{method} with continuity correction", differences - 1
    statistic = (differences**2 / totals).sum()
    return chi_squared_result(method, "McNemar's chi-squared", statistic, float(len(totals)))


def pearson_statistic(observed: Floats, expected: Floats, correction: float = 0) -> float:
    """The sum of squared differences from the expected counts, each over its expected count."""
    return float(((np.abs(observed - expected) - correction) ** 2 / expected).sum())


def warn_if_sparse(expected: Floats) -> None:
    """Warn if the counts are too small for the chi-squared distribution to hold."""
    if expected.min() < 5:
        warn(
            "Chi-squared approximation may be incorrect",
            f"The smallest expected count is {expected.min():.3g}, which is below 5.",
        )
