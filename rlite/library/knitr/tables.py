"""`kable`: a data frame or a matrix as a table for a document."""

from __future__ import annotations

import re
from itertools import cycle
from typing import Literal, get_args

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Strings, choose
from rlite.library.base.text.pasting import texts_of
from rlite.render.alignment import Justify
from rlite.render.kable import Kable, Markup, html_table, latex_table, pipe_table, simple_table
from rlite.render.table import Column
from rlite.values import NULL, Atomic, Character, Double, List, Logical, Value
from rlite.values.coercion import as_character, as_logical, doubles
from rlite.values.conversion import to_r
from rlite.values.frames import height, is_frame

Format = Literal["pipe", "markdown", "simple", "pandoc", "html", "latex"]

_SYNONYMS = {"markdown": "pipe", "pandoc": "simple"}
_SIDES: dict[str, Justify] = {"l": "left", "c": "centre", "r": "right"}


@builtin("kable")
def kable(
    ctx: Context,
    x: Value,
    format: Format | None = None,
    digits: Double | None = None,
    row_names: Logical | None = None,
    col_names: Atomic | None = None,
    align: Character | None = None,
    caption: str | None = None,
    label: str | None = None,
    format_args: List | None = None,
    escape: bool = True,
    booktabs: bool = False,
    longtable: bool = False,
    position: str = "",
    linesep: Strings | None = None,
    table_attr: str = "",
) -> Value:
    """A table in Markdown, which a document shows as a real table whatever its `format`.

    `digits` gives decimal places and `align` a letter from "lcr", for all columns or for each.
    The option `knitr.kable.NA` replaces missing values, and `knitr.table.format` is the default
    `format`. `label` and the arguments from `escape` on shape the text of the HTML and LaTeX
    formats; in a document, cells and captions are always plain text.

    > knitr::kable(head(cars, 3), col.names = c("Speed", "Distance"), caption = "Three cars")
    """
    x = _rectangular(ctx, x)
    values = _columns_of(ctx, x)
    places = doubles(digits or ctx.options["digits"]).tolist()
    if not places or any(place != place for place in places):
        raise RError("invalid 'digits' argument", "Give a number, or one for each column.")
    cells = [_cells(ctx, one, place, format_args) for one, place in zip(values, cycle(places))]
    sides = _sides(align) or ["right" if _is_numeric(ctx, one) else "left" for one in values]
    sides = [side for side, _ in zip(cycle(sides), values)]
    if labels := _row_labels(ctx, x, row_names):
        cells, sides = [labels, *cells], ["left", *sides]
    if ctx.supplied("col_names") and not (col_names and len(col_names) == 1 and col_names.has_na()):
        headers = _given_headers(ctx, col_names, len(values), len(cells))
    else:
        headers = texts_of(ctx, ctx.apply("colnames", x))
    headers = [" "] * (len(cells) - len(headers)) + headers
    columns = [Column(*parts) for parts in zip(headers, cells, sides, strict=True)]
    chosen = format or choose(get_args(Format), ctx.options.get("knitr.table.format", to_r("pipe")))
    markup = Markup(escape, table_attr, label or "", booktabs, longtable, position, linesep)
    return _as_value(columns, caption or "", _SYNONYMS.get(chosen, chosen), markup)


def _rectangular(ctx: Context, x: Value) -> Value:
    is_list = isinstance(x, List)
    if not is_frame(x) and len(x.dim or ()) != 2:
        if is_list and not x.classes:
            raise RError("'x' must be one table, not a list", "Call kable() on each table.")
        x = ctx.apply("as.data.frame", x) if is_list or x.dim else ctx.apply("data.frame", x=x)
    if is_frame(x) and any(len(column.dim or ()) > 1 for column in x.items):
        x = ctx.invoke("data.frame", [*x.items, to_r(False)], [*x.name_list(), "check.names"])
    if not (len(x) if is_frame(x) else (x.dim or (0, 0))[1]):
        raise RError("the table has no columns")
    return x


