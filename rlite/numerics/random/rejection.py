"""Many draws at once from a method that uses a varying number of uniforms for each.

Where a draw starts in the stream depends on all the draws before it, which seems to force a loop.
Instead, a sampler works out on arrays where a draw would end if it started at each position of a
window. The real draws are then the chain 0, ends[0], ends[ends[0]], ..., and only their values are
computed. A sampler need only foresee its common exits: at any other position the chain stops for
one draw made step by step.

A method whose attempts all use the same number of uniforms needs no chain: see `EvenSampler`.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from functools import cache
from typing import NamedTuple, Protocol

import numpy as np

from rlite.numerics.arrays import Floats, Indices, Mask, by_table
from rlite.numerics.cases import everywhere
from rlite.numerics.random.stream import RandomStream, normal_quantiles, to_normals, to_uniforms

# How far past the end of its window a foreseen draw may reach, and one made step by step.
REACH = 32
_STEPWISE_REACH = 2048
_WINDOW = 2**17
_EVEN_ATTEMPTS = 2**15
# So few draws are quicker made step by step.
_FEW = 100
_FEW_EVEN = 8
_DOUBLINGS = 3
_RETRY_DOUBLINGS = 7
_BIN_BITS = 10


@cache
def normal_bins() -> Floats:
    """The edges of equally likely bins. A normal's first uniform is enough to tell its bin."""
    return normal_quantiles()(np.linspace(0, 1, 2**_BIN_BITS + 1))


class Window:
    """The next `size` positions of a stream."""

    def __init__(self, stream: RandomStream, size: int) -> None:
        self.size = size
        self._words = stream.peek(size + _STEPWISE_REACH)
        self._uniforms = to_uniforms(self._words[: size + REACH])

    def uniforms(self, offset: int = 0) -> Floats:
        """The uniform that is `offset` places after each position."""
        return self._uniforms[offset : offset + self.size]

    def uniforms_at(self, positions: Indices, offset: int = 0) -> Floats:
        return self._uniforms[offset:].take(positions, mode="clip")

    def normals_at(self, positions: Indices) -> Floats:
        return to_normals(self.uniforms_at(positions), self.uniforms_at(positions, 1))

    def bins(self) -> Indices:
        """Which of the `normal_bins` holds the normal that starts at each position."""
        return (self._words[: self.size] >> (32 - _BIN_BITS)).astype(np.intp)


class Forecast(NamedTuple):
    """What attempts from some positions give, and how many uniforms one from each position uses.

    A length of 0 means that the attempt is not foreseen.
    """

    values_at: Callable[[Indices], Floats]
    lengths: Indices
    rejected: Mask | None = None

    def then(self, second: Forecast, combine: Callable[[Floats, Floats], Floats]) -> Forecast:
        """The forecast for one draw followed by another."""
        first, second, size = self.retried(), second.retried(), self.lengths.size
        after = np.minimum(np.arange(size) + first.lengths, size - 1)
        more = second.lengths.take(after)
        known = (first.lengths > 0) & (more > 0) & (after < size - 1)
        return Forecast(
            lambda starts: combine(first.values_at(starts), second.values_at(after[starts])),
            (first.lengths + more) * known,
        )

    def retried(self) -> Forecast:
        """The same, with each rejected attempt carried on to the one that is accepted."""
        if self.rejected is None:
            return self
        positions = np.arange(self.lengths.size)
        after = positions + self.lengths
        last = np.where(self.rejected & (after < positions.size), after, positions)
        for _ in range(_RETRY_DOUBLINGS):
            last = last.take(last)
        settled = ~self.rejected & (self.lengths > 0)
        lengths = (after[last] - positions) * settled[last]
        return Forecast(lambda starts: self.values_at(last[starts]), lengths)


class ChainSampler(Protocol):
    def draw(self, stream: RandomStream) -> float: ...

    def forecast(self, window: Window) -> Forecast: ...


