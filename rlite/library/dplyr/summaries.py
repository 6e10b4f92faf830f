"""The verbs that reduce each group to a row, or to a few."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Literal

import numpy as np

from rlite.errors import RError, note
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, LazyDots, Unsupported
from rlite.library.dplyr.across import computed
from rlite.library.dplyr.columns import with_columns
from rlite.library.dplyr.grouping import by_rows, grouped_by
from rlite.library.dplyr.masks import DataMask, mask_for
from rlite.library.dplyr.rows import chosen_rows
from rlite.library.rlang.quosures import Quosure, capture, capture_dots
from rlite.library.tibble.columns import TIBBLE, spliced, take
from rlite.library.tibble.groups import group_names, grouped, keeps_empty_groups, shaped_like
from rlite.values import NULL, Call, List, Logical, Promise, Value
from rlite.values.conversion import from_array
from rlite.values.frames import height, make_frame
from rlite.values.ordering import order_by
from rlite.values.partitions import Partition
from rlite.values.rows import row_keys

Regrouping = Literal["drop_last", "drop", "keep", "rowwise"]


def _summaries(
    frame: List, mask: DataMask, arguments: Sequence[tuple[str, Quosure]], one_row: bool
) -> List:
    """The keys of the groups beside the value of each argument, with no grouping."""
    results: dict[str, tuple[Value, Partition]] = {}
    # Lazily, since each argument may use the results of those before it.
    parts = chain.from_iterable(
        computed(mask, *argument, mask.for_groups) for argument in arguments
    )
    for name, label, (value, rows) in parts:
        if value is NULL:
            continue
        if one_row and len(odd := rows.sizes[rows.sizes != 1]):
            raise RError(
                f"`{label}` must be size 1, not {odd[0]}.",
                "To return more or less than 1 row per group, use `reframe()`.",
            )
        for own, column in spliced(name, label, value):
            mask.assign(own, column, rows)
            results[own] = column, rows
    sizes = np.ones(mask.groups.rows.count, dtype=np.intp)
    for name, (_, rows) in results.items():
        if np.any((rows.sizes != 1) & (sizes != 1) & (rows.sizes != sizes)):
            raise RError(f"`{name}` must be the size of the results before it, or size 1.")
        sizes = np.where(sizes == 1, rows.sizes, sizes)
    final = Partition.of_sizes(sizes)
    columns = {name: take(key, final.codes) for name, key in mask.groups.keys.pairs()}
    for name, (column, rows) in results.items():
        steps = final.places * (rows.sizes != 1)[final.codes]
        columns[name] = column if one_row else take(column, rows.starts[final.codes] + steps)
    table = make_frame(columns, len(final.codes))
    return table.with_class(*TIBBLE) if frame.inherits("tbl_df") else table


def summarised(
    ctx: Context,
    frame: List,
    arguments: Sequence[tuple[str, Quosure]],
    by: Promise | None = None,
    regrouping: Regrouping | None = None,
) -> List:
    table = _summaries(frame, mask_for(ctx, frame, by), arguments, one_row=True)
    keys = group_names(frame)
    if regrouping == "rowwise":
        return by_rows(table, keys)
    regrouping = regrouping or ("keep" if frame.inherits("rowwise_df") else "drop_last")
    keys = {"drop_last": keys[:-1], "drop": [], "keep": keys}[regrouping]
    return grouped(table, keys, keeps_empty_groups(frame)) if keys else table


@builtin("summarise")
@builtin("summarize")
def summarise(
    ctx: Context,
    _data: DataFrame,
    dots: LazyDots,
    _by: Promise | None = None,
    _groups: Regrouping | None = None,
) -> List:
    """One row for each group, with the summaries given. The last grouping column is let go.

    > iris %>% group_by(Species) %>% summarise(mean = mean(Petal.Length), n = n())
    """
    result = summarised(ctx, _data, capture_dots(ctx, dots), _by, _groups)
    if _groups is None and (keys := group_names(result)):
        note(f"The result is still grouped by {', '.join(keys)}; `.groups` can change that.")
    return result


@builtin("reframe")
def reframe(ctx: Context, _data: DataFrame, dots: LazyDots, _by: Promise | None = None) -> List:
    """As `summarise`, with any number of rows for each group. The result has no groups.

    > reframe(mtcars, mpg = range(mpg), .by = am)
    """
    return _summaries(_data, mask_for(ctx, _data, _by), capture_dots(ctx, dots), one_row=False)


def _tallies(ctx: Context, mask: DataMask, weight: Promise | None) -> Value:
    quosure = Quosure(NULL, ctx.env) if weight is None else capture(ctx, weight)
    if quosure.code is NULL:
        return from_array(mask.groups.rows.sizes)
    total = Call("sum", [quosure.code, Logical.of(True)], ["", "na.rm"])
    return mask.for_groups("wt", Quosure(total, quosure.env))[0]


def _count_name(given: str | None, taken: Sequence[str]) -> str:
    name = given or "n"
    while given is None and name in taken:
        name += "n"
    if given is None and name != "n":
        note(f"Storing counts in `{name}`, as `n` already present in input")
    return name


def _with_counts(frame: List, name: str, counts: Value, sort: bool) -> List:
    counted = with_columns(frame, {**dict(frame.pairs()), name: counts}.items())
    return chosen_rows(counted, order_by(row_keys([counts]), True)) if sort else counted


@builtin("tally")
def tally(
    ctx: Context,
    x: DataFrame,
    wt: Promise | None = None,
    sort: bool = False,
    name: str | None = None,
) -> List:
    """The number of rows in each group, or the sum of `wt`.

    > tally(group_by(iris, Species))
    """
    mask = mask_for(ctx, x)
    keys = mask.groups.keys
    table = _with_counts(keys, _count_name(name, mask.key_names), _tallies(ctx, mask, wt), sort)
    if not x.inherits("tbl_df"):
        return table.with_class("data.frame")
    return grouped(table, mask.key_names[:-1], keeps_empty_groups(x))


@builtin("count")
def count(
    ctx: Context,
    x: DataFrame,
    dots: LazyDots,
    wt: Promise | None = None,
    sort: bool = False,
    name: str | None = None,
    _drop: bool | None = None,
) -> List:
    """The number of rows, or the sum of `wt`, for each combination of some columns.

    > count(mtcars, cyl, am, sort = TRUE)
    """
    table = tally(ctx, grouped_by(ctx, x, capture_dots(ctx, dots), True, _drop), wt, sort, name)
    return shaped_like(x, table.pairs(), height(table))


@builtin("add_count")
@builtin("add_tally")
def add_count(
    ctx: Context,
    x: DataFrame,
    dots: LazyDots,
    wt: Promise | None = None,
    sort: bool = False,
    name: str | None = None,
    _drop: Unsupported = None,
) -> List:
    """A data frame with each row's count, as `count` finds it, in a new column.

    > head(add_count(warpbreaks, wool), 2)
    """
    frame = grouped_by(ctx, x, capture_dots(ctx, dots), add=True)
    mask = mask_for(ctx, frame)
    counts = take(_tallies(ctx, mask, wt), mask.groups.rows.codes)
    return _with_counts(
        shaped_like(x, frame.pairs(), height(x)), _count_name(name, frame.name_list()), counts, sort
    )
