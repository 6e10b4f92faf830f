"""Robust linear models, their weight functions, and scaled residuals."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import as_builtin, builtin
from rlite.interpreter.parameters import (
    NO_DOTS,
    NO_LAZY_DOTS,
    Context,
    Dots,
    Function,
    LazyDots,
    Promise,
    WrongKindError,
)
from rlite.library.base.output.printing import print_settings
from rlite.library.MASS.resistant import resistant_fit
from rlite.library.stats.linear.lm import LM_FIELDS, covariance_matrix, lm_record
from rlite.library.stats.linear.lm_summary import summary_settings
from rlite.library.stats.modelling.contrasts import encoded
from rlite.library.stats.modelling.fields import field_numbers
from rlite.library.stats.modelling.model_frames import observe, offset_of, weights_of
from rlite.library.stats.modelling.models import DESCRIPTION, Model, model_in, omission_note
from rlite.library.stats.modelling.responses import naming_bad_values, one_response
from rlite.numerics.arrays import Floats
from rlite.numerics.rounding import round_to, signif
from rlite.render.arrays import matrix_view
from rlite.render.elements import format_number
from rlite.render.fits import FEW_RESIDUALS, call_lines, quartiles_of
from rlite.render.settings import PrintSettings
from rlite.render.vectors import named_values
from rlite.render.views import TemplateView
from rlite.stats import robust
from rlite.stats.linear_model import LinearFit
from rlite.stats.robust import RobustFit, Tuning
from rlite.values import MISSING, NA_REAL, NULL, Call, Double, Integer, List, Logical, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix
from rlite.values.indexing import member
from rlite.values.records import Record

Robust: TypeAlias = Model[RobustFit]

_AFTER_DOTS = ("subset", "na.action", "method", "wt.method", "contrasts")


def _robust_in(x: Value) -> Robust:
    model = model_in(x)
    if not isinstance(model.fit, RobustFit):
        raise WrongKindError("a model as rlm() returned it")
    return model


RobustModel: TypeAlias = Annotated[Robust, _robust_in]


def _as_linear(model: Model[Any], fit: LinearFit) -> Value:
    return lm_record(model.with_fit(fit))


def _of_last_round(name: str) -> Callable[[Robust], object]:
    return lambda model: LM_FIELDS[name](model.with_fit(model.fit.working))


_FIELDS: Mapping[str, Callable[[Robust], object]] = {
    **{name: _of_last_round(name) for name in ("coefficients", "residuals")},
    "wresid": lambda m: m.by_row(m.fit.scaled_residuals),
    **{name: _of_last_round(name) for name in ("effects", "rank", "fitted.values", "assign", "qr")},
    "df.residual": lambda _: Logical.of([None]),
    "w": lambda m: m.fit.robustness_weights,
    "s": lambda m: m.fit.scale,
    "weights": lambda m: m.fit.prior_weights,
    "conv": lambda m: np.array(m.fit.changes),
    "converged": lambda m: m.fit.converged,
    **{name: DESCRIPTION[name] for name in ("x", "call", "terms", "xlevels", "na.action", "model")},
}


@builtin("rlm")
def rlm(
    ctx: Context,
    formula: Value,
    data: Value | None = None,
    weights: Promise | None = None,
    dots: Dots = NO_DOTS,
    *,
    subset: Promise | None = None,
    na_action: Value = MISSING,
    method: Literal["M", "MM"] = "M",
    wt_method: Literal["inv.var"] = "inv.var",
    contrasts: List | None = None,
    psi: Function | None = None,
    scale_est: Literal["MAD", "Huber", "proposal 2"] = "MAD",
    k2: float = 1.345,
    maxit: int = 20,
    acc: float = 1e-4,
    init: Literal["ls"] = "ls",
) -> Value:
    """Fit a linear model in which rows with large residuals get less weight.

    `psi` is `psi.huber`, `psi.bisquare`, `psi.hampel` or a function like them, and further
    arguments go to it. The final weights are in `$w`. The method "MM" starts from an S-estimate,
    keeps its scale, and uses `psi.bisquare`.

    > summary(MASS::rlm(stack.loss ~ ., stackloss))
    """
    function = psi or (_HUBER if method == "M" else _BISQUARE)

    def weigh(u: Floats, derivative: bool) -> Floats:
        arguments = [Double(u), Integer.of(int(derivative)), *dots.values]
        given = ctx.invoke(function, arguments, ["", "deriv", *dots.names])
        return np.resize(doubles(given), len(u))

    observed = observe(ctx, formula, data, subset, na_action, {"weights": weights})
    frame = observed.frame
    response = one_response(frame)
    encoding, design = encoded(ctx, frame, contrasts)
    tuning = Tuning(weigh, None if scale_est == "MAD" else k2, maxit, acc)
    with naming_bad_values(frame):
        if method == "MM":
            if psi or weights or scale_est != "MAD":
                raise RError("the method \"MM\" takes no 'psi', 'weights' or 'scale.est'")
            start = resistant_fit(ctx, frame, design, "S")
            tuning = tuning._replace(start=start.residuals, scale=start.scales[0])
        fit = RobustFit(design, response, weights_of(frame), offset_of(frame), tuning)
    model = Model(ctx, observed, encoding, design, fit)
    model.call = _call_as_written(ctx)
    return Record(model, _FIELDS, "rlm", "lm")


def _call_as_written(ctx: Context) -> Call:
    """In R the tuning arguments are part of `...`, so they keep the order they were given in."""
    call, written = ctx.matched_call(), ctx.call.arg_names

    def place(name: str) -> float:
        if name in _AFTER_DOTS:
            return len(written) + _AFTER_DOTS.index(name)
        own = (at for at, given in enumerate(written) if given and name.startswith(given))
        return -1 if name in ("formula", "data", "weights") else next(own, 0)

    pairs = sorted(call.arguments(), key=lambda pair: place(pair[0]))
    return Call(call.function, [code for _, code in pairs], [name for name, _ in pairs])


@builtin("psi.huber")
def psi_huber(u: Double, k: float = 1.345, deriv: bool = False) -> Value:
    """Huber's weights: 1 up to `k`, and then in inverse proportion to the residual.

    > MASS::psi.huber(c(0.5, 2, 5))
    """
    return Double(robust.huber(u.data, deriv, k))


@builtin("psi.bisquare")
def psi_bisquare(u: Double, c: float = 4.685, deriv: bool = False) -> Value:
    """Tukey's weights, which fall smoothly to 0 at `c`.

    > MASS::psi.bisquare(c(0.5, 2, 5))
    """
    return Double(robust.bisquare(u.data, deriv, c))


@builtin("psi.hampel")
def psi_hampel(u: Double, a: float = 2, b: float = 4, c: float = 8, deriv: bool = False) -> Value:
    """Hampel's weights, which are Huber's up to `b` and then fall to 0 at `c`.

    > MASS::psi.hampel(c(0.5, 3, 5))
    """
    if not 0 < a <= b < c:
        raise RError("the cut-offs must be in the order 0 < a <= b < c")
    return Double(robust.hampel(u.data, deriv, a, b, c))


_HUBER, _BISQUARE = as_builtin(psi_huber), as_builtin(psi_bisquare)


def _coefficient_table(model: Robust) -> Value:
    estimates = model.fit.working.solution.coefficients
    errors = model.fit.ordinary.unscaled_errors * model.fit.standard_deviation
    table = np.column_stack([estimates, errors, estimates / errors])
    return matrix(table, model.names, ("Value", "Std. Error", "t value"))


def _covariance(model: Robust, variance: float) -> Value:
    ordinary = model.fit.ordinary
    return covariance_matrix(
        model, ordinary.solution, ordinary.unscaled_covariance * variance, True
    )


_SUMMARY_FIELDS: Mapping[str, Callable[[Robust], object]] = {
    "call": DESCRIPTION["call"],
    "na.action": DESCRIPTION["na.action"],
    "residuals": _FIELDS["wresid"],
    "coefficients": _coefficient_table,
    "sigma": _FIELDS["s"],
    "stddev": lambda m: m.fit.standard_deviation,
    "df": lambda m: Integer.of((len(m.names), m.fit.ordinary.residual_df, len(m.names))),
    "r.squared": lambda _: NA_REAL,
    "cov.unscaled": lambda m: _covariance(m, 1),
    "terms": DESCRIPTION["terms"],
}


@builtin("summary", method="rlm")
def summary(
    object: RobustModel, method: Literal["XtX"] = "XtX", correlation: bool = False
) -> Value:
    """Each coefficient of a robust fit with its asymptotic standard error."""
    if correlation:
        raise RError("rlite prints no correlations here", "Use cov2cor(vcov(fit)).")
    return Record(object, _SUMMARY_FIELDS, "summary.rlm")


@builtin("vcov", method="rlm")
def vcov(object: RobustModel, complete: bool = True) -> Value:
    """The asymptotic covariance matrix of the coefficients, none of which can be aliased."""
    return _covariance(object, object.fit.standard_deviation**2)


@builtin("confint", method="rlm")
def intervals(ctx: Context, object: Value, dots: Dots = NO_DOTS) -> Value:
    """Intervals from the normal distribution."""
    return ctx.forward("confint.default", object, dots=dots)


@builtin("sigma", method="rlm")
def sigma(object: RobustModel) -> float:
    """The standard deviation of the residuals, which is not robust. The robust scale is `$s`."""
    return math.sqrt(deviance(object) / object.fit.ordinary.residual_df)


@builtin("deviance", method="rlm")
def deviance(object: RobustModel) -> float:
    """The sum of the squared residuals."""
    return float(np.sum(object.fit.scaled_residuals**2))


@builtin("logLik", method="rlm")
def log_likelihood(ctx: Context, object: RobustModel) -> Value:
    """The Gaussian log-likelihood of the robust fit's residuals."""
    fit = object.fit
    ordinary = ctx.apply("logLik", _as_linear(object, fit.ordinary))
    excess = deviance(object) / fit.ordinary.residual_sum_of_squares
    return Double(
        doubles(ordinary) - fit.ordinary.observations / 2 * np.log(excess), ordinary.attrs
    )


