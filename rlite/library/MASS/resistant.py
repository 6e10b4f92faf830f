"""Regression by least trimmed squares, least median of squares, or the least robust scale."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.formula.encoding import encode
from rlite.formula.frame import ModelFrame
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Promise, choose
from rlite.library.base.vectors.random_state import random_stream
from rlite.library.stats.linear.lm_summary import summary_settings
from rlite.library.stats.modelling.contrasts import contrasts_chooser
from rlite.library.stats.modelling.model_frames import observe, offset_of
from rlite.library.stats.modelling.models import DESCRIPTION, Model, model_in
from rlite.library.stats.modelling.new_data import rows_to_predict
from rlite.library.stats.modelling.responses import one_response
from rlite.numerics.design import Design
from rlite.render.fits import call_lines
from rlite.stats import resistant
from rlite.stats.linear_model import LinearFit
from rlite.stats.resistant import Criterion, Resistant
from rlite.values import MISSING, Atomic, Call, Character, Double, Integer, List, Symbol, Value
from rlite.values.coercion import doubles
from rlite.values.indexing import member
from rlite.values.records import Record

_MOST_SUBSETS = 10**8
_IMPLIED: dict[str, Criterion] = {"ltsreg": "lts", "lmsreg": "lms"}
_FIELDS: Mapping[str, Callable[[Model[Resistant]], object]] = {
    "crit": lambda m: m.fit.criterion,
    "coefficients": lambda m: m.by_column(m.fit.coefficients),
    "bestone": lambda m: Integer.of(np.sort(m.fit.rows) + 1),
    "fitted.values": lambda m: m.by_row(one_response(m.frame) - m.fit.residuals),
    "residuals": lambda m: m.by_row(m.fit.residuals),
    "scale": lambda m: np.array(m.fit.scales),
    **{name: DESCRIPTION[name] for name in ("terms", "call", "xlevels", "na.action", "model")},
}


def _draws(given: Atomic | None, design: Design) -> int | None:
    if given is None or isinstance(given, Character):
        kind = choose(("best", "exact"), given or Character.of("best"))
        if kind == "exact" and math.comb(design.height, design.width) > _MOST_SUBSETS:
            raise RError("there are too many subsets to try them all", "Give 'nsamp' as a number.")
        return resistant.usual_draws(design.height, design.width) if kind == "best" else None
    if len(given) != 1 or not 1 <= doubles(given)[0] <= _MOST_SUBSETS:
        raise RError('\'nsamp\' must be "best", "exact" or a number of samples')
    return int(doubles(given)[0])


def resistant_fit(
    ctx: Context,
    frame: ModelFrame,
    design: Design,
    method: Criterion,
    quantile: int | None = None,
    nsamp: Atomic | None = None,
    adjust: bool = True,
) -> Resistant:
    y, offset, rows, width = one_response(frame), offset_of(frame), design.height, design.width
    y = y if offset is None else y - offset
    if not 0 < LinearFit(design, y).rank == width < rows - 1:
        raise RError("this needs independent columns, and more rows than columns")
    batches = resistant.subsets(random_stream(ctx), rows, width, _draws(nsamp, design))
    if method == "S":
        return resistant.least_scale(design, y, batches)
    usual = {"lts": rows // 2 + (width + 1) // 2, "lqs": (rows + width + 1) // 2}
    count = (rows + 1) // 2 if method == "lms" else quantile or usual[method]
    if not 0 < count < rows:
        raise RError(f"'quantile' must be from 1 to {rows - 1}")
    return resistant.least_quantile(design, y, batches, method == "lts", count, adjust)


@builtin("lqs")
@builtin("ltsreg")
@builtin("lmsreg")
def lqs(
    ctx: Context,
    formula: Value,
    data: Value | None = None,
    *,
    method: Literal["lts", "lqs", "lms", "S"] = "lts",
    subset: Promise | None = None,
    na_action: Value = MISSING,
    quantile: int | None = None,
    nsamp: Atomic | None = None,
    adjust: bool = True,
) -> Value:
    """Fit the best half of the rows, by trying exact fits to all subsets or to random ones.

    > MASS::ltsreg(dist ~ speed, cars)
    """
    observed = observe(ctx, formula, data, subset, na_action)
    encoding, design = encode(observed.frame, contrasts_chooser(ctx, None))
    if ctx.supplied("method") and _IMPLIED.get(ctx.generic, method) != method:
        raise RError(f"{ctx.generic}() has its own 'method'", "To choose one, use lqs().")
    method = _IMPLIED.get(ctx.generic, method)
    if quantile is not None and method in ("lms", "S"):
        raise RError(f"the method \"{method}\" takes no 'quantile'")
    fit = resistant_fit(ctx, observed.frame, design, method, quantile, nsamp, adjust)
    model, given = Model(ctx, observed, encoding, design, fit), dict(ctx.matched_call().arguments())
    given |= {"method": Character.of(method)} if ctx.generic in _IMPLIED else {}
    model.call = Call(Symbol("lqs.formula"), list(given.values()), list(given))
    return Record(model, _FIELDS, "lqs")


@builtin("print", method="lqs", visible=False)
def print_fit(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show the call, the coefficients and the scales."""
    digits = summary_settings(ctx, digits).digits
    ctx.write(f"Call:\n{call_lines(member(x, 'call'))}\n\nCoefficients:\n")
    cells = ctx.apply("format", member(x, "coefficients"), digits=digits)
    ctx.apply("print", cells, print_gap=2, quote=False)
    scales = ctx.apply("format", member(x, "scale"), digits=digits)
    ctx.apply("cat", "\nScale estimates", scales, "\n\n")
    return x


@builtin("predict", method="lqs")
def predict(ctx: Context, object: Value, newdata: Value | None = None) -> Value:
    """The fitted values, for the fit's rows or new ones."""
    model = model_in(object, Resistant)
    rows = rows_to_predict(ctx, model, newdata)
    values = rows.design.to_matrix() @ model.fit.coefficients
    named = Double.of(values if rows.offset is None else values + rows.offset, rows.frame.labels)
    return named if newdata else model.with_excluded_rows(named)
