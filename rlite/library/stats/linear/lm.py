"""Fitting linear models, and the fields and plain accessors of the result."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np

from rlite.errors import RError, caution
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Promise
from rlite.library.stats.modelling.contrasts import encoded
from rlite.library.stats.modelling.model_frames import observe, offset_of, weights_of
from rlite.library.stats.modelling.models import (
    DESCRIPTION,
    Model,
    model_in,
    needs_rows,
    padded_field,
    restore_excluded,
)
from rlite.library.stats.modelling.qr_fields import householder_form, rotated_response
from rlite.library.stats.modelling.responses import (
    not_finite,
    numeric_responses,
)
from rlite.numerics.arrays import Floats
from rlite.numerics.least_squares import NotFiniteError, Solution
from rlite.stats.linear_model import GaussianFit, LinearFit
from rlite.values import MISSING, NA_REAL, NULL, Integer, List, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix
from rlite.values.indexing import member
from rlite.values.records import Record

Field: TypeAlias = Callable[[Model[Any]], object]
LinearModel: TypeAlias = Annotated[Model[LinearFit], lambda x: model_in(x, LinearFit)]
# The same for functions that read no rows, and so also take a model of a dataset.
Estimated: TypeAlias = Annotated[Model[GaussianFit], lambda x: model_in(x, GaussianFit, rows=False)]


LM_FIELDS: Mapping[str, Field] = {
    "coefficients": lambda m: m.by_column(
        m.fit.solution.padded(m.fit.solution.coefficients, NA_REAL)
    ),
    "residuals": lambda m: m.by_row(m.fit.residuals),
    "effects": lambda m: rotated_response(m, m.fit),
    "weights": lambda m: m.fit.weights,
    "rank": lambda m: m.fit.rank,
    "fitted.values": lambda m: m.by_row(m.fit.fitted),
    "assign": lambda m: Integer.of(m.encoding.assign),
    "qr": lambda m: householder_form(m, m.fit.solution, m.fit.weights),
    "df.residual": lambda m: m.fit.residual_df,
    "offset": lambda m: m.fit.offset,
    "y": lambda m: m.by_row(m.fit.response),
    **DESCRIPTION,
}
_UNWEIGHTED = ("coefficients", "residuals", "effects", "rank", "fitted.values")
_WEIGHTED = ("coefficients", "residuals", "fitted.values", "effects", "weights", "rank")
_OPTIONAL = ("qr", "na.action", "offset", "contrasts", "model", "x", "y")
_LATER = ("assign", "qr", "df.residual", "na.action", "offset", "contrasts", "xlevels", "call")


@cache
def lm_fields(weighted: bool, *present: bool) -> Mapping[str, Field]:
    """The fields in R's order. `present` says which of the optional ones there are."""
    absent = {name for name, flag in zip(_OPTIONAL, present, strict=True) if not flag}
    names = (*(_WEIGHTED if weighted else _UNWEIGHTED), *_LATER, "terms", "model", "x", "y")
    return {name: LM_FIELDS[name] for name in names if name not in absent}


def lm_record(
    model: Model[LinearFit], qr: bool = True, frame: bool = True, x: bool = False, y: bool = False
) -> Record[Model[LinearFit]]:
    """A linear model as R's list of class "lm"."""
    fit, dropped_rows = model.fit, model.frame.omitted is not None
    has_offset, has_factors = fit.offset is not None, bool(model.encoding.levels)
    fields = lm_fields(
        fit.weights is not None, qr, dropped_rows, has_offset, has_factors, frame, x, y
    )
    return Record(model, fields, "lm")


