"""Standard units, the r.m.s. error, the split of variation, and the tests of r and a slope."""

from __future__ import annotations

import math
from typing import Annotated, TypeAlias

import numpy as np

from rlite.errors import RError, caution, did_you_mean
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, WrongKindError
from rlite.library.stats.inference.htest import Htest, as_htest
from rlite.library.stats.inference.samples import Level, numbers, require_number
from rlite.library.stats.linear.lm import LinearModel
from rlite.library.stats.modelling.models import model_in
from rlite.stats import first_course
from rlite.stats.first_course import SummaryLine
from rlite.stats.inference.association import pearson_test_of
from rlite.stats.inference.means import t_test_of
from rlite.stats.inference.result import Alternative
from rlite.stats.linear_model import Estimates, LinearFit
from rlite.values import NA_REAL, Double, List, Value
from rlite.values.coercion import doubles
from rlite.values.records import Record

LINE_NAMES = ("(Intercept)", "x")
_TEST_FIELDS = (
    "statistic parameter p.value estimate null.value stderr alternative method data.name conf.int"
)


def line_in(x: Value) -> SummaryLine:
    if not isinstance(x, Record) or not isinstance(x.source, SummaryLine) or x.edited:
        raise WrongKindError("a line as line_from_stats() returned it")
    return x.source


Line: TypeAlias = Annotated[SummaryLine, line_in]


def estimates_of(line: SummaryLine) -> Estimates:
    if line.n is None:
        raise RError(
            "this needs the sample size, which the line was not given",
            "Give n to line_from_stats(). Its SDs are then taken as sample SDs, over n - 1.",
        )
    return line.estimates(line.n)


def _named_estimates(fit: Value) -> tuple[Estimates, list[str]]:
    """The estimates of a linear model or a line, and the names of those that are not aliased."""
    if fit.inherits("line_from_stats"):
        return estimates_of(line_in(fit)), list(LINE_NAMES)
    try:
        model = model_in(fit, LinearFit)
    except WrongKindError:
        raise RError("'fit' must come from lm() or line_from_stats()") from None
    return model.fit, [model.names[at] for at in model.fit.solution.kept]


def check_correlation(r: float) -> None:
    if not -1 <= r <= 1:
        raise RError("'r' must be a number from -1 to 1", f"It is {r:g}.")


def checked_sample_size(n: float) -> int:
    if not 3 <= n < math.inf or n != round(n):
        raise RError("'n' must be a whole number, at least 3", f"It is {n:g}.")
    return round(n)


@builtin("standard_units")
def standard_units(x: Value, sample: bool = False) -> Double:
    """How many standard deviations each value lies above the mean: its z-score.

    The SD is over n, so the correlation is the mean product of two sets of standard units. With
    `sample = TRUE` it is over n - 1, as in `sd` and `scale`. Missing values stay missing, and do
    not count towards the mean or the SD.

    > standard_units(c(2, 3, 1, 6, 6))
    > mean(standard_units(cars$speed) * standard_units(cars$dist))
    """
    data = numbers(x, "x")
    if len(dim := x.dim or ()) > 1 and dim[0] < len(data):
        raise RError("'x' must be one variable", "For each column of a matrix, use scale().")
    present, units = ~np.isnan(data), np.full(len(data), NA_REAL)
    values = data[present]
    if np.isinf(values).any():
        raise RError("'x' has an infinite value, so it has no mean or SD")
    if len(values) and values.min() == values.max():
        caution("every value is the same, so the SD is 0 and the standard units are NaN")
        units[present] = math.nan
    elif len(values):
        units[present] = first_course.standard_units(values, sample)
    return Double(units).with_names(x.names)


@builtin("rms_error", method="default")
def rms_error(ctx: Context, fit: Value) -> float:
    """The r.m.s. error: the root of the mean squared residual.

    It divides by the number of rows. The residual standard error, `sigma(fit)`, divides by the
    residual degrees of freedom, and so is a little larger. With weights, the mean is weighted.

    > fit <- lm(dist ~ speed, cars)
    > c(rms_error = rms_error(fit), residual_standard_error = sigma(fit))
    """
    if not isinstance(fit, List) or fit.get("residuals") is None:
        raise RError("'fit' must be a fit that has residuals, such as one from lm()")
    residuals = doubles(ctx.apply("residuals", fit))
    return first_course.root_mean_square(residuals[~np.isnan(residuals)])


@builtin("rms_error", method="lm")
def rms_error_of_model(fit: LinearModel) -> float:
    """The r.m.s. error of a linear model."""
    return first_course.rms_error(fit.fit)


@builtin("rms_error", method="line_from_stats")
def rms_error_of_line(fit: Line) -> float:
    """The r.m.s. error of a line: `sqrt(1 - r^2)` times the SD of y over n."""
    return fit.rms_error


@builtin("variation")
def variation(fit: Value) -> Double:
    """The explained, unexplained and total variation of the response, as sums of squares.

    R-squared is the first over the last. As in `summary`, they are measured from zero if the fit
    has no intercept, and weighted if it has weights.

    > variation(lm(dist ~ speed, cars))
    """
    parts = first_course.variation(_named_estimates(fit)[0])
    return Double.of(parts, parts._fields)


@builtin("cor_test_from_stats")
def cor_test_from_stats(
    r: float, n: float, alternative: Alternative = "two.sided", conf_level: Level = 0.95
) -> Htest:
    """Test a correlation, as `cor.test` does, from only r and the number of pairs.

    > cor_test_from_stats(r = 0.828, n = 6)
    """
    check_correlation(r)
    pairs = checked_sample_size(n)
    test = pearson_test_of(r, pairs, alternative, conf_level)
    fields = _TEST_FIELDS.replace(" stderr", "").removesuffix("" if test.interval else " conf.int")
    return as_htest(test, f"r = {r:.7g} and n = {pairs}", fields)


@builtin("slope_test")
def slope_test(
    fit: Value,
    term: str | None = None,
    null: float = 0,
    alternative: Alternative = "two.sided",
    conf_level: Level = 0.95,
) -> Htest:
    """Test a slope against any value, on one side or both.

    `term` names a coefficient, and may be left out if the fit has only one slope.

    > fit <- lm(dist ~ speed, cars)
    > slope_test(fit, alternative = "greater")
    > slope_test(fit, "speed", null = 5)
    """
    require_number(null, "null")
    estimates, names = _named_estimates(fit)
    term = _chosen_term(names, term)
    at = names.index(term)
    slope = float(estimates.solution.coefficients[at])
    error = float(estimates.unscaled_errors[at]) * estimates.sigma
    if not error > 0:
        raise RError(
            "the slope cannot be tested, since the fit passes through every point",
            "With no scatter about the line there is no standard error.",
        )
    noun = "intercept" if term == LINE_NAMES[0] else "slope"
    test = t_test_of(slope, error, estimates.residual_df, null, alternative, conf_level)._replace(
        method=f"t test of a regression {noun}", estimate={noun: slope}, null_value={noun: null}
    )
    return as_htest(test, term, _TEST_FIELDS)


def _chosen_term(names: list[str], term: str | None) -> str:
    slopes = [name for name in names if name != LINE_NAMES[0]]
    choices = f"The slopes are {', '.join(slopes[:20])}." if slopes else "It has no slope."
    if term is None and len(slopes) != 1:
        raise RError("'term' must say which coefficient to test", choices)
    if term is not None and term not in names:
        raise RError(f"the fit has no estimate for '{term}'", did_you_mean(term, names) or choices)
    return slopes[0] if term is None else term
