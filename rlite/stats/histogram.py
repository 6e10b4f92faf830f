"""Counts in bins, and rules for the number of bins."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Floats, Indices


class Histogram(NamedTuple):
    breaks: Floats
    counts: Indices

    @property
    def density(self) -> Floats:
        return np.asarray(self.counts / (self.counts.sum() * np.diff(self.breaks)))

    @property
    def midpoints(self) -> Floats:
        return (self.breaks[1:] + self.breaks[:-1]) / 2

    @property
    def has_equal_bins(self) -> bool:
        return bool(np.ptp(np.diff(self.breaks)) < 1e-7 * np.ptp(self.breaks))


def histogram(
    x: Floats, breaks: Floats, right: bool = True, include_end: bool = True, fuzz: float = 1e-7
) -> Histogram:
    """Count finite values between sorted breaks, in bins closed on the right or on the left.

    A value within `fuzz` bin widths of a break counts as on it, so 0.1 + 0.2 falls with 0.3.
    """
    widths = np.diff(breaks)
    typical = np.median(widths) if len(widths) > 2 else np.ptp(x)
    shifts = np.full(len(breaks), fuzz * typical * (1 if right else -1))
    if include_end:
        shifts[0 if right else -1] *= -1
    bins = np.searchsorted(breaks + shifts, x, side="left" if right else "right")
    if include_end:
        bins[x == breaks[0 if right else -1]] = 1 if right else len(widths)
    counts = np.bincount(bins, minlength=len(breaks) + 1)
    if counts[0] or counts[-1]:
        raise RError(
            "some 'x' not counted; maybe 'breaks' do not span range of 'x'",
            f"The breaks run from {breaks[0]:g} to {breaks[-1]:g}, "
            f"and the values from {x.min():g} to {x.max():g}.",
        )
    return Histogram(breaks, counts[1:-1])


def sturges_bins(x: Floats) -> int:
    """Sturges (1926): enough bins for a binomial shape."""
    return math.ceil(math.log2(len(x)) + 1)


def scott_bins(x: Floats) -> int:
    """Scott (1979): the best width for normal data."""
    return _bins_of_width(x, 3.5 * float(np.std(x, ddof=1)) if len(x) > 1 else 0.0)


def freedman_diaconis_bins(x: Floats) -> int:
    """Freedman and Diaconis (1981). If the quartiles meet, quantiles further out stand in."""
    lower, upper = np.quantile(x, [0.25, 0.75])
    spread, tail = 2 * (upper - lower), 1 / 8
    while spread == 0 and tail >= 1 / 512:
        lower, upper = np.quantile(x, [tail, 1 - tail])
        spread, tail = (upper - lower) / (1 - 2 * tail), tail / 2
    return _bins_of_width(x, spread) if spread else scott_bins(x)


def _bins_of_width(x: Floats, spread: float) -> int:
    return max(1, math.ceil(np.ptp(x) / spread * len(x) ** (1 / 3))) if spread > 0 else 1
