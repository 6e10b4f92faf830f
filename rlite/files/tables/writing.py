"""Cells into delimited text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from rlite.errors import note
from rlite.files.spreadsheet_formulas import with_text_marks
from rlite.values import Character
from rlite.values.grouping import distinct
from rlite.wording import counted

_SPREADSHEET_SEPARATORS = (",", ";", "\t")


class Style(NamedTuple):
    separator: str = ","
    line_end: str = "\n"
    missing: str = "NA"
    # What stands for a quote inside quotes.
    inner_quote: str = '""'


class Column(NamedTuple):
    cells: Character
    # Only text can be taken for a formula.
    is_text: bool
    quoting: Literal["all", "needed", "none"]


def delimited_text(header: Column | None, columns: Sequence[Column], style: Style) -> str:
    marked: list[str] = []
    lines = [] if header is None else [style.separator.join(_written(header, style, marked))]
    cells = [_written(column, style, marked) for column in columns]
    lines.extend(map(style.separator.join, zip(*cells, strict=True)))
    if marked:
        note(
            f"put an apostrophe before {counted(len(marked), 'text')} that a spreadsheet would "
            f"run as a formula, such as {marked[0]!r}. rlite takes it off when reading."
        )
    return style.line_end.join([*lines, ""])


def _written(column: Column, style: Style, marked: list[str]) -> list[str]:
    if not column.is_text and column.quoting != "all":
        return column.cells.strings(style.missing)
    codes, distinct_cells = distinct(column.cells)
    texts = plain = distinct_cells.strings("")
    if column.is_text and style.separator in _SPREADSHEET_SEPARATORS:
        texts = with_text_marks(plain)
        marked += [text for text, safe in zip(plain, texts, strict=True) if text != safe]
    if column.quoting != "none":
        needs_quotes = re.compile(f'["\n\r]|{re.escape(style.separator)}').search
        texts = [
            '"' + text.replace('"', style.inner_quote) + '"'
            if column.quoting == "all" or needs_quotes(text)
            else text
            for text in texts
        ]
    written = Character.of(texts)
    written.data[distinct_cells.is_na()] = style.missing
    return written.take(codes).tolist()
