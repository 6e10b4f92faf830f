"""Geoms of points, lines and text: what each needs, how it is drawn, and its key in a legend."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from rlite.errors import RError, note
from rlite.graphics import display
from rlite.graphics.colours import pack
from rlite.graphics.fonts import DESCENT, Font, Label, label_height, label_width
from rlite.graphics.geometry import staircase
from rlite.graphics.grammar.pen import LINE_POINTS, POINTS_PER_MM, Arrow, Pen, paint
from rlite.graphics.grammar.scales import Axes
from rlite.graphics.grammar.table import Column, Table, height, is_constant, pieces, rows_of
from rlite.numerics.arrays import Floats, Mask

_STYLES = ("colour", "linewidth", "linetype", "alpha")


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
class Path(Stroked):
    name = "path"
    required = ("x", "y")

    arrow: Arrow | None = None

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
            if self.arrow and self.arrow.last:
                pen.arrowheads(
                    rows_of(line, slice(-1, None)), self.arrow, (x[-2], y[-2]), (x[-1], y[-1])
                )
            if self.arrow and self.arrow.first:
                pen.arrowheads(rows_of(line, slice(1)), self.arrow, (x[1], y[1]), (x[0], y[0]))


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
class Segment(Stroked):
    name = "segment"
    required = ("x", "y")
    optional = ("xend", "yend")

    arrow: Arrow | None = None

    def prepare(self, table: Table, axes: Axes) -> Table:
        if "xend" not in table and "yend" not in table:
            raise RError(
                "`geom_segment()` requires the following missing aesthetics: xend or yend."
            )
        return {"xend": table["x"], "yend": table["y"], **table}

    def drawable(self, table: Table, complete: Mask) -> Mask:
        return np.asarray(complete & ~np.isnan(table["xend"]) & ~np.isnan(table["yend"]))

    def draw(self, table: Table, pen: Pen) -> None:
        start, end = (table["x"], table["y"]), (table["xend"], table["yend"])
        pen.segments(table, *start, *end)
        if self.arrow and self.arrow.last:
            pen.arrowheads(table, self.arrow, start, end)
        if self.arrow and self.arrow.first:
            pen.arrowheads(table, self.arrow, end, start)


@dataclass(frozen=True)
class SlopedLine(Stroked):
    name = "abline"
    required = ("slope", "intercept")

    def draw(self, table: Table, pen: Pen) -> None:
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
        pen.segments(table, -np.inf, table["yintercept"], np.inf, table["yintercept"])


@dataclass(frozen=True)
class VerticalLine(Stroked):
    name = "vline"
    required = ("xintercept",)

    def draw(self, table: Table, pen: Pen) -> None:
        pen.segments(table, table["xintercept"], -np.inf, table["xintercept"], np.inf)

    def draw_key(self, row: Table, pen: Pen) -> None:
        pen.segments(row, 0.5, 0, 0.5, 1)


@dataclass(frozen=True)
class Contour(Path):
    name = "density_2d"
    defaults = LINE | style(colour="#3366FF")


@dataclass(frozen=True)
class Rug(Stroked):
    name = "rug"
    optional = ("x", "y")

    sides: str = "bl"

    def draw(self, table: Table, pen: Pen) -> None:
        for axis, letters, across in ("x", "bt", pen.ranges[1]), ("y", "lr", pen.ranges[0]):
            for letter, reach in zip(letters, ([0, 0.03], [1, 0.97]), strict=True):
                if letter in self.sides and axis in table:
                    edge, inside = across.value(reach)
                    turned = pen._replace(flipped=pen.flipped != (axis == "y"))
                    turned.segments(table, table[axis], edge, table[axis], inside)


@dataclass(frozen=True)
class Text(Geom):
    name = "text"
    required = ("x", "y", "label")
    defaults = style(
        colour="black", size=11 / POINTS_PER_MM, angle=0, hjust=0.5, vjust=0.5, alpha=np.nan,
        family="sans", fontface=1, lineheight=1.2,
    )  # fmt: skip

    check_overlap: bool = False
    typeset: Callable[[str], Label] | None = None

    def drawable(self, table: Table, complete: Mask) -> Mask:
        return np.asarray(complete & ~np.isnan(table["size"]))

    def _lettering(self, table: Table) -> tuple[list[Label], list[Font]]:
        labels = table["label"].tolist()
        if self.typeset is not None:
            labels = [self.typeset(text) if isinstance(text, str) else text for text in labels]
        columns = (table[name].tolist() for name in ("size", "fontface", "family", "lineheight"))
        return labels, [
            Font(
                max(size, 0) * POINTS_PER_MM, face in (2, 4), face in (3, 4), family, 1.2 * spacing
            )
            for size, face, family, spacing in zip(*columns, strict=True)
        ]

    def _boxes(self, table: Table, pen: Pen, padding: float = 0) -> Floats:
        """The left, bottom, right and top of the labels, in points."""
        lettering = list(zip(*self._lettering(table), strict=True))
        room = np.array([padding * font.size for _, font in lettering])
        wide = np.array([label_width(*each) for each in lettering]) + 2 * room
        high = np.array(
            [label_height(label, font) + DESCENT * font.size for label, font in lettering]
        )
        high += 2 * room
        x, y = pen.page_xy(table["x"], table["y"])
        left, bottom = x - table["hjust"] * wide, y - table["vjust"] * high
        return np.array([left, bottom, left + wide, bottom + high])

    def draw(self, table: Table, pen: Pen) -> None:
        if self.check_overlap:
            table = rows_of(table, _clear_of_earlier(self._boxes(table, pen)))
        labels, fonts = self._lettering(table)
        placing = table["hjust"], table["vjust"], table["angle"]
        colour = paint(table, "colour")
        pen.add(display.Texts(*pen.xy(table["x"], table["y"]), labels, colour, fonts, *placing))

    def draw_key(self, row: Table, pen: Pen) -> None:
        letter = style(x=0.5, y=0.5, label="a", hjust=0.5, vjust=0.5)
        type(self)().draw({**row, **letter}, pen)


def _clear_of_earlier(boxes: Floats) -> Mask:
    keep = np.ones(boxes.shape[1], dtype=np.bool_)
    for at, (left, bottom, right, top) in enumerate(boxes.T):
        if keep[at]:
            later = boxes[:, at + 1 :]
            apart = (
                (later[0] >= right) | (later[2] <= left) | (later[1] >= top) | (later[3] <= bottom)
            )
            keep[at + 1 :] &= apart
    return keep


@dataclass(frozen=True)
class BoxedText(Text):
    name = "label"
    defaults = Text.defaults | style(fill="white", linewidth=0.25)

    def draw(self, table: Table, pen: Pen) -> None:
        left, bottom, right, top = self._boxes(table, pen, padding=0.3)
        fill, colour, widths = paint(table, "fill"), table["colour"], table["linewidth"]
        border = np.where(widths > 0, colour, pack(None))
        widths = np.nan_to_num(widths) * LINE_POINTS
        pen.add_in_points(display.Rectangles(left, bottom, right, top, fill, border, widths))
        labels, fonts = self._lettering(table)
        pen.add_in_points(
            display.Texts((left + right) / 2, (bottom + top) / 2, labels, colour, fonts)
        )
