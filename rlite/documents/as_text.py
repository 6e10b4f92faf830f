"""A document as Markdown or as plain text. The prose stays as its author wrote it."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable
from itertools import groupby
from urllib.parse import quote

from rlite.documents.images import as_image, suffix_of
from rlite.documents.layout import code_text, printed_text, trimmed
from rlite.documents.markdown import markdown_parser, walk
from rlite.documents.pieces import (
    BLOCK_SLOT,
    INLINE_SLOT,
    Code,
    Figure,
    Piece,
    Printed,
    Results,
    Shown,
    Woven,
    merged,
)
from rlite.library.knitr.chunk_options import ChunkOptions
from rlite.render.kable import Kable, pipe_table
from rlite.render.table import Column
from rlite.render.views import TemplateView

_SLOTS = re.compile(rf"{INLINE_SLOT.pattern}|^([ \t>]*){BLOCK_SLOT.pattern}\n*|\n{{3,}}", re.M)
_MARKUP = re.compile(r"[\\`*\[\]<>&$|~^#]|(?<![^\W_])_|_(?![^\W_])")
# In Markdown that code printed: the start of a tag, a link, a reference or a fence.
_ACTIVE_MARKUP = re.compile(r"<(?=[A-Za-z/!?])|(?<=\])[(:]|`(?=``)|~(?=~~)")


def as_text(woven: Woven) -> str:
    def chunk(results: Results) -> str:
        return "\n".join(_plain(piece, results.options) for piece in _flattened(results))

    return _assembled(woven, "document", lambda number: woven.inlines[number].text, chunk)


def _flattened(results: Results) -> list[Piece]:
    """The pieces, with every result but a `kable` as the text that a script prints."""
    return merged(
        Printed(piece.view.text())
        if isinstance(piece, Shown) and not isinstance(piece.view, Kable)
        else piece
        for piece in results.pieces
    )


def _plain(piece: Piece, options: ChunkOptions) -> str:
    match piece:
        case Code():
            return trimmed(piece.prompted)
        case Printed(text, "asis"):
            return trimmed(text)
        case Printed(text):
            return printed_text(text, options)
        case Shown(Kable(columns=columns, caption=caption)):
            return "\n".join(["", *pipe_table(columns, caption), ""])
        case Shown(view):
            return printed_text(view.text(), options)
        case Figure(_, alt, caption):
            return f"[Figure: {caption or alt}]"


def as_markdown(woven: Woven, folder: str) -> tuple[str, dict[str, bytes]]:
    """The Markdown, and the files of its figures, which it expects in `folder` beside it."""
    writer = _MarkdownWriter(woven, folder)
    return _assembled(woven, "document_markdown", writer.inline, writer.chunk), writer.files


def _assembled(
    woven: Woven, template: str, inline: Callable[[int], str], chunk: Callable[[Results], str]
) -> str:
    def fill(slot: re.Match[str]) -> str:
        if slot[1]:
            return inline(int(slot[1]))
        if not slot[3]:
            return "\n\n"
        text = chunk(woven.chunks[int(slot[3])]).strip("\n")
        gap = "" if slot.string.endswith("\n\n", 0, slot.start()) else "\n"
        return f"{gap}{textwrap.indent(text, slot[2], lambda _: True)}\n\n" if text else gap

    heading = {
        name: [_SLOTS.sub(fill, text) for text in texts] for name, texts in woven.heading.items()
    }
    body = _SLOTS.sub(fill, woven.prose).strip("\n")
    return TemplateView(template, body=body, **heading).text().lstrip("\n")


class _MarkdownWriter:
    def __init__(self, woven: Woven, folder: str) -> None:
        self._woven, self._folder = woven, folder
        self.files: dict[str, bytes] = {}
        tokens = markdown_parser(is_trusted=True).parse(woven.prose)
        self._token_types = {
            int(number): token.type
            for _, token in walk(tokens)
            for number in INLINE_SLOT.findall(token.content)
        }

    def inline(self, number: int) -> str:
        value, around = self._woven.inlines[number], self._token_types.get(number, "")
        if around.endswith("maths"):
            # A reader that knows no maths will take this for Markdown.
            return _inert(" ".join(value.tex.split()))
        return _literal(value.text)

    def chunk(self, results: Results) -> str:
        options, blocks = results.options, []
        for is_verbatim, run in groupby(_flattened(results), _is_verbatim):
            if is_verbatim and options.collapse:
                blocks.append(_fenced("\n".join(_verbatim(piece, options) for piece in run), "r"))
            else:
                blocks += [self._block(piece, options) for piece in run]
        return "\n\n".join(blocks)

    def _block(self, piece: Piece, options: ChunkOptions) -> str:
        match piece:
            case Printed(text, "asis"):
                return _inert(trimmed(text))
            case Shown(Kable(columns=columns, caption=caption)):
                escaped = [
                    Column(_literal(header), [_literal(cell) for cell in cells], justify)
                    for header, cells, justify in columns
                ]
                return "\n".join(pipe_table(escaped, _literal(caption)))
            case Figure(picture, alt, caption):
                image = as_image(picture)
                name = f"{self._folder}/figure-{len(self.files) + 1}{suffix_of(image)}"
                self.files[name] = image.content
                return f"![{_literal(alt)}]({quote(name)})\n\n{_inert(caption)}".rstrip()
        return _fenced(_verbatim(piece, options), piece.engine if isinstance(piece, Code) else "")


def _is_verbatim(piece: Piece) -> bool:
    return isinstance(piece, Code) or (isinstance(piece, Printed) and piece.kind != "asis")


def _verbatim(piece: Piece, options: ChunkOptions) -> str:
    return code_text(piece, options) if isinstance(piece, Code) else _plain(piece, options)


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _entity(match: re.Match[str]) -> str:
    return f"&#{ord(match[0])};"


def _literal(text: str) -> str:
    """Markdown that reads as this text. Entities also hold inside the author's own HTML."""
    return _MARKUP.sub(_entity, " ".join(text.splitlines()))


def _inert(markdown: str) -> str:
    return _ACTIVE_MARKUP.sub(_entity, markdown)
