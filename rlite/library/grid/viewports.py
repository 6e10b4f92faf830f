"""Parts of a page, into which `print(plot, vp = )` draws."""

from __future__ import annotations

from typing import NamedTuple

from rlite.errors import RError
from rlite.graphics.display import Page, Rect
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Integers
from rlite.library.ggplot2.parts import as_part, part_of
from rlite.library.grDevices.devices import current_canvas
from rlite.values import Value


class _Layout(NamedTuple):
    rows: int
    columns: int


class _Viewport(NamedTuple):
    """Its sides as shares of its cells in its parent's layout, and its own layout."""

    sides: tuple[float, float, float, float]
    cells: tuple[Integers | None, Integers | None]
    layout: _Layout


class _Pushed:
    """The viewports that a session is inside, outermost first."""

    def __init__(self) -> None:
        self.viewports: list[_Viewport] = []


@builtin("grid.layout")
def grid_layout(nrow: int = 1, ncol: int = 1) -> Value:
    """Equal rows and columns for a viewport.

    > halves <- grid.layout(1, 2)
    """
    if min(nrow, ncol) < 1:
        raise RError("`nrow` and `ncol` must be at least 1.")
    return as_part(_Layout(nrow, ncol), "layout")


@builtin("viewport")
def viewport(
    x: float = 0.5,
    y: float = 0.5,
    width: float = 1,
    height: float = 1,
    *,
    layout: Value | None = None,
    layout_pos_row: Integers | None = None,
    layout_pos_col: Integers | None = None,
) -> Value:
    """A part of the page: by its centre and size as shares, or by its cells in a layout.

    > inset <- viewport(0.8, 0.8, width = 0.3, height = 0.3)
    """
    if not (0 < width <= 1 and 0 < height <= 1 and 0 <= x <= 1 and 0 <= y <= 1):
        raise RError("The place and size of a viewport must be shares from 0 to 1.")
    own = _Layout(1, 1) if layout is None else part_of(layout, _Layout, "invalid layout")
    sides = x - width / 2, x + width / 2, y - height / 2, y + height / 2
    return as_part(_Viewport(sides, (layout_pos_row, layout_pos_col), own), "viewport")


@builtin("grid.newpage", visible=False)
def grid_newpage(ctx: Context) -> None:
    """Start an empty page, outside all viewports.

    > grid.newpage()
    """
    ctx.state(_Pushed).viewports.clear()
    current_canvas(ctx).whole_page()


@builtin("pushViewport", visible=False)
def push_viewport(ctx: Context, vp: Value) -> None:
    """Go inside a viewport, until the next `grid.newpage` or `popViewport`.

    > pushViewport(viewport(layout = grid.layout(1, 2)))
    > print(ggplot2::qplot(speed, dist, data = cars), vp = viewport(layout.pos.col = 2))
    """
    ctx.state(_Pushed).viewports.append(part_of(vp, _Viewport, "must specify a viewport"))


@builtin("popViewport", visible=False)
def pop_viewport(ctx: Context) -> None:
    """Leave the innermost viewport.

    > pushViewport(viewport())
    > popViewport()
    """
    if not ctx.state(_Pushed).viewports:
        raise RError("cannot pop the top-level viewport")
    ctx.state(_Pushed).viewports.pop()


def _span(cells: Integers | None, count: int) -> tuple[float, float]:
    if cells is None:
        return 0, 1
    if not len(cells) or cells.min() < 1 or cells.max() > count:
        raise RError("invalid position in the layout", f"It has room for {count}.")
    return (int(cells.min()) - 1) / count, int(cells.max()) / count


def place_of(ctx: Context, vp: Value) -> tuple[Page, Rect]:
    """The page being drawn, and a viewport's part of it."""
    canvas, layout = current_canvas(ctx), _Layout(1, 1)
    page = canvas.page if canvas.has_plot else canvas.whole_page()
    rect = page.rect
    for each in *ctx.state(_Pushed).viewports, part_of(vp, _Viewport, "`vp` must be a viewport"):
        (top, bottom), across = map(_span, each.cells, layout)
        rect, layout = rect.part(*across, 1 - bottom, 1 - top).part(*each.sides), each.layout
    return page, rect
