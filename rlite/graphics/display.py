"""The display list: what a page holds, as plain data.

A page is measured in points (1/72 inch) from its lower left corner. Marks are painted in the order
in which they were added. A mark added with a panel is in that panel's data units and is clipped to
it; a mark added without one is in points. Sizes and line widths are always in points.

    page = Page(360, 240, alt="Stopping distance against speed")
    panel = Panel(Rect(40, 30, 350, 230), scale_for(4, 25), scale_for(2, 120))
    page.add(Rectangles(*panel.rect, fill="grey92", colour=None))
    page.add(Points(speed, distance, colour=["red", "#0000FF80"], size=4, symbol=16), panel)
    ticks = tick_values(panel.x)
    page.add(Texts(panel.page_x(ticks), 26, tick_labels(ticks), vjust=1, font=Font(9)))
    svg = to_svg(page)

Every array or list in a mark is recycled to the number of things that it draws, and a thing with
a coordinate that is not finite is left out. `ticks` chooses scales and ticks, `fonts` measures
labels and `export` makes files. `canvas` adds R's margins, axes and titles on top of this module.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from rlite.graphics.colours import Colour, Colours
from rlite.graphics.fonts import Font, Label
from rlite.numerics.arrays import Floats, Indices, Mask

Numbers: TypeAlias = float | Sequence[float] | Floats
# One of the names in `symbols.LINE_TYPES`, or hex digits for the lengths of dashes and gaps.
LineTypes: TypeAlias = str | Sequence[str]
LineEnd: TypeAlias = Literal["round", "butt", "square"]
LineJoin: TypeAlias = Literal["round", "mitre", "bevel"]

POINTS_PER_INCH = 72.0
THIN = 0.75  # R's lwd = 1, which is 1/96 inch


def floats(numbers: Numbers) -> Floats:
    """Numbers as a flat array."""
    return np.asarray(numbers, dtype=np.float64).reshape(-1)


def recycled(*columns: Numbers) -> list[Floats]:
    """Columns repeated to the length of the longest, or all emptied if one is empty."""
    arrays = [floats(column) for column in columns]
    count = max(map(len, arrays)) if all(map(len, arrays)) else 0
    return [array if len(array) == count else np.resize(array, count) for array in arrays]


class Rect(NamedTuple):
    """A rectangle of the page."""

    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def inset(self, bottom: float, left: float, top: float, right: float) -> Rect:
        """What is left inside margins, which are given in R's order."""
        return Rect(self.left + left, self.bottom + bottom, self.right - right, self.top - top)

    def part(self, left: float, right: float, bottom: float, top: float) -> Rect:
        """The part between fractions of the width and the height."""
        x, y, width, height = self.left, self.bottom, self.width, self.height
        return Rect(x + left * width, y + bottom * height, x + right * width, y + top * height)

    def fractions_of(self, whole: Rect) -> tuple[float, float, float, float]:
        """The inverse of `part`."""
        left, right = ((x - whole.left) / whole.width for x in (self.left, self.right))
        bottom, top = ((y - whole.bottom) / whole.height for y in (self.bottom, self.top))
        return left, right, bottom, top


class Scale(NamedTuple):
    """The data at the two edges of a panel; their base-10 logarithms if `log` is set."""

    start: float
    stop: float
    log: bool = False

    def fraction(self, values: Numbers) -> Floats:
        """How far along the scale each value lies."""
        with np.errstate(all="ignore"):
            along = np.log10(floats(values)) if self.log else floats(values)
            return (along - self.start) / (self.stop - self.start)

    def value(self, fractions: Numbers) -> Floats:
        """The inverse of `fraction`."""
        along = self.start + floats(fractions) * (self.stop - self.start)
        return 10.0 ** np.clip(along, -307, 308) if self.log else along

    def limits(self) -> tuple[float, float]:
        """The data at the two edges."""
        if not self.log:
            return self.start, self.stop
        start, stop = self.value([0, 1]).tolist()
        return start, stop

    def contains(self, values: Numbers) -> Mask:
        return np.abs(self.fraction(values) - 0.5) <= 0.5 + 1e-9


