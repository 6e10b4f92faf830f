"""Charts of parts of a whole: pies, mosaics and spine plots."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rlite.graphics.axes import Axis, draw_axis
from rlite.graphics.canvas import Canvas
from rlite.graphics.colours import pack
from rlite.graphics.display import Numbers, Rect
from rlite.graphics.fonts import Label
from rlite.graphics.frame import NO_TICKS, Frame, Ticker, fixed_ticks, framed
from rlite.graphics.primitives import (
    Paint,
    draw_polygons,
    draw_rectangles,
    draw_segments,
    draw_text,
)
from rlite.graphics.style import Style
from rlite.numerics.arrays import Floats, Indices

_MOSAIC_GAP = 0.1  # of a tile, shared among the gaps that divide it
_MOSAIC_LABEL_ROOM = 0.04
_SHADE_BREAKS = -4, -2, 0, 2, 4
_SHADES = {
    "<-4": "#FF0000", "-4:-2": "#FF8080", "-2:0": "white",
    "0:2": "white", "2:4": "#8080FF", ">4": "#0000FF",
}  # fmt: skip


class Pie(NamedTuple):
    sizes: Floats
    labels: Sequence[Label]
    radius: float = 0.8
    start_degrees: float = 0.0
    clockwise: bool = False
    edges: int = 200


def draw_pie(canvas: Canvas, style: Style, frame: Frame, pie: Pie, paint: Paint) -> None:
    turns = np.append(0, np.cumsum(pie.sizes)) / pie.sizes.sum()

    def rim(turn: Floats) -> np.typing.NDArray[np.complex128]:
        angle = (-2 if pie.clockwise else 2) * np.pi * turn + np.radians(pie.start_degrees)
        return np.asarray(pie.radius * np.exp(1j * angle))

    slices = [
        np.append(rim(np.linspace(a, b, max(2, int(pie.edges * (b - a))))), [0, np.nan])
        for a, b in pairwise(turns)
    ]
    outline, middle = np.concatenate(slices), rim((turns[1:] + turns[:-1]) / 2)
    frame = frame._replace(asp=1.0, axes=False, x_ticker=NO_TICKS, y_ticker=NO_TICKS)
    with framed(canvas, style, frame, (-1, 1), (-1, 1), "Pie chart"):
        draw_polygons(canvas, style, paint, outline.real, outline.imag)
        plain = style._replace(col=canvas.style.col, lty=canvas.style.lty, xpd=True)
        for point, label in zip(middle.tolist(), pie.labels, strict=False):
            if label:
                x, y = point.real, point.imag
                draw_segments(canvas, plain, x, y, 1.05 * x, 1.05 * y)
                draw_text(canvas, plain, 1.1 * x, 1.1 * y, [label], (float(x < 0), 0.5))
        canvas.describe_labels("Slices", pie.labels)


def _intervals(counts: Floats, gap: float) -> tuple[Floats, Floats]:
    """Starts and stops that share the unit interval in proportion to counts, `gap` apart."""
    shares = counts / counts.sum() if counts.sum() > 0 else np.full(len(counts), 1 / len(counts))
    sizes = shares * (1 - gap * (len(counts) - 1))
    stops = np.cumsum(sizes + gap) - gap
    return stops - sizes, stops


def _split(tile: Rect, counts: Floats, depth: int) -> list[Rect]:
    """A tile divided by the first dimension of `counts`: across at even depths, down at odd."""
    totals = counts.reshape(len(counts), -1).sum(axis=1)
    gap = _MOSAIC_GAP / max(len(totals) - 1, 2) / (2 if depth < 2 else 1)
    spans = zip(*_intervals(totals, gap), strict=True)
    if depth % 2:
        return [tile.part(0, 1, 1 - stop, 1 - start) for start, stop in spans]
    return [tile.part(start, stop, 0, 1) for start, stop in spans]


def draw_mosaic(
    canvas: Canvas,
    style: Style,
    frame: Frame,
    counts: Floats,
    levels: Sequence[Sequence[Label]],
    paint: Paint,
    residuals: Floats | None = None,
) -> None:
    """A tile for each cell of a table, as large as its count, and shaded by any residual."""
    frame = frame._replace(axes=False, x_ticker=NO_TICKS, y_ticker=NO_TICKS)
    room = _MOSAIC_LABEL_ROOM
    style = style.but(xaxs="i", yaxs="i", mgp=(1.0, 1.0, 0.0), xpd=True)
    with framed(canvas, style, frame, (0, 1), (0, 1), "Mosaic plot"):
        left, top = room * (counts.ndim // 2), 1 - room * ((counts.ndim + 1) // 2)
        cells = [(Rect(left, 0.0, 1.0 if residuals is None else 0.8, top), counts)]
        text = style.but(col=canvas.style.col, cex=style.cex_axis)
        for depth, labels in enumerate(levels):
            cells = [
                pair
                for tile, table in cells
                for pair in zip(_split(tile, table, depth), table, strict=True)
            ]
            # The tiles along the top or the left edge carry the labels.
            along = (0 if (at - depth) % 2 else slice(None) for at in range(depth + 1))
            outer = np.array([tile for tile, _ in cells]).reshape(*counts.shape[: depth + 1], 4)
            edges = outer[tuple(along)].reshape(-1, 4).T
            out = room * (depth // 2 + 0.5)
            if depth % 2:
                turned = text.but(srt=0.0 if style.las in (1, 2) else 90.0)
                draw_text(canvas, turned, out, (edges[1] + edges[3]) / 2, labels)
            else:
                turned = text.but(srt=90.0 if style.las in (2, 3) else 0.0)
                draw_text(canvas, turned, (edges[0] + edges[2]) / 2, 1 - out, labels)
        tiles = np.array([tile for tile, _ in cells]).T
        if residuals is None:
            draw_rectangles(canvas, style, paint, *tiles)
        else:
            _draw_shaded(canvas, style, np.searchsorted(_SHADE_BREAKS, residuals.ravel()), *tiles)
            _draw_shade_key(canvas, text, top)


def _draw_shaded(canvas: Canvas, style: Style, shades: Indices, *edges: Numbers) -> None:
    borders = tuple(np.where(shades < len(_SHADES) / 2, "dashed", "solid").tolist())
    draw_rectangles(
        canvas, style.but(lty=borders), Paint(pack(list(_SHADES.values()))[shades]), *edges
    )


def _draw_shade_key(canvas: Canvas, text: Style, top: float) -> None:
    tops, turned = np.linspace(0.35, top, len(_SHADES)), text.but(srt=90.0)
    _draw_shaded(canvas, text, np.arange(len(_SHADES)), 0.875, tops - 0.095, 0.935, tops)
    draw_text(canvas, turned, 0.96, tops - 0.05, list(_SHADES))
    draw_text(canvas, turned.but(cex=1.0), 0.915, 0.0, ["Standardized\nResiduals:"], (0.0, 0.5))


def draw_spines(
    canvas: Canvas,
    style: Style,
    frame: Frame,
    counts: Floats,
    levels: tuple[Sequence[Label], Sequence[Label]],
    paint: Paint,
) -> None:
    """The shares of the columns of a table within each row, as bars as wide as the row's total.

    With one more label than there are rows, the rows are bins and the labels are their breaks.
    """
    rows, columns = counts.shape
    is_binned = len(levels[0]) > rows
    left, right = _intervals(counts.sum(axis=1), 0.0 if is_binned else min(0.02, 0.5 / rows))
    spans = [_intervals(row[::-1], 0.0) for row in counts]
    bottom, top = (np.concatenate(ends) for ends in zip(*spans, strict=True))
    x_ticker: Ticker = fixed_ticks(np.append(left, 1), levels[0]) if is_binned else NO_TICKS
    frame = frame._replace(box=False, x_ticker=x_ticker, y_ticker=NO_TICKS)
    with framed(canvas, style.but(xaxs="i", yaxs="i"), frame, (0, 1), (0, 1), "Spine plot"):
        edges = np.repeat(left, columns), bottom, np.repeat(right, columns), top
        fills = np.resize(pack(paint.fill), columns)
        draw_rectangles(canvas, style.but(xpd=True), paint._replace(fill=fills), *edges)
        if frame.axes:
            middles = np.linspace(0, 1, 2 * columns + 1)[1::2]
            draw_axis(canvas, style, Axis(2, middles, levels[1][::-1], lty="blank"))
            draw_axis(canvas, style, Axis(4))
            if not is_binned:
                draw_axis(canvas, style, Axis(1, (left + right) / 2, levels[0], lty="blank"))
