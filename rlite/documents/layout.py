"""How code and printed text are set out, whatever the format."""

from __future__ import annotations

import textwrap

from rlite.documents.pieces import Code
from rlite.library.knitr.chunk_options import ChunkOptions

_COLLAPSED_MARK = "##"


def code_text(code: Code, options: ChunkOptions) -> str:
    return trimmed(code.prompted if options.prompt else code.text)


def printed_text(text: str, options: ChunkOptions) -> str:
    """Printed lines, each behind the mark of a comment if the options ask for one."""
    mark = _COLLAPSED_MARK if options.comment is None and options.collapse else options.comment
    return textwrap.indent(trimmed(text), f"{mark} " if mark else "", lambda _: True)


def trimmed(text: str) -> str:
    """The text without empty lines at either end."""
    return text.rstrip().lstrip("\n")
