"""Bar charts and histograms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.graphics.axes import Axis, draw_axis
from rlite.graphics.canvas import Canvas
from rlite.graphics.fonts import Label
from rlite.graphics.frame import NO_TICKS, Frame, framed
from rlite.graphics.primitives import Paint, draw_rectangles, draw_text
from rlite.graphics.style import Style
from rlite.numerics.arrays import Floats


class Bars(NamedTuple):
    """Bars with a column of `heights` each, stacked, or a group of bars for each column."""

    heights: Floats
    widths: Floats
    # The gap before each bar, in mean widths.
    gaps: Floats
    beside: bool = False
    horizontal: bool = False
    offsets: Floats = np.zeros(1)

    def edges(self) -> tuple[Floats, Floats]:
        count = self.heights.size if self.beside else self.heights.shape[1]
        widths = np.resize(self.widths, count)
        far = np.cumsum(np.resize(self.gaps, count) * self.widths.mean() + widths)
        return far - widths, far

    def midpoints(self) -> Floats:
        near, far = self.edges()
        return (near + far) / 2


class BarNames(NamedTuple):
    """A label for each bar or each group, and how to draw them."""

    labels: Sequence[Label]
    cex: float
    lty: str = "blank"


def draw_bars(
    canvas: Canvas, style: Style, frame: Frame, bars: Bars, paint: Paint, names: BarNames | None
) -> None:
    near, far = bars.edges()
    offsets = np.resize(bars.offsets, len(near))
    is_log = ("x" if bars.horizontal else "y") in frame.log
    tops = bars.heights.ravel("F")[None, :] if bars.beside else np.cumsum(bars.heights, axis=0)
    if is_log and np.any(tops + offsets <= 0):
        raise RError("log scale error: at least one 'height + offset' value <= 0")
    floor = 0.9 * np.nanmin(tops) if is_log else 0.0
    if is_log and (limits := frame.xlim if bars.horizontal else frame.ylim):
        floor = limits[0]
    levels = np.vstack([np.full(len(near), floor), tops]) + offsets
    # The axis starts a little behind the bars.
    reach = levels if is_log else np.append(levels, offsets - 0.01 * tops)
    low, high = levels[:-1].ravel("F"), levels[1:].ravel("F")
    near, far = np.repeat(near, len(tops)), np.repeat(far, len(tops))
    along, edges = np.append(near, far), (near, low, far, high)
    frame = frame._replace(box=False)
    if bars.horizontal:
        frame, style = frame._replace(y_ticker=NO_TICKS), style._replace(xaxs="i")
        x, y, edges = reach, along, (low, near, high, far)
    else:
        frame, style = frame._replace(x_ticker=NO_TICKS), style._replace(yaxs="i")
        x, y = along, reach
    with framed(canvas, style, frame, x, y, "Bar chart"):
        draw_rectangles(canvas, canvas.style._replace(xpd=style.xpd), paint, *edges)
        if names is not None:
            _draw_names(canvas, style, bars, names)


def _draw_names(canvas: Canvas, style: Style, bars: Bars, names: BarNames) -> None:
    at, groups = bars.midpoints(), bars.heights.shape[1]
    if len(names.labels) == groups:
        at = at.reshape(groups, -1).mean(axis=1)
    elif len(names.labels) != len(at):
        raise RError(
            "incorrect number of names", f"There are {len(names.labels)} for {len(at)} bars."
        )
    axis = Axis(2 if bars.horizontal else 1, at, names.labels, lty=names.lty)
    draw_axis(canvas, style._replace(cex_axis=names.cex), axis)
    canvas.describe_labels("Bars", names.labels)


def draw_histogram(
    canvas: Canvas,
    style: Style,
    frame: Frame,
    breaks: Floats,
    heights: Floats,
    paint: Paint,
    labels: Sequence[Label] = (),
) -> None:
    plain = canvas.style._replace(lty=style.lty)
    with framed(canvas, style, frame._replace(box=False), breaks, [0, *heights], "Histogram"):
        draw_rectangles(canvas, plain, paint, breaks[:-1], 0.0, breaks[1:], heights)
        if labels:
            midpoints = (breaks[1:] + breaks[:-1]) / 2
            draw_text(canvas, plain.but(xpd=True), midpoints, heights, labels, (0.5, -0.5))
