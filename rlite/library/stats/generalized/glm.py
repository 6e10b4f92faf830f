"""Fitting generalized linear models, and the fields and plain accessors of the result."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Annotated, Literal, TypeAlias

import numpy as np

from rlite.errors import RError, caution
from rlite.formula.frame import ModelFrame
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Promise, WrongKindError
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.generalized.families import family_from, family_record
from rlite.library.stats.generalized.glm_response import outcome_of
from rlite.library.stats.linear.lm import LM_FIELDS, partial_residuals
from rlite.library.stats.modelling.contrasts import encoded
from rlite.library.stats.modelling.model_frames import numbers_in_use, observe, offset_of
from rlite.library.stats.modelling.models import DESCRIPTION, Model, model_in, padded_field
from rlite.library.stats.modelling.qr_fields import householder_form, rotated_response
from rlite.library.stats.modelling.responses import naming_bad_values
from rlite.numerics.arrays import Floats
from rlite.render.elements import format_number
from rlite.stats.families import BINOMIAL, FAMILIES
from rlite.stats.generalized_model import GeneralizedFit
from rlite.stats.scoring import Control, Problem, Start
from rlite.values import MISSING, NA_REAL, Character, Double, Integer, List, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix
from rlite.values.factors import is_factor
from rlite.values.indexing import member
from rlite.values.records import Record

Glm: TypeAlias = Model[GeneralizedFit]


def glm_in(x: Value, allow: frozenset[str] = frozenset()) -> Glm:
    model = model_in(x, allow=allow)
    if not isinstance(model.fit, GeneralizedFit):
        raise WrongKindError("a model as glm() returned it")
    return model


GeneralizedModel: TypeAlias = Annotated[Glm, glm_in]


def _decomposition(model: Glm) -> Value:
    return householder_form(model, model.fit.solution, model.fit.working_weights)


def _triangle(model: Glm) -> Value:
    factors = member(_decomposition(model), "qr")
    width, names = len(model.names), factors.dimnames[1]
    triangle = np.eye(width)
    top = doubles(factors).reshape((-1, width), order="F")[:width]
    triangle[: len(top)] = np.triu(top)
    return matrix(triangle, names, names)


def _control_fields(control: Control) -> dict[str, object]:
    rounds, traced = float(control.max_rounds), control.trace is not None
    return {"epsilon": control.epsilon, "maxit": rounds, "trace": traced}


def or_na(number: float) -> float:
    """A quantity that needs a likelihood is NA for a quasi family."""
    return NA_REAL if math.isnan(number) else number


GLM_FIELDS: Mapping[str, Callable[[Glm], object]] = {
    "coefficients": LM_FIELDS["coefficients"],
    "residuals": lambda m: m.by_row(m.fit.working_residuals),
    "fitted.values": lambda m: m.by_row(m.fit.fitted),
    "effects": lambda m: rotated_response(m, m.fit.working),
    "R": lambda m: _triangle(m) if m.names else None,
    "rank": lambda m: m.fit.rank,
    "qr": lambda m: _decomposition(m) if m.names else None,
    "family": lambda m: family_record(m.fit.family),
    "linear.predictors": lambda m: m.by_row(m.fit.predictor),
    "deviance": lambda m: m.fit.deviance,
    "aic": lambda m: or_na(m.fit.aic),
    "null.deviance": lambda m: m.fit.null_deviance,
    "iter": lambda m: m.fit.rounds,
    "weights": lambda m: m.by_row(m.fit.working_weights),
    "prior.weights": lambda m: m.by_row(m.fit.outcome.prior_weights),
    "df.residual": lambda m: m.fit.residual_df,
    "df.null": lambda m: m.fit.null_df,
    "y": lambda m: m.by_row(m.fit.outcome.y),
    "converged": lambda m: m.fit.converged,
    "boundary": lambda m: m.fit.at_boundary,
    **{name: DESCRIPTION[name] for name in ("model", "na.action", "x", "call")},
    "formula": lambda _: None,
    "terms": DESCRIPTION["terms"],
    "data": lambda m: m.observed.env,
    "offset": lambda m: m.fit.problem.offset,
    "control": lambda m: _control_fields(m.fit.control),
    "method": lambda _: "glm.fit",
    **{name: DESCRIPTION[name] for name in ("contrasts", "xlevels")},
}


@builtin("glm")
def glm(
    ctx: Context,
    formula: Value,
    family: Value | None = None,
    data: Value | None = None,
    weights: Promise | None = None,
    subset: Promise | None = None,
    na_action: Value = MISSING,
    start: Doubles | None = None,
    etastart: Promise | None = None,
    mustart: Promise | None = None,
    offset: Promise | None = None,
    control: List | None = None,
    model: bool = True,
    method: Literal["glm.fit", "model.frame"] = "glm.fit",
    x: bool = False,
    y: bool = True,
    singular_ok: bool = True,
    contrasts: List | None = None,
    *,
    epsilon: float | None = None,
    maxit: int | None = None,
    trace: bool | None = None,
) -> Value:
    """Fit a generalized linear model, such as a logistic or a Poisson regression.

    A binomial response is 0 or 1, a logical, a factor whose first level is failure, a proportion
    with the trials as weights, or `cbind(successes, failures)`. Unlike R, rlite always warns when
    predictors separate the outcomes, so that some estimates are really infinite.

    > fit <- glm(am ~ wt, family = binomial, data = mtcars)
    > summary(fit)
    """
    chosen = FAMILIES["gaussian"] if family is None else family_from(ctx, family)
    extras = {"weights": weights, "etastart": etastart, "mustart": mustart, "offset": offset}
    observed = observe(ctx, formula, data, subset, na_action, extras)
    if method == "model.frame":
        return observed.data_frame()
    frame = observed.frame
    outcome = outcome_of(frame, chosen)
    encoding, design = encoded(ctx, frame, contrasts)
    settings = control_from(ctx, control, epsilon=epsilon, maxit=maxit, trace=trace)
    first_guess = _start(frame, start, encoding.names)
    with naming_bad_values(frame):
        fit = GeneralizedFit(
            Problem(design, outcome, chosen, offset_of(frame)), settings, first_guess
        )
    if not singular_ok and fit.rank < design.width:
        raise RError("singular fit encountered")
    fitted = Model(ctx, observed, encoding, design, fit)
    _caution_about_levels(fitted)
    _caution_about_separation(fitted)
    fields = glm_fields(fitted, formula, data, model=model, x=x, y=y)
    return Record(fitted, fields, "glm", "lm")


def glm_fields(
    fitted: Glm, formula: Value, data: Value | None, **wanted: bool
) -> dict[str, Callable[[Glm], object]]:
    """The fields in R's order, without the optional ones that are not `wanted`."""
    wanted["na.action"] = fitted.frame.omitted is not None
    fields = {name: field for name, field in GLM_FIELDS.items() if wanted.get(name, True)}
    fields["formula"] = lambda _: formula
    if data is not None:
        fields["data"] = lambda _: data
    return fields


