"""The names by which MASS knows `step`, `drop1` and `add1`."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Function, Unsupported, choose
from rlite.library.stats.linear.anova import after_na, anova_frame
from rlite.library.stats.modelling.models import model_in
from rlite.library.stats.modelling.single_terms import additions, deletions, single_term_heading
from rlite.library.stats.modelling.stepwise import Direction, Search
from rlite.stats.comparisons import chi_squared_tests
from rlite.values import NULL, Character, List, Value
from rlite.values.coercion import doubles
from rlite.values.frame_indexing import rows_of

_HEADERS = {"Pr(>F)": "Pr(F)", "Pr(>Chi)": "Pr(Chi)"}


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
    search = Search(ctx, scale, k, trace > 0, dots, ("dropterm", "addterm"))
    direction = direction or ("backward" if scope is None else "both")
    fit = search.run(object, scope, direction, keep, steps)
    path = ctx.apply("[[", fit, "anova")
    path = ctx.apply("[[<-", path, "Step", value=ctx.apply("[[", path, "Step").bare())
    path = ctx.apply("[[<-", path, "Df", value=ctx.apply("abs", ctx.apply("[[", path, "Df")))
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
    is_dropping, limits = ctx.generic == "dropterm", None if scope is NULL else scope
    if object.inherits("negbin") and isinstance(object, List) and not scale:
        table: Value = _refitted(ctx, object, limits, is_dropping, test, k)
    else:
        generic = "drop1" if is_dropping else "add1"
        table = ctx.apply(generic, object, scope, scale=scale, test=test, k=k)
    assert isinstance(table, List)
    if sorted and (criterion := table.get("AIC") or table.get("Cp")):
        table = rows_of(table, np.argsort(doubles(criterion), kind="stable"))
    headers = _HEADERS if object.inherits("glm") else _HEADERS | {"F value": "F Value"}
    return table.with_attr("names", Character.of([headers.get(x, x) for x in table.name_list()]))


def _refitted(
    ctx: Context, fit: List, scope: Value | None, is_dropping: bool, test: str, k: float
) -> List:
    """The table for a negative binomial fit, with `theta` estimated again for each model."""
    model, sign = model_in(fit), -1 if is_dropping else 1
    others = deletions(ctx, model, scope) if is_dropping else additions(ctx, fit, model, scope)
    changes = (f"~ . {'-' if is_dropping else '+'} {term}" for term in others.labels[1:])
    fits = [fit, *(ctx.apply("update", fit, change) for change in changes)]
    if any(model_in(other).height != model.height for other in fits):
        raise RError("number of rows in use has changed: remove missing values?")
    sizes, criteria = np.array([doubles(ctx.apply("extractAIC", one, k=k)) for one in fits]).T
    df, misfits = sign * (sizes[1:] - sizes[0]) + 0.0, criteria - k * sizes
    columns = {"Df": after_na(df), "AIC": criteria}
    if choose(("none", "Chisq"), Character.of(test)) == "Chisq":
        ratios = sign * (misfits[0] - misfits[1:])
        columns |= {"LRT": after_na(ratios), "Pr(Chi)": after_na(chi_squared_tests(ratios, df, 1))}
    kind = "deletions" if is_dropping else "additions"
    return anova_frame(columns, others.labels, single_term_heading(ctx, model, kind, 0))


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
