"""Built-in functions: Python functions whose annotated signature is their whole declaration.

docs/builtins.md explains how to write one.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeVar, get_type_hints

from rlite.errors import InternalError, RError, caution, did_you_mean, system_failure
from rlite.interpreter import hints
from rlite.interpreter.calls import Names, Native, find_method, invoke, out_of_memory
from rlite.interpreter.context import Context
from rlite.interpreter.generics import subject_position
from rlite.interpreter.machine import Dispatch, Interpreter, named_function
from rlite.interpreter.matching import match_arguments, unused_arguments
from rlite.interpreter.parameters import (
    Converter,
    Dots,
    LazyDots,
    Unsupported,
    WrongKindError,
    alternatives,
    converter_for,
)
from rlite.syntax.deparse import deparse_line
from rlite.values import (
    MISSING,
    NULL,
    Attributes,
    Call,
    Character,
    Environment,
    Function,
    Promise,
    Symbol,
    Value,
)
from rlite.values.attributes import describe
from rlite.values.conversion import to_r
from rlite.values.environments import (
    Argument,
    MissingArgument,
    Operand,
    box,
    expression_of,
    value_of,
)
from rlite.values.language import is_dots
from rlite.values.vectors import MAX_INTEGER, NO_ATTRIBUTES

F = TypeVar("F", bound=Callable[..., object])

REQUIRED = object()


class Parameter(NamedTuple):
    python_name: str
    annotation: Any
    # The Python default, or REQUIRED.
    default: object

    @property
    def is_supported(self) -> bool:
        return bool(self.annotation != Unsupported)


class Plan(NamedTuple):
    """How to call a built-in on arguments with given names."""

    name: str
    formals: list[str]
    positions: dict[str, int]
    # Each parameter with its argument's position and its converter; `None` leaves it unevaluated.
    steps: list[tuple[str, int, Converter | None]]
    function_parameters: list[str]
    dots: Parameter | None
    rest: list[int]
    rest_names: Names


def builtin(
    name: str,
    *,
    method: str = "",
    generic: bool = False,
    group: str = "",
    visible: bool | None = True,
    snake_case: Collection[str] = (),
    scalar: Callable[[float], float] | None = None,
) -> Callable[[F], F]:
    """Declare a Python function as the R function `name`, or as its method for a class."""

    def declare(function: F) -> F:
        declared = Builtin(function, name, method, generic, group, visible, snake_case, scalar)
        vars(function).setdefault("builtins", []).append(declared)
        return function

    return declare


def as_builtin(function: Callable[..., object]) -> Builtin:
    """A Python function as an R function without a name, for a built-in to return."""
    return Builtin(function, function.__name__, "", False, "", True, (), None)


class Builtin(Native):
    def __init__(
        self,
        function: Callable[..., object],
        generic_name: str,
        method: str,
        generic: bool,
        group: str,
        visible: bool | None,
        snake_case: Collection[str],
        scalar: Callable[[float], float] | None,
    ) -> None:
        self.function = function
        self.generic_name = generic_name
        self.method = method
        self.name = f"{generic_name}.{method}" if method else generic_name
        self.dispatches = (generic or bool(group)) and not method
        self.group = group
        self.visible = visible
        self.snake_case = snake_case
        self.scalar = scalar
        self.attrs = NO_ATTRIBUTES
        self._plans: dict[Names, Plan] = {}

    def with_attrs(self, attrs: Attributes) -> Self:
        marked = copy.copy(self)
        marked.attrs = attrs
        return marked

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """The parameters by their R names, in order. Annotations are read only on first use."""
        function, code = self.function, self.function.__code__
        hints = get_type_hints(function, include_extras=True)
        python_names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        positional = reversed(python_names[: code.co_argcount])
        defaults = dict(zip(positional, reversed(function.__defaults__ or ()), strict=False))
        defaults.update(function.__kwdefaults__ or {})
        return {
            self._r_name(name, hints[name]): Parameter(
                name, hints[name], defaults.get(name, REQUIRED)
            )
            for name in python_names
            if hints[name] is not Context
        }

    @cached_property
    def _takes_context(self) -> bool:
        return self.function.__code__.co_varnames[:1] == ("ctx",)

    def formals(self) -> dict[str, Value]:
        plain = Value | float | int | str | None
        return {
            name: to_r(parameter.default) if isinstance(parameter.default, plain) else MISSING
            for name, parameter in self.parameters.items()
        }

    def invoke(
        self,
        machine: Interpreter,
        call: Call,
        env: Environment,
        arguments: Sequence[Argument],
        names: Names,
        dispatch: Dispatch | None = None,
    ) -> Operand:
        if self.scalar is not None and names == ("",):
            answer = _on_scalar(self.scalar, arguments[0])
            if answer is not None:
                machine.visible = True
                return answer
        may_dispatch = self.dispatches and dispatch is None and arguments
        if may_dispatch and (found := self._find_method(env, arguments, names)):
            return invoke(machine, found[0], call, env, arguments, names, found[1])
        plan = self._plans.get(names) or self._plan(names)
        if plan.rest and plan.dots is None:
            _refuse_unused(machine, plan, call, arguments, names)
        given = self._convert(plan, env, arguments)
        if self._takes_context:
            given["ctx"] = Context(machine, call, env, arguments, names, dispatch, plan)
        outer_call = machine.call
        if call.position is not None:
            machine.call = call
        machine.visible = True
        try:
            result = self.function(**given)
            if type(result) is not float and type(result) is not bool:
                is_integer = type(result) is int and abs(result) <= MAX_INTEGER
                result = result if is_integer or isinstance(result, Value) else to_r(result)
        except (RError, RecursionError, BrokenPipeError):
            raise
        except Exception as failure:
            raise self._explain(failure, given) from failure
        finally:
            machine.call = outer_call
        if self.visible is not None:
            machine.visible = self.visible
        return result  # type: ignore[return-value]

    def _r_name(self, python_name: str, annotation: object) -> str:
        if annotation is Dots or annotation is LazyDots:
            return "..."
        if python_name in self.snake_case:
            return "." + python_name[1:] if python_name.startswith("_") else python_name
        return python_name.removesuffix("_").replace("_", ".")

    def _find_method(
        self, env: Environment, arguments: Sequence[Argument], names: Names
    ) -> tuple[Function, Dispatch] | None:
        """An internal generic looks only at a class attribute; an operator at both operands'."""
        first = subject_position(next(iter(self.parameters), ""), names) if names[0] else 0
        for argument in arguments[:2] if self.group == "Ops" else (arguments[first],):
            subject = argument.resolve() if type(argument) is Promise else argument
            if not isinstance(subject, Value) or "class" not in subject.attrs:
                continue
            if found := find_method(env, self.name, subject.classes, self.group):
                return found
        return None

    def _plan(self, names: Names) -> Plan:
        parameters, formals = self.parameters, list(self.parameters)
        match = match_arguments(formals, names)
        steps: list[tuple[str, int, Converter | None]] = []
        function_parameters = []
        for formal, parameter in parameters.items():
            if formal not in match.given:
                if parameter.default is REQUIRED and formal != "...":
                    raise _missing(formal)
                continue
            kinds = alternatives(parameter.annotation)
            convert: Converter | None = None
            if not parameter.is_supported:
                convert = _refuser(f"rlite's {self.generic_name}() lacks the argument '{formal}'")
            elif Function in kinds and set(kinds) <= {Function, type(None)}:
                convert = converter_for(parameter.annotation | str)
                function_parameters.append(parameter.python_name)
            elif Promise not in kinds:
                convert = converter_for(parameter.annotation)
            steps.append((parameter.python_name, match.given[formal], convert))
        positions = {name: at for name, at, _ in steps}
        rest_names = tuple(names[at] for at in match.rest)
        plan = self._plans[names] = Plan(
            self.generic_name,
            formals,
            positions,
            steps,
            function_parameters,
            parameters.get("..."),
            match.rest,
            rest_names,
        )
        return plan

    def _convert(
        self, plan: Plan, env: Environment, arguments: Sequence[Argument]
    ) -> dict[str, Any]:
        given: dict[str, Any] = {}
        for name, at, convert in plan.steps:
            argument = arguments[at]
            if argument is MISSING:
                continue
            if convert is None:
                given[name] = _as_promise(argument, env)
                continue
            try:
                operand = argument.resolve() if isinstance(argument, Promise) else argument
            except RError:
                if not _is_missing_argument(argument):
                    raise
                continue
            try:
                given[name] = convert(operand)
            except WrongKindError as refusal:
                raise self._wrong_kind(name, argument, refusal.expected) from None
            if given[name] is None:
                _caution_if_no_column(self._formal(name), argument)
        for name in plan.function_parameters:
            if isinstance(given.get(name), str):
                given[name] = named_function(env, given[name])
        if plan.dots is not None:
            rest = [arguments[at] for at in plan.rest]
            if plan.dots.annotation is LazyDots:
                dots: object = LazyDots([_as_promise(one, env) for one in rest], plan.rest_names)
            elif MISSING in rest:
                raise RError(f"argument {plan.rest[rest.index(MISSING)] + 1} is empty")
            else:
                dots = Dots([value_of(one) for one in rest], plan.rest_names, rest)
            given[plan.dots.python_name] = dots
        return given

    def _formal(self, python_name: str) -> str:
        return next(f for f, p in self.parameters.items() if p.python_name == python_name)

    def _wrong_kind(self, python_name: str, argument: Argument, expected: str) -> RError:
        formal = self._formal(python_name)
        value, code = value_of(argument), expression_of(argument)
        is_word = isinstance(value, Character) and len(value) == 1
        what = deparse_line(value.bare()) if is_word else describe(value)
        subject = deparse_line(code)[:60] if isinstance(code, Call | Symbol) else "It"
        hint = f"{subject} is {what}."
        if value is NULL and isinstance(code, Call) and code.head == "$":
            hint += " Is that the column's exact name?"
        if expected.startswith("one of"):
            return RError(f"'arg' should be {expected}", f"'{formal}' was given {what}.")
        if self.group == "Math" and expected == "numeric":
            return RError("non-numeric argument to mathematical function", hint)
        return RError(f"'{formal}' must be {expected}", hint)

    def _explain(self, failure: Exception, given: dict[str, Any]) -> RError:
        for formal, parameter in self.parameters.items():
            if parameter.default is REQUIRED and parameter.python_name not in given:
                return _missing(formal)
        if isinstance(failure, MemoryError):
            return out_of_memory()
        if isinstance(failure, OSError):
            return system_failure(failure)
        return InternalError(
            f"{self.generic_name}() cannot work with these arguments",
            f"The cause, which rlite should have explained better: {failure}",
        )


