"""Binomial draws: by inversion for a small mean, and otherwise by rejection."""

from __future__ import annotations

import math
from collections.abc import Callable
from types import ModuleType

import numpy as np

from rlite.numerics.arrays import Floats, Indices, Mask, Real
from rlite.numerics.cases import Reals
from rlite.numerics.random.by_row import RowForecast, draw_rows
from rlite.numerics.random.inversion import SmallCount, draw_counts, invert
from rlite.numerics.random.rejection import EvenSampler, Window, tabulate
from rlite.numerics.random.stream import RandomStream

_LARGE_MEAN = 30


def _stirling_correction(x: float) -> float:
    square = x * x
    return (13860 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / x / 166320


def _hat(size: Real, p: Real) -> tuple[Real, ...]:
    """The triangle's middle, the sides' height, the tails' two rates, and the cumulative areas."""
    q, peak = 1 - p, size * p + p
    mode = peak // 1
    middle, radius = mode + 0.5, (2.195 * (size * p * q) ** 0.5 - 4.6 * q) // 1 + 0.5
    left, right, height = middle - radius, middle + radius, 0.134 + 20.5 / (15.3 + mode)
    left_slope, right_slope = (peak - left) / (peak - left * p), (right - peak) / (right * q)
    left_rate, right_rate = left_slope * (1 + left_slope / 2), right_slope * (1 + right_slope / 2)
    body = radius * (1 + 2 * height)
    with_left = body + height / left_rate
    return (
        middle,
        height,
        left_rate,
        right_rate,
        radius,
        body,
        with_left,
        with_left + height / right_rate,
    )


class LargeMeanBinomial(EvenSampler):
    """Algorithm BTPE of Kachitvichyanukul and Schmeiser (1988), for a chance of at most 1/2.

    The hat is a triangle, two parallelograms over its sides, and an exponential in each tail.
    `areas` holds their cumulative areas, in that order.
    """

    width = 2

    def __init__(self, size: float, p: float) -> None:
        self.size, self.p, self.q = size, p, 1 - p
        self.variance = size * p * self.q
        self.middle, self.height, self.left_rate, self.right_rate, *self.areas = _hat(size, p)
        self.mode = self.middle - 0.5
        self.left, self.right = self.middle - self.areas[0], self.middle + self.areas[0]

    def draw(self, stream: RandomStream) -> float:
        triangle, body, with_left, total = self.areas
        while True:
            u, v = total * stream.uniform(), stream.uniform()
            if u <= triangle:
                return int(self.middle - triangle * v + u)
            if u <= body:
                x = self.left + (u - triangle) / self.height
                v = v * self.height + 1 - abs(self.middle - x) / triangle
            elif u <= with_left:
                x = self.left + math.log(v) / self.left_rate
                v *= (u - body) * self.left_rate
            else:
                x = self.right - math.log(v) / self.right_rate
                v *= (u - with_left) * self.right_rate
            low, high = self._bounds(count := int(x))
            if v <= low or (v <= high and v <= self._relative_mass(count)):
                return count

    def attempts(self, uniforms: Floats) -> Floats:
        triangle, body, with_left, total = self.areas
        u, v = total * uniforms[0], uniforms[1]
        counts: Floats = np.floor(self.middle - triangle * v + u)
        outer = np.flatnonzero(u > triangle)
        u, v = u[outer], v[outer]
        x = self.left + (u - triangle) / self.height
        side = x, v * self.height + 1 - np.abs(self.middle - x) / triangle
        left = self.left + np.log(v) / self.left_rate, v * (u - body) * self.left_rate
        right = self.right - np.log(v) / self.right_rate, v * (u - with_left) * self.right_rate
        x, v = np.where(u <= body, side, np.where(u <= with_left, left, right))
        x = np.trunc(x)
        counts[outer] = np.where(v <= tabulate(self._relative_mass, x), x, np.nan)
        return counts

    def _bounds(self, count: int) -> tuple[float, float]:
        """The paper's quick bounds on `_relative_mass`."""
        distance, variance = abs(count - self.mode), self.variance
        if distance >= variance / 2 - 1:
            return 0.0, math.inf
        normal = -distance * distance / (2 * variance)
        slack = distance / variance * ((distance * (distance / 3 + 0.625) + 1 / 6) / variance + 0.5)
        return math.exp(normal - slack), math.exp(min(normal + slack, 1))

    def _relative_mass(self, count: int) -> float:
        """P(count) / P(mode), with the paper's approximation and bounds away from the mode."""
        size, mode, variance = self.size, self.mode, self.variance
        if not 0 <= count <= size:
            return 0.0
        distance = abs(count - mode)
        x, f, z, w = count + 1, mode + 1, size + 1 - mode, size + 1 - count
        estimate = (
            self.middle * math.log(f / x)
            + (z - 0.5) * math.log(z / w)
            + (count - mode) * math.log(w * self.p / (x * self.q))
        )
        at_mode = _stirling_correction(f) + _stirling_correction(z)
        at_count = _stirling_correction(x) + _stirling_correction(w)
        if distance <= 20 or distance >= variance / 2 - 1:
            return math.exp(estimate + at_mode - at_count)
        low, high = self._bounds(count)
        # The paper adds all four corrections here, and the stream depends on doing the same.
        return min(max(math.exp(estimate + at_mode + at_count), low), high)


class _Trial(EvenSampler):
    def __init__(self, p: float) -> None:
        self.failure = 1 - p

    def draw(self, stream: RandomStream) -> float:
        return stream.uniform() >= self.failure

    def attempts(self, uniforms: Floats) -> Floats:
        return (uniforms.ravel() >= self.failure).astype(np.float64)


def _recurrence(size: Real, p: Real, maths: ModuleType) -> tuple[Real, Real, Real]:
    """The parameters of `SmallCount`; `maths` is math or numpy."""
    odds = p / (1 - p)
    return maths.exp(size * maths.log1p(-p)), odds * (size + 1), odds


def _sampler(size: float, p: float) -> EvenSampler:
    if size * p >= _LARGE_MEAN:
        return LargeMeanBinomial(size, p)
    return _Trial(p) if size == 1 else SmallCount(*_recurrence(size, p, math))


def _by_inversion(uniforms: Floats, size: Floats, p: Floats) -> Floats:
    if (size <= 1).all():
        return (uniforms >= 1 - p) * size
    return invert(uniforms, *_recurrence(size, p, np))


def _forecast_by_row(window: Window) -> RowForecast:
    """The level of a row is the area of its hat over that of the triangle; 0 for a small mean."""
    bounds = np.full((3, window.size), np.nan)
    bounds[0], bounds[1] = 1, 1 / window.uniforms()

    def values_at(starts: Indices, size: Floats, p: Floats) -> Floats:
        middle, *_, triangle, _, _, total = _hat(size, p)
        u, small = window.uniforms_at(starts), np.flatnonzero(size * p < _LARGE_MEAN)
        counts = np.floor(middle - triangle * window.uniforms_at(starts, 1) + total * u)
        counts[small] = _by_inversion(u[small], size[small], p[small])
        return counts

    return RowForecast(values_at, np.ones(window.size, np.intp), bounds)


def _draw_by_row(stream: RandomStream, size: Floats, p: Floats) -> Floats:
    def draw(size: float, p: float) -> float:
        return _sampler(size, p).draw(stream)

    *_, triangle, _, _, total = _hat(size, p)
    levels = np.where(size * p < _LARGE_MEAN, 0, total / triangle)
    return draw_rows(stream, _forecast_by_row, draw, levels, size, p)


def is_small(size: Reals, prob: Floats) -> Mask:
    """Whether a draw is by inversion, and so takes one uniform."""
    return size * np.minimum(prob, 1 - prob) < _LARGE_MEAN


def binomials_by_inversion(uniforms: Floats, size: Floats, prob: float) -> Floats:
    """The draw that each uniform gives, for small means. A size may be 0."""
    rarer = _by_inversion(uniforms, size, np.full(size.size, min(prob, 1 - prob)))
    return size - rarer if prob > 0.5 else rarer


def draw_binomial(stream: RandomStream, count: int, size: Floats, prob: Floats) -> Floats:
    """Draws for positive sizes, and chances strictly between 0 and 1."""
    p = np.minimum(prob, 1 - prob)
    small = size * p < _LARGE_MEAN
    rarer = draw_counts(stream, count, small, _by_inversion, _sampler, _draw_by_row, size, p)
    if prob.size == 1:
        return size - rarer if prob > 0.5 else rarer
    return np.where(prob > 0.5, size - rarer, rarer)


def binomial_drawer(size: float, prob: float) -> Callable[[RandomStream], float]:
    """A function that makes one draw."""
    rarer = _sampler(size, min(prob, 1 - prob)).draw
    return (lambda stream: size - rarer(stream)) if prob > 0.5 else rarer
