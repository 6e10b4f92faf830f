"""From an R subscript of any kind to positions counted from 0."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.numerics.arrays import Indices
from rlite.values.attributes import describe
from rlite.values.coercion import doubles
from rlite.values.language import MISSING
from rlite.values.matching import match_positions
from rlite.values.vectors import NA_POSITION, NULL, Atomic, Character, Logical, Value


def positions_of(index: Value, length: int, names: Character | None = None) -> Indices:
    """The positions that a subscript selects. NA and unknown names give `NA_POSITION`."""
    if isinstance(index, Logical):
        return _logical_positions(index, length)
    if isinstance(index, Character):
        return _named_positions(index, names)
    if isinstance(index, Atomic):
        return _numeric_positions(index, length)
    if index is MISSING or index is NULL:
        return np.arange(length if index is MISSING else 0)
    raise RError(f"invalid subscript type '{index.typeof}'", f"The subscript is {describe(index)}.")


def positions_to_fill(
    index: Value, length: int, names: Character | None
) -> tuple[Indices, list[str]]:
    """The same for assignment, where unknown names are new elements. Gives those names too."""
    positions = positions_of(index, length, names)
    new: list[str] = []
    places: dict[str | int, int] = {}
    if isinstance(index, Character):
        labels = index.strings()
        for at in np.flatnonzero(positions == NA_POSITION).tolist():
            # Neither "" nor NA names anything, so each is an element of its own.
            positions[at] = places.setdefault(index.data[at] or at, length + len(new))
            if len(places) > len(new):
                new.append(labels[at])
    return positions, new


def bounded_positions(index: Value, extent: int, names: Character | None) -> Indices:
    """The positions along one dimension of an array, which must lie within it or be NA."""
    if isinstance(index, Logical) and len(index) > extent:
        raise RError(
            "(subscript) logical subscript too long",
            f"It has {len(index)} elements for an extent of {extent}.",
        )
    positions = positions_of(index, extent, names)
    if largest(positions) >= extent:
        known = positions[positions != NA_POSITION]
        if isinstance(index, Character):
            raise out_of_bounds(index.strings()[positions.argmax()], extent, names)
        if largest(known) >= extent:
            raise out_of_bounds(largest(known) + 1, extent, names)
    return positions


def single_position(index: Value, length: int, names: Character | None) -> int:
    """The one position that `[[` asks for; it may be past the end."""
    if index is MISSING:
        raise RError("invalid subscript type 'symbol'")
    positions = positions_of(index, 1 if isinstance(index, Logical) else length, names)
    if len(positions) != 1:
        many = "more" if len(positions) else "less"
        raise RError(
            f"attempt to select {many} than one element",
            f"[[ takes one position or name, but the subscript is {describe(index)}.",
        )
    return int(positions.item())


def matrix_positions(
    index: Atomic, dim: Sequence[int], dimnames: Sequence[Character | None]
) -> Indices:
    """The positions that a matrix with one column for each dimension of an array selects."""
    cells = index.array()
    if not isinstance(index, Character) and (cells < 1).any():
        if (doubles(index) <= -1).any():
            raise RError("negative values are not allowed in a matrix subscript")
        cells = cells[~(np.abs(doubles(index)) < 1).reshape(cells.shape, order="F").any(axis=1)]
    positions = np.zeros(len(cells), dtype=np.intp)
    unknown = np.zeros(len(positions), dtype=bool)
    stride = 1
    for column, extent, names in zip(cells.T, dim, dimnames, strict=True):
        along = bounded_positions(index.kind(column), extent, names)
        unknown |= along == NA_POSITION
        positions += along * stride
        stride *= extent
    positions[unknown] = NA_POSITION
    return positions


def is_matrix_index(index: Value, x: Value) -> bool:
    if "dim" not in index.attrs or "dim" not in x.attrs or isinstance(index, Logical):
        return False
    dim = index.dim or ()
    return isinstance(index, Atomic) and len(dim) == 2 and dim[1] == len(x.dim or ())


def largest(positions: Indices) -> int:
    return int(positions.item(positions.argmax())) if len(positions) else -1


def out_of_bounds(index: int | str, extent: int, names: Character | None = None) -> RError:
    if isinstance(index, str):
        nearest = did_you_mean(index, names.strings()[:1000] if names else ())
        return RError("subscript out of bounds", f"Nothing is named '{index}'. {nearest}".strip())
    return RError("subscript out of bounds", f"Position {index} was asked for, of {extent}.")


def _numeric_positions(index: Atomic, length: int) -> Indices:
    positions = index.data.astype(np.intp)
    if not len(positions) or positions.item(positions.argmin()) >= 1:
        positions -= 1
        return positions
    numbers = np.trunc(doubles(index))
    unknown = ~np.isfinite(numbers) | (numbers >= NA_POSITION)
    if (numbers < 0).any():
        if (numbers > 0).any() or index.has_na():
            raise RError("can't mix positive and negative subscripts")
        kept = np.ones(length, dtype=bool)
        kept[(-numbers[(numbers < 0) & (numbers >= -length)]).astype(np.intp) - 1] = False
        return np.flatnonzero(kept)
    selected: Indices = np.where(unknown, NA_POSITION, positions - 1)[numbers != 0]
    return selected


def _logical_positions(index: Logical, length: int) -> Indices:
    if 0 < len(index) < length:
        index = index.recycled(length)
    if not index.has_na():
        return index.data.view(np.bool_).nonzero()[0]
    positions = np.flatnonzero(index.data)
    positions[index.data[positions] != 1] = NA_POSITION
    return positions


def _named_positions(index: Character, names: Character | None) -> Indices:
    if names is None:
        return np.full(len(index), NA_POSITION)
    if len(index) == 1:
        at = names.place_of(index.data[0])
        return np.array([NA_POSITION if at < 0 else at])
    positions = match_positions(index.bare(), names)
    positions[positions < 0] = NA_POSITION
    # Neither "" nor NA names anything.
    if not (names.data if len(names) < len(index) else index.data).all():
        positions[~index.data.astype(bool)] = NA_POSITION
    return positions
