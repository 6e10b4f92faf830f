"""Finding equal elements, in linear time: the basis of `unique`, `match`, factors and grouping."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import count
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from rlite.numerics.arrays import Indices
from rlite.values.vectors import NA_REAL, Atomic, Character, Double, is_na_real

A = TypeVar("A", bound=Atomic)

# Up to this length a Python dict is quicker than numpy's fixed costs.
_SHORT = 200
_BLOCK = 1 << 15
_RARE_REPEATS = 16
# Knuth's multiplier, 2^64 over the golden ratio.
_SCATTER = 0x9E3779B97F4A7C15


class Groups(NamedTuple):
    """Groups of equal elements, numbered from 0 in order of first appearance."""

    codes: Indices
    # The position of each group's first element.
    first: Indices


def distinct(x: A) -> tuple[Indices, A]:
    """The group of each element, and each group's value. NA and NaN are values like any other."""
    codes, first = groups_of(x)
    return codes, x.take(first)


def groups_of(x: Atomic) -> Groups:
    if isinstance(x, Character):
        if (by_identity := _groups_by_identity(x)) is None:
            return _group_texts(x.data)
        codes, first = by_identity
        by_text = _group_texts(x.data[first])
        if len(by_text.first) == len(first):
            return by_identity
        return Groups(by_text.codes[codes], first[by_text.first])
    return _group_integers(_canonical_bits(x) if isinstance(x, Double) else x.data)


def without_repeats(x: Character) -> tuple[Indices | None, Character]:
    """Like `distinct`, but only where it saves work. With no codes, the text is all of `x`."""
    groups = _groups_by_identity(x)
    return (None, x) if groups is None else (groups.codes, x.take(groups.first))


def groups_by_part(x: Character, part: slice) -> Groups | None:
    """Groups of strings that agree in a few places, found without making a string of each part.

    The letters there are read as one integer, so there are no groups but for long ASCII vectors.
    """
    if len(x) <= _BLOCK or not 0 < part.stop - part.start <= 8 or x.has_na():
        return None
    joined = "\0".join(x.data.tolist())
    letters = np.frombuffer(joined.encode() + bytes(9) if joined.isascii() else b"", np.uint8)
    ends = np.flatnonzero(letters[:-8] == 0)
    if len(ends) != len(x):
        return None
    starts = np.minimum(np.append(0, ends[:-1] + 1) + part.start, ends)
    eights = np.ndarray(len(letters) - 7, "<i8", letters, strides=1)
    masks = 256 ** np.minimum(np.arange(9), part.stop - part.start) - 1
    return _group_integers(eights[starts] & masks.take(ends - starts, mode="clip"))


