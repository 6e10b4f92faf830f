"""The bytes behind a name: a file, a compressed file or a URL."""

from __future__ import annotations

import mmap
import os
import re
from typing import TypeAlias

from rlite.errors import RError, did_you_mean
from rlite.files.compression import decompress
from rlite.files.progress import Progress

Content: TypeAlias = bytes | mmap.mmap

DEFAULT_TIMEOUT = 60.0
_WORTH_MAPPING = 1 << 20
_DOWNLOAD_BLOCK = 1 << 16


def is_url(name: str) -> bool:
    return name.startswith(("http://", "https://", "ftp://"))


def read_bytes(name: str, timeout: float = DEFAULT_TIMEOUT) -> bytes:
    """All that a file or a URL holds, as it is."""
    return stored_content(name, timeout)[:]


def read_content(name: str, timeout: float = DEFAULT_TIMEOUT) -> Content:
    """All that a file or a URL holds, decompressed. A large file is mapped, not copied."""
    return decompress(stored_content(name, timeout), name)


def stored_content(name: str, timeout: float = DEFAULT_TIMEOUT) -> Content:
    if is_url(name):
        return download(name, timeout)
    try:
        with open(name, "rb") as file:
            if os.fstat(file.fileno()).st_size < _WORTH_MAPPING:
                return file.read()
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError) as error:
        raise cannot_open(name, error) from None


def after_lines(content: Content, position: int, count: int) -> int:
    """The position that lies some lines past another."""
    for _ in range(count):
        position = content.find(b"\n", position) + 1
        if not position:
            return len(content)
    return position


class CannotOpenError(RError):
    """A file or a URL is out of reach. R gives `reason` as a warning ahead of the error."""

    def __init__(self, reason: str, advice: str = "") -> None:
        super().__init__("cannot open the connection", f"{reason}. {advice}".rstrip())
        self.reason = reason


def cannot_open(path: str, error: OSError | ValueError) -> CannotOpenError:
    cause = getattr(error, "strerror", None) or str(error)
    advice = _where_else(path) if isinstance(error, FileNotFoundError) else ""
    return CannotOpenError(f"cannot open file '{path}': {cause}", advice)


def _where_else(path: str) -> str:
    folder, name = os.path.split(path)
    if os.name != "nt" and re.search(r"(^|/)[A-Za-z]:[/\\]", path):
        return "That is a path on a Windows machine; give the file's path on this one."
    try:
        present = sorted(os.listdir(folder or "."))
    except OSError:
        return f"There is no folder '{folder}'."
    # File managers hide extensions.
    extended = [other for other in present if os.path.splitext(other)[0] == name]
    return f"Did you mean '{extended[0]}'?" if extended else did_you_mean(name, present)


def download(url: str, timeout: float = DEFAULT_TIMEOUT) -> bytes:
    """What a URL holds. The whole transfer must end within `timeout` seconds, as in R."""
    import time
    from http.client import HTTPException
    from urllib.error import HTTPError, URLError
    from urllib.parse import quote
    from urllib.request import Request, urlopen

    deadline = time.monotonic() + timeout
    blocks = []
    try:
        request = Request(quote(url, safe="%/:=&?~#+!$,;'@()*[]"), headers={"User-Agent": "rlite"})
        with urlopen(request, timeout=timeout) as response:
            expected = int(response.headers.get("Content-Length") or 0)
            with Progress(f"Downloading {url.rpartition('/')[2]}", expected) as progress:
                while block := response.read1(_DOWNLOAD_BLOCK):
                    blocks.append(block)
                    progress.advance(len(block))
                    if time.monotonic() > deadline:
                        raise TimeoutError
    except HTTPError as error:
        error.close()
        status = f"HTTP status was '{error.code} {error.reason}'"
        raise CannotOpenError(f"cannot open URL '{url}': {status}") from None
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        if isinstance(cause, TimeoutError):
            raise CannotOpenError(
                f"URL '{url}': Timeout of {timeout:g} seconds was reached",
                "Allow longer with options(timeout = 300).",
            ) from None
        raise CannotOpenError(f"cannot open URL '{url}': {cause}") from None
    data = b"".join(blocks)
    if len(data) < expected:
        raise CannotOpenError(f"URL '{url}': only {len(data)} of {expected} bytes arrived")
    return data
