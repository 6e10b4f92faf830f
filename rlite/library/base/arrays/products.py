"""Products of matrices: inner, outer and Kronecker."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.base.arrays.axes import axis_names
from rlite.library.base.arrays.matrices import numbers_of
from rlite.library.base.vectors.repetition import rep
from rlite.numerics.arrays import Floats
from rlite.values import Atomic, Character, Double, Function, Value, Vector, check_length
from rlite.values.attributes import describe
from rlite.values.binding import permuted
from rlite.values.coercion import doubles, element_attributes
from rlite.values.conversion import shaped


class _Operand(NamedTuple):
    numbers: Floats
    row_names: Character | None = None
    column_names: Character | None = None
    # The names of the dimnames.
    titles: tuple[str, ...] = ()

    def transposed(self) -> "_Operand":
        return _Operand(self.numbers.T, self.column_names, self.row_names, self.titles[::-1])


@builtin("%*%", generic=True)
def matrix_product(x: Value, y: Value) -> Value:
    """The matrix product. A vector counts as a row or as a column, whichever fits.

    > matrix(1:4, 2) %*% c(1, 1)
    """
    lefts, rights = _readings(x)[::-1], _readings(y)
    return _product(lefts[:1] if len(rights) > 1 else lefts, rights)


@builtin("crossprod")
def crossprod(x: Value, y: Value | None = None) -> Value:
    """`t(x) %*% y`, where `y` is by default `x`.

    > crossprod(cbind(1, 1:3))
    """
    lefts = _readings(x)
    return _product([lefts[0].transposed()], lefts if y is None else _readings(y))


@builtin("tcrossprod")
def tcrossprod(x: Value, y: Value | None = None) -> Value:
    """`x %*% t(y)`, where `y` is by default `x`.

    > tcrossprod(1:3)
    """
    lefts = _readings(x)
    return _product(lefts, [(lefts if y is None else _readings(y))[0].transposed()])


@builtin("outer")
def outer(
    ctx: Context, X: Vector, Y: Vector, FUN: Function | None = None, dots: Dots = NO_DOTS
) -> Value:
    """A function of every pair of an element of `X` and one of `Y`; by default their product.

    The function is called once, on two long vectors.

    > outer(1:2, 1:3, "+")
    """
    size = check_length(len(X) * len(Y))
    if FUN is None:
        cells: Value = Double(np.outer(doubles(_numeric(Y)), doubles(_numeric(X))).ravel())
    else:
        xs, ys = (each.with_attrs(element_attributes(each)) for each in (X, Y))
        pairs = [rep(xs, np.array([float(len(Y))])), rep(ys, each=np.array([float(len(X))]))]
        cells = ctx.forward(FUN, *pairs, dots=dots)
    if not isinstance(cells, Vector) or len(cells) != size:
        raise RError(
            f"dims [product {size}] do not match the length of object [{len(cells)}]",
            "The function must work on whole vectors; Vectorize() makes one that does.",
        )
    axes = [name for each in (X, Y) for name in axis_names(each) or [""]]
    array = shaped(
        cells,
        [extent for each in (X, Y) for extent in each.dim or (len(each),)],
        [labels for each in (X, Y) for labels in each.dimnames or (each.names,)],
        axes if X.axis_titles or Y.axis_titles else None,
    )
    return array.with_attrs({**element_attributes(cells), **array.attrs})


@builtin("%o%")
def outer_product(ctx: Context, X: Vector, Y: Vector) -> Value:
    """The product of every pair of an element of `X` and one of `Y`.

    > 1:2 %o% 1:3
    """
    return outer(ctx, X, Y)


@builtin("kronecker")
@builtin("%x%")
def kronecker(ctx: Context, X: Atomic, Y: Atomic, FUN: Function | None = None) -> Value:
    """A matrix of blocks, each of them `Y` times one element of `X`.

    > diag(2) %x% matrix(1, 2, 2)
    """
    shapes = [each.dim or (len(each), 1) for each in (X, Y)]
    if any(len(shape) != 2 for shape in shapes):
        raise RError("kronecker() takes only vectors and matrices")
    (x_rows, x_columns), (y_rows, y_columns) = shapes
    cells = outer(ctx, X, Y, FUN)
    assert isinstance(cells, Vector)
    blocks = permuted(cells, (x_rows, x_columns, y_rows, y_columns), (2, 0, 3, 1))
    return shaped(blocks, (x_rows * y_rows, x_columns * y_columns))


def _numeric(x: Value) -> Atomic:
    if not isinstance(x, Atomic) or isinstance(x, Character) or x.inherits("factor"):
        advice = " Convert it with as.matrix()." if x.inherits("data.frame") else ""
        raise RError(
            "requires numeric/complex matrix/vector arguments", f"One is {describe(x)}.{advice}"
        )
    return x


def _readings(x: Value) -> list[_Operand]:
    """A matrix as it is, or a vector as a column and as a row."""
    numbers = numbers_of(_numeric(x))
    if len(x.dim or ()) == 2:
        rows, columns = x.dimnames
        titles = x.axis_titles
        return [_Operand(numbers, rows, columns, tuple(titles.strings()) if titles else ())]
    return [_Operand(numbers), _Operand(numbers.T)]


def _product(lefts: Sequence[_Operand], rights: Sequence[_Operand]) -> Value:
    for left in lefts:
        for right in rights:
            if left.numbers.shape[1] == len(right.numbers):
                return _multiply(left, right)
    sizes = (" x ".join(map(str, each[0].numbers.shape)) for each in (lefts, rights))
    raise RError("non-conformable arguments", "Cannot multiply {} by {}.".format(*sizes))


def _multiply(left: _Operand, right: _Operand) -> Value:
    dim = len(left.numbers), right.numbers.shape[1]
    check_length(dim[0] * dim[1])
    # The transpose of the product, in numpy's order, is the product in R's.
    cells = Double((right.numbers.T @ left.numbers.T).ravel())
    titles = [(left.titles or ("", ""))[0], (right.titles or ("", ""))[1]]
    labels = (left.row_names, right.column_names)
    return shaped(cells, dim, labels, titles if left.titles or right.titles else None)
