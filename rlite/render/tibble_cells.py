"""The cells of one column of a tibble, which can be shown at more than one width."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple, TypeAlias

from rlite.render.abbreviation import abbreviated
from rlite.render.alignment import Justify, align, display_width, trim_to_width, widest
from rlite.syntax.literals import escape, quoted
from rlite.values import NULL, Atomic, Character, Environment, Function, List, Logical, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.factors import is_factor
from rlite.values.frames import height, is_frame
from rlite.values.vectors import is_na_real

# R's `format`, for the columns whose class decides how they look.
Formatter: TypeAlias = Callable[[Value], list[str]]

_ABBREVIATIONS = {
    "logical": "lgl",
    "integer": "int",
    "double": "dbl",
    "character": "chr",
    "factor": "fct",
    "ordered": "ord",
    "Date": "date",
    "POSIXct": "dttm",
    "difftime": "drtn",
    "hms": "time",
    "data.frame": "df",
    "tbl_df": "tibble",
    "symbol": "sym",
}
_WIDEST_DECIMAL = 13
_NARROWEST_TEXT = 3
_NARROWEST_LABEL = 6
_LONGEST_CLASS = 8
_NEEDS_QUOTES = re.compile(r'^$|^ | $|[\\"\x00-\x1f\x7f]')


class Cells(NamedTuple):
    """The cells at their best, and a narrower form. Text that has none is cut short to fit."""

    full: list[str]
    narrow: list[str] | None
    justify: Justify
    shortest: int = _NARROWEST_TEXT

    @property
    def least_width(self) -> int:
        return min(widest(self.full), self.shortest if self.narrow is None else widest(self.narrow))

    def fitted(self, width: int) -> list[str]:
        if widest(self.full) <= width:
            return self.full
        if self.narrow is None:
            return [shortened(text, width) for text in self.full]
        if self.justify == "right":
            return self.narrow
        forms = zip(self.full, self.narrow, strict=True)
        return [full if display_width(full) <= width else narrow for full, narrow in forms]


def shortened(text: str, width: int) -> str:
    return text if display_width(text) <= width else trim_to_width(text, width - 1) + "…"


def type_label(x: Value) -> str:
    """The short name of a column's type, such as `dbl` or `int[,2]`."""
    dim = (height(x), len(x)) if is_frame(x) else x.dim or ()
    shape = "[1d]" if len(dim) == 1 else f"[,{','.join(map(str, dim[1:]))}]" if dim else ""
    return _type_name(x) + shape


def _type_name(x: Value) -> str:
    if x.inherits("AsIs"):
        return f"I<{_type_name(x.with_class(*x.classes[1:]))}>"
    if x.inherits("pillar_num"):
        is_fixed, count = _digits_asked(x)
        return f"num:.{count}{'!' * bool(count)}" if is_fixed else f"num:{count}"
    if x.inherits("vctrs_list_of"):
        return f"list<{type_label(x.attrs.get('ptype', NULL))}>"
    if x.inherits("haven_labelled"):
        return f"{_ABBREVIATIONS[x.typeof]}+lbl"
    if x.classes and not x.inherits("ts"):
        return _ABBREVIATIONS.get(x.classes[0]) or abbreviated(x.classes[:1], _LONGEST_CLASS)[0]
    if isinstance(x, Function | Environment):
        return "fn" if isinstance(x, Function) else "env"
    named = "named " if isinstance(x, List) and x.names else ""
    return named + _ABBREVIATIONS.get(x.typeof, x.typeof)


def cells_of(x: Value, figures: int, format_: Formatter) -> Cells:
    if isinstance(x, List) and x.inherits("vctrs_list_of"):
        sizes = [_size_label(item).lstrip() for item in x.items]
        return Cells(sizes, sizes, "right")
    if isinstance(x, List):
        full = [f"<{_type_name(item)}{_size_label(item)}>" for item in x.items]
        return Cells(full, [f"<{_type_name(item)}>" for item in x.items], "left")
    if isinstance(x, Atomic) and x.inherits("haven_labelled"):
        return _labelled(x, cells_of(x.bare(), figures, format_))
    if isinstance(x, Character) and x.inherits("glue"):
        return Cells([escape(text) for text in x.strings()], None, "left")
    if isinstance(x, Character) or is_factor(x):
        return Cells(_texts(as_character(x).tolist()), None, "left")
    if isinstance(x, Logical):
        flags = as_character(x).strings()
        return Cells(flags, flags, "left")
    if x.inherits("pillar_num"):
        return Cells(marked_numbers(x), marked_numbers(x), "right")
    if x.classes and x.classes[0] not in ("ts", "AsIs"):
        texts = format_(x)
        return Cells(texts, texts if x.inherits("Date") or x.inherits("POSIXt") else None, "left")
    numbers = _numbers(x)
    decimal, scientific = _decimal(numbers, figures), _scientific(numbers, figures)
    return Cells(scientific if widest(decimal) > _WIDEST_DECIMAL else decimal, scientific, "right")


