"""Tests for unequal variance, serial correlation and curvature."""

from __future__ import annotations

import math
from typing import Any, Literal

import numpy as np

from rlite.errors import RError, caution, note
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Function, Unsupported
from rlite.library.stats.inference.htest import as_htest
from rlite.library.stats.modelling.auxiliary import design_beside, row_order
from rlite.library.stats.modelling.models import Model, model_in
from rlite.library.stats.modelling.wald import coefficients_of
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import fisher
from rlite.stats import durbin_watson, specification
from rlite.stats.generalized_model import GeneralizedFit
from rlite.stats.hypotheses import wald_that_zero
from rlite.stats.inference.result import (
    Alternative,
    HypothesisTest,
    chi_squared_result,
    tail_p_value,
)
from rlite.stats.influence import whitened
from rlite.stats.linear_model import FTest, LinearFit, ratio
from rlite.stats.robust import RobustFit
from rlite.values import NULL, Double, List, Value, check_length
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix
from rlite.values.indexing import member

_FIELDS = "statistic parameter method p.value data.name"
# From this many rows on, the Durbin-Watson statistic is taken as normal.
_MANY = 100


def _regression(ctx: Context, formula: Value, data: Value | None) -> Model[LinearFit]:
    """The linear model that a formula describes, or that was given."""
    if formula.inherits("formula"):
        formula = ctx.apply("lm", formula, data)
    model: Model[Any] = model_in(formula)
    if isinstance(model.fit, GeneralizedFit):
        caution("this tests the least squares fit of the same formula, and not the glm")
        model = model.with_fit(LinearFit(model.design, model.fit.outcome.y))
    if isinstance(model.fit, RobustFit):
        caution("this tests the least squares fit of the same formula, and not the robust one")
        model = model.with_fit(model.fit.ordinary)
    if not isinstance(model.fit, LinearFit):
        raise RError("this needs a fit of one response", "Fit each response on its own.")
    if model.fit.is_exact:
        raise RError("the fit is exact, so its residuals cannot be tested")
    return model


def _ordinary(
    ctx: Context, model: Model[LinearFit], order_by: Value | None = None, data: Value | None = None
) -> LinearFit:
    """The fit without weights, on its rows in the order asked for."""
    fit = model.fit
    if fit.weights is not None:
        caution(f"{ctx.generic}() tests the fit without its weights")
        fit = LinearFit(fit.design, fit.response, None, fit.offset)
    if order_by is None:
        return fit
    return specification.on_rows(fit, row_order(ctx, model, order_by, data))


def _with(ctx: Context, fit: LinearFit, added: Floats) -> Value:
    """The `lm` of a fit's columns and some more, for a user's function of the fit."""
    y = fit.response if fit.offset is None else fit.response - fit.offset
    x = np.column_stack([fit.design.to_matrix(), added / np.abs(added).max(axis=0)])
    return ctx.apply("lm", "y ~ 0 + x", {"y": y, "x": x})


def _f_result(method: str, label: str, test: FTest) -> HypothesisTest:
    df = {"df1": test.numerator_df, "df2": test.denominator_df}
    return HypothesisTest(method, test.p_value, {label: test.statistic}, df)


@builtin("bptest")
def bptest(
    ctx: Context,
    formula: Value,
    varformula: Value | None = None,
    studentize: bool = True,
    data: Value | None = None,
    weights: Unsupported = None,
) -> Value:
    """The Breusch-Pagan test of whether the errors' variance depends on the predictors.

    For a weighted fit, rlite tests the weighted residuals. R's statistic there changes when all
    the weights are multiplied by a constant.

    > bptest(lm(dist ~ speed, cars))
    """
    model = _regression(ctx, formula, data)
    if model.fit.weights is not None:
        if not model.fit.weights.all():
            raise RError("some weights are zero", "Leave those rows out with 'subset'.")
        note("bptest() tests the weighted residuals of this fit, so its result is not R's")
    design = model.design if varformula is None else design_beside(ctx, model, varformula, data)
    statistic, df = specification.breusch_pagan(model.fit.weighted_residuals, design, studentize)
    method = "studentized " * studentize + "Breusch-Pagan test"
    test = chi_squared_result(method, "BP", statistic, float(df))
    result = as_htest(test, ctx.label("formula"), _FIELDS)
    return result.with_field("p.value", Double.of([test.p_value], ["BP"]))


