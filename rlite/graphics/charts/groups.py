"""Charts that compare groups of values: box plots, strip charts and dot charts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from rlite.errors import warn
from rlite.graphics.axes import MarginText, draw_margin_text
from rlite.graphics.canvas import Canvas
from rlite.graphics.colours import Packed
from rlite.graphics.display import Numbers, floats
from rlite.graphics.fonts import Label, label_width
from rlite.graphics.frame import NO_TICKS, Frame, fixed_ticks, framed
from rlite.graphics.layout import Margins
from rlite.graphics.primitives import (
    Paint,
    draw_horizontals,
    draw_points,
    draw_polygons,
    draw_segments,
)
from rlite.graphics.style import Style
from rlite.numerics.arrays import Floats, Indices
from rlite.stats.box_summary import BoxSummary


class GroupAxis(NamedTuple):
    """Where the groups stand and what they are called; `horizontal` lays their values flat."""

    at: Floats
    names: Sequence[Label]
    horizontal: bool = False

    def xy(self, across: Numbers, values: Numbers) -> tuple[Floats, Floats]:
        pair = floats(across), floats(values)
        return (pair[1], pair[0]) if self.horizontal else pair


@contextmanager
def _framed_groups(
    canvas: Canvas, style: Style, frame: Frame, axis: GroupAxis, *reach: Numbers, kind: str
) -> Iterator[None]:
    ticker = fixed_ticks(axis.at, axis.names) if axis.names else NO_TICKS
    frame = frame._replace(y_ticker=ticker) if axis.horizontal else frame._replace(x_ticker=ticker)
    with framed(canvas, style, frame, *axis.xy(*reach), kind):
        yield


class BoxParts(NamedTuple):
    """The style of each part of the boxes, recycled over them."""

    fill: Packed
    box: Style
    median: Style
    whisker: Style
    staple: Style
    outlier: Style | None
    widths: Floats
    staple_width: float = 0.5
    # The width of a notch, as a fraction of the box's; None for no notch.
    notch: float | None = None


def draw_boxes(
    canvas: Canvas,
    style: Style,
    frame: Frame,
    axis: GroupAxis,
    boxes: Sequence[BoxSummary],
    parts: BoxParts,
) -> None:
    shown = [box.levels for box in boxes]
    shown += [box.outliers for box in boxes if parts.outlier is not None]
    shown += [box.notch for box in boxes if parts.notch is not None]
    across = axis.at.min() - 0.5, axis.at.max() + 0.5
    # As in R, `ylim` is the range of the values even when they lie flat.
    frame = frame.flipped() if axis.horizontal else frame
    with _framed_groups(canvas, style, frame, axis, across, np.concatenate(shown), kind="Box plot"):
        for index, box in enumerate(boxes):
            if not np.isnan(box.levels).any():
                _draw_box(canvas, axis, box, parts, index)
    if parts.notch is not None and any(
        box.notch[0] < box.levels[1] or box.notch[1] > box.levels[3] for box in boxes
    ):
        warn("some notches went outside hinges ('box'): maybe set notch=FALSE")


def _draw_box(
    canvas: Canvas, axis: GroupAxis, box: BoxSummary, parts: BoxParts, index: int
) -> None:
    def line(style: Style, *ends: Numbers) -> None:
        start, stop = axis.xy(*ends[:2]), axis.xy(*ends[2:])
        draw_segments(canvas, style.series(index), *start, *stop)

    at, half = axis.at[index], parts.widths[index % len(parts.widths)] / 2
    lowest, lower, median, upper, highest = box.levels
    waist, side, heights = half, floats([half, half]), floats([lower, upper])
    if parts.notch is not None:
        waist = half * parts.notch
        side = floats([half, half, waist, half, half])
        heights = floats([lower, box.notch[0], median, box.notch[1], upper])
    outline = axis.xy(at + np.append(side, -side), np.append(heights, heights[::-1]))
    border = parts.box.series(index)
    paint = Paint(int(parts.fill[index % len(parts.fill)]), border.col)
    draw_polygons(canvas, border, paint, *outline)
    line(parts.median._replace(lend="butt"), at - waist, median, at + waist, median)
    tips, staple = [lowest, highest], half * parts.staple_width
    line(parts.whisker, at, tips, at, [lower, upper])
    line(parts.staple, at - staple, tips, at + staple, tips)
    if parts.outlier is not None and len(box.outliers):
        draw_points(canvas, parts.outlier.series(index), *axis.xy(at, box.outliers))


def stack_heights(values: Floats) -> Indices:
    """How many earlier values equal each one."""
    order = np.argsort(values, kind="stable")
    heights = np.empty(len(values), dtype=np.intp)
    heights[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return heights


def draw_strips(
    canvas: Canvas,
    style: Style,
    frame: Frame,
    axis: GroupAxis,
    groups: Sequence[Floats],
    shifts: Sequence[Numbers],
    stack_lines: float = 0.0,
) -> None:
    """Each group's values along a line, moved off it by `shifts` or stacked if they are equal."""
    across = floats([1, len(groups)])
    if stack_lines:
        across[1] += 0.5
    elif any(np.any(shift) for shift in shifts):
        across += np.array([-2, 2]) * max(np.abs(shift).max(initial=0) for shift in shifts)
    values = np.concatenate(groups)
    with _framed_groups(canvas, style, frame, axis, across, values, kind="Strip chart"):
        panel = canvas.panel
        scale, size = (
            (panel.y, panel.rect.height) if axis.horizontal else (panel.x, panel.rect.width)
        )
        step = stack_lines * canvas.layout.line * style.cex[0] * (scale.stop - scale.start) / size
        for index, (group, shift) in enumerate(zip(groups, shifts, strict=True)):
            position = axis.at[index] + floats(shift) + step * stack_heights(group)
            draw_points(canvas, style.series(index), *axis.xy(position, group))


