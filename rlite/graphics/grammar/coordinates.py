"""Coordinate systems: how the two axes of the data lie in a panel."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlite.graphics.display import Panel, Rect, Scale
from rlite.graphics.grammar.pen import Projection
from rlite.graphics.grammar.scales import USUAL_ROOM, Room, Ticks, TrainedScale
from rlite.graphics.grammar.transforms import TRANSFORMS, Transform
from rlite.numerics.arrays import Floats

_STRAIGHT = TRANSFORMS["identity"]
_ROOM_AROUND = Room((0, 0, 0, 0), (0, 0.5, 0, 0.5))
# A polar panel measures in radii of the data.
_POLAR_SCALE = Scale(-1.25, 1.25)


class Polar(NamedTuple):
    """The angle from noon at which the horizontal axis starts, and 1 if it runs clockwise."""

    start: float = 0.0
    direction: int = 1

    def places(self, turns: Floats, radii: Floats | float) -> tuple[Floats, Floats]:
        angles = self.direction * (self.start + 2 * np.pi * turns)
        return radii * np.sin(angles), radii * np.cos(angles)


class Coordinates(NamedTuple):
    """Limits here zoom in, where those of a scale drop the data outside them."""

    xlim: Sequence[float] | None = None
    ylim: Sequence[float] | None = None
    # Whether there is room beyond the data at the top, right, bottom and left of the panel.
    expand: Sequence[bool] = (True,) * 4
    clip: bool = True
    flipped: bool = False
    # The length of a unit of y, in units of x.
    ratio: float | None = None
    # What x and y go through after their statistics, so that straight lines bend.
    bends: tuple[Transform, Transform] = (_STRAIGHT, _STRAIGHT)
    polar: Polar | None = None

    def ticks(self, scale: TrainedScale) -> Ticks:
        is_y, (top, right, bottom, left) = scale.spec.aesthetic == "y", self.expand
        sides = (left, right) if is_y == self.flipped else (bottom, top)
        room = USUAL_ROOM._replace(sides=sides) if any(sides) else None
        if self.polar:
            room = _ROOM_AROUND if is_y == self.flipped else None
        return scale.ticks(self.ylim if is_y else self.xlim, room, self.bends[is_y])

    def frame(self, rect: Rect, across: Scale, up: Scale) -> tuple[Panel, Projection | None]:
        """A panel for these ranges of the data, and the way into it if that is not straight."""
        if polar := self.polar:
            return Panel(rect, _POLAR_SCALE, _POLAR_SCALE), Projection(
                across, up, lambda x, y: polar.places(across.fraction(x), up.fraction(y).clip(0))
            )
        if self.bends == (_STRAIGHT, _STRAIGHT):
            return Panel(rect, across, up), None
        first, second = (bend.forward for bend in self.bends)
        scales = Scale(*first(np.array(across[:2]))), Scale(*second(np.array(up[:2])))
        return Panel(rect, *scales), Projection(across, up, lambda x, y: (first(x), second(y)))
