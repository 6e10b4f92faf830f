"""What could come next in code that is being typed. Finding out runs none of it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal, NamedTuple

from rlite.interpreter.builtins import Builtin
from rlite.interpreter.generics import Generic
from rlite.interpreter.machine import Interpreter, find_function
from rlite.library.catalog import package_names
from rlite.repl.scanning import NAME, Bracket, Place, place_at_end
from rlite.values import Environment, Function, List, Promise, Value
from rlite.values.environments import MissingArgument
from rlite.values.frames import is_frame
from rlite.values.names import RESERVED_WORDS, backticked

Kind = Literal["argument", "column", "variable", "function", "keyword", "package", "file"]

_WORD = re.compile(rf"(?<![\w.])(?:{NAME})?\Z")
_MEMBER = rf"(?:{NAME}|`[^`]+`)"
_OWNER = re.compile(rf"{_MEMBER}(?:\${_MEMBER})*(?=\$\Z)")
_NAMESPACE = re.compile(rf"({NAME}):::?\Z")
_PACKAGE_LOADERS = ("library", "require", "requireNamespace")


class Candidate(NamedTuple):
    text: str
    kind: Kind


class Completions(NamedTuple):
    """Each candidate would replace the code from `start` up to the cursor."""

    start: int
    candidates: list[Candidate]


def complete(machine: Interpreter, code: str, cursor: int) -> Completions:
    before = code[:cursor]
    place = place_at_end(before)
    if place.in_comment:
        return Completions(cursor, [])
    if place.quote is not None and before[place.quote] != "`":
        return _in_string(machine, before, place.quote)
    word = _WORD.search(before, before.rfind("\n") + 1)
    if place.quote is None and word is None:
        return Completions(cursor, [])
    start = word.start() if place.quote is None and word else place.quote or 0
    typed = before[start:].removeprefix("`")
    kinds: dict[str, Kind] = {}
    for name, kind in _names(machine, code, start, place, typed):
        if name.startswith(typed) and name and (typed or name[0] != "."):
            spelt = {"argument": f"{name} = ", "keyword": name}.get(kind) or backticked(name)
            kinds.setdefault(spelt, kind)
    return Completions(start, [Candidate(*pair) for pair in kinds.items()])


def _names(
    machine: Interpreter, code: str, start: int, place: Place, typed: str
) -> Iterable[tuple[str, Kind]]:
    """The names that make sense at a place, the likeliest first."""
    lead = code[:start].rpartition("\n")[2]
    if lead.endswith("$"):
        owner = _OWNER.search(lead)
        return _marked(_members(_value_at(machine, owner[0]) if owner else None), "column")
    if package := _NAMESPACE.search(lead):
        found = machine.library.package(package[1])
        return _marked(sorted(found.exports if found else ()), "function")
    bracket = place.brackets[-1] if place.brackets else Bracket("", 0)
    if bracket.function in _PACKAGE_LOADERS:
        return _marked(package_names(), "package")
    starts_argument = bracket.function and code[:start].rstrip().endswith(("(", ","))
    nearby = chain(
        _marked(_arguments(machine, bracket, code) if starts_argument else (), "argument"),
        _marked(_columns(machine, code, start, place), "column"),
        _marked(sorted(machine.global_env.frame), "variable"),
    )
    return chain(nearby, _library(machine)) if typed else nearby


def _marked(names: Iterable[str], kind: Kind) -> Iterator[tuple[str, Kind]]:
    return ((name, kind) for name in names)


def _library(machine: Interpreter) -> Iterator[tuple[str, Kind]]:
    names = {name for env in machine.global_env.chain() for name in env.frame}
    # Replacement functions and operators are not typed by name.
    plain = sorted(name for name in names - RESERVED_WORDS if re.fullmatch(NAME, name))
    return chain(_marked(sorted(RESERVED_WORDS), "keyword"), _marked(plain, "function"))


def _columns(machine: Interpreter, code: str, start: int, place: Place) -> list[str]:
    """Those of the frames that the code names; in a formula that names none, of all frames."""
    in_formula = "~" in code[place.brackets[0].start if place.brackets else 0 : start]
    if not place.brackets and not in_formula:
        return []
    frames = _frames(machine, place_at_end(code).variables)
    if in_formula and not frames:
        frames = _frames(machine, machine.global_env.frame)
    return [name for frame in frames for name in frame.name_list()]


def _frames(machine: Interpreter, names: Iterable[str]) -> list[List]:
    values = (_peek(machine.global_env.where(name), name) for name in dict.fromkeys(names))
    return [value for value in values if value and is_frame(value)]


def _peek(env: Environment | None, name: str) -> Value | None:
    """A variable, unless getting it would run code."""
    if env is None or isinstance(env.frame.get(name), Promise | MissingArgument):
        return None
    return env.get(name)


def _value_at(machine: Interpreter, path: str) -> Value | None:
    """The value of `a$b$c`."""
    first, *members = (name.strip("`") for name in re.findall(_MEMBER, path))
    value = _peek(machine.global_env.where(first), first)
    for name in members:
        if isinstance(value, List):
            value = value.get(name)
        else:
            value = _peek(value if isinstance(value, Environment) else None, name)
    return value


def _members(value: Value | None) -> list[str]:
    if isinstance(value, Environment):
        return sorted(value.frame)
    return value.name_list() if isinstance(value, List) else []


def _arguments(machine: Interpreter, bracket: Bracket, code: str) -> list[str]:
    package, _, name = bracket.function.rpartition(":")
    env = machine.namespace(package.rstrip(":")) if package else machine.global_env
    function = find_function(env, name)
    if function is None:
        return []
    contents = code[bracket.start :]
    functions = [function]
    if isinstance(function, Generic):
        functions = _likely_methods(machine, function.name, contents) or functions
    given = {"...", *re.findall(rf"({NAME})\s*=(?!=)", contents)}
    return [formal for one in functions for formal in _formals(one) if formal not in given]


def _likely_methods(machine: Interpreter, generic: str, contents: str) -> list[Function]:
    """The method for the first argument if that is a variable, or else the commonest ones."""
    first = re.match(rf"\s*({_MEMBER}(?:\${_MEMBER})*)\s*,", contents)
    subject = _value_at(machine, first[1]) if first else None
    classes = [*subject.classes, "default"] if subject else ["default", "formula", "lm"]
    methods = (find_function(machine.global_env, f"{generic}.{kind}") for kind in classes)
    found = [method for method in methods if method]
    return found[:1] if subject else found


def _formals(function: Function) -> list[str]:
    if isinstance(function, Builtin):
        return [name for name, one in function.parameters.items() if one.is_supported]
    return list(function.formals())


def _in_string(machine: Interpreter, before: str, quote: int) -> Completions:
    """A column after `d[["` or `d[, "`, and elsewhere a file."""
    typed, mark = before[quote + 1 :], before[quote]

    def escaped(name: str) -> str:
        return name.replace("\\", "\\\\").replace(mark, f"\\{mark}")

    if owner := re.search(rf"({_MEMBER}(?:\${_MEMBER})*)\[(?:\[|[^][]*,\s*)?\Z", before[:quote]):
        names = _members(_value_at(machine, owner[1]))
        columns = [Candidate(escaped(name), "column") for name in names if name.startswith(typed)]
        return Completions(quote + 1, columns)
    stem = typed.rpartition("/")[2]
    try:
        with os.scandir(machine.resolve(typed.removesuffix(stem))) as entries:
            names = sorted(entry.name + "/" * entry.is_dir() for entry in entries)
    except (OSError, ValueError, RuntimeError):
        names = []
    shown = (name for name in names if name.startswith(stem) and (stem or name[0] != "."))
    return Completions(len(before) - len(stem), [Candidate(escaped(one), "file") for one in shown])
