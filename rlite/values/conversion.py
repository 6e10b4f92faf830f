"""Python data as R values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from rlite.values.environments import box
from rlite.values.vectors import (
    MAX_INTEGER,
    NULL,
    Atomic,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Names,
    Value,
    Vector,
)

V = TypeVar("V", bound=Vector)


def to_r(data: object) -> Value:
    """The R value for `None`, a number, a string, an array, a mapping or a sequence.

    A sequence of strings or of numbers gives an atomic vector, and any other a list. An empty
    one gives `character(0)`.
    """
    if isinstance(data, Value):
        return data
    if isinstance(data, np.ndarray):
        vector = from_array(data)
        return vector if data.ndim < 2 else shaped(vector, data.shape)
    if isinstance(data, str):
        return Character(np.array([data], dtype=object))
    if isinstance(data, np.generic):
        data = data.item()
    if isinstance(data, float | int):
        return box(float(data) if abs(data) > MAX_INTEGER else data)
    if data is None:
        return NULL
    if isinstance(data, Mapping):
        return List.named({name: to_r(item) for name, item in data.items()})
    if isinstance(data, Sequence):
        if all(item is None or isinstance(item, str) for item in data):
            return Character.of(data)
        if all(isinstance(item, float | int | np.number | np.bool_) for item in data):
            return from_array(np.array(data))
        return List([to_r(item) for item in data])
    raise TypeError(f"no R value for a Python {type(data).__name__}")


def from_array(array: NDArray[Any]) -> Atomic:
    """The elements of an array in column order, as the vector of the nearest type."""
    flat = array if array.ndim == 1 else array.ravel("F")
    match flat.dtype.kind:
        case "f":
            return Double(flat.astype(np.float64, copy=False))
        case "b":
            return Logical.from_mask(flat)
        case "i" | "u":
            if flat.dtype == np.int32:
                return Integer(flat)
            if len(flat) and (flat[flat.argmax()] > MAX_INTEGER or flat.min() < -MAX_INTEGER):
                return Double(flat.astype(np.float64))
            return Integer(flat.astype(np.int32))
    return Character(flat.astype(object, copy=False))


def shaped(vector: V, dim: Sequence[int], dimnames: Iterable[Names] = (), axes: Names = None) -> V:
    """A vector as an array, with labels along each dimension and a name for each, if given."""
    attrs: dict[str, Value] = {"dim": Integer(np.array(dim, dtype=np.int32))}
    labels = [_labels(names) for names in dimnames]
    if axes is not None or labels.count(NULL) < len(labels):
        attrs["dimnames"] = List.of(labels, axes)
    return vector.with_attrs(attrs)


def matrix(array: NDArray[Any], row_names: Names = None, column_names: Names = None) -> Atomic:
    """A two-dimensional array as an R matrix."""
    return shaped(from_array(array), array.shape, (row_names, column_names))


def _labels(names: Names) -> Value:
    if names is None:
        return NULL
    labels = names if isinstance(names, Character) else Character.of(names)
    return labels if len(labels) else NULL
