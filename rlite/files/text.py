"""Text from bytes, however an editor or a spreadsheet saved it."""

from __future__ import annotations

import os

from rlite.errors import RError
from rlite.files.sources import read_bytes

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_ALIASES = {"utf-8-bom": "utf-8-sig", "ucs-2le": "utf-16-le", "ucs-2be": "utf-16-be"}


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    """The text of a file or a URL."""
    return decode(read_bytes(os.fspath(path)), encoding)


def decode(data: bytes, encoding: str | None = None) -> str:
    """UTF-8, UTF-16 or Windows-1252 as text, with no byte-order mark and "\\n" to end lines."""
    return with_plain_lines(_decoded(data, encoding) if encoding else recognise(data)[0])


def recognise(data: bytes) -> tuple[str, str]:
    """The text that the bytes spell, and the name of their encoding."""
    try:
        return data.decode(), "UTF-8"
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

    # Tables and code look like noise to a judge of prose, so no amount of noise disqualifies.
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100).best()
    if match is None:
        raise RError(
            "invalid input: the text is not UTF-8, UTF-16 or Windows-1252",
            "Save the file as UTF-8, or name its encoding, as in fileEncoding = 'shift_jis'.",
        )
    return str(match), "UTF-16" if match.encoding == "utf_16" else "Windows-1252"


def with_plain_lines(text: str) -> str:
    """The text without a byte-order mark or carriage returns."""
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def split_lines(text: str) -> list[str]:
    """The lines of a text. Unlike `str.splitlines`, only "\\n" ends one."""
    return text.removesuffix("\n").split("\n") if text else []


def encode(text: str, encoding: str | None = None) -> bytes:
    """The text as bytes, by default in UTF-8."""
    try:
        return text.encode(_codec(encoding or "utf-8"))
    except UnicodeEncodeError as error:
        raise RError(f"cannot write {text[error.start]!r} in {error.encoding}") from None


def _decoded(data: bytes, encoding: str) -> str:
    try:
        return data.decode(_codec(encoding))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise RError(
            f"invalid input: line {line} is not {encoding} text",
            "Leave the encoding out, and rlite recognises UTF-8, UTF-16 and Windows-1252.",
        ) from None


def _codec(encoding: str) -> str:
    codec = _ALIASES.get(encoding.lower(), encoding)
    try:
        "a".encode(codec)
    except (LookupError, ValueError):
        raise RError(f"unsupported conversion from '{encoding}'") from None
    return codec
