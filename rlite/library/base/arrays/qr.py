"""The QR decomposition, and least squares through it."""

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.base.arrays.matrices import numbers_of, numeric_matrix
from rlite.numerics.arrays import Floats
from rlite.numerics.compact_qr import TOLERANCE, CompactQR, apply_q, decompose
from rlite.numerics.square_systems import solve_triangular
from rlite.values import NA_REAL, NULL, Atomic, Character, Double, List, Value, check_length
from rlite.values.coercion import as_integer, doubles
from rlite.values.conversion import matrix, to_r


@builtin("qr", method="default")
def qr(ctx: Context, x: Value, tol: float = TOLERANCE, LAPACK: Unsupported = None) -> Value:
    """The QR decomposition of a matrix, with its `rank`. Dependent columns move to the end.

    > qr(cbind(1, 1:3, 2:4))$rank
    """
    given = numeric_matrix(ctx, x)
    numbers = numbers_of(given)
    if not np.isfinite(numbers).all():
        raise RError("NA/NaN/Inf in foreign function call (arg 1)", "The matrix must be finite.")
    factors, rank, leading, pivot = decompose(numbers, tol)
    rows, columns = given.dimnames
    compact = matrix(factors, rows, columns and columns.take(pivot))
    parts = {"qr": compact, "rank": rank, "qraux": leading, "pivot": pivot + 1}
    return to_r(parts).with_class("qr")


@builtin("is.qr")
def is_qr(x: Value) -> bool:
    """Whether `x` is a QR decomposition.

    > is.qr(qr(diag(2)))
    """
    return isinstance(x, List) and x.inherits("qr")


@builtin("qr.R")
def qr_r(qr: Value, complete: bool = False) -> Value:
    """The upper triangle of a QR decomposition.

    > qr.R(qr(cbind(1, 1:3)))
    """
    parts, rows, columns = _unpack(qr)
    count = len(parts.factors) if complete else min(parts.factors.shape)
    return matrix(np.triu(parts.factors[:count]), rows and rows.take(np.arange(count)), columns)


@builtin("qr.Q")
def qr_q(qr: Value, complete: bool = False) -> Floats:
    """The orthonormal columns of a QR decomposition; if `complete`, a square matrix of them.

    > qr.Q(qr(cbind(1, 1:3)))
    """
    parts, _, _ = _unpack(qr)
    height = len(parts.factors)
    width = height if complete else min(parts.factors.shape)
    check_length(height * width)
    return apply_q(parts, np.eye(height, width))


@builtin("qr.X")
def qr_x(qr: Value) -> Value:
    """The matrix that a QR decomposition was made from.

    > qr.X(qr(cbind(1, 1:3)))
    """
    parts, rows, columns = _unpack(qr)
    back = np.argsort(parts.pivot)
    rebuilt = apply_q(parts, np.triu(parts.factors))
    return matrix(rebuilt[:, back], rows, columns and columns.take(back))


@builtin("qr.qy")
def qr_qy(qr: Value, y: Atomic) -> Value:
    """The complete Q times `y`.

    > qr.qy(qr(cbind(1, 1:3)), c(1, 0, 0))
    """
    parts, _, _ = _unpack(qr)
    return _like(y, apply_q(parts, _response(parts, y)))


@builtin("qr.qty")
def qr_qty(qr: Value, y: Atomic) -> Value:
    """The transpose of the complete Q times `y`.

    > qr.qty(qr(cbind(1, 1:3)), c(2, 3, 7))
    """
    parts, _, _ = _unpack(qr)
    return _like(y, _effects(parts, y))


@builtin("qr.coef")
def qr_coef(qr: Value, y: Atomic) -> Value:
    """The least-squares coefficients of `y`, with NA for dependent columns.

    > qr.coef(qr(cbind(1, 1:3)), c(2, 3, 7))
    """
    parts, _, columns = _unpack(qr)
    effects, rank = _effects(parts, y), parts.rank
    coefficients = np.full((len(parts.pivot), effects.shape[1]), NA_REAL)
    if rank:
        triangle = parts.factors[:rank, :rank]
        coefficients[parts.pivot[:rank]] = solve_triangular(triangle, effects[:rank], upper=True)
    names = columns and columns.take(np.argsort(parts.pivot))
    if len(y.dim or ()) == 2:
        return matrix(coefficients, names, y.dimnames[1])
    return Double.of(coefficients, names)


@builtin("qr.fitted")
def qr_fitted(qr: Value, y: Atomic) -> Value:
    """The least-squares fit to `y`.

    > qr.fitted(qr(cbind(1, 1:3)), c(2, 3, 7))
    """
    parts, _, _ = _unpack(qr)
    effects = _effects(parts, y)
    effects[parts.rank :] = 0
    return _like(y, apply_q(parts, effects))


@builtin("qr.resid")
def qr_resid(qr: Value, y: Atomic) -> Value:
    """What the least-squares fit leaves of `y`.

    > qr.resid(qr(cbind(1, 1:3)), c(2, 3, 7))
    """
    parts, _, _ = _unpack(qr)
    effects = _effects(parts, y)
    effects[: parts.rank] = 0
    return _like(y, apply_q(parts, effects))


@builtin("qr.solve")
@builtin("solve", method="qr")
def qr_solve(ctx: Context, a: Value, b: Atomic | None = None, tol: float = TOLERANCE) -> Value:
    """Solve a system through its QR decomposition, by least squares if it has too many rows.

    > qr.solve(cbind(1, 1:3), c(2, 3, 7))
    """
    decomposition = a if is_qr(a) else qr(ctx, a, tol)
    parts, _, _ = _unpack(decomposition)
    height, width = parts.factors.shape
    if parts.rank != min(height, width):
        raise RError("singular matrix 'a' in solve", f"Its rank is {parts.rank}.")
    if b is None and height != width:
        raise RError("only square matrices can be inverted")
    solution = qr_coef(decomposition, b or matrix(np.eye(height)))
    return Double(np.nan_to_num(doubles(solution)), solution.attrs) if width > height else solution


def _unpack(qr: Value) -> tuple[CompactQR, Character | None, Character | None]:
    """The decomposition in an R list, with its row names and its pivoted column names."""
    if isinstance(qr, List) and qr.inherits("qr"):
        compact, rank, leading, pivot = (
            qr.get(name) or NULL for name in ("qr", "rank", "qraux", "pivot")
        )
        if isinstance(compact, Double) and len(dim := compact.dim or ()) == 2 and len(rank) == 1:
            order = as_integer(pivot).data - np.intp(1)
            parts = CompactQR(
                numbers_of(compact), as_integer(rank).data[0], doubles(leading), order
            )
            is_permutation = np.array_equal(np.sort(order), np.arange(dim[1]))
            if is_permutation and len(leading) == dim[1] and 0 <= parts.rank <= min(dim):
                return parts, compact.dimnames[0], compact.dimnames[1]
    raise RError("argument is not a QR decomposition")


def _response(parts: CompactQR, y: Atomic) -> Floats:
    numbers = numbers_of(y)
    if len(numbers) != len(parts.factors):
        raise RError(
            "'qr' and 'y' must have the same number of rows",
            f"They have {len(parts.factors)} and {len(numbers)}.",
        )
    return numbers


def _effects(parts: CompactQR, y: Atomic) -> Floats:
    return apply_q(parts, _response(parts, y), transpose=True)


def _like(y: Atomic, numbers: Floats) -> Double:
    return Double(numbers.ravel("F"), y.attrs)
