"""A built plot on the page: titles and legends from the edges inwards, and panels in the rest."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from rlite.graphics.display import Page, Rect
from rlite.graphics.fonts import Label, listed, plain_text
from rlite.graphics.grammar.axes import Strip
from rlite.graphics.grammar.build import Built
from rlite.graphics.grammar.legends import entries, legend_box
from rlite.graphics.grammar.panels import PanelGrid
from rlite.graphics.grammar.themes import Margin, TextStyle, beside, on_side

TITLE_SIDES = {"subtitle": "top", "title": "top", "tag": "top", "caption": "bottom"}


class Drawable(Protocol):
    @property
    def margin(self) -> Margin:
        """The room that it needs around its panels."""

    @property
    def alt(self) -> str: ...

    def draw(self, page: Page, rect: Rect, margin: Margin | None = None) -> None:
        """Paint it, with a wider margin if its panels are to line up with those of others."""


class Caption(NamedTuple):
    """A label along one side of something."""

    style: TextStyle
    label: Label
    side: str

    @property
    def depth(self) -> float:
        return self.style.depth(self.side, self.label)

    def draw(self, page: Page, rect: Rect, gap: float) -> None:
        self.style.draw(page, beside(rect, self.side, self.depth, gap), [self.label])


class Band(Protocol):
    """Something that takes room along one side of the panels."""

    @property
    def side(self) -> str: ...

    @property
    def depth(self) -> float: ...

    def draw(self, page: Page, rect: Rect, gap: float) -> None: ...


def room_for(bands: Sequence[Band], inner: Margin) -> Margin:
    depths = (sum(band.depth for band in bands if band.side == side) for side in Margin._fields)
    return Margin(*(own + depth for own, depth in zip(inner, depths, strict=True)))


def draw_bands(page: Page, rect: Rect, bands: Sequence[Band], inner: Margin) -> None:
    """Paint each outside those before it."""
    for at, band in enumerate(bands):
        band.draw(page, rect, getattr(room_for(bands[:at], inner), band.side))


class Figure:
    def __init__(self, built: Built, has_legend: bool = True) -> None:
        for layer in built.layers:
            layer.drop_incomplete()
        self.built, self.theme, self.grid = built, built.plot.theme, PanelGrid(built)
        self.legend = legend_box([built], self.theme) if has_legend else None
        self._bands: list[Band] = [
            *(Strip(self.theme, side, [label]) for side, label in built.plot.headings.items()),
            *(
                Caption(self.theme.text(on_side("axis.title", side)), title, side)
                for side, title in reversed(self.grid.titles.items())
            ),
            *([self.legend] if self.legend else []),
        ]
        self.subtitle, self.title, self.tag, self.caption = (
            Caption(self.theme.text(f"plot.{name}"), built.plot.labels.get(name, ""), side)
            for name, side in TITLE_SIDES.items()
        )

    @property
    def margin(self) -> Margin:
        titles = self.subtitle, self.title, self.caption, self.tag, self.tag._replace(side="left")
        own = room_for([*self._bands, *titles], self.grid.margin)
        return Margin(*np.add(own, self.theme.setting("plot.margin")).tolist())

    @property
    def alt(self) -> str:
        """The user's description, or else the layers, axes, legends and panels in words."""
        built = self.built
        if "alt" in built.plot.labels:
            return plain_text(built.plot.labels["alt"])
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
        draw_bands(page, area, self._bands, self.grid.margin)
        whole, inner = (
            theme.setting("plot.margin").inside(rect),
            room_for(self._bands, self.grid.margin),
        )
        wide = area._replace(left=whole.left, right=whole.right)
        for name, titles in ("title", [self.subtitle, self.title]), ("caption", [self.caption]):
            is_wide = theme.setting(f"plot.{name}.position") == "plot"
            draw_bands(page, wide if is_wide else area, titles, inner)
        self.tag.draw(page, wide, inner.top + self.subtitle.depth + self.title.depth)
