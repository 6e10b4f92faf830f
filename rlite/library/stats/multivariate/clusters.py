"""Hierarchical clustering, and its tree."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles, Integers
from rlite.numerics.arrays import Floats
from rlite.stats.clusters import Linkage, Tree, cluster
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, Double, Integer, List, Logical, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.indexing import member


def clustered(distances: Floats, method: Linkage) -> Tree:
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
    tree = clustered(d.data, method)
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


def branches(tree: Tree, feet: Floats) -> tuple[Floats, Floats]:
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
    ctx.apply("plot", *branches(tree, feet), type="l", xaxt="n", bty="n", **titles)
    if isinstance(labels, Logical):
        return
    names = as_character(labels or member(x, "labels"))
    names = names if len(names) else as_character(to_r(np.arange(1, len(order) + 1)))
    ends, is_point = np.empty(len(order)), tree.merges < 0
    ends[-tree.merges[is_point] - 1] = feet[np.nonzero(is_point)[0]]
    where, texts = np.arange(1.0, len(order) + 1), names.recycled(len(order)).take(order)
    ctx.apply("text", where, ends[order], texts, srt=90, adj=[1.1, 0.5], cex=cex, xpd=True)


@builtin("rect.hclust", visible=False)
def outline_groups(
    ctx: Context,
    tree: List,
    k: int | None = None,
    *,
    h: float | None = None,
    border: Value | None = None,
) -> Value:
    """Draw a box round each of `k` groups, or those cut at the height `h`, and give their members.

    > tree <- hclust(dist(USArrests)); plot(tree); rect.hclust(tree, 3)
    """
    found = _tree_in(tree)
    if k is None and h is not None:
        k = max(int((found.heights > h).sum()) + 1, 2)
    elif k is None or h is not None:
        raise RError("specify exactly one of 'k' and 'h'")
    if not 2 <= k <= len(found.merges):
        raise RError(f"k must be between 2 and {len(found.merges)}")
    groups = cutree(tree, np.array([k]))
    along = doubles(groups)[found.leaves()]
    edges = np.flatnonzero(np.diff(along, prepend=0, append=0))
    bottom, top = doubles(ctx.apply("par", "usr"))[2], found.heights[-k:][:2].mean()
    ctx.apply("rect", edges[:-1] + 0.66, bottom, edges[1:] + 0.33, top, border=border or 2)
    return List([ctx.apply("which", ctx.apply("==", groups, along[at])) for at in edges[:-1]])
