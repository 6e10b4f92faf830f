"""The Box-Cox profile of a linear model, and its plot."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.graphics.canvas import Canvas
from rlite.graphics.primitives import draw_horizontals, draw_segments, draw_text
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_LAZY_DOTS, Context, Doubles, LazyDots, Unsupported
from rlite.library.grDevices.devices import current_canvas
from rlite.library.stats.modelling.models import model_in
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import chi_squared
from rlite.stats.box_cox import profile_likelihood
from rlite.stats.cubic_splines import cubic_spline
from rlite.stats.linear_model import LinearFit
from rlite.values import Character, List, Value

USUAL_POWERS = -2 + np.arange(41) * 0.1
_SMOOTH_POINTS = 100
_X_TITLE, _Y_TITLE = Character.of("λ"), Character.of("log-Likelihood")


@builtin("boxcox", visible=None)
def box_cox(
    ctx: Context,
    object: Value,
    lambda_: Doubles = USUAL_POWERS,
    plotit: bool = True,
    interp: bool | None = None,
    eps: Unsupported = None,
    xlab: Value = _X_TITLE,
    ylab: Value = _Y_TITLE,
    dots: LazyDots = NO_LAZY_DOTS,
) -> dict[str, Floats]:
    """The log-likelihood `y` of each power `x` of the response of a fit or a formula.

    The plot marks the best power and its 95% interval. Further arguments go to `lm`.

    > profile <- MASS::boxcox(dist ~ speed, data = cars)
    > profile$x[which.max(profile$y)]
    """
    interp = plotit and len(lambda_) < _SMOOTH_POINTS if interp is None else interp
    powers, heights = profile_of(positive_fit(ctx, object, dots), lambda_, interp)
    if plotit:
        ctx.apply("plot", powers, heights, type="l", xlab=xlab, ylab=ylab)
        mark_interval(current_canvas(ctx), powers, heights, "dotted")
    ctx.set_visible(not plotit)
    return {"x": powers, "y": heights}


def positive_fit(ctx: Context, object: Value, dots: LazyDots) -> LinearFit:
    """A fit with a positive response, from a formula or a fit and further arguments for `lm`."""
    if dots.promises or not isinstance(object, List):
        fitter = "update" if isinstance(object, List) else "lm"
        object = ctx.invoke(fitter, [object, *dots.promises], ["", *dots.names])
    model = model_in(object, LinearFit)
    fit: LinearFit = model.fit
    if fit.response.min() <= 0:
        name = model.frame.terms.column_names[0]
        hint = f"The least value of {name} is {fit.response.min():g}. Add a constant to it."
        raise RError("response variable must be positive", hint)
    return fit


def profile_of(fit: LinearFit, powers: Floats, interpolate: bool) -> tuple[Floats, Floats]:
    if not len(powers) or not np.isfinite(powers).all():
        raise RError("'lambda' must be finite numbers")
    heights = profile_likelihood(fit.design, fit.response, fit.weights, powers)
    if not interpolate:
        return powers, heights
    knots, first = np.unique(powers, return_index=True)
    powers = np.linspace(knots[0], knots[-1], _SMOOTH_POINTS)
    return powers, cubic_spline(knots, heights[first])(powers)


def mark_interval(canvas: Canvas, powers: Floats, heights: Floats, line_type: str) -> None:
    """Add lines at the best power and at the ends of its 95% interval."""
    cutoff = heights.max() - float(chi_squared.quantile(0.95, 1.0)) / 2
    style = canvas.style.but(lty=line_type)
    draw_horizontals(canvas, style, cutoff)
    draw_text(canvas, style, powers.min(), cutoff, ["95%"], (0.2, -0.4))
    before = np.flatnonzero(np.diff(heights > cutoff))
    runs = np.diff(powers)[before] / np.diff(heights)[before]
    marks = (powers[before] + (cutoff - heights[before]) * runs).tolist()
    tops = [cutoff] * len(marks)
    if 0 < (best := heights.argmax()) < len(heights) - 1:
        marks, tops = [*marks, powers[best]], [*tops, heights[best]]
    draw_segments(canvas, style, marks, canvas.panel.y.limits()[0], marks, tops)
