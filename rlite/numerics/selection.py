"""A few order statistics of a long array, without sorting or copying it.

A sorted sample gives two bounds that almost surely enclose each wanted value (Floyd and Rivest,
1975). One pass counts what lies below each pair and collects the little that lies between.
"""

import math

import numpy as np

from rlite.numerics.arrays import Floats, Indices

_LONG = 1 << 18
_FEW_RANKS = 16
_SAMPLE = 1 << 17
_BLOCK = 1 << 15


def order_statistics(x: Floats, ranks: Indices) -> Floats:
    """The values that would stand at these positions, from 0, if `x` were sorted. It has no NaN."""
    if len(x) < _LONG or len(set(ranks.tolist())) > _FEW_RANKS:
        return np.sort(x)[ranks]
    inner = (ranks > 0) & (ranks < len(x) - 1)
    values = np.empty(len(ranks))
    for rank, extreme in ((0, x.min), (len(x) - 1, x.max)):
        if rank in ranks:
            values[ranks == rank] = extreme()
    if inner.any():
        values[inner] = _between_bounds(x, ranks[inner])
    return values


def _between_bounds(x: Floats, ranks: Indices) -> Floats:
    sample = np.sort(x[:: len(x) // min(_SAMPLE, len(x) // 16) | 1])
    # Four standard errors of a sample median's rank. Neighbouring ranks share their bounds.
    margin = 2 * math.isqrt(len(sample))
    places, owner = np.unique(ranks * len(sample) // len(x) // 16 * 16, return_inverse=True)
    padded = np.concatenate(([-np.inf], sample, [np.inf]))
    lows, highs = (padded.take(places + shift, mode="clip") for shift in (-margin, margin + 16))
    below, pool = _count_and_collect(x, lows.tolist(), highs.tolist())
    offsets = ranks - below[owner]
    at = np.searchsorted(pool, lows)[owner] + offsets
    if (offsets < 0).any() or (at >= np.searchsorted(pool, highs, "right")[owner]).any():
        return np.sort(x)[ranks]  # The sample misled, as one from periodic data can.
    return pool.take(at)


def _count_and_collect(x: Floats, lows: list[float], highs: list[float]) -> tuple[Indices, Floats]:
    """How many values are under each low bound, and all those within a pair of bounds, sorted."""
    below, collected = [0] * len(lows), []
    for start in range(0, len(x), _BLOCK):
        block = x[start : start + _BLOCK]
        within = np.zeros(len(block), dtype=bool)
        for at, (low, high) in enumerate(zip(lows, highs, strict=True)):
            under = block < low
            below[at] += int(np.count_nonzero(under))
            under ^= block <= high
            within |= under
        collected.append(block.take(within.nonzero()[0]))
    pool = np.concatenate(collected)
    pool.sort()
    return np.array(below), pool
