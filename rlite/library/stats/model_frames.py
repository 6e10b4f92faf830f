"""Model frames and model matrices, and the first steps that every fitting function shares."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast, get_args

import numpy as np

from rlite.errors import RError, caution
from rlite.formula.encoding import Encoding, data_class, encode, in_levels
from rlite.formula.frame import (
    ModelFrame,
    NaAction,
    caution_about_powers,
    checked_height,
    evaluate_variables,
    row_names_for,
    scope_for,
)
from rlite.formula.memory import remembering_code
from rlite.formula.terms import names_in, sum_of
from rlite.interpreter.builtins import Builtin, Generic, builtin
from rlite.interpreter.parameters import (
    NO_LAZY_DOTS,
    Context,
    DataFrame,
    LazyDots,
    Promise,
)
from rlite.library.stats.contrasts import contrasts_chooser
from rlite.library.stats.formulas import environment_of, expanded, formula_from, terms_object
from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.syntax.deparse import deparse_line
from rlite.values import (
    MISSING,
    NA_REAL,
    NULL,
    Atomic,
    Call,
    Character,
    Environment,
    Integer,
    List,
    Symbol,
    Value,
)
from rlite.values.coercion import VECTOR_TYPES, as_character, coerce, doubles
from rlite.values.conversion import matrix
from rlite.values.factors import drop_unused_levels, is_factor
from rlite.values.frames import height, is_frame, row_labels
from rlite.values.indexing import drop_extents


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
    if data is None and is_frame(formula):
        data = formula
    elif data is not None and data.inherits("formula"):
        raise RError("invalid formula", "The formula goes first, and the data after it.")
    formula = formula_from(ctx, formula)
    if data is not None and "class" in data.attrs and not isinstance(data, List | Environment):
        data = ctx.apply("as.data.frame", data)
    terms, env = expanded(formula, data), environment_of(ctx, formula)
    scope, remembered = scope_for(data, env), formula.attrs.get("predvars")
    codes: Sequence[Value] = remembered.args if isinstance(remembered, Call) else terms.variables
    variables = evaluate_variables(codes, scope, ctx.evaluate)
    extra_codes = {f"({name})": one.expression for name, one in (extras or {}).items() if one}
    others = {name: _optional(ctx, name, code, scope) for name, code in extra_codes.items()}
    given = {name: value for name, value in others.items() if value is not None}
    rows = checked_height(
        [*terms.column_names, *given], [*variables, *given.values()], height(data or NULL)
    )
    caution_about_powers(terms, variables)
    frame = ModelFrame(
        terms,
        variables,
        given,
        row_names_for(data, variables[0] if terms.has_response else None, rows),
        _optional(ctx, "subset", subset.expression, scope) if subset else None,
        na_action_named(na_action or ctx.options.get("na.action", NULL)),
    )
    if remembered is None:
        codes = remembering_code(
            terms,
            variables,
            scope,
            ctx.evaluate,
            lambda x, code: ctx.apply("makepredictcall", x, code),
        )
    return Observed(
        frame, env, codes, {name: extra_codes[name] for name in given}, _inputs(frame, scope)
    )


def _inputs(frame: ModelFrame, scope: Environment) -> dict[str, Value]:
    terms = frame.terms
    if "inputs" not in terms.cache:
        terms.cache["inputs"] = names_in(Call("list", terms.variables[terms.has_response :]))
    return {name: value for name in terms.cache["inputs"] if (value := scope.find(name))}


def _optional(ctx: Context, name: str, code: Value, scope: Environment) -> Value | None:
    (value,) = evaluate_variables([code], scope, ctx.evaluate)
    if value is NULL and isinstance(code, Call) and code.head in ("$", "[["):
        caution(
            f"{deparse_line(code)} is NULL, so the fit uses no {name.strip('()')}",
            "There is no column of that name. Check its spelling.",
        )
    return None if value is NULL else value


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


def weights_of(frame: ModelFrame) -> Floats | None:
    given = frame.extras.get("(weights)")
    if given is None:
        return None
    if isinstance(given, Character) or is_factor(given):
        raise RError("'weights' must be a numeric vector")
    weights = numbers_in_use(frame, given)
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
    return np.sum([numbers_in_use(frame, part) for part in parts], axis=0) if parts else None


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


@builtin("model.frame", method="default")
def model_frame(
    ctx: Context,
    formula: Value,
    data: Value | None = None,
    subset: Promise | None = None,
    na_action: Value = MISSING,
    drop_unused_levels: bool = False,
    xlev: List | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
) -> Value:
    """The variables of a formula or a fit as a data frame, less the rows that have missing values.

    Other named arguments, such as `weights`, become columns such as `(weights)`.

    > head(model.frame(log(Ozone) ~ Wind, airquality), 3)
    """
    if isinstance(formula, List) and data is None:
        if "terms" in formula.attrs:
            return formula
        if not is_frame(formula) and (stored := formula.get("model")):
            return stored
    action = None if na_action is MISSING else na_action
    observed = observe(ctx, formula, data, subset, action, dict(dots.items()))
    _impose_levels(observed.frame, xlev)
    return observed.data_frame(drop_unused_levels and xlev is None)


@builtin("model.matrix", method="default")
def model_matrix(
    ctx: Context,
    object: Value,
    data: Value | None = None,
    contrasts_arg: List | None = None,
    xlev: List | None = None,
) -> Value:
    """The design matrix of a formula or a fit: one column for each coefficient.

    > head(model.matrix(~ wool * tension, warpbreaks), 3)
    """
    formula = formula_from(ctx, object)
    if data is not None and is_frame(data) and "terms" in data.attrs:
        frame = _from_model_frame(formula, data)
    else:
        frame = observe(ctx, formula, data).frame
    _impose_levels(frame, xlev)
    encoding, design = encode(frame, contrasts_chooser(ctx, contrasts_arg), drop_levels=False)
    return design_matrix(encoding, design, frame.labels)


def _from_model_frame(formula: Call, data: List) -> ModelFrame:

    terms = expanded(formula, data)
    columns = [data.get(name) for name in terms.column_names]
    if None in columns:
        raise RError("model frame and formula mismatch in model.matrix()")
    return ModelFrame(terms, [x for x in columns if x], {}, row_labels(data), None, "na.pass")


def _impose_levels(frame: ModelFrame, xlev: List | None) -> None:
    names = frame.terms.column_names
    for name, levels in xlev.pairs() if xlev else ():
        if name in names:
            at = names.index(name)
            factor = in_levels(frame.variables[at], as_character(levels), name)
            frame.variables[at] = factor.with_class(*(frame.variables[at].classes or ["factor"]))


@builtin("model.response")
def model_response(data: DataFrame, type: str = "any") -> Value:
    """The response of a model frame, named by row.

    > head(model.response(model.frame(dist ~ speed, cars)))
    """
    if len(data.attrs.get("terms", NULL)) < 3:
        return NULL
    response = data.at(0)
    if type != "any" and isinstance(response, Atomic) and not is_factor(response):
        response = coerce(response, VECTOR_TYPES.get(type, response.kind))
    assert isinstance(response, Atomic)
    if len(dim := response.dim or ()) == 2 and dim[1] > 1:
        return response.with_attr(
            "dimnames", List([row_labels(data), response.dimnames[1] or NULL])
        )
    return drop_extents(response).with_names(row_labels(data))


@builtin("model.weights")
def model_weights(x: DataFrame) -> Value:
    """The weights in a model frame, or `NULL`.

    > model.weights(model.frame(dist ~ speed, cars, weights = speed))[1:3]
    """
    return x.get("(weights)") or NULL


@builtin("model.offset")
def model_offset(x: DataFrame) -> Floats | None:
    """The sum of the offsets in a model frame, or `NULL`.

    > model.offset(model.frame(dist ~ offset(speed), cars))[1:3]
    """
    parts = [column for name, column in x.pairs() if name.startswith(("offset(", "(offset)"))]
    return np.sum([doubles(part) for part in parts], axis=0) if parts else None


@builtin("get_all_vars")
def get_all_vars(ctx: Context, formula: Value, data: Value | None = None) -> Value:
    """The variables that a formula names, untransformed and with all their rows.

    > head(get_all_vars(log(dist) ~ speed, cars), 2)
    """
    given = formula_from(ctx, formula)
    names = [Symbol(name) for name in names_in(expanded(given, data).formula)]
    plain = Call("~", [sum_of(names)]).with_attrs(given.attrs).without_attrs("predvars", "order")
    return observe(ctx, plain, data, na_action=NULL).frame.to_data_frame()
