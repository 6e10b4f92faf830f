"""Putting columns end to end, for `rbind` and `bind_rows` and for collecting groups' results."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, warn
from rlite.values.coercion import as_character, coerce, common_type
from rlite.values.combining import concatenate
from rlite.values.conversion import shaped
from rlite.values.factors import codes_in_levels, is_factor, levels_of, make_factor
from rlite.values.frames import height, is_frame, make_frame
from rlite.values.grouping import distinct
from rlite.values.vectors import NULL, Atomic, Character, Integer, List, Value


def stack_columns(pieces: Sequence[Value]) -> Value:
    """One column from several. The first says what it is: a factor, a date, a matrix."""
    first = pieces[0]
    if is_frame(first):
        return _stack_frames(first, pieces)
    if is_factor(first):
        return _stack_factors(first, pieces)
    if len(first.dim or ()) == 2:
        return _stack_matrices(first, pieces)
    stacked = concatenate([as_character(x) if x.attrs and is_factor(x) else x for x in pieces])
    if "class" in first.attrs and not isinstance(stacked, Character) and first.dim is None:
        return stacked.with_attrs(first.without_attrs("names", "tsp").attrs)
    return stacked


def _stack_factors(first: Integer, pieces: Sequence[Value]) -> Integer:
    own = first.attrs.get("levels")
    if all(x.attrs.get("levels") is own for x in pieces):
        return coerce(concatenate(pieces), Integer).with_attrs(first.without_attrs("names").attrs)
    offered = [levels_of(x) if is_factor(x) else x for x in pieces]
    _, levels = distinct(as_character(concatenate([x for x in offered if x.typeof == "character"])))
    levels = levels.take(np.flatnonzero(~levels.is_na()))
    labels = as_character(concatenate([as_character(x) for x in pieces]))
    codes = codes_in_levels(labels, levels)
    if np.any((codes < 0) & ~labels.is_na()):
        warn("invalid factor level, NA generated")
    ordered = all(x.inherits("ordered") for x in pieces if is_factor(x))
    return make_factor(codes, levels, ordered)


def _stack_matrices(first: Value, pieces: Sequence[Value]) -> Atomic:
    width = (first.dim or ())[1]
    kind = common_type(pieces)
    if not issubclass(kind, Atomic) or any(len(x) != height(x) * width for x in pieces):
        raise RError("number of columns of matrices must match")
    rows = np.concatenate([coerce(x, kind).data.reshape(-1, width, order="F") for x in pieces])
    return shaped(kind(rows.ravel("F")), rows.shape, (None, first.dimnames[1]))


def _stack_frames(first: List, pieces: Sequence[Value]) -> List:
    frames = [x for x in pieces if is_frame(x) and x.name_list() == first.name_list()]
    if len(frames) < len(pieces):
        raise RError("names do not match previous names")
    columns = [stack_columns([x.items[at] for x in frames]) for at in range(len(first))]
    stacked = make_frame(zip(first.name_list(), columns, strict=True), sum(map(height, frames)))
    return stacked.with_attr("class", first.attrs.get("class", NULL))
