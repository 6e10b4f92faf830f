"""Colour spaces, and the sequences of colours that are built in them."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from rlite.graphics.colours import Colours, Packed, channels, from_channels
from rlite.numerics.arrays import Floats

# The D65 white point in CIE u'v', and the matrix from CIE XYZ to linear sRGB.
_WHITE_U, _WHITE_V = 0.1978398, 0.4683363
_WHITE_XYZ = np.array([[0.95047], [1.0], [1.08883]])
_XYZ_TO_RGB = np.array(
    [
        [3.240479, -1.537150, -0.498535],
        [-0.969256, 1.875992, 0.041556],
        [0.055648, -0.204043, 1.057311],
    ]
)


def from_hsv(hue: ArrayLike, saturation: ArrayLike, value: ArrayLike) -> Packed:
    """Colours by hue, saturation and value, each from 0 to 1."""
    # The fraction is kept apart, since its last bit decides how a half-way channel rounds.
    within, sextant = np.modf(6 * np.asarray(hue))
    sectors = (np.array([[5], [3], [1]]) + sextant) % 6
    fading = np.select([sectors == 0, sectors < 3, sectors == 3], [within, 1, 1 - within])
    return from_channels(*np.asarray(value) * (1 - np.asarray(saturation) * fading))


def from_hcl(hue: ArrayLike, chroma: ArrayLike, luminance: ArrayLike) -> Packed:
    """Colours in polar CIE-LUV, with the hue in degrees, moved to the nearest that sRGB has."""
    angle, chroma, light = np.broadcast_arrays(np.radians(np.atleast_1d(hue)), chroma, luminance)
    light = np.maximum(light, 1e-10)
    y = np.where(light > 7.999592, ((light + 16) / 116) ** 3, light / 903.3)
    u = chroma * np.cos(angle) / (13 * light) + _WHITE_U
    v = chroma * np.sin(angle) / (13 * light) + _WHITE_V
    x = 9 * y * u / (4 * v)
    return _from_xyz(np.array([x, y, -x / 3 - 5 * y + 3 * y / v]))


def _from_xyz(xyz: Floats, opacity: ArrayLike = 1.0) -> Packed:
    linear = np.maximum(_XYZ_TO_RGB @ xyz, 0)
    red, green, blue = np.where(
        linear > 0.00304, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear
    )
    return from_channels(red, green, blue, opacity)


def _to_xyz(colours: Colours) -> Floats:
    rgb = channels(colours)[:, :3].T
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    return np.asarray(np.linalg.solve(_XYZ_TO_RGB, linear), dtype=np.float64)


def hues_of(colours: Colours) -> Floats:
    """The angles, in degrees, that `from_hcl` takes."""
    x, y, z = _to_xyz(colours)
    total = x + 15 * y + 3 * z
    return np.asarray(np.degrees(np.arctan2(9 * y - _WHITE_V * total, 4 * x - _WHITE_U * total)))


def to_lab(colours: Colours) -> Floats:
    """One row a colour: its lightness and two opponent coordinates in CIE Lab."""
    xyz = _to_xyz(colours) / _WHITE_XYZ
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def from_lab(lab: Floats, opacity: ArrayLike = 1.0) -> Packed:
    """The inverse of `to_lab`."""
    y = (lab[:, 0] + 16) / 116
    roots = np.array([y + lab[:, 1] / 500, y, y - lab[:, 2] / 200])
    xyz = np.where(roots**3 > 0.008856, roots**3, (roots - 16 / 116) / 7.787)
    return _from_xyz(xyz * _WHITE_XYZ, opacity)


def rainbow(n: int, saturation: float, value: float, start: float, end: float) -> Packed:
    return from_hsv(np.linspace(start, end + (start > end), n) % 1, saturation, value)


def heat(n: int) -> Packed:
    """Red through yellow towards white."""
    pale = n // 4
    fading = 1 - (np.arange(pale) + 0.5) / max(pale, 1)
    return np.append(rainbow(n - pale, 1, 1, 0, 1 / 6), from_hsv(1 / 6, fading, 1))


def terrain(n: int) -> Packed:
    """Green through yellow and brown to white."""
    low = np.linspace([4 / 12, 1, 0.65], [2 / 12, 1, 0.9], n // 2)
    high = np.linspace([2 / 12, 1, 0.9], [0, 0, 0.95], n - n // 2 + 1)[1:]
    return from_hsv(*np.vstack([low, high]).T)


def topography(n: int) -> Packed:
    """Blues, greens and then yellows."""
    third = n // 3
    sea = np.linspace([43 / 60, 1, 1], [31 / 60, 1, 1], n - 2 * third)
    land = np.linspace([23 / 60, 1, 1], [11 / 60, 1, 1], third)
    return from_hsv(*np.vstack([sea, land, np.linspace([10 / 60, 1, 1], [0.1, 0.3, 1], third)]).T)


def cyan_magenta(n: int) -> Packed:
    half = n // 2
    strength = np.linspace(0.5, 0 if n % 2 else 0.5 / max(half, 1), half + n % 2)
    return np.append(from_hsv(6 / 12, strength, 1), from_hsv(10 / 12, strength[:half][::-1], 1))


def greys(n: int, start: float = 0.3, end: float = 0.9, gamma: float = 2.2) -> Packed:
    """Greys in equal steps of brightness."""
    level = np.linspace(start**gamma, end**gamma, n) ** (1 / gamma)
    return from_channels(level, level, level)


# For each sequential palette: its hues, chromas (start, peak, end), luminances, and the powers of
# the chroma and luminance paths (Zeileis and others, 2020).
HCL_PALETTES = {
    "viridis": ((300, 75), (40, None, 95), (15, 90), (1.0, 1.1)),
    "ylorrd": ((5, 85), (75, 180, 40), (25, 99), (1.6, 1.3)),
}


def sequential(n: int, name: str) -> Packed:
    """One of the `HCL_PALETTES`, from dark to light."""
    hues, (first, peak, last), luminances, powers = HCL_PALETTES[name]
    along = np.linspace(1, 0, n)
    knots, chromas = [0.0, 1.0], [last, first]
    if peak is not None:
        knots.insert(1, 1 / (1 + abs(peak - first) / abs(peak - last)))
        chromas.insert(1, peak)
    return from_hcl(
        np.interp(along, [0, 1], hues[::-1]),
        np.interp(along ** powers[0], knots, chromas),
        np.interp(along ** powers[1], [0, 1], luminances[::-1]),
    )


def blend(stops: Packed, at: Floats, bias: float = 1.0) -> Floats:
    """Red, green, blue and opacity, from 0 to 255, at fractions of the way through colours."""
    knots = np.linspace(0, 1, len(stops)) ** bias
    return np.column_stack([255 * np.interp(at, knots, each) for each in channels(stops).T])
