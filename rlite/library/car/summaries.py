"""car's summaries of fits, with any covariance: `S`, `brief` and `Confint`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.inference.samples import Level
from rlite.library.stats.linear.lm_summary import summary_settings
from rlite.library.stats.modelling.fields import field_number, field_text
from rlite.library.stats.modelling.intervals import (
    chosen_coefficients,
    interval_matrix,
    tail_probabilities,
)
from rlite.library.stats.modelling.models import omission_note
from rlite.library.stats.modelling.wald import Coefficients, coefficients_of
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import fisher, student
from rlite.render.coefficients import wald_headers
from rlite.render.elements import format_number
from rlite.render.pvalues import format_p_value
from rlite.stats.hypotheses import wald_table, wald_that_zero
from rlite.syntax.deparse import deparse_line
from rlite.values import NA_REAL, NULL, Atomic, Character, List, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.indexing import member
from rlite.values.vectors import restore_na

_EXPONENTIATED = "\nExponentiated Coefficients and Confidence Bounds\n"
_QUARTILES = ["Min", "1Q", "Median", "3Q", "Max"]


def _test_df(ctx: Context, fit: Value) -> float:
    """Infinite if the tests of the coefficients are z tests."""
    headers = as_character(ctx.apply("colnames", member(ctx.apply("summary", fit), "coefficients")))
    df = doubles(ctx.apply("df.residual", fit))
    return np.inf if "z value" in headers.strings() or not len(df) else float(df[0])


def _has_ratios(fit: Value) -> bool:
    return fit.inherits("glm") and field_text(member(fit, "family"), "link") in ("log", "logit")


def _with_aliased(ctx: Context, fit: Value, vcov: Value | None) -> Coefficients:
    """All the coefficients, even if the covariance leaves out those that are aliased."""
    own, every = coefficients_of(ctx, fit, vcov), ctx.apply("coef", fit)
    estimates = doubles(every)
    known = ~np.isnan(estimates)
    if len(own.names) == len(estimates) or len(own.names) != known.sum():
        return own
    covariance = np.full((len(known), len(known)), NA_REAL)
    covariance[np.ix_(known, known)] = own.covariance
    return Coefficients(every.name_list(), estimates, covariance)


def _tests(own: Coefficients, df: float) -> Floats:
    table = wald_table(own.estimates, np.sqrt(own.covariance.diagonal()), df)
    return restore_na(table, own.estimates[:, None])


def _intervals(
    ctx: Context, fit: Value, parm: Atomic | None, level: float, vcov: Value | None, wald: bool
) -> tuple[Value, Value]:
    """The estimates and their bounds: those of `confint`, unless Wald's are called for."""
    own = _with_aliased(ctx, fit, vcov)
    names = Character.of(own.names)
    chosen = chosen_coefficients(names, parm)
    if vcov is None and not wald:
        bounds = doubles(ctx.apply("confint", fit, names.take(chosen), level=level))
        bounds = bounds.reshape(2, -1).T
    else:
        df = np.inf if fit.inherits("glm") else _test_df(ctx, fit)
        margins = np.outer(_tests(own, df)[:, 1], student.quantile(tail_probabilities(level), df))
        bounds = (own.estimates[:, None] + margins)[chosen]
    return to_r(own.estimates[chosen]), interval_matrix(bounds, names.take(chosen), level)


@builtin("Confint", method="default")
def estimates_with_intervals(
    ctx: Context,
    object_: Value,
    estimate: bool = True,
    parm: Atomic | None = None,
    level: Level = 0.95,
    vcov__: Value | None = None,
    *,
    exponentiate: bool = False,
    type: Literal["LR", "Wald"] = "LR",
) -> Value:
    """The coefficients beside their confidence intervals, which are Wald's if `vcov.` is given.

    > car::Confint(lm(dist ~ speed, cars))
    """
    estimates, bounds = _intervals(ctx, object_, parm, level, vcov__, type == "Wald")
    if vcov__ is not None:
        ctx.write(f"Standard errors computed by {ctx.label('vcov__')} \n")
    table = ctx.apply("cbind", Estimate=estimates, **{"": bounds}) if estimate else bounds
    if exponentiate:
        ctx.write(_EXPONENTIATED)
    return ctx.apply("exp", table) if exponentiate else table


@builtin("S", method="default")
def plain_summary(ctx: Context, object: Value, dots: Dots = NO_DOTS) -> Value:
    """As `summary`.

    > car::S(lm(dist ~ speed, cars), vcov. = car::hccm)
    """
    return ctx.forward("summary", object, dots=dots)


