"""File name wildcards."""

from __future__ import annotations

from rlite.interpreter.builtins import builtin
from rlite.library.base.text.text_arguments import map_text
from rlite.values import Character

_AS_PATTERN = str.maketrans({"*": ".*", "?": "."} | {mark: "\\" + mark for mark in ".([{"})


@builtin("glob2rx")
def glob2rx(pattern: Character, trim_head: bool = False, trim_tail: bool = True) -> Character:
    """The regular expression for a wildcard pattern, in which `*` is any text and `?` a character.

    > glob2rx("*.csv")
    """

    def convert(glob: str) -> str:
        expression = f"^{glob.translate(_AS_PATTERN)}$"
        expression = expression.removesuffix(".*$") if trim_tail else expression
        return expression.removeprefix("^.*") if trim_head else expression

    return map_text(Character, convert, pattern)
