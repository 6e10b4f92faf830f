"""Poisson draws: by inversion for a small mean, and otherwise from a corrected normal.

The second way is algorithm PD of Ahrens and Dieter (1982).
"""

from __future__ import annotations

import math
from functools import partial
from types import ModuleType

import numpy as np

from rlite.numerics.arrays import Floats, Indices, Mask, Real
from rlite.numerics.cases import floats, only_if
from rlite.numerics.random.by_row import RowForecast, draw_rows
from rlite.numerics.random.continuous import (
    Exponential,
    draws_under_hat,
    gamma_forecast_by_row,
    gamma_sampler,
)
from rlite.numerics.random.inversion import SmallCount, draw_counts, invert
from rlite.numerics.random.rejection import (
    ChainSampler,
    EvenSampler,
    Forecast,
    Sampler,
    Window,
    draw_many,
    is_constant,
    normal_bins,
    tabulate,
)
from rlite.numerics.random.stream import RandomStream

_LARGE_MEAN = 10
# Beyond this mean, rounding could carry a count across the bounds of a forecast by row.
_LARGEST_FORESEEN = 1e12
# From this far below the mean up, the Poisson probabilities exceed those of the rounded normal.
_SAFE_SHORTFALL = 1.1484
_HAT_CENTRE, _HAT_HEIGHT, _LOWEST_UNDER_HAT = 1.8, 0.1069, -0.6744


def _log_scaled_factorial(count: int) -> float:
    """log(count!) less count (log(count) - 1), which would cancel."""
    if count < 1000:
        return math.lgamma(count + 1) - count * (math.log(count) - 1) if count > 0 else 0.0
    return 1 / (12 * count) + 0.5 * math.log(2 * math.pi * count)


def _masses(count: Real, mean: Real, maths: ModuleType) -> tuple[Real, Real]:
    """The Poisson probability, and the chance that the normal rounds down to `count`.

    The second is a series of Hermite polynomials. `maths` is math or numpy.
    """
    shortfall = mean - count
    deviance = shortfall - count * maths.log1p(shortfall / (count + (count == 0)))
    if isinstance(count, np.ndarray):
        wanted = np.exp(-deviance - tabulate(_log_scaled_factorial, count))
    else:
        wanted = math.exp(-deviance - _log_scaled_factorial(int(count)))
    square = (0.5 - shortfall) * (0.5 - shortfall) / mean
    first = 1 / (24 * mean)
    second = 0.3 * first * first
    series = (
        1
        + first * (square - 1)
        + second * ((square - 6) * square + 3)
        + first * second / 7 * (((square - 15) * square + 45) * square - 15)
    )
    return wanted, series * maths.exp(-square / 2) / maths.sqrt(2 * math.pi * mean)


def _squeeze(count: Real, mean: Real) -> Real:
    """A low count is accepted at once by a uniform of at least this."""
    shortfall = mean - count
    return shortfall * shortfall * shortfall / (6 * mean * mean)


