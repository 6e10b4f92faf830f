"""Symbols as matplotlib artists, quickly enough for millions of them.

Stamping one marker many times is ten times faster than drawing a collection of shapes, so large
clouds are split into groups that look alike, and points hidden under a twin are dropped.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, IdentityTransform, Transform

from rlite.graphics.colours import TRANSPARENT, Packed, channels, pack
from rlite.graphics.display import Points, floats
from rlite.graphics.fonts import DEJAVU_SCALE
from rlite.graphics.symbols import DOT, SHAPES, SYMBOL_SIZE, Outline
from rlite.numerics.arrays import Floats, Indices

_LARGE_CLOUD = 5000
_MOST_LOOKS = 300
# Groups are interleaved in this many rounds, so that no group buries the others.
_ROUNDS = 8
_SOLID_SQUARE, _FIRST_CHARACTER = 15, 33


class _Looks(NamedTuple):
    """How each point is painted. A column of length one serves every point."""

    symbol: Indices
    size: Floats
    width: Floats
    colour: Packed
    fill: Packed

    def take(self, rows: Indices) -> _Looks:
        symbol, size, width = self.symbol, self.size, self.width
        return _Looks(
            symbol[rows % len(symbol)],
            size[rows % len(size)],
            width[rows % len(width)],
            self.colour[rows % len(self.colour)],
            self.fill[rows % len(self.fill)],
        )

    def edges_and_faces(self) -> tuple[Floats, Floats]:
        def painted(*paints: str) -> list[int]:
            return [code for code, shape in SHAPES.items() if shape.paint in paints]

        face = np.where(np.isin(self.symbol, painted("filled")), self.fill, self.colour)
        face[np.isin(self.symbol, painted("outline"))] = TRANSPARENT
        outlined = np.isin(self.symbol, painted("outline", "filled", "solid with outline"))
        return channels(np.where(outlined, self.colour, np.uint32(TRANSPARENT))), channels(face)


def point_artists(mark: Points, xy: Floats, to_device: Transform, pixel: float) -> Iterator[Artist]:
    """Artists for symbols at `xy` on the page, where a pixel is `pixel` points wide."""
    symbols = np.asarray(mark.symbol, dtype=np.intp).reshape(-1)
    looks = _Looks(
        symbols, floats(mark.size), floats(mark.width), pack(mark.colour), pack(mark.fill)
    )
    if not all(len(column) for column in looks):
        return
    drawn = (symbols >= _FIRST_CHARACTER) | np.isin(symbols, list(SHAPES))
    rows = np.flatnonzero(np.isfinite(xy[:, 0] + xy[:, 1]))
    for shown in drawn, looks.size > 0:
        rows = rows if shown.all() else rows[shown[rows % len(shown)]]
    if not len(rows):
        return
    if len(rows) >= _LARGE_CLOUD and _differ_only_in_opaque_colour(looks):
        rows = rows[_topmost(xy[rows] / pixel, np.zeros_like(rows), 1)]
    groups = _groups(looks, rows)
    count = int(groups.max()) + 1
    if count > _MOST_LOOKS or (count > 1 and len(rows) < _LARGE_CLOUD):
        yield _collection(xy[rows], looks.take(rows), to_device)
        return
    if len(rows) >= _LARGE_CLOUD and _is_opaque(looks):
        visible = _topmost(xy[rows] / pixel, groups, count)
        rows, groups = rows[visible], groups[visible]
    for batch in np.array_split(np.arange(len(rows)), _ROUNDS if count > 1 else 1):
        for group in np.unique(groups[batch]):
            members = rows[batch[groups[batch] == group]]
            yield _stamped(xy[members], looks.take(members[:1]), to_device, pixel)


def _groups(looks: _Looks, rows: Indices) -> Indices:
    """The same number, counted from 0, for points that look alike."""
    groups = np.zeros(len(rows), dtype=np.intp)
    for column in looks:
        if len(column) > 1:
            values, codes = np.unique(column, return_inverse=True)
            combined = groups * len(values) + codes[rows % len(codes)]
            groups = np.unique(combined, return_inverse=True)[1]
    return groups


def _is_opaque(looks: _Looks) -> bool:
    return all(np.isin(paint & 0xFF, (0, 0xFF)).all() for paint in (looks.colour, looks.fill))


def _differ_only_in_opaque_colour(looks: _Looks) -> bool:
    """Whether a point hides every earlier one in its place, whatever their colours."""
    same = (looks.symbol, looks.size, looks.width, looks.fill)
    is_alike = all(len(column) == 1 for column in same) and _is_opaque(looks)
    return is_alike and len(looks.colour) > 1 and bool(np.all(looks.colour & 0xFF))


def _topmost(pixels: Floats, groups: Indices, count: int) -> Indices:
    """The last point of each group on each pixel, in their order."""
    column, row = np.clip(np.rint(pixels), -(2**20), 2**20).astype(np.int64).T
    keys = (column * 2**22 + row) * count + groups
    return np.sort(len(keys) - 1 - np.unique(keys[::-1], return_index=True)[1])


def _stamped(xy: Floats, look: _Looks, to_device: Transform, pixel: float) -> Artist:
    path = _symbol_path(int(look.symbol[0]))
    (edge,), (face,) = look.edges_and_faces()
    # matplotlib rescales a marker so that its farthest vertex lies half the size away.
    size = look.size[0] * np.abs(np.asarray(path.vertices)).max()
    # Snapped to the edges of pixels, a square this small would have no area.
    is_speck = size < 1.5 * pixel and look.symbol[0] in (DOT, _SOLID_SQUARE)
    return Line2D(
        xy[:, 0],
        xy[:, 1],
        linestyle="none",
        marker="," if is_speck else path,
        markersize=size,
        markeredgecolor=tuple(edge),
        markerfacecolor=tuple(face) if face[3] else "none",
        markeredgewidth=look.width[0] if edge[3] else 0,
        transform=to_device,
    )


def _collection(xy: Floats, looks: _Looks, to_device: Transform) -> Artist:
    edges, faces = looks.edges_and_faces()
    symbols = looks.symbol if np.ptp(looks.symbol) else looks.symbol[:1]
    return PathCollection(
        [_symbol_path(symbol) for symbol in symbols.tolist()],
        sizes=(looks.size / 2) ** 2,
        offsets=xy,
        offset_transform=to_device,
        transform=IdentityTransform(),
        edgecolors=edges,
        facecolors=faces,
        linewidths=looks.width if np.ptp(looks.width) else looks.width[:1],
    )


@cache
def _symbol_path(symbol: int) -> Path:
    if symbol in SHAPES:
        return Path.make_compound_path(*map(_outline_path, SHAPES[symbol].outlines))
    font = FontProperties(family="DejaVu Sans")
    vertices, codes = text_to_path.get_text_path(font, chr(symbol), ismath=False)
    if not len(vertices):
        return Path([(0, 0), (1, 0)], [Path.MOVETO, Path.MOVETO])
    glyph = Path(vertices, codes)
    box = glyph.get_extents()
    scale = 2 * DEJAVU_SCALE / SYMBOL_SIZE / text_to_path.FONT_SCALE
    centring = Affine2D().translate(-(box.x0 + box.x1) / 2, -(box.y0 + box.y1) / 2)
    # matplotlib snaps an exactly upright shape to pixels, which can leave "|" with no width.
    return glyph.transformed(centring.scale(scale).rotate(0.002))


def _outline_path(outline: Outline) -> Path:
    if not isinstance(outline, tuple):
        return Path.circle(radius=outline)
    return Path([*outline, outline[0]], closed=True) if len(outline) > 2 else Path(outline)
