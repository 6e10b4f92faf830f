"""Breaking paragraphs into lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.text.text_arguments import as_text
from rlite.render.alignment import display_width
from rlite.values import Character, List, Value, Vector, check_length
from rlite.values.coercion import doubles

_PARAGRAPH_BREAK = re.compile(r"\n[ \t\n]*\n")
_WORD = re.compile(r"([^ \t\n]+)([ \t\n]*)")
_SENTENCE_END = re.compile(r"[.?!][)\"']?\Z")


def _paragraph_lines(paragraph: str, width: float, first: str, later: str) -> Iterator[str]:
    """Lines narrower than `width`, each of which begins with its margin, `first` or `later`."""
    line, gap, used = first, "", display_width(first)
    for word, spaces in _WORD.findall(paragraph):
        size = display_width(word)
        if gap and used + len(gap) + size + 1 > width:
            yield line
            line, gap, used = later, "", display_width(later)
        line, used = line + gap + word, used + len(gap) + size
        gap = "  " if len(spaces) > 1 and _SENTENCE_END.search(word) else " "
    yield line


def wrap(
    text: str,
    width: float,
    indent: int = 0,
    exdent: int = 0,
    prefix: str = "",
    initial: str | None = None,
) -> list[str]:
    """The lines of each paragraph, with an empty one between paragraphs."""
    paragraphs = _PARAGRAPH_BREAK.split(text)
    if len(paragraphs) > 1 and not paragraphs[-1]:
        paragraphs.pop()
    lines: list[str] = []
    for paragraph in paragraphs:
        start = prefix if lines or initial is None else initial
        first = start + " " * indent if paragraph.strip() else start
        lines += [prefix, *_paragraph_lines(paragraph, width, first, prefix + " " * exdent)]
    return lines[1:]


@builtin("strwrap")
def strwrap(
    ctx: Context,
    x: Value,
    width: float | None = None,
    indent: int = 0,
    exdent: int = 0,
    prefix: str = "",
    simplify: bool = True,
    initial: str | None = None,
) -> Vector:
    """Text broken at spaces into lines narrower than `width`: by default, 0.9 of the console's.

    `indent` applies to the first line of a paragraph and `exdent` to the others. `prefix` starts
    every line, except that `initial` may start the very first.

    > strwrap("The slope is the change in the response for one unit of the predictor.", 30)
    """
    if min(indent, exdent) < 0:
        raise RError("invalid 'indent' or 'exdent' value", "They cannot be negative.")
    check_length(indent + exdent)
    if width is None:
        width = 0.9 * doubles(ctx.options["width"]).item(0)
    wrapped = [
        wrap(text, width, indent, exdent, prefix, None if position else initial)
        for position, text in enumerate(as_text(ctx, x).strings())
    ]
    if simplify:
        return Character.of(chain.from_iterable(wrapped))
    return List.of(map(Character.of, wrapped))
