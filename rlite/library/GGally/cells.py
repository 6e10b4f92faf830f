"""The plots in the cells of `ggpairs`, each from data, a mapping and a layer's arguments."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

import numpy as np

from rlite.errors import RError, without_cautions
from rlite.graphics.grammar.table import Variable
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, DataFrame, Dots
from rlite.library.ggplot2.aesthetics import Aesthetics, aesthetics_of, as_mapping
from rlite.library.ggplot2.evaluation import PlotSpec, evaluate_among
from rlite.library.ggplot2.parts import exported, standard_name
from rlite.library.ggplot2.plots import library_call, plot_with
from rlite.library.ggplot2.variables import variable_of
from rlite.library.rlang.quosures import Quosure
from rlite.numerics.arrays import Floats
from rlite.values import NULL, Character, Double, List, Symbol, Value
from rlite.values.coercion import doubles
from rlite.values.factors import make_factor
from rlite.values.frames import make_frame

_MARKS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: "."}


class _Cell:
    def __init__(self, ctx: Context, data: Value, mapping: Value, dots: Dots) -> None:
        self.ctx, self.data, self.mapping = ctx, data, aesthetics_of(ctx, mapping)
        self.options = {standard_name(name): value for name, value in dots.items()}

    def variable(self, name: str) -> Variable:
        if name not in self.mapping:
            raise RError(f"`{self.ctx.generic}()` requires the aesthetic {name}.")
        return variable_of(self.ctx, name, evaluate_among(self.ctx, self.mapping[name], self.data))

    def filled(self) -> Aesthetics:
        """The mapping, with colour as the inside of shapes."""
        return {"fill" if name == "colour" else name: q for name, q in self.mapping.items()}

    def layer(self, geom: str, **usual: object) -> Value:
        return library_call(self.ctx, f"geom_{geom}", **{**usual, **self.options})

    def downwards(self) -> Value:
        """A scale that puts the first category on top, as facets do."""
        if not self.variable("y").meaning.is_discrete:
            return NULL
        return library_call(self.ctx, "scale_y_discrete", limits=exported(self.ctx, "base", "rev"))

    def plot(self, mapping: Mapping[str, Quosure], *parts: Value) -> Value:
        return plot_with(self.ctx, PlotSpec(self.data, mapping), *parts)


@builtin("ggally_points")
@builtin("ggally_density")
@builtin("ggally_smooth")
@builtin("ggally_smooth_lm")
@builtin("ggally_smooth_loess")
def scatter(ctx: Context, data: DataFrame, mapping: Value, dots: Dots = NO_DOTS) -> Value:
    """Two numbers: as points, as contours of density, or as points with a fitted line.

    > ggally_smooth(cars, aes(speed, dist), se = FALSE)
    """
    cell, kind = _Cell(ctx, data, mapping, dots), ctx.generic.removeprefix("ggally_")
    if not kind.startswith("smooth"):
        return cell.plot(cell.mapping, cell.layer("point" if kind == "points" else "density_2d"))
    line: dict[str, object] = {
        "method": "loess" if kind == "smooth_loess" else "lm",
        "formula": "y ~ x",
        **({} if "colour" in cell.mapping else {"colour": "black"}),
        **{k: cell.options.pop(k) for k in ("method", "formula", "se") if k in cell.options},
    }
    zoom = library_call(
        ctx, "coord_cartesian", ylim=ctx.apply("range", cell.variable("y").values, na_rm=True)
    )
    return cell.plot(
        cell.mapping, cell.layer("point"), library_call(ctx, "geom_smooth", **line), zoom
    )


@builtin("ggally_densityDiag")
@builtin("ggally_barDiag")
def distribution(ctx: Context, data: DataFrame, mapping: Value, dots: Dots = NO_DOTS) -> Value:
    """One variable: as a density, or as a histogram or bars.

    > ggally_barDiag(cars, aes(speed), bins = 5)
    """
    cell = _Cell(ctx, data, mapping, dots)
    bars = "bar" if cell.variable("x").meaning.is_discrete else "histogram"
    return cell.plot(cell.filled(), cell.layer(bars if "bar" in ctx.generic else "density"))


@builtin("ggally_box")
@builtin("ggally_box_no_facet")
@builtin("ggally_dot")
@builtin("ggally_dot_no_facet")
def by_category(ctx: Context, data: DataFrame, mapping: Value, dots: Dots = NO_DOTS) -> Value:
    """A number for each category, as boxes or as jittered points.

    > ggally_box_no_facet(iris, aes(Species, Sepal.Width))
    """
    cell = _Cell(ctx, data, mapping, dots)
    if "box" in ctx.generic:
        return cell.plot(cell.filled(), cell.layer("boxplot"), cell.downwards())
    return cell.plot(cell.mapping, cell.layer("jitter"), cell.downwards())


@builtin("ggally_facethist")
@builtin("ggally_facetdensity")
@builtin("ggally_facetbar")
def faceted(ctx: Context, data: DataFrame, mapping: Value, dots: Dots = NO_DOTS) -> Value:
    """A histogram, a density or bars of one variable, in a panel for each category of the other.

    > ggally_facethist(iris, aes(Sepal.Width, Species), bins = 10)
    """
    cell = _Cell(ctx, data, mapping, dots)
    geom = ctx.generic.removeprefix("ggally_facet").replace("hist", "histogram")
    axis = "y" if cell.variable("y").meaning.is_discrete else "x"
    own = dict(cell.mapping) if geom == "density" else cell.filled()
    by = {
        "rows" if axis == "y" else "cols": List([own.pop(axis).as_value()]).with_class("quosures")
    }
    close = library_call(ctx, "theme", **{"panel.spacing": library_call(ctx, "unit", 1.5, "pt")})
    return cell.plot(own, cell.layer(geom), library_call(ctx, "facet_grid", **by), close)


@builtin("ggally_count")
def counts(ctx: Context, data: DataFrame, mapping: Value, dots: Dots = NO_DOTS) -> Value:
    """Two sets of categories, with a square for each pair whose area is its count.

    > ggally_count(warpbreaks, aes(wool, tension))
    """
    cell = _Cell(ctx, data, mapping, dots)
    own = cell.filled()
    side = Quosure(ctx.apply("str2lang", "after_stat(0.9 * sqrt(n / max(n)))"), ctx.env)
    colour = {} if "fill" in own else {"fill": "grey35"}
    squares = cell.layer("tile", stat="sum", **colour)
    hidden = library_call(ctx, "guides", size="none")
    return cell.plot(own | {"width": side, "height": side}, squares, cell.downwards(), hidden)


@builtin("ggally_blank")
@builtin("ggally_blankDiag")
def blank(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """An empty cell, whatever it is given.

    > ggally_blank()
    """
    return plot_with(ctx, PlotSpec())


def _described(ctx: Context, x: Floats, y: Floats, method: str, digits: int, stars: bool) -> str:
    known = np.isfinite(x) & np.isfinite(y)
    if np.count_nonzero(known) < 3:
        return "NA"
    with without_cautions():
        test = ctx.apply("cor.test", x[known], y[known], method=method, exact=False)
    r, p = (doubles(ctx.apply("[[", test, name))[0] for name in ("estimate", "p.value"))
    marks = next((mark for level, mark in _MARKS.items() if p < level), "") if stars else ""
    return "NA" if np.isnan(r) else f"{r:.{min(abs(digits), 15)}f}{marks}"


@builtin("ggally_cor")
def correlation(
    ctx: Context,
    data: DataFrame,
    mapping: Value,
    dots: Dots = NO_DOTS,
    stars: bool = True,
    method: Literal["pearson", "kendall", "spearman"] = "pearson",
    digits: int = 3,
    title: str = "Corr",
) -> Value:
    """The correlation of two numbers, and below it that of each `colour`.

    > ggally_cor(iris, aes(Sepal.Width, Petal.Width, colour = Species))
    """
    cell = _Cell(ctx, data, mapping, dots)
    x, y = cell.variable("x").values, cell.variable("y").values
    groups = cell.variable("colour") if "colour" in cell.mapping else Variable(x)
    names = groups.meaning.names
    overall = f"{title}:{' ' if names else chr(10)}{_described(ctx, x, y, method, digits, stars)}"
    within = [
        f"{name}: {_described(ctx, x[own], y[own], method, digits, stars)}"
        for at, name in enumerate(names)
        for own in [np.broadcast_to(groups.values == at, len(x))]
    ]
    heights = -np.arange(len(names) + 1.0)
    parts = [
        cell.layer(
            "text", x=0, y=0, label=overall, colour="grey50", data=make_frame({"x": Double.of(0)})
        )
    ]
    if names:
        lines = {
            "y": Double(heights[1:]),
            "label": Character.of(within),
            "colour": make_factor(np.arange(len(names)), Character.of(names)),
        }
        own = as_mapping({name: Quosure(Symbol(name), ctx.env) for name in lines})
        parts.append(cell.layer("text", mapping=own, data=make_frame(lines), x=0))
    frame = library_call(ctx, "element_rect", fill="white", colour="grey92")
    return cell.plot(
        {},
        *parts,
        library_call(ctx, "scale_x_continuous", breaks=NULL),
        library_call(ctx, "scale_y_continuous", breaks=NULL, expand=np.array([0, 0.5])),
        library_call(ctx, "theme", **{"panel.background": frame}),
    )
