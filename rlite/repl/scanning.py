"""Reading code that is still being typed, which the parser would only reject."""

from __future__ import annotations

import re
from typing import NamedTuple

from rlite.errors import IncompleteCodeError, RError
from rlite.session import Session

NAME = r"(?:[^\W\d_]|\.)[\w.]*"
_TOKEN = re.compile(
    rf"""(?P<comment>\#[^\n]*)
    | (?P<text>(?P<quote>["'`])(?:\\.?|(?!(?P=quote))[^\\])*+(?P<closed>(?P=quote))?)
    | %[^%\n]*%
    | (?P<name>(?:{NAME}:::?)?{NAME})(?P<call>[ \t]*\()?
    | (?P<open>[(\[{{]) | (?P<close>[)\]}}])""",
    re.VERBOSE | re.DOTALL,
)
_PROMPTED = re.compile(r"[ \t]*([>+])(?: |$)")


class Bracket(NamedTuple):
    # The name of the function that it calls, or "".
    function: str
    # Where its contents start.
    start: int


class Place(NamedTuple):
    """What encloses the end of some code."""

    # Those still open, outermost first.
    brackets: list[Bracket]
    # Where an unclosed string or backticked name starts.
    quote: int | None
    in_comment: bool
    # Every name so far that is not called.
    variables: list[str]


def place_at_end(code: str) -> Place:
    brackets: list[Bracket] = []
    variables = []
    quote, in_comment = None, False
    for token in _TOKEN.finditer(code):
        if token["call"] or token["open"]:
            brackets.append(Bracket(token["name"] or "", token.end()))
        elif token["close"]:
            del brackets[-1:]
        elif token["name"]:
            variables.append(token["name"])
        elif token["text"] and not token["closed"]:
            quote = token.start()
        in_comment = bool(token["comment"]) and token.end() == len(code)
    return Place(brackets, quote, in_comment, variables)


def is_incomplete(session: Session, code: str) -> bool:
    """Whether code needs more lines. Code that no lines could mend does not."""
    try:
        session.parse(code)
    except RError as error:
        return isinstance(error, IncompleteCodeError)
    return False


def without_prompts(text: str) -> str:
    """The commands of a transcript, without its prompts and its output. Other text is unchanged.

    No R code starts with `>`, so there is no mistaking one for the other.
    """
    if not text.lstrip().startswith(">"):
        return text
    commands, follows_command = [], False
    for line in text.split("\n"):
        prompt = _PROMPTED.match(line)
        follows_command = prompt is not None and (prompt[1] == ">" or follows_command)
        if prompt and follows_command:
            commands.append(line[prompt.end() :])
    return "\n".join(commands) if commands else text
