"""Sums, means and variances of many groups in one pass over the data.

`codes` give each value's group, counted from 0.
"""

from __future__ import annotations

import math

import numpy as np

from rlite.numerics.arrays import Floats, Indices

_BLOCK = 1 << 15


def group_sums(x: Floats, codes: Indices, count: int) -> Floats:
    high, low = _split_sums(x, codes, count)
    return high + low


def group_means(x: Floats, codes: Indices, sizes: Indices) -> Floats:
    high, low = _split_sums(x, codes, len(sizes))
    means: Floats = ((high.astype(np.longdouble) + low) / sizes).astype(np.float64)
    return means


def group_variances(x: Floats, codes: Indices, sizes: Indices) -> Floats:
    deviations = x - group_means(x, codes, sizes).take(codes)
    return group_sums(deviations * deviations, codes, len(sizes)) / (sizes - 1)


def _split_sums(x: Floats, codes: Indices, count: int) -> tuple[Floats, Floats]:
    """Each group's sum as two parts, which together hold about twice the digits of a double.

    Adding and subtracting a large power of two rounds the values to a grid so coarse that they
    sum without error (Rump, Ogita and Oishi's extraction). What is cut off is summed apart.
    """
    high, low = np.zeros(count), np.zeros(count)
    bound = 4.0 * len(x) * float(max(x.max(initial=0), -x.min(initial=0)))
    if not bound < 1e300:
        return _sums_with_extremes(x, codes, count)
    shift = math.ldexp(1.0, math.frexp(bound)[1])
    step = max(_BLOCK, 8 * count)
    for start in range(0, len(x), step):
        block, groups = x[start : start + step], codes[start : start + step]
        part = block + shift
        part -= shift
        high += np.bincount(groups, part, count)
        low += np.bincount(groups, np.subtract(block, part, out=part), count)
    return high, low


def _sums_with_extremes(x: Floats, codes: Indices, count: int) -> tuple[Floats, Floats]:
    """Keeps NaN, infinite and huge values from spoiling the grid for the others."""
    ordinary = np.abs(x) < 1e280
    high, low = _split_sums(np.where(ordinary, x, 0.0), codes, count)
    extreme = np.flatnonzero(~ordinary)
    return high + np.bincount(codes[extreme], x[extreme], count), low
