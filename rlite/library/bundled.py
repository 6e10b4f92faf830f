"""Data sets that ship with a package: a CSV file for each, and one catalog.json.

The catalog holds what CSV cannot: types, attributes and credit. tools/export_datasets.R writes
both. A package's objects.py needs only `OBJECTS = BundledData(__file__)`.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

from rlite.values import NULL, Atomic, Character, Double, Environment, Integer, List, Logical, Value
from rlite.values.frames import make_frame

Entry: TypeAlias = Mapping[str, Any]

_TYPES: dict[str, type[Atomic]] = {
    "logical": Logical,
    "integer": Integer,
    "factor": Integer,
    "double": Double,
    "character": Character,
}


class BundledData(Mapping[str, Callable[[], Value]]):
    """A loader for each data set in the `data` folder beside a module."""

    def __init__(self, module_file: str) -> None:
        self._folder = os.path.join(os.path.dirname(module_file), "data")
        with open(os.path.join(self._folder, "catalog.json"), "rb") as file:
            self.catalog: Mapping[str, Entry] = json.load(file)

    def __len__(self) -> int:
        return len(self.catalog)

    def __iter__(self) -> Iterator[str]:
        return iter(self.catalog)

    def __getitem__(self, name: str) -> Callable[[], Value]:
        entry = self.catalog[name]
        return partial(_load, os.path.join(self._folder, f"{entry.get('file', name)}.csv"), entry)

    def bundle(self, name: str) -> list[str]:
        """The objects that `data(name)` loads: `data(state)` brings seven."""
        return [key for key, entry in self.catalog.items() if name in (key, entry.get("bundle"))]


def _load(path: str, entry: Entry) -> Value:
    import csv

    with open(path, encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    cells = list(zip(*rows, strict=True))
    labels = None
    if "labels" in entry:
        labels = _vector(cells.pop(0), {"type": entry["labels"]})
        del header[0]
    elif "numbered" in entry:
        # Unlike automatic row names, these survive `as.matrix`.
        labels = Integer.of(range(1, len(rows) + 1))
    if entry["type"] != "list":
        vector = _vector(cells[0], entry)
        return vector if labels is None else vector.with_attr("names", labels)
    columns = map(_vector, cells, entry["columns"])
    attrs = _attributes(entry)
    if "class" not in attrs:
        return List.of(columns, header)
    frame = make_frame(zip(header, columns, strict=True), labels)
    return frame.with_attrs({**frame.attrs, **attrs})


def _vector(cells: Sequence[str], entry: Entry) -> Atomic:
    kind = entry["type"]
    attrs = _attributes(entry)
    meanings: Mapping[str, object]
    if kind == "factor":
        levels = entry["attributes"]["levels"]["character"]
        meanings = {level: code for code, level in enumerate(levels, start=1)}
    elif kind == "logical":
        meanings = {"TRUE": True, "FALSE": False}
    else:
        parse = {"integer": int, "double": float, "character": str}[kind]
        meanings = {cell: parse(cell) for cell in set(cells) - {"NA"}}
    return _TYPES[kind].of(map(meanings.get, cells)).with_attrs(attrs)


def _attributes(entry: Entry) -> dict[str, Value]:
    return {name: _attribute(item) for name, item in entry.get("attributes", {}).items()}


def _attribute(entry: Entry) -> Value:
    kind, content = next(iter(entry.items()))
    if kind == "NULL":
        return NULL
    if kind == "formula":
        return _formula(content)
    if kind == "list":
        return List.of(map(_attribute, content), entry.get("names"))
    return _TYPES[kind].of(content, entry.get("names"))


def _formula(code: str) -> Value:
    from rlite.syntax.parser import parse

    attrs = {
        "class": Character.of("formula"),
        ".Environment": Environment(None, label="R_EmptyEnv"),
    }
    return parse(code)[0].expression.with_attrs(attrs)
