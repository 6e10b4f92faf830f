"""Markdown as HTML that needs nothing else: maths as MathML, and images embedded."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from html import escape
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from math_core import LatexError, LatexToMathML

from rlite.documents.images import read_image
from rlite.documents.markdown import markdown_parser, walk
from rlite.documents.pieces import INLINE_SLOT, Woven, without_slots
from rlite.documents.raw_html import formatting_only
from rlite.documents.source import located
from rlite.files.sources import is_url
from rlite.graphics.export import data_uri

# Pandoc's attributes, as in `## Results {.tabset}` and `![](a.png){width=50%}`.
_ATTRIBUTES = re.compile(r"\{\s*(?:-|[#.][\w:.-]|[\w-]+=)[^{}]*\}")
_SHORTCODE = re.compile(r"\{\{< *(\w+)")
_FORMAT_CONDITION = re.compile(r"""(when|unless)-format=["']?([\w:]+)""")
_TEXT_IN_MATHS = re.compile(r"\\text\w*\{[^{}$]*\}")
_WIDTH = re.compile(r"(\d+(?:\.\d+)?)(%|px|in|cm|)")
# What MathJax accepts and math-core knows by another name.
_RESPELLINGS = (
    (r"(\\(?:begin|end))\{eqnarray", r"\1{align"),
    (r"(\\(?:begin|end))\{split", r"\1{aligned"),
    (r"\\[mh]box\b", r"\\text"),
    (r"\\bbox(?:\[[^\]]*\])?", r"\\boxed"),
    (r"\\(?:[Ll]arge|LARGE|[Hh]uge|small|normalsize|footnotesize)\b", ""),
    (r"\\tag\*?\{([^{}]*)\}", r"\\qquad\\text{(\1)}"),
    # To TeX this starts a comment, and the rest of the formula would vanish.
    (r"(?<=\d)%", r"\\%"),
)


class Section(NamedTuple):
    level: int
    anchor: str
    title: str


