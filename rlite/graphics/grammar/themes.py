"""Themes: the look of all that is not data, as a tree of elements that inherit from each other."""

from __future__ import annotations

import math
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from rlite.graphics.colours import Colour
from rlite.graphics.display import LineEnd, Lines, Numbers, Page, Rect, Rectangles, Segments, Texts
from rlite.graphics.fonts import (
    DESCENT,
    LINE_HEIGHT,
    Family,
    Font,
    Label,
    label_height,
    label_width,
)
from rlite.graphics.grammar.pen import LINE_POINTS
from rlite.graphics.grammar.table import Table

# The direction that runs along each side of a panel.
AXIS_ON = {"top": "x", "right": "y", "bottom": "x", "left": "y"}


def on_side(element: str, side: str) -> str:
    return f"{element}.{AXIS_ON[side]}.{side}"


def _family(parent: str, *names: str, axes: bool = False, sides: bool = False) -> dict[str, str]:
    """Children of one parent, with their own children for each axis and for its sides."""
    tree = dict.fromkeys(names, parent)
    for name in names if axes or sides else ():
        tree |= {f"{name}.x": name, f"{name}.y": name}
        if sides:
            tree |= {on_side(name, side): f"{name}.{axis}" for side, axis in AXIS_ON.items()}
    return tree


# The parent of each element and setting.
PARENTS = {
    **_family("", "line", "rect", "text"),
    **_family("text", "title", "legend.text"),
    **_family("text", "axis.text", sides=True),
    **_family("text", "strip.text", sides=True),
    **_family("title", "legend.title", "plot.title", "plot.subtitle", "plot.caption", "plot.tag"),
    **_family("title", "axis.title", sides=True),
    **_family("line", "axis.line", "axis.ticks", sides=True),
    **_family("line", "panel.grid"),
    **_family("panel.grid", "panel.grid.major", "panel.grid.minor", axes=True),
    **_family("rect", "plot.background", "panel.background", "panel.border"),
    **_family("rect", "legend.background", "legend.box.background"),
    **_family("rect", "strip.background", axes=True),
    **_family("panel.background", "legend.key"),
    **_family("", "axis.ticks.length", sides=True),
    **_family("", "panel.spacing", "legend.spacing", "legend.key.spacing", axes=True),
    **_family("", "strip.placement", "panel.ontop", "legend.title.position", "legend.box.margin"),
    **_family("", "legend.key.size", "legend.box.spacing", "legend.margin", "plot.margin"),
    **_family("legend.key.size", "legend.key.width", "legend.key.height"),
    **_family("", "legend.position", "legend.position.inside", "legend.justification"),
    **_family("", "legend.direction", "legend.box", "aspect.ratio"),
    **_family("", "plot.title.position", "plot.caption.position"),
}
_KEY_SIZE = 17.28


class Relative(float):
    """A multiple of the inherited size."""


class Element(NamedTuple):
    """The properties that an element sets itself. None makes it blank."""

    properties: Mapping[str, Any] | None
    # Those of a complete theme vanish with their parent. The user's own do not.
    inherits_blank: bool = False


class Margin(NamedTuple):
    top: float = 0.0
    right: float = 0.0
    bottom: float = 0.0
    left: float = 0.0

    def inside(self, rect: Rect) -> Rect:
        return rect.inset(self.bottom, self.left, self.top, self.right)

    def around(self, rect: Rect) -> Rect:
        return rect.inset(-self.bottom, -self.left, -self.top, -self.right)


def beside(rect: Rect, side: str, depth: float, gap: float = 0.0) -> Rect:
    """The band that runs along one side of a rectangle, some way from it."""
    near = getattr(rect, side) + gap * (sign := 1 if side in ("top", "right") else -1)
    low, high = sorted((near, near + sign * depth))
    if AXIS_ON[side] == "x":
        return rect._replace(bottom=low, top=high)
    return rect._replace(left=low, right=high)


