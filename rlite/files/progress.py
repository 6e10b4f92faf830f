"""A progress bar for long reads, drawn only on a terminal."""

from __future__ import annotations

import sys
import time

_PATIENCE = 1.0
_REDRAW_INTERVAL = 0.1
_BAR_WIDTH = 24
_LABEL_WIDTH = 40


class Progress:
    """Shows the share of `total` that is done, once the work has lasted `patience` seconds."""

    def __init__(self, label: str, total: int, patience: float = _PATIENCE) -> None:
        self._label = label[:_LABEL_WIDTH]
        self._total = total
        self._done = 0
        self._next_draw = time.monotonic() + patience
        self._drawn = 0

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn:
            self._draw(" " * self._drawn + "\r")

    def advance(self, amount: int) -> None:
        self._done += amount
        now = time.monotonic()
        if now < self._next_draw or not self._total or not sys.stderr.isatty():
            return
        self._next_draw = now + _REDRAW_INTERVAL
        share = min(self._done / self._total, 1)
        line = f"{self._label} [{'=' * round(share * _BAR_WIDTH):<{_BAR_WIDTH}}] {share:4.0%}"
        self._drawn = len(line)
        self._draw(line)

    @staticmethod
    def _draw(line: str) -> None:
        sys.stderr.write(f"\r{line}")
        sys.stderr.flush()
