"""A built plot on the page: titles and legends from the edges inwards, and panels in the rest."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from rlite.graphics.display import Page, Rect
from rlite.graphics.fonts import Label, listed, plain_text
from rlite.graphics.grammar.build import Built
from rlite.graphics.grammar.legends import entries, legend_box
from rlite.graphics.grammar.panels import PanelGrid
from rlite.graphics.grammar.themes import Margin, TextStyle, Theme

_JUSTIFICATIONS = {"left": (0, 0.5), "right": (1, 0.5), "top": (0.5, 1), "bottom": (0.5, 0)}


class Drawable(Protocol):
    @property
    def margin(self) -> Margin:
        """The room that it needs around its panels."""

    @property
    def alt(self) -> str: ...

    def draw(self, page: Page, rect: Rect, margin: Margin | None = None) -> None:
        """Paint it, with a wider margin if its panels are to line up with those of others."""


class Caption(NamedTuple):
    style: TextStyle
    label: Label

    @property
    def width(self) -> float:
        return self.style.extent(self.label)[0]

    @property
    def height(self) -> float:
        return self.style.extent(self.label)[1]

    def draw_above(self, page: Page, rect: Rect) -> Rect:
        """Paint it on top of a rectangle, and give the two together."""
        self.style.draw(
            page, rect._replace(bottom=rect.top, top=rect.top + self.height), [self.label]
        )
        return rect._replace(top=rect.top + self.height)

    def draw_below(self, page: Page, rect: Rect) -> Rect:
        bottom = rect.bottom - self.height
        self.style.draw(page, rect._replace(bottom=bottom, top=rect.bottom), [self.label])
        return rect._replace(bottom=bottom)


class Figure:
    def __init__(self, built: Built) -> None:
        for layer in built.layers:
            layer.drop_incomplete()
        self.built, self.theme = built, built.plot.theme
        self.grid, self.legend = PanelGrid(built), legend_box(built)
        self.x_title = Caption(
            self.theme.text("axis.title.x.bottom"), built.title(self.grid.horizontal)
        )
        self.y_title = Caption(
            self.theme.text("axis.title.y.left"), built.title(self.grid.vertical)
        )
        self.title, self.subtitle, self.caption, self.tag = (
            Caption(self.theme.text(f"plot.{name}"), built.labels.get(name, ""))
            for name in ("title", "subtitle", "caption", "tag")
        )

    def _legend_room(self, side: str) -> float:
        if self.legend is None or self.theme.setting("legend.position") != side:
            return 0.0
        size = self.legend.width if side in ("left", "right") else self.legend.height
        return float(size + self.theme.setting("legend.box.spacing"))

    @property
    def margin(self) -> Margin:
        above = self.title.height + self.subtitle.height + self.tag.height
        titles = (
            above,
            0,
            self.x_title.height + self.caption.height,
            self.y_title.width + self.tag.width,
        )
        legend = [self._legend_room(side) for side in Margin._fields]
        parts = [titles, legend, self.grid.margin, self.theme.setting("plot.margin")]
        return Margin(*np.sum(parts, axis=0).tolist())

    @property
    def alt(self) -> str:
        """The user's description, or else the layers, axes, legends and panels in words."""
        built = self.built
        if "alt" in built.labels:
            return plain_text(built.labels["alt"])
        kinds = " and ".join(dict.fromkeys(each.layer.geom.name for each in built.layers)) or "no"
        axes = " against ".join(filter(None, (plain_text(built.title(axis)) for axis in "yx")))
        sentences = [
            plain_text(self.title.label),
            f"Plot{' of ' * bool(axes)}{axes}, with {kinds} layers",
        ]
        sentences += [
            f"{plain_text(entry.title) or 'Legend'}: {listed(entry.labels)}"
            for entry in (entries(built) if self.legend else ())
        ]
        if built.plot.facets.names:
            sentences.append(
                f"{len(built.cells)} panels, by {' and '.join(built.plot.facets.names)}"
            )
        return " ".join(f"{sentence.rstrip('.')}." for sentence in sentences if sentence)

    def draw(self, page: Page, rect: Rect, margin: Margin | None = None) -> None:
        theme, area = self.theme, (margin or self.margin).inside(rect)
        across, up = (room / 2 for room in self.grid.spare_room(area))
        area = area.inset(up, across, up, across)
        theme.shape("plot.background").draw_box(page, rect, rect)
        self.grid.draw(page, area)
        top, right, bottom, left = self.grid.margin
        beside = area._replace(left=area.left - left - self.y_title.width, right=area.left - left)
        self.y_title.style.draw(page, beside, [self.y_title.label])
        below = self.x_title.draw_below(page, area._replace(bottom=area.bottom - bottom))
        outer = Rect(beside.left, below.bottom, area.right + right, area.top + top)
        self._draw_legend(page, area, outer)
        whole = theme.setting("plot.margin").inside(rect)
        ends = outer.bottom - self._legend_room("bottom"), outer.top + self._legend_room("top")
        over, under = (
            (whole if theme.setting(name) == "plot" else area)._replace(bottom=ends[0], top=ends[1])
            for name in ("plot.title.position", "plot.caption.position")
        )
        titled = self.title.draw_above(page, self.subtitle.draw_above(page, over))
        self.tag.draw_above(page, titled._replace(left=whole.left))
        self.caption.draw_below(page, under)

    def _draw_legend(self, page: Page, area: Rect, outer: Rect) -> None:
        legend, theme = self.legend, self.theme
        if legend is None:
            return
        side, gap = theme.setting("legend.position"), theme.setting("legend.box.spacing")
        hjust, vjust = _justification(theme)
        x, y = hjust, vjust
        if side not in Margin._fields:
            x, y = theme.setting("legend.position.inside", (x, y)) if side == "inside" else side
        left = area.left + x * area.width - hjust * legend.width
        top = area.bottom + y * area.height + (1 - vjust) * legend.height
        left = {"left": outer.left - gap - legend.width, "right": outer.right + gap}.get(side, left)
        top = {"top": outer.top + gap + legend.height, "bottom": outer.bottom - gap}.get(side, top)
        legend.draw_at(page, left, top)


