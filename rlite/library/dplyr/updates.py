"""Changing the rows of one data frame by those of another that have the same keys."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError, note
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, Strings
from rlite.library.dplyr.recoding import first_case
from rlite.library.stats.data.missing import incomplete_rows
from rlite.library.tibble.columns import cast_like, combine_pieces, stack_frames, take
from rlite.library.tibble.groups import shaped_like
from rlite.numerics.arrays import Mask
from rlite.values import List
from rlite.values.frames import height, make_frame
from rlite.values.indexing import member
from rlite.values.joins import Keys, paired_rows, stacked_keys
from rlite.values.rows import row_keys

Strictness = Literal["error", "ignore"]


def _check_columns(x: List, y: List) -> None:
    if stray := [name for name in y.name_list() if name not in x.name_list()]:
        raise RError("All columns in `y` must exist in `x`.", f"`{stray[0]}` does not.")


def _keys(x: List, y: List, by: list[str] | None) -> Keys:
    names = by or y.name_list()[:1]
    if not names or set(names) - (set(x.name_list()) & set(y.name_list())):
        raise RError("All columns specified through `by` must exist in `x` and `y`.")
    if not by:
        note(f'Matching, by = "{names[0]}"')
    both = [combine_pieces([member(x, name), member(y, name)], name) for name in names]
    return stacked_keys(row_keys(both), height(x))


def _appended(x: List, y: List, kept: Mask) -> List:
    _check_columns(x, y)
    rows = np.flatnonzero(kept)
    added = {name: cast_like(take(column, rows), member(x, name)) for name, column in y.pairs()}
    both = stack_frames([x, make_frame(added, len(rows))])
    return shaped_like(x, both.pairs(), height(both))


@builtin("rows_append")
def rows_append(x: DataFrame, y: DataFrame) -> List:
    """`x` with the rows of `y` below it. They may lack columns, but cannot add any.

    > rows_append(tibble(id = 1, x = "a"), tibble(id = 2))
    """
    return _appended(x, y, np.ones(height(y), dtype=bool))


@builtin("rows_insert")
def rows_insert(
    x: DataFrame, y: DataFrame, by: Strings | None = None, *, conflict: Strictness = "error"
) -> List:
    """`x` with those rows of `y` whose keys are new. The key is by default the first column.

    > rows_insert(tibble(id = 1, x = "a"), tibble(id = 2, x = "b"), "id")
    """
    known = _keys(x, y, by).swapped().matched()
    if known.any() and conflict == "error":
        raise RError("`y` can't contain keys that already exist in `x`.")
    return _appended(x, y, ~known)


@builtin("rows_update")
@builtin("rows_patch")
@builtin("rows_upsert")
@builtin("rows_delete")
def rows_update(
    ctx: Context,
    x: DataFrame,
    y: DataFrame,
    by: Strings | None = None,
    *,
    unmatched: Strictness = "error",
) -> List:
    """`x` with the values of `y` in the rows that have its keys.

    A patch fills only missing values, an upsert adds the rows with new keys, and a delete drops.

    > rows_patch(tibble(id = 1:2, x = c(NA, 5)), tibble(id = 1:2, x = 0), "id")
    """
    keys, action = _keys(x, y, by), ctx.generic.removeprefix("rows_")
    new = ~keys.swapped().matched()
    if new.any() and unmatched == "error" and action != "upsert":
        raise RError("`y` must contain keys that already exist in `x`.")
    if action == "delete":
        rows = np.flatnonzero(~keys.matched())
        return shaped_like(x, [(name, take(column, rows)) for name, column in x.pairs()], len(rows))
    _check_columns(x, y)
    if keys.right.sizes.max(initial=0) > 1:
        raise RError("`y` key values must be unique.")
    partners, columns = paired_rows(keys, keep_unmatched=True)[1], dict(x.pairs())
    for name, column in y.pairs():
        old = columns[name]
        changed = keys.matched() & (incomplete_rows(old) if action == "patch" else True)
        columns[name] = first_case(
            [(changed, take(cast_like(column, old), partners))], old, height(x)
        )
    return _appended(shaped_like(x, columns.items(), height(x)), y, new & (action == "upsert"))
