"""Long loops of plain scalar arithmetic, translated whole into one Python function.

    for (i in 1:n) if (x[i] > 0) s <- s + x[i]

Such a loop has no effect but on its variables, so it runs on Python locals and on copies of the
vectors that it fills, and the results are stored only at the end. At anything that R treats
specially (NA in a comparison, integer overflow, a subscript out of range) the attempt is thrown
away and the ordinary evaluator runs the loop instead. So R's rules are still written only there.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, NoReturn

from rlite.interpreter.builtins import Builtin
from rlite.interpreter.drafts import Draft
from rlite.interpreter.machine import find_function
from rlite.values import Call, Double, Environment, Integer, Promise, Symbol, Value
from rlite.values.arithmetic import scalar_power
from rlite.values.environments import Deferred, Operand, box, unbox
from rlite.values.vectors import MAX_INTEGER

# Copying this many elements takes about as long as one step of the ordinary evaluator.
_COPIES_PER_STEP = 1000
_WHOLE_CONSTANT = re.compile(r"\(\d+(\.0)?\)")
_ORDERINGS = {"<": ">=", ">": "<=", "<=": ">", ">=": "<"}


class _UnsuitableError(Exception):
    """The loop, or the values that it met, need the ordinary evaluator."""


class _Term(NamedTuple):
    """Python code, and its type where that is certain."""

    text: str
    kind: type | None = None


class ScalarLoop:
    """One `for`, `while` or `repeat`. It is translated when first tried, and given up for good."""

    def __init__(self, loop: Call) -> None:
        self._loop: Call | None = loop
        self._translation: _Translation | None = None

    def finish(self, env: Environment, steps: int, sequence: Iterable[Operand] = ()) -> bool:
        """Run the rest of the loop, which has about `steps` to go, and say whether that worked."""
        if self._loop is None:
            return False
        try:
            self._translation = self._translation or _Translation(self._loop, env)
            return self._translation.run(env, steps, sequence)
        except Exception:  # Whatever stopped it, the ordinary evaluator knows what R does there.
            self._loop = None
            return False


class _Translation:
    def __init__(self, loop: Call, env: Environment) -> None:
        self._env = env
        # R names never reach the Python text: each is known there by a number.
        self._scalars: dict[str, str] = {}
        self._vectors: dict[str, str] = {}
        self._functions: dict[str, Builtin] = {}
        self._assigned: set[str] = set()
        self._temporaries = 0
        self._constants: dict[str, Any] = {**_SUPPORT}
        body = self._loop(loop, "sequence")
        if not self._scalars.keys().isdisjoint(self._vectors):
            raise _UnsuitableError
        names = [*self._scalars.values(), *self._vectors.values()]
        loads = [f"if '{name}' in given: {name} = given['{name}']" for name in names]
        lines = ["def run(given, sequence):", *_indented([*loads, *body, "return locals()"])]
        try:
            exec("\n".join(lines), self._constants)
        except (SyntaxError, MemoryError):  # Python limits how deeply code may nest.
            raise _UnsuitableError from None
        self._run: Callable[..., dict[str, Any]] = self._constants["run"]

    def run(self, env: Environment, steps: int, sequence: Iterable[Operand]) -> bool:
        if any(find_function(env, name) is not one for name, one in self._functions.items()):
            raise _UnsuitableError
        vectors = {name: _plain_vector(_current(env, name)) for name in self._vectors}
        filled = self._assigned.intersection(vectors)
        if sum(len(vectors[name]) for name in filled) > steps * _COPIES_PER_STEP:
            return False
        for name in filled:
            vectors[name] = vectors[name].kind(vectors[name].data.copy(), vectors[name].attrs)
        given: dict[str, Any] = {self._vectors[k]: x.array().data for k, x in vectors.items()}
        for name, local in self._scalars.items():
            value = _current(env, name)
            if isinstance(
                value := unbox(value) if isinstance(value, Value) else value, float | int
            ):
                given[local] = value
        try:
            self._store(env, vectors, self._run(given, sequence))
        except KeyboardInterrupt as interrupt:
            # The work done so far is kept, as it would be by the ordinary evaluator.
            if reached := interrupt.__traceback__ and interrupt.__traceback__.tb_next:
                self._store(env, vectors, reached.tb_frame.f_locals)
            raise
        return True

    def _store(
        self, env: Environment, vectors: dict[str, Double | Integer], results: dict[str, Any]
    ) -> None:
        for name in self._assigned:
            if name in vectors:
                env.frame[name] = vectors[name]
            elif self._scalars[name] in results:
                env.frame[name] = results[self._scalars[name]]

    def _loop(self, loop: Call, sequence: str | None = None) -> list[str]:
        if loop.head == "for":
            variable, over, _ = loop.args
            header = f"for {self._target(variable)} in {sequence or self._range(over)}:"
        else:
            header = f"while {self._truth(loop.args[0]) if loop.head == 'while' else True}:"
        return [header, *_indented(self._statement(loop.args[-1]))]

    def _range(self, code: Value) -> str:
        match _parts(code):
            case ":", (start, stop):
                return f"between({self._term(start).text}, {self._term(stop).text})"
            case "seq_len", (count,):
                self._builtin("seq_len")
                return f"up_to({self._term(count).text})"
            case "seq_along", (Symbol(name=name),):
                self._builtin("seq_along")
                return f"up_to({self._size(name)})"
        raise _UnsuitableError

    def _statement(self, code: Value) -> list[str]:
        match _parts(code):
            case "{", statements:
                return [line for one in statements for line in self._statement(one)] or ["pass"]
            case "<-" | "=", (target, value):
                return [f"{self._target(target)} = {self._term(value).text}"]
            case "if", (condition, yes, *no):
                lines = [f"if {self._truth(condition)}:", *_indented(self._statement(yes))]
                return [*lines, "else:", *_indented(self._statement(no[0]))] if no else lines
            case "for" | "while" | "repeat", _:
                assert isinstance(code, Call)
                return self._loop(code)
            case "break" | "next" as jump, ():
                return ["break" if jump == "break" else "continue"]
        raise _UnsuitableError

    def _target(self, code: Value) -> str:
        variable = code.args[0] if isinstance(code, Call) and code.head in ("[", "[[") else code
        if not isinstance(variable, Symbol):
            raise _UnsuitableError
        self._assigned.add(variable.name)
        return self._term(code).text

    def _truth(self, code: Value) -> str:
        term = self._term(code)
        return term.text if term.kind is bool else self._compare("!=", term, _Term("0")).text

    def _term(self, code: Value) -> _Term:
        if isinstance(code, Symbol):
            return _Term(self._scalars.setdefault(code.name, f"s{len(self._scalars)}"))
        if isinstance(constant := unbox(code), float | int) and math.isfinite(constant):
            return _Term(f"({constant!r})", type(constant))
        match _parts(code):
            case "(", (inner,):
                return self._term(inner)
            case "[" | "[[", (Symbol(name=name), *keys) if keys:
                return _Term(f"{self._vector(name)}[{', '.join(map(self._position, keys))}]")
            case "-", (operand,):
                return _Term(f"(-{self._term(operand).text})")
            case "!", (operand,):
                return _Term(f"(not {self._truth(operand)})", bool)
            case "&&" | "||" | "&" | "|" as operator, (left, right):
                word = {"&&": "and", "||": "or"}.get(operator, operator)
                return _Term(f"({self._truth(left)} {word} {self._truth(right)})", bool)
            case "<" | ">" | "<=" | ">=" | "==" | "!=" as operator, (left, right):
                return self._compare(operator, self._term(left), self._term(right))
            case "+" | "-" | "*" | "/" | "^" | "%%" | "%/%" as operator, (left, right):
                return self._arithmetic(operator, self._term(left), self._term(right))
            case "if", (condition, yes, no):
                yes_text, no_text = self._term(yes).text, self._term(no).text
                return _Term(f"({yes_text} if {self._truth(condition)} else {no_text})")
            case "length", (Symbol(name=name),):
                self._builtin("length")
                return _Term(self._size(name), int)
            case name, (operand,) if name.isalnum() and (scalar := self._builtin(name).scalar):
                function = self._temporary()
                self._constants[function] = scalar
                text = f"{function}({self._term(operand).text})"
                return _Term(text) if scalar is abs else _Term(f"float({text})", float)
        raise _UnsuitableError

    def _arithmetic(self, operator: str, left: _Term, right: _Term) -> _Term:
        kind, t = float if float in (left.kind, right.kind) else None, self._temporary()
        if operator == "^":
            # A whole exponent, the usual kind, needs none of R's rules for a negative base.
            power = "whole_power" if _WHOLE_CONSTANT.fullmatch(right.text) else "power"
            return _Term(f"{power}({left.text}, {right.text})", float)
        text = f"({left.text} {_PYTHON.get(operator, operator)} {right.text})"
        if operator == "%/%":
            return _Term(f"({t} if ({t} := {text}) == {t} else give_up())", kind)
        if operator == "/" or kind is float:
            return _Term(text, float)
        fits = f"type({t} := {text}) is float or {-MAX_INTEGER} <= {t} <= {MAX_INTEGER}"
        return _Term(f"({t} if {fits} else give_up())")

    def _compare(self, operator: str, left: _Term, right: _Term) -> _Term:
        """True or false if the opposite comparison agrees; with a NaN, neither holds."""
        x, y = self._temporary(), self._temporary()
        first, second = f"({x} := {left.text})", f"({y} := {right.text})"
        opposite = (
            f"{x} {_ORDERINGS[operator]} {y}"
            if operator in _ORDERINGS
            else f"{x} < {y} or {x} > {y}"
        )
        test = (
            f"({first} {operator.replace('!', '=')} {second} or (not ({opposite}) and give_up()))"
        )
        return _Term(f"(not {test})" if operator == "!=" else test, bool)

    def _position(self, key: Value) -> str:
        t = self._temporary()
        return f"{t} - 1 if type({t} := {self._term(key).text}) is int and {t} > 0 else offset({t})"

    def _vector(self, name: str) -> str:
        return self._vectors.setdefault(name, f"v{len(self._vectors)}")

    def _size(self, name: str) -> str:
        return f"{self._vector(name)}.obj.size"

    def _builtin(self, name: str) -> Builtin:
        function = find_function(self._env, name)
        if not isinstance(function, Builtin) or function.name != name:
            raise _UnsuitableError
        self._functions[name] = function
        return function

    def _temporary(self) -> str:
        self._temporaries += 1
        return f"t{self._temporaries}"


def _parts(code: Value) -> tuple[str, tuple[Value, ...]]:
    if isinstance(code, Call) and not any(code.arg_names):
        return code.head, code.args
    raise _UnsuitableError


def _indented(lines: list[str]) -> list[str]:
    return [f" {line}" for line in lines]


def _current(env: Environment, name: str) -> object:
    """A variable's value, if it can be had without running any code."""
    scope = env.where(name)
    held = None if scope is None else scope.frame[name]
    if isinstance(held, Draft | Promise):
        return held.value
    return held.resolve() if isinstance(held, Deferred) else held


def _plain_vector(value: Any) -> Double | Integer:
    value = None if value is None else box(value)
    is_numbers = isinstance(value, Double) or (isinstance(value, Integer) and not value.has_na())
    if not is_numbers or any(name != "dim" for name in value.attrs):
        raise _UnsuitableError
    vector: Double | Integer = value
    return vector


def _give_up() -> NoReturn:
    raise _UnsuitableError


def _offset(key: float) -> int:
    return int(key) - 1 if type(key) is float and key >= 1 else _give_up()


def _between(start: float, stop: float) -> range:
    if start % 1 or stop % 1 or max(abs(start), abs(stop)) > MAX_INTEGER:
        _give_up()
    step = 1 if start <= stop else -1
    return range(int(start), int(stop) + step, step)


def _up_to(count: float) -> range:
    return _between(1, count) if count > 0 else _give_up() if count else range(0)


_PYTHON = {"%%": "%", "%/%": "//"}
_SUPPORT = {
    "give_up": _give_up,
    "offset": _offset,
    "between": _between,
    "up_to": _up_to,
    "power": scalar_power,
    "whole_power": math.pow,
}
