"""A whole plot from one call."""

from __future__ import annotations

from typing import Literal

from rlite.graphics.grammar.table import AXIS_OF
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, LazyDots, Strings
from rlite.library.ggplot2.aesthetics import aesthetics_from
from rlite.library.ggplot2.evaluation import PlotSpec, evaluate_among, fortified
from rlite.library.ggplot2.plots import library_call, plot_with
from rlite.library.rlang.quosures import Quosure, capture_dots
from rlite.values import NULL, Call, Character, Logical, Value
from rlite.values.factors import is_factor

_MAPPED = (
    *AXIS_OF,
    "colour",
    "fill",
    "size",
    "shape",
    "alpha",
    "linetype",
    "group",
    "label",
    "weight",
    "sample",
)


@builtin("qplot")
@builtin("quickplot")
def qplot(
    ctx: Context,
    dots: LazyDots,
    data: Value = NULL,
    facets: Value | None = None,
    geom: Strings | None = None,
    xlim: Value | None = None,
    ylim: Value | None = None,
    log: Literal["", "x", "y", "xy"] = "",
    main: Value | None = None,
    xlab: Value | None = None,
    ylab: Value | None = None,
    asp: float | None = None,
) -> Value:
    """Points for `x` and `y`, a histogram or bars for `x` alone, or each `geom` that is named.

    Other aesthetics are mapped, unless they are inside `I()`.

    > qplot(wt, mpg, data = mtcars, colour = factor(cyl), size = I(3))
    """
    data, given = fortified(ctx, data), aesthetics_from(capture_dots(ctx, dots))
    mapping = {
        name: q
        for name, q in given.items()
        if name in _MAPPED and not (isinstance(q.code, Call) and q.code.head == "I")
    }
    fixed = {name: ctx.evaluate(*q) for name, q in given.items() if name not in mapping}
    if geom is None or geom == ["auto"]:
        geom = ["qq" if "sample" in mapping else "point"]
        if "x" in mapping and "y" not in mapping:
            x = evaluate_among(ctx, mapping["x"], data)
            geom = ["bar" if is_factor(x) or isinstance(x, Character | Logical) else "histogram"]
        elif "y" in mapping and "x" not in mapping:
            mapping["x"] = Quosure(Call("seq_along", [mapping["y"].code]), mapping["y"].env)
    parts = [library_call(ctx, f"geom_{name}", **fixed) for name in geom]
    if facets is not None:
        is_grid = isinstance(facets, Call) and len(facets.args) == 2
        parts.append(library_call(ctx, "facet_grid" if is_grid else "facet_wrap", facets))
    for axis, limits in ("x", xlim), ("y", ylim):
        if axis in log:
            parts.append(library_call(ctx, f"scale_{axis}_log10", limits=limits or NULL))
        elif limits is not None:
            parts.append(library_call(ctx, f"{axis}lim", limits))
    parts.append(library_call(ctx, "theme", **{"aspect.ratio": asp}))
    titles = {"title": main, "x": xlab, "y": ylab}
    parts.append(
        library_call(
            ctx, "labs", **{name: text for name, text in titles.items() if text is not None}
        )
    )
    return plot_with(ctx, PlotSpec(data, mapping), *parts)