def _columns_of(ctx: Context, x: Value) -> list[Value]:
    if is_frame(x):
        return list(x.items)
    if not isinstance(x, Atomic):
        raise RError("'x' must be a data frame, or a matrix of numbers or text")
    return [type(x)(column) for column in x.array().T]


def _is_numeric(ctx: Context, column: Value) -> bool:
    return bool(as_logical(ctx.apply("is.numeric", column)).is_true().all())


def _cells(ctx: Context, column: Value, places: float, format_args: List | None) -> list[str]:
    if _is_numeric(ctx, column):
        extra = format_args or List([])
        arguments = [ctx.apply("round", column, places), *extra.items]
        texts = texts_of(ctx, ctx.invoke("format", arguments, ["", *extra.name_list()]))
    else:
        texts = texts_of(ctx, column)
    if blank := as_character(ctx.options.get("knitr.kable.NA", NULL)).strings():
        missing = as_logical(ctx.apply("is.na", column)).is_true()
        texts = [blank[0] if gone else text for text, gone in zip(texts, missing, strict=True)]
    return [text.strip() for text in texts]


def _sides(align: Character | None) -> list[Justify]:
    letters = "".join(align.strings()) if align else ""
    if not re.fullmatch("[lcr]*", letters):
        raise RError("'align' must be a character vector of possible values 'l', 'r', and 'c'")
    return [_SIDES[letter] for letter in letters]


def _row_labels(ctx: Context, x: Value, wanted: Logical | None) -> list[str]:
    """The labels to show: unless asked, those that are more than the numbers of the rows."""
    labels = texts_of(ctx, ctx.apply("rownames", x))
    numbers = [str(row + 1) for row in range(height(x))]
    if wanted is None or len(wanted) != 1 or wanted.has_na():
        return [] if labels == numbers else labels
    return (labels or numbers) if wanted.is_true()[0] else []


def _given_headers(ctx: Context, names: Value | None, columns: int, with_labels: int) -> list[str]:
    headers = texts_of(ctx, names or NULL)
    if headers and len(headers) not in (columns, with_labels):
        raise RError(
            "length of 'dimnames' [2] not equal to array extent",
            f"'col.names' has length {len(headers)}, but the table has {columns} columns.",
        )
    return headers


def _as_value(columns: list[Column], caption: str, format: str, markup: Markup) -> Value:
    """The lines of the table, with its cells kept beside them for documents."""
    if format == "html":
        lines = [html_table(columns, caption, markup)]
    elif format == "latex":
        lines = [latex_table(columns, caption, markup)]
    else:
        lines = (pipe_table if format == "pipe" else simple_table)(columns, caption)
    kept = [Character.of([column.justify, column.header, *column.cells]) for column in columns]
    attrs = {"format": to_r(format), "columns": List([*kept]), "caption": to_r(caption)}
    return Character.of(lines).with_attrs(attrs).with_class("knitr_kable")


def kable_view(x: Value) -> Kable:
    """The view of what `kable` gave."""

    def strings(name: str) -> list[str]:
        return as_character(x.attrs.get(name, NULL)).strings()

    kept = x.attrs.get("columns")
    fields = [as_character(one).strings() for one in kept.items] if isinstance(kept, List) else []
    is_whole = len({len(one) for one in fields}) == 1 and len(fields[0]) >= 2
    if not is_whole or any(side not in _SIDES.values() for side, *_ in fields):
        raise RError("this is not a table that kable() made")
    columns = [Column(header, cells, _SIDES[side[0]]) for side, header, *cells in fields]
    gap = "" if strings("format") in (["html"], ["latex"]) else "\n\n"
    source = gap + "".join(f"{line}\n" for line in as_character(x).strings())
    return Kable(source, columns, "".join(strings("caption")), strings("styles"))


@builtin("print", method="knitr_kable", visible=False)
def print_kable(ctx: Context, x: Value) -> Value:
    """Show a table that `kable` made.

    > print(knitr::kable(head(cars, 3)))
    """
    ctx.show(kable_view(x))
    return x
