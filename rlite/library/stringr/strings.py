"""Measuring, cutting, padding and joining strings."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Literal

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots
from rlite.library.base.text_arguments import as_text, lower_case, map_rows, map_text, upper_case
from rlite.library.tibble.columns import common_size, recycled
from rlite.render.alignment import display_width
from rlite.values import NULL, Character, Integer, Value, check_length

Side = Literal["both", "left", "right"]
_WORD = re.compile(r"\w+(?:['’.]\w+)*")
_CASES: dict[str, Callable[[str], str]] = {
    "str_to_upper": upper_case,
    "str_to_lower": lower_case,
    "str_to_title": lambda text: _WORD.sub(lambda word: word[0].capitalize(), text),
}


@builtin("str_length")
def str_length(ctx: Context, string: Value) -> Integer:
    """The number of characters in each string.

    > str_length(c("dose", NA))
    """
    return map_text(Integer, len, as_text(ctx, string))


@builtin("str_to_upper")
@builtin("str_to_lower")
@builtin("str_to_title")
def change_case(ctx: Context, string: Value) -> Character:
    """Each string in capitals, in small letters, or with a capital to start each word.

    > str_to_title("body mass")
    """
    return map_text(Character, _CASES[ctx.generic], as_text(ctx, string))


@builtin("str_trim")
def str_trim(ctx: Context, string: Value, side: Side = "both") -> Character:
    """Each string without the white space at its ends.

    > str_trim("  dose ")
    """
    strip = {"both": str.strip, "left": str.lstrip, "right": str.rstrip}[side]
    return map_text(Character, strip, as_text(ctx, string))


@builtin("str_squish")
def str_squish(ctx: Context, string: Value) -> Character:
    """Each string trimmed, with single spaces between its words.

    > str_squish(" body   mass ")
    """
    return map_text(Character, lambda text: " ".join(text.split()), as_text(ctx, string))


@builtin("str_sub")
def str_sub(
    ctx: Context, string: Value, start: Integer | None = None, end: Integer | None = None
) -> Character:
    """A part of each string. A negative position counts from the end.

    > str_sub("regression", 1, 3); str_sub("regression", -3)
    """

    def part(text: str, first: int, last: int) -> str:
        return text[first - (first > 0) : last if last >= 0 else last + 1 or None]

    columns = [as_text(ctx, string), start or Integer.of(1), end or Integer.of(-1)]
    return map_rows(Character, part, _size(columns), *columns)


def _size(columns: Sequence[Value]) -> int:
    size = common_size(columns)
    for number, column in enumerate(columns, start=1):
        recycled(column.bare(), size, f"..{number}")
    return size


@builtin("str_pad")
def str_pad(
    ctx: Context, string: Value, width: int, side: Side = "left", pad: str = " "
) -> Character:
    """Each string padded to a width.

    > str_pad(7, 3, pad = "0")
    """
    if len(pad) != 1:
        raise RError("`pad` must be one character.")

    def padded(text: str) -> str:
        spare = check_length(max(width - display_width(text), 0))
        before = {"left": spare, "right": 0, "both": spare // 2}[side]
        return pad * before + text + pad * (spare - before)

    return map_text(Character, padded, as_text(ctx, string))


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
