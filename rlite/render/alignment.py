"""The room that text takes on a terminal, and padding to fill it."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from typing import Literal, TypeAlias

Justify: TypeAlias = Literal["left", "right", "centre", "none"]


def display_width(text: str) -> int:
    """Columns on a terminal: two for an East Asian character, none for a combining accent."""
    return len(text) if text.isascii() else sum(map(_character_width, text))


def widest(texts: Sequence[str]) -> int:
    measure = len if all(map(str.isascii, texts)) else display_width
    return max(map(measure, texts), default=0)


def pad(text: str, width: int, justify: Justify = "left") -> str:
    spare = 0 if justify == "none" else width - display_width(text)
    before = spare if justify == "right" else spare // 2 if justify == "centre" else 0
    return " " * before + text + " " * (spare - before)


def align(texts: Sequence[str], justify: Justify = "left", width: int = 0) -> list[str]:
    """The texts padded to the width of the widest, or to `width` if that is more."""
    width = max(width, widest(texts))
    if justify in ("left", "right") and all(map(str.isascii, texts)):
        fill = str.ljust if justify == "left" else str.rjust
        return [fill(text, width) for text in texts]
    return [pad(text, width, justify) for text in texts]


def trim_to_width(text: str, width: int) -> str:
    """The longest start of the text that fits."""
    used = 0
    for position, character in enumerate(text):
        used += _character_width(character)
        if used > width:
            return text[:position]
    return text


def _character_width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf") and character != "\N{SOFT HYPHEN}":
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
