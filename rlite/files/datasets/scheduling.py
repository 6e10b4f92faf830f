"""One pass over the partitions of a dataset, on Dask's threads or on a cluster.

The results merge in pairs, along a tree that only the number of partitions decides. So the answer
is the same to the last bit however many workers there are, and if some are lost on the way.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeAlias, TypeVar

from rlite.errors import Notice, RError, notice_handler, notices_to
from rlite.files.datasets.partitions import Partition
from rlite.files.optional import requiring
from rlite.files.progress import Progress

if TYPE_CHECKING:
    from dask.delayed import Delayed
    from distributed import Client

T = TypeVar("T")
Merge: TypeAlias = Callable[[T, T], T]

_PURPOSE = "data larger than memory"
_REQUIREMENT = "dask[distributed]"
_CONNECTION_SECONDS = 10
# A thousand files may each have the same thing to say.
_MOST_NOTICES = 10


class _Outcome(NamedTuple, Generic[T]):
    result: T | None
    notices: list[Notice]


class Scheduler:
    """Runs passes on the cluster at `address`, or else the user's client, or else threads."""

    def __init__(self, address: str | None = None) -> None:
        self._address = address
        self._said: set[Notice] = set()

    def fold(
        self,
        label: str,
        partitions: Sequence[Partition | Delayed],
        task: Callable[[Partition], T | None],
        merge: Merge[T],
    ) -> T | None:
        """The results of `task`, merged in the order of the rows. `None` counts as nothing."""
        with requiring(_REQUIREMENT, _PURPOSE):
            from dask.delayed import Delayed, delayed
        if not partitions:
            return None
        leaves = [
            delayed(partial(_attempt, task))(one)
            if isinstance(one, Delayed)
            else delayed(partial(_attempt, task, one))()
            for one in partitions
        ]
        level, join = leaves, delayed(partial(_joined, merge))
        while len(level) > 1:
            level = [*map(join, level[::2], level[1::2]), *level[len(level) // 2 * 2 :]]
        with Progress(label, len(leaves)) as progress, self._client() as client:
            run = partial(_on_cluster, client) if client else _on_threads
            outcome: _Outcome[T] = run(level[0], leaves, progress)
        for notice in outcome.notices:
            if notice not in self._said:
                self._said.add(notice)
                notice_handler.get()(notice)
        return outcome.result

    @contextmanager
    def _client(self) -> Iterator[Client | None]:
        if self._address is None:
            yield _own_client()
            return
        with requiring(_REQUIREMENT, _PURPOSE):
            from distributed import Client
        try:
            client = Client(self._address, timeout=_CONNECTION_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise RError(
                f"cannot reach a Dask scheduler at {self._address}",
                f"{error}. To use local threads, set options(rlite.scheduler = NULL).",
            ) from None
        with client:
            yield client


def merged(merge: Merge[T], first: T | None, second: T | None) -> T | None:
    if first is None or second is None:
        return second if first is None else first
    return merge(first, second)


def at_hand(partition: Partition | Delayed) -> Partition:
    """A partition to read in this process."""
    computed: Partition = partition.compute() if hasattr(partition, "compute") else partition
    return computed


def _own_client() -> Client | None:
    # Whoever has a client has imported distributed.
    if "distributed" not in sys.modules:
        return None
    try:
        client: Client = sys.modules["distributed"].default_client()
    except ValueError:
        return None
    return client


def _attempt(task: Callable[[Partition], T | None], partition: Partition) -> _Outcome[T]:
    notices: list[Notice] = []
    try:
        with notices_to(notices.append):
            return _Outcome(task(partition), _distinct(notices))
    except RError as error:
        # The original refers to the worker's interpreter, which cannot travel.
        raise RError(error.message, error.hint) from None


def _joined(merge: Merge[T], first: _Outcome[T], second: _Outcome[T]) -> _Outcome[T]:
    notices = _distinct(first.notices + second.notices)
    return _Outcome(merged(merge, first.result, second.result), notices)


def _distinct(notices: list[Notice]) -> list[Notice]:
    return list(dict.fromkeys(notices))[:_MOST_NOTICES]


def _on_threads(root: Delayed, leaves: list[Delayed], progress: Progress) -> Any:
    keys = {leaf.key for leaf in leaves}

    def after_task(key: object, *_: object) -> None:
        progress.advance(key in keys)

    callbacks = [(None, None, None, after_task, None)]
    return root.compute(scheduler="threads", optimize_graph=False, callbacks=callbacks)


def _on_cluster(client: Client, root: Delayed, leaves: list[Delayed], progress: Progress) -> Any:
    from concurrent.futures import CancelledError

    from distributed import KilledWorker, as_completed

    answer, *parts = client.compute([root, *leaves], optimize_graph=False)
    try:
        for part in as_completed(parts, loop=client.loop):
            if part.status == "error":
                part.result()
            if part.key != answer.key:  # With one partition, they are the same.
                part.release()
            progress.advance(1)
        return answer.result()
    except (KilledWorker, CancelledError, ImportError, OSError) as error:
        raise RError(
            "the Dask cluster could not finish the work",
            f"{error}\nEach worker needs this version of rlite, and the files at the same paths.",
        ) from None
