"""A regression line from summary numbers, as an exercise gives them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Literal

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.rlite.measures import (
    LINE_NAMES,
    Line,
    check_correlation,
    checked_sample_size,
    estimates_of,
    line_in,
)
from rlite.library.stats.inference.samples import numbers, require_number
from rlite.library.stats.linear.lm_prediction import with_bounds
from rlite.library.stats.linear.lm_summary import summary_settings
from rlite.library.stats.modelling.intervals import check_level, confint_t
from rlite.numerics.design import Design, Numbers
from rlite.render.coefficients import coefficient_table, wald_headers
from rlite.render.elements import format_number
from rlite.render.pvalues import format_p_value
from rlite.render.views import TemplateView
from rlite.stats.first_course import SummaryLine
from rlite.values import Atomic, Double, List, Value
from rlite.values.conversion import matrix
from rlite.values.frames import is_frame, row_labels
from rlite.values.records import Record
from rlite.values.vectors import with_na

_LINE: Mapping[str, Callable[[SummaryLine], object]] = {
    "coefficients": lambda line: Double.of((line.intercept, line.slope), LINE_NAMES),
    "mean_x": lambda line: line.mean_x,
    "sd_x": lambda line: line.sd_x,
    "mean_y": lambda line: line.mean_y,
    "sd_y": lambda line: line.sd_y,
    "r": lambda line: line.r,
}
_SAMPLE: Mapping[str, Callable[[SummaryLine], object]] = {
    **_LINE,
    "n": lambda line: line.n,
    "df.residual": lambda line: estimates_of(line).residual_df,
    "deviance": lambda line: estimates_of(line).residual_sum_of_squares,
}
_SUMMARY: Mapping[str, Callable[[SummaryLine], object]] = {
    "coefficients": lambda line: matrix(
        estimates_of(line).coefficient_table(), LINE_NAMES, wald_headers()
    ),
    "sigma": lambda line: estimates_of(line).sigma,
    "r.squared": lambda line: estimates_of(line).r_squared,
    "adj.r.squared": lambda line: estimates_of(line).adjusted_r_squared,
    "fstatistic": lambda line: Double.of(
        estimates_of(line).overall_test, ("value", "numdf", "dendf")
    ),
}


@builtin("line_from_stats", snake_case=("mean_x", "sd_x", "mean_y", "sd_y"))
def line_from_stats(
    mean_x: float, sd_x: float, mean_y: float, sd_y: float, r: float, n: float | None = None
) -> Value:
    """The regression line of y on x, from their means, their SDs and their correlation.

    `coef`, `predict`, `rms_error` and `abline` work on the result. Given the sample size `n`, the
    SDs are taken as sample SDs, over n - 1, and `summary`, `confint`, `variation`, `slope_test`
    and the intervals of `predict` give what `lm` would give on the data.

    > line <- line_from_stats(mean_x = 67, sd_x = 3, mean_y = 174, sd_y = 21, r = 0.304)
    > line
    > predict(line, data.frame(x = 60))
    > summary(line_from_stats(67, 3, 174, 21, r = 0.304, n = 100))
    """
    for name, value in {"mean_x": mean_x, "sd_x": sd_x, "mean_y": mean_y, "sd_y": sd_y}.items():
        require_number(value, name)
        if name.startswith("sd") and value <= 0:
            raise RError(f"'{name}' must be positive", f"It is {value:g}.")
    check_correlation(r)
    size = None if n is None else checked_sample_size(n)
    line = SummaryLine(mean_x, sd_x, mean_y, sd_y, r, size)
    return Record(line, _LINE if size is None else _SAMPLE, "line_from_stats")


@builtin("predict", method="line_from_stats")
def predict(
    object: Line,
    newdata: Value,
    interval: Literal["none", "confidence", "prediction"] = "none",
    level: float = 0.95,
) -> Value:
    """The height of the line at the column `x` of `newdata`, or at a vector of values.

    > predict(line_from_stats(67, 3, 174, 21, 0.304, n = 100), 60, interval = "prediction")
    """
    column = newdata.get("x") if isinstance(newdata, List) else newdata
    if column is None:
        raise RError("object 'x' not found", "Name the column x, as in data.frame(x = 60).")
    x, labels = numbers(column, "x"), row_labels(newdata) if is_frame(newdata) else column.names
    means = with_na(object.predict(x))
    check_level(level)
    if interval == "none":
        return Double(means).with_names(labels)
    at = Design(len(x), [(), [Numbers(x)]])
    margin = estimates_of(object).margins(at, level, new_case=interval == "prediction")
    return with_bounds(means, margin, labels)


@builtin("vcov", method="line_from_stats")
def vcov(object: Line) -> Value:
    """The covariance matrix of the intercept and the slope."""
    fit = estimates_of(object)
    return matrix(fit.unscaled_covariance * fit.residual_variance, LINE_NAMES, LINE_NAMES)


@builtin("confint", method="line_from_stats")
def confint(ctx: Context, object: Value, parm: Atomic | None = None, level: float = 0.95) -> Value:
    """Confidence intervals for the intercept and the slope.

    > confint(line_from_stats(67, 3, 174, 21, 0.304, n = 100))
    """
    estimates_of(line_in(object))
    return confint_t(ctx, object, parm, level)


@builtin("summary", method="line_from_stats")
def summary(object: Line) -> Value:
    """The tests of the coefficients, the residual standard error, R-squared and the F test."""
    estimates_of(object)
    return Record(object, _SUMMARY, "summary.line_from_stats")


@builtin("print", method="line_from_stats", visible=False)
@builtin("print", method="summary.line_from_stats", visible=False)
def print_line(ctx: Context, x: Value, digits: int | None = None) -> Value:
    """Show the line with the arithmetic that gives it, and for a summary its tests too."""
    line, settings = line_in(x), summary_settings(ctx, digits)
    shown = {name: getattr(line, name) for name in (*line._fields[:5], "slope", "intercept")}
    shown |= {"steepness": abs(line.slope), "rms_error": line.rms_error}
    tests: dict[str, object] = {}
    if x.inherits("summary.line_from_stats"):
        fit = estimates_of(line)
        shown |= {"sigma": fit.sigma, "r_squared": fit.r_squared, "f": fit.overall_test.statistic}
        tests = {
            "table": coefficient_table(
                fit.coefficient_table(), LINE_NAMES, wald_headers(), settings
            ),
            "df": fit.residual_df,
            "p": format_p_value(fit.overall_test.p_value, settings),
        }
    texts = {name: format_number(number, settings) for name, number in shown.items()}
    ctx.show(TemplateView("line_from_stats", **texts, n=line.n, falls=line.r < 0, tests=tests))
    return x
