"""Sums and products together with their exact rounding errors (Ogita, Rump and Oishi, 2005)."""

from __future__ import annotations

import math

import numpy as np

from rlite.numerics.arrays import Floats, Real

_SPLITTER = 2.0**27 + 1


def two_sum(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """The rounded sum, and exactly what the rounding lost (Knuth)."""
    total = a + b
    b_kept = total - a
    return total, (a - (total - b_kept)) + (b - b_kept)


def two_product(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """The rounded product, and exactly what the rounding lost (Dekker, 1971)."""
    product = a * b
    (a_high, a_low), (b_high, b_low) = halves(a), halves(b)
    return product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low


def halves(x: Real) -> tuple[Real, Real]:
    """Two numbers of 26 bits that add up to `x`, so that their products are exact."""
    scaled = x * _SPLITTER
    high = scaled - (scaled - x)
    return high, x - high


def split_for_summing(terms: Floats, axis: int) -> tuple[Floats, Floats]:
    """Coarse parts, which add up along an axis with no rounding at all, and what is left."""
    _, exponent = np.frexp(np.abs(terms).max(axis=axis, keepdims=True))
    anchor = np.ldexp(1.0, exponent + terms.shape[axis].bit_length() + 1)
    coarse = (terms + anchor) - anchor
    return coarse, terms - coarse


def exact_sum(terms: Floats, axis: int) -> tuple[Floats, Floats]:
    """The sums along an axis, each as a large part and a small one."""
    coarse, fine = split_for_summing(terms, axis)
    return coarse.sum(axis=axis), fine.sum(axis=axis)


def decimal_remainders(x: Floats) -> Floats:
    """What reading each number into a double lost, if all are decimals of up to 15 digits.

    Otherwise they were computed and not typed, and the result is zero.
    """
    places = 14 - math.floor(math.log10(np.abs(x).max(initial=0) or 1))
    scale = np.array(10.0 ** min(max(places, 0), 22))
    scaled, error = two_product(x, scale)
    whole = scaled.round()
    return (whole - scaled - error) / scale if (whole / scale == x).all() else np.zeros(len(x))
