"""The summary of a generalized linear model, and the printing of fits and summaries."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.generalized.glm import GLM_FIELDS, GeneralizedModel, Glm
from rlite.library.stats.linear.anova import caution_if_exact
from rlite.library.stats.linear.lm import covariance_matrix
from rlite.library.stats.linear.lm_summary import aliased_field, df_field, summary_settings
from rlite.library.stats.modelling.fields import field_number, field_numbers, field_text
from rlite.library.stats.modelling.models import omission_note
from rlite.numerics.arrays import Floats
from rlite.numerics.rounding import signif, zap_small
from rlite.render.alignment import align
from rlite.render.coefficients import wald_headers
from rlite.render.elements import format_number, format_numbers
from rlite.render.fits import (
    FEW_RESIDUALS,
    call_lines,
    coefficients_view,
    correlation_view,
    estimates_view,
    quartiles_of,
)
from rlite.render.settings import PrintSettings
from rlite.render.vectors import named_values
from rlite.render.views import TemplateView, View
from rlite.values import NULL, Double, List, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix
from rlite.values.indexing import member
from rlite.values.records import Record

_COPIED = (
    *("call", "terms", "family", "deviance", "aic", "contrasts", "df.residual"),
    *("null.deviance", "df.null", "iter", "na.action"),
)


def dispersion_and_df(model: Glm, given: float | None) -> tuple[float, float]:
    """The dispersion and its degrees of freedom. One that is given counts as known."""
    if given is None:
        return model.fit.dispersion, model.fit.dispersion_df
    if not given > 0:
        raise RError("'dispersion' must be a positive number")
    return given, math.inf


def _coefficient_table(model: Glm, dispersion: float, df: float) -> Value:
    names = [model.names[at] for at in model.fit.solution.kept]
    return matrix(model.fit.coefficient_table(dispersion, df), names, wald_headers(df))


def _covariance(model: Glm, dispersion: float, complete: bool = False) -> Value:
    covariance = model.fit.working.unscaled_covariance * dispersion
    return covariance_matrix(model, model.fit.solution, covariance, complete)


def _correlation(model: Glm) -> Value:
    working = model.fit.working
    return covariance_matrix(model, working.solution, working.coefficient_correlations, False)


def summary_fields(
    model: Glm, dispersion: float | None, correlation: bool
) -> Mapping[str, Callable[[Glm], object]]:
    scale, df = dispersion_and_df(model, dispersion)
    fields: dict[str, Callable[[Glm], object]] = {
        **{name: GLM_FIELDS[name] for name in _COPIED},
        "deviance.resid": lambda m: m.with_excluded_rows(m.by_row(m.fit.deviance_residuals)),
        "coefficients": lambda m: _coefficient_table(m, scale, df),
        "aliased": aliased_field,
        "dispersion": lambda _: scale,
        "df": df_field,
        "cov.unscaled": lambda m: _covariance(m, 1),
        "cov.scaled": lambda m: _covariance(m, scale),
    }
    if model.frame.omitted is None:
        del fields["na.action"]
    if correlation:
        fields |= {"correlation": _correlation, "symbolic.cor": lambda _: False}
    return fields


@builtin("summary", method="glm")
def summary(
    object: GeneralizedModel,
    dispersion: float | None = None,
    correlation: bool = False,
    symbolic_cor: Unsupported = None,
) -> Record[Glm]:
    """Each coefficient with its Wald test, the dispersion, the deviances and the AIC.

    > coef(summary(glm(breaks ~ tension, poisson, warpbreaks)))
    """
    if dispersion is None and object.fit.family.dispersion is None:
        caution_if_exact(object.fit.working)
    return Record(object, summary_fields(object, dispersion, correlation), "summary.glm")


@builtin("sigma", method="glm")
def sigma(object: GeneralizedModel) -> float:
    """The square root of the dispersion, which is 1 for the binomial and Poisson families.

    > sigma(glm(breaks ~ tension, quasipoisson, warpbreaks))
    """
    return math.sqrt(object.fit.dispersion)


@builtin("vcov", method="glm")
def vcov(
    object: GeneralizedModel, complete: bool = True, *, dispersion: float | None = None
) -> Value:
    """The covariance matrix of the coefficients."""
    return _covariance(object, dispersion_and_df(object, dispersion)[0], complete)


@builtin("vcov", method="summary.glm")
def vcov_of_summary(ctx: Context, object: List, complete: bool = True) -> Value:
    """The covariance matrix of the coefficients, with the dispersion that the summary used."""
    return ctx.apply("vcov.glm", object, complete, dispersion=member(object, "dispersion"))


@builtin("print", method="glm", visible=False)
def print_fit(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show the call, the coefficients and the deviances."""
    settings, plain = summary_settings(ctx, digits), print_settings(ctx)
    null_deviance, deviance, aic = (
        format_number(signif(np.array([field_number(x, name)]), settings.digits).item(), plain)
        for name in ("null.deviance", "deviance", "aic")
    )
    view = TemplateView(
        "glm",
        call=call_lines(member(x, "call")),
        coefficients=estimates_view(member(x, "coefficients"), settings),
        null_df=int(field_number(x, "df.null")),
        residual_df=int(field_number(x, "df.residual")),
        omitted=omission_note(x.get("na.action") or NULL),
        null_deviance=null_deviance,
        deviance=deviance,
        aic=aic,
    )
    ctx.show(view)
    return x


