"""The commonest summaries of every group at once, in place of one call for each group."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.group_sums import group_means, group_sums, group_variances
from rlite.numerics.summation import running_totals
from rlite.values.coercion import doubles
from rlite.values.conversion import from_array
from rlite.values.partitions import Partition
from rlite.values.vectors import (
    MAX_INTEGER,
    NA_REAL,
    Atomic,
    Character,
    Double,
    Integer,
    Logical,
    Value,
    is_na_real,
)


def reduce_groups(name: str, x: Value, groups: Partition, na_rm: bool = False) -> Atomic | None:
    """What the function of this name gives for each group of `x`.

    The answer is `None` where the function itself must be asked: for any other function, for a
    vector with a class, and for groups so small that R has a warning or a special value for them.
    """
    if name not in REDUCTIONS or not isinstance(x, Atomic) or isinstance(x, Character):
        return None
    if "class" in x.attrs or len(x.dim or ()) > 1:
        return None
    if name == "length":
        return None if na_rm else from_array(groups.sizes)
    if name in ("any", "all") and not isinstance(x, Logical):
        return None
    absent = x.is_na() if x.has_na() else None
    codes, known = groups.codes, x
    if groups.has_strays or absent is not None:
        kept = np.flatnonzero(codes >= 0 if absent is None else (codes >= 0) & ~absent)
        codes, known = codes.take(kept), x.take(kept)
    sizes = groups.sizes if absent is None else np.bincount(codes, minlength=groups.count)
    reduce, fewest = REDUCTIONS[name]
    if not groups.count or sizes.min() < fewest:
        return None
    result = reduce(known, codes, sizes)
    if name == "sum" and isinstance(result, Double) and not isinstance(x, Double):
        return None  # The integers overflow.
    if absent is not None and not na_rm:
        if isinstance(x, Double) and not is_na_real(x.data[absent]).all():
            return None
        unknown = sizes < groups.sizes
        if name in ("any", "all"):
            unknown &= result.data == (name == "all")
        result.data[unknown] = result.na
    return result


def accumulate_groups(name: str, x: Value, groups: Partition) -> Atomic | None:
    """The running values within each group, in the rows' order; `None` as for `reduce_groups`."""
    if not isinstance(x, Atomic) or isinstance(x, Character) or x.attrs or x.has_na():
        return None
    is_whole = not isinstance(x, Double)
    if is_whole and name == "cumsum" and np.abs(x.data).sum() > MAX_INTEGER:
        return None
    data = doubles(x)
    result = np.empty_like(data)
    for rows in groups.tables():
        result[rows] = ACCUMULATIONS[name](data.take(rows))
    return Integer.of(result) if is_whole else Double(result)


def sum_groups(x: Atomic, codes: Indices, count: int) -> Atomic:
    """Sums that stay integers if `x` has integers and they fit."""
    sums = group_sums(doubles(x), codes, count)
    if isinstance(x, Double):
        return Double(sums)
    absent = np.isnan(sums)
    result = from_array(np.where(absent, 0, sums).astype(np.int64))
    result.data[absent] = result.na
    return result


def _sums(x: Atomic, codes: Indices, sizes: Indices) -> Atomic:
    return sum_groups(x, codes, len(sizes))


def _means(x: Atomic, codes: Indices, sizes: Indices) -> Atomic:
    return Double(group_means(doubles(x), codes, sizes))


def _variances(x: Atomic, codes: Indices, sizes: Indices) -> Atomic:
    return Double(np.where(sizes > 1, group_variances(doubles(x), codes, sizes), NA_REAL))


def _deviations(x: Atomic, codes: Indices, sizes: Indices) -> Atomic:
    return Double(np.sqrt(_variances(x, codes, sizes).data))


def _extremes(pick: np.ufunc, x: Atomic, codes: Indices, sizes: Indices) -> Atomic:
    extremes = np.empty_like(x.data, shape=len(sizes))
    extremes[codes] = x.data
    pick.at(extremes, codes, x.data)
    return from_array(extremes)


def _any_true(x: Atomic, codes: Indices, sizes: Indices) -> Atomic:
    return Logical.from_mask(np.bincount(codes, x.data, len(sizes)) > 0)


def _all_true(x: Atomic, codes: Indices, sizes: Indices) -> Atomic:
    return Logical.from_mask(np.bincount(codes, x.data, len(sizes)) == sizes)


# Each summary, with the fewest values that it needs.
REDUCTIONS: dict[str, tuple[Callable[[Atomic, Indices, Indices], Atomic], int]] = {
    "length": (lambda x, codes, sizes: from_array(sizes), 0),
    "sum": (_sums, 0),
    "mean": (_means, 1),
    "var": (_variances, 1),
    "sd": (_deviations, 1),
    "min": (partial(_extremes, np.minimum), 1),
    "max": (partial(_extremes, np.maximum), 1),
    "any": (_any_true, 0),
    "all": (_all_true, 0),
}
ACCUMULATIONS: dict[str, Callable[[Floats], Floats]] = {
    "cumsum": running_totals,
    "cummin": partial(np.minimum.accumulate, axis=-1),
    "cummax": partial(np.maximum.accumulate, axis=-1),
}
