"""The summary, tests and intervals of a nonlinear model, and their printing."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Unsupported
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.linear.anova import after_na, anova_frame
from rlite.library.stats.linear.lm_summary import summary_settings
from rlite.library.stats.modelling.intervals import chosen_coefficients, tail_probabilities
from rlite.library.stats.modelling.models import omission_note
from rlite.library.stats.nonlinear.nls import (
    NLS_FIELDS,
    Nonlinear,
    NonlinearModel,
    nonlinear_in,
)
from rlite.numerics.distributions import student
from rlite.render.coefficients import wald_headers
from rlite.render.elements import format_number
from rlite.render.fits import call_lines, coefficients_view
from rlite.render.settings import PrintSettings
from rlite.render.vectors import named_values
from rlite.render.views import TemplateView
from rlite.stats.comparisons import f_tests
from rlite.stats.families import Outcome, gaussian_likelihood
from rlite.stats.hypotheses import wald_table
from rlite.stats.nonlinear_model import NonlinearFit, profile_bound
from rlite.syntax.deparse import deparse_line
from rlite.values import Atomic, Character, Double, Integer, Logical, Value
from rlite.values.conversion import matrix
from rlite.values.records import Record
from rlite.values.vectors import with_na


def _table(model: Nonlinear) -> Value:
    fit = model.fit
    errors = fit.tangent.unscaled_errors * fit.sigma
    table = wald_table(fit.parameters, errors, fit.tangent.residual_df)
    return matrix(table, model.names, wald_headers())


_SUMMARY_FIELDS: Mapping[str, Callable[[Nonlinear], object]] = {
    "formula": lambda m: m.formula,
    "residuals": lambda m: m.fit.weighted_residuals,
    "sigma": lambda m: m.fit.sigma,
    "df": lambda m: Integer.of((len(m.names), m.fit.tangent.residual_df)),
    "cov.unscaled": lambda m: matrix(m.fit.tangent.unscaled_covariance, m.names, m.names),
    **{name: NLS_FIELDS[name] for name in ("call", "convInfo", "na.action")},
    "coefficients": _table,
    "parameters": _table,
}


@builtin("summary", method="nls")
def summary(object: NonlinearModel, correlation: Unsupported = None) -> Value:
    """Each parameter with its approximate t test."""
    return Record(object, _SUMMARY_FIELDS, "summary.nls")


@builtin("vcov", method="nls")
def vcov(object: NonlinearModel) -> Value:
    """The approximate covariance matrix of the parameters."""
    covariance = object.fit.tangent.unscaled_covariance * object.fit.sigma**2
    return matrix(covariance, object.names, object.names)


@builtin("logLik", method="nls")
def log_likelihood(object: NonlinearModel) -> Value:
    """The Gaussian log-likelihood at its maximum."""
    fit, rows = object.fit, Integer.of(object.fit.tangent.observations)
    value = gaussian_likelihood(Outcome(*fit.curve[1:]), fit.fitted, fit.deviance)
    attrs = {"df": Integer.of(len(object.names) + 1), "nobs": rows, "nall": rows}
    return Double.of(value).with_attrs(attrs).with_class("logLik")


@builtin("confint", method="nls")
def confint(
    ctx: Context, object: NonlinearModel, parm: Atomic | None = None, level: float = 0.95
) -> Value:
    """Profile intervals. R interpolates where rlite solves, so their later digits differ."""
    names, tails = Character.of(object.names), tail_probabilities(level)
    chosen = chosen_coefficients(names, parm)
    critical = student.quantile(tails, object.fit.tangent.residual_df)
    ctx.apply("message", "Waiting for profiling to be done...")
    bounds = np.array([[profile_bound(object.fit, at, t) for t in critical] for at in chosen])
    headers = [f"{round(100 * tail, 1):g}%" for tail in tails]
    return ctx.apply("drop", matrix(with_na(bounds).reshape(-1, 2), names.take(chosen), headers))


@builtin("anova", method="nls")
def anova(object: NonlinearModel, dots: Dots = NO_DOTS) -> Value:
    """The F test of each nonlinear fit against the one before."""
    if not dots.values or not all(other.inherits("nls") for other in dots.values):
        raise RError('anova is only defined for sequences of "nls" objects')
    models = [object, *map(nonlinear_in, dots.values)]
    df = np.array([model.fit.tangent.residual_df for model in models], dtype=float)
    squares = np.array([model.fit.deviance for model in models])
    gained, explained = -np.diff(df) + 0.0, -np.diff(squares)
    larger = np.arange(len(gained)) + (gained > 0)
    statistics, p_values = f_tests(explained, gained, (squares / df)[larger], df[larger])
    columns = {"Res.Df": df, "Res.Sum Sq": squares, "Df": after_na(gained)}
    columns |= {"Sum Sq": after_na(explained), "F value": after_na(statistics)}
    listed = (f"Model {at}: {deparse_line(one.formula)}" for at, one in enumerate(models, start=1))
    heading = ["Analysis of Variance Table\n", "\n".join(listed)]
    labels = [str(at + 1) for at in range(len(models))]
    return anova_frame(columns | {"Pr(>F)": after_na(p_values)}, labels, heading)


def _convergence(fit: NonlinearFit, settings: PrintSettings) -> TemplateView:
    tolerance = format_number(fit.relative_offset, settings)
    return TemplateView("nls_rounds", rounds=fit.rounds, tolerance=tolerance, failure=fit.failure)


@builtin("print", method="nls", visible=False)
def print_fit(ctx: Context, x: Value, digits: int | None = None) -> Value:
    """Show the model, the estimates and how the iteration ended."""
    model, settings = nonlinear_in(x), summary_settings(ctx, digits)
    weights = model.fit.curve.weights
    view = TemplateView(
        "nls",
        formula=deparse_line(model.formula),
        data=deparse_line(model.data_code),
        estimates=named_values(Double.of(model.fit.parameters, model.names), settings),
        is_weighted=weights is not None and weights.min() < weights.max(),
        deviance=format_number(model.fit.deviance, settings),
        convergence=_convergence(model.fit, settings),
    )
    ctx.show(view)
    return x


@builtin("print", method="summary.nls", visible=False)
def print_summary(
    ctx: Context, x: Value, digits: int | None = None, *, signif_stars: bool | None = None
) -> Value:
    """Show the summary of a nonlinear model."""
    model, settings = nonlinear_in(x), summary_settings(ctx, digits, signif_stars)
    none_aliased = Logical.of([False] * len(model.names))
    view = TemplateView(
        "nls_summary",
        formula=call_lines(model.formula),
        parameters=coefficients_view(_table(model), none_aliased, settings),
        sigma=format_number(float(f"{model.fit.sigma:.{settings.digits}g}"), print_settings(ctx)),
        residual_df=model.fit.tangent.residual_df,
        convergence=_convergence(model.fit, settings),
        omitted=omission_note(model.frame.omission_record()),
    )
    ctx.show(view)
    return x
