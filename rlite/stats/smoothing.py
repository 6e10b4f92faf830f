"""Scatter plot smoothers that need only sorted points: lowess and kernel regression."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats, Indices

_BLOCK_CELLS = 1 << 16
# The standard deviation of a normal kernel whose quartiles are at -1/4 and 1/4.
_NORMAL_KERNEL_SCALE = 0.3706506


class Curve(NamedTuple):
    """Points along a curve, from left to right."""

    x: Floats
    y: Floats


def lowess(
    x: Floats, y: Floats, span: float = 2 / 3, iterations: int = 3, delta: float | None = None
) -> Curve:
    """Robust locally weighted lines through finite points (Cleveland, 1979).

    Each line rests on the nearest `span` of the points. Lines are fitted about `delta` apart,
    by default a hundredth of the range, and the curve runs straight between them.
    """
    x, y = _sorted_by_x(x, y)
    if len(x) < 2:
        return Curve(x, y)
    anchors = _anchors(x, 0.01 * (x[-1] - x[0]) if delta is None else delta)
    neighbours = max(2, int(min(span, 1) * len(x) + 1e-7))
    radii = neighbourhood_radii(x, x[anchors], neighbours)
    robustness = np.ones(len(x))
    for _ in range(iterations + 1):
        fitted = np.interp(x, x[anchors], _local_lines(x, y, robustness, anchors, radii))
        misses = np.abs(y - fitted)
        cutoff = 6 * np.median(misses)
        if cutoff <= 1e-7 * misses.mean():
            break
        robustness = _taper(misses / cutoff, power=2)
    return Curve(x, fitted)


def kernel_regression(
    x: Floats, y: Floats, at: Floats, kernel: Literal["box", "normal"], bandwidth: float
) -> Floats:
    """The Nadaraya-Watson mean of `y` around each sorted point of `at`; NaN far from all data."""
    x, y = _sorted_by_x(x, y)
    scale = bandwidth * (0.5 if kernel == "box" else _NORMAL_KERNEL_SCALE)
    reach = scale if kernel == "box" else 4 * scale
    means = np.empty(len(at))
    for targets, window in _blocks(x, at - reach, at + reach):
        near, centres = x[window], at[targets, None]
        weights = ((near >= centres - reach) & (near <= centres + reach)).astype(np.float64)
        with np.errstate(invalid="ignore", divide="ignore"):
            if kernel == "normal":
                weights *= np.exp(-0.5 * ((near - centres) / scale) ** 2)
            means[targets] = weights @ y[window] / weights.sum(axis=1)
    return means


def _sorted_by_x(x: Floats, y: Floats) -> Curve:
    order = np.argsort(x, kind="stable")
    return Curve(x[order], y[order])


def _anchors(x: Floats, delta: float) -> Indices:
    """Where to fit: each time the last point within `delta`, or else the next distinct one."""
    anchors = [0]
    while (here := x[anchors[-1]]) < x[-1]:
        after_ties, after_delta = x.searchsorted((here, here + delta), side="right")
        anchors.append(max(after_ties, after_delta - 1))
    return np.array(anchors)


def neighbourhood_radii(x: Floats, centres: Floats, count: int) -> Floats:
    """The distance from each centre to the farthest of its `count` nearest points."""
    left = np.searchsorted(x[:-count] + x[count:], 2 * centres)
    radii: Floats = np.maximum(centres - x[left], x[left + count - 1] - centres)
    return radii


def _local_lines(
    x: Floats, y: Floats, robustness: Floats, anchors: Indices, radii: Floats
) -> Floats:
    """The height of the weighted line at each anchor, or a mean where x hardly varies."""
    centres, heights = x[anchors], y[anchors]
    for targets, window in _blocks(x, centres - radii, centres + radii):
        offsets = x[window] - centres[targets, None]
        with np.errstate(all="ignore"):
            distances = np.abs(offsets) / np.maximum(radii[targets, None], np.finfo(float).tiny)
            weights = _taper(distances, power=3) * robustness[window]
            total = weights.sum(axis=1)
            mean_offset = np.vecdot(weights, offsets) / total
            mean_y = weights @ y[window] / total
            offsets -= mean_offset[:, None]
            weights *= offsets
            squares = np.vecdot(weights, offsets)
            is_spread = np.sqrt(squares / total) > 0.001 * (x[-1] - x[0])
            slope = np.where(is_spread, weights @ y[window] / squares, 0)
        heights[targets] = np.where(total > 0, mean_y - slope * mean_offset, heights[targets])
    return heights


def _taper(distances: Floats, power: Literal[2, 3]) -> Floats:
    """Bisquare or tricube weights, flattened within a thousandth of either end."""
    squares = distances * distances
    base = 1 - (squares if power == 2 else squares * distances)
    weights = base * base if power == 2 else base * base * base
    weights[distances <= 0.001] = 1
    weights[distances > 0.999] = 0
    return weights


def _blocks(x: Floats, lower: Floats, upper: Floats) -> Iterator[tuple[slice, slice]]:
    """Runs of intervals, each with the stretch of `x` that they cover, sized for the cache."""
    starts, stops = x.searchsorted(lower), x.searchsorted(upper, side="right")
    size = max(1, min(256, _BLOCK_CELLS // int((stops - starts).max(initial=1))))
    for first in range(0, len(lower), size):
        run = slice(first, first + size)
        yield run, slice(starts[run].min(), stops[run].max())


def three_group_line(x: Floats, y: Floats, rounds: int) -> tuple[float, float]:
    """The intercept and the slope that level the median residuals of the outer thirds of `x`."""
    ordered = np.sort(x)
    places = (len(x) - 1) / 3, 2 * (len(x) - 1) / 3
    low, high = ((ordered[math.floor(at)] + ordered[math.ceil(at)]) / 2 for at in places)
    left, right, slope = x <= low, x >= high, 0.0
    run = np.median(x[right]) - np.median(x[left])
    for _ in range(rounds):
        residuals = y - slope * x
        slope += float((np.median(residuals[right]) - np.median(residuals[left])) / run)
    return float(np.median(y - slope * x)), slope