def _on_scalar(function: Callable[[float], float], argument: Argument) -> float | None:
    """The answer for one bare double, or `None` if the built-in itself must be asked."""
    number = argument.resolve() if isinstance(argument, Promise) else argument
    if type(number) is not float or number != number:
        return None
    try:
        return float(function(number))
    except (ValueError, OverflowError):
        return None


def _refuse_unused(
    machine: Interpreter, plan: Plan, call: Call, arguments: Sequence[Argument], names: Names
) -> None:
    """An error, unless a function only passed on a `...` that may be meant for something else."""
    error = unused_arguments(plan.formals, plan.rest, arguments, names)
    error.hint = hints.borrowed_argument(plan.name, plan.rest_names[0]) or error.hint
    passes_dots = any(map(is_dots, call.args))
    if not passes_dots or any(name and name in call.arg_names for name in plan.rest_names):
        raise error
    machine.call = call
    caution(error.message, error.hint)


def _caution_if_no_column(parameter: str, argument: Argument) -> None:
    """A misspelt `d$column` is NULL, which an optional parameter takes for no argument at all."""
    code = expression_of(argument)
    if not isinstance(argument, Promise) or not isinstance(code, Call) or code.head != "$":
        return
    owner, column = code.args
    frame = argument.env.find(owner.name) if isinstance(owner, Symbol) else None
    if frame is not None and frame.inherits("data.frame") and isinstance(column, Symbol):
        nearest = did_you_mean(column.name, frame.name_list())
        caution(
            f"{deparse_line(code)} is NULL, so '{parameter}' counts as not given",
            f"There is no column of that name. {nearest}".strip(),
        )


def _missing(formal: str) -> RError:
    return RError(f'argument "{formal}" is missing, with no default')


def _refuser(message: str) -> Converter:
    def refuse(_: Operand) -> None:
        raise RError(message, "R has it, but rlite does not, and never ignores an argument.")

    return refuse


def _as_promise(argument: Argument, env: Environment) -> Promise:
    if isinstance(argument, Promise):
        return argument
    return Promise(box(argument), env, None, argument)


def _is_missing_argument(argument: Argument) -> bool:
    """Whether an argument only passes on a formal that the calling function was not given."""
    while isinstance(argument, Promise) and isinstance(argument.expression, Symbol):
        argument = argument.env.frame.get(argument.expression.name, NULL)
    return isinstance(argument, MissingArgument)
