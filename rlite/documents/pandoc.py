"""What Pandoc's Markdown adds to CommonMark: lettered lists, tables of columns, and spans."""

from __future__ import annotations

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

# "B. Russell" and "p. 12" start sentences.
_MARKER = re.compile(
    r"(?![A-Z]\. \S|p\. \d)"
    r"(\(?(?:[a-zA-Z]|[ivx]{2,4})\)|\(\d{1,3}\)|(?:[a-zA-Z]|[ivx]{2,4})\.) +(?=\S)"
)
_ROMAN = {"i": 1, "v": 5, "x": 10}
_RULES = re.compile(r" *-{2,}(?: +-{2,})+ *")
_SPAN = re.compile(r"\[([^\[\]]+)\]\{\s*((?:[#.]\w|[\w-]+=)[^{}]*)\}")


def pandoc_plugin(parser: MarkdownIt) -> None:
    parser.block.ruler.before("list", "lettered", _lettered_item, {"alt": ["paragraph"]})
    parser.block.ruler.before("lheading", "columns", _table_of_columns)
    parser.inline.ruler.before("link", "span", _span)


def line_text(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


def push_phrase(state: StateBlock, text: str, line: int) -> None:
    token = state.push("inline", "", 0)
    token.content, token.map, token.children = text, [line, line + 1], []


def push_within(state: StateInline, tag: str, start: int, end: int) -> None:
    """An element around a part of the line, which is Markdown too."""
    limit = state.posMax
    state.push(f"{tag}_open", tag, 1)
    state.pos, state.posMax = start, end
    state.md.inline.tokenize(state)
    state.posMax = limit
    state.push(f"{tag}_close", tag, -1)


def _numbering(label: str) -> dict[str, str | int | float]:
    """The attributes with which an item shows the label that was typed."""
    if label.isdigit():
        return {"type": "1", "value": int(label)}
    if len(label) == 1:
        return {"type": "a" if label.islower() else "A", "value": ord(label.lower()) - ord("a") + 1}
    digits = pairwise([*(_ROMAN[letter] for letter in label), 0])
    return {"type": "i", "value": sum(-one if one < after else one for one, after in digits)}


def _lettered_item(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    marker = _MARKER.match(line_text(state, start))
    if marker is None or state.is_code_block(start):
        return False
    if silent:
        # Outside a list, a line that happens to start with "a." goes on with its paragraph.
        return state.blkIndent > 0
    if state.tokens and state.tokens[-1].type == "lettered_close":
        state.tokens.pop()
        state.level += 1
    else:
        state.push("lettered_open", "ol", 1)
    state.push("list_item_open", "li", 1).attrs = _numbering(marker[1].strip("()."))
    before = state.blkIndent, state.tShift[start], state.sCount[start]
    state.tShift[start] += marker.end()
    state.blkIndent = state.sCount[start] = state.sCount[start] + marker.end()
    state.md.block.tokenize(state, start, end)
    state.blkIndent, state.tShift[start], state.sCount[start] = before
    state.push("list_item_close", "li", -1)
    state.push("lettered_close", "ol", -1)
    return True


def _table_of_columns(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line of headers, a run of dashes under each, and rows down to an empty line."""
    if start + 2 >= end or not _RULES.fullmatch(line_text(state, start + 1)):
        return False
    stop = next((number for number in range(start, end) if state.isEmpty(number)), end)
    lines = [state.src[state.bMarks[at] : state.eMarks[at]] for at in range(start, stop)]
    edges = [0, *[rule.start() for rule in re.finditer("-+", lines[1])][1:], None]
    state.push("table_open", "table", 1)
    for at, line in enumerate(lines):
        if not line.strip(" -"):
            continue
        tag = "td" if at else "th"
        state.push("tr_open", "tr", 1)
        for left, right in pairwise(edges):
            state.push(f"{tag}_open", tag, 1)
            push_phrase(state, line[left:right].strip(), start + at)
            state.push(f"{tag}_close", tag, -1)
        state.push("tr_close", "tr", -1)
    state.push("table_close", "table", -1)
    state.line = stop
    return True


def _span(state: StateInline, silent: bool) -> bool:
    match = _SPAN.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    if not silent:
        push_within(state, "u" if ".underline" in match[2] else "span", *match.span(1))
    state.pos = match.end()
    return True
