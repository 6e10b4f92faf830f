"""Counts with a small mean, each found from one uniform by walking up the probabilities."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlite.numerics.arrays import Floats, Mask
from rlite.numerics.random.rejection import Sampler, draw_each
from rlite.numerics.random.stream import RandomStream

# With a mean below 30, no uniform of 32 bits reaches this count.
_COUNTS = np.arange(1.0, 111.0)


def invert(uniforms: Floats, at_zero: Floats, growth: Floats, decay: Floats) -> Floats:
    """Quantiles of the family in which P(k) = P(k - 1) (growth / k - decay)."""
    if at_zero.size == 1:
        masses = np.cumprod(np.concatenate([at_zero, np.maximum(growth / _COUNTS - decay, 0)]))
        return np.cumsum(masses).searchsorted(uniforms).astype(np.float64)
    counts = np.zeros(uniforms.size)
    rest, mass, active = uniforms - at_zero, at_zero, np.arange(uniforms.size)
    growth, decay = np.broadcast_to(growth, rest.size), np.broadcast_to(decay, rest.size)
    for count in _COUNTS:
        going = np.flatnonzero(rest > 0)
        if going.size == 0:
            break
        active = active[going]
        counts[active] = count
        mass = mass[going] * (growth[active] / count - decay[active])
        rest = rest[going] - mass
    return counts


def draw_counts(
    stream: RandomStream,
    count: int,
    small: Mask,
    by_inversion: Callable[..., Floats],
    make_sampler: Callable[..., Sampler],
    *parameters: Floats,
) -> Floats:
    """Draws by inversion where the mean is `small`, and from a sampler elsewhere, in order."""
    if small.all():
        return by_inversion(stream.uniforms(count), *parameters)
    if not small.any():
        return draw_each(stream, make_sampler, count, *parameters)
    columns = [np.broadcast_to(parameter, count) for parameter in parameters]
    samplers = map(make_sampler, *(column[~small].tolist() for column in columns))
    draws = np.array(
        [stream.uniform() if easy else next(samplers).draw(stream) for easy in small.tolist()]
    )
    draws[small] = by_inversion(draws[small], *(column[small] for column in columns))
    return draws
