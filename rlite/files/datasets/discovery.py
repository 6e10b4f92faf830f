"""The files that a folder or a pattern names, and the columns that their folders' names hold."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias
from urllib.parse import unquote

from rlite.errors import RError
from rlite.files.datasets.partitions import require_same_columns
from rlite.values import Atomic, Character, Integer

Format: TypeAlias = Literal["parquet", "csv", "tsv"]

_FORMATS: dict[str, Format] = {
    ".parquet": "parquet",
    ".pq": "parquet",
    ".csv": "csv",
    ".tsv": "tsv",
}
_WHOLE_NUMBER = re.compile(r"-?(0|[1-9]\d{0,8})")
_MISSING_KEY = "__HIVE_DEFAULT_PARTITION__"


class File(NamedTuple):
    # Absolute, since a worker has a directory of its own.
    path: str
    # What messages call it.
    name: str
    # The columns that are the same in all its rows, from folders such as year=2024.
    keys: dict[str, Atomic]


def find_files(sources: Sequence[str], directory: Path, format: Format | None) -> list[File]:
    """The files of each source, in the order of their names. A folder gives its tables."""
    found: dict[Path, dict[str, str]] = {}
    for source in sources:
        if "://" in source:
            raise RError(f"cannot open '{source}' as a dataset", "Its files must be on a disk.")
        given = os.path.expanduser(source)
        is_literal = (directory / given).exists()
        matches = [given] if is_literal else glob.glob(given, root_dir=directory, recursive=True)
        paths = [path for match in sorted(matches) for path in _within(directory / match, format)]
        if not paths:
            raise RError(
                f"no Parquet or CSV files match '{source}'",
                f"The working directory is {directory}.",
            )
        # Only the folders below what the user spelled out hold columns.
        fixed = Path(given if is_literal else re.split(r"[*?\[]", given)[0])
        depth = len((directory / fixed).parts) - (not (directory / fixed).is_dir())
        found |= {path: _keys_in(path.parts[depth:-1]) for path in paths}
    names = [str(p.relative_to(directory) if p.is_relative_to(directory) else p) for p in found]
    keys = _typed_keys(names, list(found.values()))
    return [File(*parts) for parts in zip(map(str, found), names, keys, strict=True)]


def format_of(files: Sequence[File]) -> Format:
    formats = {_format_by_name(file.path): file.name for file in files}
    if None in formats:
        raise RError(f"cannot tell the format of {formats[None]}", 'Say so, as in format = "csv".')
    if len(formats) > 1:
        raise RError(
            "the files of a dataset must have one format",
            f"There are {' and '.join(formats.values())}. Choose with a pattern or with 'format'.",
        )
    return next(filter(None, formats))


def _format_by_name(path: str) -> Format | None:
    plain = re.sub(r"\.(gz|bz2|xz)$", "", path.lower())
    return _FORMATS.get(os.path.splitext(plain)[1])


def _within(path: Path, format: Format | None) -> list[Path]:
    if not path.is_dir():
        return [path]
    # Writers keep their own records under names such as _SUCCESS.
    return [
        file
        for file in sorted(path.rglob("*"))
        if not any(part.startswith((".", "_")) for part in file.relative_to(path).parts)
        and _format_by_name(file.name) in ((format,) if format else _FORMATS.values())
        and file.is_file()
    ]


def _keys_in(folders: Sequence[str]) -> dict[str, str]:
    pairs = (folder.split("=", 1) for folder in folders if "=" in folder)
    return {unquote(key): unquote(value) for key, value in pairs}


def _typed_keys(names: list[str], keys: list[dict[str, str]]) -> list[dict[str, Atomic]]:
    for name, own in zip(names, keys, strict=True):
        require_same_columns(name, list(own), names[0], list(keys[0]))
    columns = {key: _key_column([own[key] for own in keys]) for key in keys[0]}
    return [{key: column.at(at) for key, column in columns.items()} for at in range(len(keys))]


def _key_column(texts: list[str]) -> Atomic:
    if all(text == _MISSING_KEY or _WHOLE_NUMBER.fullmatch(text) for text in texts):
        return Integer.of([Integer.na if text == _MISSING_KEY else int(text) for text in texts])
    return Character.of([None if text == _MISSING_KEY else text for text in texts])
