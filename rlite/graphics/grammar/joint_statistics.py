"""Statistics of two variables together: counts at points and in cells, contours and ellipses."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from rlite.errors import RError, warn
from rlite.graphics.charts.surfaces import Surface, contour_lines
from rlite.graphics.grammar.scales import Axes
from rlite.graphics.grammar.statistics import Bin, Statistic
from rlite.graphics.grammar.table import Table, stacked, table_of
from rlite.numerics.arrays import Floats
from rlite.numerics.pretty import pretty
from rlite.stats.density import plane_density, scott_bandwidth

_T_DEGREES = 5
_MOST_ROUNDS = 25
_DENSITY_GRID = 100
_MOST_SEGMENTS = 100_000


def _tally(x: Floats, y: Floats, group: Table) -> tuple[Floats, Floats, Floats]:
    """The distinct pairs, and the total weight at each."""
    pairs, places = np.unique(np.column_stack([x, y]), axis=0, return_inverse=True)
    weights = np.nan_to_num(group["weight"]) if "weight" in group else None
    return pairs[:, 0], pairs[:, 1], np.bincount(places, weights).astype(np.float64)


@dataclass(frozen=True)
class Sum(Statistic):
    name = "sum"
    required = ("x", "y")
    shows: ClassVar = {"size": "n"}

    def compute(self, group: Table, axes: Axes) -> Table:
        x, y, n = _tally(group["x"], group["y"], group)
        return table_of(x=x, y=y, n=n, prop=n / (n.sum() or np.nan))


@dataclass(frozen=True)
class Cells(Statistic):
    """`binwidth` and `bins` have one number for both axes, or one for each."""

    name = "bin2d"
    required = ("x", "y")
    shows: ClassVar = {"fill": "count"}

    binwidth: Floats | None = None
    bins: Floats | None = None

    def _centres(self, values: Floats, low: float, high: float, axis: int) -> tuple[Floats, float]:
        if self.binwidth is not None and len(self.binwidth):
            rule = Bin(binwidth=float(np.resize(self.binwidth, 2)[axis]), boundary=0)
        else:
            bins = 30 if self.bins is None else np.resize(self.bins, 2)[axis]
            if not bins >= 1:
                raise RError("`bins` must be at least 1.")
            rule = Bin(binwidth=(high - low) / bins or 0.1, boundary=0)
        edges = rule.edges(low, high)
        places = np.clip(np.searchsorted(edges, values), 1, len(edges) - 1)
        return (edges[places - 1] + edges[places]) / 2, edges[1] - edges[0]

    def compute(self, group: Table, axes: Axes) -> Table:
        x, width = self._centres(group["x"], *axes.x.limits(), axis=0)
        y, height = self._centres(group["y"], *axes.y.limits(), axis=1)
        x, y, count = _tally(x, y, group)
        density = count / (count.sum() or np.nan)
        return table_of(x=x, y=y, width=width, height=height, count=count, density=density)


@dataclass(frozen=True)
class Contours(Statistic):
    """Curves of equal kernel density, at about `bins` round levels for each group."""

    name = "density_2d"
    required = ("x", "y")

    bins: int = 10
    adjust: float = 1

    def compute(self, group: Table, axes: Axes) -> Table:
        x, y = group["x"], group["y"]
        widths = self.adjust * np.array([scott_bandwidth(v) if len(v) > 1 else 0 for v in (x, y)])
        if not (widths > 0).all() or not 0 < self.bins <= _DENSITY_GRID:
            raise RError("Contours need x and y that vary, and `bins` from 1 to 100.")
        across, up = (np.linspace(*axis.limits(), _DENSITY_GRID) for axis in (axes.x, axes.y))
        surface = Surface(across, up, plane_density((x, y), (across, up), widths))
        levels = pretty(0, surface.z.max(), self.bins)[1:]
        curves = [(level, curve) for level in levels for curve in contour_lines(surface, level)]
        return stacked(
            [
                table_of(x=curve[:, 0], y=curve[:, 1], level=level, piece=float(at))
                for at, (level, curve) in enumerate(curves, start=1)
            ]
        )

    def finish(self, panel: Table) -> Table:
        """Each curve is a group of its own, so that paths do not join them."""
        pairs = np.column_stack([panel["group"], panel["piece"]])
        return panel | {"group": np.unique(pairs, axis=0, return_inverse=True)[1] + 1}


@dataclass(frozen=True)
class Ellipse(Statistic):
    """The region that holds a share `level` of a bivariate t or normal distribution."""

    name = "ellipse"
    required = ("x", "y")

    type: Literal["t", "norm"] = "t"
    level: float = 0.95
    segments: int = 51

    def compute(self, group: Table, axes: Axes) -> Table:
        if not 0 < self.level < 1 or not 0 < self.segments <= _MOST_SEGMENTS:
            raise RError("`level` must be between 0 and 1, and `segments` from 1 to 100,000.")
        points = np.column_stack([group["x"], group["y"]])
        if len(points) < 4 or np.linalg.matrix_rank(points - points.mean(axis=0)) < 2:
            warn("Too few points to calculate an ellipse")
            return table_of(x=np.empty(0), y=np.empty(0))
        centre, spread = _fit_t(points) if self.type == "t" else (points.mean(0), np.cov(points.T))
        # Twice the quantile of F with 2 and df degrees of freedom, which has a closed form.
        df = len(points) - 1
        radius = np.sqrt(df * np.expm1(-2 * np.log1p(-self.level) / df))
        angles = np.linspace(0, 2 * np.pi, self.segments + 1)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        x, y = (centre + radius * circle @ np.linalg.cholesky(spread).T).T
        return table_of(x=x, y=y)


def _fit_t(points: Floats) -> tuple[Floats, Floats]:
    """The centre and scale of a t distribution, by the reweighting of Kent, Tyler and Vardi."""
    weights = np.ones(len(points))
    for _ in range(_MOST_ROUNDS):
        centre = np.average(points, axis=0, weights=weights)
        offsets = points - centre
        spread = (weights * offsets.T) @ offsets / weights.sum()
        distances = np.einsum("ij,ij->i", offsets @ np.linalg.pinv(spread), offsets)
        weights = (_T_DEGREES + 2) / (_T_DEGREES + distances)
    return centre, spread
