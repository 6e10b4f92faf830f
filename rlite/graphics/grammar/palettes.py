"""Palettes: the colours, shapes and sizes for `n` categories, or for fractions of a range."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from typing import TypeAlias

import numpy as np

from rlite.errors import RError, did_you_mean, warn
from rlite.graphics.colours import Colours, Packed, channels, from_channels, pack
from rlite.graphics.grammar.table import Column
from rlite.graphics.palettes import from_hcl, from_lab, to_lab
from rlite.numerics.arrays import Floats

# It may have fewer than `n` values.
DiscretePalette: TypeAlias = Callable[[int], Column]
ContinuousPalette: TypeAlias = Callable[[Floats], Column]

_SHAPES = (16, 17, 15, 3, 7, 8)
_HOLLOW_SHAPES = (1, 2, 0, 3, 7, 8)
_LINE_TYPES = (
    *("solid", "22", "42", "44", "13", "1343", "73", "2262"),
    *("12223242", "F282", "F4448444", "224282F2", "F1"),
)
_VIRIDIS_OPTIONS = {
    "A": "magma",
    "B": "inferno",
    "C": "plasma",
    "D": "viridis",
    "E": "cividis",
    "H": "turbo",
}
_SHADES = 1024


def hues(
    n: int, span: tuple[float, float] = (15, 375), chroma: float = 100, luminance: float = 65
) -> Packed:
    """Hues evenly spaced round the colour wheel."""
    start, stop = span
    return from_hcl(np.linspace(start, stop, n, (stop - start) % 360 >= 1), chroma, luminance)


def shapes(n: int, solid: bool = True) -> Column:
    if n > len(_SHAPES):
        warn(
            "The shape palette can deal with a maximum of 6 discrete values because more than 6 "
            "becomes difficult to discriminate",
            f"There are {n}. Choose shapes with scale_shape_manual().",
        )
    return np.array((_SHAPES if solid else _HOLLOW_SHAPES)[:n])


def line_types(n: int) -> Column:
    return np.array(_LINE_TYPES[:n], dtype=object)


def magnitudes(aesthetic: str, ends: Sequence[float] | None = None) -> ContinuousPalette:
    """Sizes, widths or opacities. The sizes of points grow with the square root."""
    low, high = ends or ((0.1, 1) if aesthetic == "alpha" else (1, 6))
    return lambda at: low + (high - low) * (np.sqrt(at) if aesthetic == "size" else at)


def steps(aesthetic: str, ends: Sequence[float] | None = None) -> DiscretePalette:
    """The same for categories. The areas of points are evenly spaced."""
    low, high = ends or ((0.1, 1) if aesthetic == "alpha" else (2, 6))
    power = 2 if aesthetic == "size" else 1
    return lambda n: np.linspace(low**power, high**power, n) ** (1 / power)


def gradient(colours: Colours, places: Floats | None = None) -> ContinuousPalette:
    """Colours blended in CIE Lab, so that equal steps look equal."""
    stops = np.column_stack([to_lab(colours), channels(colours)[:, 3]])
    knots = np.linspace(0, 1, len(stops)) if places is None else places

    def blended(at: Floats) -> Column:
        if len(at) > 4 * _SHADES:
            return blended(np.linspace(0, 1, _SHADES + 1))[np.rint(at * _SHADES).astype(np.intp)]
        mixed = np.column_stack([np.interp(at, knots, channel) for channel in stops.T])
        return from_lab(mixed[:, :3], mixed[:, 3])

    return blended


def viridis(n: int, option: str = "D", begin: float = 0, end: float = 1) -> Packed:
    """The colour maps of van der Walt and Smith, and their kin, as matplotlib has them."""
    from matplotlib import colormaps

    name = _VIRIDIS_OPTIONS.get(option, option)
    if name not in _VIRIDIS_OPTIONS.values():
        choices = ", ".join(_VIRIDIS_OPTIONS.values())
        raise RError(f"rlite lacks the viridis option '{option}'", f"It has {choices}.")
    shades = from_channels(*colormaps[name](np.arange(256)).T)
    return gradient(shades)(np.linspace(begin, end, n))


@cache
def brewer_schemes() -> dict[str, dict[str, list[str]]]:
    """Cynthia Brewer's schemes by type and name: for each size from 3 up, a string of colours."""
    return dict(json.loads(files(__package__).joinpath("brewer.json").read_text("ascii")))


def brewer(name: str) -> Callable[[int], Packed]:
    schemes = {key: sizes for kind in brewer_schemes().values() for key, sizes in kind.items()}
    if name not in schemes:
        warn(f'Unknown palette: "{name}"', did_you_mean(name, schemes))
    sizes = schemes.get(name, schemes["Greens"])

    def colours(n: int) -> Packed:
        if n > len(sizes) + 2:
            warn(f"n too large, allowed maximum for palette {name} is {len(sizes) + 2}")
        return pack([f"#{code}" for code in sizes[min(max(n - 3, 0), len(sizes) - 1)].split()[:n]])

    return colours
