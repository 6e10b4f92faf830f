"""Plots that set a whole model against the data."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles
from rlite.library.car.panels import LINE, panels, scatter
from rlite.library.MASS.box_cox import box_cox
from rlite.library.stats.modelling.influence import AnyModel
from rlite.library.stats.modelling.model_frames import numbers_in_use
from rlite.stats.generalized_model import GeneralizedFit
from rlite.stats.linear_model import LinearFit
from rlite.values import Character, Value
from rlite.values.attributes import is_numeric


@builtin("boxCox", visible=None)
def profile_of_powers(
    ctx: Context, object_: Value, lambda_: Doubles | None = None, plotit: bool = True
) -> object:
    """The log-likelihood of each power of the response, as `MASS::boxcox` gives it.

    > car::boxCox(lm(dist ~ speed, cars))
    """
    powers = np.linspace(-2, 2, 41) if lambda_ is None else lambda_
    return box_cox(ctx, object_, powers, plotit)


@builtin("marginalModelPlots", visible=False)
@builtin("mmps", visible=False)
def marginal_model_plots(ctx: Context, model: AnyModel, dots: Dots = NO_DOTS) -> None:
    """Smooth the response and the fitted values against each numeric predictor.

    The two curves agree if the model is right (Cook and Weisberg, 1997).

    > car::marginalModelPlots(lm(mpg ~ wt + hp, mtcars))
    """
    fit, frame = model.fit, model.frame
    if not isinstance(fit, LinearFit | GeneralizedFit):
        raise RError("marginalModelPlots() needs a model of one response")
    response = fit.response if isinstance(fit, LinearFit) else fit.outcome.y
    (ylab, _), *predictors = zip(frame.terms.column_names, frame.variables, strict=True)
    axes = {
        name: numbers_in_use(frame, x) for name, x in predictors if is_numeric(x) and not x.dim
    } | {"Fitted values": fit.fitted}
    with panels(ctx, len(axes), None, Character.of("Marginal Model Plots")):
        for xlab, x in axes.items():
            scatter(ctx, x, response, True, dots, xlab=xlab, ylab=ylab)
            # Robustness steps would treat one outcome of a binary response as outliers.
            for y, colour, line_type in ((response, LINE, 1), (fit.fitted, "red", 2)):
                curve = ctx.apply("lowess", x, y, iter=0)
                ctx.apply("lines", curve, col=colour, lty=line_type, lwd=2)
