"""The grid of panels, each with its background, its layers, its axes and its strips."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np

from rlite.graphics.display import Page, Rect
from rlite.graphics.fonts import Label, plain_text
from rlite.graphics.grammar.axes import Axis, Strip
from rlite.graphics.grammar.build import Built
from rlite.graphics.grammar.coordinates import Polar
from rlite.graphics.grammar.facets import Cell
from rlite.graphics.grammar.pen import Pen
from rlite.graphics.grammar.scales import Axes, Continuous, Guide, Ticks, TrainedScale
from rlite.graphics.grammar.table import Table, mirrored, pieces
from rlite.graphics.grammar.themes import AXIS_ON, Margin
from rlite.numerics.arrays import Floats

# The rows down and the columns across to the neighbour on each side.
_STEPS = {"top": (-1, 0), "right": (0, 1), "bottom": (1, 0), "left": (0, -1)}
_UNIT_SQUARE = Rect(0, 0, 1, 1)
# The radius of the ring round polar data, where their own is 1.
_RING = 1.125
_FULL_TURN = np.linspace(0, 1, 121)


class _View(NamedTuple):
    """A panel's horizontal and vertical ticks, and the axes that are drawn beside it."""

    cell: Cell
    across: Ticks
    up: Ticks
    axes: list[Axis]

    def line_on(self, side: str) -> int:
        return self.cell.row if AXIS_ON[side] == "x" else self.cell.column


