"""The annotations that declare a built-in's parameters, and how each converts an argument."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeAlias, Union, get_args, get_origin

import numpy as np

from rlite.errors import RError
from rlite.interpreter.context import Context
from rlite.numerics.arrays import Floats, Indices, Mask
from rlite.values import (
    MISSING,
    NULL,
    Atomic,
    Character,
    Double,
    Function,
    Integer,
    List,
    Logical,
    Promise,
    Value,
    Vector,
)
from rlite.values.coercion import as_character, as_logical, coerce, doubles
from rlite.values.environments import Argument, Operand, box, expression_of
from rlite.values.factors import factor_labels, is_factor
from rlite.values.frames import is_frame

__all__ = [
    "NO_DOTS",
    "NO_LAZY_DOTS",
    "Context",
    "DataFrame",
    "Dots",
    "Doubles",
    "Flags",
    "Function",
    "Integers",
    "LazyDots",
    "Numeric",
    "Promise",
    "Strings",
    "Unsupported",
    "WrongKindError",
    "choose",
    "converter_for",
]

Converter: TypeAlias = Callable[[Operand], Any]


class WrongKindError(RError):
    """An argument is not what its parameter takes. The caller adds which, and what it was."""

    def __init__(self, expected: str) -> None:
        super().__init__(f"the argument must be {expected}")
        self.expected = expected


class Dots:
    """The arguments that `...` took, evaluated. An unnamed one has the name ""."""

    __slots__ = ("values", "names", "arguments")

    def __init__(
        self,
        values: list[Value],
        names: Sequence[str] | None = None,
        arguments: Sequence[Argument] | None = None,
    ) -> None:
        self.values = values
        self.names = ("",) * len(values) if names is None else tuple(names)
        # To pass `...` on with its code, give these to `ctx.invoke`.
        self.arguments = values if arguments is None else arguments

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Value]:
        return iter(self.values)

    @property
    def expressions(self) -> list[Value]:
        return [expression_of(argument) for argument in self.arguments]

    def items(self) -> list[tuple[str, Value]]:
        return list(zip(self.names, self.values, strict=True))


class LazyDots:
    """The arguments that `...` took, not yet evaluated. An empty one forces to `MISSING`."""

    __slots__ = ("promises", "names")

    def __init__(self, promises: list[Promise], names: Sequence[str]) -> None:
        self.promises = promises
        self.names = tuple(names)

    def __len__(self) -> int:
        return len(self.promises)

    def items(self) -> list[tuple[str, Promise]]:
        return list(zip(self.names, self.promises, strict=True))


NO_DOTS = Dots([])
NO_LAZY_DOTS = LazyDots([], ())


def choose(choices: Sequence[str], value: Value) -> str:
    """The choice that a string is a prefix of, as `match.arg` finds it."""
    given = value.tolist() if isinstance(value, Character) else []
    if value is NULL or (len(given) > 1 and sorted(map(str, given)) == sorted(choices)):
        return given[0] if given else choices[0]
    if len(given) == 1 and given[0] is not None:
        if given[0] in choices:
            return str(given[0])
        longer = [choice for choice in choices if choice.startswith(given[0])]
        if len(longer) == 1:
            return longer[0]
    raise WrongKindError("one of " + ", ".join(f"“{choice}”" for choice in choices))


def _numeric(value: Value) -> Atomic:
    if isinstance(value, Atomic) and value.rank <= Double.rank and not is_factor(value):
        return value
    if value is NULL:
        return Integer.of(())
    raise WrongKindError("numeric")


def _doubles(value: Value) -> Floats:
    return value.data if isinstance(value, Double) else doubles(_numeric(value))


def _integers(value: Value) -> Indices:
    numbers = _doubles(value)
    if not (np.abs(numbers) < 2**53).all():
        raise WrongKindError("whole numbers, none of them NA")
    return numbers.astype(np.intp)


def _flags(value: Value) -> Mask:
    flags = as_logical(_numeric(value))
    if flags.has_na():
        raise WrongKindError("TRUE or FALSE, and not NA")
    return flags.is_true()


def _character(value: Value) -> Character:
    if is_factor(value):
        return factor_labels(value)
    if isinstance(value, List) and any(len(item) != 1 for item in value.items):
        raise WrongKindError("text")
    if isinstance(value, Vector) or value.typeof in ("NULL", "symbol"):
        return coerce(value, Character)
    raise WrongKindError("text")


def _strings(value: Value) -> list[str]:
    strings = _character(value).tolist()
    if None in strings:
        raise WrongKindError("text, and not NA")
    return strings


def _data_frame(value: Value) -> List:
    if is_frame(value):
        return value
    raise WrongKindError("a data frame")


def _one_float(operand: Operand) -> float:
    if not isinstance(operand, Value):
        return float(operand)
    if isinstance(operand, Atomic) and len(operand) == 1 and operand.rank <= Double.rank:
        return float(_doubles(operand).item())
    raise WrongKindError("a single number")


def _one_int(operand: Operand) -> int:
    number = _one_float(operand)
    if not abs(number) < 2**62:
        raise WrongKindError("a finite whole number")
    return int(number)


def _one_bool(operand: Operand) -> bool:
    if isinstance(operand, bool):
        return operand
    value = box(operand)
    flags = as_logical(value).tolist() if isinstance(value, Atomic) else []
    if len(flags) != 1 or flags[0] is None:
        raise WrongKindError("TRUE or FALSE")
    return bool(flags[0])


def _one_str(operand: Operand) -> str:
    value = box(operand)
    if isinstance(value, Atomic) and len(value) == 1 and not value.has_na():
        return as_character(value).strings()[0]
    raise WrongKindError("a single string")


def _coerced(kind: type[Atomic], operand: Operand) -> Atomic:
    return coerce(_numeric(box(operand)), kind)


_DESCRIPTIONS = {
    "Vector": "a vector",
    "Atomic": "an atomic vector",
    "List": "a list",
    "Environment": "an environment",
    "Call": "a call",
    "Closure": "a function written in R",
    "Function": "a function",
}
_EMPTY: dict[type, Value] = {Vector: Logical.of(()), Atomic: Logical.of(()), List: List([])}


def _instance(kind: type[Value], operand: Operand) -> Value:
    value = box(operand)
    if isinstance(value, kind):
        return value
    if value is NULL and kind in _EMPTY:
        return _EMPTY[kind]
    raise WrongKindError(_DESCRIPTIONS.get(kind.__name__) or f"of type {kind.typeof}")


class _UnsupportedArgument:
    """Marks a formal that R has and rlite does not."""


Numeric: TypeAlias = Annotated[Atomic, _numeric]
Doubles: TypeAlias = Annotated[Floats, _doubles]
Integers: TypeAlias = Annotated[Indices, _integers]
Flags: TypeAlias = Annotated[Mask, _flags]
Strings: TypeAlias = Annotated[list[str], _strings]
DataFrame: TypeAlias = Annotated[List, _data_frame]
Unsupported: TypeAlias = Annotated[None, _UnsupportedArgument]

_CONVERTERS: dict[object, Converter] = {
    Value: box,
    float: _one_float,
    int: _one_int,
    bool: _one_bool,
    str: _one_str,
    Character: lambda operand: _character(box(operand)),
    Double: partial(_coerced, Double),
    Integer: partial(_coerced, Integer),
    Logical: partial(_coerced, Logical),
}


def alternatives(annotation: object) -> tuple[object, ...]:
    """The members of a union, or else the annotation alone."""
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def converter_for(annotation: object) -> Converter:
    """The function that turns an argument into what a parameter with this annotation receives."""
    if len(kinds := alternatives(annotation)) > 1:
        return _union_converter(kinds)
    if get_origin(annotation) is Annotated:
        convert = get_args(annotation)[-1]
        return lambda operand: convert(box(operand))
    if get_origin(annotation) is Literal:
        return lambda operand: choose(get_args(annotation), box(operand))
    if annotation in _CONVERTERS:
        return _CONVERTERS[annotation]
    if isinstance(annotation, type) and issubclass(annotation, Value):
        return partial(_instance, annotation)
    raise TypeError(f"{annotation!r} does not declare a parameter of a built-in")


def _union_converter(kinds: Sequence[object]) -> Converter:
    """Gives `None` for NULL, if that is allowed, and else tries each alternative in turn."""
    optional = NoneType in kinds
    converters = [converter_for(kind) for kind in kinds if kind is not NoneType]

    def convert(operand: Operand) -> Any:
        if optional and (operand is NULL or operand is MISSING):
            return None
        expected = []
        for converter in converters:
            try:
                return converter(operand)
            except WrongKindError as refusal:
                expected.append(refusal.expected)
        raise WrongKindError(" or ".join(expected))

    return convert
