"""Marks for the rows of a table, in the style that its columns give them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rlite.graphics import display
from rlite.graphics.colours import Packed
from rlite.graphics.display import THIN, LineEnd, Mark, Page, Panel, Rect, Scale
from rlite.graphics.geometry import barbs
from rlite.graphics.grammar.table import Column, Table, is_constant
from rlite.numerics.arrays import Floats

# Sizes are in millimetres. Widths of lines are too, but are drawn at three quarters of that.
POINTS_PER_MM = 72.27 / 25.4
LINE_POINTS = POINTS_PER_MM * THIN
_STROKE_PER_MM = 96 / 25.4 / 2
_SYMBOL_DIAMETER = 0.75
# A straight line that is to be bent is cut into at most so many pieces, and a long one into fewer.
_PIECES, _MOST_PIECES = 100, 2000


class Length(NamedTuple):
    """So many points, and a share of the panel."""

    points: float = 0.0
    share: float = 0.0

    def within(self, extent: float) -> float:
        return self.points + self.share * extent


class Arrow(NamedTuple):
    """The head of an arrow, and the ends that have one."""

    angle: float
    length: Length
    first: bool
    last: bool
    closed: bool


def _compact(column: Column) -> Column:
    """One value in place of many equal ones, which is far quicker to draw."""
    return column[:1] if is_constant(column) else column


def paint(table: Table, name: str, faded: bool = True) -> Packed:
    """A column of colours, with the rows' opacity in place of their own where it is given."""
    colours, alpha = _compact(table[name]), _compact(table["alpha"])
    if not faded or np.isnan(alpha).all():
        return colours
    opacity = np.rint(255 * np.clip(np.nan_to_num(alpha), 0, 1)).astype(np.uint32)
    keeps_own = np.isnan(alpha) | (colours & 0xFF == 0)
    return np.where(keeps_own, colours, colours & np.uint32(0xFFFFFF00) | opacity)


def _stroke(table: Table) -> tuple[Floats, list[str]]:
    widths = np.nan_to_num(_compact(table["linewidth"])).clip(0) * LINE_POINTS
    return widths, _compact(table["linetype"]).tolist()


def _on(scale: Scale, values: ArrayLike) -> Floats:
    """The values, in which an infinite one stands for the edge of the panel."""
    numbers = np.atleast_1d(np.asarray(values, dtype=np.float64))
    if not np.isinf(numbers).any():
        return numbers
    low, high = sorted(scale[:2])
    return np.nan_to_num(numbers, nan=np.nan, posinf=high, neginf=low)


class Projection(NamedTuple):
    """The data across and up a panel, and a function that bends them into the panel's units."""

    across: Scale
    up: Scale
    bend: Callable[[Floats, Floats], tuple[Floats, Floats]]


