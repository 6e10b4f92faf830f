"""The LaTeX that authors of PDF documents write outside maths: emphasis, headings and lists."""

from __future__ import annotations

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from rlite.documents.pandoc import line_text, push_phrase, push_within

_TAGS = {"textbf": "strong", "textit": "em", "emph": "em", "underline": "u", "texttt": "code"}
_ENVIRONMENTS = {"enumerate": "ol", "itemize": "ul", "center": "center", "quote": "blockquote"}

_STYLED = re.compile(rf"\\({'|'.join(_TAGS)}|textcolor\{{\w+\}})\{{")
_SPACING = re.compile(
    r"\\(?:[hv]space\*?\{[^{}]*\}|(?:noindent|[hv]fill|(?:big|med|small)skip|centering"
    r"|(newline|linebreak))\b)"
)
_HEADING = re.compile(r"\\((?:sub){0,2})section\*?\{(.*)\}")
_EDGE = re.compile(rf"\\(begin|end)\{{({'|'.join(_ENVIRONMENTS)})\}}(?:\[.*\])?")
_ITEM = re.compile(r"\\item\b *(?:\[([^\]]*)\])?(.*)")
_DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|DeclareMathOperator)\b.*\}")
_LINES = (_HEADING, _EDGE, _ITEM, _DEFINITION)


def latex_plugin(parser: MarkdownIt) -> None:
    parser.block.ruler.before("code", "latex", _command_line, {"alt": ["paragraph", "list"]})
    parser.inline.ruler.before("escape", "latex", _command)


def _command_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    text = line_text(state, start)
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _LINES)), None)
    if match is None or (state.is_code_block(start) and match.re not in (_EDGE, _ITEM)):
        return False
    if silent:
        return True
    if match.re is _HEADING:
        tag = f"h{1 + match[1].count('sub')}"
        state.push("heading_open", tag, 1)
        push_phrase(state, match[2], start)
        state.push("heading_close", tag, -1)
    elif match.re is _EDGE:
        slash = "/" if match[1] == "end" else ""
        state.push("html_block", "", 0).content = f"<{slash}{_ENVIRONMENTS[match[2]]}>\n"
    elif match.re is _ITEM:
        state.push("html_block", "", 0).content = "<li>"
        push_phrase(state, f"{match[1] or ''} {match[2]}".strip(), start)
    else:
        token = state.push("definition", "", 0)
        token.content, token.map = text, [start, start + 1]
    state.line = start + 1
    return True


def _command(state: StateInline, silent: bool) -> bool:
    if spacing := _SPACING.match(state.src, state.pos, state.posMax):
        if spacing[1] and not silent:
            state.push("hardbreak", "br", 0)
        state.pos = spacing.end()
        return True
    styled = _STYLED.match(state.src, state.pos, state.posMax)
    closing = styled and _closing_brace(state.src, styled.end(), state.posMax)
    if not styled or not closing:
        return False
    if not silent:
        push_within(state, _TAGS.get(styled[1], "span"), styled.end(), closing)
    state.pos = closing + 1
    return True


def _closing_brace(text: str, start: int, end: int) -> int | None:
    depth = 1
    for brace in re.compile(r"(?<!\\)[{}]").finditer(text, start, end):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
    return None