class EvenSampler:
    """A method whose every attempt uses `width` uniforms."""

    width = 1

    def draw(self, stream: RandomStream) -> float:
        raise NotImplementedError

    def attempts(self, uniforms: Floats) -> Floats:
        """The value from each column of uniforms, or NaN if it is rejected."""
        raise NotImplementedError


Sampler = ChainSampler | EvenSampler


def draw_many(stream: RandomStream, sampler: Sampler, count: int) -> Floats:
    """The values, and the final place in the stream, of `count` calls of `sampler.draw`."""
    pieces = []
    while count > (_FEW_EVEN if isinstance(sampler, EvenSampler) else _FEW):
        with np.errstate(all="ignore"):
            if isinstance(sampler, EvenSampler):
                pieces.append(_accepted_attempts(stream, sampler, count))
            else:
                pieces.append(_draws_in_window(stream, sampler, count))
        count -= pieces[-1].size
    rest = np.array([sampler.draw(stream) for _ in range(count)], np.float64)
    return np.concatenate([*pieces, rest]) if pieces else rest


def _accepted_attempts(stream: RandomStream, sampler: EvenSampler, most: int) -> Floats:
    uniforms = stream.uniforms(min(most, _EVEN_ATTEMPTS) * sampler.width)
    values = sampler.attempts(uniforms.reshape(-1, sampler.width).T)
    return values.compress(values == values)


def _draws_in_window(stream: RandomStream, sampler: ChainSampler, most: int) -> Floats:
    size, origin = min(4 * most, _WINDOW), stream.used
    values_at, lengths, rejected = sampler.forecast(Window(stream, size))
    # A position that is not foreseen, or is past the window, leads to itself.
    ends = np.arange(size + REACH)
    ends[:size] += lengths
    leaps = ends
    for _ in range(_DOUBLINGS):
        leaps = leaps.take(leaps)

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
        reached = ends.take(reached)
    if rejected is not None:
        on_chain[:size] &= ~rejected | (lengths == 0)
    starts = np.flatnonzero(on_chain[:size])
    values = values_at(starts)
    values[starts.searchsorted(stops)], ends[stops] = stepwise, resumptions
    stream.used = origin + (int(ends[starts[most - 1]]) if starts.size >= most else position)
    return values[:most]


def draw_each(
    stream: RandomStream, make_sampler: Callable[..., Sampler], count: int, *parameters: Floats
) -> Floats:
    """`count` draws. Each parameter has one value for all of them, or one for each."""
    if count == 0:
        return np.empty(0)
    if all(map(is_constant, parameters)):
        sampler = make_sampler(*[parameter.item(0) for parameter in parameters])
        return draw_many(stream, sampler, count)
    return in_turn(stream, lambda *own: make_sampler(*own).draw(stream), count, *parameters)


def in_turn(
    stream: RandomStream, draw: Callable[..., float], count: int, *parameters: Floats
) -> Floats:
    """`one_by_one`, for draws that take their numbers from the stream singly."""
    with stream.read_in_turn() if count > _FEW else nullcontext():
        return one_by_one(draw, count, *parameters)


def one_by_one(draw: Callable[..., float], count: int, *parameters: Floats) -> Floats:
    columns = (np.broadcast_to(parameter, count).data for parameter in parameters)
    return np.fromiter(map(draw, *columns), np.float64, count)


def is_constant(parameter: Floats) -> bool:
    return parameter.size == 1 or everywhere(parameter == parameter.item(0))


def tabulate(function: Callable[[int], float], counts: Floats) -> Floats:
    """`function` of each whole number, called once for each that is distinct."""

    def of_distinct(counts: Indices) -> Floats:
        distinct, places = np.unique(counts, return_inverse=True)
        return np.array(list(map(function, distinct.tolist())), np.float64)[places]

    return by_table(of_distinct, counts.astype(np.int64))