@builtin("dwtest")
def dwtest(
    ctx: Context,
    formula: Value,
    order_by: Value | None = None,
    alternative: Alternative = "greater",
    iterations: Unsupported = None,
    exact: bool | None = None,
    tol: Unsupported = None,
    data: Value | None = None,
) -> Value:
    """The Durbin-Watson test of whether successive errors are correlated.

    The p-value is exact below 100 rows, and otherwise from the normal distribution.

    > dwtest(lm(Employed ~ GNP, longley))
    """
    model = _regression(ctx, formula, data)
    if model.fit.weights is not None and (model.fit.weights != 1).any():
        raise RError("weighted regressions are not supported")
    fit = _ordinary(ctx, model, order_by, data)
    if fit.residual_df < 2:
        raise RError("not enough observations", "This needs two residual degrees of freedom.")
    statistic = float(durbin_watson.statistic(fit.residuals))
    basis = whitened(fit.design, fit.solution)
    if len(basis) < _MANY if exact is None else exact:
        check_length(len(basis) * max(len(basis), 2400) * 8)
        below, above = durbin_watson.exact_tails(statistic, basis)
    else:
        below, above = durbin_watson.normal_tails(statistic, basis)
    relation = {"greater": "greater than", "less": "less than", "two.sided": "not"}[alternative]
    # Positive correlation makes the statistic small.
    test = HypothesisTest(
        "Durbin-Watson test",
        tail_p_value(above, below, alternative),
        {"DW": statistic},
        alternative=f"true autocorrelation is {relation} 0",
    )
    return as_htest(test, ctx.label("formula"), "statistic method alternative p.value data.name")


@builtin("resettest")
@builtin("reset")
def resettest(
    ctx: Context,
    formula: Value,
    power: Doubles | None = None,
    type: Literal["fitted", "regressor"] = "fitted",
    data: Value | None = None,
    vcov: Function | None = None,
) -> Value:
    """Ramsey's test of whether powers of the fitted values, or of the predictors, add anything.

    A power that the model already has, such as that of a 0/1 variable, takes no degree of freedom.

    > resettest(lm(dist ~ speed, cars), power = 2)
    """
    model = _regression(ctx, formula, data)
    fit = _ordinary(ctx, model)
    if type == "fitted":
        variables = [fit.fitted]
    else:
        numeric = [len(parts) == 1 and parts[0].table is None for parts in model.encoding.parts]
        variables = list(fit.design.to_matrix().T[np.array(numeric, dtype=bool)])
    powers = np.array([2.0, 3.0]) if power is None else power
    test = specification.reset(fit, np.array(variables), powers)
    if vcov is not None:
        added = np.array([variable**power for power in powers for variable in variables]).T
        _, estimates, covariance = coefficients_of(
            ctx, _with(ctx, fit, added), vcov
        ).without_aliased()
        statistic = wald_that_zero(estimates, covariance, np.arange(len(estimates)) >= fit.rank)
        test = test._replace(statistic=statistic / test.numerator_df)
    return as_htest(_f_result("RESET test", "RESET", test), ctx.label("formula"), _FIELDS)


@builtin("bgtest")
def bgtest(
    ctx: Context,
    formula: Value,
    order: int = 1,
    order_by: Value | None = None,
    type: Literal["Chisq", "F"] = "Chisq",
    data: Value | None = None,
    fill: Unsupported = None,
) -> Value:
    """The Breusch-Godfrey test of whether errors are correlated up to `order` rows apart.

    > bgtest(lm(Employed ~ GNP, longley), order = 2)
    """
    model = _regression(ctx, formula, data)
    fit = _ordinary(ctx, model, order_by, data)
    if not 0 < order < fit.residual_df:
        raise RError(f"'order' must be from 1 to {fit.residual_df - 1} for this fit")
    lagged = specification.lagged_residuals_fit(fit, order)
    method = f"Breusch-Godfrey test for serial correlation of order up to {order}"
    if type == "F":
        test = _f_result(method, "LM test", specification.added_columns_test(fit, lagged))
    else:
        share = 1 - lagged.residual_sum_of_squares / fit.residual_sum_of_squares
        test = chi_squared_result(method, "LM test", fit.observations * share, order)
    every_name = [*model.names, *(f"lag(resid)_{lag + 1}" for lag in range(order))]
    names = [every_name[at] for at in lagged.solution.kept]
    covariance = lagged.unscaled_covariance * lagged.residual_variance
    result = as_htest(test, ctx.label("formula"), _FIELDS, "bgtest")
    result = result.with_field("coefficients", Double.of(lagged.solution.coefficients, names))
    return result.with_field("vcov", matrix(covariance, names, names))


