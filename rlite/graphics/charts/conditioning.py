"""The conditioning plot: a scatterplot for each slice of one or two further variables."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from rlite.graphics.axes import (
    Axis,
    MarginText,
    draw_axis,
    draw_box,
    draw_margin_text,
)
from rlite.graphics.canvas import Canvas
from rlite.graphics.colours import pack
from rlite.graphics.fonts import Label, listed
from rlite.graphics.frame import Frame, data_limits, set_window
from rlite.graphics.layout import Grid, Margins
from rlite.graphics.primitives import (
    Paint,
    draw_horizontals,
    draw_rectangles,
    draw_text,
    draw_verticals,
)
from rlite.graphics.style import Style
from rlite.graphics.ticks import tick_values
from rlite.numerics.arrays import Floats, Mask


class Given(NamedTuple):
    """A conditioning variable: one row of `intervals` for each slice, named if it is a factor."""

    title: Label
    values: Floats
    intervals: Floats
    names: Sequence[Label] = ()

    def slice(self, index: int) -> Mask:
        low, high = self.intervals[index]
        return np.asarray((self.values >= low) & (self.values <= high))


def overlapping_intervals(x: Floats, number: int, overlap: float) -> Floats:
    """Intervals with equal counts, each sharing a fraction of its values with the next."""
    x = np.sort(x[~np.isnan(x)])
    size = len(x) / (number * (1 - overlap) + overlap)
    starts = np.arange(number) * (1 - overlap) * size
    ranks = np.rint(np.column_stack([starts + 1, starts + size])).astype(np.intp)
    intervals = np.unique(x[np.clip(ranks, 1, len(x)) - 1], axis=0)
    steps = np.diff(np.unique(x))
    return np.asarray(intervals + np.array([-0.5, 0.5]) * (steps.min() if len(steps) else 0.0))


def draw_conditioned(
    canvas: Canvas,
    style: Style,
    frame: Frame,
    xy: tuple[Floats, Floats],
    givens: Sequence[Given],
    shape: tuple[int, int],
    painter: Callable[[Mask], None],
    show_givens: bool = True,
) -> None:
    """A panel for each slice of one or two variables, from the lower left, with bars for them."""
    (rows, columns), is_single = shape, len(givens) == 1
    limits = frame.xlim or data_limits(xy[0], "x"), frame.ylim or data_limits(xy[1], "y")
    slices = [givens[0].slice(index) for index in range(len(givens[0].intervals))]
    if not is_single:
        slices = [a & givens[1].slice(b) for b in range(rows) for a in slices]
    with canvas.rearranged(describing=False) as layout:
        layout.divide(_grid(rows, columns, len(givens) * show_givens))
        top = 4 if givens[0].names and show_givens else 5
        layout.outer_margins = Margins((5, 5 + is_single, top, 4))
        layout.margins = Margins([0.5 * is_single, 0] * 2)
        for index in range(rows * columns):
            canvas.new_plot()
            if index < len(slices):
                set_window(canvas, style, *limits)
                _draw_grid(canvas)
                painter(slices[index])
                draw_box(canvas, canvas.style)
                for side in _sides_with_axes(index, len(slices), rows, columns):
                    draw_axis(canvas, style._replace(xpd=None), Axis(side))
        for side, given in zip((3, 4), givens if show_givens else (), strict=False):
            layout.margins = Margins(
                (3 + 0.5 * is_single, 0, 0.5 * is_single, 0) if side == 3 else (0, 3, 0, 0)
            )
            _draw_given(canvas, style._replace(xpd=None), given, side)
        font = canvas.font(style, style.cex_lab / layout.cex)
        for side, label, count, bars in (1, frame.xlab, columns, 2), (2, frame.ylab, rows, 1):
            middle = count / (count + (show_givens and len(givens) >= bars)) / 2
            title = MarginText(label or "", font, style.col_lab, side, 3.5, outer=True, at=middle)
            draw_margin_text(canvas, style._replace(las=0), title)
    conditions = listed([given.title for given in givens])
    canvas.describe(f"Plots of {listed([frame.ylab or 'y'])} against {frame.xlab}. {conditions}.")


def _draw_grid(canvas: Canvas) -> None:
    guides = canvas.style.but(col=pack("lightgray"))
    draw_verticals(canvas, guides, tick_values(canvas.panel.x))
    draw_horizontals(canvas, guides, tick_values(canvas.panel.y))


def _sides_with_axes(index: int, count: int, rows: int, columns: int) -> list[int]:
    """Axes alternate between opposite edges of the panels."""
    row, column = divmod(index, columns)
    from_top = rows - 1 - row
    wanted = {
        1: row == 0 and column % 2 == 1,
        2: column == 0 and from_top % 2 == (rows > 1),
        3: index + columns >= count and column % 2 == 0,
        4: (column == columns - 1 or index == count - 1) and from_top % 2 != (rows > 1),
    }
    return [side for side, is_wanted in wanted.items() if is_wanted]


def _grid(rows: int, columns: int, bars: int) -> Grid:
    count = rows * columns
    cells = np.arange(1, count + 1).reshape(rows, columns)[::-1]
    if bars >= 1:
        cells = np.vstack([[count + 1] * columns, cells])
    if bars == 2:
        cells = np.column_stack([cells, [0] + [count + 2] * rows])
    return Grid(cells, np.ones(cells.shape[1]), np.ones(cells.shape[0]))


def _draw_given(canvas: Canvas, style: Style, given: Given, side: int) -> None:
    canvas.new_plot()
    low, high = given.intervals.T
    steps, room = np.arange(1.0, len(low) + 1), 0.03 * np.ptp(given.intervals)
    order = slice(None, None, 1 if side == 3 else -1)
    limits = [(low.min() + room, high.max() - room), (0.5, len(low) + 0.5)][order]
    set_window(canvas, style, limits[0], limits[1])
    edges = *[low, steps - 0.3][order], *[high, steps + 0.3][order]
    draw_rectangles(canvas, canvas.style, Paint("gray95" if given.names else "gray80"), *edges)
    if given.names:
        x, y = [(low + high) / 2, steps][order]
        draw_text(canvas, canvas.style.but(srt=90.0 * (side == 4)), x, y, given.names)
    else:
        draw_axis(canvas, style, Axis(side))
        draw_axis(canvas, style, Axis(side - 2, labels=()))
    draw_box(canvas, canvas.style)
    font, line = canvas.font(style, 1 / canvas.layout.cex), 2.0 if given.names else 3.0
    draw_margin_text(canvas, style, MarginText(given.title, font, style.col_lab, side, line))
