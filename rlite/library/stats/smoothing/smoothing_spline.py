"""Smoothing splines."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Unsupported
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.smoothing.smoothers import finite_coordinates
from rlite.numerics.arrays import Floats
from rlite.render.elements import format_number
from rlite.render.views import TemplateView
from rlite.stats.smoothing_spline import SplineProblem, evaluate_spline
from rlite.syntax.deparse import deparse
from rlite.values import NULL, Integer, List, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import to_r
from rlite.values.vectors import NA_REAL


@builtin("smooth.spline")
def smooth_spline(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    w: Doubles | None = None,
    df: float | None = None,
    spar: float | None = None,
    lambda_: float | None = None,
    cv: bool = False,
    all_knots: bool = False,
    nknots: int | None = None,
    keep_data: Unsupported = None,
    df_offset: Unsupported = None,
    penalty: Unsupported = None,
    control_spar: Unsupported = None,
    tol: float | None = None,
) -> Value:
    """A cubic spline that trades closeness to the points against curvature.

    Set the smoothness by `df`, `spar` or `lambda`. Otherwise generalized cross-validation chooses
    it, or with `cv = TRUE` the leave-one-out kind.

    > smooth.spline(cars$speed, cars$dist, df = 4)
    """
    xs, ys = finite_coordinates(ctx, x, y)
    weights = np.ones(len(xs)) if w is None else w
    if len(weights) != len(xs) or not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
        raise RError("invalid 'w'", "Give a weight for each point: none negative, some positive.")
    if tol is None:
        tol = 1e-6 * float(np.ptp(np.quantile(xs, (0.25, 0.75))))
    if not 0 < tol < np.inf:
        raise RError("'tol' must be strictly positive and finite")
    if sum(setting is not None for setting in (df, spar, lambda_)) > 1:
        raise RError("give only one of 'df', 'spar' and 'lambda'")
    problem = SplineProblem(xs, ys, weights, tol, len(xs) if all_knots else nknots)
    if cv and len(problem.x) < len(xs):
        warn("cross-validation with non-unique 'x' values seems doubtful")
    if df is not None and not 1 < df <= len(problem.x):
        warn(f"not using invalid df; must have 1 < df <= n := #{{unique x}} = {len(problem.x)}")
        df = None
    if lambda_ is not None:
        spar, fit, steps = NA_REAL, problem.fit(lambda_), 0
    elif spar is not None:
        fit, steps = problem.fit(problem.penalty_at(spar)), 0
    else:
        spar, fit, steps = problem.search(df, leave_one_out=cv)
    fields = {
        "x": problem.x,
        "y": fit.fitted,
        "w": problem.pooled_weights,
        "yin": problem.pooled_y,
        "tol": tol,
        "data": {"x": xs, "y": ys, "w": problem.weights},
        "no.weights": w is None,
        "n": len(xs),
        "lev": fit.leverages,
        "cv": cv,
        "cv.crit": problem.leave_one_out_score(fit) if cv else problem.generalized_score(fit),
        "pen.crit": problem.pooled_weights @ (problem.pooled_y - fit.fitted) ** 2,
        "df": fit.df,
        "spar": spar,
        "ratio": problem.ratio,
        "lambda": fit.penalty,
        "iparms": Integer.of(steps, ["iter"]),
        "fit": _curve_record(problem, fit.coefficients),
        "call": ctx.matched_call(),
    }
    return to_r(fields).with_class("smooth.spline")


def _curve_record(problem: SplineProblem, coefficients: Floats) -> Value:
    """The field `fit`, from which `predict` works."""
    curve = {
        "knot": problem.knots,
        "nk": len(coefficients),
        "min": problem.x[0],
        "range": np.ptp(problem.x),
        "coef": coefficients,
    }
    return to_r(curve).with_class("smooth.spline.fit")


@builtin("predict", method="smooth.spline")
def predict_smooth_spline(
    object: List, x: Doubles | None = None, deriv: int = 0
) -> dict[str, Floats]:
    """A smoothing spline, or its derivative of order `deriv`, at `x`.

    > predict(smooth.spline(cars$speed, cars$dist, df = 4), c(10, 30))
    """
    if deriv < 0:
        raise RError("'deriv' must be 0 or more")
    at = _field(object, "x") if x is None else x
    knots, coefficients, start, width = (
        _field(object, "fit", name) for name in ("knot", "coef", "min", "range")
    )
    heights = evaluate_spline(knots, coefficients, (at - start) / width, deriv)
    return {"x": at, "y": heights / width**deriv}


@builtin("fitted", method="smooth.spline")
def fitted_smooth_spline(object: List) -> Floats:
    """The height of a smoothing spline at each of the points that it was fitted to.

    > fitted(smooth.spline(women$height, women$weight, df = 3))
    """
    return predict_smooth_spline(object, _field(object, "data", "x"))["y"]


@builtin("residuals", method="smooth.spline")
def residuals_smooth_spline(object: List) -> Floats:
    """How far each point lies above a smoothing spline.

    > residuals(smooth.spline(women$height, women$weight, df = 3))
    """
    return _field(object, "data", "y") - fitted_smooth_spline(object)


@builtin("print", method="smooth.spline", visible=False)
def print_smooth_spline(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Print the smoothness of a smoothing spline, and its cross-validation score.

    > print(smooth.spline(cars$speed, cars$dist, spar = 0.7), digits = 3)
    """
    settings = print_settings(ctx, digits)
    shown = ("spar", "lambda", "df", "pen.crit", "cv.crit")
    view = TemplateView(
        "smoothing_spline",
        call="\n".join(deparse(x.get("call") or NULL)),
        numbers={name: format_number(_field(x, name)[0], settings) for name in shown},
        steps=int(_field(x, "iparms")[0]),
        is_weighted=not _field(x, "no.weights")[0],
        is_leave_one_out=bool(_field(x, "cv")[0]),
    )
    ctx.show(view)
    return x


def _field(fit: Value, *path: str) -> Floats:
    for name in path:
        fit = (fit.get(name) if isinstance(fit, List) else None) or NULL
    if not len(fit):
        raise RError('not a valid "smooth.spline" object', f"It has no {'$'.join(path)}.")
    return doubles(fit)
