"""R's `format`: the elements of a vector as text of a common form."""

from __future__ import annotations

from typing import NamedTuple

from rlite.render.alignment import Justify, align, display_width, pad
from rlite.render.elements import format_atomic
from rlite.render.marks import Marks
from rlite.render.settings import PrintSettings
from rlite.syntax.literals import escape
from rlite.values import Atomic, Character, Value
from rlite.values.attributes import only_shape


class Style(NamedTuple):
    """The arguments of `format` that are not print settings."""

    trim: bool = False
    nsmall: int = 0
    justify: Justify = "left"
    width: int = 0
    encode_na: bool = True
    # With none, only the decimal mark of the settings applies.
    marks: Marks | None = None


def formatted(x: Atomic, settings: PrintSettings, style: Style) -> Character:
    """The elements as text, in the shape of `x`."""
    if isinstance(x, Character):
        return shaped_like(x, _padded_text(x, style))
    if style.marks is None:
        texts = format_atomic(x, settings, style.nsmall, style.trim)
    else:
        texts = format_atomic(x, settings._replace(decimal_mark="."), style.nsmall, style.trim)
    if style.width:
        texts = [text.rjust(style.width) for text in texts]
    if style.marks is not None:
        texts = style.marks.apply(texts)
        if not style.trim and (style.marks.big or style.marks.small):
            texts = align(texts, "right")
    return shaped_like(x, texts)


def shaped_like(x: Value, texts: list[str] | list[str | None]) -> Character:
    """Text with the names and dimensions of a value."""
    return Character.of(texts).with_attrs(only_shape(x.attrs))


def _padded_text(x: Character, style: Style) -> list[str | None]:
    """Text padded so that it lines up when printed, which is after it has been escaped."""
    texts: list[str | None] = list(x.strings() if style.encode_na else x.tolist())
    if style.justify == "none":
        return texts
    widths = {text: display_width(escape(text)) for text in set(texts) if text is not None}
    width = max([style.width, *widths.values()])
    padded = {
        text: pad(text, width - shown + display_width(text), style.justify)
        for text, shown in widths.items()
    }
    return [None if text is None else padded[text] for text in texts]
