"""The order of text: English dictionary order, whatever the locale."""

from __future__ import annotations

import unicodedata

import numpy as np

from rlite.numerics.arrays import Indices
from rlite.values.grouping import distinct
from rlite.values.vectors import Character

# The Unicode collation algorithm puts these, in this order, before digits and letters.
_PUNCTUATION = "\t\n\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_PRIMARY = {ord(mark): weight for weight, mark in enumerate(_PUNCTUATION, start=1)}
_UNDECOMPOSED = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "æ": "ae", "œ": "oe"})


def collation_key(text: str) -> str:
    """Sorts by letter first, then by accent, then lower case before upper."""
    letters = accented = text.casefold()
    if not text.isascii():
        accented = unicodedata.normalize("NFD", letters)
        letters = "".join(char for char in accented if not unicodedata.combining(char))
        letters = letters.translate(_UNDECOMPOSED)
    return f"{letters.translate(_PRIMARY)}\0{accented}\0{text.swapcase()}"


def collation_ranks(x: Character) -> Indices:
    """The place of each string among the distinct strings, from 0. NA comes last."""
    codes, values = distinct(x)
    keys = ["\U0010ffff" if text is None else collation_key(text) for text in values.tolist()]
    ranks = np.empty(len(keys), dtype=np.intp)
    ranks[sorted(range(len(keys)), key=keys.__getitem__)] = np.arange(len(keys))
    return ranks[codes]
