"""Reading delimited text into tibbles."""

import re

import numpy as np

from rlite.errors import RError, warn
from rlite.files.tables.columns import Kind
from rlite.files.tables.options import Defaults, Options
from rlite.files.tables.reader import read_table
from rlite.files.text import decode
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, Doubles, LazyDots, Strings
from rlite.library.base.files.connections import Input, open_input, text_input
from rlite.library.base.text.text_arguments import map_text
from rlite.library.dplyr.binding import rows_bound
from rlite.library.dplyr.columns import select
from rlite.library.readr.columns import Collector, collectors_for, spec_of
from rlite.library.readr.conversion import EXPECTED, collected, settings_of
from rlite.library.tibble.columns import make_tibble, numbered_repeats, repaired_by
from rlite.library.utils.read_table import one_character
from rlite.values import NULL, Atomic, Character, Double, Integer, List, Promise, Value
from rlite.values.attributes import class_of
from rlite.values.coercion import doubles
from rlite.values.indexing import member
from rlite.wording import listed

_MISSING = ("", "NA")
_FUNCTION_DEFAULTS = {
    "read_csv": Defaults(",", ".", _MISSING),
    "read_csv2": Defaults(";", ",", _MISSING),
    "read_tsv": Defaults("\t", ".", _MISSING),
    "read_table": Defaults("", ".", _MISSING),
}
_DOUBLED_QUOTE = re.compile(rb'[^,;|\s]""|""[^,;|\s]')
_SNAKE = (
    *("col_names", "col_types", "col_select", "trim_ws", "n_max", "guess_max"),
    *("name_repair", "show_col_types", "skip_empty_rows", "escape_double"),
)
_KINDS = {"numeric": "double", "Date": "date", "POSIXct": "datetime", "hms": "time"}


