"""Variables that a fit did not use, such as clusters, on the rows that it did use."""

from __future__ import annotations

from typing import Any

import numpy as np

from rlite.errors import RError
from rlite.formula.frame import ModelFrame
from rlite.interpreter.parameters import Context, Promise
from rlite.library.stats.modelling.contrasts import encoded
from rlite.library.stats.modelling.model_frames import Observed, observe
from rlite.library.stats.modelling.models import Model
from rlite.numerics.arrays import Indices
from rlite.numerics.design import Design
from rlite.values import NULL, Atomic, Call, Value
from rlite.values.coercion import doubles
from rlite.values.frames import height
from rlite.values.lazy import RowNumbers


def call_argument(ctx: Context, model: Model[Any], name: str) -> Value | None:
    """The value now of an argument in the call that made a fit."""
    code = dict(model.call.arguments()).get(name) if isinstance(model.call, Call) else None
    value = NULL if code is None else ctx.evaluate(code, model.observed.env)
    return None if value is NULL else value


def observe_again(
    ctx: Context,
    model: Model[Any],
    formula: Value,
    data: Value | None = None,
    na_action: Value | None = None,
    **by_row: Promise | None,
) -> Observed:
    """A formula's variables from the data, subset, weights and so on of a fit, or from others."""
    given = dict(model.call.arguments()) if isinstance(model.call, Call) else {}
    for name in ("subset", "weights", "offset"):
        if by_row.get(name) is None and name in given:
            by_row[name] = ctx.promise(given[name], model.observed.env)
    data = data or call_argument(ctx, model, "data")
    action = na_action or call_argument(ctx, model, "na.action")
    return observe(ctx, formula, data, by_row.pop("subset", None), action, by_row)


def on_rows_of(model: Model[Any], variable: Value, name: str) -> Value:
    """A variable that has a value for each row of the fit or of its data, on the fit's rows."""
    frame = model.frame
    if not isinstance(variable, Atomic) or height(variable) not in (
        frame.height,
        frame.full_height,
    ):
        raise RError(
            f"'{name}' must have a value for each row of the fit",
            f"The fit used {frame.height} rows, and this has {height(variable)}.",
        )
    chosen = frame.select(variable) if height(variable) == frame.full_height else variable
    if isinstance(chosen, Atomic) and chosen.has_na():
        raise RError(f"'{name}' is missing in rows that the fit used", "Drop them and fit again.")
    return chosen


def frame_beside(
    ctx: Context, model: Model[Any], formula: Value, data: Value | None = None
) -> ModelFrame:
    """The variables of another formula, from `data` or else from the fit's own."""
    frame = observe(ctx, formula, data or call_argument(ctx, model, "data"), na_action=NULL).frame
    pairs = zip(frame.terms.column_names, frame.variables, strict=True)
    variables = [on_rows_of(model, variable, name) for name, variable in pairs]
    return ModelFrame(frame.terms, variables, {}, RowNumbers(model.frame.height))


def design_beside(
    ctx: Context, model: Model[Any], formula: Value, data: Value | None = None
) -> Design:
    """The design of another formula, on the rows of a fit."""
    return encoded(ctx, frame_beside(ctx, model, formula, data))[1]


def row_order(ctx: Context, model: Model[Any], order_by: Value, data: Value | None) -> Indices:
    """The rows of a fit, sorted by a vector or by the last variable of a formula."""
    if order_by.inherits("formula"):
        variables = frame_beside(ctx, model, order_by, data).variables
        order_by = variables[-1] if variables else NULL
    order = ctx.apply("order", on_rows_of(model, order_by, "order.by"))
    return doubles(order).astype(np.intp) - 1
