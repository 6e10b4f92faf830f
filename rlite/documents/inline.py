"""The value of inline code, written as knitr writes it."""

from __future__ import annotations

import math
import re

from rlite.documents.pieces import Inline
from rlite.errors import RError
from rlite.interpreter.context import Context
from rlite.library.base.output.printing import print_settings
from rlite.library.base.text.pasting import texts_of
from rlite.library.knitr.document import Knitting
from rlite.values import NULL, Double, Value
from rlite.values.coercion import doubles

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_PLAIN_IN_MATHS = re.compile(r"[-+=<>.,\d\s]*")
_TEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"} | {"\\": "⧵", "^": "ˆ", "~": "˜"}
)
_PLAIN_POWERS = 4


def inline_value(ctx: Context, value: Value) -> Inline:
    """The elements of a value, with commas between them."""
    if value.inherits("knitr_kable") or value.inherits("knit_image_paths"):
        raise RError("a table or an image cannot stand inside a sentence", "Put it in a chunk.")
    if value is not NULL and (hook := ctx.state(Knitting).inline_hook):
        return _words("".join(texts_of(ctx, ctx.apply(hook, value))))
    if isinstance(value, Double) and "class" not in value.attrs:
        parts = [_number(ctx, one) for one in value.elements()]
    else:
        parts = [_words(text) for text in texts_of(ctx, value)]
    return Inline(", ".join(part.text for part in parts), ", ".join(part.tex for part in parts))


def _words(text: str) -> Inline:
    is_plain = _PLAIN_IN_MATHS.fullmatch(text)
    return Inline(text, text if is_plain else rf"\text{{{text.translate(_TEX_ESCAPES)}}}")


def _number(ctx: Context, element: Value) -> Inline:
    """A number to `digits` decimal places, with a power of ten if it is very large or small."""
    settings, number = print_settings(ctx), float(doubles(element)[0])
    if number == 0 or not math.isfinite(number):
        return _words(texts_of(ctx, element)[0])
    power = math.floor(math.log10(abs(number)))
    if abs(power) < _PLAIN_POWERS + settings.scipen:
        return _words(texts_of(ctx, ctx.apply("round", element, settings.digits))[0])
    digits, _, exponent = f"{number:.{min(settings.digits, 14)}e}".partition("e")
    digits, exponent = digits.rstrip("0").rstrip("."), str(int(exponent))
    text, tex = f"10{exponent.translate(_SUPERSCRIPTS)}", f"10^{{{exponent}}}"
    if digits in ("1", "-1"):
        return Inline(digits[:-1] + text, digits[:-1] + tex)
    return Inline(f"{digits} × {text}", rf"{digits}\times {tex}")
