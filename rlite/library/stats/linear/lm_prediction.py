"""Predictions from a linear model, with their standard errors and intervals."""

from __future__ import annotations

import math
from typing import Any, Literal

import numpy as np

from rlite.errors import RError, warn
from rlite.formula.frame import scope_for
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Unsupported
from rlite.library.stats.modelling.formulas import environment_of
from rlite.library.stats.modelling.intervals import check_level
from rlite.library.stats.modelling.models import Model, model_in, restore_excluded
from rlite.library.stats.modelling.new_data import Rows, rows_to_predict
from rlite.numerics.arrays import Floats, Mask
from rlite.numerics.distributions import student
from rlite.numerics.least_squares import Solution
from rlite.stats.linear_model import GaussianFit, LinearFit
from rlite.stats.prediction import CentredRows, not_estimable
from rlite.values import NA_REAL, NULL, Atomic, Call, Character, Double, Integer, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.indexing import member
from rlite.values.subscripts import bounded_positions
from rlite.values.vectors import with_na

COEFFICIENTS = frozenset({"coefficients"})


@builtin("predict", method="lm")
def predict(
    ctx: Context,
    object: Value,
    newdata: Value | None = None,
    se_fit: bool = False,
    scale: float | None = None,
    df: float = math.inf,
    interval: Literal["none", "confidence", "prediction"] = "none",
    level: float = 0.95,
    type: Literal["response", "terms"] = "response",
    terms: Atomic | None = None,
    na_action: Value = NULL,
    pred_var: Doubles | None = None,
    weights: Value | None = None,
    rankdeficient: Literal["warnif", "simple", "non-estim", "NA", "NAwarn"] = "warnif",
    tol: float = 1e-6,
    verbose: Unsupported = None,
) -> Value:
    """Predict at the rows of `newdata`, or else at those of the fit.

    A confidence interval is for the mean response there, and a prediction interval for one new
    case. Unlike R, rlite warns outside the range of the data, and stops if `newdata` lacks a
    predictor.

    > predict(lm(dist ~ speed, cars), data.frame(speed = 20), interval = "prediction")
    """
    check_chosen_terms(terms, type)
    if scale is None and df != math.inf:
        raise RError("'df' applies only with 'scale'", "It is the degrees of freedom of that.")
    reads_rows = newdata is None or type == "terms"
    model: Model[GaussianFit] = model_in(object, GaussianFit, COEFFICIENTS, reads_rows)
    fit, rows = model.fit, rows_to_predict(ctx, model, newdata, na_action)
    sigma, df = (fit.sigma, fit.residual_df) if scale is None else (scale, df)
    check_level(level)
    if type == "terms":
        if interval != "none":
            raise RError('rlite gives no interval for type = "terms"', "Use se.fit = TRUE.")
        values, errors = term_contributions(object, model, fit.solution, rows, terms, se_fit)
        errors = errors and Double(doubles(errors) * sigma, errors.attrs)
        return _result(rows, values, errors, df, sigma)

    means, labels = linear_predictor(object, model, fit.solution, rows), rows.frame.labels
    doubtful = doubtful_rows(fit.solution, rows, rankdeficient, tol) if newdata else None
    if doubtful is not None and rankdeficient.startswith("NA"):
        means[doubtful], doubtful = NA_REAL, None
    values, errors = Double(means).with_names(labels if len(means) else None), None
    if se_fit or interval != "none":
        variances = fit.solution.unscaled_variances(rows.design) * sigma**2
    if se_fit:
        errors = Double(with_na(np.sqrt(variances)))
        errors = errors.with_names(labels if newdata and len(means) > 1 else None)
    if interval == "prediction" and pred_var is not None:
        variances += _for_each_row(rows, pred_var, "pred.var")
    elif interval == "prediction":
        variances += sigma**2 / _case_weights(ctx, fit, rows, newdata, weights)
    if interval != "none":
        values = with_bounds(
            means, student.quantile((1 + level) / 2, df) * np.sqrt(variances), labels
        )
    if doubtful is not None:
        at = np.flatnonzero(doubtful)
        values = values.with_attr("non-estim", Integer.of(at + 1, labels.take(at)))
    return _result(rows, values, errors, df, sigma)


def check_chosen_terms(terms: Value | None, type: str) -> None:
    if terms is not None and type != "terms":
        raise RError("'terms' applies only with type = \"terms\"", "A prediction uses every term.")


