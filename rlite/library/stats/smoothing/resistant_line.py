"""Tukey's resistant line."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.stats.linear.lm_summary import summary_settings
from rlite.library.stats.smoothing.smoothers import coordinates
from rlite.stats.smoothing import three_group_line
from rlite.syntax.deparse import deparse_line
from rlite.values import List, Value
from rlite.values.conversion import to_r
from rlite.values.indexing import member

_MOST_ROUNDS = 10_000


@builtin("line")
def line(ctx: Context, x: Value, y: Value | None = None, iter: int = 1) -> Value:
    """Tukey's resistant line, through the medians of the outer thirds of the points.

    > line(cars$speed, cars$dist)
    """
    xs, ys = coordinates(ctx, x, y)
    complete = ~np.isnan(xs + ys)
    xs, ys = xs[complete], ys[complete]
    if len(xs) < 2:
        raise RError("insufficient observations")
    if not 1 <= iter <= _MOST_ROUNDS:
        raise RError(f"'iter' must be from 1 to {_MOST_ROUNDS}")
    intercept, slope = three_group_line(xs, ys, iter)
    fitted = intercept + slope * xs
    fields = {
        "call": ctx.call,
        "coefficients": np.array([intercept, slope]),
        "residuals": ys - fitted,
        "fitted.values": fitted,
    }
    return to_r(fields).with_class("tukeyline")


@builtin("print", method="tukeyline", visible=False)
def print_line(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show the call, the intercept and the slope."""
    estimates = ctx.apply(
        "format", member(x, "coefficients"), digits=summary_settings(ctx, digits).digits
    )
    ctx.write(f"\nCall:\n{deparse_line(member(x, 'call'))}\n\nCoefficients:\n")
    ctx.apply("print", estimates, quote=False, print_gap=2)
    ctx.write("\n")
    return x
