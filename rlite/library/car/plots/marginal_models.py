"""Marginal model plots (Cook and Weisberg, 1997)."""

from __future__ import annotations

from typing import Any

import numpy as np

from rlite.errors import RError, warn
from rlite.graphics.frame import Frame
from rlite.graphics.legend import Legend
from rlite.graphics.primitives import draw_lines
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles, Unsupported
from rlite.library.car.plots.curves import smoother_of
from rlite.library.car.plots.labels import labeller_of
from rlite.library.car.plots.panels import draw_key_above, panels, scatter
from rlite.library.car.plots.settings import line_colours, line_style, palette_of
from rlite.library.car.plots.terms import (
    fit_of,
    linear_predictor,
    main_effects,
    response_name,
    values_of,
)
from rlite.library.graphics.arguments import Arguments, flag
from rlite.library.stats.modelling.influence import AnyModel
from rlite.library.stats.modelling.models import Model
from rlite.numerics.arrays import Floats
from rlite.stats.linear_model import LinearFit
from rlite.stats.spread import generalized_parabola
from rlite.values import List, Value


def _draw(arguments: Arguments, model: Model[Any], xlab: str, x: Floats) -> None:
    fit, canvas = fit_of(model), arguments.canvas
    is_linear = isinstance(fit, LinearFit)
    y = fit.response if isinstance(fit, LinearFit) else fit.outcome.y
    wants_loess = isinstance(arguments.values.get("smooth"), List)
    smoother = smoother_of(arguments, True, arguments.read("sd", flag, False) and is_linear)
    labeller = labeller_of(arguments, model.frame.labels, False, "y")
    colours = palette_of(arguments.ctx)[[1, 7]]
    colours = line_colours(arguments, "col.line") if "col.line" in arguments.values else colours
    lines = line_style(arguments, colours)._replace(lty=("solid", "dashed"))
    has_key = arguments.read("key", flag, True)
    scatter(arguments, x, y, Frame(xlab=xlab, ylab=response_name(model)))
    for index, values in enumerate((y, fit.fitted) if smoother else ()):
        assert smoother is not None
        if isinstance(fit, LinearFit):
            smoother.draw(lines.series(index), x, values, index * np.sqrt(fit.residual_variance))
        elif wants_loess:
            # Robustness steps would treat one outcome of a binary response as outliers.
            plain = smoother._replace(smoothing=smoother.smoothing._replace(fits=1))
            plain.draw(lines.series(index), x, values)
        else:
            draw_lines(canvas, lines.series(index), *generalized_parabola(fit, x, values))
    if has_key:
        small = canvas.style.but(cex=0.75)
        draw_key_above(canvas, Legend(["Data", "Model"], small, lines=lines.but(lwd=1), columns=2))
    labeller.label(canvas, x, y)


@builtin("marginalModelPlots", visible=False)
@builtin("mmps", visible=False)
def marginal_model_plots(
    ctx: Context,
    model: AnyModel,
    terms: Value | None = None,
    fitted: bool = True,
    layout: Value | None = None,
    ask: bool = False,
    dots: Dots = NO_DOTS,
    groups: Unsupported = None,
) -> None:
    """Smooth the response and the fitted values against each numeric predictor.

    The two curves agree if the model is right. Those of a `glm` are parabolas on the scale of its
    link, where R fits a spline of the same size. `...` takes `id` (see `showLabels`), `smooth` (see
    `loessLine`), `sd`, `key`, `col.line` and `grid`.

    > car::marginalModelPlots(lm(mpg ~ wt + hp, mtcars))
    """
    labels, arguments = model.frame.terms.labels, Arguments(ctx, dots.items())
    each = [(labels[term], values_of(model, term)) for term in main_effects(ctx, model, terms)]
    axes = [(label, x) for label, x in each if isinstance(x, np.ndarray)]
    if len(axes) < (len(labels) if terms is None else len(each)):
        warn("Interactions and/or factors skipped")
    axes += [linear_predictor(model)] * fitted
    with panels(arguments, len(axes), layout, "Marginal Model Plots", 1.5):
        for label, x in axes:
            _draw(arguments.copy(), model, label, x)


@builtin("marginalModelPlot", visible=False)
@builtin("mmp", visible=False)
def marginal_model_plot(
    ctx: Context,
    model: AnyModel,
    variable: Doubles | None = None,
    dots: Dots = NO_DOTS,
    groups: Unsupported = None,
) -> None:
    """The marginal model plot against the fit, or against any `variable`.

    > car::mmp(lm(mpg ~ wt + hp, mtcars), mtcars$qsec)
    """
    label, x = linear_predictor(model) if variable is None else (ctx.label("variable"), variable)
    if len(x) != model.frame.height or not np.isfinite(x).all():
        raise RError(f"'variable' must be {model.frame.height} finite numbers, one for each row")
    _draw(Arguments(ctx, dots.items()), model, label, x)
