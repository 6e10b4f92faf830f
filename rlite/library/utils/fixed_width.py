"""Files whose columns are set by position, and counting the fields of other files."""

from __future__ import annotations

import csv
from itertools import accumulate

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Integers
from rlite.library.utils.read_table import one_character
from rlite.values import Integer, Value
from rlite.values.coercion import as_character


@builtin("read.fwf")
def read_fixed_width(
    ctx: Context,
    file: Value,
    widths: Integers,
    header: bool = False,
    sep: str = "\t",
    skip: int = 0,
    n: int = -1,
    dots: Dots = NO_DOTS,
) -> Value:
    """Read columns of given widths. A negative width skips so many characters.

    Fields lose their padding. A header has `sep` between its names.
    Other arguments are those of `read.table`.

    > read.fwf(textConnection(c("0011985M", "0021990F")), c(3, -2, 2, 1))
    """
    if not (widths > 0).any():
        raise RError("'widths' must have a positive width")
    lines = as_character(ctx.apply("readLines", file, warn=False)).strings()[max(skip, 0) :]
    spans = list(zip(widths.tolist(), accumulate(abs(widths).tolist()), strict=True))
    rows = [
        sep.join(line[end - width : end].strip() or "NA" for width, end in spans if width >= 0)
        for line in lines[header:][: n if n >= 0 else None]
    ]
    settings = {"quote": "", **dict(dots.items())}
    return ctx.apply("read.table", text=lines[:header] + rows, header=header, sep=sep, **settings)


@builtin("count.fields")
def count_fields(ctx: Context, file: Value, sep: str = "", skip: int = 0) -> Integer:
    """The number of fields in each row of a file that is not blank.

    > count.fields(textConnection(c("a,b", "1,2,3")), sep = ",")
    """
    lines = as_character(ctx.apply("readLines", file, warn=False)).strings()[max(skip, 0) :]
    if not one_character(sep, "sep"):
        lines = [" ".join(line.split()) for line in lines]
    try:
        return Integer.of([len(row) for row in csv.reader(lines, delimiter=sep or " ") if row])
    except (csv.Error, ValueError) as error:
        raise RError("cannot split the file into fields", str(error)) from None