@builtin("lm")
def lm(
    ctx: Context,
    formula: Value,
    data: Value | None = None,
    subset: Promise | None = None,
    weights: Promise | None = None,
    na_action: Value = MISSING,
    method: Literal["qr", "model.frame"] = "qr",
    model: bool = True,
    x: bool = False,
    y: bool = False,
    qr: bool = True,
    singular_ok: bool = True,
    contrasts: List | None = None,
    offset: Promise | None = None,
    *,
    tol: float | None = None,
) -> Value:
    """Fit a linear model by least squares.

    Rows with missing values are dropped. A column that earlier ones determine gets the
    coefficient `NA`; unlike in R, a column that is merely large, such as a timestamp, does not.
    Several responses, as in `cbind(y1, y2) ~ x`, are fitted together. Data larger than memory
    come from `open_dataset`.

    > fit <- lm(dist ~ speed, data = cars)
    > summary(fit)
    """
    if isinstance(data, Record) and data.inherits("Dataset"):
        from rlite.library.rlite.large_data.fits import dataset_lm

        if x or y or method != "qr":
            raise needs_rows()
        by_row = {"subset": subset, "weights": weights, "offset": offset}
        return dataset_lm(ctx, formula, data, by_row, na_action, singular_ok, contrasts, tol)
    observed = observe(
        ctx, formula, data, subset, na_action, {"weights": weights, "offset": offset}
    )
    if method == "model.frame":
        return observed.data_frame()
    frame = observed.frame
    responses = numeric_responses(frame)
    encoding, design = encoded(ctx, frame, contrasts)
    row_weights, row_offset = weights_of(frame), offset_of(frame)
    if row_weights is not None and not row_weights.any():
        raise RError("0 (non-NA) cases", "Every weight is zero.")
    try:
        fits = [LinearFit(design, one, row_weights, row_offset, tol) for one in responses]
    except NotFiniteError:
        raise not_finite(frame) from None
    if not singular_ok and fits[0].rank < design.width:
        raise RError("singular fit encountered")
    first: Model[Any] = Model(ctx, observed, encoding, design, fits[0])
    record = lm_record(first, qr, model, x, y)
    if len(fits) > 1:
        from rlite.library.stats.linear.mlm import mlm_record

        return mlm_record(first.with_fit(fits), record.name_list())
    caution_if_constant(first)
    return record


def caution_if_constant(model: Model[GaussianFit]) -> None:
    fit = model.fit
    if fit.is_exact and fit.residual_df and not fit.solution.norms.item(-1):
        caution(
            f"the response {model.frame.terms.column_names[0]} is constant",
            "There is no variation to explain, so R-squared is NaN.",
        )


@builtin("residuals", method="lm")
def residuals(
    ctx: Context,
    object: List,
    type: Literal["working", "response", "deviance", "pearson", "partial"] = "working",
) -> Value:
    """The residuals. Pearson and deviance residuals are scaled by the root of the weights."""
    plain, weights = member(object, "residuals"), object.get("weights")
    if type == "partial":
        return partial_residuals(ctx, object)
    if type in ("deviance", "pearson") and weights is not None:
        plain = ctx.apply("*", plain, np.sqrt(doubles(weights)))
    return restore_excluded(object.get("na.action") or NULL, plain)


def partial_residuals(ctx: Context, fit: Value) -> Value:
    """The working residuals plus each term's share of the prediction."""
    terms = ctx.apply("predict", fit, type="terms")
    return ctx.apply("+", terms, padded_field(fit, "residuals").bare())


@builtin("weighted.residuals")
def weighted_residuals(ctx: Context, obj: List, drop0: bool = True) -> Value:
    """The residuals times the root of the weights, without rows of weight zero.

    > head(weighted.residuals(lm(dist ~ speed, cars, weights = 1 / speed)))
    """
    scaled, weights = ctx.apply("residuals", obj, type="deviance"), ctx.apply("weights", obj)
    return ctx.apply("[", scaled, doubles(weights) != 0) if drop0 and len(weights) else scaled


@builtin("deviance", method="lm")
def deviance(object: Estimated) -> float:
    """The weighted residual sum of squares."""
    return object.fit.residual_sum_of_squares


@builtin("effects", method="lm")
def effects(object: LinearModel) -> Value:
    """The response along orthogonal directions: first those of the columns, then the rest.

    > effects(lm(dist ~ speed, cars))[1:2]
    """
    rotated = rotated_response(object, object.fit)
    return rotated.with_attr("assign", Integer.of(object.encoding.assign)).with_class("coef")


@builtin("qr", method="lm")
def qr_of_fit(x: List) -> Value:
    """The QR decomposition of a fit's design matrix."""
    return member(x, "qr")


def covariance_matrix(model: Model[Any], solution: Solution, kept: Floats, complete: bool) -> Value:
    """A matrix over the estimated coefficients, named, and if `complete` with NA for the others."""
    if not complete:
        names = [model.names[at] for at in solution.kept]
        return matrix(kept, names, names)
    full = solution.padded(solution.padded(kept, NA_REAL).T, NA_REAL)
    return matrix(full, model.names, model.names)


@builtin("vcov", method="lm")
@builtin("vcov", method="summary.lm")
def vcov(object: Estimated, complete: bool = True) -> Value:
    """The covariance matrix of the coefficients.

    > sqrt(diag(vcov(lm(dist ~ speed, cars))))
    """
    fit = object.fit
    covariance = fit.unscaled_covariance * fit.residual_variance
    return covariance_matrix(object, fit.solution, covariance, complete)
