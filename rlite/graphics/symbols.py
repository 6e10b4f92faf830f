"""The shapes of R's plotting symbols and the patterns of its line types."""

from __future__ import annotations

import math
import re
from typing import Literal, NamedTuple, TypeAlias

from rlite.errors import RError, did_you_mean

NO_SYMBOL = -1
DOT = ord(".")
# The diameter of the circle, as a fraction of the font size.
SYMBOL_SIZE = 0.45

# Lengths of dashes and gaps in turn, in line widths. The position in the table is R's number.
LINE_TYPES = {
    "blank": "",
    "solid": "",
    "dashed": "44",
    "dotted": "13",
    "dotdash": "1343",
    "longdash": "73",
    "twodash": "2262",
}


def dashes(line_type: str) -> tuple[int, ...]:
    """The lengths of a line type's dashes and gaps; none for a solid line."""
    if line_type not in LINE_TYPES and not re.fullmatch(r"([1-9A-Fa-f]{2}){1,4}", line_type):
        raise RError(
            "invalid line type: must be length 2, 4, 6 or 8 which are non-zero",
            did_you_mean(line_type, LINE_TYPES) or f"The names are {', '.join(LINE_TYPES)}.",
        )
    return tuple(int(digit, 16) for digit in LINE_TYPES.get(line_type, line_type))


# A line through corners, which is closed if it has more than two; or the radius of a circle.
Outline: TypeAlias = tuple[tuple[float, float], ...] | float


class Shape(NamedTuple):
    """A symbol whose circle has radius 1, and how it is painted."""

    outlines: tuple[Outline, ...]
    paint: Literal["outline", "solid", "solid with outline", "filled"] = "outline"


def _square(r: float) -> Outline:
    return (-r, -r), (r, -r), (r, r), (-r, r)


def _diamond(r: float) -> Outline:
    return (-r, 0), (0, -r), (r, 0), (0, r)


def _triangle(apex: float, base: float) -> Outline:
    half_side = _APEX * math.sqrt(3) / 2
    return (0, apex), (-half_side, base), (half_side, base)


def _plus(r: float) -> tuple[Outline, ...]:
    return ((-r, 0), (r, 0)), ((0, -r), (0, r))


_ROOT_2 = math.sqrt(2)
# The triangles, and the filled square and diamond, have the area of the circle.
_APEX = math.sqrt(4 * math.pi / (3 * math.sqrt(3)))
_UP, _DOWN = _triangle(_APEX, -_APEX / 2), _triangle(-_APEX, _APEX / 2)
_CROSS = ((-1, -1), (1, 1)), ((-1, 1), (1, -1))

SHAPES = {
    0: Shape((_square(1),)),
    1: Shape((1.0,)),
    2: Shape((_UP,)),
    3: Shape(_plus(_ROOT_2)),
    4: Shape(_CROSS),
    5: Shape((_diamond(_ROOT_2),)),
    6: Shape((_DOWN,)),
    7: Shape((_square(1), *_CROSS)),
    8: Shape((*_CROSS, *_plus(_ROOT_2))),
    9: Shape((_diamond(_ROOT_2), *_plus(_ROOT_2))),
    10: Shape((1.0, *_plus(1))),
    11: Shape((_triangle(_APEX, -0.75 * _APEX), _triangle(-_APEX, 0.75 * _APEX))),
    12: Shape((_square(1), *_plus(1))),
    13: Shape((1.0, *_CROSS)),
    14: Shape((_square(1), ((0, 1), (-1, -1), (1, -1)))),
    15: Shape((_square(1),), "solid"),
    16: Shape((1.0,), "solid"),
    17: Shape((_UP,), "solid"),
    18: Shape((_diamond(1),), "solid"),
    19: Shape((1.0,), "solid with outline"),
    20: Shape((2 / 3,), "solid with outline"),
    21: Shape((1.0,), "filled"),
    22: Shape((_square(math.sqrt(math.pi / 4)),), "filled"),
    23: Shape((_diamond(math.sqrt(math.pi / 2)),), "filled"),
    24: Shape((_UP,), "filled"),
    25: Shape((_DOWN,), "filled"),
    DOT: Shape((_square(0.185),), "solid"),
}
