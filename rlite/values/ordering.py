"""The stable order of rows by one key or several."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from rlite.numerics.arrays import Indices
from rlite.numerics.ranks import dense_ranks
from rlite.values.collation import collation_ranks
from rlite.values.vectors import Atomic, Character, Double

_SHORT = 1000


def order_by(
    keys: Sequence[Atomic], decreasing: bool | Sequence[bool] = False, na_last: bool | None = True
) -> Indices:
    """Positions from 0 that sort by the first key, then by the next; ties stay as they were.

    The keys have one length, and a factor counts as its codes. `na_last=None` drops the rows in
    which any key is NA.
    """
    directions = [decreasing] * len(keys) if isinstance(decreasing, bool) else decreasing
    length = len(keys[0])
    if len(keys) == 1 and length < _SHORT and keys[0].rank < Character.rank:
        data = keys[0].data
        if not keys[0].has_na():
            return (-data if directions[0] else data).argsort(kind="stable")
    if na_last is None:
        complete = np.flatnonzero(~np.any([key.is_na() for key in keys], axis=0))
        return complete[order_by([key.take(complete) for key in keys], directions)]
    if not length:
        return np.empty(0, dtype=np.intp)

    # All the keys, and last of all the position, become the digits of one integer.
    digits = [_digits(key, down, na_last) for key, down in zip(keys, directions, strict=True)]
    position_span = 1 << length.bit_length()
    is_small = math.prod(base for _, base in digits) * position_span < 2**31
    width: type[np.signedinteger[Any]] = np.int32 if is_small else np.intp
    packed, span = digits[0][0].astype(width, copy=False), digits[0][1]
    for digit, base in (*digits[1:], (np.arange(length, dtype=width), position_span)):
        if span * base >= 2**63:
            packed, span = np.unique(packed, return_inverse=True)[1], length
        packed *= base
        packed += digit
        span *= base
    packed.sort()
    order: Indices = np.bitwise_and(packed, position_span - 1, dtype=np.intp)
    return order


def _digits(key: Atomic, decreasing: bool, na_last: bool) -> tuple[Indices, int]:
    """Whole numbers from 0 that sort as the key should, and a bound on them."""
    if key.has_na():
        present = np.flatnonzero(~key.is_na())
        known, base = _digits(key.take(present), decreasing, na_last)
        digits = np.full(len(key), base if na_last else 0, dtype=np.intp)
        digits[present] = known if na_last else known + np.intp(1)
        return digits, base + 1
    if not len(key):
        return np.empty(0, dtype=np.intp), 1
    if isinstance(key, Character):
        digits = collation_ranks(key)
    elif isinstance(key, Double):
        digits = dense_ranks(key.data)
    else:
        lowest = int(key.data.min())
        digits = key.data - (np.int32 if lowest > 0 else np.intp)(lowest)
    largest = int(digits.max())
    return largest - digits if decreasing else digits, largest + 1
