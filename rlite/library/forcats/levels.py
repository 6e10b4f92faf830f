"""Changing the order and the names of a factor's levels."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, LazyDots
from rlite.library.base.factors import factor_of, relabelled, with_levels
from rlite.library.base.splitting import reorder
from rlite.library.rlang.functions import as_function
from rlite.library.rlang.quosures import evaluate_dots
from rlite.numerics.arrays import Indices
from rlite.values import Atomic, Character, Integer, Value
from rlite.values.coercion import as_character
from rlite.values.combining import concatenate
from rlite.values.factors import drop_unused_levels, levels_of
from rlite.values.indexing import select
from rlite.values.partitions import crossed


def _in_order(factor: Integer, order: Indices) -> Integer:
    return with_levels(factor, levels_of(factor).take(order))


def _known(factor: Integer, wanted: Sequence[str]) -> list[str]:
    levels = levels_of(factor).strings()
    if unknown := [name for name in wanted if name not in levels]:
        warn(f"Unknown levels in `f`: {', '.join(unknown)}")
    return [name for name in dict.fromkeys(wanted) if name in levels]


@builtin("fct_relevel")
def fct_relevel(ctx: Context, _f: Atomic, dots: Dots, after: float = 0) -> Integer:
    """A factor with some levels moved to the front, or to after a position.

    > levels(fct_relevel(iris$Species, "virginica"))
    """
    factor = factor_of(ctx, _f)
    moved = _known(factor, as_character(concatenate(dots.values)).strings())
    rest = [name for name in levels_of(factor).tolist() if name not in moved]
    place = int(min(after, len(rest))) if after > 0 else 0
    return with_levels(factor, Character.of([*rest[:place], *moved, *rest[place:]]))


@builtin("fct_rev")
def fct_rev(ctx: Context, f: Atomic) -> Integer:
    """A factor with its levels in reverse order.

    > levels(fct_rev(iris$Species))
    """
    factor = factor_of(ctx, f)
    return _in_order(factor, np.arange(len(levels_of(factor)))[::-1])


@builtin("fct_infreq")
def fct_infreq(ctx: Context, f: Atomic) -> Integer:
    """A factor with its commonest level first.

    > levels(fct_infreq(chickwts$feed))
    """
    factor = factor_of(ctx, f)
    return _in_order(factor, np.argsort(-crossed([factor]).sizes, kind="stable"))


@builtin("fct_inorder")
def fct_inorder(ctx: Context, f: Atomic) -> Integer:
    """A factor with its levels in the order in which they first appear.

    > fct_inorder(c("b", "a", "b"))
    """
    factor = factor_of(ctx, f)
    return _in_order(factor, np.argsort(crossed([factor]).first, kind="stable"))


@builtin("as_factor", method="default")
def as_factor(ctx: Context, x: Atomic) -> Integer:
    """A factor whose levels, for text, are in order of appearance.

    > as_factor(c("low", "high"))
    """
    return fct_inorder(ctx, x) if isinstance(x, Character) else factor_of(ctx, x)


@builtin("fct_reorder")
def fct_reorder(
    ctx: Context,
    _f: Atomic,
    _x: Atomic,
    _fun: Value | None = None,
    dots: Dots = NO_DOTS,
    _desc: bool = False,
) -> Integer:
    """A factor with its levels sorted by the median, or another summary, of the known `.x` in each.

    > levels(fct_reorder(chickwts$feed, chickwts$weight))
    """
    factor, known = factor_of(ctx, _f), np.flatnonzero(~_x.is_na())
    if len(factor) != len(_x):
        raise RError("`.f` and `.x` must have the same length.")
    function = as_function(ctx, _fun or ctx.interpreter.library_function("median"))
    ranked = reorder(
        ctx, select(factor, known), select(_x, known), function, dots, decreasing=_desc
    )
    return with_levels(factor, levels_of(ranked))


@builtin("fct_recode")
@builtin("fct_collapse")
def fct_recode(ctx: Context, _f: Atomic, dots: LazyDots) -> Integer:
    """A factor with levels renamed, by `new = "old"`, or merged, by `new = c("old", "older")`.

    > levels(fct_collapse(iris$Species, other = c("versicolor", "virginica")))
    """
    factor, changes = factor_of(ctx, _f), evaluate_dots(ctx, dots)
    if not all(new and isinstance(olds, Character) for new, olds in changes):
        raise RError("Each element of `...` must be a named string.")
    renamed = {old: new for new, olds in changes for old in as_character(olds).strings()}
    _known(factor, list(renamed))
    labels = [renamed.get(old, old) for old in levels_of(factor).tolist()]
    return relabelled(factor, Character.of([None if new == "NULL" else new for new in labels]))


@builtin("fct_lump", snake_case=("other_level",))
@builtin("fct_lump_n", snake_case=("other_level",))
def fct_lump(ctx: Context, f: Atomic, n: int, *, other_level: str = "Other") -> Integer:
    """A factor in which all but the `n` commonest levels are one, which comes last.

    > table(fct_lump_n(factor(mtcars$carb), 2))
    """
    factor = factor_of(ctx, f)
    counts = crossed([factor]).sizes * (-1 if n >= 0 else 1)
    kept = np.searchsorted(np.sort(counts), counts) < abs(n)
    if kept.all():
        return factor
    levels = levels_of(factor)
    lumped = relabelled(factor, Character(np.where(kept, levels.data, other_level)))
    return fct_relevel(ctx, lumped, Dots([Character.of(other_level)]), after=len(levels))


@builtin("fct_drop")
def fct_drop(ctx: Context, f: Atomic) -> Integer:
    """A factor without its unused levels.

    > fct_drop(iris$Species[1:2])
    """
    return drop_unused_levels(factor_of(ctx, f))
