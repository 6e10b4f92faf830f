"""Tests on residuals: for unequal variance, for outliers and for serial correlation."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.library.base.output.printing import print_settings
from rlite.library.base.vectors.random_state import random_stream
from rlite.library.stats.linear.lm import LinearModel
from rlite.library.stats.modelling.auxiliary import design_beside
from rlite.library.stats.modelling.fields import field_text
from rlite.library.stats.modelling.influence import AnyModel, single_cases
from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.numerics.distributions import student
from rlite.render.elements import format_number
from rlite.render.pvalues import format_p_value
from rlite.stats import durbin_watson
from rlite.stats.generalized_model import GeneralizedFit
from rlite.stats.inference.result import chi_squared_result
from rlite.stats.influence import studentized_residuals
from rlite.stats.specification import breusch_pagan
from rlite.values import (
    NA_REAL,
    NULL,
    Character,
    Double,
    List,
    Value,
    check_length,
)
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.frames import make_frame
from rlite.values.indexing import member


@builtin("ncvTest", method="lm")
def score_test(
    ctx: Context, model: LinearModel, var_formula: Value | None = None, data: Value | None = None
) -> Value:
    """The score test of whether the variance changes with the fitted values, or other variables.

    > ncvTest(lm(dist ~ speed, cars))
    """
    fit = model.fit
    if fit.weights is not None and not fit.weights.all():
        raise RError("some weights are zero", "Leave those rows out with 'subset'.")
    if var_formula is None:
        design = Design(fit.design.height, [()]).extended(fit.fitted)
    else:
        design = design_beside(ctx, model, var_formula, data)
    statistic, df = breusch_pagan(fit.weighted_residuals, design, studentize=False)
    fields = {
        "formula": var_formula or ctx.apply("as.formula", "~ fitted.values"),
        "formula.name": "Variance",
        "ChiSquare": statistic,
        "Df": float(df),
        "p": chi_squared_result("", "", statistic, df).p_value,
        "test": "Non-constant Variance Score Test",
    }
    return to_r(fields).with_class("chisqTest")


def _number(x: List, name: str) -> float:
    numbers = doubles(member(x, name))
    return float(numbers[0]) if len(numbers) else math.nan


@builtin("print", method="chisqTest", visible=False)
def print_score_test(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show a score test."""
    settings = print_settings(ctx, digits)
    statistic, df = (format_number(_number(x, name), settings) for name in ("ChiSquare", "Df"))
    p_value = format_p_value(_number(x, "p"), settings.with_digits(max(1, settings.digits - 2)))
    formula = " ".join(as_character(ctx.apply("as.character", member(x, "formula"))).strings())
    ctx.write(
        f"{field_text(x, 'test')} \n{field_text(x, 'formula.name')} formula: {formula} \n"
        f"Chisquare = {statistic}, Df = {df}, p = {p_value}\n"
    )
    return x


@builtin("outlierTest", method="lm")
def outlier_test(
    model: AnyModel,
    cutoff: float = 0.05,
    n_max: float = 10,
    order: bool = True,
    labels: Character | None = None,
) -> Value:
    """Test the largest studentized residuals, allowing for how many there are.

    > outlierTest(lm(dist ~ speed, cars))
    """
    cases, names = single_cases(model), labels or model.frame.labels
    if labels and len(labels) == model.frame.full_height:
        names = as_character(model.frame.select(labels))
    if len(names) != model.frame.height:
        raise RError("Number of labels does not correspond to number of residuals.")
    residuals = studentized_residuals(cases)
    tested = np.flatnonzero(~np.isnan(residuals) & (cases.leverage + np.abs(residuals) > 0))
    if not len(tested) or not n_max >= 1:
        raise RError("there are no residuals to test")
    df = math.inf if isinstance(model.fit, GeneralizedFit) else cases.residual_df - 1
    p_values = 2 * student.cdf(-np.abs(residuals), df)
    adjusted = p_values * len(tested)
    rows = tested[np.argsort(adjusted[tested], kind="stable")] if order else tested
    rows = rows[adjusted[rows] <= cutoff][: int(min(n_max, len(rows)))]
    is_significant = len(rows) > 0
    if not is_significant:
        rows = tested[[np.abs(residuals[tested]).argmax()]]
    adjusted = np.where(adjusted > 1, NA_REAL, adjusted)
    columns = {"rstudent": residuals, "p": p_values, "bonf.p": adjusted}
    fields = {name: Double.of(column[rows], names.take(rows)) for name, column in columns.items()}
    return to_r({**fields, "signif": is_significant, "cutoff": cutoff}).with_class("outlierTest")


