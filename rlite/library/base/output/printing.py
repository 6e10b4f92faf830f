"""`print` and its methods for R's basic classes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, DataFrame, Dots
from rlite.library.base.apply.delegation import call_on_part, call_with, given, without_class
from rlite.render.alignment import Justify
from rlite.render.code import code_lines, enclosure_lines
from rlite.render.formatting import Style, formatted
from rlite.render.frames import text_columns, text_matrix
from rlite.render.marks import Marks
from rlite.render.printer import Printer
from rlite.render.settings import PrintSettings
from rlite.render.vectors import levels_line, omission
from rlite.values import Atomic, Character, Integer, List, Logical, Value
from rlite.values.attributes import is_numeric
from rlite.values.coercion import as_character, as_logical
from rlite.values.factors import factor_labels
from rlite.values.frame_indexing import take_rows
from rlite.values.frames import height, row_labels
from rlite.wording import counted

_RANGES = {"max": range(2**31), "width": range(10, 10001), "print.gap": range(1025)}


def print_settings(ctx: Context, digits: int | None = None) -> PrintSettings:
    """The session's print settings, with a user's `digits` argument if there is one."""
    return PrintSettings.from_options(ctx.options).with_digits(digits)


def refuse_unused(dots: Dots, known: Iterable[str]) -> None:
    """Stop at an argument that nothing will consume."""
    if dots.names:
        name = dots.names[0]
        hint = (
            did_you_mean(name, known)
            if name
            else "Join several values with paste(), or cat() them."
        )
        raise RError(f"unused argument{f' ({name})' if name else ''}", hint)


@builtin("print", method="default", visible=False)
@builtin("print", method="function", visible=False)
def print_default(
    ctx: Context,
    x: Value,
    digits: int | None = None,
    quote: bool | None = None,
    na_print: str | None = None,
    print_gap: int | None = None,
    right: bool | None = None,
    max: int | None = None,
    width: int | None = None,
    useSource: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """Show a value, and return it invisibly.

    `digits` is the least number of significant digits and `max` the most entries. The arguments,
    with any others, also go to the methods that print the elements of a list. Functions always
    print from their parsed code, as in a script that R runs, whatever `useSource` says.

    > print(c(a = pi, b = NA), digits = 3, na.print = "-")
    > print(list(n = 2, names = c("x", "y")), quote = FALSE)
    """
    if not isinstance(x, List):
        refuse_unused(dots, ("digits", "quote", "na.print", "print.gap", "right", "max", "width"))
    _check_ranges({"max": max, "width": width, "print.gap": print_gap})
    usual = print_settings(ctx, digits)
    settings = usual._replace(
        quote=quote is not False,
        right=bool(right),
        na_print=na_print,
        gap=usual.gap if print_gap is None else print_gap,
        max_print=usual.max_print if max is None else max,
        width=width or usual.width,
    )

    def print_by_method(part: Value) -> bool:
        if ctx.find_method("print", part) is None:
            return False
        layout = given(na_print=na_print, print_gap=print_gap, max=max, width=width)
        arguments = [*given(digits=digits, quote=quote, right=right), *layout, *dots.items()]
        call_on_part(ctx, "print", part, arguments)
        return True

    Printer(settings, ctx.write, ctx.show, print_by_method).print(x)
    return x


def _check_ranges(arguments: Mapping[str, int | None]) -> None:
    for name, number in arguments.items():
        if number is not None and number not in (allowed := _RANGES[name]):
            hint = f"It must be from {allowed[0]} to {allowed[-1]}."
            raise RError(f"invalid '{name}' argument", hint)


@builtin("print", method="factor", visible=False)
def print_factor(
    ctx: Context,
    x: Atomic,
    quote: bool = False,
    max_levels: int | None = None,
    width: int | None = None,
    digits: int | None = None,
    max: int | None = None,
) -> Value:
    """Show the labels of a factor, and then at most `max.levels` of its levels.

    The levels are cut to fit `width`. Labels are text, so `digits` changes nothing.

    > print(factor(c("lo", "hi", "lo")), max.levels = 0)
    """
    if len(x):
        print_default(ctx, factor_labels(x), digits, quote, max=max)
    else:
        ctx.write("ordered()\n" if x.inherits("ordered") else "factor()\n")
    if max_levels != 0:
        settings = print_settings(ctx)
        settings = settings._replace(quote=quote, width=width or settings.width)
        ctx.write(levels_line(x, settings, max_levels))
    return x


@builtin("print", method="table", visible=False)
def print_table(
    ctx: Context,
    x: Value,
    digits: int | None = None,
    quote: bool = False,
    na_print: str = "",
    zero_print: str = "0",
    right: bool | None = None,
    justify: Justify = "none",
    print_gap: int | None = None,
    max: int | None = None,
    width: int | None = None,
) -> Value:
    """Show a table, with one format for all its cells and blanks for missing ones.

    > print(table(mtcars$cyl, mtcars$gear), zero.print = ".")
    """
    if 0 in (dim := x.dim or ()):
        extent = " x ".join(map(str, dim))
        ctx.write(f"< table of extent {extent} >\n")
        return x
    cells = x.with_class()
    if isinstance(cells, Atomic):
        marks = Marks(zero=zero_print, replace_zero=True) if zero_print != "0" else None
        text = formatted(cells, print_settings(ctx, digits), Style(justify=justify, marks=marks))
        cells = Character(np.where(cells.is_na(), na_print, text.data), cells.attrs)
    right = is_numeric(x) if right is None else right
    print_default(ctx, cells, None, quote, None, print_gap, right, max, width)
    return x


@builtin("print", method="data.frame", visible=False)
def print_data_frame(
    ctx: Context,
    x: DataFrame,
    *,
    dots: Dots = NO_DOTS,
    digits: int | None = None,
    quote: bool = False,
    right: bool = True,
    row_names: Atomic | None = None,
    max: int | None = None,
) -> Value:
    """Show a data frame. `row.names` is `FALSE` for none, or gives other labels.

    Further arguments, such as `na.print` and `print.gap`, are those of the default method.

    > print(head(mtcars, 3), digits = 2, row.names = FALSE)
    """
    rows = height(x)
    if not len(x):
        ctx.write(f"data frame with 0 columns and {counted(rows, 'row')}\n")
        return x
    if not rows:
        print_default(ctx, Character.of(x.name_list()), quote=False)
        ctx.write("<0 rows> (or 0-length row.names)\n")
        return x
    _check_ranges({"max": max})
    count = min(rows, (print_settings(ctx).max_print if max is None else max) // len(x))
    shown = x if count == rows else take_rows(x, np.arange(count))
    columns = text_columns(shown, lambda column: _printed_column(ctx, column, digits))
    if columns:
        cells = text_matrix(columns, _row_labels(shown, row_names, rows))
        arguments = given(quote=quote, right=right, max=len(cells) + len(columns))
        call_with(ctx, "print.default", cells, [*arguments, *dots.items()])
    if count < rows:
        ctx.write(omission(f"{rows - count} rows") + "\n")
    return x


def _printed_column(ctx: Context, column: Value, digits: int | None) -> Value:
    if isinstance(column, Atomic) and "class" not in column.attrs:
        style = Style(justify="none", encode_na=False)
        return formatted(column, print_settings(ctx, digits), style)
    arguments = given(digits=digits, justify="none", na_encode=False)
    return call_on_part(ctx, "format", column, arguments)


def _row_labels(shown: List, choice: Atomic | None, rows: int) -> Character:
    if choice is None or (isinstance(choice, Logical) and choice.tolist() == [True]):
        return row_labels(shown)
    if isinstance(choice, Logical | Integer) and as_logical(choice).tolist() == [False]:
        return Character.of([""] * height(shown))
    if len(choice) != rows:
        raise RError("invalid 'row.names' argument", f"Give TRUE, FALSE or {rows} labels.")
    return as_character(choice).take(np.arange(height(shown)))


@builtin("noquote")
def noquote(obj: Value, right: bool = False) -> Value:
    """Mark text so that it prints without quotes, and perhaps aligned to the right.

    > noquote(c(estimate = "1.20", p = "<.001"))
    """
    if obj.inherits("noquote") or (not len(obj) and not isinstance(obj, Atomic | List)):
        return obj
    names = [*[""] * len(obj.classes), "right"] if right else None
    return obj.with_attr("class", Character.of([*obj.classes, "noquote"], names))


@builtin("print", method="noquote", visible=False)
def print_noquote(
    ctx: Context, x: Value, quote: bool = False, right: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """Show text without quotes.

    > print(noquote(matrix(c("a", "bbb"))), right = TRUE)
    """
    right = right or "right" in x.attrs.get("class", x).name_list()
    arguments = [*given(quote=quote, right=right), *dots.items()]
    call_on_part(ctx, "print", without_class(x, "noquote"), arguments)
    return x


@builtin("print", method="AsIs", visible=False)
def print_as_is(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """Show a value that `I` protects as it would show unprotected.

    > print(I(1:3))
    """
    call_with(ctx, "print", without_class(x, "AsIs"), dots.items())
    return x


@builtin("print", method="listof", visible=False)
def print_listof(ctx: Context, x: List, dots: Dots = NO_DOTS) -> Value:
    """Show each element of a list under its name.

    > print(structure(list(a = 1, b = "x"), class = "listof"))
    """
    for position, (name, item) in enumerate(x.pairs(), start=1):
        ctx.write(f"{f'Component {position}' if x.names is None else name} :\n")
        call_on_part(ctx, "print", item, dots.items())
        ctx.write("\n")
    return x


@builtin("print", method="formula", visible=False)
def print_formula(ctx: Context, x: Value, showEnv: bool = True, digits: int | None = None) -> Value:
    """Show a formula, and its environment unless that is the global one.

    > print(mpg ~ wt + hp)
    """
    plain = x.without_attrs("class", ".Environment")
    if plain.attrs:
        print_default(ctx, plain, digits)
    else:
        ctx.write("\n".join(code_lines(plain, print_settings(ctx, digits))) + "\n")
    for line in enclosure_lines(x.attrs.get(".Environment") if showEnv else None):
        ctx.write(line + "\n")
    return x
