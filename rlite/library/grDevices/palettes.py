"""Sequences of colours."""

from __future__ import annotations

import json
from collections.abc import Collection
from functools import cache
from importlib.resources import files
from typing import Literal

import numpy as np

from rlite.errors import RError, did_you_mean, warn
from rlite.graphics import palettes
from rlite.graphics.colours import Packed, from_channels, hex_codes, pack
from rlite.interpreter.builtins import as_builtin, builtin
from rlite.interpreter.parameters import Context, Doubles, Unsupported
from rlite.library.grDevices.colours import colour_texts, colours_of
from rlite.numerics.arrays import Floats
from rlite.values import Character, Value
from rlite.values.vectors import check_length


def _count(n: int) -> int:
    return check_length(max(n, 0))


def _sequence(colours: Packed, alpha: Floats | None, rev: bool) -> Character:
    return colour_texts(colours[::-1] if rev else colours, alpha)


@builtin("rainbow")
def rainbow(
    n: int,
    s: float = 1,
    v: float = 1,
    start: float = 0,
    end: float | None = None,
    alpha: Doubles | None = None,
    rev: bool = False,
) -> Character:
    """Hues in equal steps from red.

    > rainbow(4)
    """
    end = max(1, n - 1) / max(n, 1) if end is None else end
    if start == end or not all(0 <= level <= 1 for level in (s, v, start, end)):
        raise RError("'start' and 'end' must be distinct and in [0, 1].", "So must 's' and 'v'.")
    return _sequence(palettes.rainbow(_count(n), s, v, start, end), alpha, rev)


@builtin("heat.colors")
def heat_colors(n: int, alpha: Doubles | None = None, rev: bool = False) -> Character:
    """Red through yellow towards white.

    > heat.colors(4)
    """
    return _sequence(palettes.heat(_count(n)), alpha, rev)


@builtin("terrain.colors")
def terrain_colors(n: int, alpha: Doubles | None = None, rev: bool = False) -> Character:
    """Green through yellow and brown to white.

    > terrain.colors(4)
    """
    return _sequence(palettes.terrain(_count(n)), alpha, rev)


@builtin("topo.colors")
def topo_colors(n: int, alpha: Doubles | None = None, rev: bool = False) -> Character:
    """Blues, greens and yellows.

    > topo.colors(4)
    """
    return _sequence(palettes.topography(_count(n)), alpha, rev)


@builtin("cm.colors")
def cm_colors(n: int, alpha: Doubles | None = None, rev: bool = False) -> Character:
    """Cyan through white to magenta.

    > cm.colors(5)
    """
    return _sequence(palettes.cyan_magenta(_count(n)), alpha, rev)


@builtin("gray.colors")
@builtin("grey.colors")
def gray_colors(
    n: int,
    start: float = 0.3,
    end: float = 0.9,
    gamma: float = 2.2,
    alpha: Doubles | None = None,
    rev: bool = False,
) -> Character:
    """Greys in equal steps of brightness.

    > gray.colors(3)
    """
    if not (0 <= start <= 1 and 0 <= end <= 1 and gamma > 0):
        raise RError("invalid gray level, must be in [0,1].")
    return _sequence(palettes.greys(_count(n), start, end, gamma), alpha, rev)


@builtin("hcl.colors")
def hcl_colors(
    n: int,
    palette: str = "viridis",
    alpha: Doubles | None = None,
    rev: bool = False,
    fixup: Unsupported = None,
) -> Character:
    """One of the palettes that `hcl.pals()` lists.

    Apart from "viridis" and "YlOrRd" they are blended from samples, and may be a shade off R's.

    > hcl.colors(4)
    """
    name = _palette_named(palette, _samples()["hcl"])
    if name.lower() in palettes.HCL_PALETTES:
        return _sequence(palettes.sequential(_count(n), name.lower()), alpha, rev)
    # The samples of a palette that goes right round the hues end where they began.
    stops = pack(_samples()["hcl"][name].split())
    levels = palettes.blend(stops, np.linspace(0, 1, _count(n), endpoint=stops[0] != stops[-1]))
    return _sequence(from_channels(*levels.T / 255), alpha, rev)


@cache
def _samples() -> dict[str, dict[str, str]]:
    return dict(json.loads(files("rlite.graphics").joinpath("palettes.json").read_bytes()))


def _palette_named(given: str, names: Collection[str]) -> str:
    """Case, spaces and punctuation do not count, and the start of a name is enough."""

    def plain(name: str) -> str:
        return "".join(filter(str.isalnum, name.lower()))

    starting = [name for name in names if plain(name).startswith(plain(given))]
    found = [name for name in starting if plain(name) == plain(given)] or starting
    if len(found) != 1:
        raise RError(
            "'palette' does not correspond to any given palette", did_you_mean(given, names)
        )
    return found[0]


@builtin("hcl.pals")
@builtin("palette.pals")
def palette_names(ctx: Context) -> list[str]:
    """The names that `hcl.colors` takes, or those that `palette.colors` takes.

    > head(hcl.pals())
    """
    return list(_samples()["hcl" if ctx.generic == "hcl.pals" else "fixed"])


@builtin("palette.colors")
def palette_colors(
    n: int | None = None,
    palette: str = "Okabe-Ito",
    alpha: Doubles | None = None,
    recycle: bool = False,
) -> Character:
    """The first colours of a fixed set, by default one that colour-blind readers can tell apart.

    > palette.colors(3)
    """
    colours = pack(_samples()["fixed"][_palette_named(palette, _samples()["fixed"])].split())
    count = len(colours) if n is None else _count(n)
    if count > len(colours) and not recycle:
        warn(f"'n' set to {len(colours)}, the maximum available for {palette} palette")
        count = len(colours)
    return colour_texts(np.resize(colours, count), alpha)


@builtin("colorRampPalette")
def color_ramp_palette(
    ctx: Context,
    colors: Value,
    bias: float = 1,
    space: Literal["rgb"] = "rgb",
    interpolate: Literal["linear"] = "linear",
    alpha: bool = False,
) -> Value:
    """A function of `n` that gives so many colours in equal steps through `colors`.

    > colorRampPalette(c("white", "navy"))(3)
    """
    stops = colours_of(ctx, colors)
    if not len(stops) or not bias > 0:
        raise RError("'colors' must have a colour, and 'bias' must be positive")

    def ramp(n: int) -> list[str]:
        levels = palettes.blend(stops, np.linspace(0, 1, _count(n)), bias)
        return hex_codes(from_channels(*np.trunc(levels.T) / 255), opacity=alpha)

    return as_builtin(ramp)
