"""Curves of equal height, and the bands between them: of a grid of z, or of a kernel density."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, Literal

import numpy as np

from rlite.errors import RError, warn
from rlite.graphics.charts.surfaces import Surface, contour_lines
from rlite.graphics.grammar.breaks import multiples
from rlite.graphics.grammar.scales import Axes
from rlite.graphics.grammar.statistics import Statistic, share_of
from rlite.graphics.grammar.table import (
    Meaning,
    Table,
    combination_codes,
    height,
    is_constant,
    pieces,
    stacked,
    table_of,
)
from rlite.numerics.arrays import Floats
from rlite.numerics.pretty import pretty
from rlite.stats.density import plane_density, scott_bandwidth

_LARGEST_GRID = 10_000_000


def _surface(group: Table, heights: str) -> Surface:
    (x, across), (y, up) = (np.unique(group[axis], return_inverse=True) for axis in "xy")
    if len(x) * len(y) > _LARGEST_GRID:
        raise RError("Contours need `x` and `y` that form a grid.")
    z = np.full((len(x), len(y)), np.nan)
    z[across, up] = group[heights]
    return Surface(x, y, z)


@dataclass(frozen=True)
class Contours(Statistic):
    """All groups and panels share their levels."""

    name = "contour"
    required: ClassVar[tuple[str, ...]] = ("x", "y", "z")

    bins: int | None = None
    binwidth: float | None = None
    breaks: Floats | None = None

    def _levels(self, low: float, high: float) -> Floats:
        if self.breaks is not None:
            return np.unique(self.breaks[~np.isnan(self.breaks)])
        if self.bins is None or low == high:
            return multiples(self.binwidth, low, high) if self.binwidth else pretty(low, high, 10)
        if self.bins < 1:
            raise RError("`bins` must be at least 1.")
        unit = float(f"{high - low:.0e}") / 10
        low, high = math.floor(low / unit) * unit, math.ceil(high / unit) * unit
        if self.bins == 1:
            return np.array([low, high])
        levels = multiples((high - low) / (self.bins - 1), low, high)
        return levels if len(levels) > self.bins else multiples((high - low) / self.bins, low, high)

    def shapes(self, surface: Surface, levels: Floats) -> Iterator[Table]:
        for level in levels:
            for curve in contour_lines(surface, level):
                yield table_of(x=curve[:, 0], y=curve[:, 1], level=level)

    def traced(self, layer: Table, heights: str) -> Table:
        """Each shape as a group of its own, so that paths do not join them."""
        levels, found = self._levels(layer[heights].min(), layer[heights].max()), []
        for group in pieces(layer, "PANEL", "group"):
            surface = _surface(group, heights)
            kept = {name: column[:1] for name, column in group.items() if is_constant(column)}
            shapes = self.shapes(surface, levels) if min(surface.z.shape) > 1 else ()
            found += [
                table_of(**(kept | shape), piece=float(at))
                for at, shape in enumerate(shapes, start=1)
            ]
        if not (table := stacked(found)):
            warn("`stat_contour()`: Zero contours were generated")
            return table
        table["group"] = combination_codes([table["group"], table["piece"]], height(table)) + 1
        return table | {"nlevel": share_of(table["level"], table["level"].max())}

    def conclude(self, layer: Table) -> Table:
        return self.traced(layer, "z")


@dataclass(frozen=True)
class Bands(Contours):
    name = "contour_filled"
    shows: ClassVar = {"fill": "level"}

    def shapes(self, surface: Surface, levels: Floats) -> Iterator[Table]:
        from contourpy import contour_generator

        generator = contour_generator(surface.x, surface.y, surface.z.T, fill_type="OuterOffset")
        for low, high in pairwise(levels):
            for points, starts in zip(*generator.filled(low, high), strict=True):
                # The outline goes back to its start after each hole, along a cut of no width.
                x, y = np.insert(points, starts[2:].astype(np.intp), points[0], axis=0).T
                yield table_of(x=x, y=y, level=high, level_low=low, level_high=high)

    def traced(self, layer: Table, heights: str) -> Table:
        table = super().traced(layer, heights)
        return table and table | {"level": np.unique(table["level"], return_inverse=True)[1]}

    def meanings(self, layer: Table) -> dict[str, Meaning]:
        if "level_low" not in layer:
            return {}
        ends = np.unique(layer["level_low"]), np.unique(layer["level_high"])
        rounded = (np.format_float_positional(float(f"{end:.3g}")) for end in np.ravel(ends))
        decimals = max(len(text.partition(".")[2]) for text in rounded)
        names = (f"({a:.{decimals}f}, {b:.{decimals}f}]" for a, b in zip(*ends, strict=True))
        return {"level": Meaning("ordered", tuple(names))}


@dataclass(frozen=True)
class DensityContours(Contours):
    """`h` and `adjust` have one number for both axes, or one for each."""

    name = "density_2d"
    required = ("x", "y")

    h: Floats | None = None
    adjust: Floats | None = None
    n: int = 100
    contour: bool = True
    contour_var: Literal["density", "ndensity", "count"] = "density"

    def compute(self, group: Table, axes: Axes) -> Table:
        x, y = group["x"], group["y"]
        widths = np.array([scott_bandwidth(v) if len(v) > 1 else 0 for v in (x, y)])
        if self.h is not None:
            # As in MASS, a bandwidth is four standard deviations of the kernel.
            widths = np.resize(self.h, 2) / 4
        elif self.adjust is not None:
            widths = widths * np.resize(self.adjust, 2)
        if not (widths > 0).all() or self.n**2 > _LARGEST_GRID:
            raise RError("A density needs x and y that vary, and `n` of at most 3,000.")
        across, up = (np.linspace(*axis.limits(), self.n) for axis in axes)
        density = plane_density((x, y), (across, up), widths).ravel("F")
        return table_of(
            x=np.tile(across, self.n), y=np.repeat(up, self.n), density=density,
            ndensity=share_of(density, density.max()), count=density * len(x), n=len(x),
        )  # fmt: skip

    def conclude(self, layer: Table) -> Table:
        return self.traced(layer, self.contour_var) if self.contour else layer


@dataclass(frozen=True)
class DensityBands(DensityContours, Bands):
    name = "density_2d_filled"
