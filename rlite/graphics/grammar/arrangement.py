"""Several figures on one page."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlite.graphics.display import Page, Rect
from rlite.graphics.fonts import plain_text
from rlite.graphics.grammar.figure import Band, Caption, Drawable, draw_bands, room_for
from rlite.graphics.grammar.themes import Margin
from rlite.numerics.arrays import Floats, Indices


def _bounds(sizes: Sequence[float], extent: float, fixed: Floats) -> Floats:
    """Where cells meet, if each has a fixed length and its share of the rest."""
    shares = np.resize(sizes, len(fixed))
    rest = max(extent - fixed.sum(), extent / 10)
    lengths = fixed + rest * shares / shares.sum()
    return np.append(0, np.cumsum(lengths / lengths.sum()))


class Arrangement(NamedTuple):
    """Figures in a grid. `cells` has the index of the one that covers each cell, or -1."""

    parts: Sequence[Drawable]
    cells: Indices
    widths: Sequence[float] = (1.0,)
    heights: Sequence[float] = (1.0,)
    # Whether the panels of a row, and those of a column, line up. The sizes are then theirs.
    aligned: bool = False
    bands: Sequence[Band] = ()
    # A label for the upper left corner of each part.
    corners: Sequence[Caption] = ()
    padding: Margin = Margin()

    @property
    def _edges(self) -> dict[int, tuple[int, int, int, int]]:
        """The first row, last column, last row and first column of each part."""
        covered = {at: np.nonzero(self.cells == at) for at in range(len(self.parts))}
        return {
            at: (rows.min(), columns.max(), rows.max(), columns.min())
            for at, (rows, columns) in covered.items()
            if len(rows)
        }

    def _rooms(self) -> list[Floats]:
        """The margins that parts share: above, right of, below and left of each row or column."""
        rooms = [np.zeros(count) for count in self.cells.shape * 2]
        for at, edges in self._edges.items() if self.aligned else ():
            for room, line, own in zip(rooms, edges, self.parts[at].margin, strict=True):
                room[line] = max(room[line], own)
        return rooms

    @property
    def margin(self) -> Margin:
        top, right, bottom, left = self._rooms()
        own = np.add((top[0], right[-1], bottom[-1], left[0]), self.padding)
        return room_for(self.bands, Margin(*own.tolist()))

    @property
    def alt(self) -> str:
        titles = [plain_text(band.label) for band in self.bands if isinstance(band, Caption)]
        return " ".join(filter(None, [*titles, *(part.alt for part in self.parts)]))

    def draw(self, page: Page, rect: Rect, margin: Margin | None = None) -> None:
        rooms = top, right, bottom, left = self._rooms()
        outer = Margin(top[0], right[-1], bottom[-1], left[0])
        area = (margin or self.margin).inside(rect)
        rect = outer.around(area)
        down = 1 - _bounds(self.heights, rect.height, top + bottom)
        across = _bounds(self.widths, rect.width, left + right)
        for at, edges in self._edges.items():
            first, end, last, start = edges
            place = rect.part(across[start], across[end + 1], down[last + 1], down[first])
            shared = Margin(*(room[line] for room, line in zip(rooms, edges, strict=True)))
            self.parts[at].draw(page, place, shared if self.aligned else None)
            if at < len(self.corners):
                self.corners[at].style.draw(page, place, [self.corners[at].label])
        draw_bands(page, area, self.bands, outer)