class DotRows(NamedTuple):
    """The rows of a dot chart: their heights, values, labels and look."""

    y: Floats
    x: Floats
    labels: Sequence[Label]
    style: Style


def dot_rows(groups: Indices, headings: int) -> tuple[Indices, Floats, Floats]:
    """The order of the rows from the bottom, their heights, and the height of each heading."""
    order = np.argsort(-groups, kind="stable")
    ordered = groups[order]
    y = np.arange(1.0, len(order) + 1) + 2 * np.cumsum(np.diff(ordered, prepend=ordered[0]) != 0)
    tops = [y[ordered == group].max(initial=-np.inf) + 1 for group in range(headings)]
    return order, y, floats(tops)


def draw_dot_chart(
    canvas: Canvas, style: Style, frame: Frame, dots: DotRows, headings: DotRows, guides: Style
) -> None:
    """Cleveland's dot chart: a labelled row for each value, under headings for any groups."""
    with canvas.rearranged() as layout:
        layout.cex *= float(style.cex[0])
        font, indent = canvas.font(style), layout.line / 2 if headings.labels else 0.0
        widths = [label_width(label, font) + indent for label in dots.labels]
        widths += [label_width(label, font) for label in headings.labels]
        margins = layout.margins.points(layout.line)
        room = max(widths, default=0.0) + layout.line / 2
        if widths:
            margins[1] = room + margins[3]
        layout.margins = Margins(margins, in_lines=False)
        style = style.but(yaxs="i", cex=1.0)
        frame = frame._replace(ylim=(0.0, np.append(dots.y, headings.y).max() + 1.0))
        frame = frame._replace(y_ticker=NO_TICKS)
        with framed(canvas, style, frame, dots.x, dots.y, "Dot chart"):
            draw_horizontals(canvas, guides, dots.y)
            for rows, start in (dots, room - indent), (headings, room):
                draw_points(canvas, rows.style.but(cex=1.0), rows.x, rows.y)
                for index, (y, label) in enumerate(zip(rows.y, rows.labels, strict=False)):
                    colour = int(rows.style.series(index).col[0])
                    text = MarginText(label, font, colour, 2, start / layout.line, at=y, adj=0.0)
                    draw_margin_text(canvas, style.but(las=2), text)
            canvas.describe_labels("Rows", dots.labels)
