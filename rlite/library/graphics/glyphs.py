"""Scatterplots whose marks carry more than a position."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles, Function, Unsupported
from rlite.library.graphics.coordinates import coordinates
from rlite.library.graphics.spines import predictor_and_response
from rlite.library.graphics.units import units_per_inch
from rlite.numerics.arrays import Floats
from rlite.stats.density import plane_density
from rlite.values import Call, Value

_TURN = np.append(np.linspace(0, 2 * np.pi, 61), np.nan)
_CIRCLE = np.cos(_TURN), np.sin(_TURN)
_BOX = np.array([-0.5, 0.5, 0.5, -0.5, np.nan]), np.array([-0.5, -0.5, 0.5, 0.5, np.nan])
# White, then ColorBrewer's nine blues.
_BLUES = [
    "white",
    "#F7FBFF",
    "#DEEBF7",
    "#C6DBEF",
    "#9ECAE1",
    "#6BAED6",
    "#4292C6",
    "#2171B5",
    "#08519C",
    "#08306B",
]
_MOST_BINS = 2000
_PETAL_INCHES = 1 / 8


def _points(
    ctx: Context, x: Value, y: Value | None, data: Value | None = None
) -> tuple[Floats, Floats, dict[str, object]]:
    xlab, ylab = ctx.label("x"), ctx.label("y")
    if isinstance(x, Call):
        (xlab, x), (ylab, y) = predictor_and_response(ctx, x, y, data)
    across, up, frame = coordinates(ctx, x, y, xlab, ylab)
    return across, up, {"xlab": frame.xlab, "ylab": frame.ylab}


@builtin("symbols", visible=False)
def symbols(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    circles: Doubles | None = None,
    squares: Doubles | None = None,
    rectangles: Doubles | None = None,
    stars: Unsupported = None,
    thermometers: Unsupported = None,
    boxplots: Unsupported = None,
    inches: float = 1.0,
    add: bool = False,
    fg: Value | None = None,
    bg: Value | None = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw circles of given radii, squares or rectangles, the largest measuring `inches`.

    With `inches = FALSE` the sizes are in the units of the axes.

    > with(trees, symbols(Height, Volume, circles = Girth, inches = 0.2, bg = "grey"))
    """
    across, up, titles = _points(ctx, x, y)
    given = [sizes for sizes in (circles, squares, rectangles) if sizes is not None]
    if len(given) != 1:
        raise RError("exactly one symbol type must be specified")
    if not len(across) or len(given[0]) != len(across) * (1 if rectangles is None else 2):
        raise RError("x/y/parameter length mismatch")
    if any(np.isnan(numbers).all() for numbers in (across, up, given[0])):
        raise RError("need finite positions and sizes", "All of one kind are missing.")
    sizes, settings = np.resize(given[0], (2, len(across))), dict(dots.items())
    if not add:
        room = 0.1 * np.array([np.nanmax(v) - np.nanmin(v) for v in (across, up)])
        room = room if inches else np.nanmax(sizes, axis=1)
        limits = {
            name: [np.nanmin(values) - extra, np.nanmax(values) + extra]
            for name, values, extra in zip(("xlim", "ylim"), (across, up), room, strict=True)
        }
        ctx.apply("plot", across, up, type="n", **{**titles, **limits, **settings})
    units = units_per_inch(ctx)
    if inches:
        sizes = sizes * (inches / np.nanmax(sizes) * units)[:, None]
    elif rectangles is None:
        sizes[1] *= units[1] / units[0]
    parts = zip((across, up), sizes, _BOX if circles is None else _CIRCLE, strict=True)
    outlines = [(at[:, None] + np.outer(size, shape)).ravel() for at, size, shape in parts]
    lines = {name: settings[name] for name in ("lwd", "lty", "xpd") if name in settings}
    ctx.apply("polygon", *outlines, border=fg, col=bg, **lines)


@builtin("sunflowerplot", visible=False)
def sunflowerplot(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    dots: Dots = NO_DOTS,
    seg_col: Value | None = None,
    data: Value | None = None,
) -> None:
    """Draw a scatterplot with a petal for each of the points that share a place.

    > sunflowerplot(iris$Petal.Width, iris$Petal.Length)
    """
    across, up, titles = _points(ctx, x, y, data)
    places, counts = np.unique(np.column_stack([across, up]), axis=0, return_counts=True)
    ctx.apply("plot", *places.T, **{"pch": 16, "cex": 0.8, **titles, **dict(dots.items())})
    petals = np.where(counts > 1, counts, 0)
    owners = np.repeat(np.arange(len(places)), petals)
    if len(owners):
        angles = 2 * np.pi * np.arange(len(owners)) / petals[owners]
        reach = np.column_stack([np.sin(angles), np.cos(angles)]) * units_per_inch(ctx)
        tips = places[owners] + _PETAL_INCHES * reach
        ctx.apply("segments", *places[owners].T, *tips.T, col=seg_col or 2, lwd=1.5)


@builtin("smoothScatter", visible=False)
def smooth_scatter(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    nbin: int = 128,
    colramp: Function | None = None,
    nrpoints: int = 100,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw the density of many points in colour, with a dot for each of the loneliest.

    > smoothScatter(faithful$eruptions, faithful$waiting)
    """
    across, up, titles = _points(ctx, x, y)
    points = np.array([across, up])[:, np.isfinite(across + up)]
    if not points.size or not np.ptp(points, axis=1).all() or not 1 < nbin <= _MOST_BINS:
        raise RError("smoothScatter() needs x and y that vary", f"'nbin' is 2 to {_MOST_BINS}.")
    spans = np.ptp(np.quantile(points, [0.05, 0.95], axis=1), axis=0)
    widths = np.where(spans > 0, spans, np.ptp(points, axis=1)) / 25
    grids = np.linspace(
        points.min(axis=1) - 1.5 * widths, points.max(axis=1) + 1.5 * widths, nbin
    ).T
    heights = plane_density(list(points), list(grids), widths)
    ramp = colramp or ctx.apply("colorRampPalette", _BLUES)
    assert isinstance(ramp, Function)
    colours = ctx.apply(ramp, 256)
    ctx.apply("image", *grids, heights**0.25, **{"col": colours, **titles, **dict(dots.items())})
    cells = tuple(np.searchsorted(grid, each) for grid, each in zip(grids, points, strict=True))
    ctx.apply("points", *points[:, np.argsort(heights[cells])[: max(nrpoints, 0)]], pch=".")
