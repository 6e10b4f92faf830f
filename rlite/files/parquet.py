"""Parquet files."""

from __future__ import annotations

import pyarrow as pa
from pyarrow import parquet

from rlite.errors import RError
from rlite.files.arrow import from_arrow
from rlite.files.sources import Content
from rlite.values import Atomic


def read_columns(content: Content, source: str) -> list[tuple[str, Atomic]]:
    try:
        table = parquet.ParquetFile(pa.BufferReader(content)).read().unify_dictionaries()
    except (pa.ArrowException, OSError) as error:
        raise RError(f"cannot read {source} as a Parquet file", str(error)) from None
    return [
        (name, from_arrow(column.combine_chunks(), name))
        for name, column in zip(table.column_names, table.columns, strict=True)
    ]
