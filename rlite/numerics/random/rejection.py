"""Many draws at once from a method that uses a varying number of uniforms for each.

Where a draw starts in the stream depends on all the draws before it, which seems to force a loop.
Instead, a sampler works out on arrays what a draw would give if it started at each position of a
window, and where it would end. The real draws are then the chain 0, ends[0], ends[ends[0]], ...
A sampler need only foresee its common exits: at any other position the chain stops for one draw
made step by step.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.random.stream import RandomStream, to_uniforms

# How far past the end of its window a foreseen draw may reach.
REACH = 16
_WINDOW = 32768
_FEW = 64
_DOUBLINGS = 3
_RETRY_DOUBLINGS = 7


class Window:
    """The next `size` positions of a stream."""

    def __init__(self, stream: RandomStream, size: int) -> None:
        self.size = size
        self._stream = stream
        self.all_uniforms = to_uniforms(stream.peek(size + REACH))

    def uniforms(self, offset: int = 0) -> Floats:
        """The uniform that is `offset` places after each position."""
        return self.all_uniforms[offset : offset + self.size]

    @cached_property
    def normals(self) -> Floats:
        return self._stream.to_normals(self.uniforms(), self.uniforms(1))


class Forecast(NamedTuple):
    """What an attempt from each position gives, and how many uniforms it uses.

    A length of 0 means that the attempt is not foreseen, and a value of NaN that it is rejected.
    """

    values: Floats
    lengths: Indices

    def then(self, second: Forecast, combine: Callable[[Floats, Floats], Floats]) -> Forecast:
        """The forecast for one draw followed by another."""
        first, second, size = self.retried(), second.retried(), self.lengths.size
        after = np.arange(size) + first.lengths
        values = combine(first.values, second.values.take(after, mode="clip"))
        lengths = second.lengths.take(after, mode="clip")
        known = (first.lengths > 0) & (lengths > 0) & (after < size) & ~np.isnan(values)
        return Forecast(values, (first.lengths + lengths) * known)

    def retried(self) -> Forecast:
        """The same, with each rejected attempt carried on to the one that is accepted."""
        positions = np.arange(self.lengths.size)
        after = positions + self.lengths
        rejected = np.isnan(self.values)
        if not rejected.any():
            return self
        last = np.where(rejected & (after < positions.size), after, positions)
        for _ in range(_RETRY_DOUBLINGS):
            last = last[last]
        settled = ~rejected & (self.lengths > 0)
        return Forecast(self.values[last], (after[last] - positions) * settled[last])


class Sampler(Protocol):
    def draw(self, stream: RandomStream) -> float: ...

    def forecast(self, window: Window) -> Forecast: ...


def draw_many(stream: RandomStream, sampler: Sampler, count: int) -> Floats:
    """The values, and the final place in the stream, of `count` calls of `sampler.draw`."""
    draws = np.empty(count)
    done = 0
    while count - done > _FEW:
        found = _draws_in_window(stream, sampler, count - done)
        draws[done : done + found.size] = found
        done += found.size
    draws[done:] = [sampler.draw(stream) for _ in range(count - done)]
    return draws


def _draws_in_window(stream: RandomStream, sampler: Sampler, most: int) -> Floats:
    size, origin = min(3 * most, _WINDOW), stream.used
    with np.errstate(all="ignore"):
        values, lengths = sampler.forecast(Window(stream, size))
    # A position that is not foreseen, or is past the window, leads to itself.
    ends = np.arange(size + REACH)
    ends[:size] += lengths
    leaps = ends
    for _ in range(_DOUBLINGS):
        leaps = leaps[leaps]

    leap_from, position = leaps.data, 0
    landings, stops, resumptions, stepwise = [], [], [], []
    while position < size:
        landings.append(position)
        if (target := leap_from[position]) == position:
            stream.used = origin + position
            stepwise.append(sampler.draw(stream))
            target = stream.used - origin
            stops.append(position)
            resumptions.append(target)
        position = target

    on_chain, reached = np.zeros(ends.size, dtype=bool), np.array(landings)
    for _ in range(2**_DOUBLINGS):
        on_chain[reached] = True
        reached = ends[reached]
    values[stops], ends[stops] = stepwise, resumptions
    starts = np.flatnonzero(on_chain[:size] & ~np.isnan(values))[:most]
    stream.used = origin + (int(ends[starts[-1]]) if starts.size == most else position)
    return values[starts]


def draw_each(
    stream: RandomStream, make_sampler: Callable[..., Sampler], count: int, *parameters: Floats
) -> Floats:
    """`count` draws. Each parameter has one value for all of them, or one for each."""
    if count == 0:
        return np.empty(0)
    if all(is_constant(parameter) for parameter in parameters):
        sampler = make_sampler(*(parameter.item(0) for parameter in parameters))
        return draw_many(stream, sampler, count)
    columns = (np.broadcast_to(parameter, count).tolist() for parameter in parameters)
    return np.array([sampler.draw(stream) for sampler in map(make_sampler, *columns)])


def is_constant(parameter: Floats) -> bool:
    return parameter.size == 1 or bool((parameter == parameter.item(0)).all())


def tabulate(function: Callable[[int], float], counts: Floats) -> Floats:
    """`function` of each whole number, called once for each that is distinct."""
    distinct, places = np.unique(counts, return_inverse=True)
    return np.array([function(int(count)) for count in distinct.tolist()])[places]
