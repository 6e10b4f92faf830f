"""The names by which MASS knows `step`, `drop1` and `add1`."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Function, Unsupported
from rlite.library.stats.modelling.stepwise import Direction, step
from rlite.values import NULL, Character, List, Value
from rlite.values.coercion import doubles
from rlite.values.frame_indexing import rows_of

_HEADERS = {"Pr(>F)": "Pr(F)", "Pr(>Chi)": "Pr(Chi)"}


def _refuse_negative_binomial(fit: Value) -> None:
    if fit.inherits("negbin"):
        raise RError(
            "rlite does not estimate theta again for each candidate model",
            "step(), drop1() and add1() compare them at the fit's own theta.",
        )


@builtin("stepAIC")
def step_aic(
    ctx: Context,
    object: Value,
    scope: Value | None = None,
    scale: float = 0,
    direction: Direction | None = None,
    trace: float = 1,
    keep: Function | None = None,
    steps: float = 1000,
    use_start: Unsupported = None,
    k: float = 2,
    dots: Dots = NO_DOTS,
) -> Value:
    """As `step`. The path in `$anova` prints with the first and the last model.

    > MASS::stepAIC(lm(mpg ~ wt + qsec + drat, mtcars), trace = FALSE)$anova
    """
    _refuse_negative_binomial(object)
    fit = step(ctx, object, scope, scale, direction, trace, keep, steps, k, dots)
    path = ctx.apply("[[", fit, "anova")
    path = ctx.apply("[[<-", path, "Step", value=ctx.apply("[[", path, "Step").bare())
    return ctx.apply("[[<-", fit, "anova", value=path.with_class("Anova", "data.frame"))


@builtin("dropterm")
@builtin("addterm")
def single_terms(
    ctx: Context,
    object: Value,
    scope: Value = NULL,
    scale: float = 0,
    test: str = "none",
    k: float = 2,
    sorted: bool = False,
) -> Value:
    """As `drop1` and `add1`, with the rows in order of AIC if `sorted`.

    > MASS::dropterm(lm(mpg ~ wt + qsec + drat, mtcars), test = "F", sorted = TRUE)
    """
    _refuse_negative_binomial(object)
    generic = "drop1" if ctx.generic == "dropterm" else "add1"
    table = ctx.apply(generic, object, scope, scale=scale, test=test, k=k)
    assert isinstance(table, List)
    if sorted and (criterion := table.get("AIC") or table.get("Cp")):
        table = rows_of(table, np.argsort(doubles(criterion), kind="stable"))
    headers = _HEADERS if object.inherits("glm") else _HEADERS | {"F value": "F Value"}
    return table.with_attr("names", Character.of([headers.get(x, x) for x in table.name_list()]))


@builtin("print", method="Anova", visible=False)
def print_with_heading(ctx: Context, x: List) -> Value:
    """Show a table under its heading, with blanks for missing numbers."""
    heading = x.attrs.get("heading", NULL)
    ctx.write(
        "".join(f"{line}\n" for line in heading.strings()) if isinstance(heading, Character) else ""
    )
    cells = ctx.apply("format", x.with_class("data.frame"))
    ctx.apply("print", ctx.apply("[<-", cells, ctx.apply("is.na", x), value=""))
    return x
