"""`plot` for vectors, factors, tables and data frames, and the start of a plot by hand."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError, caution, warn
from rlite.graphics.frame import Frame, fixed_ticks, framed, set_window
from rlite.graphics.primitives import draw_xy
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, DataFrame, Dots, Doubles, Promise
from rlite.library.base.frames.factors import factor_of
from rlite.library.graphics.arguments import Arguments, text
from rlite.library.graphics.bars import draw_barplot
from rlite.library.graphics.boxplots import draw_boxplot, split_by
from rlite.library.graphics.coordinates import Coordinates, coordinates, positions
from rlite.library.graphics.pairs import draw_pairs_of
from rlite.library.graphics.shares import draw_mosaic_of
from rlite.library.graphics.spines import draw_spineplot
from rlite.library.graphics.strip_charts import draw_stripchart
from rlite.library.grDevices.devices import current_canvas
from rlite.values import Character, Double, Value
from rlite.values.coercion import text_to_number
from rlite.values.factors import is_factor

_KINDS = {"p": "Scatterplot", "n": "Plot", "h": "Spike chart"}


def plot_type(arguments: Arguments, default: str = "p") -> str:
    kind = arguments.read("type", text, default)
    if len(kind) > 1:
        warn(f"plot type '{kind}' will be truncated to first character")
    return kind[:1]


def draw_scatter(
    arguments: Arguments,
    points: Coordinates,
    kind: str = "p",
    before: Promise | None = None,
    after: Promise | None = None,
    **defaults: object,
) -> None:
    """A new plot of points, between the code of `panel.first` and that of `panel.last`."""
    kind, frame = plot_type(arguments, kind), arguments.frame(points.frame)
    canvas, style = arguments.canvas, arguments.style(**defaults)
    with framed(canvas, style, frame, points.x, points.y, _KINDS.get(kind, "Line chart")):
        if before is not None:
            before.force()
        draw_xy(canvas, style, points.x, points.y, kind)
        if after is not None:
            after.force()


def draw_pair(
    arguments: Arguments,
    x: Value,
    y: Value,
    titles: tuple[str, str],
    before: Promise | None = None,
    after: Promise | None = None,
) -> Value | None:
    """The plot that suits two variables: points, boxes for a factor x, spines for a factor y."""
    ctx, frame = arguments.ctx, Frame(xlab=titles[0], ylab=titles[1])
    if len(x) != len(y):
        coordinates(ctx, x, y, *titles)
    if (is_factor(x) or is_factor(y)) and (before or after):
        caution("'panel.first' and 'panel.last' are not drawn in a plot of a factor")
    if is_factor(y):
        return draw_spineplot(arguments, x, y, frame)
    if is_factor(x):
        return draw_boxplot(arguments, split_by(y, x), frame)
    draw_scatter(arguments, coordinates(ctx, x, y, *titles), "p", before, after)
    return None


@builtin("plot", method="default", visible=False)
def plot(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    type: Value | None = None,
    xlim: Value | None = None,
    ylim: Value | None = None,
    dots: Dots = NO_DOTS,
    panel_first: Promise | None = None,
    panel_last: Promise | None = None,
) -> None:
    """Start a plot of `y` against `x`, as points or as the lines that `type` asks for.

    `...` takes `main`, `sub`, `xlab`, `ylab`, `log`, `asp`, `axes`, `frame.plot` and the graphical
    parameters of `par`, as it does in every plotting function.

    > plot(cars$speed, cars$dist, pch = 19, col = "steelblue", main = "Stopping distances")
    """
    arguments = Arguments(ctx, dots.items()).add(type=type, xlim=xlim, ylim=ylim)
    points = coordinates(ctx, x, y, ctx.label("x"), ctx.label("y"))
    draw_scatter(arguments, points, "p", panel_first, panel_last)


@builtin("plot", method="factor", visible=False)
def plot_factor(
    ctx: Context, x: Value, y: Value | None = None, dots: Dots = NO_DOTS
) -> Value | None:
    """A bar for each level, or a box plot of `y` for each, or a spine plot if `y` is a factor.

    > plot(iris$Species, iris$Sepal.Length)
    """
    arguments = Arguments(ctx, dots.items())
    if y is None:
        return draw_barplot(arguments, ctx.apply("table", x))
    return draw_pair(arguments, x, factor_of(ctx, y) if isinstance(y, Character) else y, ("x", "y"))


@builtin("plot", method="data.frame", visible=False)
def plot_data_frame(
    ctx: Context,
    x: DataFrame,
    dots: Dots = NO_DOTS,
    panel_first: Promise | None = None,
    panel_last: Promise | None = None,
) -> None:
    """Every column against every other, or just the second against the first if there are two.

    > plot(trees)
    """
    draw_columns(Arguments(ctx, dots.items()), x.pairs(), panel_first, panel_last)


def draw_columns(
    arguments: Arguments,
    columns: list[tuple[str, Value]],
    before: Promise | None,
    after: Promise | None,
) -> None:
    ctx = arguments.ctx
    if len(columns) != 2 and (before or after):
        raise RError("'panel.first' and 'panel.last' need a plot of two variables")
    columns = [
        (name, factor_of(ctx, column) if isinstance(column, Character) else column)
        for name, column in columns
    ]
    if len(columns) == 1 and is_factor(columns[0][1]):
        draw_barplot(arguments, ctx.apply("table", columns[0][1]))
    elif len(columns) == 1:
        draw_stripchart(arguments, [("", columns[0][1])])
    elif len(columns) == 2:
        (xlab, x), (ylab, y) = columns
        y = y.bare() if is_factor(y) and not is_factor(x) else y
        draw_pair(arguments, x, y, (xlab, ylab), before, after)
    else:
        draw_pairs_of(arguments, columns)


@builtin("plot", method="table", visible=False)
@builtin("lines", method="table", visible=False)
@builtin("points", method="table", visible=False)
def plot_table(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> None:
    """A vertical line for each count of a one-way table, or a mosaic for a larger one.

    > plot(table(mtcars$carb))
    """
    arguments = Arguments(ctx, dots.items())
    if len(x.dim or ()) > 1:
        draw_mosaic_of(arguments, x, ctx.label("x"))
        return
    names, counts = x.name_list(), positions(x)
    at = Double.of([text_to_number(name) for name in names]).data
    is_numeric = not np.isnan(at).any()
    at = at if is_numeric else np.arange(1.0, len(x) + 1)
    frame = Frame(
        xlab=x.attrs.get("dimnames", x).name_list()[0] if len(x) else "",
        ylab=ctx.label("x"),
        ylim=(0.0, counts.max(initial=0)),
        box=is_numeric,
        add=ctx.generic != "plot",
        x_ticker=fixed_ticks(at, names),
    )
    draw_scatter(arguments, Coordinates(at, counts, frame), "h", lwd=2)


@builtin("plot.new", visible=False)
@builtin("frame", visible=False)
def plot_new(ctx: Context) -> None:
    """Move on to the next figure, and draw nothing in it.

    > plot.new()
    """
    current_canvas(ctx).new_plot()


@builtin("plot.window", visible=False)
def plot_window(
    ctx: Context,
    xlim: Doubles,
    ylim: Doubles,
    log: Value | None = None,
    asp: float | None = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Set the ranges of the current plot.

    > plot.new(); plot.window(c(0, 10), c(-1, 1)); axis(1)
    """
    for name, limits in ("xlim", xlim), ("ylim", ylim):
        if len(limits) != 2:
            raise RError(f"invalid '{name}' value", f"It takes two numbers, not {len(limits)}.")
    arguments = Arguments(ctx, dots.items()).add(log=log)
    axes, style = arguments.frame().log, arguments.style()
    set_window(arguments.canvas, style, (xlim[0], xlim[1]), (ylim[0], ylim[1]), axes, asp)
