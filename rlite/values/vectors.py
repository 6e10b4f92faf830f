"""Vectors: a flat numpy array, or a Python list, with attributes.

NA is a sentinel in logicals and integers, `None` in text, and a quiet NaN with R's payload in
doubles. A matrix is a vector in column order with a `dim` attribute.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Sized
from typing import Any, ClassVar, Final, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rlite.errors import RError
from rlite.numerics.arrays import Floats, Indices, Mask, recycle

Attributes: TypeAlias = Mapping[str, "Value"]
Names: TypeAlias = "Character | Iterable[str | None] | None"

NO_ATTRIBUTES: Final[Attributes] = {}
NA_LOGICAL: Final = -128
NA_INTEGER: Final = -(2**31)
MAX_INTEGER: Final = 2**31 - 1
_NA_PAYLOAD: Final = 1954
NA_REAL: Final = float(np.uint64(0x7FF8 << 48 | _NA_PAYLOAD).view(np.float64))
# Past the end of every vector, so taking it gives NA.
NA_POSITION: Final = 2**62
MAX_LENGTH: Final = 10**9


def check_length(length: float) -> int:
    """A length that is about to be allocated, refused if it is past the limit."""
    if not length >= 0:
        raise RError("invalid 'length' argument", "A length must be a number, 0 or more.")
    if length > MAX_LENGTH:
        raise RError(
            f"cannot allocate a vector of {length:.4g} elements: it is too large",
            f"The limit is {MAX_LENGTH:,} elements.",
        )
    return int(length)


def common_length(*vectors: Sized) -> int:
    """The length that recycling gives: that of the longest, or 0 if any is empty."""
    lengths = list(map(len, vectors))
    return max(lengths, default=0) if all(lengths) else 0


def is_na_real(data: Floats) -> Mask:
    """Which doubles are NA, as opposed to NaN or a number."""
    found: Mask = np.isnan(data) & (data.view(np.uint64) & 0xFFFFFFFF == _NA_PAYLOAD)
    return found


def with_na(numbers: Floats) -> Floats:
    """Every NaN as NA, for results that are undefined because an input was missing."""
    return np.where(np.isnan(numbers), NA_REAL, numbers)


def restore_na(result: Floats, *inputs: Floats) -> Floats:
    """Put NA back wherever an input had it, since scipy, `min` and `sort` lose the payload."""
    if np.count_nonzero(lost := np.isnan(result)):
        for data in inputs:
            result = np.where(lost & is_na_real(np.asarray(data)), NA_REAL, result)
    return result


class Value:
    """Anything that R code can name."""

    __slots__ = ("attrs",)
    attrs: Attributes
    typeof: ClassVar[str]

    def __len__(self) -> int:
        return 1

    def __bool__(self) -> bool:
        # An empty vector is still a value: `x or default` tests only for None.
        return True

    def with_attrs(self, attrs: Attributes) -> Self:
        """The same contents with exactly these attributes."""
        raise RError(f"cannot set attribute on a '{self.typeof}' object")

    def with_attr(self, name: str, value: Value | None) -> Self:
        """The same contents with one attribute set, or removed. Nothing is validated."""
        if value is not None and value is not NULL:
            return self.with_attrs({**self.attrs, name: value})
        return self.without_attrs(name) if name in self.attrs else self

    def without_attrs(self, *names: str) -> Self:
        return self.with_attrs({key: item for key, item in self.attrs.items() if key not in names})

    def with_class(self, *classes: str) -> Self:
        return self.with_attr("class", Character.of(classes) if classes else None)

    def bare(self) -> Self:
        """The contents with no attributes."""
        return self.with_attrs(NO_ATTRIBUTES) if self.attrs else self

    @property
    def classes(self) -> list[str]:
        """The class attribute; empty if there is none."""
        classes = self.attrs.get("class")
        return classes.tolist() if isinstance(classes, Atomic) else []

    def inherits(self, name: str) -> bool:
        return "class" in self.attrs and name in self.classes

    @property
    def dim(self) -> tuple[int, ...] | None:
        dim = self.attrs.get("dim")
        return tuple(dim.data.tolist()) if isinstance(dim, Atomic) else None

    @property
    def dimnames(self) -> list[Character | None]:
        """The labels along each dimension of an array, `None` where there are none."""
        dimnames = self.attrs.get("dimnames")
        if isinstance(dimnames, List):
            return [labels if isinstance(labels, Character) else None for labels in dimnames.items]
        return [None] * len(self.dim or ())

    @property
    def axis_titles(self) -> Character | None:
        """The names of the dimnames, such as the variables of a table."""
        return self.attrs.get("dimnames", NULL).names

    @property
    def names(self) -> Character | None:
        """The names, which a one-dimensional array keeps in its dimnames."""
        names = self.attrs.get("names")
        if names is None and len(self.attrs.get("dimnames", NULL)) == 1:
            return self.dimnames[0]
        return names if isinstance(names, Character) else None

    def name_list(self) -> list[str]:
        """One string for each element: "" where it has no name."""
        names = self.names
        return [""] * len(self) if names is None else names.strings("<NA>")


class Null(Value):
    __slots__ = ()
    typeof = "NULL"

    def __init__(self) -> None:
        self.attrs = NO_ATTRIBUTES

    def __len__(self) -> int:
        return 0

    def __repr__(self) -> str:
        return "NULL"

    def with_attrs(self, attrs: Attributes) -> Self:
        if attrs:
            raise RError("attempt to set an attribute on NULL")
        return self


NULL: Final = Null()


class Vector(Value):
    """An atomic vector or a list."""

    __slots__ = ()
    # Combining two vectors gives the type of the higher rank.
    rank: ClassVar[int]

    def at(self, position: int) -> Value:
        """One element, as `[[` gives it."""
        raise NotImplementedError

    def take(self, positions: Indices) -> Self:
        """The elements at positions counted from 0, bare. Past the end they are NA or NULL."""
        raise NotImplementedError

    def is_na(self) -> Mask:
        raise NotImplementedError

    def has_na(self) -> bool:
        return bool(self.is_na().any())

    def elements(self) -> Sequence[Value]:
        return [self.at(position) for position in range(len(self))]

    def recycled(self, length: int) -> Self:
        """The elements repeated or cut to a length, bare."""
        if length == len(self):
            return self.bare()
        return self.take(np.arange(check_length(length)) % max(len(self), 1))

    def with_names(self, names: Names) -> Self:
        labels = names if names is None or isinstance(names, Character) else Character.of(names)
        return self.with_attr("names", labels)


class Atomic(Vector):
    """A vector whose elements are all logical, integer, double or text."""

    __slots__ = ("data",)
    data: NDArray[Any]
    dtype: ClassVar[type]
    na: ClassVar[Any]
    # The class that holds this type of data eagerly; it differs from `type(x)` for lazy vectors.
    kind: ClassVar[type[Self]]

    def __init__(self, data: NDArray[Any], attrs: Attributes = NO_ATTRIBUTES) -> None:
        """Wrap a flat array that already has the right dtype; `of` converts."""
        self.data = data
        self.attrs = attrs

    def __init_subclass__(cls) -> None:
        if "typeof" in vars(cls):
            cls.kind = cls  # type: ignore[assignment]

    @classmethod
    def of(cls, elements: ArrayLike | Iterable[Any] | None, names: Names = None) -> Self:
        """A vector of one Python value, or of several. In Python data, `None` is NA."""
        if not isinstance(elements, np.ndarray):
            several: Any = elements
            if isinstance(elements, str) or not hasattr(elements, "__iter__"):
                several = (elements,)
            elements = [cls.na if element is None else element for element in several]
        vector = cls.kind(np.asarray(elements, cls.dtype).ravel("F"))
        return vector if names is None else vector.with_names(names)

    @classmethod
    def missing(cls, length: int) -> Self:
        """A vector that is all NA."""
        return cls.kind(np.full(check_length(length), cls.na, dtype=cls.dtype))

    def __len__(self) -> int:
        return len(self.data)

    def __repr__(self) -> str:
        return f"{self.kind.__name__}({self.data[:10].tolist()}, {dict(self.attrs)})"

    def with_attrs(self, attrs: Attributes) -> Self:
        return self.kind(self.data, attrs)

    def array(self) -> NDArray[Any]:
        """A view of the data in the shape that `dim` gives."""
        return self.data.reshape(self.dim or -1, order="F")

    def tolist(self) -> list[Any]:
        """The elements as Python values. NA is `None`, except in doubles, where it is a NaN."""
        elements: list[Any] = self.data.tolist()
        return elements

    def at(self, position: int) -> Self:
        return self.kind(self.data[position : position + 1 or None].copy())

    def elements(self) -> Sequence[Value]:
        return list(map(self.kind, self.data.reshape(-1, 1).copy()))

    def take(self, positions: Indices) -> Self:
        try:
            return self.kind(self.data.take(positions))
        except IndexError:
            taken = self.missing(len(positions))
            inside = positions < len(self)
            taken.data[inside] = self.data[positions[inside]]
            return taken

    def recycled(self, length: int) -> Self:
        if length == len(self) or not len(self):
            return super().recycled(length)
        return self.kind(recycle(self.data, check_length(length)))

    def is_na(self) -> Mask:
        found: Mask = self.data == self.na
        return found

    def has_na(self) -> bool:
        # The sentinels are the smallest values, and argmin is numpy's cheapest reduction.
        data = self.data
        return len(data) > 0 and data.item(data.argmin()) == self.na


class Logical(Atomic):
    __slots__ = ()
    data: NDArray[np.int8]
    typeof, rank, dtype, na = "logical", 0, np.int8, NA_LOGICAL

    @staticmethod
    def from_mask(mask: Mask, attrs: Attributes = NO_ATTRIBUTES) -> Logical:
        return Logical(mask.view(np.int8), attrs)

    def is_true(self) -> Mask:
        found: Mask = self.data == 1
        return found

    def tolist(self) -> list[Any]:
        return [None if flag == NA_LOGICAL else flag == 1 for flag in self.data.tolist()]


class Integer(Atomic):
    __slots__ = ()
    data: NDArray[np.int32]
    typeof, rank, dtype, na = "integer", 1, np.int32, NA_INTEGER

    def tolist(self) -> list[Any]:
        return [None if number == NA_INTEGER else number for number in self.data.tolist()]


class Double(Atomic):
    __slots__ = ()
    data: Floats
    typeof, rank, dtype, na = "double", 2, np.float64, NA_REAL

    def is_na(self) -> Mask:
        """Which elements are NA or NaN, as `is.na` has it."""
        found: Mask = np.isnan(self.data)
        return found

    def has_na(self) -> bool:
        data = self.data
        smallest = data.item(data.argmin()) if len(data) else 0.0
        return smallest != smallest


class Character(Atomic):
    """Text: an object array of `str`, in which equal strings are usually one object."""

    __slots__ = ("_places",)
    _places: dict[str | None, int]
    typeof, rank, dtype, na = "character", 3, object, None

    def place_of(self, name: str | None) -> int:
        """The first position of a name among these, or -1. Neither "" nor NA names anything."""
        if not name:
            return -1
        if len(self.data) >= 100:
            # A second search suggests a loop, which an index repays.
            if hasattr(self, "_places"):
                places = reversed(range(len(self.data)))
                self._places = self._places or dict(zip(self.data[::-1], places, strict=True))
                return self._places.get(name, -1)
            self._places = {}
        labels = self.data.tolist()
        return labels.index(name) if name in labels else -1

    def addresses(self) -> Indices:
        """The identity of each string, which numpy compares far faster than its letters."""
        return np.frombuffer(np.ascontiguousarray(self.data), dtype=np.intp)

    def is_na(self) -> Mask:
        found: Mask = self.addresses() == id(None)
        return found

    def has_na(self) -> bool:
        # Searching a list reads every string, which is the quicker way only for a few.
        if len(self.data) < 100:
            return None in self.data.tolist()
        return bool(np.count_nonzero(self.is_na()))

    def strings(self, na: str = "NA") -> list[str]:
        """The elements, with NA spelled out."""
        strings = self.tolist()
        return [na if text is None else text for text in strings] if self.has_na() else strings


class List(Vector):
    __slots__ = ("items",)
    items: list[Value]
    typeof, rank = "list", 4

    def __init__(self, items: list[Value], attrs: Attributes = NO_ATTRIBUTES) -> None:
        self.items = items
        self.attrs = attrs

    @staticmethod
    def of(items: Iterable[Value], names: Names = None) -> List:
        return List(list(items)).with_names(names)

    @staticmethod
    def named(items: Mapping[str, Value]) -> List:
        return List(list(items.values()), {"names": Character.of(items)})

    def __len__(self) -> int:
        return len(self.items)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.items[:10]}, {dict(self.attrs)})"

    def like(self, items: list[Value], attrs: Attributes = NO_ATTRIBUTES) -> Self:
        """Other items in the same kind of container."""
        return type(self)(items, attrs)

    def with_attrs(self, attrs: Attributes) -> Self:
        return self.like(self.items, attrs)

    def at(self, position: int) -> Value:
        return self.items[position]

    def get(self, name: str) -> Value | None:
        """The first element with exactly this name."""
        names = self.names
        labels = [] if names is None else names.data.tolist()
        return self.at(labels.index(name)) if name in labels else None

    def pairs(self) -> list[tuple[str, Value]]:
        return list(zip(self.name_list(), self.items, strict=True))

    def elements(self) -> Sequence[Value]:
        return self.items

    def take(self, positions: Indices) -> Self:
        length = len(self)
        return self.like([self.at(at) if at < length else NULL for at in positions.tolist()])

    def is_na(self) -> Mask:
        flags = [
            isinstance(item, Atomic) and len(item) == 1 and item.has_na() for item in self.items
        ]
        return np.array(flags, dtype=bool)
