"""Running a document and keeping its results in step with its prose."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Iterator
from pathlib import Path

from rlite.documents.inline import inline_value
from rlite.documents.pieces import (
    Code,
    Inline,
    Results,
    Woven,
    block_slot,
    inline_slot,
    without_slots,
)
from rlite.documents.recording import Recorder
from rlite.documents.references import References
from rlite.documents.running import DocumentRun, inline_code
from rlite.documents.source import Chunk, Document, Prose, located
from rlite.errors import RError
from rlite.graphics.display import POINTS_PER_INCH
from rlite.interpreter.calls import Quit
from rlite.interpreter.conditions import Warnings, report_error
from rlite.library.grDevices.devices import Devices
from rlite.library.knitr.chunk_options import ChunkOptions, is_chosen
from rlite.session import Session
from rlite.syntax.parser import Statement
from rlite.values import NULL

_HEADING = ("title", "subtitle", "author", "date", "abstract")


def weave(document: Document, tell: Callable[[str], object]) -> Woven:
    """Run a document in a new session. Its warnings go to `tell`; its first error is raised."""
    recorder = Recorder(tell)
    with Session(recorder) as session:
        recorder.is_warning = lambda text: text in session.interpreter.state(Warnings).shown
        return _Weaver(document, session, recorder).weave()


class _Weaver:
    def __init__(self, document: Document, session: Session, recorder: Recorder) -> None:
        self._document, self._session, self._recorder = document, session, recorder
        self._devices = session.interpreter.state(Devices)
        self._figure_size: tuple[float, float] | None = None
        self._devices.collect()
        self._run = DocumentRun(document, session, is_rendering=True)
        self._references = References(document)
        self._inlines: list[Inline] = []
        self._chunks: list[Results] = []

    def weave(self) -> Woven:
        heading = {name: list(self._heading(name)) for name in _HEADING}
        lines = [""] * (self._document.source.text.count("\n") + 2)
        try:
            for part in self._document.parts:
                if isinstance(part, Chunk):
                    lines[part.line - 1] = part.margin + block_slot(len(self._chunks))
                    self._chunk(part)
                elif part.text:
                    filled = self._with_slots(part).split("\n")
                    lines[part.line - 1 : part.line - 1 + len(filled)] = filled
        except Quit as quit:
            if quit.status:
                raise RError(f"the code quit with status {quit.status}") from None
        run = self._run
        for error in run.unheeded.values():
            self._recorder.tell(_as_warning(error))
        prose = self._references.resolved("\n".join(lines))
        return Woven(run.title_block, heading, prose, self._inlines, self._chunks, run.folder)

    def _heading(self, name: str) -> Iterator[str]:
        block = self._run.title_block
        for text in block.texts(name):
            if name == "date" and text in ("today", "now"):
                yield datetime.date.today().isoformat()
            elif name == "date" and text == "last-modified":
                changed = (self._run.folder / Path(self._document.source.name).name).stat().st_mtime
                yield datetime.date.fromtimestamp(changed).isoformat()
            else:
                yield self._with_slots(Prose(block.line_of(name), text))

    def _with_slots(self, prose: Prose) -> str:
        """The prose with a slot for each piece of inline code, which runs now."""
        self._recorder.begin(ChunkOptions())
        parts, end = [], 0
        for match, code in inline_code(prose):
            parts += [
                without_slots(prose.text[end : match.start()]),
                inline_slot(len(self._inlines)),
            ]
            value, end = self._run.inline(code), match.end()
            with located(self._document.source, code.line), self._session.context() as ctx:
                self._inlines.append(inline_value(ctx, value or NULL))
        return "".join([*parts, without_slots(prose.text[end:])])

    def _chunk(self, chunk: Chunk) -> None:
        options = self._references.captioned(chunk, self._run.options(chunk))
        recorder = self._recorder
        recorder.begin(options)
        try:
            self._prepare_device(options)
            for source in self._run.begin(chunk, options):
                self._execute(source, options)
        finally:
            # After `quit()`, the document ends with what this chunk has shown.
            self._chunks.append(Results(chunk.line, options, recorder.finish()))

    def _prepare_device(self, options: ChunkOptions) -> None:
        """Each chunk of R Markdown draws afresh. A script keeps `par`, as it does when it runs."""
        size = options.figure_size
        if size != self._figure_size or not self._document.is_script:
            self._devices.collect(size[0] * POINTS_PER_INCH, size[1] * POINTS_PER_INCH)
            self._figure_size = size

    def _execute(self, chunk: Chunk, options: ChunkOptions) -> None:
        lines, first = chunk.code.text.split("\n"), chunk.code.line
        pieces = self._recorder.pieces
        try:
            statements = self._run.statements(chunk) if options.eval else []
        except RError as error:
            pieces.append(_code(lines, range(0), chunk.engine))
            self._handle(error, options)
            return
        shown = 0
        for number, statement in enumerate(statements, start=1):
            start = statement.position.line - first
            # The parsed text began with empty lines, one for each line of the file before it.
            end = 1 + chunk.code.text.count("\n", 0, statement.end - (first - 1))
            if end > shown:
                continued = range(start - shown + 1, end - shown)
                if is_chosen(number, options.echo_only):
                    pieces.append(_code(lines[shown:end], continued, chunk.engine))
                shown = end
            if is_chosen(number, options.eval_only):
                self._statement(statement, options)
        if any(line.strip() for line in lines[shown:]):
            pieces.append(_code(lines[shown:], range(0), chunk.engine))

    def _statement(self, statement: Statement, options: ChunkOptions) -> None:
        try:
            self._session.execute(statement)
        except RError as error:
            self._handle(error, options)
        for page in self._devices.take_pages():
            self._recorder.add_plot(page)

    def _handle(self, error: RError, options: ChunkOptions) -> None:
        if not options.error:
            raise error
        self._recorder.add_error(report_error(error))


def _as_warning(error: RError) -> str:
    place = f"{error.position.source.name}:{error.position.line}: " if error.position else ""
    return (
        f"{place}Warning: {error.message}, so the option has no effect. {error.hint}".strip() + "\n"
    )


def _code(lines: list[str], continued: range, engine: str) -> Code:
    prompted = (
        f"{'+' if at in continued else '>'} {line}" if line.strip() else line
        for at, line in enumerate(lines)
    )
    return Code("\n".join(lines) + "\n", "\n".join(prompted) + "\n", engine)
