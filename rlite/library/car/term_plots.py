"""Plots of a fit term by term: added variables, components and residuals."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.formula.encoding import prepared
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Integers
from rlite.library.car.panels import (
    LINE,
    Labelled,
    chosen_terms,
    draw_fit,
    draw_smooth,
    label_points,
    largest,
    panels,
    scatter,
)
from rlite.library.stats.modelling.influence import AnyModel, kept_names, single_cases
from rlite.library.stats.modelling.model_frames import numbers_in_use
from rlite.library.stats.modelling.models import Model
from rlite.numerics.arrays import Floats
from rlite.stats.comparisons import chi_squared_tests
from rlite.stats.generalized_model import GeneralizedFit
from rlite.stats.inference.result import normal_p_value, t_p_value
from rlite.stats.linear_model import LinearFit
from rlite.stats.partial import added_variables, curvature_statistic
from rlite.values import NULL, Character, List, Value
from rlite.values.conversion import matrix
from rlite.values.vectors import with_na

_ADDED_TITLE = Character.of("Added-Variable Plots")
_COMPONENT_TITLE = Character.of("Component + Residual Plots")
_NO_TITLE = Character.of("")


def _working_fit(model: Model[Any]) -> LinearFit:
    """A linear fit, or the last weighted one in a generalized fit."""
    single_cases(model)
    fit: LinearFit = model.fit if isinstance(model.fit, LinearFit) else model.fit.working
    return fit


def _draw_added(
    ctx: Context,
    model: Model[Any],
    names: list[str],
    id: int,
    grid: bool,
    dots: Dots,
    **usual: object,
) -> list[Value]:
    fit, kept = _working_fit(model), kept_names(model, single_cases(model))
    across, up = added_variables(fit)
    response, labels = model.frame.terms.column_names[0], model.frame.labels
    drawn: list[Value] = []
    for name in names:
        if name not in kept:
            message = f"{name} is not an estimated column of the model matrix."
            raise RError(message, did_you_mean(name, kept))
        at = kept.index(name)
        x, y = across[:, at], up[:, at]
        scatter(
            ctx, x, y, grid, dots, xlab=f"{name} | others", ylab=f"{response} | others", **usual
        )
        ctx.apply("abline", 0.0, fit.solution.coefficients[at], col=LINE, lwd=2)
        odd = np.union1d(largest(np.abs(x - x.mean()), id), largest(np.abs(fit.residuals), id))
        label_points(ctx, x, y, labels, odd)
        drawn.append(matrix(np.column_stack([x, y]), labels, (name, response)))
    return drawn


@builtin("avPlots", visible=False)
def added_variable_plots(
    ctx: Context,
    model: AnyModel,
    terms: Value | None = None,
    intercept: bool = False,
    layout: Integers | None = None,
    ask: bool = False,
    main: Value = _ADDED_TITLE,
    dots: Dots = NO_DOTS,
    id: Labelled = 2,
    grid: bool = True,
) -> Value:
    """For each coefficient, the response against its column, both less what the others explain.

    > avPlots(lm(mpg ~ wt + hp, mtcars))
    """
    wanted = {term + 1 for term in chosen_terms(ctx, model, terms)} | ({0} if intercept else set())
    kept = single_cases(model).solution.kept
    names = [model.names[at] for at in kept if model.encoding.assign[at] in wanted]
    with panels(ctx, len(names), layout, main):
        return List.of(_draw_added(ctx, model, names, id, grid, dots), names)


@builtin("avPlot", visible=False)
def added_variable_plot(
    ctx: Context,
    model: AnyModel,
    variable: str,
    id: Labelled = 2,
    dots: Dots = NO_DOTS,
    grid: bool = True,
) -> Value:
    """The added-variable plot of one coefficient.

    > avPlot(lm(mpg ~ wt + hp, mtcars), "wt")
    """
    title = f"Added-Variable Plot: {variable}"
    return _draw_added(ctx, model, [variable], id, grid, dots, main=title)[0]


def _component(model: Model[Any], term: int) -> Floats:
    """A term's share of the linear predictor, about its mean."""
    solution, own = model.fit.solution, np.equal(model.encoding.assign, term + 1)
    coefficients = np.where(own, solution.padded(solution.coefficients), 0.0)
    share = model.design.times(coefficients, solution.shift)
    centred: Floats = share - share.mean()
    return centred


def _horizontal(model: Model[Any], term: int) -> Value | Floats:
    """A main effect's factor or numbers; for one of several columns, its share of the fit."""
    at = model.frame.terms.members[term][0]
    if at in model.encoding.levels:
        return prepared(model.frame)[at]
    numbers = numbers_in_use(model.frame, model.frame.variables[at])
    return numbers if len(numbers) == model.frame.height else _component(model, term)


