"""Putting quotation marks and escapes into strings."""

from __future__ import annotations

import re
from typing import Literal

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.text.text_arguments import as_text
from rlite.render.alignment import pad, widest
from rlite.syntax.literals import quoted
from rlite.values import Atomic, Character, Integer, Logical, Value, check_length

# Opening and closing single marks, then opening and closing double marks.
_PLAIN_MARKS = ("'", "'", '"', '"')
_TYPOGRAPHIC_MARKS = ("‘", "’", "“", "”")
_TEX_MARKS = ("`", "'", "``", "''")


def _in_marks(ctx: Context, x: Value, style: Value | None, double: bool) -> Character:
    style = style or ctx.options.get("useFancyQuotes", Logical.of(True))
    choice = tuple(style.tolist()) if isinstance(style, Atomic) else ()
    named = {(True,): _TYPOGRAPHIC_MARKS, ("UTF-8",): _TYPOGRAPHIC_MARKS, ("TeX",): _TEX_MARKS}
    marks = choice if len(choice) >= 4 else named.get(choice, _PLAIN_MARKS)
    opening, closing = marks[2:4] if double else marks[:2]
    return Character.of([f"{opening}{text}{closing}" for text in as_text(ctx, x).strings()])


@builtin("sQuote")
def single_quote(ctx: Context, x: Value, q: Value | None = None) -> Character:
    """Text in single quotation marks: typographic ones, unless `q = FALSE`.

    > sQuote("slope")
    """
    return _in_marks(ctx, x, q, double=False)


@builtin("dQuote")
def double_quote(ctx: Context, x: Value, q: Value | None = None) -> Character:
    """Text in double quotation marks: typographic ones, unless `q = FALSE`.

    > dQuote("slope", q = FALSE)
    """
    return _in_marks(ctx, x, q, double=True)


@builtin("shQuote")
def shell_quote(
    ctx: Context, string: Value, type: Literal["sh", "csh", "cmd", "cmd2"] = "sh"
) -> list[str]:
    """Text quoted so that a shell takes it as one word.

    > shQuote("my data.csv")
    """
    texts = as_text(ctx, string).strings()
    if type == "cmd2":
        return [re.sub(r'([()%!^"<>&|])', r"^\1", text) for text in texts]
    if type == "cmd":
        doubled = (re.sub(r'(\\+)(?="|\Z)', r"\1\1", text) for text in texts)
        return ['"' + text.replace('"', r"\"") + '"' for text in doubled]
    if type == "sh" and any("'" in text for text in texts):
        return ['"' + re.sub(r'(["$`\\])', r"\\\1", text) + '"' for text in texts]
    return ["'" + text.replace("'", r"'\''") + "'" for text in texts]


@builtin("encodeString")
def encode_string(
    ctx: Context,
    x: Value,
    width: Integer | None = None,
    quote: str = "",
    na_encode: bool = True,
    justify: Literal["left", "right", "centre", "none"] = "left",
) -> Character:
    r"""Strings as `print` shows them, with escapes. `width = NA` pads them all to the widest.

    > encodeString("a\tb", quote = '"')
    """
    if width is not None and (len(width) != 1 or (width.data[0] < 0 and not width.has_na())):
        raise RError("invalid 'width' value", "It must be one number, 0 or more, or NA.")
    missing = ("NA" if quote else "<NA>") if na_encode else None
    strings = as_text(ctx, x).tolist()
    texts = [missing if text is None else quoted(text, quote[:1]) for text in strings]
    columns = 0 if width is None else width.tolist()[0]
    if columns is None:
        columns = widest(
            [text for text, old in zip(texts, strings, strict=True) if text and old is not None]
        )
    check_length(columns * len(texts))
    padded = Character.of([None if text is None else pad(text, columns, justify) for text in texts])
    return padded if "class" in x.attrs else padded.with_attrs(x.attrs)
