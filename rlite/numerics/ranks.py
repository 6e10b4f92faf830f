"""Ranks, ties and inversions of arrays that hold no NaN."""

import numpy as np

from rlite.numerics.arrays import Floats, Indices, Mask

_PACKED_SORT_SIZE = 20_000


def average_ranks(x: Floats) -> Floats:
    """Ranks from 1, with tied values sharing the mean of their places."""
    order, tied = order_and_ties(x)
    ranks = np.empty(len(x))
    if tied.any():
        edges = _run_edges(tied)
        ranks[order] = np.repeat((edges[:-1] + edges[1:] + 1) / 2, np.diff(edges))
    else:
        ranks[order] = np.arange(1.0, len(x) + 1)
    return ranks


def tie_sizes(x: Floats | Indices) -> Floats:
    """How often each repeated value occurs."""
    ordered = np.sort(x)
    sizes = np.diff(_run_edges(ordered[1:] == ordered[:-1]))
    return sizes[sizes > 1].astype(np.float64)


def dense_ranks(x: Floats) -> Indices:
    """For each value, the number of distinct values below it."""
    order, tied = order_and_ties(x)
    ranks = np.zeros(len(x), np.intp)
    ranks[order[1:]] = np.cumsum(~tied)
    return ranks


def count_inversions(codes: Indices) -> int:
    """The pairs that stand in strictly decreasing order, counted in a bottom-up merge sort.

    When two sorted halves merge, each member of the right half moves left by the number of
    greater members of the left half. The lowest bit of a key records which half it came from.
    """
    size = 1 << max(len(codes) - 1, 0).bit_length()
    keys = np.full(size, 2 * codes.max(initial=0))
    keys[: len(codes)] = 2 * codes
    places = np.arange(size)
    inversions, half = 0, 1
    while half < size:
        keys.reshape(-1, 2, half)[:, 1] |= 1
        before = int((keys & 1) @ places)
        keys.reshape(-1, 2 * half).sort()
        inversions += before - int((keys & 1) @ places)
        keys &= ~1
        half *= 2
    return inversions


def order_and_ties(x: Floats) -> tuple[Indices, Mask]:
    """An order that sorts `x`, and whether each sorted value equals the next."""
    if len(x) >= _PACKED_SORT_SIZE:
        return _packed_order_and_ties(x)
    order = x.argsort()
    ordered = x[order]
    return order, ordered[1:] == ordered[:-1]


def shell_order(codes: Indices) -> Indices:
    """The order of Shell's sort with Knuth's gaps, whose ties fall as they do in R's `merge`."""
    rows = len(codes)
    bits = rows.bit_length() + 1
    gaps = [1]
    while gaps[-1] <= rows // 9:
        gaps.append(3 * gaps[-1] + 1)
    if np.bincount(codes + 1).max(initial=0) <= 1:
        gaps = [1]
    order, keys = np.arange(rows), (codes + 1) << bits
    for gap in reversed(gaps):
        # Each column is one chain. The low bits hold the place, which keeps its sort stable.
        chains = np.full(-(-rows // gap) * gap, np.iinfo(np.intp).max)
        np.bitwise_or(keys, np.arange(rows), out=chains[:rows])
        chains.reshape(-1, gap).sort(axis=0)
        places = chains[:rows] & ((1 << bits) - 1)
        order, keys = order.take(places), chains[:rows] - places
    return order


def _packed_order_and_ties(x: Floats) -> tuple[Indices, Mask]:
    """numpy sorts four times faster than it orders, so each value carries its index.

    The index replaces the value's lowest bits. Only the values that then look alike need a
    second look.
    """
    index_mask = (1 << len(x).bit_length()) - 1
    # Adding zero turns -0 into 0, and clipping keeps an infinity from becoming a NaN.
    packed = np.add(x, 0.0, dtype=np.float64)
    largest = np.finfo(np.float64).max
    bits = packed.clip(-largest, largest, out=packed).view(np.int64)
    bits &= ~index_mask
    bits |= np.arange(len(x))
    packed.sort()
    order = bits & index_mask
    bits -= order
    tied = bits[1:] == bits[:-1]

    alike = np.flatnonzero(np.append(tied, False) | np.append(False, tied))
    values = x[order[alike]]
    if (values[1:] < values[:-1]).any():
        finer = values.argsort()
        order[alike], values = order[alike[finer]], values[finer]
    tied[alike[:-1]] = values[1:] == values[:-1]
    return order, tied


def _run_edges(tied: Mask) -> Indices:
    """Where each run of equal sorted values starts, and where the last one ends."""
    return np.flatnonzero(np.concatenate(([True], ~tied, [True])))
