"""A matrix in colour, with its rows and columns in the order of their clusters."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles
from rlite.library.base.arrays.matrices import numbers_of, numeric_matrix
from rlite.library.graphics.par import temporary_par
from rlite.library.stats.multivariate.clusters import branches, clustered
from rlite.numerics.arrays import Floats
from rlite.stats.clusters import Tree
from rlite.stats.distances import pairwise_distances
from rlite.values import Atomic, Character, Integer, Value
from rlite.values.coercion import doubles


@builtin("heatmap", visible=False)
def heatmap(
    ctx: Context,
    x: Value,
    Rowv: Value | None = None,
    Colv: Value | None = None,
    symm: bool = False,
    scale: Literal["row", "column", "none"] | None = None,
    margins: Doubles | None = None,
    cexRow: float | None = None,
    cexCol: float | None = None,
    labRow: Character | None = None,
    labCol: Character | None = None,
    dots: Dots = NO_DOTS,
) -> dict[str, object]:
    """Draw a matrix in colour, with like rows and like columns together beside their trees.

    `Rowv = NA` and `Colv = NA` keep the order as it is.

    > heatmap(cor(mtcars), symm = TRUE)
    """
    table = numeric_matrix(ctx, x)
    cells = numbers_of(table).astype(float)
    if min(cells.shape) < 2 or (symm and len(cells) != len(cells.T)):
        raise RError("'x' must have at least 2 rows and 2 columns", "With symm, as many of each.")
    by_row = _tree_of_rows(cells, Rowv)
    by_column = by_row if symm and Colv is None else _tree_of_rows(cells.T, Colv)
    rows, columns = (
        np.arange(count) if tree is None else tree.leaves()
        for tree, count in zip((by_row, by_column), cells.shape, strict=True)
    )
    if (scale := scale or ("none" if symm else "row")) != "none":
        axis = int(scale == "row")
        cells = cells - np.nanmean(cells, axis, keepdims=True)
        cells /= np.nanstd(cells, axis, ddof=1, keepdims=True)
    upward = rows[::-1] if symm else rows
    below, right = (5, 5) if margins is None or len(margins) != 2 else margins.tolist()
    with temporary_par(ctx, mar=[below, 1, 3, right]):
        # The trees share the plot with the cells, in a strip on the left and one on top.
        across, up = np.arange(len(columns) + 1) + 0.5, np.arange(len(rows) + 1) + 0.5
        strips = 0.2 * len(columns) * bool(by_row), 0.2 * len(rows) * bool(by_column)
        limits = {"xlim": [0.5 - strips[0], across[-1]], "ylim": [0.5, up[-1] + strips[1]]}
        settings = {"xlab": "", "ylab": "", "axes": False, **limits, **dict(dots.items())}
        ctx.apply("image", across, up, cells[np.ix_(upward, columns)].T, **settings)
        sides = (1, columns, labCol, cexCol, 1), (4, upward, labRow, cexRow, 0)
        for side, order, given, cex, dimension in sides:
            names = given or table.dimnames[dimension]
            labels = names.recycled(len(order)).take(order) if names else order + 1
            size, at = cex or min(0.2 + 1 / np.log10(len(order)), 1.5), np.arange(len(order)) + 1
            ctx.apply("axis", side, at, labels, las=2, line=-0.5, tick=False, cex_axis=size)
        if by_row:
            places, depths = _unit_branches(by_row)
            ctx.apply("lines", 0.5 - strips[0] * depths, len(rows) + 1 - places if symm else places)
        if by_column:
            places, depths = _unit_branches(by_column)
            ctx.apply("lines", places, up[-1] + strips[1] * depths)
    indices = {"rowInd": Integer.of(rows + 1), "colInd": Integer.of(columns + 1)}
    return {**indices, "Rowv": None, "Colv": None}


def _tree_of_rows(rows: Floats, wanted: Value | None) -> Tree | None:
    if isinstance(wanted, Atomic) and len(wanted) == 1 and wanted.has_na():
        return None
    weights = np.nanmean(rows, axis=1) if wanted is None else doubles(wanted)
    if len(weights) != len(rows):
        raise RError("'Rowv' and 'Colv' must be NA, or a weight for each row or column")
    return clustered(pairwise_distances(rows, "euclidean", 2), "complete").sorted_by(weights)


def _unit_branches(tree: Tree) -> tuple[Floats, Floats]:
    places, heights = branches(tree, np.zeros(len(tree.heights)))
    return places, 0.97 * heights / (tree.heights.max() or 1)
