"""`plot` of time series and of their autocorrelations."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.graphics.axes import Axis, MarginText, Titles, draw_axis, draw_margin_text, draw_titles
from rlite.graphics.colours import pack
from rlite.graphics.fonts import Label
from rlite.graphics.frame import Frame, data_limits, framed
from rlite.graphics.layout import Grid, Margins
from rlite.graphics.primitives import (
    draw_horizontals,
    draw_lines,
    draw_xy,
)
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Unsupported
from rlite.library.graphics.arguments import Arguments
from rlite.library.graphics.coordinates import (
    columns_of,
    coordinates,
    positions,
    times_of,
)
from rlite.library.graphics.labels import label_of, labels_of
from rlite.library.graphics.plot import draw_scatter, plot_type
from rlite.library.stats.plots.result_plots import field_numbers
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import normal
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, List, Value

_MOST_PANELS = 10


def _times_and_columns(x: Value) -> tuple[Floats, list[Floats]]:
    series = [positions(column) for _, column in columns_of(x)]
    if not series:
        raise RError("'ts' object must have one or more observations")
    return times_of(x) if "tsp" in x.attrs else np.arange(1.0, len(series[0]) + 1), series


def _draw_together(arguments: Arguments, x: Value, ylab: str) -> None:
    times, series = _times_and_columns(x)
    kind, frame = plot_type(arguments, "l"), arguments.frame(Frame(xlab="Time", ylab=ylab))
    canvas, style = arguments.canvas, arguments.style()
    with framed(canvas, style, frame, times, np.concatenate(series), "Line chart"):
        for index, values in enumerate(series):
            draw_xy(canvas, style.series(index) if len(series) > 1 else style, times, values, kind)


def _draw_apart(
    arguments: Arguments, x: Value, title: str, columns: int | None, flip: bool
) -> None:
    """A panel for each series, in stacks that share an axis of time."""
    times, series = _times_and_columns(x)
    if len(series) > _MOST_PANELS:
        raise RError(f'cannot plot more than {_MOST_PANELS} series as "multiple"')
    columns = int(np.clip(columns or 1 + (len(series) > 4), 1, len(series)))
    rows, names = -(-len(series) // columns), [name for name, _ in columns_of(x)]
    kind, frame = plot_type(arguments, "l"), arguments.frame(Frame(title, xlab="Time"))
    canvas, style = arguments.canvas, arguments.style()
    bare = Frame(xlim=frame.xlim, ylim=frame.ylim, log=frame.log, axes=False, box=True)
    with canvas.rearranged() as layout:
        layout.divide(Grid.regular(rows, columns, by_row=False))
        layout.margins = Margins((0, 5.1, 0, 5.1 if flip else 2.1))
        layout.outer_margins = Margins((6, 0, 5, 0))
        font, outside = canvas.font(style, style.cex_lab / layout.cex), style.but(xpd=None)
        for index, values in enumerate(series):
            name = names[index] or f"Series {index + 1}"
            with framed(canvas, style, bare, times, values, f"Line chart of {name}"):
                draw_xy(canvas, style, times, values, kind)
            titles: dict[int, Label] = {4 if flip and index % 2 else 2: name}
            if (index + 1) % rows == 0 or index + 1 == len(series):
                titles[1] = frame.xlab or ""
            for side, label in titles.items():
                if frame.axes:
                    draw_axis(canvas, outside, Axis(side))
                text = MarginText(label, font, style.col_lab, side, 3.0)
                draw_margin_text(canvas, outside.but(las=0), text)
        heading = style.but(cex_main=style.cex_main / layout.cex)
        draw_titles(canvas, heading, Titles(frame.main), line=2.0, outer=True)


@builtin("plot", method="ts", visible=False)
def plot_series(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    plot_type: Literal["multiple", "single"] = "multiple",
    dots: Dots = NO_DOTS,
    nc: int | None = None,
    yax_flip: bool = False,
) -> None:
    """Draw a series against time. The columns of a matrix get a panel each, or share a "single".

    > plot(EuStockMarkets)
    """
    arguments, label = Arguments(ctx, dots.items()), ctx.label("x")
    if y is not None:
        draw_scatter(arguments, coordinates(ctx, x, y, label, ctx.label("y")))
    elif plot_type == "multiple" and len(columns_of(x)) > 1:
        _draw_apart(arguments, x, label, nc, yax_flip)
    else:
        _draw_together(arguments, x, label)


@builtin("ts.plot", visible=False)
def plot_several_series(ctx: Context, dots: Dots, gpars: List | None = None) -> None:
    """Draw several series in one plot. `gpars` may hold the graphical parameters.

    > ts.plot(mdeaths, fdeaths, lty = 1:2)
    """
    series = [value for name, value in dots.items() if not name]
    if not series:
        raise RError("no time series supplied")
    named = [item for item in dots.items() if item[0]] + (gpars.pairs() if gpars else [])
    if len(series) > 1:
        _draw_together(Arguments(ctx, named), ctx.apply("ts.union", *series), "")
    else:
        label = deparse_line(dots.expressions[dots.names.index("")])
        _draw_together(Arguments(ctx, named), series[0], label if series[0].dim is None else "")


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
    values, lags = (field_numbers(x, name).reshape(shape, order="F") for name in ("acf", "lag"))
    kind, series = label_of(ctx, x.get("type") or NULL), labels_of(ctx, x.get("snames") or NULL)
    has_band, count = 0 < ci < 1 and kind != "covariance", values.shape[1]
    band = (
        float(normal.quantile((1 + ci) / 2)) / np.sqrt(field_numbers(x, "n.used")[0])
        if has_band
        else 0.0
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
            with framed(canvas, style, frame._replace(main=None), lag, own, "Correlogram"):
                heading = Titles(title if frame.main is None else frame.main)
                draw_titles(canvas, style, heading, line=2.0 if count == 1 else 1.0)
                draw_xy(canvas, style, lag, own, line_kind)
                draw_horizontals(canvas, canvas.style, 0.0)
                if has_band and ci_type == "ma" and kind == "correlation" and i == j:
                    # Bartlett's formula: the band at each lag allows for those before it.
                    widths = band * np.sqrt(np.cumsum(np.append(1, 2 * own[1:-1] ** 2)))
                    for sign in 1, -1:
                        draw_lines(canvas, band_style, lag[1:], sign * widths)
                elif has_band:
                    draw_horizontals(canvas, band_style, [band, -band])
