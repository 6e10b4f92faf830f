"""The text of each element of a vector."""

from __future__ import annotations

import math

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.digits import common_notation, number_to_text
from rlite.render.settings import PrintSettings
from rlite.syntax.literals import escape, quoted
from rlite.values import Atomic, Character, Double, Logical
from rlite.values.grouping import distinct
from rlite.values.vectors import is_na_real

# From this length on, it pays to format each distinct value once.
_MANY = 1000


def format_numbers(
    x: Floats, settings: PrintSettings, nsmall: int = 0, trim: bool = False
) -> list[str]:
    """Doubles with common decimals and, unless trimmed, a common width: R's `format(x)`."""
    notation = common_notation(x, settings.digits, nsmall, settings.scipen)
    pattern = notation.pattern
    numbers = x.tolist()
    texts = [pattern % (number or 0.0) for number in numbers]
    if settings.decimal_mark != ".":
        texts = [text.replace(".", settings.decimal_mark) for text in texts]
    if not math.isfinite(sum(numbers)):
        _spell_non_finite(x, texts, "NA" if settings.na_print is None else settings.na_print)
    if trim or not texts:
        return texts
    width = max(notation.width, max(map(len, texts)))
    return [text.rjust(width) for text in texts]


def format_number(number: float, settings: PrintSettings) -> str:
    """One number on its own, as `cat` writes it."""
    if not math.isfinite(number):
        return format_numbers(np.array([number]), settings)[0]
    text = number_to_text(number, max(settings.digits, 1), settings.scipen)
    return text.replace(".", settings.decimal_mark)


def format_atomic(
    x: Atomic, settings: PrintSettings, nsmall: int = 0, trim: bool = False
) -> list[str]:
    """Logicals, integers or doubles, aligned to the right unless trimmed."""
    if isinstance(x, Double):
        return format_numbers(x.data, settings, nsmall, trim)
    na = "NA" if settings.na_print is None else settings.na_print
    codes, x = distinct(x) if len(x) > _MANY else (None, x)
    if isinstance(x, Logical):
        texts = [na if flag is None else "TRUE" if flag else "FALSE" for flag in x.tolist()]
    else:
        texts = [na if number is None else str(number) for number in x.tolist()]
    width = 0 if trim else max(map(len, texts), default=0)
    texts = [text.rjust(width) for text in texts]
    return texts if codes is None else np.array(texts, object).take(codes).tolist()


def printed_cells(x: Atomic, settings: PrintSettings) -> list[str]:
    """The elements as `print` shows them. Text is escaped, but not yet padded."""
    if not isinstance(x, Character):
        return format_atomic(x, settings)
    encode, na = (quoted, "NA") if settings.quote else (escape, "<NA>")
    if settings.na_print is not None:
        na = settings.na_print
    return [na if text is None else encode(text) for text in x.tolist()]


def printed_labels(labels: Character) -> list[str]:
    """Names or dimnames as `print` shows them."""
    return [escape(label) for label in labels.strings("<NA>")]


def _spell_non_finite(x: Floats, texts: list[str], na: str) -> None:
    positions = np.flatnonzero(~np.isfinite(x))
    special = x[positions]
    for position, number, is_na in zip(
        positions.tolist(), special.tolist(), is_na_real(special).tolist(), strict=True
    ):
        texts[position] = na if is_na else number_to_text(number)
