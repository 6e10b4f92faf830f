"""Linear models of several responses: one fit for each, side by side."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias

import numpy as np

from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Unsupported
from rlite.library.stats.linear.lm import LM_FIELDS, Field, lm_record
from rlite.library.stats.modelling.models import Model, model_in, restore_excluded
from rlite.library.stats.modelling.new_data import rows_to_predict
from rlite.numerics.arrays import Floats
from rlite.stats.linear_model import LinearFit
from rlite.stats.multivariate import residual_products
from rlite.syntax.deparse import deparse_line
from rlite.values import NA_REAL, NULL, Call, Character, Double, List, Symbol, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.records import Record
from rlite.values.vectors import with_na

Several: TypeAlias = Model[list[LinearFit]]
SeveralModel: TypeAlias = Annotated[Several, lambda x: model_in(x, list)]

_BY_RESPONSE = frozenset({"coefficients", "residuals", "effects", "fitted.values", "y"})


def fits_of(model: Model[Any]) -> list[LinearFit]:
    """The fit of each response, of which there may be one."""
    return model.fit if isinstance(model.fit, list) else [model.fit]


def given_names(model: Model[Any]) -> Character | None:
    """The column names of the response."""
    return model.frame.variables[0].dimnames[1]


def response_names(model: Model[Any], prefix: str) -> list[str]:
    """The names of the responses. One with no name is called by a prefix and its number."""
    given = given_names(model)
    names = [""] * len(model.fit) if given is None else given.strings()
    return [name or f"{prefix}{at + 1}" for at, name in enumerate(names)]


def mlm_record(model: Several, names: Sequence[str]) -> Record[Several]:
    """The fits as R's list of class "mlm", with the fields that `names` lists."""
    return Record(model, {name: _field(name) for name in names}, "mlm", "lm")


def _field(name: str) -> Field:
    def read(model: Several) -> object:
        if name not in _BY_RESPONSE:
            return LM_FIELDS[name](model.with_fit(model.fit[0]))
        each = [to_r(LM_FIELDS[name](model.with_fit(fit))) for fit in model.fit]
        numbers = np.column_stack([doubles(column) for column in each])
        return matrix(numbers, each[0].names, given_names(model))

    return read


@builtin("summary", method="mlm")
def summarize_each(ctx: Context, object: SeveralModel, dots: Dots = NO_DOTS) -> Value:
    """The summary of each response's own fit, in a list.

    > summary(lm(cbind(mpg, qsec) ~ wt, mtcars))
    """
    formula, summaries = object.frame.terms.formula, {}
    left, names = formula.args[0], response_names(object, "Y")
    if given_names(object) is None and isinstance(left, Call) and left.head == "cbind":
        names = list(map(deparse_line, left.args)) if len(left.args) == len(names) else names
    for name, fit in zip(names, object.fit, strict=True):
        one: Model[Any] = object.with_fit(fit)
        own_formula = Call("~", [Symbol(name), formula.args[-1]])
        one.call = ctx.apply("[[<-", object.call, 2, value=own_formula)
        arguments = [lm_record(one), *dots.values]
        summaries[f"Response {name}"] = ctx.invoke("summary", arguments, ["", *dots.names])
    return List.named(summaries).with_class("listof")


@builtin("coef", method="listof")
def coefficients_of_each(ctx: Context, object: List) -> Value:
    """The coefficients of each fit or summary in a list."""
    return List.of([ctx.apply("coef", one) for one in object.items], object.names).with_class(
        "listof"
    )


@builtin("predict", method="mlm")
def predict_each(
    ctx: Context,
    object: SeveralModel,
    newdata: Value | None = None,
    se_fit: Unsupported = None,
    na_action: Value = NULL,
) -> Value:
    """The predictions for each response, as the columns of a matrix."""
    rows = rows_to_predict(ctx, object, newdata, na_action)
    means = np.column_stack([fit.solution.predict(rows.design) for fit in object.fit])
    means = with_na(means if rows.offset is None else means + rows.offset[:, None])
    predictions = matrix(means, rows.frame.labels, given_names(object))
    return restore_excluded(rows.frame.omission_record(), predictions)


@builtin("deviance", method="mlm")
def deviance_of_each(object: SeveralModel) -> Value:
    """The residual sum of squares of each response."""
    return Double.of([fit.residual_sum_of_squares for fit in object.fit], given_names(object))


@builtin("estVar", method="mlm")
def residual_covariance(object: SeveralModel) -> Value:
    """The covariance matrix of the residuals of several responses.

    > estVar(lm(cbind(mpg, qsec) ~ wt, mtcars))
    """
    return matrix(_covariance(object), given_names(object), given_names(object))


def _covariance(model: Several) -> Floats:
    return residual_products(model.fit) / np.float64(model.fit[0].residual_df)


@builtin("vcov", method="mlm")
def joint_covariance(object: SeveralModel, complete: bool = True) -> Value:
    """The covariance matrix of all the coefficients, response by response."""
    solution, given = object.fit[0].solution, given_names(object)
    unscaled, names = object.fit[0].unscaled_covariance, [object.names[at] for at in solution.kept]
    if complete:
        unscaled = solution.padded(solution.padded(unscaled, NA_REAL).T, NA_REAL)
        names = object.names
    responses = [""] * len(object.fit) if given is None else given.strings()
    labels = [f"{response}:{name}" for response in responses for name in names]
    return matrix(np.kron(_covariance(object), unscaled), labels, labels)
