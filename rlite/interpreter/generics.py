"""Generic functions, and the argument on which they dispatch."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from rlite.errors import RError
from rlite.interpreter.calls import Names, Native, invoke, use_method
from rlite.interpreter.machine import Dispatch, Interpreter
from rlite.values import (
    MISSING,
    NULL,
    Call,
    Environment,
    Function,
    Value,
)
from rlite.values.environments import (
    Argument,
    Operand,
    value_of,
)
from rlite.values.vectors import NO_ATTRIBUTES

# What generics call their first formal. Without one of these, the method need not be loaded to ask.
_SUBJECT_NAMES = frozenset({"x", "object", "obj", "model", "mod", "formula", "data", ".data"})


class Generic(Native):
    """A function that does nothing but choose an S3 method, such as `print` or `summary`."""

    def __init__(self, name: str, model: Callable[[], Value]) -> None:
        self.name = name
        # One of its methods, loaded only if the name of the first formal is needed.
        self._model = model
        self.attrs = NO_ATTRIBUTES

    def formals(self) -> dict[str, Value]:
        model = self._model()
        assert isinstance(model, Function)
        return dict.fromkeys([*list(model.formals())[:1], "..."], MISSING)

    def invoke(
        self,
        machine: Interpreter,
        call: Call,
        env: Environment,
        arguments: Sequence[Argument],
        names: Names,
        dispatch: Dispatch | None = None,
    ) -> Operand:
        if dispatch is not None:
            raise RError("no more methods for NextMethod")
        subject: Value = NULL
        if arguments:
            subject = value_of(arguments[self._subject_position(names) if any(names) else 0])
        method, dispatch = use_method(env, self.name, subject)
        return invoke(machine, method, call, env, arguments, names, dispatch)

    @cached_property
    def _first_formal(self) -> str:
        return next(iter(self.formals()))

    def _subject_position(self, names: Names) -> int:
        if names[0] == "" and _SUBJECT_NAMES.isdisjoint(names):
            return 0
        return subject_position(self._first_formal, names)


def subject_position(first_formal: str, names: Names) -> int:
    """Which argument a generic dispatches on."""
    for wanted in (first_formal, ""):
        if wanted in names:
            return names.index(wanted)
    return 0
