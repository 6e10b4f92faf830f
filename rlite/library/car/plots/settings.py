"""The palette of car's plots, and their arguments that are TRUE, FALSE or a list of settings."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.graphics.colours import Packed
from rlite.graphics.style import Style
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, WrongKindError, choose
from rlite.library.graphics.arguments import Arguments, flag, read_as
from rlite.library.grDevices.colours import colours_of
from rlite.values import NULL, Character, List, Value

_USUAL_PALETTE = Character.of(
    ["black", "blue", "magenta", "cyan", "orange", "gray", "green3", "red"]
)
# From Okabe and Ito (2008).
_COLOURBLIND = {
    "black": "#000000", "orange": "#E69F00", "sky.blue": "#56B4E9", "bluish.green": "#009E73",
    "yellow": "#F0E442", "blue": "#0072B2", "vermillion": "#D55E00", "reddish.purple": "#CC79A7",
}  # fmt: skip


def _current_palette(ctx: Context) -> Value:
    chosen: Value = ctx.options.get("carPalette") or _USUAL_PALETTE
    return chosen if len(chosen) else _USUAL_PALETTE


@builtin("carPalette", visible=None)
def car_palette(ctx: Context, palette: Value | None = None) -> Value:
    """Give the colours of car's plots, or set them: to "car", "R", "colorblind" or your own.

    > car::carPalette()
    """
    before = _current_palette(ctx)
    if palette is not None:
        name = palette.tolist()[0] if isinstance(palette, Character) and len(palette) == 1 else ""
        if name in ("car", "default"):
            palette = _USUAL_PALETTE
        elif name == "R":
            palette = ctx.apply("palette")
        elif name == "colorblind":
            palette = Character.of(list(_COLOURBLIND.values()), list(_COLOURBLIND))
        colours_of(ctx, palette)
        ctx.options["carPalette"] = palette
    ctx.set_visible(palette is None)
    return before


def palette_of(ctx: Context) -> Packed:
    """At least eight colours: points take the first, lines the second and smooths the third."""
    colours = colours_of(ctx, _current_palette(ctx))
    return np.resize(colours, max(len(colours), len(_USUAL_PALETTE)))


def settings_of(
    arguments: Arguments, name: str, is_on: bool, known: Collection[str]
) -> Arguments | None:
    """The settings in an argument, which are none if it is TRUE. `None` if it is FALSE."""
    value, settings = arguments.values.pop(name, None), Arguments(arguments.ctx)
    if not isinstance(value, List):
        return settings if (read_as(name, flag, value) if value and len(value) else is_on) else None
    for key, item in value.pairs():
        if key not in known:
            hint = did_you_mean(key, known) or f"It takes {', '.join(known)}."
            raise RError(f"'{name}' has no setting '{key}'", hint)
        settings.values[key] = item
    return settings


def choice_of(settings: Arguments, name: str, *choices: str) -> str:
    """Take a setting that is one of some choices, by default the first."""
    try:
        return choose(choices, settings.take(name) or NULL)
    except WrongKindError as refusal:
        raise RError(f"'{name}' should be {refusal.expected}") from None


def overridden(settings: Arguments, style: Style, suffix: str = "") -> Style:
    """A line's style with any `col`, `lty` and `lwd` among the settings, such as `lty.var`."""
    given = {name: settings.values.get(name + suffix) for name in ("col", "lty", "lwd")}
    usual = {"col": style.col, "lty": style.lty, "lwd": style.lwd}
    return Arguments(settings.ctx).add(**given).style(**usual)


def line_style(
    arguments: Arguments, colour: int | Packed, lty: str = "solid", lwd: float = 2
) -> Style:
    return arguments.canvas.style.but(col=colour, lty=lty, lwd=lwd)


def line_colours(arguments: Arguments, name: str = "col.lines") -> Packed:
    """The colours of a line and of a smooth."""
    given = arguments.take(name)
    ctx = arguments.ctx
    return palette_of(ctx)[1:3] if given is None else np.resize(colours_of(ctx, given), 2)
