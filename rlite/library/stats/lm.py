"""Fitting linear models, and the fields and plain accessors of the result."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np

from rlite.errors import RError, caution
from rlite.formula.encoding import encode
from rlite.formula.frame import ModelFrame
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Promise
from rlite.library.stats.contrasts import contrasts_chooser
from rlite.library.stats.model_frames import numbers_in_use, observe, offset_of, weights_of
from rlite.library.stats.models import (
    DESCRIPTION,
    Model,
    model_in,
    needs_rows,
    padded_field,
    restore_excluded,
)
from rlite.numerics import compact_qr
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.design import Design
from rlite.numerics.least_squares import NotFiniteError, Solution
from rlite.stats.linear_model import GaussianFit, LinearFit
from rlite.values import MISSING, NA_REAL, NULL, Atomic, Character, Double, Integer, List, Value
from rlite.values.attributes import describe
from rlite.values.coercion import doubles, text_to_number
from rlite.values.conversion import matrix
from rlite.values.factors import is_factor
from rlite.values.indexing import member
from rlite.values.records import Record

Field: TypeAlias = Callable[[Model[Any]], object]
LinearModel: TypeAlias = Annotated[Model[LinearFit], lambda x: model_in(x, LinearFit)]
# The same for functions that read no rows, and so also take a model of a dataset.
Estimated: TypeAlias = Annotated[Model[GaussianFit], lambda x: model_in(x, GaussianFit, rows=False)]


def householder_form(model: Model[Any], solution: Solution, weights: Floats | None) -> Value:
    """The `qr` field. The solver keeps no Q, so this decomposes the matrix again on request."""
    pivot, qr, used = decomposed(model.design, solution, weights)
    factors = matrix(qr.factors, model.frame.labels.take(used), [model.names[at] for at in pivot])
    fields = {
        "qr": factors.with_attr("assign", Integer.of(model.encoding.assign)),
        "qraux": Double(qr.leading),
        "pivot": Integer.of(pivot + 1),
        "tol": Double.of(compact_qr.TOLERANCE),
        "rank": Integer.of(solution.rank),
    }
    return List.named(fields).with_class("qr")


def rotated_response(model: Model[Any], fit: LinearFit) -> Double:
    """The `effects` field: Q'y, in which each column's own share has its name."""
    _, qr, used = decomposed(fit.design, fit.solution, fit.weights)
    target = fit.response if fit.offset is None else fit.response - fit.offset
    scaled = target if fit.weights is None else target * np.sqrt(fit.weights)
    names = [model.names[at] for at in fit.solution.kept] + [""] * (len(used) - fit.rank)
    return Double.of(compact_qr.apply_q(qr, scaled[used, None], transpose=True), names)


def decomposed(
    design: Design, solution: Solution, weights: Floats | None
) -> tuple[Indices, compact_qr.CompactQR, Indices]:
    pivot = np.append(solution.kept, np.setdiff1d(np.arange(design.width), solution.kept))
    roots = np.ones(design.height) if weights is None else np.sqrt(weights)
    used = np.flatnonzero(roots)
    qr = compact_qr.decompose((design.to_matrix() * roots[:, None])[np.ix_(used, pivot)], 0.0)
    return pivot, qr._replace(rank=solution.rank), used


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
    action = None if na_action is MISSING else na_action
    if isinstance(data, Record) and data.inherits("Dataset"):
        from rlite.library.rlite.large_data.fits import dataset_lm

        if x or y or method != "qr":
            raise needs_rows()
        by_row = {"subset": subset, "weights": weights, "offset": offset}
        return dataset_lm(ctx, formula, data, by_row, action, singular_ok, contrasts, tol)
    observed = observe(ctx, formula, data, subset, action, {"weights": weights, "offset": offset})
    if method == "model.frame":
        return observed.data_frame()
    frame = observed.frame
    response = _numeric_response(frame)
    encoding, design = encode(frame, contrasts_chooser(ctx, contrasts))
    row_weights, row_offset = weights_of(frame), offset_of(frame)
    if row_weights is not None and not row_weights.any():
        raise RError("0 (non-NA) cases", "Every weight is zero.")
    try:
        fits = [LinearFit(design, one, row_weights, row_offset, tol) for one in response]
    except NotFiniteError:
        raise not_finite(frame) from None
    if not singular_ok and fits[0].rank < design.width:
        raise RError("singular fit encountered")
    first: Model[Any] = Model(ctx, observed, encoding, design, fits[0])
    record = lm_record(first, qr, model, x, y)
    if len(fits) > 1:
        from rlite.library.stats.mlm import mlm_record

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


def require_response(frame: ModelFrame) -> Atomic:
    """The response variable of a frame that has one, and has rows."""
    if not frame.terms.has_response:
        raise RError("the formula has no response", "Put it on the left, as in y ~ x.")
    if not frame.height:
        pairs = zip(frame.terms.column_names, frame.variables, strict=True)
        empty = [name for name, x in pairs if isinstance(x, Atomic) and len(x) and x.is_na().all()]
        cause = (
            "Every row has a missing value." if frame.omitted is not None else "There are no rows."
        )
        raise RError("0 (non-NA) cases", f"{empty[0]} is missing in every row." if empty else cause)
    response = frame.variables[0]
    assert isinstance(response, Atomic)
    return response


def _numeric_response(frame: ModelFrame) -> list[Floats]:
    response, name = require_response(frame), frame.terms.column_names[0]
    if isinstance(response, Character):
        words = (text for text in response.strings() if text_to_number(text) is None)
        if (word := next(words, None)) is not None:
            raise RError("NA/NaN/Inf in 'y'", f'The response {name} is text, such as "{word}".')
    elif is_factor(response):
        raise RError(
            f"the response {name} is {describe(response)}, but lm() needs numbers",
            "For two categories, use glm() with family = binomial.",
        )
    numbers = numbers_in_use(frame, response)
    return [numbers] if len(numbers) == frame.height else list(numbers.reshape(-1, frame.height))


def one_response(frame: ModelFrame) -> Floats:
    first, *others = _numeric_response(frame)
    if others:
        raise RError("this needs a single response", "Fit each response on its own.")
    return first


@contextmanager
def naming_bad_values(frame: ModelFrame) -> Iterator[None]:
    try:
        yield
    except NotFiniteError:
        raise not_finite(frame) from None


def not_finite(frame: ModelFrame) -> RError:
    """The error that names the first variable and row with an infinite or missing value."""
    for at, (name, variable) in enumerate(
        zip(frame.terms.column_names, frame.variables, strict=True)
    ):
        if not isinstance(variable, Character):
            numbers = numbers_in_use(frame, variable)
            if len(bad := np.flatnonzero(~np.isfinite(numbers))):
                row = frame.labels.take(bad[:1] % frame.height).strings()[0]
                state = "infinite" if np.isinf(numbers[bad[0]]) else "missing"
                cause = " The log of zero is -Inf." if "log" in name and state == "infinite" else ""
                side = "x" if at else "y"
                return RError(f"NA/NaN/Inf in '{side}'", f"{name} is {state} in row {row}.{cause}")
    return RError("NA/NaN/Inf in 'x'", "The numbers are too large to work with.")


@builtin("residuals", method="lm")
def residuals(
    ctx: Context,
    object: List,
    type: Literal["working", "response", "deviance", "pearson", "partial"] = "working",
) -> Value:
    """The residuals. Pearson and deviance residuals are scaled by the root of the weights."""
    plain, weights = member(object, "residuals"), object.get("weights")
    if type == "partial":
        terms = ctx.apply("predict", object, type="terms")
        return ctx.apply("+", terms, padded_field(object, "residuals").bare())
    if type in ("deviance", "pearson") and weights is not None:
        plain = ctx.apply("*", plain, np.sqrt(doubles(weights)))
    return restore_excluded(object.get("na.action") or NULL, plain)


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
