"""Joining values into one vector, as `c` and `unlist` do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from rlite.values.coercion import coerce, common_type
from rlite.values.factors import codes_in_levels, is_factor, levels_of, make_factor
from rlite.values.grouping import distinct
from rlite.values.lazy import Elements
from rlite.values.vectors import NULL, Atomic, Character, Integer, List, Value, Vector, check_length


def concatenate(values: Sequence[Value]) -> Vector:
    """The elements of all the values in one bare vector of their common type."""
    kind = common_type(values)
    if issubclass(kind, Atomic):
        arrays = [x.data if type(x) is kind else coerce(x, kind).data for x in values]
        if len(arrays) > 1:
            check_length(sum(map(len, arrays)))
        return kind(np.concatenate(arrays)) if arrays else kind.of(())
    assert issubclass(kind, List)
    items: list[Value] = []
    for value in values:
        if value is not NULL:
            items.extend(value.elements() if isinstance(value, Vector) else [value])
    return kind(items)


def combine(values: Sequence[Value], tags: Sequence[str] = (), recursive: bool = False) -> Value:
    """`c(...)`: the elements, named after their own names and the tags of the arguments."""
    recursive = recursive and _has_lists(values)
    leaves = list(_leaves(values)) if recursive else values
    if _all_null(leaves):
        return NULL
    combined = concatenate(leaves)
    candidates = values if recursive else [value for value in values if value.attrs]
    if not any(tags) and not any(_has_names(value, recursive) for value in candidates):
        return combined
    names: list[str | None] = []
    for value, tag in zip(values, tags or [""] * len(values), strict=True):
        names += _element_names(value, tag, recursive)
    return combined.with_names(names) if names else combined


def combine_factors(factors: Sequence[Value]) -> Integer:
    """One factor with the levels of all, in order of appearance."""
    level_sets = [levels_of(factor) for factor in factors]
    _, levels = distinct(coerce(concatenate(level_sets), Character))
    codes = [codes_in_levels(coerce(factor, Integer), levels) for factor in factors]
    ordered = all(factor.inherits("ordered") for factor in factors) and all(
        own.tolist() == levels.tolist() for own in level_sets
    )
    return make_factor(np.concatenate(codes), levels, ordered)


def unlist(x: List, recursive: bool = True, use_names: bool = True) -> Value:
    if isinstance(x, Elements) and len(x):
        return x.vector.with_names(x.names if use_names else None)
    recursive = recursive and _has_lists(x.items)
    leaves = list(_leaves(x.items)) if recursive else x.items
    if use_names:
        combined = combine(x.items, x.name_list() if x.names else (), recursive)
    else:
        combined = NULL if _all_null(leaves) else concatenate(leaves)
    if leaves and all(map(is_factor, leaves)):
        return combine_factors(leaves).with_class("factor").with_names(combined.names)
    return combined


def _all_null(values: Sequence[Value]) -> bool:
    return not values or (values[0] is NULL and values.count(NULL) == len(values))


def _has_lists(values: Sequence[Value]) -> bool:
    return any(issubclass(kind, List) for kind in set(map(type, values)))


def _leaves(values: Sequence[Value]) -> Iterator[Value]:
    open_lists = [iter(values)]
    while open_lists:
        for value in open_lists[-1]:
            if isinstance(value, List):
                open_lists.append(iter(value.items))
                break
            yield value
        else:
            open_lists.pop()


def _has_names(value: Value, recursive: bool) -> bool:
    if value.attrs and value.names is not None:
        return True
    return recursive and isinstance(value, List) and any(_has_names(x, True) for x in value.items)


def _untagged_count(value: Value, recursive: bool) -> int:
    """How many elements a tag must tell apart. Those under a nearer tag are told by that."""
    if recursive and isinstance(value, List):
        return sum(_untagged_count(item, True) for name, item in value.pairs() if not name)
    return len(value) if isinstance(value, Vector) or value is NULL else 1


def _element_names(value: Value, tag: str, recursive: bool) -> list[str | None]:
    own: list[str | None] = []
    if recursive and isinstance(value, List):
        for name, item in value.pairs():
            own += _element_names(item, name, recursive)
    elif isinstance(value, Vector):
        own = [""] * len(value) if value.names is None else value.names.tolist()
    elif value is not NULL:
        own = [""]
    if not tag:
        return own
    if _untagged_count(value, recursive) == 1:
        return [f"{tag}.{name}" if name else tag for name in own]
    return [
        f"{tag}{number}" if name == "" else f"{tag}.{'NA' if name is None else name}"
        for number, name in enumerate(own, start=1)
    ]