class Panel(NamedTuple):
    """A rectangle of the page with data coordinates."""

    rect: Rect
    x: Scale
    y: Scale

    def page_x(self, x: Numbers) -> Floats:
        return self.rect.left + self.rect.width * self.x.fraction(x)

    def page_y(self, y: Numbers) -> Floats:
        return self.rect.bottom + self.rect.height * self.y.fraction(y)

    def data_x(self, x: Numbers) -> Floats:
        return self.x.value((floats(x) - self.rect.left) / self.rect.width)

    def data_y(self, y: Numbers) -> Floats:
        return self.y.value((floats(y) - self.rect.bottom) / self.rect.height)


class Points(NamedTuple):
    """Symbols. `symbol` is R's `pch`: 0 to 25, a character's code, or -1 for none.

    `size` is the diameter of the circle, symbol 1. Only symbols 21 to 25 take `fill`.
    """

    x: Numbers
    y: Numbers
    colour: Colours = "black"
    size: Numbers = 5.4
    symbol: int | Sequence[int] | Indices = 1
    fill: Colours = None
    width: Numbers = THIN


class Lines(NamedTuple):
    """A line through points in order, broken wherever one is missing."""

    x: Numbers
    y: Numbers
    colour: Colour = "black"
    width: float = THIN
    line_type: str = "solid"
    end: LineEnd = "round"
    join: LineJoin = "round"


class Segments(NamedTuple):
    """Separate straight lines."""

    x0: Numbers
    y0: Numbers
    x1: Numbers
    y1: Numbers
    colour: Colours = "black"
    width: Numbers = THIN
    line_type: LineTypes = "solid"
    end: LineEnd = "round"


class Rectangles(NamedTuple):
    """Rectangles. `colour` is that of the border."""

    left: Numbers
    bottom: Numbers
    right: Numbers
    top: Numbers
    fill: Colours = None
    colour: Colours = "black"
    width: Numbers = THIN
    line_type: LineTypes = "solid"


class Polygons(NamedTuple):
    """Closed shapes, with a missing point between one and the next."""

    x: Numbers
    y: Numbers
    fill: Colours = None
    colour: Colours = "black"
    width: Numbers = THIN
    line_type: LineTypes = "solid"


class Texts(NamedTuple):
    """Labels, drawn as typed, or typeset if they are `Maths`.

    `hjust` and `vjust` say which point of a label lies at (x, y), from 0 (left, baseline) to
    1 (right, top of the capitals). The label turns anticlockwise about it by `angle` degrees.
    """

    x: Numbers
    y: Numbers
    labels: Sequence[Label]
    colour: Colours = "black"
    font: Font | list[Font] = Font()
    hjust: Numbers = 0.5
    vjust: Numbers = 0.5
    angle: Numbers = 0.0


Mark: TypeAlias = Points | Lines | Segments | Rectangles | Polygons | Texts


class Item(NamedTuple):
    """A mark, the panel whose units it is in, and the rectangle outside which it is hidden."""

    mark: Mark
    panel: Panel | None
    clip: Rect | None


@dataclass(eq=False)
class Page:
    """One picture. `alt` describes it to a reader who cannot see it."""

    width: float
    height: float
    background: Colour = "white"
    alt: str = ""
    items: list[Item] = field(default_factory=list)

    @property
    def rect(self) -> Rect:
        return Rect(0.0, 0.0, self.width, self.height)

    def add(self, mark: Mark, panel: Panel | None = None, clip: Rect | None = None) -> None:
        """Paint a mark over the others. Pass `clip=page.rect` to let it leave its panel."""
        self.items.append(Item(mark, panel, clip or (panel.rect if panel else None)))
