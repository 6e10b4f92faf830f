"""Residuals against each predictor and against the fit, with tests for curvature."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.graphics.frame import Frame
from rlite.graphics.primitives import draw_horizontals, draw_points, draw_straight_line
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.car.plots.boxplots import draw_labelled_boxes, outlier_labeller
from rlite.library.car.plots.curves import draw_parabola, polynomial, smoother_of
from rlite.library.car.plots.groups import Groups, split_formula
from rlite.library.car.plots.labels import labeller_of
from rlite.library.car.plots.panels import draw_key_above, panels, start_plot, symbol_key
from rlite.library.car.plots.settings import line_colours, line_style, palette_of
from rlite.library.car.plots.terms import (
    columns_of_term,
    fit_of,
    linear_predictor,
    main_effects,
    one_term,
    refitted,
    values_of,
)
from rlite.library.graphics.arguments import Arguments, finite_number, flag
from rlite.library.stats.modelling.influence import AnyModel, single_cases
from rlite.library.stats.modelling.model_frames import numbers_in_use
from rlite.library.stats.modelling.models import Model
from rlite.numerics.arrays import Floats
from rlite.stats import influence
from rlite.stats.comparisons import chi_squared_tests
from rlite.stats.generalized_model import GeneralizedFit
from rlite.stats.inference.result import normal_p_value, t_p_value
from rlite.stats.linear_model import LinearFit
from rlite.stats.partial import curvature_statistic
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, Call, Double, Logical, Value
from rlite.values.conversion import matrix
from rlite.values.vectors import with_na

ResidualType = Literal["pearson", "working", "response", "deviance", "rstudent", "rstandard"]
_NO_TEST = np.nan, np.nan


def _residuals(model: Model[Any], kind: ResidualType) -> Floats:
    cases, fit = single_cases(model), fit_of(model)
    if kind in ("working", "response"):
        if isinstance(fit, LinearFit):
            return fit.residuals
        return fit.working_residuals if kind == "working" else fit.response_residuals
    if kind == "rstudent":
        return influence.studentized_residuals(cases)
    if kind == "rstandard":
        return influence.standardized(cases, cases.deviance_residuals)
    return cases.pearson_residuals if kind == "pearson" else cases.deviance_residuals


def _horizontal(model: Model[Any], term: int | None) -> tuple[str, Value | Floats]:
    """The title and values of a term's axis, or for `None` of the fit's."""
    if term is None:
        return linear_predictor(model)
    frame = model.frame
    label, variable = frame.terms.labels[term], frame.variables[frame.terms.members[term][0]]
    if variable.inherits("poly"):
        return f"Linear part of {label}", numbers_in_use(frame, variable)[: frame.height]
    return label, values_of(model, term)


def _curvature_test(model: Model[Any], term: int | None) -> tuple[float, float]:
    fit, x = fit_of(model), _horizontal(model, term)[1]
    if not isinstance(x, np.ndarray) or (
        term is not None and columns_of_term(model, term).sum() > 1
    ):
        return _NO_TEST
    if isinstance(fit, LinearFit):
        statistic = curvature_statistic(fit, x)
        if term is None:
            return statistic, normal_p_value(statistic, "two.sided")
        return statistic, t_p_value(statistic, fit.residual_df - 1, "two.sided")
    if term is None:
        return _NO_TEST
    larger = refitted(fit, fit.design.extended(x**2))
    assert isinstance(larger, GeneralizedFit)
    gain, df = np.array([fit.deviance - larger.deviance]), np.array([larger.rank - fit.rank], float)
    return gain.item(), chi_squared_tests(gain, df, 1).item()


def _groups_named(ctx: Context, model: Model[Any], name: str | None) -> Groups:
    frame = model.frame
    if name is None:
        return Groups.of(ctx, None, "", frame.height)
    names = list(frame.terms.column_names)
    if name not in names:
        raise RError("groups must be in the model", did_you_mean(name, names))
    return Groups.of(ctx, frame.select(frame.variables[names.index(name)]), name, frame.height)


def _draw(
    arguments: Arguments, model: Model[Any], term: int | None, kind: ResidualType, groups: Groups
) -> None:
    ctx, canvas, is_grouped = arguments.ctx, arguments.canvas, bool(groups.names)
    (xlab, x), y = _horizontal(model, term), _residuals(model, kind)
    titles, names = Frame(xlab=xlab, ylab=f"{kind.capitalize()} residuals"), model.frame.labels
    is_linear = isinstance(fit_of(model), LinearFit)
    smoother, has_line = smoother_of(arguments, not is_linear), arguments.read("linear", flag, True)
    has_parabola = arguments.read("quadratic", flag, is_linear and not is_grouped)
    has_key, width = arguments.read("key", flag, True), arguments.read("lwd", finite_number, 1)
    parabola = line_style(arguments, line_colours(arguments, "col.quad")[:1], lwd=width)
    level = canvas.style.but(lty="dashed")
    if not isinstance(x, np.ndarray):
        for unused in "grid", "col":
            arguments.take(unused)
        boxes = Groups.of(ctx, x, xlab, len(y))
        draw_labelled_boxes(arguments, outlier_labeller(arguments, names), y, boxes, titles)
        draw_horizontals(canvas, level, 0.0)
        return
    labeller = labeller_of(arguments, names, False, "r")
    marks = {"col": palette_of(ctx), "pch": groups.symbols} if is_grouped else {}
    style = start_plot(arguments, x, y, titles, **marks)
    for index, rows in enumerate(groups.members):
        own, points = style.series(index) if is_grouped else style, (x[rows], y[rows])
        draw_points(canvas, own, *points)
        if has_line and is_grouped:
            draw_straight_line(canvas, level.but(col=own.col), *polynomial(*points))
        elif has_line:
            draw_horizontals(canvas, level, 0.0)
        if has_parabola:
            draw_parabola(canvas, parabola.but(col=own.col) if is_grouped else parabola, *points)
        if smoother:
            colour = own.col if is_grouped else palette_of(ctx)[2]
            smoother.draw(line_style(arguments, colour), *points)
    if is_grouped and has_key:
        key = symbol_key(canvas, [f"{groups.title} = {name}" for name in groups.names], style)
        draw_key_above(canvas, key._replace(box=None, y_spacing=0.8))
    labeller.label(canvas, x, y)


@builtin("residualPlots", visible=False)
def residual_plots(
    ctx: Context,
    model: AnyModel,
    terms: Value | None = None,
    layout: Value | None = None,
    ask: bool = False,
    dots: Dots = NO_DOTS,
    fitted: bool = True,
    AsIs: bool = True,
    plot: bool = True,
    tests: bool = True,
    groups: str | None = None,
    type: ResidualType = "pearson",
) -> Value:
    """Residuals against each predictor and the fit, with a test of each for curvature.

    `...` takes `id` (see `showLabels`), `smooth` (see `loessLine`), `linear`, `quadratic`,
    `col.quad`, `key` and `grid`.

    > residualPlots(lm(mpg ~ wt + hp, mtcars))
    """
    if isinstance(terms, Call):
        terms, code = split_formula(terms)
        groups = groups if code is None else deparse_line(code)
    labels, arguments = model.frame.terms.labels, Arguments(ctx, dots.items())
    chosen: dict[str, int | None] = {
        labels[term]: term
        for term in main_effects(ctx, model, terms)
        if AsIs or not labels[term].startswith("I(")
    }
    if plot:
        drawn, parts = [*chosen.values(), *[None] * fitted], _groups_named(ctx, model, groups)
        with panels(arguments, len(drawn), layout, "", 1.1 + len(parts.names)):
            for term in drawn:
                _draw(arguments.copy(), model, term, type, parts)
    if fitted and isinstance(fit_of(model), LinearFit):
        chosen["Tukey test"] = None
    if not chosen:
        return NULL
    results = np.array([_curvature_test(model, term) for term in chosen.values()])
    table = matrix(with_na(results), chosen, ("Test stat", "Pr(>|Test stat|)"))
    if tests and groups is None:
        ctx.apply("printCoefmat", table, has_Pvalue=True, na_print="")
    return table


@builtin("residualPlot", visible=False)
def residual_plot(
    ctx: Context,
    model: AnyModel,
    variable: str = "fitted",
    type: ResidualType = "pearson",
    groups: str | None = None,
    plot: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """Residuals against the fit or one term. The result is the test for curvature.

    > residualPlot(lm(mpg ~ wt + hp, mtcars), "wt")
    """
    term = None if variable == "fitted" else one_term(ctx, model, variable)
    if term is not None and len(model.frame.terms.members[term]) > 1:
        raise RError(f"{variable} is an interaction, which has no axis")
    if plot:
        _draw(Arguments(ctx, dots.items()), model, term, type, _groups_named(ctx, model, groups))
    test = _curvature_test(model, term)
    return Logical.of([None, None]) if test is _NO_TEST else Double.of(test, ["Test", "Pvalue"])
