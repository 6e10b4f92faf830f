"""Factors: integer codes, counted from 1, with a label for each."""

from __future__ import annotations

from typing import TypeGuard

import numpy as np

from rlite.numerics.arrays import Indices
from rlite.values.coercion import as_character
from rlite.values.collation import collation_ranks
from rlite.values.grouping import distinct
from rlite.values.vectors import NA_INTEGER, Atomic, Character, Integer, Value, is_na_real

_CLASSES = {False: Character.of("factor"), True: Character.of(("ordered", "factor"))}


def is_factor(x: Value) -> TypeGuard[Integer]:
    return isinstance(x, Integer) and x.inherits("factor")


def levels_of(x: Value) -> Character:
    levels = x.attrs.get("levels")
    return Character.of(()) if levels is None else as_character(levels)


def factor_labels(factor: Value) -> Character:
    """The label of each element, with the factor's names and shape."""
    return as_character(factor).with_attrs(factor.without_attrs("class", "levels").attrs)


def make_factor(codes: Indices, levels: Character, ordered: bool = False) -> Integer:
    """A factor from codes counted from 0, where a negative code is NA."""
    data = codes.astype(np.int32)
    data += 1
    if len(data) and data[data.argmin()] < 1:
        data[data < 1] = NA_INTEGER
    return Integer(data, {"levels": levels, "class": _CLASSES[ordered]})


def codes_of(factor: Integer) -> Indices:
    """Codes counted from 0, with -1 for NA."""
    codes: Indices = np.maximum(factor.data, 0, dtype=np.intp)
    codes -= 1
    return codes


def sorted_groups(x: Atomic) -> tuple[Indices, Atomic]:
    """The distinct values but NA, sorted and bare, and the place of each element there, or -1."""
    codes, values = distinct(x)
    order = np.argsort(collation_ranks(values) if isinstance(values, Character) else values.data)
    if values.has_na():
        absent = is_na_real(values.data) if values.typeof == "double" else values.is_na()
        order = order[~absent[order]]
    places = np.full(len(values), -1, dtype=np.intp)
    places[order] = np.arange(len(order))
    return places.take(codes), values.take(order)


def as_factor(x: Atomic) -> Integer:
    """`x` if it is a factor, or else a factor whose levels are its sorted values as text."""
    if is_factor(x):
        return x
    codes, values = sorted_groups(x)
    merged, labels = distinct(as_character(values))
    if len(labels) < len(values):  # Doubles that differ only past 15 digits share a label.
        codes = np.append(merged, -1)[codes]
    factor = make_factor(codes, labels)
    return factor.with_names(x.names) if x.attrs else factor


def drop_unused_levels(factor: Integer) -> Integer:
    levels = levels_of(factor)
    codes = np.maximum(factor.data, 0) if factor.has_na() else factor.data
    used = np.zeros(len(levels) + 1, dtype=bool)
    used[codes] = True
    if used[1:].all():
        return factor
    used[0] = False
    renumbered = np.where(used, np.cumsum(used), NA_INTEGER).astype(np.int32)
    attrs = {**factor.attrs, "levels": levels.take(np.flatnonzero(used[1:]))}
    attrs.pop("contrasts", None)
    return Integer(renumbered[codes], attrs)


def codes_in_levels(x: Atomic, levels: Character) -> Indices:
    """The place of each element's text among some levels, or -1."""
    codes, values = distinct(x)
    places = {label: place for place, label in enumerate(levels.tolist())}
    labels = as_character(values.with_attrs(x.attrs) if is_factor(x) else values)
    return np.array([places.get(label, -1) for label in labels.tolist()], dtype=np.intp)[codes]
