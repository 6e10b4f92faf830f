"""Distances between the rows of a matrix, pair by pair down the columns of a lower triangle."""

from typing import Literal, TypeAlias

import numpy as np

from rlite.numerics.arrays import Floats

Metric: TypeAlias = Literal["euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski"]


def pairwise_distances(x: Floats, metric: Metric, power: float = 2) -> Floats:
    """Columns that a pair lacks are left out, and its sum is scaled up to make up for them."""
    power = {"euclidean": 2, "manhattan": 1, "canberra": 1}.get(metric, power)
    if metric in ("euclidean", "manhattan", "minkowski") and x.size and np.isfinite(x).all():
        from scipy.spatial.distance import pdist

        return np.asarray(pdist(np.ascontiguousarray(x), "minkowski", p=power), dtype=np.float64)
    with np.errstate(all="ignore"):
        parts = [_from_one(row, x[at + 1 :], metric, power) for at, row in enumerate(x)]
    return np.concatenate([np.empty(0), *parts])


def _from_one(row: Floats, others: Floats, metric: Metric, power: float) -> Floats:
    gaps = np.abs(others - row)
    if metric == "canberra":
        gaps /= np.abs(others) + np.abs(row)
    known = ~np.isnan(gaps)
    if metric == "maximum":
        distances = gaps.max(axis=1, where=known, initial=0)
    elif metric == "binary":
        either, just_one = (row != 0) | (others != 0), (row != 0) ^ (others != 0)
        distances = (just_one & known).sum(axis=1) / np.maximum((either & known).sum(axis=1), 1)
    else:
        sums = (gaps**power).sum(axis=1, where=known)
        distances = (sums * len(row) / known.sum(axis=1)) ** (1 / power)
    return np.where(known.any(axis=1), distances, np.nan)
