"""Changing the type of a vector."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from rlite.errors import RError, warn
from rlite.numerics.arrays import Floats
from rlite.numerics.digits import number_to_text
from rlite.values.grouping import distinct, without_repeats
from rlite.values.language import Call, Expression, Symbol
from rlite.values.lazy import Elements, NumberLabels
from rlite.values.vectors import (
    MAX_INTEGER,
    NA_LOGICAL,
    NA_POSITION,
    NA_REAL,
    NO_ATTRIBUTES,
    NULL,
    Atomic,
    Attributes,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Null,
    Value,
    Vector,
    is_na_real,
)

V = TypeVar("V", bound=Vector)
A = TypeVar("A", bound=Atomic)

VECTOR_TYPES: dict[str, type[Vector]] = {
    "logical": Logical,
    "integer": Integer,
    "double": Double,
    "numeric": Double,
    "character": Character,
    "list": List,
    "expression": Expression,
}
# The options of the running session, since `scipen` governs every change of a number to text.
session_options: ContextVar[Attributes] = ContextVar("session_options", default=NO_ATTRIBUTES)
_BY_RANK = {kind.rank: kind for kind in VECTOR_TYPES.values()}
_TRUTH = {"TRUE": 1, "true": 1, "True": 1, "T": 1, "FALSE": 0, "false": 0, "False": 0, "F": 0}
_HEXADECIMAL = re.compile(r"\s*[-+]?0[xX]")
# Below this many elements, finding the distinct ones costs more than converting them all.
_FEW = 50


def common_type(values: Iterable[Value]) -> type[Vector]:
    """The lowest type that can hold the elements of all these values."""
    kinds = set(map(type, values))
    ranks = [
        kind.rank if issubclass(kind, Vector) else List.rank for kind in kinds if kind is not Null
    ]
    return _BY_RANK[max(ranks) if ranks else 0]


def coerce(x: Value, kind: type[V]) -> V:
    """`x` as another type, with its attributes. A factor is taken as its codes."""
    if isinstance(x, kind):
        return x
    if issubclass(kind, List):
        return kind(list(as_list(x.bare() if isinstance(x, Vector) else x).items), _kept(x))
    assert issubclass(kind, Atomic)
    return kind(_elements_as(x, kind), _kept(x))


def as_logical(x: Value) -> Logical:
    return Logical(_elements_as(_labels_if_factor(x), Logical))


def as_integer(x: Value) -> Integer:
    return Integer(_elements_as(x, Integer))


def as_double(x: Value) -> Double:
    return Double(doubles(x))


def doubles(x: Value) -> Floats:
    """The elements as an array of doubles, shared with `x` if that is what it holds."""
    return x.data if isinstance(x, Double) else _elements_as(x, Double)


def as_character(x: Value) -> Character:
    """The elements as bare text. A factor gives its labels."""
    x = _labels_if_factor(x)
    if isinstance(x, Integer) and len(x) > _FEW:
        return NumberLabels(x)
    return x.bare() if isinstance(x, Character) else Character(_elements_as(x, Character))


def as_list(x: Value) -> List:
    """One item for each element, with the names. Factors and dates keep their class."""
    if isinstance(x, List):
        return x
    if isinstance(x, Call):
        return x.to_list()
    if not isinstance(x, Atomic):
        return List([] if x is NULL else [x])
    if shared := element_attributes(x):
        return List.of([item.with_attrs(shared) for item in x.elements()], x.names)
    return Elements(x.bare()).with_names(x.names)


def element_attributes(x: Value) -> dict[str, Value]:
    """The attributes that say what the elements mean, and so belong to any selection of them."""
    if "class" not in x.attrs or x.inherits("ts"):
        return {}
    if "haven_labelled" in x.classes:
        return {name: item for name, item in x.attrs.items() if name != "names"}
    if _ELEMENT_CLASSES.isdisjoint(x.classes):
        return {}
    return {name: item for name, item in x.attrs.items() if name in _ELEMENT_ATTRIBUTES}


_ELEMENT_CLASSES = frozenset(
    (
        "factor",
        "Date",
        "POSIXct",
        "difftime",
        "Period",
        "Duration",
        "Interval",
        "glue",
        "vctrs_list_of",
        "pillar_num",
    )
)
_ELEMENT_ATTRIBUTES = frozenset(
    {"levels", "class", "contrasts", "tzone", "units", "ptype", "pillar"}
)


def text_to_number(text: str) -> float | None:
    """The number that R reads in a string, or `None` if there is none."""
    try:
        if _is_plain(text):
            return float.fromhex(text) if _HEXADECIMAL.match(text) else float(text)
    except (ValueError, OverflowError):
        if text.strip() in ("NA", ""):
            return NA_REAL
    return None


def _kept(x: Value) -> Any:
    return x.attrs if isinstance(x, Vector) else {}


def _labels_if_factor(x: Value) -> Value:
    levels = x.attrs.get("levels")
    if isinstance(x, Integer) and isinstance(levels, Character) and x.inherits("factor"):
        return levels.take(np.where(x.data > 0, x.data - np.intp(1), NA_POSITION))
    return x


def _elements_as(x: Value, kind: type[Atomic]) -> NDArray[Any]:
    if isinstance(x, kind):
        return x.data
    if isinstance(x, Character):
        return _parse(x, kind)
    if isinstance(x, Atomic):
        return _spell(x) if kind is Character else _renumber(x, kind)
    if x is NULL:
        return np.empty(0, dtype=kind.dtype)
    if isinstance(x, Symbol) and kind is Character:
        return Character.of(x.name).data
    if isinstance(x, List):
        if all(len(item) == 1 and isinstance(item, Atomic | Symbol) for item in x.items):
            return np.concatenate([_elements_as(item, kind) for item in (NULL, *x.items)])
        raise RError(
            f"'list' object cannot be coerced to type '{kind.typeof}'",
            "Pick one column with $ or [[ ]]." if x.inherits("data.frame") else "",
        )
    raise RError(f"cannot coerce type '{x.typeof}' to vector of type '{kind.typeof}'")


def _renumber(x: Atomic, kind: type[Atomic]) -> NDArray[Any]:
    data = (x.data != 0).view(np.int8) if kind is Logical else x.data.astype(kind.dtype)
    if kind is Integer and isinstance(x, Double):
        too_large = np.abs(x.data) >= MAX_INTEGER + 1
        if np.count_nonzero(too_large):
            warn("NAs introduced by coercion to integer range")
            data[too_large] = kind.na
    if x.has_na():
        data[x.is_na()] = kind.na
    return cast("NDArray[Any]", data)


def _spell(x: Atomic) -> NDArray[Any]:
    codes, x = distinct(x) if len(x) > _FEW else (None, x)
    if isinstance(x, Double):
        penalty = session_options.get().get("scipen")
        scipen = penalty.data.item(0) if isinstance(penalty, Integer) else 0
        texts = np.array(
            [number_to_text(number, 15, scipen) for number in x.tolist()], dtype=object
        )
        texts[is_na_real(x.data)] = None
    else:
        spelled = [None if element is None else str(element).upper() for element in x.tolist()]
        texts = np.array(spelled, dtype=object)
    return texts if codes is None else texts[codes]


def _parse(x: Character, kind: type[Atomic]) -> NDArray[Any]:
    codes, x = without_repeats(x)
    texts = x.strings()
    if kind is Logical:
        data: NDArray[Any] = Logical.of([_TRUTH.get(text, NA_LOGICAL) for text in texts]).data
    else:
        data = _elements_as(Double(_numbers_in(texts)), kind)
    return data if codes is None else data[codes]


def _numbers_in(texts: list[str]) -> Floats:
    if len(texts) > _FEW and _is_plain("".join(texts)):
        with suppress(ValueError):
            return np.array([NA_REAL if text == "NA" else float(text) for text in texts])
    numbers = [text_to_number(text) for text in texts]
    if None in numbers:
        warn("NAs introduced by coercion", f'"{texts[numbers.index(None)]}" is not a number.')
    return Double.of(numbers).data


def _is_plain(text: str) -> bool:
    """Whether text is free of what Python reads in a number but R does not."""
    return "_" not in text and text.isascii()
