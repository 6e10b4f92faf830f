"""Position adjustments, which move apart the things that a layer would draw in one place."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rlite.graphics.grammar.scales import Axes, resolution
from rlite.graphics.grammar.table import AXIS_OF, Table, combination_codes, height, rows_of
from rlite.numerics.arrays import Floats, Indices


@dataclass(frozen=True)
class Position:
    """Leaves everything where it is."""

    def adjust(self, table: Table, axes: Axes) -> Table:
        return table


def _shifted(table: Table, x: Floats | float, y: Floats | float) -> Table:
    shifts = {"x": x, "y": y}
    return {
        name: column + shifts[AXIS_OF[name]] if name in AXIS_OF else column
        for name, column in table.items()
    }


def _places(table: Table, *more: Floats) -> Indices:
    """A number for each x of each panel."""
    return combination_codes([table["PANEL"], table["x"], *more], height(table))


@dataclass(frozen=True)
class Nudge(Position):
    x: float = 0.0
    y: float = 0.0

    def adjust(self, table: Table, axes: Axes) -> Table:
        return _shifted(table, self.x, self.y)


@dataclass(frozen=True)
class Stack(Position):
    """The first group on top, as in the legend. Negative values pile up below zero."""

    vjust: float = 1.0
    reverse: bool = False
    fill: bool = False

    def adjust(self, table: Table, axes: Axes) -> Table:
        if "x" not in table or "y" not in table:
            return table
        is_alone = _places(table).max() + 1 == height(table)
        if is_alone and not self.fill and self.vjust == 1:
            return table
        known = np.isfinite(table["y"])
        sizes = np.where(known, table["y"], 0.0)
        piles = _places(table, np.sign(np.minimum(sizes, 0)))
        order = np.lexsort((table["group"] if self.reverse else -table["group"], piles))
        totals = np.bincount(piles, sizes)
        ends = np.empty(len(sizes))
        ends[order] = np.cumsum(sizes[order]) - (np.cumsum(totals) - totals)[piles[order]]
        starts = ends - sizes
        starts[order[np.flatnonzero(np.diff(piles[order], prepend=-1))]] = 0
        whole = np.where(totals == 0, 1, np.abs(totals))[piles] if self.fill else 1
        low, high = np.where(known, np.sort([starts, starts + sizes], axis=0) / whole, np.nan)
        return {**table, "ymin": low, "ymax": high, "y": low + self.vjust * (high - low)}


@dataclass(frozen=True)
class Dodge(Position):
    """Groups side by side. With `padding`, each row has a place of its own."""

    width: float | None = None
    preserve: Literal["total", "single"] = "total"
    reverse: bool = False
    padding: float | None = None

    def adjust(self, table: Table, axes: Axes) -> Table:
        if "x" not in table:
            return table
        places, groups = _places(table), -table["group"] if self.reverse else table["group"]
        rows = [] if self.padding is None else [np.arange(len(places))]
        slots = combination_codes([places, groups, *rows], len(places))
        counts = np.bincount(places[np.unique(slots, return_index=True)[1]])
        rank = slots - (np.cumsum(counts) - counts)[places]
        n = counts[places] if self.preserve == "total" else counts.max()
        filled = n if self.padding is None else counts[places]
        own = table["xmax"] - table["xmin"] if "xmin" in table and "xmax" in table else 0.0
        width = own if self.width is None else self.width
        moved = _shifted(table, width * (rank + 0.5 - filled / 2) / n, 0.0)
        if "xmin" in table and "xmax" in table:
            half = own / n / 2 * (1 - (self.padding or 0) * (counts.max() > 1))
            moved.update(xmin=moved["x"] - half, xmax=moved["x"] + half)
        return moved if self.padding is None else rows_of(moved, np.argsort(slots))


@dataclass(frozen=True)
class Jitter(Position):
    """Uniform noise. `uniforms` gives so many random numbers from 0 to 1."""

    uniforms: Callable[[int], Floats]
    width: float | None = None
    height: float | None = None
    dodge: Dodge | None = None

    def adjust(self, table: Table, axes: Axes) -> Table:
        if "x" not in table or "y" not in table:
            return table
        across = 0.4 * resolution(table["x"], axes.x) if self.width is None else self.width
        up = 0.4 * resolution(table["y"], axes.y) if self.height is None else self.height
        if self.dodge is not None:
            slots = np.unique(_places(table, table["group"]), return_index=True)[1]
            across /= np.bincount(_places(table)[slots]).max() + 2
            table = self.dodge.adjust(table, axes)
        noise = 2 * self.uniforms(2 * height(table)).reshape(2, -1) - 1
        return _shifted(table, across * noise[0], up * noise[1 if across else 0])
