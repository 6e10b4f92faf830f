"""Plots side by side and one above another, with their panels lined up."""

from __future__ import annotations

from string import ascii_lowercase, ascii_uppercase
from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.graphics.grammar.themes import Theme, complete_theme
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles
from rlite.library.ggplot2.compositions import Composition, Grid, shares_of
from rlite.library.ggplot2.evaluation import PlotSpec
from rlite.library.ggplot2.parts import as_part, exported, part_of
from rlite.library.ggplot2.plots import added_to_all, as_plot, joined
from rlite.library.graphics.labels import label_of
from rlite.numerics.arrays import Indices
from rlite.values import List, Value
from rlite.values.coercion import as_character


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
    return added_to_all(ctx, e1, e2)


@builtin("plot_spacer")
def plot_spacer(ctx: Context) -> Value:
    """An empty place in a patchwork.

    > ggplot2::qplot(speed, dist, data = cars) + plot_spacer()
    """
    return as_plot(ctx, PlotSpec(theme=complete_theme("void")))


def _design(text: str) -> Indices:
    rows = text.split()
    if not rows or len(set(map(len, rows))) > 1:
        raise RError("character layout must be rectangular")
    places = {mark: at for at, mark in enumerate(sorted(set("".join(rows)) - {"#"}))}
    return np.array([[places.get(mark, -1) for mark in row] for row in rows], dtype=np.intp)


@builtin("plot_layout")
def plot_layout(
    ncol: int | None = None,
    nrow: int | None = None,
    byrow: bool | None = None,
    widths: Doubles | None = None,
    heights: Doubles | None = None,
    guides: Literal["auto", "collect", "keep"] | None = None,
    *,
    design: str | None = None,
) -> Value:
    """The shape of a patchwork's grid, the sizes of its columns and rows, and where legends go.

    `design` has a line for each row, with a letter for each plot and "#" for a gap.

    > p <- ggplot2::qplot(speed, dist, data = cars)
    > p + p + plot_layout(widths = c(2, 1))
    """
    sizes = shares_of("widths", widths), shares_of("heights", heights)
    cells = None if design is None else _design(design)
    shared = slice(None) if guides == "collect" else None
    return as_part(Grid(nrow, ncol, byrow, *sizes, cells, shared_legends=shared), "plot_layout")


def _tags(levels: Value) -> list[str]:
    if isinstance(levels, List) and len(levels):
        return as_character(levels.items[0]).strings()
    first, numbers = as_character(levels).strings()[:1], range(1, 40)
    if first in (["A"], ["a"]):
        return list(ascii_uppercase if first == ["A"] else ascii_lowercase)
    if first in (["I"], ["i"]):
        units = "", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"
        numerals = ["X" * (n // 10) + units[n % 10] for n in numbers]
        return numerals if first == ["I"] else [numeral.lower() for numeral in numerals]
    if first != ["1"]:
        raise RError('`tag_levels` must be "A", "a", "1", "I", "i" or a list of tags.')
    return [str(n) for n in numbers]


@builtin("plot_annotation", snake_case=("tag_levels", "tag_prefix", "tag_suffix"))
def plot_annotation(
    ctx: Context,
    title: Value | None = None,
    subtitle: Value | None = None,
    caption: Value | None = None,
    tag_levels: Value | None = None,
    tag_prefix: str = "",
    tag_suffix: str = "",
    *,
    theme: Value | None = None,
) -> Value:
    """Titles for a whole patchwork, and tags for its plots: "A", "a", "1", "I" or "i" and so on.

    > p <- ggplot2::qplot(speed, dist, data = cars)
    > p + p + plot_annotation(title = "Twice", tag_levels = "A")
    """
    given = {"title": title, "subtitle": subtitle, "caption": caption}
    titles = {name: label_of(ctx, text) for name, text in given.items() if text is not None}
    tags = (
        [] if tag_levels is None else [tag_prefix + tag + tag_suffix for tag in _tags(tag_levels)]
    )
    own = None if theme is None else part_of(theme, Theme, "`theme` must be a <theme> object")
    return as_part(Grid(titles=titles, theme=own, tags=tags or None), "plot_annotation")


@builtin("wrap_plots")
def wrap_plots(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """A patchwork of some plots, or of a list of them, with the arguments of `plot_layout`.

    > p <- ggplot2::qplot(speed, dist, data = cars)
    > wrap_plots(list(p, p), ncol = 1)
    """
    layout = exported(ctx, "patchwork", "plot_layout")
    options = {name: value for name, value in dots.items() if name in layout.formals()}
    parts = [value for name, value in dots.items() if name not in options]
    if len(parts) == 1 and isinstance(parts[0], List) and not parts[0].classes:
        parts = parts[0].items
    if not parts or not all(part.inherits("ggplot") for part in parts):
        raise RError("Can only wrap <ggplot> objects or a list of them.")
    grid = part_of(ctx.invoke(layout, [*options.values()], [*options]), Grid, "")
    return as_plot(ctx, Composition(parts, grid, "+"))
