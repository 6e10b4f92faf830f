"""Looking up the elements of one vector in another."""

from __future__ import annotations

from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlite.numerics.arrays import Indices
from rlite.values.coercion import as_character, coerce, common_type
from rlite.values.equality import fingerprint
from rlite.values.factors import codes_of, is_factor, levels_of
from rlite.values.grouping import Groups, group_hashables, groups_of, without_repeats
from rlite.values.vectors import Atomic, Character, List, Value, Vector

_FEW = 8
_SHORT = 200
# A dict of up to this many strings stays in the processor's cache.
_CACHED = 20_000


def match_positions(x: Vector, table: Vector) -> Indices:
    """For each element of `x`, its first position in `table` from 0, or -1.

    Factors count as their labels, and NA matches NA.
    """
    if is_factor(x):
        labels = levels_of(x)
        return match_positions(labels.take(np.arange(len(labels) + 1)), table)[codes_of(x)]
    if is_factor(table):
        table = as_character(table)
    if isinstance(x, List) or isinstance(table, List):
        keys = [fingerprint(_as_label(item)) for item in (*table.elements(), *x.elements())]
        return _positions_in_table(group_hashables(keys), len(table))
    kind = common_type((x, table))
    assert issubclass(kind, Atomic)
    return _match_atomic(coerce(x, kind), coerce(table, kind))


def groups_of_elements(x: Vector) -> Groups:
    """Groups of identical elements, in a list as well as in an atomic vector."""
    if isinstance(x, Atomic):
        return groups_of(x)
    return group_hashables([fingerprint(item) for item in x.elements()])


def _match_atomic(x: Atomic, table: Atomic) -> Indices:
    if len(x) + len(table) <= _SHORT and not table.has_na():
        return _look_up(x.data, table.data)
    if len(table) <= _FEW and not isinstance(x, Character) and not table.has_na():
        positions = np.full(len(x), -1, dtype=np.intp)
        for at in reversed(range(len(table))):
            positions[x.data == table.data[at]] = at
        return positions
    if len(x) == 1 and len(table) and not x.has_na():
        equal = table.data == x.data
        return np.array([equal.argmax() if equal.any() else -1], dtype=np.intp)
    codes, x = without_repeats(x) if isinstance(x, Character) else (None, x)
    if isinstance(x, Character) and len(table) <= _CACHED:
        positions = _look_up(x.data, table.data)
    else:
        both = x.kind(np.concatenate([table.data, x.data]))
        positions = _positions_in_table(groups_of(both), len(table))
    return positions if codes is None else positions.take(codes)


def _look_up(sought: NDArray[Any], keys: NDArray[Any]) -> Indices:
    """The position of the first key equal to each element, or -1."""
    first = dict(zip(keys[::-1].tolist(), reversed(range(len(keys))), strict=True))
    return np.fromiter(map(first.get, sought.tolist(), repeat(-1)), np.intp, len(sought))


def _positions_in_table(groups: Groups, table_length: int) -> Indices:
    """The answer, from the groups of the table and the elements sought laid end to end."""
    return np.where(groups.first < table_length, groups.first, -1)[groups.codes[table_length:]]


def _as_label(item: Value) -> Value:
    """R compares the items of a list by their text, so that 1 matches 1L and "1"."""
    return as_character(item) if isinstance(item, Atomic) else item
