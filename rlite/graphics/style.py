"""The graphical parameters that one drawing call may override, under R's names (see `?par`)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rlite.graphics.colours import TRANSPARENT, Packed
from rlite.graphics.display import THIN, LineEnd, LineJoin
from rlite.graphics.fonts import Family
from rlite.graphics.ticks import TickRule
from rlite.numerics.arrays import Floats, Indices

BLACK = 0x000000FF


class Style(NamedTuple):
    """How things are drawn. The arrays and tuples are recycled over the things."""

    col: Packed = np.array([BLACK], dtype=np.uint32)
    bg: Packed = np.array([TRANSPARENT], dtype=np.uint32)
    pch: Indices = np.array([1])
    # Multiplies the layout's own `cex`.
    cex: Floats = np.array([1.0])
    lwd: Floats = np.array([1.0])
    lty: tuple[str, ...] = ("solid",)
    font: tuple[int, ...] = (1,)
    fg: int = BLACK
    lend: LineEnd = "round"
    ljoin: LineJoin = "round"
    family: Family = "sans"
    lheight: float = 1.0
    adj: float = 0.5
    srt: float = 0.0
    # Clip to the plot (False), to the figure (True) or to the page (None).
    xpd: bool | None = False

    ann: bool = True
    bty: str = "o"
    las: int = 0
    mgp: tuple[float, ...] = (3.0, 1.0, 0.0)
    lab: tuple[int, ...] = (5, 5, 7)
    tcl: float = -0.5
    tck: float = float("nan")
    xaxs: str = "r"
    yaxs: str = "r"
    xaxt: str = "s"
    yaxt: str = "s"
    xaxp: TickRule | None = None
    yaxp: TickRule | None = None

    cex_axis: float = 1.0
    cex_lab: float = 1.0
    cex_main: float = 1.2
    cex_sub: float = 1.0
    col_axis: int = BLACK
    col_lab: int = BLACK
    col_main: int = BLACK
    col_sub: int = BLACK
    font_axis: int = 1
    font_lab: int = 1
    font_main: int = 2
    font_sub: int = 1

    @property
    def widths(self) -> Floats:
        """`lwd` in points."""
        return self.lwd * THIN

    def but(self, **changes: Any) -> Style:
        """A copy with changes, in which one value may stand for an array or tuple of one."""
        for name, value in changes.items():
            own = getattr(self, name)
            if isinstance(own, np.ndarray):
                changes[name] = np.asarray(value, dtype=own.dtype).reshape(-1)
            elif name in ("lty", "font") and not isinstance(value, tuple):
                changes[name] = (value,)
        return self._replace(**changes)

    def series(self, index: int) -> Style:
        """The style of one of several lines or groups."""
        return self.reordered([index])

    def reordered(self, indices: Sequence[int] | Indices) -> Style:
        """The styles of some of the things, in a new order."""
        at = np.asarray(indices)
        return self._replace(
            col=self.col[at % len(self.col)],
            bg=self.bg[at % len(self.bg)],
            pch=self.pch[at % len(self.pch)],
            cex=self.cex[at % len(self.cex)],
            lwd=self.lwd[at % len(self.lwd)],
            lty=tuple(self.lty[index % len(self.lty)] for index in indices),
            font=tuple(self.font[index % len(self.font)] for index in indices),
        )
