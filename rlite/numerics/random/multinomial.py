"""Multinomial draws: each class in turn takes a binomial share of the trials that are left."""

from __future__ import annotations

from contextlib import nullcontext
from functools import lru_cache, partial

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.random.binomial import binomial_drawer, binomials_by_inversion, is_small
from rlite.numerics.random.rejection import Window
from rlite.numerics.random.stream import RandomStream

_FEW = 100
_WINDOW = 2**15
# The work on arrays grows with the square of the number of classes.
_MOST_CLASSES = 10


def draw_multinomial(stream: RandomStream, count: int, size: int, prob: Floats) -> Floats:
    """A column for each draw."""
    chances = np.minimum(prob / np.maximum(np.cumsum(prob[::-1])[::-1], 1e-300), 1)
    # The first class with a chance of 1 takes all that is left, and uses no uniform.
    last = int(chances.argmax())
    drawn = np.flatnonzero(chances[:last])
    cells = np.zeros((count, prob.size))
    if size and drawn.size:
        is_simple = drawn.size < _MOST_CLASSES and is_small(size, chances[drawn]).all()
        draw = _on_arrays if is_simple and count > _FEW else _step_by_step
        cells[:, drawn] = draw(stream, count, size, chances[drawn].tolist())
    cells[:, last] = size - cells @ np.ones(prob.size)
    return cells.T


def _step_by_step(stream: RandomStream, count: int, size: int, chances: list[float]) -> Floats:
    drawers = [lru_cache(1024)(partial(binomial_drawer, prob=chance)) for chance in chances]
    cells: list[float] = []
    with stream.read_in_turn() if count > _FEW else nullcontext():
        for _ in range(count):
            left = float(size)
            for drawer in drawers:
                cells.append(taken := left and drawer(left)(stream))
                left -= taken
    return np.array(cells).reshape(count, len(chances))


def _on_arrays(stream: RandomStream, count: int, size: int, chances: list[float]) -> Floats:
    """Make a draw from every position, with one uniform for each class that finds trials left."""
    pieces = []
    while count:
        window = Window(stream, min(count * len(chances), _WINDOW))
        left, ends, shares = np.full(window.size, float(size)), np.arange(window.size), []
        for offset, chance in enumerate(chances):
            ends += left > 0
            shares.append(binomials_by_inversion(window.uniforms(offset), left, chance))
            left -= shares[-1]
        starts, position, end_of = [], 0, ends.data
        for _ in range(count):
            starts.append(position)
            if (position := end_of[position]) >= ends.size:
                break
        stream.skip(position)
        pieces.append(np.take(shares, starts, axis=1).T)
        count -= len(starts)
    return np.concatenate(pieces)
