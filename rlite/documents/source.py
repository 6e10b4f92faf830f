"""Reading a script or an R Markdown file as a title block, prose and chunks of code.

Every part keeps its line in the file, so that a message can name it. Nothing runs here.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby, takewhile
from typing import NamedTuple

from rlite.errors import ParseError, Position, RError, Source
from rlite.syntax.parser import parse

MARKDOWN_SUFFIXES = (".rmd", ".qmd")
INLINE_CODE = re.compile(r"(?<!`)`(?:r[ #]|\{r\} )\s*([^`]+)`")

_CHUNK_START = re.compile(
    r"(?P<margin>[ \t>]*)(?P<fence>`{3,}) *\{(?P<engine>\w+)(?P<header>[ ,].*)?\}\s*"
)
# Three backticks are too often left unclosed to be trusted to hide the chunks after them.
_OUTER_FENCE = re.compile(r" {0,3}(`{4,}|~{3,})[^`]*")
_PROSE_MARK = re.compile(r"\s*#+' ?")
# Not `#+ geom_point()`, which is a layer of a plot that has been commented out.
_SCRIPT_HEADER = re.compile(r"#\+\s*(?:[\w.-]+\s*$|(?:[\w.-]+[,\s]+)?[\w.]+\s*=)")


class Prose(NamedTuple):
    """Lines of Markdown or of YAML, of which the first is at `line`."""

    line: int
    text: str


class Chunk(NamedTuple):
    """Code, with its options in R's style (`header`, at `line`) and in Quarto's (`settings`)."""

    line: int
    header: str
    settings: Prose
    code: Prose
    engine: str = "r"
    margin: str = ""


class Document(NamedTuple):
    source: Source
    title_block: Prose
    parts: list[Prose | Chunk]

    @property
    def is_script(self) -> bool:
        return not is_markdown(self.source.name)


def is_markdown(name: str) -> bool:
    return name.lower().endswith(MARKDOWN_SUFFIXES)


def read_document(text: str, name: str) -> Document:
    source = Source(name, text)
    parts = list(_markdown_parts(source) if is_markdown(name) else _script_parts(source))
    title_block = Prose(1, "")
    # In a script, comments such as `#!/usr/bin/env rlite` may come first.
    for at, part in enumerate(parts):
        if isinstance(part, Prose):
            title_block, parts[at] = _split_title_block(part)
        if isinstance(part, Prose) or not is_only_comments(part.code.text):
            break
    return Document(source, title_block, parts)


def is_only_comments(code: str) -> bool:
    return all(line.lstrip()[:1] in ("", "#") for line in code.split("\n"))


def in_place(code: Prose) -> str:
    """The text with enough empty lines before it to be at its own line."""
    return "\n" * (code.line - 1) + code.text


@contextmanager
def located(source: Source, line: int, column: int = 1) -> Iterator[None]:
    """Place the errors of a block at a line of the user's file."""
    try:
        yield
    except RError as error:
        error.position = Position(source, line, column)
        raise


def _split_title_block(prose: Prose) -> tuple[Prose, Prose]:
    match = re.match(r"(\s*^--- *\n)(?!\s*\n)(.*?)^(?:---|\.\.\.) *$", prose.text, re.S | re.M)
    if match is None:
        return Prose(1, ""), prose
    rest = Prose(prose.line + match[0].count("\n"), prose.text[match.end() :])
    return Prose(prose.line + match[1].count("\n"), match[2]), rest


def _chunk(line: int, header: str, first: int, lines: list[str]) -> Chunk:
    marked = list(takewhile(lambda text: text.lstrip().startswith("#|"), lines))
    settings = Prose(first, "\n".join(text.lstrip()[2:].removeprefix(" ") for text in marked))
    return Chunk(
        line, header, settings, Prose(first + len(marked), "\n".join(lines[len(marked) :]))
    )


def _markdown_parts(source: Source) -> Iterator[Prose | Chunk]:
    lines = source.text.split("\n")
    start = at = 0
    while at < len(lines):
        if opening := _CHUNK_START.fullmatch(lines[at]):
            end, is_closed = _chunk_end(lines, at, opening["fence"])
            margin = opening["margin"]
            body = lines[at + 1 : end]
            code = ["" if line == margin.rstrip() else line.removeprefix(margin) for line in body]
            chunk = _chunk(at + 1, opening["header"] or "", at + 2, code)
            if not is_closed and not _is_code(chunk.code.text):
                hint = f"End it with a line that holds only {opening['fence']}."
                raise RError("this chunk is never closed", hint, Position(source, at + 1, 1))
            yield Prose(start + 1, "\n".join(lines[start:at]))
            yield chunk._replace(engine=opening["engine"].lower(), margin=margin)
            start = at = end + is_closed
        elif fence := _OUTER_FENCE.fullmatch(lines[at]):
            closers = (
                n for n in range(at + 1, len(lines)) if lines[n].strip().startswith(fence[1])
            )
            at = next(closers, at) + 1
        else:
            at += 1
    yield Prose(start + 1, "\n".join(lines[start:]))


def _chunk_end(lines: list[str], start: int, fence: str) -> tuple[int, bool]:
    """The line after the code, and whether it is the closing fence, which knitr can do without."""
    for at in range(start + 1, len(lines)):
        if re.fullmatch(rf"[ \t>]*{fence}`*\s*", lines[at]):
            return at, True
        if (another := _CHUNK_START.fullmatch(lines[at])) and another["fence"] == fence:
            return at, False
    return len(lines), False


def _is_code(text: str) -> bool:
    try:
        parse(text)
    except ParseError:
        return False
    return True


def _script_parts(source: Source) -> Iterator[Prose | Chunk]:
    lines = source.text.split("\n")
    # Inside a function or a string, a line that starts with #' belongs to the code.
    inside: set[int] = set()
    for statement in parse(source.text, source.name):
        first = statement.position.line - 1
        last = first + source.text.count("\n", statement.start, statement.end)
        inside.update(range(first, last + 1))

    def is_prose(at: int) -> bool:
        return at not in inside and _PROSE_MARK.match(lines[at]) is not None

    def starts_chunk(at: int) -> bool:
        if at in inside:
            return False
        follows_options = lines[at - 1].startswith("#|") or _SCRIPT_HEADER.match(lines[at - 1])
        opens_settings = lines[at].startswith("#|") and not follows_options
        return opens_settings or _SCRIPT_HEADER.match(lines[at]) is not None

    for prose, group in groupby(range(len(lines)), is_prose):
        run = list(group)
        if prose:
            yield Prose(
                run[0] + 1, "\n".join(_PROSE_MARK.sub("", lines[at], count=1) for at in run)
            )
            continue
        starts = [run[0], *filter(starts_chunk, run[1:])]
        for start, end in zip(starts, [*starts[1:], run[-1] + 1], strict=True):
            if _SCRIPT_HEADER.match(lines[start]):
                yield _chunk(start + 1, lines[start][2:], start + 2, lines[start + 1 : end])
            else:
                yield _chunk(start + 1, "", start + 1, lines[start:end])
