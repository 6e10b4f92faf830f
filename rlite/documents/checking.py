"""A document as `rlite check` needs it: its code alone, and what is wrong with its options."""

from __future__ import annotations

from rlite.documents.running import STYLE_ENGINES, inline_code, not_r
from rlite.documents.settings import options_of, read_title_block
from rlite.documents.source import Chunk, Document, Prose, is_markdown, located, read_document
from rlite.errors import RError, Source
from rlite.library.knitr.chunk_options import check_option_name, read_option
from rlite.values import Atomic, Logical, Symbol


def code_and_problems(text: str, name: str) -> tuple[str, list[tuple[int, str, str]]]:
    """The code that would run, each line in its place, and each problem's line, message and hint.

    A script is all code.
    """
    if not is_markdown(name):
        return text, []
    code, errors = _code_and_errors(read_document(text, name))
    return code, [
        (one.position.line if one.position else 1, one.message, one.hint) for one in errors
    ]


def _code_and_errors(document: Document) -> tuple[str, list[RError]]:
    lines = [""] * (document.source.text.count("\n") + 1)
    problems: list[RError] = []
    try:
        read_title_block(document)
    except RError as error:
        problems.append(error)
    for part in (document.title_block, *document.parts):
        if isinstance(part, Prose):
            code = [code for _, code in inline_code(part)]
        else:
            code = [part.code] if _would_run(part, document.source, problems) else []
        for first, text in code:
            for at, line in enumerate(text.split("\n"), start=first - 1):
                lines[at] = f"{lines[at]}; {line}" if lines[at] else line
    return "\n".join(lines), problems


def _would_run(chunk: Chunk, source: Source, problems: list[RError]) -> bool:
    runs = True
    try:
        for line, name, code in options_of(chunk, source):
            if isinstance(code, Symbol) and code.name in ("T", "F"):
                code = Logical.of(code.name == "T")
            if name == "eval" and isinstance(code, Logical):
                runs = bool(code.is_true().all())
            try:
                with located(source, line):
                    check_option_name(name)
                    if isinstance(code, Atomic):
                        read_option(name, code)
            except RError as error:
                problems.append(error)
        if runs and chunk.engine not in ("r", *STYLE_ENGINES):
            with located(source, chunk.line):
                raise not_r(chunk)
    except RError as error:
        problems.append(error)
    return runs and chunk.engine == "r"
