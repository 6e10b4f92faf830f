"""Rounding to decimal places and to significant digits."""

import math
import sys

import numpy as np

from rlite.numerics.arrays import Floats

_DIGITS = sys.float_info.dig
_MAX_EXPONENT = sys.float_info.max_10_exp
_POWERS_OF_TEN = np.array([float(10**power) for power in range(_MAX_EXPONENT + 1)])
_BLOCK = 1 << 14


def round_to(x: Floats, digits: int) -> Floats:
    """The nearer of the two doubles around `x` that have so many decimals.

    If they are equally near, the one whose last digit is even (Maechler, "Rounding to Decimal
    Digits in Binary", 2020). So 0.15, which is stored as a little less, rounds to 0.1.
    """
    if digits == 0:
        return np.rint(x)
    if digits > _MAX_EXPONENT + _DIGITS:
        return x
    if digits < -_MAX_EXPONENT:
        return np.where(np.isfinite(x), 0.0, x)
    if len(x) > _BLOCK:
        blocks = (x[start : start + _BLOCK] for start in range(0, len(x), _BLOCK))
        return np.concatenate([round_to(block, digits) for block in blocks])
    if 0 < digits <= _DIGITS and len(x) and abs(x.item(np.abs(x).argmax())) * 10.0**digits < 1e9:
        # Unless a value is close to halfway, there is no doubt which is nearer.
        scaled = x * 10.0**digits
        nearest = np.rint(scaled)
        if not np.count_nonzero(np.abs(scaled - nearest) > 0.499999):
            return nearest / 10.0**digits
    return _nearer_neighbour(x, digits)


def _nearer_neighbour(x: Floats, digits: int) -> Floats:
    scale, further = 10.0 ** min(digits, _MAX_EXPONENT), 10.0 ** max(digits - _MAX_EXPONENT, 0)
    with np.errstate(all="ignore"):
        size = np.abs(x)
        scaled = size * scale * further
        whole = np.floor(scaled)
        below, above = whole / scale / further, np.ceil(scaled) / scale / further
        down, up = size - below, above - size
        goes_up = (up < down) | ((up == down) & (np.rint(whole / 2) * 2 != whole))
        rounded = np.copysign(np.where(goes_up, above, below), x)
    # A double of this size has no digits left in that place. NA and Inf stay too.
    exponent = math.floor((_DIGITS - digits) / math.log10(2) + 0.5)
    limit = math.ldexp(1, exponent) if exponent < sys.float_info.max_exp else math.inf
    return np.where(size < limit, rounded, x)


def zap_small(x: Floats, digits: float) -> Floats:
    """`x` rounded at the place where its largest finite number has about so many digits."""
    if largest := np.abs(x).max(initial=0, where=np.isfinite(x)):
        digits = max(0, digits - math.log10(largest))
    return round_to(x, math.floor(digits + 0.5))


def signif(x: Floats, digits: int) -> Floats:
    """`x` rounded to a number of significant digits, at least one."""
    if digits > 22:
        return x
    with np.errstate(all="ignore"):
        ordinary = np.isfinite(x) & (x != 0)
        magnitude = np.floor(np.log10(np.abs(np.where(ordinary, x, 1)))).astype(np.intp)
        places = max(digits, 1) - 1 - magnitude
        # Powers of ten are exact and their inverses are not, so one of these two is 1.
        grow = _POWERS_OF_TEN.take(places, mode="clip")
        shrink = _POWERS_OF_TEN.take(-places, mode="clip")
        further = _POWERS_OF_TEN.take(places - _MAX_EXPONENT, mode="clip")
        rounded = np.rint(x * grow * further / shrink) * shrink / further / grow
    return np.where(ordinary & np.isfinite(rounded), rounded, x)
