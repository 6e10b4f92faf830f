"""Geoms that write a label at each point."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rlite.graphics import display
from rlite.graphics.colours import pack
from rlite.graphics.fonts import DESCENT, Font, Label, label_height, label_width
from rlite.graphics.grammar.geoms import Geom, style
from rlite.graphics.grammar.pen import LINE_POINTS, POINTS_PER_MM, Length, Pen, paint
from rlite.graphics.grammar.table import Table, rows_of
from rlite.numerics.arrays import Floats, Mask

# The justifications that turn a label towards the middle of its panel, and away from it.
INWARD, OUTWARD = np.inf, -np.inf


def _justified(table: Table, pen: Pen) -> Table:
    """The rows with a number for each justification."""
    left, bottom, right, top = pen.panel.rect
    x, y = pen.page_xy(table["x"], table["y"])
    sides = {"hjust": np.sign(2 * x - left - right), "vjust": np.sign(2 * y - bottom - top)}
    return table | {
        name: np.where(np.isinf(table[name]), (1 + np.sign(table[name]) * side) / 2, table[name])
        for name, side in sides.items()
    }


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

    def _boxes(self, table: Table, pen: Pen, padding: Length | None = None) -> Floats:
        """The left, bottom, right and top of the labels, in points."""
        lettering = list(zip(*self._lettering(table), strict=True))
        room = np.array([padding.within(font.size) if padding else 0 for _, font in lettering])
        wide = np.array([label_width(*each) for each in lettering]) + 2 * room
        high = np.array(
            [label_height(label, font) + DESCENT * font.size for label, font in lettering]
        )
        high += 2 * room
        x, y = pen.page_xy(table["x"], table["y"])
        left, bottom = x - table["hjust"] * wide, y - table["vjust"] * high
        return np.array([left, bottom, left + wide, bottom + high])

    def draw(self, table: Table, pen: Pen) -> None:
        table = _justified(table, pen)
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

    label_padding: Length | None = None

    def draw(self, table: Table, pen: Pen) -> None:
        padding = self.label_padding or Length(share=0.3)
        left, bottom, right, top = self._boxes(_justified(table, pen), pen, padding)
        fill, colour, widths = paint(table, "fill"), table["colour"], table["linewidth"]
        border = np.where(widths > 0, colour, pack(None))
        widths = np.nan_to_num(widths) * LINE_POINTS
        pen.add_in_points(display.Rectangles(left, bottom, right, top, fill, border, widths))
        labels, fonts = self._lettering(table)
        pen.add_in_points(
            display.Texts((left + right) / 2, (bottom + top) / 2, labels, colour, fonts)
        )
