"""Pie charts, mosaics and spine plots."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.graphics import palettes
from rlite.graphics.charts import shares as charts
from rlite.graphics.colours import Colours, hex_codes, pack
from rlite.graphics.fonts import Label
from rlite.graphics.frame import Frame
from rlite.graphics.ticks import tick_labels
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Numeric, Unsupported
from rlite.library.base.frames.factors import factor_of
from rlite.library.graphics.arguments import Arguments
from rlite.library.graphics.coordinates import positions
from rlite.library.graphics.labels import labels_of
from rlite.numerics.arrays import Floats
from rlite.stats.mutual_independence import expected_counts
from rlite.values import NULL, Call, Character, List, Logical, Value, Vector
from rlite.values.conversion import to_r
from rlite.values.factors import codes_of, is_factor, levels_of
from rlite.values.indexing import member
from rlite.values.vectors import check_length

_SHADES = ["#FF0000", "#FF8080", "#FFFFFF", "#80B2FF", "#0066FF"]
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


def _residual_shades(counts: Floats) -> Colours:
    """Blue for more than independence expects and red for fewer, deeper past 2 and 4 errors."""
    expected = expected_counts(counts)
    residuals = np.nan_to_num((counts - expected) / np.sqrt(expected))
    return pack(_SHADES).take(np.searchsorted([-4, -2, 2, 4], residuals.ravel()))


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
    paint = arguments.paint(_residual_shades(counts) if shade else fill)
    if not shade:
        paint = paint._replace(fill=np.resize(pack(paint.fill), counts.shape[-1]))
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


def predictor_and_response(
    ctx: Context, x: Value, y: Value | None, data: Value | None
) -> tuple[tuple[str, Value], tuple[str, Value]]:
    """Two labelled variables, given apart or as `y ~ x`."""
    if isinstance(x, Call):
        frame = ctx.apply("model.frame", x, data=data or y)
        if not isinstance(frame, List) or len(frame) != 2:
            raise RError("'formula' should specify exactly two variables")
        response, predictor = frame.pairs()
        return predictor, response
    if y is None:
        raise RError('argument "y" is missing, with no default')
    return (ctx.label("x"), x), (ctx.label("y"), y)


@builtin("cdplot", visible=False)
def cdplot(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    bw: Value | None = None,
    col: Vector | None = None,
    dots: Dots = NO_DOTS,
    data: Value | None = None,
) -> None:
    """Draw how the shares of the factor `y` change along `x`, from kernel densities.

    > cdplot(factor(am) ~ wt, data = mtcars)
    """
    (xlab, x), (ylab, y) = predictor_and_response(ctx, x, y, data)
    groups, values = factor_of(ctx, y), positions(x)
    if len(groups) != len(values) or not len(values):
        raise RError("'x' and 'y' lengths differ")
    span = {"from_": values.min(), "to": values.max()}
    whole = ctx.apply("density", values, bw=bw or "nrd0", **span)
    grid, levels = positions(member(whole, "x")), levels_of(groups)
    parts = (values[codes_of(groups) == level] for level in reversed(range(len(levels))))
    curves = [
        len(part) * positions(member(ctx.apply("density", part, member(whole, "bw"), **span), "y"))
        for part in parts
    ]
    tops = np.cumsum(curves, axis=0) / np.sum(curves, axis=0)
    settings = {"xlab": xlab, "ylab": ylab, "xaxs": "i", "yaxs": "i", "yaxt": "n"}
    ctx.apply("plot", grid[[0, -1]], [0, 1], type="n", **settings | dict(dots.items()))
    fills = col or Character.of(hex_codes(palettes.greys(len(levels))))
    for at in reversed(range(len(levels))):
        outline = np.append(grid, grid[[-1, 0]]), np.append(tops[at], [0, 0])
        ctx.apply("polygon", *outline, col=fills.recycled(len(levels)).at(at))
    middles = tops[:, 0] - np.diff(tops[:, 0], prepend=0) / 2
    ctx.apply("axis", 2, middles[::-1], levels, tick=False)
    ctx.apply("axis", 4)


@builtin("spineplot", visible=False)
def spineplot(
    ctx: Context, x: Value, y: Value | None = None, dots: Dots = NO_DOTS, data: Value | None = None
) -> Value:
    """Draw the shares of the factor `y` within the levels or bins of `x`, and return the counts.

    > spineplot(mtcars$wt, factor(mtcars$am))
    """
    (xlab, x), (ylab, y) = predictor_and_response(ctx, x, y, data)
    titles = Frame(xlab=xlab, ylab=ylab)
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
