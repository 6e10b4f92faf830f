"""The summary of a linear model, and the printing of fits and summaries."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from rlite.errors import RError, caution, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.linear.lm import LM_FIELDS, LinearModel, covariance_matrix
from rlite.library.stats.modelling.models import DESCRIPTION, Model, omission_note
from rlite.numerics.rounding import signif
from rlite.render.coefficients import wald_headers
from rlite.render.elements import format_number
from rlite.render.fits import (
    call_lines,
    coefficients_view,
    correlation_view,
    estimates_view,
    general_format,
    residuals_view,
)
from rlite.render.pvalues import format_p_value
from rlite.render.settings import PrintSettings
from rlite.render.views import TemplateView
from rlite.stats.linear_model import Estimates, FTest, GaussianFit, LinearFit
from rlite.stats.ties import with_ties_settled
from rlite.values import NULL, Character, Double, Integer, List, Logical, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import shaped, to_r
from rlite.values.indexing import member
from rlite.values.records import Record

_HEADERS = Character.of(wald_headers())


def _coefficient_table(model: Model[LinearFit]) -> Value:
    fit = model.fit
    names = (
        model.names
        if fit.rank == len(model.names)
        else [model.names[at] for at in fit.solution.kept]
    )
    return shaped(Double(fit.coefficient_table().ravel("F")), (fit.rank, 4), (names, _HEADERS))


def aliased_field(model: Model[Any]) -> Value:
    return Logical.of(model.fit.solution.padded(np.zeros(model.fit.rank), 1), model.names)


def df_field(model: Model[Any]) -> Value:
    return Integer.of((model.fit.rank, model.fit.residual_df, len(model.names)))


def _correlation(model: Model[LinearFit]) -> Value:
    fit = model.fit
    return covariance_matrix(model, fit.solution, fit.coefficient_correlations, complete=False)


_FIELDS: Mapping[str, Callable[[Model[LinearFit]], object]] = {
    "call": DESCRIPTION["call"],
    "terms": DESCRIPTION["terms"],
    "weights": lambda m: m.fit.weights,
    "residuals": lambda m: m.by_row(m.fit.weighted_residuals),
    "coefficients": _coefficient_table,
    "aliased": aliased_field,
    "sigma": lambda m: m.fit.sigma,
    "df": df_field,
    "r.squared": lambda m: m.fit.r_squared,
    "adj.r.squared": lambda m: m.fit.adjusted_r_squared,
    "fstatistic": lambda m: Double.of(m.fit.overall_test, ("value", "numdf", "dendf")),
    "cov.unscaled": lambda m: covariance_matrix(
        m, m.fit.solution, m.fit.unscaled_covariance, False
    ),
    "correlation": _correlation,
    "symbolic.cor": lambda _: False,
    "na.action": DESCRIPTION["na.action"],
}
_OPTIONAL = ("weights", "fstatistic", "correlation", "symbolic.cor", "na.action")


@cache
def summary_fields(*present: bool) -> Mapping[str, Callable[[Model[LinearFit]], object]]:
    absent = {name for name, flag in zip(_OPTIONAL, present, strict=True) if not flag}
    return {name: field for name, field in _FIELDS.items() if name not in absent}


@builtin("summary", method="lm")
def summary(
    object: LinearModel, correlation: bool = False, symbolic_cor: Unsupported = None
) -> Record[Model[LinearFit]]:
    """Each coefficient with its t test, the residual standard error, R-squared and the F test.

    > s <- summary(lm(dist ~ speed, cars))
    > s$r.squared; coef(s)
    """
    check_summary(object)
    return summary_record(object, correlation)


def summary_record(model: Model[LinearFit], correlation: bool = False) -> Record[Model[LinearFit]]:
    fit = model.fit
    has_test, dropped_rows = fit.rank > fit.has_intercept, model.frame.omitted is not None
    fields = summary_fields(
        fit.weights is not None, has_test, correlation, correlation, dropped_rows
    )
    return Record(model, fields, "summary.lm")


def check_summary(model: Model[GaussianFit]) -> None:
    """Warn where the usual reading of a summary would mislead."""
    fit = model.fit
    if fit.is_exact and fit.residual_df:
        warn(
            "essentially perfect fit: summary may be unreliable",
            "The residuals are only rounding error, so they count as zero and nothing is tested.",
        )
    check_r_squared(model)


def check_r_squared(model: Model[Estimates]) -> None:
    if not model.fit.has_intercept and _has_hidden_intercept(model):
        caution(
            "with no intercept, R-squared and F measure from zero and not from the mean",
            "The factor's levels give the same fit as an intercept would, so they overstate it.",
        )


def _has_hidden_intercept(model: Model[Estimates]) -> bool:
    levels = model.encoding.levels
    return any(all(at in levels for at in term) for term in model.frame.terms.members)


def summary_settings(ctx: Context, digits: int | None, stars: bool | None = None) -> PrintSettings:
    settings = print_settings(ctx).for_summary(digits)
    return settings if stars is None else settings._replace(signif_stars=stars)


def _as_printed(x: List) -> List:
    """A fit or a summary whose half-way figures round as they do in R."""
    if not isinstance(x, Record) or x.edited or not isinstance(x.source, Model):
        return x
    fit = with_ties_settled(x.source.fit)
    if fit is x.source.fit:
        return x
    model, fields = x.source.with_fit(fit), _FIELDS if x.inherits("summary.lm") else LM_FIELDS
    for name in ("coefficients", "residuals"):
        x = x.with_field(name, to_r(fields[name](model)))
    return x


@builtin("print", method="lm", visible=False)
def print_fit(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show the call and the coefficients."""
    estimates = estimates_view(
        member(_as_printed(x), "coefficients"), summary_settings(ctx, digits)
    )
    ctx.show(TemplateView("lm", call=call_lines(member(x, "call")), coefficients=estimates))
    return x


