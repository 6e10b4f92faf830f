"""A Dask data frame as a dataset, whose partitions become R values only where they are used."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from rlite.api.incoming import Table
from rlite.files.datasets.partitions import Batch
from rlite.values import List
from rlite.wording import counted

if TYPE_CHECKING:
    from dask.delayed import Delayed

_BATCH_ROWS = 250_000


def is_dask_frame(data: object) -> bool:
    # Whoever holds one has imported dask.dataframe.
    module = sys.modules.get("dask.dataframe")
    return module is not None and isinstance(data, module.DataFrame)


class DaskTable:
    """Stands in for `Table`, and is the dataset behind the value that `to_frame` gives."""

    def __init__(self, frame: Any) -> None:
        self._frame = frame
        self._keys = {str(key): key for key in frame.columns}
        self.names = list(self._keys)
        self.description = counted(frame.npartitions, "Dask partition")
        self.height: int | None = None

    def to_frame(self, wanted: Collection[str] | None = None) -> List:
        from dask.dataframe.dispatch import make_meta

        from rlite.library.rlite.large_data.opening import dataset_record

        self.template = Table(make_meta(self._frame)).to_frame(wanted)
        return dataset_record(self)

    def partitions(self, columns: Sequence[str]) -> list[Delayed]:
        from dask.delayed import delayed

        parts = self._frame[[self._keys[name] for name in columns]].to_delayed()
        return [delayed(_Partition)(part, number) for number, part in enumerate(parts)]


class _Partition:
    def __init__(self, frame: pd.DataFrame, number: int) -> None:
        self._frame = frame
        self._number = number

    def batches(self) -> Iterator[Batch]:
        for start in range(0, len(self._frame), _BATCH_ROWS):
            rows = self._frame.iloc[start : start + _BATCH_ROWS].reset_index(drop=True)
            place = f"partition {self._number}, counting from row {start + 1}"
            yield Batch(Table(rows).to_frame(), place)
