"""Legends and colour bars. Scales with one title and the same labels share a legend."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from rlite.graphics.display import Page, Panel, Rect, Rectangles, Scale, Segments
from rlite.graphics.fonts import Label
from rlite.graphics.grammar.build import Built
from rlite.graphics.grammar.facets import grid_shape
from rlite.graphics.grammar.pen import POINTS_PER_MM, Pen
from rlite.graphics.grammar.scales import Continuous, Guide
from rlite.graphics.grammar.table import Meaning, Table, height, rows_of
from rlite.graphics.grammar.themes import AXIS_ON, Margin, ShapeStyle, Theme, beside

_UNIT = Scale(0.0, 1.0)
_JUSTIFICATIONS = {"left": (0, 0.5), "right": (1, 0.5), "top": (0.5, 1), "bottom": (0.5, 0)}
_BAR_SHADES, _BAR_KEYS = 100, 5


class Block(NamedTuple):
    """Something of a fixed size, which can paint itself in a rectangle of that size."""

    width: float
    height: float
    draw: Callable[[Page, Rect], None]

    def draw_at(self, page: Page, left: float, top: float) -> None:
        self.draw(page, Rect(left, top - self.height, left + self.width, top))


class Entry(NamedTuple):
    """What one legend says. `keys` has a column for each aesthetic that it explains."""

    title: Label
    labels: list[Label]
    keys: Table
    guide: Guide
    bar: Continuous | None = None


def entries(built: Built) -> list[Entry]:
    merged: dict[object, Entry] = {}
    for name, scale in built.scales.items():
        guide, title = built.guide(name), built.title(name)
        shown = (each for each in built.layers if each.layer.in_legend is not False)
        if guide.kind == "none" or not any(each.is_scaled(name) for each in shown):
            continue
        values, labels = scale.keys()
        is_shaded = name in ("colour", "fill") and guide.kind != "legend"
        bar = scale if is_shaded and isinstance(scale, Continuous) else None
        if labels:
            entry = Entry(title, labels, {}, guide, bar)
            entry = merged.setdefault((title, *labels, bar is None), entry)
            entry.keys[name] = values
            if entry.guide == Guide():
                merged[title, *labels, bar is None] = entry._replace(guide=guide)
    return sorted(merged.values(), key=lambda entry: entry.guide.order or math.inf)


def _in_line(blocks: list[Block], gap: float, across: bool) -> Block:
    """Blocks side by side and centred, or one under another and flush left."""
    widths, heights = [block.width for block in blocks], [block.height for block in blocks]
    gaps = gap * (len(blocks) - 1)

    def draw(page: Page, rect: Rect) -> None:
        left, top = rect.left, rect.top
        for block in blocks:
            block.draw_at(page, left, top - across * (rect.height - block.height) / 2)
            left, top = (
                (left + block.width + gap, top) if across else (left, top - block.height - gap)
            )

    if across:
        return Block(sum(widths) + gaps, max(heights), draw)
    return Block(max(widths), sum(heights) + gaps, draw)


class _Designer(NamedTuple):
    built: Built
    theme: Theme
    horizontal: bool

    @property
    def gap(self) -> float:
        return (self.theme.text("text").size or 11) / 2

    def _size(self, guide: Guide, across: int = 1, up: int = 1) -> tuple[float, float]:
        """The size that a guide asks for, or else that of so many keys."""
        wide, high = (self.theme.setting(f"legend.key.{name}") for name in ("width", "height"))
        return guide.width or across * wide, guide.height or up * high

    def legend(self, entry: Entry) -> Block:
        body = self._keys(entry) if entry.bar is None else self._bar(entry, entry.bar)
        style = self.theme.text("legend.title")
        guide, (wide, high) = entry.guide, style.extent(entry.title)
        if guide.title_hjust is not None:
            style = style._replace(hjust=guide.title_hjust)
        if high:
            usual = self.theme.setting(
                "legend.title.position", "left" if self.horizontal else "top"
            )
            side = guide.title_side or usual
            across = AXIS_ON[side] == "y"
            wide = wide if across else max(wide, body.width)
            title = Block(wide, high, lambda page, rect: style.draw(page, rect, [entry.title]))
            both = [title, body] if side in ("top", "left") else [body, title]
            body = _in_line(both, self.gap, across)
        background = self.theme.shape("legend.background")
        return _framed(body, self.theme.setting("legend.margin"), background)

    def _keys(self, entry: Entry) -> Block:
        guide, count = entry.guide, len(entry.labels)
        rows, columns = guide.rows, guide.columns
        if rows is None and columns is None:
            rows, columns = (
                (math.ceil(count / 5), None) if self.horizontal else (None, math.ceil(count / 20))
            )
        rows, columns = grid_shape(count, rows, columns)
        keys = [self._key(entry, at) for at in range(count)[:: -1 if guide.reverse else 1]]
        lines = [
            keys[at::columns] if guide.by_row else keys[at * rows : (at + 1) * rows]
            for at in range(columns)
        ]
        down = self.theme.setting("legend.key.spacing.y", 0)
        stacks = [_in_line(line, down, False) for line in lines if line]
        tallest = max(stack.height for stack in stacks)
        stacks = [stack._replace(height=tallest) for stack in stacks]
        return _in_line(stacks, self.theme.setting("legend.key.spacing.x", self.gap), True)

    def _key(self, entry: Entry, at: int) -> Block:
        """One key beside its label."""
        style, label, (wide, high) = (
            self.theme.text("legend.text"),
            entry.labels[at],
            self._size(entry.guide),
        )
        if "size" in entry.keys:
            sizes = np.nan_to_num(entry.keys["size"]) * POINTS_PER_MM
            wide, high = max(wide, sizes.max()), max(high, sizes[at])
        text_width, text_height = style.extent(label)

        def draw(page: Page, rect: Rect) -> None:
            square = rect._replace(right=rect.left + wide)
            self.theme.shape("legend.key").draw_box(page, square)
            self._draw_glyphs(entry, at, Pen(page, Panel(square, _UNIT, _UNIT)))
            style.draw(page, rect._replace(left=square.right + self.gap), [label])

        return Block(wide + self.gap + text_width, max(high, text_height), draw)

    def _draw_glyphs(self, entry: Entry, at: int, pen: Pen) -> None:
        """What each layer that uses the legend's aesthetics draws for one of its values."""
        key = rows_of(entry.keys, slice(at, at + 1))
        overrides = {k: v[[at % len(v)]] for k, v in (entry.guide.overrides or {}).items()}
        for each in self.built.layers:
            layer = each.layer
            own = {
                name: value
                for name, value in key.items()
                if each.is_scaled(name) and name in layer.geom.defaults
            }
            is_shown = bool(own) if layer.in_legend is None else layer.in_legend
            if is_shown and (layer.in_legend or self._has_value(each.table, own, entry)):
                geom = layer.key_geom or layer.geom
                usual = self.theme.grown(geom.defaults | layer.geom.defaults)
                fixed = {k: v.values for k, v in layer.fixed.items() if len(v.values) == 1}
                geom.draw_key(
                    each.restyled(usual | own | fixed) | overrides,
                    pen._replace(flipped=each.flipped),
                )

    def _has_value(self, table: Table, key: Table, entry: Entry) -> bool:
        """A layer is left out of the key of a category that it does not show."""
        if not height(table) or any(
            isinstance(self.built.scales[name], Continuous) for name in key
        ):
            return bool(height(table))
        return any(name not in table or np.any(table[name] == value) for name, value in key.items())

    def _bar(self, entry: Entry, scale: Continuous) -> Block:
        style = self.theme.text("legend.text")
        wide, high = self._size(
            entry.guide, *((_BAR_KEYS, 1) if self.horizontal else (1, _BAR_KEYS))
        )
        low, top = scale.limits()
        shades = scale.map(np.linspace(low, top, _BAR_SHADES), Meaning())
        ends = (low, top) if top > low else (low - 0.5, low + 0.5)
        along = Scale(ends[1], ends[0]) if entry.guide.reverse else Scale(*ends)
        edges, places = np.linspace(*ends, _BAR_SHADES + 1), scale.breaks(low, top)[0]
        text_width, text_height = style.extent(*entry.labels)

        def draw(page: Page, rect: Rect) -> None:
            if self.horizontal:
                panel = Panel(rect._replace(bottom=rect.top - high), along, _UNIT)
                room = rect._replace(top=rect.bottom + text_height)
                style._replace(hjust=0.5).draw(page, room, entry.labels, x=panel.page_x(places))
            else:
                panel = Panel(rect._replace(right=rect.left + wide), _UNIT, along)
                room = rect._replace(left=rect.right - text_width)
                style.draw(page, room, entry.labels, y=panel.page_y(places))
            pen = Pen(page, panel, flipped=self.horizontal)
            # Each shade runs under the later ones, so that no seam shows between them.
            pen.add(Rectangles(*pen.xy(0, edges[:-1]), *pen.xy(1, edges[-1]), shades, None))
            for edge in 0, 0.8:
                pen.add(Segments(*pen.xy(edge, places), *pen.xy(edge + 0.2, places), "white", 0.4))

        if self.horizontal:
            return Block(wide, high + self.gap + text_height, draw)
        return Block(wide + self.gap + text_width, high, draw)


