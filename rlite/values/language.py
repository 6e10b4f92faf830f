"""Code as data: symbols, calls and functions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Final, Self

from rlite.errors import Position
from rlite.values.vectors import NO_ATTRIBUTES, Attributes, Character, List, Value

if TYPE_CHECKING:
    from rlite.values.environments import Environment


class Symbol(Value):
    """A name. Compare symbols by `name`; only `MISSING` is compared by identity."""

    __slots__ = ("name", "position")
    typeof = "symbol"

    def __init__(self, name: str, position: Position | None = None) -> None:
        self.name = name
        self.position = position
        self.attrs = NO_ATTRIBUTES

    def __repr__(self) -> str:
        return f"Symbol({self.name!r})"


# The empty argument in `x[1, ]`, and the default of a formal that has none.
MISSING: Final = Symbol("")


def is_dots(code: Value) -> bool:
    return isinstance(code, Symbol) and code.name == "..."


class Call(Value):
    """A call. As in R, operators, braces and control flow are calls too.

    `function(x, y = 2) body` is a call of `function` on a named `List` of defaults and the body.
    """

    __slots__ = ("function", "head", "args", "arg_names", "position", "compiled")
    typeof = "language"

    def __init__(
        self,
        function: Value | str,
        args: Sequence[Value] = (),
        arg_names: Sequence[str] | None = None,
        position: Position | None = None,
        attrs: Attributes = NO_ATTRIBUTES,
    ) -> None:
        self.function = Symbol(function) if isinstance(function, str) else function
        # The name of the function called, or "" if it is not given by a plain name.
        self.head = self.function.name if isinstance(self.function, Symbol) else ""
        self.args = tuple(args)
        self.arg_names = ("",) * len(self.args) if arg_names is None else tuple(arg_names)
        self.position = position
        self.attrs = attrs
        # The interpreter's cache of what it has made of this call.
        self.compiled: dict[Any, Any] | None = None

    @staticmethod
    def from_list(parts: List) -> Call:
        return Call(parts.at(0), parts.items[1:], parts.name_list()[1:])

    def __len__(self) -> int:
        return len(self.args) + 1

    def __repr__(self) -> str:
        return f"Call({self.function!r}, {self.args!r}, {self.arg_names!r})"

    @property
    def names(self) -> Character | None:
        return Character.of(("", *self.arg_names)) if any(self.arg_names) else None

    def arguments(self) -> list[tuple[str, Value]]:
        return list(zip(self.arg_names, self.args, strict=True))

    def with_args(self, args: Sequence[Value], arg_names: Sequence[str] | None = None) -> Call:
        names = self.arg_names if arg_names is None else arg_names
        return Call(self.function, args, names, self.position, self.attrs)

    def with_attrs(self, attrs: Attributes) -> Self:
        call = type(self)(self.function, self.args, self.arg_names, self.position, attrs)
        if self.compiled is None:
            self.compiled = {}
        call.compiled = self.compiled
        return call

    def to_list(self) -> List:
        return List.of((self.function, *self.args), self.names)


class Expression(List):
    """The list of code that `expression` and `parse` give."""

    __slots__ = ()
    typeof, rank = "expression", 5


class Function(Value):
    """A closure or a built-in."""

    __slots__ = ()
    typeof = "closure"

    def formals(self) -> dict[str, Value]:
        """Each formal argument with its default, or with `MISSING`."""
        raise NotImplementedError


class Closure(Function):
    """A function written in R."""

    __slots__ = ("defaults", "body", "env", "compiled")

    def __init__(
        self,
        defaults: dict[str, Value],
        body: Value,
        env: Environment,
        attrs: Attributes = NO_ATTRIBUTES,
    ) -> None:
        self.defaults = defaults
        self.body = body
        self.env = env
        self.attrs = attrs
        # The interpreter's cache of what it has made of this function.
        self.compiled: Any = None

    def formals(self) -> dict[str, Value]:
        return self.defaults

    def with_attrs(self, attrs: Attributes) -> Self:
        return type(self)(self.defaults, self.body, self.env, attrs)


def symbols_in(code: Value, functions: bool = True) -> Iterator[str]:
    """Every name in some code, in order, with or without those of the functions that it calls."""
    pending = [code]
    while pending:
        part = pending.pop()
        if isinstance(part, Symbol) and part.name:
            yield part.name
        elif isinstance(part, Call):
            pending += reversed((part.function, *part.args) if functions else part.args)
        elif isinstance(part, Expression):
            pending += reversed(part.items)
