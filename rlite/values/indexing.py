"""Reading parts of a value: `x[...]`, `x[[...]]` and `x$name`, with no S3 dispatch."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Indices
from rlite.values.attributes import describe
from rlite.values.coercion import element_attributes
from rlite.values.conversion import shaped
from rlite.values.environments import Environment
from rlite.values.language import MISSING, Call
from rlite.values.subscripts import (
    bounded_positions,
    is_matrix_index,
    largest,
    matrix_positions,
    out_of_bounds,
    positions_of,
    single_position,
)
from rlite.values.vectors import (
    NA_POSITION,
    NULL,
    Atomic,
    Character,
    List,
    Value,
    Vector,
    check_length,
)

V = TypeVar("V", bound=Vector)

# The attribute for vectors that run parallel to a vector, as the months of periods do.
FIELDS = ".fields"
# Classes that mark a vector as a whole, and stay on any part of it.
_MARKS = frozenset({"AsIs", "noquote", "listof"})


def subset(x: Value, indices: Sequence[Value], drop: bool = True) -> Value:
    """`x[indices]`."""
    if x is NULL or not indices:
        return x
    if isinstance(x, Call):
        parts = subset(x.to_list(), indices)
        return Call.from_list(parts) if isinstance(parts, List) and len(parts) else NULL
    if not isinstance(x, Vector):
        raise not_subsettable(x)
    if len(indices) > 1:
        return _with_meaning(_subset_array(x, indices, drop), x)
    index = indices[0]
    if index is MISSING:
        return x
    if not x.attrs:
        return x.take(positions_of(index, len(x)))
    if is_matrix_index(index, x) and isinstance(index, Atomic):
        return _with_meaning(x.take(matrix_positions(index, x.dim or (), x.dimnames)), x)
    return select(x, positions_of(index, len(x), x.names), drop)


def select(x: V, positions: Indices, drop: bool = True) -> V:
    """The elements at some positions, with their names and what they mean: levels, dates."""
    part = x.take(positions)
    if not x.attrs:
        return part
    if (names := x.names) is not None:
        if "dim" in x.attrs and "names" not in x.attrs and (len(part) > 1 or not drop):
            part = shaped(part, (len(part),), [names.take(positions)], x.axis_titles)
        else:
            part = part.with_names(names.take(positions))
    if isinstance(fields := x.attrs.get(FIELDS), List):
        parts: list[Value] = [
            item.take(positions) for item in fields.items if isinstance(item, Vector)
        ]
        part = part.with_attr(FIELDS, List(parts))
    return _with_meaning(part, x)


def element(x: Value, indices: Sequence[Value], exact: bool = True) -> Value:
    """`x[[indices]]`."""
    if x is NULL:
        return NULL
    if isinstance(x, Environment):
        return x.get(variable_name(indices)) or NULL
    if isinstance(x, Call):
        x = x.to_list()
    if not isinstance(x, Vector):
        raise not_subsettable(x)
    if len(indices) != 1:
        return _element_at(x, cell_position(x, indices))
    index = indices[0]
    if isinstance(x, List) and isinstance(index, Atomic) and len(index) > 1:
        for step in index.elements():
            x = element(x, [step], exact)
        return x
    if isinstance(x, List) and isinstance(index, Character) and len(index) == 1:
        name = index.strings()[0]
        return (x.get(name) or NULL) if exact else member(x, name)
    position = single_position(index, len(x), x.names)
    if position < len(x):
        return _element_at(x, position)
    if isinstance(index, Character):
        raise out_of_bounds(index.strings()[0], len(x), x.names)
    if position == NA_POSITION:
        return x.missing(1) if isinstance(x, Atomic) else NULL
    raise out_of_bounds(position + 1, len(x))


def member(x: Value, name: str) -> Value:
    """`x$name`, where the name may be any prefix that only one element has."""
    if isinstance(x, Call):
        x = x.to_list()
    if isinstance(x, List):
        if (found := x.get(name)) is not None:
            return found
        longer = [at for at, label in enumerate(x.name_list()) if label.startswith(name)]
        return x.at(longer[0]) if len(longer) == 1 else NULL
    if isinstance(x, Environment):
        return x.get(name) or NULL
    if isinstance(x, Atomic):
        brackets = f'[, "{name}"]' if x.dim else f'["{name}"]'
        raise RError(
            "$ operator is invalid for atomic vectors", f"This is {describe(x)}: use {brackets}."
        )
    if x is NULL:
        return NULL
    raise not_subsettable(x)


def array_positions(x: Value, indices: Sequence[Value]) -> list[Indices]:
    """The positions that each subscript selects along its dimension."""
    dim = x.dim or ()
    if len(dim) != len(indices):
        raise RError(
            "incorrect number of dimensions",
            f"There are {len(indices)} subscripts for {describe(x)}.",
        )
    return list(map(bounded_positions, indices, dim, x.dimnames))


def flat_positions(along: Sequence[Indices], dim: Sequence[int]) -> Indices:
    """The position in the vector of every combination of positions along the dimensions."""
    check_length(math.prod(map(len, along)))
    flat, stride = along[0], dim[0]
    for positions, extent in zip(along[1:], dim[1:], strict=True):
        steps = np.where(positions == NA_POSITION, NA_POSITION - 1, positions * stride)
        flat = np.minimum(np.add.outer(steps, flat).ravel(), NA_POSITION)
        stride *= extent
    if any(largest(positions) == NA_POSITION for positions in along):
        flat = np.where(flat >= stride, NA_POSITION, flat)
    return flat


def cell_position(x: Value, indices: Sequence[Value]) -> int:
    """The position in the vector of the one cell `x[[i, j]]`."""
    along = array_positions(x, indices)
    if not along or any(len(positions) != 1 for positions in along):
        raise RError("[[ needs exactly one position along each dimension")
    position = int(flat_positions(along, x.dim or ()).item())
    if position == NA_POSITION:
        raise RError("subscript out of bounds", "A subscript is NA.")
    return position


def drop_extents(x: V) -> V:
    """An array without its dimensions of extent 1. With one left it is a plain vector."""
    dim, dimnames = x.dim or (), x.dimnames
    kept = [axis for axis, extent in enumerate(dim) if extent != 1]
    if len(kept) == len(dim):
        return x
    flat = x.without_attrs("dim", "dimnames")
    if len(kept) <= 1:
        labels = [dimnames[axis] for axis in kept or range(len(dim)) if dimnames[axis]]
        return flat.with_names(labels[0] if len(labels) == 1 else None)
    axes = x.axis_titles
    array = shaped(
        flat,
        [dim[axis] for axis in kept],
        [dimnames[axis] for axis in kept],
        axes and axes.take(np.array(kept)),
    )
    return array.with_attrs({**flat.attrs, **array.attrs})


def variable_name(indices: Sequence[Value]) -> str:
    """The name in `env[[name]]`."""
    if len(indices) == 1 and isinstance(indices[0], Character) and len(indices[0]) == 1:
        return indices[0].strings()[0]
    raise RError("wrong arguments for subsetting an environment")


def not_subsettable(x: Value) -> RError:
    hint = "This name is a function. Was the data that you meant ever assigned to it?"
    return RError(
        f"object of type '{x.typeof}' is not subsettable", hint if x.typeof == "closure" else ""
    )


def _element_at(x: Vector, position: int) -> Value:
    item = x.at(position)
    shared = element_attributes(x) if isinstance(x, Atomic) else None
    return item.with_attrs(shared) if shared else item


def _subset_array(x: Vector, indices: Sequence[Value], drop: bool) -> Vector:
    along = array_positions(x, indices)
    labels = [
        names if names is None or index is MISSING else names.take(positions)
        for names, index, positions in zip(x.dimnames, indices, along, strict=True)
    ]
    cells, extents = _cells(x, indices, along), [len(positions) for positions in along]
    if drop and extents.count(1) == len(extents) - 1:
        return cells.with_names(labels[extents.index(len(cells))] if len(cells) else None)
    part = shaped(cells, extents, labels, x.axis_titles)
    return drop_extents(part) if drop else part


def _cells(x: Vector, indices: Sequence[Value], along: Sequence[Indices]) -> Vector:
    dim = x.dim or ()
    if not isinstance(x, Atomic) or any(largest(positions) == NA_POSITION for positions in along):
        return x.take(flat_positions(along, dim))
    # Reversed, the dimensions are in numpy's own order. The most selective goes first.
    block = x.array().T
    for axis in sorted(range(len(dim)), key=lambda at: len(along[at]) / (dim[at] or 1)):
        if indices[axis] is not MISSING:
            block = block.take(along[axis], axis=len(dim) - 1 - axis)
    return x.kind(block.flatten())


def _with_meaning(part: V, whole: Value) -> V:
    if "class" not in whole.attrs:
        return part
    if shared := element_attributes(whole):
        return part.with_attrs({**part.attrs, **shared})
    if not _MARKS.isdisjoint(whole.classes):
        return part.with_attr("class", whole.attrs["class"])
    return part.with_class("table") if "dim" in part.attrs and whole.inherits("table") else part
