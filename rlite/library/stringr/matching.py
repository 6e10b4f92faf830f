"""Finding, extracting, replacing and splitting by a pattern. The text comes first."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from functools import partial
from itertools import chain, islice
from typing import TypeVar

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.text.patterns import Pattern, has_match
from rlite.library.base.text.regex_syntax import UNICODE_CLASSES, compile_pattern, plain_text
from rlite.library.base.text.text_arguments import as_text, map_text
from rlite.library.tibble.columns import common_size, recycled
from rlite.values import Atomic, Character, Integer, List, Logical, Value, check_length
from rlite.values.coercion import as_character
from rlite.values.conversion import matrix
from rlite.values.indexing import select

A = TypeVar("A", bound=Atomic)


@builtin("regex", snake_case=("ignore_case",))
@builtin("fixed", snake_case=("ignore_case",))
def modifier(ctx: Context, pattern: Character, ignore_case: bool = False) -> Character:
    """A pattern that may ignore case; `fixed` takes it as plain text.

    > str_detect("a.b", fixed("."))
    """
    marked = pattern.with_attr("ignore_case", Logical.of(True) if ignore_case else None)
    return marked.with_class(f"stringr_{ctx.generic}", "character")


def pattern_of(pattern: Value) -> Pattern:
    return compile_pattern(_only_source(pattern), "ignore_case" in pattern.attrs, True, False)


def _only_source(pattern: Value) -> str:
    if not isinstance(pattern, Character) or len(pattern) != 1 or pattern.has_na():
        raise RError("`pattern` must be one string")
    return UNICODE_CLASSES + _source(pattern, pattern.strings()[0])


def _source(pattern: Value, text: str) -> str:
    return re.escape(text) if pattern.inherits("stringr_fixed") else text


def _each(
    ctx: Context,
    kind: type[A],
    string: Value,
    pattern: Character,
    function: Callable[[Pattern, str], object],
) -> A:
    """A function of the pattern and each string. There may be a pattern for each string."""
    texts = as_text(ctx, string).bare()
    if len(pattern) == 1:
        return map_text(kind, partial(function, pattern_of(pattern)), texts)
    size = common_size([texts, pattern.bare()])
    recycled(pattern.bare(), size, "pattern")
    patterns = [pattern_of(one.with_attrs(pattern.attrs)) for one in pattern.elements()]
    pairs = zip(patterns, texts.recycled(size).tolist(), strict=True)
    return kind.of([None if text is None else function(own, text) for own, text in pairs])


@builtin("str_detect")
@builtin("str_starts")
@builtin("str_ends")
def str_detect(ctx: Context, string: Value, pattern: Character, negate: bool = False) -> Logical:
    """Whether each string holds a match: anywhere, at its start or at its end.

    > str_detect(names(iris), "Width")
    """
    anchored = {"str_starts": "^(?:{})", "str_ends": "(?:{})$"}.get(ctx.generic)
    if anchored:
        texts = [anchored.format(_source(pattern, text)) for text in pattern.strings()]
        pattern = Character.of(texts).with_attrs(pattern.without_attrs("class").attrs)
    if len(pattern) == 1:
        found = has_match(pattern_of(pattern), as_text(ctx, string))
    else:
        found = _each(ctx, Logical, string, pattern, lambda own, text: bool(own.search(text)))
    return Logical(np.where(found.is_na(), found.data, found.data ^ 1)) if negate else found


@builtin("str_subset")
def str_subset(ctx: Context, string: Value, pattern: Character, negate: bool = False) -> Character:
    """The strings that hold a match.

    > str_subset(names(iris), "^Petal")
    """
    found = str_detect(ctx, string, pattern, negate).is_true()
    return select(as_text(ctx, string), np.flatnonzero(found))


@builtin("str_count")
def str_count(ctx: Context, string: Value, pattern: Character) -> Integer:
    """The number of matches in each string.

    > str_count("banana", "an")
    """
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


@builtin("str_extract_all")
def str_extract_all(ctx: Context, string: Value, pattern: Character) -> List:
    """A list of all the matches in each string.

    > str_extract_all("3 by 4", "[0-9]")
    """
    own = pattern_of(pattern)
    return List(
        [
            Character.of([None] if text is None else [match[0] for match in own.finditer(text)])
            for text in as_text(ctx, string).tolist()
        ]
    )


@builtin("str_replace")
@builtin("str_replace_all")
def str_replace(
    ctx: Context, string: Value, pattern: Character, replacement: str | None = None
) -> Character:
    """Each string with its first match, or all its matches, replaced.

    A named `pattern` gives several replacements, by `pattern = replacement`.

    > str_replace_all("a-b-c", "-", " ")
    """
    if replacement is not None:
        changes = [(pattern, replacement)]
    elif pattern.names is not None:
        changes = list(zip(map(Character.of, pattern.name_list()), pattern.strings(), strict=True))
    else:
        raise RError('argument "replacement" is missing, with no default')
    texts = as_text(ctx, string).bare()
    function = "gsub" if ctx.generic.endswith("_all") else "sub"
    for old, new in changes:
        if old.inherits("stringr_fixed"):
            new = new.replace("\\", "\\\\")
        options = {"perl": True, "ignore_case": "ignore_case" in old.attrs}
        texts = as_character(ctx.apply(function, _only_source(old), new, texts, **options))
    return texts


@builtin("str_remove")
@builtin("str_remove_all")
def str_remove(ctx: Context, string: Value, pattern: Character) -> Character:
    """Each string without its first match, or without any.

    > str_remove("week_4", "week_")
    """
    return str_replace(ctx, string, pattern, "")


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
    rows = split_texts(as_text(ctx, string), pattern_of(pattern), most)
    if not simplify:
        return List([Character(np.array(row, object)) for row in rows])
    width = most or max(map(len, rows), default=0)
    check_length(width * max(len(rows), 1))
    cells = np.array([row + [""] * (width - len(row)) for row in rows], dtype=object)
    return matrix(cells.reshape(len(rows), width))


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
    rows = split_texts(as_text(ctx, string), pattern_of(pattern))
    return Character.of([row[i - (i > 0)] if abs(i) <= len(row) else None for row in rows])


@builtin("str_match")
def str_match(ctx: Context, string: Value, pattern: Character) -> Value:
    """A matrix of the first match in each string, and of each of its groups.

    > str_match("week 12", "([a-z]+) ([0-9]+)")
    """
    own = pattern_of(pattern)
    matches = (None if text is None else own.search(text) for text in as_text(ctx, string).tolist())
    rows = [(m[0], *m.groups()) if m else (None,) * (own.groups + 1) for m in matches]
    return matrix(np.array(rows, dtype=object).reshape(len(rows), own.groups + 1))


@builtin("str_which")
def str_which(ctx: Context, string: Value, pattern: Character, negate: bool = False) -> Integer:
    """The positions of the strings that hold a match.

    > str_which(names(iris), "Width")
    """
    return Integer.of(np.flatnonzero(str_detect(ctx, string, pattern, negate).is_true()) + 1)
