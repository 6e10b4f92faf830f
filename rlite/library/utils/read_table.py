"""Reading delimited text into data frames."""

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, warn
from rlite.files.tables.columns import Kind
from rlite.files.tables.options import Defaults, Options
from rlite.files.tables.reader import read_table as read_delimited
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Strings, Unsupported
from rlite.library.base.files.connections import declared_encoding, open_input, text_input
from rlite.values import Atomic, Character, Integer, List, Logical, Value
from rlite.values.coercion import as_character
from rlite.values.factors import as_factor
from rlite.values.frames import make_frame
from rlite.values.grouping import distinct
from rlite.values.names import make_names
from rlite.wording import listed

# How each value of `colClasses` is read, and the function that then finishes the column.
_CLASSES: dict[str | None, tuple[Kind, str]] = {
    None: ("guess", ""),
    "NULL": ("character", ""),
    "character": ("character", ""),
    "logical": ("logical", ""),
    "integer": ("integer", ""),
    "numeric": ("double", ""),
    "double": ("double", ""),
    "factor": ("character", "factor"),
    "Date": ("character", "as.Date"),
    "POSIXct": ("character", "as.POSIXct"),
}
_FUNCTION_DEFAULTS = {
    "read.table": Defaults("", fill=False),
    "read.csv": Defaults(","),
    "read.csv2": Defaults(";", ","),
    "read.delim": Defaults("\t"),
    "read.delim2": Defaults("\t", ","),
}


def one_character(text: str | None, argument: str, may_be_empty: bool = True) -> str | None:
    if text is not None and (len(text) > 1 or text == "\n" or not (text or may_be_empty)):
        raise RError(f"invalid '{argument}' value: must be one byte", f"It is {text!r}.")
    return text


@builtin("read.table")
@builtin("read.csv")
@builtin("read.csv2")
@builtin("read.delim")
@builtin("read.delim2")
def read_table(
    ctx: Context,
    file: Value | None = None,
    header: bool | None = None,
    sep: str | None = None,
    quote: str | None = None,
    dec: str | None = None,
    numerals: Unsupported = None,
    row_names: Atomic | None = None,
    col_names: Strings | None = None,
    as_is: Atomic | None = None,
    na_strings: Character | None = None,
    colClasses: Character | None = None,
    nrows: float = -1,
    skip: int | None = None,
    check_names: bool = True,
    fill: bool | None = None,
    strip_white: bool | None = None,
    blank_lines_skip: bool = True,
    comment_char: str | None = None,
    allowEscapes: Unsupported = None,
    flush: bool = False,
    stringsAsFactors: bool = False,
    fileEncoding: str = "",
    encoding: str = "unknown",
    text: Character | None = None,
    skipNul: bool = True,
) -> List:
    """Read a table from a file, a compressed file, a URL, a connection or `text`.

    `read.table` expects spaces between fields and no header. The others expect a header, and
    commas (`read.csv`), semicolons (`read.csv2`) or tabs (`read.delim`). The two whose names end
    in 2 expect decimal commas.

    Where the file shows another separator, decimal mark or encoding, or has titles, empty rows,
    padding, grouped numbers or N/A among numbers, it is read as the clean file would be, with a
    note. Arguments that you give always win. A row with too many fields is an error.

    > read.csv(text = "x,y\\n1,2.5\\n2,3.5")
    > read.table(text = "x y\\n1 2.5\\n2 3.5", header = TRUE)
    """
    is_plain = ctx.generic == "read.table"
    if text is not None:
        content, source, _ = text_input(text)
    elif file is not None:
        content, source, declared = open_input(ctx, file)
        fileEncoding = fileEncoding or declared or declared_encoding(encoding) or ""
    else:
        raise RError('argument "file" is missing, with no default')
    if quote is None:
        quote = "" if ctx.supplied("quote") else "\"'" if is_plain else '"'
    comment = one_character(comment_char, "comment.char")
    options = Options(
        _FUNCTION_DEFAULTS[ctx.generic],
        header=True if header is None and not is_plain else header,
        separator=one_character(sep, "sep"),
        decimal=one_character(dec, "dec", may_be_empty=False),
        missing=_missing_cells(ctx, na_strings),
        strip=strip_white,
        fill=fill,
        skip=skip if skip is None else max(skip, 0),
        max_rows=int(nrows) if 0 < nrows < np.inf else None,
        quotes=quote,
        comment="#" * is_plain if comment is None else comment,
        keep_blank_lines=not blank_lines_skip,
        flush=flush,
        width=len(col_names or ()),
        encoding=fileEncoding if text is None else None,
    )

    def classes_for(header: list[str] | None, width: int) -> list[str | None]:
        if colClasses is None or not len(colClasses):
            return [None] * width
        return _classes(colClasses, _names(header, width, col_names, check_names))

    table = read_delimited(content, source, options, lambda *shape: _kinds(classes_for(*shape)))
    names = _names(table.header, len(table.columns), col_names, check_names)
    classes = classes_for(table.header, len(names))
    named = colClasses.name_list() if colClasses else []
    if unknown := [name for name in named if name and name not in names]:
        warn("not all columns named in 'colClasses' exist", f"There is no {listed(unknown)}.")
    keeps_text = _kept_as_text(as_is, names, stringsAsFactors)
    columns = [
        (name, _finished(ctx, column, wanted, keep))
        for name, column, wanted, keep in zip(
            names, table.columns, classes, keeps_text, strict=True
        )
        if wanted != "NULL"
    ]
    is_header_short = table.header is not None and len(table.header) < len(names)
    if is_header_short and classes[0] != "NULL" and not ctx.supplied("row_names"):
        row_names = Integer.of(1)
    return _with_row_names(columns, row_names, len(table.columns[0]))


