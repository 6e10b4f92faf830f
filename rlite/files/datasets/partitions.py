"""What a table that is not in memory offers, whatever it is stored in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from rlite.errors import RError
from rlite.values import List

if TYPE_CHECKING:
    from dask.delayed import Delayed


class Batch(NamedTuple):
    """Some rows as a data frame, and where messages say that they are."""

    frame: List
    place: str


class Partition(Protocol):
    """One task's share of the rows. It travels to a worker, and reads only there."""

    def batches(self) -> Iterator[Batch]: ...


class Dataset(Protocol):
    # Such as "12 Parquet files".
    description: str
    # A data frame with no rows, whose columns have the names and the types.
    template: List
    # The number of rows, if that is known without a pass over them.
    height: int | None

    def partitions(self, columns: Sequence[str]) -> Sequence[Partition | Delayed]:
        """The rows in order, with only some columns, of which there is at least one."""
        ...


def require_same_columns(path: str, names: Sequence[str], first: str, known: Sequence[str]) -> None:
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise RError(f"{path} has two columns named '{twice}'")
    if odd := sorted(set(names) ^ set(known)):
        has, lacks = (path, first) if odd[0] in names else (first, path)
        raise RError(
            "the files of a dataset must have the same columns",
            f"{has} has '{odd[0]}', but {lacks} does not.",
        )
