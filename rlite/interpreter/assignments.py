"""Compiling assignment, to a variable or through replacement functions.

`names(d$x)[2] <- v` has the root `d` and the steps `$`, `names` and `[`. Each step but the last
reads a part; then, from the inside out, each step's replacement function puts the new part back.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rlite.errors import RError
from rlite.interpreter.calls import Code, Names, invoke
from rlite.interpreter.compiler import Compiler, Form, Gather, failing, located
from rlite.interpreter.control import taking
from rlite.interpreter.drafts import Draft, is_plain
from rlite.interpreter.machine import Interpreter, find_function
from rlite.interpreter.modes import Mode
from rlite.interpreter.subscripting import compile_keys, is_simple_subscript
from rlite.values import Call, Character, Double, Environment, List, Promise, Symbol, Value, Vector
from rlite.values.environments import Argument, Binding, Operand, box

_TEMPORARY = Symbol("*tmp*")


class _Step(NamedTuple):
    call: Call
    gather: Gather
    is_subscript: bool


def _assignment(compiler: Compiler, call: Call, mode: Mode) -> Code:
    target, value = call.args[0], compiler.compile(call.args[1])
    calls: list[Call] = []
    while isinstance(target, Call) and target.args:
        calls.insert(0, target)
        target = target.args[0]
    if isinstance(target, Character) and len(target) == 1:
        target = Symbol(target.strings()[0])
    if not isinstance(target, Symbol) or not target.name:
        if calls:
            return failing("target of assignment expands to non-language object", call)
        return failing("invalid (do_set) left-hand side to assignment", call)
    if target.name in compiler.forms and not target.name.isalpha():
        return failing(f"rlite cannot redefine `{target.name}`", call, "Write an S3 method for it.")
    if calls:
        run = _replacement(compiler, call, target, [_step(compiler, one) for one in calls], value)
    else:
        run = _to_variable(compiler.machine, target.name, value, call.head == "<<-")
    return compiler.shown(run, mode, visible=False)


def _enclosing(machine: Interpreter, env: Environment, name: str) -> Environment:
    """Where `<<-` assigns."""
    scope = env.parent and env.parent.where(name)
    if scope is None or scope is machine.base_env or scope.label.startswith("package:"):
        return machine.global_env
    return scope


def _to_variable(machine: Interpreter, name: str, value: Code, is_super: bool) -> Code:
    def assign(env: Environment) -> Operand:
        result = env.frame[name] = value(env)
        return result

    def assign_enclosing(env: Environment) -> Operand:
        result = value(env)
        _enclosing(machine, env, name).frame[name] = result
        return result

    return assign_enclosing if is_super else assign


def _step(compiler: Compiler, call: Call) -> _Step:
    if not is_simple_subscript(call):
        return _Step(call, compiler.arguments(call, skip=1), False)
    keys, names = compile_keys(compiler, call), call.arg_names[1:]
    return _Step(call, lambda env: ([key(env) for key in keys], names), True)


def _replacement(
    compiler: Compiler, call: Call, root: Symbol, steps: list[_Step], value: Code
) -> Code:
    machine, name, is_super = compiler.machine, root.name, call.head == "<<-"
    read_root = compiler.compile(root)
    may_be_in_place = all(step.is_subscript for step in steps)

    def replace(env: Environment, new: Operand) -> None:
        scope = _enclosing(machine, env, name) if is_super else env
        outer_call, machine.call = machine.call, call
        try:
            given = [step.gather(env) for step in steps]
            if may_be_in_place and _edit_in_place(scope, name, steps, given, new):
                return
            outer = steps
            if (element := _element_to_edit(scope, name, steps, given[0][0])) is not None:
                outer, new = steps[:1], _replaced(machine, env, element, steps[1:], given[1:], new)
                if _edit_in_place(scope, name, outer, given[:1], new):
                    return
            scope.frame[name] = _replaced(machine, env, box(read_root(scope)), outer, given, new)
        except RError as error:
            raise located(error, call) from error.__cause__
        finally:
            machine.call = outer_call

    def run(env: Environment) -> Operand:
        new = value(env)
        replace(env, new)
        return new

    target = steps[0].call
    is_one_key = len(steps) == 1 and may_be_in_place and len(target.args) == 2
    if is_one_key and target.head == "[" and not is_super and isinstance(target.args[1], Symbol):
        return _with_vector_shortcut(name, target.args[1].name, value, replace)
    return run


def _with_vector_shortcut(
    name: str, key_name: str, value: Code, replace: Callable[[Environment, Operand], None]
) -> Code:
    """`x[i] <- v` for a private double vector and bare numbers, as loops do most."""

    def run(env: Environment) -> Operand:
        new = value(env)
        draft, i = env.frame.get(name), env.frame.get(key_name)
        if type(draft) is Draft and draft.private and type(i) is int and type(new) is float:
            x = draft.value
            if type(x) is Double and "class" not in x.attrs and 0 < i <= len(x.data):
                x.data[i - 1] = new
                return new
        replace(env, new)
        return new

    return run


def _edit_in_place(
    scope: Environment,
    name: str,
    steps: Sequence[_Step],
    given: Sequence[tuple[list[Any], Names]],
    new: Operand,
) -> bool:
    held = scope.frame.get(name)
    if isinstance(held, Binding) and not isinstance(held, Draft):
        held = held.resolve()
    if isinstance(held, Environment) and len(steps) > 1 and steps[0].call.head == "$":
        inner = given[0][0][0].data[0]
        return not held.attrs and _edit_in_place(held, inner, steps[1:], given[1:], new)
    if isinstance(held, Vector) and is_plain(held):
        held = scope.frame[name] = Draft(held)
    draft = held if isinstance(held, Draft) else None
    for step, (keys, _) in zip(steps[:-1], given, strict=False):
        if draft is None or step.call.head == "[" or len(keys) != 1:
            return False
        draft = draft.part(keys[0])
    return draft is not None and draft.store(steps[-1].call.head, given[-1][0], new)


def _element_to_edit(
    scope: Environment, name: str, steps: Sequence[_Step], keys: Sequence[Any]
) -> Value | None:
    """In `names(x[[i]]) <- v` and the like, the one element of a plain list that must be copied."""
    if len(steps) == 1 or not steps[0].is_subscript or steps[0].call.head == "[" or len(keys) != 1:
        return None
    held = scope.frame.get(name)
    if isinstance(held, List):
        held = Draft(held)
    return held.element(keys[0], steps[0].call.head == "[[") if isinstance(held, Draft) else None


def _replaced(
    machine: Interpreter,
    env: Environment,
    whole: Value,
    steps: Sequence[_Step],
    given: Sequence[tuple[list[Argument], Names]],
    new: Operand,
) -> Operand:
    """`whole` with the part that the steps lead to replaced."""
    call, (arguments, names) = steps[0].call, given[0]
    arguments, names = [Promise(_TEMPORARY, env, None, whole), *arguments], ("", *names)
    if len(steps) > 1:
        part = box(_call(machine, env, call, "", arguments, names))
        new = _replaced(machine, env, part, steps[1:], given[1:], new)
    return _call(machine, env, call, "<-", [*arguments, new], (*names, "value"))


def _call(
    machine: Interpreter,
    env: Environment,
    call: Call,
    suffix: str,
    arguments: list[Argument],
    names: Names,
) -> Operand:
    name, scope = call.head, env
    if isinstance(call.function, Call) and call.function.head == "::":
        package, name = (
            part.name if isinstance(part, Symbol) else "" for part in call.function.args
        )
        scope = machine.namespace(package) or machine.empty_env
    function = find_function(scope, name + suffix)
    if function is None:
        raise RError(f'could not find function "{name}{suffix}"')
    shown = Call(name + suffix, [_TEMPORARY, *call.args[1:]], call.arg_names, call.position)
    return invoke(machine, function, shown, env, arguments, names)


FORMS: dict[str, Form] = dict.fromkeys(["<-", "<<-", "="], taking(range(2, 3), _assignment))
