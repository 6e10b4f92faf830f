"""Folding each group's rows into a list column, and unfolding them again."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import (
    NO_LAZY_DOTS,
    Context,
    DataFrame,
    Dots,
    LazyDots,
    Unsupported,
)
from rlite.library.dplyr.masks import ungrouped_mask
from rlite.library.purrr.lists import pluck, simplified
from rlite.library.rlang.quosures import as_name, capture, capture_dots
from rlite.library.tibble.columns import (
    NameRepair,
    combine_pieces,
    list_of,
    make_tibble,
    repaired,
    take,
)
from rlite.library.tibble.groups import (
    columns_named,
    group_names,
    grouped_like,
    groups_by,
    shaped_like,
    tibbles_of,
)
from rlite.library.tidyselect.selection import (
    select_columns,
    select_name,
    select_names,
    select_positions,
)
from rlite.values import (
    NULL,
    Character,
    Integer,
    List,
    Logical,
    Promise,
    Value,
    check_length,
)
from rlite.values.coercion import as_list, doubles
from rlite.values.frame_indexing import take_columns
from rlite.values.frames import height, is_frame
from rlite.values.indexing import select
from rlite.values.partitions import Partition


@builtin("nest", snake_case=("_names_sep",))
def nest(
    ctx: Context,
    _data: DataFrame,
    dots: LazyDots,
    _by: Promise | None = None,
    _key: str = "data",
    _names_sep: str | None = None,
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
        if _names_sep is not None:
            table = table.with_names([label.removeprefix(name + _names_sep) for label in own])
        columns.append((name, List(tibbles_of(table, rows))))
    return grouped_like(_data, columns, rows.count)


def unnested(
    data: List,
    chosen: Sequence[int],
    keep_empty: bool = False,
    separator: str | None = None,
    repair: NameRepair = "check_unique",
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
    return grouped_like(data, columns, len(rows.codes), repair)


@builtin("unnest", snake_case=("keep_empty", "names_sep", "names_repair"))
def unnest(
    ctx: Context,
    data: DataFrame,
    cols: Promise | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
    keep_empty: bool = False,
    names_sep: str | None = None,
    names_repair: NameRepair = "check_unique",
    _drop: Unsupported = None,
) -> List:
    """A tibble with a row for each element, or row, of what some list columns hold.

    > unnest(tibble(id = 1:2, x = list(1:2, 3L)), x)
    """
    if any(dots.names):
        raise RError(f"unnest() has no argument `{next(filter(None, dots.names))}`")
    if cols is None:
        warn("`cols` is now required when using `unnest()`.", "Every list column is unnested.")
        chosen = [at for at, column in enumerate(data.items) if isinstance(column, List)]
    else:
        chosen = list(
            select_columns(ctx, data, [("", capture(ctx, cols)), *capture_dots(ctx, dots)])
        )
    return unnested(data, chosen, keep_empty, names_sep, names_repair)


@builtin("unpack", snake_case=("names_sep", "names_repair"))
def unpack(
    ctx: Context,
    data: DataFrame,
    cols: Promise,
    *,
    names_sep: str | None = None,
    names_repair: NameRepair = "check_unique",
) -> List:
    """A tibble in which some columns that are data frames give way to their own columns.

    > unpack(tibble(range = tibble(low = 1, high = 2)), range)
    """
    chosen = [at for at in select_positions(ctx, data, cols) if is_frame(data.at(at))]
    return unnested(data, chosen, False, names_sep, names_repair)


@builtin("unchop", snake_case=("keep_empty",))
def unchop(ctx: Context, data: DataFrame, cols: Promise, *, keep_empty: bool = False) -> List:
    """A row for each element in some list columns of vectors, which undoes `chop`.

    > unchop(tibble(id = 1, x = list(1:2)), x)
    """
    chosen = select_positions(ctx, data, cols)
    if any(is_frame(item) for at in chosen for item in as_list(data.at(at)).items):
        raise RError("rlite's unchop() takes no lists of data frames", "Use unnest().")
    long = unnested(data, chosen, keep_empty)
    return shaped_like(data, long.pairs(), height(long))


@builtin("chop")
def chop(ctx: Context, data: DataFrame, cols: Promise) -> List:
    """A row for each combination of the other columns, with some as lists of their values.

    > chop(warpbreaks[1:2], breaks)
    """
    inner = select_names(ctx, data, cols)
    rows, keys = groups_by(data, [n for n in data.name_list() if n not in inner], sort=False)
    lists = [
        (name, list_of([take(column, own) for own in rows.members], column))
        for name, column in columns_named(data, inner)
    ]
    return shaped_like(data, [*keys.pairs(), *lists], rows.count)


@builtin("unnest_longer", snake_case=("values_to", "indices_to", "indices_include", "keep_empty"))
def unnest_longer(
    ctx: Context,
    data: DataFrame,
    col: Promise,
    values_to: str = "{col}",
    indices_to: str = "{col}_id",
    indices_include: bool | None = None,
    keep_empty: bool = False,
) -> List:
    """A tibble with a row for each element in some list columns. Their names go in a column too.

    > unnest_longer(tibble(x = list(c(a = 1, b = 2))), x)
    """
    chosen = select_positions(ctx, data, col)
    columns: list[tuple[str, Value]] = []
    lists: list[int] = []
    for at, (name, column) in enumerate(data.pairs()):
        if at not in chosen:
            columns.append((name, column))
            continue
        items = as_list(column).items
        is_named = any(x.names and not is_frame(x) for x in items)
        values = [
            _simplified(x.items) if isinstance(x, List) and not x.classes else x for x in items
        ]
        made: dict[str, list[Value]] = {}
        if (is_named or ctx.supplied("indices_to")) if indices_include is None else indices_include:
            made[indices_to] = [
                Character.of(x.name_list()) if is_named else Integer.of(np.arange(1, height(x) + 1))
                for x in items
            ]
        made[values_to] = [x if is_frame(x) else x.with_attr("names", None) for x in values]
        lists += range(len(columns), len(columns) + len(made))
        columns += [(pattern.replace("{col}", name), List(own)) for pattern, own in made.items()]
    return unnested(shaped_like(data, columns, height(data)), lists, keep_empty)


@builtin("unnest_wider", snake_case=("names_sep",))
def unnest_wider(ctx: Context, data: DataFrame, col: Promise, names_sep: str | None = None) -> List:
    """A tibble with a column for each name among the elements in a list column.

    > unnest_wider(tibble(x = list(c(a = 1, b = 2), c(a = 3))), x)
    """
    name = select_name(ctx, data, col)
    at = data.name_list().index(name)
    rows = []
    for item in map(as_list, as_list(data.at(at)).items):
        if names_sep is None and not all(item.name_list()):
            raise RError("Can't unnest elements with missing names.", "Supply `names_sep`.")
        rows.append({own or str(n): x for n, (own, x) in enumerate(item.pairs(), start=1)})
    prefix, columns = "" if names_sep is None else name + names_sep, data.pairs()
    columns[at : at + 1] = [
        (prefix + own, _simplified([row.get(own, NULL) for row in rows]))
        for own in dict.fromkeys(own for row in rows for own in row)
    ]
    return grouped_like(data, columns, height(data))


@builtin("hoist")
def hoist(ctx: Context, _data: DataFrame, _col: Promise, dots: Dots, _remove: bool = True) -> List:
    """A tibble with some parts of the elements in a list column as columns of their own.

    > hoist(tibble(fit = list(list(r2 = 0.7, n = 30))), fit, "r2")
    """
    name = select_name(ctx, _data, _col)
    at, columns = _data.name_list().index(name), _data.pairs()
    items, lifted = as_list(_data.at(at)).items, []
    for label, path in dots.items():
        if not label and not (isinstance(path, Character) and len(path) == 1):
            raise RError("All elements of `...` must be named.")
        steps = as_list(path).items
        found = _simplified([pluck(x, Dots(list(steps))) for x in items])
        lifted.append((label or as_name(path), found))
        if _remove and len(steps) == 1:
            items = [_without_part(x, steps[0]) for x in items]
    is_spent = _remove and not any(map(len, items))
    columns[at : at + 1] = lifted if is_spent else [*lifted, (name, List(items))]
    return shaped_like(_data, columns, height(_data)).with_names(repaired([n for n, _ in columns]))


def _without_part(x: Value, step: Value) -> Value:
    if not isinstance(x, List):
        return x
    places = np.array(x.name_list()) if isinstance(step, Character) else np.arange(1, len(x) + 1)
    kept = np.flatnonzero(
        ~np.isin(places, step.strings() if isinstance(step, Character) else doubles(step))
    )
    return take_columns(x, kept) if is_frame(x) else select(x, kept)


def _simplified(cells: list[Value]) -> Value:
    """The cells as one vector with NA for NULL, if they can be."""
    vector = simplified(List([Logical.missing(1) if x is NULL else x for x in cells]))
    return List(cells) if isinstance(vector, List) else vector


@builtin("uncount")
def uncount(
    ctx: Context, data: DataFrame, weights: Promise, *, _remove: bool = True, _id: str | None = None
) -> Value:
    """Each row repeated as often as its weight says. `.id` names a column that numbers the copies.

    > uncount(tibble(x = c("a", "b"), n = 1:2), n)
    """
    quosure = capture(ctx, weights)
    counts = doubles(ungrouped_mask(ctx, data).for_rows("weights", quosure))
    if (
        len(counts) != height(data)
        or not np.all(np.isfinite(counts) & (counts >= 0))
        or np.any(counts % 1)
    ):
        raise RError("`weights` must be whole numbers, none of them negative.")
    check_length(counts.sum())
    rows = Partition.of_sizes(counts.astype(np.intp))
    columns = [
        (name, take(column, rows.codes))
        for name, column in data.pairs()
        if not (_remove and name == quosure.label)
    ]
    if _id is not None:
        columns.append((_id, Integer.of(rows.places + 1)))
    return shaped_like(data, columns, len(rows.codes))
