"""Plots side by side and one above another, with their panels lined up."""

from __future__ import annotations

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles, Unsupported
from rlite.library.ggplot2.parts import as_part, source_of
from rlite.library.ggplot2.plots import Composition, Grid, add, as_plot, joined, shares_of
from rlite.library.graphics.labels import label_of
from rlite.values import List, Value


@builtin("|", method="ggplot")
def beside(ctx: Context, e1: Value, e2: Value) -> Value:
    """Plots in a row.

    > p <- ggplot2::qplot(speed, dist, data = cars)
    > p | p
    """
    return joined(ctx, "|", e1, e2, Grid(rows=1))


@builtin("/", method="ggplot")
def above(ctx: Context, e1: Value, e2: Value) -> Value:
    """Plots in a column.

    > p <- ggplot2::qplot(speed, dist, data = cars)
    > (p | p) / p
    """
    return joined(ctx, "/", e1, e2, Grid(columns=1))


@builtin("&", method="ggplot")
def add_to_all(ctx: Context, e1: Value, e2: Value) -> Value:
    """Add a part to every plot of a patchwork, where `+` adds it to the last.

    > p <- ggplot2::qplot(speed, dist, data = cars)
    > (p | p) & ggplot2::theme_bw()
    """
    whole = source_of(e1)
    if not isinstance(whole, Composition):
        return add(ctx, e1, e2)
    return as_plot(ctx, whole._replace(parts=[add_to_all(ctx, part, e2) for part in whole.parts]))


@builtin("plot_layout")
def plot_layout(
    ncol: int | None = None,
    nrow: int | None = None,
    byrow: bool | None = None,
    widths: Doubles | None = None,
    heights: Doubles | None = None,
    guides: Unsupported = None,
    design: Unsupported = None,
) -> Value:
    """The shape of a patchwork's grid, and the relative sizes of its columns and rows.

    > p <- ggplot2::qplot(speed, dist, data = cars)
    > p + p + plot_layout(widths = c(2, 1))
    """
    sizes = shares_of("widths", widths), shares_of("heights", heights)
    return as_part(Grid(nrow, ncol, byrow, *sizes), "plot_layout")


@builtin("plot_annotation", snake_case=("tag_levels",))
def plot_annotation(
    ctx: Context,
    title: Value | None = None,
    subtitle: Value | None = None,
    caption: Value | None = None,
    tag_levels: Unsupported = None,
    theme: Unsupported = None,
) -> Value:
    """Titles for a whole patchwork.

    > p <- ggplot2::qplot(speed, dist, data = cars)
    > p + p + plot_annotation(title = "Twice")
    """
    given = {"title": title, "subtitle": subtitle, "caption": caption}
    titles = {name: label_of(ctx, text) for name, text in given.items() if text is not None}
    return as_part(Grid(titles=titles), "plot_annotation")


@builtin("wrap_plots")
def wrap_plots(
    ctx: Context, dots: Dots = NO_DOTS, ncol: int | None = None, nrow: int | None = None
) -> Value:
    """A patchwork of some plots, or of a list of them.

    > p <- ggplot2::qplot(speed, dist, data = cars)
    > wrap_plots(list(p, p), ncol = 1)
    """
    parts = dots.values
    if len(parts) == 1 and isinstance(parts[0], List) and not parts[0].classes:
        parts = parts[0].items
    if not parts or not all(part.inherits("ggplot") for part in parts):
        raise RError("Can only wrap <ggplot> objects or a list of them.")
    return as_plot(ctx, Composition(parts, Grid(nrow, ncol), "+"))
