"""Images, contours and perspective views of a matrix."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.graphics import palettes
from rlite.graphics.charts import surfaces as charts
from rlite.graphics.colours import pack
from rlite.graphics.frame import Frame, Limits, data_limits
from rlite.graphics.layout import Grid, Margins
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import (
    NO_DOTS,
    Context,
    Dots,
    Doubles,
    Function,
    Promise,
    Unsupported,
)
from rlite.library.graphics.arguments import Arguments, limits_of
from rlite.library.graphics.coordinates import positions
from rlite.library.graphics.labels import labels_of
from rlite.library.grDevices.devices import current_canvas
from rlite.numerics.arrays import Floats
from rlite.numerics.pretty import pretty
from rlite.values import List, Value
from rlite.values.attributes import describe
from rlite.values.conversion import to_r
from rlite.values.vectors import check_length

_FINE_GRID = 300


def _surface(
    x: Value | None, y: Value | None, z: Value | None, edges: bool = False
) -> charts.Surface:
    """From a matrix, its coordinates and a matrix, or a list. `edges` allows one more of each."""
    if isinstance(x, List):
        z, y, x = z or x.get("z"), x.get("y"), x.get("x")
    elif z is None:
        x, z = None, x
    if z is None or len(z.dim or ()) != 2 or not len(z):
        raise RError("no proper 'z' matrix specified", f"It is {describe(z)}." if z else "")
    heights = positions(z).reshape(z.dim or -1, order="F")
    across, up = (
        np.linspace(0, 1, count) if given is None else positions(given)
        for given, count in zip((x, y), heights.shape, strict=True)
    )
    for axis, count in zip((across, up), heights.shape, strict=True):
        if not 0 <= len(axis) - count <= edges or count < 2 - edges:
            raise RError("dimensions of 'x', 'y' and 'z' do not match", f"z is {heights.shape}.")
        if not (np.isfinite(axis).all() and np.all(np.diff(axis) > 0)):
            raise RError("increasing 'x' and 'y' values expected")
    return charts.Surface(across, up, heights)


def _height_limits(arguments: Arguments, surface: charts.Surface) -> Limits:
    low, high = arguments.read("zlim", limits_of, None) or data_limits(surface.z, "z")
    if not -math.inf < low <= high < math.inf:
        raise RError("invalid z limits")
    return (low, high) if low < high else (low - 1, high + 1)


@builtin("image", method="default", visible=False)
def image(
    ctx: Context,
    x: Value | None = None,
    y: Value | None = None,
    z: Value | None = None,
    dots: Dots = NO_DOTS,
    breaks: Doubles | None = None,
) -> None:
    """Draw a matrix as coloured cells, with its rows along x.

    > image(volcano, col = terrain.colors(12))
    """
    surface, arguments = _surface(x, y, z, edges=True), Arguments(ctx, dots.items())
    colours = pack(arguments.colours("col", palettes.sequential(12, "ylorrd")[::-1]))
    if breaks is None:
        breaks = np.linspace(*_height_limits(arguments, surface), len(colours) + 1)
    if len(breaks) != len(colours) + 1:
        raise RError("must have one more break than colour")
    frame = arguments.frame(
        Frame(xlab=ctx.label("x"), ylab=ctx.label("y")) if z else Frame(), can_add=True
    )
    style = arguments.style(xaxs="i", yaxs="i")
    charts.draw_image(arguments.canvas, style, frame, surface, colours, np.sort(breaks))


@builtin("contour", method="default", visible=False)
def contour(
    ctx: Context,
    x: Value | None = None,
    y: Value | None = None,
    z: Value | None = None,
    nlevels: int = 10,
    levels: Doubles | None = None,
    labels: Value | None = None,
    dots: Dots = NO_DOTS,
    labcex: float = 0.6,
    drawlabels: bool = True,
    method: Unsupported = None,
    vfont: Unsupported = None,
) -> None:
    """Draw the contour lines of a matrix.

    > contour(volcano)
    """
    surface, arguments = _surface(x, y, z), Arguments(ctx, dots.items())
    limits = _height_limits(arguments, surface)
    levels = pretty(*limits, check_length(nlevels)) if levels is None else levels
    if not np.isfinite(levels).all():
        raise RError("non-finite level values")
    names = labels_of(ctx, labels or to_r(levels)) if drawlabels else []
    frame = arguments.frame(can_add=True)
    charts.draw_contours(arguments.canvas, arguments.style(), frame, surface, levels, names, labcex)


@builtin("filled.contour", visible=False)
def filled_contour(
    ctx: Context,
    x: Value | None = None,
    y: Value | None = None,
    z: Value | None = None,
    levels: Doubles | None = None,
    nlevels: int = 20,
    color_palette: Function | None = None,
    col: Value | None = None,
    plot_title: Promise | None = None,
    plot_axes: Promise | None = None,
    key_title: Promise | None = None,
    key_axes: Promise | None = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw the bands between the contour lines of a matrix in colour, beside a key.

    > filled.contour(volcano, color.palette = terrain.colors)
    """
    from scipy.interpolate import RegularGridInterpolator

    surface = _surface(x, y, z)
    if levels is None:
        levels = pretty(*data_limits(surface.z, "z"), check_length(nlevels))
    if col is None and color_palette is None:
        col = ctx.apply("hcl.colors", len(levels) - 1, "YlOrRd", rev=True)
    bands = {"breaks": levels, "col": col or ctx.apply(color_palette or "", len(levels) - 1)}
    across, up = (np.linspace(axis[0], axis[-1], _FINE_GRID) for axis in (surface.x, surface.y))
    heights = RegularGridInterpolator((surface.x, surface.y), surface.z)(np.ix_(across, up))
    # Rounding noise would speckle a plateau that lies at a level.
    heights -= 1e-12 * np.ptp(levels) * (heights > np.min(levels) + 1e-9 * np.ptp(levels))
    canvas = current_canvas(ctx)
    with canvas.rearranged() as layout:
        bottom, left, top, _ = layout.margins.points(layout.line)
        share = min(0.5, (left + 3 * layout.line) / layout.inner_rect().width)
        layout.divide(Grid(np.array([[2, 1]]), np.array([1 - share, share]), np.ones(1)))
        canvas.style = canvas.style.but(las=1)
        layout.margins = Margins((bottom, layout.line, top, left), in_lines=False)
        _draw_key(ctx, levels, bands["col"], key_title, key_axes)
        layout.margins = Margins((bottom, left, top, layout.line), in_lines=False)
        limits = {"xlim": across[[0, -1]], "ylim": up[[0, -1]], "frame.plot": True}
        settings = {"xlab": "", "ylab": "", "axes": plot_axes is None} | dict(dots.items())
        ctx.apply("image", across, up, heights, **bands, **limits | settings)
        for addition in filter(None, (plot_title, plot_axes)):
            addition.force()


