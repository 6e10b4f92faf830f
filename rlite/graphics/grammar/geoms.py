"""Geoms of points and lines: what each needs, how it is drawn, and its key in a legend."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from rlite.errors import RError, note
from rlite.graphics.colours import pack
from rlite.graphics.display import LineEnd
from rlite.graphics.geometry import staircase
from rlite.graphics.grammar.pen import POINTS_PER_MM, Arrow, Length, Pen
from rlite.graphics.grammar.scales import Axes
from rlite.graphics.grammar.table import (
    Column,
    Table,
    combination_codes,
    height,
    is_constant,
    pieces,
    rows_of,
)
from rlite.numerics.arrays import Floats, Mask

_STYLES = ("colour", "linewidth", "linetype", "alpha")
_ARC_POINTS, _MOST_DECADES = 100, 100


def style(**values: str | float | None) -> Table:
    """Single values of aesthetics, as columns."""

    def column(name: str, value: str | float | None) -> Column:
        if name in ("colour", "fill"):
            return pack(None if value is None else str(value))
        kind = object if isinstance(value, str) else np.intp if name == "shape" else np.float64
        return np.array([value], dtype=kind)

    return {name: column(name, value) for name, value in values.items()}


LINE = style(colour="black", linewidth=0.5, linetype="solid", alpha=np.nan)
POINT = style(shape=19, colour="black", fill=None, size=1.5, alpha=np.nan, stroke=0.5)


@dataclass(frozen=True)
class Geom:
    """Draws nothing. The fields of a geom are its parameters."""

    name: ClassVar[str] = "blank"
    required: ClassVar[tuple[str, ...]] = ()
    optional: ClassVar[tuple[str, ...]] = ()
    defaults: ClassVar[Table] = {}
    # Whether it can lie along either axis.
    turns: ClassVar[bool] = False

    lineend: LineEnd = "butt"

    def prepare(self, table: Table, axes: Axes) -> Table:
        """Add the columns that say how far each row reaches."""
        return table

    def drawable(self, table: Table, complete: Mask) -> Mask:
        """The rows to keep, given those that lack nothing."""
        return complete

    def draw(self, table: Table, pen: Pen) -> None:
        """Draw the rows of one panel."""

    def draw_key(self, row: Table, pen: Pen) -> None:
        """Draw one row in a square that runs from 0 to 1."""


@dataclass(frozen=True)
class Point(Geom):
    name = "point"
    required = ("x", "y")
    defaults = POINT

    def drawable(self, table: Table, complete: Mask) -> Mask:
        return np.asarray(complete & (table["shape"] >= 0) & ~np.isnan(table["size"]))

    def draw(self, table: Table, pen: Pen) -> None:
        pen.points(table, table["x"], table["y"])

    def draw_key(self, row: Table, pen: Pen) -> None:
        pen.points(row, 0.5, 0.5)


@dataclass(frozen=True)
class Stroked(Geom):
    defaults = LINE

    def draw_key(self, row: Table, pen: Pen) -> None:
        pen.segments(row, 0.1, 0.5, 0.9, 0.5)


@dataclass(frozen=True)
class _Pointed(Stroked):
    required = ("x", "y")

    arrow: Arrow | None = None

    def draw_heads(self, table: Table, pen: Pen, x: Floats, y: Floats) -> None:
        """The arrowheads of a line through some points, or of one line for each column of them."""
        if self.arrow and self.arrow.last:
            pen.arrowheads(table, self.arrow, (x[-2], y[-2]), (x[-1], y[-1]))
        if self.arrow and self.arrow.first:
            pen.arrowheads(table, self.arrow, (x[1], y[1]), (x[0], y[0]))

    def draw_key(self, row: Table, pen: Pen) -> None:
        super().draw_key(row, pen)
        self.draw_heads(row, pen, np.array([0.1, 0.9]), np.full(2, 0.5))


@dataclass(frozen=True)
class Path(_Pointed):
    name = "path"

    def drawable(self, table: Table, complete: Mask) -> Mask:
        """A missing point inside a line stays, as a gap."""
        keep, rows = complete.copy(), np.arange(len(complete))
        if not complete.all():
            for line in pieces({**table, "row": rows}, "PANEL", "group"):
                known = np.flatnonzero(complete[line["row"]])
                keep[line["row"][known[0] : known[-1]] if len(known) else []] = True
        return keep

    def corners(self, line: Table) -> Table:
        return line

    def draw(self, table: Table, pen: Pen) -> None:
        lines = list(pieces(table, "group"))
        if len(lines) == height(table) > 1:
            note("each group consists of only one observation: to join them, map group = 1")
        for line in map(self.corners, lines):
            x, y = line["x"], line["y"]
            if len(x) < 2:
                continue
            if all(is_constant(line[name]) for name in _STYLES):
                pen.line(line, x, y)
            else:
                pen.segments(rows_of(line, slice(-1)), x[:-1], y[:-1], x[1:], y[1:])
            self.draw_heads(rows_of(line, slice(-1, None)), pen, x, y)


def sorted_by_x(table: Table) -> Table:
    return rows_of(table, np.lexsort((table["x"], table["group"], table["PANEL"])))


@dataclass(frozen=True)
class Line(Path):
    name = "line"

    def prepare(self, table: Table, axes: Axes) -> Table:
        return sorted_by_x(table)


@dataclass(frozen=True)
class Step(Line):
    name = "step"

    direction: Literal["hv", "vh", "mid"] = "hv"

    def corners(self, line: Table) -> Table:
        x, y, twice = line["x"], line["y"], np.arange(height(line)).repeat(2)
        if self.direction == "mid":
            x = np.concatenate([x[:1], np.repeat((x[1:] + x[:-1]) / 2, 2), x[-1:]])
            return {**rows_of(line, twice), "x": x}
        x, y = staircase(x, y, self.direction == "hv")
        return {**rows_of(line, twice[:-1]), "x": x, "y": y}


@dataclass(frozen=True)
class Segment(_Pointed):
    name = "segment"
    optional = ("xend", "yend")

    def prepare(self, table: Table, axes: Axes) -> Table:
        if "xend" not in table and "yend" not in table:
            raise RError(
                f"`geom_{self.name}()` requires the following missing aesthetics: xend or yend."
            )
        return {"xend": table["x"], "yend": table["y"], **table}

    def drawable(self, table: Table, complete: Mask) -> Mask:
        return np.asarray(complete & ~np.isnan(table["xend"]) & ~np.isnan(table["yend"]))

    def draw(self, table: Table, pen: Pen) -> None:
        x, y = np.array([table["x"], table["xend"]]), np.array([table["y"], table["yend"]])
        pen.segments(table, x[0], y[0], x[1], y[1])
        self.draw_heads(table, pen, x, y)


@dataclass(frozen=True)
class Arc(Segment):
    """Part of a circle on the page. A `curvature` of 1 is half of one, bulging to the right."""

    name = "curve"

    curvature: float = 0.5

    def draw(self, table: Table, pen: Pen) -> None:
        (x0, y0), (x1, y1) = (
            pen.page_xy(table[f"x{end}"], table[f"y{end}"]) for end in ("", "end")
        )
        turn, along = 4 * np.arctan(self.curvature), np.linspace(0, 1, _ARC_POINTS)
        unit_arc = np.expm1(1j * turn * along) / np.expm1(1j * turn) if turn else along
        arcs = x0 + 1j * y0 + np.outer(unit_arc, x1 - x0 + 1j * (y1 - y0))
        for at, arc in enumerate(arcs.T):
            pen.in_points().line(rows_of(table, slice(at, at + 1)), arc.real, arc.imag)
        self.draw_heads(table, pen.in_points(), arcs.real, arcs.imag)


def _distinct(table: Table, geom: Geom) -> Table:
    """Each line once, since one that is mapped to a constant comes once for each row of data."""
    codes = combination_codes((table[name] for name in geom.required + _STYLES), height(table))
    return rows_of(table, np.sort(np.unique(codes, return_index=True)[1]))


@dataclass(frozen=True)
class SlopedLine(Stroked):
    name = "abline"
    required = ("slope", "intercept")

    def draw(self, table: Table, pen: Pen) -> None:
        table = _distinct(table, self)
        left, right, _ = pen.ranges[0]
        slope, intercept = table["slope"], table["intercept"]
        pen.segments(table, left, intercept + slope * left, right, intercept + slope * right)

    def draw_key(self, row: Table, pen: Pen) -> None:
        pen.segments(row, 0, 0, 1, 1)


@dataclass(frozen=True)
class HorizontalLine(Stroked):
    name = "hline"
    required = ("yintercept",)

    def draw(self, table: Table, pen: Pen) -> None:
        table = _distinct(table, self)
        pen.segments(table, -np.inf, table["yintercept"], np.inf, table["yintercept"])


@dataclass(frozen=True)
class VerticalLine(Stroked):
    name = "vline"
    required = ("xintercept",)

    def draw(self, table: Table, pen: Pen) -> None:
        table = _distinct(table, self)
        pen.segments(table, table["xintercept"], -np.inf, table["xintercept"], np.inf)

    def draw_key(self, row: Table, pen: Pen) -> None:
        pen.segments(row, 0.5, 0, 0.5, 1)


@dataclass(frozen=True)
class Contour(Path):
    name = "contour"
    defaults = LINE | style(colour="#3366FF")


@dataclass(frozen=True)
class _EdgeMarks(Stroked):
    """Short lines from the `sides` of the panel: b, l, t and r."""

    sides: str = "bl"
    outside: bool = False

    def draw_marks(self, table: Table, pen: Pen, axis: str, at: Floats, length: Length) -> None:
        turned, rect = pen._replace(flipped=pen.flipped != (axis == "y")), pen.panel.rect
        extent = rect.width if turned.flipped else rect.height
        share = length.within(extent) / extent * (-1 if self.outside else 1)
        reaches = [0, share], [1, 1 - share]
        for letter, reach in zip("bt" if axis == "x" else "lr", reaches, strict=True):
            if letter in self.sides:
                edge, inside = turned.ranges[1].value(reach)
                turned.segments(table, at, edge, at, inside)


@dataclass(frozen=True)
class Rug(_EdgeMarks):
    name = "rug"
    optional = ("x", "y")

    length: Length | None = None

    def draw(self, table: Table, pen: Pen) -> None:
        for axis in sorted(table.keys() & {"x", "y"}):
            self.draw_marks(table, pen, axis, table[axis], self.length or Length(share=0.03))


@dataclass(frozen=True)
class LogTicks(_EdgeMarks):
    """Marks at 1, 2, 3 and so on times each power of `base`, on axes of their logarithms."""

    name = "logticks"

    base: int = 10
    scaled: bool = True
    short: Length | None = None
    mid: Length | None = None
    long: Length | None = None

    def draw(self, table: Table, pen: Pen) -> None:
        if not 2 <= self.base <= 100:
            raise RError("`base` must be from 2 to 100.")
        digits, half = np.arange(2, self.base), self.base // 2
        kinds = (
            (np.ones(1), self.long or Length(3 * POINTS_PER_MM)),
            (digits[digits == half], self.mid or Length(2 * POINTS_PER_MM)),
            (digits[digits != half], self.short or Length(POINTS_PER_MM)),
        )
        for axis, scale in zip("xy", pen.ranges, strict=True):
            ends = scale[:2] if self.scaled else np.emath.logn(self.base, np.abs(scale[:2]))
            low, high = np.sort(np.clip(ends, -_MOST_DECADES, _MOST_DECADES))
            for multiples, length in kinds:
                logs = np.emath.logn(self.base, multiples)
                at = np.add.outer(np.arange(np.floor(low), high), logs).ravel()
                at = at[(at >= low) & (at <= high)]
                self.draw_marks(table, pen, axis, at if self.scaled else self.base**at, length)
