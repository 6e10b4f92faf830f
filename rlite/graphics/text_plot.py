"""A page as lines of text, for terminals that show no pictures.

Lines are drawn in braille, whose characters are grids of 2 x 4 dots. Shading goes under them, and
symbols and labels over them.
"""

from __future__ import annotations

import unicodedata
from itertools import cycle, groupby

import numpy as np

from rlite.graphics.colours import Colours, Packed, channels, pack
from rlite.graphics.display import (
    Item,
    Lines,
    Numbers,
    Page,
    Points,
    Polygons,
    Rect,
    Rectangles,
    Segments,
    Texts,
    recycled,
)
from rlite.graphics.fonts import plain_text
from rlite.numerics.arrays import Floats, Indices, Mask

_BRAILLE = 0x2800
# The bit of each dot of a character, by row and column.
_DOT_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]], dtype=np.uint8)
# By `pch`.
_SYMBOLS = "□o△+x◇▽⊠*⊕⊕✡⊞⊗⊡■●▲◆●•o□◇△▽"
# More points than this are drawn as dots, which resolve eight times as finely.
_MOST_SYMBOLS = 400
# Columns left of the page, for labels that lie on their side in the picture.
_GUTTER = 3
_DOTS_AT_ONCE = 1_000_000


def to_text(page: Page, columns: int = 80, coloured: bool = False) -> str:
    """The page in at most so many columns; if `coloured`, with a terminal's colour codes."""
    grid = _Grid(page, max(columns, 20))
    for item in page.items:
        grid.draw(item)
    return grid.text(coloured)