class PanelGrid:
    def __init__(self, built: Built) -> None:
        self.built, self.theme, self.coordinates = built, built.plot.theme, built.plot.coordinates
        self._ticks = cache(self.coordinates.ticks)
        self._taken = {(cell.row, cell.column) for cell in built.cells}
        self.rows, self.columns = (max(places) + 1 for places in zip(*self._taken, strict=True))
        # The title of each side that has an axis.
        self.titles: dict[str, Label] = {}
        self.views = [
            self._view(cell, axes.mirrored(self.coordinates.flipped))
            for cell, axes in zip(built.cells, built.axes, strict=True)
        ]
        # The room that axes and strips take on each side of each row or column.
        counts = {"x": self.rows, "y": self.columns}
        self._axes, self._strips = (
            {side: np.zeros(counts[axis]) for side, axis in AXIS_ON.items()} for _ in range(2)
        )
        for view in self.views:
            self._make_room(view)
        self._room = room = {side: self._axes[side] + self._strips[side] for side in AXIS_ON}
        self.row_gaps = (
            room["bottom"][:-1] + room["top"][1:] + self.theme.setting("panel.spacing.y")
        )
        self.column_gaps = (
            room["right"][:-1] + room["left"][1:] + self.theme.setting("panel.spacing.x")
        )

    def _repeats(self, side: str) -> bool:
        """Whether every panel has its axis on a side."""
        facets = self.built.plot.facets
        is_x = (AXIS_ON[side] == "x") != self.coordinates.flipped
        is_free = facets.row_variables is None and (facets.free_x if is_x else facets.free_y)
        return is_free or AXIS_ON[side] in facets.repeated_axes

    def _view(self, cell: Cell, scales: Axes) -> _View:
        view = _View(cell, self._ticks(scales.x), self._ticks(scales.y), [])
        for scale, sides in zip(scales, (("bottom", "top"), ("left", "right")), strict=True):
            found = zip(
                sides[:: -1 if scale.spec.opposite else 1], self._guides(scale), strict=False
            )
            for side, (ticks, guide, title) in found:
                self.titles[side], (down, across) = title, _STEPS[side]
                is_open = (cell.row + down, cell.column + across) not in self._taken
                is_round = self.coordinates.polar and side != "left"
                if guide.kind != "none" and not is_round and (is_open or self._repeats(side)):
                    places = self._shares(view, AXIS_ON[side], ticks.major)
                    view.axes.append(Axis(self.theme, side, places, ticks.labels, guide))
        return view

    def _guides(self, scale: TrainedScale) -> list[tuple[Ticks, Guide, Label]]:
        """A scale's own axis, and then its second one."""
        name, ticks = scale.spec.aesthetic, self._ticks(scale)
        found = [(ticks, self.built.guide(name), self.built.title(name))]
        if isinstance(scale, Continuous) and (second := scale.spec.second):
            title = self.built.title(name) if "title" in second.derived else second.own.title
            found.append((scale.second_ticks(second, ticks), second.own.guide, title or ""))
        return found

    def _shares(self, view: _View, axis: str, values: Floats) -> Floats:
        """How far across or up a panel some values of the data lie."""
        if self.coordinates.polar:
            return 0.5 + 0.4 * view.up.scale.fraction(values)
        pen = self._pen(Page(1, 1), _UNIT_SQUARE, view)
        return pen.page_xy(values, values)[axis == "y"]

    def _pen(self, page: Page, rect: Rect, view: _View) -> Pen:
        panel, projection = self.coordinates.frame(rect, view.across.scale, view.up.scale)
        return Pen(
            page, panel, clip=None if self.coordinates.clip else page.rect, projection=projection
        )

    def _make_room(self, view: _View) -> None:
        for axis in view.axes:
            room, at = self._axes[axis.side], view.line_on(axis.side)
            is_outer = at == (0 if axis.side in ("top", "left") else len(room) - 1)
            # Any other axis hangs into an empty cell.
            if is_outer or self._repeats(axis.side):
                room[at] = max(room[at], axis.depth)
        for side, lines in view.cell.strips.items():
            room, at = self._strips[side], view.line_on(side)
            room[at] = max(room[at], Strip(self.theme, side, lines).depth)

    @property
    def margin(self) -> Margin:
        """The room that axes and strips take around the whole grid."""
        room = self._room
        return Margin(room["top"][0], room["right"][-1], room["bottom"][-1], room["left"][0])

    def _sizes(self, area: Rect) -> tuple[Floats, Floats]:
        """The widths and heights of the largest panels of the wanted shape that fit an area."""
        widths, heights, free = (
            np.ones(self.columns),
            np.ones(self.rows),
            self.built.plot.facets.free_space,
        )
        for cell, across, up, _ in self.views:
            spans = [abs(ticks.scale.stop - ticks.scale.start) for ticks in (across, up)]
            widths[cell.column] = spans[0] if "x" in free else 1
            heights[cell.row] = spans[1] if "y" in free else 1
        widths *= max(area.width - self.column_gaps.sum(), 1) / widths.sum()
        heights *= max(area.height - self.row_gaps.sum(), 1) / heights.sum()
        aspect = self.theme.setting("aspect.ratio", 1 if self.coordinates.polar else None)
        if aspect is None and self.coordinates.ratio is not None:
            aspect = self.coordinates.ratio * spans[1] / spans[0]
        if aspect is None:
            return widths, heights
        return np.minimum(widths, heights[0] / aspect), np.minimum(heights, widths[0] * aspect)

    def spare_room(self, area: Rect) -> tuple[float, float]:
        """The width and height of an area that panels of a fixed shape leave empty."""
        widths, heights = self._sizes(area)
        across = area.width - widths.sum() - self.column_gaps.sum()
        return max(across, 0), max(area.height - heights.sum() - self.row_gaps.sum(), 0)

    def draw(self, page: Page, area: Rect) -> None:
        widths, heights = self._sizes(area)
        lefts = area.left + np.append(0, np.cumsum(self.column_gaps + widths[:-1]))
        tops = area.top - np.append(0, np.cumsum(self.row_gaps + heights[:-1]))
        by_panel: list[dict[int, Table]] = [
            {piece["PANEL"][0]: piece for piece in pieces(each.table, "PANEL")}
            for each in self.built.layers
        ]
        is_on_top = self.theme.setting("panel.ontop")
        for at, view in enumerate(self.views):
            _, row, column, *_ = view.cell
            left, top = float(lefts[column]), float(tops[row])
            rect = Rect(left, top - float(heights[row]), left + float(widths[column]), top)
            pen = self._pen(page, rect, view)
            if not is_on_top:
                self._draw_background(pen, view)
            for each, tables in zip(self.built.layers, by_panel, strict=True):
                if at in tables:
                    geom, flipped = each.layer.geom, each.flipped != self.coordinates.flipped
                    own = pen._replace(flipped=flipped, end=geom.lineend)
                    geom.draw(mirrored(tables[at], each.flipped), own)
            if is_on_top:
                self._draw_background(pen, view)
            if self.coordinates.polar:
                self._draw_angle_labels(pen, view.across, self.coordinates.polar)
            self.theme.shape("panel.border")._replace(fill=None).draw_box(page, rect, rect)
            self._draw_sides(page, rect, view)

    def _draw_background(self, pen: Pen, view: _View) -> None:
        page, rect = pen.page, pen.panel.rect
        self.theme.shape("panel.background").draw_box(page, rect, rect)
        for kind in "minor", "major":
            across, up = getattr(view.across, kind), getattr(view.up, kind)
            flat, upright = (self.theme.shape(f"panel.grid.{kind}.{axis}") for axis in "yx")
            if polar := self.coordinates.polar:
                middle = _on_dial(pen, polar, np.zeros(1), 0)
                ends = _on_dial(pen, polar, view.across.scale.fraction(across), _RING)
                upright.draw_lines(page, *middle, *ends)
                for radius in (*view.up.scale.fraction(up), _RING) if kind == "major" else ():
                    flat.draw_path(page, *_on_dial(pen, polar, _FULL_TURN, radius))
            else:
                x, y = pen.page_xy(across, up)
                flat.draw_lines(page, rect.left, y, rect.right, y)
                upright.draw_lines(page, x, rect.bottom, x, rect.top)

    def _draw_angle_labels(self, pen: Pen, ticks: Ticks, polar: Polar) -> None:
        turns, labels = ticks.scale.fraction(ticks.major), ticks.labels
        if len(turns) > 1 and np.ptp(turns) > 0.99:
            shared = f"{plain_text(labels[0])}/{plain_text(labels[-1])}"
            turns, labels = turns[1:], [*labels[1:-1], shared]
        style = self.theme.text("axis.text.x")._replace(hjust=0.5, vjust=0.5)
        style.draw(pen.page, pen.panel.rect, labels, *_on_dial(pen, polar, turns, _RING))

    def _draw_sides(self, page: Page, rect: Rect, view: _View) -> None:
        strips_outside = self.theme.setting("strip.placement") == "outside"
        for axis in view.axes:
            strip = self._strips[axis.side][view.line_on(axis.side)]
            axis.draw(page, rect, 0 if strips_outside else strip)
        for side, lines in view.cell.strips.items():
            at = view.line_on(side)
            gap = self._axes[side][at] if strips_outside else 0
            Strip(self.theme, side, lines).draw(page, rect, gap, self._strips[side][at])


def _on_dial(pen: Pen, polar: Polar, turns: Floats, radius: float) -> tuple[Floats, Floats]:
    x, y = polar.places(turns, radius)
    return pen.panel.page_x(x), pen.panel.page_y(y)
