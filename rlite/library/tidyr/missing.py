"""Dropping and filling missing values, and supplying missing combinations."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, LazyDots
from rlite.library.base.frames.grids import grid_positions
from rlite.library.dplyr.columns import with_columns
from rlite.library.dplyr.grouping import bound_with_keys, group_tables
from rlite.library.dplyr.masks import ungrouped_mask, verb_groups
from rlite.library.dplyr.recoding import first_case
from rlite.library.dplyr.rows import chosen_rows
from rlite.library.rlang.quosures import capture_dots
from rlite.library.stats.data.missing import incomplete_rows
from rlite.library.tibble.columns import (
    NameRepair,
    cast_like,
    make_tibble,
    recycled,
    repaired,
    spliced,
    take,
)
from rlite.library.tibble.groups import groups_by, groups_of_frame, is_grouped, without_spec
from rlite.library.tidyselect.selection import select_dots
from rlite.numerics.arrays import Indices, Mask
from rlite.values import NULL, Atomic, List, Logical, Promise, Value
from rlite.values.attributes import describe
from rlite.values.coercion import as_logical, doubles
from rlite.values.factors import is_factor, levels_of, make_factor
from rlite.values.frames import height, is_frame, make_frame


@builtin("drop_na")
def drop_na(ctx: Context, data: DataFrame, dots: LazyDots) -> List:
    """The rows that have no missing value in some columns, or in any.

    > nrow(drop_na(airquality, Solar.R))
    """
    chosen = select_dots(ctx, data, dots) if len(dots) else range(len(data))
    checked = make_frame([("", data.at(at)) for at in chosen], height(data))
    return chosen_rows(without_spec(data), np.flatnonzero(~incomplete_rows(checked)))


@builtin("replace_na")
def replace_na(data: Value, replace: Value) -> Value:
    """A vector with a value in place of NA; or a data frame, given a list of one for each column.

    > replace_na(c(1, NA), 0)
    """
    if is_frame(data):
        if not isinstance(replace, List):
            raise RError("`replace` must be a list, with a value for each column to fill.")
        values = dict(replace.pairs())
        columns = [(n, replace_na(x, values[n]) if n in values else x) for n, x in data.pairs()]
        return List([column for _, column in columns], data.attrs)
    if isinstance(data, List) and isinstance(replace, List) and len(replace) == 1:
        return List([replace.at(0) if x is NULL else x for x in data.items], data.attrs)
    if not isinstance(data, Atomic):
        raise RError(f"Can't replace missing values in {describe(data)}.")
    if not data.has_na():
        return data
    value = cast_like(recycled(replace, 1, "replace"), data)
    return first_case([(~data.is_na(), data)], value, len(data)).with_attr("names", data.names)


def _latest_known(absent: Mask, order: Indices, codes: Indices) -> Indices:
    """For each row, the last one so far in its group that has a value, or else itself."""
    latest = order[np.maximum.accumulate(np.where(absent[order], 0, np.arange(len(order))))]
    sources = np.empty(len(order), dtype=np.intp)
    sources[order] = np.where(codes[latest] == codes[order], latest, order)
    return sources


@builtin("fill")
def fill(
    ctx: Context,
    data: DataFrame,
    dots: LazyDots,
    _by: Promise | None = None,
    _direction: Literal["down", "up", "downup", "updown"] = "down",
) -> List:
    """A data frame in which the gaps of some columns take the value above, or below, in the group.

    > fill(data.frame(year = c(2020, NA, 2021, NA)), year)
    """
    groups, columns = verb_groups(ctx, data, _by).rows, list(data.items)
    for at in select_dots(ctx, data, dots):
        for step in {"down": [1], "up": [-1], "downup": [1, -1], "updown": [-1, 1]}[_direction]:
            sources = _latest_known(
                incomplete_rows(columns[at]), groups.order[::step], groups.codes
            )
            columns[at] = take(columns[at], sources)
    return List(columns, without_spec(data).attrs)


def grid_of(axes: list[tuple[str, Value]], repair: NameRepair = "check_unique") -> List:
    """Every combination of the values or rows, the last varying fastest."""
    rows, positions = grid_positions([height(x) for _, x in reversed(axes)])
    columns: list[tuple[str, Value]] = []
    for (name, x), own in zip(axes, reversed(positions), strict=True):
        part = take(x, own)
        columns += spliced(name, name, part)
    return make_tibble(columns, rows).with_names(repaired([name for name, _ in columns], repair))


def sorted_distinct(x: Value) -> Value:
    if is_factor(x):
        codes = np.arange(len(levels_of(x)))
        return make_factor(
            np.append(codes, -1) if x.has_na() else codes, levels_of(x), x.inherits("ordered")
        )
    table = x if is_frame(x) else make_frame({"": x})
    keys = groups_by(table, table.name_list(), sort=True).keys
    return keys if is_frame(x) else keys.at(0)


def _axes(ctx: Context, data: List, dots: LazyDots) -> list[tuple[str, Value]]:
    mask, axes = ungrouped_mask(ctx, data), []
    for name, quosure in capture_dots(ctx, dots):
        (x,) = mask.each_group(quosure)
        if x is not NULL:
            label = name if is_frame(x) else name or quosure.label
            axes.append((label, recycled(x, height(x), label)))
            if name and not len(data):
                mask.assign(name, x)
    return axes


@builtin("expand_grid", snake_case=("_name_repair",))
def expand_grid(
    ctx: Context,
    dots: LazyDots,
    _name_repair: NameRepair = "check_unique",
    _vary: Literal["slowest", "fastest"] = "slowest",
) -> List:
    """A tibble of every combination of some values, the first varying as `.vary` says.

    > expand_grid(dose = c(2, 1), arm = c("a", "b"))
    """
    axes = _axes(ctx, make_frame({}), dots)
    grid = grid_of(axes, _name_repair)
    if _vary == "slowest":
        return grid
    order = np.arange(height(grid)).reshape([height(x) for _, x in axes]).ravel("F")
    return chosen_rows(grid, order)


@builtin("crossing", snake_case=("_name_repair",))
def crossing(ctx: Context, dots: LazyDots, _name_repair: NameRepair = "check_unique") -> List:
    """As `expand_grid`, with each variable's values sorted and without repeats.

    > crossing(dose = c(2, 1, 2), arm = c("a", "b"))
    """
    return expand(ctx, make_frame({}), dots, _name_repair)


@builtin("expand", snake_case=("_name_repair",))
def expand(
    ctx: Context, data: DataFrame, dots: LazyDots, _name_repair: NameRepair = "check_unique"
) -> List:
    """A tibble of every combination of the values of some columns, within each group.

    > expand(mtcars, am, vs)
    """
    if is_grouped(data):
        tables = group_tables(data, groups_of_frame(data), with_keys=False)
        return bound_with_keys(
            data, [expand(ctx, x, dots, _name_repair) for x in tables if is_frame(x)]
        )
    return grid_of([(name, sorted_distinct(x)) for name, x in _axes(ctx, data, dots)], _name_repair)


@builtin("nesting")
def nesting(ctx: Context, dots: LazyDots) -> Value:
    """Inside `expand` or `complete`, only those combinations of some columns that occur.

    > expand(mtcars, nesting(cyl, vs))
    """
    return sorted_distinct(ctx.invoke("tibble", dots.promises, dots.names))


@builtin("full_seq")
def full_seq(ctx: Context, x: Value, period: float) -> Value:
    """Every step from the least value to the greatest.

    > full_seq(c(1, 4), 1)
    """
    steps = (doubles(x) - doubles(ctx.apply("min", x))) / period
    if np.any(np.abs(steps - np.rint(steps)) > 1e-6):
        raise RError("`x` is not a regular sequence.")
    return ctx.apply("seq", ctx.apply("min", x), ctx.apply("max", x), by=period)


@builtin("complete")
def complete(
    ctx: Context, data: DataFrame, dots: LazyDots, fill: List | None = None, explicit: bool = True
) -> Value:
    """The data with a row added for each combination that is absent, with NA or `fill`.

    With `explicit = FALSE`, the missing values of the old rows stay as they are.

    > complete(data.frame(a = 1:2, b = c("u", "v"), n = 5), a, b, fill = list(n = 0))
    """
    grid = expand(ctx, data, dots)
    keys = [name for name in grid.name_list() if name in data.name_list()]
    if fill is None or explicit:
        whole = ctx.apply("full_join", grid, data, by=keys)
        return whole if fill is None else replace_na(whole, fill)
    marked = with_columns(data, [*data.pairs(), ("", Logical.of(True).recycled(height(data)))])
    joined = ctx.apply("full_join", grid, marked, by=keys)
    assert is_frame(joined)
    *columns, (_, is_old) = joined.pairs()
    values, old_rows = dict(fill.pairs()), as_logical(is_old).is_true()
    filled = [
        (n, first_case([(old_rows, x)], cast_like(values[n], x), len(x)) if n in values else x)
        for n, x in columns
    ]
    return with_columns(joined, filled)
