"""Linear systems, determinants, norms and the decompositions of a matrix."""

import math
import sys
from typing import Literal

import numpy as np
from scipy import linalg

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Unsupported
from rlite.library.base.arrays.matrices import labels_of, numbers_of, numeric_matrix
from rlite.numerics import compact_qr, square_systems
from rlite.numerics.arrays import Floats
from rlite.values import Atomic, Character, Double, List, Logical, Value
from rlite.values.conversion import matrix, to_r

_EPSILON = sys.float_info.epsilon
_NORMS: dict[str, float | Literal["fro"]] = {
    "O": 1,
    "1": 1,
    "I": math.inf,
    "F": "fro",
    "E": "fro",
    "2": 2,
}


@builtin("solve", method="default")
def solve(ctx: Context, a: Value, b: Value | None = None, tol: float = _EPSILON) -> Value:
    """The `x` for which `a %*% x` is `b`. Without `b`, the inverse of `a`.

    > solve(matrix(c(2, 1, 1, 3), 2), c(1, 2))
    """
    system = numeric_matrix(ctx, a, "a")
    left = _square(system, "a")
    equations, unknowns = system.dimnames
    if b is None:
        return matrix(square_systems.solve(left, np.eye(len(left)), tol), unknowns, equations)
    sides = numeric_matrix(ctx, b, "b")
    right = numbers_of(sides)
    if len(right) != len(left):
        raise RError(f"'b' ({_size(right)}) must be compatible with 'a' ({_size(left)})")
    x = square_systems.solve(left, right, tol) if right.size else right
    if isinstance(b, Atomic) and len(b.dim or ()) != 2:
        return Double.of(x, unknowns)
    return matrix(x, unknowns, sides.dimnames[1])


@builtin("backsolve")
def backsolve(
    ctx: Context,
    r: Value,
    x: Value,
    k: int | None = None,
    upper_tri: bool = True,
    transpose: bool = False,
) -> Floats:
    """Solve a system whose matrix is an upper triangle, using its first `k` rows and columns.

    > backsolve(chol(diag(2) + 1), c(1, 2))
    """
    triangle, right = (numbers_of(numeric_matrix(ctx, each)) for each in (r, x))
    k = triangle.shape[1] if k is None else k
    if not 0 < k <= min(*triangle.shape, len(right)):
        raise RError("invalid 'k' argument")
    solution = square_systems.solve_triangular(triangle[:k, :k], right[:k], upper_tri, transpose)
    return solution if len(x.dim or ()) == 2 else solution.ravel()


@builtin("forwardsolve")
def forwardsolve(
    ctx: Context,
    l_: Value,
    x: Value,
    k: int | None = None,
    upper_tri: bool = False,
    transpose: bool = False,
) -> Floats:
    """Solve a system whose matrix is a lower triangle.

    > forwardsolve(t(chol(diag(2) + 1)), c(1, 2))
    """
    return backsolve(ctx, l_, x, k, upper_tri, transpose)


@builtin("det")
def det(x: Atomic) -> float:
    """The determinant of a square matrix.

    > det(matrix(c(2, 1, 1, 3), 2))
    """
    logarithm, sign = _log_determinant(x)
    return sign * _exp(logarithm)


@builtin("determinant", method="default")
def determinant(x: Atomic, logarithm: bool = True) -> Value:
    """The size of the determinant, by default as a logarithm, and its sign.

    > determinant(diag(2) + 1)$modulus
    """
    size, sign = _log_determinant(x)
    modulus = Double.of(size if logarithm else _exp(size))
    parts = {"modulus": modulus.with_attr("logarithm", Logical.of(logarithm)), "sign": sign}
    return to_r(parts).with_class("det")


@builtin("chol", method="default")
def chol(ctx: Context, x: Value, pivot: Unsupported = None) -> Value:
    """The upper triangle `R` for which `t(R) %*% R` is the positive definite matrix `x`.

    > chol(matrix(c(4, 2, 2, 3), 2))
    """
    square = numeric_matrix(ctx, x, "a")
    return matrix(square_systems.cholesky(_square(square, "a")), *square.dimnames)


@builtin("chol2inv")
def chol2inv(ctx: Context, x: Value, size: int | None = None) -> Floats:
    """The inverse of a matrix, from its Cholesky triangle.

    > chol2inv(chol(matrix(c(4, 2, 2, 3), 2)))
    """
    triangle = numbers_of(numeric_matrix(ctx, x))
    size = triangle.shape[1] if size is None else size
    if not 0 < size <= min(triangle.shape):
        raise RError(f"'size' must be from 1 to {min(triangle.shape)}")
    return square_systems.inverse_from_cholesky(triangle[:size, :size])


@builtin("svd")
def svd(ctx: Context, x: Value, nu: int | None = None, nv: int | None = None) -> Value:
    """The singular values `d` of a matrix, with `nu` left vectors `u` and `nv` right ones `v`.

    > svd(matrix(1:6, 3))$d
    """
    numbers = finite_matrix(numeric_matrix(ctx, x))
    count = min(numbers.shape)
    nu, nv = (count if wanted is None else max(wanted, 0) for wanted in (nu, nv))
    if not nu and not nv:
        return to_r({"d": np.linalg.svd(numbers, compute_uv=False)})
    u, d, vt = np.linalg.svd(numbers, full_matrices=max(nu, nv) > count)
    parts = {"d": d, "u": u[:, :nu], "v": vt[:nv].T}
    return to_r({name: part for name, part in parts.items() if part.size})


