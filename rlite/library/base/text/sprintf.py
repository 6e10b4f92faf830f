"""Formatting in the manner of C's printf."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import count, repeat
from typing import NamedTuple

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.base.text.text_arguments import as_text
from rlite.numerics.arrays import Indices
from rlite.values import NULL, Atomic, Character, Double, Integer, List, Logical, Value, Vector
from rlite.values.coercion import as_double, as_integer, doubles
from rlite.values.vectors import MAX_INTEGER, common_length, is_na_real

_PIECE = re.compile(
    r"""(?P<text> [^%]+ ) | %(?P<percent> %)
    | % (?: (?P<argument> [1-9]\d? ) \$ )? (?P<flags> [-+ #0]* )
      (?P<width> \*(?:[1-9]\d?\$)? | \d* ) (?: \. (?P<precision> \*(?:[1-9]\d?\$)? | \d* ) )?
      (?P<letter> [diosxXfeEgGaA] )
    | %[^%diosxXfeEgGaA]*.?""",
    re.VERBOSE | re.DOTALL,
)
_WIDEST = 100_000
_FORMATS_BY_TYPE = {
    "logical": "%d or %i for logical",
    "integer": "%d, %i, %o, %x or %X for integer",
    "double": "%f, %e, %g or %a for numeric",
    "character": "%s for character",
}


class _Field(NamedTuple):
    """One conversion. With a `*`, `star` is the argument that gives its width or precision."""

    source: str
    argument: int
    flags: str
    width: str
    precision: str | None
    letter: str
    star: int | None

    def with_star(self, size: int) -> _Field:
        if self.width.startswith("*"):
            return self._replace(flags=self.flags + "-" * (size < 0), width=str(abs(size) or ""))
        return self._replace(precision=str(size) if size >= 0 else None)

    @property
    def template(self) -> str:
        precision = "" if self.precision is None else "." + self.precision
        return f"%{self.flags}{self.width}{precision}{self.letter}"

    def padded(self, text: str) -> str:
        # As in R, the width counts bytes.
        spaces = " " * (int(self.width or 0) - len(text.encode(errors="replace")))
        return text + spaces if "-" in self.flags else spaces + text

    def padded_number(self, prefix: str, digits: str) -> str:
        if "0" in self.flags and "-" not in self.flags:
            digits = digits.rjust(int(self.width or 0) - len(prefix), "0")
        return self.padded(prefix + digits)

    def sign(self, negative: bool) -> str:
        return "-" if negative else "+" if "+" in self.flags else " " * (" " in self.flags)


@lru_cache(maxsize=256)
def _parse(fmt: str) -> tuple[str | _Field, ...]:
    pieces: list[str | _Field] = []
    in_turn = count()
    for match in _PIECE.finditer(fmt):
        if not match["letter"]:
            if not (text := match["text"] or match["percent"]):
                hint = "To print a percent sign, write %%."
                raise RError(f"unrecognised format specification '{match[0]}'", hint)
            pieces.append(text)
            continue
        stars = [size for size in match.group("width", "precision") if size and size[0] == "*"]
        if len(stars) > 1:
            raise RError("at most one asterisk '*' is supported in each conversion specification")
        star = None if not stars else next(in_turn) if stars == ["*"] else int(stars[0][1:-1]) - 1
        argument = int(match["argument"]) - 1 if match["argument"] else next(in_turn)
        flags, width, precision, letter = match.group("flags", "width", "precision", "letter")
        pieces.append(_Field(match[0], argument, flags, width, precision, letter, star))
    return tuple(pieces)


def _wrong_type(field: _Field, x: Value) -> RError:
    if not isinstance(x, Atomic):
        return RError("unsupported type", f"'{field.source}' cannot format a {x.typeof}.")
    advice = _FORMATS_BY_TYPE[x.typeof]
    return RError(f"invalid format '{field.source}'; use format {advice} objects")


def _strings(field: _Field, x: Character) -> list[str]:
    texts = x.strings()
    if field.precision is not None:
        most = int(field.precision or 0)
        texts = [text.encode(errors="replace")[:most].decode(errors="ignore") for text in texts]
    return list(map(field.padded, texts)) if field.width else texts


def _unsigned(field: _Field, number: int) -> str:
    prefix = "0" + field.letter.replace("o", "") if "#" in field.flags and number else ""
    digits = format(number % 2**32, field.letter).zfill(int(field.precision or 0))
    return field.padded_number(prefix, digits)


def _integers(field: _Field, x: Value) -> list[str]:
    if isinstance(x, Double):
        whole = (np.abs(x.data) <= MAX_INTEGER) & (x.data == np.rint(x.data))
        if (whole | is_na_real(x.data)).all():
            x = as_integer(x)
    signed = field.letter in "di"
    if not (isinstance(x, Integer) or (isinstance(x, Logical) and signed)):
        raise _wrong_type(field, x)
    template, missing = field.template, field.padded("NA")
    return [
        missing if n is None else template % n if signed else _unsigned(field, n)
        for n in x.tolist()
    ]


def _hexadecimal(field: _Field, number: float) -> str:
    mantissa, exponent = abs(number).hex()[2:].split("p")
    whole, fraction = mantissa.split(".")
    places = len(fraction.rstrip("0")) if field.precision is None else int(field.precision or 0)
    kept = min(places, 13)
    rounded = round(int(whole + fraction.ljust(13, "0"), 16) / 16 ** (13 - kept))
    digits = f"{rounded:0{kept + 1}x}".ljust(places + 1, "0")
    body = f"{digits[0]}.{digits[1:]}".rstrip(".") + "p" + exponent
    text = field.padded_number(field.sign(number < 0) + "0x", body)
    return text.upper() if field.letter == "A" else text


def _not_finite(field: _Field, number: float) -> str:
    if math.isinf(number):
        return field.padded(field.sign(number < 0) + "Inf")
    word = "NA" if is_na_real(np.array([number]))[0] else "NaN"
    return field.padded(" " * (" " in field.flags) + word)


def _reals(field: _Field, x: Value) -> list[str]:
    if not isinstance(x, Double | Integer | Logical):
        raise _wrong_type(field, x)
    finite = partial(_hexadecimal, field) if field.letter in "aA" else field.template.__mod__
    return [finite(n) if math.isfinite(n) else _not_finite(field, n) for n in doubles(x).tolist()]


def _convert(field: _Field, x: Value) -> list[str]:
    if max(float(field.width or 0), float(field.precision or 0)) > _WIDEST:
        raise RError(f"the field '{field.template}' is too wide", f"The limit is {_WIDEST:,}.")
    if field.letter == "s" and isinstance(x, Character):
        return _strings(field, x)
    return _integers(field, x) if field.letter in "dioxX" else _reals(field, x)


def _column(ctx: Context, field: _Field, arguments: list[Vector], rows: Indices) -> Iterable[str]:
    """The text of one field in each of the rows."""
    if max(field.argument, field.star or 0) >= len(arguments):
        hint = f"Nothing is left for '{field.source}'. To print a percent sign, write %%."
        raise RError("too few arguments", hint)
    x = arguments[field.argument]
    if field.letter == "s":
        x = as_text(ctx, x)
    elif isinstance(x, List) and field.letter not in "dioxX":
        x = as_double(x)
    if field.star is None:
        if len(x) == 1:
            return _convert(field, x) * rows.size
        return _convert(field, x if len(x) == rows.size == rows[-1] + 1 else x.take(rows % len(x)))
    sizes = as_integer(arguments[field.star])
    if sizes.has_na():
        raise RError("argument for '*' conversion specification must be a number of length 1")
    return [
        _convert(field.with_star(sizes.data.item(row % len(sizes))), x.at(row % len(x)))[0]
        for row in rows.tolist()
    ]


def _warn_of_unused(formats: list[str], given: int) -> None:
    fields = [piece for fmt in formats for piece in _parse(fmt) if isinstance(piece, _Field)]
    used = {position for field in fields for position in (field.argument, field.star)} - {None}
    if unused := given - len(used):
        which = "one argument" if unused == 1 else f"{unused} arguments"
        warn(f"{which} not used by format" + (f" '{formats[0]}'" if len(formats) == 1 else ""))


@builtin("sprintf")
def sprintf(ctx: Context, fmt: Value, dots: Dots = NO_DOTS) -> Character:
    """Text from a format and values, which are recycled together.

    `%d` takes whole numbers, `%f`, `%e` and `%g` any numbers, and `%s` anything. The width and
    the precision of `%s` count bytes, as in R; `format` aligns accented text.

    > sprintf("r = %.3f, n = %d", -0.86766, 32)
    > sprintf("%5.1f%%", c(5.67, 50))
    """
    if not isinstance(fmt, Character):
        raise RError("'fmt' is not a character vector", "The format comes first, in quotes.")
    for position, x in enumerate(dots.values, start=1):
        if x is not NULL and not isinstance(x, Vector):
            raise RError(f"invalid type of argument[{position}]: '{x.typeof}'")
    if not (length := common_length(fmt, *dots.values)):
        return Character.of([])
    arguments = [x for x in dots.values if isinstance(x, Vector)]
    if any(length % len(x) for x in (fmt, *arguments)):
        sizes = ", ".join(str(len(x)) for x in (fmt, *arguments))
        raise RError("arguments cannot be recycled to the same length", f"Their lengths: {sizes}.")
    results = np.empty(length, dtype=object)
    rows_by_format = _rows_by_format(fmt, length)
    for text, rows in rows_by_format.items():
        columns = [
            repeat(piece, rows.size)
            if isinstance(piece, str)
            else _column(ctx, piece, arguments, rows)
            for piece in _parse(text) or ("",)
        ]
        results[rows] = list(map("".join, zip(*columns, strict=True)))
    _warn_of_unused(list(rows_by_format), len(arguments))
    return Character(results)


def _rows_by_format(fmt: Character, length: int) -> dict[str, Indices]:
    if len(fmt) == 1:
        return {fmt.strings()[0]: np.arange(length)}
    rows: dict[str, list[int]] = {}
    for row, text in enumerate(fmt.recycled(length).strings()):
        rows.setdefault(text, []).append(row)
    return {text: np.array(positions) for text, positions in rows.items()}


@builtin("gettextf")
def gettextf(
    ctx: Context, fmt: Value, dots: Dots = NO_DOTS, domain: Value = NULL, trim: bool = True
) -> Character:
    """The same as `sprintf`. Messages are in English, whatever the `domain`.

    > gettextf("%d rows", 3L)
    """
    return sprintf(ctx, fmt, dots)