def _start(frame: ModelFrame, coefficients: Floats | None, names: list[str]) -> Start:
    if coefficients is not None and len(coefficients) != len(names):
        raise RError(
            f"length of 'start' should equal {len(names)} and correspond to initial coefs for "
            + ", ".join(names)
        )
    predictor, means = (
        numbers_in_use(frame, frame.extras[name]) if name in frame.extras else None
        for name in ("(etastart)", "(mustart)")
    )
    return Start(predictor, coefficients, means)


def _caution_about_levels(model: Glm) -> None:
    response = model.frame.variables[0]
    if is_factor(response) and len(levels := response.attrs["levels"]) > 2:
        codes = np.unique(numbers_in_use(model.frame, response)).astype(np.intp)
        if len(codes) > 2 and isinstance(levels, Character):
            caution(
                f"the response {model.frame.terms.column_names[0]} has {len(codes)} levels",
                f"The fit sets '{levels.strings()[codes[0] - 1]}' against all the others together.",
            )


def _caution_about_separation(model: Glm) -> None:
    names = [model.names[at] for at in model.fit.unbounded]
    if not names:
        return
    listed = ", ".join(names[:6]) + (f" and {len(names) - 6} more" if len(names) > 6 else "")
    outcome = "the outcome" if model.fit.family.variance is BINOMIAL else "a count of zero"
    caution(
        f"separation: the model predicts {outcome} perfectly in some rows",
        f"There is no finite estimate for {listed}, so the values, standard errors and p-values "
        "shown there mean nothing. Merge sparse levels, drop the predictor, or test with drop1().",
    )