@builtin("read_csv", snake_case=_SNAKE)
@builtin("read_csv2", snake_case=_SNAKE)
@builtin("read_tsv", snake_case=_SNAKE)
@builtin("read_table", snake_case=_SNAKE)
def read_csv(
    ctx: Context,
    file: Value,
    col_names: Atomic | None = None,
    col_types: Value | None = None,
    col_select: Promise | None = None,
    id_: str | None = None,
    locale: List | None = None,
    na: Strings | None = None,
    quote: str = '"',
    comment: str = "",
    trim_ws: bool | None = None,
    skip: int | None = None,
    n_max: float = np.inf,
    guess_max: float = np.inf,
    name_repair: Value | None = None,
    progress: bool = True,
    show_col_types: bool = False,
    skip_empty_rows: bool = True,
    delim: str | None = None,
    escape_double: bool = True,
) -> Value:
    """Read a table into a tibble, with the same care for messy files as `read.csv`.

    Names stay as written, numbers are doubles, and ISO dates and times are recognised. Types are
    judged from every row, whatever `guess_max` says. Wrap literal text in `I()`.

    > readr::read_csv(I("day,sales\\n2024-03-01,12.5"))
    """
    is_paths = isinstance(file, Character) and not _is_literal(file)
    if isinstance(file, Character) and is_paths and (len(file) > 1 or id_ is not None):
        return _read_each(ctx, file, id_)
    if id_ is not None:
        raise RError("`id` needs the paths of files.")
    content, source, encoding = _input(ctx, file)
    if not escape_double and _DOUBLED_QUOTE.search(content[:]):
        raise RError("rlite always reads a doubled quote as one", "Leave out `escape_double`.")
    given = col_names.strings() if isinstance(col_names, Character) else None
    settings = settings_of(locale)
    options = Options(
        _FUNCTION_DEFAULTS[ctx.generic],
        header=col_names is None or col_names.tolist() == [True],
        separator=one_character(delim, "delim"),
        decimal=one_character(settings.get("decimal_mark"), "decimal_mark", may_be_empty=False),
        missing=na,
        strip=trim_ws,
        skip=skip if skip is None else max(skip, 0),
        max_rows=int(n_max) if 0 <= n_max < np.inf else None,
        quotes=quote,
        comment=one_character(comment, "comment") or "",
        keep_blank_lines=not skip_empty_rows,
        encoding=settings.get("encoding", encoding),
        keep_leading_zeros=True,
    )

    def kinds(header: list[str] | None, width: int) -> list[Kind]:
        collectors = collectors_for(col_types, numbered_repeats(_names(header, given, width)))
        return ["guess" if each.kind == "guess" else "character" for each in collectors]

    table = read_table(content, source, options, kinds)
    names = repaired_by(ctx, _names(table.header, given, len(table.columns)), name_repair, "unique")
    named = col_types.name_list() if col_types else []
    if unknown := [name for name in named if name not in ("", ".default", *names)]:
        warn(f"The following named parsers don't match the column names: {listed(unknown)}")
    cells = table.columns if trim_ws is False else list(map(_trimmed, table.columns))
    typed = zip(names, cells, collectors_for(col_types, names), strict=True)
    columns, failures, used = [], [], []
    for number, (name, column, collector) in enumerate(typed, start=1):
        values = NULL if collector.kind == "skip" else collected(ctx, column, collector, settings)
        found = _KINDS.get(class_of(values)[0], class_of(values)[0])
        used.append((name, Collector(found) if collector.kind == "guess" else collector))
        if values is not NULL:
            columns.append((name, values))
            if collector.kind != "guess" and isinstance(values, Atomic) and values.has_na():
                rows = np.flatnonzero(values.is_na() & ~column.is_na()).tolist()
                first, kind = (
                    1 + (table.header is not None),
                    EXPECTED.get(collector.kind, collector.kind),
                )
                failures += [(at + first, number, kind, column.data[at], source) for at in rows]
    tibble = make_tibble(columns, len(table.columns[0]))
    if failures:
        row, number, kind, text, _ = min(failures)
        warn(
            "One or more parsing issues, call `problems()` on your data frame for details",
            f"Row {row} of column {number} should be {kind}, but is '{text}'.",
        )
        tibble = tibble.with_attr("problems", problems_table(sorted(failures)))
    if col_select is not None:
        return select(ctx, tibble, LazyDots([col_select], ("",)))
    return tibble.with_attr("spec", spec_of(used)).with_class("spec_tbl_df", *tibble.classes)


@builtin("read_delim")
def read_delim(ctx: Context, file: Value, delim: str | None = None, *, others: LazyDots) -> Value:
    """`read_csv` with any separator. Without `delim`, the file shows which.

    > readr::read_delim(I("x|y\\n1|2"), "|")
    """
    arguments: list[Value | Promise] = [
        file,
        NULL if delim is None else Character.of(delim),
        *others.promises,
    ]
    return ctx.invoke("read_csv", arguments, ["file", "delim", *others.names])


@builtin("fwf_widths", snake_case=("col_names",))
def fwf_widths(widths: Integer, col_names: Strings | None = None) -> List:
    """Where the fields of `read_fwf` lie, from their widths. NA takes the rest of the line.

    > readr::fwf_widths(c(3, 2), c("id", "age"))
    """
    ends = np.cumsum(doubles(widths))
    return fwf_positions(np.append(0, ends[:-1]) + 1, ends, col_names)


@builtin("fwf_positions", snake_case=("col_names",))
def fwf_positions(start: Doubles, end: Doubles, col_names: Strings | None = None) -> List:
    """The same, from the first and last position of each field.

    > readr::fwf_positions(c(1, 5), c(3, 6), c("id", "age"))
    """
    if len(start) != len(end) or len(col_names or start) != len(start) or not np.all(start >= 1):
        raise RError("Each field needs a start of 1 or more, an end and a name.")
    names = Character.of(_names(None, col_names, len(start)))
    return make_tibble({"begin": Double(start - 1), "end": Double(end), "col_names": names})


