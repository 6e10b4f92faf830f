"""Read, evaluate, print: at a terminal, or plainly from a pipe."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterable, Iterator

from rlite import R_VERSION, __version__
from rlite.errors import RError
from rlite.files.text import decode
from rlite.interpreter.calls import Quit
from rlite.interpreter.console import Console
from rlite.repl.scanning import is_incomplete, place_at_end, without_prompts
from rlite.session import Session, standard_console
from rlite.values import Integer

_BANNER = f"""\
rlite {__version__}: correlation and regression as in R {R_VERSION}
Tab completes, ?name explains, and q() or Ctrl-D leaves.
"""
_LEAST_WIDTH, _MOST_WIDTH = 10, 10_000


def main() -> int:
    """Run what is typed or piped in, and give the exit status."""
    try:
        return _at_terminal() if sys.stdin.isatty() and sys.stdout.isatty() else _from_pipe()
    except Quit as quit:
        return quit.status


def run(session: Session, code: str) -> bool:
    """Run code up to its first error, which is reported, and say whether there was none."""
    try:
        for statement in session.parse(code, ""):
            value = session.execute(statement)
            session.interpreter.base_env.set(".Last.value", value)
    except RError as error:
        session.report(error)
        return False
    return True


def _from_pipe() -> int:
    succeeded = True
    with Session() as session:
        for code in _complete_pieces(session, map(decode, sys.stdin.buffer)):
            succeeded &= run(session, code)
            # The program at the other end may be waiting for this before it sends more.
            sys.stdout.flush()
    return 0 if succeeded else 1


def _complete_pieces(session: Session, lines: Iterable[str]) -> Iterator[str]:
    text, scanned, depth = "", 0, 0
    for line in lines:
        text += line
        code = without_prompts(text)
        # Scanning on from the last line is far quicker than parsing a long function again.
        place = place_at_end("(" * depth + code[scanned:])
        if place.quote is None:
            scanned, depth = len(code), len(place.brackets)
            if not depth and not is_incomplete(session, code):
                text, scanned = "", 0
                yield code
    if text:
        yield without_prompts(text)


class _Terminal(Console):
    """Knows whether the cursor is at the start of a line, and colours errors and warnings."""

    def __init__(self, coloured: bool) -> None:
        super().__init__(self._write, self._message)
        self._plain = standard_console()
        self._coloured = coloured and sys.stderr.isatty()
        self._is_within_line = False

    def end_line(self) -> None:
        """The prompt would erase a line that has no end."""
        if self._is_within_line:
            self._write("\n")
        sys.stdout.flush()

    def _write(self, text: str) -> None:
        self._plain.write(text)
        if text:
            self._is_within_line = not text.endswith("\n")
            if self._is_within_line:
                sys.stdout.flush()

    def _message(self, text: str) -> None:
        if text.startswith(("Error", "Syntax error", "Warning")):
            self.end_line()
            if self._coloured:
                first, end, rest = text.partition("\n")
                text = f"\x1b[{33 if text[0] == 'W' else 31}m{first}\x1b[0m{end}{rest}"
        self._plain.message(text)
        self._is_within_line = not text.endswith("\n") if text else self._is_within_line


def _at_terminal() -> int:
    from rlite.repl.editor import Editor
    from rlite.repl.plots import Plots

    coloured = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    terminal = _Terminal(coloured)
    with Session(terminal) as session:
        session.interpreter.interactive = True
        editor, plots, width = Editor(session, coloured), Plots(session, terminal, coloured), 0
        terminal.write(_BANNER)
        while True:
            try:
                terminal.end_line()
                code = editor.read()
            except KeyboardInterrupt:
                continue
            except EOFError:
                return 0
            # A width set by `options()` holds until the terminal is resized.
            if width != (width := shutil.get_terminal_size().columns):
                columns = min(max(width, _LEAST_WIDTH), _MOST_WIDTH)
                session.interpreter.options["width"] = Integer.of(columns)
            try:
                run(session, code)
                terminal.end_line()
                plots.show()
            except KeyboardInterrupt:
                plots.discard()
                terminal.message("\nInterrupted. The variables are kept.\n")
            except Exception as bug:
                # Whatever has gone wrong, the user's work is worth more than a traceback.
                session.report(RError(f"rlite failed unexpectedly: {bug!r}", "This is a bug."))
