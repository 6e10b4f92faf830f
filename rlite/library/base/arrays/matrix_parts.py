"""The rows, columns, diagonal and triangles of a matrix."""

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.arrays.matrices import Extent
from rlite.library.base.vectors.selection import length_of
from rlite.values import NULL, Atomic, Character, Double, Integer, List, Value, Vector, check_length
from rlite.values.attributes import describe
from rlite.values.coercion import as_double, as_integer, as_list, doubles
from rlite.values.conversion import shaped, to_r
from rlite.values.equality import identical
from rlite.values.frames import height, is_frame, row_labels


@builtin("nrow")
def nrow(ctx: Context, x: Value) -> int | None:
    """The number of rows of a matrix or data frame; NULL for anything else.

    > nrow(cars)
    """
    shape = shape_of(ctx, x)
    return shape[0] if shape else None


@builtin("ncol")
def ncol(ctx: Context, x: Value) -> int | Integer | None:
    """The number of columns of a matrix or data frame; NULL for anything else.

    > ncol(cars)
    """
    shape = shape_of(ctx, x)
    if not shape:
        return None
    return shape[1] if len(shape) > 1 else Integer.missing(1)


@builtin("NROW")
def nrow_or_length(ctx: Context, x: Value) -> int:
    """The number of rows, with a vector taken as one column.

    > NROW(1:5)
    """
    return (shape_of(ctx, x) or (length_of(ctx, x),))[0]


@builtin("NCOL")
def ncol_or_one(ctx: Context, x: Value) -> int:
    """The number of columns, with a vector taken as one column.

    > NCOL(1:5)
    """
    shape = shape_of(ctx, x)
    return shape[1] if len(shape) > 1 else int(x is not NULL)


@builtin("rownames")
def rownames(ctx: Context, x: Value, do_NULL: bool = True, prefix: str = "row") -> Value:
    """The row names of a matrix or data frame. Without `do.NULL`, absent ones are made up.

    > rownames(head(mtcars, 3))
    """
    labels = row_labels(x) if is_frame(x) else _labels(ctx, x, 0)
    return labels if len(labels) or do_NULL else _made_up(prefix, nrow_or_length(ctx, x))


@builtin("colnames")
def colnames(ctx: Context, x: Value, do_NULL: bool = True, prefix: str = "col") -> Value:
    """The column names of a matrix or data frame. Without `do.NULL`, absent ones are made up.

    > colnames(cars)
    """
    labels = (x.names or NULL) if is_frame(x) else _labels(ctx, x, 1)
    return labels if len(labels) or do_NULL else _made_up(prefix, ncol_or_one(ctx, x))


@builtin("rownames<-")
def set_rownames(ctx: Context, x: Value, value: Value) -> Value:
    """Set the row names of a matrix or data frame, or remove them with NULL.

    > m <- diag(2); rownames(m) <- c("a", "b"); m
    """
    if is_frame(x):
        return ctx.apply("row.names<-", x, value=value)
    return _relabelled(ctx, x, 0, value, "'rownames' on an object with no dimensions")


@builtin("colnames<-")
def set_colnames(ctx: Context, x: Value, value: Value) -> Value:
    """Set the column names of a matrix or data frame, or remove them with NULL.

    > m <- diag(2); colnames(m) <- c("a", "b"); m
    """
    if is_frame(x):
        return ctx.apply("names<-", x, value=value)
    return _relabelled(ctx, x, 1, value, "'colnames' on an object with less than two dimensions")


def _places_along(axis: int, extents: tuple[int, ...]) -> Value:
    places = np.indices(extents, dtype=np.int32, sparse=True)[axis] + 1
    return to_r(np.broadcast_to(places, extents).copy("F"))


@builtin("row")
def row(ctx: Context, x: Value) -> Value:
    """A matrix that holds the row number of each cell of `x`.

    > row(diag(2))
    """
    return _places_along(0, _two_extents(ctx, x))


@builtin("col")
def col(ctx: Context, x: Value) -> Value:
    """A matrix that holds the column number of each cell of `x`.

    > col(diag(2))
    """
    return _places_along(1, _two_extents(ctx, x))