@builtin("S", method="data.frame")
def frame_summary(ctx: Context, object: List) -> Value:
    """The summary of a data frame, in which text counts as factors."""
    columns = [ctx.apply("factor", x) if isinstance(x, Character) else x for x in object.items]
    return ctx.apply("summary", List(columns, object.attrs))


@builtin("S", method="lm")
def model_summary(
    ctx: Context,
    object: List,
    brief: bool = False,
    *,
    exponentiate: bool | None = None,
    vcov__: Value | None = None,
    header: bool = True,
    resid_summary: bool = False,
    adj_r2: bool = False,
) -> Value:
    """The summary of an `lm` or a `glm`, with its AIC and BIC, and with tests that use `vcov.`."""
    summary = ctx.apply("summary", object)
    if object.inherits("rlm") or object.inherits("mlm") or not isinstance(summary, List):
        return summary
    own, df = _with_aliased(ctx, object, vcov__), _test_df(ctx, object)
    fields: dict[str, Any] = dict(summary.pairs())
    fields["coefficients"] = matrix(_tests(own, df), own.names, wald_headers(df))
    if (overall := member(summary, "fstatistic")) is not NULL:
        names, estimated, covariance = own.without_aliased()
        slopes = np.array([name != "(Intercept)" for name in names])
        statistic = wald_that_zero(estimated, covariance, slopes) / slopes.sum()
        fields["fstatistic"] = ctx.apply("[<-", overall, 1, value=statistic)
    if (_has_ratios(object) if exponentiate is None else exponentiate) and not brief:
        estimates, bounds = _intervals(ctx, object, None, 0.95, vcov__, False)
        fields["ratios"] = ctx.apply("exp", ctx.apply("cbind", Estimate=estimates, **{"": bounds}))
    likelihood = ctx.apply("logLik", object)
    fields |= {
        "header": header and not brief,
        "resid.summary": resid_summary and not brief,
        "adj.r2": adj_r2 and not brief,
        "vcov.": "" if vcov__ is None else ctx.label("vcov__"),
        "logLik": likelihood.bare(),
        "parameters": likelihood.attrs.get("df", NULL),
        **{name: ctx.apply(name, object) for name in ("AIC", "BIC")},
    }
    return to_r(fields).with_class("S.glm" if object.inherits("glm") else "S.lm")


def _show_call(ctx: Context, call: Value) -> None:
    """Later lines start under the first argument."""
    text = f"Call: {deparse_line(call)}"
    lines = as_character(ctx.apply("strwrap", text, width=print_settings(ctx).width)).strings()
    ctx.write(("\n" + " " * (text.find("(") + 1)).join(lines) + "\n")


def _show_coefficients(ctx: Context, x: List, digits: int, residuals_title: str) -> None:
    if field_number(x, "header"):
        _show_call(ctx, member(x, "call"))
        if source := field_text(x, "vcov."):
            ctx.write(f"Standard errors computed by {source} \n")
    is_linear = x.inherits("S.lm")
    if field_number(x, "resid.summary"):
        residuals = member(x, "residuals" if is_linear else "deviance.resid")
        quartiles = ctx.apply("setNames", ctx.apply("quantile", residuals), _QUARTILES)
        ctx.write(residuals_title)
        shown = ctx.apply("zapsmall", quartiles, digits + 1)
        ctx.apply("print", shown, digits=digits, print_gap=1 if is_linear else 2)
    is_first = not (field_number(x, "header") or field_number(x, "resid.summary"))
    aliased = int(doubles(member(x, "aliased")).sum())
    remark = f" ({aliased} not defined because of singularities)" if aliased else ""
    ctx.write("\n" * (not is_first) + f"Coefficients:{remark}\n")
    ctx.apply("printCoefmat", member(x, "coefficients"), digits=digits)


def _omitted(x: List) -> str:
    return f"  ({note})\n" if (note := omission_note(member(x, "na.action"))) else ""


def _show_criteria(ctx: Context, x: List, names: Sequence[str]) -> None:
    numbers = np.array([field_number(x, name) for name in names]).round(2)
    texts, labels = as_character(ctx.apply("format", numbers, trim=True)).strings(), list(names)
    if "logLik" in names:
        texts.insert(1, f"{field_number(x, 'parameters'):.0f}")
        labels.insert(1, "df")
    ctx.apply("print", Character.of(texts, labels), quote=False)


