"""A large file, split and converted by pyarrow in blocks, on all cores.

This is only a faster way to the same columns. Whenever the file holds something that `records`
would treat differently or report, the answer is `None`, and `records` reads it.

Arrays are taken straight from Arrow's buffers, since its `to_numpy` imports pandas.
"""

from __future__ import annotations

import mmap
import re
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

from rlite.files.progress import Progress
from rlite.files.sources import Content
from rlite.files.tables.columns import Cells, Notation
from rlite.files.tables.records import PADDING, Dialect
from rlite.values import NA_INTEGER, NA_REAL, Atomic, Double, Integer, Logical
from rlite.values.vectors import MAX_INTEGER

# Small enough that a block is still in the processor's cache when it is converted and copied.
BLOCK_BYTES = 1 << 22
_TEXT = pa.dictionary(pa.int32(), pa.string())
_REST_OF_RECORD = re.compile(rb'[^"]*+"(?:[^"\n]++|"[^"]*+")*+\n')
_IRREGULAR = ("\r", "\0", '\\"')


class _Numbers:
    """A column of numbers that grows block by block, as integers for as long as it can."""

    def __init__(self, capacity: int) -> None:
        self.data: NDArray[Any] = np.empty(capacity, dtype=np.int32)
        self.length = 0
        self.has_values = False
        self.is_text = False

    def append(self, chunk: pa.Array) -> None:
        self.is_text |= chunk.type not in (pa.float64(), pa.int64(), pa.null())
        if self.is_text:
            return
        absent = _absent(chunk)
        if chunk.type == pa.null():
            values = np.zeros(len(chunk), dtype=np.int32)
        else:
            values = _values(chunk, np.float64 if chunk.type == pa.float64() else np.int64)
            self.has_values = True
        if self.data.dtype == np.int32 and not _fits_integers(values, absent):
            self._widen()
        place = self._extend(len(chunk))
        place[:] = values
        if absent is not None:
            place[absent] = NA_INTEGER if self.data.dtype == np.int32 else NA_REAL

    def _extend(self, count: int) -> NDArray[Any]:
        start, self.length = self.length, self.length + count
        if self.length > len(self.data):
            grown = np.empty(2 * self.length, dtype=self.data.dtype)
            grown[:start] = self.data[:start]
            self.data = grown
        return self.data[start : self.length]

    def _widen(self) -> None:
        whole = self.data[: self.length]
        self.data = np.empty(len(self.data), dtype=np.float64)
        self.data[: self.length] = np.where(whole == NA_INTEGER, NA_REAL, whole)

    def column(self) -> Atomic:
        if not self.has_values:
            return Logical.missing(self.length)
        return (Integer if self.data.dtype == np.int32 else Double)(self.data[: self.length])


class _Texts:
    """A column of text that grows block by block, with each distinct string made once."""

    is_text = False

    def __init__(self) -> None:
        self._chunks: list[pa.Array] = []

    def append(self, chunk: pa.Array) -> None:
        self._chunks.append(chunk)

    def column(self) -> Cells:
        chunks = pa.chunked_array(self._chunks, _TEXT).unify_dictionaries().chunks
        codes = np.concatenate([_values(c.indices, np.int32) for c in chunks], dtype=np.intp)
        return Cells(codes, chunks[0].dictionary.to_pylist())


def _values(chunk: pa.Array, dtype: type) -> NDArray[Any]:
    return np.frombuffer(chunk.buffers()[1], dtype=dtype, count=len(chunk))


def _absent(chunk: pa.Array) -> NDArray[np.bool_] | None:
    if chunk.null_count == len(chunk):
        return np.ones(len(chunk), dtype=bool)
    if not chunk.null_count:
        return None
    bits = np.frombuffer(chunk.buffers()[0], dtype=np.uint8)
    return np.unpackbits(~bits, count=len(chunk), bitorder="little").view(bool)


def _fits_integers(values: NDArray[Any], absent: NDArray[np.bool_] | None) -> bool:
    if values.dtype.kind == "f":
        return False
    present = values if absent is None else values[~absent]
    return bool(present.min(initial=0) >= -MAX_INTEGER and present.max(initial=0) <= MAX_INTEGER)