class LegendBox(NamedTuple):
    """Legends beside the panels or, if its side is none of theirs, within them."""

    block: Block
    theme: Theme

    @property
    def side(self) -> str:
        position = self.theme.setting("legend.position")
        return str(position) if position in AXIS_ON else "right"

    @property
    def _is_inside(self) -> bool:
        return self.theme.setting("legend.position") not in AXIS_ON

    @property
    def depth(self) -> float:
        size = self.block.height if AXIS_ON[self.side] == "x" else self.block.width
        return 0.0 if self._is_inside else size + self.theme.setting("legend.box.spacing")

    def draw(self, page: Page, rect: Rect, gap: float) -> None:
        theme, (width, height, _) = self.theme, self.block
        given = theme.setting("legend.justification", "center")
        hjust, vjust = _JUSTIFICATIONS.get(given, (0.5, 0.5)) if isinstance(given, str) else given
        x, y = hjust, vjust
        if not self._is_inside:
            spacing = theme.setting("legend.box.spacing")
            rect = beside(rect, self.side, self.depth - spacing, gap + spacing)
        elif (position := theme.setting("legend.position")) == "inside":
            x, y = theme.setting("legend.position.inside", (x, y))
        else:
            x, y = position
        left = rect.left + x * rect.width - hjust * width
        self.block.draw_at(page, left, rect.bottom + y * rect.height + (1 - vjust) * height)


