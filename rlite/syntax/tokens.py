"""Split a stream of tokens into statements, and give each token its value.

A line break ends a statement only where the statement could end. So it is dropped inside `(` and
`[`, after an operator, after the header of `if (...)` and its kin, and before an `else` in braces:

    total <- a +        # dropped: `a +` cannot end a statement
      f(b,              # dropped: inside brackets
        c)              # ends the statement
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lark import Token

from rlite.errors import ParseError, Position, Source
from rlite.syntax.literals import read_constant, read_number, read_quoted
from rlite.values.language import Symbol
from rlite.values.vectors import Character, Value

MAX_BRACKETS = 100

_OPENERS = {"PAREN": 1, "BRACKET": 1, "DOUBLE_BRACKET": 2, "BRACE": 1}
CLOSERS = frozenset({"RPAR", "RSQB", "RBRACE"})
LEAVES = frozenset({"NAME", "QUOTED_NAME", "STRING", "NUMBER", "CONSTANT", "NULL", "PLACEHOLDER"})
_ENDINGS = LEAVES | CLOSERS | {"BREAK", "NEXT"}
_HEADED = frozenset({"IF", "FOR", "WHILE", "FUNCTION", "LAMBDA"})
_SYNONYMS = {"**": "^", "\\": "function", "->": "<-", "->>": "<<-"}


class Placeholder(Symbol):
    """The `_` that stands for the left side of a pipe."""

    __slots__ = ()


class Bracket(NamedTuple):
    """A bracket that is still open."""

    token: Token
    # It follows `if`, `for`, `while` or `function`, so a body is still to come.
    is_header: bool


def position_of(token: Token, source: Source) -> Position:
    return Position(source, token.line or 1, token.column or 1)


class Layout:
    """What has been read of the current statement."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.tokens: list[Token] = []
        self.brackets: list[Bracket] = []
        self._can_end = False

    def significant(self, tokens: Iterable[Token]) -> Iterator[Token | None]:
        """The tokens that the grammar should see, with `None` at the end of each statement."""
        line_break: Token | None = None
        for token in tokens:
            ends = token.type == "_NEWLINE" or token.type == "SEMICOLON"
            if ends and self._can_end and not self.brackets:
                yield None
                self.tokens, self._can_end = [], False
            elif token.type == "_NEWLINE":
                if self._can_end and self.brackets[-1].token.type == "BRACE":
                    line_break = token
            else:
                if line_break is not None and token.type != "_ELSE":
                    self.tokens.append(line_break)
                    yield line_break
                line_break = None
                token.value = self._value_of(token)
                self.tokens.append(token)
                yield token
                self._follow_brackets(token)
        if self.tokens:
            yield None

    def _follow_brackets(self, token: Token) -> None:
        self._can_end = token.type in _ENDINGS
        if token.type in CLOSERS:
            self._can_end = not self.brackets.pop().is_header
        elif token.type in _OPENERS:
            is_header = len(self.tokens) > 1 and self.tokens[-2].type in _HEADED
            self.brackets += [Bracket(token, is_header)] * _OPENERS[token.type]
            if len(self.brackets) > MAX_BRACKETS:
                raise ParseError(
                    "the code is nested too deeply",
                    f"The limit is {MAX_BRACKETS} open brackets.",
                    position_of(token, self.source),
                )

    def _value_of(self, token: Token) -> Value:
        position = position_of(token, self.source)
        try:
            return _read(token.type, str(token), position)
        except ParseError as error:
            error.position = position
            raise


def _read(kind: str, text: str, position: Position) -> Value:
    """A constant, or the symbol that a name or an operator stands for."""
    match kind:
        case "NUMBER":
            return read_number(text)
        case "STRING":
            return Character.of(read_quoted(text))
        case "CONSTANT" | "NULL":
            return read_constant(text)
        case "QUOTED_NAME":
            if text == "``":
                raise ParseError("attempt to use zero-length variable name", _EMPTY_NAME_HINT)
            return Symbol(read_quoted(text), position)
        case "PLACEHOLDER":
            return Placeholder(text, position)
    return Symbol(_SYNONYMS.get(text, text), position)


_EMPTY_NAME_HINT = "Lines such as ```{r} belong to R Markdown, not to a script."