@builtin("crPlots", visible=False)
@builtin("crPlot", visible=False)
def component_residual_plots(
    ctx: Context,
    model: AnyModel,
    terms: Value | None = None,
    layout: Integers | None = None,
    ask: bool = False,
    main: Value = _COMPONENT_TITLE,
    dots: Dots = NO_DOTS,
    variable: Character | None = None,
    id: Labelled = 0,
    line: bool = True,
    smooth: bool = True,
    grid: bool = True,
) -> None:
    """Each term's share of the fit plus the residuals. A smooth that leaves the line shows a curve.

    > crPlots(lm(mpg ~ wt + hp, mtcars))
    """
    own, residuals = model.frame.terms, _working_fit(model).residuals
    if any(len(members) > 1 for members in own.members):
        raise RError("C+R plots not available for models with interactions.", "Try avPlots().")
    chosen = chosen_terms(ctx, model, variable or terms)
    with panels(ctx, len(chosen), layout, main):
        for term in chosen:
            x, y = _horizontal(model, term), _component(model, term) + residuals
            ylab = f"Component+Residual({own.column_names[0]})"
            scatter(ctx, x, y, grid, dots, xlab=own.labels[term], ylab=ylab)
            if isinstance(x, np.ndarray):
                if line:
                    draw_fit(ctx, x, y, lty=2)
                if smooth:
                    draw_smooth(ctx, x, y)
                label_points(ctx, x, y, model.frame.labels, largest(np.abs(residuals), id))


def _curvature_test(model: Model[Any], term: int) -> tuple[float, float]:
    fit, x = model.fit, _horizontal(model, term)
    if not isinstance(x, np.ndarray) or model.encoding.assign.count(term + 1) > 1:
        return np.nan, np.nan
    if isinstance(fit, LinearFit):
        statistic = curvature_statistic(fit, x)
        return statistic, t_p_value(statistic, fit.residual_df - 1, "two.sided")
    larger = GeneralizedFit(fit.problem.with_design(fit.design.extended(x**2)), fit.control)
    gain, df = np.array([fit.deviance - larger.deviance]), np.array([larger.rank - fit.rank], float)
    return gain.item(), chi_squared_tests(gain, df, 1).item()


@builtin("residualPlots", visible=False)
@builtin("residualPlot", visible=False)
def residual_plots(
    ctx: Context,
    model: AnyModel,
    terms: Value | None = None,
    layout: Integers | None = None,
    ask: bool = False,
    main: Value = _NO_TITLE,
    fitted: bool = True,
    dots: Dots = NO_DOTS,
    plot: bool = True,
    tests: bool = True,
    id: Labelled = 0,
    grid: bool = True,
) -> Value:
    """Pearson residuals against each predictor and the fit, with a test of each for curvature.

    `residualPlot` draws only the one against the fit.

    > residualPlots(lm(mpg ~ wt + hp, mtcars))
    """
    own, fit, is_linear = model.frame.terms, model.fit, isinstance(model.fit, LinearFit)
    residuals, is_single = single_cases(model).pearson_residuals, ctx.generic == "residualPlot"
    chosen = [at for at in chosen_terms(ctx, model, terms) if len(own.members[at]) == 1]
    chosen = [] if is_single and terms is None else chosen
    axes = {own.labels[term]: _horizontal(model, term) for term in chosen}
    if fitted and not (is_single and chosen):
        axes["Fitted values" if is_linear else "Linear Predictor"] = (
            fit.fitted if is_linear else fit.predictor
        )
    draw_trend = partial(draw_fit, degree=2) if is_linear else draw_smooth
    if plot:
        with panels(ctx, len(axes), layout, main):
            for label, x in axes.items():
                scatter(ctx, x, residuals, grid, dots, xlab=label, ylab="Pearson residuals")
                ctx.apply("abline", h=0.0, lty=2)
                if isinstance(x, np.ndarray):
                    draw_trend(ctx, x, residuals)
                    label_points(ctx, x, residuals, model.frame.labels, largest(abs(residuals), id))
    results = {own.labels[term]: _curvature_test(model, term) for term in chosen}
    if is_linear and fitted:
        statistic = curvature_statistic(fit, fit.fitted)
        results["Tukey test"] = statistic, normal_p_value(statistic, "two.sided")
    if not tests or is_single or not results:
        return NULL
    table = matrix(
        with_na(np.array([*results.values()])), results, ("Test stat", "Pr(>|Test stat|)")
    )
    ctx.apply("printCoefmat", table, has_Pvalue=True, na_print="")
    return table