def _labelled(x: Atomic, values: Cells) -> Cells:
    """Values from Stata or SPSS, each followed by its label if it has one."""
    labels = x.attrs.get("labels", NULL)
    meanings = dict(zip(as_character(labels).tolist(), labels.name_list(), strict=False))
    shown = align(values.full, "right") if values.justify == "right" else values.full
    texts = [
        f"{text.rstrip()} [{escape(meanings[value])}]" if value in meanings else text
        for text, value in zip(shown, as_character(x).tolist(), strict=True)
    ]
    return Cells(texts, None, "left", widest(shown) + _NARROWEST_LABEL)


def _numbers(x: Value) -> list[float | None]:
    data = doubles(x)
    return [None if na else v for v, na in zip(data.tolist(), is_na_real(data), strict=True)]


def _digits_asked(x: Value) -> tuple[bool, int]:
    """Whether `num` was given a count of decimals, and not of significant digits; and the count."""
    asked = x.attrs.get("pillar", NULL)
    return asked.name_list() == ["digits"], int(doubles(asked)[0]) if len(asked) else 3


def marked_numbers(x: Value) -> list[str]:
    is_fixed, count = _digits_asked(x)
    if not is_fixed:
        return _decimal(_numbers(x), count)

    def parts(number: float | None) -> tuple[str, str]:
        if number is None or not math.isfinite(number):
            return _whole_and_fraction(number, 1)
        whole, _, fraction = f"{_rounded(number, count):.{count}f}".partition(".")
        return whole, "." + fraction

    return _on_the_point(list(map(parts, _numbers(x))))


def _size_label(x: Value) -> str:
    if is_frame(x):
        return f" [{height(x):,} × {len(x):,}]"
    if x is NULL or not (isinstance(x, Atomic) or (isinstance(x, List) and not x.classes)):
        return ""
    return f" [{' × '.join(f'{extent:,}' for extent in x.dim or (len(x),))}]"


def _texts(strings: Sequence[str | None]) -> list[str]:
    """Text is quoted only if some of it would be unclear without."""
    if any(text is not None and _NEEDS_QUOTES.search(text) for text in strings):
        shown = [None if text is None else quoted(text) for text in strings]
        # Where there is room, NA lines up with the text inside the quotes.
        missing = " " * (widest([text or "" for text in shown]) > len("<NA>")) + "<NA>"
        return [text or missing for text in shown]
    return ["<NA>" if text is None else escape(text) for text in strings]


def _decimal(numbers: Sequence[float | None], figures: int) -> list[str]:
    """Numbers lined up on the point. One that is not whole keeps its point in any case."""
    return _on_the_point([_whole_and_fraction(number, figures) for number in numbers])


def _on_the_point(parts: Sequence[tuple[str, str]]) -> list[str]:
    wholes = align([whole for whole, _ in parts], "right")
    fractions = align([fraction for _, fraction in parts])
    return [whole + fraction for whole, fraction in zip(wholes, fractions, strict=True)]


def _whole_and_fraction(number: float | None, figures: int) -> tuple[str, str]:
    if number is None:
        return "NA", ""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "Inf" if number > 0 else "-Inf", ""
    if _is_exact(number, 0):
        return f"{number + 0:.0f}", ""
    decimals = max(figures - 1 - _exponent(number), 0)
    while decimals and _is_exact(number, decimals - 1):
        decimals -= 1
    whole, _, fraction = f"{_rounded(number, decimals):.{decimals}f}".partition(".")
    return whole, "." + fraction


def _rounded(number: float, decimals: int) -> float:
    return round(number * 10.0**decimals) / 10.0**decimals if decimals < 300 else number


def _is_exact(number: float, decimals: int) -> bool:
    """Whether so many decimals show the number in full, but for its last bit or two."""
    scaled = abs(number) * 10.0 ** min(decimals, 300)
    return not scaled or abs(scaled - round(scaled)) <= 2.0 ** (round(math.log2(scaled)) - 51)


def _mantissa(number: float, power: int) -> float:
    """Taken through logarithms, whose rounding decides whether R shows 1.2e-12 or 1.20e-12."""
    quotient = float(Decimal(repr(number)).scaleb(-power))
    if _is_exact(quotient, 0):
        return quotient
    return math.copysign(10 ** (math.log10(abs(number)) - power), number)


def _exponent(number: float) -> int:
    return math.floor(math.log10(abs(number)))


def _scientific(numbers: Sequence[float | None], figures: int) -> list[str]:
    powers = [
        int(f"{x:.{figures - 1}e}".partition("e")[2]) if x and math.isfinite(x) else None
        for x in numbers
    ]
    mantissas = [
        x if x is None or power is None else _mantissa(x, power)
        for x, power in zip(numbers, powers, strict=True)
    ]
    known = [power for power in powers if power is not None]
    width = widest([str(abs(power)) for power in known])
    plus = "+" if min(known, default=0) < 0 else ""
    exponents = align(
        ["" if p is None else f"e{'-' if p < 0 else plus}{abs(p):>{width}}" for p in powers]
    )
    return [a + b for a, b in zip(_decimal(mantissas, figures), exponents, strict=True)]