@builtin("read_fwf", snake_case=("col_positions",))
def read_fwf(
    ctx: Context, file: Value, col_positions: DataFrame, *, others: LazyDots, skip: int = 0
) -> Value:
    """`read_csv` for fields at fixed positions.

    > readr::read_fwf(I("00125\\n00231"), readr::fwf_widths(c(3, 2), c("id", "age")))
    """
    begins, ends = (doubles(member(col_positions, name)) for name in ("begin", "end"))
    lines = read_lines(ctx, file, skip, skip_empty_rows=True)
    fields = [
        ctx.apply("substr", lines, a + 1, b)
        for a, b in zip(begins, np.nan_to_num(ends, nan=1e9), strict=True)
    ]
    text = ctx.apply("paste", *fields, sep="\t").with_class("AsIs")
    options = {"col_names": member(col_positions, "col_names"), "quote": Character.of("")}
    arguments: list[Value | Promise] = [text, *options.values(), *others.promises]
    return ctx.invoke("read_tsv", arguments, ["file", *options, *others.names])


@builtin("read_lines", snake_case=("skip_empty_rows", "n_max"))
def read_lines(
    ctx: Context, file: Value, skip: int = 0, skip_empty_rows: bool = False, n_max: float = np.inf
) -> Character:
    """The lines of a file.

    > readr::write_lines(c("a", "b"), "notes.txt"); readr::read_lines("notes.txt", skip = 1)
    """
    lines = read_file(ctx, file).split("\n")
    lines = lines[max(skip, 0) : None if lines[-1] else -1]
    lines = [line for line in lines if line.strip() or not skip_empty_rows]
    return Character.of(lines[: int(n_max)] if 0 <= n_max < np.inf else lines)


@builtin("read_file")
def read_file(ctx: Context, file: Value) -> str:
    """A whole file as one string, in which every line ends with "\\n".

    > readr::write_lines(c("a", "b"), "notes.txt"); readr::read_file("notes.txt")
    """
    if isinstance(file, Character) and _is_literal(file):
        return "\n".join(file.strings())
    content, _, encoding = open_input(ctx, file)
    return decode(content[:], encoding)


def _read_each(ctx: Context, paths: Character, id_name: str | None) -> Value:
    """Several files as one table, by repeating the call for each."""
    call = ctx.matched_call()
    options = [(name, code) for name, code in call.arguments() if name not in ("file", "id")]
    codes, names = [code for _, code in options], ["file", *(name for name, _ in options)]
    tables = [ctx.evaluate(call.with_args([path, *codes], names)) for path in paths.elements()]
    if len({tuple(table.name_list()) for table in tables}) > 1:
        raise RError("Files must have consistent column names.")
    return rows_bound(ctx, [("", List.of(tables, paths.strings()))], id_name)


def _is_literal(file: Character) -> bool:
    return file.inherits("AsIs") or "\n" in "".join(file.strings())


def _input(ctx: Context, file: Value) -> Input:
    if isinstance(file, Character) and _is_literal(file):
        return text_input(file)
    return open_input(ctx, file)


def problems_table(failures: list[tuple[int, int, str, str, str]]) -> List:
    kinds = (Integer, Integer, Character, Character, Character)
    names = ("row", "col", "expected", "actual", "file")
    return make_tibble(
        {name: kinds[at].of([row[at] for row in failures]) for at, name in enumerate(names)}
    )


def _trimmed(column: Atomic) -> Atomic:
    """Unlike `read.csv`, readr trims inside quotes too."""
    if not isinstance(column, Character):
        return column
    return map_text(Character, lambda text: text.strip(" \t"), column)


def _names(header: list[str] | None, given: list[str] | None, width: int) -> list[str]:
    if header is not None:
        return [""] * (width - len(header)) + header
    names = (given or [])[:width]
    return names + [f"X{at + 1}" for at in range(len(names), width)]
