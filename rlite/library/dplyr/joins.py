"""Joining two data frames by their keys. Rows come in the order of the first."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, Strings
from rlite.library.dplyr.join_conditions import Condition, conditions_of
from rlite.library.dplyr.rows import chosen_rows, sortable
from rlite.library.tibble.columns import combine_pieces, take
from rlite.library.tibble.groups import shaped_like
from rlite.numerics.arrays import Indices
from rlite.values import Character, List, Value
from rlite.values.coercion import as_logical
from rlite.values.frames import height
from rlite.values.indexing import member
from rlite.values.joins import Keys, cross_keys, paired_rows, stacked_keys
from rlite.values.partitions import Partition, key_ranks
from rlite.values.rows import row_keys
from rlite.values.vectors import NA_POSITION

NaMatches = Literal["na", "never"]
Relationship = Literal["one-to-one", "one-to-many", "many-to-one", "many-to-many"]


def _match(
    x: List, y: List, conditions: list[Condition], na_matches: NaMatches
) -> tuple[Keys, dict[str, Value]]:
    """Which rows have equal keys, and each key of `x` with that of `y` below it, in one type."""
    equal = [one for one in conditions if one.sign == "=="]
    if not equal:
        return cross_keys(height(x), height(y)), {}
    left, right = dict(x.pairs()), dict(y.pairs())
    both = [combine_pieces([left[one.ours], right[one.theirs]], one.ours) for one in equal]
    keys = stacked_keys(row_keys(both), height(x), na_matches == "na")
    return keys, {one.ours: column for one, column in zip(equal, both, strict=True)}


def _matched_rows(
    ctx: Context, x: List, y: List, keys: Keys, conditions: list[Condition]
) -> tuple[Indices, Indices]:
    """Those of the pairs of rows with equal keys that also meet the inequalities."""
    left, right = paired_rows(keys)
    for ours, theirs, sign, _ in conditions:
        if sign != "==":
            both = combine_pieces([member(x, ours), member(y, theirs)], ours)
            both = sortable(both) if isinstance(both, Character) else both
            holds = ctx.apply(sign, take(both, left), take(both, height(x) + right))
            kept = as_logical(holds).is_true()
            left, right = left[kept], right[kept]
    for _, theirs, sign, is_rolling in conditions:
        if is_rolling:
            ranks = key_ranks(row_keys([member(y, theirs)])[0], code_points=True)
            distance = ranks[right].astype(float) * (1 if "<" in sign else -1)
            least = np.full(height(x), np.inf)
            np.minimum.at(least, left, distance)
            left, right = left[distance == least[left]], right[distance == least[left]]
    return left, right


def _with_unmatched(left: Indices, right: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """The pairs, among which each left row with no match has a partner past the end."""
    if counts.all():
        return left, right
    repeats = np.maximum(counts, 1)
    partners = np.full(int(repeats.sum()), NA_POSITION)
    partners[(counts > 0).repeat(repeats)] = right
    return np.arange(len(counts)).repeat(repeats), partners


def _check_relationship(ours: Indices, theirs: Indices, relationship: Relationship | None) -> None:
    """`ours` and `theirs` count the matches of each row."""
    if relationship is None:
        if ours.max(initial=0) > 1 and theirs.max(initial=0) > 1:
            warn(
                "Detected an unexpected many-to-many relationship between `x` and `y`.",
                'If it is expected, set relationship = "many-to-many".',
            )
    elif ours.max(initial=0) > 1 and relationship.endswith("one"):
        raise RError("Each row in `x` must match at most 1 row in `y`.")
    elif theirs.max(initial=0) > 1 and relationship.startswith("one"):
        raise RError("Each row in `y` must match at most 1 row in `x`.")


def _check_none_dropped(join: str, ours: Indices, theirs: Indices, unmatched: list[str]) -> None:
    if set(unmatched) - {"drop", "error"} or len(unmatched) not in (1, 1 + (join == "inner")):
        raise RError('`unmatched` must be "drop" or "error", or for an inner join one of each.')
    if unmatched[0] == "error" and join in ("inner", "right") and not ours.all():
        raise RError(
            "Each row of `x` must have a match in `y`.", f"Row {ours.argmin() + 1} has none."
        )
    if unmatched[-1] == "error" and join in ("inner", "left") and not theirs.all():
        raise RError(
            "Each row of `y` must be matched by `x`.", f"Row {theirs.argmin() + 1} is not."
        )


@builtin("left_join", snake_case=("na_matches",))
@builtin("inner_join", snake_case=("na_matches",))
@builtin("right_join", snake_case=("na_matches",))
@builtin("full_join", snake_case=("na_matches",))
def mutating_join(
    ctx: Context,
    x: DataFrame,
    y: DataFrame,
    by: Value | None = None,
    copy: bool = False,
    suffix: Strings | None = None,
    keep: bool | None = None,
    na_matches: NaMatches = "na",
    multiple: Literal["all", "any", "first", "last"] = "all",
    unmatched: Strings | None = None,
    relationship: Relationship | None = None,
) -> List:
    """The columns of `y` beside the rows of `x` that have the same keys.

    A left join also keeps the rows of `x` with no match, a right join those of `y`, and a full
    join both. `by = c(a = "b")` matches column `a` of `x` to column `b` of `y`. `copy` changes
    nothing, since both tables are in memory.

    > left_join(tibble(id = 1:3), tibble(id = c(3, 1), score = c(7, 9)), by = "id")
    """
    join, conditions = ctx.generic.removesuffix("_join"), conditions_of(x, y, by)
    is_equality = all(one.sign == "==" for one in conditions)
    if keep is False and not is_equality:
        raise RError("Can't set `keep = FALSE` when using an inequality, rolling, or overlap join.")
    keys, both = _match(x, y, conditions, na_matches)
    left, right = _matched_rows(ctx, x, y, keys, conditions)
    if multiple != "all":
        steps = np.diff(left, append=-1) if multiple == "last" else np.diff(left, prepend=-1)
        left, right = left[steps != 0], right[steps != 0]
    counts = np.bincount(left, minlength=height(x)), np.bincount(right, minlength=height(y))
    if relationship or (is_equality and conditions):
        _check_relationship(*counts, relationship)
    _check_none_dropped(join, *counts, unmatched or ["drop"])
    if join in ("left", "full"):
        left, right = _with_unmatched(left, right, counts[0])
    sources = left
    if join in ("right", "full"):
        alone = np.flatnonzero(counts[1] == 0)
        sources, right = np.append(left, height(x) + alone), np.append(right, alone)
        left = np.append(left, np.full(len(alone), NA_POSITION))
    merged = {} if keep else both
    dropped = [one.theirs for one in conditions if one.sign == "==" and not keep]
    ours = [
        (name, take(merged[name], sources) if name in merged else take(column, left))
        for name, column in x.pairs()
    ]
    theirs = [(name, take(column, right)) for name, column in y.pairs() if name not in dropped]
    return shaped_like(x, _suffixed(ours, theirs, list(merged), suffix), len(left))


def _suffixed(
    ours: list[tuple[str, Value]],
    theirs: list[tuple[str, Value]],
    keys: list[str],
    suffixes: list[str] | None,
) -> list[tuple[str, Value]]:
    suffixes = [".x", ".y"] if suffixes is None else suffixes
    if len(suffixes) != 2:
        raise RError("`suffix` must be a character vector of length 2.")

    def apart(name: str, suffix: str, own: dict[str, Value], others: dict[str, Value]) -> str:
        new = name
        while suffix and (new in others or (new != name and new in own)):
            new += suffix
        return new

    left, right = dict(ours), dict(theirs)
    # With no suffix to tell them apart, the column of `y` takes the place of that of `x`.
    columns = {
        name if name in keys else apart(name, suffixes[0], left, right): x for name, x in ours
    }
    columns |= {apart(name, suffixes[1], right, left): x for name, x in theirs}
    return list(columns.items())


@builtin("cross_join")
def cross_join(x: DataFrame, y: DataFrame, suffix: Strings | None = None) -> List:
    """Each row of `x` beside each row of `y`.

    > cross_join(tibble(a = 1:2), tibble(b = c("u", "v")))
    """
    rows = paired_rows(cross_keys(height(x), height(y)))
    ours, theirs = (
        [(n, take(c, at)) for n, c in t.pairs()] for t, at in zip((x, y), rows, strict=True)
    )
    return shaped_like(x, _suffixed(ours, theirs, [], suffix), len(rows[0]))


@builtin("semi_join", snake_case=("na_matches",))
@builtin("anti_join", snake_case=("na_matches",))
def filtering_join(
    ctx: Context,
    x: DataFrame,
    y: DataFrame,
    by: Value | None = None,
    copy: bool = False,
    na_matches: NaMatches = "na",
) -> List:
    """The rows of `x` that have a match in `y`, or for an anti join those that have none.

    > anti_join(tibble(id = 1:3), tibble(id = 2), by = "id")
    """
    conditions = conditions_of(x, y, by)
    keys = _match(x, y, conditions, na_matches)[0]
    if all(one.sign == "==" for one in conditions):
        matched = keys.matched()
    else:
        matched = np.isin(np.arange(height(x)), _matched_rows(ctx, x, y, keys, conditions)[0])
    return chosen_rows(x, np.flatnonzero(matched == (ctx.generic == "semi_join")))


@builtin("nest_join", snake_case=("na_matches",))
def nest_join(
    ctx: Context,
    x: DataFrame,
    y: DataFrame,
    by: Value | None = None,
    *,
    keep: bool = False,
    name: str | None = None,
    na_matches: NaMatches = "na",
) -> List:
    """`x` with a list column that holds, for each row, the rows of `y` that it matches.

    > scores <- tibble(id = c(1, 1), score = 7:8); nest_join(tibble(id = 1:2), scores, "id")
    """
    conditions = conditions_of(x, y, by)
    left, right = _matched_rows(ctx, x, y, _match(x, y, conditions, na_matches)[0], conditions)
    dropped = [one.theirs for one in conditions if one.sign == "==" and not keep]
    table = shaped_like(y, [pair for pair in y.pairs() if pair[0] not in dropped], height(y))
    parts = [take(table, right[pairs]) for pairs in Partition(left, height(x)).members]
    return shaped_like(x, [*x.pairs(), (name or ctx.label("y"), List(parts))], height(x))