class BlockReader:
    """Reads the rows that start at byte `start`, each of `width` fields."""

    def __init__(
        self, content: Content, start: int, width: int, dialect: Dialect, notation: Notation
    ) -> None:
        self._content, self._start, self._dialect = content, start, dialect
        self._names = [str(at) for at in range(width)]
        self._notation = notation
        first_line = content[start : content.find(b"\n", start)]
        self._separator = dialect.separator or ("\t" if b"\t" in first_line else " ")
        self._comment: re.Pattern[bytes] | None = None
        self._has_tall_fields = False
        self.has_trimmed = False

    def read(self, text_columns: Collection[int], label: str) -> list[Atomic | Cells] | None:
        dialect = self._dialect
        if not (self._separator + self._notation.decimal).isascii():
            return None
        if any(map(self._has, dialect.quotes.replace('"', ""))):
            return None
        if dialect.comment and self._has(dialect.comment):
            if dialect.separator or self._has('"'):
                return None
            self._comment = re.compile(rb"[ \t]*+%s[^\r\n]*" % re.escape(dialect.comment.encode()))
        columns = self._regular_columns(text_columns, label)
        # Following the quotes takes two more passes, which most files can do without.
        if columns is None and self._quotes_whole_fields():
            self._has_tall_fields = True
            columns = self._regular_columns(text_columns, label)
        return columns

    def _quotes_whole_fields(self) -> bool:
        """Whether there are quotes, and each pair is around a whole field."""
        if not (self._dialect.separator and '"' in self._dialect.quotes and self._has('"')):
            return False
        stops = re.escape(self._separator.encode()) + rb"\r\n"
        field = rb'(?<![^%s])(?:"[^"]*+")++(?![^%s])' % (stops, stops)
        pattern = re.compile(rb'(?:[^"]*+%s)*+[^"]*+' % field)
        return pattern.fullmatch(self._content, self._start) is not None

    def _regular_columns(
        self, text_columns: Collection[int], label: str
    ) -> list[Atomic | Cells] | None:
        try:
            columns = self._read(range(len(self._names)), text_columns, label)
            # An odd value far down makes text of a column that began as numbers.
            if odd := [at for at in range(len(self._names)) if at not in columns]:
                columns |= self._read(odd, odd, label)
        except pa.ArrowInvalid:
            return None
        checked = [self._checked(columns[at]) for at in range(len(self._names))]
        regular = [column for column in checked if column is not None]
        return regular if len(regular) == len(checked) and not self._has_empty(regular) else None

    def _has(self, text: str) -> bool:
        return self._content.find(text.encode(), self._start) >= 0

    def _read(
        self, wanted: Sequence[int], text_columns: Collection[int], label: str
    ) -> dict[int, Atomic | Cells]:
        opening = self._content[self._start : self._start + BLOCK_BYTES]
        size = len(self._content) - self._start
        # Memory that is reserved but never written to costs nothing.
        capacity = (opening.count(b"\n") + 1) * size // len(opening) * 5 // 4
        builders = {at: _Texts() if at in text_columns else _Numbers(capacity) for at in wanted}
        missing = [text for text in self._notation.missing if text]
        convert = csv.ConvertOptions(
            check_utf8=False,
            column_types={self._names[at]: _TEXT for at in wanted if at in text_columns},
            null_values=[*missing, ""] if self._dialect.separator else missing,
            true_values=[],
            false_values=[],
            decimal_point=self._notation.decimal,
            include_columns=[self._names[at] for at in wanted],
        )
        with Progress(f"Reading {label}", size) as progress:
            for table, length in self._tables(convert):
                for builder, column in zip(builders.values(), table.columns, strict=True):
                    for chunk in column.chunks:
                        builder.append(chunk)
                progress.advance(length)
        return {at: builder.column() for at, builder in builders.items() if not builder.is_text}

    def _tables(self, convert: csv.ConvertOptions) -> Iterator[tuple[pa.Table, int]]:
        """Each block as a table, in order, with only a few in memory at a time."""
        workers = pa.cpu_count()
        pending: deque[Future[tuple[pa.Table, int]]] = deque()
        with ThreadPoolExecutor(workers) as pool:
            for start, end in pairwise(self._boundaries()):
                pending.append(pool.submit(self._table, start, end, convert))
                if len(pending) > 2 * workers:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()

    def _boundaries(self) -> Iterator[int]:
        position, size = self._start, len(self._content)
        # Wide rows need longer blocks, since each column of each block has a fixed cost.
        step = BLOCK_BYTES * (1 + len(self._names) // 50)
        while position < size:
            yield position
            end = self._next_line(position + step)
            if self._has_tall_fields and self._content[position:end].count(b'"') % 2:
                end = self._next_record(end)
            position = end
        yield size

    def _next_line(self, position: int) -> int:
        return self._content.find(b"\n", position) + 1 or len(self._content)

    def _next_record(self, position: int) -> int:
        """The start of the record after a position that is inside quotes."""
        rest = _REST_OF_RECORD.match(self._content, position)
        return rest.end() if rest else len(self._content)

    def _table(self, start: int, end: int, convert: csv.ConvertOptions) -> tuple[pa.Table, int]:
        block = pa.py_buffer(self._content).slice(start, end - start)
        table = csv.read_csv(
            pa.BufferReader(self._comment.sub(b"", block) if self._comment else block),
            csv.ReadOptions(use_threads=False, block_size=end - start, column_names=self._names),
            csv.ParseOptions(
                delimiter=self._separator,
                quote_char='"' in self._dialect.quotes and '"',
                newlines_in_values=self._has_tall_fields,
            ),
            convert,
        )
        if isinstance(self._content, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
            page = start - start % mmap.PAGESIZE
            self._content.madvise(mmap.MADV_DONTNEED, page, end - page)
        return table, end - start

    def _checked(self, column: Atomic | Cells) -> Atomic | Cells | None:
        """The column trimmed, or `None` if its quotes or spaces need a closer look."""
        if not isinstance(column, Cells):
            return column
        joined = "".join(column.texts)
        if any(mark in joined for mark in _IRREGULAR):
            return None
        if "\n" in joined and not self._has_tall_fields:
            return None
        if not self._dialect.separator:
            is_split_otherwise = " " if self._separator == "\t" else "\t"
            return None if "" in column.texts or is_split_otherwise in joined else column
        if '"' in joined and any(text.lstrip().startswith('"') for text in column.texts):
            return None
        if not self._dialect.strip or not any(space in joined for space in PADDING):
            return column
        trimmed = [text.strip(PADDING) for text in column.texts]
        if trimmed == column.texts:
            return column
        if any(self._has(f'"{space}') or self._has(f'{space}"') for space in PADDING):
            return None
        self.has_trimmed = True
        return column.rewritten(trimmed)

    def _has_empty(self, columns: list[Atomic | Cells]) -> bool:
        """Whether some row holds nothing but separators."""
        for column in columns:
            if not ("" in column.texts if isinstance(column, Cells) else column.has_na()):
                return False
        pattern = rb'\n[%s \t"]+\r?(?:\n|\Z)' % re.escape(self._separator.encode())
        return re.compile(pattern).search(self._content, max(self._start - 1, 0)) is not None
