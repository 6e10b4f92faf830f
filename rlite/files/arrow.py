"""Arrow arrays as R vectors."""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from rlite.errors import RError
from rlite.files.dates.vectors import make_dates, make_spans, make_times
from rlite.numerics.arrays import Floats
from rlite.values import NA_REAL, Atomic, Character, Double, Logical
from rlite.values.conversion import from_array
from rlite.values.factors import make_factor

_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def from_arrow(array: pa.Array, name: str) -> Atomic:
    """The vector for an array, sharing no memory with it. Errors call it by `name`."""
    kind, types = array.type, pa.types
    if types.is_null(kind):
        return Logical.missing(len(array))
    if types.is_string_view(kind):
        return from_arrow(array.cast(pa.large_string()), name)
    if types.is_string(kind) or types.is_large_string(kind) or types.is_dictionary(kind):
        coded = array if types.is_dictionary(kind) else array.dictionary_encode()
        texts = Character.of(coded.dictionary.cast(pa.string()).to_pylist())
        codes = coded.indices.cast(pa.int64()).fill_null(-1).to_numpy()
        if types.is_dictionary(kind):
            return make_factor(codes, texts, kind.ordered)
        return texts.take(np.where(codes < 0, len(texts), codes))
    if types.is_date(kind):
        return make_dates(_doubles(array.cast(pa.date32()).cast(pa.int32())))
    if types.is_timestamp(kind) or types.is_duration(kind):
        seconds = _doubles(array.cast(pa.int64())) / _PER_SECOND[kind.unit]
        is_span = types.is_duration(kind)
        return make_spans(seconds, "secs") if is_span else make_times(seconds, kind.tz or "UTC")
    if types.is_floating(kind) or types.is_decimal(kind):
        return Double(_doubles(array))
    if types.is_integer(kind) or types.is_boolean(kind):
        filled = array.fill_null(False if types.is_boolean(kind) else 0)
        column = from_array(filled.to_numpy(zero_copy_only=False, writable=True))
        column.data[array.is_null().to_numpy(zero_copy_only=False)] = column.na
        return column
    raise RError(f"column '{name}' has the type {kind}, which rlite cannot read")


def _doubles(array: pa.Array) -> Floats:
    wide = array.cast(pa.float64(), safe=False)
    numbers: Floats = (wide.fill_null(NA_REAL) if wide.null_count else wide).to_numpy().copy()
    return numbers
