"""`formatC` and `prettyNum`."""

from __future__ import annotations

from typing import Literal, TypeAlias

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Unsupported
from rlite.library.base.apply.delegation import call_with, given
from rlite.library.base.output.printing import print_settings
from rlite.render.alignment import align, pad
from rlite.render.marks import Marks
from rlite.render.printf import CFormat
from rlite.values import Atomic, Character, Double, Logical, check_length
from rlite.values.coercion import as_character, doubles

Preserve: TypeAlias = Literal["common", "individual", "none"]

_CODES = ("d", "f", "e", "E", "g", "G", "fg", "s")
_FLAGS = "0+-# "
_USUAL_DIGITS = 4
_C_DIGITS = 6
_MAX_DIGITS = 324


@builtin("formatC")
def format_c(
    ctx: Context,
    x: Atomic,
    digits: int | None = None,
    width: int | None = None,
    format: str | None = None,
    flag: str = "",
    mode: Literal["double", "integer", "logical", "character"] | None = None,
    big_mark: str = "",
    big_interval: int = 3,
    small_mark: str = "",
    small_interval: int = 5,
    decimal_mark: str | None = None,
    preserve_width: Preserve = "individual",
    zero_print: str | None = None,
    replace_zero: bool = True,
    drop0trailing: bool = False,
) -> Character:
    """Each element as text, in one of C's formats.

    `format` is "d" for whole numbers, "f" for `digits` decimals, "e" for scientific notation, "g"
    for the shorter of those, or "fg" for fixed notation with `digits` significant digits. In
    `flag`, "0" pads with zeros, "-" aligns to the left and "+" always gives the sign. The
    width is `digits + 1` unless it is given.

    > formatC(c(3.14159, 1234.5), format = "f", digits = 2, big.mark = ",")
    > formatC(7, width = 3, flag = "0")
    """
    if width is None:
        width = 0 if digits is None else max(digits + 1, 0)
    elif width == 0:
        width = max(digits, 0) if digits is not None else 4 if isinstance(x, Double) else 2
    flag, width = flag + "-" * (width < 0), abs(width)
    check_length(width * len(x))
    code = format or ("g" if (mode or x.typeof) == "double" else "d")
    _check_format(code, flag, digits)
    if isinstance(x, Character) or "s" in code or mode == "character":
        if not isinstance(x, Character):
            warn('coercing argument to "character" for format="s"')
        side: Literal["left", "right"] = "left" if "-" in flag else "right"
        texts = [pad(text, width, side) for text in as_character(x).strings()]
    elif isinstance(x, Logical) and format is None:
        texts = [pad(text, width, "right") for text in as_character(x).strings()]
    else:
        mark = print_settings(ctx).decimal_mark if decimal_mark is None else decimal_mark
        grouping = big_mark, big_interval, small_mark, small_interval
        marks = Marks(*grouping, mark, zero_print, drop0trailing, replace_zero)
        digits = _USUAL_DIGITS if digits is None else digits
        texts = CFormat(code, width, _C_DIGITS if digits < 0 else digits, flag).apply(doubles(x))
        texts = _marked(texts, marks, preserve_width)
    return Character(np.array(texts, dtype=object), x.without_attrs("class").attrs)


def _check_format(code: str, flag: str, digits: int | None) -> None:
    if code not in _CODES:
        raise RError(f"'format' must be one of {', '.join(_CODES)}", f"It is '{code}'.")
    if flag.strip(_FLAGS):
        raise RError(f"'flag' should contain only characters [{_FLAGS}]")
    if digits is not None and digits > _MAX_DIGITS:
        raise RError("'digits' is too large", f"The limit is {_MAX_DIGITS}.")


@builtin("prettyNum")
def pretty_num(
    ctx: Context,
    x: Atomic,
    big_mark: str = "",
    big_interval: int = 3,
    small_mark: str = "",
    small_interval: int = 5,
    decimal_mark: str | None = None,
    input_d_mark: str | None = None,
    preserve_width: Preserve = "common",
    zero_print: str | None = None,
    replace_zero: bool = False,
    drop0trailing: bool = False,
    is_cmplx: Unsupported = None,
    dots: Dots = NO_DOTS,
) -> Character:
    """Numbers, or their text, with separators between groups of digits.

    Each number is first formatted on its own, with any further arguments.

    > prettyNum(c(9876543, 1234.5), big.mark = ",")
    """
    mark = print_settings(ctx).decimal_mark if decimal_mark is None else decimal_mark
    if isinstance(x, Character):
        texts = [text.replace(input_d_mark or mark or ".", ".") for text in x.strings()]
    else:
        arguments = [*given(decimal_mark="."), *dots.items()]
        numbers = x.elements() if isinstance(x, Double) else as_character(x).elements()
        texts = [
            as_character(call_with(ctx, "format", one, arguments)).strings()[0] for one in numbers
        ]
    grouping = big_mark, big_interval, small_mark, small_interval
    marks = Marks(*grouping, mark, zero_print, drop0trailing, replace_zero)
    texts = _marked(texts, marks, preserve_width if isinstance(x, Character) else "none")
    return Character.of(texts).with_attrs(x.with_class().attrs)


def _marked(texts: list[str], marks: Marks, preserve: Preserve) -> list[str]:
    marked = marks.apply(texts)
    if marked == texts or preserve == "none":
        return marked
    if preserve == "common":
        return align(marked, "right")
    # The marks take the place of padding, as far as there is any.
    return [
        new.lstrip().rjust(len(old)) if len(new) > len(old) else new
        for old, new in zip(texts, marked, strict=True)
    ]
