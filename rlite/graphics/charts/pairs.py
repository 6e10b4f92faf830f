"""The scatterplot matrix."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from rlite.graphics.axes import (
    Axis,
    MarginText,
    draw_axis,
    draw_box,
    draw_margin_text,
)
from rlite.graphics.canvas import Canvas
from rlite.graphics.fonts import Label, label_width, listed, plain_text
from rlite.graphics.frame import Frame, data_limits, set_window
from rlite.graphics.layout import Grid, Margins
from rlite.graphics.primitives import (
    draw_text,
)
from rlite.graphics.style import Style
from rlite.numerics.arrays import Floats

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
