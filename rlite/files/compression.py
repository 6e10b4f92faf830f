"""Compressed files, known by their first bytes when read and by their names when written."""

from __future__ import annotations

import importlib
import io
import re
from typing import TYPE_CHECKING, Literal, TypeAlias

from rlite.errors import RError

if TYPE_CHECKING:
    from rlite.files.sources import Content

Method: TypeAlias = Literal["gzip", "bzip2", "xz"]

_MODULES: dict[Method, str] = {"gzip": "gzip", "bzip2": "bz2", "xz": "lzma"}
_SIGNATURES: dict[Method, bytes] = {
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh[1-9](1AY&SY|\x17rE8P\x90)",
    "xz": rb"\xfd7zXZ\x00",
}
_SUFFIXES: dict[str, Method] = {"gz": "gzip", "bz2": "bzip2", "xz": "xz"}
ZIP_SIGNATURE = b"PK\x03\x04"


def method_for(path: str) -> Method | None:
    """The compression that a file's name promises."""
    return _SUFFIXES.get(path.rpartition(".")[2])


def compress(data: bytes, method: Method | None) -> bytes:
    if method is None:
        return data
    if method == "gzip":
        import gzip

        # Without a time stamp, equal data give equal files.
        return gzip.compress(data, compresslevel=6, mtime=0)
    return bytes(importlib.import_module(_MODULES[method]).compress(data))


def decompress(data: Content, name: str) -> Content:
    """The data itself, or what it holds if it is compressed."""
    start = data[:10]
    if start.startswith(ZIP_SIGNATURE) and name.lower().endswith(".zip"):
        return zip_member(data, name)
    for method, signature in _SIGNATURES.items():
        if re.match(signature, start):
            import lzma
            import zlib

            try:
                return bytes(importlib.import_module(_MODULES[method]).decompress(data))
            except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError) as error:
                raise RError(f"'{name}' is a damaged {method} file", f"{error}.") from None
    return data


def zip_member(data: Content, name: str, member: str | None = None) -> bytes:
    """One file from a zip archive: the one named, or else the only one."""
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [m for m in archive.namelist() if not m.endswith("/") and "__MACOSX" not in m]
            if member in members or (member is None and len(members) == 1):
                return archive.read(member or members[0])
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise RError(f"cannot open zip file '{name}'", f"{error}.") from None
    raise RError(
        f"cannot locate {f'file {member!r}' if member else 'a single file'} in zip file '{name}'",
        f"It holds {', '.join(members[:10]) or 'nothing'}. Choose one with unz(zipfile, file).",
    )
