"""Dot plots (Wilkinson, 1999): a dot for each row, stacked on those that it would overlap."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from rlite.errors import RError
from rlite.graphics.display import THIN, Points
from rlite.graphics.grammar.areas import widths_of
from rlite.graphics.grammar.geoms import Geom, style
from rlite.graphics.grammar.pen import Pen, paint
from rlite.graphics.grammar.scales import Axes
from rlite.graphics.grammar.statistics import Bin, Statistic, bin_centres
from rlite.graphics.grammar.table import Table, combination_codes, height, pieces, rows_of, stacked
from rlite.numerics.arrays import Floats, Indices

_FILLED_CIRCLE = 21
# Where a stack starts, in the room that it is given.
_BASES = {"up": 0, "down": -1, "center": -0.5, "centerwhole": -0.5}


def _stack_centres(values: Floats, width: float) -> Floats:
    """For sorted values: each stack starts at the first that is left, and takes all in `width`."""
    centres, start = np.empty(len(values)), 0
    while start < len(values):
        stop = max(int(np.searchsorted(values, values[start] + width)), start + 1)
        centres[start:stop] = (values[start] + values[stop - 1]) / 2
        start = stop
    return centres


def _ranks(stacks: Indices) -> tuple[Indices, Indices]:
    """The place of each row in its stack, from 0, and the size of that stack."""
    sizes, ranks = np.bincount(stacks), np.argsort(np.argsort(stacks, kind="stable"))
    return ranks - (np.cumsum(sizes) - sizes)[stacks], sizes[stacks]


@dataclass(frozen=True)
class DotBins(Statistic):
    """Moves each row to the middle of its stack, along the last of the required axes."""

    name = "bindot"
    required: ClassVar[tuple[str, ...]] = ("x",)
    shows: ClassVar = {"y": "count"}

    binwidth: float | None = None
    method: Literal["dotdensity", "histodot"] = "dotdensity"
    binpositions: Literal["bygroup", "all"] = "bygroup"

    def compute(self, group: Table, axes: Axes) -> Table:
        axis = self.required[-1]
        low, high = axes[axis == "y"].limits()
        group = rows_of(group, np.argsort(group[axis], kind="stable"))
        width = (high - low) / 30 or 0.1 if self.binwidth is None else self.binwidth
        if not 0 < width < np.inf:
            raise RError("`binwidth` must be a positive number.")
        if self.method == "dotdensity":
            return group | {"binwidth": np.full(height(group), width)}
        centres, widths = bin_centres(group[axis], Bin(self.binwidth).edges(low, high))
        return group | {axis: centres, "binwidth": widths}

    def finish(self, panel: Table) -> Table:
        axis = self.required[-1]
        if self.method == "dotdensity":
            panel = rows_of(panel, np.argsort(panel[axis], kind="stable"))
            sets = [panel] if self.binpositions == "all" else pieces(panel, "group")
            panel = stacked([s | {axis: _stack_centres(s[axis], s["binwidth"][0])} for s in sets])
        stacks = combination_codes([panel["group"], panel[axis]], height(panel))
        counted = panel | {"count": _ranks(stacks)[1].astype(np.float64)}
        return rows_of(counted, np.argsort(stacks, kind="stable"))


@dataclass(frozen=True)
class UprightDotBins(DotBins):
    required = ("x", "y")
    shows: ClassVar = {}


@dataclass(frozen=True)
class Dots(Geom):
    name = "dotplot"
    required = ("x", "y", "binwidth")
    optional = ("width",)
    defaults = style(colour="black", fill="black", alpha=np.nan, stroke=1)

    binaxis: Literal["x", "y"] = "x"
    stackdir: Literal["up", "down", "center", "centerwhole"] = "up"
    stackratio: float = 1.0
    dotsize: float = 1.0
    stackgroups: bool = False

    def prepare(self, table: Table, axes: Axes) -> Table:
        along, half, base = self.binaxis, table["binwidth"] / 2, _BASES[self.stackdir]
        table = table | {"y": np.zeros(height(table))} if along == "x" else table
        keys = "PANEL", "x", "y", *(() if self.stackgroups else ("group",))
        rank, size = _ranks(combination_codes((table[key] for key in keys), height(table)))
        places = {
            "up": rank + 0.5,
            "down": -rank - 0.5,
            "center": rank - (size - 1) / 2,
            "centerwhole": np.ceil(rank - (size - 1) / 2),
        }
        other, room = ("y", np.ones(1)) if along == "x" else ("x", widths_of(table, axes, 0.9))
        return table | {
            "stackpos": places[self.stackdir],
            f"{along}min": table[along] - half,
            f"{along}max": table[along] + half,
            f"{other}min": table[other] + base * room,
            f"{other}max": table[other] + (base + 1) * room,
        }

    def draw(self, table: Table, pen: Pen) -> None:
        is_upright, rect = (self.binaxis == "y") != pen.flipped, pen.panel.rect
        start, stop, _ = pen.ranges[self.binaxis == "y"]
        per_unit = (rect.height if is_upright else rect.width) / abs(stop - start)
        size = self.dotsize * table["binwidth"] * per_unit
        # However far apart the dots are, the first touches the base line.
        first = _BASES[self.stackdir] + 0.5
        offset = size * (first + (table["stackpos"] - first) * self.stackratio)
        x, y = pen.page_xy(table["x"], table["y"])
        self._draw_dots(table, pen, x + offset * is_upright, y + offset * (not is_upright), size)

    def draw_key(self, row: Table, pen: Pen) -> None:
        self._draw_dots(row, pen, *pen.page_xy(0.5, 0.5), np.array([pen.panel.rect.height / 2]))

    @staticmethod
    def _draw_dots(table: Table, pen: Pen, x: Floats, y: Floats, size: Floats) -> None:
        colour, fill, width = paint(table, "colour"), paint(table, "fill"), table["stroke"] * THIN
        pen.add_in_points(Points(x, y, colour, size, _FILLED_CIRCLE, fill, width))