def _groups_by_identity(x: Character) -> Groups | None:
    """Groups found without reading any text, so equal strings may fall into different ones.

    There are none if `x` is short, or if hardly any of its opening strings repeat.
    """
    if len(x) <= _SHORT:
        return None
    addresses = x.addresses()
    if len(x) > _BLOCK:
        opening = np.sort(addresses[: _BLOCK // 4])
        if np.count_nonzero(opening[1:] == opening[:-1]) < _RARE_REPEATS:
            return None
    return _group_integers(addresses)


def _group_texts(texts: NDArray[np.object_]) -> Groups:
    """Strings remember their hashes, so only the repeats of a hash need their text compared."""
    strings = texts.tolist()
    if len(strings) > _BLOCK // 8:
        codes, first = _group_integers(np.fromiter(map(hash, strings), np.int64, len(strings)))
        repeats = np.flatnonzero(first[codes] != np.arange(len(codes)))
        if (texts[repeats] == texts[first[codes[repeats]]]).all():
            return Groups(codes, first)
    return group_hashables(strings)


def groups_of_rows(columns: Sequence[Atomic]) -> Groups:
    """Groups of rows that are equal in every one of these columns."""
    groups = groups_of(columns[0])
    for column in columns[1:]:
        if len(groups.first) == len(groups.codes):
            break
        within = groups_of(column)
        groups = _group_integers(groups.codes * len(within.first) + within.codes)
    return groups


def group_hashables(keys: Sequence[Hashable]) -> Groups:
    numbers = dict(zip(dict.fromkeys(keys), count()))
    codes = np.fromiter(map(numbers.__getitem__, keys), np.intp, len(keys))
    first = np.empty(len(numbers), dtype=np.intp)
    first[codes[::-1]] = np.arange(len(codes) - 1, -1, -1)
    return Groups(codes, first)


def _canonical_bits(x: Double) -> NDArray[np.int64]:
    data = x.data + 0.0  # Turns -0 into 0.
    if x.has_na():
        data[np.isnan(data)] = np.nan
        data[is_na_real(x.data)] = NA_REAL
    return data.view(np.int64)


def _group_integers(keys: NDArray[Any]) -> Groups:
    if len(keys) <= _SHORT:
        return group_hashables(keys.tolist())
    if len(keys) > 2 * _BLOCK and (groups := _group_by_opening_block(keys)):
        return groups
    earliest = _earliest_equal(keys, _SCATTER)
    first = np.flatnonzero(earliest == np.arange(len(keys)))
    if len(first) == len(keys):
        return Groups(earliest, first)
    numbers = np.empty(len(keys), dtype=np.intp)
    numbers[first] = np.arange(len(first))
    return Groups(numbers[earliest], first)


def _slots(keys: NDArray[Any], multiplier: int, bits: int) -> Indices:
    """Multiplicative hashes, each of `bits` bits."""
    hashes = keys.astype(np.uint64)
    hashes *= np.uint64(multiplier)
    hashes >>= np.uint64(64 - bits)
    return hashes.view(np.intp)


def _earliest_equal(keys: NDArray[Any], multiplier: int) -> Indices:
    """For each key, the position of its first occurrence.

    All keys are written to a hash table at once, last to first, so each slot keeps its earliest.
    Keys that lost their slot to another go round again with another hash.
    """
    bits = len(keys).bit_length()
    lowest = keys.min()
    # Keys in a narrow range need no hash, and none can lose its slot.
    is_narrow = int(keys.max()) - int(lowest) < 1 << bits
    slots = (
        np.subtract(keys, lowest, dtype=np.intp) if is_narrow else _slots(keys, multiplier, bits)
    )
    table = np.empty(1 << bits, dtype=np.int32)
    table[slots[::-1]] = np.arange(len(keys) - 1, -1, -1, dtype=np.int32)
    earliest: Indices = table.take(slots).astype(np.intp)
    if is_narrow:
        return earliest
    lost = np.flatnonzero(keys[earliest] != keys)
    if len(lost):
        earliest[lost] = lost[_earliest_equal(keys[lost], multiplier * _SCATTER % 2**64)]
    return earliest


def _group_by_opening_block(keys: NDArray[Any]) -> Groups | None:
    """The usual case of few groups that all show up early, for which the table fits in cache."""
    first = _group_integers(keys[:_BLOCK]).first
    if len(first) > _BLOCK // 8:
        return None
    known, bits = keys[first], 18
    table = np.zeros(1 << bits, dtype=np.int16)
    table[_slots(known, _SCATTER, bits)] = np.arange(len(known))
    codes = np.empty(len(keys), dtype=np.intp)
    strays = []
    for start in range(0, len(keys), _BLOCK):
        block, guess = keys[start : start + _BLOCK], codes[start : start + _BLOCK]
        guess[:] = table.take(_slots(block, _SCATTER, bits))
        strays.append(start + np.flatnonzero(known.take(guess) != block))
    lost = np.concatenate(strays)
    if len(lost) > len(keys) // 2:
        return None
    rest = _group_integers(np.concatenate([known, keys[lost]]))
    codes[lost] = rest.codes[len(known) :]
    return Groups(codes, np.concatenate([first, lost])[rest.first])
