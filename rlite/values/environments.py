"""Environments, and the bindings in them that are not yet plain values.

For speed the interpreter keeps a scalar with no attributes as a bare Python `float`, `int` or
`bool`. `frame` and `resolve` may show one; every other member here gives a `Value`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Self, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.values.language import MISSING
from rlite.values.vectors import NO_ATTRIBUTES, Atomic, Attributes, Double, Integer, Logical, Value

Operand: TypeAlias = Value | float | int | bool


def box(operand: Operand) -> Value:
    """A bare scalar as the vector that it stands for."""
    if isinstance(operand, Value):
        return operand
    if isinstance(operand, float):
        return Double(np.array((operand,)))
    if isinstance(operand, bool):
        return Logical(np.array((operand,), np.int8))
    return Integer(np.array((operand,), np.int32))


def unbox(operand: Operand) -> Operand:
    """The bare scalar for a vector of one number with no attributes, or else the operand."""
    if isinstance(operand, Atomic) and not operand.attrs and len(operand.data) == 1:
        element: float = operand.data.item()
        if operand.rank <= Double.rank and element != operand.na:
            return bool(element) if isinstance(operand, Logical) else element
    return operand


class Binding:
    """What a variable holds when its value takes work to get."""

    __slots__ = ()

    def resolve(self) -> Operand:
        raise NotImplementedError


class Promise(Binding):
    """An argument that is evaluated when it is first used, and only once."""

    __slots__ = ("expression", "env", "code", "value", "is_default")

    def __init__(
        self,
        expression: Value,
        env: Environment,
        code: Callable[[Environment], Operand] | None,
        value: Operand | None = None,
    ) -> None:
        self.expression = expression
        self.env = env
        self.code = code
        self.value = value
        self.is_default = False

    def resolve(self) -> Operand:
        value = self.value
        if value is None:
            code, self.code = self.code, None
            if code is None:
                raise RError(
                    "promise already under evaluation: "
                    "recursive default argument reference or earlier problems?"
                )
            try:
                value = self.value = code(self.env)
            finally:
                self.code = code
        return value

    def force(self) -> Value:
        value = self.value
        return box(self.resolve() if value is None else value)


class MissingArgument(Binding):
    """A formal argument that was not given and has no default."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    def resolve(self) -> Operand:
        raise RError(f'argument "{self.name}" is missing, with no default')


class Deferred(Binding):
    """A built-in or a data set that is loaded when it is first named."""

    __slots__ = ("_load", "_value")

    def __init__(self, load: Callable[[], Value]) -> None:
        self._load = load
        self._value: Value | None = None

    def resolve(self) -> Value:
        if self._value is None:
            self._value = self._load()
        return self._value


Argument: TypeAlias = Promise | Operand


def value_of(argument: Argument) -> Value:
    return argument.force() if isinstance(argument, Promise) else box(argument)


def expression_of(argument: Argument) -> Value:
    return argument.expression if isinstance(argument, Promise) else box(argument)


class DotsBinding(Binding):
    """The arguments that `...` stands for in a call of a closure."""

    __slots__ = ("arguments", "names")

    def __init__(self, arguments: Sequence[Argument], names: tuple[str, ...]) -> None:
        self.arguments = arguments
        self.names = names

    def resolve(self) -> Operand:
        raise RError("'...' used in an incorrect context")


class Environment(Value):
    """Variables by name, with an enclosure to look in next. The one value that is mutable."""

    __slots__ = ("frame", "parent", "label")
    typeof = "environment"

    def __init__(
        self, parent: Environment | None, frame: dict[str, Any] | None = None, label: str = ""
    ) -> None:
        self.frame: dict[str, Any] = {} if frame is None else frame
        self.parent = parent
        self.label = label
        self.attrs = NO_ATTRIBUTES

    def __len__(self) -> int:
        return len(self.frame)

    def __contains__(self, name: str) -> bool:
        return name in self.frame

    def with_attrs(self, attrs: Attributes) -> Self:
        self.attrs = attrs
        return self

    def child(self, variables: Mapping[str, Value] | None = None) -> Environment:
        return Environment(self, dict(variables or {}))

    def chain(self) -> Iterator[Environment]:
        """This environment, then each enclosure in turn."""
        env: Environment | None = self
        while env is not None:
            yield env
            env = env.parent

    def where(self, name: str) -> Environment | None:
        """The nearest environment that has this variable."""
        env: Environment | None = self
        while env is not None and name not in env.frame:
            env = env.parent
        return env

    def get(self, name: str) -> Value | None:
        """A variable of this environment alone."""
        held = self.frame.get(name)
        if held is None:
            return None
        return box(held.resolve() if isinstance(held, Binding) else held)

    def find(self, name: str) -> Value | None:
        """A variable of this environment or of an enclosure."""
        env = self.where(name)
        return None if env is None else env.get(name)

    def set(self, name: str, value: Value | Binding) -> None:
        self.frame[name] = value

    def remove(self, name: str) -> None:
        del self.frame[name]

    def variables(self) -> dict[str, Value]:
        """Every variable of this environment alone, but for `...`."""
        return {
            name: MISSING if isinstance(held, MissingArgument) else self.get(name) or MISSING
            for name, held in list(self.frame.items())
            if name != "..."
        }
