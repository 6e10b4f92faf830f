"""What the first lines of a file show: its separator, its titles, its header, its decimal mark."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, TypeAlias

from rlite.errors import RError
from rlite.files.tables.numbers import evident_marks, fits, is_number, means_missing
from rlite.files.tables.options import Options, Remarks
from rlite.files.tables.records import Dialect, Record, Splitter
from rlite.wording import counted

Row: TypeAlias = Sequence[str]

SAMPLE_ROWS = 60
_MAX_TITLE_ROWS = 25
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", "": "spaces"}
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n')
_YEAR = re.compile(r"(1[89]|2[01])\d\d")


class Layout(NamedTuple):
    dialect: Dialect
    header: list[str] | None
    # The number of columns, which is one more than the header's if rows have names.
    width: int
    # The line on which the rows start, counted from 1.
    first_line: int
    sample: list[Record]
    decimal: str
    # Whether anything but habit speaks for that decimal mark.
    is_decimal_certain: bool


def survey(head: str, options: Options, remarks: Remarks) -> Layout:
    """The layout of a file, from the text of its opening lines past any that the user skips."""
    line = (options.skip or 0) + 1
    separator = options.separator
    if declared := _SEPARATOR_LINE.match(head):
        head, line = head[declared.end() :], line + 1
        separator = declared[1] if separator is None else separator
        remarks.assume(f"skipped the line sep={declared[1]}")
    if separator is None:
        separator = _likeliest_separator(head, options)
        if separator != options.defaults.separator and separator in head:
            remarks.assume(f"took {_SEPARATORS[separator]} as the separator")
    dialect = _dialect(separator, options)
    records = _sample(head, dialect, line)
    header = None
    if _has_header(records, options):
        if options.skip is None:
            titles = count_titles([record.fields for record in records], ragged=not separator)
            if titles:
                remarks.assume(f"skipped {counted(records[titles].line - line, 'line')} of titles")
            records = records[titles:]
        (line, header), *records = records
        line += 1 + sum(name.count("\n") for name in header)
        header = header if dialect.strip else [name.strip() for name in header]
    rows = [record.fields for record in records]
    decimal, is_certain = decimal_mark(rows, separator, options, remarks)
    return Layout(
        dialect, header, _width(header, rows, options), line, records, decimal, is_certain
    )


def _dialect(separator: str, options: Options) -> Dialect:
    return Dialect(separator, options.quotes, options.comment, options.strip is not False)


def _sample(head: str, dialect: Dialect, line: int = 1) -> list[Record]:
    records: list[Record] = []
    # The head may end inside a quote. A real fault is reported when the rows are read.
    with suppress(RError):
        records.extend(islice(Splitter(dialect).records(head, line), SAMPLE_ROWS))
    return records


def _likeliest_separator(head: str, options: Options) -> str:
    """The expected separator, unless another makes a more regular or more numeric table."""
    expected = options.defaults.separator
    if expected == "," and options.header and _is_one_column_of_decimals(head):
        return ";"
    rivals = [s for s in _SEPARATORS if s != expected and (s or " ") in head]
    if not rivals:
        return expected
    best, best_score = expected, _regularity(head, expected, options)
    for rival in rivals:
        regular, numeric = score = _regularity(head, rival, options)
        # Ordinary text is full of spaces, so only numbers speak for them.
        is_plausible = regular > 0.5 and (rival or (numeric >= 0.5 and not best_score[0]))
        if (
            is_plausible
            and score > best_score
            and (numeric or not _is_one_name(head, rival, options))
        ):
            best, best_score = rival, score
    return best


def _is_one_name(head: str, separator: str, options: Options) -> bool:
    """Whether one name stands above texts such as Smith; J, whose halves are not two columns."""
    rows = [record.fields for record in _sample(head, _dialect(separator, options))]
    return (
        bool(options.header)
        and len(rows[0]) == 1
        and _usual_width(rows) == 2
        and not count_titles(rows)
    )


def _is_one_column_of_decimals(head: str) -> bool:
    """Whether one name stands above 1,5 and 2,25, which R takes for row names and values."""
    name, *cells = head.split("\n")
    cells = [cell for cell in cells if cell and not means_missing(cell)]
    if "," in name or "," not in head or not all(fits(cell, ",") for cell in cells):
        return False
    return len(cells) < 5 or any(not cell.startswith(f"{n},") for n, cell in enumerate(cells, 1))


def _regularity(head: str, separator: str, options: Options) -> tuple[float, float]:
    """The share of rows that have the usual width, and the share of numbers in a few of them."""
    rows = [record.fields for record in _sample(head, _dialect(separator, options))]
    width = _usual_width(rows)
    if width < 2:
        return 0, 0
    regular = [row for row in rows if len(row) == width]
    cells = [cell for row in regular[-3:] for cell in row]
    return len(regular) / len(rows), sum(map(is_number, cells)) / len(cells)


def _usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(map(len, reversed(rows)))
    return max(widths, key=widths.__getitem__, default=0)


def _has_header(records: list[Record], options: Options) -> bool:
    if options.header is not None or len(records) < 2:
        return bool(options.header and records)
    return len(records[0].fields) == max(len(record.fields) for record in records[1:5]) - 1


def count_titles(rows: Sequence[Row], ragged: bool = False) -> int:
    """How many rows stand above the header: sparse ones, followed by one that names columns.

    Where spaces separate the fields (`ragged`), a title may have any number of words.
    """
    width = max(map(_filled, rows[len(rows) // 2 :]), default=0)
    titles = 0
    for row in rows[:_MAX_TITLE_ROWS]:
        is_sparse = _filled(row) <= (width + 1) // 2 and _filled(row) < width
        if not (is_sparse or not any(row) or (ragged and len(row) not in (width, width - 1))):
            break
        titles += 1
    if not 0 < titles < min(len(rows), _MAX_TITLE_ROWS):
        return 0
    above, candidate, below = rows[:titles], rows[titles], rows[titles + 1 :]
    if not any(map(any, above)) or names_numeric_columns(candidate, below):
        return titles
    # With no numbers to go by, only a lone phrase above a full row of names is a title.
    margin = next(at for at, cell in enumerate(candidate) if cell)
    opening = [at for at, cell in enumerate(above[0]) if cell]
    is_phrase = len(opening) == 1 and opening[0] <= margin and not any(map(is_number, above[0]))
    is_set_apart = width > 2 or not any(above[-1])
    has_names = all(_YEAR.fullmatch(cell) or not is_number(cell) for cell in candidate)
    return titles if is_phrase and is_set_apart and has_names else 0


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def numeric_columns(rows: Sequence[Row]) -> list[int]:
    """The columns in which most of the filled cells of the first rows are numbers."""
    rows = rows[:12]
    found = []
    for at in range(_usual_width(rows)):
        cells = [row[at] for row in rows if at < len(row) and row[at]]
        cells = [cell for cell in cells if not means_missing(cell)]
        if 2 * sum(map(is_number, cells)) > len(cells):
            found.append(at)
    return found


def names_numeric_columns(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row has words, and no numbers, above the columns of numbers."""
    if any(map(is_number, row)):
        return False
    cells = [row[at] for at in numeric_columns(below) if at < len(row)]
    return any(cell and not means_missing(cell) for cell in cells)


