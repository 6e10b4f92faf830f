"""Counts with a small mean, each found from one uniform by walking up the probabilities."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from rlite.numerics.arrays import Floats, Indices, Mask
from rlite.numerics.cases import everywhere
from rlite.numerics.random.rejection import EvenSampler, Sampler, draw_each, is_constant
from rlite.numerics.random.stream import RandomStream, to_uniforms

# With a mean below 30, no uniform of 32 bits reaches this count.
_MOST = 110
_BLOCK = 16384
_RARE = 12


class SmallCount(EvenSampler):
    """The family in which P(k) = P(k - 1) (growth / k - decay)."""

    def __init__(self, at_zero: float, growth: float, decay: float) -> None:
        self.at_zero, self.growth, self.decay = at_zero, growth, decay

    def draw(self, stream: RandomStream) -> float:
        count, mass = 0, self.at_zero
        rest = stream.uniform() - mass
        while rest > 0 and count < _MOST:
            count += 1
            mass *= self.growth / count - self.decay
            rest -= mass
        return count

    def attempts(self, uniforms: Floats) -> Floats:
        ratios = np.maximum(self.growth / np.arange(1.0, _MOST + 1) - self.decay, 0)
        masses = np.concatenate([(self.at_zero,), ratios]).cumprod()
        return invert_masses(masses, uniforms.ravel())


def invert_masses(masses: Floats, uniforms: Floats) -> Floats:
    """The first count at which the running total of some probabilities reaches each uniform."""
    return masses[:-1].cumsum().searchsorted(uniforms).astype(np.float64)


def invert(uniforms: Floats, at_zero: Floats, growth: Floats, decay: Floats | None) -> Floats:
    """What `SmallCount` gives for each uniform, when each has its own parameters."""
    counts = np.empty(uniforms.size)
    for start in range(0, uniforms.size, _BLOCK):
        part = slice(start, start + _BLOCK)
        rest, mass, up = uniforms[part] - at_zero[part], at_zero[part].copy(), growth[part]
        down = None if decay is None else decay[part]
        places: Indices = np.arange(start, start + rest.size)
        steps: NDArray[np.int8] = np.zeros(rest.size, np.int8)
        for count in range(1, _MOST + 1):
            going = rest > 0
            steps += going.view(np.int8)
            # Carrying the finished ones along is cheaper than dropping them at every step.
            if (left := np.count_nonzero(going)) * 3 < going.size or count == _MOST:
                counts[places], kept = steps, np.flatnonzero(going)
                places, steps = places[kept], steps[kept]
                rest, mass, up = rest[kept], mass[kept], up[kept]
                down = None if down is None else down[kept]
            if not left:
                break
            mass *= up / count if down is None else np.maximum(up / count - down, 0)
            rest -= mass
    return counts


def draw_counts(
    stream: RandomStream,
    count: int,
    small: Mask,
    by_inversion: Callable[..., Floats],
    make_sampler: Callable[..., Sampler],
    by_row: Callable[..., Floats],
    *parameters: Floats,
) -> Floats:
    """Draws in order. Those whose mean is `small` take one uniform each, and are made together.

    Where the others are many, all are left to `by_row(stream, *parameters)`.
    """
    if all(map(is_constant, parameters)):
        return draw_each(stream, make_sampler, count, *parameters)
    columns = [np.broadcast_to(parameter, count) for parameter in parameters]
    if everywhere(small):
        return by_inversion(stream.uniforms(count), *columns)
    large = np.flatnonzero(~small)
    if large.size * _RARE > count:
        return by_row(stream, *columns)
    samplers = map(make_sampler, *(column[large].tolist() for column in columns))
    *gaps, last = (np.diff(large, prepend=-1, append=count) - 1).tolist()
    words, others = [], []
    for gap, sampler in zip(gaps, samplers, strict=True):
        if gap:
            words.append(stream.peek(gap))
            stream.skip(gap)
        others.append(sampler.draw(stream))
    uniforms = to_uniforms(np.concatenate([*words, stream.peek(last)]))
    stream.skip(last)
    draws = np.empty(count)
    draws[large] = others
    draws[small] = by_inversion(uniforms, *(column[small] for column in columns))
    return draws
