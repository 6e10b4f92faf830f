"""What R's string functions share: how they take text, and how they map over it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from rlite.interpreter.parameters import Context
from rlite.values import Atomic, Character, Value
from rlite.values.coercion import as_character
from rlite.values.grouping import without_repeats

A = TypeVar("A", bound=Atomic)


def as_text(ctx: Context, x: Value) -> Character:
    """Text as it is, with its attributes; anything else through `as.character`."""
    if isinstance(x, Character):
        return x
    is_plain = isinstance(x, Atomic) and "class" not in x.attrs
    return as_character(x if is_plain else ctx.apply("as.character", x))


def map_text(kind: type[A], function: Callable[[str], object], x: Character) -> A:
    """`function` of each string, as a bare vector. NA stays NA, and `None` gives NA.

    A column of data repeats a few strings many times, so each distinct one is done once.
    """
    codes, texts = without_repeats(x)
    na, strings = kind.na, texts.tolist()
    results = [na if text is None or (new := function(text)) is None else new for text in strings]
    mapped: NDArray[Any] = np.fromiter(results, kind.dtype, len(results))
    return kind(mapped if codes is None else mapped.take(codes))


def map_rows(kind: type[A], function: Callable[..., object], length: int, *columns: Atomic) -> A:
    """`function` of the columns recycled to a length, with NA wherever one of them is NA."""
    rows: Iterable[tuple[Any, ...]] = zip(
        *(column.recycled(length).tolist() for column in columns), strict=True
    )
    return kind.of([None if None in row else function(*row) for row in rows])


def _each_letter(change: Callable[[str], str], text: str) -> str:
    # As in R, one letter never becomes two: the German sharp s has no capital.
    return "".join(new if len(new := change(letter)) == 1 else letter for letter in text)


def upper_case(text: str) -> str:
    return text.upper() if text.isascii() else _each_letter(str.upper, text)


def lower_case(text: str) -> str:
    return text.lower() if text.isascii() else _each_letter(str.lower, text)
