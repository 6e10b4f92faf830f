"""Changing the order and the names of a factor's levels."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import (
    NO_DOTS,
    Context,
    Dots,
    Doubles,
    Integers,
    LazyDots,
    Strings,
    Unsupported,
)
from rlite.library.base.frames.factors import factor_of, relabelled, with_levels, with_na_level
from rlite.library.base.frames.group_summaries import reorder
from rlite.library.rlang.functions import as_function
from rlite.library.rlang.quosures import evaluate_dots
from rlite.library.tidyr.missing import sorted_distinct
from rlite.numerics.arrays import Floats, Indices, Mask
from rlite.values import Atomic, Call, Character, Function, Integer, Logical, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.combining import concatenate
from rlite.values.factors import codes_of, is_factor, levels_of
from rlite.values.indexing import select
from rlite.values.partitions import crossed


def _in_order(factor: Integer, order: Indices, ordered: Logical | None = None) -> Integer:
    result = with_levels(factor, levels_of(factor).take(order))
    if ordered is None or ordered.has_na():
        return result
    return result.with_class(*["ordered"] * bool(ordered.is_true().all()), "factor")


def level_counts(factor: Integer, weights: Floats | None) -> Floats:
    if weights is not None and (len(weights) != len(factor) or not np.all(weights >= 0)):
        raise RError("`w` must have a weight of 0 or more for each element of `f`.")
    known = ~factor.is_na()
    own = None if weights is None else weights[known]
    return np.bincount(codes_of(factor)[known], own, len(levels_of(factor))).astype(float)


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
    factor, wanted = factor_of(ctx, _f), dots.values
    if len(wanted) == 1 and isinstance(wanted[0], Function | Call):
        wanted = [ctx.apply(as_function(ctx, wanted[0]), levels_of(factor))]
    moved = _known(factor, as_character(concatenate(wanted)).strings())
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
def fct_infreq(
    ctx: Context, f: Atomic, w: Doubles | None = None, ordered: Logical | None = None
) -> Integer:
    """A factor with its commonest level first.

    > levels(fct_infreq(chickwts$feed))
    """
    factor = factor_of(ctx, f)
    return _in_order(factor, np.argsort(-level_counts(factor, w), kind="stable"), ordered)


@builtin("fct_inorder")
def fct_inorder(ctx: Context, f: Atomic, ordered: Logical | None = None) -> Integer:
    """A factor with its levels in the order in which they first appear.

    > fct_inorder(c("b", "a", "b"))
    """
    factor = factor_of(ctx, f)
    return _in_order(factor, np.argsort(crossed([factor]).first, kind="stable"), ordered)


@builtin("as_factor", method="default")
def as_factor(ctx: Context, x: Atomic) -> Integer:
    """A factor whose levels, for text, are in order of appearance.

    > as_factor(c("low", "high"))
    """
    if isinstance(x, Logical):
        return with_levels(factor_of(ctx, x), Character.of(["FALSE", "TRUE"]))
    return fct_inorder(ctx, x) if isinstance(x, Character) else factor_of(ctx, x)


@builtin("fct_reorder", snake_case=("_na_rm",))
def fct_reorder(
    ctx: Context,
    _f: Atomic,
    _x: Atomic,
    _fun: Value | None = None,
    dots: Dots = NO_DOTS,
    _na_rm: bool = True,
    _default: Unsupported = None,
    _desc: bool = False,
) -> Integer:
    """A factor with its levels sorted by the median, or another summary, of the known `.x` in each.

    > levels(fct_reorder(chickwts$feed, chickwts$weight))
    """
    factor, known = factor_of(ctx, _f), np.flatnonzero(~(_x.is_na() & _na_rm))
    if len(factor) != len(_x):
        raise RError("`.f` and `.x` must have the same length.")
    function = as_function(ctx, _fun or ctx.interpreter.library_function("median"))
    ranked = reorder(
        ctx, select(factor, known), select(_x, known), function, dots, decreasing=_desc
    )
    result = with_levels(factor, levels_of(ranked))
    # A level with no values counts as the largest.
    is_empty = level_counts(select(result, known), None) == 0
    return _in_order(result, np.argsort(is_empty != _desc, kind="stable"))


@builtin("fct_reorder2")
def fct_reorder2(
    ctx: Context, _f: Atomic, _x: Atomic, _y: Atomic, *, _desc: bool = True
) -> Integer:
    """A factor with its levels sorted by `.y` at the largest `.x`, as lines end on a plot.

    > with(Orange, levels(fct_reorder2(Tree, age, circumference)))
    """
    if not len(_f) == len(_x) == len(_y):
        raise RError("`.f`, `.x` and `.y` must have the same length.")
    factor, order = factor_of(ctx, _f), np.argsort(doubles(ctx.apply("xtfrm", _x)), kind="stable")
    order = order[~(_x.is_na() | _y.is_na())[order]]
    last = as_function(ctx, ctx.interpreter.library_function("last"))
    ranked = reorder(ctx, select(factor, order), select(_y, order), last, decreasing=_desc)
    return with_levels(factor, levels_of(ranked))


@builtin("fct_inseq")
def fct_inseq(ctx: Context, f: Atomic, ordered: Logical | None = None) -> Integer:
    """A factor whose levels are numbers, in their numeric order.

    > fct_inseq(c("10", "9"))
    """
    factor = factor_of(ctx, f)
    return _in_order(factor, np.argsort(doubles(levels_of(factor)), kind="stable"), ordered)


@builtin("fct_recode")
@builtin("fct_collapse", snake_case=("other_level",))
def fct_recode(ctx: Context, _f: Atomic, dots: LazyDots, other_level: str | None = None) -> Integer:
    """A factor with levels renamed, by `new = "old"`, or merged, by `new = c("old", "older")`.

    `other_level` gathers the levels that are not named.

    > levels(fct_collapse(iris$Species, other = c("versicolor", "virginica")))
    """
    factor, changes = factor_of(ctx, _f), evaluate_dots(ctx, dots)
    if not all(new and isinstance(olds, Character) for new, olds in changes):
        raise RError("Each element of `...` must be a named string.")
    renamed = {old: new for new, olds in changes for old in as_character(olds).strings()}
    _known(factor, list(renamed))
    if other_level is not None:
        factor = with_other(
            ctx, factor, np.isin(levels_of(factor).strings(), list(renamed)), other_level
        )
    labels = [renamed.get(old, old) for old in levels_of(factor).tolist()]
    return relabelled(factor, Character.of([None if new == "NULL" else new for new in labels]))


@builtin("fct_drop")
def fct_drop(ctx: Context, f: Atomic, only: Strings | None = None) -> Integer:
    """A factor without its unused levels, or without those of them that `only` names.

    > fct_drop(iris$Species[1:2])
    """
    factor = factor_of(ctx, f)
    spared = only is not None and ~np.isin(levels_of(factor).strings(), only)
    return _in_order(factor, np.flatnonzero((level_counts(factor, None) > 0) | spared))


def with_other(ctx: Context, factor: Integer, kept: Mask, other_level: str) -> Integer:
    """The levels that are not kept as one, which comes last."""
    if kept.all():
        return factor
    levels = levels_of(factor)
    lumped = relabelled(factor, Character(np.where(kept, levels.data, other_level)))
    return fct_relevel(ctx, lumped, Dots([Character.of(other_level)]), after=len(levels))


@builtin("fct_relabel")
def fct_relabel(ctx: Context, _f: Atomic, _fun: Value, dots: Dots) -> Integer:
    """A factor with its levels renamed by a function.

    > levels(fct_relabel(iris$Species, toupper))
    """
    factor = factor_of(ctx, _f)
    levels = levels_of(factor)
    labels = ctx.forward(as_function(ctx, _fun), levels, dots=dots)
    if not isinstance(labels, Character) or len(labels) != len(levels):
        raise RError("`.fun` must return one string for each level.")
    return relabelled(factor, labels.bare())


@builtin("fct_na_value_to_level")
def fct_na_value_to_level(ctx: Context, f: Atomic, level: str | None = None) -> Integer:
    """A factor in which the missing values have a level of their own.

    > fct_na_value_to_level(c("a", NA), "unknown")
    """
    factor = with_na_level(factor_of(ctx, f))
    labels = [level if name is None else name for name in levels_of(factor).tolist()]
    return relabelled(factor, Character.of(labels), keep_na=True)


@builtin("fct_explicit_na", snake_case=("na_level",))
def fct_explicit_na(ctx: Context, f: Atomic, na_level: str = "(Missing)") -> Integer:
    """As `fct_na_value_to_level`, but a factor with no missing value gains no level.

    > fct_explicit_na(c("a", NA))
    """
    return fct_na_value_to_level(ctx, f, na_level) if f.has_na() else factor_of(ctx, f)


@builtin("fct_expand")
def fct_expand(ctx: Context, f: Atomic, dots: Dots, after: float = np.inf) -> Integer:
    """A factor with more levels.

    > fct_expand(c("a", "b"), "c")
    """
    factor = factor_of(ctx, f)
    levels = as_character(concatenate([levels_of(factor), *dots.values])).tolist()
    expanded = with_levels(factor, Character.of(list(dict.fromkeys(levels))))
    added = levels_of(expanded).take(np.arange(len(levels_of(factor)), len(levels_of(expanded))))
    return fct_relevel(ctx, expanded, Dots([added]), after)


@builtin("fct")
def fct(ctx: Context, x: Character, levels: Character | None = None) -> Integer:
    """A factor with levels in order of appearance, or as given, in which case they must suffice.

    > fct(c("low", "high"))
    """
    factor = fct_inorder(ctx, x)
    if levels is None:
        return factor
    if stray := [name for name in levels_of(factor).strings() if name not in levels.strings()]:
        raise RError("All values of `x` must appear in `levels`", f'"{stray[0]}" does not.')
    return with_levels(factor, levels)


@builtin("fct_c")
def fct_c(ctx: Context, dots: LazyDots) -> Value:
    """Factors end to end, with all their levels.

    > fct_c(factor("b"), factor("a"))
    """
    factors = [x for _, x in evaluate_dots(ctx, dots)]
    if not factors or not all(map(is_factor, factors)):
        raise RError("All elements of `...` must be factors.")
    return ctx.apply("c", *factors)


@builtin("fct_cross", snake_case=("keep_empty",))
def fct_cross(ctx: Context, dots: Dots, sep: str = ":", keep_empty: bool = False) -> Value:
    """A factor with a level for each combination of some others.

    > levels(fct_cross(warpbreaks$wool, warpbreaks$tension))
    """
    return ctx.apply("interaction", *dots.values, sep=sep, drop=not keep_empty, lex_order=True)


@builtin("fct_unique")
def fct_unique(ctx: Context, f: Atomic) -> Value:
    """Each level once, in order, and then NA if any value is missing.

    > fct_unique(factor(c("b", "a", "b")))
    """
    return sorted_distinct(factor_of(ctx, f))


@builtin("fct_shift")
def fct_shift(ctx: Context, f: Atomic, n: int = 1) -> Integer:
    """A factor with its first `n` levels moved to the end.

    > levels(fct_shift(iris$Species))
    """
    factor = factor_of(ctx, f)
    return _in_order(factor, np.roll(np.arange(len(levels_of(factor))), -n))


@builtin("fct_match")
def fct_match(ctx: Context, f: Atomic, lvls: Character) -> Value:
    """Whether each value is one of some levels, all of which must exist.

    > fct_match(factor(c("a", "b")), "b")
    """
    known = [None, *levels_of(factor_of(ctx, f)).tolist()]
    if stray := [name for name in lvls.tolist() if name not in known]:
        raise RError("All `lvls` must be present in `f`.", f'"{stray[0]}" is not.')
    return ctx.apply("%in%", f, lvls)


@builtin("fct_na_level_to_value", snake_case=("extra_levels",))
def fct_na_level_to_value(ctx: Context, f: Atomic, extra_levels: Strings | None = None) -> Integer:
    """A factor in which the level NA, and any `extra_levels`, become missing values.

    > fct_na_level_to_value(factor(c("a", "unknown")), "unknown")
    """
    factor = factor_of(ctx, f)
    labels = [None if name in (extra_levels or ()) else name for name in levels_of(factor).tolist()]
    return relabelled(factor, Character.of(labels))


@builtin("fct_shuffle")
def fct_shuffle(ctx: Context, f: Atomic) -> Integer:
    """A factor with its levels in a random order.

    > set.seed(2); levels(fct_shuffle(iris$Species))
    """
    factor = factor_of(ctx, f)
    return with_levels(factor, as_character(ctx.apply("sample", levels_of(factor))))


@builtin("lvls_reorder")
def lvls_reorder(ctx: Context, f: Atomic, idx: Integers, ordered: Logical | None = None) -> Integer:
    """A factor with its levels in the order of some positions.

    > levels(lvls_reorder(iris$Species, c(2, 3, 1)))
    """
    factor = factor_of(ctx, f)
    if sorted(idx.tolist()) != list(range(1, len(levels_of(factor)) + 1)):
        raise RError("`idx` must contain one integer for each level of `f`.")
    return _in_order(factor, idx - 1, ordered)
