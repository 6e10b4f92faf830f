"""Statistics, each of which replaces the rows of one group by those that are to be drawn."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from rlite.errors import RError, warn
from rlite.graphics.grammar.scales import Axes, Discrete, TrainedScale
from rlite.graphics.grammar.table import Meaning, Table, pieces, rows_of, stacked, table_of
from rlite.numerics.arrays import Floats
from rlite.stats.box_summary import box_summary
from rlite.stats.density import KernelName, kernel_density, silverman_bandwidth
from rlite.stats.histogram import histogram
from rlite.stats.quantile_plots import QUARTILES, line_through, plotting_positions
from rlite.stats.quantiles import quantiles

_MOST_BINS = 1_000_000


@dataclass(frozen=True)
class Statistic:
    """The rows as they are. The fields of a statistic are its parameters."""

    name: ClassVar[str] = "identity"
    required: ClassVar[tuple[str, ...]] = ()
    # The computed column that each aesthetic shows unless it is mapped.
    shows: ClassVar[dict[str, str]] = {}
    # Whether it can work along either axis.
    turns: ClassVar[bool] = False

    def compute(self, group: Table, axes: Axes) -> Table:
        return group

    def finish(self, panel: Table) -> Table:
        """Adjust the results of all groups of a panel."""
        return panel

    def conclude(self, layer: Table) -> Table:
        """Adjust the results of all panels."""
        return layer

    def meanings(self, layer: Table) -> dict[str, Meaning]:
        """What the computed columns that number categories stand for."""
        return {}


def weights_of(group: Table) -> Floats:
    return np.nan_to_num(group["weight"]) if "weight" in group else np.ones(len(group["x"]))


def share_of(values: Floats, whole: float) -> Floats:
    return values / whole if whole else values * np.nan


@dataclass(frozen=True)
class Count(Statistic):
    name = "count"
    turns = True
    required = ("x",)
    shows: ClassVar = {"y": "count"}

    def compute(self, group: Table, axes: Axes) -> Table:
        x, places = np.unique(group["x"], return_inverse=True)
        count = np.bincount(places, weights_of(group)).astype(np.float64)
        return table_of(x=x, count=count, prop=share_of(count, np.abs(count).sum()))


@dataclass(frozen=True)
class Bin(Statistic):
    name = "bin"
    turns = True
    required = ("x",)
    shows: ClassVar = {"y": "count"}

    binwidth: float | None = None
    bins: int | None = None
    center: float | None = None
    boundary: float | None = None
    breaks: Floats | None = None
    closed: Literal["right", "left"] = "right"
    pad: bool = False

    def edges(self, low: float, high: float) -> Floats:
        width, boundary, bins = self.binwidth, self.boundary, 30 if self.bins is None else self.bins
        if width is None and bins >= 1:
            # The outer bins are centred on the extremes, unless an edge is wanted there.
            width = (high - low) / max(bins - 1, 1) or 0.1
            if boundary is not None and high > low and math.isclose(low % width, boundary % width):
                width = (high - low) / bins
            if boundary is None and self.center is None:
                boundary = low if bins == 1 else low - width / 2
        if width is None or not 0 < width < math.inf or (high - low) / width > _MOST_BINS:
            raise RError(
                "`binwidth` and `bins` must be positive and give at most 1,000,000 bins.",
                f"The data run from {low:g} to {high:g}.",
            )
        if boundary is None:
            boundary = width / 2 if self.center is None else self.center - width / 2
        start = boundary + math.floor((low - boundary) / width) * width
        return start + width * np.arange(max(math.ceil((high - start) / width - 1e-8), 1) + 1.0)

    def edges_on(self, axis: TrainedScale) -> Floats:
        if self.breaks is None:
            return self.edges(*axis.limits())
        edges = np.unique(axis.transformed(self.breaks, Meaning()))
        if len(edges) < 2 or not np.isfinite(edges).all():
            raise RError("`breaks` must be at least two finite numbers.")
        return edges

    def compute(self, group: Table, axes: Axes) -> Table:
        if isinstance(axes.x, Discrete):
            raise RError(
                "`stat_bin()` requires a continuous x aesthetic.",
                "To count categories, use geom_bar().",
            )
        edges = self.edges_on(axes.x)
        inside = (group["x"] >= edges[0]) & (group["x"] <= edges[-1]) | (self.breaks is None)
        x, right = np.clip(group["x"][inside], edges[0], edges[-1]), self.closed == "right"
        count = histogram(x, edges, right).counts.astype(np.float64)
        if "weight" in group:
            totals = np.append(0, np.cumsum(weights_of(group)[inside][np.argsort(x)]))
            count = np.diff(totals[np.append(0, np.cumsum(count)).astype(np.intp)])
        if self.pad:
            count, edges = np.pad(count, 1), np.pad(edges, 1, "reflect", reflect_type="odd")
        width = np.diff(edges)
        density = share_of(count / width, np.abs(count).sum())
        return table_of(
            count=count, x=edges[:-1] + width / 2, xmin=edges[:-1], xmax=edges[1:], width=width,
            density=density, ncount=share_of(count, count.max()),
            ndensity=share_of(density, density.max()),
        )  # fmt: skip


def bin_centres(values: Floats, edges: Floats) -> tuple[Floats, Floats]:
    """The middle and the width of the bin that holds each value, or is nearest to it."""
    widths = np.diff(edges)
    places = np.clip(np.searchsorted(edges, values - 1e-8 * widths.min()), 1, len(widths)) - 1
    return edges[places] + widths[places] / 2, widths[places]


@dataclass(frozen=True)
class _Kernel(Statistic):
    bw: float | Callable[[Floats], float] = silverman_bandwidth
    adjust: float = 1.0
    kernel: KernelName = "gaussian"
    n: int = 512

    def estimate(
        self, x: Floats, weights: Floats | None, ends: tuple[float, float] | None, cut: float = 0
    ) -> Table:
        if len(x) < 2:
            warn("Groups with fewer than two data points have been dropped.")
            return {}
        bandwidth = self.adjust * (self.bw(x) if callable(self.bw) else self.bw)
        start, stop = ends or (x.min() - cut * bandwidth, x.max() + cut * bandwidth)
        shares = None if weights is None else weights / weights.sum()
        at, density, _ = kernel_density(
            x, bandwidth, kernel=self.kernel, weights=shares, points=self.n, start=start, stop=stop
        )
        scaled = share_of(density, density.max())
        return table_of(
            x=at, density=density, scaled=scaled, ndensity=scaled, count=density * len(x), n=len(x)
        )


@dataclass(frozen=True)
class Density(_Kernel):
    name = "density"
    turns = True
    required = ("x",)
    shows: ClassVar = {"y": "density"}

    trim: bool = False

    def compute(self, group: Table, axes: Axes) -> Table:
        return self.estimate(
            group["x"], group.get("weight"), None if self.trim else axes.x.limits()
        )


def _centre(group: Table) -> Table:
    """Where a group's box or violin stands. One that spans several x is nearly as wide."""
    low, high = group["x"].min(), group["x"].max()
    return table_of(x=(low + high) / 2, span=0.9 * (high - low) or np.nan)


