"""Spread against level on log scales, whose slope suggests a power (Tukey, 1977)."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError, warn
from rlite.graphics.frame import Frame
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
from rlite.library.car.plots.curves import draw_line_across, line_by, package_function, smoother_of
from rlite.library.car.plots.groups import Groups
from rlite.library.car.plots.labels import labeller_of
from rlite.library.car.plots.panels import scatter
from rlite.library.car.plots.settings import line_colours, line_style
from rlite.library.car.plots.terms import fit_of
from rlite.library.graphics.arguments import Arguments, finite_number, flag
from rlite.library.graphics.coordinates import positions
from rlite.library.graphics.formula_data import formula_data
from rlite.library.stats.modelling.influence import AnyModel, single_cases
from rlite.numerics.arrays import Floats
from rlite.stats.box_summary import box_summary
from rlite.stats.influence import studentized_residuals
from rlite.values import Call, Character, List, Logical, Value
from rlite.values.conversion import matrix, to_r
from rlite.wording import plural

_STATISTICS = "LowerHinge", "Median", "UpperHinge", "Hinge-Spread"


def _draw(arguments: Arguments, level: Floats, spread: Floats, titles: Frame, lty: str) -> float:
    """Draw the points and their line, and return the power that it suggests."""
    ctx, is_robust = arguments.ctx, arguments.read("robust.line", flag, True)
    if len(level) < 2 or not np.ptp(level) or not (spread > 0).all():
        raise RError("there must be at least two levels, each with some spread")
    method = package_function(ctx, "MASS", "rlm") if is_robust else None
    width = arguments.read("lwd", finite_number, 2)
    line = line_style(arguments, line_colours(arguments)[:1], lty, width)
    scatter(arguments, level, spread, titles._replace(log="xy"))
    draw_line_across(ctx, arguments.canvas, line, level, spread, method)
    return float(1 - line_by(ctx, method, np.log(level), np.log(spread))[1])


@builtin("spreadLevelPlot", method="lm")
def spread_level_plot(ctx: Context, x: AnyModel, dots: Dots = NO_DOTS) -> Value:
    """Draw the size of a fit's residuals against its fitted values, and suggest a power for y.

    The power is one less the slope of a robust line. `...` takes `robust.line`, `smooth` (see
    `loessLine`), `id` (see `showLabels`), `col.lines` and `grid`.

    > car::spreadLevelPlot(lm(mpg ~ wt, mtcars))
    """
    spread, level = np.abs(studentized_residuals(single_cases(x))), fit_of(x).fitted
    if dropped := int(np.count_nonzero(level <= 0)):
        warn(f"{dropped} negative fitted {plural('value', dropped)} removed")
    rows, arguments = np.flatnonzero((level > 0) & (spread > 0)), Arguments(ctx, dots.items())
    labeller = labeller_of(arguments, x.frame.labels, False, "x", "y").among(rows)
    smoother, colours = smoother_of(arguments, True), line_colours(arguments.copy())
    main = f"Spread-Level Plot for\n {ctx.label('x')}"
    titles = Frame(main=main, xlab="Fitted Values", ylab="Absolute Studentized Residuals")
    power = _draw(arguments, level[rows], spread[rows], titles, "dashed")
    if smoother:
        smoother.draw(line_style(arguments, colours[1:]), level[rows], spread[rows])
    labeller.label(arguments.canvas, level[rows], spread[rows])
    return to_r({"PowerTransformation": power}).with_class("spreadLevelPlot")


def _by_groups(arguments: Arguments, name: str, x: Floats, groups: Groups) -> Value:
    x = x + arguments.read("start", finite_number, 0)
    if (x <= 0).any():
        raise RError("the values must be positive", "Add a constant to them with 'start'.")
    hinges = np.array([box_summary(x[rows]).levels[1:4] for rows in groups.members])
    order = np.argsort(hinges[:, 1], kind="stable")
    table = np.column_stack([hinges, hinges[:, 2] - hinges[:, 0]])[order]
    names = Character.of(groups.names).take(order)
    labels = Arguments(arguments.ctx).add(id=arguments.take("point.labels") or Logical.of(True))
    main = f"Spread-Level Plot for {name} by {groups.title}"
    titles = Frame(main=main, xlab="Median", ylab="Hinge-Spread")
    power = _draw(arguments, table[:, 1], table[:, 3], titles, "solid")
    everyone = labeller_of(labels, names, True, np.ones(len(names), dtype=np.bool_))
    everyone.label(arguments.canvas, table[:, 1], table[:, 3])
    fields = {"Statistics": matrix(table, names, _STATISTICS), "PowerTransformation": power}
    return to_r(fields).with_class("spreadLevelPlot")


@builtin("spreadLevelPlot", method="default")
def spread_level_plot_of_groups(ctx: Context, x: Doubles, by: Value, dots: Dots = NO_DOTS) -> Value:
    """Draw each group's distance between hinges against its median, and suggest a power.

    `...` also takes `start` and `point.labels`.

    > car::spreadLevelPlot(warpbreaks$breaks, warpbreaks$tension)
    """
    groups = Groups.of(ctx, by, ctx.label("by"), len(x))
    return _by_groups(Arguments(ctx, dots.items()), ctx.label("x"), x, groups)


@builtin("spreadLevelPlot", method="formula")
def spread_level_plot_of_formula(
    ctx: Context,
    x: Call,
    data: Value | None = None,
    subset: Promise | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
) -> Value:
    """The same for `y ~ group`.

    > car::spreadLevelPlot(count + 1 ~ spray, InsectSprays)
    """
    found = formula_data(ctx, x, data, dots, subset)
    name, y = found.two_sided()
    return _by_groups(
        found.arguments, name, positions(y), Groups.crossing(ctx, found.predictors, len(y))
    )


@builtin("print", method="spreadLevelPlot", visible=False)
def print_suggested_power(ctx: Context, x: List) -> Value:
    """Show the groups' hinges, and the suggested power."""
    if table := x.get("Statistics"):
        ctx.apply("print", table)
    ctx.apply("cat", "\nSuggested power transformation: ", x.get("PowerTransformation"), "\n")
    return x
