"""The density of a variable, or of each of its groups."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.graphics.axes import draw_rug
from rlite.graphics.colours import pack
from rlite.graphics.frame import Frame
from rlite.graphics.legend import Legend
from rlite.graphics.primitives import draw_horizontals, draw_lines
from rlite.graphics.symbols import LINE_TYPES
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import (
    NO_DOTS,
    NO_LAZY_DOTS,
    Context,
    Dots,
    Doubles,
    LazyDots,
    Promise,
)
from rlite.library.car.plots.groups import Groups, variable_by_groups
from rlite.library.car.plots.panels import draw_key_at, start_plot
from rlite.library.car.plots.settings import choice_of, palette_of, settings_of
from rlite.library.graphics.arguments import Arguments, flag
from rlite.library.graphics.coordinates import coordinates
from rlite.library.graphics.formula_data import formula_data
from rlite.numerics.arrays import Floats
from rlite.stats.density import adaptive_density
from rlite.values import Call, Character, List, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import to_r
from rlite.values.indexing import member


def density_of(ctx: Context, x: Floats, is_adaptive: bool, settings: dict[str, Value]) -> Value:
    """An estimate with the settings of `density`, whose kernels may widen in the tails."""
    if is_adaptive and "kernel" in settings:
        raise RError("the adaptive density has only the normal kernel")
    fixed = ctx.apply("density", x, **settings)
    if not is_adaptive:
        return fixed
    at, heights, bandwidth = adaptive_density(x, doubles(member(fixed, "bw")).item())
    fields = {"x": at, "y": heights, "n": len(x), "bw": bandwidth, "call": ctx.call}
    return to_r(fields | {"data.name": "x", "has.na": False}).with_class("density")


def _draw(arguments: Arguments, x: Floats, groups: Groups, xlab: str) -> Value:
    ctx, canvas = arguments.ctx, arguments.canvas
    is_adaptive = choice_of(arguments, "method", "adaptive", "kernel") == "adaptive"
    settings = {} if is_adaptive else {"bw": to_r("SJ")}
    settings |= {
        name: given for name in ("bw", "adjust", "kernel") if (given := arguments.take(name))
    }
    parts = [x[rows][np.isfinite(x[rows])] for rows in groups.members]
    estimates = [density_of(ctx, part, is_adaptive, settings) for part in parts]
    curves = np.array([coordinates(ctx, estimate, None)[:2] for estimate in estimates])
    key, has_rug = (
        settings_of(arguments, "legend", True, ("location", "title")),
        arguments.read("rug", flag, True),
    )
    looks = {"col": palette_of(ctx), "lty": tuple(LINE_TYPES)[1:], "lwd": 2}
    titles = Frame(xlab=xlab, ylab="Density", ylim=(0, curves[:, 1].max()))
    style = start_plot(arguments, curves[:, 0].ravel(), curves[:, 1].ravel(), titles, **looks)
    for index, part in enumerate(parts):
        draw_lines(canvas, style.series(index), *curves[index])
        if has_rug:
            draw_rug(canvas, style.series(index).but(lty="solid", lwd=0.5), 1, part, 0.03)
    if not groups.names:
        return estimates[0]
    draw_horizontals(canvas, canvas.style.but(col=pack("gray")), 0.0)
    if key:
        title = key.label("title") or groups.title
        legend = Legend(
            groups.names, canvas.style, lines=style.but(lwd=1), box=canvas.style, title=title
        )
        draw_key_at(arguments, legend, key.take("location") or Character.of("topright"), 0.02)
    return List.of(estimates, groups.names)


@builtin("densityPlot", method="default", visible=False)
def density_plot(ctx: Context, x: Doubles, g: Value | None = None, dots: Dots = NO_DOTS) -> Value:
    """Draw the density of a variable or of each group, by default with adaptive kernels.

    `...` takes `method = "kernel"`, `bw`, `adjust`, `kernel`, `legend`, `rug` and `grid`.

    > car::densityPlot(precip)
    """
    groups = Groups.of(ctx, g, ctx.label("g"), len(x))
    return _draw(Arguments(ctx, dots.items()), x, groups, ctx.label("x"))


@builtin("densityPlot", method="formula", visible=False)
def density_plot_of_formula(
    ctx: Context,
    formula: Call,
    data: Value | None = None,
    subset: Promise | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
) -> Value:
    """The same for `~ x` or `x ~ group`.

    > car::densityPlot(len ~ supp, ToothGrowth)
    """
    found = formula_data(ctx, formula, data, dots, subset)
    name, x, groups = variable_by_groups(found)
    return _draw(found.arguments, x, groups, name)
