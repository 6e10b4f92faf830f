"""Folding each group's rows into a list column, and unfolding them again."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, LazyDots
from rlite.library.rlang.quosures import capture_dots
from rlite.library.tibble.columns import combine_pieces, make_tibble, repaired, take
from rlite.library.tibble.groups import columns_named, group_names, grouped, groups_by
from rlite.library.tidyselect.selection import select_columns, select_names
from rlite.values import List, Logical, Promise, Value
from rlite.values.frames import height, is_frame
from rlite.values.partitions import Partition


@builtin("nest")
def nest(
    ctx: Context, _data: DataFrame, dots: LazyDots, _by: Promise | None = None, _key: str = "data"
) -> List:
    """A tibble with a row for each group, and that group's other columns as a tibble in `data`.

    `name = columns` says which columns to fold instead.

    > nest(mtcars, .by = cyl)
    """
    everything, arguments = _data.name_list(), capture_dots(ctx, dots)
    outer = select_names(ctx, _data, _by) or ([] if arguments else group_names(_data))
    inner = {name: select_names(ctx, _data, quosure) for name, quosure in arguments if name}
    if unnamed := [pair for pair in arguments if not pair[0]]:
        inner[_key] = [everything[at] for at in select_columns(ctx, _data, unnamed)]
    inner = inner or {_key: [name for name in everything if name not in outer]}
    outer = outer or [name for name in everything if not any(name in own for own in inner.values())]
    rows, keys = groups_by(_data, outer, sort=False)
    columns = keys.pairs()
    for name, own in inner.items():
        table = make_tibble(columns_named(_data, own), height(_data))
        columns.append((name, List([take(table, members) for members in rows.members])))
    return _regrouped(_data, columns, rows.count)


def _regrouped(model: List, columns: list[tuple[str, Value]], rows: int) -> List:
    names = repaired([name for name, _ in columns])
    return grouped(make_tibble(columns, rows), [key for key in group_names(model) if key in names])


def unnested(
    data: List, chosen: Sequence[int], keep_empty: bool = False, separator: str | None = None
) -> List:
    lists = {
        at: [Logical.missing(1) if keep_empty and not height(x) else x for x in column.items]
        for at in chosen
        if isinstance(column := data.at(at), List) and not is_frame(column)
    }
    counts = {at: np.array(list(map(height, items)), dtype=np.intp) for at, items in lists.items()}
    sizes = np.ones(height(data), dtype=np.intp)
    for own in counts.values():
        if np.any((own != 1) & (sizes != 1) & (own != sizes)):
            raise RError("Can't unnest columns whose elements have different sizes.")
        sizes = np.where(sizes == 1, own, sizes)
    rows = Partition.of_sizes(sizes)
    columns: list[tuple[str, Value]] = []
    for at, (name, column) in enumerate(data.pairs()):
        positions = rows.codes
        if at in lists:
            column = combine_pieces([Logical.of(()), *lists[at]], name)
            starts = np.cumsum(counts[at]) - counts[at]
            positions = starts[rows.codes] + rows.places * (counts[at] != 1)[rows.codes]
        part = take(column, positions)
        if at in chosen and is_frame(part):
            prefix = "" if separator is None else name + separator
            columns += [(prefix + own, inner) for own, inner in part.pairs()]
        else:
            columns.append((name, part))
    return _regrouped(data, columns, len(rows.codes))


@builtin("unnest", snake_case=("keep_empty", "names_sep"))
def unnest(
    ctx: Context,
    data: DataFrame,
    cols: Promise,
    *,
    keep_empty: bool = False,
    names_sep: str | None = None,
) -> List:
    """A tibble with a row for each element, or row, of what some list columns hold.

    > unnest(tibble(id = 1:2, x = list(1:2, 3L)), x)
    """
    chosen = list(map(data.name_list().index, select_names(ctx, data, cols)))
    return unnested(data, chosen, keep_empty, names_sep)
