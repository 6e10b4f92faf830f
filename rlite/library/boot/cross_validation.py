"""The prediction error of a generalized linear model, by cross-validation."""

from __future__ import annotations

import math

import numpy as np

from rlite.errors import RError, warn, without_cautions
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, Function
from rlite.library.stats.generalized.glm import glm_in
from rlite.numerics.arrays import Floats
from rlite.values import Value
from rlite.values.coercion import doubles
from rlite.values.frame_indexing import rows_of
from rlite.values.frames import height


@builtin("cv.glm")
def cross_validate(
    ctx: Context, data: DataFrame, glmfit: Value, cost: Function | None = None, K: int | None = None
) -> dict[str, object]:
    """The error in predicting each of `K` random folds from the others, by default single rows.

    `delta` has the mean of `cost(y, prediction)`, by default the squared error, and then the same
    corrected for the smaller samples (Davison and Hinkley, 1997, section 6.4).

    > boot::cv.glm(cars, glm(dist ~ speed, data = cars), K = 5)$delta
    """
    model, rows = glm_in(glmfit), height(data)
    y = model.fit.outcome.y
    if rows != len(y):
        hint = "Drop incomplete rows first, and fit to the same data."
        raise RError(f"'data' has {rows} rows, but the fit used {len(y)}", hint)
    count = _fold_count(rows, rows if K is None else K)
    pool = np.tile(np.arange(count), math.ceil(rows / count))
    folds = pool[doubles(ctx.apply("sample.int", len(pool), rows)).astype(np.intp) - 1]

    def loss(observed: Floats, predicted: Floats) -> float:
        if cost is None:
            return float(np.mean((observed - predicted) ** 2))
        return float(doubles(ctx.apply(cost, observed, predicted)).mean())

    error, correction = 0.0, loss(y, model.fit.fitted)
    for fold in np.unique(folds):
        held = folds == fold
        call = ctx.apply("[[<-", model.call, "data", value=rows_of(data, np.flatnonzero(~held)))
        fit = ctx.evaluate(call)
        # Some held-out row is always outside the range of the others, which is no cause to warn.
        with without_cautions():
            predicted = doubles(ctx.apply("predict", fit, data, type="response"))
        error += held.mean() * loss(y[held], predicted[held])
        correction -= held.mean() * loss(y, predicted)
    return {"call": ctx.matched_call(), "K": float(count), "delta": [error, error + correction]}


def _fold_count(rows: int, wanted: int) -> int:
    """The nearest number of folds that can be of nearly equal size."""
    if not 1 < wanted <= rows:
        raise RError("'K' outside allowable range", f"It must be from 2 to {rows}.")
    possible = np.rint(rows / np.arange(1, rows // 2 + 1))
    count = int(possible[np.abs(possible - wanted).argmin()])
    if count != wanted:
        warn(f"'K' has been set to {count:f}")
    return count
