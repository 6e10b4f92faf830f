"""What running a document leaves: Markdown with slots, and the pieces that fill them.

Results never pass through the Markdown parser. The prose holds a numbered slot for each, and the
slots are filled last, so nothing that comes from data can be taken for markup.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from rlite.documents.settings import TitleBlock
from rlite.graphics.display import Page
from rlite.interpreter.console import View
from rlite.library.knitr.chunk_options import ChunkOptions

# Unicode sets these characters aside for a program's own use.
_INLINE, _BLOCK, _END = "\ufdd0", "\ufdd1", "\ufdd2"
INLINE_SLOT = re.compile(rf"{_INLINE}(\d+){_END}")
BLOCK_SLOT = re.compile(rf"{_BLOCK}(\d+){_END}")
ANY_SLOT = re.compile(f"{INLINE_SLOT.pattern}|{BLOCK_SLOT.pattern}")


def inline_slot(number: int) -> str:
    return f"{_INLINE}{number}{_END}"


def block_slot(number: int) -> str:
    return f"{_BLOCK}{number}{_END}"


def without_slots(text: str) -> str:
    return text.replace(_END, "\N{REPLACEMENT CHARACTER}")


class Inline(NamedTuple):
    """The value of inline code, as text and as it would be written inside maths."""

    text: str
    tex: str


class Code(NamedTuple):
    """Lines of code, and the same with the console's prompts."""

    text: str
    prompted: str
    engine: str = "r"


class Printed(NamedTuple):
    text: str
    kind: Literal["output", "message", "warning", "error", "asis"] = "output"


class Shown(NamedTuple):
    """A result that has a form of its own in HTML, such as a table."""

    view: View


class Image(NamedTuple):
    media_type: str
    content: bytes


class Figure(NamedTuple):
    picture: Page | Image
    alt: str
    caption: str = ""


Piece: TypeAlias = Code | Printed | Shown | Figure


class Results(NamedTuple):
    """What one chunk shows."""

    line: int
    options: ChunkOptions
    pieces: list[Piece]


class Woven(NamedTuple):
    """A document that has run. Each line of `prose` is at its line in the user's file."""

    title_block: TitleBlock
    # The title, the authors and so on, as Markdown with slots.
    heading: dict[str, list[str]]
    prose: str
    inlines: list[Inline]
    chunks: list[Results]
    folder: Path


def merged(pieces: Iterable[Piece]) -> list[Piece]:
    """The pieces with each run of code, or of one kind of printing, made one."""
    joined: list[Piece] = []
    for _, run in groupby(pieces, _kind):
        first, *_ = parts = list(run)
        if isinstance(first, Code):
            codes = [part for part in parts if isinstance(part, Code)]
            text, prompted = ("".join(code[field] for code in codes) for field in (0, 1))
            joined.append(Code(text, prompted, first.engine))
        elif isinstance(first, Printed):
            text = "".join(part.text for part in parts if isinstance(part, Printed))
            joined += [Printed(text, first.kind)] if text.strip() else []
        else:
            joined += parts
    return joined


def _kind(piece: Piece) -> object:
    return piece.kind if isinstance(piece, Printed) else type(piece)
