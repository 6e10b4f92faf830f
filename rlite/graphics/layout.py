"""R's division of a page: outer margins, a grid of figures, and margins around each plot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.graphics.display import Rect
from rlite.graphics.fonts import LINE_HEIGHT
from rlite.numerics.arrays import Floats, Indices

# Left, right, bottom and top, as fractions of an enclosing rectangle.
Fractions = tuple[float, float, float, float]


class Margins(NamedTuple):
    """The bottom, left, top and right margins, in lines of text or in points."""

    sizes: Sequence[float]
    in_lines: bool = True

    def points(self, line: float) -> list[float]:
        return [size * line if self.in_lines else size for size in self.sizes]


class Grid(NamedTuple):
    """Which figure, counted from 1, covers each cell, and the relative sizes of the cells."""

    cells: Indices
    widths: Floats
    heights: Floats
    # Whether a unit of width is as long as a unit of height.
    respect: bool = False

    @staticmethod
    def regular(rows: int, columns: int, by_row: bool = True) -> Grid:
        cells = np.arange(1, rows * columns + 1).reshape(
            (rows, columns), order="C" if by_row else "F"
        )
        return Grid(cells, np.ones(columns), np.ones(rows))

    @property
    def figures(self) -> int:
        return int(self.cells.max())

    def rect_of(self, figure: int, area: Rect) -> Rect:
        if self.respect:
            unit = min(area.width / self.widths.sum(), area.height / self.heights.sum())
            area = _centred(area, unit * self.widths.sum(), unit * self.heights.sum())
        rows, columns = np.nonzero(self.cells == figure)
        across = (np.append(0, np.cumsum(self.widths)) / self.widths.sum()).tolist()
        up = (1 - np.append(0, np.cumsum(self.heights)) / self.heights.sum()).tolist()
        left, right = across[columns.min()], across[columns.max() + 1]
        return area.part(left, right, up[rows.max() + 1], up[rows.min()])


def _centred(area: Rect, width: float, height: float) -> Rect:
    x, y = (area.width - width) / 2, (area.height - height) / 2
    return area.inset(y, x, y, x)


@dataclass
class Layout:
    """Where the current figure and its plot lie on a page."""

    page: Rect
    pointsize: float = 12.0
    cex: float = 1.0
    mex: float = 1.0
    margins: Margins = field(default=Margins((5.1, 4.1, 4.1, 2.1)))
    outer_margins: Margins = field(default=Margins((0.0, 0.0, 0.0, 0.0)))
    grid: Grid = field(default_factory=lambda: Grid.regular(1, 1))
    figure: int = 1
    square: bool = False
    fixed_figure: Fractions | None = None
    fixed_plot: Fractions | None = None

    @property
    def font_size(self) -> float:
        return self.pointsize * self.cex

    @property
    def line(self) -> float:
        """The height of a line of a margin."""
        return LINE_HEIGHT * self.font_size * self.mex

    @property
    def is_page_full(self) -> bool:
        return self.figure >= self.grid.figures

    def divide(self, grid: Grid) -> None:
        """Use a new grid from the next page on. Text shrinks as figures do."""
        shape = grid.cells.shape
        self.grid, self.figure, self.fixed_figure = grid, grid.figures, None
        self.cex, self.mex = 0.66 if max(shape) > 2 else 0.83 if shape == (2, 2) else 1.0, 1.0

    def inner_rect(self) -> Rect:
        return self.page.inset(*self.outer_margins.points(self.line))

    def figure_rect(self) -> Rect:
        if self.fixed_figure is not None:
            return self.inner_rect().part(*self.fixed_figure)
        return self.grid.rect_of(self.figure, self.inner_rect())

    def plot_rect(self) -> Rect:
        if self.fixed_plot is not None:
            return self.figure_rect().part(*self.fixed_plot)
        rect = self.figure_rect().inset(*self.margins.points(self.line))
        side = min(rect.width, rect.height)
        return _centred(rect, side, side) if self.square else rect

    def check_room(self) -> None:
        for name, rect in ("outer", self.inner_rect()), ("figure", self.plot_rect()):
            if not min(rect.width, rect.height) > 0:
                raise RError(
                    f"{name} margins too large",
                    "Use fewer plots on a page, a larger device, or less in par(mar =).",
                )
