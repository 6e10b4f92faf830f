"""Where a session's output goes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol


class View(Protocol):
    """A result laid out for reading."""

    def text(self) -> str: ...

    def html(self) -> str: ...


class Console:
    """Standard output and standard error. Documents and notebooks override `show`."""

    def __init__(self, write: Callable[[str], object], message: Callable[[str], object]) -> None:
        self.write = write
        self.message = message

    def show(self, view: View) -> None:
        self.write(view.text())
