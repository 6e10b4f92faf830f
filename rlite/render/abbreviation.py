"""Shortening a name by dropping its least telling letters."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from rlite.numerics.arrays import Indices, Mask

_VOWELS = "aeiouàáâãäåèéêëìíîïòóôõöøùúûü"


def abbreviated(texts: Sequence[str], length: int, use_classes: bool = True) -> list[str]:
    """Drop letters from the right, but never the first of a word.

    Vowels that end a word go first, then other vowels, then likewise small letters, then any.
    """
    stripped = list(map(str.strip, texts))
    # All the texts are worked on as one array of letters, with a space after each.
    sizes = np.fromiter(map(len, stripped), np.intp, len(stripped)) + 1
    letters = np.frombuffer(" ".join([*stripped, ""]).encode("utf-32-le", "surrogatepass"), "<U1")
    ends, blank = sizes.cumsum(), np.strings.isspace(letters)
    kept = ~blank | (sizes <= length + 1).repeat(sizes)
    excess = np.diff((~blank).cumsum()[ends - 1], prepend=0) - length
    inner = ~blank & ~np.roll(blank, 1)
    classes = [inner]
    if use_classes:
        vowels = inner & np.isin(letters.view("<u4"), list(map(ord, _VOWELS)))
        small = inner & np.strings.islower(letters)
        classes = [_ending(vowels, blank), vowels, _ending(small, blank), small, inner]
    for droppable in classes:
        places = np.flatnonzero(droppable & kept)
        stops = places.searchsorted(ends)
        counts = np.diff(stops, prepend=0)
        kept[places[np.arange(len(places)) >= (stops - excess).repeat(counts)]] = False
        excess -= counts
    kept[ends - 1] = True
    return _cut_apart(letters[kept].tobytes(), kept.cumsum()[ends - 1])


def _ending(marked: Mask, blank: Mask) -> Mask:
    """Those marked letters that have only marked ones after them in their word."""
    others = np.flatnonzero(~marked)
    return marked & blank[others].repeat(np.diff(others, prepend=-1))


def _cut_apart(letters: bytes, ends: Indices) -> list[str]:
    joined, bounds = letters.decode("utf-32-le", "surrogatepass"), [0, *ends.tolist()]
    return [joined[start : end - 1] for start, end in pairwise(bounds)]
