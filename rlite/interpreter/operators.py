"""Compiling operators: Python arithmetic on bare scalars, numpy on vectors, dispatch on objects."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from rlite.errors import RError
from rlite.interpreter.calls import Code, invoke
from rlite.interpreter.compiler import Compiler, Form, located
from rlite.interpreter.machine import Interpreter
from rlite.interpreter.modes import Mode
from rlite.syntax.deparse import deparse_line
from rlite.values import Atomic, Call, Character, Environment, Promise, Symbol, Value
from rlite.values.arithmetic import binary, scalar_power, unary
from rlite.values.attributes import describe
from rlite.values.environments import Argument, Operand, box, unbox
from rlite.values.language import is_dots
from rlite.values.vectors import MAX_INTEGER

_SCALAR: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": scalar_power,
    "%%": operator.mod,
    "%/%": operator.floordiv,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
_NUMBERS = frozenset({float, int})


def _operator(compiler: Compiler, call: Call, mode: Mode) -> Code:
    has_dots = any(map(is_dots, call.args))
    if len(call.args) == 1 and call.head in ("-", "+", "!") and not has_dots:
        return compiler.shown(_unary(compiler, call), mode)
    if len(call.args) == 2 and call.head != "!" and not has_dots:
        form = _binary if call.head in _SCALAR else _logical
        return compiler.shown(form(compiler, call), mode)
    return compiler.call(call)


def _shortcut(expression: Value) -> tuple[str, Operand | None]:
    """Arguments for `dict.get` that give a local variable or a constant without a call."""
    if isinstance(expression, Symbol):
        return expression.name, None
    return "", None if isinstance(expression, Call) else unbox(expression)


def _binary(compiler: Compiler, call: Call) -> Code:
    machine, on_scalars = compiler.machine, _SCALAR[call.head]
    left, right = (compiler.compile(operand) for operand in call.args)
    (left_name, left_constant), (right_name, right_constant) = map(_shortcut, call.args)

    def run(env: Environment) -> Operand:
        x: Any = env.frame.get(left_name, left_constant)
        if type(x) not in _NUMBERS:
            x = left(env)
        y: Any = env.frame.get(right_name, right_constant)
        if type(y) not in _NUMBERS:
            y = right(env)
        if type(x) in _NUMBERS and type(y) in _NUMBERS:
            # NaN, overflow and division by zero all follow the rules for vectors.
            try:
                result: float = on_scalars(x, y)
                if type(result) is float:
                    if result == result:
                        return result
                elif x == x and y == y and -MAX_INTEGER <= result <= MAX_INTEGER:
                    return result
            except (ArithmeticError, ValueError):
                pass
        return _on_values(machine, call, env, box(x), box(y))

    return run


def _logical(compiler: Compiler, call: Call) -> Code:
    machine, is_and = compiler.machine, call.head == "&"
    left, right = (compiler.compile(operand) for operand in call.args)

    def run(env: Environment) -> Operand:
        x, y = left(env), right(env)
        if type(x) is bool and type(y) is bool:
            return x & y if is_and else x | y
        return _on_values(machine, call, env, box(x), box(y))

    return run


def _unary(compiler: Compiler, call: Call) -> Code:
    machine, operand, name = compiler.machine, compiler.compile(call.args[0]), call.head

    def run(env: Environment) -> Operand:
        x: Any = operand(env)
        if name == "!" and type(x) is bool:
            return not x
        if name == "-" and type(x) in _NUMBERS:
            negated: float = -x
            return negated
        return _on_values(machine, call, env, box(x))

    return run


def _on_values(machine: Interpreter, call: Call, env: Environment, *operands: Value) -> Operand:
    outer_call, machine.call = machine.call, call
    try:
        if "class" in operands[0].attrs or "class" in operands[-1].attrs:
            arguments: list[Argument] = [
                Promise(code, env, None, value)
                for code, value in zip(call.args, operands, strict=True)
            ]
            function = machine.library_function(call.head)
            return invoke(machine, function, call, env, arguments, ("",) * len(operands))
        if len(operands) == 1:
            return unbox(unary(call.head, *operands))
        return unbox(binary(call.head, *operands))
    except RError as error:
        if error.position is None and error.message.startswith("non-numeric"):
            error.hint = _name_the_culprit(call, operands) or error.hint
        raise located(error, call) from error.__cause__
    finally:
        machine.call = outer_call


def _name_the_culprit(call: Call, operands: tuple[Value, ...]) -> str:
    for code, value in zip(call.args, operands, strict=True):
        if isinstance(value, Character) or not isinstance(value, Atomic):
            return f"{deparse_line(code)[:60]} is {describe(value)}, not a number."
    return ""


FORMS: dict[str, Form] = dict.fromkeys([*_SCALAR, "&", "|", "!"], _operator)
