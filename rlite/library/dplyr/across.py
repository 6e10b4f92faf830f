"""Applying functions to several columns inside a verb."""

from __future__ import annotations

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, LazyDots
from rlite.library.dplyr.masks import current_mask
from rlite.library.rlang.functions import as_function
from rlite.library.rlang.quosures import filled_in
from rlite.library.tibble.columns import (
    combine_pieces,
    common_size,
    make_tibble,
    recycled,
    repaired,
)
from rlite.library.tidyselect.selection import select_dots, select_names
from rlite.values import Character, List, Logical, Promise, Value
from rlite.values.arithmetic import logic


def _chosen(ctx: Context, columns: Promise | None) -> list[str]:
    frame = current_mask(ctx).selectable()
    return frame.name_list() if columns is None else select_names(ctx, frame, columns)


@builtin("across")
def across(
    ctx: Context,
    _cols: Promise | None = None,
    _fns: Value | None = None,
    dots: Dots = NO_DOTS,
    _names: str | None = None,
) -> List:
    """Inside a verb, apply a function, a formula or a named list of them to each of some columns.

    `.names` is a pattern for the new names, with `{.col}` and `{.fn}`.

    > summarise(trees, across(everything(), list(mean = mean, top = ~ max(.x))))
    """
    mask = current_mask(ctx)
    given = (
        _fns.pairs()
        if isinstance(_fns, List)
        else [("", _fns or ctx.interpreter.library_function("identity"))]
    )
    functions = [(name or str(at + 1), as_function(ctx, f)) for at, (name, f) in enumerate(given)]
    names, columns = [], []
    for column in _chosen(ctx, _cols):
        mask.current_column = column
        for label, function in functions:
            columns.append(ctx.forward(function, mask.slice_of(column), dots=dots))
            default = f"{column}_{label}" if isinstance(_fns, List) else column
            names.append(default if _names is None else _new_name(ctx, _names, column, label))
    mask.current_column = None
    size = common_size(columns)
    pairs = zip(repaired(names), columns, strict=True)
    return make_tibble([(name, recycled(column, size, name)) for name, column in pairs], size)


def _new_name(ctx: Context, pattern: str, column: str, function: str) -> str:
    fields = {".col": column, "col": column, ".fn": function, "fn": function}
    return filled_in(ctx, pattern, ctx.env.child({k: Character.of(v) for k, v in fields.items()}))


@builtin("cur_column")
def cur_column(ctx: Context) -> str:
    """Inside `across`, the name of the current column.

    > summarise(cars, across(everything(), ~ cur_column()))
    """
    name = current_mask(ctx).current_column
    if name is None:
        raise RError("Must only be used inside `across()`.")
    return name


@builtin("if_any")
@builtin("if_all")
def if_any(
    ctx: Context, _cols: Promise | None = None, _fns: Value | None = None, dots: Dots = NO_DOTS
) -> Value:
    """Inside a verb, whether a test holds for any, or for all, of some columns.

    > filter(airquality, if_all(c(Ozone, Solar.R), is.na))
    > nrow(filter(airquality, if_any(everything(), is.na)))
    """
    needs_all = ctx.generic == "if_all"
    result = Logical.of(needs_all)
    for flags in across(ctx, _cols, _fns, dots).items:
        result = logic("&" if needs_all else "|", result, flags)
    return result


@builtin("pick")
def pick(ctx: Context, dots: LazyDots) -> List:
    """Inside a verb, a tibble of some columns for the current group.

    > mutate(head(cars, 2), total = rowSums(pick(everything())))
    """
    mask = current_mask(ctx)
    frame = mask.selectable()
    names = frame.name_list()
    chosen = select_dots(ctx, frame, dots)
    return make_tibble(
        [(new or names[at], mask.slice_of(names[at])) for at, new in chosen.items()], mask.size
    )


@builtin("c_across")
def c_across(ctx: Context, cols: Promise | None = None) -> Value:
    """Inside a verb, the values of some columns in one vector, usually for a single row.

    > head(cars, 2) %>% rowwise() %>% mutate(total = sum(c_across(speed:dist)))
    """
    return combine_pieces([current_mask(ctx).slice_of(name) for name in _chosen(ctx, cols)])