@dataclass(frozen=True)
class Violin(_Kernel):
    name = "ydensity"
    required = ("x", "y")

    trim: bool = True
    scale: Literal["area", "count", "width"] = "area"
    quantiles: Floats | None = None

    def compute(self, group: Table, axes: Axes) -> Table:
        curve = self.estimate(group["y"], group.get("weight"), None, 0 if self.trim else 3)
        if not curve:
            return curve
        shares = np.linspace(0.25, 0.75, 3) if self.quantiles is None else self.quantiles
        if not np.all((shares >= 0) & (shares <= 1)):
            raise RError("`quantiles` must be between 0 and 1.")
        at = quantiles(group["y"], shares)
        marks = {name: np.interp(at, curve["x"], column) for name, column in curve.items()}
        curve = rows_of(curve, ~np.isin(curve["x"], at))
        both = stacked([table_of(**curve, quantile=np.nan), table_of(**marks, quantile=shares)])
        return table_of(**{**both, "y": both["x"], **_centre(group)})

    def finish(self, panel: Table) -> Table:
        widths = (
            panel["scaled"] if self.scale == "width" else panel["density"] / panel["density"].max()
        )
        by_count = panel["n"] / panel["n"].max() if self.scale == "count" else 1
        return {**panel, "violinwidth": widths * by_count}


@dataclass(frozen=True)
class Box(Statistic):
    name = "boxplot"
    required = ("x", "y")

    coef: float = 1.5

    def compute(self, group: Table, axes: Axes) -> Table:
        if "weight" in group:
            raise RError("rlite's geom_boxplot() lacks the aesthetic 'weight'")
        y = group["y"]
        box = box_summary(y, self.coef, quantiles(y, np.linspace(0, 1, 5)))
        ymin, lower, middle, upper, ymax = box.levels
        outliers = np.empty(1, dtype=object)
        outliers[0] = box.outliers
        return table_of(
            ymin=min(ymin, lower), lower=lower, middle=middle, upper=upper, ymax=max(ymax, upper),
            outliers=outliers, notchlower=box.notch[0], notchupper=box.notch[1], n=box.n,
            **_centre(group),
        )  # fmt: skip


@dataclass(frozen=True)
class Ecdf(Statistic):
    name = "ecdf"
    turns = True
    required = ("x",)
    shows: ClassVar = {"y": "ecdf"}

    pad: bool = True

    def compute(self, group: Table, axes: Axes) -> Table:
        counted = Count().compute(group, axes)
        x, share = counted["x"], np.cumsum(counted["prop"])
        if self.pad:
            x, share = np.concatenate([[-np.inf], x, [np.inf]]), np.concatenate([[0], share, [1]])
        return table_of(x=x, ecdf=share)