def looks_like_units(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row under the header holds only words, or only dashes, where numbers belong."""
    return set(row) - {""} == {"-"} or names_numeric_columns(row, below)


def looks_like_data(header: Row, below: Sequence[Row]) -> bool:
    """Whether a supposed header has measurements, not years or labels, above the numbers."""
    if not any(map(is_number, header)):
        return False
    cells = [header[at] for at in numeric_columns(below) if at < len(header) and header[at]]
    if all(map(_YEAR.fullmatch, cells)) or not all(map(is_number, cells)):
        return False
    return cells not in ([str(n) for n in range(start, start + len(cells))] for start in (0, 1))


def _width(header: Row | None, rows: Sequence[Row], options: Options) -> int:
    if header is None:
        return max(options.width, *map(len, rows[:5]), 0)
    longer = [row for row in rows if len(row) == len(header) + 1]
    has_row_names = 2 * len(longer) > len(rows) and any(row[-1] for row in longer)
    return len(header) + has_row_names


def decimal_mark(
    rows: Sequence[Row], separator: str, options: Options, remarks: Remarks
) -> tuple[str, bool]:
    if options.decimal is not None:
        return options.decimal, True
    expected = options.defaults.decimal
    if separator == "," and expected == ".":
        return expected, True
    marks = evident_marks(cell for row in rows for cell in row)
    if len(marks) == 1 and expected not in marks:
        remarks.assume(f"took '{min(marks)}' as the decimal mark")
        return min(marks), True
    return expected, bool(marks) or expected == ","
