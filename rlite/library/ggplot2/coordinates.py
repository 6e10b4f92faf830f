"""Coordinate systems."""

from __future__ import annotations

from typing import Literal

from rlite.errors import RError
from rlite.graphics.grammar.coordinates import Coordinates, Polar
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.ggplot2.parts import as_part
from rlite.library.ggplot2.scales import two_numbers
from rlite.library.scales.transforms import transform_of
from rlite.values import NULL, Logical, Value

_SIDES = ("top", "right", "bottom", "left")
_EVERY_SIDE = Logical.of(True)


def _expanded_sides(expand: Logical) -> list[bool]:
    """Flags without names are recycled round the panel. A side that is not named expands."""
    flags, names = expand.is_true().tolist(), expand.name_list()
    if not 1 <= len(flags) <= 4 or expand.has_na() or (any(names) and set(names) - {*_SIDES}):
        raise RError(
            "`expand` must be TRUE or FALSE, for all sides or for each.",
            f"The sides are {', '.join(_SIDES)}.",
        )
    if any(names):
        return [flags[names.index(side)] if side in names else True for side in _SIDES]
    return [flags[at % len(flags)] for at in range(len(_SIDES))]


def _coordinates(xlim: Value | None, ylim: Value | None, expand: Logical, clip: str) -> Coordinates:
    x, y = (
        None if ends is None else two_numbers(name, ends)
        for name, ends in (("xlim", xlim), ("ylim", ylim))
    )
    return Coordinates(x, y, _expanded_sides(expand), clip == "on")


@builtin("coord_cartesian")
@builtin("coord_flip")
def coord_cartesian(
    ctx: Context,
    xlim: Value | None = None,
    ylim: Value | None = None,
    expand: Logical = _EVERY_SIDE,
    clip: Literal["on", "off"] = "on",
) -> Value:
    """Zoom in without dropping any data. `coord_flip` also turns x up the page.

    `expand` may name the sides that leave no room beyond the data, as in `c(top = FALSE)`.

    > ggplot(mpg, aes(class, hwy)) + geom_boxplot() + coord_flip(ylim = c(15, 35))
    """
    flipped = ctx.generic == "coord_flip"
    return as_part(_coordinates(xlim, ylim, expand, clip)._replace(flipped=flipped), "Coord")


@builtin("coord_fixed")
@builtin("coord_equal")
def coord_fixed(
    ratio: float = 1,
    xlim: Value | None = None,
    ylim: Value | None = None,
    expand: Logical = _EVERY_SIDE,
    clip: Literal["on", "off"] = "on",
) -> Value:
    """Make a unit of y `ratio` times as long as a unit of x.

    > ggplot(mpg, aes(cty, hwy)) + geom_point() + coord_fixed()
    """
    if not 0 < ratio < float("inf"):
        raise RError("`ratio` must be a positive number.")
    return as_part(_coordinates(xlim, ylim, expand, clip)._replace(ratio=ratio), "Coord")


@builtin("coord_trans")
@builtin("coord_transform")
def coord_transform(
    x: Value = NULL,
    y: Value = NULL,
    xlim: Value | None = None,
    ylim: Value | None = None,
    *,
    expand: Logical = _EVERY_SIDE,
    clip: Literal["on", "off"] = "on",
) -> Value:
    """Transform the axes after the statistics are computed, so that a fitted line bends.

    > ggplot(cars, aes(speed, dist)) + geom_point() + coord_transform(y = "log10")
    """
    bends = transform_of(x), transform_of(y)
    return as_part(_coordinates(xlim, ylim, expand, clip)._replace(bends=bends), "Coord")


@builtin("coord_polar")
def coord_polar(
    theta: Literal["x", "y"] = "x",
    start: float = 0,
    direction: int = 1,
    clip: Literal["on", "off"] = "on",
) -> Value:
    """Bend the axis `theta` into a circle, clockwise from `start` radians after noon.

    > ggplot(mpg, aes("", fill = drv)) + geom_bar(width = 1) + coord_polar("y")
    """
    if direction not in (1, -1):
        raise RError("`direction` must be 1 or -1.")
    polar = Polar(start, direction)
    return as_part(Coordinates(clip=clip == "on", flipped=theta == "y", polar=polar), "Coord")
