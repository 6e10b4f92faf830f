"""A plot over a grid, and a page of such plots under one title."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from rlite.graphics.canvas import Canvas
from rlite.graphics.fonts import Label
from rlite.graphics.frame import Frame, framed
from rlite.graphics.legend import Legend, draw_legend, lay_out_legend
from rlite.graphics.primitives import draw_xy
from rlite.graphics.style import Style
from rlite.library.car.plots.settings import palette_of
from rlite.library.graphics.arguments import Arguments, flag
from rlite.library.graphics.legend import placed
from rlite.library.graphics.plot import plot_type
from rlite.numerics.arrays import Floats
from rlite.values import Atomic, Character, Value

_MOST_PANELS = 9


def start_plot(
    arguments: Arguments, x: Floats, y: Floats, titles: Frame, **defaults: object
) -> Style:
    """Draw axes, titles and a grid, with all remaining arguments. Return the points' style."""
    ctx, has_grid = arguments.ctx, arguments.read("grid", flag, True)
    frame = arguments.frame(titles, can_add=True)
    style = arguments.style(**{"col": palette_of(ctx)[0], **defaults})
    with framed(arguments.canvas, style, frame, x, y, "Scatterplot"):
        if has_grid and not frame.add:
            ctx.apply("grid", lty=1, equilogs=False)
    return style


def scatter(arguments: Arguments, x: Floats, y: Floats, titles: Frame, **defaults: object) -> None:
    kind = plot_type(arguments)
    draw_xy(arguments.canvas, start_plot(arguments, x, y, titles, **defaults), x, y, kind)


def grid_for(count: int) -> list[int]:
    """The rows and columns that suit so many plots."""
    count = min(count, _MOST_PANELS)
    rows = math.ceil(math.sqrt(count)) if count > 2 else 1
    return [rows, math.ceil(count / rows)]


@contextmanager
def panels(
    arguments: Arguments, count: int, layout: Value | None, title: str, top: float = 1.1
) -> Iterator[None]:
    """Lay out some plots under `main` or a title. With `layout = NA`, or one plot, do neither."""
    ctx = arguments.ctx
    if (count <= 1 and layout is None) or (isinstance(layout, Atomic) and layout.has_na()):
        yield
        return
    main = arguments.take("main") or Character.of(title)
    with arguments.canvas.rearranged():
        shape = layout or grid_for(count)
        ctx.apply("par", mfrow=shape, oma=[0, 0, 1.5, 0], mar=[5.1, 4.1, top, 2.1])
        yield
        if count:
            ctx.apply("mtext", main, side=3, outer=True, cex=1.2)


def draw_key_above(canvas: Canvas, key: Legend, gap: float = 0.0) -> None:
    """A legend in the top margin, a share of the plot's height above its left corner."""
    plot = canvas.panel.rect
    text, points, lines, box = (
        style and style._replace(xpd=None) for style in (key.text, key.points, key.lines, key.box)
    )
    key = key._replace(text=text or key.text, points=points, lines=lines, box=box)
    layout = lay_out_legend(canvas, key).moved_to(plot.left, plot.top + gap * plot.height, 0, 0)
    draw_legend(canvas, key, layout)


def draw_key_at(arguments: Arguments, key: Legend, place: Value, inset: float = 0.0) -> None:
    """A legend at a keyword such as "topright", or at a point."""
    canvas = arguments.canvas
    layout = placed(arguments.ctx, canvas, lay_out_legend(canvas, key), place, inset=(inset, inset))
    draw_legend(canvas, key, layout)


def symbol_key(canvas: Canvas, names: Sequence[Label], style: Style, size: float = 1) -> Legend:
    """A legend of the colours and symbols of groups."""
    symbols = style.but(cex=size).reordered(np.arange(len(names)))
    return Legend(names, canvas.style.but(cex=size), points=symbols, box=canvas.style)
