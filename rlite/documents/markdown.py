"""The Markdown of R's documents: CommonMark with tables, footnotes, maths and Pandoc's divs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from rlite.documents.latex import latex_plugin
from rlite.documents.pandoc import line_text, pandoc_plugin
from rlite.documents.pieces import BLOCK_SLOT

_DISPLAY_MATHS = re.compile(
    r"\$\$(?P<dollars>.+?)\$\$|\\\[(?P<brackets>.+?)\\\]"
    r"|(?P<whole>\\begin\{(?P<name>\w+\*?)\}.*?\\end\{(?P=name)\})",
    re.S,
)
# In `cars$speed` and in "$5 or $6", a dollar is only a dollar. In `R$^2$` it is not.
_INLINE_MATHS = re.compile(
    r"(?:(?<![^\W\d_])|(?=\$[\^_\\]))\$(?![\s$])((?:\\.|[^$`\\])+?)(?<!\s)\$(?!\d)|\\\((.+?)\\\)",
    re.S,
)
_SCRIPTS = re.compile(r"\^([^\s^\[]+)\^|(?<!~)~([^\s~]+)~(?!~)")
# Lines that stand alone, even in the middle of a paragraph.
_LINES = {
    "slot": BLOCK_SLOT,
    "page_break": re.compile(r"\\(?:newpage|pagebreak|clearpage)|\{\{< pagebreak >\}\}"),
    "div": re.compile(r":{3,} *(?:\{[^{}]*\}|[\w-]+)? *:*"),
}


def markdown_parser(is_trusted: bool) -> MarkdownIt:
    """The parser of the author's prose or, without tags, links and images, of printed text."""
    parser = MarkdownIt("commonmark", {"html": is_trusted}).enable(["table", "strikethrough"])
    parser.use(deflist_plugin)
    if is_trusted:
        parser.use(footnote_plugin).use(pandoc_plugin).use(latex_plugin)
    else:
        parser.disable(["link", "image", "autolink", "reference"])
    parser.inline.ruler.before("escape", "maths", _maths_in_a_line)
    parser.inline.ruler.after("emphasis", "scripts", _superscript_or_subscript)
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("code", "lines", _lone_line, {"alt": interrupts})
    parser.block.ruler.after("code", "maths", _maths_block, {"alt": interrupts})
    return parser


def walk(tokens: Sequence[Token]) -> Iterator[tuple[int, Token]]:
    """Every token, however deep, with the line where it is."""
    line = 1
    for token in tokens:
        line = token.map[0] + 1 if token.map else line
        yield line, token
        for child in token.children or ():
            yield line, child
            line += child.content.count("\n") + child.type.endswith("break")


def _tex(match: re.Match[str]) -> str:
    return next(group for group in match.groups() if group)


def _maths_in_a_line(state: StateInline, silent: bool) -> bool:
    for kind, pattern in (("display_maths", _DISPLAY_MATHS), ("inline_maths", _INLINE_MATHS)):
        if match := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                state.push(kind, "math", 0).content = _tex(match)
            state.pos = match.end()
            return True
    return False


def _superscript_or_subscript(state: StateInline, silent: bool) -> bool:
    match = _SCRIPTS.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    if not silent:
        tag = "sup" if match[1] else "sub"
        state.push(f"{tag}_open", tag, 1)
        state.push("text", "", 0).content = match[1] or match[2]
        state.push(f"{tag}_close", tag, -1)
    state.pos = match.end()
    return True


def _lone_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    text = line_text(state, start)
    kind = next((kind for kind, pattern in _LINES.items() if pattern.fullmatch(text)), None)
    if kind and not silent:
        state.push(kind, "", 0).content = text
        state.line = start + 1
    return kind is not None


def _lines_of_maths(state: StateBlock, start: int, end: int) -> Iterator[str]:
    """The lines up to an empty one that is outside every environment, or up to a chunk."""
    depth = 0
    for number in range(start, end):
        line = line_text(state, number)
        if (not line and depth <= 0) or BLOCK_SLOT.fullmatch(line):
            return
        depth += line.count("\\begin{") - line.count("\\end{")
        yield line


def _maths_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Maths on lines of its own, which may start with + or - and yet be no list."""
    if not line_text(state, start).startswith(("$$", "\\[", "\\begin{")):
        return False
    text = "\n".join(_lines_of_maths(state, start, end))
    match = _DISPLAY_MATHS.match(text)
    if match is None or text[match.end() : match.end() + 1] not in ("", "\n"):
        return False
    if not silent:
        token = state.push("display_maths", "math", 0)
        state.line = start + match[0].count("\n") + 1
        token.content, token.map = _tex(match), [start, state.line]
    return True
