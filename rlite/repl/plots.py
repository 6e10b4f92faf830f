"""Plots at the prompt: as pictures where the terminal shows them, and otherwise as text."""

from __future__ import annotations

import shutil
import tempfile
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from rlite.errors import RError
from rlite.interpreter.console import Console
from rlite.library.grDevices.devices import Devices
from rlite.session import Session

if TYPE_CHECKING:
    from rlite.graphics.display import Page
    from rlite.repl.images import Encoder

# In points. At 80 columns, a character cell is then about the size of a plot's letters.
_WIDTH, _HEIGHT = 504, 360
_WIDEST_TEXT = 100


class Plots:
    """Shows the pages that a session sends to no file."""

    def __init__(self, session: Session, console: Console, coloured: bool) -> None:
        self._session, self._console, self._coloured = session, console, coloured
        self._devices = session.interpreter.state(Devices)
        self._devices.collect(_WIDTH, _HEIGHT)
        # A page that is drawn on again keeps its file.
        self._last_page: Page | None = None
        self._count = 0

    def show(self) -> None:
        """Show each page that is new or has been added to."""
        for page in self._devices.take_pages():
            try:
                with self._session.context():
                    self._show(page)
            except RError as error:
                self._session.report(error)
            except OSError as error:
                self._session.report(RError(f"the picture was not saved: {error}"))

    def discard(self) -> None:
        self._devices.take_pages()

    def _show(self, page: Page) -> None:
        from rlite.graphics.export import to_png
        from rlite.graphics.text_plot import to_text

        columns = min(shutil.get_terminal_size().columns, _WIDEST_TEXT)
        if self._encoder is not None:
            self._console.write(self._encoder(page, columns) + "\n")
            return
        self._console.write(to_text(page, columns, self._coloured))
        self._count += page is not self._last_page
        self._last_page = page
        path = self._folder / f"plot-{self._count}.png"
        path.write_bytes(to_png(page))
        self._console.message(f"Picture: {path}\n")

    @cached_property
    def _encoder(self) -> Encoder | None:
        from rlite.repl.images import encoder_for_terminal

        return encoder_for_terminal()

    @cached_property
    def _folder(self) -> Path:
        return Path(tempfile.mkdtemp(prefix="rlite-"))
