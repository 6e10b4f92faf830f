"""Colours by name, number and coordinates, and the palette that gives numbers their colours."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.graphics import palettes
from rlite.graphics.colours import (
    DEFAULT_PALETTE,
    TRANSPARENT,
    Packed,
    channels,
    colour_name,
    from_channels,
    hex_codes,
    named_colours,
    pack,
    parse,
    with_opacity,
)
from rlite.graphics.display import recycled
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Numeric, Unsupported
from rlite.numerics.arrays import Floats
from rlite.values import Atomic, Character, List, Value
from rlite.values.attributes import describe
from rlite.values.coercion import doubles
from rlite.values.combining import unlist
from rlite.values.conversion import matrix
from rlite.values.grouping import distinct

_NAMED_PALETTES = {
    "default": DEFAULT_PALETTE,
    "R4": DEFAULT_PALETTE,
    "R3": ("black", "red", "green3", "blue", "cyan", "magenta", "yellow", "gray"),
    "Okabe-Ito": (
        "black", "#E69F00", "#56B4E9", "#009E73", "#F0E442", "#0072B2", "#D55E00", "#CC79A7",
        "gray60",
    ),
}  # fmt: skip


class Palette:
    """The colours of a session's colour numbers."""

    def __init__(self) -> None:
        self.colours = pack(DEFAULT_PALETTE)

    def numbered(self, numbers: Floats) -> Packed:
        """Numbers go round the palette from 1. Zero and NA are transparent."""
        numbers = np.where(np.isfinite(numbers), np.trunc(numbers), 0)
        if np.any(numbers < 0):
            raise RError(f"numerical color values must be >= 0, found {numbers.min():.0f}")
        chosen = self.colours[((numbers - 1) % len(self.colours)).astype(np.intp)]
        return np.where(numbers == 0, np.uint32(TRANSPARENT), chosen)


def colours_of(ctx: Context, value: Value) -> Packed:
    """The colours for names, hex codes, numbers or a factor."""
    if not len(value):
        return pack([])
    value = unlist(value) if isinstance(value, List) else value
    if not isinstance(value, Atomic) or not len(value):
        raise RError("invalid color specification", f"It is {describe(value)}.")
    palette = ctx.state(Palette)
    if not isinstance(value, Character):
        return palette.numbered(doubles(value))
    groups, names = distinct(value)
    codes = [
        palette.numbered(np.array([float(name)]))[0] if name and name.isdecimal() else parse(name)
        for name in names.tolist()
    ]
    return np.array(codes, dtype=np.uint32)[groups]


def one_colour(ctx: Context, value: Value) -> int:
    colours = colours_of(ctx, value)
    return int(colours[0]) if len(colours) else TRANSPARENT


def colour_texts(colours: Packed, alpha: Floats | None = None) -> Character:
    """Hex codes, with an opacity only if one is given."""
    if alpha is None or not len(colours):
        return Character.of(hex_codes(colours))
    colours, alpha = _recycled(colours, _in_unit_range(alpha, "alpha level"))
    return Character.of(
        hex_codes(with_opacity((colours | 0xFF).astype(np.uint32), alpha), opacity=True)
    )


def _recycled(colours: Packed, alpha: Floats) -> tuple[Packed, Floats]:
    count = max(len(colours), len(alpha))
    return np.resize(colours, count), np.resize(alpha, count)


def _in_unit_range(levels: Floats, what: str) -> Floats:
    outside = levels[~((levels >= 0) & (levels <= 1))]
    if len(outside):
        shown = "NA" if np.isnan(outside[0]) else f"{outside[0]:g}"
        hint = "For levels up to 255, rgb() takes maxColorValue = 255."
        raise RError(f"{what} {shown}, not in [0,1]", hint if outside[0] > 1 else "")
    return levels


@builtin("palette", visible=None)
def palette(ctx: Context, value: Character | None = None) -> list[str]:
    """The colours that the numbers 1, 2, ... stand for. Setting them returns the old ones.

    `value` is two or more colours, or one of "default", "R4", "R3" and "Okabe-Ito".

    > palette()
    """
    current = ctx.state(Palette)
    old = [colour_name(code) for code in current.colours.tolist()]
    ctx.set_visible(value is None)
    if value is not None and len(value) == 1:
        name = value.strings()[0]
        if name not in _NAMED_PALETTES:
            raise RError("unknown palette (need >= 2 colors)", did_you_mean(name, _NAMED_PALETTES))
        current.colours = pack(_NAMED_PALETTES[name])
    elif value is not None and len(value):
        current.colours = colours_of(ctx, value)
    return old