@builtin("print", method="S.lm", visible=False)
def print_linear(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show the summary of a linear model."""
    settings = summary_settings(ctx, digits)

    def text(number: float) -> str:
        return as_character(ctx.apply("formatC", number, digits=settings.digits)).strings()[0]

    _show_coefficients(ctx, x, settings.digits, "\nResiduals:\n")
    sigma = ctx.apply("format", ctx.apply("signif", member(x, "sigma"), settings.digits))
    ctx.write(
        f"\nResidual standard deviation: {as_character(sigma).strings()[0]} "
        f"on {doubles(member(x, 'df'))[1]:.0f} degrees of freedom\n{_omitted(x)}"
    )
    if len(overall := doubles(member(x, "fstatistic"))):
        adjusted = f",\tAdjusted R-squared: {text(field_number(x, 'adj.r.squared'))}"
        p_value = format_p_value(float(fisher.cdf(*overall, lower_tail=False)), settings)
        ctx.write(
            f"Multiple R-squared: {text(field_number(x, 'r.squared'))}"
            f"{adjusted if field_number(x, 'adj.r2') else ''}\nF-statistic: {text(overall[0])} "
            f"on {overall[1]:.0f} and {overall[2]:.0f} DF,  p-value: {p_value} \n"
        )
    _show_criteria(ctx, x, ("AIC", "BIC"))
    ctx.write("\n")
    return x


@builtin("print", method="S.glm", visible=False)
def print_generalized(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show the summary of a generalized linear model."""
    digits = summary_settings(ctx, digits).digits
    _show_coefficients(ctx, x, digits, "Deviance Residuals: \n")

    def column(*names: str) -> list[str]:
        numbers = np.array([field_number(x, name) for name in names])
        return as_character(ctx.apply("format", numbers, digits=max(5, digits + 1))).strings()

    deviances, df = column("null.deviance", "deviance"), column("df.null", "df.residual")
    dispersion = format_number(field_number(x, "dispersion"), print_settings(ctx))
    ctx.write(
        f"\n(Dispersion parameter for {field_text(member(x, 'family'), 'family')} family "
        f"taken to be {dispersion})\n\n"
        f"    Null deviance: {deviances[0]}  on {df[0]}  degrees of freedom\n"
        f"Residual deviance: {deviances[1]}  on {df[1]}  degrees of freedom\n{_omitted(x)}\n"
    )
    _show_criteria(ctx, x, ("logLik", "AIC", "BIC"))
    ctx.write(f"\nNumber of Fisher Scoring iterations: {field_number(x, 'iter'):.0f}\n")
    if ratios := x.get("ratios"):
        ctx.write(_EXPONENTIATED)
        ctx.apply("print", ratios)
    ctx.write("\n")
    return x


@builtin("brief", method="lm", visible=False)
def brief_fit(
    ctx: Context,
    object: List,
    *,
    intercept: bool = True,
    pvalues: bool = False,
    digits: int = 3,
    horizontal: bool = True,
    vcov__: Value | None = None,
    exponentiate: bool | None = None,
) -> Value:
    """Show the estimates with their standard errors, and one line on the fit.

    > car::brief(lm(dist ~ speed, cars))
    """
    if object.inherits("mlm") or object.inherits("rlm"):
        raise RError("brief() takes a fit of one response from lm() or glm()")
    own = coefficients_of(ctx, object, vcov__).without_aliased()
    summary = ctx.apply("summary", object)
    tests, settings = _tests(own, df := _test_df(ctx, object)), print_settings(ctx, digits)
    rows = {"Estimate": tests[:, 0], "Std. Error": tests[:, 1]}
    if pvalues:
        rows[wald_headers(df)[3]] = tests[:, 3]
    if _has_ratios(object) if exponentiate is None else exponentiate:
        rows["exp(Estimate)"] = np.exp(tests[:, 0])
    kept = [at for at, name in enumerate(own.names) if intercept or name != "(Intercept)"]
    table = matrix(np.array(list(rows.values()))[:, kept], list(rows), [own.names[k] for k in kept])
    ctx.apply("print", table if horizontal else ctx.apply("t", table), digits=digits)

    def text(name: str) -> str:
        return format_number(field_number(summary, name), settings)

    left = f"on {field_number(object, 'df.residual'):.0f} df"
    if object.inherits("glm"):
        dispersion = f", Est. dispersion = {text('dispersion')}" * (df < np.inf)
        ctx.write(f"\n Residual deviance = {text('deviance')} {left}{dispersion}\n")
    else:
        ctx.write(f"\n Residual SD = {text('sigma')} {left}, R-squared = {text('r.squared')} \n")
    return summary
