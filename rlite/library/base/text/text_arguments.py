"""What R's string functions share: how they take text, and how they map over it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise, repeat
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from rlite.interpreter.parameters import Context
from rlite.values import Atomic, Character, List, Logical, Value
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
    return map_all_text(kind, lambda texts: _mapped(kind, function, [texts], constants), x)


def map_all_text(kind: type[A], function: Callable[[Character], NDArray[Any]], x: Character) -> A:
    """Like `map_text`, for a function that takes all the strings at once."""
    codes, texts = without_repeats(x)
    mapped = _where_known(kind, function, texts)
    return kind(mapped if codes is None else mapped.take(codes))


def map_rows(kind: type[A], function: Callable[..., object], length: int, *columns: Atomic) -> A:
    """`function` of the columns recycled to a length, with NA wherever one of them is NA."""
    recycled = [column.recycled(length) for column in columns]
    return kind(_where_known(kind, lambda *known: _mapped(kind, function, known), *recycled))


def _where_known(
    kind: type[Atomic], function: Callable[..., NDArray[Any]], *columns: Atomic
) -> NDArray[Any]:
    if gaps := [column.is_na() for column in columns if column.has_na()]:
        known, mapped = np.flatnonzero(~np.any(gaps, axis=0)), kind.missing(len(columns[0])).data
        mapped[known] = function(*(x.take(known) for x in columns))
        return mapped
    return function(*columns)


def _mapped(
    kind: type[Atomic],
    function: Callable[..., object],
    columns: Sequence[Atomic],
    constants: Sequence[object] = (),
) -> NDArray[Any]:
    elements = [x.data.flat if isinstance(x, Character) else x.data.tolist() for x in columns]
    results = map(function, *elements, *map(repeat, constants))
    if kind is Logical:
        return np.fromiter(results, bool, len(columns[0])).view(np.int8)
    return np.fromiter(results, kind.dtype, len(columns[0]))


def text_vectors(rows: Iterable[Sequence[str | None]]) -> List:
    """A list with a vector for each row. They share one array, which is the quicker to make."""
    strings: list[str | None] = []
    bounds = [0]
    for row in rows:
        strings += row
        bounds.append(len(strings))
    flat = np.fromiter(strings, object, len(strings))
    return List([Character(flat[start:stop]) for start, stop in pairwise(bounds)])


def _each_letter(change: Callable[[str], str], text: str) -> str:
    # As in R, one letter never becomes two: the German sharp s has no capital.
    return "".join(new if len(new := change(letter)) == 1 else letter for letter in text)


def upper_case(text: str) -> str:
    return text.upper() if text.isascii() else _each_letter(str.upper, text)


def lower_case(text: str) -> str:
    return text.lower() if text.isascii() else _each_letter(str.lower, text)
