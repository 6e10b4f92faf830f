"""Vectors that know their length but build their elements only if someone reads them.

Row names and the names of residuals are rarely read, and cost more than the fit that they label.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlite.numerics.arrays import Indices
from rlite.values.grouping import distinct
from rlite.values.vectors import (
    NA_INTEGER,
    NO_ATTRIBUTES,
    Atomic,
    Attributes,
    Character,
    Integer,
    List,
    Value,
)


class _Lazy(Atomic):
    __slots__ = ()

    def _build(self) -> NDArray[Any]:
        raise NotImplementedError

    def __getattr__(self, name: str) -> NDArray[Any]:
        # Python asks only while the `data` slot is still empty.
        if name != "data":
            raise AttributeError(name)
        self.data = self._build()
        return self.data


class RowNumbers(_Lazy, Integer):
    """1 to n, as the automatic row names of a data frame."""

    __slots__ = ("_length",)

    def __init__(self, length: int) -> None:
        self._length = length
        self.attrs = NO_ATTRIBUTES

    def __len__(self) -> int:
        return self._length

    def _build(self) -> NDArray[np.int32]:
        return np.arange(1, self._length + 1, dtype=np.int32)

    def take(self, positions: Indices) -> Any:
        numbers = np.where(positions < self._length, positions + 1, NA_INTEGER)
        return KeptRowNumbers(numbers.astype(np.int32))


class KeptRowNumbers(Integer):
    """Some of a frame's automatic row names. Unlike row names that were set, they are places."""

    __slots__ = ()

    def take(self, positions: Indices) -> Any:
        return KeptRowNumbers(Integer(self.data).take(positions).data)


class LazyText(_Lazy, Character):
    """Text that a function will give."""

    __slots__ = ("_length", "_make")

    def __init__(self, length: int, make: Callable[[], Character]) -> None:
        self._length = length
        self._make: Callable[[], Character] | None = make
        self.attrs = NO_ATTRIBUTES

    def __len__(self) -> int:
        return self._length

    def _build(self) -> NDArray[Any]:
        assert self._make is not None
        data, self._make = self._make().data, None
        return data


class NumberLabels(_Lazy, Character):
    """Whole numbers as text. A selection of them stays lazy."""

    __slots__ = ("numbers",)

    def __init__(self, numbers: Integer) -> None:
        self.numbers = numbers
        self.attrs = NO_ATTRIBUTES

    def __len__(self) -> int:
        return len(self.numbers)

    def _build(self) -> NDArray[Any]:
        codes, numbers = distinct(self.numbers)
        labels = np.fromiter(map(str, numbers.data.tolist()), dtype=object, count=len(numbers))
        labels[numbers.is_na()] = None
        return labels.take(codes)

    def take(self, positions: Indices) -> Any:
        return NumberLabels(self.numbers.take(positions))


class Elements(List):
    """A list of the elements of a bare vector, which spares each of them an array of its own."""

    __slots__ = ("vector",)

    def __init__(self, vector: Atomic, attrs: Attributes = NO_ATTRIBUTES) -> None:
        self.vector = vector
        self.attrs = attrs

    def __getattr__(self, name: str) -> list[Value]:
        if name != "items":
            raise AttributeError(name)
        self.items = list(self.vector.elements())
        return self.items

    def __len__(self) -> int:
        return len(self.vector)

    def at(self, position: int) -> Value:
        return self.vector.at(position)

    def like(self, items: list[Value], attrs: Attributes = NO_ATTRIBUTES) -> Any:
        return List(items, attrs)

    def with_attrs(self, attrs: Attributes) -> Any:
        return Elements(self.vector, attrs)
