"""The HTML that an author writes in prose. Only what formats text is kept as markup."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from html import escape
from html.parser import HTMLParser

_KEPT = frozenset(
    {"a", "b", "blockquote", "br", "caption", "center", "code", "dd", "del", "details", "div"}
    | {"dl", "dt", "em", "figcaption", "figure", "font", "h1", "h2", "h3", "h4", "h5", "h6", "hr"}
    | {"i", "kbd", "li", "mark", "ol", "p", "pre", "s", "small", "span", "strong", "sub", "summary"}
    | {"sup", "table", "tbody", "td", "th", "thead", "tr", "u", "ul"}
)
_ATTRIBUTES = frozenset({"align", "color", "colspan", "id", "open", "rowspan", "title"})
_WEB_LINK = re.compile(r"https?://|mailto:|#")


def formatting_only(html: str, image: Callable[[Mapping[str, str]], str]) -> str:
    """The HTML without comments and styles. A tag that could do more shows as it was typed."""
    rewriter = _Rewriter(image)
    rewriter.feed(re.sub(r"(?is)<style\b.*?</style>", "", html))
    rewriter.close()
    return "".join(rewriter.parts)


class _Rewriter(HTMLParser):
    def __init__(self, image: Callable[[Mapping[str, str]], str]) -> None:
        super().__init__()
        self._image = image
        self.parts: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "img":
            self.parts.append(self._image(given))
        elif tag in _KEPT:
            kept = (
                f' {name}="{escape(value)}"'
                for name, value in given.items()
                if name in _ATTRIBUTES or (name == "href" and _WEB_LINK.match(value))
            )
            self.parts.append(f"<{tag}{''.join(kept)}>")
        else:
            self.handle_data(self.get_starttag_text() or "")

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        self.parts.append(f"</{tag}>" if tag in _KEPT else escape(f"</{tag}>"))

    def handle_data(self, data: str) -> None:
        self.parts.append(escape(data))
