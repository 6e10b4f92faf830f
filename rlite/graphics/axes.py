"""What goes around a plot: axes, the box, titles and other text in the margins.

Sides are numbered as in R: 1 below, 2 left, 3 above, 4 right.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.graphics.canvas import Canvas
from rlite.graphics.colours import Colour
from rlite.graphics.display import THIN, Lines, Numbers, Rect, Scale, Segments, Texts, floats
from rlite.graphics.fonts import Font, Label, Maths, label_height, label_width, plain_text
from rlite.graphics.style import Style
from rlite.graphics.ticks import TickRule, tick_labels, tick_rule, tick_values
from rlite.numerics.arrays import Floats

# Text in a margin sits this fraction of a line above the bottom of its line.
_BASELINE = 0.2
# The corners that each type of box joins, counted anticlockwise from the lower left.
BOX_TYPES = {
    "o": (0, 1, 2, 3, 0),
    "l": (3, 0, 1),
    "7": (3, 2, 1),
    "c": (2, 3, 0, 1),
    "[": (2, 3, 0, 1),
    "u": (3, 0, 1, 2),
    "]": (3, 2, 1, 0),
    "n": (),
}


class Axis(NamedTuple):
    """The options of R's `axis`. With no `labels`, the ticks show their values."""

    side: int
    at: Floats | None = None
    labels: Sequence[Label] | None = None
    line: float = 0.0
    position: float | None = None
    outer: bool = False
    lwd: float = 1.0
    lwd_ticks: float = 1.0
    lty: str = "solid"
    colour: Colour = None
    tick_colour: Colour = None
    hadj: float | None = None
    padj: float | None = None
    gap: float | None = None


class Titles(NamedTuple):
    """The four titles of a plot; `None` leaves a chart to choose its own."""

    main: Label | None = None
    sub: Label | None = None
    xlab: Label | None = None
    ylab: Label | None = None


def is_horizontal(side: int) -> bool:
    return side % 2 == 1


def scale_of(canvas: Canvas, side: int) -> Scale:
    return canvas.panel.x if is_horizontal(side) else canvas.panel.y


def rule_of(canvas: Canvas, style: Style, side: int) -> TickRule:
    chosen = style.xaxp if is_horizontal(side) else style.yaxp
    return chosen or tick_rule(scale_of(canvas, side), style.lab[(side - 1) % 2])


def default_ticks(canvas: Canvas, style: Style, side: int) -> Floats:
    intervals = style.lab[(side - 1) % 2]
    return tick_values(scale_of(canvas, side), rule_of(canvas, style, side), intervals)


def _outward(side: int) -> int:
    return -1 if side <= 2 else 1


def _edge(rect: Rect, side: int) -> float:
    return (rect.bottom, rect.left, rect.top, rect.right)[side - 1]


def _along(canvas: Canvas, side: int, values: Numbers) -> Floats:
    return canvas.panel.page_x(values) if is_horizontal(side) else canvas.panel.page_y(values)


def _xy(side: int, along: Numbers, across: Numbers) -> tuple[Numbers, Numbers]:
    return (along, across) if is_horizontal(side) else (across, along)


def _is_parallel(side: int, las: int) -> bool:
    return las in (0, 1 if is_horizontal(side) else 3)


def _margin_clip(canvas: Canvas, style: Style, outer: bool) -> Rect:
    return canvas.layout.page if outer or style.xpd is None else canvas.figure


