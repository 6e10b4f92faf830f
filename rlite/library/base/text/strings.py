"""Measuring, cutting and changing strings."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import repeat
from operator import itemgetter, ne
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.text.text_arguments import (
    as_text,
    lower_case,
    map_all_text,
    map_rows,
    map_text,
    upper_case,
)
from rlite.render.alignment import display_width, trim_to_width
from rlite.values import Character, Integer, Logical, Value, check_length
from rlite.values.attributes import describe, only_shape
from rlite.values.grouping import groups_by_part, without_repeats
from rlite.values.vectors import MAX_INTEGER, NA_INTEGER, common_length

_MEASURES: dict[str, Callable[[str], int]] = {
    "chars": len,
    "bytes": lambda text: len(text.encode(errors="replace")),
    "width": display_width,
}
_FAR_END = Integer.of(1_000_000)
_SIGNED_DIGITS = re.compile(r"\s*[+-]?[0-9a-zA-Z]+")
_BLANKS = "[ \t\r\n]"


def _text_of_non_factor(ctx: Context, x: Value, function: str) -> Character:
    if x.inherits("factor"):
        raise RError(f"'{function}()' requires a character vector", "Use as.character() first.")
    return as_text(ctx, x.bare())


@builtin("nchar")
def nchar(
    ctx: Context,
    x: Value,
    type: Literal["chars", "bytes", "width"] = "chars",
    allowNA: bool = False,
    keepNA: Logical | None = None,
) -> Integer:
    """The size of each string, in characters, in bytes of UTF-8 or in columns on a terminal.

    All text is valid Unicode, so `allowNA` never comes into play.

    > nchar(c("slope", "Zürich", NA))
    """
    sizes = map_text(Integer, _MEASURES[type], _text_of_non_factor(ctx, x, "nchar"))
    keeps_na = type != "width" if keepNA is None or keepNA.has_na() else keepNA.is_true().all()
    if not keeps_na:
        sizes.data[sizes.is_na()] = len("NA")
    return sizes.with_attrs(only_shape(x.attrs))


@builtin("nzchar")
def nzchar(ctx: Context, x: Value, keepNA: bool = False) -> Logical:
    """Whether each string has any characters.

    > nzchar(c("a", ""))
    """
    filled = map_text(Logical, bool, _text_of_non_factor(ctx, x, "nzchar"))
    return (filled if keepNA else Logical.from_mask(filled.data != 0)).with_attrs(
        only_shape(x.attrs)
    )


def _check_limits(x: Character, *limits: Integer) -> None:
    if len(x) and not all(map(len, limits)):
        raise RError("invalid substring arguments", "The start and the stop cannot be empty.")


def _span(start: int, stop: int) -> slice:
    return slice(max(start, 1) - 1, max(stop, 0))


def _cut(text: str, start: int, stop: int) -> str:
    return text[_span(start, stop)]


def _cut_each(texts: Character, part: slice) -> Character:
    """Many different strings share a few short parts, such as a year, which are each made once."""
    codes, texts = without_repeats(texts)
    groups = groups_by_part(texts, part)
    pieces = map_text(Character, itemgetter(part), texts.take(groups.first) if groups else texts)
    pieces = pieces.take(groups.codes) if groups else pieces
    return pieces if codes is None else pieces.take(codes)


@builtin("substr")
def substr(ctx: Context, x: Value, start: Integer, stop: Integer) -> Character:
    """The characters of each string from one position to another.

    > substr("regression", 3, 7)
    """
    texts = as_text(ctx, x)
    _check_limits(texts, start, stop)
    if len(start) == len(stop) == 1 and not (start.has_na() or stop.has_na()):
        pieces = _cut_each(texts, _span(start.data.item(), stop.data.item()))
    else:
        pieces = map_rows(Character, _cut, len(texts), texts, start, stop)
    return pieces.with_attrs(texts.attrs)


@builtin("substring")
def substring(ctx: Context, text: Value, first: Integer, last: Integer = _FAR_END) -> Character:
    """Like `substr`, but the text is recycled too, and the stop is the end by default.

    > substring("regression", 1:3, 4:6)
    """
    texts, longest = as_text(ctx, text), max(len(first), len(last))
    return substr(ctx, texts.recycled(longest) if 0 < len(texts) < longest else texts, first, last)


def _overwrite(text: str, start: int, stop: int, new: str) -> str:
    before = max(start, 1) - 1
    new = new[: max(min(stop, len(text)) - before, 0)]
    return text[:before] + new + text[before + len(new) :]


@builtin("substr<-")
def replace_substr(x: Value, start: Integer, stop: Integer, value: Character) -> Character:
    """Overwrite part of each string, which keeps its length.

    > x <- "slope"
    > substr(x, 1, 1) <- "S"
    > x
    """
    if not isinstance(x, Character):
        raise RError("replacing substrings in a non-character object", f"It is {describe(x)}.")
    _check_limits(x, start, stop)
    if len(x) and not len(value):
        raise RError("invalid value", "The replacement is empty.")
    return map_rows(Character, _overwrite, len(x), x, start, stop, value).with_attrs(x.attrs)


@builtin("substring<-")
def replace_substring(
    text: Value, first: Integer, last: Integer = _FAR_END, *, value: Character
) -> Character:
    """Overwrite each string from a position on, keeping its length.

    > x <- "slope"
    > substring(x, 3) <- "id"
    > x
    """
    return replace_substr(text, first, last, value)


def _changed(ctx: Context, x: Value, change: Callable[..., str], *constants: object) -> Character:
    texts = as_text(ctx, x)
    return map_text(Character, change, texts, *constants).with_attrs(texts.attrs)


@builtin("toupper")
def toupper(ctx: Context, x: Value) -> Character:
    """Text in capital letters.

    > toupper("Zürich")
    """
    return _changed(ctx, x, upper_case)


@builtin("tolower")
def tolower(ctx: Context, x: Value) -> Character:
    """Text in small letters.

    > tolower("Sepal.Length")
    """
    return _changed(ctx, x, lower_case)


@builtin("casefold")
def casefold(ctx: Context, x: Value, upper: bool = False) -> Character:
    """Text in small letters, or in capitals.

    > casefold("Ab", upper = TRUE)
    """
    return _changed(ctx, x, upper_case if upper else lower_case)


def _spell_out_ranges(letters: str) -> str:
    def spell(match: re.Match[str]) -> str:
        if match[1] > match[2]:
            raise RError(f"decreasing range specification ('{match[0]}')")
        return "".join(map(chr, range(ord(match[1]), ord(match[2]) + 1)))

    return re.sub(r"(?s)(.)-(.)", spell, letters)


@builtin("chartr")
def chartr(ctx: Context, old: str, new: str, x: Value) -> Character:
    """Change each character of `old` to the one in the same place in `new`. Both may have ranges.

    > chartr("a-c", "A-C", "abcd")
    """
    old, new = _spell_out_ranges(old), _spell_out_ranges(new)
    if len(old) > len(new):
        raise RError(
            "'old' is longer than 'new'", f"They have {len(old)} and {len(new)} characters."
        )
    table = str.maketrans(old, new[: len(old)])
    return _changed(ctx, x, str.translate, table)


@builtin("trimws")
def trimws(
    ctx: Context,
    x: Value,
    which: Literal["both", "left", "right"] = "both",
    whitespace: str = _BLANKS,
) -> Value:
    """Text without the white space at its ends. `whitespace` is a pattern for one such character.

    > trimws("  Body Mass ")
    """
    if whitespace == _BLANKS:
        strip = {"both": str.strip, "left": str.lstrip, "right": str.rstrip}[which]
        return _changed(ctx, x, strip, _BLANKS[1:-1])
    if which != "right":
        x = ctx.apply("sub", f"^{whitespace}+", "", x, perl=True)
    return x if which == "left" else ctx.apply("sub", f"{whitespace}+$", "", x, perl=True)


def _test_ends(remove: Callable[[str, str], str], x: Value, end: Value) -> Logical:
    """A string has an end if removing it changes the string, which is the quicker thing to ask."""
    if not (isinstance(x, Character) and isinstance(end, Character)):
        raise RError("non-character object(s)", f"They are {describe(x)} and {describe(end)}.")
    if len(end) == 1 and (only := end.data[0]):

        def have_end(texts: Character) -> NDArray[np.int8]:
            rests = map(remove, texts.data.flat, repeat(only))
            return np.fromiter(map(ne, rests, texts.data.flat), bool, len(texts)).view(np.int8)

        return map_all_text(Logical, have_end, x)
    length = common_length(x, end)
    return map_rows(Logical, lambda text, own: not own or remove(text, own) != text, length, x, end)


@builtin("startsWith")
def starts_with(x: Value, prefix: Value) -> Logical:
    """Whether each string begins with a prefix.

    > startsWith(names(iris), "Petal")
    """
    return _test_ends(str.removeprefix, x, prefix)


@builtin("endsWith")
def ends_with(x: Value, suffix: Value) -> Logical:
    """Whether each string ends with a suffix.

    > endsWith("heights.csv", ".csv")
    """
    return _test_ends(str.removesuffix, x, suffix)


@builtin("strrep")
def strrep(ctx: Context, x: Value, times: Integer) -> Character:
    """Each string, repeated.

    > strrep("-", c(3, 10))
    """
    if ((times.data < 0) & ~times.is_na()).any():
        raise RError("invalid 'times' value", "It cannot be negative.")
    texts = as_text(ctx, x)
    length = common_length(texts, times)
    sizes = np.maximum(map_text(Integer, len, texts).recycled(length).data, 0.0)
    check_length(float(sizes @ np.maximum(times.recycled(length).data, 0.0)))
    repeated = map_rows(Character, str.__mul__, length, texts, times)
    return repeated.with_names(texts.names if length == len(texts) else None)


@builtin("strtrim")
def strtrim(ctx: Context, x: Value, width: Integer) -> Character:
    """Each string, cut to at most so many columns.

    > strtrim("regression", 3)
    """
    texts = as_text(ctx, x)
    if len(texts) and (not len(width) or len(texts) % len(width) or (width.data < 0).any()):
        raise RError("invalid 'width' argument", "Give one width, or one for each string.")
    return map_rows(Character, trim_to_width, len(texts), texts, width).with_attrs(texts.attrs)


def _read_integer(text: str, base: int) -> int:
    if not (text.isascii() and text.isalnum()) and not _SIGNED_DIGITS.fullmatch(text):
        return NA_INTEGER
    if base == 0 and text[0] in "123456789":
        base = 10
    elif base == 0:
        digits = text.lstrip().lstrip("+-").lower()
        base = 16 if digits.startswith("0x") else 8 if digits.startswith("0") else 10
    try:
        number = int(text, base)
    except ValueError:
        return NA_INTEGER
    return number if abs(number) <= MAX_INTEGER else NA_INTEGER


def _read_integers(texts: Character, base: int) -> NDArray[np.int32]:
    strings = texts.data.tolist()
    joined = "".join(strings)
    # Python reads bare digits as R does, once the base is settled.
    if joined.isascii() and joined.isdigit() and (base or min(strings) >= "1"):
        with suppress(ValueError, OverflowError):
            return np.fromiter(map(int, strings, repeat(base or 10)), np.int32, len(strings))
    return np.fromiter(map(_read_integer, strings, repeat(base)), np.int32, len(strings))


@builtin("strtoi")
def strtoi(ctx: Context, x: Value, base: int = 0) -> Integer:
    """Integers from their digits in a base. By default, a leading 0x means 16 and a 0 means 8.

    > strtoi("1011", base = 2)
    """
    if base != 0 and not 2 <= base <= 36:
        raise RError("invalid 'base' argument", "The base must be from 2 to 36.")
    return map_all_text(Integer, lambda texts: _read_integers(texts, base), as_text(ctx, x))
