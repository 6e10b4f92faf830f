"""Statistics of two variables together: counts at points and in cells, and ellipses."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from rlite.errors import RError, warn
from rlite.graphics.grammar.scales import Axes
from rlite.graphics.grammar.statistics import Bin, Statistic, bin_centres, share_of, weights_of
from rlite.graphics.grammar.table import Table, table_of
from rlite.numerics.arrays import Floats
from rlite.stats.ellipses import concentration_ellipse

_MOST_SEGMENTS = 100_000


def _tally(x: Floats, y: Floats, group: Table) -> tuple[Floats, Floats, Floats]:
    """The distinct pairs, and the total weight at each."""
    pairs, places = np.unique(np.column_stack([x, y]), axis=0, return_inverse=True)
    return pairs[:, 0], pairs[:, 1], np.bincount(places, weights_of(group)).astype(np.float64)


@dataclass(frozen=True)
class Sum(Statistic):
    name = "sum"
    required = ("x", "y")
    shows: ClassVar = {"size": "n"}

    def compute(self, group: Table, axes: Axes) -> Table:
        x, y, n = _tally(group["x"], group["y"], group)
        return table_of(x=x, y=y, n=n, prop=share_of(n, n.sum()))


@dataclass(frozen=True)
class Cells(Statistic):
    """`binwidth` and `bins` have one number for both axes, or one for each."""

    name = "bin_2d"
    required = ("x", "y")
    shows: ClassVar = {"fill": "count"}

    binwidth: Floats | None = None
    bins: Floats | None = None

    def _edges(self, axes: Axes, axis: int) -> Floats:
        width, bins = (
            None if given is None or not len(given) else float(np.resize(given, 2)[axis])
            for given in (self.binwidth, self.bins)
        )
        if bins is not None and not 1 <= bins < np.inf:
            raise RError("`bins` must be at least 1.")
        low, high = axes[axis].limits()
        if width is None and bins == 1:
            return np.array([low, high])
        return Bin(width, None if bins is None else int(bins), boundary=0).edges(low, high)

    def compute(self, group: Table, axes: Axes) -> Table:
        x, width = bin_centres(group["x"], self._edges(axes, 0))
        y, height = bin_centres(group["y"], self._edges(axes, 1))
        y, x, count = _tally(y, x, group)
        scaled = share_of(count, count.max())
        return table_of(
            x=x, y=y, width=width[0], height=height[0], count=count, ncount=scaled,
            density=share_of(count, count.sum()), ndensity=scaled,
        )  # fmt: skip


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
        outline = concentration_ellipse(points, self.level, self.type == "t", self.segments)
        if outline is None:
            warn("Too few points to calculate an ellipse")
            return {}
        return table_of(x=outline[:, 0], y=outline[:, 1])
