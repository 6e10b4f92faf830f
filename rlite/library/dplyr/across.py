"""Applying functions to several columns inside a verb."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, LazyDots
from rlite.library.base.time.time_conversion import as_column_of_times
from rlite.library.dplyr.masks import DataMask, Step, current_mask
from rlite.library.dplyr.shortcuts import builtin_name
from rlite.library.rlang.functions import as_function
from rlite.library.rlang.quosures import Quosure, capture, name_from, unwrapped
from rlite.library.tibble.columns import (
    combine_pieces,
    common_size,
    make_tibble,
    recycled,
    repaired,
)
from rlite.library.tidyselect.selection import select_columns, select_dots
from rlite.values import Atomic, Call, Character, Environment, List, Logical, Promise, Symbol, Value
from rlite.values.arithmetic import logic
from rlite.values.frames import is_frame
from rlite.values.language import is_dots

T = TypeVar("T")


def _chosen(ctx: Context, columns: Promise | None) -> list[tuple[str, str]]:
    """Each chosen column's name, and the name that it goes by in the result."""
    frame = current_mask(ctx).selectable()
    names = frame.name_list()
    if columns is None:
        return [(name, name) for name in names]
    chosen = select_columns(ctx, frame, [("", capture(ctx, columns))])
    return [(names[at], new or names[at]) for at, new in chosen.items()]


@builtin("across")
def across(
    ctx: Context,
    _cols: Promise | None = None,
    _fns: Value | None = None,
    dots: Dots = NO_DOTS,
    _names: str | None = None,
    _unpack: Atomic | None = None,
) -> List:
    """Inside a verb, apply a function, a formula or a named list of them to each of some columns.

    `.names` is a pattern for the new names, with `{.col}` and `{.fn}`. `.unpack` spreads results
    that are data frames into columns; it is TRUE, or a pattern with `{outer}` and `{inner}`.

    > summarise(trees, across(everything(), list(mean = mean, top = ~ max(.x))))
    """
    mask = current_mask(ctx)
    given = (
        _fns.pairs()
        if isinstance(_fns, List)
        else [("", _fns or ctx.interpreter.library_function("identity"))]
    )
    functions = [(name or str(at + 1), as_function(ctx, f)) for at, (name, f) in enumerate(given)]
    results: list[tuple[str, Value]] = []
    for column, own in _chosen(ctx, _cols):
        mask.current_column = column
        for label, function in functions:
            name = f"{own}_{label}" if isinstance(_fns, List) else own
            if _names is not None:
                name = name_from(ctx, _names, {".col": own, "col": own, ".fn": label, "fn": label})
            if mask.plan is not None:
                call = Call(".fn", [Symbol(column), *dots.values], ["", *dots.names])
                mask.plan.append(
                    Step(name, column, Quosure(call, ctx.env.child({".fn": function})))
                )
                continue
            value = as_column_of_times(ctx, ctx.forward(function, mask.slice_of(column), dots=dots))
            results += _unpacked(ctx, name, value, _unpack)
    mask.current_column = None
    size = common_size(value for _, value in results)
    repaired([name for name, _ in results])
    return make_tibble([(name, recycled(value, size, name)) for name, value in results], size)


def computed(
    mask: DataMask, name: str, quosure: Quosure, compute: Callable[[str, Quosure], T]
) -> list[tuple[str, str, T]]:
    """An argument of a verb as its name, its label and what `compute` makes of it.

    A bare `across` counts as an argument for each of its results, so that the columns are chosen
    only once, and a simple function can be found for all groups at once.
    """
    if name or mask.groups.rows.count < 2 or not _is_plain_across(*unwrapped(*quosure)):
        label = name or quosure.label
        return [(name, label, compute(label, quosure))]
    plan: list[Step] = []
    mask.plan = plan
    mask.each_group(quosure, only_first=True)
    mask.plan = None
    repaired([step.name for step in plan])
    results = []
    for step in plan:
        mask.current_column = step.column
        results.append((step.name, step.name, compute(step.name, step.quosure)))
    mask.current_column = None
    return results


def _is_plain_across(code: Value, env: Environment) -> bool:
    """Whether code calls `across` with no further argument that could differ between groups."""
    if not isinstance(code, Call) or builtin_name(code.head, env) != "across":
        return False
    return all(
        name in (".cols", ".fns", ".names")
        or (not name and at < 2 and not is_dots(arg))
        or (isinstance(arg, Atomic) and name != ".unpack")
        for at, (name, arg) in enumerate(code.arguments())
    )


def _unpacked(ctx: Context, name: str, x: Value, unpack: Atomic | None) -> list[tuple[str, Value]]:
    if unpack is None or unpack.tolist() == [False] or not is_frame(x):
        return [(name, x)]
    pattern = "".join(unpack.strings()) if isinstance(unpack, Character) else "{outer}_{inner}"
    return [(name_from(ctx, pattern, {"outer": name, "inner": n}), part) for n, part in x.pairs()]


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
    return combine_pieces([current_mask(ctx).slice_of(name) for name, _ in _chosen(ctx, cols)])
