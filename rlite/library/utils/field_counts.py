"""Counting the fields of a delimited file."""

from __future__ import annotations

from rlite.files.tables.records import Dialect, Splitter
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.utils.read_table import one_character
from rlite.values import Integer, Value
from rlite.values.coercion import as_character


@builtin("count.fields")
def count_fields(
    ctx: Context,
    file: Value,
    sep: str = "",
    quote: str | None = "\"'",
    skip: int = 0,
    blank_lines_skip: bool = True,
    comment_char: str = "#",
) -> Integer:
    """The number of fields on each line, as `read.table` splits it.

    A row that runs over several lines has NA on all but the last.

    > count.fields(textConnection(c("a,b", "1,2,3")), sep = ",")
    """
    lines = as_character(ctx.apply("readLines", file, warn=False)).strings()[max(skip, 0) :]
    separator, comment = one_character(sep, "sep"), one_character(comment_char, "comment.char")
    splitter = Splitter(Dialect(separator or "", quote or "", comment or ""))
    text = "".join(f"{line}\n" for line in lines)
    counts: list[int | None] = []
    for _, fields in splitter.records(text, keep_blank=not blank_lines_skip):
        counts += [*[None] * "".join(fields).count("\n"), len(fields)]
    return Integer.of(counts)