def _subdivided(values: Floats) -> Floats:
    pieces = int(np.clip(_MOST_PIECES // max(len(values), 1), 1, _PIECES))
    between = values[:-1, None] + np.outer(np.diff(values), np.arange(pieces) / pieces)
    between[:, 0] = values[:-1]
    return np.append(between, values[-1:])


def _each_row(table: Table, *columns: ArrayLike) -> Iterator[tuple[Table, list[float]]]:
    rows = np.column_stack(np.broadcast_arrays(table["colour"], *columns)[1:])
    for at, row in enumerate(rows.tolist()):
        yield {name: column[[at % len(column)]] for name, column in table.items()}, row


class Pen(NamedTuple):
    """Draws in a panel. If it is `flipped`, what is called x runs up the page."""

    page: Page
    panel: Panel
    flipped: bool = False
    clip: Rect | None = None
    end: LineEnd = "butt"
    projection: Projection | None = None

    @property
    def ranges(self) -> tuple[Scale, Scale]:
        across, up = self.projection[:2] if self.projection else self.panel[1:]
        return (up, across) if self.flipped else (across, up)

    def in_points(self) -> Pen:
        """A pen for the same panel that measures as the page does."""
        left, bottom, right, top = rect = self.panel.rect
        panel = Panel(rect, Scale(left, right), Scale(bottom, top))
        return self._replace(panel=panel, flipped=False, projection=None)

    def xy(self, x: ArrayLike, y: ArrayLike, joined: bool = False) -> tuple[Floats, Floats]:
        """Places in the panel's units, with more between them if the lines that join them bend."""
        places = _on(self.ranges[0], x), _on(self.ranges[1], y)
        across, up = places[::-1] if self.flipped else places
        if self.projection is None:
            return across, up
        if joined:
            across, up = _subdivided(across), _subdivided(up)
        with np.errstate(all="ignore"):
            return self.projection.bend(across, up)

    def page_xy(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        across, up = self.xy(x, y)
        return self.panel.page_x(across), self.panel.page_y(up)

    def add(self, mark: Mark) -> None:
        self.page.add(mark, self.panel, self.clip)

    def add_in_points(self, mark: Mark) -> None:
        self.page.add(mark, None, self.clip or self.panel.rect)

    def points(self, table: Table, x: ArrayLike, y: ArrayLike) -> None:
        stroke = np.nan_to_num(_compact(table["stroke"])).clip(0) * _STROKE_PER_MM
        size = (_compact(table["size"]).clip(0) * POINTS_PER_MM + stroke) * _SYMBOL_DIAMETER
        colour, fill, shape = paint(table, "colour"), paint(table, "fill"), _compact(table["shape"])
        self.add(display.Points(*self.xy(x, y), colour, size, shape, fill, stroke * THIN))

    def segments(
        self,
        table: Table,
        x0: ArrayLike,
        y0: ArrayLike,
        x1: ArrayLike,
        y1: ArrayLike,
        faded: bool = True,
    ) -> None:
        if self.projection:
            for row, ends in _each_row(table, x0, y0, x1, y1):
                self.line(row, ends[::2], ends[1::2], faded)
            return
        colour = paint(table, "colour", faded)
        self.add(
            display.Segments(*self.xy(x0, y0), *self.xy(x1, y1), colour, *_stroke(table), self.end)
        )

    def arrowheads(
        self, table: Table, arrow: Arrow, tail: tuple[Floats, Floats], tip: tuple[Floats, Floats]
    ) -> None:
        shafts, rect = (*self.page_xy(*tail), *self.page_xy(*tip)), self.panel.rect
        length = arrow.length.within(min(rect.width, rect.height))
        left, right = (barbs(shafts, length, side * arrow.angle) for side in (1, -1))
        colour, widths = paint(table, "colour"), _stroke(table)[0]
        if arrow.closed:
            gaps = np.full(len(left[0]), np.nan)
            x, y = (
                np.column_stack([left[2 + i], left[i], right[2 + i], gaps]).ravel() for i in (0, 1)
            )
            self.add_in_points(display.Polygons(x, y, colour, colour, widths))
        else:
            for side in left, right:
                self.add_in_points(display.Segments(*side, colour, widths))

    def line(self, table: Table, x: ArrayLike, y: ArrayLike, faded: bool = True) -> None:
        """One line, in the style of the first row."""
        widths, types = _stroke(table)
        colour = int(paint(table, "colour", faded)[0])
        if colour & 0xFF:
            corners = self.xy(x, y, joined=True)
            self.add(display.Lines(*corners, colour, float(widths[0]), types[0], self.end))

    def rectangles(
        self, table: Table, left: ArrayLike, bottom: ArrayLike, right: ArrayLike, top: ArrayLike
    ) -> None:
        if self.projection:
            for row, (x0, y0, x1, y1) in _each_row(table, left, bottom, right, top):
                self.polygon(row, [x0, x1, x1, x0, x0], [y0, y0, y1, y1, y0])
            return
        corners = (*self.xy(left, bottom), *self.xy(right, top))
        fill, border = paint(table, "fill"), paint(table, "colour", faded=False)
        self.add(display.Rectangles(*corners, fill, border, *_stroke(table)))

    def polygon(self, table: Table, x: ArrayLike, y: ArrayLike, outlined: bool = True) -> None:
        """One shape, in the style of the first row."""
        widths, types = _stroke(table)
        fill, border = paint(table, "fill")[:1], table["colour"][:1] if outlined else None
        self.add(display.Polygons(*self.xy(x, y, joined=True), fill, border, widths[:1], types[:1]))