@builtin("vcov", method="bgtest")
def auxiliary_covariance(object: List) -> Value:
    """The covariance of the coefficients in the regression of the residuals on their past."""
    return member(object, "vcov")


@builtin("df.residual", method="bgtest")
def auxiliary_df(object: List) -> Value:
    """The denominator's degrees of freedom, if the test is an F test."""
    parameters = doubles(member(object, "parameter"))
    return Double(parameters[1:]) if len(parameters) > 1 else NULL


@builtin("gqtest")
def gqtest(
    ctx: Context,
    formula: Value,
    point: float = 0.5,
    fraction: float = 0,
    alternative: Alternative = "greater",
    order_by: Value | None = None,
    data: Value | None = None,
) -> Value:
    """The Goldfeld-Quandt test of whether the variance differs before and after a `point`.

    `fraction` is left out around it. Both are shares of the rows or, above 1, numbers of rows.

    > gqtest(lm(dist ~ speed, cars), fraction = 0.2)
    """
    fit = _ordinary(ctx, _regression(ctx, formula, data), order_by, data)
    rows = fit.observations
    if not (0 <= point <= rows and 0 <= fraction <= rows):
        raise RError("inadmissable breakpoint/too many central observations omitted")
    if point > 1:
        gap = math.floor(fraction * rows) if fraction < 1 else fraction
        end, start = int(point - math.ceil(gap / 2)), int(point + math.ceil(gap / 2 + 0.01))
    else:
        half = (fraction / rows if fraction >= 1 else fraction) / 2
        end, start = math.floor((point - half) * rows), math.ceil((point + half) * rows + 0.01)
    variances = specification.goldfeld_quandt(fit, end, start - 1)
    change = {"greater": "increases", "less": "decreases", "two.sided": "changes"}[alternative]
    test = _f_result("Goldfeld-Quandt test", "GQ", variances)._replace(
        p_value=tail_p_value(float(fisher.cdf(*variances)), variances.p_value, alternative),
        parameter={"df1": float(variances.numerator_df), "df2": float(variances.denominator_df)},
        alternative=f"variance {change} from segment 1 to 2",
    )
    fields = "statistic parameter method alternative p.value data.name"
    return as_htest(test, ctx.label("formula"), fields)


@builtin("raintest")
def rainbow_test(
    ctx: Context,
    formula: Value,
    fraction: float = 0.5,
    order_by: Value | None = None,
    center: float = 0.5,
    data: Value | None = None,
) -> Value:
    """Test whether a line fits all the rows worse than it fits the middle ones (Utts, 1982).

    > lmtest::raintest(lm(dist ~ speed, cars))
    """
    whole = _ordinary(ctx, _regression(ctx, formula, data), order_by, data)
    count = whole.design.height
    size = int(fraction * count) if 0 < fraction < 1 else 0
    if not 0 < center < 1:
        raise RError("'center' must be a share of the rows, between 0 and 1")
    first = math.ceil((count - 1) * (center - fraction / 2)) if size else -1
    if first < 0 or first + size > count or size <= whole.rank:
        raise RError("the middle rows must lie within the data, and outnumber the coefficients")
    middle = specification.on_rows(whole, np.arange(first, first + size))
    df = whole.residual_df - middle.residual_df, middle.residual_df
    gain = whole.residual_sum_of_squares - middle.residual_sum_of_squares
    statistic = ratio(gain / df[0], middle.residual_variance)
    test = _f_result("Rainbow test", "Rain", FTest(statistic, *df))
    return as_htest(test, ctx.label("formula"), _FIELDS)
