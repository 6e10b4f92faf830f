"""Hierarchical clustering, its tree, and the heat map that it orders."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles, Integers
from rlite.library.base.arrays.matrices import numbers_of, numeric_matrix
from rlite.library.graphics.par import temporary_par
from rlite.numerics.arrays import Floats
from rlite.stats.clusters import Linkage, Tree, cluster
from rlite.stats.distances import pairwise_distances
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, Atomic, Character, Double, Integer, List, Logical, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.indexing import member


def _clustered(distances: Floats, method: Linkage) -> Tree:
    if not len(distances):
        raise RError("must have n >= 2 objects to cluster")
    if not (np.isfinite(distances) & (distances >= 0)).all():
        raise RError(
            "NA/NaN/Inf in foreign function call (arg 10)", "A distance is missing or < 0."
        )
    return cluster(distances, method)


def _tree_in(x: Value) -> Tree:
    merges, heights = doubles(member(x, "merge")), doubles(member(x, "height"))
    count = len(heights)
    nodes = np.append(np.arange(-count - 1, 0), np.arange(1, count))
    if not count or not np.array_equal(np.sort(merges), nodes):
        raise RError("invalid 'tree' ('merge' component)")
    pairs = merges.reshape(2, -1).T.astype(np.intp)
    if (pairs.max(axis=1) > np.arange(count)).any():
        raise RError("invalid 'tree' ('merge' component)")
    return Tree(pairs, heights)


@builtin("hclust")
def hclust(ctx: Context, d: Double, method: Linkage = "complete") -> Value:
    """Join the nearest two groups again and again. Ties may join in another order than R's.

    > hclust(dist(scale(USArrests)), "average")
    """
    size = doubles(d.attrs.get("Size", NULL))
    if len(size) != 1 or size[0] * (size[0] - 1) != 2 * len(d):
        raise RError("invalid dissimilarities", "Make them with dist() or as.dist().")
    tree = _clustered(d.data, method)
    fields = {
        "merge": matrix(tree.merges.astype(np.int32)),
        "height": tree.heights,
        "order": Integer.of(tree.leaves() + 1),
        "labels": d.attrs.get("Labels"),
        "method": method,
        "call": ctx.matched_call(),
        "dist.method": d.attrs.get("method"),
    }
    return to_r(fields).with_class("hclust")


@builtin("print", method="hclust", visible=False)
def print_tree(ctx: Context, x: List) -> Value:
    """Show how a tree was made."""
    facts = {"Cluster method": member(x, "method"), "Distance": member(x, "dist.method")}
    ctx.write(f"\nCall:\n{deparse_line(member(x, 'call'))}\n\n")
    for name, value in facts.items():
        ctx.write("".join(f"{name:17}: {text} \n" for text in as_character(value).strings()))
    ctx.write(f"Number of objects: {len(member(x, 'height')) + 1} \n\n")
    return x


@builtin("cutree")
def cutree(tree: List, k: Integers | None = None, h: Doubles | None = None) -> Value:
    """The group of each point when the tree is cut into `k` groups, or at the height `h`.

    > table(cutree(hclust(dist(USArrests)), 3))
    """
    found, labels = _tree_in(tree), member(tree, "labels")
    size, names = len(found.merges) + 1, as_character(labels) if len(labels) else None
    asked = h if k is None else k
    if asked is None or not len(asked):
        raise RError("either 'k' or 'h' must be specified")
    counts = size - np.searchsorted(found.heights, asked, side="right") if k is None else k
    if counts.min() < 1 or counts.max() > size:
        raise RError(f"elements of 'k' must be between 1 and {size}")
    groups = np.column_stack([found.groups(count) for count in counts.tolist()]).astype(np.int32)
    if len(counts) == 1:
        return Integer.of(groups[:, 0], names)
    return matrix(groups, names, as_character(to_r(asked)))


def _branches(tree: Tree, feet: Floats) -> tuple[Floats, Floats]:
    """A broken line through each merge. `feet` gives where the stem of a point would end there."""
    places = {-point - 1: float(at + 1) for at, point in enumerate(tree.leaves().tolist())}
    across, up = [], []
    for number, (pair, height) in enumerate(zip(tree.merges.tolist(), tree.heights, strict=True)):
        left, right = (places[node] for node in pair)
        low = [feet[number] if node < 0 else tree.heights[node - 1] for node in pair]
        places[number + 1] = (left + right) / 2
        across += [left, left, right, right, np.nan]
        up += [low[0], height, height, low[1], np.nan]
    return np.array(across), np.array(up)


@builtin("plot", method="hclust", visible=False)
def plot_tree(
    ctx: Context,
    x: List,
    labels: Value | None = None,
    hang: float = 0.1,
    cex: float = 1.0,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw a dendrogram. With a negative `hang`, every label hangs from zero.

    > plot(hclust(dist(USArrests)), cex = 0.6)
    """
    tree = _tree_in(x)
    order = tree.leaves()
    feet = tree.heights - hang * np.ptp(tree.heights) if hang >= 0 else np.zeros(len(tree.heights))
    titles = {"main": "Cluster Dendrogram", "xlab": "", "ylab": "Height"} | dict(dots.items())
    ctx.apply("plot", *_branches(tree, feet), type="l", xaxt="n", bty="n", **titles)
    if isinstance(labels, Logical):
        return
    names = as_character(labels or member(x, "labels"))
    names = names if len(names) else as_character(to_r(np.arange(1, len(order) + 1)))
    ends, is_point = np.empty(len(order)), tree.merges < 0
    ends[-tree.merges[is_point] - 1] = feet[np.nonzero(is_point)[0]]
    where, texts = np.arange(1.0, len(order) + 1), names.recycled(len(order)).take(order)
    ctx.apply("text", where, ends[order], texts, srt=90, adj=[1.1, 0.5], cex=cex, xpd=True)


@builtin("rect.hclust", visible=False)
def outline_groups(ctx: Context, tree: List, k: int, border: Value | None = None) -> Value:
    """Draw a box round each of `k` groups on a dendrogram, and return their members.

    > tree <- hclust(dist(USArrests)); plot(tree); rect.hclust(tree, 3)
    """
    found = _tree_in(tree)
    if not 2 <= k <= len(found.merges):
        raise RError(f"k must be between 2 and {len(found.merges)}")
    groups = cutree(tree, np.array([k]))
    along = doubles(groups)[found.leaves()]
    edges = np.flatnonzero(np.diff(along, prepend=0, append=0))
    bottom, top = doubles(ctx.apply("par", "usr"))[2], found.heights[-k:][:2].mean()
    ctx.apply("rect", edges[:-1] + 0.66, bottom, edges[1:] + 0.33, top, border=border or 2)
    return List([ctx.apply("which", ctx.apply("==", groups, along[at])) for at in edges[:-1]])


def _tree_of_rows(rows: Floats, wanted: Value | None) -> Tree | None:
    if isinstance(wanted, Atomic) and len(wanted) == 1 and wanted.has_na():
        return None
    weights = np.nanmean(rows, axis=1) if wanted is None else doubles(wanted)
    if len(weights) != len(rows):
        raise RError("'Rowv' and 'Colv' must be NA, or a weight for each row or column")
    return _clustered(pairwise_distances(rows, "euclidean", 2), "complete").sorted_by(weights)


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


def _unit_branches(tree: Tree) -> tuple[Floats, Floats]:
    places, heights = _branches(tree, np.zeros(len(tree.heights)))
    return places, 0.97 * heights / (tree.heights.max() or 1)
