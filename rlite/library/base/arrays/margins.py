"""Sums, means and adjustments along the rows or columns of a matrix."""

import math
from typing import Literal

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.base.arrays.axes import axes_of
from rlite.library.base.arrays.matrices import numbers_of, numeric_matrix
from rlite.library.base.arrays.matrix_parts import shape_of
from rlite.numerics.arrays import Floats
from rlite.numerics.summation import column_means, column_totals
from rlite.values import Atomic, Double, Function, Integer, Logical, Value, Vector
from rlite.values.attributes import describe
from rlite.values.binding import permuted
from rlite.values.coercion import as_double, doubles
from rlite.values.conversion import shaped
from rlite.values.frames import is_frame


@builtin("rowSums")
def row_sums(ctx: Context, x: Value, na_rm: bool = False, dims: int = 1) -> Value:
    """The sum of each row of a matrix or data frame.

    > rowSums(matrix(1:6, 2))
    """
    return _reduce(ctx, x, na_rm, dims, by_row=True, average=False)


@builtin("colSums")
def col_sums(ctx: Context, x: Value, na_rm: bool = False, dims: int = 1) -> Value:
    """The sum of each column of a matrix or data frame.

    > colSums(cars)
    """
    return _reduce(ctx, x, na_rm, dims, by_row=False, average=False)


@builtin("rowMeans")
def row_means(ctx: Context, x: Value, na_rm: bool = False, dims: int = 1) -> Value:
    """The mean of each row of a matrix or data frame.

    > rowMeans(matrix(1:6, 2))
    """
    return _reduce(ctx, x, na_rm, dims, by_row=True, average=True)


@builtin("colMeans")
def col_means(ctx: Context, x: Value, na_rm: bool = False, dims: int = 1) -> Value:
    """The mean of each column of a matrix or data frame.

    > colMeans(cars)
    """
    return _reduce(ctx, x, na_rm, dims, by_row=False, average=True)


@builtin("max.col")
def max_col(
    ctx: Context, m: Value, ties_method: Literal["random", "first", "last"] = "random"
) -> Integer:
    """The column of the largest number in each row. Ties are broken at random by default.

    > max.col(rbind(c(1, 5, 2), c(7, 3, 4)))
    """
    numbers = numbers_of(numeric_matrix(ctx, m))
    if not numbers.size:
        return Integer.missing(len(numbers))
    tied = numbers == numbers.max(axis=1, keepdims=True)
    counts = tied.sum(axis=1)
    wanted = counts.copy() if ties_method == "last" else np.ones_like(counts)
    if ties_method == "random" and (several := counts > 1).any():
        draws = doubles(ctx.apply("runif", several.sum()))
        wanted[several] = np.ceil(draws * counts[several])
    columns = (tied.cumsum(axis=1) < wanted[:, np.newaxis]).sum(axis=1) + 1
    return Integer.of(np.where(counts > 0, columns, Integer.na))


@builtin("sweep")
def sweep(
    ctx: Context,
    x: Value,
    MARGIN: Value,
    STATS: Vector,
    FUN: Function | None = None,
    check_margin: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """Take a statistic away from each row or column, or combine the two by another function.

    > sweep(matrix(1:4, 2), 2, c(10, 100), "*")
    """
    shape = shape_of(ctx, x)
    swept = axes_of(x, MARGIN, len(shape))
    size = math.prod(shape[axis] for axis in swept)
    if check_margin and len(STATS) > size:
        warn("STATS is longer than the extent of 'dim(x)[MARGIN]'")
    elif check_margin and len(STATS) and size % len(STATS):
        warn("STATS does not recycle exactly across MARGIN")
    axes = [*swept, *(axis for axis in range(len(shape)) if axis not in swept)]
    cells = STATS.recycled(math.prod(shape))
    spread = permuted(cells, [shape[axis] for axis in axes], np.argsort(axes).tolist())
    return ctx.forward(FUN or "-", x, shaped(spread, shape), dots=dots)


@builtin("scale", method="default")
def scale(ctx: Context, x: Value, center: Value | None = None, scale: Value | None = None) -> Value:
    """Centre each column on its mean, and divide it by its standard deviation.

    `center` and `scale` may each be FALSE, or a number for every column.

    > scale(c(2, 4, 9))
    """
    given = numeric_matrix(ctx, x)
    numbers, attrs, names = numbers_of(given), dict(given.attrs), given.dimnames[1]
    centres = _per_column(center, "center", numbers)
    if centres is True:
        centres = Double.of(column_means(*_known(numbers)), names)
    if centres:
        numbers = numbers - centres.data
        attrs["scaled:center"] = centres
    spreads = _per_column(scale, "scale", numbers)
    if spreads is True:
        known, counts = _known(numbers)
        spreads = Double.of(np.sqrt(column_totals(known**2) / np.maximum(counts - 1, 1)), names)
    if spreads:
        numbers = numbers / spreads.data
        attrs["scaled:scale"] = spreads
    return Double(numbers.ravel("F"), attrs)


def _per_column(setting: Value | None, name: str, numbers: Floats) -> Double | bool:
    if setting is None:
        return True
    if isinstance(setting, Logical) and len(setting) == 1 and not setting.has_na():
        return bool(setting.data[0])
    if len(setting) != numbers.shape[1]:
        raise RError(f"length of '{name}' must equal the number of columns of 'x'")
    return as_double(setting).with_names(setting.names)


def _known(numbers: Floats) -> tuple[Floats, Floats]:
    """A matrix with 0 for each missing value, and the count of the others in each column."""
    absent = np.isnan(numbers)
    if not absent.any():
        return numbers, np.full(numbers.shape[1], float(len(numbers)))
    return np.where(absent, 0, numbers), len(numbers) - absent.sum(axis=0, dtype=np.float64)


def _reduce(ctx: Context, x: Value, na_rm: bool, dims: int, by_row: bool, average: bool) -> Value:
    if not is_frame(x) and len(x.dim or ()) < 2:
        raise RError("'x' must be an array of at least two dimensions", f"It is {describe(x)}.")
    array = x if isinstance(x, Atomic) and x.rank <= Double.rank else numeric_matrix(ctx, x)
    dim = array.dim or ()
    if not 1 <= dims < len(dim):
        raise RError("invalid 'dims'")
    numbers = doubles(array).reshape(math.prod(dim[:dims]), math.prod(dim[dims:]), order="F")
    columns = numbers.T if by_row else numbers
    columns, counts = _known(columns) if na_rm else (columns, None)
    result = Double(column_means(columns, counts) if average else column_totals(columns))
    kept = slice(dims) if by_row else slice(dims, None)
    labels = array.dimnames[kept]
    if len(labels) == 1:
        return result.with_names(labels[0])
    titles = array.axis_titles
    return shaped(result, dim[kept], labels, titles and titles.tolist()[kept])
