"""The first steps of every fitting function: from its arguments to a model frame and numbers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple, cast, get_args

import numpy as np

from rlite.errors import RError, caution
from rlite.formula.encoding import Encoding, data_class
from rlite.formula.frame import (
    ModelFrame,
    NaAction,
    caution_about_arithmetic,
    checked_height,
    evaluate_variables,
    row_names_for,
    scope_for,
)
from rlite.formula.memory import remembered, remembering_code
from rlite.formula.terms import names_in
from rlite.interpreter.builtins import Builtin
from rlite.interpreter.generics import Generic
from rlite.interpreter.parameters import (
    Context,
    Promise,
)
from rlite.library.stats.modelling.formulas import (
    environment_of,
    expanded,
    formula_from,
    terms_object,
)
from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.syntax.deparse import deparse_line
from rlite.values import (
    MISSING,
    NA_REAL,
    NULL,
    Call,
    Character,
    Environment,
    Integer,
    List,
    Value,
)
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix
from rlite.values.factors import drop_unused_levels, is_factor
from rlite.values.frames import height, is_frame


class Observed(NamedTuple):
    """A model frame, with what is needed to build the same variables from other data."""

    frame: ModelFrame
    env: Environment
    # The code for each variable on new rows, and for each extra such as "(offset)".
    codes: Sequence[Value]
    extra_codes: Mapping[str, Value]
    # The values of the names that the right-hand side reads.
    inputs: Mapping[str, Value]

    def terms_object(self) -> Call:
        frame = self.frame
        names = [*frame.terms.column_names, *frame.extras]
        kinds = [data_class(value) for value in (*frame.variables, *frame.extras.values())]
        terms = terms_object(frame.terms, self.env, self.codes)
        return terms.with_attr("dataClasses", Character.of(kinds, names))

    def data_frame(self, drop_levels: bool = True) -> List:
        table = self.frame.to_data_frame()
        columns = [
            drop_unused_levels(x) if drop_levels and is_factor(x) else x for x in table.items
        ]
        attrs = {"names": table.attrs["names"], "terms": self.terms_object()}
        attrs |= {name: table.attrs[name] for name in ("row.names", "class")}
        return List(columns, attrs).with_attr("na.action", self.frame.omission_record())


def observe(
    ctx: Context,
    formula: Value,
    data: Value | None,
    subset: Promise | None = None,
    na_action: Value | None = None,
    extras: Mapping[str, Promise | None] | None = None,
) -> Observed:
    """Evaluate a formula's variables. `subset` and the extras also see the columns of `data`."""
    formula, data = _formula_and_data(ctx, formula, data)
    terms, env = expanded(formula, data), environment_of(ctx, formula)
    scope, recalled = scope_for(data, env), formula.attrs.get("predvars")
    codes: Sequence[Value] = recalled.args if isinstance(recalled, Call) else terms.variables
    variables = evaluate_variables(codes, scope, ctx.evaluate)
    others, extra_codes = _evaluate_extras(ctx, extras or {}, scope)

    names, columns = [*terms.column_names, *others], [*variables, *others.values()]
    rows = checked_height(names, columns, height(data or NULL))
    caution_about_arithmetic(terms, variables)
    row_names = row_names_for(data, variables[0] if terms.has_response else None, rows)
    chosen = _optional(ctx, "subset", subset.expression, scope) if subset else None
    frame = ModelFrame(terms, variables, others, row_names, chosen, na_action_of(ctx, na_action))

    repeat = partial(ctx.apply, "makepredictcall")
    if recalled is None:
        codes = remembering_code(terms, variables, scope, ctx.evaluate, repeat)
    if offset := extra_codes.get("(offset)"):
        extra_codes["(offset)"] = remembered(offset, scope, ctx.evaluate, repeat)
    return Observed(frame, env, codes, extra_codes, _inputs(frame, scope))


