"""Running the code of a document, chunk by chunk, in a session."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from rlite.documents.settings import Option, label_of, options_of, read_title_block
from rlite.documents.source import INLINE_CODE, Chunk, Document, Prose, in_place, located
from rlite.errors import RError, did_you_mean
from rlite.library.knitr.chunk_options import (
    ChunkDefaults,
    ChunkOptions,
    UnheededOptionError,
    check_option_name,
    is_chosen,
    read_option,
)
from rlite.library.knitr.document import Knitting
from rlite.session import Session
from rlite.syntax.parser import Statement
from rlite.values import List, Value

# The page has a stylesheet of its own, so such a chunk is at most shown.
STYLE_ENGINES = ("css", "scss", "sass")


class DocumentRun:
    """A document in a session that has its parameters and its default options."""

    def __init__(self, document: Document, session: Session, is_rendering: bool) -> None:
        self.session, self.source = session, document.source
        self.title_block = read_title_block(document)
        machine = session.interpreter
        self.folder = machine.resolve(self.source.name).parent
        # A script runs where `rlite run` would run it, and R Markdown in its own folder.
        if not document.is_script:
            machine.directory = self.folder
        self._defaults = machine.state(ChunkDefaults)
        self._defaults.is_rendering = is_rendering
        self._chunks = {
            label_of(chunk) or f"unnamed-chunk-{chunk.line}": chunk
            for chunk in document.parts
            if isinstance(chunk, Chunk)
        }
        self._knitting = machine.state(Knitting)
        self._knitting.labels = list(self._chunks)
        self.unheeded: dict[str, RError] = {}
        if params := self.title_block.params():
            values = {param.name: self._value_of(param) for param in params}
            with session.context() as ctx:
                ctx.apply("assign", "params", List.named(values))
        for option in self.title_block.chunk_defaults():
            with located(self.source, option.line):
                self._defaults.set({option.name: self._value_of(option)})

    def options(self, chunk: Chunk) -> ChunkOptions:
        defaults = (Option(chunk.line, *given) for given in self._defaults.given.items())
        fields: dict[str, Any] = {}
        for option in (*defaults, *options_of(chunk, self.source)):
            if self._defaults.is_rendering or option.name in ("eval", "error", "ref.label"):
                fields.pop(f"{option.name}_only", None)
                fields |= self._read(option)
        if chunk.engine in STYLE_ENGINES:
            fields["eval"] = False
        options = ChunkOptions(**fields)
        if options.eval and chunk.engine != "r":
            with located(self.source, chunk.line):
                raise not_r(chunk)
        return options

    def _read(self, option: Option) -> dict[str, Any]:
        try:
            with located(self.source, option.line):
                check_option_name(option.name)
                return read_option(option.name, self._value_of(option))
        except UnheededOptionError as error:
            self.unheeded.setdefault(option.name, error)
            return {}

    def begin(self, chunk: Chunk, options: ChunkOptions) -> list[Chunk]:
        """Move to the chunk's folder, and give the chunks whose code it stands for."""
        if self._knitting.root:
            self.session.interpreter.directory = self._knitting.root
        if unknown := [label for label in options.ref_label if label not in self._chunks]:
            with located(self.source, chunk.line):
                hint = did_you_mean(unknown[0], list(self._chunks))
                raise RError(f"no chunk has the label '{unknown[0]}'", hint)
        return [self._chunks[label] for label in options.ref_label] or [chunk]

    def statements(self, chunk: Chunk) -> list[Statement]:
        return self.session.parse(in_place(chunk.code), self.source.name)

    def inline(self, code: Prose) -> Value | None:
        """The value of inline code, unless it is invisible."""
        with located(self.source, code.line, self._column_of(code)):
            value = self.session.run(in_place(code), self.source.name, echo=False)
        return value if self.session.interpreter.visible else None

    def _column_of(self, code: Prose) -> int:
        line = self.source.text.split("\n", code.line)[code.line - 1]
        return max(line.find(code.text + "`"), 0) + 1

    def _value_of(self, option: Option) -> Value:
        with located(self.source, option.line), self.session.context() as ctx:
            return ctx.evaluate(option.code)


def not_r(chunk: Chunk) -> RError:
    return RError(f"rlite cannot run a chunk of {chunk.engine}", "With eval = FALSE it is shown.")


def inline_code(prose: Prose) -> Iterator[tuple[re.Match[str], Prose]]:
    """Each piece of inline code: where it is in the prose, and the code at its line."""
    for match in INLINE_CODE.finditer(prose.text):
        yield match, Prose(prose.line + prose.text.count("\n", 0, match.start(1)), match[1])


def _code_to_run(run: DocumentRun, chunk: Chunk, options: ChunkOptions) -> str:
    """The code at its own lines, with blanks for the statements that `eval` leaves out."""
    text = in_place(chunk.code)
    for number, one in enumerate(run.statements(chunk) if options.eval_only else [], start=1):
        if not is_chosen(number, options.eval_only):
            blanks = re.sub(".", " ", text[one.start : one.end])
            text = text[: one.start] + blanks + re.sub(r"\A( *);", r"\1 ", text[one.end :])
    return text


def run_document(document: Document, session: Session, keep_going: bool = False) -> bool:
    """Run a document as a script, report its errors, and say whether there were none."""
    run, succeeded = DocumentRun(document, session, is_rendering=False), True
    for part in document.parts:
        try:
            if isinstance(part, Prose):
                # A sentence may assign a value that a later chunk needs.
                for _, code in inline_code(part):
                    run.inline(code)
            elif (options := run.options(part)).eval:
                carry_on, name = keep_going or options.error, document.source.name
                for chunk in run.begin(part, options):
                    ran = session.run_script(_code_to_run(run, chunk, options), name, carry_on)
                    succeeded &= ran or options.error
        except RError as error:
            session.report(error)
            succeeded = False
        if not (succeeded or keep_going):
            break
    return succeeded
