"""Excel workbooks. A sheet goes through the same checks as a CSV file."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.files.dates.vectors import make_times
from rlite.files.optional import requiring
from rlite.files.sources import Content
from rlite.files.tables.columns import Cells, Kind, Notation, typed_column
from rlite.files.tables.layout import SAMPLE_ROWS, count_titles
from rlite.files.tables.numbers import evident_marks, means_missing, reads_two_ways
from rlite.files.tables.options import Options, Remarks
from rlite.files.tables.reader import Kinds, Table, point_out_odd_rows
from rlite.files.tables.records import PADDING
from rlite.values import NA_REAL, Atomic, Double, Integer
from rlite.values.coercion import as_double
from rlite.wording import counted, listed

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

Cell: TypeAlias = str | float | date | time | timedelta
Rows: TypeAlias = Sequence[Sequence[Cell]]

_RANGE = re.compile(r"\$?([A-Z]{1,3})?\$?(\d{1,7})?:\$?([A-Z]{1,3})?\$?(\d{1,7})?")
_EPOCH = datetime(1970, 1, 1)
# A time of day alone falls on Excel's day zero.
_DAY_ZERO = datetime(1899, 12, 31)


class Area(NamedTuple):
    rows: slice
    columns: slice


def parse_area(text: str) -> Area:
    """The cells that "B2:D10", "B:D" or "2:10" names."""
    match = _RANGE.fullmatch((text if ":" in text else f"{text}:{text}").upper())
    if not match or not any(match.groups()):
        raise RError(f"Can't parse the cell range '{text}'", 'Write it as in "B2:D10".')
    left, top, right, bottom = match.groups()
    rows = slice(max(int(top or 1) - 1, 0), int(bottom) if bottom else None)
    return Area(rows, slice(_column_number(left or "A") - 1, _column_number(right or "") or None))


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


@contextmanager
def _opened(content: Content, source: str) -> Iterator[CalamineWorkbook]:
    with requiring("python-calamine", "Excel workbooks"):
        from python_calamine import CalamineError, CalamineWorkbook

    try:
        yield CalamineWorkbook.from_filelike(io.BytesIO(content))
    except CalamineError as error:
        raise RError(
            f"cannot read {source} as an Excel workbook: {error}",
            "If it is text, use read.csv()." if len(content) else "The file is empty.",
        ) from None


def sheet_names(content: Content, source: str) -> list[str]:
    with _opened(content, source) as workbook:
        return workbook.sheet_names


def read_sheet(
    content: Content,
    source: str,
    options: Options,
    sheet: str | int | None = None,
    area: Area | None = None,
    kinds: Kinds | None = None,
) -> Table:
    """The table on a sheet, which is named, or counted from 1. Numbers are doubles."""
    remarks = Remarks(source)
    with _opened(content, source) as workbook:
        names = workbook.sheet_names
        name = _chosen(names, 1 if sheet is None else sheet)
        cells = workbook.get_sheet_by_name(name, load_merged_cells=False)
        rows: Rows = cells.to_python(skip_empty_area=False)
    rows = _table_rows(rows, options, remarks) if area is None else _area_rows(rows, area)
    if sheet is None and len(names) > 1 and (len(rows) < 3 or len(rows[0]) < 2):
        remarks.caution(
            f"the first sheet, '{name}', holds next to no table",
            f"Choose another with sheet =: {listed(names[1:])}.",
        )
    header = None
    if options.header and rows:
        header, rows = [_text(cell, options) for cell in rows[0]], rows[1:]
    rows = rows if area else rows[: options.max_rows]
    width = len(header or (rows[0] if rows else ()))
    opening = _texts(rows[:SAMPLE_ROWS], options)
    notation = Notation(
        options.missing_cells,
        possible_decimals=".,",
        is_decimal_certain=evident_marks(cell for row in opening for cell in row) == {"."},
        guess_missing=options.missing is None,
        keep_leading_zeros=True,
    )
    words = (cell for row in rows[:SAMPLE_ROWS] for cell in row if isinstance(cell, str))
    has_commas = evident_marks(words) == {","}
    wanted: Sequence[Kind] = kinds(header, width) if kinds else ["guess"] * width
    labels = [(header and header[at]) or f"...{at + 1}" for at in range(width)]
    columns = [
        _column([row[at] for row in rows], labels[at], kind, notation, has_commas, options, remarks)
        for at, kind in enumerate(wanted)
    ]
    table = Table(header, columns)
    point_out_odd_rows(table, opening, remarks)
    remarks.report()
    return table


def _chosen(names: list[str], sheet: str | int) -> str:
    if sheet in names or (isinstance(sheet, int) and 1 <= sheet <= len(names)):
        return sheet if isinstance(sheet, str) else names[sheet - 1]
    choices = f"The sheets are {listed(names, limit=20)}. {did_you_mean(str(sheet), names)}"
    raise RError(f"Sheet '{sheet}' not found", choices.rstrip())


def _area_rows(rows: Rows, area: Area) -> Rows:
    width = area.columns.stop or max(map(len, rows), default=0)
    chosen = [[*row, *[""] * (width - len(row))][area.columns] for row in rows[area.rows]]
    if area.rows.stop is None:
        filled = [at for at, row in enumerate(chosen) if _is_filled(row)]
        return chosen[filled[0] : filled[-1] + 1] if filled else []
    blank = [""] * (width - area.columns.start)
    return chosen + [blank] * (area.rows.stop - area.rows.start - len(chosen))


def _is_filled(cells: Sequence[Cell]) -> bool:
    return cells.count("") < len(cells)


def _table_rows(rows: Rows, options: Options, remarks: Remarks) -> Rows:
    """The rows of a sheet without the titles, empty rows and empty margins around its table."""
    rows = rows[options.skip :]
    filled = [at for at, row in enumerate(rows) if _is_filled(row)]
    rows = rows[filled[0] : filled[-1] + 1] if filled else []
    is_headed = options.header and options.skip is None
    if is_headed and (titles := count_titles(_texts(rows[:SAMPLE_ROWS], options))):
        remarks.assume(f"skipped {counted(titles, 'row')} of titles")
        rows = rows[titles:]
    kept = [row for row in rows if _is_filled(row)]
    if not kept:
        return []
    used = [at for at in range(len(kept[0])) if any(row[at] != "" for row in kept)]
    if used[0] == used[-1]:
        kept = list(rows)  # In a single column, an empty row is a missing value.
    elif len(kept) < len(rows):
        remarks.assume(f"skipped {counted(len(rows) - len(kept), 'empty row')}")
    return [row[used[0] : used[-1] + 1] for row in kept]


def _texts(rows: Rows, options: Options) -> list[list[str]]:
    return [[_text(cell, options) for cell in row] for row in rows]


def _text(cell: Cell, options: Options) -> str:
    if isinstance(cell, str):
        return cell if options.strip is False else cell.strip(PADDING)
    if isinstance(cell, bool):
        return str(cell).upper()
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _column(
    cells: list[Cell],
    name: str,
    kind: Kind,
    notation: Notation,
    has_commas: bool,
    options: Options,
    remarks: Remarks,
) -> Atomic:
    """`has_commas` says that the sheet's text has decimal commas, so that "1.250" is grouped."""
    words = {cell for cell in cells if isinstance(cell, str)}
    types = set(map(type, cells)) - {str}
    guessed = types if kind == "guess" else set()
    if guessed and guessed <= {float, int} and words <= {""} and options.missing is None:
        return Double(np.array([NA_REAL if cell == "" else cell for cell in cells], np.float64))
    is_absent = notation.missing.__contains__ if options.missing else means_missing
    has_text = any(word.strip() and not is_absent(word) for word in words)
    if guessed and guessed <= {date, datetime, time, timedelta} and not has_text:
        return make_times(np.array([_seconds(cell) for cell in cells]))
    texts = [_text(cell, options) for cell in cells]
    if has_commas and any(map(reads_two_ways, words)):
        notation = notation._replace(decimal=",", is_decimal_certain=True)
    if types & {float, int} and "," in {notation.decimal, *evident_marks(words)}:
        texts = [
            t if isinstance(c, str) else t.replace(".", ",")
            for t, c in zip(texts, cells, strict=True)
        ]
    column = typed_column(Cells.of(texts), name, kind, notation, remarks)
    if isinstance(column, Integer | Double) and not types and kind == "guess":
        remarks.assume("read text as numbers", name)
    return as_double(column) if isinstance(column, Integer) else column


def _seconds(cell: Cell) -> float:
    if isinstance(cell, time):
        cell = datetime.combine(_DAY_ZERO, cell)
    elif isinstance(cell, timedelta):
        cell = _DAY_ZERO + cell
    elif isinstance(cell, date) and not isinstance(cell, datetime):
        cell = datetime.combine(cell, time())
    return (cell - _EPOCH).total_seconds() if isinstance(cell, datetime) else NA_REAL
