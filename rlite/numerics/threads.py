"""Sharing work on large arrays among the processor's cores."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from threading import Lock
from typing import Any, TypeVar

T = TypeVar("T")

# Beyond this, memory is what limits the speed.
_MOST_THREADS = 8
_BLAS_SETTING = Lock()


def map_in_threads(function: Callable[..., T], *columns: Iterable[Any]) -> list[T]:
    """As `map`. Each call sees the caller's context, and so numpy's settings for errors."""
    from concurrent.futures import ThreadPoolExecutor

    context = copy_context()
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
        return list(threads.map(lambda *row: context.copy().run(function, *row), *columns))


@contextmanager
def blas_on_one_thread() -> Iterator[None]:
    """For threads that each call BLAS, whose own threads would fight them for the cores."""
    # The setting is the whole process's, so two callers must not interleave their changes.
    with _BLAS_SETTING, _thread_pools().limit(limits=1, user_api="blas"):
        yield


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
