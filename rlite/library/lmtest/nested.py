"""Tests between models: nested ones by Wald or likelihood ratio, and rivals."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from rlite.errors import RError
from rlite.formula.rewriting import with_terms
from rlite.interpreter.builtins import builtin
from rlite.interpreter.control import as_formula
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Promise, Unsupported
from rlite.library.stats.linear.anova import after_na, anova_frame, comparable, models_heading
from rlite.library.stats.modelling.influence import single_cases
from rlite.library.stats.modelling.models import Model, model_in
from rlite.library.stats.modelling.wald import coefficients_of
from rlite.numerics.arrays import Floats
from rlite.render.coefficients import wald_headers
from rlite.stats.comparisons import chi_squared_tests, f_tests
from rlite.stats.hypotheses import wald_that_zero
from rlite.stats.linear_model import LinearFit
from rlite.stats.specification import added_columns_test, with_columns
from rlite.values import NULL, Atomic, Call, Character, Function, List, Symbol, Value
from rlite.values.coercion import doubles
from rlite.values.subscripts import bounded_positions


def _sequence(ctx: Context, first: Value, changes: Dots, usual: str) -> list[Value]:
    """The fits to compare. Each after the first may be a formula, or the terms to drop."""
    fits = [first]
    for change in changes.values or [ctx.apply("as.formula", usual)]:
        if isinstance(change, Atomic):
            terms = model_in(fits[-1]).frame.terms
            dropped = bounded_positions(change, len(terms.labels), Character.of(terms.labels))
            kept = [at for at in range(len(terms.labels)) if at not in dropped]
            change = as_formula(with_terms(terms, kept), ctx.env)
        fits.append(_updated(ctx, fits[-1], change) if change.inherits("formula") else change)
    models = [model_in(fit) for fit in fits]
    alike = comparable(models)
    return [fit for fit, model in zip(fits, models, strict=True) if model in alike]


def _updated(ctx: Context, fit: Value, change: Value) -> Value:
    """The changed fit on the same rows, though it may have lost a variable with missing values."""
    rows = model_in(fit).frame.rows
    return ctx.apply("update", fit, change, **({} if rows is None else {"subset": rows + 1}))


def _table(title: str, fits: Sequence[Value], columns: dict[str, Floats]) -> List:
    heading = [f"{title}\n", models_heading([model_in(fit) for fit in fits])]
    return anova_frame(columns, [str(at + 1) for at in range(len(fits))], heading)


@builtin("lrtest", method="default")
def lrtest(ctx: Context, object: Value, dots: Dots = NO_DOTS, name: Unsupported = None) -> List:
    """Compare each model's likelihood with the one before. Alone, it meets the intercept only.

    > lrtest(lm(mpg ~ wt + hp, mtcars), "hp")
    """
    fits = _sequence(ctx, object, dots, ". ~ 1")
    likelihoods = [ctx.apply("logLik", fit) for fit in fits]
    values = np.array([doubles(one).item() for one in likelihoods])
    parameters = np.array([doubles(one.attrs.get("df", NULL)).item() for one in likelihoods])
    df, statistics = np.diff(parameters), 2 * np.abs(np.diff(values))
    columns = {
        "#Df": parameters,
        "LogLik": values,
        "Df": after_na(df),
        "Chisq": after_na(statistics),
        "Pr(>Chisq)": after_na(chi_squared_tests(statistics, np.abs(df), 1)),
    }
    return _table("Likelihood ratio test", fits, columns)


@builtin("waldtest", method="default")
def waldtest(
    ctx: Context,
    object: Value,
    dots: Dots = NO_DOTS,
    vcov: Value | None = None,
    test: Literal["F", "Chisq"] = "F",
    name: Unsupported = None,
) -> List:
    """Test the coefficients by which each model differs from the one before, under any `vcov`.

    > waldtest(lm(mpg ~ wt + hp, mtcars), . ~ wt, vcov = sandwich::vcovHC)
    """
    has_intercept = model_in(object).frame.terms.has_intercept
    fits = _sequence(ctx, object, dots, ". ~ 1" if has_intercept else ". ~ 0")
    if len(fits) > 2 and vcov is not None and not isinstance(vcov, Function):
        raise RError("to compare more than 2 models `vcov' needs to be a function")
    residual_df = np.array([single_cases(model_in(fit)).residual_df for fit in fits], float)
    df = 0.0 - np.diff(residual_df)
    pairs = (
        pair if gain > 0 else pair[::-1] for pair, gain in zip(pairwise(fits), df, strict=True)
    )
    statistics = np.array([_wald(ctx, smaller, larger, vcov) for smaller, larger in pairs])
    if test == "F":
        larger_df = np.minimum(residual_df[1:], residual_df[:-1])
        statistics, p_values = f_tests(statistics, np.abs(df), 1, larger_df)
    else:
        p_values = chi_squared_tests(statistics, np.abs(df), 1)
    columns = {
        "Res.Df": residual_df,
        "Df": after_na(df),
        test: after_na(statistics),
        f"Pr(>{test})": after_na(p_values),
    }
    return _table("Wald test", fits, columns)


def _wald(ctx: Context, smaller: Value, larger: Value, vcov: Value | None) -> float:
    names, estimates, covariance = coefficients_of(ctx, larger, vcov).without_aliased()
    shared = ctx.apply("coef", smaller, complete=False).name_list()
    if stray := [name for name in shared if name not in names]:
        raise RError("models are not nested", f"Only the smaller one has {stray[0]}.")
    return wald_that_zero(estimates, covariance, np.array([name not in shared for name in names]))


@builtin("lrtest", method="formula")
@builtin("waldtest", method="formula")
def of_formula(
    ctx: Context, object: Value, dots: Dots = NO_DOTS, data: Promise | None = None
) -> Value:
    """The same tests, from the `lm` of a formula."""
    given = {"formula": object, **({"data": data.expression} if data else {})}
    fit = ctx.evaluate(Call(Symbol("lm"), list(given.values()), list(given)))
    return ctx.forward(ctx.generic, fit, dots=dots)


def _rivals(ctx: Context, first: Value, second: Value, data: Value | None) -> list[Model[Any]]:
    fits = [ctx.apply("lm", x, data) if x.inherits("formula") else x for x in (first, second)]
    one, other = (model_in(fit, LinearFit) for fit in fits)
    if not np.array_equal(one.fit.response, other.fit.response):
        raise RError("models were not all fitted to the same response and rows")
    if one.fit.is_weighted or other.fit.is_weighted:
        raise RError("weighted regressions are not supported")
    return [one, other]


@builtin("jtest")
def j_test(ctx: Context, formula1: Value, formula2: Value, data: Value | None = None) -> List:
    """Test whether the fitted values of each model add to the other (Davidson and MacKinnon).

    > jtest(mpg ~ wt, mpg ~ hp, data = mtcars)
    """
    models = _rivals(ctx, formula1, formula2, data)
    fits = [with_columns(one.fit, other.fit.fitted) for one, other in (models, models[::-1])]
    if any(fit.rank == model.fit.rank for fit, model in zip(fits, models, strict=True)):
        raise RError("the models are nested", "Use anova().")
    table = np.array([fit.coefficient_table()[-1] for fit in fits])
    columns = dict(zip(wald_headers(1), table.T, strict=True))
    labels = ["M1 + fitted(M2)", "M2 + fitted(M1)"]
    return anova_frame(columns, labels, ["J test\n", models_heading(models)])


@builtin("encomptest")
def encompassing_test(
    ctx: Context, formula1: Value, formula2: Value, data: Value | None = None
) -> List:
    """Test each of two models against the one that has the terms of both.

    > encomptest(mpg ~ wt, mpg ~ hp, data = mtcars)
    """
    models = _rivals(ctx, formula1, formula2, data)
    one, other = models
    if not np.array_equal(one.fit.offset, other.fit.offset):
        raise RError("the models have different offsets, so no model encompasses both")
    tests = [
        added_columns_test(own.fit, with_columns(own.fit, *rival.design.to_matrix().T))
        for own, rival in (models, models[::-1])
    ]
    statistics, upper, lower = np.array(tests, dtype=float).T
    columns = {"Res.Df": lower, "Df": -upper, "F": statistics}
    columns["Pr(>F)"] = np.array([test.p_value for test in tests])
    terms = " + ".join(dict.fromkeys([*one.frame.terms.labels, *other.frame.terms.labels]))
    heading = f"{models_heading(models)}\nModel E: {one.frame.terms.variable_labels[0]} ~ {terms}"
    return anova_frame(columns, ["M1 vs. ME", "M2 vs. ME"], ["Encompassing test\n", heading])
