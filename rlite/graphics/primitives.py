"""What R's low-level plotting functions draw inside a plot, in the units of its data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlite.errors import RError, warn
from rlite.graphics import geometry
from rlite.graphics.canvas import Canvas
from rlite.graphics.colours import Colours, pack
from rlite.graphics.display import (
    POINTS_PER_INCH,
    Lines,
    Numbers,
    Points,
    Polygons,
    Rectangles,
    Segments,
    Texts,
    floats,
    recycled,
)
from rlite.graphics.fonts import LINE_HEIGHT, Font, Label, label_width
from rlite.graphics.style import Style
from rlite.graphics.symbols import SYMBOL_SIZE
from rlite.numerics.arrays import Floats, Indices

PLOT_TYPES = "plbcohsSn"
_MOST_MOVED_LABELS = 10
# Below, left, above and right of a point: the direction, then the justification.
_POSITIONS = np.array([[0, -1, 0.5, 1], [-1, 0, 1, 0.4], [0, 1, 0.5, 0], [1, 0, 0, 0.4]])


class Paint(NamedTuple):
    """The inside and the border of shapes. With a `density`, in lines an inch, they are hatched."""

    fill: Colours = None
    border: Colours = "black"
    density: Floats | None = None
    angle: Numbers = 45.0


def draw_xy(canvas: Canvas, style: Style, x: Floats, y: Floats, kind: str = "p") -> None:
    """Points, lines or both, as R's `type` says."""
    if len(kind) != 1 or kind not in PLOT_TYPES:
        raise RError(f"invalid plot type '{kind}'", f"The types are {', '.join(PLOT_TYPES)}.")
    panel = canvas.panel
    if kind in "lo":
        draw_lines(canvas, style, x, y)
    elif kind in "sS":
        draw_lines(canvas, style, *geometry.staircase(x, y, across_first=kind == "s"))
    elif kind in "bc":
        gap = LINE_HEIGHT * canvas.layout.font_size / 2
        links = geometry.shortened_links(panel.page_x(x), panel.page_y(y), gap)
        canvas.add_in_points(_segments(style.series(0), *links), style)
    elif kind == "h":
        draw_segments(canvas, style, x, panel.y.limits()[0] if panel.y.log else 0.0, x, y)
    if kind in "pbo":
        draw_points(canvas, style, x, y)


def draw_points(canvas: Canvas, style: Style, x: Numbers, y: Numbers) -> None:
    size = SYMBOL_SIZE * canvas.layout.font_size * style.cex
    canvas.add(Points(x, y, style.col, size, style.pch, style.bg, style.widths), style)


def draw_lines(canvas: Canvas, style: Style, x: Numbers, y: Numbers) -> None:
    colour, width = int(style.col[0]), float(style.widths[0])
    canvas.add(Lines(x, y, colour, width, style.lty[0], style.lend, style.ljoin), style)


def _segments(style: Style, x0: Numbers, y0: Numbers, x1: Numbers, y1: Numbers) -> Segments:
    return Segments(x0, y0, x1, y1, style.col, style.widths, style.lty, style.lend)


def draw_segments(
    canvas: Canvas, style: Style, x0: Numbers, y0: Numbers, x1: Numbers, y1: Numbers
) -> None:
    canvas.add(_segments(style, x0, y0, x1, y1), style)


def draw_arrows(
    canvas: Canvas, style: Style, ends: Sequence[Numbers], inches: float, angle: float, code: int
) -> None:
    """Segments with heads at the start (code 1), at the end (2) or at both (3)."""
    draw_segments(canvas, style, *ends)
    x0, y0, x1, y1 = recycled(*ends)
    page_x, page_y = canvas.panel.page_x, canvas.panel.page_y
    start, end = (page_x(x0), page_y(y0)), (page_x(x1), page_y(y1))
    if inches > 0 and code and np.any((x0 == x1) & (y0 == y1)):
        warn("zero-length arrow is of indeterminate angle and so skipped")
    for head, shafts in (1, (*end, *start)), (2, (*start, *end)):
        for side in (angle, -angle) if code & head else ():
            barbs = geometry.barbs(shafts, inches * POINTS_PER_INCH, side)
            canvas.add_in_points(_segments(style, *barbs), style)


def _reach(canvas: Canvas, style: Style) -> tuple[Floats, Floats]:
    """The data at the edges of what can be seen."""
    clip, panel = canvas.clip(style), canvas.panel
    return panel.data_x([clip.left, clip.right]), panel.data_y([clip.bottom, clip.top])


def draw_horizontals(canvas: Canvas, style: Style, y: Numbers) -> None:
    left, right = _reach(canvas, style)[0]
    draw_segments(canvas, style, left, y, right, y)


def draw_verticals(canvas: Canvas, style: Style, x: Numbers) -> None:
    bottom, top = _reach(canvas, style)[1]
    draw_segments(canvas, style, x, bottom, x, top)


