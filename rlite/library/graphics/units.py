"""Positions and lengths on a page, in units other than those of the data."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.graphics.canvas import Canvas
from rlite.graphics.display import POINTS_PER_INCH, Panel, Rect, Scale, floats
from rlite.graphics.fonts import LINE_HEIGHT
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.library.grDevices.devices import current_canvas
from rlite.numerics.arrays import Floats

Unit = Literal["user", "inches", "ndc", "nic", "nfc", "npc", "lines", "chars"]


def _system(canvas: Canvas, unit: Unit) -> Panel:
    if unit == "user":
        return canvas.panel
    layout = canvas.layout
    sides = {
        "inches": POINTS_PER_INCH,
        "lines": layout.line,
        "chars": LINE_HEIGHT * layout.font_size,
    }
    regions = {
        "ndc": layout.page,
        "nic": layout.inner_rect(),
        "nfc": canvas.figure,
        "npc": canvas.panel.rect,
    }
    square = Rect(0, 0, sides[unit], sides[unit]) if unit in sides else regions[unit]
    return Panel(square, Scale(0, 1), Scale(0, 1))


@builtin("grconvertX")
@builtin("grconvertY")
def convert(ctx: Context, x: Doubles, from_: Unit = "user", to: Unit = "user") -> Floats:
    """Convert positions between the data's units, inches, lines, and shares of a region.

    The regions are the page ("ndc"), its inner part ("nic"), the figure ("nfc") and the plot.

    > plot(cars); text(grconvertX(0.1, "npc"), grconvertY(0.9, "npc"), "(a)")
    """
    source, target = (_system(current_canvas(ctx), unit) for unit in (from_, to))
    if ctx.generic == "grconvertX":
        return target.data_x(source.page_x(x))
    return target.data_y(source.page_y(x))


def units_per_inch(ctx: Context) -> Floats:
    """Along x and along y."""
    rect, x, y = current_canvas(ctx).panel
    return POINTS_PER_INCH * floats(
        [(x.stop - x.start) / rect.width, (y.stop - y.start) / rect.height]
    )


@builtin("xinch")
@builtin("yinch")
def inches_as_data(ctx: Context, x: Doubles | None = None) -> Floats:
    """Lengths in inches, in the units of the data.

    > plot(cars); xinch(0.5)
    """
    lengths: Floats = np.ones(1) if x is None else x
    return lengths * float(units_per_inch(ctx)[int(ctx.generic == "yinch")])


@builtin("clip", visible=False)
def clip(ctx: Context, x1: float, x2: float, y1: float, y2: float) -> None:
    """Hide what is added to this plot outside a rectangle.

    > plot(cars); clip(10, 20, 0, 120); abline(lm(dist ~ speed, cars))
    """
    canvas = current_canvas(ctx)
    across, up = np.sort(canvas.panel.page_x([x1, x2])), np.sort(canvas.panel.page_y([y1, y2]))
    if not np.isfinite([across, up]).all():
        raise RError("invalid clipping region", "Its edges must be finite numbers.")
    canvas.window = Rect(across[0], up[0], across[1], up[1])
