"""Text to R's own trees of calls, symbols and constants."""

from __future__ import annotations

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import lark
from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken

from rlite.cache import cache_folder
from rlite.errors import ParseError, Position, Source
from rlite.resources import resource_folder
from rlite.syntax import diagnosis
from rlite.syntax.tokens import Layout, Placeholder, position_of
from rlite.syntax.trees import TreeBuilder, walk
from rlite.values.vectors import Value

# A chain such as `a + b + c` nests one call deeper with each operator.
MAX_DEPTH = 5000


class Statement(NamedTuple):
    """One top-level expression, where it starts, and the slice of the text that holds it."""

    expression: Value
    position: Position
    start: int
    end: int


def parse(text: str, name: str = "<text>") -> list[Statement]:
    """The statements of a script, which messages will call by `name`.

    Raises `ParseError`, or its subclass `IncompleteCodeError` if more lines could mend the text.
    """
    return list(statements_in(text, name))


def statements_in(text: str, name: str = "<text>") -> Iterator[Statement]:
    """The statements one by one, so that those before a syntax error can be had."""
    parser = _parser()
    layout = Layout(Source(name, text))
    try:
        # `parser.lex` would build a new lexer each time, which takes longer than a line's parse.
        state = parser.parse_interactive(text)
        # A document's chunk follows as many empty lines as put it at its own. Pass them at once.
        assert state.lexer_thread.state is not None
        state.lexer_thread.state.line_ctr.feed(text[: len(text) - len(text.lstrip("\n"))])
        tokens = state.lexer_thread.lex(state.parser_state)  # type: ignore[no-untyped-call]
        for token in layout.significant(tokens):
            if token is not None:
                state.feed_token(token)
                continue
            expression = state.feed_token(Token("$END", ""))
            yield _statement(expression, layout)
            state = parser.parse_interactive()
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise diagnosis.unexpected_end(layout) from None
        raise diagnosis.unexpected_token(layout) from None
    except UnexpectedCharacters as error:
        position = Position(layout.source, error.line, error.column)
        raise diagnosis.unexpected_character(layout, error.char, position) from None


def _statement(expression: Value, layout: Layout) -> Statement:
    tokens = layout.tokens
    position = position_of(tokens[0], layout.source)
    if len(tokens) > MAX_DEPTH or any(token.type == "PLACEHOLDER" for token in tokens):
        for part, depth in walk(expression):
            if isinstance(part, Placeholder):
                raise ParseError("invalid use of pipe placeholder", "", part.position)
            if depth > MAX_DEPTH:
                hint = f"The limit is {MAX_DEPTH:,} operators or calls, one within another."
                raise ParseError("the code is nested too deeply", hint, position)
    return Statement(expression, position, tokens[0].start_pos or 0, tokens[-1].end_pos or 0)


@cache
def _parser() -> Lark:
    """The parser. Its tables take ten times as long to build as to load, so they are cached."""
    grammar = (resource_folder("grammar") / "r.lark").read_text("utf-8")
    folder = cache_folder()
    if folder is None:
        return _load(grammar, False)
    version = zlib.crc32(f"{grammar}{lark.__version__}{sys.version}".encode())
    tables = os.path.join(folder, f"parser-{version:08x}.pickle")
    if os.path.exists(tables):
        return _load(grammar, tables)
    # Lark writes in place, so it gets a file that no other process is reading or writing.
    draft = f"{tables}.{os.getpid()}"
    parser = _load(grammar, draft)
    with suppress(OSError):
        os.replace(draft, tables)
    return parser


def _load(grammar: str, tables: str | bool) -> Lark:
    return Lark(grammar, parser="lalr", lexer="basic", transformer=TreeBuilder(), cache=tables)
