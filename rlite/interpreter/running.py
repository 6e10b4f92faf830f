"""Making an interpreter, and running top-level code in it."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np

from rlite.errors import RError, notice_handler
from rlite.interpreter import assignments, control, operators, subscripting
from rlite.interpreter.calls import Return
from rlite.interpreter.compiler import Compiler
from rlite.interpreter.conditions import Restart, exhaustion_as_errors, handle_notice
from rlite.interpreter.console import Console
from rlite.interpreter.context import Context
from rlite.interpreter.machine import MAX_CALL_DEPTH, Interpreter, Library
from rlite.values import Call, Environment, Promise, Symbol, Value
from rlite.values.coercion import session_options

_FORMS = {**control.FORMS, **operators.FORMS, **subscripting.FORMS, **assignments.FORMS}
# One call in R is up to this many calls in Python.
_PYTHON_FRAMES_PER_CALL = 12


def new_interpreter(library: Library, console: Console, options: dict[str, Value]) -> Interpreter:
    machine = Interpreter(library, console, options)
    machine.compiler = Compiler(machine, _FORMS)
    return machine


@contextmanager
def running(machine: Interpreter) -> Iterator[None]:
    """The settings that R code runs under. The host process gets its own back afterwards."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, MAX_CALL_DEPTH * _PYTHON_FRAMES_PER_CALL))
    token = notice_handler.set(partial(handle_notice, machine))
    options_token = session_options.set(machine.options)
    try:
        with np.errstate(all="ignore"), exhaustion_as_errors():
            yield
    except Return:
        raise RError("no function to return from, jumping to top level") from None
    except (control.Break, control.Next):
        raise RError("no loop for break/next, jump to top level") from None
    except Restart as restart:
        raise RError(f"no 'restart' '{restart.name}' found") from None
    finally:
        session_options.reset(options_token)
        notice_handler.reset(token)
        sys.setrecursionlimit(limit)


def print_value(machine: Interpreter, value: Value, env: Environment) -> None:
    """Print as the top level does, through the generic `print`."""
    shown = Promise(Symbol("x"), env, None, value)
    Context(machine, Call("print"), env).invoke("print", [shown], call=Call("print", [Symbol("x")]))
