"""A fitted model's design on new rows, with the checks that make a prediction trustworthy."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from rlite.errors import RError, caution, did_you_mean, without_notices
from rlite.formula.frame import (
    ModelFrame,
    checked_height,
    evaluate_variables,
    row_names_for,
    scope_for,
)
from rlite.formula.memory import BASES, ROW_BY_ROW, SUMMARIES, function_names
from rlite.formula.terms import names_in
from rlite.interpreter.parameters import Context
from rlite.library.base.time.time_conversion import is_time, on_scale_of
from rlite.library.stats.modelling.model_frames import Observed, na_action_named, offset_of
from rlite.library.stats.modelling.models import Model
from rlite.library.stats.modelling.replaying import Recording
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.design import Design
from rlite.numerics.digits import number_to_text
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, Atomic, Call, Double, Environment, List, Value
from rlite.values.attributes import is_numeric
from rlite.values.coercion import as_character, doubles
from rlite.values.equality import identical
from rlite.values.frame_indexing import rows_of
from rlite.values.frames import height, is_column_of, is_frame
from rlite.values.language import symbols_in

_TRIAL_ROWS = 1000
# Their levels depend on the rows, but the encoding gives them the fit's, and refuses new ones.
_FACTOR_MAKERS = frozenset({"factor", "as.factor", "ordered", "relevel", "cut", "C"})


class Rows(NamedTuple):
    """Rows to predict at."""

    design: Design
    offset: Floats | None
    frame: ModelFrame


def rows_to_predict(
    ctx: Context, model: Model[Any], newdata: Value | None, na_action: Value = NULL
) -> Rows:
    """The design for `newdata`, or with none the fit's own."""
    observed, terms = model.observed, model.frame.terms
    if newdata is None:
        return Rows(model.design, offset_of(model.frame), model.frame)
    if isinstance(newdata, Atomic) and not newdata.dim:
        columns = ", ".join(f"{name} = ..." for name in observed.inputs)
        raise RError("'newdata' must be a data frame", f"Write data.frame({columns}).")
    scope = scope_on_scales(ctx, newdata, observed.env, observed.inputs)
    needed = sorted({*terms.offsets, *terms.predictors})
    extra_codes = {name: code for name, code in observed.extra_codes.items() if name == "(offset)"}
    given = [*(observed.codes[at] for at in needed), *extra_codes.values()]
    codes = [code_for_new_rows(ctx, observed, code, newdata, scope) for code in given]
    values = [
        _as_in_the_fit(ctx, observed, at, code, scope)
        for at, code in zip(needed, codes, strict=False)
    ]
    values += evaluate_variables(codes[len(needed) :], scope, ctx.evaluate)
    names = [*(terms.column_names[at] for at in needed), *extra_codes]
    rows = checked_height(names, values, height(newdata) if is_frame(newdata) else 1)
    # The response, and variables that no term uses, need only hold their places.
    variables: list[Value] = [Double(np.zeros(rows))] * len(terms.variables)
    for at, value in zip(needed, values, strict=False):
        variables[at] = value
    extras = dict(zip(extra_codes, values[len(needed) :], strict=True))
    row_names = row_names_for(newdata, None, rows)
    # R pads only the predictions at a fit's own rows.
    action = "na.omit" if (named := na_action_named(na_action)) == "na.exclude" else named
    frame = ModelFrame(terms, variables, extras, row_names, None, action)
    design = model.encoding.design(frame, model.encoding.conformed(frame, model.frame.variables))
    caution_about_range(ctx, _measured(model, needed), scope, model.range_of)
    return Rows(design, offset_of(frame), frame)


def scope_on_scales(
    ctx: Context, newdata: Value, env: Environment, inputs: Mapping[str, Value]
) -> Environment:
    """The scope of `newdata`, with dates, times and spans counted in the units of the fit's."""
    scope = scope_for(newdata, env)
    if isinstance(newdata, List):
        for name, old in inputs.items():
            if is_time(old) and is_time(new := scope.get(name) or NULL):
                scope.frame[name] = on_scale_of(ctx, old, new)
    return scope


def _is_by_row(observed: Observed, value: Value) -> bool:
    rows = observed.frame.full_height
    return height(value) == rows > 1 or (isinstance(value, List) and rows in map(len, value.items))


def code_for_new_rows(
    ctx: Context, observed: Observed, code: Value, newdata: Value, scope: Environment
) -> Value:
    """A variable's code, if `newdata` has its predictors. R would quietly take the fit's."""
    lacking = [
        name
        for name in names_in(code)
        if name not in scope and _is_by_row(observed, observed.inputs.get(name, NULL))
    ]
    if not lacking:
        return code
    code = _with_constants(ctx, observed, code, scope)
    for name in filter(lacking.__contains__, names_in(code)):
        outside = scope.find(name) or NULL
        if _is_restated(outside, code, newdata) or _are_own_rows(observed, newdata, scope):
            continue
        if isinstance(observed.inputs[name], List):
            raise RError(
                "'newdata' lacks a predictor",
                f"The formula has {deparse_line(code)}, so newdata cannot replace it. "
                f"Fit with plain column names and data = {name}.",
            )
        hint = f"newdata has no column '{name}'. {did_you_mean(name, scope.frame)}".strip()
        raise RError(f"object '{name}' not found", hint)
    return code


