"""Tests of each term after the others: types II and III."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError, note, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.car.hypotheses import WhiteAdjustment, chosen_covariance, refuse_aliased
from rlite.library.stats.generalized.glm import glm_in
from rlite.library.stats.linear.anova import anova_frame
from rlite.library.stats.linear.lm import LinearModel
from rlite.library.stats.linear.manova import Test
from rlite.library.stats.linear.mlm import SeveralModel
from rlite.library.stats.modelling.influence import single_cases
from rlite.library.stats.modelling.models import Model, model_in
from rlite.library.stats.modelling.wald import coefficients_of
from rlite.numerics.arrays import Floats, Mask
from rlite.stats.comparisons import chi_squared_tests, f_tests
from rlite.stats.hypotheses import wald_that_zero
from rlite.stats.linear_model import LinearFit
from rlite.stats.multivariate import TESTS, characteristic_roots, residual_products
from rlite.stats.submodels import ranks_and_deviances
from rlite.values import NA_REAL, List, Value
from rlite.values.coercion import as_character
from rlite.values.conversion import to_r
from rlite.values.vectors import with_na


def _type_named(x: Value) -> str:
    given = "".join(as_character(x).strings())
    if given not in ("II", "III", "2", "3"):
        raise RError('\'type\' must be "II", "III", 2 or 3', "For type I, use anova().")
    return {"2": "II", "3": "III"}.get(given, given)


Type: TypeAlias = Annotated[str, _type_named]


class Contrast(NamedTuple):
    """A term's columns, and those of the terms that are left out while it is tested."""

    label: str
    own: Mask
    ignored: Mask


def _contrasts(model: Model[Any], kind: str, with_intercept: bool) -> list[Contrast]:
    """Type II tests a term without the interactions that contain it; type III with all."""
    terms, assign = model.frame.terms, np.array(model.encoding.assign)
    contrasts = []
    if kind == "III" and with_intercept and terms.has_intercept:
        contrasts.append(Contrast("(Intercept)", assign == 0, assign < 0))
    for at, (label, term) in enumerate(zip(terms.labels, terms.label_sets, strict=True)):
        larger = [
            k + 1 for k, other in enumerate(terms.label_sets) if term < other and kind == "II"
        ]
        contrasts.append(Contrast(label, assign == at + 1, np.isin(assign, larger)))
    return contrasts


def _gains(
    contrasts: Sequence[Contrast], measure: Callable[[Mask], tuple[float, float]]
) -> tuple[Floats, Floats]:
    """Each term's df and statistic, from the rank and misfit of a model without some columns."""
    without = cache(lambda dropped: measure(np.array(dropped)))
    changes = np.array(
        [
            np.subtract(without(tuple(one.own | one.ignored)), without(tuple(one.ignored)))
            for one in contrasts
        ]
    ).reshape(-1, 2)
    df = 0.0 - changes[:, 0]
    return df, np.where(df == 0, NA_REAL, np.maximum(changes[:, 1], 0))


def _settled_type(model: Model[Any], kind: str, singular_ok: bool | None) -> str:
    if not model.frame.terms.labels:
        warn("the model contains only an intercept: Type III test substituted")
        return "III"
    if not (kind == "II" if singular_ok is None else singular_ok):
        refuse_aliased(model)
    return kind


def _f_columns(sums: Floats, df: Floats, error: float, error_df: float) -> dict[str, Floats]:
    statistics, p_values = f_tests(sums, df, np.divide(error, error_df), error_df)
    return {
        "Sum Sq": np.append(sums, error),
        "Df": np.append(df, error_df),
        "F value": np.append(with_na(statistics), NA_REAL),
        "Pr(>F)": np.append(with_na(p_values), NA_REAL),
    }


def _table(
    model: Model[Any], title: str, contrasts: Sequence[Contrast], columns: dict[str, Floats]
) -> List:
    labels = [*(one.label for one in contrasts), "Residuals"][: len(columns["Df"])]
    heading = [f"{title} tests)\n", f"Response: {model.frame.terms.column_names[0]}"]
    return anova_frame(columns, labels, heading)


def _wald_table(ctx: Context, fit: Value, kind: str, vcov: Value | None, test: str) -> List:
    model = model_in(fit)
    _, estimates, covariance = coefficients_of(ctx, fit, vcov).without_aliased()
    kept, contrasts = (
        single_cases(model).solution.kept,
        _contrasts(model, kind, with_intercept=True),
    )
    if len(estimates) != len(kept):
        raise RError("'vcov.' must cover every estimated coefficient")
    df, statistics = _gains(
        contrasts, lambda out: (-out[kept].sum(), wald_that_zero(estimates, covariance, out[kept]))
    )
    if test == "F":
        residual_df = single_cases(model).residual_df
        tests = _f_columns(statistics, df, residual_df, residual_df)
        columns = {"Df": tests["Df"], "F": tests["F value"], "Pr(>F)": tests["Pr(>F)"]}
    else:
        p_values = with_na(chi_squared_tests(statistics, df, 1))
        columns = {"Df": df, "Chisq": statistics, "Pr(>Chisq)": p_values}
    return _table(model, f"Analysis of Deviance Table (Type {kind}", contrasts, columns)


