"""Whether the past of one series helps to predict another."""

from __future__ import annotations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots
from rlite.library.lmtest.nested import waldtest
from rlite.library.stats.series.clocks import common_clock, values_on
from rlite.syntax.parser import parse
from rlite.values import NULL, Call, Character, Double, Value
from rlite.values.coercion import as_list, doubles
from rlite.values.conversion import matrix


@builtin("grangertest")
def grangertest(
    ctx: Context, x: Value, y: Value | None = None, *, order: int = 1, data: Value = NULL
) -> Value:
    """Test whether `order` lags of `x` add to the lags of `y`. The series can come as `y ~ x`.

    > grangertest(Employed ~ GNP, order = 2, data = longley)
    """
    if isinstance(x, Call):
        series = as_list(ctx.apply("model.frame", x, y or data, na_action="na.pass")).pairs()
    else:
        series = [(ctx.label("y"), y or NULL), (ctx.label("x"), x)]
        if y and x.inherits("ts") and y.inherits("ts"):
            shared = common_clock([x, y], union=False)
            if shared.length < 1:
                raise RError("the series have no times in common")
            series = [(name, values_on(values, shared)) for name, values in series]
    if len(series) != 2 or len(series[0][1]) != len(series[1][1]):
        raise RError("grangertest() needs two series of the same length")
    if not 1 <= order < len(series[0][1]) / 3:
        raise RError("'order' must be at least 1, and under a third of the length of the series")
    own, other = (sliding_window_view(doubles(values), order + 1) for _, values in series)
    complete = ~np.isnan(own + other).any(axis=1)
    scope = ctx.env.child(
        {
            "now": Double(own[complete, -1]),
            "own": matrix(own[complete, :-1]),
            "other": matrix(other[complete, :-1]),
        }
    )
    full, restricted = (
        ctx.evaluate(parse(f"stats::lm(now ~ {terms})")[0].expression, scope)
        for terms in ("own + other", "own")
    )
    (response, _), (cause, _) = series
    model = f"{response} ~ Lags({response}, 1:{order})"
    models = f"Model 1: {model} + Lags({cause}, 1:{order})\nModel 2: {model}"
    heading = Character.of(["Granger causality test\n", models])
    return waldtest(ctx, full, Dots([restricted])).with_attr("heading", heading)
