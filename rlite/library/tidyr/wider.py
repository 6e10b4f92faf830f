"""Making a table wider: a column of names and one of values become several columns."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame
from rlite.library.base.frames.splitting import apply_to_groups, pieces_of
from rlite.library.base.text.text_arguments import as_text
from rlite.library.rlang.functions import as_function
from rlite.library.rlang.quosures import Quosure, name_from
from rlite.library.tibble.columns import (
    NameRepair,
    cast_like,
    combine_pieces,
    make_tibble,
    recycled,
    stack_frames,
    take,
)
from rlite.library.tibble.groups import (
    Groups,
    columns_named,
    grouped_like,
    groups_by,
    shaped_like,
    without_spec,
)
from rlite.library.tidyr.missing import grid_of, sorted_distinct
from rlite.library.tidyselect.selection import select_name, select_names
from rlite.numerics.arrays import Indices
from rlite.values import List, Promise, Symbol, Value
from rlite.values.coercion import as_character
from rlite.values.conversion import from_array
from rlite.values.frames import height
from rlite.values.partitions import Partition, by_appearance, by_sorted_keys, cell_rows
from rlite.values.rows import equal_rows, row_keys
from rlite.values.stacking import stack_columns


def _filled(values: Value, sources: Indices, fill: Value | None) -> list[Value]:
    """A column for each line of `sources`, with NA or `fill` in the cells that have no value."""
    if fill is not None:
        sources = np.minimum(sources, height(values))
        values = combine_pieces([values, cast_like(recycled(fill, 1, "fill"), values)], "fill")
    return [take(values, rows) for rows in sources]


def _spread_out(
    ctx: Context,
    name: str,
    values: Value,
    rows: Groups,
    columns: Groups,
    function: Value | None,
    fill: Value | None,
) -> list[Value]:
    """The columns for one variable. Values that share a cell are summarised, or else listed."""
    sources = cell_rows(rows.rows, columns.rows)
    has_repeats = np.count_nonzero(sources < height(values)) < height(values)
    if function is None and not has_repeats:
        return _filled(values, sources, fill)
    cells = by_appearance([from_array(rows.rows.codes), from_array(columns.rows.codes)])
    if function is None:
        warn(
            f"Values from `{name}` are not uniquely identified; output will contain list-cols.",
            "Give `values_fn` a function such as mean, or add a column that tells the rows apart.",
        )
        summaries: Value = List(pieces_of(values, cells))
    else:
        summaries = apply_to_groups(ctx, as_function(ctx, function), values, cells)
        if isinstance(summaries, List):
            summaries = combine_pieces([recycled(x, 1, "values_fn") for x in summaries.items], name)
    once = [Partition(side.rows.codes[cells.first], side.rows.count) for side in (rows, columns)]
    return _filled(summaries, cell_rows(*once), fill)


def _own(option: Value | None, name: str) -> Value | None:
    """An option that is given once, or in a list with an element for each column."""
    return option.get(name) if isinstance(option, List) and option.names else option


_WIDER_ARGUMENTS = (
    *("id_cols", "names_from", "names_prefix", "names_sep", "names_glue", "names_sort"),
    *("names_vary", "values_from", "values_fill", "values_fn"),
    *("id_expand", "names_expand", "names_repair", "unused_fn"),
)


@builtin("pivot_wider", snake_case=_WIDER_ARGUMENTS)
def pivot_wider(
    ctx: Context,
    data: DataFrame,
    id_cols: Promise | None = None,
    *,
    id_expand: bool = False,
    names_from: Promise | None = None,
    names_prefix: str = "",
    names_sep: str = "_",
    names_glue: str | None = None,
    names_sort: bool = False,
    names_vary: Literal["fastest", "slowest"] = "fastest",
    names_expand: bool = False,
    names_repair: NameRepair = "check_unique",
    values_from: Promise | None = None,
    values_fill: Value | None = None,
    values_fn: Value | None = None,
    unused_fn: Value | None = None,
) -> List:
    """A tibble with a column for each value of `names_from`, filled from `values_from`.

    > pivot_wider(warpbreaks, names_from = wool, values_from = breaks, values_fn = mean)
    """
    keys = select_names(ctx, data, names_from or Quosure(Symbol("name"), ctx.env))
    measures = select_names(ctx, data, values_from or Quosure(Symbol("value"), ctx.env))
    if not keys or not measures:
        raise RError("`names_from` and `values_from` must each select at least one column.")
    others = make_tibble([pair for pair in data.pairs() if pair[0] not in keys + measures])
    ids = others.name_list() if id_cols is None else select_names(ctx, others, id_cols)
    rows, columns = groups_by(data, ids, sort=False), groups_by(data, keys, names_sort)
    rows = _expanded(rows) if id_expand else rows
    columns = _expanded(columns) if names_expand else columns
    parts = list(zip(*(as_text(ctx, key).strings() for key in columns.keys.items), strict=True))
    wide = []
    for measure, values in columns_named(data, measures):
        options = _own(values_fn, measure), _own(values_fill, measure)
        spread = _spread_out(ctx, measure, values, rows, columns, *options)
        names = [names_prefix + names_sep.join(own) for own in parts]
        if names_glue is not None:
            fields = (dict(zip(keys, own, strict=True)) | {".value": measure} for own in parts)
            names = [name_from(ctx, names_glue, own) for own in fields]
        elif len(measures) > 1:
            names = [f"{measure}{names_sep}{name}" for name in names]
        wide.append(list(zip(names, spread, strict=True)))
    blocks = wide if names_vary == "fastest" else zip(*wide, strict=True)
    table = [*rows.keys.pairs(), *(column for block in blocks for column in block)]
    for name, values in others.pairs():
        if name not in ids and (function := _own(unused_fn, name)):
            whole = groups_by(data, [], sort=False)
            table.append((name, _spread_out(ctx, name, values, rows, whole, function, None)[0]))
    return grouped_like(data, table, rows.rows.count, names_repair)


def _expanded(groups: Groups) -> Groups:
    """The same rows, among sorted groups for every combination of the keys' values."""
    if not len(groups.keys):
        return groups
    every = grid_of([(name, sorted_distinct(key)) for name, key in groups.keys.pairs()])
    numbers = equal_rows(stack_frames([every, groups.keys])).codes[height(every) :]
    return Groups(Partition(numbers[groups.rows.codes], height(every)), every)


