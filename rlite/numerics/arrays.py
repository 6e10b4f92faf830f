"""Names for the kinds of numpy array that rlite passes around, and two ways to fill one."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
# For a formula that works on one number as it does on an array.
Real = TypeVar("Real", float, Floats)

_FEW = 500


def recycle(x: NDArray[Any], length: int) -> NDArray[Any]:
    """A flat array repeated or cut to a length. `np.resize` takes a Python step for each repeat."""
    if len(x) == 1:
        return x.repeat(length)
    return np.tile(x, -(-length // max(len(x), 1)))[:length]


def by_table(function: Callable[[Indices], NDArray[Any]], counts: Indices) -> NDArray[Any]:
    """`function` of each count, from a table of their range if that is much the shorter."""
    if np.size(counts) > _FEW:
        lowest, highest = counts.min(), counts.max()
        if int(highest) - int(lowest) < counts.size // 4:
            places: Indices = counts - lowest
            return function(np.arange(lowest, highest + 1))[places]
    return function(counts)
