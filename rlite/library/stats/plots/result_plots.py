"""`plot` of densities, step functions and Tukey's intervals."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.graphics.colours import pack
from rlite.graphics.frame import Frame, data_limits, fixed_ticks, framed
from rlite.graphics.primitives import (
    draw_horizontals,
    draw_points,
    draw_segments,
    draw_verticals,
)
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Function
from rlite.library.graphics.arguments import Arguments, with_parameter
from rlite.library.graphics.coordinates import (
    Coordinates,
    columns_of,
    positions,
)
from rlite.library.graphics.labels import labels_of
from rlite.library.graphics.plot import draw_scatter
from rlite.numerics.arrays import Floats
from rlite.numerics.digits import number_to_text
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, List


def field_numbers(x: List, name: str) -> Floats:
    values = positions(x.get(name) or NULL)
    if not len(values):
        raise RError(f"'x' has no component '{name}'")
    return values


@builtin("plot", method="density", visible=False)
def plot_density(ctx: Context, x: List, dots: Dots = NO_DOTS, zero_line: bool = True) -> None:
    """Draw a density estimate.

    > plot(density(faithful$eruptions))
    """
    xlab = f"N = {field_numbers(x, 'n')[0]:.0f}   Bandwidth = {field_numbers(x, 'bw')[0]:.4g}"
    title = deparse_line(x.get("call") or NULL).replace("density.default(", "density(", 1)
    frame = Frame(title, xlab=xlab, ylab="Density")
    arguments = Arguments(ctx, dots.items())
    draw_scatter(arguments, Coordinates(field_numbers(x, "x"), field_numbers(x, "y"), frame), "l")
    if zero_line:
        canvas = arguments.canvas
        draw_horizontals(canvas, canvas.style.but(col=pack("gray"), lwd=0.25), 0.0)


@builtin("plot", method="stepfun", visible=False)
@builtin("lines", method="stepfun", visible=False)
def plot_steps(
    ctx: Context,
    x: Function,
    dots: Dots = NO_DOTS,
    verticals: bool | None = None,
    do_points: bool | None = None,
) -> None:
    """Draw a step function, such as an empirical distribution function.

    > plot(ecdf(precip))
    """
    knots, is_ecdf = positions(ctx.apply("knots", x)), x.inherits("ecdf")
    low, high = data_limits(knots, "x")
    room = (
        max(0.08 * (high - low), float(np.median(np.diff(knots)))) if high > low else abs(low) / 16
    )
    arguments = Arguments(ctx, dots.items())
    titles = deparse_line(x.attrs.get("call", NULL)), None, "x", "Fn(x)" if is_ecdf else "f(x)"
    frame = arguments.frame(
        Frame(*titles, xlim=(low - room, high + room), add=ctx.generic == "lines"),
        can_add=True,
    )
    parts = [arguments.take(f"col.{part}") for part in ("hor", "vert", "points")]
    point_size = arguments.take("cex.points")
    limit_colour = arguments.colours("col.01line", "gray70")
    canvas, style = arguments.canvas, arguments.style(pch=19 if is_ecdf else 1)
    level, rise, dot = (with_parameter(ctx, style, "col", colour or NULL) for colour in parts)
    dot = with_parameter(ctx, dot, "cex", point_size or NULL)
    heights = positions(
        ctx.apply(x, np.append(low - 1, knots + np.diff(knots, append=high + 1) / 2))
    )
    with framed(canvas, style, frame, knots, heights, "Step chart"):
        left, right = sorted(canvas.panel.x.limits())
        edges = np.concatenate([[min(left, low)], knots, [max(right, high)]])
        draw_segments(canvas, level, edges[:-1], heights, edges[1:], heights)
        if not is_ecdf if verticals is None else verticals:
            draw_segments(canvas, rise, knots, heights[:-1], knots, heights[1:])
        if len(knots) < 1000 if do_points is None else do_points:
            draw_points(canvas, dot, knots, positions(ctx.apply(x, knots)))
        if is_ecdf:
            draw_horizontals(canvas, canvas.style.but(col=pack(limit_colour), lty="dashed"), [0, 1])


@builtin("plot", method="TukeyHSD", visible=False)
def plot_tukey(ctx: Context, x: List, dots: Dots = NO_DOTS) -> None:
    """Draw the interval for each difference of means, in a plot for each factor.

    > plot(TukeyHSD(aov(weight ~ group, PlantGrowth)), las = 1)
    """
    level = number_to_text(100 * float(positions(x.attrs.get("conf.level", NULL)).sum()), 4)
    for name, table in x.pairs():
        if len(columns_of(table)) < 3:
            raise RError("'x' is not a result of TukeyHSD()", f"'{name}' has no intervals.")
        middle, low, high = (positions(column) for _, column in columns_of(table)[:3])
        y, arguments = np.arange(len(middle), 0.0, -1), Arguments(ctx, dots.items())
        defaults = Frame(
            f"{level}% family-wise confidence level\n",
            xlab=f"Differences in mean levels of {name}",
            y_ticker=fixed_ticks(y, labels_of(ctx, table.dimnames[0] or NULL)),
        )
        frame = arguments.frame(defaults)
        canvas, style = arguments.canvas, arguments.style()
        with framed(canvas, style, frame, np.append(low, high), y, "Intervals"):
            draw_horizontals(canvas, canvas.style.but(col=pack("lightgray"), lwd=0.5), y)
            draw_verticals(canvas, style.but(lty="dashed", lwd=0.5), 0.0)
            draw_segments(canvas, style, low, y, high, y)
            marks = np.concatenate([middle, low, high])
            draw_segments(canvas, style, marks, y - 0.1, marks, y + 0.1)