@builtin("print", method="summary.lm", visible=False)
def print_summary(
    ctx: Context,
    x: List,
    digits: int | None = None,
    symbolic_cor: Unsupported = None,
    signif_stars: bool | None = None,
    *,
    signif_legend: bool = True,
) -> Value:
    """Show the summary of a linear model."""
    if len(member(x, "df")) != 3:
        raise RError("'x' must be the summary of a linear model")
    ctx.show(
        summary_view(
            _as_printed(x),
            summary_settings(ctx, digits, signif_stars),
            print_settings(ctx),
            signif_legend,
        )
    )
    return x


class RowSummary(NamedTuple):
    """What a printed summary says of the rows."""

    # All of them, or their five quartiles.
    residuals: Value
    weights_vary: bool
    omitted: int


def _row_summary(x: List) -> RowSummary:
    weights = doubles(x.get("weights") or NULL)
    vary = len(weights) > 0 and weights.min() < weights.max()
    return RowSummary(member(x, "residuals"), vary, len(x.get("na.action") or NULL))


def summary_view(
    x: List,
    settings: PrintSettings,
    plain: PrintSettings,
    legend: bool = True,
    rows: RowSummary | None = None,
) -> TemplateView:
    """The view of a summary. Degrees of freedom follow the `plain` settings."""
    rank, residual_df, width = (int(number) for number in doubles(member(x, "df")))
    rows = rows or _row_summary(x)
    sigma = signif(doubles(member(x, "sigma")), settings.digits).item()
    return TemplateView(
        "lm_summary",
        call=call_lines(member(x, "call")),
        is_weighted=rows.weights_vary,
        residuals=residuals_view(rows.residuals, residual_df, settings),
        rank=rank,
        singular=width - rank,
        coefficients=coefficients_view(
            member(x, "coefficients"), member(x, "aliased"), settings, legend
        ),
        sigma=format_number(sigma, settings._replace(digits=plain.digits)),
        residual_df=residual_df,
        omitted=omission_note(range(rows.omitted)),
        fit=_overall_fit(x, settings, plain),
        correlation=correlation_view(x.get("correlation") or NULL, settings),
    )


def _overall_fit(x: List, settings: PrintSettings, plain: PrintSettings) -> dict[str, str] | None:
    if x.get("fstatistic") is None:
        return None
    statistic, numerator_df, denominator_df = doubles(member(x, "fstatistic")).tolist()
    return {
        "r_squared": general_format(doubles(member(x, "r.squared")).item(), settings),
        "adjusted": general_format(doubles(member(x, "adj.r.squared")).item(), settings),
        "f": general_format(statistic, settings),
        "numerator_df": format_number(numerator_df, plain),
        "denominator_df": format_number(denominator_df, plain),
        "p": format_p_value(FTest(statistic, numerator_df, denominator_df).p_value, settings),
    }
