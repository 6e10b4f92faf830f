"""Adding rows to a Householder triangle, by LAPACK's `dtpqrt`.

scipy's Python wrapper holds the interpreter's lock, so threads would only take turns. A large block
goes to the same routine through `scipy.linalg.cython_lapack`, and ctypes lets go of the lock.
"""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.linalg import lapack

from rlite.numerics.arrays import Floats

# With fewer cells, the fixed cost of ctypes would show.
_MANY_CELLS = 20_000
# LAPACK's integers have 32 or 64 bits. With the low bytes first, one of 64 reads right as either.
_Integer = ctypes.c_int64 if sys.byteorder == "little" else ctypes.c_int


def with_rows(r: Floats, block: Floats) -> Floats:
    """The triangle after more rows. Both arguments may be overwritten."""
    panel = min(len(r), 4 if len(r) < 40 else 8 if len(r) < 150 else 32)
    if block.size < _MANY_CELLS:
        updated: Floats = lapack.dtpqrt(0, panel, r, block, 1, 1)[0]
        return updated
    r, block = (np.require(x, np.float64, ("F", "A", "W")) for x in (r, block))
    assert r.shape == (block.shape[1],) * 2
    factors, work = np.empty((2, panel * len(r)))
    m, n, zero, nb, info = (ctypes.byref(_Integer(k)) for k in (*block.shape, 0, panel, 0))
    _dtpqrt()(m, n, zero, nb, r.ctypes, n, block.ctypes, m, factors.ctypes, nb, work.ctypes, info)
    return r


@cache
def _dtpqrt() -> Callable[..., None]:
    from scipy import LowLevelCallable
    from scipy.linalg import cython_lapack

    routine = LowLevelCallable.from_cython(cython_lapack, "dtpqrt")
    prototype = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    address_of = prototype(("PyCapsule_GetPointer", ctypes.pythonapi))
    address = address_of(routine.function, routine.signature.encode())
    return ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 12)(address)
