"""The generic functions that read one part of a fit, such as `coef` and `residuals`."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Unsupported
from rlite.library.stats.modelling.models import (
    model_in,
    omission_note,
    padded_field,
    restore_excluded,
)
from rlite.numerics.arrays import Mask
from rlite.values import NULL, Atomic, Double, List, Value
from rlite.values.coercion import doubles
from rlite.values.frames import height, is_frame, row_labels
from rlite.values.indexing import member, select


@builtin("coef", method="default")
def coef(object: Value, complete: bool = True) -> Value:
    """The coefficients of a fit, or the table of them from its summary.

    > coef(lm(dist ~ speed, cars))
    """
    coefficients = member(object, "coefficients")
    if complete or not isinstance(coefficients, Atomic) or not coefficients.has_na():
        return coefficients
    return select(coefficients, np.flatnonzero(~coefficients.is_na()))


@builtin("fitted", method="default")
def fitted(object: Value) -> Value:
    """The fitted values.

    > head(fitted(lm(dist ~ speed, cars)))
    """
    return padded_field(object, "fitted")


@builtin("residuals", method="default")
def residuals(object: Value) -> Value:
    """The residuals: the observed values less the fitted ones.

    > head(residuals(lm(dist ~ speed, cars)))
    """
    return padded_field(object, "residuals")


@builtin("coefficients")
@builtin("fitted.values")
@builtin("resid")
def accessor_alias(ctx: Context, object: Value, dots: Dots = NO_DOTS) -> Value:
    """Other names for `coef`, `fitted` and `residuals`.

    > head(resid(lm(dist ~ speed, cars)))
    """
    generic = {"coefficients": "coef", "fitted.values": "fitted", "resid": "residuals"}[ctx.generic]
    return ctx.invoke(generic, [object, *dots.arguments], ["", *dots.names])


@builtin("weights", method="default")
def weights(object: Value) -> Value:
    """The weights of a fit, or `NULL`.

    > head(weights(lm(dist ~ speed, cars, weights = 1 / speed)))
    """
    return padded_field(object, "weights")


@builtin("df.residual", method="default")
@builtin("deviance", method="default")
def field_of_same_name(ctx: Context, object: Value) -> Value:
    """The residual degrees of freedom; the deviance, which for `lm` is the residual sum of squares.

    > fit <- lm(dist ~ speed, cars); deviance(fit) / df.residual(fit)
    """
    return member(object, ctx.generic)


@builtin("nobs", method="default")
def nobs(object: Value, use_fallback: Unsupported = None) -> Value | int:
    """The number of rows that a fit used. Rows of weight zero do not count.

    > nobs(lm(Ozone ~ Wind, airquality))
    """
    if "nobs" in object.attrs:
        return object.attrs["nobs"]
    if not isinstance(object, List) or object.get("residuals") is None:
        raise RError("no 'nobs' method is available")
    given = object.get("prior.weights") or object.get("weights")
    if given is not None and given is not NULL:
        return int(np.count_nonzero(doubles(given)))
    return height(member(object, "residuals"))


@builtin("sigma", method="default")
def sigma(ctx: Context, object: Value) -> Value:
    """The residual standard error.

    > sigma(lm(dist ~ speed, cars))
    """
    deviance = ctx.apply("deviance", object)
    variance = doubles(deviance) / doubles(ctx.apply("df.residual", object))
    return Double(np.sqrt(variance), deviance.attrs)


@builtin("model.matrix", method="lm")
def model_matrix_of_fit(ctx: Context, object: Value, data: Value | None = None) -> Value:
    """The design matrix that a fit used, or the same columns for other data."""
    model = model_in(object, allow=frozenset({"coefficients"}))
    if data is None:
        return model.matrix()
    contrasts = member(object, "contrasts")
    return ctx.apply(
        "model.matrix.default", member(object, "terms"), data, contrasts, model.levels()
    )


@builtin("labels", method="lm")
def estimated_terms(object: Value) -> list[str]:
    """The labels of the terms that have a coefficient."""
    model = model_in(object, rows=False)
    kept = (model.fit[0] if isinstance(model.fit, list) else model.fit).solution.kept
    estimated = {model.encoding.assign[at] for at in kept}
    return [label for term, label in enumerate(model.frame.terms.labels, 1) if term in estimated]


@builtin("variable.names", method="default")
def variable_names(object: Value) -> Value:
    """The names of a fit's estimated coefficients, or of the columns of a table.

    > variable.names(lm(dist ~ speed, cars))
    """
    if is_frame(object):
        return object.names or NULL
    if not isinstance(object, List):
        return (object.dimnames[1] if len(object.dim or ()) == 2 else None) or NULL
    estimates = member(object, "coefficients")
    return _row_names(estimates, ~np.isnan(doubles(estimates)[: height(estimates)]))


@builtin("case.names", method="default")
def case_names(object: Value) -> Value:
    """The names of a fit's rows that have any weight, or of the rows of a table.

    > head(case.names(lm(dist ~ speed, cars)))
    """
    if is_frame(object):
        return row_labels(object)
    if not isinstance(object, List):
        return (object.dimnames[0] if object.dim else None) or NULL
    given = doubles(weights(object))
    return _row_names(residuals(object), given != 0 if len(given) else None)


def _row_names(x: Value, wanted: Mask | None) -> Value:
    names = x.dimnames[0] if x.dim else x.names
    if names is None or wanted is None:
        return names or NULL
    return names.take(np.flatnonzero(wanted))


@builtin("naresid", method="default")
@builtin("napredict", method="default")
def naresid(omit: Value, x: Value) -> Value:
    """Pad values by row with NA for the rows that `na.exclude` dropped.

    > fit <- lm(Ozone ~ Wind, airquality, na.action = na.exclude)
    > length(naresid(fit$na.action, fit$residuals))
    """
    return restore_excluded(omit, x)


@builtin("naprint", method="default")
def naprint(x: Value) -> str:
    """Say how many rows a fit left out, given its `na.action` field.

    > naprint(lm(Ozone ~ Wind, airquality)$na.action)
    """
    return omission_note(x) if x.inherits("omit") or x.inherits("exclude") else ""
