"""Finding, extracting, replacing and splitting by a pattern. The text comes first."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, cycle, islice
from typing import TypeAlias, TypeVar

import numpy as np
import regex as regex_module

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.text.patterns import Pattern, has_match
from rlite.library.base.text.regex_syntax import plain_text
from rlite.library.base.text.text_arguments import as_text, map_text, text_vectors
from rlite.library.rlang.functions import as_function
from rlite.library.stringr.patterns import boundary, pattern_of, regex
from rlite.library.tibble.columns import common_size, recycled
from rlite.values import (
    Atomic,
    Call,
    Character,
    Function,
    Integer,
    List,
    Logical,
    Value,
    Vector,
    check_length,
)
from rlite.values.attributes import describe
from rlite.values.coercion import as_character, as_list
from rlite.values.conversion import matrix, shaped
from rlite.values.frames import height
from rlite.values.indexing import select

A = TypeVar("A", bound=Atomic)
Match: TypeAlias = "regex_module.Match[str]"
V = TypeVar("V", bound=Vector)
_REPLACEMENT_TOKEN = re.compile(r"\\(.)", re.DOTALL)


def named_like(result: V, string: Value) -> V:
    """A result with an element, or a row, for each string has the names of the strings."""
    names = string.names
    if names is None or len(names) != height(result):
        return result
    if dim := result.dim:
        return shaped(result, dim, (names, result.dimnames[1]))
    return result.with_names(names)


def _paired(
    ctx: Context, string: Value, pattern: Character, layout: str = "{}"
) -> list[tuple[Pattern, str | None]]:
    texts = as_text(ctx, string).bare()
    size = common_size([texts, pattern.bare()])
    recycled(pattern.bare(), size, "pattern")
    attrs = pattern.without_attrs("names").attrs
    patterns = [pattern_of(one.with_attrs(attrs), layout) for one in pattern.elements()]
    return list(zip(cycle(patterns), texts.recycled(size).tolist(), strict=False))


def _each(
    ctx: Context,
    kind: type[A],
    string: Value,
    pattern: Character,
    function: Callable[[Pattern, str], object],
    layout: str = "{}",
) -> A:
    """A function of the pattern and each string. There may be a pattern for each string."""
    if len(pattern) == 1:
        found = map_text(kind, partial(function, pattern_of(pattern, layout)), as_text(ctx, string))
    else:
        pairs = _paired(ctx, string, pattern, layout)
        found = kind.of([None if text is None else function(own, text) for own, text in pairs])
    return named_like(found, string)


@builtin("str_detect")
@builtin("str_starts")
@builtin("str_ends")
def str_detect(ctx: Context, string: Value, pattern: Character, negate: bool = False) -> Logical:
    """Whether each string holds a match: anywhere, at its start or at its end.

    > str_detect(names(iris), "Width")
    """
    layout = {"str_starts": "^(?:{})", "str_ends": "(?:{})$"}.get(ctx.generic, "{}")
    if len(pattern) == 1:
        found = has_match(pattern_of(pattern, layout), as_text(ctx, string))
    else:
        found = _each(ctx, Logical, string, pattern, lambda own, x: bool(own.search(x)), layout)
    flags = np.where(found.is_na(), found.data, found.data ^ 1) if negate else found.data
    return named_like(Logical(flags), string)


@builtin("str_subset")
def str_subset(ctx: Context, string: Value, pattern: Character, negate: bool = False) -> Character:
    """The strings that hold a match.

    > str_subset(names(iris), "^Petal")
    """
    found = str_detect(ctx, string, pattern, negate).is_true()
    return select(as_text(ctx, string), np.flatnonzero(found))


@builtin("str_count")
def str_count(ctx: Context, string: Value, pattern: Character | None = None) -> Integer:
    """The number of matches in each string.

    > str_count("banana", "an")
    """
    if pattern is None or pattern.tolist() == [""]:
        pattern = boundary()
    return _each(ctx, Integer, string, pattern, lambda own, text: len(own.findall(text)))


@builtin("str_extract")
def str_extract(ctx: Context, string: Value, pattern: Character, group: int = 0) -> Character:
    """The first match in each string, or one of its groups; NA if there is none.

    > str_extract(c("week 12", "none"), "[0-9]+")
    """

    def extracted(own: Pattern, text: str) -> str | None:
        if not 0 <= group <= own.groups:
            raise RError(f"the pattern has no group {group}")
        match = own.search(text)
        return match[group] if match else None

    return _each(ctx, Character, string, pattern, extracted)


def _all_matches(pattern: Pattern, text: str) -> list[str | None]:
    return (
        [match[0] for match in pattern.finditer(text)] if pattern.groups else pattern.findall(text)
    )


@builtin("str_extract_all")
def str_extract_all(
    ctx: Context, string: Value, pattern: Character, simplify: bool = False
) -> Value:
    """A list of all the matches in each string; with `simplify`, a matrix.

    > str_extract_all("3 by 4", "[0-9]")
    """
    rows: Iterable[list[str | None]] = (
        [None] if text is None else _all_matches(own, text)
        for own, text in _paired(ctx, string, pattern)
    )
    return named_like(_table(list(rows)) if simplify else text_vectors(rows), string)


def _table(rows: list[list[str | None]], width: int | None = None) -> Vector:
    width = width or max(map(len, rows), default=0)
    check_length(width * max(len(rows), 1))
    cells = np.array([row + [""] * (width - len(row)) for row in rows], dtype=object)
    return matrix(cells.reshape(len(rows), width))


@builtin("str_replace")
@builtin("str_replace_all")
def str_replace(
    ctx: Context, string: Value, pattern: Character, replacement: Value | None = None
) -> Character:
    """Each string with its first match, or all its matches, replaced by text or by a function.

    A named `pattern` gives several replacements, by `pattern = replacement`.

    > str_replace_all("a-b-c", "-", " ")
    """
    texts, most = as_text(ctx, string), 0 if ctx.generic.endswith("_all") else 1
    if isinstance(replacement, Function | Call):
        return named_like(_changed(ctx, texts, pattern, replacement, most), string)
    if replacement is not None:
        if not isinstance(replacement, Character):
            raise RError(f"`replacement` must be a character vector, not {describe(replacement)}.")
        return named_like(_replaced(ctx, texts, pattern, replacement, most), string)
    if pattern.names is None:
        raise RError('argument "replacement" is missing, with no default')
    for old, new in zip(pattern.names.elements(), pattern.elements(), strict=True):
        own = as_character(old).with_attrs(pattern.without_attrs("names").attrs)
        texts = _replaced(ctx, texts, own, as_character(new), most)
    return named_like(texts, string)


def _changed(ctx: Context, texts: Character, pattern: Character, f: Value, most: int) -> Character:
    """The function is called once, on the matches of all the strings."""
    pairs = _paired(ctx, texts, pattern)
    found = [[x] if x is None else _all_matches(own, x)[: most or None] for own, x in pairs]
    olds = Character.of(list(chain.from_iterable(found)))
    news = ctx.apply(as_function(ctx, f), olds) if len(olds) else olds
    if len(news) != len(olds):
        raise RError(f"`replacement` must return {len(olds)} strings, one for each match.")
    unused = iter(as_text(ctx, news).tolist())

    def one(own: Pattern, text: str | None, count: int) -> str | None:
        parts = list(islice(unused, count))
        if text is None or None in parts:
            return None
        return own.sub(lambda _: parts.pop(0) or "", text, most)

    return Character.of([one(*pair, len(row)) for pair, row in zip(pairs, found, strict=True)])


def _replaced(
    ctx: Context, texts: Character, pattern: Character, new: Character, most: int
) -> Character:
    def template(text: str, own: Pattern) -> str:
        def meaning(escape: re.Match[str]) -> str:
            if escape[1].isdigit() and int(escape[1]) > own.groups:
                raise RError(f"the pattern has no group {escape[1]}")
            return rf"\g<{escape[1]}>" if escape[1].isdigit() else escape[1].replace("\\", r"\\")

        is_plain = pattern.inherits("stringr_fixed")
        return text.replace("\\", r"\\") if is_plain else _REPLACEMENT_TOKEN.sub(meaning, text)

    if len(pattern) == len(new) == 1 and not new.has_na():
        own = pattern_of(pattern)
        return map_text(Character, partial(own.sub, template(new.strings()[0], own)), texts, most)

    def one(own: Pattern, text: str | None, by: str | None) -> str | None:
        if text is None or by is None:
            return None if text is None or own.search(text) else text
        return own.sub(template(by, own), text, most)

    size = common_size([texts.bare(), pattern.bare(), new.bare()])
    recycled(new.bare(), size, "replacement")
    pairs = _paired(ctx, recycled(texts.bare(), size, "string"), pattern)
    return Character.of([one(*pair, by) for pair, by in zip(pairs, cycle(new.tolist()))])


@builtin("str_remove")
@builtin("str_remove_all")
def str_remove(ctx: Context, string: Value, pattern: Character) -> Character:
    """Each string without its first match, or without any.

    > str_remove("week_4", "week_")
    """
    return str_replace(ctx, string, pattern, Character.of(""))


def split_texts(x: Character, pattern: Pattern, most: int | None = None) -> list[list[str | None]]:
    """The pieces of each string between its matches. The last of `most` holds all that is left."""

    def pieces(text: str) -> list[str | None]:
        spans = (m.span() for m in pattern.finditer(text) if m[0] or 0 < m.start() < len(text))
        cuts = [0, *chain.from_iterable(islice(spans, most and max(most - 1, 0))), len(text)]
        return [text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]

    if plain := plain_text(pattern):
        cuts = -1 if most is None else max(most - 1, 0)
        return [[None] if text is None else text.split(plain, cuts) for text in x.tolist()]
    return [[None] if text is None else pieces(text) for text in x.tolist()]


@builtin("str_split")
def str_split(
    ctx: Context, string: Value, pattern: Character, n: float = math.inf, simplify: bool = False
) -> Value:
    """A list of the pieces of each string, at most `n` of them; with `simplify`, a matrix.

    > str_split(c("a,b", "c"), ",")
    """
    if not n >= 1:
        raise RError("`n` must be a whole number larger than or equal to 1.")
    most = None if math.isinf(n) else int(n)
    if pattern.tolist() == [""] and most is None:
        pattern = boundary()
    if pattern.inherits("stringr_boundary") and most is None:
        return str_extract_all(ctx, string, pattern, simplify)
    if len(pattern) == 1:
        rows = split_texts(as_text(ctx, string), pattern_of(pattern), most)
    else:
        pairs = _paired(ctx, string, pattern)
        rows = [split_texts(Character.of([text]), own, most)[0] for own, text in pairs]
    parts = _table(rows, most) if simplify else text_vectors(rows)
    return named_like(parts, string)


@builtin("str_split_1")
def str_split_1(ctx: Context, string: str, pattern: Character) -> Value:
    """The pieces of one string.

    > str_split_1("a,b", ",")
    """
    if len(pattern) != 1:
        raise RError("`pattern` must be one string")
    return as_list(str_split(ctx, Character.of(string), pattern)).at(0)


@builtin("str_split_fixed")
def str_split_fixed(ctx: Context, string: Value, pattern: Character, n: int) -> Value:
    """A matrix of the pieces of each string, with `n` columns.

    > str_split_fixed(c("a,b", "c"), ",", 2)
    """
    return str_split(ctx, string, pattern, n, simplify=True)


@builtin("str_split_i")
def str_split_i(ctx: Context, string: Value, pattern: Character, i: int) -> Character:
    """One piece of each string. A negative `i` counts from the end.

    > str_split_i(c("a,b", "c"), ",", 2)
    """
    if not i:
        raise RError("`i` must not be 0.")
    if pattern.inherits("stringr_boundary"):
        rows = [_all_matches(own, text or "") for own, text in _paired(ctx, string, pattern)]
    else:
        rows = split_texts(as_text(ctx, string), pattern_of(pattern))
    return Character.of([row[i - (i > 0)] if abs(i) <= len(row) else None for row in rows])


@builtin("str_match")
@builtin("str_locate")
def str_match(ctx: Context, string: Value, pattern: Character) -> Value:
    """A matrix of the first match in each string and its groups, or of where it starts and ends.

    > str_match("week 12", "([a-z]+) ([0-9]+)")
    """
    own = pattern_of(pattern)
    matches = [None if text is None else own.search(text) for text in as_text(ctx, string).tolist()]
    return named_like(_described(ctx, own, matches), string)


@builtin("str_match_all")
@builtin("str_locate_all")
def str_match_all(ctx: Context, string: Value, pattern: Character) -> Value:
    """A list with such a matrix for each string, which has a row for each of its matches.

    > str_locate_all("banana", "an")
    """
    tables: list[Value] = [
        _described(ctx, own, [None] if text is None else list(own.finditer(text)))
        for own, text in _paired(ctx, string, pattern)
    ]
    return named_like(List(tables), string)


def _described(ctx: Context, pattern: Pattern, matches: list[Match | None]) -> Vector:
    if "locate" in ctx.generic:
        places = [*(m and m.start() + 1 for m in matches), *(m and m.end() for m in matches)]
        return shaped(Integer.of(places), (len(matches), 2), (None, Character.of(["start", "end"])))
    groups, names = range(pattern.groups + 1), {at: n for n, at in pattern.groupindex.items()}
    cells = Character.of([match[at] if match else None for at in groups for match in matches])
    headers = Character.of([names.get(at, "") for at in groups]) if names else None
    return shaped(cells, (len(matches), len(groups)), (None, headers))


@builtin("str_escape")
def str_escape(ctx: Context, string: Value) -> Character:
    """Text as a regular expression that matches just that text.

    > str_escape("I(x^2)")
    """
    escaped = partial(re.compile(r"[.^$\\|*+?{}\[\]()]").sub, r"\\\g<0>")
    return named_like(map_text(Character, escaped, as_text(ctx, string)), string)


@builtin("str_which")
def str_which(ctx: Context, string: Value, pattern: Character, negate: bool = False) -> Integer:
    """The positions of the strings that hold a match.

    > str_which(names(iris), "Width")
    """
    found = str_detect(ctx, string, pattern, negate)
    places = named_like(Integer.of(np.arange(1, len(found) + 1)), string)
    return select(places, np.flatnonzero(found.is_true()))


@builtin("str_like")
@builtin("str_ilike")
def str_like(ctx: Context, string: Value, pattern: str) -> Logical:
    """Whether each string matches as in SQL, where `%` is any text and `_` any character.

    > str_like(names(iris), "%Width")
    """
    wildcards = {"%": ".*", "_": "."}
    pieces = (wildcards.get(x) or re.escape(x[-1]) for x in re.findall(r"\\.|.", pattern))
    whole = Character.of(f"^{''.join(pieces)}$")
    return str_detect(ctx, string, regex(whole, ignore_case=ctx.generic == "str_ilike"))
