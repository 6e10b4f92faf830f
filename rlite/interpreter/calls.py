"""Calling functions, and choosing S3 methods."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

from rlite.errors import RError
from rlite.interpreter import hints
from rlite.interpreter.garbage import Garbage, makes_cycles
from rlite.interpreter.machine import MAX_CALL_DEPTH, Dispatch, Frame, Interpreter, find_function
from rlite.interpreter.matching import match_arguments, unused_arguments
from rlite.values import (
    MISSING,
    Call,
    Character,
    Closure,
    Environment,
    Function,
    Promise,
    Symbol,
    Value,
)
from rlite.values.attributes import dispatch_classes
from rlite.values.environments import Argument, DotsBinding, MissingArgument, Operand

Code: TypeAlias = Callable[[Environment], Operand]
Names: TypeAlias = tuple[str, ...]


class Jump(BaseException):
    """Control leaving a piece of code early. It is no error, so `except Exception` lets it by."""


class Return(Jump):
    def __init__(self, env: Environment, value: Operand) -> None:
        self.env = env
        self.value = value


class Quit(Jump):
    def __init__(self, status: int) -> None:
        self.status = status


class Native(Function):
    """A function written in Python."""

    __slots__ = ()

    def invoke(
        self,
        machine: Interpreter,
        call: Call,
        env: Environment,
        arguments: Sequence[Argument],
        names: Names,
        dispatch: Dispatch | None = None,
    ) -> Operand:
        raise NotImplementedError


class Routine:
    """A closure's compiled code, shared by every closure that one `function` expression makes."""

    __slots__ = ("machine", "formals", "body", "defaults", "plans", "makes_cycles")

    def __init__(self, machine: Interpreter, defaults: dict[str, Value], body: Value) -> None:
        self.machine = machine
        self.formals = list(defaults)
        self.body = machine.compiler.function_body(body)
        self.defaults = {
            name: machine.compiler.argument(default)
            for name, default in defaults.items()
            if default is not MISSING
        }
        self.makes_cycles = makes_cycles(defaults, body)
        self.plans: dict[Names, tuple[list[tuple[str, int]], list[int], Names]] = {}

    def plan(
        self, arguments: Sequence[Argument], names: Names
    ) -> tuple[list[tuple[str, int]], list[int], Names]:
        """Each formal's position among the arguments, or -1; and those and the names for `...`."""
        match = match_arguments(self.formals, names)
        if match.rest and "..." not in self.formals:
            raise unused_arguments(self.formals, match.rest, arguments, names)
        places = [(formal, match.given.get(formal, -1)) for formal in self.formals]
        plan = self.plans[names] = places, match.rest, tuple(names[at] for at in match.rest)
        return plan


def invoke(
    machine: Interpreter,
    function: Function,
    call: Call,
    env: Environment,
    arguments: Sequence[Argument],
    names: Names,
    dispatch: Dispatch | None = None,
) -> Operand:
    """Call any function from `env`."""
    if not isinstance(function, Closure):
        assert isinstance(function, Native)
        return function.invoke(machine, call, env, arguments, names, dispatch)
    routine = function.compiled
    if routine is None or routine.machine is not machine:
        routine = function.compiled = Routine(machine, function.defaults, function.body)
    places, rest, rest_names = routine.plans.get(names) or routine.plan(arguments, names)
    local = Environment(function.env)
    variables = local.frame
    for formal, at in places:
        if at >= 0 and arguments[at] is not MISSING:
            variables[formal] = arguments[at]
        elif formal == "...":
            variables[formal] = DotsBinding([arguments[at] for at in rest], rest_names)
        elif formal in routine.defaults:
            expression = function.defaults[formal]
            # A constant needs no environment, and a cycle would keep the locals alive for longer.
            scope = local if isinstance(expression, Call | Symbol) else function.env
            default = Promise(expression, scope, routine.defaults[formal])
            default.is_default = True
            variables[formal] = default
        else:
            variables[formal] = MissingArgument(formal)
    if dispatch is not None:
        variables[".Generic"] = Character.of(dispatch.generic)
    frames = machine.frames
    if len(frames) >= MAX_CALL_DEPTH:
        raise too_deep()
    frame = Frame(function, call, local, env, arguments, names, dispatch)
    frames.append(frame)
    try:
        result: Operand = routine.body(local)
        return result
    except Return as jump:
        if jump.env is not local:
            raise
        return jump.value
    finally:
        try:
            if frame.on_exit:
                _run_on_exit(machine, frame)
        finally:
            frames.pop()
            if routine.makes_cycles:
                machine.state(Garbage).add(local)


def out_of_memory() -> RError:
    return RError("cannot allocate memory: the result is too large for this machine")


def too_deep() -> RError:
    return RError(
        "evaluation nested too deeply: infinite recursion / options(expressions=)?",
        f"Calls may nest {MAX_CALL_DEPTH:,} deep. Does the recursion have a case that ends it?",
    )


def _run_on_exit(machine: Interpreter, frame: Frame) -> None:
    visible = machine.visible
    for expression in frame.on_exit:
        machine.compiler.evaluate(expression, frame.env)
    machine.visible = visible


def find_method(
    env: Environment, generic: str, classes: Sequence[str], group: str = ""
) -> tuple[Function, Dispatch] | None:
    """The method for the first of these classes that has one."""
    for at, name in enumerate(classes, start=1):
        method = find_function(env, f"{generic}.{name}")
        if method is None and group:
            method = find_function(env, f"{group}.{name}")
        if method is not None:
            return method, Dispatch(generic, group, classes[at:])
    return None


def use_method(env: Environment, generic: str, subject: Value) -> tuple[Function, Dispatch]:
    """The method that a generic picks for a value."""
    classes = dispatch_classes(subject)
    found = find_method(env, generic, [*classes, "default"])
    if found is None:
        quoted = ", ".join(f"'{name}'" for name in classes)
        shown = classes[0] if len(classes) == 1 else f"c({quoted})"
        raise RError(
            f"no applicable method for '{generic}' applied to an object of class \"{shown}\"",
            hints.no_method(generic, subject, env),
        )
    return found


def next_method(
    machine: Interpreter, env: Environment, dispatch: Dispatch
) -> tuple[Function, Dispatch]:
    """The method after the one that `dispatch` led to; at the last, the internal function."""
    generic, group, remaining = dispatch
    found = find_method(env, generic, [*remaining, "default"], group)
    return found or (machine.library_function(generic), Dispatch(generic, group, ()))
