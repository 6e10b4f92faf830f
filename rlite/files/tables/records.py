"""Text into records of fields.

A quote is special only at the start of a field. R lets one open anywhere, so that the inch mark
in `5" pipe` swallows the rows below it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from rlite.errors import RError

PADDING = " \t\xa0"
_ESCAPED_QUOTE = re.compile(r"""\\(["'])""")


class Dialect(NamedTuple):
    # "" stands for any run of white space.
    separator: str
    quotes: str = '"'
    comment: str = ""
    strip: bool = True


class Record(NamedTuple):
    line: int
    fields: list[str]


class Splitter:
    """Splits text in one dialect, and remembers whether it trimmed any field."""

    def __init__(self, dialect: Dialect, source: str = "the text") -> None:
        self.dialect = dialect
        self.has_trimmed = False
        self._source = source
        self._padding = PADDING.replace(dialect.separator, "") if dialect.separator else " \t"
        self._field = _field_pattern(dialect, self._padding)
        self._special = _any_of(dialect.quotes + dialect.comment)
        self._padded = _any_of(self._padding if dialect.strip else "")

    def records(self, text: str, first_line: int = 1, keep_blank: bool = False) -> Iterator[Record]:
        position, line = 0, first_line
        while position < len(text):
            end = text.find("\n", position)
            if end < 0:
                end = len(text)
            if self._special.search(text, position, end):
                fields, end = self._split_with_quotes(text, position, line)
                height = 1 + text.count("\n", position, end)
            else:
                fields, height = self._split_plain(text[position:end]), 1
            if fields or keep_blank:
                yield Record(line, fields)
            position, line = end + 1, line + height

    def _split_plain(self, line: str) -> list[str]:
        if not self.dialect.separator:
            return list(filter(None, line.replace("\t", " ").split(" ")))
        if not line.strip(self._padding):
            return []
        fields = line.split(self.dialect.separator)
        return list(map(self._trimmed, fields)) if self._padded.search(line) else fields

    def _trimmed(self, field: str) -> str:
        if not self.dialect.strip:
            return field
        trimmed = field.strip(self._padding)
        self.has_trimmed |= len(trimmed) < len(field)
        return trimmed

    def _split_with_quotes(self, text: str, start: int, line: int) -> tuple[list[str], int]:
        fields: list[str] = []
        separator, position = self.dialect.separator, start
        while match := self._field.match(text, position):
            position = match.end()
            is_last = not text.startswith(separator, position) if separator else not match["bare"]
            if match["bare"] is None:
                fields.append(_unquoted(match))
                is_last &= bool(separator)
            elif not is_last or (separator and (fields or match["bare"].strip())):
                fields.append(self._trimmed(match["bare"]))
            if is_last:
                end = text.find("\n", position)
                return fields, len(text) if end < 0 else end
            position += len(separator)
        line += text.count("\n", start, position)
        opening = text[position : position + 30].partition("\n")[0].strip()
        raise RError(
            "EOF within quoted string",
            f"The quote that opens on line {line} of {self._source} is never closed: {opening}\n"
            'Close it, or read quotes as ordinary text with quote = "".',
        )


def _any_of(characters: str) -> re.Pattern[str]:
    return re.compile(f"[{re.escape(characters)}]" if characters else r"\A(?!)")


def _field_pattern(dialect: Dialect, padding: str) -> re.Pattern[str]:
    stops = re.escape((dialect.separator or padding) + dialect.comment + "\n")
    space = f"[{padding}]*+"
    end = f"{space if dialect.separator else ''}(?![^{stops}])"
    forms = []
    for number, character in enumerate(dialect.quotes):
        mark = re.escape(character)
        # An apostrophe that nothing closes on its line is a letter, as in 's-Hertogenbosch.
        inside = f"[^{mark}]" if character == '"' else rf"[^{mark}\n]"
        doubled = f"{mark}(?P<doubled{number}>(?:{inside}++|{mark}{mark})*+){mark}{end}"
        escaped = rf"{mark}(?P<escaped{number}>(?:\\{mark}|{inside})*+){mark}{end}"
        forms += [doubled, escaped] if dialect.separator else [escaped, doubled]
    bare = f"[^{stops}]*"
    if '"' in dialect.quotes:
        forms.append(rf'"(?P<opening>[^"\n]*)"(?P<rest>{bare})')
        bare = f'(?!{space}"){bare}'
    quoted = "".join(f"{space}{form}|" for form in forms)
    return re.compile(f"{quoted}{'' if dialect.separator else space}(?P<bare>{bare})")


def _unquoted(match: re.Match[str]) -> str:
    form = match.lastgroup or ""
    if form == "rest":
        return match["opening"] + match["rest"]
    text, mark = match[form], match.string[match.start(form) - 1]
    if mark not in text:
        return text
    return text.replace(mark * 2, mark) if form[0] == "d" else _ESCAPED_QUOTE.sub(r"\1", text)