@builtin("print", method="summary.glm", visible=False)
def print_summary(
    ctx: Context,
    x: List,
    digits: int | None = None,
    symbolic_cor: Unsupported = None,
    signif_stars: bool | None = None,
    show_residuals: bool = False,
    *,
    signif_legend: bool = True,
) -> Value:
    """Show the summary of a generalized linear model."""
    settings = summary_settings(ctx, digits, signif_stars)
    ctx.show(summary_view(x, settings, print_settings(ctx), signif_legend, show_residuals))
    return x


def summary_view(
    x: List,
    settings: PrintSettings,
    plain: PrintSettings,
    legend: bool = True,
    show_residuals: bool = False,
) -> TemplateView:
    """The view of a summary. The dispersion follows the `plain` settings."""
    rank, residual_df, width = (int(number) for number in field_numbers(x, "df", 3))
    deviances = np.array([field_number(x, "null.deviance"), field_number(x, "deviance")])
    df = [str(int(field_number(x, name))) for name in ("df.null", "df.residual")]
    return TemplateView(
        "glm_summary",
        call=call_lines(member(x, "call")),
        residuals=_residuals_view(x, residual_df, settings) if show_residuals else None,
        singular=width - rank,
        coefficients=coefficients_view(
            member(x, "coefficients"), member(x, "aliased"), settings, legend
        ),
        family=field_text(member(x, "family"), "family"),
        dispersion=format_number(field_number(x, "dispersion"), plain),
        deviances=align(_with_more_digits(deviances, settings, 5), "right"),
        df=align(df, "right"),
        omitted=omission_note(x.get("na.action") or NULL),
        aic=_with_more_digits(np.array([field_number(x, "aic")]), settings, 4)[0],
        rounds=int(field_number(x, "iter")),
        correlation=correlation_view(x.get("correlation") or NULL, settings),
    )


def _with_more_digits(numbers: Floats, settings: PrintSettings, least: int) -> list[str]:
    return format_numbers(numbers, settings._replace(digits=max(least, settings.digits + 1)))


def _residuals_view(x: List, residual_df: int, settings: PrintSettings) -> View | None:
    """The quartiles of the deviance residuals, or all of them if there are few."""
    shown = member(x, "deviance.resid")
    if residual_df > FEW_RESIDUALS:
        shown = quartiles_of(doubles(shown)[~np.isnan(doubles(shown))])
    zapped = Double(zap_small(doubles(shown), settings.digits + 1), shown.attrs)
    return named_values(zapped, settings._replace(gap=2, na_print=""))