def _with_constants(ctx: Context, observed: Observed, code: Value, scope: Environment) -> Value:
    """Code with each single number that it takes from the fit's data, as `nrow(d)`, built in."""
    names = names_in(code)
    if not isinstance(code, Call) or not names:
        return code
    if all(name in observed.inputs and name not in scope for name in names):
        with suppress(RError), without_notices():
            value = ctx.evaluate(code, observed.env.child(observed.inputs))
            if isinstance(value, Atomic) and len(value) == 1:
                return value
    return code.with_args([_with_constants(ctx, observed, part, scope) for part in code.args])


def _is_restated(outside: Value, code: Value, newdata: Value) -> bool:
    """Whether `newdata` holds the very values that code finds outside it, so none is mistaken.

    That is so in `predict(lm(d$y ~ d$x), d)`, and in `predict(fit, data.frame(x <- 10))`.
    """
    if not isinstance(outside, List) or not isinstance(newdata, List):
        return is_column_of(newdata, outside)
    mentioned = set(symbols_in(code))
    read = [pair for pair in outside.pairs() if pair[0] in mentioned] or outside.pairs()
    return all(
        is_column_of(List([own]) if (own := newdata.get(name)) else newdata, column)
        for name, column in read
    )


def _are_own_rows(observed: Observed, newdata: Value, scope: Environment) -> bool:
    """Whether `newdata` is the data of a fit that took some of its predictors from elsewhere."""
    return (
        any(name in scope for name in observed.inputs)
        and is_column_of(newdata, observed.frame.variables[0])
        and all(
            not isinstance(old, List) and identical(old, scope.find(name) or NULL)
            for name, old in observed.inputs.items()
        )
    )


def _measured(model: Model[Any], needed: list[int]) -> dict[str, Value]:
    """The fit's columns that its numeric predictors are made of."""
    observed, offsets = model.observed, model.frame.terms.offsets
    codes = [observed.codes[at] for at in needed if at not in (*model.encoding.levels, *offsets)]
    columns = ((name, observed.inputs.get(name, NULL)) for name in names_in(Call("list", codes)))
    return {name: old for name, old in columns if len(old) == observed.frame.full_height}


def has_range(x: Value) -> bool:
    return is_numeric(x) or (isinstance(x, Atomic) and is_time(x))


def caution_about_range(
    ctx: Context,
    columns: Mapping[str, Value],
    scope: Environment,
    range_of: Callable[[str], tuple[float, float]],
) -> None:
    """Warn, once, of the values in `scope` that lie beyond those of a fit's `columns`."""
    outside = []
    for name, old in columns.items():
        if has_range(old) and has_range(new := scope.get(name) or NULL):
            low, high = ends = range_of(name)
            if (doubles(new) < low).any() or (doubles(new) > high).any():
                first, last = (_spelled(ctx, end, old) for end in ends)
                outside.append(f"{name} ran from {first} to {last}")
    if outside:
        caution(
            "predicting outside the range of the data",
            f"In the fit, {' and '.join(outside)}. The pattern may not hold beyond that.",
        )


def _spelled(ctx: Context, number: float, column: Value) -> str:
    if not is_time(column):
        return number_to_text(number, 7)
    moment = Double.of(number).with_attrs(column.without_attrs("names").attrs)
    return as_character(ctx.apply("format", moment)).strings()[0]


def _as_in_the_fit(
    ctx: Context, observed: Observed, at: int, code: Value, scope: Environment
) -> Value:
    """A variable on new rows, by the first way that gives some of the fit's own rows their values.

    A term such as `rank(x)` changes with the rows around it, and has no such way.
    """
    before = observed.frame.variables[at]
    if (ROW_BY_ROW | _FACTOR_MAKERS).issuperset(function_names(code)):
        return evaluate_variables([code], scope, ctx.evaluate)[0]
    own_rows, rows = observed.env.child(observed.inputs), observed.frame.full_height
    # Half the rows may, by chance, be ranked or binned as all were. The last three hardly will.
    later = np.arange(rows // 2, min(rows, rows // 2 + _TRIAL_ROWS))
    trials = later, later[-3:]
    # A length may be the n of a mean, which belongs to the fit, or only the end of a loop.
    for functions in (SUMMARIES | BASES, SUMMARIES | BASES | {"length"}):
        recording = Recording(ctx, functions, code, own_rows, rows)
        if all(_keeps_values(observed, recording.evaluate, before, trial) for trial in trials):
            return recording.evaluate(scope)
    caution(
        f"{observed.frame.terms.variable_labels[at]} depends on the other rows too, "
        "so on new data it does not mean what it meant in the fit",
        "Make it a column of the data, and fit on that.",
    )
    return evaluate_variables([code], scope, ctx.evaluate)[0]


def _keeps_values(
    observed: Observed, evaluate: Callable[[Environment], Value], before: Value, later: Indices
) -> bool:
    """Whether some later rows of the fit's data, taken alone, get the values that they had."""
    inputs = {
        name: rows_of(value, later) if _is_by_row(observed, value) else value
        for name, value in observed.inputs.items()
    }
    try:
        again, expected = evaluate(observed.env.child(inputs)), rows_of(before, later)
    except RError:
        return False
    if not is_numeric(before):
        return as_character(again).tolist() == as_character(expected).tolist()
    return len(again) == len(expected) and np.allclose(
        doubles(again), doubles(expected), equal_nan=True
    )
