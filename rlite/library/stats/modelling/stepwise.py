"""Stepwise selection. It knows a model only through `extractAIC`, `drop1`, `add1` and `update`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.formula.marginality import addable, droppable
from rlite.formula.terms import Terms
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.linear.anova import after_na, anova_frame
from rlite.library.stats.modelling.formulas import expanded, formula_from
from rlite.library.stats.modelling.single_terms import scope_terms
from rlite.numerics.arrays import Floats
from rlite.numerics.rounding import round_to
from rlite.render.elements import format_number
from rlite.syntax.deparse import deparse
from rlite.values import NULL, Call, Character, Double, Function, List, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import shaped, to_r
from rlite.values.equality import identical
from rlite.values.frames import make_frame, row_labels

Direction: TypeAlias = Literal["both", "backward", "forward"]

# A step may raise the criterion by this much, so that an aliased term can go.
_TIE = 1e-7


class Stop(NamedTuple):
    """A model on the path, and the change that led to it."""

    change: str
    fit: Value
    terms: Terms
    parameters: float
    criterion: float


class Search(NamedTuple):
    """The rules of a search. `options` go on to the `tables` of smaller and larger models."""

    ctx: Context
    scale: float
    k: float
    trace: bool
    options: Dots
    tables: tuple[str, str] = ("drop1", "add1")

    def run(
        self,
        start: Value,
        scope: Value | None,
        direction: Direction,
        keep: Function | None,
        steps: float,
    ) -> Value:
        """The last model, with the path to it in its field `anova`."""
        ctx = self.ctx
        path = [self._stop("", _with_formula_written_out(ctx, start))]
        if not path[0].criterion > -math.inf:
            state = "not defined" if math.isnan(path[0].criterion) else "-infinity"
            cause = (
                "A quasi-likelihood has none." if state == "not defined" else "The fit is exact."
            )
            raise RError(f"AIC is {state} for this model, so '{ctx.generic}' cannot proceed", cause)
        lower, upper = _limits(ctx, path[0].terms, scope)
        rows = _number(ctx, "nobs", start)
        self._announce("Start", path[0])
        fit = path[0].fit
        while len(path) <= steps:
            here = path[-1]
            smaller = droppable(here.terms, lower) if direction != "forward" else []
            larger = addable(here.terms, upper) if direction != "backward" and upper else []
            change = self._best_change(fit, smaller, larger)
            if change is None:
                break
            fit = ctx.apply("update", fit, f"~ . {change}")
            if _number(ctx, "nobs", fit) != rows:
                raise RError(
                    "number of rows in use has changed: remove missing values?",
                    f"{change[2:]} has missing values. Fit to na.omit() of the data.",
                )
            following = self._stop(change, fit)
            self._announce("\nStep", following)
            if following.criterion >= here.criterion + _TIE:
                break
            path.append(following)
        # As in R, a path with no step keeps the usual name.
        name = "Cp" if self.scale > 0 and path[1:] and not start.inherits("glm") else "AIC"
        fit = ctx.apply("[[<-", fit, "anova", value=_path_table(ctx, path, rows, name))
        return fit if keep is None else ctx.apply("[[<-", fit, "keep", value=_kept(ctx, path, keep))

    def _stop(self, change: str, fit: Value) -> Stop:
        parameters, criterion = doubles(self.ctx.apply("extractAIC", fit, self.scale, k=self.k))
        return Stop(change, fit, expanded(formula_from(self.ctx, fit)), parameters, criterion)

    def _announce(self, title: str, stop: Stop) -> None:
        if self.trace:
            rounded = round_to(np.array([stop.criterion]), 2).item()
            criterion = format_number(rounded, print_settings(self.ctx))
            formula = "\n".join(deparse(stop.terms.formula))
            self.ctx.write(f"{title}:  AIC={criterion}\n{formula}\n\n")

    def _best_change(self, fit: Value, smaller: list[str], larger: list[str]) -> str | None:
        """The change that lowers the criterion most, or None. Aliased terms go first."""
        labels, columns = ["<none>"], dict[str, Floats]()
        for sign, generic, scope in zip("-+", self.tables, (smaller, larger), strict=True):
            if not scope:
                continue
            table = self._neighbours(generic, fit, scope)
            labels += [f"{sign} {label}" for label in row_labels(table).strings()[1:]]
            columns = {
                name: np.append(columns[name], doubles(column)[1:]) if columns else doubles(column)
                for name, column in table.pairs()
            }
            if sign == "-" and len(aliased := np.flatnonzero(columns["Df"] == 0)):
                return labels[int(aliased[-1])]
        if not columns:
            return None
        order = np.argsort(columns["Cp" if "Cp" in columns else "AIC"], kind="stable")
        order = order[columns["Df"][order] != 0]
        if self.trace:
            ranked = {name: column[order] for name, column in columns.items()}
            self.ctx.apply("print", anova_frame(ranked, [labels[at] for at in order], ()))
        return labels[order[0]] if order[0] else None

    def _neighbours(self, generic: str, fit: Value, scope: list[str]) -> List:
        arguments = [fit, to_r(scope), Double.of(self.scale), Double.of(self.k)]
        names = ["", "", "scale", "k", *self.options.names]
        table = self.ctx.invoke(generic, [*arguments, *self.options.values], names)
        if not isinstance(table, List) or table.get("Df") is None:
            raise RError(f"{generic}() gave no table for this model")
        return table


def _number(ctx: Context, generic: str, fit: Value) -> float:
    return float(doubles(ctx.apply(generic, fit)).item())


def _with_formula_written_out(ctx: Context, fit: Value) -> Value:
    """The fit with its own formula in its call, which may have held only a name or a `.`."""
    call = fit.get("call") if isinstance(fit, List) else None
    if not isinstance(call, Call):
        raise RError("need an object with call component", "Start from a fitted model.")
    written = ctx.apply("[[<-", call, "formula", value=ctx.apply("formula", fit))
    return ctx.apply("[[<-", fit, "call", value=written)


def _limits(ctx: Context, model: Terms, scope: Value | None) -> tuple[Terms | None, Terms | None]:
    """The smallest and the largest model allowed."""
    if scope is None:
        return None, model
    if not isinstance(scope, List):
        return None, scope_terms(ctx, model, scope)
    if not scope.classes and not {"lower", "upper"}.issuperset(scope.name_list() or [""]):
        raise RError("a list given as 'scope' must have the names lower and upper")
    lower, upper = (scope.get(name) or NULL for name in ("lower", "upper"))
    return (
        None if lower is NULL else scope_terms(ctx, model, lower),
        None if upper is NULL else scope_terms(ctx, model, upper),
    )


def _path_table(ctx: Context, path: Sequence[Stop], rows: float, criterion: str) -> Value:
    deviances = np.array([_number(ctx, "deviance", stop.fit) for stop in path])
    residual_df = np.array([rows - stop.parameters for stop in path])
    columns = {
        "Step": Character.of([stop.change for stop in path]).with_class("AsIs"),
        "Df": Double(after_na(np.diff(residual_df))),
        "Deviance": Double(after_na(np.abs(np.diff(deviances)))),
        "Resid. Df": Double(residual_df),
        "Resid. Dev": Double(deviances),
        criterion: Double.of([stop.criterion for stop in path]),
    }
    heading = [
        "Stepwise Model Path \nAnalysis of Deviance Table",
        *("\nInitial Model:", *deparse(path[0].terms.formula)),
        *("\nFinal Model:", *deparse(path[-1].terms.formula), "\n"),
    ]
    return make_frame(columns).with_attr("heading", Character.of(heading))


def _kept(ctx: Context, path: Sequence[Stop], keep: Function) -> Value:
    """What a user's function says of each model, as a column of a matrix of lists."""
    results = [ctx.apply("as.list", ctx.apply(keep, stop.fit, stop.criterion)) for stop in path]
    if len(set(map(len, results))) > 1:
        raise RError("'keep' must give as many values for one model as for another")
    cells = List([item for result in results if isinstance(result, List) for item in result.items])
    return shaped(cells, (len(results[0]), len(path)), (results[0].names, None))


@builtin("step")
def step(
    ctx: Context,
    object: Value,
    scope: Value | None = None,
    scale: float = 0,
    direction: Direction | None = None,
    trace: float = 1,
    keep: Function | None = None,
    steps: float = 1000,
    k: float = 2,
    dots: Dots = NO_DOTS,
    data: Value | None = None,
) -> Value:
    """Add or drop one term at a time, for as long as that lowers the AIC.

    `scope` is the largest model, or a list of the `lower` and the `upper` one. With no scope the
    search goes backward. `k = log(n)` gives the BIC. The p-values of a model that was chosen in
    this way are too small. `data` can only repeat the data of the fit.

    > step(lm(mpg ~ wt + qsec + drat, mtcars))
    """
    if data is not None and not identical(
        data, ctx.evaluate(ctx.apply("[[", ctx.apply("getCall", object), "data"))
    ):
        raise RError("'data' is not the data of the fit", "Give it to the first fit instead.")
    direction = direction or ("backward" if scope is None else "both")
    return Search(ctx, scale, k, trace > 0, dots).run(object, scope, direction, keep, steps)
