"""Plane geometry for marks: steps, gaps, arrowheads and hatching."""

from __future__ import annotations

import math
from typing import TypeAlias

import numpy as np

from rlite.numerics.arrays import Floats

Ends: TypeAlias = tuple[Floats, Floats, Floats, Floats]

_LONG_LINE = 20_000
_MOST_HATCHES = 5000


def finite_runs(x: Floats, y: Floats) -> list[slice]:
    """The stretches of points between missing ones."""
    present = np.concatenate([[False], np.isfinite(x) & np.isfinite(y), [False]])
    edges = np.flatnonzero(present[1:] != present[:-1]).reshape(-1, 2)
    return [slice(start, stop) for start, stop in edges.tolist()]


def thinned(xy: Floats, width: float) -> Floats:
    """A long line with only the ends and extremes of each stretch inside a column so wide."""
    if len(xy) < _LONG_LINE or not np.isfinite(xy).all():
        return xy
    column, y = np.floor(xy[:, 0] / width), xy[:, 1]
    starts = np.flatnonzero(np.diff(column, prepend=np.inf))
    lengths = np.diff(starts, append=len(y))
    keep = np.zeros(len(y), dtype=np.bool_)
    keep[starts] = keep[starts + lengths - 1] = True
    for extreme in np.minimum, np.maximum:
        keep |= y == np.repeat(extreme.reduceat(y, starts), lengths)
    return xy[keep]


def staircase(x: Floats, y: Floats, across_first: bool = True) -> tuple[Floats, Floats]:
    """The corners of the steps that join points."""
    x, y = np.repeat(x, 2), np.repeat(y, 2)
    return (x[1:], y[:-1]) if across_first else (x[:-1], y[1:])


def shortened_links(x: Floats, y: Floats, gap: float) -> Ends:
    """The lines from each point to the next, stopping `gap` short at both ends."""
    with np.errstate(all="ignore"):
        dx, dy = np.diff(x), np.diff(y)
        share = gap / np.hypot(dx, dy)
        share[share >= 0.5] = np.nan
        return x[:-1] + share * dx, y[:-1] + share * dy, x[1:] - share * dx, y[1:] - share * dy


def barbs(shafts: Ends, length: float, degrees: float) -> Ends:
    """One side of the head at the end of each shaft. A shaft of no length has no head."""
    x0, y0, x1, y1 = shafts
    with np.errstate(invalid="ignore"):
        direction = np.arctan2(y0 - y1, x0 - x1) + math.radians(degrees)
    direction[(x0 == x1) & (y0 == y1)] = np.nan
    return x1, y1, x1 + length * np.cos(direction), y1 + length * np.sin(direction)


def hatching(x: Floats, y: Floats, spacing: float, degrees: float) -> Ends:
    """Parallel lines across the inside of one polygon."""
    turn = np.exp(1j * math.radians(degrees))
    start = (x + 1j * y) / turn
    stop = np.roll(start, -1)
    spacing = max(spacing, np.ptp(start.imag) / _MOST_HATCHES)
    levels = np.arange(math.ceil(start.imag.min() / spacing), start.imag.max() / spacing) * spacing
    line, edge = np.nonzero((start.imag <= levels[:, None]) != (stop.imag <= levels[:, None]))
    side = stop[edge] - start[edge]
    crossings = start[edge] + side * (levels[line] - start[edge].imag) / side.imag
    # Along each line, crossings enter and leave the polygon in turn.
    ends = crossings[np.lexsort((crossings.real, line))] * turn
    return ends[::2].real, ends[::2].imag, ends[1::2].real, ends[1::2].imag
