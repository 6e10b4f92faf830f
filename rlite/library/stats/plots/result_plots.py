"""`plot` of densities, step functions, series, autocorrelations and Tukey's intervals."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.graphics.colours import pack
from rlite.graphics.frame import Frame, data_limits, fixed_ticks, framed
from rlite.graphics.layout import Grid, Margins
from rlite.graphics.primitives import (
    draw_horizontals,
    draw_lines,
    draw_points,
    draw_segments,
    draw_verticals,
    draw_xy,
)
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Function, Unsupported
from rlite.library.graphics.arguments import Arguments
from rlite.library.graphics.coordinates import (
    Coordinates,
    columns_of,
    coordinates,
    positions,
    times_of,
)
from rlite.library.graphics.labels import label_of, labels_of
from rlite.library.graphics.plot import draw_scatter, plot_type
from rlite.numerics.arrays import Floats
from rlite.numerics.digits import number_to_text
from rlite.numerics.distributions import normal
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, List, Value


def _field(x: List, name: str) -> Floats:
    values = positions(x.get(name) or NULL)
    if not len(values):
        raise RError(f"'x' has no component '{name}'")
    return values


@builtin("plot", method="density", visible=False)
def plot_density(ctx: Context, x: List, dots: Dots = NO_DOTS, zero_line: bool = True) -> None:
    """Draw a density estimate.

    > plot(density(faithful$eruptions))
    """
    xlab = f"N = {_field(x, 'n')[0]:.0f}   Bandwidth = {_field(x, 'bw')[0]:.4g}"
    title = deparse_line(x.get("call") or NULL).replace("density.default(", "density(", 1)
    frame = Frame(title, xlab=xlab, ylab="Density")
    arguments = Arguments(ctx, dots.items())
    draw_scatter(arguments, Coordinates(_field(x, "x"), _field(x, "y"), frame), "l")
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
    limit_colour = arguments.colours("col.01line", "gray70")
    canvas, style = arguments.canvas, arguments.style(pch=19 if is_ecdf else 1)
    heights = positions(
        ctx.apply(x, np.append(low - 1, knots + np.diff(knots, append=high + 1) / 2))
    )
    with framed(canvas, style, frame, knots, heights, "Step chart"):
        left, right = sorted(canvas.panel.x.limits())
        edges = np.concatenate([[min(left, low)], knots, [max(right, high)]])
        draw_segments(canvas, style, edges[:-1], heights, edges[1:], heights)
        if not is_ecdf if verticals is None else verticals:
            draw_segments(canvas, style, knots, heights[:-1], knots, heights[1:])
        if len(knots) < 1000 if do_points is None else do_points:
            draw_points(canvas, style, knots, positions(ctx.apply(x, knots)))
        if is_ecdf:
            draw_horizontals(canvas, canvas.style.but(col=pack(limit_colour), lty="dashed"), [0, 1])


@builtin("plot", method="ts", visible=False)
@builtin("ts.plot", visible=False)
def plot_series(ctx: Context, x: Value, y: Value | None = None, dots: Dots = NO_DOTS) -> None:
    """Draw a series against time. The columns of a matrix share one plot.

    > plot.ts(faithful$waiting[1:50])
    """
    arguments = Arguments(ctx, dots.items())
    if (layout := arguments.take("plot.type")) is not None:
        ctx.apply("match.arg", layout, "single")
    if y is not None:
        draw_scatter(arguments, coordinates(ctx, x, y, ctx.label("x"), ctx.label("y")))
        return
    series = [positions(column) for _, column in columns_of(x)]
    if not series:
        raise RError("'ts' object must have one or more observations")
    times = times_of(x) if "tsp" in x.attrs else np.arange(1.0, len(series[0]) + 1)
    kind, frame = (
        plot_type(arguments, "l"),
        arguments.frame(Frame(xlab="Time", ylab=ctx.label("x"))),
    )
    canvas, style = arguments.canvas, arguments.style()
    with framed(canvas, style, frame, times, np.concatenate(series), "Line chart"):
        for index, values in enumerate(series):
            draw_xy(canvas, style.series(index) if len(series) > 1 else style, times, values, kind)


@builtin("plot", method="acf", visible=False)
def plot_acf(
    ctx: Context,
    x: List,
    ci: float = 0.95,
    dots: Dots = NO_DOTS,
    ci_type: Literal["white", "ma"] = "white",
    max_mfrow: Unsupported = None,
) -> None:
    """Draw autocorrelations, with the band in which those of white noise would mostly lie.

    > plot(acf(faithful$waiting, plot = FALSE))
    """
    shape = (x.get("acf") or NULL).dim or (-1, 1, 1)
    values, lags = (_field(x, name).reshape(shape, order="F") for name in ("acf", "lag"))
    kind, series = label_of(ctx, x.get("type") or NULL), labels_of(ctx, x.get("snames") or NULL)
    has_band, count = 0 < ci < 1 and kind != "covariance", values.shape[1]
    band = (
        float(normal.quantile((1 + ci) / 2)) / np.sqrt(_field(x, "n.used")[0]) if has_band else 0.0
    )
    arguments = Arguments(ctx, dots.items())
    band_style = arguments.canvas.style.but(
        col=pack(arguments.colours("ci.col", "blue")), lty="dashed"
    )
    ylab = {"covariance": "ACF (cov)", "partial": "Partial ACF"}.get(str(kind), "ACF")
    defaults = Frame(xlab="Lag", ylab=ylab, ylim=data_limits([*values.flat, -band, band], "y"))
    line_kind, frame = plot_type(arguments, "h"), arguments.frame(defaults)
    canvas, style = arguments.canvas, arguments.style()
    with canvas.rearranged() as layout:
        if count > 1:
            layout.divide(Grid.regular(count, count))
            layout.margins = Margins((4.1, 4.1, 3.1, 1.1))
        for i, j in np.ndindex(count, count):
            title = f"Series  {label_of(ctx, x.get('series') or NULL)}"
            if len(series) == count:
                title = str(series[i]) if i == j else f"{series[i]} & {series[j]}"
            lag, own = lags[:, i, j], values[:, i, j]
            with framed(canvas, style, frame.otherwise(Frame(title)), lag, own, "Correlogram"):
                draw_xy(canvas, style, lag, own, line_kind)
                draw_horizontals(canvas, canvas.style, 0.0)
                if has_band and ci_type == "ma" and kind == "correlation" and i == j:
                    # Bartlett's formula: the band at each lag allows for those before it.
                    widths = band * np.sqrt(np.cumsum(np.append(1, 2 * own[1:-1] ** 2)))
                    for sign in 1, -1:
                        draw_lines(canvas, band_style, lag[1:], sign * widths)
                elif has_band:
                    draw_horizontals(canvas, band_style, [band, -band])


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
