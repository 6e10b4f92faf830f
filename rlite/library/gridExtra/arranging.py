"""Plots in a grid."""

from __future__ import annotations

import math

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles, Numeric
from rlite.library.ggplot2.compositions import Composition, Grid, cells_of, drawable, shares_of
from rlite.library.ggplot2.parts import as_part, part_of
from rlite.library.ggplot2.plots import paint
from rlite.library.grDevices.devices import current_canvas
from rlite.library.grid.text import caption_of
from rlite.values import List, Value
from rlite.values.attributes import describe
from rlite.values.coercion import doubles


@builtin("grid.arrange", visible=False, snake_case=("layout_matrix",))
@builtin("arrangeGrob", snake_case=("layout_matrix",))
def grid_arrange(
    ctx: Context,
    dots: Dots = NO_DOTS,
    grobs: List | None = None,
    layout_matrix: Numeric | None = None,
    nrow: int | None = None,
    ncol: int | None = None,
    widths: Doubles | None = None,
    heights: Doubles | None = None,
    top: Value | None = None,
    bottom: Value | None = None,
    left: Value | None = None,
    right: Value | None = None,
) -> Value:
    """Draw plots in a grid on one page. `arrangeGrob` only makes the grid, to nest or to save.

    > p <- ggplot2::qplot(speed, dist, data = cars)
    > grid.arrange(p, p, ncol = 2, top = "Twice")
    """
    parts = dots.items() if grobs is None else grobs.pairs()
    for name, part in parts:
        if not part.inherits("ggplot") and not part.inherits("gtable"):
            raise RError(
                "only 'grobs' allowed in \"gList\"",
                f"{name or 'One argument'} is {describe(part)}, not a ggplot.",
            )
    if not parts:
        raise RError("There are no plots to arrange.")
    if nrow is None and ncol is None:
        nrow, ncol = (None if sizes is None else len(sizes) for sizes in (heights, widths))
    if nrow is None and ncol is None:
        nrow = len(parts) if len(parts) <= 3 else math.ceil(math.sqrt(len(parts)))
    cells = None
    if layout_matrix is not None:
        if len(layout_matrix.dim or ()) != 2 or not len(layout_matrix):
            raise RError("`layout_matrix` must be a matrix of the plots' numbers.")
        numbers = np.nan_to_num(doubles(layout_matrix)).clip(0, len(parts) + 1)
        cells = numbers.astype(np.intp).reshape(layout_matrix.dim or (), order="F") - 1
    titles = {"top": top, "bottom": bottom, "left": left, "right": right}
    captions = [caption_of(ctx, text, side) for side, text in titles.items() if text is not None]
    sizes = shares_of("widths", widths), shares_of("heights", heights)
    grid = Grid(nrow, ncol, True, *sizes, cells, captions=captions)
    whole = as_part(Composition([part for _, part in parts], grid), "gtable")
    if ctx.generic == "grid.arrange":
        plot_table(ctx, whole)
    return whole


@builtin("print", method="gtable", visible=False)
def print_table(ctx: Context, x: Value) -> Value:
    """List the cells of the plots and titles in a grid. `plot` draws it.

    > print(arrangeGrob(ggplot2::qplot(speed, dist, data = cars)))
    """
    whole = part_of(x, Composition, "`x` must be a <gtable>")
    cells, sides = cells_of(whole), [caption.side for caption in whole.grid.captions or ()]
    top, bottom, left, right = (int(side in sides) for side in ("top", "bottom", "left", "right"))
    cells = np.pad(cells, ((top, bottom), (left, right)), constant_values=-1)
    kinds = [f"gtable[{'arrange' if p.inherits('gtable') else 'layout'}]" for p in whole.parts]
    inner = slice(left, cells.shape[1] - right)
    bands = {
        "top": cells[0, inner], "bottom": cells[-1, inner], "left": cells[:, 0],
        "right": cells[:, -1],
    }  # fmt: skip
    for at, side in enumerate(sides, start=len(kinds)):
        bands[side][:] = at
    kinds += ["text[GRID.text]"] * len(sides)
    places = {at: np.argwhere(cells == at) + 1 for at in range(len(kinds)) if at in cells}
    spans = [",".join(f"{own.min()}-{own.max()}" for own in place.T) for place in places.values()]
    ctx.write(f'TableGrob ({len(cells)} x {cells.shape[1]}) "arrange": {len(places)} grobs\n')
    listing = ctx.apply(
        "data.frame",
        z=np.arange(1, len(places) + 1),
        cells=[f"({span})" for span in spans],
        name="arrange",
        grob=[kinds[at] for at in places],
    )
    ctx.apply("print", listing)
    return x


@builtin("plot", method="gtable", visible=False)
def plot_table(ctx: Context, x: Value) -> None:
    """Draw a grid that `arrangeGrob` made.

    > plot(arrangeGrob(ggplot2::qplot(speed, dist, data = cars)))
    """
    paint(drawable(ctx, x), current_canvas(ctx))
