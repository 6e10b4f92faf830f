"""The shares of a factor along another variable: spine plots and conditional densities."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.graphics import palettes
from rlite.graphics.charts import shares as charts
from rlite.graphics.colours import hex_codes
from rlite.graphics.frame import Frame
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.base.frames.factors import factor_of
from rlite.library.graphics.arguments import Arguments
from rlite.library.graphics.coordinates import positions
from rlite.library.graphics.labels import labels_of
from rlite.values import NULL, Call, Character, List, Value, Vector
from rlite.values.conversion import to_r
from rlite.values.factors import codes_of, is_factor, levels_of
from rlite.values.indexing import member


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
    middles = np.linspace(0, 1, 2 * len(levels) + 1)[1::2]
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
    levels = rows if breaks is None else labels_of(ctx, to_r(breaks)), columns
    frame, paint = arguments.frame(titles), arguments.paint(palettes.greys(len(columns)))
    charts.draw_spines(arguments.canvas, arguments.style(), frame, counts, levels, paint)
    return table
