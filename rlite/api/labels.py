"""Text that remembers the pandas object behind it, so that the object comes back unchanged.

R knows row names, levels and time zones only as text. To R code these are just that.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rlite.numerics.arrays import Indices
from rlite.values import Atomic, Character, Integer
from rlite.values.coercion import as_character
from rlite.values.conversion import from_array
from rlite.values.lazy import KeptRowNumbers, LazyText, NumberLabels, RowNumbers
from rlite.values.names import make_unique
from rlite.values.subscripts import largest


class IndexLabels(LazyText):
    """An index, or the categories of a column. A selection of them still remembers."""

    __slots__ = ("index",)

    def __init__(self, index: pd.Index) -> None:
        super().__init__(len(index), lambda: _as_text(index))
        self.index = index

    def take(self, positions: Indices) -> Any:
        if largest(positions) >= len(self):
            return super().take(positions)
        return IndexLabels(self.index.take(positions))


class ZoneName(Character):
    """The time zone of a column, with its dtype, which may have had no zone."""

    __slots__ = ("source_dtype",)

    def __init__(self, name: str, source_dtype: np.dtype[Any] | pd.DatetimeTZDtype) -> None:
        super().__init__(np.array([name], dtype=object))
        self.source_dtype = source_dtype


def row_names_from(index: pd.Index) -> Atomic:
    """pandas' default index, from 0, stands for R's default row numbers, from 1."""
    if isinstance(index, pd.RangeIndex) and (index.start, index.step, index.name) == (0, 1, None):
        return RowNumbers(len(index))
    return labels_from(index)


def labels_from(index: pd.Index) -> IndexLabels:
    return IndexLabels(index.copy(deep=True))


def index_from(labels: Atomic) -> pd.Index:
    """The inverse of `row_names_from`, for any row names or names."""
    if isinstance(labels, NumberLabels) and isinstance(labels.numbers, RowNumbers | KeptRowNumbers):
        labels = labels.numbers
    if isinstance(labels, IndexLabels):
        return labels.index.copy(deep=True)
    if isinstance(labels, RowNumbers):
        return pd.RangeIndex(len(labels))
    if isinstance(labels, Integer):
        return pd.Index(labels.data.astype(np.int64) - isinstance(labels, KeptRowNumbers))
    index: pd.Index = pd.Index(labels.tolist())
    return index


def text_index_from(labels: Character) -> pd.Index:
    """Levels or column names, which stay text unless they came from pandas."""
    return index_from(labels) if isinstance(labels, IndexLabels) else pd.Index(labels.tolist())


def _as_text(index: pd.Index) -> Character:
    if isinstance(index, pd.MultiIndex):
        texts = [".".join(map(str, parts)) for parts in index]
    elif isinstance(index.dtype, np.dtype) and index.dtype.kind in "biuf":
        texts = as_character(from_array(index.to_numpy())).strings()
    else:
        texts = [str(label) for label in index.astype(str)]
    return Character.of(make_unique(texts))
