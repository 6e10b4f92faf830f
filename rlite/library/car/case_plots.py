"""Plots that pick out unusual rows: quantile comparisons, influence and scatterplots."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.formula.memory import function_names
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import (
    NO_DOTS,
    Context,
    Dots,
    Doubles,
    Numeric,
    Promise,
    Unsupported,
)
from rlite.library.base.vectors.random_state import random_stream
from rlite.library.car.panels import (
    LINE,
    Labelled,
    draw_fit,
    draw_smooth,
    label_points,
    largest,
    package_function,
    scatter,
)
from rlite.library.stats.linear.lm import LinearModel
from rlite.library.stats.modelling.influence import AnyModel, single_cases
from rlite.library.stats.modelling.model_frames import numbers_in_use, observe
from rlite.numerics.arrays import Floats, Indices, Mask
from rlite.stats import influence
from rlite.stats.quantile_plots import QUARTILES, line_through
from rlite.stats.quantiles import quantiles
from rlite.values import NULL, Call, Character, Double, Integer, Logical, Value, check_length
from rlite.values.attributes import is_numeric
from rlite.values.coercion import as_logical, doubles
from rlite.values.frames import make_frame
from rlite.values.lazy import NumberLabels, RowNumbers

# The normal quantile for pointwise 95% envelopes.
_Z = 1.959963984540054
_SHAPE_ARGUMENTS = frozenset(
    {"df", "df1", "df2", "shape", "shape1", "shape2", "rate", "scale", "mean", "sd"}
)


def _draw_envelope(ctx: Context, scores: Floats, lower: Floats, upper: Floats) -> None:
    outline = np.append(scores, scores[::-1]), np.append(lower, upper[::-1])
    ctx.apply("polygon", *outline, col="#0000FF26", border=LINE)


def _identified(rows: Indices, names: Character) -> Value:
    """Row numbers, named unless their names only repeat them."""
    chosen = names.take(rows)
    is_plain = chosen.strings() == [str(row + 1) for row in rows]
    return Integer.of(rows + 1, None if is_plain else chosen)


@builtin("qqPlot", method="default", visible=None)
def quantile_plot(
    ctx: Context,
    x: Numeric,
    distribution: str = "norm",
    dots: Dots = NO_DOTS,
    groups: Unsupported = None,
    envelope: bool = True,
    line: Literal["quartiles", "none"] = "quartiles",
    id: Labelled = 2,
    grid: bool = True,
) -> Value:
    """Sorted values against the quantiles of a distribution, with a pointwise 95% envelope.

    The result says where the most extreme values are.

    > qqPlot(cars$dist)
    """
    numbers, names = doubles(x), x.names or NumberLabels(RowNumbers(len(x)))
    order = np.argsort(numbers, kind="stable")[: np.count_nonzero(~np.isnan(numbers))]
    if len(order) < 2:
        raise RError("'x' must have at least two values")
    shape = {name: value for name, value in dots.items() if name in _SHAPE_ARGUMENTS}

    def theory(prefix: str, at: Floats) -> Floats:
        function = ctx.find_function(prefix + distribution)
        if function is None:
            raise RError(f'could not find function "{prefix}{distribution}"')
        return doubles(ctx.apply(function, at, **shape))

    chances, sample = doubles(ctx.apply("ppoints", len(order))), numbers[order]
    scores, style = theory("q", chances), {k: v for k, v in dots.items() if k not in shape}
    scatter(
        ctx,
        scores,
        sample,
        grid,
        NO_DOTS,
        **{"xlab": f"{distribution} quantiles", "ylab": ctx.label("x"), **style},
    )
    if line == "quartiles":
        intercept, slope = line_through(theory("q", QUARTILES), quantiles(sample, QUARTILES))
        ctx.apply("abline", intercept, slope, col=LINE, lwd=2)
        if envelope:
            margin = (
                _Z * slope / theory("d", scores) * np.sqrt(chances * (1 - chances) / len(order))
            )
            middle = intercept + slope * scores
            _draw_envelope(ctx, scores, middle - margin, middle + margin)
    odd = largest(np.abs(sample - sample.mean()), id)
    label_points(ctx, scores, sample, names.take(order), odd)
    ctx.set_visible(len(odd) > 0)
    return _identified(order[odd], names) if len(odd) else NULL


@builtin("qqPlot", method="lm", visible=None)
def residual_quantile_plot(
    ctx: Context,
    x: LinearModel,
    dots: Dots = NO_DOTS,
    distribution: Literal["t", "norm"] = "t",
    line: Literal["quartiles", "none"] = "quartiles",
    simulate: bool = True,
    envelope: bool = True,
    reps: int = 100,
    id: Labelled = 2,
    grid: bool = True,
) -> Value:
    """Studentized residuals against t quantiles, with an envelope from simulated responses.

    > qqPlot(lm(dist ~ speed, cars))
    """
    cases = influence.cases_of(x.fit)
    residuals = influence.studentized_residuals(cases)
    shape = {"df": cases.residual_df - 1} if distribution == "t" else {}
    usual = {
        "xlab": f"{distribution} Quantiles",
        "ylab": f"Studentized Residuals({ctx.label('x')})",
    }
    named = {**usual, **shape, **dict(dots.items()), "envelope": envelope and not simulate}
    arguments = {"distribution": distribution, "line": line, "id": {"n": id}, "grid": grid, **named}
    ctx.apply(package_function(ctx, "qqPlot"), x.by_row(residuals), **arguments)
    if simulate and envelope:
        known = ~np.isnan(residuals)
        scores = ctx.apply(f"q{distribution}", ctx.apply("ppoints", int(known.sum())), **shape)
        _draw_envelope(ctx, doubles(scores), *_simulated_envelope(ctx, cases, known, reps))
    odd = np.sort(largest(np.abs(residuals), id))
    ctx.set_visible(len(odd) > 0)
    labels = x.frame.labels_with_omitted
    places = np.delete(np.arange(len(labels)), [] if x.frame.omitted is None else x.frame.omitted)
    return _identified(places[odd], labels) if len(odd) else NULL


def _simulated_envelope(ctx: Context, cases: influence.Cases, known: Mask, reps: int) -> Floats:
    if reps < 2:
        raise RError("'reps' must be at least 2")
    errors = random_stream(ctx).normals(check_length(reps * cases.design.height))
    return influence.residual_envelope(cases, errors.reshape(reps, -1), known)


@builtin("influencePlot", visible=None)
def influence_plot(
    ctx: Context, model: AnyModel, scale: float = 10, dots: Dots = NO_DOTS, id: Labelled = 2
) -> Value:
    """Studentized residuals against leverage, in circles whose areas show Cook's distance.

    The result lists the rows that are most extreme in any of the three.

    > influencePlot(lm(mpg ~ wt + hp, mtcars))
    """
    cases, labels = single_cases(model), model.frame.labels
    leverage, residuals = cases.leverage, influence.studentized_residuals(cases)
    distances = influence.cooks_distances(cases)
    if np.isnan(residuals).all():
        raise RError("there are no residuals to plot")
    sizes = scale * np.sqrt(np.nan_to_num(distances / np.nanmax(distances)))
    usual = {"xlab": "Hat-Values", "ylab": "Studentized Residuals", "pch": 21, "bg": "#0000FF40"}
    scatter(ctx, leverage, residuals, False, dots, cex=sizes, **usual)
    ctx.apply("abline", v=np.array([2, 3]) * leverage.mean(), h=[-2.0, 0.0, 2.0], lty=2)
    odd = np.unique(np.concatenate([largest(x, id) for x in (abs(residuals), leverage, distances)]))
    label_points(ctx, leverage, residuals, labels, odd)
    ctx.set_visible(len(odd) > 0)
    columns = {"StudRes": residuals, "Hat": leverage, "CookD": distances}
    table = make_frame({name: Double(x[odd]) for name, x in columns.items()}, labels.take(odd))
    return table if len(odd) else NULL


@builtin("scatterplot", method="default", visible=False)
def scatterplot(
    ctx: Context,
    x: Doubles,
    y: Doubles,
    dots: Dots = NO_DOTS,
    boxplots: Literal["xy", "x", "y", ""] | bool = "xy",
    regLine: bool = True,
    id: Unsupported = None,
    groups: Unsupported = None,
    grid: bool = True,
    smooth: bool = True,
) -> None:
    """A scatterplot with the least squares line, a lowess smooth, and boxplots along the axes.

    > scatterplot(dist ~ speed, cars)
    """
    if len(x) != len(y) or np.count_nonzero(known := np.isfinite(x + y)) < 2:
        raise RError("'x' and 'y' must have the same length, and two complete pairs")
    x, y = x[known], y[known]
    sides = boxplots if isinstance(boxplots, str) else "xy" * boxplots
    usual = {"xlab": ctx.label("x"), "ylab": ctx.label("y"), "col": LINE}
    scatter(
        ctx, x, y, grid, dots, xlim=_limits(x, "y" in sides), ylim=_limits(y, "x" in sides), **usual
    )
    if regLine:
        draw_fit(ctx, x, y)
    if smooth:
        draw_smooth(ctx, x, y, col=LINE, lty=2)
    for side, values, across in (("x", x, y), ("y", y, x)):
        if side in sides:
            place = {
                "at": _limits(across, True)[0] + 0.02 * np.ptp(across),
                "boxwex": 0.1 * np.ptp(across),
            }
            ctx.apply("boxplot", values, horizontal=side == "x", add=True, axes=False, **place)


def _limits(values: Floats, has_box: bool) -> Floats:
    return np.array([values.min() - 0.1 * has_box * np.ptp(values), values.max()])


def _scatterplot_by_group(
    ctx: Context, formula: Call, data: Value | None, subset: Promise | None, dots: Dots
) -> None:
    *left, right = formula.args
    summed = Call("+", right.args) if isinstance(right, Call) and right.head == "|" else right
    frame = observe(ctx, formula.with_args([*left, summed]), data, subset).frame
    if len(frame.variables) != 3 or not all(map(is_numeric, frame.variables[:2])):
        raise RError("the formula must be y ~ x | group, with y and x numeric")
    y, x = (numbers_in_use(frame, variable) for variable in frame.variables[:2])
    groups, (ylab, xlab, title) = (
        ctx.apply("factor", frame.select(frame.variables[2])),
        frame.terms.column_names,
    )
    codes, names, settings = doubles(groups), ctx.apply("levels", groups), dict(dots.items())
    has_line, has_smooth = (
        as_logical(settings.pop(name, Logical.of(True))).is_true().all()
        for name in ("regLine", "smooth")
    )
    numbers = np.arange(1.0, len(names) + 1)
    colours, marks = (
        settings.pop(name, Double(usual))
        for name, usual in (("col", numbers + 1), ("pch", numbers))
    )
    ctx.apply("plot", x, y, type="n", **{"xlab": xlab, "ylab": ylab, **settings})
    for number in numbers.tolist():
        own, colour = (
            codes == number,
            ctx.apply("[", colours, (number - 1) % max(len(colours), 1) + 1),
        )
        ctx.apply(
            "points",
            x[own],
            y[own],
            col=colour,
            pch=ctx.apply("[", marks, (number - 1) % max(len(marks), 1) + 1),
        )
        if has_line and np.ptp(x[own]):
            ctx.apply("abline", ctx.apply("lsfit", x[own], y[own]), col=colour, lwd=2)
        if has_smooth and np.ptp(x[own]):
            draw_smooth(ctx, x[own], y[own], col=colour, lty=2)
    ctx.apply("legend", "topleft", legend=names, col=colours, pch=marks, title=title, bty="n")


@builtin("scatterplot", method="formula", visible=False)
def scatterplot_of_formula(
    ctx: Context,
    formula: Value,
    data: Value | None = None,
    subset: Promise | None = None,
    dots: Dots = NO_DOTS,
) -> None:
    """The same for `y ~ x`, or with a colour and a line for each group for `y ~ x | group`."""
    if isinstance(formula, Call) and "|" in function_names(formula):
        _scatterplot_by_group(ctx, formula, data, subset, dots)
        return
    frame = observe(ctx, formula, data, subset).frame
    if len(frame.variables) != 2 or not all(map(is_numeric, frame.variables)):
        raise RError("the formula must be y ~ x, with both numeric", "For groups, use boxplot().")
    y, x = (numbers_in_use(frame, variable) for variable in frame.variables)
    ylab, xlab = frame.terms.column_names
    ctx.apply(
        package_function(ctx, "scatterplot"),
        x,
        y,
        **{"xlab": xlab, "ylab": ylab, **dict(dots.items())},
    )
