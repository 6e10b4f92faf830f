"""Lengths and arrowheads."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.graphics.grammar.pen import Arrow, Length
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Doubles, Strings
from rlite.numerics.arrays import Floats
from rlite.values import Character, Double, Value
from rlite.values.attributes import describe
from rlite.values.records import Record

_POINTS_IN = {
    **dict.fromkeys(["pt", "points", "point", "bigpts"], 1.0),
    **dict.fromkeys(["in", "inch", "inches"], 72.0),
    **dict.fromkeys(["cm", "centimetres", "centimeters"], 72 / 2.54),
    **dict.fromkeys(["lines", "line"], 14.4),
    "mm": 72 / 25.4,
    "char": 12.0,
}


@builtin("unit")
def unit(x: Doubles, units: Strings) -> Value:
    """Lengths in "pt", "mm", "cm", "in" or "lines", or in "npc" as shares of a panel.

    > gap <- unit(2, "mm")
    """
    if not len(x) or not units or not np.isfinite(x).all():
        raise RError("'x' and 'units' must have length > 0", "Each length is a finite number.")
    if unknown := [name for name in units if name not in (*_POINTS_IN, "npc")]:
        raise RError(
            f"rlite lacks the unit '{unknown[0]}'", "It has pt, mm, cm, in, lines and npc."
        )
    return Double(x).with_attr("unit", Character.of(units)).with_class("unit")


def points_of(length: Value) -> Floats:
    units = length.attrs.get("unit")
    if not isinstance(length, Double) or not isinstance(units, Character):
        raise RError(f"A length must be a <unit>, not {describe(length)}.", 'Write unit(2, "mm").')
    if not set(units.strings()) <= _POINTS_IN.keys():
        raise RError("rlite needs a fixed length here", 'Give it in "pt", "mm", "cm" or "lines".')
    points = np.array([_POINTS_IN[name] for name in units.strings()])
    return np.asarray(length.data * np.resize(points, len(length)))


def length_of(value: Value) -> Length:
    """One length, which may be a share of a panel."""
    units = value.attrs.get("unit")
    if isinstance(value, Double) and isinstance(units, Character) and units.strings()[0] == "npc":
        return Length(share=float(value.data[0]))
    return Length(float(points_of(value)[0]))


@builtin("arrow")
def arrow(
    angle: float = 30,
    length: Value | None = None,
    ends: Literal["last", "first", "both"] = "last",
    type: Literal["open", "closed"] = "open",
) -> Value:
    """The head of an arrow, for the `arrow` argument of a line or segment.

    > head <- arrow(length = unit(2, "mm"), type = "closed")
    """
    size = Length(18.0) if length is None else length_of(length)
    return Record(
        Arrow(angle, size, ends != "last", ends != "first", type == "closed"), {}, "arrow"
    )
