"""`lm` on a dataset: each batch of rows gives a triangle, and the triangles merge.

The encoding comes from a miniature of the data: a few rows in use, among them one for each level of
each factor. That goes through the same steps as data in memory, so it gets the same columns.
"""

from __future__ import annotations

import operator
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.formula.encoding import MAX_COLUMNS, Coding, Encoding, prepared
from rlite.formula.frame import ModelFrame, caution_about_arithmetic, checked_height, scope_for
from rlite.formula.terms import Terms, names_in
from rlite.interpreter.parameters import Context, Promise
from rlite.library.rlite.large_data.opening import some_rows, stacked_rows
from rlite.library.rlite.large_data.scanning import Pass, Rows, Scanner
from rlite.library.rlite.large_data.settling import Settler, too_many_levels
from rlite.library.stats.modelling.contrasts import encoded
from rlite.library.stats.modelling.formulas import environment_of, expanded, formula_from
from rlite.library.stats.modelling.model_frames import (
    Observed,
    na_action_named,
    na_action_of,
    numbers_in_use,
    weights_of,
)
from rlite.library.stats.modelling.models import Model
from rlite.library.stats.modelling.new_data import has_range
from rlite.library.stats.modelling.responses import not_finite, one_response, response_less_offset
from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.numerics.least_squares import Solution, solve
from rlite.numerics.refinement import digits_are_at_risk, refine_from_parts, residuals_and_gradient
from rlite.numerics.triangles import Triangle, triangle_of
from rlite.stats.partitioned import MergedFit, OrderSketch, WeightTotals
from rlite.values import NULL, Atomic, Call, Character, Double, List, Logical, Value
from rlite.values.attributes import describe
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix
from rlite.values.factors import is_factor
from rlite.values.frame_indexing import rows_of
from rlite.values.grouping import groups_of
from rlite.values.indexing import member
from rlite.values.lazy import RowNumbers

# Up to this many residuals are kept for their quartiles.
SKETCH_SIZE = 2_000_000
_CHECKSUMS = 2**53


class Tally(NamedTuple):
    """All that a fit needs of some rows."""

    triangle: Triangle
    weights: WeightTotals
    used: int
    omitted: int
    # Of the response's bits, so it tells fits to different rows apart however those are batched.
    checksum: int
    # The least and the greatest value of each numeric column.
    ranges: Mapping[str, tuple[float, float]]


