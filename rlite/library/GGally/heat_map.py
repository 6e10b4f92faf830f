"""Correlations as coloured squares."""

from __future__ import annotations

from functools import partial

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Strings
from rlite.library.ggplot2.evaluation import PlotSpec
from rlite.library.ggplot2.plots import library_call, plot_with
from rlite.library.rlang.quosures import Quosure
from rlite.values import NULL, Double, Symbol, Value
from rlite.values.coercion import as_character, as_list, doubles
from rlite.values.frames import make_frame


def _numeric_columns(ctx: Context, data: Value) -> Value:
    columns = as_list(ctx.apply("as.data.frame", data)).pairs()
    numeric = {name: v for name, v in columns if doubles(ctx.apply("is.numeric", v))[0]}
    if others := [f"'{name}'" for name, _ in columns if name not in numeric]:
        warn(f"data in column(s) {', '.join(others)} are not numeric and were ignored")
    return make_frame(numeric)


@builtin(
    "ggcorr", snake_case=("cor_matrix", "label_alpha", "label_color", "label_round", "label_size")
)
def ggcorr(
    ctx: Context,
    data: Value = NULL,
    method: Strings | None = None,
    cor_matrix: Value | None = None,
    *,
    name: str = "",
    low: str = "#3B9AB2",
    mid: str = "#EEEEEE",
    high: str = "#F21A00",
    midpoint: float = 0,
    label: bool = False,
    label_alpha: bool = False,
    label_color: str = "black",
    label_round: int = 1,
    label_size: float = 4,
    layout_exp: float = 0,
    legend_position: str = "right",
    hjust: float = 0.5,
    size: float = 3.88,
    color: str = "black",
) -> Value:
    """The correlations of a table's numbers. `method` is the `use` and the `method` of `cor`.

    `hjust`, `size` and `color` are for the names of the variables.

    > ggcorr(mtcars, label = TRUE)
    """
    use, kind, *_ = *(method or ["pairwise"]), "pearson"
    matrix = cor_matrix or ctx.apply("cor", _numeric_columns(ctx, data), use=use, method=kind)
    names = as_character(ctx.apply("colnames", matrix)).strings()
    if len(names) < 2 or len(matrix) != len(names) ** 2:
        raise RError("`ggcorr()` needs the correlations of two or more named variables.")
    up, across = np.triu_indices(len(names), 1)
    r = doubles(matrix).reshape(len(names), -1)[up, across]
    columns = {"x": across + 1.0, "y": up + 1.0, "fill": r}
    squares = make_frame({aesthetic: Double(values) for aesthetic, values in columns.items()})
    diagonal, part = np.arange(1.0, len(names) + 1), partial(library_call, ctx)
    figures = part(
        "geom_text",
        label=ctx.apply("round", r, label_round),
        colour=label_color,
        size=label_size,
        alpha=np.abs(r) if label_alpha else 1.0,
    )
    return plot_with(
        ctx,
        PlotSpec(squares, {each: Quosure(Symbol(each), ctx.env) for each in columns}),
        part("geom_tile", colour="white", linewidth=0.5),
        figures if label else NULL,
        part(
            "annotate",
            "text",
            diagonal,
            diagonal,
            label=names,
            hjust=hjust,
            size=size,
            colour=color,
        ),
        part("expand_limits", x=0.5 - layout_exp, y=len(names) + 0.5),
        part(
            "scale_fill_gradient2",
            name,
            low=low,
            mid=mid,
            high=high,
            midpoint=midpoint,
            limits=np.array([-1, 1.0]),
        ),
        part("coord_fixed"),
        part("theme_void"),
        part("theme", **{"legend.position": legend_position}),
    )
