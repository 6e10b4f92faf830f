"""Quarto's numbers for figures and tables, and the references to them in prose."""

from __future__ import annotations

import dataclasses
import re

from rlite.documents.settings import label_of
from rlite.documents.source import Chunk, Document
from rlite.library.knitr.chunk_options import ChunkOptions

_KINDS = {"fig-": "Figure", "tbl-": "Table"}
_REFERENCE = re.compile(r"(?<![\w`])@((?:fig|tbl)-[\w-]*\w)")


class References:
    """In a Quarto file, a chunk whose label starts with fig- or tbl- has a number."""

    def __init__(self, document: Document) -> None:
        is_quarto = document.source.name.lower().endswith(".qmd")
        labels = [label_of(one) for one in document.parts if is_quarto and isinstance(one, Chunk)]
        self._names = {
            label: f"{kind} {number}"
            for prefix, kind in _KINDS.items()
            for number, label in enumerate((one for one in labels if one.startswith(prefix)), 1)
        }

    def resolved(self, prose: str) -> str:
        return _REFERENCE.sub(lambda found: self._names.get(found[1], found[0]), prose)

    def captioned(self, chunk: Chunk, options: ChunkOptions) -> ChunkOptions:
        """The options with the chunk's number in front of its captions."""
        name = self._names.get(label := label_of(chunk))
        if name is None:
            return options
        if label.startswith("tbl-"):
            return dataclasses.replace(options, tbl_number=name)
        captions = tuple(f"{name}: {caption}" for caption in options.fig_cap)
        return dataclasses.replace(options, fig_cap=captions or (name,))
