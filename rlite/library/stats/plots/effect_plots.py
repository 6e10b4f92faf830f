"""Plots of how a response varies: with two factors, or along a smooth curve."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.graphics.axes import Axis, draw_axis
from rlite.graphics.canvas import Canvas
from rlite.graphics.display import floats
from rlite.graphics.fonts import Label, plain_text
from rlite.graphics.frame import NO_TICKS, Frame, data_limits, framed
from rlite.graphics.legend import Legend, draw_legend, lay_out_legend
from rlite.graphics.primitives import draw_lines, draw_text, draw_xy
from rlite.graphics.symbols import LINE_TYPES
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Function
from rlite.library.base.frames.factors import factor_of
from rlite.library.graphics.arguments import Arguments
from rlite.library.graphics.coordinates import columns_of, coordinates, positions
from rlite.library.graphics.curves import SERIES_SYMBOLS
from rlite.library.graphics.labels import label_of, labels_of
from rlite.library.graphics.plot import draw_scatter, plot_type
from rlite.numerics.arrays import Floats
from rlite.values import Double, Integer, List, Value
from rlite.values.coercion import text_to_number
from rlite.values.factors import levels_of


@builtin("interaction.plot", visible=False)
def interaction_plot(
    ctx: Context,
    x_factor: Value,
    trace_factor: Value,
    response: Value,
    fun: Function | None = None,
    type: Value | None = None,
    legend: bool = True,
    trace_label: Value | None = None,
    fixed: bool = False,
    dots: Dots = NO_DOTS,
    leg_bty: str = "n",
    xtick: bool = False,
) -> None:
    """Draw the mean response at each level of one factor, as a line for each level of another.

    > with(ToothGrowth, interaction.plot(dose, supp, len))
    """
    factors = [factor_of(ctx, each) for each in (x_factor, trace_factor)]
    cells = ctx.apply("tapply", response, List(list(factors)), fun or ctx.find_function("mean"))
    traces = [positions(column) for _, column in columns_of(cells)]
    ticks, names = (labels_of(ctx, levels_of(factor)) for factor in factors)
    if not traces:
        raise RError("need finite 'ylim' values", "The factors have no levels.")
    x, arguments = _places(factors[0]), Arguments(ctx, dots.items()).add(type=type)
    span, longest = np.ptp(x), max(len(plain_text(name)) for name in names)
    room = 0.2 * span / len(x)
    defaults = Frame(
        xlab=ctx.label("x_factor"),
        ylab=f"{ctx.label('fun') or 'mean'} of  {ctx.label('response')}",
        xlim=(x.min() - room, x.max() + (span * (0.2 + 0.02 * longest) if legend else room)),
        x_ticker=NO_TICKS,
    )
    kind, frame = plot_type(arguments, "l"), arguments.frame(defaults)
    background = arguments.colours("leg.bg", "white")
    line_types = tuple(list(LINE_TYPES)[1:][at % 6] for at in reversed(range(len(traces))))
    canvas, style = arguments.canvas, arguments.style(lty=line_types, pch=SERIES_SYMBOLS)
    with framed(canvas, style, frame, x, np.concatenate(traces), "Interaction plot"):
        for index, trace in enumerate(traces):
            draw_xy(canvas, style.series(index), x, trace, kind)
    if frame.axes:
        draw_axis(canvas, style, Axis(1, x, ticks, lwd=xtick, lwd_ticks=xtick))
    if legend:
        # The key lists the lines as they end, from the top.
        ends = floats([trace[-1] for trace in traces])
        order = np.arange(len(traces)) if fixed else np.argsort(-ends, kind="stable")
        key, plain = style.reordered(order).but(xpd=True), canvas.style.but(xpd=True)
        contents = Legend(
            [names[at] for at in order],
            plain,
            points=key if kind in "pbo" else None,
            lines=None if kind == "p" else key,
            box=None if leg_bty == "n" else plain,
            background=background,
        )
        title = ctx.label("trace_factor") if trace_label is None else label_of(ctx, trace_label)
        _draw_key(canvas, contents, title, x.max() + 0.05 * span)


def _places(factor: Integer) -> Floats:
    """The levels of an ordered factor stand at their values, if they are numbers."""
    values = Double.of([text_to_number(level) for level in levels_of(factor).strings()]).data
    is_numeric = factor.inherits("ordered") and np.isfinite(values).all()
    return values if is_numeric else np.arange(1.0, len(values) + 1)


def _draw_key(canvas: Canvas, key: Legend, title: Label, x: float) -> None:
    panel = canvas.panel
    left, (heading, top) = float(panel.page_x(x)[0]), panel.y.value([0.915, 0.87])
    draw_text(
        canvas, key.text, panel.data_x(left + canvas.layout.font_size), heading, [title], (0, 0.5)
    )
    draw_legend(canvas, key, lay_out_legend(canvas, key).moved_to(left, panel.page_y(top)[0], 0, 1))


@builtin("scatter.smooth", visible=False)
def scatter_smooth(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    span: float = 2 / 3,
    degree: int = 1,
    family: str = "symmetric",
    dots: Dots = NO_DOTS,
    evaluation: int = 50,
    lpars: List | None = None,
) -> None:
    """Draw a scatterplot with its loess curve.

    > scatter.smooth(cars$speed, cars$dist, lpars = list(col = "red"))
    """
    points = coordinates(ctx, x, y, ctx.label("x"), ctx.label("y"))
    curve = ctx.apply("loess.smooth", points.x, points.y, span, degree, family, evaluation)
    across, up, _ = coordinates(ctx, curve, None)
    frame = points.frame._replace(ylim=data_limits(np.append(points.y, up), "y"))
    draw_scatter(Arguments(ctx, dots.items()), points._replace(frame=frame))
    line = Arguments(ctx, lpars.pairs() if lpars else ())
    draw_lines(line.canvas, line.style(), across, up)
