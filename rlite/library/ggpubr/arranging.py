"""Plots in a grid, with labels in their corners."""

from __future__ import annotations

from string import ascii_lowercase, ascii_uppercase
from typing import Literal

from rlite.errors import RError
from rlite.graphics.grammar.figure import Caption
from rlite.graphics.grammar.themes import Margin, TextStyle, Theme
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles, Strings
from rlite.library.ggplot2.compositions import Composition, Grid, shares_of
from rlite.library.ggplot2.parts import as_part
from rlite.library.ggplot2.plots import added_to_all, as_plot
from rlite.values import NULL, List, Value

_LABEL = TextStyle(14, face=2, hjust=0, vjust=1, margin=Margin(5, 0, 0, 5))
_LETTERS = {"AUTO": ascii_uppercase, "auto": ascii_lowercase}


@builtin("ggarrange")
def ggarrange(
    ctx: Context,
    dots: Dots = NO_DOTS,
    plotlist: List | None = None,
    ncol: int | None = None,
    nrow: int | None = None,
    labels: Strings | None = None,
    align: Literal["none", "h", "v", "hv"] = "none",
    widths: Doubles | None = None,
    heights: Doubles | None = None,
    legend: Literal["top", "bottom", "left", "right", "none"] | None = None,
    common_legend: bool = False,
) -> Value:
    """Plots in a grid, with `NULL` for a gap. `labels` may be "AUTO" or "auto" for letters.

    Any `align` lines the panels up both ways. A `common.legend` is the first plot's.

    > p <- qplot(speed, dist, data = cars)
    > ggarrange(p, p, labels = "AUTO")
    """
    parts = [*dots.values, *(plotlist.items if plotlist else ())]
    if not parts or not all(part is NULL or part.inherits("gg") for part in parts):
        raise RError("Can only arrange <ggplot> objects.")
    texts = _LETTERS.get(labels[0], labels) if labels else ()
    grid = Grid(
        nrow,
        ncol,
        True,
        shares_of("widths", widths),
        shares_of("heights", heights),
        corners=[Caption(_LABEL, text, "top") for text in texts],
        shared_legends=slice(1) if common_legend else None,
        aligned=align != "none",
    )
    whole, side = as_plot(ctx, Composition(parts, grid)), legend or "top" * common_legend
    return added_to_all(ctx, whole, as_part(Theme({"legend.position": side}))) if side else whole
