"""Writing data frames and matrices as delimited text."""

from typing import Literal

import numpy as np

from rlite.errors import RError, warn
from rlite.files.tables.writing import Column, Style, delimited_text
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.files.connections import write_text
from rlite.values import Atomic, Character, Double, List, Logical, Value
from rlite.values.coercion import as_character, as_list
from rlite.values.frames import height, is_frame, row_labels
from rlite.values.rows import flat_columns, matrix_columns


def writable_columns(frame: List) -> list[tuple[str, Value]]:
    """The columns of a data frame, refused unless each has one value in a cell."""
    columns = list(flat_columns(frame))
    for name, column in columns:
        is_list = isinstance(column, List) and not column.inherits("POSIXlt")
        if is_list and any(len(item) != 1 for item in as_list(column).items):
            raise RError("unimplemented type 'list' in 'EncodeElement'", f"'{name}' is a list.")
    return columns


def is_text(column: Value) -> bool:
    return isinstance(column, Character | List) or column.inherits("factor")


@builtin("write.table", visible=False)
def write_table(
    ctx: Context,
    x: Value,
    file: Value | None = None,
    append: bool = False,
    quote: Atomic | None = None,
    sep: str = " ",
    eol: str = "\n",
    na: str = "NA",
    dec: str = ".",
    row_names: Atomic | None = None,
    col_names: Atomic | None = None,
    qmethod: Literal["escape", "double"] = "escape",
    fileEncoding: str = "",
) -> None:
    """Write a data frame or a matrix as text. A write that fails leaves the old file whole.

    Where commas, semicolons or tabs separate the fields, text that a spreadsheet would run as a
    formula gets an apostrophe in front, which rlite takes off when it reads the file.

    > write.table(head(cars, 3), row.names = FALSE)
    """
    if isinstance(x, Atomic) and len(x.dim or ()) == 2:
        pairs = matrix_columns(x, "V")
        labels = x.dimnames[0] or as_character(Double(np.arange(1.0, height(x) + 1)))
    else:
        frame = x if is_frame(x) else _as_frame(ctx, x)
        pairs, labels = writable_columns(frame), row_labels(frame)
    names = _labels(col_names, Character.of([name for name, _ in pairs]), "col.names")
    rows = _labels(row_names, labels, "row.names")
    if names and isinstance(col_names, Logical) and col_names.has_na():
        if rows is None:
            raise RError("'col.names = NA' makes no sense when 'row.names = FALSE'")
        names = Character.of(["", *names.tolist()])
    if append and names:
        warn("appending column names to file")
    is_quoted = not isinstance(quote, Logical) or bool(quote.is_true().any())
    chosen = (
        range(1, len(pairs) + 1) if quote is None or isinstance(quote, Logical) else quote.tolist()
    )

    def column(cells: Character, is_text: bool = True, wanted: bool = True) -> Column:
        return Column(cells, is_text, "all" if is_quoted and is_text and wanted else "none")

    columns = [column(rows)] if rows else []
    for number, (_, values) in enumerate(pairs, start=1):
        columns.append(column(_cells(ctx, values, dec), is_text(values), number in chosen))
    style = Style(sep, eol, na, '""' if qmethod == "double" else '\\"')
    text = delimited_text(column(names) if names else None, columns, style)
    write_text(ctx, file, text, append, fileEncoding)


def _as_frame(ctx: Context, x: Value) -> List:
    frame = (
        ctx.apply("data.frame", x)
        if isinstance(x, List) or x.dim or x.inherits("table")
        else ctx.apply("data.frame", x=x)
    )
    assert isinstance(frame, List)
    return frame


def _labels(given: Atomic | None, own: Character, argument: str) -> Character | None:
    if given is None:
        return own
    if isinstance(given, Logical) and len(given) == 1:
        return None if given.tolist() == [False] else own
    if not isinstance(given, Character) or len(given) != len(own):
        raise RError(
            f"invalid '{argument}' specification", f"Give TRUE, FALSE or {len(own)} names."
        )
    return given


def _cells(ctx: Context, column: Value, decimal: str) -> Character:
    cells = as_character(ctx.apply("as.character", column))
    if not isinstance(column, Double):
        return cells
    if column.has_na():
        cells = Character(cells.data.copy())
        cells.data[column.is_na()] = None
    if decimal != "." and not column.inherits("POSIXct"):
        cells = Character.of([cell and cell.replace(".", decimal) for cell in cells.tolist()])
    return cells


@builtin("write.csv", visible=False)
@builtin("write.csv2", visible=False)
def write_csv(
    ctx: Context,
    x: Value,
    file: Value | None = None,
    append: Value | None = None,
    quote: Atomic | None = None,
    sep: Value | None = None,
    eol: str = "\n",
    na: str = "NA",
    dec: Value | None = None,
    row_names: Atomic | None = None,
    col_names: Value | None = None,
    qmethod: Value | None = None,
    fileEncoding: str = "",
) -> None:
    """Write a CSV file, as `write.table` does. `write.csv2` uses semicolons and decimal commas.

    > write.csv(head(cars, 3), row.names = FALSE)
    """
    fixed = {"append": append, "col.names": col_names, "sep": sep, "dec": dec, "qmethod": qmethod}
    for name, value in fixed.items():
        if value is not None:
            warn(f"attempt to set '{name}' ignored", "write.table() lets you set it.")
    separator, decimal = (";", ",") if ctx.generic == "write.csv2" else (",", ".")
    has_row_names = row_names is None or row_names.tolist() != [False]
    header = Logical.of(None if has_row_names else True)
    write_table(
        ctx,
        x,
        file,
        quote=quote,
        sep=separator,
        eol=eol,
        na=na,
        dec=decimal,
        row_names=row_names,
        col_names=header,
        qmethod="double",
        fileEncoding=fileEncoding,
    )