def draw_axis(canvas: Canvas, style: Style, axis: Axis) -> Floats:
    """Draw an axis, and return where its ticks are, including any outside the plot."""
    side, scale = axis.side, scale_of(canvas, axis.side)
    page, clip = canvas.page, _margin_clip(canvas, style, axis.outer)
    at = default_ticks(canvas, style, side) if axis.at is None else axis.at
    order = np.argsort(at, kind="stable")
    order = order[np.isfinite(at[order])]
    at = at[order]
    if (style.xaxt if is_horizontal(side) else style.yaxt) == "n" or not len(at):
        return at

    line = canvas.layout.line * _outward(side)
    edge = _edge(canvas.layout.inner_rect() if axis.outer else canvas.panel.rect, side)
    base = edge + (style.mgp[2] + axis.line) * line
    if axis.position is not None:
        base = float(_along(canvas, side + 1, axis.position)[0])
    inside = scale.contains(at)
    ticks = _along(canvas, side, at[inside])
    colour = style.fg if axis.colour is None else axis.colour
    if axis.lwd > 0:
        ends = _along(canvas, side, np.clip(at[[0, -1]], min(scale.limits()), max(scale.limits())))
        spine = Lines(*_xy(side, ends, base), colour, axis.lwd * THIN, axis.lty, style.lend)
        page.add(spine, clip=clip)
    if axis.lwd_ticks > 0:
        tips = base - _outward(side) * _tick_length(canvas, style, side)
        colour = colour if axis.tick_colour is None else axis.tick_colour
        reach = *_xy(side, ticks, base), *_xy(side, ticks, tips)
        page.add(Segments(*reach, colour, axis.lwd_ticks * THIN, axis.lty, style.lend), clip=clip)

    if axis.labels is None or len(axis.labels):
        given = axis.labels
        labels = tick_labels(at, canvas.scipen) if given is None else [given[i] for i in order]
        labels = [label for label, shown in zip(labels, inside, strict=True) if shown]
        start = base + (style.mgp[1] - style.mgp[2]) * line
        page.add(_axis_labels(canvas, style, axis, ticks, labels, start), clip=clip)
    return at


def _tick_length(canvas: Canvas, style: Style, side: int) -> float:
    """How far ticks reach into the plot."""
    rect = canvas.panel.rect
    if math.isnan(style.tck):
        return style.tcl * canvas.layout.line
    if abs(style.tck) > 0.5:
        return style.tck * (rect.height if is_horizontal(side) else rect.width)
    return style.tck * min(rect.width, rect.height)


def _axis_labels(
    canvas: Canvas, style: Style, axis: Axis, ticks: Floats, labels: Sequence[Label], start: float
) -> Texts:
    font = canvas.font(style, style.cex_axis, style.font_axis)
    parallel = _is_parallel(axis.side, style.las)
    measure = label_width if parallel else label_height
    gap = (axis.gap if axis.gap is not None else 1.0 if parallel else 0.25) * measure("m", font)
    kept: list[int] = []
    taken_to = -math.inf
    for index in np.argsort(ticks, kind="stable").tolist():
        half = measure(labels[index], font) / 2
        if labels[index] and ticks[index] - half >= taken_to:
            kept.append(index)
            taken_to = ticks[index] + half + 0.9 * gap
    shown = [labels[index] for index in kept]
    texts = _margin_texts(canvas, style, axis.side, ticks[kept], start, shown, font)
    return _justified(texts._replace(colour=style.col_axis), axis.hadj, axis.padj)


def _justified(texts: Texts, hjust: float | None, vjust: float | None) -> Texts:
    texts = texts if hjust is None else texts._replace(hjust=hjust)
    return texts if vjust is None else texts._replace(vjust=vjust)


def _margin_texts(
    canvas: Canvas,
    style: Style,
    side: int,
    along: Numbers,
    start: float,
    labels: Sequence[Label],
    font: Font,
) -> Texts:
    """Labels in the line of a margin whose inner edge is at `start`."""
    if not _is_parallel(side, style.las):
        hjust, angle = float(side <= 2), 90.0 * is_horizontal(side)
        return Texts(*_xy(side, along, start), labels, font=font, hjust=hjust, angle=angle)
    lines = _BASELINE if side in (2, 3) else 1 - _BASELINE
    baseline = start + _outward(side) * lines * canvas.layout.line
    # A formula's baseline, not its lowest point, goes on the line.
    drops = [
        label.descent / (label.ascent + label.descent or 1) if isinstance(label, Maths) else 0.0
        for label in labels
    ]
    vjust = drops if side in (1, 4) else 0.0
    angle = 0.0 if is_horizontal(side) else 90.0
    return Texts(*_xy(side, along, baseline), labels, font=font, vjust=vjust, angle=angle)


