"""Numbers and strings as they are written in code."""

from __future__ import annotations

import math
import re

from rlite.errors import ParseError, warn
from rlite.values.vectors import MAX_INTEGER, NULL, Character, Double, Integer, Logical, Value

_CONSTANTS: dict[str, tuple[type[Logical | Integer | Double | Character], float | None]] = {
    "TRUE": (Logical, 1),
    "FALSE": (Logical, 0),
    "NA": (Logical, None),
    "NA_integer_": (Integer, None),
    "NA_real_": (Double, None),
    "NA_character_": (Character, None),
    "Inf": (Double, math.inf),
    "NaN": (Double, math.nan),
}
_CONTROLS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_CONTROL_LETTERS = {control: letter for letter, control in _CONTROLS.items()}
_BYTE = r"\\(?:x([0-9a-fA-F]{1,2})|([0-7]{1,3}))"
_ESCAPE = (
    rf"(?P<bytes>(?:{_BYTE})+)"
    r"|\\(?P<point>u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8}|[uU]\{[0-9a-fA-F]{1,8}\})"
    r"|\\(?P<other>[\s\S])"
)
_BACKSLASH_HINT = (
    "A backslash starts an escape. In a path write / or \\\\; in a regular expression write \\\\."
)


def read_constant(word: str) -> Value:
    if word == "NULL":
        return NULL
    kind, element = _CONSTANTS[word]
    return kind.of(element)


def read_number(text: str) -> Value:
    if text.endswith("i"):
        raise ParseError("complex numbers are not supported", f"'{text}' is an imaginary number.")
    digits = text.removesuffix("L")
    try:
        number = float.fromhex(digits) if digits[:2] in ("0x", "0X") else float(digits)
    except OverflowError:
        number = math.inf
    if digits != text:
        if number.is_integer() and number <= MAX_INTEGER:
            return Integer.of(int(number))
        warn(f"non-integer value {text} qualified with L; using numeric value")
    return Double.of(number)


def read_quoted(text: str) -> str:
    """The contents of a string, a raw string or a name in backticks."""
    text = text.replace("\r\n", "\n")
    if text[0] in "rR":
        dashes = len(text[2:]) - len(text[2:].lstrip("-"))
        return text[dashes + 3 : -dashes - 2]
    if "\\" not in text:
        return text[1:-1]
    contents = re.sub(_ESCAPE, _unescape, text[1:-1])
    if "\0" in contents:
        raise ParseError("nul character not allowed")
    # Two escapes may be the halves of a surrogate pair.
    return contents.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescape(escape: re.Match[str]) -> str:
    if escape["bytes"]:
        return _read_bytes(escape["bytes"])
    if escape["point"]:
        point = int(escape["point"][1:].strip("{}"), 16)
        if point > 0x10FFFF:
            raise ParseError(f"invalid \\Uxxxxxxxx value {point:6x}")
        return chr(point)
    letter = escape["other"]
    if letter in _CONTROLS or letter in "\\\"'` \n":
        return _CONTROLS.get(letter, letter)
    problem = "used without hex digits" if letter in "xuU" else "is an unrecognized escape"
    raise ParseError(f"'\\{letter}' {problem} in character string", _BACKSLASH_HINT)


def _read_bytes(escapes: str) -> str:
    codes = [int(hexa, 16) if hexa else int(octal, 8) for hexa, octal in re.findall(_BYTE, escapes)]
    if max(codes) > 0xFF:
        raise ParseError("exceeded maximum allowed octal value '\\377'", _BACKSLASH_HINT)
    try:
        return bytes(codes).decode()
    except UnicodeDecodeError:
        return bytes(codes).decode("latin-1")


def escape(text: str, quote: str = "") -> str:
    """Text with its backslashes, its control characters and the given quote mark escaped."""
    text = text.replace("\\", "\\\\")
    if quote:
        text = text.replace(quote, "\\" + quote)
    return text if text.isprintable() else "".join(map(_escape_character, text))


def quoted(text: str, quote: str = '"') -> str:
    """Text as a string in code."""
    return quote + escape(text, quote) + quote


def _escape_character(character: str) -> str:
    point = ord(character)
    if character in _CONTROL_LETTERS:
        return "\\" + _CONTROL_LETTERS[character]
    if point < 0x20 or point == 0x7F:
        return f"\\{point:03o}"
    if 0x80 <= point < 0xA0 or 0xD800 <= point < 0xE000 or point in (0x2028, 0x2029):
        return f"\\u{point:04x}"
    return character