class _Grid:
    def __init__(self, page: Page, columns: int) -> None:
        self.page, self.columns = page, columns
        # Cells are twice as high as wide, so dots are square.
        self.dots_per_point = 2 * (columns - _GUTTER) / page.width
        self.rows = min(int(page.height * self.dots_per_point / 4) + 1, 2 * columns)
        shape = (self.rows, columns)
        self.dots = np.zeros(shape, np.uint8)
        self.shaded = np.zeros(shape, bool)
        self.letters = np.full(shape, "", object)
        self.colours = np.zeros(shape, np.uint32)
        self.upright_titles: list[tuple[int, int, str]] = []

    def draw(self, item: Item) -> None:
        mark = item.mark
        match mark:
            case Points():
                self._points(item, mark)
            case Lines() if mark.line_type != "blank":
                x, y = recycled(mark.x, mark.y)
                self._segments(item, x[:-1], y[:-1], x[1:], y[1:], mark.colour)
            case Segments():
                self._segments(item, mark.x0, mark.y0, mark.x1, mark.y1, mark.colour)
            case Rectangles():
                self._rectangles(item, mark)
            case Polygons():
                self._polygons(item, mark)
            case Texts():
                self._texts(item, mark)

    def text(self, coloured: bool) -> str:
        # Panels that lie one above another share the height.
        room = self.rows // (len({row for row, _, _ in self.upright_titles}) or 1) - 1
        for row, column, title in self.upright_titles:
            text = title if len(title) <= room else title[: max(room - 1, 0)] + "…"
            self._write_downwards(row - len(text) // 2, column, text)
        cells = np.where(self.shaded, "░", " ").astype(object)
        cells[self.dots > 0] = [chr(_BRAILLE + bits) for bits in self.dots[self.dots > 0].tolist()]
        cells = np.where(self.letters == "", cells, self.letters)
        used = cells != " "
        left = used.any(axis=0).argmax()
        codes = _terminal_colours(self.colours) * (used & coloured)
        lines = (_line(cells[row, left:], codes[row, left:]) for row in np.flatnonzero(used.any(1)))
        return "".join(line.rstrip() + "\n" for line in lines)

    def _place(self, item: Item, x: Numbers, y: Numbers) -> tuple[Floats, Floats]:
        """Positions in dots, from the top left corner."""
        x, y = recycled(x, y)
        return self._on_page(
            *((item.panel.page_x(x), item.panel.page_y(y)) if item.panel else (x, y))
        )

    def _on_page(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        scale = self.dots_per_point
        return x * scale + 2 * _GUTTER, (self.page.height - y) * scale

    def _window(self, item: Item) -> tuple[Floats, Floats]:
        """The least and the greatest x, and then y, at which a mark shows."""
        clip: Rect = item.clip or self.page.rect
        x, y = self._on_page(np.array([clip.left, clip.right]), np.array([clip.top, clip.bottom]))
        slack = np.array([-1e-6, 1e-6])
        return (x + slack).clip(0, 2 * self.columns - 1), (y + slack).clip(0, 4 * self.rows - 1)

    def _shows(self, item: Item, x: Floats, y: Floats) -> Mask:
        (left, right), (top, bottom) = self._window(item)
        inside: Mask = (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
        return inside

    def _set_dots(self, x: Floats, y: Floats, colours: Packed) -> None:
        across, down = x.astype(np.intp), y.astype(np.intp)
        cells = down // 4, across // 2
        np.bitwise_or.at(self.dots, cells, _DOT_BITS[down % 4, across % 2])
        self.colours[cells] = np.where(self.letters[cells] == "", colours, self.colours[cells])

    def _points(self, item: Item, mark: Points) -> None:
        x, y = self._place(item, mark.x, mark.y)
        symbols = np.resize(np.asarray(mark.symbol), len(x))
        colours = np.resize(pack(mark.colour), len(x))
        if mark.fill is not None:
            fills = np.resize(pack(mark.fill), len(x))
            colours = np.where((symbols > 20) & (symbols < 26) & _is_visible(fills), fills, colours)
        kept = self._shows(item, x, y) & (symbols >= 0) & _is_visible(colours)
        if np.count_nonzero(kept) > _MOST_SYMBOLS:
            self._set_dots(x[kept], y[kept], colours[kept])
            return
        cells = (y[kept] // 4).astype(np.intp), (x[kept] // 2).astype(np.intp)
        self.letters[cells] = [
            _SYMBOLS[code] if code < len(_SYMBOLS) else _narrow(chr(code))
            for code in symbols[kept].tolist()
        ]
        self.colours[cells] = colours[kept]

    def _segments(
        self, item: Item, x0: Numbers, y0: Numbers, x1: Numbers, y1: Numbers, colour: Colours
    ) -> None:
        x0, y0, x1, y1 = recycled(x0, y0, x1, y1)
        starts, ends = np.array(self._place(item, x0, y0)), np.array(self._place(item, x1, y1))
        colours = np.resize(pack(colour), len(x0))
        kept = np.isfinite(starts + ends).all(axis=0) & _is_ink(colours)
        window = np.array(self._window(item))
        starts, steps, kept = _clipped(starts, ends - starts, window, kept)
        colours, counts = colours[kept], np.ceil(np.abs(steps).max(axis=0)).astype(np.intp) + 1
        for part in np.array_split(np.arange(len(counts)), counts.sum() // _DOTS_AT_ONCE + 1):
            owners, along = _spread(counts[part])
            at = part[owners]
            x, y = (starts[:, at] + along * steps[:, at]).clip(window[:, :1], window[:, 1:])
            self._set_dots(x, y, colours[at])

    def _rectangles(self, item: Item, mark: Rectangles) -> None:
        left, bottom, right, top = recycled(mark.left, mark.bottom, mark.right, mark.top)
        (x0, y0), (x1, y1) = self._place(item, left, top), self._place(item, right, bottom)
        across, down = self._window(item)
        columns = np.sort([x0, x1], axis=0).clip(*across) / 2
        rows = np.sort([y0, y1], axis=0).clip(*down) / 4
        fills = np.resize(pack(mark.fill), len(left))
        for at in np.flatnonzero(_is_ink(fills) & np.isfinite(x0 + x1 + y0 + y1)):
            area = tuple(
                slice(round(edges[0, at]), round(edges[1, at])) for edges in (rows, columns)
            )
            self.shaded[area], self.colours[area] = True, fills[at]
        borders = np.resize(pack(mark.colour), len(left))
        outline = np.where(_is_visible(borders), borders, fills)
        for y in (bottom, top):
            self._segments(item, left, y, right, y, outline)
        for x in (left, right):
            self._segments(item, x, bottom, x, top, outline)

    def _polygons(self, item: Item, mark: Polygons) -> None:
        """Outlines only, since a band is drawn to be seen through."""
        x, y = recycled(mark.x, mark.y)
        known = np.isfinite(x + y)
        is_first = known & ~np.append(False, known[:-1])
        is_last = known & ~np.append(known[1:], False)
        following = np.minimum(np.arange(len(x)) + 1, len(x) - 1)
        following[is_last] = np.flatnonzero(is_first)
        borders, fills = (
            np.resize(pack(one), is_first.sum() + 1) for one in (mark.colour, mark.fill)
        )
        outline = np.where(_is_visible(borders), borders, fills)[np.cumsum(is_first) - 1]
        self._segments(item, x, y, x[following], y[following], outline)

    def _texts(self, item: Item, mark: Texts) -> None:
        if not mark.labels:
            return
        x, y = self._place(item, *recycled(mark.x, mark.y, np.zeros(len(mark.labels)))[:2])
        _, hjust, vjust, angle = recycled(x, mark.hjust, mark.vjust, mark.angle)
        colours = np.resize(pack(mark.colour), len(x))
        shown = self._shows(item, x, y) & _is_visible(colours)
        for at, label in zip(range(len(x)), cycle(mark.labels)):
            if not shown[at]:
                continue
            text = "".join(map(_narrow, plain_text(label)))
            # The middle of the capitals, which are about two and a half dots high.
            row, column = (y[at] + 2.5 * (vjust[at] - 0.5)) / 4, x[at] / 2
            if not 60 < abs(angle[at]) % 180 < 120:
                self._write(int(row), round(column - hjust[at] * len(text)), text, colours[at])
            elif len(x) > 1 or hjust[at] != 0.5:
                # Tick labels read better turned level, to the side away from their axis.
                is_right = angle[at] > 0 and vjust[at] > 0.5
                start = round(column) - len(text) * (not is_right)
                if hjust[at] != 0.5:
                    start = round(column - len(text) / 2)
                self._write(int(y[at] / 4), start, text, colours[at])
            else:
                self.upright_titles.append((int(y[at] / 4), int(column), text))

    def _write(self, row: int, column: int, text: str, colour: int) -> None:
        """A label that would run into another is left out, as crowded tick labels are."""
        text, row = text[: self.columns], min(max(row, 0), self.rows - 1)
        column = min(max(column, 0), self.columns - len(text))
        around = self.letters[row, max(column - 1, 0) : column + len(text) + 1]
        if all(letter in _SYMBOLS for letter in around):
            self.letters[row, column : column + len(text)] = list(text)
            self.colours[row, column : column + len(text)] = colour

    def _write_downwards(self, row: int, column: int, text: str) -> None:
        """In the nearest column to the left that leaves a gap before the tick labels."""
        row = min(max(row, 0), self.rows - len(text))
        taken = (self.letters[row : row + len(text)] != "").any(axis=0)
        while column > 0 and taken[column : column + 2].any():
            column -= 1
        self.letters[row : row + len(text), column] = list(text)
        self.colours[row : row + len(text), column] = 0


def _clipped(
    starts: Floats, steps: Floats, window: Floats, kept: Mask
) -> tuple[Floats, Floats, Mask]:
    """The parts of segments inside a window (Liang and Barsky, 1984), and which have any."""
    with np.errstate(all="ignore"):
        low, high = (window[:, :1] - starts) / steps, (window[:, 1:] - starts) / steps
    enters = np.fmin(low, high).max(axis=0, initial=0.0)
    leaves = np.fmax(low, high).min(axis=0, initial=1.0)
    kept = kept & (enters <= leaves)
    starts, steps, enters, leaves = starts[:, kept], steps[:, kept], enters[kept], leaves[kept]
    return starts + enters * steps, (leaves - enters) * steps, kept


def _spread(counts: Indices) -> tuple[Indices, Floats]:
    """For so many evenly spaced dots on each segment: whose each is, and how far along."""
    owners = np.repeat(np.arange(len(counts)), counts)
    places = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
    return owners, places / np.maximum(counts - 1, 1)[owners]


def _is_visible(colours: Packed) -> Mask:
    found: Mask = colours & 0xFF > 0
    return found


def _is_ink(colours: Packed) -> Mask:
    """Backgrounds and grid lines, which are nearly white, would only be clutter."""
    is_dark: Mask = channels(colours)[:, :3].min(axis=1) < 0.9
    return _is_visible(colours) & is_dark


def _narrow(letter: str) -> str:
    """A letter that fills exactly one cell, and is no command to the terminal."""
    is_wide = unicodedata.east_asian_width(letter) in "WF"
    return "?" if is_wide or unicodedata.combining(letter) or not letter.isprintable() else letter


def _terminal_colours(colours: Packed) -> Indices:
    """The nearest of a terminal's 216 colours, or 0 for greys, which take that of its text."""
    levels = np.rint(channels(colours.ravel())[:, :3] * 5).astype(np.intp)
    codes = np.where(np.ptp(levels, axis=1) > 0, 16 + levels @ [36, 6, 1], 0)
    return codes.reshape(colours.shape)


def _line(cells: Indices, codes: Indices) -> str:
    runs = groupby(zip(codes.tolist(), cells.tolist(), strict=True), key=lambda pair: pair[0])
    texts = ((code, "".join(cell for _, cell in run)) for code, run in runs)
    return "".join(f"\x1b[38;5;{code}m{text}\x1b[0m" if code else text for code, text in texts)
