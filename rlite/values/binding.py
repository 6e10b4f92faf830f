"""Vectors and matrices side by side or one below another, as `cbind` and `rbind` put them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from rlite.errors import RError, warn
from rlite.values.arithmetic import caution_if_by_row
from rlite.values.attributes import describe
from rlite.values.coercion import coerce, common_type
from rlite.values.combining import concatenate
from rlite.values.conversion import shaped
from rlite.values.vectors import NULL, Atomic, Character, List, Value, Vector, check_length

V = TypeVar("V", bound=Vector)

ROWS, COLUMNS = 0, 1
_AXIS_WORDS = ("rows", "columns")


def bind(parts: Sequence[Value], labels: Sequence[str], along: int) -> Value:
    """One matrix that grows along `ROWS` or `COLUMNS`. A vector is recycled and gets its label."""
    if all(part is NULL for part in parts):
        return NULL
    across = 1 - along
    extent = _common_extent(parts, across)
    kind = common_type(parts)
    blocks: list[Vector] = []
    counts: list[int] = []
    own_names: list[Character | str] = []
    shared_names = next((x.dimnames[across] for x in parts if _labelled(x, across)), None)
    for number, (part, label) in enumerate(zip(parts, labels, strict=True), start=1):
        if (dim := part.dim) and len(dim) == 2:
            blocks.append(coerce(part, kind))
            counts.append(dim[along])
            own_names.append(part.dimnames[along] or "")
        elif len(part) or not extent:
            if len(part) and extent % len(part) + (len(part) > extent):
                warn(
                    f"number of {_AXIS_WORDS[across]} of result is not a multiple of "
                    f"vector length (arg {number})",
                    f"A vector of length {len(part)} is recycled to {extent}.",
                )
            else:
                caution_if_by_row(part, extent)
            blocks.append(coerce(part, kind).recycled(extent))
            counts.append(1)
            own_names.append(label)
            if shared_names is None and len(part) == extent:
                shared_names = part.names
    names = _joined_names(own_names, counts)
    check_length(extent * sum(counts))
    if along == COLUMNS:
        return shaped(concatenate(blocks), (extent, sum(counts)), (shared_names, names))
    return shaped(_stacked(blocks, counts, extent), (sum(counts), extent), (names, shared_names))


def permuted(x: V, dim: Sequence[int], axes: Sequence[int]) -> V:
    """The bare elements of an array of shape `dim`, once its dimensions are put in a new order."""
    if isinstance(x, Atomic):
        return x.kind(x.data.reshape(dim, order="F").transpose(axes).ravel("F"))
    return x.take(np.arange(len(x)).reshape(dim, order="F").transpose(axes).ravel("F"))


def _labelled(x: Value, axis: int) -> bool:
    return "dimnames" in x.attrs and len(x.dimnames) == 2 and x.dimnames[axis] is not None


def _common_extent(parts: Sequence[Value], axis: int) -> int:
    extent = None
    for number, part in enumerate(parts, start=1):
        if part is not NULL and not isinstance(part, Vector):
            raise RError(
                f"cannot create a matrix from type '{part.typeof}'",
                f"Argument {number} is {describe(part)}.",
            )
        if (dim := part.dim) and len(dim) == 2:
            if extent not in (None, dim[axis]):
                raise RError(
                    f"number of {_AXIS_WORDS[axis]} of matrices must match (see arg {number})",
                    f"It has {dim[axis]}, and the ones before it have {extent}.",
                )
            extent = dim[axis]
    return max(map(len, parts)) if extent is None else extent


def _joined_names(names: Sequence[Character | str], counts: Sequence[int]) -> Character | None:
    if not any(names):
        return None
    arrays = [
        own.data if isinstance(own, Character) else np.full(count, own, dtype=object)
        for own, count in zip(names, counts, strict=True)
    ]
    return Character(np.concatenate(arrays))


def _stacked(blocks: Sequence[Vector], heights: Sequence[int], width: int) -> Vector:
    first = blocks[0]
    if isinstance(first, List):
        by_row = [permuted(x, (n, width), (1, 0)) for x, n in zip(blocks, heights, strict=True)]
        return permuted(concatenate(by_row), (width, sum(heights)), (1, 0))
    assert isinstance(first, Atomic)
    transposes = [
        coerce(block, first.kind).data.reshape(width, height)
        for block, height in zip(blocks, heights, strict=True)
    ]
    return first.kind(np.concatenate(transposes, axis=1).ravel())
