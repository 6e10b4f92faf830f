"""Choosing the best subsets of predictors, and the accessors of the result."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import groupby
from typing import Annotated, Literal, NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError, caution, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import (
    Context,
    Doubles,
    Integers,
    Promise,
    Unsupported,
    WrongKindError,
)
from rlite.library.stats.modelling.contrasts import encoded
from rlite.library.stats.modelling.intervals import chosen_coefficients
from rlite.library.stats.modelling.model_frames import observe, weights_of
from rlite.library.stats.modelling.responses import (
    naming_bad_values,
    response_less_offset,
)
from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.numerics.least_squares import solve
from rlite.numerics.triangles import Triangle, triangle_of
from rlite.stats.linear_model import Estimates
from rlite.stats.subsets import Ordering, Subset, best_subsets
from rlite.values import Atomic, Call, Character, Double, Integer, List, Symbol, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix
from rlite.values.records import Record

Method: TypeAlias = Literal["exhaustive", "backward", "forward", "seqrep"]

# An exhaustive search of more columns than this must be asked for by name.
_REALLY_BIG = 50


class Request(NamedTuple):
    per_size: int
    largest: int | None
    force_in: Atomic | None
    force_out: Atomic | None
    method: Method
    really_big: bool


class Selection(NamedTuple):
    """The chosen subsets. Columns are counted as in the design, with any intercept first."""

    triangle: Triangle
    names: list[str]
    has_intercept: bool
    forced_in: list[int]
    forced_out: list[int]
    subsets: list[Subset]
    largest: int
    request: Request
    call: Value | None = None

    @property
    def order(self) -> list[int]:
        """The columns as they are shown: those forced in come first, and those forced out last."""
        ends = {*self.forced_in, *self.forced_out}
        free = [at for at in range(len(self.names)) if at not in ends]
        return [*self.forced_in, *free, *self.forced_out]

    @property
    def shown_names(self) -> list[str]:
        return [self.names[at] for at in self.order]

    def fit(self, columns: list[int] | None = None) -> Estimates:
        triangle = self.triangle if columns is None else self.triangle.restricted(columns)
        return Estimates(solve(triangle), self.has_intercept)

    @property
    def total_sum_of_squares(self) -> float:
        return self.fit([0] * self.has_intercept).residual_sum_of_squares


def _selection_in(x: Value) -> Selection:
    if not isinstance(x, Record) or not isinstance(x.source, Selection):
        raise WrongKindError("a result of regsubsets()")
    return x.source


Selected: TypeAlias = Annotated[Selection, _selection_in]


def _nested_order(selection: Selection) -> list[int]:
    """The columns as a backward search ranks them, or else as a forward search adds them."""
    allowed = [at for at in selection.order if at not in selection.forced_out]
    method = "backward" if selection.request.method == "backward" else "forward"
    start = Ordering(tuple(allowed), selection.triangle.restricted(allowed).r)
    steps = best_subsets(start, method, len(selection.forced_in), len(allowed), 1)
    added = (at for step in steps for at in step.columns)
    return list(dict.fromkeys([*selection.forced_in, *added, *selection.forced_out]))


def _nested_sums(selection: Selection) -> Floats:
    if selection.request.method not in ("forward", "backward"):
        caution("$rss follows the order in $vorder", "For the best subsets, use summary(x)$rss.")
    order = _nested_order(selection)
    fits = (selection.fit(order[: count + 1]) for count in range(len(order)))
    return np.array([fit.residual_sum_of_squares for fit in fits])


def _best_sums(selection: Selection) -> Floats:
    """By size and rank. As in leaps, a place that no subset fills has a huge number."""
    sums = np.full((selection.largest + selection.has_intercept, selection.request.per_size), 1e35)
    forced = selection.forced_in
    sums[: len(forced), 0] = [
        selection.fit(forced[: at + 1]).residual_sum_of_squares for at in range(len(forced))
    ]
    for size, same in groupby(selection.subsets, lambda subset: len(subset.columns)):
        found = [subset.residual_sum_of_squares for subset in same]
        sums[size - 1, : len(found)] = found
    return sums


_FIELDS: Mapping[str, Callable[[Selection], object]] = {
    "np": lambda s: len(s.names),
    "vorder": lambda s: Integer.of([s.order.index(at) + 1 for at in _nested_order(s)]),
    "rss": _nested_sums,
    "ress": _best_sums,
    "nvmax": lambda s: s.largest + s.has_intercept,
    "nbest": lambda s: s.request.per_size,
    "xnames": lambda s: s.shown_names,
    "method": lambda s: s.request.method,
    "force.in": lambda s: np.isin(s.order, s.forced_in),
    "force.out": lambda s: np.isin(s.order, s.forced_out),
    "sserr": lambda s: s.fit().residual_sum_of_squares,
    "intercept": lambda s: s.has_intercept,
    "nullrss": lambda s: s.total_sum_of_squares,
    "nn": lambda s: s.triangle.rows,
    "call": lambda s: s.call,
}


def selection_record(selection: Selection) -> Value:
    return Record(selection, _FIELDS, "regsubsets")


@builtin("regsubsets", method="formula")
def of_formula(
    ctx: Context,
    x: Value,
    data: Value | None = None,
    weights: Promise | None = None,
    nbest: int = 1,
    nvmax: int | None = 8,
    force_in: Atomic | None = None,
    force_out: Atomic | None = None,
    intercept: bool = True,
    method: Method = "exhaustive",
    really_big: bool = False,
    nested: Unsupported = None,
    *,
    subset: Promise | None = None,
) -> Value:
    """The `nbest` best subsets of a formula's columns, of each size up to `nvmax`.

    > summary(leaps::regsubsets(mpg ~ wt + hp + qsec + am, mtcars))$bic
    """
    frame = observe(ctx, x, data, subset, extras={"weights": weights}).frame
    target = response_less_offset(frame)
    encoding, design = encoded(ctx, frame)
    names, first = encoding.names, int(design.has_intercept)
    if not intercept:
        design, names = design.restricted(range(first, design.width)), names[first:]
    elif not design.has_intercept:
        design, names = Design(design.height, [(), *design.columns]), ["(Intercept)", *names]
    request = Request(nbest, nvmax, force_in, force_out, method, really_big)
    with naming_bad_values(frame):
        selection = select(design, names, target, weights_of(frame), request)
    call = Call(Symbol("regsubsets.formula"), ctx.call.args, ctx.call.arg_names)
    return selection_record(selection._replace(call=call))


@builtin("regsubsets", method="default")
def of_matrix(
    ctx: Context,
    x: Value,
    y: Doubles,
    weights: Doubles | None = None,
    nbest: int = 1,
    nvmax: int | None = 8,
    force_in: Atomic | None = None,
    force_out: Atomic | None = None,
    intercept: bool = True,
    method: Method = "exhaustive",
    really_big: bool = False,
    nested: Unsupported = None,
) -> Value:
    """The best subsets of predictors of each size, from a formula or from a matrix and a response.

    `method` may also be "forward", "backward" or "seqrep", which try far fewer subsets.

    > summary(leaps::regsubsets(mtcars[2:5], mtcars$mpg))
    """
    design, names = matrix_design(ctx, x, y, weights, intercept)
    request = Request(nbest, nvmax, force_in, force_out, method, really_big)
    return selection_record(select(design, names, y, weights, request))


def matrix_design(
    ctx: Context, x: Value, y: Floats, weights: Floats | None, intercept: bool
) -> tuple[Design, list[str]]:
    given = ctx.apply("as.matrix", x)
    if isinstance(given, Character | List):
        raise RError("'x' must be numeric", "To code factors, give a formula.")
    columns = doubles(given).reshape(given.dim or (), order="F")
    if len(y) != len(columns) or (weights is not None and len(weights) != len(y)):
        raise RError("y and x different lengths")
    labels = given.dimnames[1]
    names = labels.strings() if labels else [str(at + 1) for at in range(columns.shape[1])]
    design = Design(len(y), [()] * intercept).extended(*columns.T)
    return design, ["(Intercept)"] * intercept + names


def select(
    design: Design, names: list[str], y: Floats, weights: Floats | None, request: Request
) -> Selection:
    first = int(design.has_intercept)
    predictors = Character.of(names[first:])
    forced_in, forced_out = (
        []
        if given is None
        else sorted(set((chosen_coefficients(predictors, given) + first).tolist()))
        for given in (request.force_in, request.force_out)
    )
    if set(forced_in) & set(forced_out):
        raise RError("Can't force the same variable in and out")
    if request.method == "exhaustive" and len(predictors) > _REALLY_BIG and not request.really_big:
        raise RError("Exhaustive search will be S L O W, must specify really.big=T")
    largest = len(predictors) if request.largest is None else min(request.largest, len(predictors))
    if request.per_size < 1 or largest <= len(forced_in) or not len(y):
        raise RError("there is nothing to choose", "Check the rows, `nbest` and `nvmax`.")
    triangle, forced_in = triangle_of(design, y, weights), [0] * first + forced_in
    selection = Selection(triangle, names, bool(first), forced_in, forced_out, [], largest, request)
    allowed = selection.order[: len(names) - len(forced_out)]
    independent = [allowed[at] for at in selection.fit(allowed).solution.kept]
    if aliased := [at for at in allowed if at not in independent]:
        listed = ", ".join(names[at] for at in aliased)
        warn(f"{len(aliased)}  linear dependencies found", f"The search leaves out {listed}.")
    forced_in = [at for at in forced_in if at in independent]
    order = Ordering(tuple(independent), triangle.restricted(independent).r)
    subsets = best_subsets(order, request.method, len(forced_in), largest + first, request.per_size)
    return selection._replace(subsets=subsets, forced_in=forced_in, forced_out=forced_out + aliased)


def _for_each(
    selection: Selection, ids: Integers, describe: Callable[[Estimates, list[str]], Value]
) -> Value:
    described = []
    for number in ids.tolist():
        if not 1 <= number <= len(selection.subsets):
            raise RError("subscript out of bounds", f"There are {len(selection.subsets)} subsets.")
        columns = [at for at in selection.order if at in selection.subsets[number - 1].columns]
        described.append(describe(selection.fit(columns), [selection.names[at] for at in columns]))
    return described[0] if len(described) == 1 else List(described)


def _covariance(fit: Estimates, names: list[str]) -> Value:
    return matrix(fit.unscaled_covariance * fit.residual_variance, names, names)


@builtin("coef", method="regsubsets")
def coef(object: Selected, id: Integers, vcov: bool = False) -> Value:
    """The coefficients of the subsets in rows `id` of the summary."""

    def coefficients(fit: Estimates, names: list[str]) -> Value:
        estimates = Double.of(fit.solution.coefficients, names)
        return estimates.with_attr("vcov", _covariance(fit, names)) if vcov else estimates

    return _for_each(object, id, coefficients)


@builtin("vcov", method="regsubsets")
def vcov(object: Selected, id: Integers) -> Value:
    """The covariance of the coefficients of the subsets in rows `id` of the summary."""
    return _for_each(object, id, _covariance)