def draw_straight_line(
    canvas: Canvas, style: Style, intercept: float, slope: float, untransformed: bool = False
) -> None:
    """A line across the plot, which on log axes relates the logarithms unless `untransformed`."""
    x_scale, y_scale = canvas.panel.x, canvas.panel.y
    x = _reach(canvas, style)[0]
    if untransformed and (x_scale.log or y_scale.log):
        x = x_scale.value(np.interp(np.linspace(0, 1, 101), [0, 1], x_scale.fraction(x)))
        draw_lines(canvas, style, x, intercept + slope * x)
        return
    y = intercept + slope * (np.log10(x) if x_scale.log else x)
    draw_lines(canvas, style, x, 10.0 ** np.clip(y, -300, 300) if y_scale.log else y)


def draw_rectangles(canvas: Canvas, style: Style, paint: Paint, *edges: Numbers) -> None:
    """Rectangles with left, bottom, right and top edges."""
    left, bottom, right, top = recycled(*edges)
    if paint.density is not None:
        gaps = np.full(len(left), np.nan)
        x = np.column_stack([left, right, right, left, gaps]).ravel()
        y = np.column_stack([bottom, bottom, top, top, gaps]).ravel()
        draw_polygons(canvas, style, paint, x, y)
        return
    mark = Rectangles(left, bottom, right, top, paint.fill, paint.border, style.widths, style.lty)
    canvas.add(mark, style)


def draw_polygons(canvas: Canvas, style: Style, paint: Paint, x: Floats, y: Floats) -> None:
    fills = pack(paint.fill)
    if paint.density is not None:
        page_x, page_y = canvas.panel.page_x(x), canvas.panel.page_y(y)
        shapes = geometry.finite_runs(page_x, page_y)
        count = len(shapes)
        density, angles = np.resize(paint.density, count), np.resize(floats(paint.angle), count)
        inks = np.resize(style.col if paint.fill is None else fills, count)
        for at in np.flatnonzero((density > 0) & np.isfinite(angles)).tolist():
            spacing = POINTS_PER_INCH / density[at]
            lines = geometry.hatching(page_x[shapes[at]], page_y[shapes[at]], spacing, angles[at])
            canvas.add_in_points(_segments(style.series(at).but(col=inks[at]), *lines), style)
        fills = np.where(density >= 0, pack(None), np.resize(fills, count))
    canvas.add(Polygons(x, y, fills, paint.border, style.widths, style.lty), style)


def fonts_of(canvas: Canvas, style: Style) -> list[Font]:
    """The fonts for `cex` and `font`, recycled against each other."""
    count = int(np.lcm(len(style.cex), len(style.font)))
    count = min(count, max(len(style.cex), len(style.font), 1000))
    pairs = zip(np.resize(style.cex, count).tolist(), np.resize(style.font, count), strict=True)
    return [canvas.font(style, cex, face) for cex, face in pairs]


def draw_text(
    canvas: Canvas,
    style: Style,
    x: Numbers,
    y: Numbers,
    labels: Sequence[Label],
    adj: tuple[float, float] = (0.5, 0.5),
) -> None:
    canvas.add(Texts(x, y, labels, style.col, fonts_of(canvas, style), *adj, style.srt), style)


def draw_text_beside(
    canvas: Canvas,
    style: Style,
    x: Floats,
    y: Floats,
    labels: Sequence[Label],
    positions: Indices,
    offset: float = 0.5,
) -> None:
    """Labels below (1), left of (2), above (3) or right of (4) points, `offset` lines away."""
    dx, dy, hjust, vjust = _POSITIONS[np.resize(positions, len(x)) - 1].T
    distance = offset * LINE_HEIGHT * canvas.layout.font_size
    x, y = canvas.panel.page_x(x) + dx * distance, canvas.panel.page_y(y) + dy * distance
    fonts = fonts_of(canvas, style)
    canvas.add_in_points(Texts(x, y, labels, style.col, fonts, hjust, vjust, style.srt), style)


def heights_apart(
    canvas: Canvas, style: Style, x: Floats, y: Floats, labels: Sequence[Label], sides: Indices
) -> Floats:
    """Heights at which labels do not cover one another: a later one moves down a line."""
    panel, font = canvas.panel, fonts_of(canvas, style)[0]
    widths = floats([label_width(label, font) for label in labels])
    left = panel.page_x(x) - widths * np.select([sides == 2, sides == 4], [1, 0], 0.5)
    heights = panel.page_y(y)
    for index in range(1, min(len(labels), _MOST_MOVED_LABELS)):
        beside = (left < left[index] + widths[index]) & (left[index] < left + widths)
        for other in np.sort(heights[:index][beside[:index]])[::-1]:
            if abs(other - heights[index]) < 0.9 * font.size:
                heights[index] = other - 0.9 * font.size
    return panel.data_y(heights)
