"""From the bytes of a delimited file to named, typed columns."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.files.compression import ZIP_SIGNATURE
from rlite.files.progress import Progress
from rlite.files.sources import Content, after_lines
from rlite.files.spreadsheet_formulas import without_text_marks
from rlite.files.tables import layout as layouts
from rlite.files.tables.columns import (
    Cells,
    Kind,
    Notation,
    conform,
    plain_column,
    two_way_number,
    typed_column,
)
from rlite.files.tables.layout import Layout
from rlite.files.tables.numbers import evident_marks, reads_two_ways
from rlite.files.tables.options import Options, Remarks
from rlite.files.tables.records import Record, Splitter
from rlite.files.text import decode, recognise, with_plain_lines
from rlite.values import Atomic, Character, Double, Integer
from rlite.wording import counted, listed

# Given the header and the number of columns, the kind of each.
Kinds: TypeAlias = Callable[[list[str] | None, int], Sequence[Kind]]

# Below this size, splitting in Python takes less time than importing pyarrow.
LARGE_BYTES = 1 << 17
_END_BYTES = 1 << 16
_MANY_ROWS = 5000
_OTHER_FORMATS = {
    ZIP_SIGNATURE: "an Excel workbook or a zip archive. Try readxl::read_excel()",
    b"\xd0\xcf\x11\xe0": "an Excel workbook. Use readxl::read_excel()",
    b"<stata_dta>": "a Stata file. Use haven::read_dta()",
    b"$FL2": "an SPSS file. Use haven::read_sav()",
    b"PAR1\x15": "a Parquet file. Use arrow::read_parquet()",
    b"RDX": "an R workspace. Use load()",
    b"X\n\0\0\0": "an R data file. Use readRDS()",
}
_WEB_PAGE = re.compile(rb"\s*<(!doctype html|html)", re.IGNORECASE)
_DECIMAL = re.compile(r"-?\d*\.\d+")
_MARKED_NUMBER = re.compile(rb'(?:[;\n]|\A)[" ]*+(-?\d*+(?:[.,]\d++)++)[" \r]*+(?![^;\n])')
_TOTAL = re.compile(r"(grand )?totals?:?|sum|summe|gesamt", re.IGNORECASE)


class Table(NamedTuple):
    header: list[str] | None
    # There is one more column than names in the header if the first holds row names.
    columns: list[Atomic]


def column_names(header: list[str] | None, width: int) -> list[str]:
    """A name for every column. One that the header does not name is V and its number."""
    padded = [""] * width + (header or [])
    return [name or f"V{at + 1}" for at, name in enumerate(padded[len(padded) - width :])]


def read_table(
    content: Content, source: str, options: Options, kinds: Kinds | None = None
) -> Table:
    """The table in a delimited file. `source` is what messages call it."""
    remarks = Remarks(source)
    content = _as_utf8(content, options.encoding, remarks)
    start = after_lines(content, 0, options.skip or 0)
    head = _text(content[start : after_lines(content, start, 4 * layouts.SAMPLE_ROWS)])
    layout = layouts.survey(head, options, remarks)
    start = after_lines(content, start, layout.first_line - 1 - (options.skip or 0))
    is_foreign = layout.dialect.separator == ";" != options.defaults.separator
    if is_foreign and options.separator is None and not layout.is_decimal_certain:
        layout = _with_settled_decimal(content, start, layout, options, remarks)
    notation = _notation(layout, options)
    wanted = list(kinds(layout.header, layout.width)) if kinds else []
    columns = None
    if len(content) - start >= LARGE_BYTES:
        columns = _split_blocks(content, start, layout, options, notation, wanted, remarks)
    if columns is None:
        columns = _split_records(_text(content[start:]), layout, options, remarks)
    if not columns:
        raise RError("no lines available in input", f"{source} holds no table.")

    header = layout.header and without_text_marks(layout.header)
    names = column_names(header, len(columns))
    wanted += ["guess"] * (len(columns) - len(wanted))
    if content.find(b'"', start) >= 0:
        _point_out_swallowed_rows(columns, names, layout.dialect.separator, remarks)
    typed = [
        typed_column(column, name, kind, notation, remarks)
        if isinstance(column, Cells)
        else conform(column, kind)
        for column, name, kind in zip(columns, names, wanted, strict=False)
    ]
    table = Table(header, typed)
    if not options.width and set(wanted) == {"guess"}:
        table = _without_empty_margins(table, remarks)
    point_out_odd_rows(table, [record.fields for record in layout.sample], remarks)
    remarks.report()
    return table


def _as_utf8(content: Content, encoding: str | None, remarks: Remarks) -> Content:
    start = content[:4096]
    for signature, advice in _OTHER_FORMATS.items():
        if start.startswith(signature) and (b"\0" in start or signature.startswith(b"<")):
            raise RError(f"{remarks.source} is not a text file", f"It is {advice}.")
    if _WEB_PAGE.match(start):
        raise RError(
            f"{remarks.source} is a web page, not a table", "Use the link to the raw file."
        )
    if encoding:
        return decode(content[:], encoding).encode()
    if b"\n" in start and not start.startswith(codecs.BOM_UTF8) and _is_utf8(content):
        if start.count(0) > len(start) // 4:
            raise RError(
                f"{remarks.source} is not a text file, or is UTF-16 without its opening mark",
                'If it is text, pass fileEncoding = "UTF-16LE".',
            )
        if start.count(b"\r") == start.count(b"\r\n") + start.endswith(b"\r"):
            return content
    text, found = recognise(content[:])
    if found != "UTF-8":
        remarks.assume(f"read as {found}")
    return with_plain_lines(text).encode()


def _is_utf8(content: Content) -> bool:
    if not np.frombuffer(content, dtype=np.uint8).max() & 0x80:
        return True
    pieces = (content[at : at + LARGE_BYTES] for at in range(0, len(content), LARGE_BYTES))
    try:
        return all(codecs.iterdecode(pieces, "utf-8"))
    except UnicodeDecodeError:
        return False


def _text(data: bytes) -> str:
    return with_plain_lines(data.decode()).replace("\0", "").removesuffix("\x1a")


def _notation(layout: Layout, options: Options) -> Notation:
    possible = ".," if options.decimal is None else options.decimal * (options.decimal in ".,")
    cells = (cell for record in layout.sample for cell in record.fields)
    is_open = options.decimal is None and layout.dialect.separator == ","
    if is_open and any(map(_DECIMAL.fullmatch, cells)):
        possible = "."  # Beside numbers like 2.5, "1,2" is a list.
    return Notation(
        options.missing_cells,
        layout.decimal,
        possible,
        layout.is_decimal_certain,
        guess_missing=options.missing is None,
        keep_leading_zeros=options.keep_leading_zeros,
    )


def _split_blocks(
    content: Content,
    start: int,
    layout: Layout,
    options: Options,
    notation: Notation,
    kinds: Sequence[Kind],
    remarks: Remarks,
) -> list[Atomic | Cells] | None:
    rows = [record.fields for record in layout.sample]
    width = len(rows[0]) if rows else 0
    if width < max(layout.width, 1) or any(len(row) != width for row in rows):
        return None
    if options.keep_blank_lines or (options.max_rows is not None and options.max_rows < _MANY_ROWS):
        return None
    from rlite.files.tables.blocks import BlockReader

    text_columns = {at for at, kind in enumerate(kinds) if kind not in ("guess", "double")}
    text_columns.update(range(layout.width, width))
    for at, cells in enumerate(zip(*rows, strict=True)):
        opening = plain_column(Cells.of(cells), notation)
        if not isinstance(opening, Integer | Double) and (opening is None or not opening.has_na()):
            text_columns.add(at)
    content, empty_rows = _without_empty_end(content, start, layout.dialect.separator)
    reader = BlockReader(content, start, width, layout.dialect, notation)
    columns = reader.read(text_columns, remarks.source)
    if columns is None:
        return None
    if surplus := columns[layout.width :]:
        if not all(isinstance(cells, Cells) and cells.texts == [""] for cells in surplus):
            return None
        remarks.assume("ignored separators at the ends of rows")
    first = columns[0]
    if options.max_rows and options.max_rows < len(
        first.codes if isinstance(first, Cells) else first
    ):
        return None
    if empty_rows:
        remarks.assume(f"skipped {counted(empty_rows, 'empty row')}")
    if reader.has_trimmed and options.strip is None:
        remarks.assume("trimmed spaces around values")
    return columns[: layout.width]


def _without_empty_end(content: Content, start: int, separator: str) -> tuple[Content, int]:
    """The content less the rows of bare separators that spreadsheets leave, and their number."""
    mark = separator.encode()
    end = content[max(start, len(content) - _END_BYTES) :]
    filled, _, empty = end[len(end.rstrip(mark + b"\r\n")) :].partition(b"\n")
    count = sum(mark in line for line in empty.split(b"\n")) if mark else 0
    is_all_empty = len(filled) + 1 + len(empty) >= len(end)
    return (content[: -len(empty)], count) if count and not is_all_empty else (content, 0)


def _split_records(
    text: str, layout: Layout, options: Options, remarks: Remarks
) -> list[Atomic | Cells]:
    splitter = Splitter(layout.dialect, remarks.source)
    rows: list[list[str]] = []
    short_lines: list[int] = []
    empty_rows = 0
    width = layout.width
    fill = options.defaults.fill if options.fill is None else options.fill
    with Progress(f"Reading {remarks.source}", text.count("\n")) as progress:
        for record in splitter.records(text, layout.first_line, options.keep_blank_lines):
            fields = record.fields
            if len(rows) == options.max_rows:
                break
            if len(fields) > 1 and not any(fields) and not options.keep_blank_lines:
                empty_rows += 1
                continue
            if len(fields) > width:
                if layout.header is None and fill and not options.width and any(fields[width:]):
                    width = len(fields)
                else:
                    _check_surplus(record, width, options, remarks)
            elif len(fields) < width and _is_short(fields, layout):
                if not fill:
                    raise _ragged(record, width, remarks, "fill = TRUE pads short rows with NA.")
                short_lines.append(record.line)
            rows.append(fields)
            if not len(rows) % _MANY_ROWS:
                progress.advance(_MANY_ROWS)
    if empty_rows:
        remarks.assume(f"skipped {counted(empty_rows, 'empty row')}")
    if splitter.has_trimmed and options.strip is None:
        remarks.assume("trimmed spaces around values")
    if short_lines and options.fill is None:
        remarks.caution(
            f"fewer than {width} fields on line {listed(short_lines)}",
            "The rest of each such row is taken as missing; fill = TRUE accepts that.",
        )
    padding = [""] * width
    rows = [row if len(row) == width else (row + padding)[:width] for row in rows]
    return [Cells.of(cells) for cells in (zip(*rows, strict=True) if rows else [()] * width)]


def _is_short(fields: list[str], layout: Layout) -> bool:
    """Whether a row lacks a field that the header names."""
    header = layout.header
    return bool(fields) and (header is None or any(header[len(fields) - layout.width :]))


def _check_surplus(record: Record, width: int, options: Options, remarks: Remarks) -> None:
    if options.flush:
        return
    if any(record.fields[width:]):
        advice = "A value that holds the separator needs quotes; skip = passes over opening lines."
        raise _ragged(record, width, remarks, advice)
    remarks.assume("ignored separators at the ends of rows")


def _ragged(record: Record, width: int, remarks: Remarks, advice: str) -> RError:
    return RError(
        f"line {record.line} did not have {width} elements",
        f"That line of {remarks.source} has {len(record.fields)}: "
        f"{listed([repr(field) for field in record.fields], limit=12)}\n{advice}",
    )


def _with_settled_decimal(
    content: Content, start: int, layout: Layout, options: Options, remarks: Remarks
) -> Layout:
    """Where semicolons were a surprise, 1.250 may be a thousand and more. Later rows may tell."""
    doubtful = None
    for match in _MARKED_NUMBER.finditer(content, max(start - 1, 0)):
        if evident_marks([cell := match[1].decode()]):
            decimal, is_certain = layouts.decimal_mark([[cell]], ";", options, remarks)
            return layout._replace(decimal=decimal, is_decimal_certain=is_certain)
        if doubtful is None and reads_two_ways(cell):
            doubtful = match
    if doubtful is None:
        return layout
    place = doubtful.start(1)
    at = content[content.rfind(b"\n", 0, place) + 1 : place].count(b";")
    name = column_names(layout.header, layout.width)[min(at, layout.width - 1)]
    raise two_way_number(doubtful[1].decode(), name, remarks)


def _point_out_swallowed_rows(
    columns: Sequence[Atomic | Cells], names: list[str], separator: str, remarks: Remarks
) -> None:
    """Two stray quotes in a column, such as ditto marks, make one cell of the rows between."""
    # In prose, a space follows a comma.
    tight = re.compile(re.escape(separator) + r"\S")
    for cells, name in zip(columns, names, strict=True):
        if not separator or not isinstance(cells, Cells) or "\n" not in "".join(cells.texts):
            continue
        for text in cells.texts:
            lines = text.count("\n")
            if 0 < text.count(separator) == lines * (len(names) - 1) and tight.search(text):
                remarks.caution(
                    f"in row {cells.first_row(text)} of column '{name}', quotes enclose what "
                    f"looks like {counted(lines, 'more row')}",
                    'If they are not meant to, read them as ordinary text with quote = "".',
                )
                return


def _without_empty_margins(table: Table, remarks: Remarks) -> Table:
    """The table less the columns at its sides that have neither a name nor a value."""
    header, columns = table
    if header is None or len(header) != len(columns) or not len(columns[0]):
        return table
    used = [at for at, name in enumerate(header) if name or not columns[at].is_na().all()]
    kept = slice(used[0], used[-1] + 1) if used else slice(None)
    if dropped := len(header) - len(header[kept]):
        remarks.assume(f"dropped {counted(dropped, 'empty column')} without a name")
    return Table(header[kept], columns[kept])


def point_out_odd_rows(table: Table, opening: Sequence[Sequence[str]], remarks: Remarks) -> None:
    """Warn of a header that is data, and of rows of units or totals that are not."""
    if table.header is None or len(opening) < 3:
        return
    if layouts.looks_like_data(table.header, opening):
        remarks.caution(
            f"the column names look like data: {listed(table.header)}",
            "If the file has no header, pass header = FALSE (col_names = FALSE in readr).",
        )
    elif layouts.looks_like_units(opening[0], opening[1:]):
        remarks.caution(
            f"row 1 looks like units or a second header: {listed(list(filter(None, opening[0])))}",
            "It is kept as data. Remove it from the file, or pass over it with skip =.",
        )
    for column in table.columns[:2]:
        label = column.data[-1] if isinstance(column, Character) and len(column) else None
        if label and _TOTAL.fullmatch(label) and np.count_nonzero(column.data == label) == 1:
            remarks.caution(
                f"the last row, '{label}', looks like a row of totals",
                "It is kept as data; head(d, -1) leaves it out.",
            )
