"""Compiling control flow, functions, formulas and `::`."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain, count
from typing import Any, TypeGuard

from numpy.typing import NDArray

from rlite.errors import RError, did_you_mean
from rlite.interpreter.calls import Code, Jump, Return, Routine
from rlite.interpreter.compiler import Compiler, Form, failing, located
from rlite.interpreter.modes import Mode
from rlite.interpreter.scalar_loops import ScalarLoop
from rlite.values import (
    NULL,
    Atomic,
    Call,
    Character,
    Closure,
    Double,
    Environment,
    Integer,
    List,
    Logical,
    Symbol,
    Value,
    Vector,
)
from rlite.values.attributes import describe
from rlite.values.coercion import as_character, as_logical
from rlite.values.environments import Operand, box, unbox
from rlite.values.factors import is_factor
from rlite.values.vectors import MAX_INTEGER

_FORMULA = Character.of("formula")
_CHUNK = 4096
# From this many steps, translating a loop whole takes less time than it saves.
_LONG_LOOP = 200
_HUGE_LOOP = 100_000


class Break(Jump):
    pass


class Next(Jump):
    pass


def _block(compiler: Compiler, call: Call, mode: Mode) -> Code:
    last = compiler.compile(call.args[-1] if call.args else NULL, mode)
    leading = [compiler.compile(statement) for statement in call.args[:-1]]

    def run(env: Environment) -> Operand:
        for statement in leading:
            statement(env)
        return last(env)

    return run if leading else last


def _parentheses(compiler: Compiler, call: Call, mode: Mode) -> Code:
    return compiler.shown(compiler.compile(call.args[0]), mode)


def _if(compiler: Compiler, call: Call, mode: Mode) -> Code:
    condition, yes = compiler.compile(call.args[0]), compiler.compile(call.args[1], mode)
    no = (
        compiler.compile(call.args[2], mode)
        if len(call.args) > 2
        else compiler.shown(lambda _: NULL, mode, visible=False)
    )

    def run(env: Environment) -> Operand:
        test = condition(env)
        if test is True or (test is not False and _holds(box(test), call)):
            return yes(env)
        return no(env)

    return run


def _holds(test: Value, call: Call) -> bool:
    """The condition of an `if` or a `while`."""
    flags = as_logical(test).tolist() if isinstance(test, Atomic) and len(test) == 1 else [None]
    if flags[0] is not None:
        return bool(flags[0])
    if len(test) > 1:
        hint = f"It has {len(test)} elements. Use any(), all() or ifelse()."
        error = RError("the condition has length > 1", hint)
    elif not len(test):
        error = RError("argument is of length zero", f"The condition is {describe(test)}.")
    elif isinstance(test, Logical):
        error = RError("missing value where TRUE/FALSE needed", "The condition is NA.")
    else:
        error = RError("argument is not interpretable as logical")
    raise located(error, call)


def _for(compiler: Compiler, call: Call, mode: Mode) -> Code:
    variable, body = call.args[0], compiler.compile(call.args[2])
    if not isinstance(variable, Symbol):
        return failing("non-symbol loop variable", call)
    name, sequence = variable.name, compiler.compile(call.args[1])

    at_once, ends = ScalarLoop(call), _plain_ends(compiler, call.args[1])

    def steps(env: Environment, elements: Iterable[Operand]) -> None:
        for element in elements:
            env.frame[name] = element
            try:
                body(env)
            except Next:
                continue

    def many_steps(env: Environment, numbers: NDArray[Any] | range) -> None:
        # The first step forces the promises that the others will read.
        steps(env, _numbers(numbers[:1]))
        if not at_once.finish(env, len(numbers), _numbers(numbers[1:])):
            steps(env, _numbers(numbers[1:]))

    def run(env: Environment) -> Operand:
        over = _huge_range(ends, env) or box(sequence(env))
        try:
            if isinstance(over, range):
                many_steps(env, over)
            elif len(over) < _LONG_LOOP or not _is_bare_numbers(over):
                steps(env, _iterate(over, call))
            else:
                many_steps(env, over.data)
        except Break:
            pass
        return NULL

    return compiler.shown(run, mode, visible=False)


def _plain_ends(compiler: Compiler, sequence: Value) -> list[Code]:
    """Code for the ends of `a:b`, if evaluating them twice does no harm."""
    if not isinstance(sequence, Call) or sequence.head != ":" or len(sequence.args) != 2:
        return []
    is_plain = all(isinstance(end, Symbol | Atomic) for end in sequence.args)
    return [compiler.compile(end) for end in sequence.args] if is_plain else []


def _huge_range(ends: list[Code], env: Environment) -> range | None:
    """A sequence such as `1:1e9`, which would take gigabytes and seconds to write out."""
    if not ends:
        return None
    first, last = (unbox(box(end(env))) for end in ends)
    if not isinstance(first, int | float) or not isinstance(last, int | float):
        return None
    is_huge = 0 <= first < last - _HUGE_LOOP and first % 1 == 0 and last <= MAX_INTEGER
    if not is_huge or isinstance(env.find(":"), Closure):
        return None
    return range(int(first), int(last + 1e-10) + 1)


def _is_bare_numbers(sequence: Value) -> TypeGuard[Atomic]:
    """Whether each element of a vector can be a bare scalar."""
    if isinstance(sequence, Integer):
        return not sequence.inherits("factor") and not sequence.has_na()
    return isinstance(sequence, Double)


def _numbers(data: NDArray[Any] | range) -> Iterable[Operand]:
    if isinstance(data, range):
        return data
    chunks = (data[start : start + _CHUNK].tolist() for start in range(0, len(data), _CHUNK))
    return chain.from_iterable(chunks)


def _iterate(sequence: Value, call: Call) -> Iterable[Operand]:
    if _is_bare_numbers(sequence):
        return _numbers(sequence.data)
    if is_factor(sequence):
        sequence = as_character(sequence)
    if isinstance(sequence, Vector):
        return map(sequence.at, range(len(sequence)))
    if sequence is NULL:
        return ()
    raise located(RError("invalid for() loop sequence", f"It is {describe(sequence)}."), call)


def _while(compiler: Compiler, call: Call, mode: Mode) -> Code:
    condition = compiler.compile(call.args[0] if call.head == "while" else box(True))
    body, at_once = compiler.compile(call.args[-1]), ScalarLoop(call)

    def run(env: Environment) -> Operand:
        for step in count():
            if step == _LONG_LOOP and at_once.finish(env, _LONG_LOOP**2):
                break
            test = condition(env)
            if test is False or (test is not True and not _holds(box(test), call)):
                break
            try:
                body(env)
            except Next:
                continue
            except Break:
                break
        return NULL

    return compiler.shown(run, mode, visible=False)


def _loop_jump(_: Compiler, call: Call, __: Mode) -> Code:
    jump = Break if call.head == "break" else Next

    def run(_: Environment) -> Operand:
        raise jump

    return run


def _return(compiler: Compiler, call: Call, mode: Mode) -> Code:
    if len(call.args) > 1:
        return failing("multi-argument returns are not permitted", call, "Return a list().")
    expression = call.args[0] if call.args else NULL
    if mode is Mode.RETURNED:
        return compiler.compile(expression, mode)
    value = compiler.compile(expression, Mode.SHOWN)

    def run(env: Environment) -> Operand:
        raise Return(env, value(env))

    return run


def _short_circuit(compiler: Compiler, call: Call, mode: Mode) -> Code:
    """`&&` and `||`."""
    left, right = (compiler.compile(operand) for operand in call.args)
    decisive = call.head == "||"

    def truth(operand: Operand, side: str) -> bool | None:
        value = box(operand)
        if not isinstance(value, Atomic) or isinstance(value, Character) or not len(value):
            is_empty = isinstance(value, Atomic) and not len(value)
            problem = "of length 0" if is_empty else f"type in 'x {call.head} y'"
            raise located(RError(f"invalid '{side}' {problem}", f"It is {describe(value)}."), call)
        if len(value) > 1:
            hint = f"Use {call.head[0]} to work element by element."
            raise located(
                RError(f"'length = {len(value)}' in coercion to 'logical(1)'", hint), call
            )
        flag: bool | None = as_logical(value).tolist()[0]
        return flag

    def run(env: Environment) -> Operand:
        operand = left(env)
        first = operand if type(operand) is bool else truth(operand, "x")
        if first is decisive:
            return decisive
        operand = right(env)
        second = operand if type(operand) is bool else truth(operand, "y")
        if second is None or (first is None and second is not decisive):
            return Logical.missing(1)
        return second

    return compiler.shown(run, mode)


def _function(compiler: Compiler, call: Call, mode: Mode) -> Code:
    formals, body = call.args[:2]
    defaults = dict(formals.pairs()) if isinstance(formals, List) else {}
    routine = Routine(compiler.machine, defaults, body)

    def run(env: Environment) -> Operand:
        closure = Closure(defaults, body, env)
        closure.compiled = routine
        return closure

    return compiler.shown(run, mode)


def _formula(compiler: Compiler, call: Call, mode: Mode) -> Code:
    return compiler.shown(lambda env: as_formula(call, env), mode)


def as_formula(call: Call, env: Environment) -> Call:
    return call.with_attrs({"class": _FORMULA, ".Environment": env})


def _namespace(compiler: Compiler, call: Call, mode: Mode) -> Code:
    if not all(isinstance(part, Symbol | Character) and len(part) == 1 for part in call.args):
        return failing("bad namespace name", call)
    package, name = (as_character(part).strings()[0] for part in call.args)

    def run(_: Environment) -> Operand:
        namespace = compiler.machine.namespace(package)
        if namespace is None:
            hint = f"rlite lacks the package {package}."
            raise located(RError(f"there is no package called ‘{package}’", hint), call)
        value = namespace.get(name)
        if value is None:
            hint = did_you_mean(name, namespace.frame) or "R may have it, but rlite does not."
            message = f"'{name}' is not an exported object from 'namespace:{package}'"
            raise located(RError(message, hint), call)
        return value

    return compiler.shown(run, mode)


def taking(counts: range, form: Form) -> Form:
    """A form that first checks how many arguments it has, since `call()` can build any number."""

    def checked(compiler: Compiler, call: Call, mode: Mode) -> Code:
        if len(call.args) not in counts:
            return failing(f"{len(call.args)} arguments passed to '{call.head}'", call)
        return form(compiler, call, mode)

    return checked


FORMS: dict[str, Form] = {
    "{": _block,
    "(": taking(range(1, 2), _parentheses),
    "if": taking(range(2, 4), _if),
    "for": taking(range(3, 4), _for),
    "while": taking(range(2, 3), _while),
    "repeat": taking(range(1, 2), _while),
    "break": _loop_jump,
    "next": _loop_jump,
    "return": _return,
    "&&": taking(range(2, 3), _short_circuit),
    "||": taking(range(2, 3), _short_circuit),
    "function": taking(range(2, 4), _function),
    "~": _formula,
    "::": taking(range(2, 3), _namespace),
    ":::": taking(range(2, 3), _namespace),
}
