"""Making matrices and arrays, and reading and changing their shape."""

import math
from typing import Annotated

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Integers
from rlite.library.base.arrays.axes import axes_of
from rlite.numerics.arrays import Floats
from rlite.values import NULL, Atomic, Character, Logical, Value, Vector, check_length
from rlite.values.attributes import SHAPE, describe, set_attribute
from rlite.values.binding import permuted
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import shaped
from rlite.values.factors import is_factor
from rlite.values.indexing import drop_extents

_NA = Logical.missing(1)


def _extent(value: Value) -> int:
    if not len(value) or isinstance(value, Character):
        raise RError("non-numeric matrix extent", f"It is {describe(value)}.")
    extent = doubles(value)[0]
    if not extent >= 0:
        raise RError("invalid matrix extent", "It must be a number, 0 or more.")
    return check_length(extent)


Extent = Annotated[int, _extent]


def numbers_of(x: Atomic) -> Floats:
    """A matrix as a two-dimensional array of doubles. A vector counts as one column."""
    dim = x.dim
    return doubles(x).reshape(dim if dim and len(dim) == 2 else (len(x), 1), order="F")


def labels_of(x: Value) -> list[Character | None]:
    """The row names and column names of a matrix, or of a vector taken as one column."""
    return x.dimnames if len(x.dim or ()) == 2 else [x.names, None]


def numeric_matrix(ctx: Context, x: Value, name: str = "x") -> Atomic:
    """`as.matrix(x)`, refused unless it holds numbers."""
    converted = x if isinstance(x, Atomic) and len(x.dim or ()) == 2 else ctx.apply("as.matrix", x)
    if not isinstance(converted, Atomic) or isinstance(converted, Character):
        raise RError(f"'{name}' must be numeric or complex", _why_not_numeric(x))
    return converted


@builtin("matrix")
def matrix(
    data: Value = _NA,
    nrow: Extent | None = None,
    ncol: Extent | None = None,
    byrow: bool = False,
    dimnames: Value = NULL,
) -> Value:
    """A matrix filled column by column, or with `byrow` row by row. Short data are recycled.

    > matrix(1:6, nrow = 2, dimnames = list(c("a", "b"), NULL))
    """
    elements = _elements(data)
    count = len(elements)
    if count and 0 in (nrow, ncol) and None in (nrow, ncol):
        raise RError("data is too long", "A matrix with an extent of 0 holds nothing.")
    if nrow is None:
        ncol = 1 if ncol is None else ncol
        nrow = -(-count // max(ncol, 1))
    elif ncol is None:
        ncol = -(-count // max(nrow, 1))
    if count > 1 and count != nrow * ncol:
        _warn_of_misfit(count, nrow, ncol)
    cells = elements.recycled(nrow * ncol)
    filled = shaped(permuted(cells, (ncol, nrow), (1, 0)) if byrow else cells, (nrow, ncol))
    return filled if dimnames is NULL else set_attribute(filled, "dimnames", dimnames)


@builtin("array")
def array(data: Value = _NA, dim: Integers | None = None, dimnames: Value = NULL) -> Value:
    """An array of any number of dimensions, filled with the first index moving fastest.

    > array(1:8, c(2, 2, 2))
    """
    elements = _elements(data)
    extents = [len(elements)] if dim is None else dim.tolist()
    if not extents:
        raise RError("'dim' cannot be of length 0")
    if min(extents) < 0:
        raise RError("negative length vectors are not allowed")
    filled = shaped(elements.recycled(check_length(math.prod(extents))), extents)
    return set_attribute(filled, "dimnames", dimnames) if len(dimnames) else filled


@builtin("as.matrix", method="default")
def as_matrix(x: Value) -> Value:
    """A matrix as it is, or any other vector as one column.

    > as.matrix(c(a = 1, b = 2))
    """
    if len(x.dim or ()) == 2:
        return x
    return shaped(_elements(x), (len(x), 1), (x.names, None))


@builtin("as.array", method="default")
def as_array(x: Vector) -> Value:
    """An array as it is, or a vector as an array of one dimension.

    > dim(as.array(1:3))
    """
    return x if x.dim else shaped(x, (len(x),), (x.names,))


@builtin("t", method="default")
def transpose(x: Value) -> Value:
    """A matrix with its rows as columns. A vector gives one row.

    > t(matrix(1:6, 2))
    """
    if not isinstance(x, Vector) or len(x.dim or ()) > 2:
        raise RError("argument is not a matrix", f"It is {describe(x)}.")
    axes = x.axis_titles
    dim = x.dim or ()
    if len(dim) == 2:
        return _rearranged(x, (1, 0))
    row = shaped(x, (1, len(x)), (None, x.names), axes and ["", *axes.tolist()])
    return _with_other_attributes(row, x)


@builtin("aperm", method="default")
def aperm(a: Vector, perm: Value | None = None) -> Value:
    """An array with its dimensions in another order, by default reversed.

    > dim(aperm(array(0, c(2, 3, 4)), c(2, 1, 3)))
    """
    count = len(a.dim or ())
    if not count:
        raise RError("invalid first argument, must be an array")
    if perm is not None and len(perm) != count:
        raise RError(f"'perm' is of wrong length {len(perm)} (!= {count})")
    return _rearranged(a, tuple(range(count)[::-1] if perm is None else axes_of(a, perm, count)))


@builtin("drop")
def drop(x: Value) -> Value:
    """An array without its dimensions of extent 1.

    > drop(1:3 %*% 1:3)
    """
    return drop_extents(x) if isinstance(x, Vector) else x


def _rearranged(x: Vector, axes: tuple[int, ...]) -> Value:
    dim, labels, titles = x.dim or (), x.dimnames, x.axis_titles
    result = shaped(
        permuted(x, dim, axes),
        [dim[axis] for axis in axes],
        [labels[axis] for axis in axes],
        titles and titles.take(np.array(axes)),
    )
    return _with_other_attributes(result, x)


def _with_other_attributes(result: Vector, x: Value) -> Value:
    if x.inherits("ts"):
        return result
    others = x.without_attrs(*SHAPE).attrs
    return result.with_attrs({**result.attrs, **others}) if others else result


def _elements(data: Value) -> Vector:
    if not isinstance(data, Vector):
        raise RError(f"'data' must be of a vector type, was '{data.typeof}'")
    return as_character(data) if is_factor(data) else data


def _warn_of_misfit(count: int, nrow: int, ncol: int) -> None:
    if not nrow * ncol:
        warn("non-empty data for zero-extent matrix")
    elif nrow * ncol % count:
        for extent, word in ((nrow, "rows"), (ncol, "columns")):
            if max(count, extent) % min(count, extent):
                warn(
                    f"data length [{count}] is not a sub-multiple or multiple of "
                    f"the number of {word} [{extent}]"
                )
                return
        warn(f"data length differs from size of matrix: [{count} != {nrow} x {ncol}]")


def _why_not_numeric(x: Value) -> str:
    if isinstance(x, Vector) and x.inherits("data.frame"):
        for name, column in zip(x.name_list(), x.elements(), strict=True):
            if isinstance(column, Character) or column.classes:
                return f"Column '{name}' is {describe(column)}."
    return f"It is {describe(x)}."


@builtin("mat.or.vec")
def zeros(ctx: Context, nr: int, nc: int) -> Value:
    """A matrix of zeros, or a vector of them if there is one column.

    > mat.or.vec(2, 3)
    """
    return ctx.apply("numeric", nr) if nc == 1 else ctx.apply("matrix", 0.0, nr, nc)