def _formula_and_data(
    ctx: Context, formula: Value, data: Value | None
) -> tuple[Call, Value | None]:
    """A data frame given alone is both. Data of another class, such as a table, become a frame."""
    if data is None and is_frame(formula):
        data = formula
    elif data is not None and data.inherits("formula"):
        raise RError("invalid formula", "The formula goes first, and the data after it.")
    formula = formula_from(ctx, formula)
    if data is not None and "class" in data.attrs and not isinstance(data, List | Environment):
        data = ctx.apply("as.data.frame", data)
    return formula, data


def _evaluate_extras(
    ctx: Context, extras: Mapping[str, Promise | None], scope: Environment
) -> tuple[dict[str, Value], dict[str, Value]]:
    """The values and the code of those that are not NULL, under names such as "(weights)"."""
    values, codes = {}, {}
    for name, promise in extras.items():
        if promise and (value := _optional(ctx, name, promise.expression, scope)) is not None:
            values[f"({name})"], codes[f"({name})"] = value, promise.expression
    return values, codes


def _inputs(frame: ModelFrame, scope: Environment) -> dict[str, Value]:
    terms = frame.terms
    if "inputs" not in terms.cache:
        terms.cache["inputs"] = names_in(Call("list", terms.variables[terms.has_response :]))
    return {name: value for name in terms.cache["inputs"] if (value := scope.find(name))}


def _optional(ctx: Context, name: str, code: Value, scope: Environment) -> Value | None:
    (value,) = evaluate_variables([code], scope, ctx.evaluate)
    if value is NULL and isinstance(code, Call) and code.head in ("$", "[["):
        caution(
            f"{deparse_line(code)} is NULL, so the fit uses no {name}",
            "There is no column of that name. Check its spelling.",
        )
    return None if value is NULL else value


def na_action_of(ctx: Context, given: Value | None) -> NaAction:
    """What a call says to do with missing values, or else what `options` says."""
    if given is None or given is MISSING:
        given = ctx.options.get("na.action", NULL)
    return na_action_named(given)


def na_action_named(action: Value) -> NaAction:
    name = "na.pass" if action is NULL else ""
    if isinstance(action, Builtin | Generic):
        name = action.name
    elif isinstance(action, Character) and len(action) == 1:
        name = action.strings()[0]
    if name not in get_args(NaAction):
        raise RError("'na.action' must be na.omit, na.exclude, na.fail or na.pass")
    return cast(NaAction, name)


def numbers_in_use(frame: ModelFrame, variable: Value) -> Floats:
    return doubles(frame.select(variable.bare() if "dim" not in variable.attrs else variable))


def _one_column(frame: ModelFrame, variable: Value, name: str) -> Floats:
    numbers = numbers_in_use(frame, variable)
    if len(numbers) != frame.height:
        raise RError(f"'{name}' must have one value for each row", "It has several columns.")
    return numbers


def weights_of(frame: ModelFrame) -> Floats | None:
    given = frame.extras.get("(weights)")
    if given is None:
        return None
    if isinstance(given, Character) or is_factor(given):
        raise RError("'weights' must be a numeric vector")
    weights = _one_column(frame, given, "weights")
    if len(weights) and not 0 <= weights.min() <= weights.max() < np.inf:
        raise RError("missing or negative weights not allowed")
    return weights


def offset_of(frame: ModelFrame) -> Floats | None:
    """The sum of the offsets in the formula and of any given apart."""
    parts = [frame.variables[at] for at in frame.terms.offsets]
    if "(offset)" in frame.extras:
        parts.append(frame.extras["(offset)"])
    if any(isinstance(part, Character) or is_factor(part) for part in parts):
        raise RError("'offset' must be numeric")
    return np.sum([_one_column(frame, part, "offset") for part in parts], axis=0) if parts else None


def contrast_record(encoding: Encoding) -> Value:
    """How each factor was coded, as R reports it."""
    names = encoding.terms.column_names
    used = {names[at]: coding.description for at, coding in encoding.codings.items()}
    return List.named(used) if used else NULL


def design_matrix(encoding: Encoding, design: Design, labels: Character) -> Value:
    numbers = design.to_matrix()
    numbers[np.isnan(numbers)] = NA_REAL
    result = matrix(numbers, labels, encoding.names).with_attr(
        "assign", Integer.of(encoding.assign)
    )
    return result.with_attr("contrasts", contrast_record(encoding))
