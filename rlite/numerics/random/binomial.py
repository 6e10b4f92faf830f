"""Binomial draws: by inversion for a small mean, and otherwise by rejection."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from types import ModuleType

import numpy as np

from rlite.numerics.arrays import Floats, Mask, Real
from rlite.numerics.cases import Reals
from rlite.numerics.random.inversion import SmallCount, draw_counts, invert
from rlite.numerics.random.rejection import EvenSampler, in_turn, tabulate
from rlite.numerics.random.stream import RandomStream

_LARGE_MEAN = 30


def _stirling_correction(x: float) -> float:
    square = x * x
    series = 13860.0 - (462.0 - (132.0 - (99.0 - 140.0 / square) / square) / square) / square
    return series / x / 166320.0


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


def _draw_large(
    stream: RandomStream,
    size: float,
    p: float,
    middle: float,
    height: float,
    left_rate: float,
    right_rate: float,
    triangle: float,
    body: float,
    with_left: float,
    total: float,
) -> float:
    """One draw under a `_hat`, which comes unpacked since a loop over rows calls this."""
    while True:
        u, v = total * stream.uniform(), stream.uniform()
        if u <= triangle:
            return int(middle - triangle * v + u)
        if u <= body:
            x = middle - triangle + (u - triangle) / height
            v = v * height + 1.0 - abs(middle - x) / triangle
        elif u <= with_left:
            x = middle - triangle + math.log(v) / left_rate
            v *= (u - body) * left_rate
        else:
            x = middle + triangle - math.log(v) / right_rate
            v *= (u - with_left) * right_rate
        count, mode = float(int(x)), middle - 0.5
        low, high = _mass_bounds(abs(count - mode), size * p * (1.0 - p))
        if v <= low or (v <= high and v <= _relative_mass(size, p, mode, count)):
            return count


def _mass_bounds(distance: float, variance: float) -> tuple[float, float]:
    """The paper's quick bounds on `_relative_mass`, at a distance from the mode."""
    if distance >= variance / 2.0 - 1.0:
        return 0.0, math.inf
    normal = -distance * distance / (2.0 * variance)
    slack = distance / variance * ((distance * (distance / 3.0 + 0.625) + 1 / 6) / variance + 0.5)
    high = normal + slack
    return math.exp(normal - slack), math.exp(high) if high < 1.0 else math.e


def _relative_mass(size: float, p: float, mode: float, count: float) -> float:
    """P(count) / P(mode), with the paper's approximation and bounds away from the mode."""
    if not 0.0 <= count <= size:
        return 0.0
    distance, variance = abs(count - mode), size * p * (1.0 - p)
    x, f, z, w = count + 1.0, mode + 1.0, size + 1.0 - mode, size + 1.0 - count
    estimate = (
        (mode + 0.5) * math.log(f / x)
        + (z - 0.5) * math.log(z / w)
        + (count - mode) * math.log(w * p / (x * (1.0 - p)))
    )
    at_mode = _stirling_correction(f) + _stirling_correction(z)
    at_count = _stirling_correction(x) + _stirling_correction(w)
    if distance <= 20.0 or distance >= variance / 2.0 - 1.0:
        return math.exp(estimate + at_mode - at_count)
    low, high = _mass_bounds(distance, variance)
    # The paper adds all four corrections here, and the stream depends on doing the same.
    return min(max(math.exp(estimate + at_mode + at_count), low), high)


class LargeMeanBinomial(EvenSampler):
    """Algorithm BTPE of Kachitvichyanukul and Schmeiser (1988), for a chance of at most 1/2.

    The hat is a triangle, two parallelograms over its sides, and an exponential in each tail.
    """

    width = 2

    def __init__(self, size: float, p: float) -> None:
        self.constants = size, p, *_hat(size, p)

    def draw(self, stream: RandomStream) -> float:
        return _draw_large(stream, *self.constants)

    def attempts(self, uniforms: Floats) -> Floats:
        size, p, middle, height, left_rate, right_rate, *areas = self.constants
        triangle, body, with_left, total = areas
        u, v = total * uniforms[0], uniforms[1]
        counts: Floats = np.floor(middle - triangle * v + u)
        outer = np.flatnonzero(u > triangle)
        u, v = u[outer], v[outer]
        x = middle - triangle + (u - triangle) / height
        side = x, v * height + 1 - np.abs(middle - x) / triangle
        left = middle - triangle + np.log(v) / left_rate, v * (u - body) * left_rate
        right = middle + triangle - np.log(v) / right_rate, v * (u - with_left) * right_rate
        x, v = np.where(u <= body, side, np.where(u <= with_left, left, right))
        x = np.trunc(x)
        masses = tabulate(partial(_relative_mass, size, p, middle - 0.5), x)
        counts[outer] = np.where(v <= masses, x, np.nan)
        return counts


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


def _draw_by_row(stream: RandomStream, size: Floats, p: Floats) -> Floats:
    """A small mean only sets its uniform aside, for all of them to be inverted together."""

    def draw(size: float, p: float, *hat: float) -> float:
        return stream.uniform() if size * p < _LARGE_MEAN else _draw_large(stream, size, p, *hat)

    small = np.flatnonzero(size * p < _LARGE_MEAN)
    each = draw if small.size else partial(_draw_large, stream)
    counts = in_turn(stream, each, size.size, size, p, *_hat(size, p))
    counts[small] = _by_inversion(counts[small], size[small], p[small])
    return counts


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
