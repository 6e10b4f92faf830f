"""Shortening a name by dropping its least telling letters."""

from __future__ import annotations

from collections.abc import Callable

_VOWELS = "aeiouàáâãäåèéêëìíîïòóôõöøùúûü"
# The order in which letters are given up: a test of the letter, and whether it must end a word.
_BY_CLASS: tuple[tuple[Callable[[str], bool], bool], ...] = (
    (_VOWELS.__contains__, True),
    (_VOWELS.__contains__, False),
    (str.islower, True),
    (str.islower, False),
    (bool, False),
)


def abbreviated(text: str, length: int, use_classes: bool = True) -> str:
    """Drop letters from the right, but never the first of a word."""
    if len(text.strip()) <= length:
        return text.strip()
    words = [list(word) for word in text.split()]
    excess = sum(map(len, words)) - length
    for droppable, only_last in _BY_CLASS if use_classes else _BY_CLASS[-1:]:
        for word in reversed(words):
            for at in range(len(word) - 1, 0, -1):
                if excess > 0 and (not only_last or at == len(word) - 1) and droppable(word[at]):
                    del word[at]
                    excess -= 1
    return "".join(map("".join, words))
