"""Measuring, cutting, padding and joining strings."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter
from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots
from rlite.library.base.text.text_arguments import (
    as_text,
    lower_case,
    map_rows,
    map_text,
    upper_case,
)
from rlite.library.stringr.matching import A, named_like
from rlite.library.stringr.patterns import fixed, pattern_of
from rlite.library.tibble.columns import common_size, recycled
from rlite.render.alignment import display_width
from rlite.values import NULL, Character, Integer, Value, check_length

Side = Literal["both", "left", "right"]
_WORD = re.compile(r"\w+(?:['’.]\w+)*")
_NAME_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_CASES: dict[str, Callable[[str], str]] = {
    "str_to_upper": upper_case,
    "str_to_lower": lower_case,
    "str_to_sentence": lambda text: _WORD.sub(
        lambda word: word[0].capitalize(), lower_case(text), 1
    ),
    "str_to_snake": lambda text: "_".join(_NAME_PART.findall(text)).lower(),
    "str_to_title": lambda text: _WORD.sub(lambda word: word[0].capitalize(), text),
}


def _each(ctx: Context, kind: type[A], function: Callable[[str], object], string: Value) -> A:
    return named_like(map_text(kind, function, as_text(ctx, string)), string)


@builtin("str_length")
@builtin("str_width")
def str_length(ctx: Context, string: Value) -> Integer:
    """The number of characters in each string, or the columns that it takes on a screen.

    > str_length(c("dose", NA))
    """
    return _each(ctx, Integer, len if ctx.generic == "str_length" else display_width, string)


@builtin("str_to_upper")
@builtin("str_to_lower")
@builtin("str_to_title")
@builtin("str_to_sentence")
@builtin("str_to_snake")
def change_case(ctx: Context, string: Value) -> Character:
    """Each string in capitals, small letters or snake_case, or with words or itself capitalised.

    > str_to_title("body mass")
    """
    return _each(ctx, Character, _CASES[ctx.generic], string)


@builtin("str_trim")
def str_trim(ctx: Context, string: Value, side: Side = "both") -> Character:
    """Each string without the white space at its ends.

    > str_trim("  dose ")
    """
    strip = {"both": str.strip, "left": str.lstrip, "right": str.rstrip}[side]
    return _each(ctx, Character, strip, string)


@builtin("str_squish")
def str_squish(ctx: Context, string: Value) -> Character:
    """Each string trimmed, with single spaces between its words.

    > str_squish(" body   mass ")
    """
    return _each(ctx, Character, lambda text: " ".join(text.split()), string)


@builtin("str_sub")
def str_sub(
    ctx: Context, string: Value, start: Integer | None = None, end: Integer | None = None
) -> Character:
    """A part of each string. A negative position counts from the end.

    > str_sub("regression", 1, 3); str_sub("regression", -3)
    """
    texts, first, last = as_text(ctx, string), start or Integer.of(1), end or Integer.of(-1)
    if len(first) == len(last) == 1 and not (first.has_na() or last.has_na()):
        return _each(ctx, Character, itemgetter(_span(first.data.item(), last.data.item())), texts)
    size = _size([texts, first, last])
    parts = map_rows(Character, lambda text, *ends: text[_span(*ends)], size, texts, first, last)
    return named_like(parts, string)


def _span(first: int, last: int) -> slice:
    return slice(first - (first > 0), last if last >= 0 else last + 1 or None)


@builtin("str_sub<-")
def replace_part(
    ctx: Context,
    string: Value,
    start: Integer | None = None,
    end: Integer | None = None,
    *,
    value: Character,
) -> Character:
    """Strings with other text in place of a part of each.

    > x <- "dose"; str_sub(x, 1, 1) <- "D"; x
    """

    def replaced(text: str, first: int, last: int, new: str) -> str:
        begin, stop, _ = _span(first, last).indices(len(text))
        return text[:begin] + new + text[max(begin, stop) :]

    columns = [as_text(ctx, string), start or Integer.of(1), end or Integer.of(-1), value]
    return named_like(map_rows(Character, replaced, _size(columns), *columns), string)


def _size(columns: Sequence[Value]) -> int:
    size = common_size(columns)
    for number, column in enumerate(columns, start=1):
        recycled(column.bare(), size, f"..{number}")
    return size


@builtin("str_pad")
def str_pad(
    ctx: Context, string: Value, width: Integer, side: Side = "left", pad: str = " "
) -> Character:
    """Each string padded to a width.

    > str_pad(7, 3, pad = "0")
    """
    if len(pad) != 1:
        raise RError("`pad` must be one character.")

    def padded(text: str, width: int) -> str:
        spare = check_length(max(width - display_width(text), 0))
        before = {"left": spare, "right": 0, "both": spare // 2}[side]
        return pad * before + text + pad * (spare - before)

    if len(width) == 1 and not width.has_na():
        return _each(ctx, Character, partial(padded, width=width.tolist()[0]), string)
    columns = [as_text(ctx, string), width]
    return named_like(map_rows(Character, padded, _size(columns), *columns), string)


@builtin("str_c")
def str_c(ctx: Context, dots: Dots, sep: str = "", collapse: str | None = None) -> Character:
    """Strings joined, as by `paste0`, except that NA makes the result NA.

    > str_c("x", 1:3, collapse = " + ")
    """
    columns = [as_text(ctx, x) for x in dots.values if x is not NULL] or [Character.of(())]
    joined = map_rows(Character, lambda *parts: sep.join(parts), _size(columns), *columns)
    if collapse is None:
        return joined
    return Character.of([None if joined.has_na() else collapse.join(joined.strings())])


@builtin("str_flatten")
def str_flatten(
    ctx: Context, string: Value, collapse: str = "", last: str | None = None, na_rm: bool = False
) -> Character:
    """Strings joined into one. `last` goes between the last two.

    > str_flatten(names(trees), ", ", last = " and ")
    """
    texts = as_text(ctx, string)
    texts = texts.take(np.flatnonzero(~texts.is_na())) if na_rm else texts
    words = texts.strings()
    if last is not None and len(words) > 1:
        words[-2:] = [last.join(words[-2:])]
    return Character.of([None if texts.has_na() else collapse.join(words)])


@builtin("str_trunc")
def str_trunc(
    ctx: Context,
    string: Value,
    width: int,
    side: Literal["right", "left", "center"] = "right",
    ellipsis: str = "...",
) -> Character:
    """Each string cut down to a width.

    > str_trunc("heteroscedasticity", 10)
    """
    room = width - len(ellipsis)
    if room < 0:
        raise RError(f"`width` ({width}) is shorter than `ellipsis` ({len(ellipsis)}).")
    after = {"right": 0, "left": room, "center": room // 2}[side]

    def cut(text: str) -> str:
        is_long = len(text) > width
        return text[: room - after] + ellipsis + text[len(text) - after :] if is_long else text

    return _each(ctx, Character, cut, string)


@builtin("str_wrap")
def str_wrap(
    ctx: Context, string: Value, width: int = 80, indent: int = 0, exdent: int = 0
) -> Character:
    """Each string broken into lines of even length, none of them wider than `width`.

    > cat(str_wrap("The pooled slope is negative, but no group's is.", 30))
    """
    margins = check_length(indent), check_length(exdent)
    return _each(ctx, Character, lambda text: _wrapped(text.split(), width, margins), string)


def _wrapped(words: list[str], width: int, margins: tuple[int, int]) -> str:
    """Knuth's rule: the least sum of squares of the room left on all lines but the last."""
    count, sizes = len(words), list(map(display_width, words))
    cost, ends = [0.0] * (count + 1), [count] * count
    for start in reversed(range(count)):
        cost[start], used = math.inf, margins[start > 0] - 1
        for end in range(start + 1, count + 1):
            used += sizes[end - 1] + 1
            if used > width and end > start + 1:
                break
            total = cost[end] + (max(width - used, 0) ** 2 if end < count else 0)
            if total < cost[start]:
                cost[start], ends[start] = total, end
    lines, start = [], 0
    while start < count:
        lines.append(" " * margins[start > 0] + " ".join(words[start : ends[start]]))
        start = ends[start]
    return "\n".join(lines)