@builtin("predict", method="rlm")
def predict(
    ctx: Context,
    object: RobustModel,
    newdata: Value = NULL,
    scale: float | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
) -> Value:
    """Predict as for `lm`, with the robust estimate of scale in any standard errors."""
    last, weights = object.fit.working, object.fit.ordinary.weights
    # Least squares on the robust fitted values gives the robust coefficients back.
    linear = _as_linear(object, LinearFit(last.design, last.fitted, weights, last.offset))
    arguments = [linear, newdata, Double.of(object.fit.scale if scale is None else scale)]
    return ctx.invoke("predict", [*arguments, *dots.promises], ["", "", "scale", *dots.names])


def _rounded(x: Floats, digits: int, settings: PrintSettings) -> str:
    return format_number(signif(x, digits).item(), settings)


@builtin("print", method="rlm", visible=False)
def print_fit(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show the call, the coefficients and the scale."""
    coefficients, rows = member(x, "coefficients"), len(member(x, "residuals"))
    view = TemplateView(
        "rlm",
        call=call_lines(member(x, "call")),
        converged=doubles(member(x, "converged")).all(),
        rounds=len(member(x, "conv")),
        coefficients=named_values(
            Double(doubles(coefficients), coefficients.attrs), print_settings(ctx, digits)
        ),
        rows=rows,
        residual_df=rows - len(coefficients),
        omitted=omission_note(member(x, "na.action")),
        scale=_rounded(field_numbers(x, "s", 1), 3, print_settings(ctx)),
    )
    ctx.show(view)
    return x


@builtin("print", method="summary.rlm", visible=False)
def print_summary(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show the summary of a robust fit."""
    settings, plain = summary_settings(ctx, digits), print_settings(ctx)
    table, residual_df = member(x, "coefficients"), int(field_numbers(x, "df", 3)[1])
    shown = Double(doubles(member(x, "residuals")), member(x, "residuals").attrs)
    if residual_df > FEW_RESIDUALS:
        shown = quartiles_of(shown.data)
    cells = ctx.apply("format", Double(round_to(doubles(table), settings.digits), table.attrs))
    view = TemplateView(
        "rlm_summary",
        call=call_lines(member(x, "call")),
        residuals=named_values(shown, settings) if residual_df else None,
        coefficients=matrix_view(
            as_character(cells).with_attrs(table.attrs), plain._replace(quote=False)
        ),
        scale=_rounded(field_numbers(x, "sigma", 1), settings.digits, plain),
        residual_df=residual_df,
        omitted=omission_note(member(x, "na.action")),
    )
    ctx.show(view)
    return x


@builtin("studres")
@builtin("stdres")
def scaled_residuals(ctx: Context, object: Value) -> Value:
    """Other names for `rstudent` and `rstandard` of a linear model.

    > head(MASS::studres(lm(dist ~ speed, cars)))
    """
    if object.inherits("glm"):
        model = model_in(object)
        object = _as_linear(model, model.fit.working)
    return ctx.apply("rstudent" if ctx.generic == "studres" else "rstandard", object)
