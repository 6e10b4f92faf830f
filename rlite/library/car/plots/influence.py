"""Plots of how much each row matters to a fit."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.graphics.axes import Axis, draw_axis
from rlite.graphics.canvas import Canvas
from rlite.graphics.colours import Packed, pack, with_opacity
from rlite.graphics.display import floats
from rlite.graphics.frame import Frame
from rlite.graphics.primitives import (
    Paint,
    draw_horizontals,
    draw_points,
    draw_rectangles,
    draw_segments,
    draw_text_beside,
    draw_verticals,
)
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Strings
from rlite.library.car.plots.labels import labeller_of, shown_if_any
from rlite.library.car.plots.panels import start_plot
from rlite.library.car.plots.settings import palette_of
from rlite.library.graphics.arguments import Arguments
from rlite.library.stats.modelling.influence import AnyModel, single_cases
from rlite.numerics.distributions import student
from rlite.stats import influence
from rlite.values import NULL, Character, Double, Logical, Value
from rlite.values.coercion import as_character
from rlite.values.frames import make_frame

_SHADES = 100
_MEASURES = {
    "cook": "Cook's distance",
    "studentized": "Studentized residuals",
    "bonf": "Bonferroni p-value",
    "hat": "hat-values",
}


def _draw_colour_scale(canvas: Canvas, colour: Packed, largest: float) -> None:
    panel, style = canvas.panel, canvas.style.but(xpd=True)
    bottom, middle, top = panel.data_y(
        panel.rect.top + canvas.layout.font_size * floats([1, 2, 3]) * 0.72
    )
    edges = panel.x.value(np.linspace(0.2, 0.8, _SHADES + 1))
    # The shades overlap, so that no seam shows, and add up to an even ramp.
    layers = with_opacity(colour, 1 / np.arange(_SHADES, 0, -1))
    draw_rectangles(canvas, style, Paint(layers, None), edges[:-1], bottom, edges[-1], top)
    draw_rectangles(canvas, style, Paint(), edges[0], bottom, edges[-1], top)
    labels, sides = ["Cook's D: 0", f"{largest:.3g}"], np.array([2, 4])
    draw_text_beside(canvas, style, edges[[0, -1]], floats([middle, middle]), labels, sides)


@builtin("influencePlot", visible=None)
def influence_plot(
    ctx: Context,
    model: AnyModel,
    scale: float = 10,
    dots: Dots = NO_DOTS,
    fill: bool = True,
    fill_col: Value | None = None,
    fill_alpha: float = 0.5,
) -> Value:
    """Studentized residuals against leverage, in circles whose areas show Cook's distance.

    The result lists the rows that are most extreme in any of the three, or those that `id` picks
    (see `showLabels`).

    > influencePlot(lm(mpg ~ wt + hp, mtcars))
    """
    cases, arguments = single_cases(model), Arguments(ctx, dots.items())
    x, y = cases.leverage, influence.studentized_residuals(cases)
    distances = influence.cooks_distances(cases)
    if np.isnan(y).all() or not np.nanmax(distances) > 0:
        raise RError("there are no residuals to plot")
    if not (scale >= 0 and 0 <= fill_alpha <= 1):
        raise RError("'scale' must be positive, and 'fill.alpha' from 0 to 1")
    canvas, shares = arguments.canvas, np.nan_to_num(distances / np.nanmax(distances))
    noteworthy = np.abs(y), x, distances
    labeller = labeller_of(arguments, model.frame.labels, True, *noteworthy)
    colour = pack(arguments.add(fill=fill_col).colours("fill", int(palette_of(ctx)[1])))[:1]
    titles = Frame(xlab="Hat-Values", ylab="Studentized Residuals")
    arguments.values.setdefault("grid", Logical.of(False))
    style = start_plot(arguments, x, y, titles).but(cex=min(scale, 1000) * np.sqrt(shares))
    draw_verticals(canvas, canvas.style.but(lty="dashed"), floats([2, 3]) * x.mean())
    draw_horizontals(canvas, canvas.style.but(lty="dashed"), [-2.0, 0.0, 2.0])
    draw_points(canvas, style, x, y)
    if fill:
        draw_points(canvas, style.but(pch=16, col=with_opacity(colour, fill_alpha * shares)), x, y)
        _draw_colour_scale(canvas, colour, np.nanmax(distances))
    rows = labeller.label(canvas, x, y)
    rows = np.sort(rows) if len(labeller.methods) == len(noteworthy) else rows
    columns = {"StudRes": y, "Hat": x, "CookD": distances}
    table = make_frame({k: Double(v[rows]) for k, v in columns.items()}, labeller.names.take(rows))
    return shown_if_any(ctx, table if len(rows) else NULL)


@builtin("influenceIndexPlot", visible=False)
@builtin("infIndexPlot", visible=False)
def influence_index_plot(
    ctx: Context, model: AnyModel, vars_: Strings | None = None, dots: Dots = NO_DOTS
) -> None:
    """Draw each row's "Cook" distance, "Studentized" residual, "Bonf" p-value and "hat" value.

    `...` takes `id` (see `showLabels`), `grid` and `main`.

    > car::influenceIndexPlot(lm(dist ~ speed, cars), vars = c("Cook", "hat"))
    """
    wanted = [name.lower() for name in vars_ or _MEASURES]
    chosen = as_character(ctx.apply("match.arg", wanted, list(_MEASURES), several_ok=True))
    cases, arguments = single_cases(model), Arguments(ctx, dots.items())
    canvas, residuals = arguments.canvas, influence.studentized_residuals(cases)
    p_values = 2 * student.cdf(-np.abs(residuals), cases.residual_df - 1)
    measures = {
        "cook": influence.cooks_distances(cases),
        "studentized": residuals,
        "bonf": np.minimum(1, len(residuals) * p_values),
        "hat": cases.leverage,
    }
    labeller = labeller_of(arguments, model.frame.labels, True, "y")
    main = arguments.take("main") or Character.of("Diagnostic Plots")
    xlab, x = arguments.take("xlab") or Character.of("Index"), np.arange(1.0, len(residuals) + 1)
    with canvas.rearranged():
        ctx.apply("par", mfrow=[len(chosen), 1], mar=[1, 4, 0, 2], oma=[6, 0, 6, 0])
        for name in chosen.strings():
            y = measures[name]
            style = start_plot(arguments.copy(), x, y, Frame(ylab=_MEASURES[name]), xaxt="n")
            draw_axis(canvas, canvas.style, Axis(1, labels=()))
            draw_segments(canvas, style, x, float(name == "bonf"), x, y)
            draw_points(canvas, style, x, y)
            if name == "studentized":
                draw_horizontals(canvas, canvas.style.but(lty="dashed"), 0.0)
            labeller.label(canvas, x, y)
        draw_axis(canvas, canvas.style.but(xpd=None), Axis(1))
        ctx.apply("mtext", main, side=3, line=1, outer=True, cex=1.2)
        ctx.apply("mtext", xlab, side=1, line=3, outer=True)