def _collated(keys: list[tuple[str, Value]], size: int, drop: bool) -> Groups:
    rows = by_sorted_keys(row_keys(x for _, x in keys)) if keys else Partition.whole(size)
    groups = Groups(rows, make_tibble([(n, take(x, rows.first)) for n, x in keys], rows.count))
    return groups if drop else _expanded(groups)


@builtin("spread")
def spread(
    ctx: Context,
    data: DataFrame,
    key: Promise,
    value: Promise,
    fill: Value | None = None,
    convert: bool = False,
    drop: bool = True,
    sep: str | None = None,
) -> List:
    """A column for each value of `key`, filled from `value`. Rows and columns are sorted.

    > spread(data.frame(id = c(1, 1, 2), k = c("a", "b", "a"), v = 1:3), k, v, fill = 0)
    """
    key_name, value_name = select_name(ctx, data, key), select_name(ctx, data, value)
    (_, keys), (_, values) = columns_named(data, [key_name, value_name])
    ids = [pair for pair in data.pairs() if pair[0] not in (key_name, value_name)]
    (rows, id_table), (columns, key_table) = (
        _collated(own, height(data), drop) for own in (ids, [(key_name, keys)])
    )
    sources = cell_rows(rows, columns)
    if np.count_nonzero(sources < height(data)) < height(data):
        raise RError("Each row of output must be identified by a unique combination of keys.")
    if fill is not None:
        sources[np.isin(sources, np.flatnonzero(row_keys([values])[0].is_na()))] = height(data)
        values = stack_columns([values, recycled(fill, 1, "fill")])
        sources = np.minimum(sources, height(data))
    wide = _filled(values, sources, None)
    if convert:
        wide = [ctx.apply("type.convert", ctx.apply("as.character", x), as_is=True) for x in wide]
    labels = as_character(ctx.apply("as.character", key_table.at(0))).strings("<NA>")
    names = labels if sep is None else [f"{key_name}{sep}{label}" for label in labels]
    table = [*id_table.pairs(), *zip(names, wide, strict=True)]
    return shaped_like(without_spec(data), table, rows.count)
