"""Charts made of many small plots: the scatterplot matrix and the conditioning plot."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from rlite.graphics.axes import (
    Axis,
    MarginText,
    Titles,
    draw_axis,
    draw_box,
    draw_margin_text,
    draw_titles,
)
from rlite.graphics.canvas import Canvas
from rlite.graphics.colours import pack
from rlite.graphics.fonts import Label, label_width, listed, plain_text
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

# Draws column x against column y in the current plot.
PanelPainter = Callable[[int, int], None]


class Pairs(NamedTuple):
    """A scatterplot matrix. A part with no painter is left empty."""

    columns: Sequence[Floats]
    labels: Sequence[Label]
    lower: PanelPainter | None
    upper: PanelPainter | None
    diagonal: PanelPainter | None = None
    label_height: float = 0.5
    label_cex: float | None = None
    label_font: int = 1
    first_row_on_top: bool = True
    gap: float = 1.0
    outer_margins: Sequence[float] | None = None
    title_line: float = 3.0


def draw_pairs(canvas: Canvas, style: Style, frame: Frame, pairs: Pairs) -> None:
    count = len(pairs.columns)
    x_limits = [frame.xlim or data_limits(each, "x", "x" in frame.log) for each in pairs.columns]
    y_limits = [frame.ylim or data_limits(each, "y", "y" in frame.log) for each in pairs.columns]
    with canvas.rearranged(describing=False) as layout:
        layout.divide(Grid.regular(count, count))
        layout.margins = Margins([pairs.gap / 2] * 4)
        layout.outer_margins = Margins(pairs.outer_margins or (4, 4, 6 if frame.main else 4, 4))
        rows = range(count) if pairs.first_row_on_top else reversed(range(count))
        for (from_top, row), column in product(enumerate(rows), range(count)):
            canvas.new_plot()
            set_window(canvas, style, x_limits[column], y_limits[row], frame.log)
            painter = pairs.lower if row > column else pairs.upper
            if row == column:
                painter = pairs.diagonal
            elif painter is None:
                continue
            draw_box(canvas, canvas.style._replace(bty=style.bty))
            for side in _sides_with_axes(pairs, from_top, column):
                draw_axis(canvas, style._replace(xpd=None), Axis(side))
            if painter is not None:
                painter(column, row)
            if row == column and pairs.labels:
                _draw_variable_name(canvas, pairs, row)
        if frame.main:
            layout.outer_margins = Margins(layout.outer_margins.points(layout.line), False)
            font = canvas.font(style, style.cex_main / layout.cex, style.font_main)
            title = MarginText(frame.main, font, style.col_main, 3, pairs.title_line, outer=True)
            draw_margin_text(canvas, style._replace(las=0), title)
    canvas.describe(f"Scatterplot matrix of {listed(pairs.labels) or f'{count} variables'}.")
    if frame.main:
        canvas.describe(f"Title: {plain_text(frame.main)}.")


def _sides_with_axes(pairs: Pairs, row: int, column: int) -> list[int]:
    """Axes alternate between opposite edges of the matrix, unless half of it is empty."""
    last = len(pairs.columns) - 1
    alternate = pairs.lower is not None and pairs.upper is not None
    wanted = {
        1: row == last and not (alternate and column % 2),
        2: column == 0 and not (alternate and row % 2 == 0),
        3: row == 0 and not (alternate and column % 2 == 0),
        4: column == last and not (alternate and row % 2),
    }
    return [side for side, is_wanted in wanted.items() if is_wanted]


def _draw_variable_name(canvas: Canvas, pairs: Pairs, index: int) -> None:
    panel, cex = canvas.panel, pairs.label_cex
    if cex is None:
        widest = max(label_width(label, canvas.font(canvas.style)) for label in pairs.labels)
        cex = min(2.0, max(0.5, 0.9 * panel.rect.width / max(widest, 1.0)))
    style = canvas.style.but(cex=cex, font=pairs.label_font)
    at = panel.x.value(0.5), panel.y.value(pairs.label_height)
    draw_text(canvas, style, *at, [pairs.labels[index]])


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
    rows, columns = shape
    limits = frame.xlim or data_limits(xy[0], "x"), frame.ylim or data_limits(xy[1], "y")
    slices = [givens[0].slice(index) for index in range(len(givens[0].intervals))]
    if len(givens) == 2:
        slices = [a & givens[1].slice(b) for b in range(rows) for a in slices]
    with canvas.rearranged(describing=False) as layout:
        layout.divide(_conditioning_grid(rows, columns, len(givens) * show_givens))
        layout.outer_margins, layout.margins = Margins((5, 5, 5, 5)), Margins([0.3] * 4)
        guides = canvas.style.but(col=pack("lightgray"))
        for index in range(rows * columns):
            canvas.new_plot()
            if index < len(slices):
                set_window(canvas, style, *limits)
                draw_verticals(canvas, guides, tick_values(canvas.panel.x))
                draw_horizontals(canvas, guides, tick_values(canvas.panel.y))
                painter(slices[index])
                draw_box(canvas, canvas.style)
                row, column = divmod(index, columns)
                for side, at_edge, turn in (1, row == 0, column), (2, column == 0, row):
                    if at_edge:
                        axis = Axis(side, labels=() if turn % 2 else None)
                        draw_axis(canvas, style._replace(xpd=None), axis)
        for side, given in zip((3, 4), givens if show_givens else (), strict=False):
            _draw_given(canvas, style._replace(xpd=None), given, side)
        titles = Titles(None, None, frame.xlab, frame.ylab)
        draw_titles(canvas, style.but(cex_lab=style.cex_lab / layout.cex), titles, outer=True)
    conditions = listed([given.title for given in givens])
    canvas.describe(f"Plots of {listed([frame.ylab or 'y'])} against {frame.xlab}. {conditions}.")


def _conditioning_grid(rows: int, columns: int, bars: int) -> Grid:
    count = rows * columns
    cells = np.arange(1, count + 1).reshape(rows, columns)[::-1]
    widths, heights = np.ones(columns), np.ones(rows)
    if bars >= 1:
        cells, heights = np.vstack([[count + 1] * columns, cells]), np.append(rows / 3, heights)
    if bars == 2:
        cells = np.column_stack([cells, [0] + [count + 2] * rows])
        widths = np.append(widths, columns / 3)
    return Grid(cells, widths, heights)


def _draw_given(canvas: Canvas, style: Style, given: Given, side: int) -> None:
    canvas.new_plot()
    low, high = given.intervals.T
    steps = np.arange(1.0, len(low) + 1)
    order = slice(None, None, 1 if side == 3 else -1)
    limits = [data_limits(given.intervals, "x"), (0.5, len(low) + 0.5)][order]
    set_window(canvas, style, limits[0], limits[1])
    edges = *[low, steps - 0.3][order], *[high, steps + 0.3][order]
    draw_rectangles(canvas, canvas.style, Paint("gray90"), *edges)
    if given.names:
        x, y = [(low + high) / 2, steps][order]
        draw_text(canvas, canvas.style.but(srt=90.0 * (side == 4)), x, y, given.names)
    else:
        draw_axis(canvas, style, Axis(side))
    draw_box(canvas, canvas.style)
    font = canvas.font(style, 1 / canvas.layout.cex)
    draw_margin_text(canvas, style, MarginText(given.title, font, style.col_lab, side, 3.0))