def _justification(theme: Theme) -> tuple[float, float]:
    given = theme.setting("legend.justification", "center")
    hjust, vjust = _JUSTIFICATIONS.get(given, (0.5, 0.5)) if isinstance(given, str) else given
    return hjust, vjust


class Arrangement(NamedTuple):
    """Figures in a grid. `cells` has the index of the one that covers each cell, or -1."""

    parts: Sequence[Drawable]
    cells: np.ndarray[tuple[int, ...], np.dtype[np.intp]]
    widths: Sequence[float] = (1.0,)
    heights: Sequence[float] = (1.0,)
    # Whether the panels of a row, and those of a column, line up.
    aligned: bool = False
    above: Sequence[Caption] = ()
    below: Sequence[Caption] = ()

    @property
    def margin(self) -> Margin:
        return Margin()

    @property
    def alt(self) -> str:
        titles = [plain_text(caption.label) for caption in self.above]
        return " ".join(filter(None, [*titles, *(part.alt for part in self.parts)]))

    def draw(self, page: Page, rect: Rect, margin: Margin | None = None) -> None:
        top, bottom = (sum(caption.height for caption in side) for side in (self.above, self.below))
        rect = band = rect.inset(bottom, 0, top, 0)
        for caption in reversed(self.above):
            band = caption.draw_above(page, band)
        for caption in self.below:
            band = caption.draw_below(page, band)
        down, across = (
            np.append(0, np.cumsum(shares := np.resize(sizes, count))) / shares.sum()
            for sizes, count in zip((self.heights, self.widths), self.cells.shape, strict=True)
        )
        # The top, right, bottom and left edge of each part, counted in cells.
        covered = {at: np.nonzero(self.cells == at) for at in range(len(self.parts))}
        edges = {
            at: (rows.min(), columns.max() + 1, rows.max() + 1, columns.min())
            for at, (rows, columns) in covered.items()
            if len(rows)
        }
        margins = {at: self.parts[at].margin for at in edges}
        for at, own in edges.items():
            shared = (
                max(margins[other][side] for other in edges if edges[other][side] == own[side])
                for side in range(4)
            )
            place = rect.part(across[own[3]], across[own[1]], 1 - down[own[2]], 1 - down[own[0]])
            self.parts[at].draw(page, place, Margin(*shared) if self.aligned else None)
