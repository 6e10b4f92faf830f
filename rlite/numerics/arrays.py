"""Names for the kinds of numpy array that rlite passes around, and their recycling."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]


def recycle(x: NDArray[Any], length: int) -> NDArray[Any]:
    """A flat array repeated or cut to a length. `np.resize` takes a Python step for each repeat."""
    if len(x) == 1:
        return x.repeat(length)
    return np.tile(x, -(-length // max(len(x), 1)))[:length]