def _draw_key(
    ctx: Context, levels: Floats, colours: object, title: Promise | None, axes: Promise | None
) -> None:
    ctx.apply("plot.new")
    ctx.apply("plot.window", [0, 1], data_limits(levels, "y"), xaxs="i", yaxs="i")
    ctx.apply("rect", 0, levels[:-1], 1, levels[1:], col=colours)
    ctx.apply("box")
    if axes is None:
        ctx.apply("axis", 4)
    for addition in filter(None, (axes, title)):
        addition.force()


@builtin("persp", method="default", visible=False)
def persp(
    ctx: Context,
    x: Value | None = None,
    y: Value | None = None,
    z: Value | None = None,
    dots: Dots = NO_DOTS,
    theta: float = 0,
    phi: float = 15,
    r: float = math.sqrt(3),
    d: float = 1,
    scale: bool = True,
    expand: float = 1,
    ltheta: float = -135,
    lphi: float = 0,
    shade: float = math.nan,
    box: bool = True,
    nticks: int = 5,
    ticktype: Literal["simple", "detailed"] = "simple",
) -> Floats:
    """Draw a matrix as a surface seen from `theta` degrees round and `phi` degrees up.

    It returns the matrix with which `trans3d` adds points to the picture.

    > persp(volcano, theta = 30, phi = 25, col = "lightgreen", shade = 0.6, border = NA)
    """
    if not (
        np.isfinite([theta, phi, r, d, expand]).all() and d > 0 and r >= 0 and 0 < nticks < 100
    ):
        raise RError("invalid viewing parameters")
    surface, arguments = _surface(x, y, z), Arguments(ctx, dots.items())
    xlab, ylab, zlab = (ctx.label(name) or name.upper() for name in "xyz")
    frame = arguments.frame(Frame(xlab=xlab, ylab=ylab))
    limits = (
        frame.xlim or data_limits(surface.x, "x"),
        frame.ylim or data_limits(surface.y, "y"),
        _height_limits(arguments, surface),
    )
    if not all(low < high for low, high in limits):
        raise RError("invalid 'x' or 'y' limits")
    given = arguments.label("zlab")
    labels = frame.xlab or "", frame.ylab or "", zlab if given is None else given
    view = charts.View(
        limits,
        labels if frame.axes else None,
        theta,
        phi,
        r,
        d,
        scale,
        expand,
        light=(ltheta, lphi),
        shade=None if math.isnan(shade) else shade,
        box=box,
        ticks=nticks if ticktype == "detailed" else None,
    )
    paint = arguments.paint("white")
    charts.draw_perspective(arguments.canvas, arguments.style(), frame, surface, view, paint)
    return view.matrix()
