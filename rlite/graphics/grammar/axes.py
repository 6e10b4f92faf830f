"""What is drawn along the sides of a panel: axes and strips."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlite.graphics.display import Page, Rect
from rlite.graphics.fonts import Label
from rlite.graphics.grammar.scales import Guide
from rlite.graphics.grammar.themes import AXIS_ON, TextStyle, Theme, beside, on_side
from rlite.numerics.arrays import Floats


class Axis(NamedTuple):
    """`places` are shares of the side."""

    theme: Theme
    side: str
    places: Floats
    labels: Sequence[Label]
    guide: Guide

    @property
    def _style(self) -> TextStyle:
        style, angle = self.theme.text(on_side("axis.text", self.side)), self.guide.angle
        if not angle:
            return style
        upright, is_usual = abs(angle) == 90, self.side in ("bottom", "left")
        if AXIS_ON[self.side] == "y":
            hjust, vjust = (0.5, float((angle > 0) != is_usual)) if upright else (is_usual, 0.5)
        else:
            hjust, vjust = float((angle > 0) == is_usual), 0.5 if upright else is_usual
        return style._replace(angle=angle, hjust=hjust, vjust=vjust)

    @property
    def _tick_length(self) -> float:
        return float(self.theme.setting(on_side("axis.ticks.length", self.side)))

    @property
    def _row_depth(self) -> float:
        return self._style.depth(self.side, *self.labels)

    @property
    def depth(self) -> float:
        return max(self._tick_length, 0) + min(self.guide.dodge, len(self.labels)) * self._row_depth

    def draw(self, page: Page, rect: Rect, gap: float) -> None:
        side, length, rows = self.side, self._tick_length, self.guide.dodge
        left, bottom, right, top = beside(rect, side, length, gap)
        self.theme.shape(on_side("axis.line", side)).draw_lines(page, *beside(rect, side, 0, gap))
        is_across = AXIS_ON[side] == "x"
        at = np.interp(self.places, (0, 1), (left, right) if is_across else (bottom, top))
        ticks = self.theme.shape(on_side("axis.ticks", side))
        ticks.draw_lines(page, *((at, bottom, at, top) if is_across else (left, at, right, at)))
        for row in range(min(rows, len(self.labels))):
            cell = beside(rect, side, self._row_depth, gap + max(length, 0) + row * self._row_depth)
            x, y = (at[row::rows], None) if is_across else (None, at[row::rows])
            self._style.draw(page, cell, self.labels[row::rows], x, y)


class Strip(NamedTuple):
    """Boxes with a line of text in each."""

    theme: Theme
    side: str
    lines: Sequence[Label]

    @property
    def _style(self) -> TextStyle:
        return self.theme.text(on_side("strip.text", self.side))

    @property
    def depth(self) -> float:
        return len(self.lines) * self._style.depth(self.side, *self.lines)

    def draw(self, page: Page, rect: Rect, gap: float, depth: float | None = None) -> None:
        depth = self.depth if depth is None else depth
        lines = self.lines[:: 1 if self.side == "bottom" else -1] if depth else ()
        for at, label in enumerate(lines):
            box = beside(rect, self.side, depth / len(lines), gap + at * depth / len(lines))
            self.theme.shape(f"strip.background.{AXIS_ON[self.side]}").draw_box(page, box, box)
            self._style.draw(page, box, [label], clip=box)
