"""`model.frame` and `model.matrix`: the stages of a fit, for a script that wants them apart."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.formula.encoding import in_levels
from rlite.formula.frame import (
    ModelFrame,
)
from rlite.formula.terms import names_in, sum_of
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import (
    NO_LAZY_DOTS,
    Context,
    DataFrame,
    LazyDots,
    Promise,
)
from rlite.library.stats.modelling.auxiliary import observe_again
from rlite.library.stats.modelling.contrasts import encoded
from rlite.library.stats.modelling.formulas import expanded, formula_from
from rlite.library.stats.modelling.model_frames import design_matrix, observe
from rlite.library.stats.modelling.models import Model
from rlite.numerics.arrays import Floats
from rlite.values import (
    MISSING,
    NULL,
    Atomic,
    Call,
    List,
    Symbol,
    Value,
)
from rlite.values.coercion import VECTOR_TYPES, as_character, coerce, doubles
from rlite.values.conversion import to_r
from rlite.values.factors import is_factor
from rlite.values.frame_indexing import rows_of
from rlite.values.frames import is_frame, row_labels
from rlite.values.indexing import drop_extents
from rlite.values.records import Record
from rlite.values.vectors import NA_POSITION


@builtin("model.frame", method="default")
def model_frame(
    ctx: Context,
    formula: Value,
    data: Value | None = None,
    subset: Promise | None = None,
    na_action: Value = MISSING,
    drop_unused_levels: bool = False,
    xlev: List | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
) -> Value:
    """The variables of a formula or a fit as a data frame, less the rows that have missing values.

    Other named arguments, such as `weights`, become columns such as `(weights)`.

    > head(model.frame(log(Ozone) ~ Wind, airquality), 3)
    """
    action, extras = None if na_action is MISSING else na_action, dict(dots.items())
    if isinstance(formula, List) and data is None:
        if "terms" in formula.attrs:
            return formula
        is_as_fitted = not (subset or action or extras or is_frame(formula))
        if is_as_fitted and (stored := formula.get("model")):
            return stored
    if isinstance(formula, Record) and isinstance(model := formula.source, Model):
        terms, xlev = model.observed.terms_object(), xlev or model.levels()
        observed = observe_again(ctx, model, terms, data, action, subset=subset, **extras)
    else:
        observed = observe(ctx, formula, data, subset, action, extras)
    _impose_levels(observed.frame, xlev)
    return observed.data_frame(drop_unused_levels and xlev is None)


@builtin("model.matrix", method="default")
def model_matrix(
    ctx: Context,
    object: Value,
    data: Value | None = None,
    contrasts_arg: List | None = None,
    xlev: List | None = None,
) -> Value:
    """The design matrix of a formula or a fit: one column for each coefficient.

    > head(model.matrix(~ wool * tension, warpbreaks), 3)
    """
    formula = formula_from(ctx, object)
    if data is not None and is_frame(data) and "terms" in data.attrs:
        frame = _from_model_frame(formula, data)
    else:
        frame = observe(ctx, formula, data).frame
    _impose_levels(frame, xlev)
    encoding, design = encoded(ctx, frame, contrasts_arg, drop_levels=False)
    return design_matrix(encoding, design, frame.labels)


def _from_model_frame(formula: Call, data: List) -> ModelFrame:
    terms = expanded(formula, data)
    columns = [data.get(name) for name in terms.column_names]
    if None in columns:
        raise RError("model frame and formula mismatch in model.matrix()")
    return ModelFrame(terms, [x for x in columns if x], {}, row_labels(data), None, "na.pass")


def _impose_levels(frame: ModelFrame, xlev: List | None) -> None:
    """Rows that are not in use may have other levels."""
    if not xlev:
        return
    names, in_use = frame.terms.column_names, np.arange(frame.full_height)
    if frame.rows is not None:
        in_use[~np.isin(in_use, frame.rows)] = NA_POSITION
    for name, levels in xlev.pairs():
        if name in names:
            at = names.index(name)
            factor = in_levels(rows_of(frame.variables[at], in_use), as_character(levels), name)
            frame.variables[at] = factor.with_class(*(frame.variables[at].classes or ["factor"]))


@builtin("model.response")
def model_response(data: DataFrame, type: str = "any") -> Value:
    """The response of a model frame, named by row.

    > head(model.response(model.frame(dist ~ speed, cars)))
    """
    if len(data.attrs.get("terms", NULL)) < 3:
        return NULL
    response = data.at(0)
    if type != "any" and isinstance(response, Atomic) and not is_factor(response):
        response = coerce(response, VECTOR_TYPES.get(type, response.kind))
    assert isinstance(response, Atomic)
    if len(dim := response.dim or ()) == 2 and dim[1] > 1:
        return response.with_attr(
            "dimnames", List([row_labels(data), response.dimnames[1] or NULL])
        )
    return drop_extents(response).with_names(row_labels(data))


@builtin("model.weights")
def model_weights(x: DataFrame) -> Value:
    """The weights in a model frame, or `NULL`.

    > model.weights(model.frame(dist ~ speed, cars, weights = speed))[1:3]
    """
    return x.get("(weights)") or NULL


@builtin("model.offset")
def model_offset(x: DataFrame) -> Floats | None:
    """The sum of the offsets in a model frame, or `NULL`.

    > model.offset(model.frame(dist ~ offset(speed), cars))[1:3]
    """
    parts = [column for name, column in x.pairs() if name.startswith(("offset(", "(offset)"))]
    return np.sum([doubles(part) for part in parts], axis=0) if parts else None


@builtin("model.extract")
def model_extract(frame: DataFrame, component: Promise) -> Value:
    """The response, the offset or an extra column such as the weights, named by row.

    > head(model.extract(model.frame(dist ~ speed, cars), "response"))
    """
    name = "".join(as_character(component.expression).strings())
    if name == "response":
        return model_response(frame)
    column = to_r(model_offset(frame)) if name == "offset" else frame.get(f"({name})") or NULL
    is_vector = isinstance(column, Atomic) and not column.dim
    return column.with_attr("names", row_labels(frame)) if is_vector else column


@builtin("get_all_vars")
def get_all_vars(ctx: Context, formula: Value, data: Value | None = None) -> Value:
    """The variables that a formula names, untransformed and with all their rows.

    > head(get_all_vars(log(dist) ~ speed, cars), 2)
    """
    given = formula_from(ctx, formula)
    names = [Symbol(name) for name in names_in(expanded(given, data).formula)]
    plain = Call("~", [sum_of(names)]).with_attrs(given.attrs).without_attrs("predvars", "order")
    return observe(ctx, plain, data, na_action=NULL).frame.to_data_frame()
