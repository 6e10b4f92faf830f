"""Quantile comparisons, with a pointwise envelope."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.graphics.frame import Frame, data_limits
from rlite.graphics.primitives import draw_straight_line
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import (
    NO_DOTS,
    NO_LAZY_DOTS,
    Context,
    Dots,
    LazyDots,
    Numeric,
    Promise,
)
from rlite.library.base.vectors.random_state import random_stream
from rlite.library.car.plots.curves import BAND_SETTINGS, Band, line_by, package_function
from rlite.library.car.plots.groups import Groups, variable_by_groups
from rlite.library.car.plots.labels import Labeller, labeller_of, row_numbers, shown_if_any
from rlite.library.car.plots.panels import grid_for, scatter
from rlite.library.car.plots.settings import line_colours, line_style, overridden, settings_of
from rlite.library.graphics.arguments import Arguments, finite_number, text
from rlite.library.graphics.formula_data import formula_data
from rlite.library.stats.linear.lm import LinearModel
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.distributions import normal
from rlite.stats import influence
from rlite.stats.quantile_plots import QUARTILES, line_through
from rlite.stats.quantiles import quantiles
from rlite.values import NULL, Call, Character, Double, List, Value, check_length
from rlite.values.coercion import doubles

Line: TypeAlias = Literal["quartiles", "robust", "none"]
# From a confidence level to the lower and upper limits of each ordered value.
Simulation: TypeAlias = Callable[[float], Floats]

_SHAPE_ARGUMENTS = (
    *("df", "df1", "df2", "ncp", "shape", "shape1", "shape2", "rate", "scale", "location"),
    *("mean", "sd", "meanlog", "sdlog", "min", "max", "size", "prob", "lambda"),
)


class Comparison(NamedTuple):
    """A distribution with its parameters, and the line to draw."""

    name: str
    shape: dict[str, Value]
    line: Line

    def at(self, ctx: Context, prefix: str, points: Floats) -> Floats:
        function = ctx.find_function(prefix + self.name)
        if function is None:
            raise RError(f'could not find function "{prefix}{self.name}"')
        values = doubles(ctx.apply(function, points, **self.shape))
        if len(values) != len(points):
            raise RError(f"{prefix}{self.name}() must give one number for each that it takes")
        return values


def _draw(
    arguments: Arguments,
    values: Floats,
    labeller: Labeller,
    theory: Comparison,
    titles: Frame,
    simulation: Simulation | None = None,
) -> Indices:
    """One plot. The result is the places of the labelled values."""
    ctx, canvas = arguments.ctx, arguments.canvas
    order = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    if len(order) < 2:
        raise RError("'x' must have at least two values")
    chances, sample = doubles(ctx.apply("ppoints", len(order))), values[order]
    scores = theory.at(ctx, "q", chances)
    if isinstance(given := arguments.values.get("envelope"), Double):
        arguments.values["envelope"] = List.named({"level": given})
    envelope = settings_of(arguments, "envelope", True, ("level", "col", *BAND_SETTINGS))
    width = arguments.read("lwd", finite_number, 2)
    line = line_style(arguments, line_colours(arguments)[:1], lwd=width)
    scatter(arguments, scores, sample, titles, cex=canvas.layout.cex)
    if theory.line == "robust":
        intercept, slope = line_by(ctx, package_function(ctx, "MASS", "rlm"), scores, sample)
    else:
        quartiles = theory.at(ctx, "q", QUARTILES), quantiles(sample, QUARTILES)
        intercept, slope = line_through(*quartiles)
    if theory.line != "none":
        draw_straight_line(canvas, line, intercept, slope)
    if envelope:
        level = envelope.read("level", finite_number, 0.95)
        if not 0 < level < 1:
            raise RError("the level of 'envelope' must be between 0 and 1")
        if simulation:
            lower, upper = simulation(level)
        else:
            errors = np.sqrt(chances * (1 - chances) / len(order)) / theory.at(ctx, "d", scores)
            margin = normal.quantile((1 + level) / 2) * slope * errors
            lower, upper = (intercept + slope * scores + side * margin for side in (-1, 1))
        edges = overridden(envelope, line.but(lty="dashed"))
        Band.of(envelope).draw(canvas, edges, scores, lower, upper)
    return order[labeller.among(order).label(canvas, scores, sample)]


def _compare(
    arguments: Arguments,
    values: Floats,
    names: Character,
    groups: Groups,
    ylab: str,
    distribution: str,
    line: Line,
) -> Value:
    """The plot of a variable, or one for each of its groups."""
    ctx, labeller = arguments.ctx, labeller_of(arguments, names, True, "y")
    shape = {name: value for name in _SHAPE_ARGUMENTS if (value := arguments.take(name))}
    theory = Comparison(distribution, shape, line)
    titles = Frame(xlab=f"{distribution} quantiles", ylab=ylab, ylim=data_limits(values, "y"))
    title, layout = arguments.read("glab", text, groups.title), arguments.take("layout")
    if not groups.names:
        rows = _draw(arguments, values, labeller, theory, titles)
        return shown_if_any(ctx, labeller.numbered(rows))
    with arguments.canvas.rearranged():
        ctx.apply("par", mfrow=layout or grid_for(len(groups.names)))
        for name, rows in zip(groups.names, groups.members, strict=True):
            own = titles._replace(main=f"{title} = {name}")
            _draw(arguments.copy(), values[rows], labeller.among(rows), theory, own)
    return shown_if_any(ctx, NULL)


@builtin("qqPlot", method="default", visible=None)
def quantile_plot(
    ctx: Context,
    x: Numeric,
    distribution: str = "norm",
    groups: Value | None = None,
    dots: Dots = NO_DOTS,
    line: Line = "quartiles",
) -> Value:
    """Sorted values against the quantiles of a distribution, with a pointwise 95% envelope.

    `...` takes the distribution's parameters, `envelope`, `id` (see `showLabels`), `col.lines`,
    `grid`, and with groups `layout` and `glab`. The result says where the most extreme values are.

    > qqPlot(cars$dist)
    """
    arguments, names = Arguments(ctx, dots.items()), x.names or row_numbers(len(x))
    parts = Groups.of(ctx, groups, ctx.label("groups"), len(x))
    return _compare(arguments, doubles(x), names, parts, ctx.label("x"), distribution, line)


@builtin("qqPlot", method="formula", visible=None)
def quantile_plot_of_formula(
    ctx: Context,
    formula: Call,
    data: Value | None = None,
    subset: Promise | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
    distribution: str = "norm",
    line: Line = "quartiles",
) -> Value:
    """The same for `~ y`, or for each group with `y ~ group`.

    > qqPlot(weight ~ group, PlantGrowth)
    """
    found = formula_data(ctx, formula, data, dots, subset)
    ylab, y, groups = variable_by_groups(found)
    return _compare(found.arguments, y, found.row_names, groups, ylab, distribution, line)


@builtin("qqPlot", method="lm", visible=None)
def residual_quantile_plot(
    ctx: Context,
    x: LinearModel,
    dots: Dots = NO_DOTS,
    distribution: Literal["t", "norm"] = "t",
    line: Line = "robust",
    simulate: bool = True,
    reps: int = 100,
) -> Value:
    """Studentized residuals against t quantiles, with an envelope from simulated responses.

    > qqPlot(lm(dist ~ speed, cars))
    """
    cases, frame, arguments = influence.cases_of(x.fit), x.frame, Arguments(ctx, dots.items())
    residuals = influence.studentized_residuals(cases)

    def simulation(level: float) -> Floats:
        if reps < 2:
            raise RError("'reps' must be at least 2")
        errors = random_stream(ctx).normals(check_length(reps * frame.height)).reshape(reps, -1)
        return influence.residual_envelope(cases, errors, ~np.isnan(residuals), level)

    shape: dict[str, Value] = (
        {"df": Double.of(cases.residual_df - 1)} if distribution == "t" else {}
    )
    titles = Frame(
        xlab=f"{distribution} Quantiles", ylab=f"Studentized Residuals({ctx.label('x')})"
    )
    labeller, theory = (
        labeller_of(arguments, frame.labels, True, "y"),
        Comparison(distribution, shape, line),
    )
    rows = _draw(arguments, residuals, labeller, theory, titles, simulation if simulate else None)
    places = np.arange(len(frame.labels_with_omitted))
    places = places if frame.omitted is None else np.delete(places, frame.omitted)
    return shown_if_any(ctx, labeller.numbered(np.sort(rows), places))
