"""Searching, replacing and splitting text with patterns."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from functools import partial
from itertools import cycle
from typing import TypeAlias

import numpy as np
import regex

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.text.regex_syntax import compile_pattern, plain_text
from rlite.library.base.text.text_arguments import (
    as_text,
    lower_case,
    map_text,
    text_vectors,
    upper_case,
)
from rlite.values import Atomic, Character, Integer, List, Logical, Value
from rlite.values.attributes import describe
from rlite.values.indexing import select

Pattern: TypeAlias = "regex.Pattern[str]"
Match: TypeAlias = "regex.Match[str]"

_REPLACEMENT_PIECE = re.compile(r"\\(.?)|([^\\]+)", re.S)
# Only a pattern with one of these can match some text in one place and nothing in another.
_OPTIONAL_PART = re.compile(r"[*?|{]|\\[1-9gK]")
_CASE_CHANGES: dict[str, Callable[[str], str]] = {"U": upper_case, "L": lower_case, "E": str}


def _first(name: str, texts: Character) -> str | None:
    if len(texts) == 0:
        raise RError(f"invalid '{name}' argument", "It must be one string, but it is empty.")
    if len(texts) > 1:
        warn(f"argument '{name}' has length > 1 and only the first element will be used")
    first: str | None = texts.data[0]
    return first


def pattern_of(pattern: Character, ignore_case: bool, perl: bool, fixed: bool) -> Pattern | None:
    """The compiled pattern, or `None` if it is NA."""
    if fixed and ignore_case:
        warn("argument 'ignore.case = TRUE' will be ignored")
    if fixed and perl:
        warn("argument 'perl = TRUE' will be ignored")
    text = _first("pattern", pattern)
    return None if text is None else compile_pattern(text, ignore_case, perl, fixed)


def subject(ctx: Context, x: Value, use_bytes: bool) -> Character:
    """The text to be searched. Bytes and characters are the same thing only in ASCII."""
    texts = as_text(ctx, x)
    if use_bytes and not all(map(str.isascii, texts.strings())):
        raise RError("'useBytes = TRUE' is supported only for ASCII text", "Leave it out.")
    return texts


def has_match(pattern: Pattern, texts: Character) -> Logical:
    plain = plain_text(pattern)
    if plain is None:
        return map_text(Logical, pattern.search, texts)
    return map_text(Logical, operator.contains, texts, plain)


@builtin("grepl")
def grepl(
    ctx: Context,
    pattern: Character,
    x: Value,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
    useBytes: bool = False,
) -> Logical:
    """Whether each string contains a match for a pattern.

    > grepl("^Sepal", names(iris))
    """
    compiled, texts = pattern_of(pattern, ignore_case, perl, fixed), subject(ctx, x, useBytes)
    if compiled is None:
        return Logical.missing(len(texts))
    return Logical.from_mask(has_match(compiled, texts).is_true())


@builtin("grep")
def grep(
    ctx: Context,
    pattern: Character,
    x: Value,
    ignore_case: bool = False,
    perl: bool = False,
    value: bool = False,
    fixed: bool = False,
    useBytes: bool = False,
    invert: bool = False,
) -> Atomic:
    """The positions of the strings that match a pattern, or with `value = TRUE` the strings.

    > grep("width", names(iris), ignore.case = TRUE, value = TRUE)
    """
    compiled, texts = pattern_of(pattern, ignore_case, perl, fixed), subject(ctx, x, useBytes)
    if compiled is None:
        return (Character if value else Integer).missing(len(texts))
    positions = np.flatnonzero(has_match(compiled, texts).is_true() != invert)
    if not value:
        return Integer.of(positions + 1)
    names = x.names if len(x) == len(texts) else None
    return select(texts.bare().with_names(names), positions)


def _expansion(replacement: str, groups: int, perl: bool) -> Callable[[Match], str]:
    """What to put in place of a match: text, and groups with any change of case."""
    pieces: list[tuple[str | int, Callable[[str], str]]] = []
    change = _CASE_CHANGES["E"]
    for escaped, plain in _REPLACEMENT_PIECE.findall(replacement):
        if perl and escaped in _CASE_CHANGES:
            change = _CASE_CHANGES[escaped]
        elif "1" <= escaped <= "9":
            pieces.append((int(escaped) if int(escaped) <= groups else "", change))
        else:
            pieces.append((escaped or plain, change))
    if all(case is str for _, case in pieces):
        template = "".join(
            f"{{{piece - 1}}}" if isinstance(piece, int) else re.sub("[{}]", r"\g<0>\g<0>", piece)
            for piece, _ in pieces
        )
        return lambda match: template.format(*match.groups(""))
    return lambda match: "".join(
        [piece if isinstance(piece, str) else case(match[piece] or "") for piece, case in pieces]
    )


def _replace(
    pattern: Pattern | None,
    replacement: Character,
    x: Character,
    perl: bool,
    fixed: bool,
    count: int,
) -> Character:
    new = _first("replacement", replacement)
    if pattern is None:
        return Character.missing(len(x))
    if fixed and not pattern.pattern:
        raise RError("zero-length pattern")
    if new is None:
        replaced = map_text(Character, lambda text: None if pattern.search(text) else text, x)
        return replaced.with_attrs(x.attrs)
    is_literal = fixed or "\\" not in new
    if is_literal and (plain := plain_text(pattern)):
        return map_text(Character, str.replace, x, plain, new, count or -1).with_attrs(x.attrs)
    expand = (lambda _: new) if is_literal else _expansion(new, pattern.groups, perl)
    if count == 1 or not _OPTIONAL_PART.search(pattern.pattern.replace("(?a:", "(")):
        change = partial(pattern.sub, expand if "\\" in new else new)
        return map_text(Character, change, x, count).with_attrs(x.attrs)

    def replace(text: str) -> str:
        previous_end = -1

        def substitute(match: Match) -> str:
            nonlocal previous_end
            # Unlike Python, R finds no empty match at the end of another match.
            is_echo, previous_end = match.end() == previous_end, match.end()
            return "" if is_echo else expand(match)

        return pattern.sub(substitute, text, count)

    return map_text(Character, replace, x).with_attrs(x.attrs)


@builtin("sub")
def sub(
    ctx: Context,
    pattern: Character,
    replacement: Character,
    x: Value,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
    useBytes: bool = False,
) -> Character:
    r"""Replace the first match of a pattern in each string.

    In the replacement, `\\1` to `\\9` stand for the groups. With `perl = TRUE`, `\\U` and `\\L`
    change the case of the groups that follow, and `\\E` ends the change.

    > sub("(\\w+)\\.(\\w+)", "\\2 of \\1", "height.cm")
    """
    compiled = pattern_of(pattern, ignore_case, perl, fixed)
    return _replace(compiled, replacement, subject(ctx, x, useBytes), perl, fixed, count=1)


@builtin("gsub")
def gsub(
    ctx: Context,
    pattern: Character,
    replacement: Character,
    x: Value,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
    useBytes: bool = False,
) -> Character:
    """Replace every match of a pattern in each string, as `sub` replaces the first.

    > gsub("[^[:alnum:]]+", "_", "Body Mass (kg)")
    """
    compiled = pattern_of(pattern, ignore_case, perl, fixed)
    return _replace(compiled, replacement, subject(ctx, x, useBytes), perl, fixed, count=0)


def _splitter(separator: str | None, perl: bool, fixed: bool) -> Callable[[str], list[str]]:
    if separator is None:
        return lambda text: [text]
    if not separator:
        return list
    if fixed or re.fullmatch(r"[\w ,;:/-]+", separator):
        return lambda text: pieces if (pieces := text.split(separator))[-1] else pieces[:-1]
    pattern = compile_pattern(separator, False, perl, False)
    # R searches what is left as if it were a new string, which only these can tell.
    looks_back = re.search(r"(?<!\[)\^|\\[bB<>A]|\(\?<[=!]", separator)

    def split(text: str) -> list[str]:
        pieces: list[str] = []
        start = 0
        while start < len(text):
            if looks_back:
                text, start = text[start:], 0
            match = pattern.search(text, start)
            if match is None:
                return [*pieces, text[start:]]
            end, after = match.span() if match.end() > start else (start + 1, start + 1)
            pieces.append(text[start:end])
            start = after
        return pieces

    return split


@builtin("strsplit")
def strsplit(
    ctx: Context,
    x: Value,
    split: Character,
    fixed: bool = False,
    perl: bool = False,
    useBytes: bool = False,
) -> List:
    """Split each string at the matches of a pattern; an empty pattern splits it into characters.

    > strsplit(c("a,b,,c", "d"), ",")
    """
    if not isinstance(x, Character):
        raise RError("non-character argument", f"'x' is {describe(x)}. Use as.character(x).")
    splitters = [_splitter(separator, perl, fixed) for separator in split.tolist() or [""]]
    pieces = (
        [None] if text is None else splitter(text)
        for text, splitter in zip(subject(ctx, x, useBytes).tolist(), cycle(splitters))
    )
    return text_vectors(pieces).with_names(x.names)
