"""Predictions, profile likelihood intervals and new responses from a generalized linear model."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.stats.generalized.glm import GeneralizedModel, Glm, glm_in
from rlite.library.stats.generalized.glm_summary import dispersion_and_df
from rlite.library.stats.linear.lm_prediction import (
    COEFFICIENTS,
    check_chosen_terms,
    doubtful_rows,
    linear_predictor,
    term_contributions,
)
from rlite.library.stats.modelling.intervals import (
    chosen_coefficients,
    interval_matrix,
    tail_probabilities,
)
from rlite.library.stats.modelling.models import restore_excluded
from rlite.library.stats.modelling.new_data import rows_to_predict
from rlite.library.stats.modelling.simulation import (
    check_simulations,
    normal_responses,
    seeded,
    simulations_frame,
)
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import normal
from rlite.stats.profiles import profile
from rlite.values import NA_REAL, NULL, Atomic, Character, Double, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.factors import is_factor
from rlite.values.vectors import with_na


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
    check_chosen_terms(terms, type)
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
            if type == "link" and len(errors) == 1:
                errors = errors.bare()  # As R leaves it.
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


@builtin("simulate", method="glm")
def simulate(
    ctx: Context, object: GeneralizedModel, nsim: int = 1, seed: Value | None = None
) -> Value:
    """A data frame of `nsim` responses drawn from a Poisson, binomial or Gaussian fit.

    > head(simulate(glm(breaks ~ tension, poisson, warpbreaks), 2, seed = 1))
    """
    check_simulations(object, nsim)
    with seeded(ctx, seed):
        draws = _draws(ctx, object, nsim).reshape(nsim, -1)
    return simulations_frame(object, (_as_response(ctx, object, draw) for draw in draws), seed)


def _as_response(ctx: Context, model: Glm, draw: Floats) -> Value:
    """A draw in the form of the fit's response: numbers, a factor or two columns of counts."""
    response, trials = model.frame.variables[0], model.fit.outcome.trials
    if is_factor(response):
        levels = ctx.apply("levels", ctx.apply("droplevels", model.frame.select(response)))
        return ctx.apply("factor", draw, [0, 1], levels)
    if trials is None:
        return Double(draw)
    return matrix(np.rint([draw * trials, (1 - draw) * trials]).T, None, response.dimnames[1])


def _draws(ctx: Context, model: Glm, nsim: int) -> Floats:
    fit, count = model.fit, nsim * model.height
    means, weights = fit.fitted, np.resize(fit.outcome.prior_weights, count)
    match fit.family.name:
        case "poisson":
            return doubles(ctx.apply("rpois", count, means))
        case "binomial" if (weights == np.rint(weights)).all():
            return doubles(ctx.apply("rbinom", count, weights, means)) / weights
        case "binomial":
            raise RError("cannot simulate from non-integer prior.weights")
        case "gaussian":
            return normal_responses(ctx, model, nsim, np.sqrt(fit.dispersion), fit.outcome.weights)
    raise RError(f"family '{fit.family.name}' not implemented")
