"""Replacing parts of a value: `x[...] <- v`, `x[[...]] <- v`, `x$name <- v`, without dispatch.

Each function gives a new value and leaves the old one as it was.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, warn
from rlite.numerics.arrays import Indices
from rlite.values.attributes import describe
from rlite.values.coercion import coerce, common_type
from rlite.values.environments import Environment
from rlite.values.factors import codes_in_levels, is_factor, levels_of, make_factor
from rlite.values.indexing import (
    array_positions,
    cell_position,
    element,
    flat_positions,
    not_subsettable,
    select,
    variable_name,
)
from rlite.values.language import Call
from rlite.values.records import Record
from rlite.values.subscripts import (
    is_matrix_index,
    largest,
    matrix_positions,
    positions_to_fill,
    single_position,
)
from rlite.values.vectors import (
    NA_POSITION,
    NULL,
    Atomic,
    Character,
    List,
    Logical,
    Value,
    Vector,
    check_length,
)

UNEVEN = "number of items to replace is not a multiple of replacement length"


def assign_subset(x: Value, indices: Sequence[Value], value: Value) -> Value:
    """`x[indices] <- value`."""
    if isinstance(x, Call):
        return _as_call(assign_subset(x.to_list(), indices, coerce(_as_vector(value), List)), x)
    if x is NULL:
        if not len(value):
            return NULL
        x = coerce(NULL, common_type([value]))
    if not isinstance(x, Vector):
        raise not_subsettable(x)
    if len(indices) == 1 and isinstance(indices[0], Logical) and len(indices[0]) > len(x):
        x = _grown(x, len(indices[0]), ())
    positions, new_names = target_positions(x, indices)
    if len(indices) > 1 and len(value) and len(positions) % len(value):
        raise RError(UNEVEN, f"{len(value)} values were given for {len(positions)} cells.")
    if value is NULL and isinstance(x, List):
        return without_positions(x, positions)
    return put(x, positions, _as_vector(value), new_names)


def target_positions(x: Vector, indices: Sequence[Value]) -> tuple[Indices, list[str]]:
    """The positions that `x[indices] <-` fills, and the names of any that are new."""
    if len(indices) > 1:
        if len(indices) != len(x.dim or ()):
            raise RError("incorrect number of subscripts on matrix", f"This is {describe(x)}.")
        return flat_positions(array_positions(x, indices), x.dim or ()), []
    if not indices:
        return np.arange(len(x)), []
    if is_matrix_index(indices[0], x) and isinstance(indices[0], Atomic):
        return matrix_positions(indices[0], x.dim or (), x.dimnames), []
    return positions_to_fill(indices[0], len(x), x.names)


def assign_element(x: Value, indices: Sequence[Value], value: Value) -> Value:
    """`x[[indices]] <- value`."""
    if isinstance(x, Environment):
        x.set(variable_name(indices), value)
        return x
    if isinstance(x, Call):
        return _as_call(assign_element(x.to_list(), indices, value), x)
    if x is NULL:
        if value is NULL:
            return NULL
        x = List([])
    if not isinstance(x, Vector):
        raise not_subsettable(x)
    if isinstance(x, Atomic) and isinstance(value, Atomic | type(NULL)) and len(value) != 1:
        raise RError(
            "more elements supplied than there are to replace"
            if len(value)
            else "replacement has length zero"
        )
    filling = value if isinstance(x, Atomic) and isinstance(value, Atomic) else List([value])
    if len(indices) != 1:
        return put(x, np.array([cell_position(x, indices)]), filling)
    index = indices[0]
    if isinstance(x, List) and isinstance(index, Atomic) and len(index) > 1:
        first, rest = [index.at(0)], [index.take(np.arange(1, len(index)))]
        return assign_element(x, first, assign_element(element(x, first), rest, value))
    if isinstance(x, Record) and isinstance(index, Character) and len(index) == 1:
        if value is NULL and x.get(index.strings()[0]) is None:
            return x
        return x.with_field(index.strings()[0], value)
    position, new_names = single_position(index, len(x), x.names), []
    if position == NA_POSITION:
        if not isinstance(index, Character):
            raise RError("[[ ]] with missing subscript")
        position, new_names = len(x), index.strings()
    if value is NULL and isinstance(x, List):
        return without_positions(x, np.array([position]))
    return put(x, np.array([position]), filling, new_names)


def assign_member(x: Value, name: str, value: Value) -> Value:
    """`x$name <- value`."""
    if isinstance(x, Atomic):
        if len(x):
            warn("Coercing LHS to a list", f"$ was used to assign into {describe(x)}.")
        x = coerce(x, List)
    return assign_element(x, [Character.of(name)], value)


def put(x: Vector, positions: Indices, value: Value, new_names: Sequence[str] = ()) -> Vector:
    """`x` with the elements of `value`, recycled, at some positions. It grows to reach them."""
    last = largest(positions)
    if last == NA_POSITION:
        if len(value) > 1:
            raise RError("NAs are not allowed in subscripted assignments")
        positions = positions[positions != NA_POSITION]
        last = largest(positions)
    if len(positions) and not len(value):
        raise RError("replacement has length zero")
    if len(value) > 1 and len(positions) % len(value):
        warn(UNEVEN, f"{len(value)} values were given for {len(positions)} places.")
    if "class" in x.attrs and is_factor(x) and isinstance(value, Atomic):
        value = as_codes_of(x, value)
    kind = common_type((x, value))
    result, filling = coerce(x, kind), coerce(value, kind)
    if last >= len(x):
        result = _grown(result, check_length(last + 1), new_names)
    if isinstance(result, Atomic) and isinstance(filling, Atomic):
        data = result.data.copy()
        data[positions] = (filling if len(filling) == 1 else filling.recycled(len(positions))).data
        return result.kind(data, result.attrs)
    assert isinstance(result, List)
    items = list(result.items)
    for at, item in zip(
        positions.tolist(), filling.recycled(len(positions)).elements(), strict=True
    ):
        items[at] = item
    return result.like(items, result.attrs)


def without_positions(x: List, positions: Indices) -> List:
    kept = np.ones(len(x), dtype=bool)
    kept[positions[positions < len(x)]] = False
    if kept.all():
        return x
    rest = select(x.without_attrs("dim", "dimnames"), np.flatnonzero(kept))
    return rest.with_attrs({**x.without_attrs("dim", "dimnames").attrs, **rest.attrs})


def as_codes_of(factor: Value, labels: Atomic) -> Value:
    """Labels as the codes of the factor that they are about to be put in."""
    levels = levels_of(factor)
    codes = codes_in_levels(labels, levels)
    if ((codes < 0) & ~labels.is_na()).any():
        warn(
            "invalid factor level, NA generated",
            f"The levels are {', '.join(levels.strings()[:10])}. Add the new one first.",
        )
    return make_factor(codes, levels).bare()


def _grown(x: Vector, length: int, new_names: Sequence[str]) -> Vector:
    attrs = dict(x.without_attrs("dim", "dimnames").attrs)
    if new_names or x.names is not None:
        blanks = [""] * (length - len(x) - len(new_names))
        own = x.names.tolist() if x.names else [""] * len(x)
        attrs["names"] = Character(np.array([*own, *blanks, *new_names], dtype=object))
    if isinstance(x, Atomic):
        return x.kind(np.concatenate([x.data, x.missing(length - len(x)).data]), attrs)
    assert isinstance(x, List)
    return x.like(x.items + [NULL] * (length - len(x)), attrs)


def _as_vector(value: Value) -> Value:
    return value if isinstance(value, Vector) or value is NULL else List([value])


def _as_call(parts: Value, original: Call) -> Value:
    assert isinstance(parts, List)
    return Call.from_list(parts).with_attrs(original.attrs) if len(parts) else NULL