class LargeMeanPoisson:
    def __init__(self, mean: float) -> None:
        self.mean = mean

    def draw(self, stream: RandomStream) -> float:
        mean, sd = self.mean, math.sqrt(self.mean)
        count = (mean + sd * stream.normal()) // 1
        if count + 1 > mean - _SAFE_SHORTFALL:
            return count
        if count >= 0:
            if (u := stream.uniform()) >= _squeeze(count, mean):
                return count
            wanted, normal = _masses(count, mean, math)
            if normal * (1 - u) <= wanted:
                return count
        while True:
            jump, u = Exponential.draw(stream), 2 * stream.uniform() - 1
            if (t := _HAT_CENTRE + math.copysign(jump, u)) > _LOWEST_UNDER_HAT:
                count = (mean + sd * t) // 1
                wanted, normal = _masses(count, mean, math)
                if _HAT_HEIGHT / mean * abs(u) <= (wanted - normal) * math.exp(jump):
                    return count

    def forecast(self, window: Window) -> Forecast:
        """The bin of its normal settles the length of most draws."""
        mean, sd, bins = self.mean, math.sqrt(self.mean), window.bins()
        edges = np.floor(mean + sd * normal_bins())
        is_low = edges + 1 <= mean - _SAFE_SHORTFALL
        bars = (
            np.where(is_low[1:] & (edges[:-1] >= 0), _squeeze(edges[:-1], floats(mean)), 1)
            * is_low[:-1]
        )
        lengths = (is_low[:-1] + 2).take(bins)
        doubtful, found = (
            np.flatnonzero(window.uniforms(2) < bars.take(bins)),
            np.empty(window.size),
        )
        means = np.full(doubtful.size, mean)
        found[doubtful], lengths[doubtful], is_redrawn = _large_draws_at(window, doubtful, means)
        redrawn = np.zeros(window.size, bool)
        redrawn[doubtful] = is_redrawn

        def values_at(starts: Indices) -> Floats:
            counts = np.floor(mean + sd * window.normals_at(starts))
            under_hat = np.flatnonzero(redrawn[starts])
            counts[under_hat] = found[starts[under_hat]]
            return counts

        return Forecast(values_at, lengths)


def _large_draws_at(window: Window, starts: Indices, means: Floats) -> tuple[Floats, Indices, Mask]:
    """The draws from some positions, their lengths, and which of them went under the hat."""
    counts = np.floor(means + np.sqrt(means) * window.normals_at(starts))
    is_low, u = counts + 1 <= means - _SAFE_SHORTFALL, window.uniforms_at(starts + 2)
    lengths, is_redrawn = (is_low & (counts >= 0)) + 2, counts < 0
    doubtful = np.flatnonzero((lengths == 3) & (u < _squeeze(counts, means)))
    wanted, normal = _masses(counts[doubtful], means[doubtful], np)
    is_redrawn[doubtful] = normal * (1 - u[doubtful]) > wanted
    rejected = np.flatnonzero(is_redrawn)

    def attempt(which: Indices, jump: Floats, u: Floats) -> tuple[Floats, Mask]:
        mean, t = means[rejected[which]], _HAT_CENTRE + np.copysign(jump, u)
        count = np.floor(mean + np.sqrt(mean) * np.maximum(t, _LOWEST_UNDER_HAT))
        wanted, normal = _masses(count, mean, np)
        is_under = _HAT_HEIGHT / mean * np.abs(u) <= (wanted - normal) * np.exp(jump)
        return count, (t > _LOWEST_UNDER_HAT) & is_under

    counts[rejected], more = draws_under_hat(window, (starts + lengths)[rejected], attempt)
    lengths[rejected] = (lengths[rejected] + more) * (more > 0)
    return counts, lengths, is_redrawn


def _forecast_by_row(window: Window) -> RowForecast:
    """The level of a row is its mean. The bin of a normal bounds how far below that it lands."""
    nearest, furthest = np.maximum(-normal_bins()[1:], 0), np.maximum(-normal_bins()[:-1], 0)
    bins, bounds = window.bins(), np.full((3, window.size), float(_LARGE_MEAN))
    np.maximum((_SAFE_SHORTFALL / furthest) ** 2, _LARGE_MEAN).take(bins, out=bounds[1])
    # Rounding down adds less than 1 to the shortfall, which must leave the count at 0 or more.
    is_low_from = np.maximum((_SAFE_SHORTFALL + 1) / nearest, furthest) ** 2
    reach = _squeeze(1 - furthest - _LARGE_MEAN**-0.5, floats(1))
    np.maximum(is_low_from.take(bins), (reach.take(bins) / window.uniforms(2)) ** 2, out=bounds[2])

    def values_at(starts: Indices, means: Floats) -> Floats:
        counts = np.floor(means + np.sqrt(means) * window.normals_at(starts))
        small = np.flatnonzero(means < _LARGE_MEAN)
        counts[small] = _by_inversion(window.uniforms_at(starts[small]), means[small])
        return counts

    return RowForecast(values_at, np.ones(window.size, np.intp), bounds)


