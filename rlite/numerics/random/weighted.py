"""Samples of indices with unequal probabilities, which must sum to 1."""

from __future__ import annotations

import heapq
from itertools import repeat

import numpy as np

from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.random.rejection import Forecast, Window, draw_many
from rlite.numerics.random.stream import RandomStream

_MOST_FOR_INVERSION = 200


def with_replacement(stream: RandomStream, prob: Floats, size: int) -> Indices:
    if np.count_nonzero(prob * prob.size > 0.1) > _MOST_FOR_INVERSION:
        shares, aliases = _alias_table(prob)
        cells, heights = _cells_and_heights(stream, prob.size, size)
        return np.where(heights < shares[cells], cells, aliases[cells])
    ordered = np.sort(prob)[::-1]
    return _items_at(ordered.cumsum()[:-1].searchsorted(stream.uniforms(size)), prob, ordered)


def without_replacement(stream: RandomStream, prob: Floats, size: int) -> Indices:
    """Each draw is by inversion among the items that are left."""
    ordered = np.sort(prob)[::-1]
    width = int(np.sqrt(prob.size)) + 1
    # Totals by row make a draw cost the square root of the number of items.
    rows = np.append(ordered, np.zeros(-prob.size % width)).reshape(-1, width)
    totals = rows.sum(axis=1)
    places = []
    for u in stream.uniforms(size).tolist():
        running = totals.cumsum()
        target = u * running[-1]
        row = running.searchsorted(target)
        within = rows[row].cumsum()
        column = within.searchsorted(min(target - (running[row - 1] if row else 0), within[-1]))
        rows[row, column] = 0
        totals[row] = rows[row].sum()
        places.append(row * width + column)
    return _items_at(np.array(places, dtype=np.intp), prob, ordered)


def _cells_and_heights(stream: RandomStream, n: int, size: int) -> tuple[Indices, Floats]:
    if stream.rounds_indices:
        heights, cells = np.modf(n * stream.uniforms(size))
    else:
        heights, cells = np.modf(draw_many(stream, _AliasPoint(n), size))
    return cells.astype(np.intp), heights


class _AliasPoint:
    """An index below n, with the next uniform as its fractional part."""

    def __init__(self, n: int) -> None:
        self.n = n
        self.bits = (n - 1).bit_length()
        self.width = self.bits // 16 + 1

    def draw(self, stream: RandomStream) -> float:
        while True:
            number = 0
            for _ in range(self.width):
                number = number << 16 | int(65536 * stream.uniform())
            if (cell := number % (1 << self.bits)) < self.n:
                return cell + stream.uniform()

    def forecast(self, window: Window) -> Forecast:
        numbers = np.zeros(window.size)
        for piece in range(self.width):
            numbers = 65536 * numbers + np.floor(65536 * window.uniforms(piece))
        cells = numbers.astype(np.int64) & (2**self.bits - 1)
        kept = cells < self.n
        return Forecast((cells + window.uniforms(self.width)).take, kept + self.width, ~kept)


def _alias_table(prob: Floats) -> tuple[Floats, Indices]:
    """Walker's method (Ripley, 1987): equal cells, each shared by its own item and one alias."""
    n = prob.size
    scaled = prob * n
    light = np.flatnonzero(scaled < 1)
    queue = np.concatenate([light, np.flatnonzero(scaled >= 1)[::-1]]).tolist()
    shares, aliases, donor = scaled.tolist(), list(range(n)), light.size
    for item in queue[:-1] if light.size else ():
        if donor == n:
            break
        aliases[item] = heavy = queue[donor]
        shares[heavy] += shares[item] - 1
        donor += shares[heavy] < 1
    return np.array(shares), np.array(aliases)


class _Weight(float):
    """With `<` made to mean `<=`, `heapq` moves equal weights as the textbook heapsort does."""

    __slots__ = ()
    __lt__ = float.__le__


def _items_at(places: Indices, prob: Floats, ordered: Floats) -> Indices:
    """The items at some places of the decreasing order.

    Ties must fall as they do in a heapsort (Williams, 1964), if any of these places is in one.
    """
    is_tied = np.concatenate([[False], ordered[1:] == ordered[:-1], [False]])
    if not (is_tied[1:] | is_tied[:-1]).take(places).any():
        return np.argsort(-prob).take(places)
    heap = list(map(_Weight, prob.tolist()))
    before = np.fromiter(map(id, heap), np.intp)
    heapq.heapify(heap)
    after = np.fromiter(map(id, map(heapq.heappop, repeat(heap, prob.size))), np.intp)
    order = np.empty(prob.size, np.intp)
    order[after[::-1].argsort()] = before.argsort()
    return order.take(places)
