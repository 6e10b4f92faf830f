"""A page as a matplotlib figure. Importing this module imports matplotlib."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import cycle
from typing import Literal, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox

from rlite.graphics.colours import Colours, channels, hex_codes
from rlite.graphics.display import (
    POINTS_PER_INCH,
    THIN,
    Item,
    Lines,
    LineTypes,
    Numbers,
    Page,
    Panel,
    Points,
    Polygons,
    Rectangles,
    Segments,
    Texts,
    floats,
    recycled,
)
from rlite.graphics.fonts import DEJAVU_SCALE, Font, Label, Maths, Run, label_height, label_width
from rlite.graphics.geometry import finite_runs, thinned
from rlite.graphics.merging import merged
from rlite.graphics.point_artists import point_artists
from rlite.graphics.symbols import dashes
from rlite.numerics.arrays import Floats, Indices

# A reader of an SVG file may lack DejaVu, so a generic family follows it.
_FAMILIES = {
    "sans": ["DejaVu Sans", "sans-serif"],
    "serif": ["DejaVu Serif", "serif"],
    "mono": ["DejaVu Sans Mono", "monospace"],
}
_Anchor = Literal["left", "center", "right"]
_ANCHORS: dict[float, _Anchor] = {0.0: "left", 0.5: "center", 1.0: "right"}
_ENDS: dict[str, Literal["round", "butt", "projecting"]] = {
    "round": "round",
    "butt": "butt",
    "square": "projecting",
}
_JOINS: dict[str, Literal["round", "miter", "bevel"]] = {
    "round": "round",
    "mitre": "miter",
    "bevel": "bevel",
}
_RULE_WIDTH = 0.055  # of the font size
_Dashes = tuple[float, tuple[float, ...] | None]


def to_figure(page: Page, dpi: float = 144, most_shapes: float = math.inf) -> Figure:
    """Draw a page. If it has more than `most_shapes`, its crowded marks become pixels at `dpi`."""
    size = page.width / POINTS_PER_INCH, page.height / POINTS_PER_INCH
    figure = Figure(size, dpi, facecolor=hex_codes(page.background, opacity=True)[0])
    to_device = Affine2D().scale(1 / POINTS_PER_INCH) + figure.dpi_scale_trans
    items = list(merged(page.items))
    for item, as_pixels in zip(items, _crowded(items, most_shapes), strict=True):
        painter = _Painter(item.panel, to_device, POINTS_PER_INCH / dpi)
        clip = item.clip and TransformedBbox(Bbox.from_extents(*item.clip), to_device)
        for artist in painter.artists(item):
            artist.set_zorder(0)
            artist.set_rasterized(as_pixels)
            artist.set_clip_box(clip)
            figure.add_artist(artist)
    return figure


def _crowded(items: list[Item], most_shapes: float) -> list[bool]:
    """Which items to draw as pixels: the largest, until the rest have few enough shapes."""
    counts = np.array([_shape_count(item) for item in items])
    ascending = np.sort(counts)
    beyond = ascending[np.cumsum(ascending) > most_shapes]
    return [bool(len(beyond) and count >= max(beyond[0], 1)) for count in counts]


def _shape_count(item: Item) -> float:
    if isinstance(item.mark, Texts):
        return 0
    count = max(np.size(item.mark[0]), np.size(item.mark[1]))
    # A corner of a line takes a fifth of the bytes of a whole shape.
    return count / 5 if isinstance(item.mark, Lines | Polygons) else count


class _Painter(NamedTuple):
    """Makes the artists for the marks of one panel."""

    panel: Panel | None
    to_device: Transform
    pixel: float

    def artists(self, item: Item) -> Iterator[Artist]:
        match mark := item.mark:
            case Points():
                yield from point_artists(mark, self.on_page(mark.x, mark.y), *self[1:])
            case Lines():
                yield from self.lines(mark)
            case Segments():
                yield from self.segments(mark)
            case Rectangles():
                yield from self.rectangles(mark)
            case Polygons():
                xy = self.on_page(mark.x, mark.y)
                shapes = [xy[run] for run in finite_runs(xy[:, 0], xy[:, 1])]
                yield from self.shapes(mark, shapes, np.arange(len(shapes)))
            case Texts():
                yield from self.texts(mark)

    def on_page(self, x: Numbers, y: Numbers) -> Floats:
        if self.panel is not None:
            x, y = self.panel.page_x(x), self.panel.page_y(y)
        return np.column_stack(recycled(x, y))

    def lines(self, mark: Lines) -> Iterator[Artist]:
        if mark.line_type == "blank" or not mark.width > 0:
            return
        x, y = thinned(self.on_page(mark.x, mark.y), self.pixel / 4).T
        offset, pattern = _dash_pattern(mark.line_type, mark.width)
        yield Line2D(
            x,
            y,
            color=hex_codes(mark.colour, opacity=True)[0],
            linewidth=mark.width,
            linestyle=(offset, pattern) if pattern else "solid",
            solid_capstyle=_ENDS[mark.end],
            dash_capstyle=_ENDS[mark.end],
            solid_joinstyle=_JOINS[mark.join],
            transform=self.to_device,
        )

    def segments(self, mark: Segments) -> Iterator[Artist]:
        x0, y0, x1, y1 = recycled(mark.x0, mark.y0, mark.x1, mark.y1)
        ends = np.stack([self.on_page(x0, y0), self.on_page(x1, y1)], axis=1)
        rows = np.flatnonzero(np.isfinite(ends).all(axis=(1, 2)))
        if len(rows):
            widths, patterns = _strokes(mark.width, mark.line_type, rows)
            yield LineCollection(
                list(ends[rows]),
                colors=_colours_at(mark.colour, rows),
                linewidths=widths,
                linestyles=patterns,
                capstyle=_ENDS[mark.end],
                transform=self.to_device,
            )

    def rectangles(self, mark: Rectangles) -> Iterator[Artist]:
        left, bottom, right, top = recycled(mark.left, mark.bottom, mark.right, mark.top)
        corners = (left, bottom), (right, bottom), (right, top), (left, top)
        shapes = np.stack([self.on_page(x, y) for x, y in corners], axis=1)
        rows = np.flatnonzero(np.isfinite(shapes).all(axis=(1, 2)))
        yield from self.shapes(mark, shapes[rows], rows)

    def shapes(
        self, mark: Rectangles | Polygons, shapes: Floats | list[Floats], rows: Indices
    ) -> Iterator[Artist]:
        if len(rows):
            widths, patterns = _strokes(mark.width, mark.line_type, rows)
            edges = _colours_at(mark.colour, rows)
            yield PolyCollection(
                shapes,  # type: ignore[arg-type]  # An array of equal shapes is the fast path.
                facecolors=_colours_at(mark.fill, rows),
                edgecolors=edges,
                linewidths=widths,
                linestyles=patterns,
                # Smoothed edges would show as seams between tiles.
                antialiaseds=isinstance(mark, Polygons) or bool(edges[:, 3].any()),
                transform=self.to_device,
            )

    def texts(self, mark: Texts) -> Iterator[Artist]:
        for (x, y), label, colour, font, hjust, vjust, angle in zip(
            self.on_page(mark.x, mark.y).tolist(),
            cycle(mark.labels),
            cycle(hex_codes(mark.colour, opacity=True)),
            cycle([mark.font] if isinstance(mark.font, Font) else mark.font),
            *(cycle(floats(each).tolist()) for each in (mark.hjust, mark.vjust, mark.angle)),
        ):
            if label and math.isfinite(x + y) and font.size > 0:
                place = Affine2D().rotate_deg(angle).translate(x, y)
                yield from self.label(label, font, colour, hjust, vjust, angle, place)

    def label(
        self,
        label: Label,
        font: Font,
        colour: str,
        hjust: float,
        vjust: float,
        angle: float,
        place: Transform,
    ) -> Iterator[Artist]:
        place = Affine2D().translate(0, -vjust * label_height(label, font)) + place
        anchor: _Anchor = "left"
        if isinstance(label, Maths):
            origin = Affine2D().translate(-hjust * label.width, label.descent).scale(font.size)
            place = origin + place
            runs = [
                run._replace(font=run.font._replace(size=run.font.size * font.size))
                for run in label.runs
            ]
            for stroke in label.strokes:
                x, y = place.transform(stroke).T
                width = _RULE_WIDTH * font.size
                yield Line2D(x, y, linewidth=width, color=colour, transform=self.to_device)
        else:
            anchor = _ANCHORS.get(hjust, "left")
            shift = 0.0 if hjust in _ANCHORS else -hjust
            runs = [
                Run(line, shift * label_width(line, font), up * font.line_height * font.size, font)
                for up, line in enumerate(reversed(label.expandtabs().split("\n")))
            ]
        for run in runs:
            x, y = place.transform((run.x, run.y))
            yield Text(
                x,
                y,
                "".join(filter(_is_drawable, run.text)),
                color=colour,
                fontproperties=_font_properties(run.font),
                horizontalalignment=anchor,
                verticalalignment="baseline",
                rotation=angle,
                rotation_mode="anchor",
                parse_math=False,
                usetex=False,
                transform=self.to_device,
            )


def _is_drawable(character: str) -> bool:
    """Control characters have no glyph, and would make an SVG file ill-formed."""
    return character.isprintable() or character == "\N{NO-BREAK SPACE}"


def _font_properties(font: Font) -> FontProperties:
    return FontProperties(
        family=_FAMILIES[font.family],
        style="italic" if font.italic else "normal",
        weight="bold" if font.bold else "normal",
        size=font.size * DEJAVU_SCALE,
    )


def _colours_at(colours: Colours, rows: Indices) -> Floats:
    table = channels(colours)
    return table[rows % len(table)] if len(table) > 1 else table


def _dash_pattern(line_type: str, width: float) -> _Dashes:
    # matplotlib measures dashes in line widths, as R does for all but hairlines.
    stretch = max(1.0, THIN / width) if width > 0 else 1.0
    return 0.0, tuple(stretch * length for length in dashes(line_type)) or None


def _strokes(widths: Numbers, types: LineTypes, rows: Indices) -> tuple[list[float], list[_Dashes]]:
    """The width and dashes of each row, or of one if all are alike."""
    sizes = np.nan_to_num(floats(widths)).tolist() or [0.0]
    names = [types] if isinstance(types, str) else types
    wanted = rows.tolist() if len(sizes) > 1 or len(names) > 1 else [0]
    pairs = [(sizes[row % len(sizes)], names[row % len(names)]) for row in wanted]
    return (
        [0.0 if name == "blank" else size for size, name in pairs],
        [_dash_pattern(name if size > 0 else "solid", size) for size, name in pairs],
    )
