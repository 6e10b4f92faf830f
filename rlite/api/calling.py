"""Calling R from Python: its errors are raised, and its warnings go through `warnings`."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from rlite.api.incoming import to_value
from rlite.errors import RError, RWarning
from rlite.interpreter.calls import Quit
from rlite.interpreter.conditions import Warnings
from rlite.interpreter.console import Console, View
from rlite.interpreter.context import Context
from rlite.render.views import Text
from rlite.session import Session
from rlite.values import Call, Value

_OWN_MODULES = ("rlite", "contextlib", "functools")


@contextmanager
def entering(session: Session) -> Iterator[Context]:
    """Run R code on behalf of Python code."""
    texts: list[str] = []
    state = session.interpreter.state(Warnings)
    state.begin_statement()
    outer = state.receiver
    # Kept until the end, since a filter may turn a warning into an exception.
    state.receiver = lambda message, hint: texts.append(f"{message}\n{hint}".rstrip())
    try:
        with session.context() as ctx:
            yield ctx
    except RError as error:
        # The interpreter's own frames say nothing about the user's mistake.
        raise error.with_traceback(None) from error.__cause__
    except Quit:
        raise RError("quit() cannot end the Python program that runs this code") from None
    finally:
        state.receiver = outer
        for text in texts:
            warnings.warn(text, RWarning, stacklevel=_depth_of_caller())


@contextmanager
def recording(session: Session) -> Iterator[list[Any]]:
    """Keep what is printed as views, which have both text and HTML."""
    machine = session.interpreter
    console, recorder = machine.console, _Recorder(machine.console)
    machine.console = recorder
    try:
        yield recorder.views
    finally:
        machine.console = console


class _Recorder(Console):
    def __init__(self, console: Console) -> None:
        super().__init__(self._write, console.message)
        self.views: list[View] = []

    def show(self, view: View) -> None:
        self.views.append(view)

    def _write(self, text: str) -> None:
        if self.views and isinstance(self.views[-1], Text):
            text = self.views.pop().text() + text
        self.views.append(Text(text))


def call(
    session: Session,
    function: str,
    /,
    *arguments: object,
    named: Mapping[str, object] | None = None,
) -> Value:
    """Call a library function on Python data. `conf_level` gives `conf.level`; `None`, nothing."""
    given = {name: x for name, x in (named or {}).items() if x is not None}
    names = [""] * len(arguments) + [name.replace("_", ".") for name in given]
    with entering(session) as ctx:
        values = [to_value(x) for x in arguments] + [to_value(x, key) for key, x in given.items()]
        return ctx.invoke(function, values, names)


def as_typed(function: str, code: Mapping[str, Value]) -> Call:
    """A call as a user would write it, for functions that keep or quote their arguments."""
    return Call(function, list(code.values()), [name.replace("_", ".") for name in code])


def _depth_of_caller() -> int:
    """The `stacklevel` of the nearest code outside rlite, seen from the function that asks."""
    depth, frame = 0, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").split(".")[0] in _OWN_MODULES:
        depth, frame = depth + 1, frame.f_back
    return depth
