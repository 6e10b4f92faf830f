"""What R's string functions share: how they take text, and how they map over it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from rlite.interpreter.parameters import Context
from rlite.values import Atomic, Character, Logical, Value
from rlite.values.coercion import as_character
from rlite.values.grouping import without_repeats

A = TypeVar("A", bound=Atomic)


def as_text(ctx: Context, x: Value) -> Character:
    """Text as it is, with its attributes; anything else through `as.character`."""
    if isinstance(x, Character):
        return x
    is_plain = isinstance(x, Atomic) and "class" not in x.attrs
    return as_character(x if is_plain else ctx.apply("as.character", x))


def map_text(kind: type[A], function: Callable[..., object], x: Character, *constants: object) -> A:
    """`function(text, *constants)` for each string, as a bare vector. NA stays NA.

    A result of `None` is NA in text, and FALSE in a logical vector.

    A column of data repeats a few strings many times, so each distinct one is done once. A method
    of `str` or of a pattern takes half the time of a Python function that calls it.
    """
    codes, texts = without_repeats(x)
    mapped = _where_known(kind, function, [texts], constants)
    return kind(mapped if codes is None else mapped.take(codes))


def map_rows(kind: type[A], function: Callable[..., object], length: int, *columns: Atomic) -> A:
    """`function` of the columns recycled to a length, with NA wherever one of them is NA."""
    return kind(_where_known(kind, function, [column.recycled(length) for column in columns]))


def _where_known(
    kind: type[Atomic],
    function: Callable[..., object],
    columns: Sequence[Atomic],
    constants: Sequence[object] = (),
) -> NDArray[Any]:
    length = len(columns[0])
    if gaps := [column.is_na() for column in columns if column.has_na()]:
        known, mapped = np.flatnonzero(~np.any(gaps, axis=0)), kind.missing(length).data
        mapped[known] = _where_known(kind, function, [x.take(known) for x in columns], constants)
        return mapped
    elements = [x.data.flat if isinstance(x, Character) else x.data.tolist() for x in columns]
    results = map(function, *elements, *map(repeat, constants))
    if kind is Logical:
        return np.fromiter(results, bool, length).view(np.int8)
    return np.fromiter(results, kind.dtype, length)


def _each_letter(change: Callable[[str], str], text: str) -> str:
    # As in R, one letter never becomes two: the German sharp s has no capital.
    return "".join(new if len(new := change(letter)) == 1 else letter for letter in text)


def upper_case(text: str) -> str:
    return text.upper() if text.isascii() else _each_letter(str.upper, text)


def lower_case(text: str) -> str:
    return text.lower() if text.isascii() else _each_letter(str.lower, text)
