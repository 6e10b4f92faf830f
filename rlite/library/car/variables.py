"""Sampling and recoding variables, and plots that survey the variables or the rows of a fit."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import as_builtin, builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles, Strings
from rlite.library.car.panels import LINE, chosen_terms, panels, scatter
from rlite.library.graphics.par import temporary_par
from rlite.library.stats.linear.lm import LinearModel
from rlite.stats.linear_model import LinearFit
from rlite.values import (
    MISSING,
    Atomic,
    Call,
    Character,
    Double,
    Function,
    List,
    Logical,
    Symbol,
    Value,
)
from rlite.values.coercion import as_character, as_logical, doubles, text_to_number
from rlite.values.factors import is_factor
from rlite.values.frames import height

_MEASURES = {
    "Cook": ("cooks.distance", "Cook's distance"),
    "Studentized": ("rstudent", "Studentized residuals"),
    "hat": ("hatvalues", "hat-values"),
}


@builtin("some")
def some(ctx: Context, x: Value, n: int = 10) -> Value:
    """A random sample of rows or elements, in their order.

    > car::some(mtcars, 3)
    """
    rows = ctx.apply("sort", ctx.apply("sample.int", height(x), min(n, height(x))))
    if len(ctx.apply("dim", x)) == 2:
        return ctx.apply("[", x, rows, MISSING, drop=False)
    return ctx.apply("[", x, rows)


def _matches(ctx: Context, values: Value, text: str) -> Value:
    if text.strip() == "else":
        return Logical.from_mask(np.ones(len(values), dtype=bool))
    code = ctx.apply("str2lang", text)
    if not isinstance(code, Call) or code.head != ":":
        return ctx.apply("%in%", values, ctx.evaluate(code))
    ends = ctx.env.child({"lo": Double.of(-np.inf), "hi": Double.of(np.inf)})
    low, high = (ctx.evaluate(end, ends) for end in code.args)
    inside = ctx.apply("&", ctx.apply(">=", values, low), ctx.apply("<=", values, high))
    return Logical.from_mask(as_logical(inside).is_true())


@builtin("recode")
@builtin("Recode")
def recode(
    ctx: Context,
    var: Atomic,
    recodes: str,
    as_factor: bool | None = None,
    as_numeric: bool = True,
    levels: Strings | None = None,
) -> Value:
    """Replace values by rules such as `"1:3 = 'low'; c(4, 5) = 'high'; else = NA"`.

    The first rule that fits wins, and a range may run from `lo` or to `hi`. As in R, this masks
    the `recode` of dplyr if car is attached later.

    > car::recode(1:5, "lo:2 = 'low'; else = 'high'")
    """
    values: Value = as_character(var).bare() if is_factor(var) else var
    result = values
    for rule in reversed([rule for rule in recodes.split(";") if rule.strip()]):
        if rule.count("=") != 1:
            raise RError(f"in recode term: {rule.strip()}", "A rule looks like 1:3 = 'low'.")
        old, new = rule.split("=")
        replacement = ctx.evaluate(ctx.apply("str2lang", new))
        result = ctx.apply("[<-", result, _matches(ctx, values, old), value=replacement)
    if is_factor(var) if as_factor is None else as_factor:
        return ctx.apply("factor", result, **({"levels": levels} if levels else {}))
    if as_numeric and result.typeof == "character":
        texts = set(as_character(result).tolist()) - {None}
        if all(text_to_number(text) is not None for text in texts):
            return Double(doubles(result))
    return result


@builtin("scatterplotMatrix", visible=False)
@builtin("spm", visible=False)
def scatterplot_matrix(
    ctx: Context,
    x: Value,
    data: Value | None = None,
    smooth: bool = True,
    regLine: bool = True,
    diagonal: bool = True,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw each pair of variables with a line and a smooth, and each one's density.

    > car::scatterplotMatrix(~ mpg + wt + hp, data = mtcars)
    """

    def pair(x: Doubles, y: Doubles, dots: Dots = NO_DOTS) -> None:
        ctx.apply("points", x, y, **{"col": LINE, **dict(dots.items())})
        if regLine:
            ctx.apply("abline", ctx.apply("lsfit", x, y), col=LINE, lwd=2)
        if smooth:
            ctx.apply("lines", ctx.apply("lowess", x, y), col=LINE, lwd=2, lty=2)

    def single(x: Doubles, dots: Dots = NO_DOTS) -> None:
        curve = ctx.apply("density", x)
        across, up = (doubles(ctx.apply("[[", curve, name)) for name in "xy")
        ctx.apply("lines", across, x.min() + 0.7 * np.ptp(x) * up / up.max(), col=LINE, lwd=2)
        ctx.apply("rug", x)

    table = ctx.apply("model.frame", x, data=data) if isinstance(x, Call) else x
    panels = {"panel": as_builtin(pair), "diag_panel": as_builtin(single) if diagonal else None}
    ctx.apply("pairs", ctx.apply("na.omit", table), **panels, **dict(dots.items()))


