"""Joining two data frames by their keys. Rows come in the order of the first."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError, did_you_mean, note, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, LazyDots, Strings, Unsupported
from rlite.library.dplyr.rows import chosen_rows
from rlite.library.rlang.quosures import as_name, capture_dots
from rlite.library.tibble.columns import combine_pieces, take
from rlite.library.tibble.groups import shaped_like
from rlite.numerics.arrays import Indices
from rlite.values import NULL, Call, Character, List, Value
from rlite.values.coercion import as_character, as_logical
from rlite.values.frames import height
from rlite.values.indexing import member
from rlite.values.joins import Keys, cross_keys, paired_rows, stacked_keys
from rlite.values.partitions import Partition
from rlite.values.rows import row_keys
from rlite.values.vectors import NA_POSITION

_INEQUALITIES = ("<", "<=", ">", ">=")
NaMatches = Literal["na", "never"]
Relationship = Literal["one-to-one", "one-to-many", "many-to-one", "many-to-many"]


@builtin("join_by")
def join_by(ctx: Context, dots: LazyDots) -> Character:
    """The keys of a join: a name that both tables have, `left == right`, or an inequality.

    `between(left, low, high)` is two inequalities. They filter the pairs that the other keys match.

    > left_join(tibble(id = 1:2), tibble(code = 2, x = "b"), join_by(id == code))
    """
    conditions = []
    for name, quosure in capture_dots(ctx, dots):
        code = quosure.code if isinstance(quosure.code, Call) else Call("==", [quosure.code] * 2)
        operators = (">=", "<=") if code.head == "between" else (code.head,)
        if (
            name
            or not set(operators) <= {"==", *_INEQUALITIES}
            or len(code.args) != len(operators) + 1
        ):
            raise RError(
                f"join_by({quosure.label}) is not supported", "Use ==, <, <=, >, >= or between()."
            )
        left, *right = map(as_name, code.args)
        conditions += [(left, *pair) for pair in zip(right, operators, strict=True)]
    lefts, rights, signs = ([condition[at] for condition in conditions] for at in range(3))
    return Character.of(rights, lefts).with_attr("operators", Character.of(signs))


def _conditions(
    x: List, y: List, by: Character | None
) -> tuple[list[tuple[str, str]], list[tuple[str, str, str]]]:
    """The pairs of columns that must be equal, and the other pairs with their operators."""
    pairs = _key_names(x, y, by)
    given = as_character(by.attrs.get("operators", NULL)).strings() if by else []
    rules = list(zip(pairs, given or ["=="] * len(pairs), strict=True))
    equal = [pair for pair, sign in rules if sign == "=="]
    return equal, [(*pair, sign) for pair, sign in rules if sign != "=="]


def _unequal_rows(
    ctx: Context, x: List, y: List, keys: Keys, rules: list[tuple[str, str, str]]
) -> tuple[Indices, Indices]:
    """Those of the matched pairs of rows that also meet some inequalities."""
    left, right = paired_rows(keys)
    for ours, theirs, sign in rules:
        holds = ctx.apply(sign, take(member(x, ours), left), take(member(y, theirs), right))
        kept = as_logical(holds).is_true()
        left, right = left[kept], right[kept]
    return left, right


def _with_unmatched(left: Indices, right: Indices, rows: int) -> tuple[Indices, Indices]:
    alone = np.setdiff1d(np.arange(rows), left)
    left, right = np.append(left, alone), np.append(right, np.full(len(alone), NA_POSITION))
    order = np.argsort(left, kind="stable")
    return left[order], right[order]


def _key_names(x: List, y: List, by: Character | None) -> list[tuple[str, str]]:
    if by is None:
        common = [name for name in x.name_list() if name in y.name_list()]
        if not common:
            raise RError("`by` must be supplied when `x` and `y` have no common variables.")
        note(f"Joining with `by = join_by({', '.join(common)})`")
        by = Character.of(common)
    pairs = [
        (ours or theirs, theirs) for ours, theirs in zip(by.name_list(), by.strings(), strict=True)
    ]
    for side, frame, names in zip("xy", (x, y), zip(*pairs, strict=True), strict=False):
        for name in names:
            if frame.get(name) is None:
                raise RError(
                    f"Join columns in `{side}` must be present in the data.",
                    f"There is no `{name}`. {did_you_mean(name, frame.name_list())}".strip(),
                )
    return pairs


def _match(
    x: List, y: List, names: list[tuple[str, str]], na_matches: NaMatches
) -> tuple[Keys, dict[str, Value]]:
    """Which rows match, and each key of `x` with that of `y` below it, in their common type."""
    if not names:
        return cross_keys(height(x), height(y)), {}
    left, right = dict(x.pairs()), dict(y.pairs())
    both = {ours: combine_pieces([left[ours], right[theirs]], ours) for ours, theirs in names}
    return stacked_keys(row_keys(both.values()), height(x), na_matches == "na"), both


def _check_relationship(keys: Keys, relationship: Relationship | None) -> None:
    to_many, from_many = (side.match_counts().max(initial=0) > 1 for side in (keys, keys.swapped()))
    if relationship is None:
        if to_many and from_many:
            warn(
                "Detected an unexpected many-to-many relationship between `x` and `y`.",
                'If it is expected, set relationship = "many-to-many".',
            )
    elif to_many and relationship.endswith("one"):
        raise RError("Each row in `x` must match at most 1 row in `y`.")
    elif from_many and relationship.startswith("one"):
        raise RError("Each row in `y` must match at most 1 row in `x`.")


def _one_partner(keys: Keys, multiple: str) -> Keys:
    """Only the first, or the last, right row of each key can be matched."""
    right = keys.right
    wanted = np.append(right.sizes, 0)[right.codes] - 1 if multiple == "last" else 0
    return Keys(
        keys.left, Partition(np.where(right.places == wanted, right.codes, -1), right.count)
    )


@builtin("left_join", snake_case=("na_matches",))
@builtin("inner_join", snake_case=("na_matches",))
@builtin("right_join", snake_case=("na_matches",))
@builtin("full_join", snake_case=("na_matches",))
def mutating_join(
    ctx: Context,
    x: DataFrame,
    y: DataFrame,
    by: Character | None = None,
    copy: Unsupported = None,
    suffix: Strings | None = None,
    keep: bool | None = None,
    na_matches: NaMatches = "na",
    multiple: Literal["all", "any", "first", "last"] = "all",
    unmatched: Unsupported = None,
    relationship: Relationship | None = None,
) -> List:
    """The columns of `y` beside the rows of `x` that have the same keys.

    A left join also keeps the rows of `x` with no match, a right join those of `y`, and a full
    join both. `by = c(a = "b")` matches column `a` of `x` to column `b` of `y`.

    > left_join(tibble(id = 1:3), tibble(id = c(3, 1), score = c(7, 9)), by = "id")
    """
    names, rules = _conditions(x, y, by)
    keys, both = _match(x, y, names, na_matches)
    keeps_left = ctx.generic in ("left_join", "full_join")
    if rules:
        if multiple != "all" or relationship not in (None, "many-to-many"):
            raise RError("rlite lacks `multiple` and `relationship` for a join by inequalities")
        left, right = _unequal_rows(ctx, x, y, keys, rules)
        left, right = _with_unmatched(left, right, height(x)) if keeps_left else (left, right)
    else:
        keys = keys if multiple == "all" else _one_partner(keys, multiple)
        _check_relationship(keys, relationship)
        left, right = paired_rows(keys, keep_unmatched=keeps_left)
    sources = left
    if ctx.generic in ("right_join", "full_join"):
        alone = (
            np.setdiff1d(np.arange(height(y)), right)
            if rules
            else np.flatnonzero(~keys.swapped().matched())
        )
        sources, right = np.append(left, height(x) + alone), np.append(right, alone)
        left = np.append(left, np.full(len(alone), NA_POSITION))
    merged, dropped = ({}, []) if keep else (both, [theirs for _, theirs in names])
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
    return [
        *((name if name in keys else apart(name, suffixes[0], left, right), x) for name, x in ours),
        *((apart(name, suffixes[1], right, left), x) for name, x in theirs),
    ]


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
    by: Character | None = None,
    na_matches: NaMatches = "na",
) -> List:
    """The rows of `x` that have a match in `y`, or for an anti join those that have none.

    > anti_join(tibble(id = 1:3), tibble(id = 2), by = "id")
    """
    names, rules = _conditions(x, y, by)
    keys = _match(x, y, names, na_matches)[0]
    if rules:
        matched = np.isin(np.arange(height(x)), _unequal_rows(ctx, x, y, keys, rules)[0])
    else:
        matched = keys.matched()
    return chosen_rows(x, np.flatnonzero(matched == (ctx.generic == "semi_join")))
