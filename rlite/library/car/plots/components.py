"""Component-plus-residual plots."""

from __future__ import annotations

from typing import Any

import numpy as np

from rlite.errors import RError
from rlite.graphics.frame import Frame
from rlite.graphics.primitives import draw_straight_line
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.car.plots.added_variables import residual_labeller
from rlite.library.car.plots.curves import polynomial, smoother_of
from rlite.library.car.plots.panels import panels, scatter
from rlite.library.car.plots.settings import line_colours, line_style
from rlite.library.car.plots.terms import (
    chosen_terms,
    columns_of_term,
    fit_of,
    one_term,
    refitted,
    response_name,
    share_of,
    values_of,
)
from rlite.library.graphics.arguments import Arguments, finite_number, flag
from rlite.library.graphics.plot import draw_pair
from rlite.library.stats.modelling.influence import AnyModel
from rlite.library.stats.modelling.models import Model
from rlite.numerics.arrays import Floats
from rlite.stats.linear_model import LinearFit
from rlite.values import NULL, Double, List, Value
from rlite.values.frames import make_frame

_HIGHEST_ORDER = 20


def _partial_residuals(model: Model[Any], term: int, powers: list[Floats]) -> Floats:
    """A term's share of the fit, with further powers of it in the model, plus the residuals."""
    fit, own = fit_of(model), columns_of_term(model, term)
    if powers:
        fit, own = refitted(fit, fit.design.extended(*powers)), np.append(own, [True] * len(powers))
    residuals = fit.residuals if isinstance(fit, LinearFit) else fit.working_residuals
    return share_of(fit, own) + residuals


def _draw(arguments: Arguments, model: Model[Any], term: int) -> Value:
    """One plot. The result is its points, or NULL for the boxes of a factor."""
    own, canvas = model.frame.terms, arguments.canvas
    if any(len(members) > 1 for members in own.members):
        raise RError("C+R plots not available for models with interactions.", "Try avPlots().")
    labeller, smoother = residual_labeller(arguments, model, False), smoother_of(arguments, True)
    colours, width = line_colours(arguments), arguments.read("lwd", finite_number, 2)
    has_line, order = arguments.read("line", flag, True), arguments.read("order", finite_number, 1)
    if not 1 <= order <= _HIGHEST_ORDER:
        raise RError(f"'order' must be from 1 to {_HIGHEST_ORDER}")
    x, name = values_of(model, term), own.labels[term]
    ylab = f"Component+Residual({response_name(model)})"
    if not isinstance(x, np.ndarray):
        for unused in "grid", "col":
            arguments.take(unused)
        draw_pair(arguments, x, Double(_partial_residuals(model, term, [])), (name, ylab))
        return NULL
    y = _partial_residuals(model, term, [(x - x.mean()) ** k for k in range(2, int(order) + 1)])
    scatter(arguments, x, y, Frame(xlab=name, ylab=ylab))
    if has_line:
        line = line_style(arguments, colours[0], "dashed", width)
        draw_straight_line(canvas, line, *polynomial(x, y))
    if smoother:
        smoother.draw(line_style(arguments, colours[1]), x, y)
    labeller.label(canvas, x, y)
    return make_frame([(name, Double(x)), (response_name(model), Double(y))], model.frame.labels)


@builtin("crPlots", visible=False)
@builtin("crp", visible=False)
def component_residual_plots(
    ctx: Context,
    model: AnyModel,
    terms: Value | None = None,
    layout: Value | None = None,
    ask: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Each term's share of the fit plus the residuals. A smooth that leaves the line shows a curve.

    `...` takes `id` (see `showLabels`), `smooth` (see `loessLine`), `order`, `line`, `col.lines`
    and `grid`. The result holds the points of each plot but those of factors.

    > crPlots(lm(mpg ~ wt + hp, mtcars))
    """
    chosen, arguments = chosen_terms(ctx, model, terms), Arguments(ctx, dots.items())
    labels = model.frame.terms.labels
    with panels(arguments, len(chosen), layout, "Component + Residual Plots"):
        drawn = {labels[term]: _draw(arguments.copy(), model, term) for term in chosen}
    return List.named({name: points for name, points in drawn.items() if points is not NULL})


@builtin("crPlot", visible=False)
def component_residual_plot(
    ctx: Context, model: AnyModel, variable: str, dots: Dots = NO_DOTS
) -> Value:
    """The component-plus-residual plot of one term.

    > crPlot(lm(mpg ~ wt + hp, mtcars), "wt")
    """
    return _draw(Arguments(ctx, dots.items()), model, one_term(ctx, model, variable))