def control_from(ctx: Context, control: List | None, **loose: object) -> Control:
    """The settings in a list such as `glm.control` gives, and any given as loose arguments."""
    given = dict(control.pairs() if control else ()) | {
        name: value for name, value in loose.items() if value is not None
    }
    if not given:
        return Control()
    checked = ctx.apply("glm.control", **given)
    epsilon, rounds, traced = (
        doubles(member(checked, name)).item() for name in checked.name_list()
    )

    def trace(deviance: float, number: int) -> None:
        shown = format_number(deviance, print_settings(ctx))
        ctx.write(f"Deviance = {shown} Iterations - {number}\n")

    return Control(epsilon, int(rounds), trace if traced else None)


@builtin("glm.control")
def glm_control(epsilon: float = 1e-8, maxit: int = 25, trace: bool = False) -> dict[str, object]:
    """When `glm` stops: at a relative change in deviance below `epsilon`, or after `maxit` rounds.

    > glm(am ~ wt, binomial, mtcars, control = glm.control(maxit = 50))$iter
    """
    if not epsilon > 0:
        raise RError("value of 'epsilon' must be > 0")
    if maxit <= 0:
        raise RError("maximum number of iterations must be > 0")
    return {"epsilon": epsilon, "maxit": float(maxit), "trace": trace}


@builtin("residuals", method="glm")
def residuals(
    ctx: Context,
    object: Value,
    type: Literal["deviance", "pearson", "working", "response", "partial"] = "deviance",
) -> Value:
    """The residuals of a generalized linear model. The squares of the default add to the deviance.

    > head(residuals(glm(am ~ wt, binomial, mtcars), type = "pearson"))
    """
    model = glm_in(object)
    if type == "partial":
        return partial_residuals(ctx, object)
    return model.with_excluded_rows(model.by_row(getattr(model.fit, f"{type}_residuals")))


@builtin("weights", method="glm")
def weights_of_fit(object: List, type: Literal["prior", "working"] = "prior") -> Value:
    """The weights that were given, or those of the last round of least squares."""
    return padded_field(object, "prior.weights" if type == "prior" else "weights")


@builtin("deviance", method="glm")
def deviance(object: List) -> Value:
    """Twice the log-likelihood by which a fit falls short of a perfect one."""
    return member(object, "deviance")


@builtin("effects", method="glm")
def effects(object: GeneralizedModel) -> Value:
    """The working response along orthogonal directions: those of the columns, then the rest."""
    return rotated_response(object, object.fit.working).with_class("coef")


@builtin("logLik", method="glm")
def log_likelihood(object: GeneralizedModel) -> Value:
    """The log-likelihood at its maximum. An estimated dispersion counts as a parameter."""
    fit = object.fit
    attrs = {"nobs": Integer.of(fit.design.height), "df": Double.of(fit.parameters)}
    return Double.of(or_na(fit.log_likelihood)).with_attrs(attrs).with_class("logLik")


@builtin("extractAIC", method="glm")
def extract_aic(fit: GeneralizedModel, scale: float = 0, k: float = 2) -> Floats:
    """The number of coefficients, and the AIC with a penalty of `k` for each.

    As in R, a row of weight zero counts as one, and `scale` matters only to `drop1` and `add1`.
    """
    used = fit.height - fit.fit.residual_df
    return np.array([used, or_na(fit.fit.aic + (k - 2) * used)])
