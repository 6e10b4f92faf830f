"""Predictions and profile likelihood intervals from a generalized linear model."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.stats.glm import GeneralizedModel, glm_in
from rlite.library.stats.glm_summary import dispersion_and_df
from rlite.library.stats.intervals import chosen_coefficients, interval_matrix, tail_probabilities
from rlite.library.stats.lm_prediction import (
    COEFFICIENTS,
    doubtful_rows,
    linear_predictor,
    term_contributions,
)
from rlite.library.stats.models import restore_excluded, with_na
from rlite.library.stats.new_data import rows_to_predict
from rlite.numerics.distributions import normal
from rlite.stats.profiles import profile
from rlite.values import NA_REAL, NULL, Atomic, Character, Double, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import to_r


@builtin("predict", method="glm")
def predict(
    ctx: Context,
    object: Value,
    newdata: Value | None = None,
    type: Literal["link", "response", "terms"] = "link",
    se_fit: bool = False,
    dispersion: float | None = None,
    terms: Atomic | None = None,
    na_action: Value = NULL,
) -> Value:
    """Predict on the scale of the link, such as log odds, or with "response" on that of the mean.

    > predict(glm(am ~ wt, binomial, mtcars), data.frame(wt = 3), type = "response")
    """
    model = glm_in(object, allow=COEFFICIENTS)
    fit, rows = model.fit, rows_to_predict(ctx, model, newdata, na_action)
    if type == "terms":
        values, errors = term_contributions(object, model, fit.solution, rows, terms, se_fit)
    else:
        if newdata is not None:
            doubtful_rows(fit.solution, rows, "warnif", 1e-6)
        eta, link = linear_predictor(object, model, fit.solution, rows), fit.family.link
        names, errors = {"names": rows.frame.labels}, None
        values = Double(eta if type == "link" else with_na(link.mean(eta)), names)
        if se_fit:
            slopes = 1.0 if type == "link" else np.abs(link.slope(eta))
            errors = Double(slopes * np.sqrt(fit.solution.unscaled_variances(rows.design)), names)
    omission = rows.frame.omission_record()
    if errors is None:
        return restore_excluded(omission, values)
    scale = np.sqrt(dispersion_and_df(model, dispersion)[0])
    errors = Double(with_na(doubles(errors) * scale), errors.attrs)
    values, errors = (restore_excluded(omission, part) for part in (values, errors))
    return to_r({"fit": values, "se.fit": errors, "residual.scale": scale})


@builtin("confint", method="glm")
def confint(
    ctx: Context,
    object: GeneralizedModel,
    parm: Atomic | None = None,
    level: float = 0.95,
    trace: Unsupported = None,
    test: Literal["LRT"] = "LRT",
) -> Value:
    """Profile likelihood intervals. `confint.default` gives Wald's, which are symmetric.

    > exp(confint(glm(am ~ wt, binomial, mtcars)))
    """
    names, kept = Character.of(object.names), object.fit.solution.kept.tolist()
    chosen, heights = chosen_coefficients(names, parm), tail_probabilities(level)
    ctx.apply("message", "Waiting for profiling to be done...")
    bounds = np.full((len(chosen), 2), NA_REAL)
    for row, column in enumerate(chosen.tolist()):
        if column in kept:
            curve = profile(object.fit, kept.index(column), alpha=(1 - level) / 4)
            bounds[row] = with_na(curve.crossings(normal.quantile(heights, 0.0, 1.0)))
    return ctx.apply("drop", interval_matrix(bounds, names.take(chosen), level))
