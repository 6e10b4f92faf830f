"""Grouping a data frame, and asking about its groups."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, did_you_mean, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, Dots, LazyDots, Unsupported
from rlite.library.dplyr.columns import compute_columns, with_columns
from rlite.library.dplyr.masks import current_mask, ungrouped_mask
from rlite.library.rlang.functions import as_function
from rlite.library.rlang.quosures import Quosure, capture_dots
from rlite.library.tibble.columns import TIBBLE, list_of, make_tibble, stack_frames, take
from rlite.library.tibble.groups import (
    Groups,
    group_names,
    grouped,
    groups_of_frame,
    is_grouped,
    keeps_empty_groups,
    shaped_like,
    tibbles_of,
)
from rlite.library.tidyselect.selection import select_dots, select_names, selecting_from
from rlite.numerics.arrays import Indices
from rlite.values import Character, Integer, List, Promise, Symbol, Value
from rlite.values.attributes import describe
from rlite.values.frames import height, is_frame
from rlite.values.partitions import Partition


def grouped_by(
    ctx: Context,
    frame: List,
    keys: Sequence[tuple[str, Quosure]],
    add: bool = False,
    drop: bool | None = None,
) -> List:
    mask = ungrouped_mask(ctx, frame)
    for name, (code, _) in keys:
        if isinstance(code, Symbol) and not name and code.name not in {*mask.columns, *dict(keys)}:
            raise RError(
                f"Must group by variables found in `.data`.\n✖ Column `{code.name}` is not found.",
                did_you_mean(code.name, mask.columns),
            )
    names = [*(group_names(frame) if add else ()), *compute_columns(mask, keys)]
    keep_empty = keeps_empty_groups(frame) if drop is None else not drop
    return grouped(
        with_columns(frame, mask.columns.items()), list(dict.fromkeys(names)), keep_empty
    )


@builtin("group_by")
def group_by(
    ctx: Context, _data: DataFrame, dots: LazyDots, _add: bool = False, _drop: bool | None = None
) -> List:
    """A tibble in which later verbs work within each combination of some columns.

    > mtcars %>% group_by(cyl, heavy = wt > 3) %>% tally()
    """
    return grouped_by(ctx, _data, capture_dots(ctx, dots), _add, _drop)


@builtin("ungroup")
def ungroup(ctx: Context, x: DataFrame, dots: LazyDots) -> List:
    """A tibble without its groups, or without those that are named.

    > group_vars(ungroup(group_by(mtcars, cyl, am), am))
    """
    if not is_grouped(x):
        return x
    dropped = [x.name_list()[at] for at in select_dots(ctx, x, dots)]
    kept = [key for key in group_names(x) if len(dots) and key not in dropped]
    return grouped(x, kept, keeps_empty_groups(x))


@builtin("rowwise")
def rowwise(ctx: Context, data: DataFrame, dots: LazyDots) -> List:
    """A tibble in which each row is a group, and a list column stands for its element.

    > head(cars, 2) %>% rowwise() %>% mutate(top = max(speed, dist))
    """
    names = [data.name_list()[at] for at in select_dots(ctx, data, dots)] or group_names(data)
    return by_rows(data, names)


def by_rows(frame: List, names: Sequence[str]) -> List:
    tibble = grouped(frame, []).with_class("rowwise_df", *TIBBLE)
    return tibble.with_attr("groups", Character.of(names))


@builtin("group_vars")
def group_vars(x: DataFrame) -> list[str]:
    """The names of the columns that make the groups.

    > group_vars(group_by(mtcars, cyl))
    """
    return group_names(x)


@builtin("group_keys")
def group_keys(_tbl: DataFrame) -> List:
    """A tibble with one row for each group.

    > group_keys(group_by(mtcars, cyl))
    """
    return groups_of_frame(_tbl).keys


@builtin("n_groups")
def n_groups(x: DataFrame) -> int:
    """The number of groups.

    > n_groups(group_by(mtcars, cyl))
    """
    return groups_of_frame(x).rows.count


@builtin("group_size")
def group_size(x: DataFrame) -> Indices:
    """The number of rows in each group.

    > group_size(group_by(mtcars, cyl))
    """
    return groups_of_frame(x).rows.sizes


@builtin("groups")
def group_symbols(x: DataFrame) -> List:
    """A list of the names that make the groups, as code.

    > groups(group_by(mtcars, cyl))
    """
    return List([Symbol(name) for name in group_names(x)])


@builtin("group_cols")
def group_cols(ctx: Context) -> list[str]:
    """Among selection helpers, the columns that make the groups.

    > names(select(group_by(mtcars, cyl), group_cols(), mpg))
    """
    return group_names(selecting_from(ctx))


@builtin("group_indices")
def group_indices(_data: DataFrame) -> Indices:
    """The number of each row's group.

    > head(group_indices(group_by(mtcars, cyl)))
    """
    return groups_of_frame(_data).rows.codes + 1


@builtin("group_data")
def group_data(_data: DataFrame) -> List:
    """The keys of the groups, with the numbers of each one's rows in `.rows`.

    > group_data(group_by(mtcars, cyl))
    """
    rows, keys = groups_of_frame(_data)
    numbers = list_of([Integer.of(own + 1) for own in rows.members], Integer.of(()))
    return make_tibble([*keys.pairs(), (".rows", numbers)])


@builtin("is_grouped_df")
@builtin("is.grouped_df")
def is_grouped_df(x: Value) -> bool:
    """Whether a value is a tibble with groups.

    > is_grouped_df(group_by(mtcars, cyl))
    """
    return x.inherits("grouped_df")


@builtin("with_groups")
def with_groups(
    ctx: Context, _data: DataFrame, _groups: Promise, _f: Value, dots: LazyDots
) -> Value:
    """Apply a verb within other groups, and then put the old ones back.

    > head(with_groups(mtcars[1:2], cyl, mutate, gap = mpg - mean(mpg)), 2)
    """
    frame = grouped(_data, select_names(ctx, _data, _groups))
    result = ctx.invoke(as_function(ctx, _f), [frame, *dots.promises], ["", *dots.names])
    return shaped_like(_data, result.pairs(), height(result)) if is_frame(result) else result


@builtin("n")
def n(ctx: Context) -> int:
    """Inside a verb, the number of rows in the current group.

    > summarise(cars, n = n())
    """
    return current_mask(ctx).size


@builtin("cur_group_id")
def cur_group_id(ctx: Context) -> int:
    """Inside a verb, the number of the current group.

    > summarise(mtcars, id = cur_group_id(), .by = cyl)
    """
    return current_mask(ctx).group + 1


@builtin("cur_group")
def cur_group(ctx: Context) -> Value:
    """Inside a verb, a tibble of one row with the keys of the current group.

    > summarise(mtcars, label = paste(cur_group(), "cylinders"), .by = cyl)
    """
    mask = current_mask(ctx)
    return take(mask.groups.keys, np.arange(height(mask.groups.keys))[mask.group : mask.group + 1])


@builtin("cur_data")
@builtin("cur_data_all")
def cur_data(ctx: Context) -> Value:
    """Inside a verb, the rows of the current group without its keys, or for `cur_data_all` with.

    > summarise(mtcars, r = cor(cur_data())[1, 2], .by = am)
    """
    mask = current_mask(ctx)
    names = mask.selectable().name_list() if ctx.generic == "cur_data" else list(mask.columns)
    return make_tibble([(name, mask.slice_of(name)) for name in names], mask.size)


def group_tables(frame: List, groups: Groups, with_keys: bool) -> list[Value]:
    """A tibble of each group's rows."""
    keys = [] if with_keys else groups.keys.name_list()
    table = make_tibble([pair for pair in frame.pairs() if pair[0] not in keys], height(frame))
    return tibbles_of(table, groups.rows)