@builtin("influenceIndexPlot", visible=False)
@builtin("infIndexPlot", visible=False)
def influence_index_plot(
    ctx: Context, model: Value, vars_: Strings | None = None, main: str = "Diagnostic Plots"
) -> None:
    """Draw each row's "Cook" distance, "Studentized" residual and "hat" value, naming the largest.

    > car::influenceIndexPlot(lm(dist ~ speed, cars), vars = c("Cook", "hat"))
    """
    chosen = ctx.apply("match.arg", vars_ or list(_MEASURES), list(_MEASURES), several_ok=True)
    with temporary_par(ctx, mfrow=[len(chosen), 1], mar=[2, 4, 0.5, 1], oma=[2, 0, 4, 0]):
        for name in as_character(chosen).strings():
            function, label = _MEASURES[name]
            measure = ctx.apply(function, model)
            values = doubles(measure)
            ctx.apply("plot", values, type="h", xlab="", ylab=label)
            ctx.apply("points", values)
            for at in np.argsort(-np.abs(values))[:2].tolist():
                ctx.apply("text", at + 1, values[at], measure.name_list()[at], pos=4, xpd=True)
        ctx.apply("title", main, outer=True)


@builtin("spreadLevelPlot")
@builtin("slp")
def spread_level_plot(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """Draw the size of a fit's residuals against its fitted values, and suggest a power for y.

    The power is one less the slope of a robust line on log scales (Tukey, 1977).

    > car::spreadLevelPlot(lm(mpg ~ wt, mtcars))
    """
    level, spread = doubles(ctx.apply("fitted", x)), np.abs(doubles(ctx.apply("rstudent", x)))
    if (level <= 0).any():
        warn(f"{(level <= 0).sum()} negative fitted values removed")
    usable = (level > 0) & (spread > 0)
    logs = {"level": np.log(level[usable]), "spread": np.log(spread[usable])}
    robust = ctx.evaluate(Call("::", [Symbol("MASS"), Symbol("rlm")]))
    assert isinstance(robust, Function)
    intercept, slope = doubles(
        ctx.apply("coef", ctx.apply(robust, ctx.apply("as.formula", "spread ~ level"), data=logs))
    )
    titles = {
        "xlab": "Fitted Values",
        "ylab": "Absolute Studentized Residuals",
        "main": f"Spread-Level Plot for\n {ctx.label('x')}",
    }
    ctx.apply("plot", level[usable], spread[usable], log="xy", **titles | dict(dots.items()))
    ctx.apply("abline", intercept / np.log(10), slope, col=LINE, lty=2, lwd=2)
    return List.named({"PowerTransformation": Double.of(1 - slope)}).with_class("spreadLevelPlot")


@builtin("print", method="spreadLevelPlot", visible=False)
def print_suggested_power(ctx: Context, x: List) -> Value:
    """Show the suggested power."""
    ctx.apply("cat", "\nSuggested power transformation: ", x.get("PowerTransformation"), "\n")
    return x


@builtin("leveragePlots", visible=False)
def leverage_plots(
    ctx: Context, model: LinearModel, terms: Value | None = None, dots: Dots = NO_DOTS
) -> None:
    """For each term, draw the response against the term's share of it, both less the other terms.

    These are Sall's (1990) added-variable plots for terms of any number of columns.

    > car::leveragePlots(lm(mpg ~ wt + factor(cyl), mtcars))
    """
    fit, own, chosen = model.fit, model.frame.terms, chosen_terms(ctx, model, terms)
    with panels(ctx, len(chosen), None, Character.of("Leverage Plots")):
        for term in chosen:
            others = [at for at, owner in enumerate(model.encoding.assign) if owner != term + 1]
            rest = LinearFit(fit.design.restricted(others), fit.response, fit.weights, fit.offset)
            share = rest.residuals - fit.residuals
            xlab, ylab = (f"{name} | others" for name in (own.labels[term], own.column_names[0]))
            scatter(ctx, share, rest.residuals, True, dots, xlab=xlab, ylab=ylab)
            ctx.apply("abline", 0, 1, col=LINE, lwd=2)
