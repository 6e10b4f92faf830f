"""A plot for each pair of some variables."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import Literal

from rlite.errors import RError
from rlite.graphics.fonts import Label
from rlite.graphics.grammar.scales import Guide
from rlite.graphics.grammar.themes import Element, Margin, Theme
from rlite.interpreter.builtins import as_builtin, builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Integers
from rlite.library.ggplot2.aesthetics import aesthetics_of, as_mapping
from rlite.library.ggplot2.compositions import Composition, Grid
from rlite.library.ggplot2.evaluation import PlotSpec
from rlite.library.ggplot2.parts import exported
from rlite.library.ggplot2.plots import as_plot
from rlite.library.ggplot2.variables import variable_of
from rlite.library.graphics.labels import label_of, labels_of
from rlite.library.rlang.functions import as_function
from rlite.library.rlang.quosures import Quosure
from rlite.values import Atomic, Character, Function, List, Symbol, Value
from rlite.values.coercion import as_list

# The usual cell of each part of the matrix, by how many of its variables are categories.
_KINDS = "continuous", "combo", "discrete"
_USUAL = {
    "upper": ("cor", "box_no_facet", "count"),
    "lower": ("points", "facethist", "facetbar"),
    "diag": ("densityDiag", "", "barDiag"),
}
_AS_USUAL = List([])
_MOST_VARIABLES = 50


def _cell_function(ctx: Context, given: Value, suffix: str = "") -> Function:
    if isinstance(given, Character) and len(given) == 1:
        name = given.strings()[0].removesuffix(suffix) + suffix
        return exported(ctx, "GGally", f"ggally_{name}")
    return as_function(ctx, given)


@builtin("wrap")
def wrap(ctx: Context, funcVal: Value, dots: Dots = NO_DOTS) -> Value:
    """A cell of `ggpairs`, by its name or its function, with some of its arguments set.

    > ggpairs(trees, lower = list(continuous = wrap("smooth", alpha = 0.3)))
    """
    function = _cell_function(ctx, funcVal)
    if "" in dots.names:
        raise RError("all parameters must be named arguments")

    def cell(ctx: Context, data: Value, mapping: Value) -> Value:
        return ctx.forward(function, data, mapping, dots=dots)

    return as_builtin(cell)


def _chosen(ctx: Context, part: str, given: Value, categories: int) -> Function:
    """The function for a cell. A part that is not a list is blank."""
    if not isinstance(given, List):
        return exported(ctx, "GGally", "ggally_blank")
    own = given.get(_KINDS[categories]) or Character.of(_USUAL[part][categories])
    return _cell_function(ctx, own, "Diag" * (part == "diag"))


def _in_matrix(labels: Sequence[Label], has_axes: bool, at: int, plot: PlotSpec) -> PlotSpec:
    """A plot with only the axes and names that its place in the matrix calls for."""
    (row, column), last = divmod(at, len(labels)), len(labels) - 1
    shown = {"x": has_axes and row == last, "y": has_axes and column == 0}
    hidden = () if plot.layers else ("panel.background", "panel.border")
    bare = {**dict.fromkeys(hidden, Element(None)), "plot.margin": Margin(*[2.75] * 4)}
    facets = plot.facet.facets._replace(labeller=lambda values: [])
    headings = {"top": labels[column]} if row == 0 else {}
    return plot._replace(
        labels={**plot.labels, **dict.fromkeys(["x", "y", "title", "subtitle", "caption"], "")},
        guides={**plot.guides, **{axis: Guide("none") for axis in "xy" if not shown[axis]}},
        theme=plot.theme.updated(Theme(bare)),
        facet=plot.facet._replace(facets=facets),
        headings=headings | ({"right": labels[row]} if column == last else {}),
    )


@builtin("ggpairs", snake_case=("cardinality_threshold",))
def ggpairs(
    ctx: Context,
    data: Value,
    mapping: Value | None = None,
    columns: Value | None = None,
    title: Value | None = None,
    upper: Value = _AS_USUAL,
    lower: Value = _AS_USUAL,
    diag: Value = _AS_USUAL,
    *,
    xlab: Value | None = None,
    ylab: Value | None = None,
    axisLabels: Literal["show", "none"] = "show",
    columnLabels: Value | None = None,
    legend: Integers | None = None,
    cardinality_threshold: int | None = 15,
    progress: bool | None = None,
) -> Value:
    """A matrix of plots: scatterplots below the diagonal, densities on it, correlations above it.

    `upper`, `lower` and `diag` are "blank", or lists that say how to show pairs which are
    `continuous`, `discrete` or a `combo`: by the end of a `ggally_` name, or by a function of the
    data and a mapping. `legend` is the place of the plot whose legend is shown. Drawing is quick,
    so `progress` shows nothing.

    > ggpairs(iris, aes(colour = Species), columns = 1:3)
    """
    if columns is None and mapping is not None and isinstance(mapping, Atomic):
        columns, mapping = mapping, None
    data = ctx.apply("as.data.frame", data)
    chosen = as_list(data if columns is None else ctx.apply("[", data, columns)).pairs()
    if not 0 < len(chosen) <= _MOST_VARIABLES:
        raise RError(f"`ggpairs()` takes from 1 to {_MOST_VARIABLES} columns, not {len(chosen)}.")
    names = [name for name, _ in chosen]
    meanings = [variable_of(ctx, "x", column).meaning for _, column in chosen]
    for name, meaning in zip(names, meanings, strict=True):
        if cardinality_threshold is not None and len(meaning.levels) > cardinality_threshold:
            raise RError(
                f"Column '{name}' has more levels ({len(meaning.levels)}) than the threshold "
                f"({cardinality_threshold}) allowed.",
                "Remove the column or increase `cardinality_threshold`.",
            )
    labels: Sequence[Label] = names if columnLabels is None else labels_of(ctx, columnLabels)
    if len(labels) != len(names):
        raise RError("The length of the `columnLabels` does not match the length of the `columns`.")
    shared, given, plots = (
        aesthetics_of(ctx, mapping),
        {"upper": upper, "lower": lower, "diag": diag},
        [],
    )
    for row, column in product(range(len(names)), repeat=2):
        part = "diag" if row == column else "upper" if row < column else "lower"
        places = {"x": column} if row == column else {"x": column, "y": row}
        own = {axis: Quosure(Symbol(names[at]), ctx.env) for axis, at in places.items()}
        own |= aesthetics_of(ctx, as_list(given[part]).get("mapping"))
        categories = meanings[row].is_discrete + meanings[column].is_discrete
        function = _chosen(ctx, part, given[part], categories)
        plots.append(ctx.apply(function, data, as_mapping(shared | own)))
    first = 0
    if legend is not None and len(legend):
        first = int(legend[0] if len(legend) == 1 else (legend[0] - 1) * len(names) + legend[1])
    titles = {"title": title, "x": xlab, "y": ylab}
    grid = Grid(
        len(names),
        len(names),
        titles={name: label_of(ctx, text) for name, text in titles.items() if text is not None},
        shared_legends=slice(max(first - 1, 0), first),
        aligned=True,
        fit=partial(_in_matrix, labels, axisLabels == "show"),
    )
    return as_plot(ctx, Composition(plots, grid))