@builtin("group_split")
def group_split(
    ctx: Context, _tbl: DataFrame, dots: LazyDots, _keep: bool = True, keep: Unsupported = None
) -> List:
    """A plain list with a tibble for each group.

    > sapply(group_split(mtcars, cyl), nrow)
    """
    keys = capture_dots(ctx, dots)
    if keys and is_grouped(_tbl):
        warn("group_split() of a grouped table ignores `...`.", "Use group_by(.add = TRUE) first.")
    frame = _tbl if is_grouped(_tbl) else grouped_by(ctx, _tbl, keys)
    return List(group_tables(frame, groups_of_frame(frame), _keep))


@builtin("group_nest")
def group_nest(
    ctx: Context, _tbl: DataFrame, dots: LazyDots, _key: str = "data", keep: bool = False
) -> List:
    """A tibble with a row for each group, and that group's other columns in `data`.

    > group_nest(mtcars, cyl)
    """
    return make_tibble(nest_by(ctx, _tbl, dots, _key, keep).pairs())


@builtin("nest_by")
def nest_by(
    ctx: Context, _data: DataFrame, dots: LazyDots, _key: str = "data", _keep: bool = False
) -> List:
    """A row-wise tibble with a row for each group, and that group's other columns in `data`.

    > mtcars %>% nest_by(cyl) %>% summarise(n = nrow(data))
    """
    frame = grouped_by(ctx, _data, capture_dots(ctx, dots), add=True)
    groups = groups_of_frame(frame)
    parts = group_tables(frame, groups, with_keys=_keep)
    tables = list_of(parts, parts[0] if parts else make_tibble({}))
    return by_rows(make_tibble([*groups.keys.pairs(), (_key, tables)]), group_names(frame))


