"""A Jupyter kernel whose language is R. Jupyter starts it as `python -m rlite.notebook.kernel`."""

from __future__ import annotations

import io
import re
import sys
from contextlib import suppress
from typing import Any

from ipykernel.kernelapp import IPKernelApp
from ipykernel.kernelbase import Kernel

from rlite import R_VERSION, __version__
from rlite.errors import RError
from rlite.interpreter.calls import Quit
from rlite.interpreter.conditions import report_error
from rlite.interpreter.console import Console
from rlite.notebook.cells import NotebookConsole, run_cell
from rlite.repl.completion import complete
from rlite.repl.scanning import NAME, is_incomplete, place_at_end, without_prompts
from rlite.session import Session

Reply = dict[str, Any]


class RliteKernel(Kernel):
    implementation = "rlite"
    implementation_version = __version__
    banner = f"rlite {__version__}: correlation and regression as in R {R_VERSION}"

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.language_info = {
            "name": "R",
            "version": R_VERSION,
            "mimetype": "text/x-r-source",
            "file_extension": ".R",
            "codemirror_mode": "r",
            "pygments_lexer": "r",
        }
        self._is_silent = False
        self._console = NotebookConsole(Console(self._write, self._message), self._publish)
        self._r = Session(self._console)

    async def do_execute(self, code: str, silent: bool, *_: Any, **__: Any) -> Reply:
        self._is_silent = silent
        # ipykernel's streams gather what is written, which spares a message for each `cat`.
        for stream in (sys.stdout, sys.stderr):
            stream.set_parent(self.get_parent())  # type: ignore[union-attr]
        reply = {"status": "ok", "execution_count": self.execution_count}
        try:
            run_cell(self._r, self._console, without_prompts(code))
        except RError as error:
            return reply | self._failure(error.message, report_error(error))
        except KeyboardInterrupt:
            return reply | self._failure("interrupted", "Interrupted. The variables are kept.")
        except Quit:
            message = "quit() cannot end a notebook: shut its kernel down from the menu"
            return reply | self._failure(message, f"Error: {message}")
        finally:
            self._flush()
        return reply | {"payload": [], "user_expressions": {}}

    async def do_is_complete(self, code: str) -> Reply:
        if not is_incomplete(self._r, code):
            return {"status": "complete"}
        return {"status": "incomplete", "indent": "  " * len(place_at_end(code).brackets)}

    async def do_complete(self, code: str, cursor_pos: int) -> Reply:
        start, matches = cursor_pos, []
        with suppress(RError), self._r.context() as ctx:
            start, candidates = complete(ctx.interpreter, code, cursor_pos)
            matches = [candidate.text for candidate in candidates]
        span = {"cursor_start": start, "cursor_end": cursor_pos}
        return {"status": "ok", "matches": matches, "metadata": {}, **span}

    async def do_inspect(self, code: str, cursor_pos: int, *_: Any, **__: Any) -> Reply:
        """The help for the name under the cursor, or else for the call around it."""
        names = [m[0] for m in re.finditer(NAME, code) if m.start() <= cursor_pos <= m.end()]
        calls = [bracket.function for bracket in place_at_end(code[:cursor_pos]).brackets[::-1]]
        pages = (_help_for(name.rpartition(":")[2]) for name in (*names, *calls) if name)
        page = next(filter(None, pages), "")
        data = {"text/plain": page} if page else {}
        return {"status": "ok", "found": bool(page), "data": data, "metadata": {}}

    async def do_shutdown(self, restart: bool) -> Reply:
        with suppress(RError):
            self._r.close()
        return {"status": "ok", "restart": restart}

    def _failure(self, message: str, report: str) -> Reply:
        error = {"ename": "RError", "evalue": message, "traceback": report.splitlines()}
        self._send("error", error)
        return {"status": "error", **error}

    def _write(self, text: str) -> None:
        if not self._is_silent:
            sys.stdout.write(text)

    def _message(self, text: str) -> None:
        if not self._is_silent:
            sys.stdout.flush()
            print(text, end="", file=sys.stderr, flush=True)

    def _publish(self, data: dict[str, str], metadata: dict[str, object]) -> None:
        self._send("display_data", {"data": data, "metadata": metadata})

    def _send(self, kind: str, content: Reply) -> None:
        self._flush()
        if not self._is_silent:
            self.send_response(self.iopub_socket, kind, content)

    @staticmethod
    def _flush() -> None:
        sys.stdout.flush()
        sys.stderr.flush()


def _help_for(name: str) -> str:
    page = io.StringIO()
    with Session(Console(page.write, len)) as session, session.context() as ctx:
        ctx.apply("help", name)
    return page.getvalue()


if __name__ == "__main__":
    IPKernelApp.launch_instance(kernel_class=RliteKernel)
