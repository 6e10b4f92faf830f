"""R's two dialects of regular expression, rewritten for the `regex` package.

The default dialect is POSIX extended: a backslash is an ordinary character inside brackets, `.`
matches a newline, classes cover all of Unicode, and the longest alternative wins. With
`perl = TRUE` the syntax is nearly the package's own, but classes cover only ASCII, unless
the pattern starts with `(*UCP)`.
"""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache
from typing import cast

import regex

from rlite.errors import RError

UNICODE_CLASSES = "(*UCP)"
_SPACES = r"\t-\r \u1680\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000"
# For each class, its members in all of Unicode and in ASCII.
_CLASSES = {
    "alnum": (r"\p{Alphabetic}\p{Nd}", "a-zA-Z0-9"),
    "alpha": (r"\p{Alphabetic}", "a-zA-Z"),
    "ascii": (r"\x00-\x7f", r"\x00-\x7f"),
    "blank": (r"\t\p{Zs}", r"\t "),
    "cntrl": (r"\p{Cc}", r"\x00-\x1f\x7f"),
    "digit": ("0-9", "0-9"),
    "graph": (r"\p{Graph}", "!-~"),
    "lower": (r"\p{Lowercase}", "a-z"),
    "print": (r"\p{Print}", " -~"),
    "punct": (r"\p{P}\p{S}\p{No}", r"!-/:-@\[-`{-~"),
    "space": (_SPACES, r"\t-\r "),
    "upper": (r"\p{Uppercase}", "A-Z"),
    "word": (r"\w", "a-zA-Z0-9_"),
    "xdigit": ("0-9a-fA-F", "0-9a-fA-F"),
}
_EXTENDED_TOKENS = {
    "$": r"\Z",
    r"\<": r"\m",
    r"\>": r"\M",
    r"\d": "[0-9]",
    r"\D": "[^0-9]",
    r"\s": f"[{_SPACES}]",
    r"\S": f"[^{_SPACES}]",
    r"\e": r"\x1b",
}
_PERL_TOKENS = {r"\z": r"\Z", r"\Z": r"(?=\n?\Z)", r"\e": r"\x1b", r"\N": r"[^\n]", r"\E": ""}
_PERL_TOKENS |= {r"\v": r"[\n-\r\x85\u2028\u2029]", r"\H": r"[^\h]"}
_SHORTHANDS = frozenset(rf"\{letter}" for letter in "wWdDsSbB")
_PERL_MEMBERS = {
    r"\w": "a-zA-Z0-9_",
    r"\d": "0-9",
    r"\s": r"\t-\r ",
    r"\W": r"\x00-/:-@\[-^`{-\U0010ffff",
    r"\v": r"\n-\r\x85\u2028\u2029",
}

_SHARED_TOKENS = r"\\Q.*?(?:\\E|\Z)|\\x\{[0-9a-fA-F]{1,6}\}"
_EXTENDED_TOKEN = re.compile(
    _SHARED_TOKENS + r"|\[\^?+\]?+(?:\[:\w+:\]|[^]])*+\]|\(\?(?:[=!]|<[=!]|:|[i-]+[:)])|\\.|.", re.S
)
_PERL_TOKEN = re.compile(
    _SHARED_TOKENS + r"|\[\^?+\]?+(?:\[:\w+:\]|\\.|[^]])*+\]|\\[kg][<{]\w+[>}]|\\.|.", re.S
)
_EXTENDED_MEMBER = re.compile(r"\[:(\w+):\]|[\\\[]")
_PERL_MEMBER = re.compile(r"\[:(\w+):\]|\\x\{[0-9a-fA-F]{1,6}\}|\\.|\[")
_LAZY = re.compile(r"(?<!\\)[*+?}]\?")
_LARGE_REPEAT = re.compile(r"(?<![\\x])\{(?:\d*,)?\d{6,}")

_PLAIN = re.compile(r"(?:\\[^a-zA-Z0-9]|[^\\.^$*+?{}()[\]|])+")
_ESCAPE = re.compile(r"\\(.)", re.S)
# This leaves out Unicode's words and spaces, and repeated groups, on which `re` can take for ever.
_COMMON_SYNTAX = re.compile(
    r"""(?: \\[^a-zA-Z0-9] | \\[dDtnrZ]
        | \[ \^?+ (?: \\[^a-zA-Z0-9] | \\[dtnru] | (?!--)[^][\\&|~] )+ \]
        | \(\?a:\\[dDsSwW]\) | \( (?: \?: | (?![?*]) ) | \) (?![*+{])
        | \{ \d+ ,? \d* \} | [^][\\(){}]
    )*+""",
    re.X,
)


