"""`rlite check`: what a script needs that rlite lacks, found without running any of it.

The check reads calls, not values. It cannot tell which method of a generic will be chosen, so it
lists an argument only if no method takes it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from rlite.errors import IncompleteCodeError, ParseError, RError, did_you_mean
from rlite.files.text import read_text
from rlite.interpreter.builtins import Builtin
from rlite.interpreter.hints import is_in_r
from rlite.interpreter.machine import Interpreter
from rlite.interpreter.matching import match_arguments
from rlite.library.base.language import unsupported
from rlite.library.manual import every_declaration
from rlite.session import Session
from rlite.syntax.parser import statements_in
from rlite.syntax.trees import walk
from rlite.values import Call, Character, List, Symbol, Value

_ASSIGNMENTS = frozenset({"<-", "<<-", "="})
_LOADERS = frozenset({"library", "require"})
# Their arguments are data or help topics, and are never called.
_QUOTERS = frozenset({"quote", "bquote", "expression", "substitute", "alist", "?", "help"})
# These mean something only to the function whose argument holds them.
_MARKERS = frozenset({"Error", ":=", "."})


class Finding(NamedTuple):
    line: int
    message: str
    hint: str = ""


def check(text: str, name: str = "<text>") -> list[Finding]:
    """Syntax errors, and each function, argument or package that rlite lacks, in line order."""
    with Session() as session, session.context():
        code, findings = _parse_all(text, name)
        findings += _Checker(session.interpreter, code).findings()
    return sorted(set(findings))


def _parse_all(text: str, name: str) -> tuple[list[Value], list[Finding]]:
    """Parse as much as possible: after an error, go on from the next line that starts a word."""
    code: list[Value] = []
    errors: list[Finding] = []
    while True:
        try:
            for statement in statements_in(text, name):
                code.append(statement.expression)
            return code, errors
        except ParseError as error:
            line = error.position.line if error.position else 1
            errors.append(Finding(line, f"syntax error: {error.message}", error.hint))
            if isinstance(error, IncompleteCodeError):
                return code, errors
        lines = text.split("\n")
        while line < len(lines) and not re.match(r"(?!else\b)[^\W\d]", lines[line]):
            line += 1
        text = "\n" * line + "\n".join(lines[line:])


def _word(code: Value) -> str:
    """The name or the string that some code is, or else ""."""
    if isinstance(code, Character):
        return code.strings()[0]
    return code.name if isinstance(code, Symbol) else ""


def _calls(code: Iterable[Value]) -> Iterator[Call]:
    """Every call that could be evaluated. `f(x) <- v` counts as a call of `f<-`."""
    pending = list(code)
    while pending:
        part = pending.pop()
        if isinstance(part, List):
            pending += part.items
        elif isinstance(part, Call):
            yield part
            arguments = [] if part.head in _QUOTERS else list(part.args)
            if part.head in _ASSIGNMENTS and arguments and isinstance(arguments[0], Call):
                arguments[0] = _as_replacement(arguments[0])
            pending += [part.function, *arguments]


def _as_replacement(target: Call) -> Call:
    if not target.head or not target.args:
        return target
    inner, *others = target.args
    arguments = [_as_replacement(inner) if isinstance(inner, Call) else inner, *others]
    return Call(f"{target.head}<-", arguments, target.arg_names, target.position)


class _Checker:
    def __init__(self, machine: Interpreter, code: list[Value]) -> None:
        self._machine = machine
        self._calls = list(_calls(code))
        # Names that are surely the script's own functions, and names that may be.
        self._functions: set[str] = set()
        self._variables: set[str] = set()
        self._sourced: set[str] = set()
        self._learn(self._calls)

    def _learn(self, calls: Iterable[Call]) -> None:
        """Note what the code defines and attaches, wherever it does so."""
        for call in calls:
            first = call.args[0] if call.args else call
            if call.head in (*_ASSIGNMENTS, "assign", "for") and len(call.args) > 1:
                self._learn_assignment(_word(first), call.args[1])
            elif call.head == "function" and isinstance(first, List):
                self._variables.update(first.name_list())
            elif package := _package_loaded_by(call):
                self._machine.attach_package(package)
            elif call.head == "source" and isinstance(first, Character):
                self._learn_file(_word(first))

    def _learn_assignment(self, name: str, value: Value) -> None:
        if isinstance(value, Call) and value.head == "function":
            self._functions.add(name)
        # `vif <- vif(fit)` does not define the function that it calls.
        elif not any(isinstance(part, Call) and part.head == name for part, _ in walk(value)):
            self._variables.add(name)

    def _learn_file(self, name: str) -> None:
        if name not in self._sourced:
            self._sourced.add(name)
            with suppress(RError):
                self._learn(_calls(_parse_all(read_text(self._machine.resolve(name)), name)[0]))

    def findings(self) -> Iterator[Finding]:
        for call in self._calls:
            for message, hint in self._problems(call):
                yield Finding(call.position.line if call.position else 1, message, hint)

    def _problems(self, call: Call) -> Iterator[tuple[str, str]]:
        machine, name = self._machine, call.head
        package, member = _qualified_name(call)
        if (needed := package or _package_loaded_by(call)) and not machine.namespace(needed):
            yield f"rlite lacks the package '{needed}'", ""
        elif package and member not in (machine.namespace(package) or ()):
            yield f"rlite lacks {package}::{member}", ""
        elif name in machine.compiler.forms or name in _MARKERS or name in self._functions:
            return
        elif name and machine.global_env.where(name) is None:
            if name not in self._variables:
                yield self._unknown_function(name)
        else:
            package, member = _qualified_name(call.function)
            yield from self._argument_problems(name or member, package, call.arg_names)

    def _unknown_function(self, name: str) -> tuple[str, str]:
        for package in self._machine.library.providers(name):
            return f"{name}() is not attached", f"Call library({package}) first."
        if is_in_r(name):
            return f"rlite lacks the function {name}()", ""
        known = (known for env in self._machine.global_env.chain() for known in env.frame)
        return f"rlite lacks the function {name}()", did_you_mean(name, [*known, *self._functions])

    def _argument_problems(
        self, name: str, package: str, tags: Iterable[str]
    ) -> Iterator[tuple[str, str]]:
        if any(own.startswith(f"{name}.") for own in self._functions):
            return
        forms = [
            declared.load()
            for owner, declared in every_declaration()
            if name in (declared.name, declared.generic)
            and (owner == package or self._machine.global_env.where(declared.name))
        ]
        if any(form.function.__module__ == unsupported.__name__ for form in forms):
            yield f"rlite lacks the function {name}()", "It has no S4, R5 or complex numbers."
        for tag in filter(None, tags if forms else ()):
            if not _takes(forms, tag):
                formals = (formal for form in forms for formal in form.parameters)
                yield f"rlite's {name}() lacks the argument '{tag}'", did_you_mean(tag, formals)


def _qualified_name(code: Value) -> tuple[str, str]:
    """The two sides of `package::name`, or two empty strings."""
    if isinstance(code, Call) and code.head in ("::", ":::") and len(code.args) == 2:
        return _word(code.args[0]), _word(code.args[1])
    return "", ""


def _package_loaded_by(call: Call) -> str:
    if call.head not in _LOADERS or not call.args or call.arg_names[0] not in ("", "package"):
        return ""
    is_variable = "character.only" in call.arg_names and isinstance(call.args[0], Symbol)
    return "" if is_variable else _word(call.args[0])


def _takes(forms: list[Builtin], tag: str) -> bool:
    """Whether a function, or one of its methods, would use an argument of this name."""
    verdicts = []
    for form in forms:
        try:
            given = match_arguments(list(form.parameters), [tag]).given
        except RError:
            # Ambiguous by itself, but the call's other arguments may settle it.
            return True
        verdicts += [form.parameters[formal].is_supported for formal in given]
    if verdicts:
        return any(verdicts)
    # Most methods that have `...` only pass it on to the default.
    last_resorts = [form for form in forms if form.method in ("", "default")]
    return any("..." in form.parameters for form in last_resorts or forms)
