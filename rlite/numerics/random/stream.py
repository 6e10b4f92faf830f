"""The stream of uniform numbers from which every draw is made."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from itertools import chain
from operator import length_hint

import numpy as np
from numpy.typing import NDArray

from rlite.numerics.arrays import Floats

Words = NDArray[np.uint32]

STATE_WORDS = 624
# The state is filled from the congruential generator x -> 69069 x + 1, after these many steps.
_WARM_UP_STEPS = 51
_READ_AHEAD = 4096
_BLOCK = 1024
_WORD_SCALE = 2.0**-32
# A word of zero stands for this, since a uniform number is never 0.
_SMALLEST = 0.5 / (2**32 - 1)
_NORMAL_GRID = 2.0**27


def _seeded_state(seed: int) -> list[int]:
    state = []
    for _ in range(_WARM_UP_STEPS + STATE_WORDS):
        seed = (69069 * seed + 1) & 0xFFFFFFFF
        state.append(seed)
    return state[_WARM_UP_STEPS:]


def _set_state(twister: np.random.MT19937, position: int, words: Words) -> None:
    twister.state = {"bit_generator": "MT19937", "state": {"key": words, "pos": position}}


def to_uniforms(words: Words) -> Floats:
    uniforms: Floats = np.multiply(words, _WORD_SCALE)
    np.maximum(uniforms, _SMALLEST, out=uniforms)
    return uniforms


def to_normals(coarse: Floats, fine: Floats) -> Floats:
    """Normals by inversion. One uniform has too few bits for the tails, so each takes two."""
    return normal_quantiles()((np.floor(_NORMAL_GRID * coarse) + fine) / _NORMAL_GRID)


@cache
def normal_quantiles() -> Callable[[Floats], Floats]:
    """scipy is slow to load, and many draws need none of it."""
    from scipy.special import ndtri

    return ndtri


class RandomStream:
    """The Mersenne Twister (Matsumoto and Nishimura, 1998), with a view of what is to come.

    A rejection method cannot know how many numbers it will need. So it looks ahead with `peek`,
    works on whole arrays, and then calls `skip` with the number that it really used.
    """

    # How many words had been used when the Twister last had a known position and words.
    _last_known: tuple[int, int, Words]

    def __init__(self) -> None:
        self._twister = np.random.MT19937()
        self._generator = np.random.Generator(self._twister)
        self.rounds_indices = False
        self.used = 0
        self.restore(STATE_WORDS, self._twister.state["state"]["key"])

    def seed(self, seed: int | None) -> None:
        """Start afresh from `seed`, or from the system's entropy."""
        if seed is None:
            self.restore(STATE_WORDS, np.random.MT19937().state["state"]["key"])
        else:
            self.restore(STATE_WORDS, np.array(_seeded_state(seed), dtype=np.uint32))

    def state(self) -> tuple[int, Words]:
        """The Twister's position and words as they would be had nothing been read ahead."""
        used, position, words = self._last_known
        replay = np.random.MT19937(0)
        _set_state(replay, position, words)
        replay.random_raw(self.used - used, output=False)
        now = replay.state["state"]
        self._last_known = self.used, now["pos"], now["key"]
        return now["pos"], now["key"]

    def restore(self, position: int, words: Words) -> None:
        """Go on from what `state` gave."""
        _set_state(self._twister, position, words)
        self._last_known = self.used, position, words
        self._hold(np.empty(0, dtype=np.uint32))

    def _hold(self, words: Words) -> None:
        # A memoryview gives up single words faster than an array does.
        self._words, self._word_view, self._words_start = words, words.data, self.used

    def peek(self, count: int) -> Words:
        """The next 32-bit words, without using them up."""
        start = self.used - self._words_start
        if start + count > self._words.size:
            fresh = self._generator.integers(2**32, size=max(count, _READ_AHEAD), dtype=np.uint32)
            self._hold(np.concatenate([self._words[start:], fresh]))
            start = 0
        return self._words[start : start + count]

    def skip(self, count: int) -> None:
        """Use up words that `peek` has shown."""
        self.used += count

    def uniforms(self, count: int) -> Floats:
        if count == 1:
            return np.array([self.uniform()])
        words = self.peek(count)
        self.used += count
        return to_uniforms(words)

    def uniform(self) -> float:
        try:
            word = self._word_view[self.used - self._words_start]
        except IndexError:
            word = self.peek(1).item(0)
        self.used += 1
        return word * _WORD_SCALE or _SMALLEST

    @contextmanager
    def read_in_turn(self) -> Iterator[None]:
        """For a long loop of calls of `uniform` or `normal`, and of nothing else.

        Meanwhile `uniform` reads from lists, with no step of Python code, and `used` runs ahead.
        """
        block: Iterator[float] = iter(())

        def blocks() -> Iterator[Iterator[float]]:
            nonlocal block
            while True:
                block = iter(to_uniforms(self.peek(_BLOCK)).tolist())
                self.skip(_BLOCK)
                yield block

        self.uniform = chain.from_iterable(blocks()).__next__  # type: ignore[method-assign]
        try:
            yield
        finally:
            del self.uniform
            self.used -= length_hint(block)

    def normals(self, count: int) -> Floats:
        uniforms = self.uniforms(2 * count)
        return to_normals(uniforms[::2], uniforms[1::2])

    def normal(self) -> float:
        point = int(_NORMAL_GRID * self.uniform()) + self.uniform()
        return self._normal_quantile(point / _NORMAL_GRID)

    @cached_property
    def _normal_quantile(self) -> Callable[[float], float]:
        from scipy.special.cython_special import ndtri

        return ndtri