class TextStyle(NamedTuple):
    """A text element with all that it inherits. A blank one has no size."""

    size: float = 0.0
    colour: Colour = "black"
    face: int = 1
    family: Family = "sans"
    hjust: float = 0.5
    vjust: float = 0.5
    angle: float = 0.0
    lineheight: float = 0.9
    margin: Margin = Margin()

    @property
    def font(self) -> Font:
        bold, italic = self.face in (2, 4), self.face in (3, 4)
        return Font(self.size, bold, italic, self.family, LINE_HEIGHT * self.lineheight)

    def extent(self, *labels: Label) -> tuple[float, float]:
        """The width and height that hold any of the labels, turned and with their margins."""
        if not self.size or not any(labels):
            return 0.0, 0.0
        font, margin = self.font, self.margin
        long = max(label_width(label, font) for label in labels)
        tall = max(label_height(label, font) for label in labels) + (DESCENT + 0.05) * font.size
        cos, sin = (abs(ratio(math.radians(self.angle))) for ratio in (math.cos, math.sin))
        across, up = cos * long + sin * tall, sin * long + cos * tall
        return across + margin.left + margin.right, up + margin.top + margin.bottom

    def depth(self, side: str, *labels: Label) -> float:
        """How far the labels reach out from one side of a rectangle."""
        return self.extent(*labels)[AXIS_ON[side] == "x"]

    def draw(
        self,
        page: Page,
        cell: Rect,
        labels: Sequence[Label],
        x: Numbers | None = None,
        y: Numbers | None = None,
        clip: Rect | None = None,
    ) -> None:
        """Justify labels within a cell, but for the coordinates that are given."""
        if not self.size or not any(labels):
            return
        across, up = self.hjust, self.vjust
        for _ in range(int(self.angle % 360 // 90)):
            across, up = 1 - up, across
        inner = self.margin.inside(cell)
        x = inner.left + across * inner.width if x is None else x
        y = inner.bottom + up * inner.height if y is None else y
        texts = Texts(x, y, labels, self.colour, self.font, self.hjust, self.vjust, self.angle)
        page.add(texts, None, clip)


class ShapeStyle(NamedTuple):
    """A line or rectangle element with all that it inherits. A blank one has no colours."""

    colour: Colour = None
    fill: Colour = None
    linewidth: float = 0.0
    linetype: str = "solid"
    lineend: LineEnd = "butt"

    def draw_box(self, page: Page, rect: Rect, clip: Rect | None = None) -> None:
        if self.colour is not None or self.fill is not None:
            width = self.linewidth * LINE_POINTS
            page.add(Rectangles(*rect, self.fill, self.colour, width, self.linetype), None, clip)

    def draw_path(self, page: Page, x: Numbers, y: Numbers) -> None:
        if self.colour is not None:
            page.add(Lines(x, y, self.colour, self.linewidth * LINE_POINTS, self.linetype))

    def draw_lines(self, page: Page, x0: Numbers, y0: Numbers, x1: Numbers, y1: Numbers) -> None:
        if self.colour is not None:
            width = self.linewidth * LINE_POINTS
            page.add(Segments(x0, y0, x1, y1, self.colour, width, self.linetype, self.lineend))


def lineage(name: str) -> Iterator[str]:
    """An element, then each of its ancestors."""
    while name:
        yield name
        name = PARENTS[name]


class Theme(NamedTuple):
    """Elements and settings by name. A complete theme replaces the one that it is added to."""

    entries: Mapping[str, Any]
    is_complete: bool = False

    def updated(self, other: Theme) -> Theme:
        if other.is_complete:
            return other
        entries = dict(self.entries)
        for name, new in other.entries.items():
            old = entries.get(name)
            if isinstance(old, Element) and isinstance(new, Element) and new.properties is not None:
                new = new._replace(properties={**(old.properties or {}), **new.properties})
            entries[name] = new
        return Theme(entries, self.is_complete)

    def setting(self, name: str, default: Any = None) -> Any:
        return next((self.entries[key] for key in lineage(name) if key in self.entries), default)

    def _properties(self, name: str) -> dict[str, Any]:
        """What an element sets or inherits; nothing if it is blank."""
        properties: dict[str, Any] = {}
        is_blank = False
        for key in reversed(list(lineage(name))):
            if (element := self.entries.get(key)) is None:
                continue
            is_blank = element.properties is None or (is_blank and element.inherits_blank)
            for field, value in (element.properties or {}).items():
                inherited = properties.get(field, 0.5) if isinstance(value, Relative) else None
                properties[field] = value if inherited is None else value * inherited
        return {} if is_blank else properties

    def grown(self, defaults: Table) -> Table:
        """A geom's usual look, whose sizes and widths are in proportion to the theme's."""
        growth = self.entries["geom.growth"]
        return {k: v * growth[k] if k in growth else v for k, v in defaults.items()}

    def text(self, name: str) -> TextStyle:
        return TextStyle(**self._properties(name))

    def shape(self, name: str) -> ShapeStyle:
        return ShapeStyle(**self._properties(name))


@cache
def _catalogue() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files(__package__).joinpath("themes.toml").read_text("ascii"))


def _described(name: str) -> dict[str, Any]:
    own = dict(_catalogue()[name])
    return _described(own.pop("like")) | own if "like" in own else own


def _entry(described: Any, half_line: float) -> Any:
    match described:
        case "blank":
            return Element(None)
        case dict():
            relative = {
                key: Relative(described[key]) for key in ("size", "linewidth") if key in described
            }
            margin = (
                {"margin": _entry(described["margin"], half_line)} if "margin" in described else {}
            )
            return Element({**described, **relative, **margin}, inherits_blank=True)
        case list():
            return Margin(*(side * half_line for side in described))
        case str():
            return described
    return described * half_line


def complete_theme(
    name: str = "grey",
    size: float = 11,
    family: Family = "sans",
    line_width: float | None = None,
    border_width: float | None = None,
) -> Theme:
    """One of the themes in themes.toml, for a base font size in points."""
    line, border = (size / 22 if width is None else width for width in (line_width, border_width))
    roots = {
        "line": Element({"colour": "black", "linewidth": line}),
        "rect": Element({"colour": "black", "fill": "white", "linewidth": border}),
        "text": Element({"size": size, "family": family}),
        "legend.key.size": _KEY_SIZE,
        "geom.growth": {"size": size / 11, "stroke": line / 0.5, "linewidth": line / 0.5},
    }
    own = {key: _entry(described, size / 2) for key, described in _described(name).items()}
    return Theme(roots | own, is_complete=True)
