"""Freeing large vectors that only a cycle keeps alive.

A local function, a formula or a default argument refers back to the environment that holds it, so
such a call's locals outlive it until Python's collector runs. That counts objects and not bytes:
left to itself, it lets a loop of calls pile up gigabytes.
"""

from __future__ import annotations

import gc
import time

from rlite.syntax.trees import walk
from rlite.values import MISSING, Call, Environment, Symbol, Value

_ELEMENTS_BETWEEN_COLLECTIONS = 10_000_000
# Collecting may take up to one part in this many of the time.
_PATIENCE = 10


def makes_cycles(defaults: dict[str, Value], body: Value) -> bool:
    """Whether a function's locals are likely to refer to their own environment."""
    if any(isinstance(code, Call | Symbol) and code is not MISSING for code in defaults.values()):
        return True
    return any(isinstance(part, Call) and part.head in ("function", "~") for part, _ in walk(body))


class Garbage:
    """A running estimate of what finished calls have left behind."""

    def __init__(self) -> None:
        self._elements = 0
        self._not_before = 0.0

    def add(self, finished: Environment) -> None:
        for held in finished.frame.values():
            value = getattr(held, "value", held)  # A promise or a draft holds it there.
            if isinstance(value, Value):
                is_frame = "row.names" in value.attrs
                self._elements += len(value) * (len(value.attrs["row.names"]) if is_frame else 1)
        if self._elements > _ELEMENTS_BETWEEN_COLLECTIONS:
            start = time.monotonic()
            if start >= self._not_before:
                gc.collect()
                self._elements = 0
                self._not_before = start + _PATIENCE * (time.monotonic() - start)
