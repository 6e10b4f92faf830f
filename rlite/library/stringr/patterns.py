"""The kinds of pattern, and how each becomes a compiled regular expression."""

from __future__ import annotations

import re
from itertools import compress
from typing import Literal

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.library.base.text.patterns import Pattern
from rlite.library.base.text.regex_syntax import UNICODE_CLASSES, compile_pattern
from rlite.values import (
    NULL,
    Character,
    Value,
)
from rlite.values.coercion import as_character

_BOUNDARIES = {"character": r"\X", "word": r"\w+(?:['’.]\w+|(?<=\d),\d+)*"}
_ICU_TOKEN = re.compile(r"\\.|\[:\w+:\]|\[\^?\]?|.", re.DOTALL)


@builtin("regex", snake_case=("ignore_case",))
def regex(
    pattern: Character,
    ignore_case: bool = False,
    multiline: bool = False,
    comments: bool = False,
    dotall: bool = False,
) -> Character:
    """A regular expression with options.

    > str_detect("Dose", regex("^d", ignore_case = TRUE))
    """
    flags = "".join(compress("imxs", (ignore_case, multiline, comments, dotall)))
    return pattern.with_attr("flags", Character.of(flags)).with_class("stringr_regex", "character")


@builtin("fixed", snake_case=("ignore_case",))
@builtin("coll", snake_case=("ignore_case",))
def fixed(pattern: Character, ignore_case: bool = False) -> Character:
    """A pattern that is plain text.

    > str_detect("a.b", fixed("."))
    """
    return regex(pattern, ignore_case).with_class("stringr_fixed", "character")


@builtin("boundary")
def boundary(type_: Literal["character", "word"] = "character") -> Character:
    """A pattern that matches each character, or each word.

    > str_count("one, two", boundary("word"))
    """
    return Character.of(_BOUNDARIES[type_]).with_class("stringr_boundary", "character")


def pattern_of(pattern: Value, layout: str = "{}") -> Pattern:
    if not isinstance(pattern, Character) or len(pattern) != 1 or pattern.has_na():
        raise RError("`pattern` must be one string")
    (text,), flags = (
        pattern.strings(),
        "".join(as_character(pattern.attrs.get("flags", NULL)).strings()),
    )
    source = re.escape(text) if pattern.inherits("stringr_fixed") else _from_icu(text)
    options = f"(?{flags})" if flags else ""
    return compile_pattern(UNICODE_CLASSES + options + layout.format(source), False, True, False)


def _from_icu(pattern: str) -> str:
    """In ICU a class such as `[:digit:]` can stand alone, and `[:punct:]` has no symbols."""
    pieces, is_in_set = [], False
    for token in _ICU_TOKEN.findall(pattern):
        if token.startswith("[:"):
            members = r"\p{P}" if token == "[:punct:]" else token
            token = members if is_in_set else f"[{members}]"
        elif token[0] == "[" or token == "]":
            is_in_set = token != "]"
        pieces.append(token)
    return "".join(pieces)
