"""The Box-Cox profile, as car draws it."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.graphics.frame import Frame
from rlite.graphics.primitives import draw_lines
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_LAZY_DOTS, Context, Doubles, LazyDots
from rlite.library.car.plots.panels import start_plot
from rlite.library.graphics.arguments import Arguments
from rlite.library.MASS.box_cox import USUAL_POWERS, mark_interval, positive_fit, profile_of
from rlite.numerics.arrays import Floats
from rlite.values import Value

_FOR_LM = "data", "subset", "weights", "na.action"
_TITLES = Frame(main="Profile Log-likelihood", xlab="λ", ylab="log-likelihood")


@builtin("boxCox", visible=None)
def profile_of_powers(
    ctx: Context,
    object_: Value,
    lambda_: Doubles = USUAL_POWERS,
    plotit: bool = True,
    interp: bool | None = None,
    family: Literal["bcPower"] = "bcPower",
    dots: LazyDots = NO_LAZY_DOTS,
) -> dict[str, Floats]:
    """The log-likelihood of each power of the response: that of `MASS::boxcox` less a constant.

    > car::boxCox(lm(dist ~ speed, cars))
    """
    for_lm = {name: promise for name, promise in dots.items() if name in _FOR_LM}
    fit = positive_fit(ctx, object_, LazyDots(list(for_lm.values()), list(for_lm)))
    powers, heights = profile_of(fit, lambda_, plotit if interp is None else interp)
    heights = heights - np.log(fit.response).sum()
    if plotit:
        others = [(name, promise.force()) for name, promise in dots.items() if name not in for_lm]
        arguments = Arguments(ctx, others)
        style = start_plot(arguments, powers, heights, _TITLES)
        draw_lines(arguments.canvas, style, powers, heights)
        mark_interval(arguments.canvas, powers, heights, "dashed")
    ctx.set_visible(not plotit)
    return {"x": powers, "y": heights}
