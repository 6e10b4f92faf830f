"""Linear and generalized linear models as tibbles: by coefficient, as a whole, and by row."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np

from rlite.errors import RError, without_cautions
from rlite.formula.frame import scope_for
from rlite.formula.terms import names_in
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame
from rlite.library.stats.linear.lm import LinearModel
from rlite.library.stats.linear.lm_summary import check_r_squared
from rlite.library.stats.linear.mlm import response_names
from rlite.library.stats.modelling.influence import single_cases
from rlite.library.stats.modelling.intervals import check_level
from rlite.library.stats.modelling.models import Model, model_in, restore_excluded
from rlite.library.tibble.columns import make_tibble
from rlite.numerics.arrays import Floats
from rlite.stats import influence
from rlite.stats.linear_model import Estimates
from rlite.values import NA_REAL, Double, Environment, List, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import to_r
from rlite.values.frames import has_automatic_row_names, height, row_labels
from rlite.values.indexing import member

_COEFFICIENT_COLUMNS = ("estimate", "std.error", "statistic", "p.value")


def tibble_of(columns: Mapping[str, object]) -> List:
    return make_tibble({name: to_r(column) for name, column in columns.items()})


def coefficient_columns(table: Floats) -> dict[str, Floats]:
    return dict(zip(_COEFFICIENT_COLUMNS, table.T, strict=False))


def interval_columns(ctx: Context, fit: Value, level: float) -> dict[str, Floats]:
    lower, upper = doubles(ctx.apply("confint", fit, level=level)).reshape(2, -1)
    return {"conf.low": lower, "conf.high": upper}


@builtin("tidy", method="lm")
def tidy_fit(
    ctx: Context,
    x: Value,
    conf_int: bool = False,
    conf_level: float = 0.95,
    exponentiate: bool = False,
) -> List:
    """A tibble with a row for each coefficient, or for each part of a test.

    > tidy(lm(dist ~ speed, cars), conf.int = TRUE)
    """
    model = model_in(x)
    # The summary's cautions are about R-squared, which this table does not show.
    with without_cautions():
        table = doubles(member(ctx.apply("summary", x), "coefficients")).reshape(4, -1).T
    columns = coefficient_columns(single_cases(model).solution.padded(table, NA_REAL))
    if conf_int:
        columns |= interval_columns(ctx, x, conf_level)
    if exponentiate:
        scaled = columns.keys() & {"estimate", "conf.low", "conf.high"}
        columns |= {name: np.exp(columns[name]) for name in scaled}
    return tibble_of({"term": model.names, **columns})


@builtin("tidy", method="mlm")
def tidy_responses(
    ctx: Context, x: Value, conf_int: bool = False, conf_level: float = 0.95
) -> List:
    """A row for each coefficient of each response."""
    model = model_in(x, list)
    tables = [fit.solution.padded(fit.coefficient_table(), NA_REAL) for fit in model.fit]
    labels = {
        "response": [name for name in response_names(model, "Y") for _ in model.names],
        "term": model.names * len(tables),
    }
    intervals = interval_columns(ctx, x, conf_level) if conf_int else {}
    return tibble_of({**labels, **coefficient_columns(np.vstack(tables)), **intervals})


@builtin("tidy", method="summary.lm")
def tidy_summary(x: LinearModel, conf_int: bool = False, conf_level: float = 0.95) -> List:
    """A row for each estimated coefficient."""
    columns = coefficient_columns(x.fit.coefficient_table())
    if conf_int:
        check_level(conf_level)
        margins = x.fit.critical_value(conf_level) * columns["std.error"]
        columns["conf.low"] = columns["estimate"] - margins
        columns["conf.high"] = columns["estimate"] + margins
    return tibble_of({"term": [x.names[at] for at in x.fit.solution.kept], **columns})


def _explanation(fit: Estimates) -> dict[str, object]:
    test = fit.overall_test
    overall: dict[str, object] = {
        "statistic": Double.of([test.statistic], ["value"]),
        "p.value": Double.of([test.p_value], ["value"]),
        "df": Double.of([test.numerator_df], ["numdf"]),
    }
    return {
        "r.squared": fit.r_squared,
        "adj.r.squared": fit.adjusted_r_squared,
        "sigma": fit.sigma,
        **(overall if test.numerator_df else dict.fromkeys(overall, NA_REAL)),
    }


def _by_generic(ctx: Context, fit: Value, *generics: str) -> dict[str, object]:
    return {name: ctx.apply(name, fit).bare() for name in generics}


_LIKELIHOOD = ("logLik", "AIC", "BIC", "deviance")


@builtin("glance", method="lm")
def glance_fit(ctx: Context, x: Value) -> List:
    """A tibble of one row that sums up a fit.

    > glance(lm(dist ~ speed, cars))
    """
    model = model_in(x, Estimates)
    check_r_squared(model)
    explanation = _explanation(model.fit)
    return tibble_of(explanation | _by_generic(ctx, x, *_LIKELIHOOD, "df.residual", "nobs"))


@builtin("glance", method="summary.lm")
def glance_summary(x: LinearModel) -> List:
    """One row, without the likelihood."""
    sizes = {"df.residual": x.fit.residual_df, "nobs": float(x.fit.observations)}
    return tibble_of(_explanation(x.fit) | sizes)


@builtin("glance", method="aov")
def glance_aov(ctx: Context, x: Value) -> List:
    """One row, with the likelihood and R-squared."""
    r_squared = model_in(x, Estimates).fit.r_squared
    return tibble_of(_by_generic(ctx, x, *_LIKELIHOOD, "nobs") | {"r.squared": r_squared})


@builtin("glance", method="glm")
def glance_glm(ctx: Context, x: List) -> List:
    """One row, with the deviances and the likelihood."""
    null: dict[str, object] = {name: member(x, name) for name in ("null.deviance", "df.null")}
    columns = null | _by_generic(ctx, x, *_LIKELIHOOD, "df.residual", "nobs")
    # In broom, the log likelihood of a negative binomial fit keeps its class.
    return tibble_of(columns | ({"logLik": ctx.apply("logLik", x)} if x.inherits("negbin") else {}))


@builtin("augment", method="lm", snake_case=("se_fit",))
def augment_fit(
    ctx: Context,
    x: Value,
    data: DataFrame | None = None,
    newdata: DataFrame | None = None,
    se_fit: bool = False,
    interval: Literal["none", "confidence", "prediction"] = "none",
    conf_level: float = 0.95,
) -> List:
    """The data with each row's fitted value, residual and influence; or new data with predictions.

    > augment(lm(dist ~ speed, cars))
    """
    model = model_in(x, Estimates)
    predicted = ctx.apply("predict", x, newdata, se_fit=True, interval=interval, level=conf_level)
    bounds = doubles(member(predicted, "fit")).reshape(1 if interval == "none" else 3, -1)
    columns = dict(zip((".fitted", ".lower", ".upper"), bounds, strict=False))
    if se_fit:
        columns[".se.fit"] = doubles(member(predicted, "se.fit"))
    if newdata is None:
        columns[".resid"] = doubles(ctx.apply("residuals", x))
        columns |= _influence_columns(model, "deviance")
    else:
        columns |= new_residuals(ctx, x, newdata, columns[".fitted"])
    return _joined(model, newdata or data, columns)


def new_residuals(ctx: Context, fit: Value, newdata: List, fitted: Floats) -> dict[str, Floats]:
    """The column of residuals, if the new data have the response."""
    formula = ctx.apply("formula", fit)
    left, home = ctx.apply("[[", formula, 2), formula.attrs.get(".Environment")
    if not set(names_in(left)) <= set(newdata.name_list()):
        return {}
    scope = scope_for(newdata, home if isinstance(home, Environment) else ctx.env)
    return {".resid": doubles(ctx.evaluate(left, scope)) - fitted}


@builtin("augment", method="glm", snake_case=("se_fit",))
def augment_glm(
    ctx: Context,
    x: Value,
    data: DataFrame | None = None,
    newdata: DataFrame | None = None,
    type_predict: Literal["link", "response"] = "link",
    type_residuals: Literal["deviance", "pearson"] = "deviance",
    se_fit: bool = False,
) -> List:
    """The data with predictions, by default on the scale of the link, and residuals."""
    model = model_in(x)
    predicted = ctx.apply("predict", x, newdata, type=type_predict, se_fit=True)
    columns = {".fitted": doubles(member(predicted, "fit"))}
    if se_fit:
        columns[".se.fit"] = doubles(member(predicted, "se.fit"))
    if newdata is None:
        columns[".resid"] = doubles(ctx.apply("residuals", x, type=type_residuals))
        columns |= _influence_columns(model, type_residuals)
    return _joined(model, newdata or data, columns)


def _influence_columns(model: Model[Any], residuals: str) -> dict[str, Floats]:
    cases, omission = single_cases(model), model.frame.omission_record()
    chosen = cases.pearson_residuals if residuals == "pearson" else cases.deviance_residuals
    measures = {
        ".hat": cases.leverage,
        ".sigma": influence.deleted_sigmas(cases),
        ".cooksd": influence.cooks_distances(cases),
        ".std.resid": influence.standardized(cases, chosen),
    }
    columns = {
        name: doubles(restore_excluded(omission, Double(numbers)))
        for name, numbers in measures.items()
    }
    # As in `lm.influence`, a row that `na.exclude` dropped has no effect on the fit.
    absent = np.isnan(columns[".hat"])
    if absent.any():
        columns[".hat"] = np.where(absent, 0.0, columns[".hat"])
        columns[".sigma"] = np.where(absent, influence.pooled_sigma(cases), columns[".sigma"])
    return columns


def _joined(model: Model[Any], data: List | None, added: Mapping[str, Floats]) -> List:
    if data is None:
        data = model.observed.data_frame()
        added = without_excluded(model.frame.omission_record(), added)
    return with_added(data, added)


def without_excluded(omission: Value, columns: Mapping[str, Floats]) -> Mapping[str, Floats]:
    """Columns for the rows of a model frame, from ones that `na.exclude` may have padded."""
    if not omission.inherits("exclude"):
        return columns
    omitted = doubles(omission).astype(np.intp) - 1
    return {name: np.delete(column, omitted) for name, column in columns.items()}


def with_added(data: List, added: Mapping[str, Floats]) -> List:
    """The data, with any row names as a column, and then the added columns."""
    rows = len(added[".fitted"])
    if height(data) != rows:
        raise RError(
            f"the data have {height(data)} rows, but the fit has results for {rows}",
            "Fit with na.action = na.exclude, or give the data as 'newdata'.",
        )
    labels, columns = row_labels(data), dict[str, Value]()
    if not has_automatic_row_names(data) and labels.strings() != list(map(str, range(1, rows + 1))):
        columns[".rownames"] = labels
    return make_tibble(
        columns | dict(data.pairs()) | {name: Double(x) for name, x in added.items()}
    )
