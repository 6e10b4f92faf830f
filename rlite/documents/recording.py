"""Recording what one chunk prints and draws, and arranging it as its options ask."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable
from pathlib import PurePath

from rlite.documents.images import read_image
from rlite.documents.pieces import Code, Figure, Piece, Printed, Shown, merged
from rlite.graphics.display import Page
from rlite.interpreter.console import Console, View
from rlite.library.knitr.chunk_options import ChunkOptions
from rlite.library.knitr.images import ImageFiles
from rlite.render.kable import Kable
from rlite.render.views import Text

# The place and the two lines of excerpt that start a warning or an error on standard error.
_PLACE = re.compile(r"\A.*?:\d+: (?=Warning|Error|Syntax error)|^    .*\n +\^\n", re.M)


class Recorder(Console):
    """A console that keeps pieces. What a document does not hide also goes to `tell`."""

    def __init__(self, tell: Callable[[str], object]) -> None:
        super().__init__(lambda text: self.pieces.append(Printed(text)), self._on_message)
        self.tell = tell
        self.is_warning: Callable[[str], bool] = lambda _: False
        self.options = ChunkOptions()
        self.pieces: list[Piece] = []

    def begin(self, options: ChunkOptions) -> None:
        self.options, self.pieces = options, []

    def show(self, view: View) -> None:
        if isinstance(view, ImageFiles):
            for path in view.paths:
                self.pieces.append(Figure(read_image(path, view.folder), PurePath(path).stem))
        else:
            self.pieces.append(Shown(view))

    def add_error(self, report: str) -> None:
        self.pieces.append(Printed(_PLACE.sub("", report), "error"))

    def add_plot(self, page: Page) -> None:
        """Place a plot after the last statement that drew on it."""
        for at in reversed(range(len(self.pieces))):
            if isinstance(piece := self.pieces[at], Figure) and piece.picture is page:
                del self.pieces[at]
                break
        self.pieces.append(Figure(page, page.alt))

    def _on_message(self, text: str) -> None:
        if not self.is_warning(text):
            self.pieces += [Printed(text, "message")] if self.options.message else []
        elif self.options.warning:
            self.pieces.append(Printed(_PLACE.sub("", text), "warning"))
            self.tell(text)

    def finish(self) -> list[Piece]:
        """The pieces that the chunk shows, in the order in which it shows them."""
        options = self.options
        if not options.include:
            return []
        pieces = [_as_shown(piece, options) for piece in self.pieces if _is_shown(piece, options)]
        pieces = _with_figures_settled(pieces, options)
        if options.results == "hold":
            pieces.sort(key=lambda piece: not isinstance(piece, Code))
        if options.fig_show == "hold":
            pieces.sort(key=lambda piece: isinstance(piece, Figure))
        # Dropping blank output can bring two runs of code together.
        return merged(merged(pieces))


def _is_shown(piece: Piece, options: ChunkOptions) -> bool:
    if isinstance(piece, Code):
        return options.echo
    if options.output == "false":
        return False
    if isinstance(piece, Figure):
        return options.fig_show != "hide" and options.fig_keep != "none"
    return options.results != "hide" or (isinstance(piece, Printed) and piece.kind != "output")


def _as_shown(piece: Piece, options: ChunkOptions) -> Piece:
    if isinstance(piece, Shown):
        view = piece.view
        if isinstance(view, Kable):
            caption = ": ".join(filter(None, (options.tbl_number, options.tbl_cap or view.caption)))
            return Shown(Kable(view.source, view.columns, caption, view.styles))
        # Text that has no richer form joins the text around it.
        if options.collapse or view.html() == Text(view.text()).html():
            piece = Printed(view.text())
    is_as_is = "asis" in (options.results, options.output)
    if is_as_is and isinstance(piece, Printed) and piece.kind == "output":
        return Printed(piece.text, "asis")
    return piece


def _with_figures_settled(pieces: list[Piece], options: ChunkOptions) -> list[Piece]:
    """Keep the figures that are wanted, with their captions, as they look at this moment."""
    places = [at for at, piece in enumerate(pieces) if isinstance(piece, Figure)]
    kept = {"first": places[:1], "last": places[-1:]}.get(options.fig_keep, places)
    settled: list[Piece] = []
    for at, piece in enumerate(pieces):
        if not isinstance(piece, Figure):
            settled.append(piece)
        elif at in kept:
            picture, number = piece.picture, kept.index(at)
            if isinstance(picture, Page):
                picture = dataclasses.replace(picture, items=list(picture.items))
            caption = _recycled(options.fig_cap, number)
            alt = _recycled(options.fig_alt, number) or piece.alt or caption or "A plot"
            settled.append(Figure(picture, alt, caption))
    return settled


def _recycled(texts: tuple[str, ...], number: int) -> str:
    return texts[number % len(texts)] if texts else ""
