"""Distances between rows."""

from collections.abc import Mapping

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.arrays.matrices import numbers_of, numeric_matrix
from rlite.stats.distances import Metric, pairwise_distances
from rlite.values import NA_REAL, NULL, Atomic, Character, Double, Value, check_length
from rlite.values.coercion import as_character, as_integer, as_logical
from rlite.values.conversion import matrix, to_r


@builtin("dist")
def dist(
    ctx: Context,
    x: Value,
    method: Metric = "euclidean",
    diag: bool = False,
    upper: bool = False,
    p: float = 2.0,
) -> Value:
    """The distance between each pair of rows. `diag` and `upper` say what else to print.

    > dist(head(cars, 3))
    """
    if not 0 < p < np.inf:
        raise RError("invalid p")
    points = numeric_matrix(ctx, x)
    numbers = numbers_of(points)
    check_length(len(numbers) * (len(numbers) - 1) // 2)
    distances = pairwise_distances(numbers, method, p)
    distances[np.isnan(distances)] = NA_REAL
    attrs = {
        "Size": len(numbers),
        "Labels": points.dimnames[0],
        "Diag": diag,
        "Upper": upper,
        "method": method,
        "p": p if method == "minkowski" else None,
        "call": ctx.matched_call(),
        "class": "dist",
    }
    return Double(distances, _attributes(attrs))


@builtin("as.dist", method="default")
def as_dist(ctx: Context, m: Value, diag: bool | None = None, upper: bool | None = None) -> Value:
    """The lower triangle of a square matrix, as distances.

    > as.dist(1 - cor(mtcars[1:4]))
    """
    if m.inherits("dist"):
        given = {"Diag": diag, "Upper": upper}
        return m.with_attrs({**m.attrs, **_attributes(given)})
    square = numeric_matrix(ctx, m)
    numbers = numbers_of(square)
    if numbers.shape[0] != numbers.shape[1]:
        raise RError("non-square matrix")
    attrs = {
        "Labels": square.dimnames[0] or square.dimnames[1],
        "Size": len(numbers),
        "call": ctx.matched_call(),
        "class": "dist",
        "Diag": bool(diag),
        "Upper": bool(upper),
    }
    below = numbers.T[~np.tri(len(numbers), dtype=bool)].astype(float)
    return Double(below, _attributes(attrs))


def _attributes(given: Mapping[str, object]) -> dict[str, Value]:
    return {name: to_r(item) for name, item in given.items() if item is not None}


@builtin("as.matrix", method="dist")
def distances_as_matrix(x: Double) -> Atomic:
    """Distances as a full symmetric matrix.

    > as.matrix(dist(head(cars, 3)))
    """
    sizes = as_integer(x.attrs.get("Size", NULL)).tolist()
    if len(sizes) != 1 or not sizes[0] or sizes[0] * (sizes[0] - 1) != 2 * len(x):
        raise RError("invalid 'dist' object")
    square = np.zeros((sizes[0], sizes[0]))
    above = ~np.tri(sizes[0], dtype=bool)
    square[above] = square.T[above] = x.data
    labels = as_character(x.attrs.get("Labels") or to_r(np.arange(1, len(square) + 1)))
    return matrix(square, labels, labels)


@builtin("print", method="dist", visible=False)
def print_distances(
    ctx: Context,
    x: Double,
    diag: bool | None = None,
    upper: bool | None = None,
    digits: int | None = None,
) -> Value:
    """Show distances as a lower triangle.

    > print(dist(head(cars, 3)), digits = 2)
    """
    if not len(x):
        ctx.write("dist(0)\n")
        return x
    diag, upper = (
        as_logical(x.attrs.get(name, NULL)).tolist() == [True] if given is None else given
        for name, given in (("Diag", diag), ("Upper", upper))
    )
    square = distances_as_matrix(x)
    size, labels = len(square.array()), (square.dimnames[0] or Character.of(())).strings()
    cells = as_character(ctx.apply("format", square, digits=digits)).data.reshape(size, size)
    shown = np.tri(size, k=-1, dtype=bool)
    cells = np.where(shown | (shown.T & upper) | (np.eye(size, dtype=bool) & diag), cells, "")
    if diag or upper:
        table = matrix(cells, labels, labels)
    else:
        table = matrix(cells[1:, :-1], labels[1:], labels[:-1])
    ctx.apply("print", table, quote=False, right=True)
    return x
