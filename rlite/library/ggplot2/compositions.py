"""Plots that share a page, as patchwork, gridExtra and their kin put them together."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.graphics.fonts import Label
from rlite.graphics.grammar.arrangement import Arrangement
from rlite.graphics.grammar.build import Built
from rlite.graphics.grammar.facets import grid_shape
from rlite.graphics.grammar.figure import TITLE_SIDES, Band, Caption, Drawable, Figure
from rlite.graphics.grammar.legends import legend_box
from rlite.graphics.grammar.themes import Margin, Theme
from rlite.interpreter.parameters import Context
from rlite.library.ggplot2.evaluation import PlotSpec, evaluated
from rlite.library.ggplot2.parts import as_part, part_of, source_of
from rlite.library.ggplot2.themes import CurrentTheme
from rlite.numerics.arrays import Floats, Indices
from rlite.values import NULL, Value, check_length
from rlite.values.records import Record

_PADDING = Margin(5.5, 5.5, 5.5, 5.5)
_TITLES = {
    "x": ("axis.title.x", "bottom"),
    "y": ("axis.title.y", "left"),
    **{name: (f"plot.{name}", side) for name, side in TITLE_SIDES.items()},
}


class Grid(NamedTuple):
    """How plots share a page. What is None is left as it was, or else chosen."""

    rows: int | None = None
    columns: int | None = None
    by_row: bool | None = None
    widths: list[float] | None = None
    heights: list[float] | None = None
    cells: Indices | None = None
    # Titles that the theme styles, and below those that have a style of their own.
    titles: Mapping[str, Label] = {}
    theme: Theme | None = None
    captions: Sequence[Caption] | None = None
    corners: Sequence[Caption] | None = None
    # The tag of each plot in turn.
    tags: Sequence[str] | None = None
    # The plots whose legends are gathered beside the whole. The others then have none.
    shared_legends: slice | None = None
    aligned: bool | None = None
    # The last changes to each plot of a matrix, given its number.
    fit: Callable[[int, PlotSpec], PlotSpec] | None = None


class Composition(NamedTuple):
    """Plots on one page, and NULL for gaps. `joint` is the operator that joined them, if any."""

    parts: list[Value]
    grid: Grid = Grid()
    joint: str = ""


def plot_of(value: Value) -> PlotSpec:
    plot = part_of(value, PlotSpec, "`plot` must be a <ggplot> object")
    if isinstance(value, Record) and value.edited:
        if value.edited != {"data"}:
            raise RError(
                "rlite can replace only the `data` of a plot", "Add other changes with `+`."
            )
        return plot._replace(data=value.get("data") or NULL)
    return plot


def cells_of(whole: Composition) -> Indices:
    grid = whole.grid
    if grid.cells is not None:
        return grid.cells
    given = grid.rows, grid.columns
    if given == (None, None):
        down, across = (len(sizes or ()) for sizes in (grid.heights, grid.widths))
        given = down if down > 1 else None, across if across > 1 else None
    rows, columns = grid_shape(len(whole.parts), *given)
    order = np.arange(check_length(rows * columns))
    return order.reshape((rows, columns), order="F" if grid.by_row is False else "C")


def drawable(
    ctx: Context, value: Value, tags: Iterator[str] | None = None, pool: list[Built] | None = None
) -> Drawable:
    """A plot or a composition, whose plots take the next `tags` and put their legends in `pool`."""
    whole = Composition([], Grid(1, 1)) if value is NULL else source_of(value)
    if not isinstance(whole, Composition):
        plot = plot_of(value)
        if tags is not None and (plot.layers or plot.mapping):
            plot = plot._replace(labels={**plot.labels, "tag": next(tags, "")})
        built = Built(evaluated(ctx, plot))
        if pool is not None:
            pool.append(built)
        return Figure(built, has_legend=pool is None)
    grid = whole.grid
    tags = iter(grid.tags) if tags is None and grid.tags else tags
    own: list[Built] = []
    pool = own if pool is None and grid.shared_legends else pool
    plots = whole.parts
    if fit := grid.fit:
        plots = [as_part(fit(at, plot_of(plot))) for at, plot in enumerate(plots)]
    parts = [drawable(ctx, plot, tags, pool) for plot in plots]
    theme = ctx.state(CurrentTheme).theme.updated(grid.theme or Theme({}))
    legend = legend_box(own[grid.shared_legends], theme) if grid.shared_legends else None
    bands: list[Band] = [*([legend] if legend else []), *(grid.captions or ())]
    bands += [
        Caption(theme.text(element), grid.titles[name], side)
        for name, (element, side) in _TITLES.items()
        if name in grid.titles
    ]
    is_aligned = bool(whole.joint) if grid.aligned is None else grid.aligned
    return Arrangement(
        parts, cells_of(whole), grid.widths or [1.0], grid.heights or [1.0], is_aligned,
        bands, grid.corners or (), _PADDING if grid.titles or legend or grid.fit else Margin(),
    )  # fmt: skip


def shares_of(name: str, sizes: Floats | None) -> list[float] | None:
    """The relative widths or heights of a grid."""
    if sizes is not None and not (len(sizes) and np.all((sizes > 0) & np.isfinite(sizes))):
        raise RError(f"`{name}` must be positive numbers.")
    return None if sizes is None else sizes.tolist()