@builtin("print", method="outlierTest", visible=False)
def print_outliers(ctx: Context, x: List, digits: int = 5) -> Value:
    """Show the outliers, or else the largest residual."""
    if not _number(x, "signif"):
        cutoff = format_number(_number(x, "cutoff"), print_settings(ctx))
        ctx.write(f"No Studentized residuals with Bonferroni p < {cutoff}\nLargest |rstudent|:\n")
    columns = {
        "rstudent": member(x, "rstudent").bare(),
        "unadjusted p-value": ctx.apply("signif", member(x, "p").bare(), digits),
        "Bonferroni p": ctx.apply("signif", member(x, "bonf.p").bare(), digits),
    }
    ctx.apply("print", make_frame(columns, member(x, "rstudent").names))
    return x


@builtin("durbinWatsonTest", method="default")
@builtin("dwt", method="default")
def durbin_watson_of_residuals(model: Doubles, max_lag: int = 1) -> Floats:
    """The Durbin-Watson statistic of a vector of residuals at each lag.

    > durbinWatsonTest(resid(lm(Employed ~ GNP, longley)), max.lag = 2)
    """
    if np.isnan(model).any():
        raise RError("residuals include missing values")
    if not 0 < max_lag < len(model):
        raise RError("'max.lag' must be at least 1, and less than the number of residuals")
    return np.array([durbin_watson.statistic(model, lag + 1) for lag in range(max_lag)])


@builtin("durbinWatsonTest", method="lm")
@builtin("dwt", method="lm")
def durbin_watson_test(
    ctx: Context,
    model: LinearModel,
    max_lag: int = 1,
    simulate: bool = True,
    reps: int = 1000,
    method: Literal["resample", "normal"] = "resample",
    alternative: Literal["two.sided", "positive", "negative"] = "two.sided",
) -> Value:
    """The residuals' autocorrelation and Durbin-Watson statistic, with a bootstrap p-value.

    With more than one lag, the tests are two-sided.

    > set.seed(1); durbinWatsonTest(lm(Employed ~ GNP, longley))
    """
    residuals = model.fit.residuals
    observed = durbin_watson_of_residuals(residuals, max_lag)
    products = [residuals[lag + 1 :] @ residuals[: -lag - 1] for lag in range(max_lag)]
    fields: dict[str, object] = {"r": np.array(products) / (residuals @ residuals), "dw": observed}
    if simulate:
        if reps < 1:
            raise RError("'reps' must be at least 1")
        check_length(reps * max_lag)
        simulated = durbin_watson.simulated_statistics(
            random_stream(ctx), model.fit, method, reps, max_lag
        )
        above, below = (simulated > observed).mean(axis=0), (simulated < observed).mean(axis=0)
        tails = {
            "positive": below,
            "negative": above,
            "two.sided": 2 * np.minimum(above, 1 - above),
        }
        alternative = alternative if max_lag == 1 else "two.sided"
        fields |= {"p": tails[alternative], "alternative": alternative}
    return to_r(fields).with_class("durbinWatsonTest")


@builtin("print", method="durbinWatsonTest", visible=False)
def print_durbin_watson(ctx: Context, x: List) -> Value:
    """Show the test at each lag."""
    lags = len(member(x, "dw"))
    headers = {"r": "Autocorrelation", "dw": "D-W Statistic", "p": "p-value"}
    shown = {
        header: doubles(x.get(name) or NULL) for name, header in headers.items() if x.get(name)
    }
    table = np.column_stack([np.arange(lags) + 1, *shown.values()])
    ctx.apply("print", matrix(table, [""] * lags, ["lag", *shown]))
    relations = {"two.sided": " != ", "positive": " > ", "negative": " < "}
    relation = relations.get(field_text(x, "alternative"), "")
    ctx.write(f" Alternative hypothesis: rho{'[lag]' * (lags > 1)}{relation}0\n")
    return x
