"""Errors, warnings and notes, which every layer may raise without knowing the session."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Source(NamedTuple):
    """A piece of R code and the name that messages call it by."""

    name: str
    text: str


class Position(NamedTuple):
    """A place in a source. Lines and columns count from 1."""

    source: Source
    line: int
    column: int


class RError(Exception):
    """An error in the user's code or data.

    `message` keeps R's wording, since scripts read it through `conditionMessage`. `hint` adds
    what R leaves out: the names and sizes involved, the nearest spelling, the way to fix it.
    """

    def __init__(self, message: str, hint: str = "", position: Position | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.position = position
        self.call: object = None
        self.condition: object = None

    def __str__(self) -> str:
        return f"{self.message}\n{self.hint}" if self.hint else self.message


class ParseError(RError):
    """Text that is not R code."""


class IncompleteCodeError(ParseError):
    """Code that more lines could still complete."""


class InternalError(RError):
    """A built-in failed in a way that it did not foresee, which is a bug in rlite."""


class RWarning(UserWarning):
    """How an R warning reaches Python code."""


class Notice(NamedTuple):
    """Something that the user should know, though the work goes on."""

    message: str
    hint: str
    # R warns here too, so `tryCatch(warning =)` must see it.
    is_condition: bool
    label: str


def _warn_in_python(notice: Notice) -> None:
    warnings.warn(f"{notice.message} {notice.hint}".rstrip(), RWarning, stacklevel=3)


notice_handler: ContextVar[Callable[[Notice], None]] = ContextVar(
    "notice_handler", default=_warn_in_python
)


def warn(message: str, hint: str = "") -> None:
    """Signal a warning that R gives too."""
    notice_handler.get()(Notice(message, hint, True, "Warning"))


def caution(message: str, hint: str = "") -> None:
    """Warn where R is silent. Handlers do not see it, so a script takes the path it takes in R."""
    notice_handler.get()(Notice(message, hint, False, "Warning"))


def note(message: str) -> None:
    """Say what was assumed or done on the user's behalf."""
    notice_handler.get()(Notice(message, "", False, "Note"))


@contextmanager
def notices_to(handler: Callable[[Notice], None]) -> Iterator[None]:
    """Within this block, hand warnings and notes to a function."""
    token = notice_handler.set(handler)
    try:
        yield
    finally:
        notice_handler.reset(token)


def without_notices() -> AbstractContextManager[None]:
    return notices_to(lambda _: None)


def without_cautions() -> AbstractContextManager[None]:
    """Let through only the warnings that R gives too."""
    handler = notice_handler.get()
    return notices_to(lambda notice: handler(notice) if notice.is_condition else None)


def system_failure(error: OSError) -> RError:
    """The error for a failure of the operating system. One that names no file is of the output."""
    action = "write the output" if error.filename is None else f"open '{error.filename}'"
    return RError(f"cannot {action}: {error.strerror or error}")


def did_you_mean(name: str, candidates: Iterable[str]) -> str:
    """A hint that offers the nearest spelling, or "" if none is near."""
    from difflib import get_close_matches

    by_lower_case = {candidate.lower(): candidate for candidate in candidates if candidate != name}
    nearest = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.7)
    return f"Did you mean '{by_lower_case[nearest[0]]}'?" if nearest else ""
