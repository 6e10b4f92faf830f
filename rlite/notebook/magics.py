"""`%%rlite` and `%rlite`, with the options that rpy2's `%%R` has made familiar."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import Any, NamedTuple

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import Magics, line_cell_magic, magics_class, needs_local_scope
from IPython.core.magic import no_var_expand as keeps_dollars_and_braces

from rlite.api.calling import entering
from rlite.api.results import from_r
from rlite.api.session import Session
from rlite.errors import RError, did_you_mean
from rlite.interpreter.conditions import report_error
from rlite.notebook.cells import PLOT_HEIGHT, PLOT_WIDTH, NotebookConsole, run_cell
from rlite.session import standard_console

_OPTION = re.compile(r"\s*(-[iowh]|--(?:input|output|width|height))\s+([^\s,]+(?:\s*,\s*[^\s,]+)*)")
_MOST_PIXELS = 10_000


class _Options(NamedTuple):
    inputs: list[str]
    outputs: list[str]
    size: tuple[float, float]
    # What follows the options on their line.
    code: str


@magics_class
class RliteMagics(Magics):
    """One R workspace, which lasts from cell to cell."""

    shell: InteractiveShell

    def __init__(self, shell: InteractiveShell) -> None:
        super().__init__(shell)
        self._console = NotebookConsole(standard_console(), self._publish)
        self._session = Session(self._console)
        self._python_directory = Path.cwd()

    @keeps_dollars_and_braces
    @needs_local_scope
    @line_cell_magic
    def rlite(
        self, line: str, cell: str | None = None, local_ns: dict[str, Any] | None = None
    ) -> Any:
        """Run R code. On one line, `%rlite mean(x)`, it gives its value to Python.

        %%rlite -i frame -o fit,slope -w 600 -h 400

        -i NAMES   copy Python variables in; `-i d=frame` renames one
        -o NAMES   copy R variables out
        -w, -h     the size of plots, in pixels
        """
        options, session = _parse(line), self._session
        self._follow_directory()
        code = "\n".join(filter(None, (options.code, cell)))
        try:
            self._bring_in(options.inputs, {**self.shell.user_ns, **(local_ns or {})})
            with entering(session.core):
                value = run_cell(session.core, self._console, code, options.size, cell is not None)
            gives_value = cell is None and code and session.core.interpreter.visible
            self.shell.push({name: session[name] for name in options.outputs})
        except RError as error:
            # IPython shows these lines in place of a traceback.
            vars(error)["_render_traceback_"] = report_error(error).splitlines
            raise
        return from_r(session.core, value) if gives_value else None

    def _bring_in(self, inputs: list[str], variables: dict[str, Any]) -> None:
        for given in inputs:
            name, _, source = given.partition("=")
            if (source := source or name) not in variables:
                hint = did_you_mean(source, variables)
                raise UsageError(f"-i: Python has no variable '{source}'. {hint}".rstrip())
            self._session[name] = variables[source]

    def _follow_directory(self) -> None:
        """`%cd` moves R code too, but `setwd()` holds until then."""
        if Path.cwd() != self._python_directory:
            self._python_directory = self._session.core.interpreter.directory = Path.cwd()

    def _publish(self, data: dict[str, str], metadata: dict[str, object]) -> None:
        sys.stdout.flush()
        self.shell.display_pub.publish(data, metadata)


def _parse(line: str) -> _Options:
    given: dict[str, list[str]] = {letter: [] for letter in "iowh"}
    while option := _OPTION.match(line):
        given[option[1].lstrip("-")[0]] += re.split(r"\s*,\s*", option[2])
        line = line[option.end() :]
    if unknown := re.match(r"\s*(--[a-z]+|-[iowh]\s*$|-[a-z](?=\s+[\w.]))", line):
        raise UsageError(f"cannot read '{unknown[1]}': give -i NAMES, -o NAMES, -w or -h PIXELS")
    size = _pixels(given["w"], PLOT_WIDTH), _pixels(given["h"], PLOT_HEIGHT)
    return _Options(given["i"], given["o"], size, line.strip())


def _pixels(given: list[str], default: int) -> int:
    if given and not (given[-1].isdecimal() and 0 < int(given[-1]) <= _MOST_PIXELS):
        raise UsageError(f"a plot's side is from 1 to {_MOST_PIXELS} pixels, not '{given[-1]}'")
    return int(given[-1]) if given else default
