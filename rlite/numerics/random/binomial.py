"""Binomial draws: by inversion for a small mean, and otherwise by rejection."""

from __future__ import annotations

import math
from types import ModuleType

import numpy as np

from rlite.numerics.arrays import Floats, Real
from rlite.numerics.random.inversion import SmallCount, draw_counts, invert
from rlite.numerics.random.rejection import EvenSampler, tabulate
from rlite.numerics.random.stream import RandomStream

_LARGE_MEAN = 30


def _stirling_correction(x: float) -> float:
    square = x * x
    return (13860 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / x / 166320


class LargeMeanBinomial(EvenSampler):
    """Algorithm BTPE of Kachitvichyanukul and Schmeiser (1988), for a chance of at most 1/2.

    The hat is a triangle, two parallelograms over its sides, and an exponential in each tail.
    `areas` holds their cumulative areas, in that order.
    """

    width = 2

    def __init__(self, size: float, p: float) -> None:
        self.size, self.p, self.q = size, p, 1 - p
        self.variance = size * p * self.q
        peak = size * p + p
        self.mode = int(peak)
        self.middle = self.mode + 0.5
        radius = int(2.195 * math.sqrt(self.variance) - 4.6 * self.q) + 0.5
        self.left, self.right = self.middle - radius, self.middle + radius
        self.height = 0.134 + 20.5 / (15.3 + self.mode)
        left_slope = (peak - self.left) / (peak - self.left * p)
        right_slope = (self.right - peak) / (self.right * self.q)
        self.left_rate = left_slope * (1 + left_slope / 2)
        self.right_rate = right_slope * (1 + right_slope / 2)
        body = radius * (1 + 2 * self.height)
        with_left = body + self.height / self.left_rate
        self.areas = radius, body, with_left, with_left + self.height / self.right_rate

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
            if v <= self._relative_mass(int(x)):
                return int(x)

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
        normal = -distance * distance / (2 * variance)
        slack = distance / variance * ((distance * (distance / 3 + 0.625) + 1 / 6) / variance + 0.5)
        # The paper adds all four corrections here, and the stream depends on doing the same.
        return math.exp(min(max(estimate + at_mode + at_count, normal - slack), normal + slack))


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
    if (size == 1).all():
        return (uniforms >= 1 - p).astype(np.float64)
    return invert(uniforms, *_recurrence(size, p, np))


def draw_binomial(stream: RandomStream, count: int, size: Floats, prob: Floats) -> Floats:
    """Draws for positive sizes, and chances strictly between 0 and 1."""
    p = np.minimum(prob, 1 - prob)
    rarer = draw_counts(stream, count, size * p < _LARGE_MEAN, _by_inversion, _sampler, size, p)
    if prob.size == 1:
        return size - rarer if prob > 0.5 else rarer
    return np.where(prob > 0.5, size - rarer, rarer)


def draw_one_binomial(stream: RandomStream, size: float, prob: float) -> float:
    rarer = _sampler(size, min(prob, 1 - prob)).draw(stream)
    return size - rarer if prob > 0.5 else rarer
