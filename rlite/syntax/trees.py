"""Build R's own trees as the grammar's rules are reduced, and walk them without recursion."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from lark import Token, Transformer, v_args

from rlite.errors import ParseError
from rlite.syntax.tokens import Placeholder
from rlite.values.language import MISSING, Call, Symbol
from rlite.values.vectors import Character, List, Value

_Argument: TypeAlias = tuple[str, Value]

_COMPARISONS = frozenset({"<", ">", "<=", ">=", "==", "!="})
_EXTRACTORS = frozenset({"$", "@", "[", "[["})
_NOT_PIPEABLE = frozenset(
    {"function", "if", "for", "while", "repeat", "break", "next", "return", "(", "{", "?"}
    | {"+", "-", "*", "/", "^", "!", "~", ":", "&", "&&", "|", "||", "<-", "<<-", "="}
    | _COMPARISONS
    | _EXTRACTORS
)


def walk(code: Value) -> Iterator[tuple[Value, int]]:
    """Every part of some code with its depth, each call before its function and arguments."""
    pending = [(code, 0)]
    while pending:
        part, depth = pending.pop()
        yield part, depth
        if isinstance(part, Call):
            pending += [(child, depth + 1) for child in (*reversed(part.args), part.function)]
        elif isinstance(part, List):
            pending += [(child, depth + 1) for child in reversed(part.items)]


def mentioned_names(code: Value) -> set[str]:
    """Every name in some code, even in the defaults of formals, which `all.names` passes over."""
    return {part.name for part, _ in walk(code) if isinstance(part, Symbol)}


def fresh_copy(code: Value) -> Value:
    """The same code, without what any interpreter has compiled and cached in its calls."""
    if isinstance(code, Call):
        args = list(map(fresh_copy, code.args))
        return Call(fresh_copy(code.function), args, code.arg_names, code.position)
    return List(list(map(fresh_copy, code.items)), code.attrs) if isinstance(code, List) else code


@v_args(inline=True)
class TreeBuilder(Transformer[Token, Value]):
    """One method for each kind of rule. A token's `value` is its constant or its symbol."""

    def leaf(self, token: Token) -> Value:
        value: Value = token.value
        return value

    def form(self, keyword: Token, *parts: Value) -> Call:
        return Call(keyword.value, parts, position=keyword.value.position)

    def binary(self, left: Value, operator: Token, right: Value) -> Call:
        return self.form(operator, left, right)

    def reversed_assignment(self, value: Value, arrow: Token, target: Value) -> Call:
        return self.form(arrow, target, value)

    def comparison(self, left: Value, operator: Token, right: Value) -> Call:
        if isinstance(left, Call) and left.head in _COMPARISONS and _is_written_infix(left):
            raise ParseError(
                f"unexpected '{operator}'",
                "Comparisons do not chain: write a < x & x < b.",
                operator.value.position,
            )
        return self.form(operator, left, right)

    def call(self, function: Value, paren: Token, arguments: list[_Argument]) -> Call:
        if isinstance(function, Character):
            function = Symbol(_name_of(function, paren), paren.value.position)
        if arguments == [("", MISSING)]:
            arguments = []
        start = function
        if isinstance(function, Call) and function.head in ("::", ":::") and function.args:
            start = function.args[0]
        position = (start if isinstance(start, Symbol) else paren.value).position
        names = [name for name, _ in arguments]
        return Call(function, [value for _, value in arguments], names, position)

    def index(self, target: Value, bracket: Token, arguments: list[_Argument]) -> Call:
        names, values = zip(("", target), *arguments, strict=True)
        return Call(bracket.value, values, names, bracket.value.position)

    def arguments(self, *arguments: _Argument) -> list[_Argument]:
        return list(arguments)

    def argument(self, value: Value | None) -> _Argument:
        return "", value or MISSING

    def named_argument(self, tag: Value, equals: Token, value: Value | None) -> _Argument:
        return _name_of(tag, equals), value or MISSING

    def formal(self, name: Symbol, *default: Token | Value) -> tuple[Symbol, Token | Value]:
        return name, default[-1] if default else MISSING

    def formals(self, *formals: tuple[Symbol, Value]) -> List:
        defaults: dict[str, Value] = {}
        for symbol, default in formals:
            if symbol.name in defaults:
                raise ParseError(f"repeated formal argument '{symbol.name}'", "", symbol.position)
            defaults[symbol.name] = default
        return List.named(defaults) if defaults else List([])

    def pipe(self, left: Value, pipe: Token, right: Value) -> Call:
        try:
            return _piped(left, right)
        except ParseError as error:
            error.position = pipe.value.position
            raise


def _name_of(tag: Value, neighbour: Token) -> str:
    if isinstance(tag, Symbol):
        return tag.name
    name = tag.strings()[0] if isinstance(tag, Character) else "NULL"
    if not name:
        raise ParseError("attempt to use zero-length variable name", "", neighbour.value.position)
    return name


def _is_written_infix(comparison: Call) -> bool:
    assert comparison.position is not None
    source, line, column = comparison.position
    return source.text.split("\n")[line - 1].startswith(comparison.head, column - 1)


def _piped(left: Value, right: Value) -> Call:
    """`right`, with `left` as its first argument or in the place of its `_`."""
    if not isinstance(right, Call):
        raise ParseError(
            "The pipe operator requires a function call as RHS", "Write x |> f(), with brackets."
        )
    if extraction := _extracted_from(left, right):
        return extraction
    if right.head in _NOT_PIPEABLE:
        raise ParseError(f"function '{right.head}' not supported in RHS call of a pipe")
    holes = [name for name, value in right.arguments() if isinstance(value, Placeholder)]
    if not holes:
        return right.with_args((left, *right.args), ("", *right.arg_names))
    if not all(holes):
        raise ParseError(
            "pipe placeholder can only be used as a named argument", "For example: data = _"
        )
    if len(holes) > 1:
        raise ParseError("pipe placeholder may only appear once")
    return right.with_args([left if isinstance(arg, Placeholder) else arg for arg in right.args])


def _extracted_from(left: Value, right: Value) -> Call | None:
    """A chain such as `_$coef[2]` applied to `left`, or `None` if `right` is no such chain."""
    chain = []
    while isinstance(right, Call) and right.head in _EXTRACTORS and right.args:
        chain.append(right)
        right = right.args[0]
    if not isinstance(right, Placeholder):
        return None
    extraction = None
    for step in reversed(chain):
        extraction = step.with_args((extraction or left, *step.args[1:]))
    return extraction
