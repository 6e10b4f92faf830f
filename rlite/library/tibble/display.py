"""Printing tibbles, and a glimpse of any data frame."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError, caution
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame
from rlite.library.tibble.columns import take
from rlite.library.tibble.groups import group_names, groups_of_frame
from rlite.render.alignment import align, display_width, trim_to_width
from rlite.render.settings import PrintSettings
from rlite.render.tibble_cells import type_label
from rlite.render.tibbles import TibbleSettings, TibbleView
from rlite.render.views import Text
from rlite.syntax.literals import quoted
from rlite.values import NULL, Character, List, Value
from rlite.values.attributes import class_of
from rlite.values.coercion import as_character, doubles
from rlite.values.factors import is_factor, levels_of
from rlite.values.frames import height, is_frame
from rlite.values.names import backticked


def _option(ctx: Context, name: str, default: float) -> float:
    for package in ("pillar", "tibble", "dplyr"):
        given = doubles(ctx.options.get(f"{package}.{name}", NULL))
        if len(given) and given[0] >= 0:
            return float(given[0])
    return default


def _headings(frame: List) -> list[tuple[str, str]]:
    names = ", ".join(group_names(frame))
    if frame.inherits("rowwise_df"):
        return [("Rowwise", names)]
    return [("Groups", f"{names} [{groups_of_frame(frame).rows.count:,}]")] if names else []


def _cells(ctx: Context, x: Value) -> list[str]:
    """Unlike `format`, a tibble shows the time of day even when all are midnight."""
    if x.inherits("POSIXct"):
        return as_character(ctx.apply("format", x, format="%Y-%m-%d %H:%M:%S")).strings()
    if x.inherits("hms") and not np.any(doubles(x) % 60 > 0):
        return align([text.strip().removesuffix(":00") for text in _formatted(ctx, x)], "right")
    return _formatted(ctx, x)


def _formatted(ctx: Context, x: Value) -> list[str]:
    return as_character(ctx.apply("format", x)).strings()


@builtin("print", method="tbl_df", visible=False, snake_case=("max_extra_cols", "max_footer_lines"))
def print_tibble(
    ctx: Context,
    x: DataFrame,
    width: float | None = None,
    *,
    n: float | None = None,
    max_extra_cols: float | None = None,
    max_footer_lines: float | None = None,
    digits: int | None = None,
    row_names: bool | None = None,
) -> Value:
    """Print the first `n` rows of a tibble, and the columns that fit in `width`.

    Numbers show three significant digits, or as many as the option `pillar.sigfig` says. As in R,
    `digits` does not change that, nor `row.names` the numbers of the rows, so each gives a warning.

    > print(as_tibble(iris), n = 3)
    """
    if digits is not None:
        caution("a tibble does not print by `digits`", f"Use options(pillar.sigfig = {digits}).")
    if row_names is False:
        caution("a tibble always prints the numbers of its rows", "Print as.data.frame(x).")
    rows, line = height(x), PrintSettings.from_options(ctx.options).width
    if n is None or not n >= 0:
        n = rows if rows <= _option(ctx, "print_max", 20) else _option(ctx, "print_min", 10)
    if any(
        given is not None and not given >= 0 for given in (width, max_extra_cols, max_footer_lines)
    ):
        raise RError("a width or a number of columns or lines must be 0 or more")
    settings = TibbleSettings(
        int(min(n, rows)),
        line,
        _option(ctx, "width", line) if width is None else width,
        int(min(max(_option(ctx, "sigfig", 3), 1), 15)),
        _option(ctx, "max_footer_lines", 7) if max_footer_lines is None else max_footer_lines,
        _option(ctx, "max_extra_cols", 100) if max_extra_cols is None else max_extra_cols,
    )
    ctx.show(TibbleView(x, _headings(x), settings, lambda column: _cells(ctx, column)))
    return x


@builtin("glimpse", method="default", visible=False)
def glimpse(ctx: Context, x: Value, width: int | None = None) -> Value:
    """Print each column of a data frame on a line: its name, its type and its first values.

    > glimpse(iris)
    """
    if not is_frame(x):
        ctx.apply("str", x)
        return x
    width = PrintSettings.from_options(ctx.options).width if width is None else max(width, 0)
    lines = [f"Rows: {height(x):,}", f"Columns: {len(x):,}"]
    lines += [f"{label}: {text}" for label, text in _headings(x)]
    # A value takes at least three characters, with its comma and space.
    first = np.arange(min(height(x), width // 3))
    names = align(list(map(backticked, x.name_list())))
    starts = [f"$ {n} <{type_label(column)}> " for n, column in zip(names, x.items, strict=True)]
    rooms = [max(width - 1 - display_width(start), 1) for start in starts]
    # As in R, the nth line that is too long is cut to the room that the nth of all lines has.
    cuts = iter(rooms)
    for start, room, column in zip(starts, rooms, x.items, strict=True):
        values = ", ".join(_glimpsed(ctx, take(column, first)))
        if display_width(values) > room:
            values = trim_to_width(values, next(cuts) - 1) + "…"
        lines.append(start + values)
    ctx.show(Text("\n".join(lines) + "\n"))
    return x


def _glimpsed(ctx: Context, x: Value) -> list[str]:
    if is_frame(x):
        return [f"<{x.classes[0]}[{height(x)} x {len(x)}]>"]
    if len(x.dim or ()) > 1:
        return [f"<{class_of(x)[0]}[{' x '.join(map(str, x.dim or ()))}]>"]
    if isinstance(x, List):
        return [_glimpsed_item(ctx, item) for item in x.items]
    if is_factor(x) and not any("," in level for level in levels_of(x).strings()):
        return as_character(x).strings()
    if isinstance(x, Character) or is_factor(x):
        return ["NA" if text is None else quoted(text) for text in as_character(x).tolist()]
    return [text.strip() for text in _formatted(ctx, x)]


def _glimpsed_item(ctx: Context, item: Value) -> str:
    if item is NULL:
        return "<NULL>"
    values = ", ".join(_glimpsed(ctx, item))
    return f"[{values}]" if isinstance(item, List) else values if len(item) == 1 else f"<{values}>"


@builtin("view", visible=False)
def view(ctx: Context, x: Value) -> Value:
    """As `View`, and then pass the table on.

    > view(head(cars))
    """
    ctx.apply("View", x)
    return x
