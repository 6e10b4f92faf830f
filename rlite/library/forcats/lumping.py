"""Counting a factor's levels, and merging the rare or unwanted ones into one."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Strings
from rlite.library.base.frames.factors import factor_of, with_na_level
from rlite.library.forcats.levels import level_counts, with_other
from rlite.library.tibble.columns import make_tibble, take
from rlite.numerics.arrays import Floats, Mask
from rlite.values import Atomic, Double, Integer, Value
from rlite.values.factors import levels_of, make_factor
from rlite.values.partitions import crossed


def _above_the_rest(counts: Floats) -> Mask:
    """The fewest levels to keep so that the rest together are rarer than any of them."""
    order = np.argsort(-counts, kind="stable")
    outweighs = counts[order] > counts.sum() - np.cumsum(counts[order])
    kept = np.ones(len(counts), dtype=bool)
    if outweighs.any():
        kept[order[outweighs.argmax() + 1 :]] = False
    return kept


@builtin("fct_lump", snake_case=("other_level",))
@builtin("fct_lump_n", snake_case=("other_level",))
@builtin("fct_lump_lowfreq", snake_case=("other_level",))
def fct_lump(
    ctx: Context,
    f: Atomic,
    n: int | None = None,
    prop: float | None = None,
    w: Doubles | None = None,
    other_level: str = "Other",
) -> Integer:
    """A factor in which all but the `n` commonest levels are one, which comes last.

    With `prop`, the levels above that share stay. With neither, the merged level stays the rarest.

    > table(fct_lump_n(factor(mtcars$carb), 2))
    """
    factor = factor_of(ctx, f)
    counts = level_counts(factor, w)
    if n is not None and prop is not None:
        raise RError("Must supply only one of `n` and `prop`.")
    if n is not None:
        ranked = counts * (-1 if n >= 0 else 1)
        kept = np.searchsorted(np.sort(ranked), ranked) < abs(n)
    elif prop is not None:
        shares = counts / max(len(factor) if w is None else w.sum(), 1e-300)
        kept = shares > prop if prop >= 0 else shares <= -prop
    else:
        kept = _above_the_rest(counts)
    return with_other(ctx, factor, kept, other_level)


@builtin("fct_lump_prop", snake_case=("other_level",))
def fct_lump_prop(
    ctx: Context, f: Atomic, prop: float, w: Doubles | None = None, other_level: str = "Other"
) -> Integer:
    """A factor in which the levels with a share of `prop` or less are one.

    > table(fct_lump_prop(factor(mtcars$carb), 0.1))
    """
    return fct_lump(ctx, f, prop=prop, w=w, other_level=other_level)


@builtin("fct_lump_min", snake_case=("other_level",))
def fct_lump_min(
    ctx: Context, f: Atomic, min_: float, w: Doubles | None = None, other_level: str = "Other"
) -> Integer:
    """A factor in which the levels that occur fewer than `min` times are one.

    > table(fct_lump_min(factor(mtcars$carb), 5))
    """
    factor = factor_of(ctx, f)
    return with_other(ctx, factor, level_counts(factor, w) >= min_, other_level)


@builtin("fct_other", snake_case=("other_level",))
def fct_other(
    ctx: Context,
    f: Atomic,
    keep: Strings | None = None,
    drop: Strings | None = None,
    other_level: str = "Other",
) -> Integer:
    """A factor in which the levels to `drop`, or all but those to `keep`, are one.

    > levels(fct_other(iris$Species, keep = "setosa"))
    """
    if (keep is None) == (drop is None):
        raise RError("Exactly one of `keep` or `drop` must be supplied.")
    factor = factor_of(ctx, f)
    named = np.isin(levels_of(factor).strings(), keep or drop or [])
    return with_other(ctx, factor, named == (drop is None), other_level)


@builtin("fct_count")
def fct_count(ctx: Context, f: Atomic, sort: bool = False, prop: bool = False) -> Value:
    """A tibble of how often each level, and NA, occurs.

    > fct_count(iris$Species, prop = TRUE)
    """
    factor = factor_of(ctx, f)
    levels = levels_of(factor)
    counts = crossed([with_na_level(factor) if factor.has_na() else factor]).sizes
    codes = np.append(np.arange(len(levels)), -1)[: len(counts)]
    columns: dict[str, Value] = {
        "f": make_factor(codes, levels, factor.inherits("ordered")),
        "n": Integer.of(counts),
    }
    if prop:
        columns["p"] = Double(counts / max(len(factor), 1))
    table = make_tibble(columns)
    return take(table, np.argsort(-counts, kind="stable")) if sort else table
