"""Reading and writing lines and loose values."""

from rlite.errors import RError, warn
from rlite.files.tables.columns import Cells, Kind, Notation, text_column, typed_column
from rlite.files.tables.options import Remarks
from rlite.files.tables.records import Dialect, Splitter
from rlite.files.text import split_lines
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Strings, Unsupported
from rlite.library.base.files.connections import (
    connection_for,
    declared_encoding,
    text_input,
    write_text,
)
from rlite.values import NULL, Atomic, Character, Double, List, Value
from rlite.values.attributes import describe
from rlite.wording import counted

_KINDS: dict[str, Kind] = {
    "logical": "logical",
    "integer": "integer",
    "double": "double",
    "character": "character",
}


@builtin("readLines")
def read_lines(
    ctx: Context,
    con: Value | None = None,
    n: int = -1,
    ok: bool = True,
    warn_: bool = True,
    encoding: str = "unknown",
    skipNul: bool = False,
) -> list[str]:
    """The lines of a file, a URL or a connection: all of them, or the next `n`.

    The encoding is recognised, and a last line without an end is read like any other.

    > readLines(textConnection("one\\ntwo"))
    """
    connection = connection_for(ctx, con or Character.of("stdin"), declared_encoding(encoding))
    text = connection.take_lines(None if n < 0 else n)
    lines = split_lines(text.replace("\0", "") if skipNul else text)
    if not ok and len(lines) < n:
        raise RError("too few lines read in readLines")
    return [line.partition("\0")[0] for line in lines] if "\0" in text else lines


@builtin("writeLines", visible=False)
def write_lines(
    ctx: Context, text: Value, con: Value | None = None, sep: str = "\n", useBytes: bool = False
) -> None:
    """Write each string, followed by `sep`, to the console, a file or a connection.

    > writeLines(c("one", "two"))
    """
    if not isinstance(text, Character):
        raise RError("can only write character objects", f"It is {describe(text)}.")
    write_text(ctx, con, sep.join([*text.strings(), ""]))


@builtin("write", visible=False)
def write(
    ctx: Context,
    x: Value,
    file: Value | None = None,
    ncolumns: int | None = None,
    append: bool = False,
    sep: str = " ",
) -> None:
    """Write values in lines of `ncolumns`: by default five numbers, or one string.

    > write(1:7, "")
    """
    width = (1 if isinstance(x, Character) else 5) if ncolumns is None else ncolumns
    if width < 1:
        raise RError("invalid 'ncolumns' argument")
    separators = [sep] * (min(width, len(x) + 1) - 1) + ["\n"]
    ctx.apply("cat", x, file=file or "data", sep=separators, append=append)


@builtin("scan")
def scan(
    ctx: Context,
    file: Value | None = None,
    what: Value | None = None,
    nmax: int = -1,
    n: int = -1,
    sep: str = "",
    quote: str | None = None,
    dec: str = ".",
    skip: int = 0,
    nlines: int = 0,
    na_strings: Strings | None = None,
    flush: Unsupported = None,
    fill: bool = False,
    strip_white: bool = False,
    quiet: bool = False,
    blank_lines_skip: bool = True,
    multi_line: Unsupported = None,
    comment_char: str = "",
    text: Character | None = None,
) -> Value:
    """Read values of the type of `what`. If that is a list, read records with a field for each.

    > scan(text = "3 4.5 6", quiet = TRUE)
    > scan(text = "a,1\\nb,2", what = list("", 0), sep = ",", quiet = TRUE)
    """
    if len(sep) > 1 or len(dec) != 1:
        raise RError("invalid 'sep' or 'dec' value: must be one byte")
    wanted_lines = max(skip, 0) + nlines if nlines > 0 else None
    if text is not None:
        content, source, _ = text_input(text)
        lines = split_lines(content[:].decode())[:wanted_lines]
    elif file is None or (isinstance(file, Character) and file.tolist() == [""]):
        raise RError("scan() cannot read from the keyboard", "Give the values as text =.")
    else:
        connection = connection_for(ctx, file)
        lines, source = split_lines(connection.take_lines(wanted_lines)), connection.description
    body = "\n".join([*lines[max(skip, 0) :], ""])
    if sep == "\n":
        lines = (
            [line.partition(comment_char)[0] for line in split_lines(body)]
            if comment_char
            else split_lines(body)
        )
        lines = [line.strip(" \t") for line in lines] if strip_white else lines
        rows = [[line] for line in lines if line or not blank_lines_skip]
    else:
        quotes = (quote or "") if ctx.supplied("quote") else "\"'"
        dialect = Dialect(sep, quotes, comment_char, strip_white)
        records = Splitter(dialect, source).records(body, skip + 1, not blank_lines_skip)
        rows = [record.fields or [""] for record in records]
    kinds = what.items if isinstance(what, List) else [what or Double.of(())]
    if not kinds:
        raise RError("empty 'what' specified")
    cells = [cell for row in rows for cell in row + [""] * (-len(row) % len(kinds) * fill)]
    cells = cells[: min([len(cells), *(c for c in (n, nmax * len(kinds)) if c > 0)])]
    if len(cells) % len(kinds):
        warn("number of items read is not a multiple of the number of columns")
        cells += [""] * (-len(cells) % len(kinds))
    notation = Notation(("NA",) if na_strings is None else na_strings, dec, possible_decimals="")
    columns = [
        _scanned(cells[at :: len(kinds)], kind, at, notation, source)
        for at, kind in enumerate(kinds)
    ]
    if not quiet:
        read = counted(len(cells) // len(kinds), "record" if isinstance(what, List) else "item")
        ctx.apply("message", f"Read {read}")
    return List.of(columns, what.names) if isinstance(what, List) else columns[0]


def _scanned(cells: list[str], what: Value, at: int, notation: Notation, source: str) -> Value:
    if what is NULL:
        return what
    if not isinstance(what, Atomic):
        raise RError("invalid 'what' specified")
    if isinstance(what, Character):
        return text_column(Cells.of(cells), notation)
    return typed_column(
        Cells.of(cells), str(at + 1), _KINDS[what.typeof], notation, Remarks(source)
    )
