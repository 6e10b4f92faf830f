"""The grid of panels, each with its background, its layers, its axes and its strips."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from rlite.graphics.display import Page, Panel, Rect
from rlite.graphics.fonts import Label
from rlite.graphics.grammar.build import Built
from rlite.graphics.grammar.facets import Cell
from rlite.graphics.grammar.pen import Pen
from rlite.graphics.grammar.scales import Ticks, TrainedScale
from rlite.graphics.grammar.table import Table, mirrored, pieces
from rlite.graphics.grammar.themes import Margin, TextStyle


class _View(NamedTuple):
    """A panel's horizontal and vertical axes, and whether each is drawn beside it."""

    cell: Cell
    across: Ticks
    up: Ticks
    has_bottom_axis: bool
    has_left_axis: bool


class PanelGrid:
    def __init__(self, built: Built) -> None:
        self.built, self.theme = built, built.plot.theme
        coordinates, facets = built.plot.coordinates, built.plot.facets
        # The aesthetics that run across and up the page.
        self.horizontal, self.vertical = ("y", "x") if coordinates.flipped else ("x", "y")
        wraps = facets.row_variables is None
        repeats = {"x": wraps and facets.free_x, "y": wraps and facets.free_y}
        taken = {(cell.row, cell.column) for cell in built.cells}

        @cache
        def ticks(scale: TrainedScale) -> Ticks:
            zoom = coordinates.xlim if scale.spec.aesthetic == "x" else coordinates.ylim
            return scale.ticks(zoom, coordinates.expand)

        self.views = [
            _View(
                cell,
                ticks(axes.mirrored(coordinates.flipped).x),
                ticks(axes.mirrored(coordinates.flipped).y),
                has_bottom_axis=repeats[self.horizontal]
                or (cell.row + 1, cell.column) not in taken,
                has_left_axis=repeats[self.vertical] or cell.column == 0,
            )
            for cell, axes in zip(built.cells, built.axes, strict=True)
        ]
        self.rows, self.columns = (max(places) + 1 for places in zip(*taken, strict=True))
        strip = max(self._strip_size(cell.above, "x") for cell in built.cells)
        self.bottom_strip = strip if built.plot.facets.strips_below else 0.0
        self.top_strip = strip - self.bottom_strip
        self.side_strip = max(self._strip_size(cell.beside, "y") for cell in built.cells)
        # The room for axes under each row, and to the left of each column.
        self.under, self.before = np.zeros(self.rows), np.zeros(self.columns)
        for view in self.views:
            row, column = view.cell.row, view.cell.column
            if repeats[self.horizontal] or row == self.rows - 1:
                self.under[row] = max(self.under[row], self._axis_size(view.across, "x"))
            if view.has_left_axis:
                self.before[column] = max(self.before[column], self._axis_size(view.up, "y"))
        self.under += self.bottom_strip
        self.row_gaps = (
            self.under[:-1] + self.theme.setting("panel.spacing.y") + wraps * self.top_strip
        )
        self.column_gaps = self.before[1:] + self.theme.setting("panel.spacing.x")

    @property
    def margin(self) -> Margin:
        """The room that axes and strips take around the whole grid."""
        return Margin(self.top_strip, self.side_strip, self.under[-1], self.before[0])

    def _axis_text(self, axis: str) -> TextStyle:
        style = self.theme.text("axis.text.x.bottom" if axis == "x" else "axis.text.y.left")
        angle = self.built.guide(self.horizontal if axis == "x" else self.vertical).angle
        if not angle:
            return style
        upright = abs(angle) == 90
        if axis == "y":
            return style._replace(
                angle=angle, hjust=0.5 if upright else 1, vjust=0 if upright else 0.5
            )
        return style._replace(angle=angle, hjust=float(angle > 0), vjust=0.5 if upright else 1)

    def _tick_length(self, axis: str) -> float:
        return float(self.theme.setting(f"axis.ticks.length.{axis}"))

    def _axis_size(self, ticks: Ticks, axis: str) -> float:
        return self._tick_length(axis) + self._axis_text(axis).extent(*ticks.labels)[axis == "x"]

    def _strip_size(self, lines: Sequence[Label], axis: str) -> float:
        return len(lines) * self.theme.text(f"strip.text.{axis}").extent(*lines)[axis == "x"]

    def panel_size(self, area: Rect) -> tuple[float, float]:
        """The largest panels of the wanted shape that fit an area."""
        wide = max((area.width - self.column_gaps.sum()) / self.columns, 1.0)
        high = max((area.height - self.row_gaps.sum()) / self.rows, 1.0)
        aspect, ratio = self.theme.setting("aspect.ratio"), self.built.plot.coordinates.ratio
        if aspect is None and ratio is not None:
            across, up = self.views[0].across.scale, self.views[0].up.scale
            aspect = ratio * abs((up.stop - up.start) / (across.stop - across.start))
        return (
            (wide, high) if aspect is None else (min(wide, high / aspect), min(high, wide * aspect))
        )

    def spare_room(self, area: Rect) -> tuple[float, float]:
        """The width and height of an area that panels of a fixed shape leave empty."""
        wide, high = self.panel_size(area)
        across = area.width - self.columns * wide - self.column_gaps.sum()
        return max(across, 0), max(area.height - self.rows * high - self.row_gaps.sum(), 0)

    def draw(self, page: Page, area: Rect) -> None:
        wide, high = self.panel_size(area)
        lefts = area.left + np.append(0, np.cumsum(self.column_gaps + wide))
        tops = area.top - np.append(0, np.cumsum(self.row_gaps + high))
        coordinates = self.built.plot.coordinates
        by_panel: list[dict[int, Table]] = [
            {piece["PANEL"][0]: piece for piece in pieces(each.table, "PANEL")}
            for each in self.built.layers
        ]
        for at, view in enumerate(self.views):
            left, top = float(lefts[view.cell.column]), float(tops[view.cell.row])
            panel = Panel(
                Rect(left, top - high, left + wide, top), view.across.scale, view.up.scale
            )
            self._draw_background(page, panel, view)
            for each, tables in zip(self.built.layers, by_panel, strict=True):
                if at in tables:
                    flipped = each.flipped != coordinates.flipped
                    pen = Pen(page, panel, flipped, None if coordinates.clip else page.rect)
                    each.layer.geom.draw(mirrored(tables[at], each.flipped), pen)
            self.theme.shape("panel.border")._replace(fill=None).draw_box(
                page, panel.rect, panel.rect
            )
            self._draw_axes(page, panel, view)
            self._draw_strips(page, panel.rect, view.cell)

    def _draw_background(self, page: Page, panel: Panel, view: _View) -> None:
        rect = panel.rect
        self.theme.shape("panel.background").draw_box(page, rect, rect)
        for kind, across, up in (
            ("minor", view.across.minor, view.up.minor),
            ("major", view.across.major, view.up.major),
        ):
            x, y = panel.page_x(across), panel.page_y(up)
            self.theme.shape(f"panel.grid.{kind}.y").draw_lines(page, rect.left, y, rect.right, y)
            self.theme.shape(f"panel.grid.{kind}.x").draw_lines(page, x, rect.bottom, x, rect.top)

    def _draw_axes(self, page: Page, panel: Panel, view: _View) -> None:
        left, bottom, right, top = panel.rect
        if view.has_bottom_axis and self.built.guide(self.horizontal).kind != "none":
            base = bottom - self.bottom_strip
            x, tip = panel.page_x(view.across.major), base - self._tick_length("x")
            self.theme.shape("axis.line.x.bottom").draw_lines(page, left, base, right, base)
            self.theme.shape("axis.ticks.x.bottom").draw_lines(page, x, base, x, tip)
            cell = Rect(left, base - self._axis_size(view.across, "x"), right, tip)
            self._axis_text("x").draw(page, cell, view.across.labels, x=x)
        if view.has_left_axis and self.built.guide(self.vertical).kind != "none":
            y, tip = panel.page_y(view.up.major), left - self._tick_length("y")
            self.theme.shape("axis.line.y.left").draw_lines(page, left, bottom, left, top)
            self.theme.shape("axis.ticks.y.left").draw_lines(page, left, y, tip, y)
            cell = Rect(left - self._axis_size(view.up, "y"), bottom, tip, top)
            self._axis_text("y").draw(page, cell, view.up.labels, y=y)

    def _draw_strips(self, page: Page, rect: Rect, cell: Cell) -> None:
        above = rect._replace(bottom=rect.top, top=rect.top + self.top_strip)
        if self.bottom_strip:
            above = rect._replace(bottom=rect.bottom - self.bottom_strip, top=rect.bottom)
        beside = rect._replace(left=rect.right, right=rect.right + self.side_strip)
        for axis, lines, room in ("x", cell.above, above), ("y", cell.beside, beside):
            for at, label in enumerate(reversed(lines) if room.width and room.height else ()):
                share = at / len(lines), (at + 1) / len(lines)
                strip = room.part(0, 1, *share) if axis == "x" else room.part(*share, 0, 1)
                self.theme.shape(f"strip.background.{axis}").draw_box(page, strip, strip)
                self.theme.text(f"strip.text.{axis}").draw(page, strip, [label])
