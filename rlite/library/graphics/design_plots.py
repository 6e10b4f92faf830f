"""The means of a response at the levels of several factors."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Function, Unsupported
from rlite.library.graphics.coordinates import positions
from rlite.values import Call, List, Value
from rlite.values.conversion import to_r
from rlite.values.factors import is_factor


@builtin("plot.design", visible=False)
def plot_design(
    ctx: Context,
    x: Value,
    y: Unsupported = None,
    fun: Function | None = None,
    data: Value | None = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw the mean response at each level of each factor of a formula or a data frame.

    > plot.design(breaks ~ wool + tension, data = warpbreaks)
    """
    frame = ctx.apply("model.frame", x, data=data) if isinstance(x, Call) else x
    columns = frame.pairs() if isinstance(frame, List) else []
    factors = [(name, column) for name, column in columns if is_factor(column)]
    responses = [pair for pair in columns if not is_factor(pair[1])]
    if not factors or len(responses) != 1:
        raise RError("plot.design() needs one numeric response, and factors")
    (label, response), summary = responses[0], fun or to_r("mean")
    means = [ctx.apply("tapply", response, factor, summary) for _, factor in factors]
    heights = np.concatenate([positions(each) for each in means])
    places = np.repeat(np.arange(1.0, len(means) + 1), [len(each) for each in means])
    ylab = f"{ctx.label('fun') or 'mean'} of {label}"
    settings = {"xlab": "Factors", "ylab": ylab, "xlim": [0, len(means) + 1], "xaxt": "n"}
    ctx.apply("plot", places, heights, type="n", **settings | dict(dots.items()))
    ctx.apply("segments", places - 0.05, heights, places + 0.05, heights)
    ctx.apply("text", places, heights, [name for each in means for name in each.name_list()], pos=2)
    ctx.apply(
        "axis", 1, np.unique(places), [name for name, _ in factors], tick=False, mgp=[3, 0, 0]
    )
    ctx.apply("segments", 0.5, ctx.apply("do.call", summary, List([response])), len(means) + 0.5)
    for place in np.unique(places).tolist():
        ctx.apply("lines", places[places == place], heights[places == place])
