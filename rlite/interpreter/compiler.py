"""R code compiled to Python closures, each of which takes an environment and gives a value.

Syntax (control flow, operators, subscripts and assignment) is compiled by the forms in the
neighbouring modules. Everything else is a constant, a variable, or a call with lazy arguments.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, TypeAlias

from rlite.errors import RError
from rlite.interpreter import hints
from rlite.interpreter.calls import Code, Names, invoke
from rlite.interpreter.drafts import Draft
from rlite.interpreter.machine import find_function
from rlite.interpreter.modes import Mode
from rlite.values import MISSING, Call, Closure, Environment, Function, Promise, Symbol, Value
from rlite.values.attributes import describe
from rlite.values.environments import Argument, Binding, DotsBinding, Operand, box, unbox
from rlite.values.language import is_dots

if TYPE_CHECKING:
    from rlite.interpreter.machine import Interpreter

Form: TypeAlias = Callable[["Compiler", Call, Mode], Code]
Gather: TypeAlias = Callable[[Environment], tuple[list[Argument], Names]]

# These only measure their argument, so a vector that is being filled in place stays private.
_MEASURES = frozenset({"length", "nrow", "ncol", "NROW"})


class Compiler:
    def __init__(self, machine: Interpreter, forms: Mapping[str, Form]) -> None:
        self.machine = machine
        self.forms = forms

    def evaluate(self, expression: Value, env: Environment) -> Value:
        """The value of code. `machine.visible` then says whether it would print."""
        return box(self.compile(expression, Mode.SHOWN)(env))

    def function_body(self, expression: Value) -> Code:
        return self.compile(expression, Mode.RETURNED)

    def argument(self, expression: Value) -> Code:
        return self.compile(expression, Mode.USED if isinstance(expression, Symbol) else Mode.SHOWN)

    def compile(self, expression: Value, mode: Mode = Mode.USED) -> Code:
        if isinstance(expression, Symbol):
            return self.shown(self._variable(expression), mode)
        if not isinstance(expression, Call) or ".Environment" in expression.attrs:
            constant = unbox(expression)
            return self.shown(lambda _: constant, mode)
        if expression.compiled is None:
            expression.compiled = {}
        key = (self, mode)
        code: Code | None = expression.compiled.get(key)
        if code is None:
            form = self.forms.get(expression.head, Compiler.call)
            code = expression.compiled[key] = form(self, expression, mode)
        return code

    def shown(self, code: Code, mode: Mode, visible: bool = True) -> Code:
        """Code that also sets the visibility of its value, where anyone could tell."""
        if mode is Mode.USED:
            return code
        machine = self.machine

        def run(env: Environment) -> Operand:
            value = code(env)
            machine.visible = visible
            return value

        return run

    def call(self, call: Call, mode: Mode = Mode.USED) -> Code:
        """An ordinary call: find the function, and hand it promises."""
        machine, name = self.machine, call.head
        callee = None if name else self.compile(call.function)
        gather = self.arguments(call)
        measures = name in _MEASURES and call.arg_names == ("",) and not is_dots(call.args[0])

        def run(env: Environment) -> Operand:
            try:
                function = find_function(env, name) if callee is None else callee(env)
                if not isinstance(function, Function):
                    raise self._not_a_function(call, function, env)
                arguments, names = gather(env)
                if measures and arguments and not isinstance(function, Closure):
                    _peek_at_draft(arguments[0])
                return invoke(machine, function, call, env, arguments, names)
            except RError as error:
                raise located(error, call) from error.__cause__

        return run

    def arguments(self, call: Call, skip: int = 0) -> Gather:
        """Code that gives the arguments of a call, with `...` spliced in, and their names."""
        pairs = call.arguments()[skip:]
        takes_empty = call.head.startswith("[") or call.head in ("alist", "switch", "quote")
        if pairs and pairs[-1] == ("", MISSING) and not takes_empty:
            pairs.pop()
        names = tuple(name for name, _ in pairs)
        parts = [self._argument_part(expression) for _, expression in pairs]

        def gather(env: Environment) -> tuple[list[Argument], Names]:
            arguments: list[Argument] = []
            for expression, code, constant in parts:
                arguments.append(constant if code is None else Promise(expression, env, code))
            return arguments, names

        def gather_with_dots(env: Environment) -> tuple[list[Argument], Names]:
            arguments: list[Argument] = []
            all_names: Names = ()
            for argument, name, (_, expression) in zip(*gather(env), pairs, strict=True):
                dots = dots_in(env) if is_dots(expression) else DotsBinding([argument], (name,))
                arguments += dots.arguments
                all_names += dots.names
            return arguments, all_names

        return gather_with_dots if any(is_dots(code) for _, code in pairs) else gather

    def _argument_part(self, expression: Value) -> tuple[Value, Code | None, Operand]:
        if expression is MISSING or not isinstance(expression, Call | Symbol):
            return expression, None, unbox(expression)
        return expression, self.argument(expression), MISSING

    def _variable(self, symbol: Symbol) -> Code:
        name = symbol.name
        if name.startswith("..") and name[2:].isdigit():
            return lambda env: dots_element(env, int(name[2:]))

        def read(env: Environment) -> Operand:
            scope: Environment | None = env
            while scope is not None:
                held: Operand | Binding | None = scope.frame.get(name)
                if held is not None:
                    return held.resolve() if isinstance(held, Binding) else held
                scope = scope.parent
            raise self.not_found(symbol, env)

        return read

    def not_found(self, symbol: Symbol, env: Environment) -> RError:
        name = symbol.name
        if not name:
            return RError("argument is missing, with no default")
        hint = hints.unknown_variable(self.machine, name, env)
        error = RError(f"object '{name}' not found", hint, symbol.position)
        error.call = self.machine.frames[-1].call if self.machine.frames else MISSING
        return error

    def _not_a_function(self, call: Call, found: Operand | None, env: Environment) -> RError:
        if found is not None:
            hint = f"This is {describe(box(found))}. Is a * missing before the bracket?"
            return RError("attempt to apply non-function", hint)
        hint = hints.unknown_function(self.machine, call.head, env)
        error = RError(f'could not find function "{call.head}"', hint)
        error.call = MISSING
        return error


def located(error: RError, call: Call) -> RError:
    """An error with the call and the place that it came from, unless it has closer ones."""
    if error.call is None:
        error.call = call
    if error.position is None:
        error.position = call.position
    return error.with_traceback(None)


def failing(message: str, call: Call, hint: str = "") -> Code:
    """Code for something that is an error only if it runs: it may be quoted, or never reached."""

    def fail(_: Environment) -> Operand:
        raise located(RError(message, hint), call)

    return fail


def dots_in(env: Environment) -> DotsBinding:
    scope = env.where("...")
    dots = None if scope is None else scope.frame["..."]
    if not isinstance(dots, DotsBinding):
        raise RError("'...' used in an incorrect context")
    return dots


def dots_element(env: Environment, number: int) -> Operand:
    arguments = dots_in(env).arguments
    if not 1 <= number <= len(arguments):
        raise RError(f"the ... list contains fewer than {number} elements")
    argument = arguments[number - 1]
    return argument.resolve() if isinstance(argument, Promise) else argument


def _peek_at_draft(argument: Argument) -> None:
    """Let a built-in that only measures a variable see its draft, which then stays private."""
    if isinstance(argument, Promise) and isinstance(argument.expression, Symbol):
        held = argument.env.frame.get(argument.expression.name)
        if isinstance(held, Draft):
            argument.value = held.value
