"""Parquet files."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa
from pyarrow import parquet

from rlite.errors import RError
from rlite.files.arrow import from_arrow
from rlite.files.sources import Content
from rlite.values import Atomic


@contextmanager
def reading_parquet(source: str) -> Iterator[None]:
    """Turn Arrow's complaints about a file into an error that names it."""
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        raise RError(f"cannot read {source} as a Parquet file", str(error)) from None


def read_columns(content: Content, source: str) -> list[tuple[str, Atomic]]:
    with reading_parquet(source):
        table = parquet.ParquetFile(pa.BufferReader(content)).read().unify_dictionaries()
    return [
        (name, from_arrow(column.combine_chunks(), name))
        for name, column in zip(table.column_names, table.columns, strict=True)
    ]
