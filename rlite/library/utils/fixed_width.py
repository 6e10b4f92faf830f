"""Files whose columns are set by position."""

from __future__ import annotations

from itertools import accumulate

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Integers
from rlite.values import Value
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
