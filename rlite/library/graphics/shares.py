"""Pie charts, mosaics and spine plots."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.graphics import palettes
from rlite.graphics.charts import shares as charts
from rlite.graphics.colours import Colours
from rlite.graphics.fonts import Label
from rlite.graphics.frame import Frame
from rlite.graphics.ticks import tick_labels
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Numeric, Unsupported
from rlite.library.base.factors import factor_of
from rlite.library.graphics.arguments import Arguments
from rlite.library.graphics.coordinates import positions
from rlite.library.graphics.labels import labels_of
from rlite.values import NULL, Call, List, Logical, Value
from rlite.values.conversion import to_r
from rlite.values.factors import is_factor
from rlite.values.vectors import check_length

_PASTELS = "white", "lightblue", "mistyrose", "lightcyan", "lavender", "cornsilk"


def _levels(ctx: Context, names: Value | None, count: int) -> list[Label]:
    return labels_of(ctx, names or to_r(np.arange(1, count + 1)))


@builtin("pie", visible=False)
def pie(
    ctx: Context,
    x: Numeric,
    labels: Value | None = None,
    edges: int = 200,
    radius: float = 0.8,
    clockwise: bool = False,
    init_angle: float | None = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw a pie chart.

    > pie(table(mtcars$cyl))
    """
    sizes, arguments = positions(x), Arguments(ctx, dots.items())
    if not (np.all(sizes >= 0) and 0 < sizes.sum() < np.inf):
        raise RError("'x' values must be positive.")
    start = 90.0 * clockwise if init_angle is None else init_angle
    names = _levels(ctx, labels or x.names, len(x))
    chart = charts.Pie(sizes, names, radius, start, clockwise, check_length(edges))
    frame, paint = arguments.frame(), arguments.paint(_PASTELS)
    charts.draw_pie(arguments.canvas, arguments.style(), frame, chart, paint)


def draw_mosaic_of(arguments: Arguments, table: Value, title: str) -> None:
    ctx, counts = arguments.ctx, positions(table).reshape(table.dim or -1, order="F")
    if not counts.size or not np.all(np.isfinite(counts) & (counts >= 0)):
        raise RError("'x' must not have 0 dimensionality", "It must be a table of counts.")
    names = table.dimnames or [table.names]
    levels = [_levels(ctx, each, count) for each, count in zip(names, counts.shape, strict=True)]
    variables = [*table.attrs.get("dimnames", NULL).name_list(), "", ""]
    frame = arguments.frame(Frame(title, xlab=variables[0], ylab=variables[1]))
    colour = arguments.take("color") or arguments.take("col")
    fill: Colours = "grey"
    if not isinstance(colour, Logical):
        arguments.add(col=colour)
    elif colour.is_true()[0]:
        fill = palettes.greys(counts.shape[-1])
    paint = arguments.paint(fill)
    charts.draw_mosaic(
        arguments.canvas, arguments.style(cex_axis=0.66), frame, counts, levels, paint
    )


@builtin("mosaicplot", visible=False)
def mosaicplot(
    ctx: Context,
    x: Value,
    dots: Dots = NO_DOTS,
    data: Value | None = None,
    sort: Unsupported = None,
    off: Unsupported = None,
    dir: Unsupported = None,
    shade: Unsupported = None,
    margin: Unsupported = None,
) -> None:
    """Draw a tile for each cell of a table, or of the variables of a formula, as big as its count.

    > mosaicplot(table(mtcars$cyl, mtcars$am), color = TRUE, main = "Gearboxes")
    """
    title = ctx.label("data" if isinstance(x, Call) else "x")
    if isinstance(x, Call) and data is not None and data.inherits("table"):
        x = ctx.apply("margin.table", data, ctx.apply("all.vars", x))
    elif isinstance(x, Call):
        x = ctx.apply("table", ctx.apply("model.frame", x, data=data))
    elif isinstance(x, List):
        x = ctx.apply("data.matrix", x)
    draw_mosaic_of(Arguments(ctx, dots.items()), x, title)


@builtin("spineplot", visible=False)
def spineplot(ctx: Context, x: Value, y: Value, dots: Dots = NO_DOTS) -> Value:
    """Draw the shares of the factor `y` within the levels or bins of `x`, and return the counts.

    > spineplot(mtcars$wt, factor(mtcars$am))
    """
    titles = Frame(xlab=ctx.label("x"), ylab=ctx.label("y"))
    return draw_spineplot(Arguments(ctx, dots.items()), x, y, titles)


def draw_spineplot(arguments: Arguments, x: Value, y: Value, titles: Frame) -> Value:
    """The shares of a factor `y` within the levels, or the histogram bins, of `x`."""
    ctx, breaks = arguments.ctx, None
    if not is_factor(x):
        binned = ctx.apply("hist", positions(x), breaks=arguments.take("breaks"), plot=False)
        breaks = positions(ctx.apply("[[", binned, "breaks"))
        x = ctx.apply("cut", positions(x), breaks, include_lowest=True)
    table = ctx.apply("table", x, factor_of(ctx, y))
    counts = positions(table).reshape(table.dim or -1, order="F")
    if not counts.sum():
        raise RError("need finite 'xlim' values", "No row has both variables.")
    rows, columns = (labels_of(ctx, names or NULL) for names in table.dimnames)
    levels = rows if breaks is None else [*tick_labels(breaks)], columns
    frame, paint = arguments.frame(titles), arguments.paint(palettes.greys(len(columns)))
    charts.draw_spines(arguments.canvas, arguments.style(), frame, counts, levels, paint)
    return table
