"""The order of text: English dictionary order, whatever the locale."""

from __future__ import annotations

import unicodedata
from itertools import compress, repeat
from operator import eq

import numpy as np

from rlite.numerics.arrays import Indices
from rlite.values.grouping import distinct, without_repeats
from rlite.values.vectors import Character

# The Unicode collation algorithm puts these, in this order, before digits and letters.
_PUNCTUATION = "\t\n\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_PRIMARY = {ord(mark): weight for weight, mark in enumerate(_PUNCTUATION, start=1)}
_UNDECOMPOSED = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "æ": "ae", "œ": "oe"})


def collation_key(text: str) -> str:
    """Sorts by letter first, then by accent, then lower case before upper."""
    return "\0".join(_levels(text))


def collation_keys(texts: list[str]) -> list[str]:
    """The key of each string. The slow steps are taken once, on all of them joined."""
    columns = [level.split("\0") for level in _levels("\0".join(texts))]
    if len(columns[0]) != len(texts):
        return list(map(collation_key, texts))
    return list(map("\0".join, zip(*columns, strict=True)))


def collation_ranks(x: Character) -> Indices:
    """The place of each string among the distinct strings, from 0. NA comes last."""
    codes, values = distinct(x)
    keys = collation_keys(values.strings())
    if values.has_na():
        keys[values.is_na().argmax()] = "\U0010ffff"
    ranks = np.empty(len(keys), dtype=np.intp)
    ranks[sorted(range(len(keys)), key=keys.__getitem__)] = np.arange(len(keys))
    return ranks[codes]


def extreme_text(x: Character, last: bool) -> str:
    """The string that sorts first, or last, of some that include no NA."""
    texts = without_repeats(x)[1].tolist()
    pick = max if last else min
    letters = _letters("\0".join(texts))[0].split("\0")
    # Accents and case only break ties. A NUL within a string would spoil the split.
    if len(letters) == len(texts):
        texts = list(compress(texts, map(eq, letters, repeat(pick(letters)))))
    keys = collation_keys(texts)
    found: str = texts[keys.index(pick(keys))]
    return found


def _levels(text: str) -> tuple[str, str, str]:
    return *_letters(text), text.swapcase()


def _letters(text: str) -> tuple[str, str]:
    """The weights of the bare letters, and the letters with their accents."""
    letters = accented = text.casefold()
    if not text.isascii():
        accented = unicodedata.normalize("NFD", letters)
        marks = dict.fromkeys(map(ord, filter(unicodedata.combining, set(accented))))
        letters = accented.translate(marks | _UNDECOMPOSED)
    return letters.translate(_PRIMARY), accented
