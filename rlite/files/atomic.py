"""Writing that either succeeds or leaves the old file whole."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from rlite.files.sources import cannot_open


@contextmanager
def atomic_writer(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only if the block ends without an error."""
    name = os.fspath(path)
    try:
        if os.path.exists(name) and not os.path.isfile(name):
            # A device or a pipe cannot be replaced, and has no old content to protect.
            with open(name, "wb") as device:
                yield device
        else:
            with _replacing(os.path.realpath(name)) as file:
                yield file
    except OSError as error:
        raise cannot_open(name, error) from None


def write_atomically(path: str | os.PathLike[str], content: str | bytes | Iterable[bytes]) -> None:
    """Replace a file with text in UTF-8, with bytes, or with blocks of bytes."""
    if isinstance(content, str):
        content = content.encode()
    with atomic_writer(path) as file:
        file.writelines([content] if isinstance(content, bytes) else content)


@contextmanager
def _replacing(target: str) -> Iterator[BinaryIO]:
    mode = None
    with suppress(FileNotFoundError):
        # Renaming would go around the protection of a read-only file.
        os.close(os.open(target, os.O_WRONLY))
        mode = stat.S_IMODE(os.stat(target).st_mode)
    draft = os.path.join(os.path.dirname(target), f".rlite-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if mode is not None:
                os.chmod(draft, mode)
            yield file
        os.replace(draft, target)
    finally:
        with suppress(OSError):
            os.unlink(draft)
