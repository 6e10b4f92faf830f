"""Levene's test of whether groups have the same spread."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError, caution, warn
from rlite.formula.memory import function_names
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Function
from rlite.library.stats.linear.anova import anova_frame
from rlite.library.stats.modelling.models import model_in
from rlite.stats.linear_model import LinearFit
from rlite.syntax.deparse import deparse_line
from rlite.values import (
    NA_REAL,
    Atomic,
    Integer,
    List,
    Value,
)
from rlite.values.attributes import is_numeric
from rlite.values.coercion import doubles
from rlite.values.conversion import to_r


@builtin("leveneTest", method="default")
def levene_test(
    ctx: Context, y: Atomic, group: Atomic, center: Function | None = None, dots: Dots = NO_DOTS
) -> Value:
    """Test whether groups have the same spread, by their distances from each group's `center`.

    > leveneTest(weight ~ group, PlantGrowth)
    """
    if not is_numeric(y):
        raise RError(f"{ctx.label('y')} is not a numeric variable")
    if len(group) != len(y):
        raise RError("'y' and 'group' must have the same length")
    if not group.inherits("factor"):
        warn(f"{ctx.label('group')} coerced to factor.")
    complete = np.flatnonzero(~y.is_na() & ~group.is_na()) + 1
    y_used, groups = (
        ctx.apply("[", y, complete),
        ctx.apply("factor", ctx.apply("[", group, complete)),
    )
    function = center or ctx.interpreter.library_function("median")
    centres = ctx.invoke(
        "tapply", [y_used, groups, function, *dots.values], ["", "", "", *dots.names]
    )
    if len(centres) < 2:
        raise RError("there must be at least two groups")
    distances = np.abs(doubles(y_used) - doubles(centres)[doubles(groups).astype(np.intp) - 1])
    data = to_r({"distance": distances, "group": groups})
    test = model_in(ctx.apply("lm", "distance ~ group", data), LinearFit).fit.overall_test
    columns = {
        "Df": Integer.of(test[1:]),
        "F value": np.array([test.statistic, NA_REAL]),
        "Pr(>F)": np.array([test.p_value, NA_REAL]),
    }
    options = ", ".join(deparse_line(code) for code in dots.expressions)
    label = (ctx.label("center") if center else "median") + (f": {options}" if options else "")
    title = f"Levene's Test for Homogeneity of Variance (center = {label})"
    return anova_frame(columns, ["group", " "], [title])


@builtin("leveneTest", method="formula")
@builtin("leveneTest", method="lm")
def levene_test_of_model(
    ctx: Context,
    y: Value,
    data: Value | None = None,
    center: Function | None = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """The same test, for the cells of the factors in a formula or a fit."""
    frame = ctx.apply("model.frame", y, data)
    if not isinstance(frame, List) or len(frame) < 2:
        raise RError("the formula needs a response and groups", "Write it as y ~ group.")
    if frame.get("(weights)"):
        caution("leveneTest() tests the fit without its weights")
    response, *factors = (column for name, column in frame.pairs() if name != "(weights)")
    if any(map(is_numeric, factors)):
        hint = "Wrap a coded group in factor()."
        raise RError(
            "Levene's test is not appropriate with quantitative explanatory variables.", hint
        )
    if len(factors) > 1 and "+" in function_names(ctx.apply("formula", y)):
        raise RError("Model must be completely crossed formula only.", "Join the factors with *.")
    assert isinstance(response, Atomic)
    cells = ctx.apply("interaction", List(factors))
    assert isinstance(cells, Atomic)
    return levene_test(ctx, response, cells, center, dots)
