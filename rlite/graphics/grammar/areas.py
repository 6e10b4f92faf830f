"""Geoms that have an extent: bars, tiles, bands, intervals, boxes and violins."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from rlite.errors import RError
from rlite.graphics.geometry import finite_runs
from rlite.graphics.grammar.geoms import LINE, POINT, Geom, Line, Stroked, sorted_by_x, style
from rlite.graphics.grammar.pen import Pen
from rlite.graphics.grammar.scales import Axes, resolution
from rlite.graphics.grammar.table import Table, height, is_constant, pieces, rows_of
from rlite.numerics.arrays import Floats, Mask


def widths_of(table: Table, axes: Axes, share: float) -> Floats:
    """The width of each row: its own, or else a share of the distance between rows."""
    if "width" in table:
        return table["width"]
    usual = np.full(height(table), share * resolution(table["x"], axes.x))
    return np.where(np.isnan(table["span"]), usual, table["span"]) if "span" in table else usual


def _with_sides(table: Table, widths: Floats) -> Table:
    return {**table, "xmin": table["x"] - widths / 2, "xmax": table["x"] + widths / 2}


@dataclass(frozen=True)
class Filled(Geom):
    defaults = LINE | style(colour=None, fill="grey20")

    def draw_key(self, row: Table, pen: Pen) -> None:
        pen.rectangles(row, 0.04, 0.04, 0.96, 0.96)


@dataclass(frozen=True)
class Rectangle(Filled):
    name = "rect"
    required: ClassVar[tuple[str, ...]] = ("xmin", "xmax", "ymin", "ymax")
    defaults = Filled.defaults | style(fill="grey35")

    def drawable(self, table: Table, complete: Mask) -> Mask:
        return np.asarray(complete & ~np.isnan([table[name] for name in Rectangle.required]).any(0))

    def draw(self, table: Table, pen: Pen) -> None:
        pen.rectangles(table, table["xmin"], table["ymin"], table["xmax"], table["ymax"])


@dataclass(frozen=True)
class Bar(Rectangle):
    name = "bar"
    required = ("x", "y")
    optional = ("width",)
    turns = True

    def prepare(self, table: Table, axes: Axes) -> Table:
        sides = _with_sides(table, widths_of(table, axes, 0.9))
        return {**sides, "ymin": np.minimum(table["y"], 0), "ymax": np.maximum(table["y"], 0)}


@dataclass(frozen=True)
class Column(Bar):
    name = "col"


@dataclass(frozen=True)
class Tile(Rectangle):
    name = "tile"
    required = ("x", "y")
    optional = ("width", "height")
    defaults = Filled.defaults | style(linewidth=0.2)

    def prepare(self, table: Table, axes: Axes) -> Table:
        y = table["y"]
        half = table.get("height", resolution(y, axes.y)) / 2
        return {**_with_sides(table, widths_of(table, axes, 1)), "ymin": y - half, "ymax": y + half}


@dataclass(frozen=True)
class Polygon(Filled):
    name = "polygon"
    required = ("x", "y")

    def draw(self, table: Table, pen: Pen) -> None:
        for shape in pieces(table, "group"):
            pen.polygon(shape, shape["x"], shape["y"])


def _draw_band(band: Table, pen: Pen) -> None:
    x, low, high = band["x"], band["ymin"], band["ymax"]
    for run in finite_runs(
        np.where(np.isnan(x) | np.isnan(low) | np.isnan(high), np.nan, 0), 0 * np.nan_to_num(x)
    ):
        around = np.append(x[run], x[run][::-1]), np.append(high[run], low[run][::-1])
        pen.polygon(band, *around, outlined=False)


@dataclass(frozen=True)
class Ribbon(Filled):
    name = "ribbon"
    required: ClassVar[tuple[str, ...]] = ("x", "ymin", "ymax")
    turns = True

    outline_type: Literal["both", "upper", "lower"] = "both"

    def prepare(self, table: Table, axes: Axes) -> Table:
        return sorted_by_x(table)

    def drawable(self, table: Table, complete: Mask) -> Mask:
        return np.ones_like(complete)

    def draw(self, table: Table, pen: Pen) -> None:
        for band in pieces(table, "group"):
            if not all(is_constant(band[name]) for name in self.defaults):
                raise RError("Aesthetics can not vary along a ribbon.", "Map `group` as well.")
            _draw_band(band, pen)
            for edge, other in ("ymax", "lower"), ("ymin", "upper"):
                if self.outline_type != other:
                    pen.line(band, band["x"], band[edge], faded=False)


@dataclass(frozen=True)
class Area(Ribbon):
    name = "area"
    required = ("x", "y")

    outline_type: Literal["both", "upper", "lower"] = "upper"

    def prepare(self, table: Table, axes: Axes) -> Table:
        return sorted_by_x({**table, "ymin": np.zeros(height(table)), "ymax": table["y"]})


@dataclass(frozen=True)
class DensityCurve(Area):
    name = "density"
    defaults = LINE | style(fill=None)


@dataclass(frozen=True)
class FittedLine(Line):
    name = "smooth"
    optional = ("ymin", "ymax")
    defaults = LINE | style(colour="#3366FF", fill="grey60", linewidth=1, alpha=0.4)

    se: bool = True

    def draw(self, table: Table, pen: Pen) -> None:
        for line in pieces(table, "group"):
            if self.se and "ymin" in line and "ymax" in line:
                _draw_band(line, pen)
            pen.line(line, line["x"], line["y"], faded=False)

    def draw_key(self, row: Table, pen: Pen) -> None:
        if self.se:
            pen.rectangles(row | style(colour=None), 0, 0, 1, 1)
        pen.segments(row, 0.1, 0.5, 0.9, 0.5, faded=False)


@dataclass(frozen=True)
class LineRange(Stroked):
    name = "linerange"
    required: ClassVar[tuple[str, ...]] = ("x", "ymin", "ymax")
    turns = True

    def draw(self, table: Table, pen: Pen) -> None:
        pen.segments(table, table["x"], table["ymin"], table["x"], table["ymax"])

    def draw_key(self, row: Table, pen: Pen) -> None:
        pen.segments(row, 0.5, 0.1, 0.5, 0.9)


@dataclass(frozen=True)
class PointRange(LineRange):
    name = "pointrange"
    required = ("x", "y", "ymin", "ymax")
    defaults = POINT | LINE | style(size=0.5, stroke=1)

    fatten: float = 4.0

    def drawable(self, table: Table, complete: Mask) -> Mask:
        return ~np.isnan(table["x"]) & ~np.isnan(table["y"])

    def draw(self, table: Table, pen: Pen) -> None:
        super().draw(table, pen)
        pen.points({**table, "size": table["size"] * self.fatten}, table["x"], table["y"])

    def draw_key(self, row: Table, pen: Pen) -> None:
        self.draw(row | style(x=0.5, y=0.5, ymin=0.1, ymax=0.9), pen)


@dataclass(frozen=True)
class ErrorBar(Stroked):
    name = "errorbar"
    required: ClassVar[tuple[str, ...]] = ("x", "ymin", "ymax")
    optional = ("width",)
    turns = True

    def prepare(self, table: Table, axes: Axes) -> Table:
        return _with_sides(table, widths_of(table, axes, 0.9))

    def drawable(self, table: Table, complete: Mask) -> Mask:
        """What is known of an interval is drawn."""
        return ~np.isnan(table["x"])

    def draw(self, table: Table, pen: Pen) -> None:
        LineRange().draw(table, pen)
        for end in table["ymin"], table["ymax"]:
            pen.segments(table, table["xmin"], end, table["xmax"], end)

    def draw_key(self, row: Table, pen: Pen) -> None:
        super().draw_key(row, pen._replace(flipped=False))


@dataclass(frozen=True)
class CrossBar(ErrorBar):
    name = "crossbar"
    required = ("x", "y", "ymin", "ymax")
    defaults = LINE | style(fill=None)

    fatten: float = 2.5

    def draw(self, table: Table, pen: Pen) -> None:
        left, right, y = table["xmin"], table["xmax"], table["y"]
        pen.rectangles(table, left, table["ymin"], right, table["ymax"])
        thick = {**table, "linewidth": table["linewidth"] * self.fatten}
        pen.segments(thick, left, y, right, y, faded=False)

    def draw_key(self, row: Table, pen: Pen) -> None:
        self.draw(row | style(xmin=0.125, xmax=0.875, ymin=0.25, y=0.5, ymax=0.75), pen)


@dataclass(frozen=True)
class Boxplot(Geom):
    name = "boxplot"
    required = ("x", "ymin", "lower", "middle", "upper", "ymax")
    optional = ("width",)
    defaults = POINT | LINE | style(colour="grey20", fill="white")
    turns = True

    outliers: bool = True
    notch: bool = False
    notchwidth: float = 0.5
    staplewidth: float = 0.0
    varwidth: bool = False
    fatten: float = 2.0
    outlier_style: Table | None = None

    def prepare(self, table: Table, axes: Axes) -> Table:
        widths = widths_of(table, axes, 0.75)
        if self.varwidth and "n" in table:
            widths = widths * np.sqrt(table["n"] / table["n"].max())
        table = _with_sides(table, widths)
        if self.outliers and "outliers" in table:
            boxes = list(zip(table["outliers"], table["ymin"], table["ymax"], strict=True))
            table["ymin_final"] = np.array([far.min(initial=low) for far, low, _ in boxes])
            table["ymax_final"] = np.array([far.max(initial=high) for far, _, high in boxes])
        return table

    def draw(self, table: Table, pen: Pen) -> None:
        x, half = table["x"], (table["xmax"] - table["xmin"]) / 2
        if self.outliers and "outliers" in table:
            rows = np.repeat(np.arange(len(x)), [len(far) for far in table["outliers"]])
            look = rows_of(table, rows) | (self.outlier_style or {})
            if len(rows):
                pen.points(look, x[rows], np.concatenate(table["outliers"].tolist()))
        for hinge, end in (table["upper"], table["ymax"]), (table["lower"], table["ymin"]):
            pen.segments(table, x, hinge, x, end, faded=False)
            if reach := self.staplewidth:
                pen.segments(table, x - reach * half, end, x + reach * half, end, faded=False)
        if self.notch and "notchlower" in table:
            self._draw_notched(table, half, pen)
            half = half * self.notchwidth
        else:
            pen.rectangles(table, x - half, table["lower"], x + half, table["upper"])
        thick = {**table, "linewidth": table["linewidth"] * self.fatten}
        pen.segments(thick, x - half, table["middle"], x + half, table["middle"], faded=False)

    def _draw_notched(self, table: Table, half: Floats, pen: Pen) -> None:
        names = "lower", "notchlower", "middle", "notchupper", "upper"
        outline = np.array([1, 1, self.notchwidth, 1, 1])
        for at, y in enumerate(np.column_stack([table[name] for name in names])):
            x = table["x"][at] + half[at] * np.append(-outline, outline)
            pen.polygon(rows_of(table, slice(at, at + 1)), x, np.append(y, y[::-1]))

    def draw_key(self, row: Table, pen: Pen) -> None:
        box = style(
            x=0.5, xmin=0.125, xmax=0.875, ymin=0.1, lower=0.25, middle=0.5, upper=0.75, ymax=0.9
        )
        Boxplot(fatten=1).draw(row | box, pen)


@dataclass(frozen=True)
class ViolinShape(Filled):
    name = "violin"
    required = ("x", "y", "violinwidth")
    optional = ("width",)
    defaults = LINE | style(colour="grey20", fill="white")
    turns = True

    quantile_style: Table | None = None

    def prepare(self, table: Table, axes: Axes) -> Table:
        return _with_sides(table, widths_of(table, axes, 0.9))

    def draw(self, table: Table, pen: Pen) -> None:
        for shape in pieces(rows_of(table, np.argsort(table["y"], kind="stable")), "group"):
            x, y = shape["x"], shape["y"]
            half = shape["violinwidth"] * (shape["xmax"] - shape["xmin"]) / 2
            pen.polygon(shape, np.append(x - half, (x + half)[::-1]), np.append(y, y[::-1]))
            if "linetype" in (look := self.quantile_style or {}) and "quantile" in shape:
                at = ~np.isnan(shape["quantile"])
                ends = (x - half)[at], y[at], (x + half)[at], y[at]
                pen.segments(rows_of(shape, at) | look, *ends, faded=False)
