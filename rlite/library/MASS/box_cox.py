"""The Box-Cox profile of a linear model, and its plot."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_LAZY_DOTS, Context, Doubles, LazyDots, Unsupported
from rlite.library.stats.modelling.models import model_in
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import chi_squared
from rlite.stats.box_cox import profile_likelihood
from rlite.stats.cubic_splines import cubic_spline
from rlite.stats.linear_model import LinearFit
from rlite.values import Character, List, Value

_USUAL_POWERS = -2 + np.arange(41) * 0.1
_SMOOTH_POINTS = 100
_X_TITLE, _Y_TITLE = Character.of("λ"), Character.of("log-Likelihood")


@builtin("boxcox", visible=None)
def box_cox(
    ctx: Context,
    object: Value,
    lambda_: Doubles = _USUAL_POWERS,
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
    if not isinstance(object, List):
        object = ctx.invoke("lm", [object, *dots.promises], ["", *dots.names])
    elif unused := [name for name in dots.names if name != "data"]:
        raise RError(f"unused argument ({unused[0]})")
    model = model_in(object, LinearFit)
    fit, name = model.fit, model.frame.terms.column_names[0]
    if fit.response.min() <= 0:
        hint = f"The least value of {name} is {fit.response.min():g}. Add a constant to it."
        raise RError("response variable must be positive", hint)
    if not len(lambda_) or not np.isfinite(lambda_).all():
        raise RError("'lambda' must be finite numbers")
    powers = lambda_
    heights = profile_likelihood(fit.design, fit.response, fit.weights, powers)
    if plotit and len(powers) < _SMOOTH_POINTS if interp is None else interp:
        knots, first = np.unique(powers, return_index=True)
        powers = np.linspace(knots[0], knots[-1], _SMOOTH_POINTS)
        heights = cubic_spline(knots, heights[first])(powers)
    if plotit:
        _draw(ctx, powers, heights, xlab, ylab)
    ctx.set_visible(not plotit)
    return {"x": powers, "y": heights}


def _draw(ctx: Context, powers: Floats, heights: Floats, xlab: Value, ylab: Value) -> None:
    cutoff = heights.max() - float(chi_squared.quantile(0.95, 1.0)) / 2
    low = min(heights.min(), cutoff)
    ctx.apply("plot", powers, heights, type="l", xlab=xlab, ylab=ylab, ylim=[low, heights.max()])
    ctx.apply("abline", h=cutoff, lty=3)
    ctx.apply("text", powers.min(), cutoff, "95%", adj=[0.0, -0.4])
    before = np.flatnonzero(np.diff(heights > cutoff))
    ends = (
        powers[before] + (cutoff - heights[before]) * (np.diff(powers) / np.diff(heights))[before]
    )
    marks, tops = ends.tolist(), [cutoff] * len(ends)
    if 0 < (best := heights.argmax()) < len(heights) - 1:
        marks, tops = [*marks, powers[best]], [*tops, heights[best]]
    if marks:
        ctx.apply("segments", marks, 2 * low - heights.max(), marks, tops, lty=3)
