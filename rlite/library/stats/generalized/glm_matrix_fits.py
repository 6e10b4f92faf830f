"""A generalized linear model on a matrix that the user has built."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Numeric, Unsupported
from rlite.library.stats.generalized.families import family_from, family_record
from rlite.library.stats.generalized.glm import control_from, or_na
from rlite.library.stats.generalized.glm_response import checked_outcome
from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.stats.families import FAMILIES
from rlite.stats.generalized_model import GeneralizedFit
from rlite.stats.scoring import Problem, Start
from rlite.values import NA_REAL, Double, List, Value
from rlite.values.coercion import doubles
from rlite.values.frames import height


@builtin("glm.fit")
def glm_fit(
    ctx: Context,
    x: Numeric,
    y: Numeric,
    weights: Doubles | None = None,
    start: Doubles | None = None,
    etastart: Doubles | None = None,
    mustart: Doubles | None = None,
    offset: Doubles | None = None,
    family: Value | None = None,
    control: List | None = None,
    intercept: Unsupported = None,
    singular_ok: bool = True,
) -> dict[str, object]:
    """Fit `y` on the columns of a matrix, which must hold any intercept.

    The result has the numbers of a `glm` fit, but not its `effects`, `R` or `qr`.

    > glm.fit(cbind(1, mtcars$wt), mtcars$am, family = binomial())$coefficients
    """
    rows, by_row = height(x), [z for z in (weights, etastart, mustart, offset) if z is not None]
    if not len(x) or not len(y) or height(y) != rows or any(len(z) != rows for z in by_row):
        hint = f"x has {rows} rows, and the response, weights and offset need as many."
        raise RError("incompatible dimensions", hint)
    if not all(np.isfinite(numbers).all() for numbers in (doubles(x), doubles(y), *by_row)):
        raise RError("NA/NaN/Inf in the data", "glm() leaves out incomplete rows; this does not.")
    if weights is not None and weights.min() < 0:
        raise RError("negative weights not allowed")
    design = Design.from_matrix(doubles(x).reshape(-1, rows).T)
    if start is not None and len(start) != design.width:
        raise RError(f"length of 'start' should equal {design.width}")
    chosen = FAMILIES["gaussian"] if family is None else family_from(ctx, family)
    outcome = checked_outcome(doubles(y).reshape(-1, rows), weights, chosen, "y")
    problem = Problem(design, outcome, chosen, offset)
    fit = GeneralizedFit(problem, control_from(ctx, control), Start(etastart, start, mustart))
    if not singular_ok and fit.rank < design.width:
        raise RError("singular fit encountered")
    return _fields(fit, x, y)


def _fields(fit: GeneralizedFit, x: Value, y: Value) -> dict[str, object]:
    def by_row(numbers: Floats) -> Value:
        return Double(numbers).with_names(y.dimnames[0] if y.dim else y.names)

    coefficients = Double(fit.solution.padded(fit.solution.coefficients, NA_REAL))
    return {
        "coefficients": coefficients.with_names(x.dimnames[-1] if x.dim else None),
        "residuals": by_row(fit.working_residuals),
        "fitted.values": by_row(fit.fitted),
        "rank": fit.rank,
        "family": family_record(fit.family),
        "linear.predictors": by_row(fit.predictor),
        "deviance": fit.deviance,
        "aic": or_na(fit.aic),
        "null.deviance": _null_deviance(fit),
        "iter": fit.rounds,
        "weights": by_row(fit.working_weights),
        "prior.weights": by_row(fit.outcome.prior_weights),
        "df.residual": fit.residual_df,
        "df.null": fit.observations - 1,
        "y": by_row(fit.outcome.y),
        "converged": fit.converged,
        "boundary": fit.at_boundary,
    }


def _null_deviance(fit: GeneralizedFit) -> float:
    """That of the weighted mean, whatever the columns and the offset, as R reports it here."""
    mean = np.average(fit.outcome.y, weights=fit.outcome.weights)
    return float(fit.problem.deviances(np.full(fit.design.height, mean)).sum())
