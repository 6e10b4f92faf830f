"""Samples of the indices 0 to n - 1, all equally likely.

An index is made of as many random bits as n - 1 has, 16 from each word of the stream, and is drawn
again if it is too large. `stream.rounds_indices` selects the older rule, floor(n u).
"""

from __future__ import annotations

from operator import length_hint

import numpy as np

from rlite.numerics.arrays import Indices
from rlite.numerics.random.stream import RandomStream

# Up to this many, a shuffle is quicker on a list than on arrays.
_SHORT = 1024
_BATCH = 1 << 15


def _candidates(stream: RandomStream, bits: int, count: int) -> tuple[Indices, int]:
    """The next `count` numbers of so many bits, and the words that each would use up."""
    width = bits // 16 + 1
    halves = stream.peek(count * width) >> 16
    numbers = halves[::width].astype(np.intp)
    for piece in range(1, width):
        numbers = numbers << 16 | halves[piece::width]
    numbers &= (1 << bits) - 1
    return numbers, width


def _rounded(stream: RandomStream, limits: int | Indices, size: int) -> Indices:
    if np.max(limits, initial=0) < 2**31:
        return (limits * stream.uniforms(size)).astype(np.intp)
    pairs = stream.uniforms(2 * size)
    return (limits * ((np.floor(2**25 * pairs[::2]) + pairs[1::2]) / 2**25)).astype(np.intp)


def with_replacement(stream: RandomStream, n: int, size: int) -> Indices:
    if stream.rounds_indices or size == 0:
        return _rounded(stream, n, size)
    bits = (n - 1).bit_length()
    batches = []
    while size:
        expected = (min(size, _BATCH) << bits) // n
        numbers, width = _candidates(stream, bits, expected + expected // 8 + 16)
        kept = (numbers < n).nonzero()[0][:size]
        size -= kept.size
        stream.skip(width * (numbers.size if size else kept.item(-1) + 1))
        batches.append(numbers[kept])
    return batches[0] if len(batches) == 1 else np.concatenate(batches)


def without_repeats(stream: RandomStream, n: int, size: int) -> Indices:
    """Sample with replacement and pass over the repeats, as R does for a few out of very many."""
    chosen = np.empty(0, dtype=np.intp)
    while chosen.size < size:
        drawn = np.concatenate([chosen, with_replacement(stream, n, size - chosen.size)])
        chosen = drawn[np.sort(np.unique(drawn, return_index=True)[1])]
    return chosen


def without_replacement(stream: RandomStream, n: int, size: int) -> Indices:
    """Each step takes one item from the pool, and moves the pool's last item into the gap."""
    if stream.rounds_indices:
        return _items_at(_rounded(stream, np.arange(n, n - size, -1), size), n)
    if n <= _SHORT:
        return _shuffle_list(stream, n, size)
    return _items_at(_places(stream, n, size), n)


def _shuffle_list(stream: RandomStream, n: int, size: int) -> Indices:
    pool, taken, stop = list(range(n)), [], n - size
    mask = (1 << (n - 1).bit_length()) - 1
    half = (mask + 1) >> 1
    while n > stop:
        count = 3 * (n - stop) // 2 + 8
        halves = iter((stream.peek(count) >> 16).tolist())
        for bits in halves:
            if (place := bits & mask) < n:
                n -= 1
                taken.append(pool[place])
                pool[place] = pool[n]
                if n == stop:
                    break
                if n == half:
                    mask, half = half - 1, half >> 1
        stream.skip(count - length_hint(halves))
    return np.fromiter(taken, np.intp, size)


def _places(stream: RandomStream, n: int, size: int) -> Indices:
    """The place in the pool that each step draws: below n, then below n - 1, and so on."""
    batches, stop = [np.empty(0, dtype=np.intp)], n - size
    while n > stop:
        bits = (n - 1).bit_length()
        wanted = n - max(stop, (1 << bits) >> 1)
        numbers, width = _candidates(stream, bits, min(2 * wanted + 8, max(n // 8, 256), _BATCH))
        # A number's fate depends on how many before it were kept, but only if it is close to n.
        # Each pass settles at least one more of those, and a few passes settle all.
        kept = numbers < n - numbers.size
        close = np.flatnonzero(~kept & (numbers < n))
        room = n - np.cumsum(kept)[close] - numbers[close]
        fits = room > 0
        while not np.array_equal(fits, revised := room > np.cumsum(fits) - fits):
            fits = revised
        kept[close] = fits
        chosen = np.flatnonzero(kept)[:wanted]
        stream.skip(width * (chosen.item(-1) + 1 if chosen.size == wanted else numbers.size))
        batches.append(numbers[chosen])
        n -= chosen.size
    return np.concatenate(batches)


def _items_at(places: Indices, n: int) -> Indices:
    """The items that the steps take, found without the pool.

    A place holds its own number until a step draws it. After that it holds what the step moved
    there from the pool's end, and that is found in the same way.
    """
    size = places.size
    steps, shift = np.arange(size), size.bit_length()
    keys = np.sort(places << shift | steps)
    place, step = keys >> shift, keys & ((1 << shift) - 1)
    repeats = np.flatnonzero(place[1:] == place[:-1])

    # For each step, the last step to have refilled the place that is then the pool's end.
    refilled = np.flatnonzero((place >= n - size) & np.append(place[1:] != place[:-1], True))
    source = steps.copy()
    source[n - 1 - place[refilled]] = step[refilled]

    origin = step[repeats]
    moving = np.arange(origin.size)
    while moving.size:
        earlier = source[origin[moving]]
        changed = earlier != origin[moving]
        moving = moving[changed]
        origin[moving] = earlier[changed]
    items = places.copy()
    items[step[repeats + 1]] = n - 1 - origin
    return items
