"""Means with intervals, for `stat_summary`."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.numerics.arrays import Floats
from rlite.values import Double, Value
from rlite.values.coercion import doubles
from rlite.values.frames import make_frame


def _about_mean(ctx: Context, x: Floats, reach: Callable[[float, int], float]) -> Value:
    x = x[~np.isnan(x)]
    centre, spread = (float(doubles(ctx.apply(name, x))[0]) for name in ("mean", "sd"))
    half = reach(spread, max(len(x), 1))
    ends = {"y": centre, "ymin": centre - half, "ymax": centre + half}
    return make_frame({name: Double.of(value) for name, value in ends.items()})


@builtin("mean_se")
def mean_se(ctx: Context, x: Doubles, mult: float = 1) -> Value:
    """The mean, and `mult` standard errors on each side of it.

    > mean_se(cars$dist)
    """
    return _about_mean(ctx, x, lambda sd, n: mult * sd / n**0.5)


@builtin("mean_sdl")
def mean_sdl(ctx: Context, x: Doubles, mult: float = 2) -> Value:
    """The mean, and `mult` standard deviations on each side of it.

    > mean_sdl(cars$dist, mult = 1)
    """
    return _about_mean(ctx, x, lambda sd, n: mult * sd)


@builtin("mean_cl_normal")
def mean_cl_normal(ctx: Context, x: Doubles, conf_int: float = 0.95) -> Value:
    """The mean with Student's confidence interval.

    > mean_cl_normal(cars$dist)
    """

    def reach(sd: float, n: int) -> float:
        return float(doubles(ctx.apply("qt", (1 + conf_int) / 2, max(n - 1, 1)))[0] * sd / n**0.5)

    return _about_mean(ctx, x, reach)
