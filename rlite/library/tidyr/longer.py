"""Making a table longer: several columns become one of names and one of values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_LAZY_DOTS, Context, DataFrame, LazyDots
from rlite.library.rlang.functions import as_function
from rlite.library.rlang.quosures import as_name, capture
from rlite.library.tibble.columns import NameRepair, cast_like, combine_pieces, make_tibble, take
from rlite.library.tibble.groups import grouped_like, shaped_like, without_spec
from rlite.library.tidyr.text import captured_groups, split_into
from rlite.library.tidyselect.selection import select_dots, select_names
from rlite.numerics.arrays import Mask
from rlite.values import Character, Integer, List, Logical, Promise, Value, Vector, check_length
from rlite.values.coercion import as_character
from rlite.values.conversion import from_array
from rlite.values.factors import is_factor
from rlite.values.frames import height
from rlite.values.partitions import Partition, by_appearance
from rlite.values.rows import row_keys
from rlite.values.stacking import stack_columns


def _name_parts(
    names: Character, into: Sequence[str | None], separator: Value | None, pattern: str | None
) -> list[tuple[str, Value]]:
    """The variables that the names of the columns hold."""
    if pattern is not None:
        parts = captured_groups(names, pattern, len(into))
    elif separator is not None:
        parts = split_into(names, separator, len(into))
    elif len(into) > 1:
        raise RError(
            "If you supply multiple names in `names_to` you must also supply one of `names_sep` "
            "or `names_pattern`."
        )
    else:
        parts = [names] * len(into)
    return [(name, part) for name, part in zip(into, parts, strict=True) if name is not None]


def _transformed(ctx: Context, name: str, column: Value, functions: Value | None) -> Value:
    function = functions.get(name) if isinstance(functions, List) else functions
    return column if function is None else ctx.apply(as_function(ctx, function), column)


def _cast(name: str, column: Value, types: Value | None) -> Value:
    model = types.get(name) if isinstance(types, List) and types.names else types
    if model is None:
        return column
    cast = combine_pieces([take(model, np.arange(0)), cast_like(column, model)], name)
    if (cast.typeof, cast.classes) != (model.typeof, model.classes):
        raise RError(f"Can't convert `{name}` to the type that is asked for.")
    return cast


_LONGER_ARGUMENTS = (
    *("cols_vary", "names_to", "names_prefix", "names_sep", "names_pattern", "names_transform"),
    *("values_to", "values_drop_na", "values_transform"),
    *("names_ptypes", "names_repair", "values_ptypes"),
)


@builtin("pivot_longer", snake_case=_LONGER_ARGUMENTS)
def pivot_longer(
    ctx: Context,
    data: DataFrame,
    cols: Promise,
    *,
    names_to: Character | None = None,
    names_prefix: str | None = None,
    names_sep: Value | None = None,
    names_pattern: str | None = None,
    names_transform: Value | None = None,
    names_ptypes: Value | None = None,
    names_repair: NameRepair = "check_unique",
    values_to: str = "value",
    values_ptypes: Value | None = None,
    values_drop_na: bool = False,
    values_transform: Value | None = None,
    cols_vary: Literal["fastest", "slowest"] = "fastest",
) -> List:
    """A tibble with a row for each cell of some columns.

    Their names can be split among several variables, of which ".value" names a column of values.

    > pivot_longer(head(cars, 2), everything(), names_to = "measure")
    """
    chosen, table = select_names(ctx, data, cols), dict(data.pairs())
    if not chosen:
        raise RError("`cols` must select at least one column.")
    labels = Character.of(chosen)
    if names_prefix is not None:
        labels = as_character(ctx.apply("sub", f"^{names_prefix}", "", labels))
    into = (names_to or Character.of(() if ctx.supplied("names_to") else "name")).tolist()
    parts = dict(_name_parts(labels, into, names_sep, names_pattern))
    targets = as_character(parts.pop(".value", Character.of([values_to] * len(chosen)))).strings()
    keys = make_tibble(
        {n: _transformed(ctx, n, x, names_transform) for n, x in parts.items()}, len(chosen)
    )
    keys = make_tibble({n: _cast(n, x, names_ptypes) for n, x in keys.pairs()}, len(chosen))
    occasions = _occasions(keys, targets)
    rows, count = height(data), occasions.count
    cells = np.arange(check_length(rows * count))
    row, occasion = (
        np.divmod(cells, count) if cols_vary == "fastest" else np.divmod(cells, max(rows, 1))[::-1]
    )
    sources: dict[str, list[Value]] = {name: [Logical.missing(rows)] * count for name in targets}
    for name, target, at in zip(chosen, targets, occasions.codes.tolist(), strict=True):
        sources[target][at] = _transformed(ctx, target, table.pop(name), values_transform)
    values = {
        name: take(_cast(name, combine_pieces(x, name), values_ptypes), occasion * rows + row)
        for name, x in sources.items()
    }
    if values_drop_na:
        kept = np.flatnonzero(~np.all([_is_na(column) for column in values.values()], axis=0))
        values = {name: take(column, kept) for name, column in values.items()}
        row, occasion = row[kept], occasion[kept]
    columns = [
        *((name, take(column, row)) for name, column in table.items()),
        *((name, take(key, occasions.first[occasion])) for name, key in keys.pairs()),
        *values.items(),
    ]
    return grouped_like(data, columns, len(row), names_repair)


def _occasions(keys: List, targets: list[str]) -> Partition:
    """The columns that share a new row. Those that no variable tells apart follow one another."""
    variables = row_keys(keys.items)
    repeats = by_appearance([*variables, Character.of(targets)]).places
    return by_appearance([*variables, from_array(repeats)])


def _is_na(column: Value) -> Mask:
    return column.is_na() if isinstance(column, Vector) else np.zeros(height(column), dtype=bool)


@builtin("gather", snake_case=("factor_key",))
def gather(
    ctx: Context,
    data: DataFrame,
    key: Promise | None = None,
    value: Promise | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
    na_rm: bool = False,
    convert: bool = False,
    factor_key: bool = False,
) -> List:
    """Some columns, or all, one below another, with their names in `key`.

    > gather(head(cars, 2), measure, amount)
    """
    key_name = "key" if key is None else as_name(capture(ctx, key).code)
    value_name = "value" if value is None else as_name(capture(ctx, value).code)
    chosen = list(select_dots(ctx, data, dots) if len(dots) else range(len(data)))
    if not chosen:
        return data
    columns = [data.at(at) for at in chosen]
    if any(is_factor(x) or x.classes != columns[0].classes for x in columns):
        columns = [as_character(x) if is_factor(x) else x.bare() for x in columns]
    values = stack_columns(columns)
    cells = np.flatnonzero(~(_is_na(values) & na_rm))
    column, row = np.divmod(cells, max(height(data), 1))
    labels: Value = Character.of([data.name_list()[at] for at in chosen])
    if factor_key:
        labels = ctx.apply("factor", labels, levels=labels)
    elif convert:
        labels = ctx.apply("type.convert", labels, as_is=True)
    rest = {name: take(x, row) for at, (name, x) in enumerate(data.pairs()) if at not in chosen}
    long = {**rest, key_name: take(labels, column), value_name: take(values, cells)}
    is_thinned = len(cells) < len(values) and not data.inherits("tbl_df")
    return shaped_like(
        without_spec(data), long.items(), Integer.of(cells + 1) if is_thinned else len(cells)
    )
