"""Charts of a height `z[i, j]` at each `(x[i], y[j])`: images, contours and perspective views."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from rlite.graphics.canvas import Canvas
from rlite.graphics.colours import Packed, channels, from_channels, pack
from rlite.graphics.display import Texts, floats
from rlite.graphics.fonts import Label, label_width
from rlite.graphics.frame import NO_TICKS, Frame, Limits, framed
from rlite.graphics.primitives import (
    Paint,
    draw_arrows,
    draw_lines,
    draw_polygons,
    draw_rectangles,
    draw_segments,
    draw_text,
)
from rlite.graphics.style import Style
from rlite.graphics.ticks import scale_for, tick_labels, tick_values
from rlite.numerics.arrays import Floats


class Surface(NamedTuple):
    x: Floats
    y: Floats
    z: Floats


def _cell_edges(centres: Floats, count: int) -> Floats:
    if len(centres) == count + 1:
        return centres
    if count == 1:
        return centres + floats([-0.5, 0.5])
    half = np.diff(centres) / 2
    return np.concatenate([centres[:1] - half[0], centres[:-1] + half, centres[-1:] + half[-1]])


def draw_image(
    canvas: Canvas, style: Style, frame: Frame, surface: Surface, colours: Packed, breaks: Floats
) -> None:
    """A cell for each height, in the colour of the interval of `breaks` that holds it."""
    x, y = _cell_edges(surface.x, surface.z.shape[0]), _cell_edges(surface.y, surface.z.shape[1])
    i, j = np.nonzero((surface.z >= breaks[0]) & (surface.z <= breaks[-1]))
    paint = Paint(colours[np.maximum(np.searchsorted(breaks, surface.z[i, j]) - 1, 0)], None)
    with framed(canvas, style, frame, x, y, "Heat map"):
        draw_rectangles(canvas, style, paint, x[i], y[j], x[i + 1], y[j + 1])


def contour_lines(surface: Surface, level: float) -> list[Floats]:
    """The curves at one height, each with a row for each of its points."""
    from contourpy import contour_generator

    generator = contour_generator(surface.x, surface.y, surface.z.T, line_type="Separate")
    return cast("list[Floats]", generator.lines(level))


def draw_contours(
    canvas: Canvas,
    style: Style,
    frame: Frame,
    surface: Surface,
    levels: Floats,
    labels: Sequence[Label],
    label_cex: float,
) -> None:
    with framed(canvas, style, frame, surface.x, surface.y, "Contour plot"):
        for index, level in enumerate(levels.tolist()):
            own = style.series(index)
            for curve in contour_lines(surface, level):
                if labels:
                    label = labels[index % len(labels)]
                    curve = _labelled(canvas, own.but(cex=label_cex), curve, label, index)
                draw_lines(canvas, own, curve[:, 0], curve[:, 1])


def _labelled(canvas: Canvas, style: Style, curve: Floats, label: Label, turn: int) -> Floats:
    """Write a label along a curve that is long enough, and return the curve with a gap there."""
    font = canvas.font(style, float(style.cex[0]))
    x, y = canvas.panel.page_x(curve[:, 0]), canvas.panel.page_y(curve[:, 1])
    travelled = np.append(0, np.cumsum(np.hypot(np.diff(x), np.diff(y))))
    half = label_width(label, font) / 2 + font.size / 3
    if not travelled[-1] > 6 * half:
        return curve
    # Neighbouring levels are labelled at different places along their curves.
    gap = travelled[-1] * (0.35, 0.5, 0.65)[turn % 3] + floats([-half, half])
    ends_x, ends_y = np.interp(gap, travelled, x), np.interp(gap, travelled, y)
    angle = (math.degrees(math.atan2(*np.diff([ends_y, ends_x])[:, 0])) + 90) % 180 - 90
    text = Texts(ends_x.mean(), ends_y.mean(), [label], style.col, font, angle=angle)
    canvas.add_in_points(text, style)
    ends = np.column_stack([canvas.panel.data_x(ends_x), canvas.panel.data_y(ends_y)])
    before, after = curve[travelled < gap[0]], curve[travelled > gap[1]]
    return np.vstack([before, ends[0], [np.nan, np.nan], ends[1], after])


class View(NamedTuple):
    """The arguments of R's `persp`: the box that is shown and where the eye and the light are."""

    limits: tuple[Limits, Limits, Limits]
    # None leaves out the axes.
    labels: tuple[Label, Label, Label] | None
    theta: float = 0.0
    phi: float = 15.0
    distance: float = math.sqrt(3)
    perspective: float = 1.0
    scale: bool = True
    expand: float = 1.0
    light: tuple[float, float] = (-135.0, 0.0)
    shade: float | None = None
    box: bool = True
    ticks: int | None = None

    def scaling(self) -> Floats:
        halves = np.diff(self.limits)[:, 0] / 2
        return np.asarray(floats([1, 1, self.expand]) / (halves if self.scale else halves.max()))

    def matrix(self) -> Floats:
        """Takes rows (x, y, z, 1) to homogeneous coordinates on the picture plane."""
        centring, retreat, projection = np.eye(4), np.eye(4), np.eye(4)
        centring[3, :3] = -np.mean(self.limits, axis=1)
        retreat[3, 2] = -self.distance - self.perspective
        projection[2, 3] = -1 / self.perspective
        turning = _rotation(1, 2, -90) @ _rotation(2, 0, -self.theta) @ _rotation(1, 2, self.phi)
        return np.asarray(centring @ np.diag([*self.scaling(), 1]) @ turning @ retreat @ projection)


