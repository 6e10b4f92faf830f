"""Compiling `x[...]`, `x[[...]]` and `x$name`.

Plain vectors skip dispatch, and reading part of a draft does not end its privacy.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from rlite.errors import RError
from rlite.interpreter.calls import Code, find_method, invoke
from rlite.interpreter.compiler import Compiler, Form, failing, located
from rlite.interpreter.drafts import Draft, cell_offset
from rlite.interpreter.machine import Interpreter
from rlite.interpreter.modes import Mode
from rlite.values import (
    MISSING,
    Atomic,
    Call,
    Character,
    Double,
    Environment,
    List,
    Promise,
    Symbol,
    Value,
)
from rlite.values.coercion import as_character
from rlite.values.environments import Argument, MissingArgument, Operand, box, unbox
from rlite.values.frames import height
from rlite.values.indexing import element, member, subset
from rlite.values.language import is_dots

Peek: TypeAlias = Callable[[Environment], Operand | Draft]

SUBSCRIPTS = ("[", "[[", "$")


def is_simple_subscript(expression: Value) -> bool:
    """Whether code is a subscript with a fixed number of unnamed keys."""
    if not isinstance(expression, Call) or expression.head not in SUBSCRIPTS:
        return False
    args = expression.args
    if expression.head == "$":
        return len(args) == 2 and isinstance(args[1], Symbol | Character) and len(args[1]) == 1
    has_dots = any(map(is_dots, args))
    return len(args) > 1 and not has_dots and not any(expression.arg_names)


def compile_keys(compiler: Compiler, call: Call) -> list[Code]:
    """Code for each key of a simple subscript. An empty one gives `MISSING`."""
    if call.head == "$":
        name = as_character(call.args[1])
        return [lambda _: name]
    return [_key(compiler, expression) for expression in call.args[1:]]


def _key(compiler: Compiler, expression: Value) -> Code:
    if expression is MISSING:
        return lambda _: MISSING
    code = compiler.compile(expression)
    if not isinstance(expression, Symbol):
        return code
    name = expression.name

    def run(env: Environment) -> Operand:
        held = env.frame.get(name)
        if type(held) is int:
            return held
        return MISSING if isinstance(held, MissingArgument) else code(env)

    return run


def _subscript(compiler: Compiler, call: Call, mode: Mode) -> Code:
    if not is_simple_subscript(call):
        if call.head == "$":
            return failing("invalid subscript type 'language'", call)
        return compiler.call(call)
    peek = _peek_subscript(compiler, call)

    def run(env: Environment) -> Operand:
        part = peek(env)
        return part.resolve() if isinstance(part, Draft) else part

    if call.head == "[" and len(call.args) == 2:
        return compiler.shown(_with_vector_shortcut(call, run), mode)
    return compiler.shown(run, mode)


def _with_vector_shortcut(call: Call, general: Code) -> Code:
    """`x[i]` on local variables, a plain double vector and a whole number, as loops do most."""
    container, key = call.args
    if not isinstance(container, Symbol) or not isinstance(key, Symbol):
        return general
    container_name, key_name = container.name, key.name

    def run(env: Environment) -> Operand:
        x, i = env.frame.get(container_name), env.frame.get(key_name)
        if type(x) is Draft or type(x) is Promise:
            x = x.value
        if type(x) is Double and type(i) is int and not x.attrs and 0 < i <= len(x.data):
            number: float = x.data.item(i - 1)
            return number
        return general(env)

    return run


def _peek(compiler: Compiler, expression: Value) -> Peek:
    """Like the code for an expression, but a draft comes back as it is."""
    if isinstance(expression, Call) and is_simple_subscript(expression):
        return _peek_subscript(compiler, expression)
    code = compiler.compile(expression)
    if not isinstance(expression, Symbol):
        return code
    name = expression.name

    def run(env: Environment) -> Operand | Draft:
        scope = env if name in env.frame else env.where(name)
        held = None if scope is None else scope.frame[name]
        return held if isinstance(held, Draft) else code(env)

    return run


def _peek_subscript(compiler: Compiler, call: Call) -> Peek:
    machine, operator = compiler.machine, call.head
    container, key_codes = _peek(compiler, call.args[0]), compile_keys(compiler, call)

    def run(env: Environment) -> Operand | Draft:
        whole = container(env)
        try:
            keys = [code(env) for code in key_codes]
            if isinstance(whole, Draft):
                part = _part_of_draft(whole, operator, keys)
                if part is not None:
                    return part
                whole = whole.resolve()
            x = box(whole)
            if "class" in x.attrs and (operator != "$" or find_method(env, "$", x.classes)):
                return _dispatch(machine, call, env, x, keys)
            if isinstance(x, Environment) and operator == "$":
                held = x.frame.get(_name_in(keys))
                if isinstance(held, Draft):
                    return held
            return _part_of_plain(x, operator, keys)
        except RError as error:
            raise located(error, call) from error.__cause__

    return run


def _part_of_plain(x: Value, operator: str, keys: Sequence[Operand]) -> Operand:
    if operator == "$":
        return member(x, _name_in(keys))
    is_bare = not x.attrs or not (x.classes or (operator == "[" and _keeps_a_label(x, len(keys))))
    if isinstance(x, Atomic) and is_bare and (at := cell_offset(x, keys)) >= 0:
        number: float = x.data.item(at)
        return number if isinstance(x, Double) else unbox(x.at(at))
    indices = [box(key) for key in keys]
    return subset(x, indices) if operator == "[" else element(x, indices)


def _name_in(keys: Sequence[Any]) -> str:
    """The name after `$`, which `compile_keys` has made one string."""
    name: str = keys[0].data[0]
    return name


def _keeps_a_label(x: Value, keys: int) -> bool:
    """Whether one cell of `x` has a name. From an array it has one if only one dimension does."""
    if keys == 1:
        return x.names is not None
    return len(x.dimnames) - x.dimnames.count(None) == 1


def _part_of_draft(draft: Draft, operator: str, keys: Sequence[Operand]) -> Operand | Draft | None:
    """A part that shares nothing with the draft, or is a draft itself; else `None`."""
    x = draft.value
    if isinstance(x, Atomic):
        return None if keys == [MISSING] else _part_of_plain(x, operator, keys)
    assert isinstance(x, List)
    if len(keys) == 1 and operator != "[" and 0 <= (at := draft.position(keys[0])) < len(x):
        return draft.parts.get(at) or x.at(at)
    if len(keys) == 2 and x.classes == ["data.frame"]:
        row, at = keys[0], draft.position(keys[1])
        if 0 <= at < len(x) and isinstance(row, int | float) and 1 <= row < height(x) + 1:
            column = x.at(at)
            if isinstance(column, Atomic) and not column.attrs and not isinstance(row, bool):
                return _part_of_plain(column, "[", [row])
    return None


def _dispatch(
    machine: Interpreter, call: Call, env: Environment, x: Value, keys: Sequence[Operand]
) -> Operand:
    arguments: list[Argument] = [Promise(call.args[0], env, None, x), *keys]
    return invoke(
        machine, machine.library_function(call.head), call, env, arguments, call.arg_names
    )


FORMS: dict[str, Form] = dict.fromkeys(SUBSCRIPTS, _subscript)