class DatasetModel(Model[MergedFit]):
    """A model whose frame and design are only the miniature."""

    has_rows = False
    tally: Tally
    scan: Pass

    @property
    def height(self) -> int:
        return self.tally.used

    @property
    def row_identity(self) -> Atomic:
        return Double.of(self.tally.checksum)

    def range_of(self, name: str) -> tuple[float, float]:
        return self.tally.ranges.get(name, (-np.inf, np.inf))

    def residual_sketch(self) -> OrderSketch:
        """The weighted residuals, or evenly spaced ones among them. This reads the data again."""
        stride = -(-self.height // SKETCH_SIZE)
        task = partial(_sketch, self.fit.solution, stride)
        sketch = self.scan.fold("Finding the residuals", task, OrderSketch.merged)
        if sketch is None or round(sketch.weights.sum()) != self.height:
            raise RError("the dataset has changed since this model was fitted", "Fit it again.")
        return sketch


def fit_dataset(
    ctx: Context,
    formula: Value,
    data: Value,
    by_row: Mapping[str, Promise | None],
    na_action: Value | None,
    contrasts: List | None,
    tolerance: float | None,
) -> DatasetModel:
    """`by_row` has the arguments `subset`, `weights` and `offset`."""
    formula = formula_from(ctx, formula)
    terms, scanner = expanded(formula, data), Scanner(ctx, data, environment_of(ctx, formula))
    if not terms.has_response:
        raise RError("the formula has no response", "Put it on the left, as in y ~ x.")
    settler, remembered = Settler(scanner), formula.attrs.get("predvars")
    written = remembered.args if isinstance(remembered, Call) else terms.variables
    extras = {
        f"({name})": settler.variable(given.expression)
        for name, given in by_row.items()
        if given
        and (scanner.columns_in(given.expression) or scanner.constant(given.expression) is not NULL)
    }
    recipe: dict[str, Value] = {
        "variables": List([settler.variable(code) for code in written]),
        "extras": List.named(extras),
        "formula": terms.formula.bare(),
        "keep.order": Logical.of(terms.masks != sorted(terms.masks, key=int.bit_count)),
        "na.action": Character.of(na_action_of(ctx, na_action)),
    }
    rows = scanner.locally(_miniature(scanner.prepare(recipe)))._replace(code=List.named(recipe))
    frame = _frame(rows, terms)
    caution_about_arithmetic(terms, frame.variables)
    encoding, design = encoded(ctx, frame, contrasts)
    scan = scanner.prepare(recipe | _encoding_recipe(encoding, frame))
    tally = scan.fold("Fitting", _tally, _merged_tallies)
    if tally is None or not tally.triangle.rows:
        raise RError("0 (non-NA) cases", "Every weight is zero.")
    solution = _refined(scan, solve(tally.triangle, tolerance), design.has_intercept)
    fit = MergedFit(solution, design.has_intercept, tally.weights, "(weights)" in extras)

    codes = [
        settler.for_new_data(code) if at in encoding.levels else settled
        for at, (code, settled) in enumerate(zip(written, _items(rows, "variables"), strict=True))
    ]
    scope = scope_for(rows.frame, scanner.env)
    inputs = {name: x for name in names_in(Call("list", codes[1:])) if (x := scope.find(name))}
    extras.pop("(subset)", None)
    observed = Observed(frame, scanner.env, codes, extras, inputs)
    model = DatasetModel(ctx, observed, encoding, design, fit)
    model.tally, model.scan = tally, scan
    return model


def _items(rows: Rows, name: str) -> list[Value]:
    part = member(rows.code, name)
    assert isinstance(part, List)
    return part.items


def _frame(rows: Rows, terms: Terms | None = None) -> ModelFrame:
    """The model frame of a batch."""
    recipe = rows.code
    if terms is None:
        formula = member(recipe, "formula")
        assert isinstance(formula, Call)
        terms = Terms(formula, bool(doubles(member(recipe, "keep.order")).item()))
    variables = rows.evaluate(_items(rows, "variables"))
    names = member(recipe, "extras").name_list()
    extras = dict(zip(names, rows.evaluate(_items(rows, "extras")), strict=True))
    count = checked_height([*terms.column_names, *names], [*variables, *extras.values()], 0)
    subset = extras.pop("(subset)", None)
    if subset is not None and not isinstance(subset, Logical):
        raise RError("for a dataset, 'subset' must be logical", f"It is {describe(subset)}.")
    action = na_action_named(member(recipe, "na.action"))
    return ModelFrame(terms, variables, extras, RowNumbers(count), subset, action)


class _Examples(NamedTuple):
    rows: list[List]
    has_categories: bool

    def merged(self, other: _Examples) -> _Examples:
        return _Examples(self.rows + other.rows, self.has_categories or other.has_categories)


def _miniature(scan: Pass) -> List:
    found = scan.fold("Reading the first rows", _examples, _Examples.merged, only_first=True)
    if found is None or found.has_categories:
        found = scan.fold("Finding the levels", _examples, _Examples.merged)
    if found is None:
        raise RError("0 (non-NA) cases", "No row is in the subset and free of missing values.")
    return stacked_rows(found.rows)


def _examples(rows: Rows) -> _Examples | None:
    frame = _frame(rows)
    if not frame.height:
        return None
    chosen = [np.arange(min(frame.height, 2))]
    for at in frame.terms.predictors:
        name, variable = frame.terms.column_names[at], frame.variables[at]
        if isinstance(variable, Character) or is_factor(variable):
            in_use = frame.select(variable)
            assert isinstance(in_use, Atomic)
            chosen.append(groups_of(in_use).first)
            if len(chosen[-1]) > MAX_COLUMNS:
                raise too_many_levels(name)
    places = np.unique(np.concatenate(chosen))
    examples = some_rows(rows.frame, places if frame.rows is None else frame.rows[places])
    return _Examples([examples], len(chosen) > 1)


def _encoding_recipe(encoding: Encoding, frame: ModelFrame) -> dict[str, Value]:
    """What a worker needs to make the same encoding: one row of each variable, and the codings."""
    first, names = np.arange(1), frame.terms.column_names
    codings = {names[at]: matrix(coding.matrix) for at, coding in encoding.codings.items()}
    return {
        "originals": List([rows_of(variable, first) for variable in frame.variables]),
        "prepared": List([rows_of(variable, first) for variable in prepared(frame)]),
        "codings": List.named(codings),
    }


def _coding(codings: Value, name: str, _: Value) -> Coding:
    given = member(codings, name)
    numbers = doubles(given).reshape(given.dim or (), order="F")
    return Coding(numbers, [""] * numbers.shape[1], NULL)


class _System(NamedTuple):
    """A batch as the solver sees it. The target is the response less any offset."""

    design: Design
    target: Floats
    weights: Floats | None


def _system(rows: Rows, frame: ModelFrame) -> _System:
    contrasts = partial(_coding, member(rows.code, "codings"))
    encoding = Encoding(frame.terms, _items(rows, "prepared"), contrasts)
    design = encoding.design(frame, encoding.conformed(frame, _items(rows, "originals")))
    return _System(design, response_less_offset(frame), weights_of(frame))


def _tally(rows: Rows) -> Tally:
    frame = _frame(rows)
    omitted = 0 if frame.omitted is None else len(frame.omitted)
    if not frame.height:
        nothing = Triangle(np.zeros((0, 0)), np.zeros(0), 0)
        return Tally(nothing, WeightTotals.of(np.empty(0)), 0, omitted, 0, {})
    system = _system(rows, frame)
    triangle = triangle_of(*system)
    if not np.isfinite(triangle.r).all():
        raise not_finite(frame)
    weights = WeightTotals.of(np.ones(1) if system.weights is None else system.weights)
    checksum = int(one_response(frame).view(np.uint64).sum()) % _CHECKSUMS
    numbers = ((name, numbers_in_use(frame, x)) for name, x in rows.frame.pairs() if has_range(x))
    ranges = {name: (np.fmin.reduce(x), np.fmax.reduce(x)) for name, x in numbers}
    return Tally(triangle, weights, frame.height, omitted, checksum, ranges)


def _merged_tallies(first: Tally, second: Tally) -> Tally:
    ranges = {**second.ranges, **first.ranges}
    for name, (low, high) in second.ranges.items():
        ranges[name] = np.fmin(ranges[name][0], low), np.fmax(ranges[name][1], high)
    return Tally(
        first.triangle.merged(second.triangle) if second.triangle.rows else first.triangle,
        first.weights.merged(second.weights),
        first.used + second.used,
        first.omitted + second.omitted,
        (first.checksum + second.checksum) % _CHECKSUMS,
        ranges,
    )


def _refined(scan: Pass, solution: Solution, has_intercept: bool) -> Solution:
    """The step of refinement that a fit in memory would get, from one more pass."""
    if not digits_are_at_risk(solution):
        return solution
    parts = scan.fold("Refining", partial(_gradient, solution), operator.add) or []
    return refine_from_parts(solution, np.vstack(parts), has_intercept)


def _gradient(solution: Solution, rows: Rows) -> list[Floats] | None:
    """X'Wr, and then the weighted sum of the squares of the residuals r."""
    if not (frame := _frame(rows)).height:
        return None
    design, target, weights = _system(rows, frame)
    residuals, gradient = residuals_and_gradient(design, target, weights, solution)
    squares = residuals @ (residuals if weights is None else weights * residuals)
    return [np.column_stack([gradient, [squares, 0.0]])]


def _sketch(solution: Solution, stride: int, rows: Rows) -> OrderSketch | None:
    if not (frame := _frame(rows)).height:
        return None
    design, target, weights = _system(rows, frame)
    residuals = solution.residuals(design, target)
    return OrderSketch.of(residuals if weights is None else residuals * np.sqrt(weights), stride)
