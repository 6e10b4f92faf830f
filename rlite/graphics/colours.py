"""Colours: R's names and hex codes, and the integers 0xRRGGBBAA in which arrays hold them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rlite.errors import RError, did_you_mean
from rlite.numerics.arrays import Floats

Packed: TypeAlias = NDArray[np.uint32]
# None is transparent.
Colour: TypeAlias = str | int | None
Colours: TypeAlias = Colour | Sequence[Colour] | Packed

TRANSPARENT = 0xFFFFFF00
DEFAULT_PALETTE = (
    "black", "#DF536B", "#61D04F", "#2297E6", "#28E2E5", "#CD0BBC", "#F5C710", "gray62",
)  # fmt: skip
_SHIFTS = np.array([24, 16, 8, 0], dtype=np.uint32)
_HEX_CODE = re.compile(r"#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})")


@cache
def named_colours() -> dict[str, int]:
    """The colour names of the X Window System, in the order of R's `colors()`."""
    rows = files(__package__).joinpath("colours.csv").read_text("ascii").split()[1:]
    return {name: int(code[1:] + "FF", 16) for name, code in (row.split(",") for row in rows)}


def parse(colour: Colour) -> int:
    """One colour as 0xRRGGBBAA."""
    if colour is None or colour in ("transparent", "NA"):
        return TRANSPARENT
    if not isinstance(colour, str):
        return colour
    if colour.startswith("#"):
        return _parse_hex(colour)
    code = named_colours().get(colour.replace(" ", "").lower())
    if code is None:
        hint = did_you_mean(colour, named_colours()) or (
            "colors() lists the names. To colour by group, pass a factor: col = factor(group)."
        )
        raise RError(f"invalid color name '{colour}'", hint)
    return code


def _parse_hex(colour: str) -> int:
    if not _HEX_CODE.fullmatch(colour):
        raise RError("invalid RGB specification", f"'{colour}' is not #RRGGBB or #RRGGBBAA.")
    digits = colour[1:] if len(colour) > 5 else "".join(2 * digit for digit in colour[1:])
    return int(digits.ljust(8, "F"), 16)


def pack(colours: Colours) -> Packed:
    """Any colours as an array. Each distinct name is looked up once."""
    if isinstance(colours, np.ndarray) and colours.dtype == np.uint32:
        return colours
    if colours is None or isinstance(colours, str | int):
        return np.array([parse(colours)], dtype=np.uint32)
    codes = {colour: parse(colour) for colour in dict.fromkeys(colours)}
    return np.fromiter(map(codes.__getitem__, colours), np.uint32, len(colours))


def channels(colours: Colours) -> Floats:
    """One row a colour: red, green, blue and opacity, from 0 to 1."""
    return np.asarray(((pack(colours)[:, None] >> _SHIFTS) & 0xFF) / 255)


def from_channels(
    red: ArrayLike, green: ArrayLike, blue: ArrayLike, opacity: ArrayLike = 1.0
) -> Packed:
    """The inverse of `channels`."""
    table = np.column_stack(np.broadcast_arrays(*map(np.atleast_1d, (red, green, blue, opacity))))
    levels = (255 * np.clip(table, 0, 1) + 0.5).astype(np.uint32)
    return np.asarray(np.bitwise_or.reduce(levels << _SHIFTS, axis=1), dtype=np.uint32)


def with_opacity(colours: Colours, opacity: ArrayLike) -> Packed:
    """The colours with their opacity multiplied, by one number or by one for each."""
    red, green, blue, own = channels(colours).T
    return from_channels(red, green, blue, own * np.asarray(opacity))


def hex_codes(colours: Colours, opacity: bool = False) -> list[str]:
    """The colours as #RRGGBB, or as #RRGGBBAA."""
    return [f"#{code:08X}"[: 9 if opacity else 7] for code in pack(colours).tolist()]


def colour_name(code: int) -> str:
    """The name of a colour if it has one, and otherwise its hex code."""
    if code & 0xFF == 0:
        return "transparent"
    name = next((name for name, named in named_colours().items() if named == code), None)
    return name or hex_codes(code, opacity=code & 0xFF != 0xFF)[0]
