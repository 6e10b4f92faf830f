"""What an R connection reads from or writes to, apart from any session."""

from __future__ import annotations

import errno
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import islice

from rlite.errors import RError
from rlite.files.atomic import write_atomically
from rlite.files.compression import Method, compress
from rlite.files.sources import Content, after_lines, cannot_open
from rlite.files.text import decode, encode


def store(path: str, data: bytes, append: bool = False, method: Method | None = None) -> None:
    """Replace a file's content atomically, or add to its end."""
    data = compress(data, method)
    if not append:
        write_atomically(path, data)
        return
    try:
        _append_all_or_nothing(path, data)
    except OSError as error:
        raise cannot_open(path, error) from None


def _append_all_or_nothing(path: str, data: bytes) -> None:
    length = os.path.getsize(path) if os.path.exists(path) else 0
    try:
        with open(path, "ab") as file:
            file.write(data)
    except BaseException:
        # Half a row would later read as a whole one.
        with suppress(OSError):
            os.truncate(path, length)
        raise


class Connection:
    """A source or a destination. One that is not open is opened afresh for each use.

    What is written to an open connection is held back until it is flushed or closed, and then
    replaces the old file in one step.
    """

    def __init__(
        self,
        description: str,
        kind: str,
        load: Callable[[], Content] | None = None,
        save: Callable[[bytes, bool], None] | None = None,
        encoding: str | None = None,
    ) -> None:
        self.description, self.kind, self.encoding = description, kind, encoding
        self.mode = ""
        self._load, self._save = load, save
        self._content: Content = b""
        self._position = 0
        self._pending: list[bytes] = []
        self._has_saved = False

    def open(self, mode: str) -> None:
        if mode.rstrip("tb") not in ("r", "w", "a"):
            raise RError(f"invalid 'open' argument '{mode}'", 'Use "r", "w" or "a".')
        if mode.startswith("r"):
            self._content, self._position = self.take_rest(), 0
        elif self._save is None:
            raise RError("cannot write to this connection", f"It is {self.description}.")
        self.mode, self._has_saved = mode, mode.startswith("a")

    def take_rest(self) -> Content:
        """All the bytes that have not been read yet."""
        if self._load is None or self.mode.startswith(("w", "a")):
            raise RError("cannot read from connection", f"It is {self.description}.")
        if not self.mode:
            return self._load()
        rest = self._content[self._position :] if self._position else self._content
        self._position = len(self._content)
        return rest

    def take_lines(self, count: int | None = None) -> str:
        """The next lines, or all that are left, as one text."""
        if not self.mode.startswith("r"):
            text = decode(self.take_rest()[:], self.encoding)
            return text if count is None else "".join(re.findall(".*\n|.+", text)[:count])
        if not self._position:
            self._content, self.encoding = decode(self._content[:], self.encoding).encode(), None
        start = self._position
        self._position = after_lines(
            self._content, start, len(self._content) if count is None else count
        )
        return self._content[start : self._position].decode()

    def write(self, content: str | bytes) -> None:
        if self._save is None or self.mode.startswith("r"):
            raise RError("cannot write to this connection", f"It is {self.description}.")
        data = encode(content, self.encoding) if isinstance(content, str) else content
        if not self.mode:
            self._save(data, False)
            return
        self._pending.append(data)
        if self.mode.startswith("a"):
            self.flush()

    @property
    def is_unsaved(self) -> bool:
        return bool(self._pending)

    def flush(self) -> None:
        if self._save and self.mode.startswith(("w", "a")):
            self._save(b"".join(self._pending), self._has_saved)
            self._pending, self._has_saved = [], True


class StandardInput(Connection):
    """The process's input, of which no more is read than is asked for: someone may be typing."""

    def __init__(self, kind: str, encoding: str | None) -> None:
        super().__init__("stdin", kind, encoding=encoding)

    def open(self, mode: str) -> None:
        if mode.rstrip("tb") != "r":
            super().open(mode)
        self.mode = mode

    def take_rest(self) -> Content:
        return sys.stdin.buffer.read()

    def take_lines(self, count: int | None = None) -> str:
        return decode(b"".join(islice(sys.stdin.buffer, count)), self.encoding)


def check_writable(path: str) -> None:
    """Fail now if a file could not be written later."""
    target = path if os.path.exists(path) else os.path.dirname(path)
    if os.path.isdir(path) or not os.access(target, os.W_OK):
        code = errno.EISDIR if os.path.isdir(path) else errno.EACCES
        code = code if os.path.exists(target) else errno.ENOENT
        raise cannot_open(path, OSError(code, os.strerror(code)))
