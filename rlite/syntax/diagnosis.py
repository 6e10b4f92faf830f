"""Say what is wrong with text that does not parse: R's wording, and the likely cause."""

from __future__ import annotations

import unicodedata

from lark import Token

from rlite.errors import IncompleteCodeError, ParseError, Position
from rlite.syntax.tokens import CLOSERS, LEAVES, Layout, position_of

_TOKEN_NAMES = {
    "NAME": "symbol",
    "QUOTED_NAME": "symbol",
    "NUMBER": "numeric constant",
    "CONSTANT": "numeric constant",
    "STRING": "string constant",
    "SPECIAL": "SPECIAL",
    "LEFT_ARROW": "assignment",
    "PLACEHOLDER": "input",
    "LAMBDA": "'\\\\'",
    "_NEWLINE": "end of line",
}
_PARTNERS = {"(": ")", "[": "]", "[[": "]]", "{": "}"}
_STARTS_OF_OPERANDS = LEAVES | {"FUNCTION", "IF", "BRACE", "NOT"}
_LOOK_ALIKES = {
    "“”„": 'a straight quote, "',
    "‘’´": "a straight quote, '",
    "−–—‐‑": "a minus sign, -",
    "∼˜～": "a tilde, ~",
    "×∗": "an asterisk, *",
    "←": "<-",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
}
_FROM_OTHER_LANGUAGES = {
    ("/", "/"): "A comment starts with #, and whole division is %/%.",
    ("<", ">"): "For 'is not equal to', write !=.",
    ("+", "="): "Write the name on both sides, as in x <- x + 1.",
    ("-", "="): "Write the name on both sides, as in x <- x - 1.",
}


def unexpected_token(layout: Layout) -> ParseError:
    """The error for the last token read, which the grammar does not allow there."""
    token = layout.tokens[-1]
    name = _TOKEN_NAMES.get(token.type, f"'{token}'")
    hint = _runaway_string(layout) or _likely_cause(layout)
    return ParseError(f"unexpected {name}", hint, position_of(token, layout.source))


def unexpected_end(layout: Layout) -> ParseError:
    last = layout.tokens[-1]
    if layout.brackets:
        last = layout.brackets[-1].token
        hint = f"The '{last}' on line {last.line} is never closed."
    else:
        hint = f"Something must follow the '{last}' on line {last.line}."
    position = position_of(last, layout.source)
    return IncompleteCodeError("unexpected end of input", hint, position)


def unexpected_character(layout: Layout, character: str, position: Position) -> ParseError:
    """The error for a character that starts no token."""
    if character in "\"'`":
        hint = f"The {character} on line {position.line} is never closed."
        return IncompleteCodeError(
            "unexpected INCOMPLETE_STRING", _runaway_string(layout) or hint, position
        )
    hint = _runaway_string(layout) or _stray_character(character)
    return ParseError("unexpected input", hint, position)


def _stray_character(character: str) -> str:
    if character == "%":
        return "An operator such as %in% or %% needs both its percent signs on one line."
    name = unicodedata.name(character, "control character").lower()
    found = f"The code holds U+{ord(character):04X} ({name})"
    if character.isspace() or not character.isprintable():
        return f"{found}, which cannot be seen. Replace it with an ordinary space."
    for look_alikes, meant in _LOOK_ALIKES.items():
        if character in look_alikes:
            return f"{found}, as a word processor writes it. Replace {character} with {meant}"
    return f"{found}, which can be used only inside quotes or backticks."


def _runaway_string(layout: Layout) -> str:
    """A quote that is left open swallows the code up to the next one, and fails only there."""
    for token in layout.tokens[:-1] or layout.tokens:
        if token.type == "STRING" and token.line != token.end_line:
            return (
                f"The string that opens on line {token.line} runs on to line {token.end_line}. "
                "Is its closing quote missing?"
            )
    return ""


def _likely_cause(layout: Layout) -> str:
    token = layout.tokens[-1]
    previous = layout.tokens[-2] if len(layout.tokens) > 1 else None
    bracket = layout.brackets[-1] if layout.brackets else None
    if previous is None:
        return _bad_start(token)
    if token.type in CLOSERS:
        return _bad_closer(token, previous, bracket.token if bracket else None)
    if token.type == "EQUALS" and bracket and bracket.is_header:
        return "To compare two values, write ==."
    if previous.type == "EQUALS" and token in ("<", ">"):
        return f"Write {token}= rather than ={token}."
    if hint := _FROM_OTHER_LANGUAGES.get((str(previous), str(token))):
        return hint
    if previous == "$" and token.type == "NUMBER":
        return f"A name that starts with a digit needs backticks, and read.csv calls it X{token}."
    if token == "[":
        return "To make a vector, write c(1, 2, 3)."
    if previous.type in ("IF", "FOR", "WHILE"):
        return f"What follows '{previous}' goes in round brackets."
    if token.type in _STARTS_OF_OPERANDS and previous.type in LEAVES | CLOSERS:
        return _nothing_between(previous, token, bracket.token if bracket else None)
    if token.type == "COMMA" and (bracket is None or bracket.token.type == "BRACE"):
        return "A comma belongs between a call's brackets. Was one closed too early?"
    if token.type == "COMMA" and previous.type in LEAVES:
        return "To join values into a vector, write c(1, 2, 3)."
    if token.type == "LAMBDA":
        return "A path goes in quotes, with / or \\\\ between its folders."
    return ""


def _bad_start(token: Token) -> str:
    if token.type == "_ELSE":
        return "The 'if' ended with its line. Put 'else' on that line: } else {"
    if token.type in CLOSERS:
        return f"This '{token}' closes nothing."
    if token == ">":
        return "A '>' copied from the console's prompt is not part of the code."
    if token.type in ("SPECIAL", "PIPE", "TIMES", "AND", "OR"):
        return f"To continue a statement, put '{token}' at the end of the line before."
    return ""


def _bad_closer(closer: Token, previous: Token, opener: Token | None) -> str:
    if opener is None:
        return f"This '{closer}' closes nothing."
    if closer not in _PARTNERS[opener]:
        return f"The '{opener}' on line {opener.line} needs its '{_PARTNERS[opener]}' first."
    return f"Something must follow the '{previous}'."


def _nothing_between(previous: Token, token: Token, opener: Token | None) -> str:
    if previous.type == "NUMBER" and previous.end_pos == token.start_pos:
        return "A name cannot start with a digit, and a product needs its *."
    if previous.type == "PLACEHOLDER":
        return "A name that starts with _ needs backticks."
    if opener is None or opener.type == "BRACE":
        return "Is an operator missing before this? A name with a space in it needs backticks."
    if previous.end_line != token.line:
        return (
            f"Is a comma missing at the end of line {previous.end_line}, "
            f"or is the '{opener}' on line {opener.line} never closed?"
        )
    return "Is a comma or an operator missing before this?"