def _framed(block: Block, margin: Margin, background: ShapeStyle) -> Block:
    def draw(page: Page, rect: Rect) -> None:
        background.draw_box(page, rect)
        block.draw(page, margin.inside(rect))

    wide, high = margin.left + margin.right, margin.top + margin.bottom
    return Block(block.width + wide, block.height + high, draw)


def legend_box(plots: Sequence[Built], theme: Theme) -> LegendBox | None:
    """The legends of some plots, if they have any, with one for all that say the same."""
    usual = "horizontal" if theme.setting("legend.position") in ("top", "bottom") else "vertical"
    legends: dict[object, Block] = {}
    for built in plots:
        own = built.plot.theme
        for entry in entries(built) if own.setting("legend.position") != "none" else ():
            direction = entry.guide.direction or own.setting("legend.direction", usual)
            said = entry.title, *entry.labels, *(tuple(keys) for keys in entry.keys.values())
            if said not in legends:
                legends[said] = _Designer(built, own, direction == "horizontal").legend(entry)
    if not legends or theme.setting("legend.position") == "none":
        return None
    across = theme.setting("legend.box", usual) == "horizontal"
    spacing = theme.setting("legend.spacing.x" if across else "legend.spacing.y")
    box, margin = _in_line([*legends.values()], spacing, across), theme.setting("legend.box.margin")
    return LegendBox(_framed(box, margin, theme.shape("legend.box.background")), theme)
