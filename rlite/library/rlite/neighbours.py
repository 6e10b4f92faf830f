"""Nearest neighbour regression, with its predictions and its plot."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.formula.frame import evaluate_variables, row_names_for, scope_for
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, WrongKindError
from rlite.library.stats.inference.samples import numbers
from rlite.library.stats.linear.lm_summary import summary_settings
from rlite.library.stats.modelling.model_frames import Observed, numbers_in_use, observe
from rlite.library.stats.modelling.models import restore_excluded
from rlite.library.stats.modelling.new_data import code_for_new_rows
from rlite.library.stats.modelling.responses import not_finite, require_response
from rlite.numerics.arrays import Floats
from rlite.render.elements import format_number
from rlite.render.views import TemplateView
from rlite.stats.first_course import root_mean_square
from rlite.stats.neighbours import Neighbours
from rlite.values import Character, Double, List, Value
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import as_character
from rlite.values.records import Record
from rlite.values.vectors import with_na

_CURVE_POINTS = 500


class NeighbourModel(NamedTuple):
    observed: Observed
    fit: Neighbours

    @property
    def names(self) -> list[str]:
        """The response, then the predictor."""
        return self.observed.frame.terms.column_names

    def fitted(self) -> Floats:
        return self.fit.averages(self.fit.x)

    def by_row(self, values: Floats) -> Double:
        return Double(values, {"names": self.observed.frame.labels})


def _model_in(x: Value) -> NeighbourModel:
    if not isinstance(x, Record) or not isinstance(x.source, NeighbourModel) or x.edited:
        raise WrongKindError("a fit as nearest_neighbors() returned it")
    return x.source


Fitted: TypeAlias = Annotated[NeighbourModel, _model_in]
_FIELDS: Mapping[str, Callable[[NeighbourModel], object]] = {
    "fitted.values": lambda m: m.by_row(m.fitted()),
    "residuals": lambda m: m.by_row(m.fit.y - m.fitted()),
    "radius": lambda m: m.fit.radius,
    "k": lambda m: m.fit.k,
    "na.action": lambda m: m.observed.frame.omission_record(),
    "terms": lambda m: m.observed.terms_object(),
}


@builtin("nearest_neighbors")
def nearest_neighbors(
    ctx: Context,
    formula: Value,
    data: Value | None = None,
    radius: float | None = None,
    k: float | None = None,
) -> Value:
    """Predict y by its average over the rows whose x is nearby, with no line assumed.

    Give either `radius`, for all rows whose x is at most that far away, or `k`, for the k nearest
    and any that tie with the last of them. A point with no neighbour gets `NA`. `predict`,
    `fitted`, `resid`, `rms_error`, `plot` and `lines` work on the result.

    > near <- nearest_neighbors(dist ~ speed, cars, radius = 2)
    > predict(near, data.frame(speed = c(10, 20)))
    > plot(near)
    """
    observed = observe(ctx, formula, data)
    frame = observed.frame
    require_response(frame)
    if len(frame.variables) != 2 or frame.terms.members != [[1]]:
        raise RError("the formula must have one predictor", "Write it as y ~ x.")
    for name, variable in zip(frame.terms.column_names, frame.variables, strict=True):
        if len(variable) != frame.full_height or not (
            is_numeric(variable) or variable.typeof == "logical"
        ):
            raise RError(f"{name} must be a numeric vector", f"It is {describe(variable)}.")
    y, x = (numbers_in_use(frame, variable) for variable in frame.variables)
    if not (np.isfinite(x).all() and np.isfinite(y).all()):
        raise not_finite(frame)
    _check_neighbourhood(radius, k, len(x))
    fit = Neighbours(x, y, radius, None if k is None else round(k))
    return Record(NeighbourModel(observed, fit), _FIELDS, "nearest_neighbors")


def _check_neighbourhood(radius: float | None, k: float | None, rows: int) -> None:
    if (radius is None) == (k is None):
        raise RError(
            "give either 'radius' or 'k'",
            "radius = 2 averages the rows within 2 of a point, and k = 5 the 5 nearest to it.",
        )
    if radius is not None and not radius >= 0:
        raise RError("'radius' must be zero or more", f"It is {radius:g}.")
    if k is not None and not (1 <= k <= rows and k == round(k)):
        raise RError(f"'k' must be a whole number from 1 to {rows}, the number of rows")


@builtin("predict", method="nearest_neighbors")
def predict(ctx: Context, object: Fitted, newdata: Value | None = None) -> Value:
    """The nearby averages at the rows of `newdata`, or at a vector of values of the predictor."""
    observed = object.observed
    if newdata is None:
        return restore_excluded(observed.frame.omission_record(), object.by_row(object.fitted()))
    labels: Character | None = newdata.names
    if isinstance(newdata, List):
        scope = scope_for(newdata, observed.env)
        code = code_for_new_rows(ctx, observed, observed.codes[1], newdata, scope)
        (at,) = evaluate_variables([code], scope, ctx.evaluate)
        labels, newdata = as_character(row_names_for(newdata, None, len(at))), at
    averages = object.fit.averages(numbers(newdata, object.names[1]))
    return Double(with_na(averages)).with_names(labels)


@builtin("lines", method="nearest_neighbors", visible=False)
def lines(ctx: Context, x: Fitted, dots: Dots = NO_DOTS) -> None:
    """Add the nearby averages to a plot. The line breaks where there is no neighbour.

    > plot(dist ~ speed, cars); lines(nearest_neighbors(dist ~ speed, cars, k = 10), col = "red")
    """
    grid = np.unique(x.fit.x)
    if len(grid) > _CURVE_POINTS:
        grid = np.linspace(grid[0], grid[-1], _CURVE_POINTS)
    # A midpoint with no neighbour marks a gap that the line should not bridge.
    middles = (grid[:-1] + grid[1:]) / 2
    if x.fit.radius:
        grid = np.sort(np.append(grid, middles[np.isnan(x.fit.averages(middles))]))
    curve = [Double(grid), Double(x.fit.averages(grid))]
    ctx.invoke("lines", [*curve, *dots.values], ["", "", *dots.names])


@builtin("plot", method="nearest_neighbors", visible=False)
def plot(ctx: Context, x: Fitted, dots: Dots = NO_DOTS) -> None:
    """Draw the data and the nearby averages. Other arguments go to the scatterplot."""
    titles = dict(zip(("ylab", "xlab"), x.names, strict=True))
    defaults = {name: Character.of(text) for name, text in titles.items() if name not in dots.names}
    arguments = [Double(x.fit.x), Double(x.fit.y), *defaults.values(), *dots.values]
    ctx.invoke("plot", arguments, ["", "", *defaults, *dots.names])
    record = Record(x, _FIELDS, "nearest_neighbors")
    ctx.apply("lines", record, col="#0072B2", lwd=2.0)


@builtin("print", method="nearest_neighbors", visible=False)
def print_neighbours(ctx: Context, x: Value, digits: int | None = None) -> Value:
    """Say which rows are averaged, and how far the data lie from their averages."""
    model, settings = _model_in(x), summary_settings(ctx, digits)
    fit, (response, predictor) = model.fit, model.names
    view = TemplateView(
        "nearest_neighbors",
        response=response,
        predictor=predictor,
        rows=len(fit.x),
        k=fit.k,
        radius=format_number(fit.radius or 0.0, settings),
        rms_error=format_number(root_mean_square(fit.y - model.fitted()), settings),
    )
    ctx.show(view)
    return x
