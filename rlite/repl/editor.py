"""The line editor: keys, highlighting, history and the completion menu."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_dir
from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.enums import DEFAULT_BUFFER
from prompt_toolkit.filters import completion_is_selected, has_focus
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.lexers import PygmentsLexer
from prompt_toolkit.styles import Style
from pygments.lexers.r import SLexer

from rlite.errors import RError
from rlite.repl.completion import complete
from rlite.repl.scanning import is_incomplete, place_at_end, without_prompts
from rlite.session import Session
from rlite.values import NULL
from rlite.values.coercion import as_character

_INDENT = "  "
# The terminal's own colours, which read on a light background and on a dark one.
_STYLE = {
    "prompt": "ansiblue bold",
    "prompt-continuation": "ansiblue",
    "pygments.comment": "ansibrightblack italic",
    "pygments.keyword": "ansimagenta",
    "pygments.literal.number": "ansicyan",
    "pygments.literal.string": "ansigreen",
    "pygments.name.function": "ansiblue",
}


class Editor:
    """Reads one complete piece of code at a time."""

    def __init__(self, session: Session, coloured: bool) -> None:
        self._session = session
        self._prompt = PromptSession[str](
            multiline=True,
            prompt_continuation=self._continuation,
            history=_history(),
            enable_history_search=True,
            search_ignore_case=True,
            # Without colour, a suggestion would look like what was typed.
            auto_suggest=AutoSuggestFromHistory() if coloured else None,
            completer=_Completer(session),
            complete_while_typing=False,
            reserve_space_for_menu=4,
            key_bindings=_keys(session),
            lexer=PygmentsLexer(SLexer) if coloured else None,
            style=Style.from_dict(_STYLE if coloured else {}),
            include_default_pygments_style=False,
            enable_open_in_editor=True,
            tempfile_suffix=".R",
            enable_suspend=True,
        )

    def read(self) -> str:
        """Raises `EOFError` on Ctrl-D and `KeyboardInterrupt` on Ctrl-C."""
        return without_prompts(self._prompt.prompt(self._option("prompt")))

    def _continuation(self, width: int, _line: int, wraps: int) -> str:
        """A line that only wraps at the terminal's edge is still one line."""
        return " " * width if wraps else self._option("continue")

    def _option(self, name: str) -> str:
        return "".join(as_character(self._session.interpreter.options.get(name, NULL)).strings())


class _Completer(Completer):
    def __init__(self, session: Session) -> None:
        self._session = session

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        cursor = document.cursor_position
        with suppress(RError):
            with self._session.context() as ctx:
                start, candidates = complete(ctx.interpreter, document.text, cursor)
            for text, kind in candidates:
                yield Completion(text, start - cursor, display_meta=kind)


class _History(FileHistory):
    """A disk that has become full or read-only must not end the session."""

    def store_string(self, string: str) -> None:
        with suppress(OSError, UnicodeError):
            super().store_string(string)


def _history() -> History:
    usual = os.path.join(user_state_dir("rlite", appauthor=False), "history")
    path = Path(os.environ.get("RLITE_HISTORY", usual))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # What is typed may hold passwords and private data.
        os.close(os.open(path, os.O_RDWR | os.O_CREAT, 0o600))
    except OSError:
        return InMemoryHistory()
    return _History(path)


def _keys(session: Session) -> KeyBindings:
    keys, editing = KeyBindings(), has_focus(DEFAULT_BUFFER)

    @keys.add("enter", filter=editing & ~completion_is_selected)
    @keys.add("c-j", filter=editing)
    def run_or_continue(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if is_incomplete(session, without_prompts(buffer.text)):
            if "\n" not in buffer.text:
                buffer.cursor_position = len(buffer.text)
            new_line(event)
        elif buffer.document.on_last_line:
            buffer.validate_and_handle()
        else:
            new_line(event)

    @keys.add("enter", filter=editing & completion_is_selected)
    def take_completion(event: KeyPressEvent) -> None:
        event.current_buffer.complete_state = None

    @keys.add("escape", "enter", filter=editing)
    def new_line(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        place = place_at_end(buffer.document.text_before_cursor)
        # Lines that arrive together are a paste, and bring their own indentation.
        is_typed = place.quote is None and not event.key_processor.input_queue
        buffer.insert_text("\n" + _INDENT * len(place.brackets) * is_typed)

    @keys.add("}", filter=editing)
    @keys.add(")", filter=editing)
    def close_bracket(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        lead, place = buffer.document.current_line_before_cursor, place_at_end(buffer.text)
        if place.quote is None and lead and lead == _INDENT * len(place.brackets):
            buffer.delete_before_cursor(len(_INDENT))
        buffer.insert_text(event.data)

    @keys.add("tab", filter=editing)
    def indent_or_complete(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.complete_state:
            buffer.complete_next()
        elif buffer.document.current_line_before_cursor.strip():
            buffer.start_completion(insert_common_part=True)
        else:
            buffer.insert_text(_INDENT)

    @keys.add(Keys.BracketedPaste, filter=editing)
    def paste(event: KeyPressEvent) -> None:
        text = event.data.replace("\r\n", "\n").replace("\r", "\n")
        is_first = not event.current_buffer.text.strip()
        event.current_buffer.insert_text(without_prompts(text) if is_first else text)

    return keys
