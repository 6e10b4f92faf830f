"""The key to a plot's symbols, lines and fills, laid out in units of a character."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlite.graphics.canvas import Canvas
from rlite.graphics.colours import Colours
from rlite.graphics.display import Rect
from rlite.graphics.fonts import LINE_HEIGHT, Label, label_height, label_width
from rlite.graphics.primitives import Paint, draw_points, draw_rectangles, draw_segments, draw_text
from rlite.graphics.style import Style
from rlite.numerics.arrays import Floats

# Where each keyword puts a legend, as fractions of the plot's width and height.
CORNERS = {
    "bottomright": (1.0, 0.0),
    "bottom": (0.5, 0.0),
    "bottomleft": (0.0, 0.0),
    "left": (0.0, 0.5),
    "topleft": (0.0, 1.0),
    "top": (0.5, 1.0),
    "topright": (1.0, 1.0),
    "right": (1.0, 0.5),
    "center": (0.5, 0.5),
}
_CHARACTER_WIDTH = 0.9  # of the font size
_SWATCH_WIDTH, _SWATCH_HEIGHT = 0.8, 0.5
_MERGED_SHIFT = 0.7


class Legend(NamedTuple):
    """What a legend shows. Each style is that of one part; a part without one is left out."""

    labels: Sequence[Label]
    text: Style
    points: Style | None = None
    lines: Style | None = None
    swatches: Paint | None = None
    box: Style | None = None
    background: Colours = "white"
    title: Label | None = None
    title_style: Style | None = None
    title_adj: float = 0.5
    columns: int = 1
    # Whether a symbol sits on its line rather than after it.
    merge: bool = True
    line_length: float = 2.0
    x_spacing: float = 1.0
    y_spacing: float = 1.0
    adj: tuple[float, float] = (0.0, 0.5)
    text_width: float | None = None


class LegendLayout(NamedTuple):
    """A legend's box and the anchor of each label, on the page."""

    rect: Rect
    x: Floats
    y: Floats

    def moved_to(self, x: float, y: float, xjust: float, yjust: float) -> LegendLayout:
        """With the point so far across and up its box at (x, y)."""
        anchor = self.rect.part(xjust, 1, yjust, 1)
        dx, dy = x - anchor.left, y - anchor.bottom
        return LegendLayout(self.rect.inset(dy, dx, -dy, -dx), self.x + dx, self.y + dy)

    def in_corner(self, plot: Rect, corner: str, inset: tuple[float, float]) -> LegendLayout:
        across, up = CORNERS[corner]
        x, y = across + inset[0] * (1 - 2 * across), up + inset[1] * (1 - 2 * up)
        anchor = plot.part(x, 1, y, 1)
        return self.moved_to(anchor.left, anchor.bottom, across, up)


def _units(canvas: Canvas, legend: Legend) -> tuple[float, float]:
    size = canvas.layout.font_size * float(legend.text.cex[0])
    return _CHARACTER_WIDTH * size, LINE_HEIGHT * size


def _key_width(legend: Legend) -> float:
    """The characters between the first symbol of an entry and its label."""
    width = legend.x_spacing + (_SWATCH_WIDTH if legend.swatches else 0.0)
    if legend.lines is not None:
        width += legend.line_length - (_MERGED_SHIFT if legend.points and legend.merge else 0.0)
    return width


def lay_out_legend(canvas: Canvas, legend: Legend) -> LegendLayout:
    """The layout of a legend whose top left corner is the origin."""
    character, line = _units(canvas, legend)
    font = canvas.font(legend.text, float(legend.text.cex[0]), legend.text.font[0])
    text_width = legend.text_width or max(label_width(label, font) for label in legend.labels)
    row_height = max(line, *(label_height(label, font) for label in legend.labels))
    row_height += (legend.y_spacing - 1) * line
    rows = -(-len(legend.labels) // legend.columns)
    column_width = text_width + (_key_width(legend) + 1) * character
    width, indent, heading = legend.columns * column_width + character / 2, 0.0, 0.0
    if legend.title is not None:
        style = legend.title_style or legend.text
        title_font = canvas.font(style, float(style.cex[0]), style.font[0])
        indent = max(0.0, label_width(legend.title, title_font) + character / 2 - width) / 2
        heading = max(row_height, label_height(legend.title, title_font) + line / 3)
    column, row = np.divmod(np.arange(len(legend.labels)), rows)
    x = indent + column * column_width + (_key_width(legend) + 1) * character
    y = -heading - line / 2 - (row + 0.5) * row_height
    height = heading + line + rows * row_height
    return LegendLayout(Rect(0.0, -height, width + 2 * indent, 0.0), x, y)


def draw_legend(canvas: Canvas, legend: Legend, layout: LegendLayout) -> None:
    character, line = _units(canvas, legend)
    data_x, data_y, rect = canvas.panel.data_x, canvas.panel.data_y, layout.rect
    if legend.box is not None:
        edges = data_x(rect.left), data_y(rect.bottom), data_x(rect.right), data_y(rect.top)
        draw_rectangles(canvas, legend.box, Paint(legend.background, legend.box.col), *edges)
    x, y = layout.x - _key_width(legend) * character, data_y(layout.y)
    if legend.swatches is not None:
        bottom, top = (data_y(layout.y + side * _SWATCH_HEIGHT * line / 2) for side in (-1, 1))
        left, x = x, x + _SWATCH_WIDTH * character
        style = canvas.style._replace(xpd=legend.text.xpd)
        draw_rectangles(canvas, style, legend.swatches, data_x(left), bottom, data_x(x), top)
    if legend.lines is not None:
        end = layout.x - legend.x_spacing * character
        start = end - legend.line_length * character
        draw_segments(canvas, legend.lines, data_x(start), y, data_x(end), y)
        x = (start + end) / 2 if legend.merge else end
    if legend.points is not None:
        draw_points(canvas, legend.points, data_x(x), y)
    if legend.title is not None:
        at = data_x(rect.part(legend.title_adj, 1, 0, 1).left), data_y(rect.top - line / 2)
        style = legend.title_style or legend.text
        draw_text(canvas, style, *at, [legend.title], (legend.title_adj, 1.0))
    draw_text(canvas, legend.text, data_x(layout.x), y, legend.labels, legend.adj)
    canvas.describe_labels("Legend", legend.labels)