def _missing_cells(ctx: Context, na_strings: Character | None) -> list[str] | None:
    if na_strings is None:
        return [] if ctx.supplied("na_strings") else None
    return na_strings.strings()


def _names(header: list[str] | None, width: int, given: list[str] | None, check: bool) -> list[str]:
    has_row_names = header is not None and len(header) < width
    names = given or header or [f"V{at + 1}" for at in range(width)]
    if len(names) + has_row_names != width:
        raise RError(
            "more columns than column names"
            if len(names) < width
            else "more column names than columns",
            f"There are {width} columns and {len(names)} names.",
        )
    return ["row.names"] * has_row_names + (make_names(names, unique=True) if check else names)


def _classes(given: Character, names: list[str]) -> list[str | None]:
    if given.names is None:
        return given.recycled(len(names)).tolist()
    by_name = dict(zip(given.name_list(), given.tolist(), strict=True))
    return [by_name.get(name) for name in names]


def _kinds(classes: Sequence[str | None]) -> list[Kind]:
    for name in classes:
        if name not in _CLASSES:
            raise RError(
                f"no method or default for coercing “character” to “{name}”",
                f"colClasses may hold NA, {', '.join(filter(None, _CLASSES))}.",
            )
    return [_CLASSES[name][0] for name in classes]


def _kept_as_text(as_is: Atomic | None, names: list[str], as_factors: bool) -> list[bool]:
    if as_is is None:
        return [not as_factors] * len(names)
    if isinstance(as_is, Logical):
        return [bool(flag) for flag in as_is.recycled(len(names)).tolist()]
    choices = names if isinstance(as_is, Character) else list(range(1, len(names) + 1))
    chosen = as_is.tolist()
    if not set(chosen) <= set(choices):
        raise RError("invalid 'as.is' expression", f"The columns are {listed(names, limit=20)}.")
    return [choice in chosen for choice in choices]


def _finished(ctx: Context, column: Atomic, wanted: str | None, keep_text: bool) -> Value:
    if function := _CLASSES[wanted][1]:
        return ctx.apply(function, column)
    if wanted is None and isinstance(column, Character) and not keep_text:
        return as_factor(column)
    return column


def _with_row_names(columns: list[tuple[str, Value]], given: Atomic | None, height: int) -> List:
    if given is None:
        return make_frame(columns, height)
    names = [name for name, _ in columns]
    labels: Value = given
    if len(given) == 1:
        choices = names if isinstance(given, Character) else list(range(1, len(names) + 1))
        if given.tolist()[0] in choices:
            labels = columns.pop(choices.index(given.tolist()[0]))[1]
    if len(labels) != height:
        raise RError("invalid 'row.names' length", f"The columns are {listed(names, limit=20)}.")
    labels = labels if isinstance(labels, Integer) and not labels.attrs else as_character(labels)
    if labels.has_na():
        raise RError("missing values in 'row.names' are not allowed")
    codes, values = distinct(labels)
    if len(values) < height:
        raise RError(
            "duplicate 'row.names' are not allowed",
            f"'{values.tolist()[np.bincount(codes).argmax()]}' repeats. A header that is one name "
            "short makes row names of the first column; row.names = NULL keeps it as a column.",
        )
    return make_frame(columns, labels)
