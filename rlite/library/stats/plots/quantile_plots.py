"""Quantile-quantile plots."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.graphics.frame import Frame
from rlite.graphics.primitives import draw_straight_line
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles, Numeric, Unsupported
from rlite.library.graphics.arguments import Arguments
from rlite.library.graphics.coordinates import Coordinates, positions
from rlite.library.graphics.plot import draw_scatter
from rlite.stats.quantile_plots import QUARTILES, line_through, normal_scores
from rlite.values import NULL, Function, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import to_r
from rlite.values.vectors import with_na


@builtin("qqnorm", method="default", visible=False)
def qqnorm(
    ctx: Context,
    y: Numeric,
    ylim: Value | None = None,
    main: Value | None = None,
    xlab: Value | None = None,
    ylab: Value | None = None,
    plot_it: bool = True,
    datax: bool = False,
    dots: Dots = NO_DOTS,
) -> dict[str, Value]:
    """Plot values against the normal quantiles of their ranks, and return both.

    > errors <- resid(lm(dist ~ speed, cars))
    > qqnorm(errors); qqline(errors)
    """
    if y.is_na().all():
        raise RError("y is empty or has only NAs")
    columns = [to_r(with_na(normal_scores(doubles(y)))), y][:: -1 if datax else 1]
    if plot_it:
        arguments = Arguments(ctx, dots.items()).add(ylim=ylim, xlab=xlab, ylab=ylab)
        arguments.add(main=main or (NULL if ctx.supplied("main") else None))
        frame = arguments.frame(
            Frame("Normal Q-Q Plot", None, "Theoretical Quantiles", "Sample Quantiles")
        )
        if datax:
            frame = frame.flipped()._replace(xlab=frame.ylab, ylab=frame.xlab)
        draw_scatter(arguments, Coordinates(positions(columns[0]), positions(columns[1]), frame))
    return {"x": columns[0], "y": columns[1]}


@builtin("qqline", visible=False)
def qqline(
    ctx: Context,
    y: Doubles,
    datax: bool = False,
    distribution: Function | None = None,
    probs: Doubles | None = None,
    qtype: int = 7,
    dots: Dots = NO_DOTS,
) -> None:
    """Add the line through the quartiles to a quantile-quantile plot.

    > qqnorm(precip); qqline(precip, col = "red")
    """
    probs = QUARTILES if probs is None else probs
    theory = doubles(ctx.apply(distribution or "qnorm", probs))
    if len(probs) != 2 or len(theory) != 2:
        raise RError("length(probs) == 2 is not TRUE")
    sample = doubles(ctx.apply("quantile", y, probs, names=False, type=qtype, na_rm=True))
    line = line_through(sample, theory) if datax else line_through(theory, sample)
    if not np.isfinite(line).all():
        raise RError("'a' and 'b' must be finite", "The quartiles do not give a line.")
    arguments = Arguments(ctx, dots.items())
    draw_straight_line(arguments.canvas, arguments.style(), *line)


@builtin("qqplot", visible=False)
def qqplot(
    ctx: Context,
    x: Doubles,
    y: Doubles,
    plot_it: bool = True,
    dots: Dots = NO_DOTS,
    conf_level: Unsupported = None,
) -> dict[str, object]:
    """Plot the quantiles of two samples against each other, and return them.

    > qqplot(qt(ppoints(70), df = 5), precip)
    """
    samples = [np.sort(each[~np.isnan(each)]) for each in (x, y)]
    count = min(map(len, samples))
    if not count:
        raise RError("need at least two non-NA values to interpolate", "A sample is empty.")
    across, up = (
        np.interp(np.linspace(0, len(each) - 1, count), np.arange(len(each)), each)
        for each in samples
    )
    if plot_it:
        frame = Frame(xlab=ctx.label("x"), ylab=ctx.label("y"))
        draw_scatter(Arguments(ctx, dots.items()), Coordinates(across.copy(), up.copy(), frame))
    return {"x": across, "y": up}