@lru_cache(maxsize=256)
def compile_pattern(pattern: str, ignore_case: bool, perl: bool, fixed: bool) -> regex.Pattern[str]:
    if fixed:
        return _compile(re.escape(pattern), 0)
    flags = regex.IGNORECASE if ignore_case else 0
    try:
        if _LARGE_REPEAT.search(pattern):
            raise regex.error("Invalid contents of {}")
        if perl:
            is_ascii = not pattern.startswith(UNICODE_CLASSES)
            tokens = _PERL_TOKEN.findall(pattern.removeprefix(UNICODE_CLASSES))
            return _compile("".join(_from_perl(token, is_ascii) for token in tokens), flags)
        if "|" in pattern and not _LAZY.search(pattern):
            flags |= regex.POSIX
        return _compile(_from_extended(pattern), flags | regex.DOTALL)
    except regex.error as error:
        cause = str(error).partition(" at position")[0]
        reason = "" if perl else f", reason '{cause}'"
        advice = r"To match a special character itself, put \\ before it or use fixed = TRUE."
        hint = f"{cause.capitalize()}. {advice}" if perl else advice
        raise RError(f"invalid regular expression '{pattern}'{reason}", hint) from None


def plain_text(pattern: regex.Pattern[str]) -> str | None:
    """The one piece of text that a pattern matches, if it has no special characters."""
    if pattern.flags & regex.IGNORECASE or not _PLAIN.fullmatch(pattern.pattern):
        return None
    return _ESCAPE.sub(lambda match: match[1], pattern.pattern)


def _compile(source: str, flags: int) -> regex.Pattern[str]:
    """Python's own `re` is twice as quick on short strings, so it gets what both read alike."""
    if not flags & regex.POSIX and _COMMON_SYNTAX.fullmatch(source):
        with suppress(re.error):
            return cast("regex.Pattern[str]", re.compile(source, int(flags)))
    return regex.compile(source, flags)


def _literal(token: str) -> str | None:
    """The rewriting of quoted text and of code points, which both dialects share."""
    if token.startswith(r"\Q"):
        return regex.escape(token[2:].removesuffix(r"\E"))
    if token.startswith(r"\x{"):
        return rf"\U{int(token[3:-1], 16):08x}"
    return None


def _bracket(token: str, perl: bool, is_ascii: bool = False) -> str:
    def member(match: re.Match[str]) -> str:
        if match[1]:
            if match[1] not in _CLASSES:
                raise regex.error("Unknown character class name")
            return _CLASSES[match[1]][is_ascii]
        if len(match[0]) == 1:
            return "\\" + match[0]
        if match[0] in _SHORTHANDS and not is_ascii:
            return match[0]
        return _literal(match[0]) or _PERL_MEMBERS.get(match[0], match[0])

    return "[" + (_PERL_MEMBER if perl else _EXTENDED_MEMBER).sub(member, token[1:])


def _from_perl(token: str, is_ascii: bool) -> str:
    if token in _SHORTHANDS:
        return f"(?a:{token})" if is_ascii else token
    if token[0] == "[" and len(token) > 1:
        return _bracket(token, perl=True, is_ascii=is_ascii)
    if token[:2] in (r"\k", r"\g") and len(token) > 2:
        return rf"\g<{token[3:-1]}>"
    literal = _literal(token)
    return _PERL_TOKENS.get(token, token) if literal is None else literal


def _from_extended(pattern: str) -> str:
    pieces: list[str] = []
    depth = 0
    for token in _EXTENDED_TOKEN.findall(pattern):
        if token in ("*", "+", "?") and (not pieces or pieces[-1] in ("(", "|", "^")):
            # With nothing to repeat it does nothing, which makes "*.csv" work.
            continue
        if token == ")" and depth == 0:
            token = r"\)"
        depth += (token[0] == "(") - (token[0] in "()" and token[-1] == ")")
        pieces.append(_extended_piece(token))
    if depth:
        raise regex.error("Missing ')'")
    return "".join(pieces)


def _extended_piece(token: str) -> str:
    if token == "[":
        raise regex.error("Missing ']'")
    if token == "\\":
        raise regex.error("Trailing backslash")
    if token in ("(?=", "(?!", "(?<=", "(?<!", r"\p", r"\P"):
        raise regex.error(f"{token} needs perl = TRUE")
    if token[0] == "[":
        return _bracket(token, perl=False)
    if token in _EXTENDED_TOKENS:
        return _EXTENDED_TOKENS[token]
    if len(token) == 2 and token[1].isalpha() and token[1] not in "abBfnrtwWx":
        return token[1]
    literal = _literal(token)
    return token if literal is None else literal