def _draw_by_row(stream: RandomStream, means: Floats) -> Floats:
    levels = only_if(means < _LARGEST_FORESEEN, means)
    return draw_rows(stream, _forecast_by_row, partial(draw_one_poisson, stream), levels, means)


class MixedPoisson:
    """A Poisson count whose mean is first drawn, and multiplied by `scale`."""

    def __init__(self, mixing: ChainSampler, scale: float) -> None:
        self.mixing, self.scale = mixing, scale

    def draw(self, stream: RandomStream) -> float:
        return draw_one_poisson(stream, self.mixing.draw(stream) * self.scale)

    def forecast(self, window: Window) -> Forecast:
        first, positions = self.mixing.forecast(window).retried(), np.arange(window.size)
        means, after = first.values_at(positions) * self.scale, positions + first.lengths
        known = (first.lengths > 0) & (means > 0) & (means < 1e15) & (after < window.size)
        large = np.flatnonzero(known & (means >= _LARGE_MEAN))
        lengths, counts = (first.lengths + 1) * known, np.empty(window.size)
        counts[large], more, _ = _large_draws_at(window, after[large], means[large])
        lengths[large] = (first.lengths[large] + more) * (more > 0)

        def values_at(starts: Indices) -> Floats:
            small = starts[means[starts] < _LARGE_MEAN]
            counts[small] = _by_inversion(window.uniforms_at(after[small]), means[small])
            return counts[starts]

        return Forecast(values_at, lengths)


def draw_mixed_poisson(
    stream: RandomStream, mixing: ChainSampler, count: int, scale: Floats
) -> Floats:
    """Draws of `MixedPoisson`, with one scale for all of them or one for each."""
    if is_constant(scale):
        return draw_many(stream, MixedPoisson(mixing, scale.item(0)), count)

    def forecast(window: Window) -> RowForecast:
        first, second = mixing.forecast(window).retried(), _forecast_by_row(window)
        mixed = first.values_at(np.arange(window.size))
        # Keep to means that neither underflow nor grow too large.
        skipped = first.lengths * ((mixed > 1e-100) & (mixed < _LARGEST_FORESEEN**0.5))
        both = second.later(
            skipped, lambda at, scales: second.values_at(at + skipped[at], mixed[at] * scales)
        )
        return both._replace(bounds=both.bounds / mixed)

    def draw(scale: float) -> float:
        return draw_one_poisson(stream, mixing.draw(stream) * scale)

    levels = only_if((scale > 1e-100) & (scale < _LARGEST_FORESEEN**0.5), scale)
    return draw_rows(stream, forecast, draw, levels, scale)


class PoissonGamma:
    """A gamma variable whose shape is first drawn, as a Poisson count; 0 if that is 0."""

    def __init__(self, mean: float) -> None:
        self.counts = poisson_sampler(mean)

    def draw(self, stream: RandomStream) -> float:
        shape = self.counts.draw(stream)
        return shape and gamma_sampler(shape).draw(stream)

    def forecast(self, window: Window) -> Forecast:
        if isinstance(self.counts, EvenSampler):
            shapes = self.counts.attempts(window.uniforms())
            first = Forecast(shapes.take, np.ones(window.size, np.intp))
        else:
            first = self.counts.forecast(window)
        return gamma_forecast_by_row(window).after(first)


def poisson_sampler(mean: float) -> Sampler:
    return SmallCount(math.exp(-mean), mean, 0.0) if mean < _LARGE_MEAN else LargeMeanPoisson(mean)


def _by_inversion(uniforms: Floats, means: Floats) -> Floats:
    return invert(uniforms, np.exp(-means), means, None)


def draw_poisson(stream: RandomStream, count: int, mean: Floats) -> Floats:
    """Draws for positive, finite means."""
    small = mean < _LARGE_MEAN
    return draw_counts(stream, count, small, _by_inversion, poisson_sampler, _draw_by_row, mean)


def draw_one_poisson(stream: RandomStream, mean: float) -> float:
    if 0 < mean < math.inf:
        return poisson_sampler(mean).draw(stream)
    return 0.0 if mean == 0 else math.nan