@builtin("colors")
@builtin("colours")
def colors(distinct: Unsupported = None) -> list[str]:
    """The names of colours.

    > head(colors())
    """
    return list(named_colours())


@builtin("rgb")
def rgb(
    red: Numeric,
    green: Doubles | None = None,
    blue: Doubles | None = None,
    alpha: Doubles | None = None,
    names: Character | None = None,
    maxColorValue: float = 1,
) -> Character:
    """Colours from their red, green and blue, or from a matrix with those columns.

    > rgb(0, 0, 1, alpha = 0.25)
    """
    if green is not None and blue is not None:
        levels = recycled(doubles(red), green, blue)
    elif len(red.dim or ()) == 2 and red.array().shape[1] >= 3:
        levels = list(doubles(red).reshape(red.array().shape, order="F").T[:3])
    else:
        raise RError('argument "green" is missing, with no default')

    def scaled(level: Floats) -> Floats:
        return (np.trunc(level) if maxColorValue == 255 else level) / maxColorValue

    if not maxColorValue > 0:
        raise RError("invalid value of 'maxColorValue'")
    colours = from_channels(*(_in_unit_range(scaled(each), "color intensity") for each in levels))
    texts = colour_texts(colours, None if alpha is None else scaled(alpha))
    return texts.with_names(names and names.recycled(len(texts)))


@builtin("gray")
@builtin("grey")
def gray(level: Doubles, alpha: Doubles | None = None) -> Character:
    """Greys from black, 0, to white, 1.

    > gray(c(0.2, 0.8))
    """
    if not np.all((level >= 0) & (level <= 1)):
        raise RError("invalid gray level, must be in [0,1].")
    return colour_texts(from_channels(level, level, level), alpha)


@builtin("hsv")
def hsv(
    h: Doubles | None = None,
    s: Doubles | None = None,
    v: Doubles | None = None,
    alpha: Doubles | None = None,
) -> Character:
    """Colours from their hue, saturation and value, each from 0 to 1.

    > hsv(0.6, 0.5, 0.9)
    """
    levels = recycled(*(1.0 if each is None else each for each in (h, s, v)))
    return colour_texts(palettes.from_hsv(*(_in_unit_range(x, "hsv level") for x in levels)), alpha)


@builtin("hcl")
def hcl(
    h: Doubles | None = None,
    c: Doubles | None = None,
    l: Doubles | None = None,  # noqa: E741
    alpha: Doubles | None = None,
    fixup: Unsupported = None,
) -> Character:
    """Colours from their hue in degrees, chroma and luminance.

    > hcl(c(15, 195), 100, 65)
    """
    given = zip((h, c, l), (0.0, 35.0, 85.0), strict=True)
    hue, chroma, luminance = recycled(*(usual if each is None else each for each, usual in given))
    if not np.all(
        np.isfinite(hue + chroma) & (chroma >= 0) & (luminance >= 0) & (luminance <= 100)
    ):
        raise RError("invalid hcl color", "Chroma is at least 0, and luminance from 0 to 100.")
    return colour_texts(palettes.from_hcl(hue, chroma, luminance), alpha)


@builtin("col2rgb")
def col2rgb(ctx: Context, col: Value, alpha: bool = False) -> Atomic:
    """The red, green and blue of colours, from 0 to 255, a column for each.

    > col2rgb(c(sky = "skyblue"))
    """
    rows = ["red", "green", "blue", "alpha"][: 3 + alpha]
    levels = np.rint(255 * channels(colours_of(ctx, col)).T[: len(rows)]).astype(np.int32)
    return matrix(levels, rows, col.names)


@builtin("adjustcolor")
def adjustcolor(
    ctx: Context,
    col: Value,
    alpha_f: float = 1,
    red_f: float = 1,
    green_f: float = 1,
    blue_f: float = 1,
    offset: Doubles | None = None,
    transform: Unsupported = None,
) -> list[str]:
    """Colours with their opacity or channels multiplied, as to see through crowded points.

    > adjustcolor("steelblue", alpha.f = 0.4)
    """
    levels = channels(colours_of(ctx, col)) * [red_f, green_f, blue_f, alpha_f]
    levels += 0 if offset is None else np.resize(offset, 4)
    if np.isnan(levels).any():
        raise RError("color intensity NA, not in [0,1]")
    return hex_codes(from_channels(*levels.T), opacity=True)
