"""The response against one column or term, both less what the others explain."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.graphics.frame import Frame
from rlite.graphics.primitives import draw_straight_line
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.car.plots.curves import ellipses_of, polynomial
from rlite.library.car.plots.labels import Labeller, labeller_of, shown_if_any
from rlite.library.car.plots.panels import panels, scatter
from rlite.library.car.plots.settings import line_colours, line_style, palette_of
from rlite.library.car.plots.terms import (
    chosen_terms,
    columns_of_term,
    fit_of,
    one_term,
    refitted,
    response_name,
)
from rlite.library.graphics.arguments import Arguments, finite_number, flag, numbers
from rlite.library.stats.linear.lm import LinearModel
from rlite.library.stats.modelling.influence import AnyModel, kept_names, single_cases
from rlite.library.stats.modelling.models import Model
from rlite.numerics.arrays import Floats
from rlite.stats.linear_model import LinearFit
from rlite.stats.partial import added_variables
from rlite.values import Double, List, Value
from rlite.values.conversion import matrix
from rlite.values.frames import make_frame

Weighting = Literal["Wang", "Weisberg"]


def residual_labeller(arguments: Arguments, model: Model[Any], is_on: bool) -> Labeller:
    """By default, for the largest residuals and the points farthest to the left or right."""
    sizes = np.abs(single_cases(model).pearson_residuals)
    return labeller_of(arguments, model.frame.labels, is_on, sizes, "x")


def _draw(
    arguments: Arguments,
    model: Model[Any],
    name: str,
    points: tuple[Floats, Floats],
    weights: Floats | None,
    frame: Frame,
) -> Value:
    """One plot. The result is its labelled points."""
    canvas, (x, y) = arguments.canvas, points
    labeller, ellipses = residual_labeller(arguments, model, True), ellipses_of(arguments, False)
    width = arguments.read("lwd", finite_number, 2)
    line = line_style(arguments, line_colours(arguments)[:1], lwd=width)
    size = arguments.read("cex", numbers, canvas.layout.cex)
    if arguments.read("pt.wts", flag, False) and weights is not None:
        size = size * np.sqrt(weights) / np.sqrt(weights).mean()
    titles = frame._replace(xlab=f"{name} | others", ylab=f"{response_name(model)}  | others")
    scatter(arguments, x, y, titles, cex=size)
    draw_straight_line(canvas, line, *polynomial(x, y, 1, weights))
    if ellipses:
        ellipses.draw(canvas, line.but(col=palette_of(arguments.ctx)[1]), x, y)
    return labeller.numbered(labeller.label(canvas, x, y))


def _marginal_limits(whole: Floats, rest: Floats) -> tuple[float, float]:
    both = np.append(whole - whole.mean(), rest)
    return both.min(), both.max()


def _added_plots(
    arguments: Arguments, model: Model[Any], names: list[str], weighting: Weighting, frame: Frame
) -> Iterator[Value]:
    """Draw the plot of each column, and give its points."""
    fit, kept = fit_of(model), kept_names(model, single_cases(model))
    if isinstance(fit, LinearFit):
        linear = fit
    elif weighting == "Wang":
        linear = fit.working
    else:
        linear = LinearFit(fit.design, fit.outcome.y, fit.outcome.weights)
    across, up = added_variables(linear)
    is_marginal = arguments.read("marginal.scale", flag, False)
    for name in names:
        if name not in kept:
            message = f"{name} is not an estimated column of the model matrix."
            raise RError(message, did_you_mean(name, kept))
        at, column = kept.index(name), model.names.index(name)
        x, y, titles = across[:, at], up[:, at], (name, response_name(model))
        if not isinstance(fit, LinearFit):
            others = [each for each in range(fit.design.width) if each != column]
            y = fit.restricted(others).pearson_residuals
        if is_marginal:
            whole = fit.design.restricted([column]).to_matrix().ravel()
            xlim, ylim = _marginal_limits(whole, x), _marginal_limits(linear.response, y)
            frame = frame._replace(xlim=xlim, ylim=ylim)
        _draw(arguments.copy(), model, name, (x, y), linear.weights, frame)
        if isinstance(fit, LinearFit):
            yield matrix(np.column_stack([x, y]), model.frame.labels, titles)
        else:
            yield make_frame(zip(titles, (Double(x), Double(y)), strict=True), model.frame.labels)


@builtin("avPlots", visible=False)
@builtin("avp", visible=False)
def added_variable_plots(
    ctx: Context,
    model: AnyModel,
    terms: Value | None = None,
    intercept: bool = False,
    layout: Value | None = None,
    ask: bool = False,
    dots: Dots = NO_DOTS,
    type: Weighting = "Wang",
) -> Value:
    """For each coefficient, the response against its column, both less what the others explain.

    `...` takes `id` (see `showLabels`), `col.lines`, `pt.wts`, `grid`, `ellipse` and
    `marginal.scale`. The result holds the points of each plot.

    > avPlots(lm(mpg ~ wt + hp, mtcars))
    """
    wanted = {term + 1 for term in chosen_terms(ctx, model, terms)} | ({0} if intercept else set())
    kept, arguments = single_cases(model).solution.kept, Arguments(ctx, dots.items())
    names = [model.names[at] for at in kept if model.encoding.assign[at] in wanted]
    with panels(arguments, len(names), layout, "Added-Variable Plots"):
        return List.of(list(_added_plots(arguments, model, names, type, Frame())), names)


@builtin("avPlot", visible=False)
def added_variable_plot(
    ctx: Context, model: AnyModel, variable: str, dots: Dots = NO_DOTS, type: Weighting = "Wang"
) -> Value:
    """The added-variable plot of one coefficient.

    > avPlot(lm(mpg ~ wt + hp, mtcars), "wt")
    """
    frame = Frame(main=f"Added-Variable Plot: {variable}")
    return next(_added_plots(Arguments(ctx, dots.items()), model, [variable], type, frame))


def _leverage_plot(arguments: Arguments, model: Model[LinearFit], term: int) -> Value:
    fit, others = model.fit, np.flatnonzero(~columns_of_term(model, term)).tolist()
    rest = refitted(fit, fit.design.restricted(others))
    assert isinstance(rest, LinearFit)
    points = rest.residuals - fit.residuals, rest.residuals
    arguments.values.setdefault("cex", Double.of(1.0))
    return _draw(arguments, model, model.frame.terms.labels[term], points, fit.weights, Frame())


@builtin("leveragePlots", visible=False)
def leverage_plots(
    ctx: Context,
    model: LinearModel,
    terms: Value | None = None,
    layout: Value | None = None,
    ask: bool = False,
    dots: Dots = NO_DOTS,
) -> float:
    """For each term, draw the response against the term's share of it, both less the other terms.

    These are Sall's (1990) added-variable plots for terms of any number of columns.

    > car::leveragePlots(lm(mpg ~ wt + factor(cyl), mtcars))
    """
    chosen, arguments = chosen_terms(ctx, model, terms), Arguments(ctx, dots.items())
    with panels(arguments, len(chosen), layout, "Leverage Plots"):
        for term in chosen:
            _leverage_plot(arguments.copy(), model, term)
    return 0.0


@builtin("leveragePlot", visible=None)
def leverage_plot(ctx: Context, model: LinearModel, term_name: str, dots: Dots = NO_DOTS) -> Value:
    """The leverage plot of one term. The result says which points are labelled.

    > car::leveragePlot(lm(mpg ~ wt + hp, mtcars), "wt")
    """
    term = one_term(ctx, model, term_name)
    return shown_if_any(ctx, _leverage_plot(Arguments(ctx, dots.items()), model, term))
