"""A document as one HTML page."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from html import escape, unescape
from pathlib import PurePath

from markupsafe import Markup
from pygments.lexers.r import SLexer
from pygments.token import Token, is_token_subtype

from rlite.documents.images import as_image
from rlite.documents.layout import code_text, printed_text
from rlite.documents.pieces import ANY_SLOT, Code, Figure, Piece, Printed, Results, Shown, Woven
from rlite.documents.prose import ProseWriter
from rlite.graphics.display import POINTS_PER_INCH, Page
from rlite.graphics.export import data_uri
from rlite.render.views import render_html

_PIXELS_PER_INCH = 96
_USUAL_TOC_DEPTH = 3
_HIGHLIGHTS = (
    (Token.Comment, "comment"),
    (Token.String, "string"),
    (Token.Number, "constant"),
    (Token.Keyword.Constant, "constant"),
    (Token.Keyword, "keyword"),
)


def as_html(woven: Woven, warn: Callable[[int, str], None]) -> str:
    prose, block = ProseWriter(woven, warn), woven.title_block

    def fill(slot: re.Match[str]) -> str:
        if slot[1]:
            return escape(woven.inlines[int(slot[1])].text)
        return _chunk(woven.chunks[int(slot[2])], prose)

    def filled(html: str) -> Markup:
        return Markup(ANY_SLOT.sub(fill, html))

    heading = {
        name: [filled(prose.phrase(text, block.line_of(name))) for text in texts]
        for name, texts in woven.heading.items()
    }
    body = filled(prose.body())
    depth = block.fields.get("toc_depth")
    depth = depth if isinstance(depth, int) else _USUAL_TOC_DEPTH
    sections = [section for section in prose.sections if section.level <= depth]
    names = [
        *(unescape(re.sub("<[^>]*>", "", title)) for title in heading["title"]),
        *(section.title for section in prose.sections),
        PurePath(block.source.name).stem,
    ]
    fields: dict[str, object] = {
        **heading,
        "name": names[0],
        "lang": next(iter(block.texts("lang")), "en"),
        "contents": sections if block.fields.get("toc") is True else [],
        "body": body,
    }
    return render_html("document", fields) or ""


def _chunk(results: Results, prose: ProseWriter) -> str:
    pieces = [_fields(piece, results, prose) for piece in results.pieces]
    return render_html("chunk", {"pieces": pieces, "options": results.options}) or ""


def _fields(piece: Piece, results: Results, prose: ProseWriter) -> dict[str, object]:
    options = results.options
    match piece:
        case Code():
            text = code_text(piece, options)
            is_coloured = options.highlight and piece.engine == "r"
            return {"kind": "code", "code": Markup().join(_coloured(text)) if is_coloured else text}
        case Printed(text, "asis"):
            return {"kind": "asis", "content": Markup(prose.printed(text, results.line))}
        case Printed(text, kind):
            return {"kind": kind, "text": printed_text(text, options)}
        case Shown(view):
            return {"kind": "view", "content": Markup(view.html())}
        case Figure(picture, alt, caption):
            inches = picture.width / POINTS_PER_INCH if isinstance(picture, Page) else 0
            return {
                "kind": "figure",
                "source": data_uri(*as_image(picture)),
                "alt": alt,
                "caption": Markup(prose.printed(caption, results.line, True)) if caption else "",
                "width": round(inches * _PIXELS_PER_INCH),
            }


def _coloured(code: str) -> Iterator[str]:
    for token, text in SLexer(stripnl=False, ensurenl=False).get_tokens(code):
        style = next((style for kind, style in _HIGHLIGHTS if is_token_subtype(token, kind)), None)
        yield Markup('<span class="{}">{}</span>').format(style, text) if style else text
