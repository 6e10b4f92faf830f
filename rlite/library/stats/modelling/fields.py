"""Reading the fields of a result, which a user may have changed or removed."""

from __future__ import annotations

from rlite.errors import RError
from rlite.numerics.arrays import Floats
from rlite.values import Value
from rlite.values.coercion import as_character, doubles
from rlite.values.indexing import member


def field_numbers(x: Value, name: str, count: int | None = None) -> Floats:
    """A numeric field of a result, which must have `count` numbers, or else at least one."""
    numbers = doubles(member(x, name))
    if not len(numbers) or len(numbers) != (count or len(numbers)):
        raise RError(f"the field '{name}' of this result is missing or has the wrong length")
    return numbers


def field_number(x: Value, name: str) -> float:
    return float(field_numbers(x, name, 1)[0])


def field_text(x: Value, name: str) -> str:
    """A field as one string, which is empty if there is no such field."""
    return " ".join(as_character(member(x, name)).strings())