class ProseWriter:
    """Writes one document's prose. Its slots are left in the HTML, for the caller to fill."""

    def __init__(self, woven: Woven, warn: Callable[[int, str], None]) -> None:
        self._woven, self._warn = woven, warn
        self._maths = LatexToMathML(
            fancy_error=False, global_group=True, allow_unreliable_rendering=True
        )
        self._open_divs = 0
        self.sections: list[Section] = []

    @cached_property
    def _authors(self) -> MarkdownIt:
        return markdown_parser(is_trusted=True)

    @cached_property
    def _printed(self) -> MarkdownIt:
        return markdown_parser(is_trusted=False)

    def body(self) -> str:
        environment: dict[str, object] = {}
        tokens = list(_visible(self._authors.parse(self._woven.prose, environment)))
        self._name_sections(tokens)
        return self._html(self._authors, tokens, environment) + "</div>" * self._open_divs

    def phrase(self, text: str, line: int) -> str:
        """The author's Markdown within one line, such as the title."""
        return self._html(self._authors, self._authors.parseInline(text), {}, line)

    def printed(self, text: str, line: int, is_phrase: bool = False) -> str:
        """Markdown that code made, and that may therefore hold data."""
        parse = self._printed.parseInline if is_phrase else self._printed.parse
        tokens = [token for token in parse(without_slots(text)) if token.type != "div"]
        return self._html(self._printed, tokens, {}, line)

    def filled(self, text: str) -> str:
        return INLINE_SLOT.sub(lambda slot: self._woven.inlines[int(slot[1])].text, text)

    def _html(
        self, parser: MarkdownIt, tokens: list[Token], environment: dict[str, object], line: int = 0
    ) -> str:
        for token in tokens:
            _attach_image_widths(token.children or [])
        for own_line, token in walk(tokens):
            with located(self._woven.title_block.source, line or own_line):
                html = self._special(token, line or own_line)
            if html is not None:
                token.type, token.content, token.children = "html_inline", html, None
        return str(parser.renderer.render(tokens, parser.options, environment))

    def _special(self, token: Token, line: int) -> str | None:
        """The HTML of a token that CommonMark lacks, or would not make self-contained."""
        match token.type:
            case "inline_maths" | "display_maths":
                return self._mathml(token.content, token.type == "display_maths", line)
            case "definition":
                operator = r"\\DeclareMathOperator(\*?)\s*(\{[^{}]*\})\s*(\{.*\})"
                tex = re.sub(operator, r"\\newcommand\2{\\operatorname\1\3}", token.content)
                self._mathml(tex, False, line)
                return ""
            case "fence" if token.info.strip() == "{=html}":
                return formatting_only(token.content, partial(self._image, line))
            case "fence" if token.info.strip() in ("{=latex}", "{=tex}"):
                return self._html(self._authors, self._authors.parse(token.content), {}, line)
            case "html_inline" | "html_block":
                return formatting_only(token.content, partial(self._image, line))
            case "image":
                alt = "".join(child.content for child in token.children or ())
                return self._image(line, {k: str(v) for k, v in token.attrs.items()} | {"alt": alt})
            case "link_open":
                address = self.filled(unquote(str(token.attrs["href"])))
                if address != unquote(str(token.attrs["href"])):
                    is_web = is_url(address)
                    token.attrs["href"] = self._authors.normalizeLink(address) if is_web else "#"
            case "text" if shortcode := _SHORTCODE.search(token.content):
                self._warn(line, f"the shortcode '{shortcode[1]}' is shown as it was typed")
            case "slot":
                return token.content + "\n"
            case "page_break":
                return '<div class="page-break"></div>\n'
            case "div":
                return self._div(token.content)
        return None

    def _div(self, fence: str) -> str:
        if fence.strip(": "):
            self._open_divs += 1
            if "callout" not in fence:
                return "<div>\n"
            title = re.search(r'title="([^"]*)"', fence)
            heading = f"<p><strong>{escape(title[1])}</strong></p>\n" if title else ""
            return f'<div class="callout">\n{heading}'
        was_open, self._open_divs = self._open_divs > 0, max(self._open_divs - 1, 0)
        return "</div>\n" if was_open else ""

    def _mathml(self, tex: str, is_display: bool, line: int) -> str:
        tex = INLINE_SLOT.sub(lambda slot: self._woven.inlines[int(slot[1])].tex, tex)
        known = tex
        for pattern, spelling in _RESPELLINGS:
            known = re.sub(pattern, spelling, known)
        known = _TEXT_IN_MATHS.sub(
            lambda text: re.sub(r"(?<!\\)[_#&%]", r"\\\g<0>", text[0]), known
        )
        if is_display and "\\\\" in known and "\\begin" not in known:
            known = rf"\begin{{gathered}}{known}\end{{gathered}}"
        try:
            mathml = self._maths.convert_with_global_state(known, displaystyle=is_display)
        except LatexError as error:
            reason = re.sub(r"^\d+: ", "", str(error))
            self._warn(line, f"this maths is shown as it was typed: {reason}")
            return f'<code class="error">{escape(without_slots(tex))}</code>'
        mathml = without_slots(mathml)
        return mathml if is_display else f'<span class="maths">{mathml}</span>'

    def _image(self, line: int, attributes: Mapping[str, str]) -> str:
        name, alt = self.filled(unquote(attributes.get("src", ""))), attributes.get("alt", "")
        if is_url(name):
            self._warn(line, "an image on the web is linked to, as the page loads nothing")
            return f'<a href="{escape(name)}">{escape(alt or without_slots(name))}</a>'
        is_embedded = name.startswith("data:image/")
        source = name if is_embedded else data_uri(*read_image(name, self._woven.folder))
        width = _WIDTH.fullmatch(attributes.get("width", ""))
        style = f' style="width: {width[1]}{width[2] or "px"}"' if width else ""
        return f'<img src="{escape(source)}" alt="{escape(alt)}"{style}>'

    def _name_sections(self, tokens: Sequence[Token]) -> None:
        """Give each heading an anchor and, if the title block asks, a number."""
        is_numbered = self._woven.title_block.fields.get("number_sections") is True
        headings = [(t, tokens[at + 1]) for at, t in enumerate(tokens) if t.type == "heading_open"]
        top = min((int(opening.tag[1]) for opening, _ in headings), default=1)
        counts, taken = [0] * 6, set[str]()
        for opening, content in headings:
            children, level = content.children or [], int(opening.tag[1])
            attributes = _take_attributes(children)
            title = "".join(child.content for child in children if child.type != "html_inline")
            given = re.search(r"#([\w:.-]+)", attributes)
            anchor = given[1] if given else "-".join(re.findall(r"\w+", self.filled(title).lower()))
            while not anchor or anchor in taken:
                anchor += f"-{len(taken)}"
            taken.add(anchor)
            opening.attrs["id"] = anchor
            if is_numbered and not re.search(r"\{-|\s-|\.unnumbered", attributes):
                counts[level - 1 :] = [counts[level - 1] + 1] + [0] * (6 - level)
                number = ".".join(map(str, counts[top - 1 : level])) + " "
                children.insert(0, Token("text", "", 0, content=number))
                title = number + title
            self.sections.append(Section(level, anchor, self.filled(title)))


def _visible(tokens: Sequence[Token]) -> Iterator[Token]:
    """The tokens outside the divs that Quarto keeps out of HTML, which may hold the answers."""
    depth = 0
    for token in tokens:
        if token.type == "div" and (depth or _is_hidden(token.content)):
            depth += 1 if token.content.strip(": ") else -1
        elif not depth:
            yield token


def _is_hidden(fence: str) -> bool:
    conditions = _FORMAT_CONDITION.findall(fence)
    holds = all((word == "when") == format_.startswith("html") for word, format_ in conditions)
    return "content-hidden" in fence if holds else "content-visible" in fence


def _take_attributes(children: Sequence[Token]) -> str:
    """Remove the attributes that end a heading, and give them."""
    if not children or children[-1].type != "text":
        return ""
    text = children[-1].content
    found = _ATTRIBUTES.fullmatch(text, max(text.rfind("{"), 0))
    if found:
        children[-1].content = text[: found.start()].rstrip()
    return found[0] if found else ""


def _attach_image_widths(children: Sequence[Token]) -> None:
    for image, after in pairwise(children):
        if image.type == "image" and (found := _ATTRIBUTES.match(after.content)):
            after.content = after.content[found.end() :]
            if width := re.search(r'width="?([\w.%]+)', found[0]):
                image.attrs["width"] = width[1]