def _rotation(first: int, second: int, degrees: float) -> Floats:
    cos, sin, turn = math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), np.eye(4)
    turn[np.ix_([first, second], [first, second])] = [[cos, sin], [-sin, cos]]
    return turn


def project(points: Floats, matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """Where points (x, y, z), along the last axis, fall on the picture, and how far away."""
    seen = points @ matrix[:3] + matrix[3]
    return seen[..., 0] / seen[..., 3], seen[..., 1] / seen[..., 3], seen[..., 3]


def draw_perspective(
    canvas: Canvas, style: Style, frame: Frame, surface: Surface, view: View, paint: Paint
) -> None:
    matrix = view.matrix()
    corners = np.stack(np.meshgrid(*view.limits, indexing="ij"), axis=-1)
    x, y, _ = project(corners, matrix)
    frame = Frame(frame.main, frame.sub, asp=1, axes=False, x_ticker=NO_TICKS, y_ticker=NO_TICKS)
    with framed(canvas, style, frame, x.ravel(), y.ravel(), "Perspective view of a surface"):
        edges = np.concatenate(
            [np.moveaxis(corners, along, 2).reshape(4, 2, 3) for along in range(3)]
        )
        x, y, depth = project(edges, matrix)
        in_front = (depth == depth.min()).any(axis=1)
        ends = np.array([x[:, 0], y[:, 0], x[:, 1], y[:, 1]])
        plain = canvas.style.but(xpd=True)
        if view.box:
            draw_segments(canvas, plain, *ends[:, ~in_front])
            _draw_edge_axes(canvas, plain.but(cex=style.cex_lab), view, edges)
        _draw_facets(canvas, style, surface, view, paint)
        if view.box:
            draw_segments(canvas, plain.but(lty="dotted"), *ends[:, in_front])


def _draw_facets(canvas: Canvas, style: Style, surface: Surface, view: View, paint: Paint) -> None:
    nodes = np.stack([*np.meshgrid(surface.x, surface.y, indexing="ij"), surface.z], axis=-1)
    quarters = nodes[:-1, :-1], nodes[1:, :-1], nodes[1:, 1:], nodes[:-1, 1:]
    facets = np.stack(quarters, axis=2).reshape((-1, 4, 3), order="F")
    fills = np.resize(pack(paint.fill), len(facets))
    if view.shade is not None:
        scaled = facets * view.scaling()
        normals = np.cross(scaled[:, 2] - scaled[:, 0], scaled[:, 3] - scaled[:, 1])
        turn = _rotation(1, 2, -view.light[1]) @ _rotation(0, 1, view.light[0])
        facing = normals @ -turn[1, :3] / np.linalg.norm(normals, axis=1)
        red, green, blue, opacity = channels(fills).T
        light = np.nan_to_num((facing + 1) / 2) ** view.shade
        fills = from_channels(red * light, green * light, blue * light, opacity)
    x, y, _ = project(facets, view.matrix())
    # Seen from above, a facet can hide only those whose ground is farther away.
    depth = project(facets.mean(axis=1) * [1, 1, 0], view.matrix())[2]
    order = np.argsort(-depth, kind="stable")[: np.count_nonzero(np.isfinite(depth))]
    x, y = (np.pad(each[order], ((0, 0), (0, 1)), constant_values=np.nan) for each in (x, y))
    draw_polygons(canvas, style, paint._replace(fill=fills[order]), x.ravel(), y.ravel())


def _draw_edge_axes(canvas: Canvas, style: Style, view: View, edges: Floats) -> None:
    """Label the nearest lower edges along x and y, and the leftmost upright one."""
    matrix, centre = view.matrix(), np.mean(view.limits, axis=1)
    for along, label in enumerate(view.labels or ()):
        candidates = edges.reshape(3, 4, 2, 3)[along]
        x, y, _ = project(candidates.mean(axis=1), matrix)
        edge = candidates[np.argmin(x if along == 2 else y)]
        outward = edge.mean(axis=0) - centre
        if view.ticks is None:
            shaft = edge + 0.08 * outward + np.outer([0.1, -0.1], edge[1] - edge[0])
            x, y, _ = project(shaft, matrix)
            draw_arrows(canvas, style, (x[0], y[0], x[1], y[1]), 0.1, 10, 2)
        else:
            values = tick_values(scale_for(*view.limits[along], padding=0), intervals=view.ticks)
            feet = np.tile(edge[0], (len(values), 1))
            feet[:, along] = values
            tips, places = (project(feet + out * outward, matrix)[:2] for out in (0.05, 0.16))
            draw_segments(canvas, style, *project(feet, matrix)[:2], *tips)
            draw_text(canvas, style, *places, tick_labels(values))
        x, y, _ = project(edge + (0.18 if view.ticks is None else 0.36) * outward, matrix)
        angle = (math.degrees(math.atan2(y[1] - y[0], x[1] - x[0])) + 90) % 180 - 90
        draw_text(canvas, style.but(srt=angle), x.mean(), y.mean(), [label])