def with_bounds(means: Floats, margins: Floats, labels: Character | None) -> Value:
    """Predictions beside the two ends of their intervals."""
    bounds = np.where(np.isnan(means), NA_REAL, [means, means - margins, means + margins])
    return matrix(bounds.T, labels, ("fit", "lwr", "upr"))


def _result(rows: Rows, values: Value, errors: Value | None, df: float, sigma: float) -> Value:
    """The predictions, padded as `na.exclude` asks, and in a list if they have standard errors."""
    omission = rows.frame.omission_record()
    values = restore_excluded(omission, values)
    if errors is None:
        return values
    errors = restore_excluded(omission, errors)
    return to_r({"fit": values, "se.fit": errors, "df": df, "residual.scale": sigma})


def linear_predictor(record: Value, model: Model[Any], solution: Solution, rows: Rows) -> Floats:
    """Xb plus the offset, with the coefficients that the fit has now if the user changed them."""
    if "coefficients" in getattr(record, "edited", ()):
        means = rows.design.times(_current_coefficients(record, model), np.zeros(len(model.names)))
    else:
        means = solution.predict(rows.design)
    return with_na(means if rows.offset is None else means + rows.offset)


def _current_coefficients(record: Value, model: Model[Any]) -> Floats:
    coefficients = doubles(member(record, "coefficients"))
    if len(coefficients) != len(model.names):
        raise RError(f"this fit needs {len(model.names)} coefficients, but has {len(coefficients)}")
    return np.where(np.isnan(coefficients), 0.0, coefficients)


def term_contributions(
    record: Value,
    model: Model[Any],
    solution: Solution,
    rows: Rows,
    chosen: Atomic | None,
    with_errors: bool,
) -> tuple[Value, Value | None]:
    """Each term's share of the prediction about its mean, and its unscaled standard error."""
    labels = Character.of(model.frame.terms.labels)
    terms = (
        np.arange(len(labels)) if chosen is None else bounded_positions(chosen, len(labels), labels)
    )
    columns = [np.equal(model.encoding.assign, term + 1) for term in terms]
    coefficients = _current_coefficients(record, model)
    centred = CentredRows.of(rows.design, model.design)

    def named(numbers: Floats) -> Value:
        return matrix(with_na(numbers), rows.frame.labels, labels.take(terms))

    shares = named(centred.shares(coefficients, columns))
    shares = shares.with_attr("constant", Double.of(float(centred.centre @ coefficients)))
    return shares, named(centred.unscaled_errors(solution, columns)) if with_errors else None


def doubtful_rows(solution: Solution, rows: Rows, policy: str, tolerance: float) -> Mask | None:
    """The rows that a rank-deficient fit cannot predict, with the warning that `policy` asks."""
    if solution.rank == rows.design.width:
        return None
    if policy == "simple":
        warn("prediction from a rank-deficient fit may be misleading")
        return None
    doubtful = not_estimable(solution, rows.design, tolerance)
    if not doubtful.any():
        return None
    if policy in ("warnif", "NAwarn"):
        outcome = (
            'attr(*, "non-estim") has doubtful cases' if policy == "warnif" else "NAs produced"
        )
        warn(f"prediction from rank-deficient fit; {outcome}")
    return doubtful


def _case_weights(
    ctx: Context, fit: GaussianFit, rows: Rows, newdata: Value | None, given: Value | None
) -> Floats:
    """The weights of the cases to be predicted, whose variances are in inverse proportion."""
    if newdata is None:
        warn("predictions on current data refer to _future_ responses\n")
    if isinstance(given, Call):
        data = newdata or rows.frame.to_data_frame()
        given = ctx.evaluate(given.args[-1], scope_for(data, environment_of(ctx, given)))
    if given is not None:
        return _for_each_row(rows, doubles(given), "weights")
    if fit.is_weighted:
        if newdata is None and isinstance(fit, LinearFit) and fit.weights is not None:
            warn(
                "assuming prediction variance inversely proportional to weights used for fitting\n"
            )
            return fit.weights
        warn("Assuming constant prediction variance even though model fit is weighted\n")
    return np.ones(1)


def _for_each_row(rows: Rows, numbers: Floats, name: str) -> Floats:
    """One number, or one for each row, from which those of incomplete rows are dropped."""
    frame = rows.frame
    if len(numbers) in (1, frame.height):
        return numbers
    if len(numbers) != frame.full_height:
        raise RError(
            f"'{name}' must have one value, or one for each row",
            f"It has {len(numbers)}, and there are {frame.height} rows to predict.",
        )
    return doubles(frame.select(Double(numbers)))