@builtin("Anova", method="lm")
def anova_of_lm(
    ctx: Context,
    mod: Value,
    error: LinearModel | None = None,
    type: Type = "II",
    white_adjust: WhiteAdjustment = None,
    vcov__: Value | None = None,
    singular_ok: bool | None = None,
    *,
    test_statistic: Literal["F"] = "F",
) -> List:
    """Test each term after the others, so that their order does not matter.

    Type II leaves out the interactions that contain the term. Type III keeps them, and makes
    sense only with contrasts that sum to zero.

    > Anova(lm(mpg ~ factor(cyl) * wt, mtcars))
    """
    model: Model[LinearFit] = model_in(mod, LinearFit)
    fit, kind = model.fit, _settled_type(model, type, singular_ok)
    if vcov := chosen_covariance(model, vcov__, white_adjust):
        if error:
            raise RError("give 'error' or a covariance, but not both")
        return _wald_table(ctx, mod, kind, vcov, "F")
    if fit.is_exact:
        raise RError("residual sum of squares is 0 (within rounding error)")
    if fit.rank < len(model.names):
        note("the model has aliased coefficients, so sums of squares come from comparing models")

    def measure(dropped: Mask) -> tuple[float, float]:
        columns = np.flatnonzero(~dropped).tolist()
        ranks, deviances = ranks_and_deviances(fit.solution.triangle, [columns])
        return ranks.item(), deviances.item()

    contrasts = _contrasts(model, kind, with_intercept=True)
    df, sums = _gains(contrasts, measure)
    against = error.fit if error else fit
    columns = _f_columns(sums, df, against.residual_sum_of_squares, against.residual_df)
    return _table(model, f"Anova Table (Type {kind}", contrasts, columns)


@builtin("Anova", method="glm")
def anova_of_glm(
    ctx: Context,
    mod: Value,
    type: Type = "II",
    test_statistic: Literal["LR", "Wald", "F"] = "LR",
    error: Unsupported = None,
    error_estimate: Literal["pearson", "deviance"] = "pearson",
    vcov__: Value | None = None,
    singular_ok: bool | None = None,
) -> List:
    """Likelihood ratio, Wald or F tests of each term after the others.

    > Anova(glm(breaks ~ wool + tension, poisson, warpbreaks))
    """
    model = glm_in(mod)
    fit, kind = model.fit, _settled_type(model, type, singular_ok)
    if test_statistic == "Wald" or not model.frame.terms.labels:
        return _wald_table(ctx, mod, kind, vcov__, "Chisq")
    if vcov__ is not None:
        raise RError("'vcov.' applies only with test.statistic = \"Wald\"")

    def measure(dropped: Mask) -> tuple[float, float]:
        smaller = fit.restricted(np.flatnonzero(~dropped).tolist()) if dropped.any() else fit
        return smaller.rank, smaller.deviance

    contrasts = _contrasts(model, kind, with_intercept=False)
    df, gains = _gains(contrasts, measure)
    title = f"Analysis of Deviance Table (Type {kind}"
    if test_statistic == "LR":
        p_values = with_na(chi_squared_tests(gains, df, fit.dispersion))
        columns = {"LR Chisq": gains / fit.dispersion, "Df": df, "Pr(>Chisq)": p_values}
        return _table(model, title, contrasts, columns)
    is_pearson = error_estimate == "pearson"
    misfit = float(fit.pearson_residuals @ fit.pearson_residuals) if is_pearson else fit.deviance
    columns = _f_columns(gains, df, misfit, fit.residual_df)
    if kind == "III":
        columns = {name.replace("F value", "F values"): column for name, column in columns.items()}
    table = _table(model, title, contrasts, columns)
    heading = as_character(table.attrs["heading"]).strings()
    basis = "Pearson residuals" if is_pearson else "deviance"
    return table.with_attr("heading", to_r([*heading, f"Error estimate based on {basis} \n"]))


@builtin("Anova", method="rlm")
def anova_of_rlm(ctx: Context, mod: Value, type: Type = "II", vcov__: Value | None = None) -> List:
    """Wald's F test of each term of a robust fit after the others."""
    return _wald_table(ctx, mod, type, vcov__, "F")


@builtin("Anova", method="mlm")
@builtin("Manova")
def anova_of_responses(
    mod: SeveralModel, type: Type = "II", test_statistic: Test = "Pillai"
) -> List:
    """The multivariate test of each term after the others.

    > Anova(lm(cbind(mpg, qsec) ~ wt + hp, mtcars))
    """

    @cache
    def products(dropped: tuple[bool, ...]) -> tuple[int, Floats]:
        design = mod.design.restricted(np.flatnonzero(~np.array(dropped)).tolist())
        fits = [LinearFit(design, fit.response, fit.weights, fit.offset) for fit in mod.fit]
        return fits[0].rank, residual_products(fits)

    error, residual_df = residual_products(mod.fit), mod.fit[0].residual_df
    contrasts, rows = _contrasts(mod, type, with_intercept=True), []
    for one in contrasts:
        (low, without), (high, within) = (
            products(tuple(dropped)) for dropped in (one.own | one.ignored, one.ignored)
        )
        if low == high:
            raise RError("model is singular", f"The other terms determine {one.label}.")
        roots = characteristic_roots(without - within, error)
        result = TESTS[test_statistic](roots, high - low, residual_df)
        rows.append([high - low, *result, result.p_value])
    headers = ("Df", "test stat", "approx F", "num Df", "den Df", "Pr(>F)")
    columns = dict(zip(headers, np.reshape(rows, (-1, len(headers))).T, strict=True))
    title = f"\nType {type} MANOVA Tests: {test_statistic} test statistic"
    return anova_frame(columns, [one.label for one in contrasts], [title])
