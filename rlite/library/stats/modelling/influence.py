"""Leverage, scaled residuals and the other measures of what each row does to a fit."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.base.arrays.matrices import numbers_of, numeric_matrix
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.modelling.fields import field_number
from rlite.library.stats.modelling.models import Model, model_in, restore_excluded
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.design import Design
from rlite.numerics.rounding import round_to
from rlite.render.alignment import align
from rlite.render.elements import format_numbers
from rlite.render.table import Column, Table
from rlite.render.views import TemplateView
from rlite.stats import influence
from rlite.stats.influence import Cases, cases_of
from rlite.stats.linear_model import LinearFit
from rlite.syntax.deparse import deparse
from rlite.values import (
    NA_LOGICAL,
    NA_REAL,
    NULL,
    Atomic,
    Double,
    Integer,
    List,
    Logical,
    Value,
)
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix
from rlite.values.frame_indexing import rows_of
from rlite.values.indexing import member
from rlite.values.records import Record

AnyModel: TypeAlias = Annotated[Model[Any], model_in]
Measure: TypeAlias = Callable[[Cases], Floats]


def single_cases(model: Model[Any]) -> Cases:
    """The rows of a fit of one response."""
    if isinstance(model.fit, list):
        raise RError("this needs a fit of one response", "Fit each response on its own.")
    return cases_of(model.fit)


def kept_names(model: Model[Any], cases: Cases) -> list[str]:
    """The names of the coefficients that are not aliased."""
    return [model.names[at] for at in cases.solution.kept]


def by_case(
    model: Model[Any],
    cases: Cases,
    numbers: Floats,
    columns: list[str] | None = None,
    excluded: float = NA_REAL,
) -> Value:
    """A measure under its row names, less the rows of no weight, padded as `na.exclude` asks."""
    labels, omission = model.frame.labels, model.frame.omission_record()
    if cases.weights is not None and not cases.weights.all():
        used = np.flatnonzero(cases.weights)
        numbers, labels, omission = numbers[used], labels.take(used), _among(omission, used)
    named = (
        Double(numbers, {"names": labels})
        if numbers.ndim == 1
        else matrix(numbers, labels, columns)
    )
    padded = restore_excluded(omission, named)
    if padded is named or np.isnan(excluded):
        return padded
    assert isinstance(padded, Double)
    filled = padded.array().copy()
    filled[doubles(omission).astype(np.intp) - 1] = excluded
    return Double(filled.ravel("F"), padded.attrs)


def _among(omission: Value, used: Indices) -> Value:
    """The places of the omitted rows once the rows of no weight are gone too."""
    if not isinstance(omission, Integer):
        return omission
    order = np.arange(len(omission))
    places = np.searchsorted(used, omission.data - 1 - order) + order + 1
    return Integer.of(places).with_attrs(omission.attrs)


def _measured(model: Model[Any], measure: Measure) -> Value:
    if not isinstance(model.fit, list):
        cases = cases_of(model.fit)
        return by_case(model, cases, measure(cases))
    each = [cases_of(fit) for fit in model.fit]
    names = model.frame.variables[0].dimnames[1]
    numbers = np.column_stack([measure(cases) for cases in each])
    return by_case(model, each[0], numbers, names.strings() if names else None)


@builtin("hatvalues", method="lm")
def hat_values(model: AnyModel, infl: Unsupported = None) -> Value:
    """The leverage of each row: the weight of its own response in its fitted value.

    > head(hatvalues(lm(dist ~ speed, cars)))
    """
    cases = cases_of(model.fit[0] if isinstance(model.fit, list) else model.fit)
    return by_case(model, cases, cases.leverage, excluded=0.0)


@builtin("hat")
def hat(ctx: Context, x: Value, intercept: bool = True) -> Floats:
    """The leverage of each row of a matrix of predictors.

    > hat(c(1, 2, 3, 10))
    """
    if x.inherits("qr"):
        basis = numbers_of(numeric_matrix(ctx, ctx.apply("qr.Q", x)))
        leverage: Floats = (basis[:, : int(field_number(x, "rank"))] ** 2).sum(axis=1)
        return leverage
    columns = numbers_of(numeric_matrix(ctx, x))
    if not columns.size:
        raise RError("'x' must be a numeric vector or matrix")
    if intercept:
        columns = np.column_stack([np.ones(len(columns)), columns])
    return LinearFit(Design.from_matrix(columns), np.zeros(len(columns))).leverage


@builtin("rstandard", method="lm")
def standardized_residuals(
    model: AnyModel,
    infl: Unsupported = None,
    sd: Unsupported = None,
    type: Literal["sd.1", "predictive"] = "sd.1",
) -> Value:
    """Residuals over their standard errors; or, if "predictive", the leave-one-out errors.

    > head(rstandard(lm(dist ~ speed, cars)))
    """
    if type == "predictive":
        return _measured(model, influence.predicted_residuals)
    return _measured(model, lambda cases: influence.standardized(cases, cases.deviance_residuals))


@builtin("rstandard", method="glm")
def standardized_glm_residuals(
    model: AnyModel, infl: Unsupported = None, type: Literal["deviance", "pearson"] = "deviance"
) -> Value:
    """Deviance or Pearson residuals over their standard errors."""
    cases = single_cases(model)
    residuals = cases.pearson_residuals if type == "pearson" else cases.deviance_residuals
    return by_case(model, cases, influence.standardized(cases, residuals))


@builtin("rstudent", method="lm")
def studentized_residuals(
    model: AnyModel, infl: Unsupported = None, res: Unsupported = None
) -> Value:
    """Residuals over standard errors that come from the fit without their own row.

    > which.max(rstudent(lm(dist ~ speed, cars)))
    """
    return _measured(model, influence.studentized_residuals)


@builtin("cooks.distance", method="lm")
def cooks_distance(
    model: AnyModel,
    infl: Unsupported = None,
    res: Unsupported = None,
    sd: Unsupported = None,
    hat: Unsupported = None,
) -> Value:
    """How far all the fitted values move when each row is left out.

    > which.max(cooks.distance(lm(dist ~ speed, cars)))
    """
    return _measured(model, influence.cooks_distances)


@builtin("dffits")
def dffits(model: AnyModel, infl: Unsupported = None, res: Unsupported = None) -> Value:
    """How far each row moves its own fitted value, in standard errors.

    > tail(dffits(lm(dist ~ speed, cars)))
    """
    return _measured(model, influence.dffits)


@builtin("covratio")
def covariance_ratio(model: AnyModel, infl: Unsupported = None, res: Unsupported = None) -> Value:
    """The factor by which leaving out each row changes the determinant of `vcov`.

    > tail(covratio(lm(dist ~ speed, cars)))
    """
    return _measured(model, influence.covariance_ratios)


@builtin("dfbeta", method="lm")
@builtin("dfbetas", method="lm")
def coefficient_changes(ctx: Context, model: AnyModel, infl: Unsupported = None) -> Value:
    """How far each row moves each coefficient. `dfbetas` measures in standard errors.

    > tail(dfbetas(lm(dist ~ speed, cars)))
    """
    cases = single_cases(model)
    changes = influence.dfbetas(cases) if "dfbetas" in ctx.generic else influence.dfbeta(cases)
    return by_case(model, cases, changes, kept_names(model, cases), excluded=0.0)


def _influence_record(model: Model[Any], do_coef: bool, residuals: dict[str, Floats]) -> Value:
    cases = single_cases(model)
    sigma = influence.pooled_sigma(cases)
    fields: dict[str, Callable[[Cases], object]] = {
        "hat": lambda c: by_case(model, c, c.leverage, excluded=0.0),
        "coefficients": lambda c: by_case(model, c, influence.dfbeta(c), kept_names(model, c), 0.0),
        "sigma": lambda c: by_case(model, c, influence.deleted_sigmas(c), excluded=sigma),
    }
    if not do_coef:
        del fields["coefficients"]
    record = Record(cases, fields)
    for name, numbers in residuals.items():
        record = record.with_field(
            name, by_case(model, cases, np.where(cases.leverage == 1, 0.0, numbers))
        )
    return record


@builtin("lm.influence")
@builtin("influence", method="lm")
def lm_influence(model: AnyModel, do_coef: bool = True) -> Value:
    """Each row's leverage, the coefficients' change and `sigma` without it, and its residual.

    > lm.influence(lm(dist ~ speed, cars))$hat[1:3]
    """
    return _influence_record(model, do_coef, {"wt.res": single_cases(model).deviance_residuals})


@builtin("influence", method="glm")
def glm_influence(model: AnyModel, do_coef: bool = True) -> Value:
    """As `lm.influence`, with both deviance and Pearson residuals."""
    cases = single_cases(model)
    residuals = {"dev.res": cases.deviance_residuals, "pear.res": cases.pearson_residuals}
    return _influence_record(model, do_coef, residuals)


@builtin("influence.measures")
def influence_measures(ctx: Context, model: AnyModel, infl: Unsupported = None) -> Value:
    """All the deletion measures in one table, with the rows that pass a customary cut-off.

    > summary(influence.measures(lm(dist ~ speed, cars)))
    """
    cases = single_cases(model)
    rows = int(np.count_nonzero(cases.leverage))
    if rows <= cases.rank:
        raise RError("too few cases i with h_ii > 0), n < k", "The fit has no residual variation.")
    names = ["1_" if name == "(Intercept)" else name for name in kept_names(model, cases)]
    short = as_character(ctx.apply("abbreviate", names)).strings()
    headers = [*(f"dfb.{name}" for name in short), "dffit", "cov.r", "cook.d", "hat"]
    table = by_case(model, cases, influence.influence_table(cases), headers, excluded=0.0)
    assert isinstance(table, Double)
    numbers = table.array().copy()
    # A row that `na.exclude` dropped moves no coefficient and has no leverage, but no residual.
    numbers[~numbers.any(axis=1), cases.rank : -1] = NA_REAL, 1.0, NA_REAL
    flags = np.where(np.isnan(numbers), NA_LOGICAL, influence.is_influential(numbers, rows))
    fields = {
        "infmat": Double(numbers.ravel("F"), table.attrs),
        "is.inf": Logical(flags.ravel("F").astype(Logical.dtype), table.attrs),
        "call": model.call,
    }
    return List.named(fields).with_class("infl")


def _tables(x: List) -> tuple[Atomic, Logical]:
    table, flags = member(x, "infmat"), member(x, "is.inf")
    if not (isinstance(table, Double) and isinstance(flags, Logical) and table.dim == flags.dim):
        raise RError("this is not a result of influence.measures()")
    return table, flags


def _call_text(x: List) -> str:
    return " ".join(deparse(x.get("call") or NULL))


@builtin("print", method="infl", visible=False)
def print_influence(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show every row's measures, with a star on those that pass a cut-off."""
    table, flags = _tables(x)
    stars = np.where((flags.array() == 1).any(axis=1), "*", " ")
    ctx.write(f"Influence measures of\n\t {_call_text(x)} :\n\n")
    digits = print_settings(ctx).for_summary(digits, fewer=4).digits
    ctx.apply("print", ctx.apply("data.frame", table, inf=stars), digits=digits)
    return x


@builtin("summary", method="infl", visible=None)
def summarize_influence(ctx: Context, object: List, digits: int | None = None) -> Value:
    """Show the rows that pass a cut-off, with a star on each measure that does."""
    table, flags = _tables(object)
    settings = print_settings(ctx)
    digits = max(2, settings.digits - 5) if digits is None else settings.with_digits(digits).digits
    marked = flags.array() == 1
    rows = np.flatnonzero(marked.any(axis=1))
    chosen, view = rows_of(table, rows) if len(rows) else Double.of(()), None
    if len(rows):
        texts = align(format_numbers(round_to(doubles(chosen), digits), settings), "right")
        cells = np.char.add(np.reshape(texts, (-1, len(rows))), np.where(marked[rows].T, "_*", ""))
        labels, headers = (as_character(names or NULL).strings() for names in chosen.dimnames)
        columns = [Column(*pair, "left") for pair in zip(headers, cells.tolist(), strict=True)]
        view = Table(labels, columns, settings.width)
    ctx.show(TemplateView("influence_summary", call=_call_text(object), table=view))
    ctx.set_visible(view is None)
    return chosen