@builtin("group_map")
def group_map(ctx: Context, _data: DataFrame, _f: Value, dots: Dots, _keep: bool = False) -> List:
    """A list of what a function gives for the rows, and the keys, of each group.

    > mtcars %>% group_by(am) %>% group_map(~ nrow(.x))
    """
    function, groups = as_function(ctx, _f), groups_of_frame(_data)
    return List(
        [
            ctx.forward(function, table, take(groups.keys, np.array([at])), dots=dots)
            for at, table in enumerate(group_tables(_data, groups, _keep))
        ]
    )


@builtin("group_walk", visible=False)
def group_walk(ctx: Context, _data: DataFrame, _f: Value, dots: Dots, _keep: bool = False) -> List:
    """As `group_map`, for the function's effect.

    > mtcars %>% group_by(am) %>% group_walk(~ cat(.y$am, nrow(.x), "\\n"))
    """
    group_map(ctx, _data, _f, dots, _keep)
    return _data


@builtin("group_modify")
def group_modify(
    ctx: Context, _data: DataFrame, _f: Value, dots: Dots, _keep: bool = False
) -> List:
    """The data frames that a function gives for the groups, bound together after their keys.

    > iris %>% group_by(Species) %>% group_modify(~ head(.x, 1))
    """
    return bound_with_keys(_data, group_map(ctx, _data, _f, dots, _keep).items)


@builtin("do")
def do(ctx: Context, _data: DataFrame, dots: LazyDots) -> List:
    """Evaluate code with `.` as each group's rows. Named results make list columns.

    > iris %>% group_by(Species) %>% do(head(., 1))
    """
    groups = groups_of_frame(_data)
    tables = group_tables(_data, groups, with_keys=True)
    results = [
        (name, List([ctx.evaluate(code, env.child({".": table})) for table in tables]))
        for name, (code, env) in capture_dots(ctx, dots)
    ]
    if all(name for name, _ in results):
        return by_rows(make_tibble([*groups.keys.pairs(), *results]), [])
    if len(results) > 1:
        raise RError("Can only supply one unnamed argument, with no named ones.")
    return bound_with_keys(_data, results[0][1].items)


def bound_with_keys(frame: List, results: Sequence[Value]) -> List:
    tables = [result for result in results if is_frame(result)]
    if others := [result for result in results if not is_frame(result)]:
        raise RError(f"Each group's result must be a data frame, not {describe(others[0])}.")
    stacked = stack_frames(tables)
    sources = Partition.of_sizes(list(map(height, tables))).codes
    own = stacked.name_list()
    keys = [(name, take(x, sources)) for name, x in group_keys(frame).pairs() if name not in own]
    whole = make_tibble([*keys, *stacked.pairs()], len(sources))
    return grouped(whole, group_names(frame)) if is_grouped(frame) else stacked