@builtin("word")
def word(
    ctx: Context,
    string: Value,
    start: Integer | None = None,
    end: Integer | None = None,
    sep: Character | None = None,
) -> Character:
    """Some words of each string, or NA if it has too few. A negative position counts from the end.

    > word("Mazda RX4 Wag", 1)
    """
    separator = pattern_of(sep or fixed(Character.of(" ")))

    def words(text: str, start: int, end: int) -> str | None:
        gaps = [match.span() for match in separator.finditer(text)]
        starts, ends = [0, *(b for _, b in gaps)], [*(a for a, _ in gaps), len(text)]
        first, last = (at - 1 if at > 0 else len(starts) + at for at in (start, end))
        is_inside = first < len(starts) and 0 <= last < len(starts)
        return text[starts[max(first, 0)] : ends[last]] if is_inside else None

    columns = [as_text(ctx, string), start or Integer.of(1), end or start or Integer.of(1)]
    return named_like(map_rows(Character, words, _size(columns), *columns), string)


@builtin("str_dup")
def str_dup(ctx: Context, string: Value, times: Integer) -> Value:
    """Each string repeated.

    > str_dup("*", 1:3)
    """
    return ctx.apply("strrep", as_text(ctx, string), times)


@builtin("str_replace_na")
def str_replace_na(ctx: Context, string: Value, replacement: str = "NA") -> list[str]:
    """Strings with text in place of NA.

    > str_replace_na(c("a", NA), "none")
    """
    return as_text(ctx, string).strings(replacement)


