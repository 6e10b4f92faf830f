"""CSV files as one table. Opening them reads them once, to settle the type of each column.

A large file is cut between rows. Each piece goes to the one reader of tables with the file's
header in front, as if it were a file of its own.
"""

from __future__ import annotations

import mmap
import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, cast

from rlite.errors import RError, caution, without_notices
from rlite.files.compression import method_for
from rlite.files.datasets.discovery import File
from rlite.files.datasets.partitions import Batch, Partition, require_same_columns
from rlite.files.datasets.scheduling import Scheduler
from rlite.files.sources import Content, after_lines, read_content, stored_content
from rlite.files.tables.columns import Kind, conform
from rlite.files.tables.layout import SAMPLE_ROWS, survey
from rlite.files.tables.options import Defaults, Options, Remarks
from rlite.files.tables.reader import column_names, read_table
from rlite.values import Atomic, Character, Logical
from rlite.values.frames import make_frame
from rlite.values.lazy import RowNumbers
from rlite.wording import counted

PIECE_BYTES = 1 << 25


@dataclass(frozen=True)
class Lines:
    file: File
    options: Options
    # The bytes of the header and of the rows, or `None` for all of the file.
    span: tuple[int, int, int] | None = None
    first_line: int = 1
    columns: Sequence[str] = ()
    kinds: Mapping[str, Kind] | None = None

    @property
    def place(self) -> str:
        name, line = self.file.name, self.first_line
        return name if line == 1 else f"{name}, counting from line {line}"

    def read(self) -> list[tuple[str, Atomic]]:
        if self.span is None:
            content = read_content(self.file.path)
        else:
            (header, start, end), whole = self.span, stored_content(self.file.path)
            content = whole[:header] + whole[start:end]
        kinds = self._forced_kinds if self.kinds else None
        names, columns = read_table(content, self.place, self.options, kinds)
        return list(zip(column_names(names, len(columns)), columns, strict=True))

    def batches(self) -> Iterator[Batch]:
        # Opening the dataset has already said what the reader has to say.
        with without_notices():
            stored, kinds = dict(self.read()), self.kinds or {}
        rows = len(next(iter(stored.values())))
        columns = {
            name: conform(stored[name], kinds[name])
            if name in kinds
            else self.file.keys[name].recycled(rows)
            for name in self.columns
        }
        yield Batch(make_frame(columns, RowNumbers(rows)), self.place)

    def _forced_kinds(self, header: list[str] | None, width: int) -> list[Kind]:
        """Text must be read as text. Numbers are read faster by guessing, and widened after."""
        kinds = self.kinds or {}
        is_text = (kinds.get(name) == "character" for name in column_names(header, width))
        return ["character" if flag else "guess" for flag in is_text]


class Contents(NamedTuple):
    """What one piece holds."""

    place: str
    rows: int
    # The kind of each column, or `None` if it has no values.
    kinds: list[tuple[str, Kind | None]]


class DelimitedFiles:
    def __init__(self, files: Sequence[File], separator: str, scheduler: Scheduler) -> None:
        self.description = counted(len(files), "CSV file")
        options = Options(Defaults(separator, missing=("NA", "")))
        self._pieces = [piece for file in files for piece in _pieces(file, options)]
        contents = (
            scheduler.fold("Reading the columns", self._pieces, _contents, operator.add) or []
        )
        self.height: int | None = sum(piece.rows for piece in contents)
        self._kinds = _settled_kinds(contents)
        empty = {name: _empty(kind) for name, kind in self._kinds.items()}
        keys = {name: key.recycled(0) for name, key in files[0].keys.items() if name not in empty}
        self.template = make_frame(empty | keys)

    def partitions(self, columns: Sequence[str]) -> list[Lines]:
        return [replace(piece, columns=columns, kinds=self._kinds) for piece in self._pieces]


def _empty(kind: Kind) -> Atomic:
    return Character.missing(0) if kind == "character" else conform(Logical.missing(0), kind)


def _pieces(file: File, options: Options) -> Iterator[Lines]:
    content = stored_content(file.path)
    is_utf16 = b"\0" in content[:4096]
    if len(content) <= PIECE_BYTES or method_for(file.path) or is_utf16:
        yield Lines(file, options)
        return
    head = content[: min(after_lines(content, 0, 4 * SAMPLE_ROWS), PIECE_BYTES)]
    text = head.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    layout = survey(text, options, Remarks(file.name))
    if layout.is_decimal_certain:
        options = options._replace(decimal=layout.decimal)
    start = header = after_lines(content, 0, layout.first_line - 1)
    line = 1
    while start < len(content):
        end, lines = _end_of_piece(content, start)
        yield Lines(file, options, (header, start, end), line)
        start, line = end, max(line, layout.first_line) + lines
        if isinstance(content, mmap.mmap):  # A new map lets go of the pages that were read.
            content = stored_content(file.path)


def _end_of_piece(content: Content, start: int) -> tuple[int, int]:
    """The end of a line that is outside quotes, and the number of lines up to it."""
    quotes = lines = 0
    end = start
    target = after_lines(content, start + PIECE_BYTES, 1)
    while True:
        text, end = content[end:target], target
        quotes, lines = quotes + text.count(b'"'), lines + text.count(b"\n")
        if quotes % 2 == 0 or end == len(content):
            return end, lines
        closing = content.find(b'"', end)
        if closing < 0:  # A lone quote, as in 5" nails, opens nothing.
            return end, lines
        target = after_lines(content, closing, 1)


def _contents(piece: Partition) -> list[Contents]:
    assert isinstance(piece, Lines)
    columns = piece.read()
    kinds = [(name, None if x.is_na().all() else cast(Kind, x.typeof)) for name, x in columns]
    return [Contents(piece.place, len(columns[0][1]), kinds)]


def _settled_kinds(contents: Sequence[Contents]) -> dict[str, Kind]:
    first = contents[0]
    places: dict[str, dict[Kind, str]] = {name: {} for name, _ in first.kinds}
    for piece in contents:
        names = [name for name, _ in piece.kinds]
        require_same_columns(piece.place, names, first.place, list(places))
        for name, kind in piece.kinds:
            if kind:
                places[name].setdefault(kind, piece.place)
    if not places:
        raise RError("no lines available in input", f"{first.place} holds no table.")
    return {name: _common_kind(name, own) for name, own in places.items()}


def _common_kind(name: str, places: Mapping[Kind, str]) -> Kind:
    if len(places) < 2:
        return next(iter(places), "logical")
    if set(places) == {"integer", "double"}:
        return "double"
    found = ", and ".join(f"{kind} in {place}" for kind, place in places.items())
    caution(f"column '{name}' is read as text, since its type varies", f"It is {found}.")
    return "character"