@dataclass(frozen=True)
class Align(Statistic):
    """Every group at every x, so that areas can be stacked."""

    name = "align"
    required = ("x", "y")

    def finish(self, panel: Table) -> Table:
        groups = [rows_of(g, np.argsort(g["x"], kind="stable")) for g in pieces(panel, "group")]
        if all(np.array_equal(group["x"], groups[0]["x"]) for group in groups):
            return panel
        every = np.unique(np.concatenate([panel["x"], *map(_zero_crossings, groups)]))
        # An area rises from nothing within this distance of its ends.
        edge = min(np.ptp(every) / 1000, np.diff(every).min(initial=np.inf) / 3)
        every = np.unique([every - edge, every, every + edge])
        return stacked([self._at(every, edge, group) for group in groups])

    @staticmethod
    def _at(every: Floats, edge: float, group: Table) -> Table:
        x = every[(every >= group["x"][0] - edge) & (every <= group["x"][-1] + edge)]
        y = np.interp(x, group["x"], group["y"], left=0, right=0)
        return table_of(**{**rows_of(group, slice(1)), "x": x, "y": y})


def _zero_crossings(line: Table) -> Floats:
    x, y = line["x"], line["y"]
    at = np.flatnonzero(y[:-1] * y[1:] < 0)
    return np.asarray(x[at] - y[at] * np.diff(x)[at] / np.diff(y)[at])


@dataclass(frozen=True, kw_only=True)
class Smooth(Statistic):
    """`predict` fits a group, and gives y, and perhaps ymin, ymax and se, at some x."""

    name = "smooth"
    required = ("x", "y")

    predict: Callable[[Table, Floats], Table]
    n: int = 80
    fullrange: bool = False
    xseq: Floats | None = None

    def compute(self, group: Table, axes: Axes) -> Table:
        low, high = group["x"].min(), group["x"].max()
        if low == high:
            return {}
        if self.xseq is not None:
            x = self.xseq
        else:
            low, high = axes.x.limits() if self.fullrange else (low, high)
            x = np.linspace(low, high, self.n)
        return {"x": x, **self.predict(group, x)}


@dataclass(frozen=True, kw_only=True)
class Curve(Statistic):
    name = "function"
    shows: ClassVar = {"x": "x", "y": "y"}

    function: Callable[[Floats], Floats]
    n: int = 101
    xlim: Floats | None = None

    def compute(self, group: Table, axes: Axes) -> Table:
        transform = axes.x.spec.transform
        low, high = axes.x.limits() if self.xlim is None else transform.forward(self.xlim)[[0, -1]]
        x = np.linspace(low, high, self.n)
        at = transform.inverse(x)
        return table_of(x=at, y=self.function(at))


@dataclass(frozen=True, kw_only=True)
class Summary(Statistic):
    """`summarise` gives y, ymin and ymax for the values at one x."""

    name = "summary"
    turns = True
    required = ("x", "y")

    summarise: Callable[[Floats], Table]

    def compute(self, group: Table, axes: Axes) -> Table:
        at_each_x = pieces({"x": group["x"], "y": group["y"]}, "x")
        return stacked([table_of(x=at["x"][0], **self.summarise(at["y"])) for at in at_each_x])


@dataclass(frozen=True, kw_only=True)
class BinnedSummary(Summary):
    name = "summary_bin"

    binwidth: float | None = None
    bins: int | None = None
    breaks: Floats | None = None

    def compute(self, group: Table, axes: Axes) -> Table:
        if isinstance(axes.x, Discrete):
            return super().compute(group, axes)
        edges = Bin(self.binwidth, self.bins, breaks=self.breaks).edges_on(axes.x)
        if self.breaks is not None:
            group = rows_of(group, (group["x"] >= edges[0]) & (group["x"] <= edges[-1]))
        result = super().compute(group | {"x": bin_centres(group["x"], edges)[0]}, axes)
        return result and result | {"width": bin_centres(result["x"], edges)[1]}


@dataclass(frozen=True, kw_only=True)
class Quantiles(Statistic):
    name = "qq"
    required = ("sample",)
    shows: ClassVar = {"x": "theoretical", "y": "sample"}

    quantile: Callable[[Floats], Floats]

    def compute(self, group: Table, axes: Axes) -> Table:
        sample = np.sort(group["sample"])
        return table_of(sample=sample, theoretical=self.quantile(plotting_positions(len(sample))))


@dataclass(frozen=True, kw_only=True)
class QuantileLine(Quantiles):
    name = "qq_line"
    shows: ClassVar = {"x": "x", "y": "y"}

    line_p: Floats | None = None

    def compute(self, group: Table, axes: Axes) -> Table:
        sample, through = group["sample"], QUARTILES if self.line_p is None else self.line_p
        if len(through) != 2:
            raise RError("`line.p` must have length 2.")
        intercept, slope = line_through(self.quantile(through), quantiles(sample, through))
        x = self.quantile(plotting_positions(len(sample))[[0, -1]])
        return table_of(x=x, y=intercept + slope * x, slope=slope, intercept=intercept)