@builtin("str_order")
def str_order(ctx: Context, x: Value, decreasing: bool = False, *, numeric: bool = False) -> Value:
    """The order that sorts strings as a dictionary does. With `numeric`, 2 comes before 10.

    > str_order(c("x10", "x2"), numeric = TRUE)
    """
    texts = as_text(ctx, x)
    if numeric:
        texts = map_text(Character, partial(re.sub, r"\d+", lambda n: n[0].zfill(30)), texts)
    return ctx.apply("order", texts, decreasing=decreasing)


@builtin("str_sort")
def str_sort(ctx: Context, x: Value, decreasing: bool = False, *, numeric: bool = False) -> Value:
    """Strings in that order, with NA last.

    > str_sort(c("b", "a"))
    """
    return ctx.apply("[", as_text(ctx, x), str_order(ctx, x, decreasing, numeric=numeric))


@builtin("str_equal", snake_case=("ignore_case",))
def str_equal(ctx: Context, x: Value, y: Value, *, ignore_case: bool = False) -> Value:
    """Whether strings are equal, however their accents are encoded.

    > str_equal("Dose", "dose", ignore_case = TRUE)
    """

    def canonical(text: str) -> str:
        return unicodedata.normalize("NFC", lower_case(text) if ignore_case else text)

    return ctx.apply("==", *(_each(ctx, Character, canonical, side) for side in (x, y)))


@builtin("str_unique", snake_case=("ignore_case",))
def str_unique(ctx: Context, string: Value, *, ignore_case: bool = False) -> Value:
    """The first of each set of equal strings.

    > str_unique(c("a", "A", "b"), ignore_case = TRUE)
    """
    texts = as_text(ctx, string)
    keys = map_text(Character, lower_case, texts) if ignore_case else texts
    return ctx.apply("[", texts, ctx.apply("!", ctx.apply("duplicated", keys)))


@builtin("str_flatten_comma")
def str_flatten_comma(
    ctx: Context, string: Value, last: str | None = None, na_rm: bool = False
) -> Character:
    """Strings joined by commas. Between only two, `last` loses its comma.

    > str_flatten_comma(names(trees), ", and ")
    """
    return str_flatten(
        ctx, string, ", ", last and last.removeprefix("," * (len(string) == 2)), na_rm
    )