@builtin("lower.tri")
def lower_tri(ctx: Context, x: Value, diag: bool = False) -> Value:
    """Whether each cell of a matrix is below the diagonal, or with `diag` on it.

    > lower.tri(diag(3))
    """
    rows, columns = nrow_or_length(ctx, x), ncol_or_one(ctx, x)
    return to_r(np.tri(rows, columns, 0 if diag else -1, dtype=bool))


@builtin("upper.tri")
def upper_tri(ctx: Context, x: Value, diag: bool = False) -> Value:
    """Whether each cell of a matrix is above the diagonal, or with `diag` on it.

    > upper.tri(diag(3))
    """
    rows, columns = nrow_or_length(ctx, x), ncol_or_one(ctx, x)
    return to_r(np.tri(columns, rows, 0 if diag else -1, dtype=bool).T)


@builtin("diag")
def diag(
    x: Vector | None = None,
    nrow: Extent | None = None,
    ncol: Extent | None = None,
    names: bool = True,
) -> Value:
    """The diagonal of a matrix, or a matrix with a given diagonal. One number gives an identity.

    > diag(2)
    > diag(matrix(1:4, 2))
    """
    x = Double.of(1) if x is None else x
    if len(dim := x.dim or ()) == 2:
        if nrow is not None or ncol is not None:
            raise RError("'nrow' or 'ncol' cannot be specified when 'x' is a matrix")
        return _diagonal(x, dim[0], min(dim), names)
    if len(dim) > 2:
        raise RError("'x' is an array, but not one-dimensional.")
    if len(x) == 1 and nrow is None and ncol is None:
        x, nrow = Double.of(1), check_length(doubles(x)[0])
    rows = len(x) if nrow is None else nrow
    columns = rows if ncol is None else ncol
    count = min(rows, columns)
    if count and not len(x):
        raise RError("'x' must have positive length")
    entries = x if isinstance(x, Atomic) and not isinstance(x, Character) else as_double(x)
    cells = np.zeros(check_length(rows * columns), dtype=entries.data.dtype)
    cells[np.arange(count) * (rows + 1)] = entries.recycled(count).data
    return shaped(entries.kind(cells), (rows, columns))


@builtin("diag<-")
def set_diag(ctx: Context, x: Value, value: Value) -> Value:
    """Replace the diagonal of a matrix.

    > m <- cor(cars); diag(m) <- NA; m
    """
    shape = shape_of(ctx, x)
    if len(shape) != 2:
        raise RError("only matrix diagonals can be replaced", f"It is {describe(x)}.")
    if len(value) not in (1, min(shape)):
        raise RError("replacement diagonal has wrong length", f"It needs {min(shape)} values.")
    cells = np.arange(1, min(shape) + 1)
    return ctx.apply("[<-", x, np.column_stack([cells, cells]), value=value)


def shape_of(ctx: Context, x: Value) -> tuple[int, ...]:
    """What `dim(x)` gives, and nothing for NULL."""
    if "class" not in x.attrs:
        return x.dim or ()
    if is_frame(x):
        return height(x), len(x)
    return tuple(as_integer(ctx.apply("dim", x)).tolist())


def _two_extents(ctx: Context, x: Value) -> tuple[int, ...]:
    if len(shape := shape_of(ctx, x)) != 2:
        raise RError("a matrix-like object is required as argument to 'row'/'col'")
    return shape


def _labels(ctx: Context, x: Value, axis: int) -> Value:
    dimnames = as_list(ctx.apply("dimnames", x))
    return dimnames.at(axis) if axis < len(dimnames) else NULL


def _made_up(prefix: str, count: int) -> Character:
    return Character.of([f"{prefix}{number + 1}" for number in range(count)])


def _relabelled(ctx: Context, x: Value, axis: int, labels: Value, complaint: str) -> Value:
    count = len(shape_of(ctx, x))
    if axis >= count:
        if labels is NULL:
            return x
        raise RError(f"attempt to set {complaint}", f"It is {describe(x)}.")
    old = as_list(ctx.apply("dimnames", x))
    items = old.take(np.arange(count)).items
    items[axis] = labels
    return ctx.apply("dimnames<-", x, value=List(items, old.attrs))


def _diagonal(x: Vector, rows: int, count: int, named: bool) -> Value:
    entries = x.take(np.arange(count) * (rows + 1))
    first, second = (labels and labels.take(np.arange(count)) for labels in x.dimnames)
    if named and first and second and identical(first, second):
        return entries.with_names(first)
    return entries
