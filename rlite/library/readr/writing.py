"""Writing tables as readr does: no row names, and quotes only where they are needed."""

import math
from decimal import Decimal
from typing import Literal

import numpy as np

from rlite.files.compression import method_for
from rlite.files.tables.writing import Column, Style, delimited_text
from rlite.files.text import encode
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame
from rlite.library.base.files.connections import write_bytes
from rlite.library.utils.write_table import is_text, writable_columns
from rlite.values import Character, Double, List, Value
from rlite.values.coercion import as_character
from rlite.values.grouping import distinct

Quoting = Literal["needed", "all", "none"]
_MARKS = {"write_csv": (",", "."), "write_csv2": (";", ","), "write_tsv": ("\t", ".")}


@builtin("write_csv", visible=False, snake_case=("col_names",))
@builtin("write_csv2", visible=False, snake_case=("col_names",))
@builtin("write_tsv", visible=False, snake_case=("col_names",))
@builtin("write_excel_csv", visible=False, snake_case=("col_names",))
@builtin("write_excel_csv2", visible=False, snake_case=("col_names",))
def write_csv(
    ctx: Context,
    x: DataFrame,
    file: Value,
    na: str = "NA",
    append: bool = False,
    col_names: bool | None = None,
    quote: Quoting = "needed",
    eol: str = "\n",
) -> Value:
    """Write a table, with every digit of its numbers. A name that ends in .gz compresses it.

    Text that a spreadsheet would run as a formula is marked, as by `write.csv`.

    > readr::write_csv(head(cars, 2), stdout())
    """
    if "excel" in ctx.generic and not ctx.supplied("quote"):
        quote = "all"
    return _written(
        ctx, x, file, _MARKS[ctx.generic.replace("excel_", "")], na, append, col_names, quote, eol
    )


@builtin("write_delim", visible=False, snake_case=("col_names",))
def write_delim(
    ctx: Context,
    x: DataFrame,
    file: Value,
    delim: str = " ",
    na: str = "NA",
    append: bool = False,
    col_names: bool | None = None,
    quote: Quoting = "needed",
    eol: str = "\n",
) -> Value:
    """`write_csv` with any separator.

    > readr::write_delim(head(cars, 2), stdout(), "|")
    """
    return _written(ctx, x, file, (delim, "."), na, append, col_names, quote, eol)


def _written(
    ctx: Context,
    x: List,
    file: Value,
    marks: tuple[str, str],
    na: str,
    append: bool,
    col_names: bool | None,
    quote: Quoting,
    eol: str,
) -> Value:
    text = _delimited(ctx, x, marks, na, not append if col_names is None else col_names, quote, eol)
    # A byte-order mark tells Excel that the file is UTF-8.
    mark = "\ufeff" * ("excel" in ctx.generic and not append)
    write_file(ctx, mark + text, file, append)
    return x


@builtin("format_csv", snake_case=("col_names",))
@builtin("format_tsv", snake_case=("col_names",))
def format_csv(
    ctx: Context,
    x: DataFrame,
    na: str = "NA",
    *,
    col_names: bool = True,
    quote: Quoting = "needed",
    eol: str = "\n",
) -> str:
    """What `write_csv` would write, as one string.

    > cat(readr::format_csv(head(cars, 2)))
    """
    return _delimited(
        ctx, x, _MARKS[ctx.generic.replace("format", "write")], na, col_names, quote, eol
    )


def _delimited(
    ctx: Context,
    x: List,
    marks: tuple[str, str],
    na: str,
    has_header: bool,
    quote: Quoting,
    eol: str,
) -> str:
    separator, decimal = marks
    pairs = writable_columns(x)
    columns = [
        Column(_cells(ctx, values, decimal), is_text(values), quote if is_text(values) else "none")
        for _, values in pairs
    ]
    header = Column(Character.of([name for name, _ in pairs]), True, quote) if has_header else None
    return delimited_text(header, columns, Style(separator, eol, na))


@builtin("write_file", visible=False)
def write_file(ctx: Context, x: str, file: Value, append: bool = False) -> str:
    """Write one string as it is.

    > readr::write_file("a\\nb", "notes.txt"); readr::read_file("notes.txt")
    """
    write_bytes(ctx, file, encode(x), method_for("".join(as_character(file).strings())), append)
    return x


def _cells(ctx: Context, column: Value, decimal: str) -> Character:
    if column.inherits("POSIXt"):
        return as_character(ctx.apply("format", column, "%Y-%m-%dT%H:%M:%SZ", tz="UTC"))
    if not isinstance(column, Double) or column.inherits("Date") or column.inherits("hms"):
        return as_character(ctx.apply("as.character", column))
    if decimal != ".":
        # With a decimal comma, the numbers of a column have the same number of decimals.
        texts = as_character(
            ctx.apply("format", column.bare(), digits=15, trim=True, decimal_mark=decimal)
        )
        return Character(np.where(column.is_na(), texts.missing(1).data, texts.data))
    codes, numbers = distinct(column)
    return Character.of([_shortest(number) for number in numbers.tolist()]).take(codes)


def _shortest(number: float) -> str | None:
    """The fewest digits that read back as the same double."""
    if not math.isfinite(number):
        return None if math.isnan(number) else "Inf" if number > 0 else "-Inf"
    digits = Decimal(repr(number)).normalize()
    trailing_zeros = int(digits.as_tuple().exponent)
    is_fixed = (abs(number) >= 1e-3 or not number) and trailing_zeros < 15
    return format(digits, "f" if is_fixed else "e").replace("+", "")


@builtin("write_rds", visible=False)
def write_rds(
    ctx: Context, x: Value, file: Value, compress: Literal["none", "gz", "bz2", "xz"] = "none"
) -> Value:
    """`saveRDS`, by default without compression.

    > path <- tempfile(); readr::write_rds(1:3, path); readr::read_rds(path)
    """
    ctx.apply("saveRDS", x, file, compress=method_for(compress) or False)
    return x


@builtin("read_rds")
def read_rds(ctx: Context, file: Value) -> Value:
    """`readRDS` by another name.

    > path <- tempfile(); saveRDS(1:3, path); readr::read_rds(path)
    """
    return ctx.apply("readRDS", file)


@builtin("write_lines", visible=False)
def write_lines(
    ctx: Context, x: Value, file: Value, sep: str = "\n", *, append: bool = False
) -> Value:
    """Write each element on a line.

    > readr::write_lines(1:2, "notes.txt")
    """
    lines = ctx.apply("paste0", x, sep, recycle0=True)
    ctx.apply("cat", lines, file=file, sep="", append=append)
    return x