class MarginText(NamedTuple):
    """The options of R's `mtext`. In an outer margin, `at` is a fraction of the side."""

    label: Label
    font: Font
    colour: Colour
    side: int = 3
    line: float = 0.0
    outer: bool = False
    at: float | None = None
    adj: float | None = None
    padj: float | None = None


def draw_margin_text(canvas: Canvas, style: Style, text: MarginText) -> None:
    side = text.side
    rect = canvas.layout.inner_rect() if text.outer else canvas.panel.rect
    if text.at is not None and not text.outer:
        along = float(_along(canvas, side, text.at)[0])
    else:
        aligned = text.adj if text.adj is not None and _is_parallel(side, style.las) else 0.5
        share = aligned if text.at is None else text.at
        along = rect.part(share, 1, share, 1)[0 if is_horizontal(side) else 1]
    start = _edge(rect, side) + _outward(side) * text.line * canvas.layout.line
    texts = _margin_texts(canvas, style, side, along, start, [text.label], text.font)
    texts = _justified(texts._replace(colour=text.colour), text.adj, text.padj)
    canvas.page.add(texts, clip=_margin_clip(canvas, style, text.outer))


def draw_titles(
    canvas: Canvas, style: Style, titles: Titles, line: float | None = None, outer: bool = False
) -> None:
    if titles.main:
        _draw_main_title(canvas, style, titles.main, line, outer)
    label_font = canvas.font(style, style.cex_lab, style.font_lab)
    sub_font = canvas.font(style, style.cex_sub, style.font_sub)
    for label, font, colour, side, usual_line in (
        (titles.sub, sub_font, style.col_sub, 1, style.mgp[0] + 1),
        (titles.xlab, label_font, style.col_lab, 1, style.mgp[0]),
        (titles.ylab, label_font, style.col_lab, 2, style.mgp[0]),
    ):
        if label:
            at_line = usual_line if line is None else line
            text = MarginText(label, font, colour, side, at_line, outer, adj=style.adj)
            draw_margin_text(canvas, style._replace(las=0), text)


def _draw_main_title(
    canvas: Canvas, style: Style, label: Label, line: float | None, outer: bool
) -> None:
    layout = canvas.layout
    rect = layout.inner_rect() if outer else canvas.panel.rect
    margin = (layout.outer_margins if outer else layout.margins).points(layout.line)[2]
    rise, vjust = (margin / 2, 0.5) if line is None else (line * layout.line, 0.0)
    font = canvas.font(style, style.cex_main, style.font_main)
    x, y = rect.left + style.adj * rect.width, rect.top + rise
    texts = Texts(x, y, [label], style.col_main, font, style.adj, vjust)
    canvas.page.add(texts, clip=_margin_clip(canvas, style, outer))
    canvas.describe(f"Title: {plain_text(label)}.")


def draw_box(canvas: Canvas, style: Style, rect: Rect | None = None) -> None:
    """The box that `bty` names, in the colour `fg`, around the plot or another rectangle."""
    left, bottom, right, top = rect or canvas.panel.rect
    corners = list(BOX_TYPES[style.bty])
    x, y = floats([left, right, right, left]), floats([bottom, bottom, top, top])
    canvas.page.add(Lines(x[corners], y[corners], style.fg, float(style.widths[0]), style.lty[0]))


def draw_rug(canvas: Canvas, style: Style, side: int, values: Floats, size: float) -> None:
    """A tick inside the plot for each value, `size` times the shorter side of the plot."""
    if side not in (1, 2, 3, 4):
        raise RError(f"invalid axis number {side}")
    along = _along(canvas, side, values[scale_of(canvas, side).contains(values)])
    base = _edge(canvas.panel.rect, side)
    tips = base - _outward(side) * _tick_length(canvas, style._replace(tck=size), side)
    reach = *_xy(side, along, base), *_xy(side, along, tips)
    canvas.page.add(Segments(*reach, style.col, style.widths, style.lty), clip=canvas.figure)
