"""Code points and encodings. Strings are always Unicode: bytes are decoded when they are read."""

from __future__ import annotations

import codecs
import unicodedata

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.base.text.text_arguments import as_text, map_text
from rlite.values import Character, Integer, Logical, Value
from rlite.values.attributes import describe

# Characters that Unicode does not decompose into plainer ones.
_LOOKALIKES = str.maketrans(
    dict(zip("‘’“”–−øØłŁđĐı×", "''\"\"--oOlLdDix", strict=True))
    | {"—": "--", "ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "€": "EUR", "±": "+/-"}
)


def _require_text(x: Value) -> Character:
    if not isinstance(x, Character):
        raise RError("a character vector argument expected", f"It is {describe(x)}.")
    return x


@builtin("utf8ToInt")
def utf8_to_int(x: Value) -> Integer:
    """The code points of one string.

    > utf8ToInt("Az")
    """
    if not isinstance(x, Character) or len(x) != 1:
        raise RError("argument must be a character vector of length 1")
    return Integer.missing(1) if x.has_na() else Integer.of(map(ord, x.data[0]))


def _character(point: int | None) -> str | None:
    if point is None or not 0 <= point <= 0x10FFFF or 0xD800 <= point < 0xE000:
        return None
    return chr(point) if point else ""


@builtin("intToUtf8")
def int_to_utf8(
    x: Integer, multiple: bool = False, allow_surrogate_pairs: Unsupported = None
) -> Character:
    """The string with these code points, or with `multiple = TRUE` one string for each.

    > intToUtf8(c(946, 8320))
    """
    characters = Character.of(map(_character, x.tolist()))
    if multiple:
        return characters
    return Character.of(None if characters.has_na() else "".join(characters.tolist()))


@builtin("enc2utf8")
@builtin("enc2native")
def enc2utf8(x: Value) -> Character:
    """The text as it is, since every string is already Unicode.

    > enc2utf8("Zürich")
    """
    return _require_text(x)


@builtin("Encoding")
def encoding(x: Value) -> list[str]:
    """The encoding of each string: "unknown" for ASCII, and otherwise "UTF-8".

    > Encoding(c("Bern", "Zürich"))
    """
    return ["unknown" if text.isascii() else "UTF-8" for text in _require_text(x).strings()]


@builtin("validUTF8")
def valid_utf8(x: Value) -> Logical:
    """Whether each string is valid UTF-8, which every string is.

    > validUTF8("Zürich")
    """
    return Logical.of([True] * len(_require_text(x)))


def _codec(name: str, conversion: str) -> str:
    try:
        codec = codecs.lookup(name.partition("//")[0] or "utf-8").name
        "".encode(codec)
    except (LookupError, ValueError):
        raise RError(f"unsupported conversion {conversion}", f"'{name}' is no encoding.") from None
    return codec


def _fits(text: str, codec: str) -> bool:
    return text.encode(codec, "ignore").decode(codec) == text


def _stand_in(character: str, to: str, sub: str | None) -> str | None:
    """What replaces a character that the target encoding lacks."""
    if "//TRANSLIT" in to.upper():
        plain = unicodedata.normalize("NFKD", character.translate(_LOOKALIKES))
        return plain.encode("ascii", "ignore").decode() or "?"
    if "//IGNORE" in to.upper():
        return ""
    point, data = ord(character), character.encode(errors="replace")
    if sub == "Unicode":
        return f"<U+{point:0{8 if point > 0xFFFF else 4}X}>"
    if sub == "c99":
        return f"\\U{point:08x}" if point > 0xFFFF else f"\\u{point:04x}"
    if sub == "byte":
        return "".join(f"<{byte:02x}>" for byte in data)
    return None if sub is None else sub * len(data)


@builtin("iconv")
def iconv(
    ctx: Context,
    x: Value,
    from_: str = "",
    to: str = "",
    sub: Character | None = None,
    mark: bool = True,
    toRaw: Unsupported = None,
) -> Character:
    """Text limited to the characters that the encoding `to` has.

    A string with any other character becomes NA, unless `sub` replaces it or `to` ends in
    `//TRANSLIT` or `//IGNORE`. Text was decoded when it was read, so `from` and `mark` change
    nothing.

    > iconv("Zürich", to = "ASCII//TRANSLIT")
    """
    conversion = f"from '{from_}' to '{to}'"
    _codec(from_, conversion)
    codec, texts = _codec(to, conversion), as_text(ctx, x)
    substitute = sub.data[0] if sub is not None and len(sub) else None

    def convert(text: str) -> str | None:
        if _fits(text, codec):
            return text
        pieces = [c if _fits(c, codec) else _stand_in(c, to, substitute) for c in text]
        return None if None in pieces else "".join(filter(None, pieces))

    return map_text(Character, convert, texts).with_attrs(texts.attrs)
