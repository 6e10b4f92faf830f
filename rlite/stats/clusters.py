"""Hierarchical clustering.

A tree is a list of merges, in which -i stands for the i-th point and j for the j-th merge.
"""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from rlite.numerics.arrays import Floats, Indices

Linkage: TypeAlias = Literal["complete", "single", "average", "mcquitty", "ward.D", "ward.D2"]
_SCIPY_NAMES: dict[Linkage, Literal["complete", "single", "average", "weighted", "ward"]] = {
    "complete": "complete",
    "single": "single",
    "average": "average",
    "mcquitty": "weighted",
    "ward.D": "ward",
    "ward.D2": "ward",
}


class Tree(NamedTuple):
    merges: Indices
    heights: Floats

    def leaves(self) -> Indices:
        """The points from left to right, counted from 0."""
        found, waiting = [], [len(self.merges)]
        while waiting:
            if (node := waiting.pop()) < 0:
                found.append(-node - 1)
            else:
                waiting += self.merges[node - 1, ::-1].tolist()
        return np.array(found, dtype=np.intp)

    def sorted_by(self, weights: Floats) -> Tree:
        """The same tree with the branch of less total weight on the left of each merge."""
        merges, totals = self.merges.copy(), dict(enumerate(weights[::-1], start=-len(weights)))
        for number, pair in enumerate(merges, start=1):
            pair[:] = sorted(pair.tolist(), key=totals.__getitem__)
            totals[number] = totals[pair[0]] + totals[pair[1]]
        return Tree(merges, self.heights)

    def groups(self, count: int) -> Indices:
        """The group of each point when `count` are left, numbered as they first appear."""
        size = len(self.merges) + 1
        roots: dict[int, int] = {}
        for number in range(size - count, 0, -1):
            roots |= dict.fromkeys(self.merges[number - 1].tolist(), roots.get(number, number))
        numbers: dict[int, int] = {}
        owners = (roots.get(-point, -point) for point in range(1, size + 1))
        return np.array([numbers.setdefault(owner, len(numbers) + 1) for owner in owners])


def cluster(distances: Floats, method: Linkage) -> Tree:
    from scipy.cluster.hierarchy import linkage

    # "ward.D" treats the distances as though they were already squared.
    power = 2 if method == "ward.D" else 1
    steps = linkage(distances ** (1 / power), _SCIPY_NAMES[method])
    nodes, size = np.sort(steps[:, :2].astype(np.intp), axis=1), len(steps) + 1
    return Tree(np.where(nodes < size, -nodes - 1, nodes - size + 1), steps[:, 2] ** power)