@builtin("eigen")
def eigen(
    ctx: Context, x: Value, symmetric: bool | None = None, only_values: bool = False
) -> Value:
    """The eigenvalues of a square matrix, largest first, and their vectors.

    Complex eigenvalues are an error.

    > eigen(cor(cars))
    """
    square = numeric_matrix(ctx, x)
    numbers = finite_matrix(square)
    if numbers.shape[0] != numbers.shape[1]:
        raise RError("non-square matrix in 'eigen'", f"It is {_size(numbers)}.")
    if (
        square_systems.is_nearly_symmetric(numbers, 100 * _EPSILON)
        if symmetric is None
        else symmetric
    ):
        values, vectors = linalg.eigh(numbers, driver="evr", check_finite=False)
        order = np.arange(len(values))[::-1]
    else:
        values, vectors = np.linalg.eig(numbers)
        if np.abs(values.imag).max() > 10 * _EPSILON * np.abs(values).max():
            # A hat matrix worked out by hand is symmetric but for its rounding errors.
            if np.abs(numbers - numbers.T).max() > _EPSILON**0.5 * np.abs(numbers).max():
                raise RError(
                    "this matrix has complex eigenvalues, and rlite has no complex numbers"
                )
            values, vectors = np.linalg.eigh((numbers + numbers.T) / 2)
        order = np.argsort(-np.abs(values), kind="stable")
    if only_values:
        return to_r({"values": values.real[order], "vectors": None})
    parts = {"values": values.real[order], "vectors": vectors.real[:, order]}
    return to_r(parts).with_class("eigen")


@builtin("print", method="eigen", visible=False)
def print_eigen(ctx: Context, x: List, dots: Dots) -> Value:
    """Show eigenvalues and eigenvectors.

    > print(eigen(diag(2) + 1), digits = 3)
    """
    ctx.write("eigen() decomposition\n")
    ctx.forward("print", x.with_class(), dots=dots)
    return x


@builtin("norm")
def norm(x: Atomic, type_: str = "O") -> float:
    """The size of a matrix.

    The `type` is "O" for the largest column sum, "I" for the largest row sum, "F" for the root
    of the sum of squares, "M" for the largest element, or "2" for the largest singular value.

    > norm(matrix(1:4, 2), "F")
    """
    letter = type_[:1].upper()
    if isinstance(x, Character) or (len(x.dim or ()) != 2 and letter != "2"):
        raise RError("'A' must be a numeric matrix")
    if letter != "M" and letter not in _NORMS:
        raise RError(f"argument type[1]='{type_}' must be one of 'M','1','O','I', 'F', 'E' or '2'")
    sizes = np.abs(numbers_of(x))
    if letter == "M" or not sizes.size or not np.isfinite(sizes).all():
        return float(sizes.max(initial=0))
    return float(np.linalg.norm(numbers_of(x), _NORMS[letter]))


@builtin("kappa", method="default")
def kappa(ctx: Context, z: Value, exact: bool = False) -> float:
    """The condition number of a matrix: an estimate, or the `exact` ratio of singular values.

    > kappa(cbind(1, 1:10), exact = TRUE)
    """
    if z.inherits("lm"):
        z = ctx.apply("model.matrix", z)
    numbers = finite_matrix(numeric_matrix(ctx, z, "z"))
    if exact:
        values = np.linalg.svd(numbers, compute_uv=False)
        return float(values[0] / values[-1]) if values[-1] else math.inf
    tall = numbers.T if len(numbers) < numbers.shape[1] else numbers
    factors = compact_qr.decompose(tall, compact_qr.TOLERANCE).factors
    return square_systems.condition_estimate(np.triu(factors[: tall.shape[1]]))


@builtin("rcond")
def rcond(ctx: Context, x: Value) -> float:
    """An estimate of one over the condition number of a square matrix, in the 1-norm.

    > rcond(diag(2) + 1)
    """
    square = numeric_matrix(ctx, x)
    finite_matrix(square)
    return square_systems.reciprocal_condition(_square(square, "x"))


@builtin("isSymmetric", method="default")
def is_symmetric(
    object_: Atomic, tol: float = 100 * _EPSILON, check_attributes: bool = True
) -> bool:
    """Whether a matrix equals its transpose, to within rounding and with the same names.

    > isSymmetric(cor(cars))
    """
    dim = object_.dim or ()
    if len(dim) != 2 or dim[0] != dim[1]:
        return False
    rows, columns = (labels and labels.tolist() for labels in labels_of(object_))
    if check_attributes and rows != columns:
        return False
    if isinstance(object_, Character):
        return bool((object_.array() == object_.array().T).all())
    return square_systems.is_nearly_symmetric(numbers_of(object_), tol)


def finite_matrix(x: Atomic) -> Floats:
    numbers = numbers_of(x)
    if not np.isfinite(numbers).all():
        raise RError("infinite or missing values in 'x'")
    if not numbers.size:
        raise RError("a dimension is zero")
    return numbers


def _square(x: Atomic, name: str) -> Floats:
    numbers = numbers_of(x)
    if not numbers.size:
        raise RError(f"'{name}' is 0-diml")
    if numbers.shape[0] != numbers.shape[1]:
        raise RError(f"'{name}' ({_size(numbers)}) must be square")
    return numbers


def _log_determinant(x: Atomic) -> tuple[float, int]:
    dim = x.dim or ()
    if isinstance(x, Character) or len(dim) != 2 or dim[0] != dim[1]:
        raise RError("'x' must be a square matrix", "It must also hold numbers.")
    return square_systems.log_determinant(numbers_of(x))


def _exp(logarithm: float) -> float:
    return math.inf if logarithm > math.log(sys.float_info.max) else math.exp(logarithm)


def _size(x: Floats) -> str:
    return f"{x.shape[0]} x {x.shape[1]}"
