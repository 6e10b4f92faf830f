"""Parquet files as one table. Opening them reads only their footers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import pyarrow as pa
from pyarrow import parquet

from rlite.errors import RError
from rlite.files.arrow import from_arrow
from rlite.files.datasets.discovery import File
from rlite.files.datasets.partitions import Batch, require_same_columns
from rlite.files.parquet import reading_parquet
from rlite.values import Atomic
from rlite.values.frames import make_frame
from rlite.values.lazy import RowNumbers
from rlite.wording import counted

# A task gets whole row groups, up to about this many rows.
_PARTITION_ROWS = 1_000_000
# It reads them in batches, so that memory does not depend on how the file was written.
_BATCH_CELLS, _FEWEST_ROWS = 1_500_000, 8192
_BUFFER_BYTES = 1 << 20


@dataclass(frozen=True)
class RowGroups:
    file: File
    groups: range
    first_row: int
    columns: Sequence[str]
    # The type that each stored column among them has in the whole dataset.
    types: dict[str, pa.DataType]

    def batches(self) -> Iterator[Batch]:
        size, row = max(_BATCH_CELLS // len(self.columns), _FEWEST_ROWS), self.first_row
        with _opened(self.file) as stored:
            for batch in stored.iter_batches(
                size, self.groups, list(self.types), use_threads=False
            ):
                columns = {name: self._column(batch, name) for name in self.columns}
                frame = make_frame(columns, RowNumbers(len(batch)))
                yield Batch(frame, f"{self.file.name}, counting from row {row + 1}")
                row += len(batch)

    def _column(self, batch: pa.RecordBatch, name: str) -> Atomic:
        if name not in self.types:
            return self.file.keys[name].recycled(len(batch))
        return from_arrow(batch[name].cast(self.types[name], safe=False), name)


class ParquetFiles:
    def __init__(self, files: Sequence[File]) -> None:
        self.description = counted(len(files), "Parquet file")
        self._spans: list[tuple[File, range, int]] = []
        self._types: dict[str, pa.DataType] = {}
        rows = 0
        for file in files:
            with _opened(file) as stored:
                self._widen_types(file, stored.schema_arrow, files[0])
                self._spans += [(file, *span) for span in _spans(stored.metadata)]
                rows += stored.metadata.num_rows
        self.height: int | None = rows
        # A column that rlite cannot read is in the way only of a model that uses it.
        empty = {name: _empty(kind, name) for name, kind in self._types.items()}
        keys = {name: key.recycled(0) for name, key in files[0].keys.items() if name not in empty}
        self.template = make_frame(empty | keys)

    def partitions(self, columns: Sequence[str]) -> list[RowGroups]:
        types = {name: self._types[name] for name in columns if name in self._types}
        return [RowGroups(*span, columns, types) for span in self._spans]

    def _widen_types(self, file: File, schema: pa.Schema, first: File) -> None:
        # pandas stores its row labels as columns with such names.
        fields = [field for field in schema if not field.name.startswith("__index_level_")]
        names = [field.name for field in fields]
        require_same_columns(file.name, names, first.name, list(self._types) or names)
        for field in fields:
            known = self._types.setdefault(field.name, field.type)
            if known != field.type:
                self._types[field.name] = _common_type(field, known, file)


def _common_type(field: pa.Field, known: pa.DataType, file: File) -> pa.DataType:
    schemas = [pa.schema([field]), pa.schema([field.with_type(known)])]
    try:
        return pa.unify_schemas(schemas, promote_options="permissive")[0].type
    except pa.ArrowException:
        raise RError(
            f"column '{field.name}' does not have one type in all the files",
            f"It is {field.type} in {file.name}, but {known} before that.",
        ) from None


def _empty(kind: pa.DataType, name: str) -> Atomic:
    try:
        return from_arrow(pa.array([], kind), name)
    except RError:
        return from_arrow(pa.nulls(0), name).with_class("unreadable")


def _spans(footer: parquet.FileMetaData) -> Iterator[tuple[range, int]]:
    """Runs of row groups, each with the number of rows before it."""
    first_group = first_row = rows = 0
    for group in range(footer.num_row_groups):
        rows += footer.row_group(group).num_rows
        if rows - first_row >= _PARTITION_ROWS or group == footer.num_row_groups - 1:
            yield range(first_group, group + 1), first_row
            first_group, first_row = group + 1, rows


@contextmanager
def _opened(file: File) -> Iterator[parquet.ParquetFile]:
    with (
        reading_parquet(file.name),
        parquet.ParquetFile(file.path, buffer_size=_BUFFER_BYTES, pre_buffer=False) as stored,
    ):
        yield stored
