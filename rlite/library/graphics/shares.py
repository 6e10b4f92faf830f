"""Pie charts and mosaics."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.graphics import palettes
from rlite.graphics.charts import shares as charts
from rlite.graphics.colours import Colours, pack
from rlite.graphics.fonts import Label
from rlite.graphics.frame import Frame
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Numeric, Unsupported
from rlite.library.graphics.arguments import Arguments
from rlite.library.graphics.coordinates import positions
from rlite.library.graphics.labels import labels_of
from rlite.stats.mutual_independence import expected_counts
from rlite.values import NULL, Call, List, Logical, Value
from rlite.values.conversion import to_r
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


def draw_mosaic_of(arguments: Arguments, table: Value, title: str, shade: bool = False) -> None:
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
    paint, residuals = arguments.paint(fill), None
    paint = paint._replace(fill=np.resize(pack(paint.fill), counts.shape[-1]))
    if shade:
        expected = expected_counts(counts)
        residuals = np.nan_to_num((counts - expected) / np.sqrt(expected))
    style = arguments.style(cex_axis=0.66)
    charts.draw_mosaic(arguments.canvas, style, frame, counts, levels, paint, residuals)


@builtin("mosaicplot", visible=False)
def mosaicplot(
    ctx: Context,
    x: Value,
    dots: Dots = NO_DOTS,
    data: Value | None = None,
    sort: Unsupported = None,
    off: Unsupported = None,
    dir: Unsupported = None,
    shade: bool = False,
    margin: Unsupported = None,
) -> None:
    """Draw a tile for each cell of a table, or of the variables of a formula, as big as its count.

    `shade = TRUE` colours it blue or red where its Pearson residual passes 2 or -2, and 4 or -4.

    > mosaicplot(table(mtcars$cyl, mtcars$am), color = TRUE, main = "Gearboxes")
    """
    title = ctx.label("data" if isinstance(x, Call) else "x")
    if isinstance(x, Call) and data is not None and data.inherits("table"):
        x = ctx.apply("margin.table", data, ctx.apply("all.vars", x))
    elif isinstance(x, Call):
        x = ctx.apply("table", ctx.apply("model.frame", x, data=data))
    elif isinstance(x, List):
        x = ctx.apply("data.matrix", x)
    draw_mosaic_of(Arguments(ctx, dots.items()), x, title, shade)
