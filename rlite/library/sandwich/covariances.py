"""Robust covariance matrices for the coefficients of `lm` and `glm`."""

from __future__ import annotations

import math
from typing import Any, Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.stats.linear.lm import covariance_matrix
from rlite.library.stats.modelling.auxiliary import frame_beside, on_rows_of, row_order
from rlite.library.stats.modelling.influence import AnyModel, kept_names, single_cases
from rlite.library.stats.modelling.models import Model, model_in, restore_excluded
from rlite.numerics.arrays import Floats
from rlite.stats import sandwich
from rlite.stats.linear_model import LinearFit
from rlite.stats.robust import RobustFit
from rlite.stats.sandwich import KERNELS, ClusterType, Scores, scores_of
from rlite.values import Atomic, Function, List, Value
from rlite.values.conversion import matrix
from rlite.values.factors import as_factor, codes_of


def model_scores(model: Model[Any]) -> Scores:
    if not single_cases(model).rank:
        raise RError("the model has no coefficients")
    if isinstance(model.fit, RobustFit):
        raise RError("rlite has no sandwich for a fit from rlm()", "Use its own vcov().")
    return scores_of(model.fit)


def robust_covariance(model: Model[Any], scores: Scores, meat: Floats) -> Value:
    return covariance_matrix(model, scores.cases.solution, scores.covariance(meat), complete=False)


@builtin("vcovHC", method="default")
def heteroskedastic(
    x: AnyModel,
    type: Literal["HC3", "const", "HC", "HC0", "HC1", "HC2", "HC4", "HC4m", "HC5"] = "HC3",
    omega: Unsupported = None,
    sandwich_: bool = True,
) -> Value:
    """The covariance of the coefficients, if the errors' variances differ.

    > sqrt(diag(vcovHC(lm(dist ~ speed, cars), type = "HC1")))
    """
    scores = model_scores(x)
    if sandwich_:
        return robust_covariance(x, scores, sandwich.heteroskedastic_meat(scores, type))
    solution = scores.cases.solution
    columns = x.design.to_matrix()[:, solution.kept] / _dispersion(x, scores)
    meat = columns.T @ (columns * sandwich.row_variances(scores, type)[:, None])
    return covariance_matrix(x, solution, meat / solution.triangle.rows, complete=False)


@builtin("meat")
def plain_meat(x: AnyModel, adjust: bool = False) -> Value:
    """The mean product of the rows of `estfun`. `adjust` multiplies by n / (n - k).

    > meat(lm(dist ~ speed, cars))
    """
    return heteroskedastic(x, "HC1" if adjust else "HC0", sandwich_=False)


@builtin("sandwich")
def plain_sandwich(
    ctx: Context,
    x: Value,
    bread__: Value | None = None,
    meat__: Value | None = None,
    *,
    adjust: bool = False,
) -> Value:
    """White's covariance of the coefficients. `adjust` multiplies by n / (n - k).

    `bread.` and `meat.` may be matrices of your own, or functions of the fit that give them.

    > sandwich(lm(dist ~ speed, cars))
    """
    model = model_in(x)
    if bread__ is None and meat__ is None:
        return heteroskedastic(model, "HC1" if adjust else "HC0")
    if adjust and meat__ is not None:
        raise RError("'adjust' applies only to the usual meat")
    outer, inner = (
        ctx.apply(part, x) if isinstance(part, Function) else part
        for part in (bread__ or bread(model), meat__ or plain_meat(model, adjust))
    )
    product = ctx.apply("%*%", ctx.apply("%*%", outer, inner), outer)
    return ctx.apply("/", product, single_cases(model).solution.triangle.rows)


@builtin("vcovCL")
def clustered(
    ctx: Context,
    x: AnyModel,
    cluster: Value | None = None,
    type: ClusterType | None = None,
    sandwich_: Unsupported = None,
    fix: bool = False,
    *,
    cadjust: bool = True,
    multi0: Unsupported = None,
) -> Value:
    """The covariance of the coefficients, if errors are correlated within clusters.

    `cluster` is a vector, a data frame, or a formula such as `~ firm + year`. `fix` removes the
    negative eigenvalues that clustering in several ways can give.

    > vcovCL(lm(Temp ~ Wind, airquality), cluster = ~ Month)
    """
    variables = [] if cluster is None else cluster.items if isinstance(cluster, List) else [cluster]
    if cluster is not None and cluster.inherits("formula"):
        variables = frame_beside(ctx, x, cluster).variables
    chosen = [on_rows_of(x, variable, "cluster") for variable in variables]
    if any(len(variable) != x.frame.height for variable in chosen):
        raise RError("give several ways of clustering as a data frame or a formula")
    codes = [codes_of(as_factor(one)) for one in chosen if isinstance(one, Atomic)]
    scores, kind = model_scores(x), type or ("HC1" if isinstance(x.fit, LinearFit) else "HC0")
    meat = sandwich.clustered_meat(scores, codes or [np.arange(x.frame.height)], kind, cadjust)
    covariance = scores.covariance(meat)
    if fix:
        covariance = sandwich.without_negative_eigenvalues(covariance)
    return covariance_matrix(x, scores.cases.solution, covariance, complete=False)


def _in_time_order(
    ctx: Context, model: Model[Any], scores: Scores, order_by: Value | None, data: Value | None
) -> Floats:
    by_row = scores.by_row
    return by_row if order_by is None else by_row[row_order(ctx, model, order_by, data)]


def _is_first_order(prewhite: float) -> bool:
    if prewhite not in (0, 1):
        raise RError("rlite prewhitens with an autoregression of order 1 only")
    return bool(prewhite)


def _adjusted(model: Model[Any], scores: Scores, meat: Floats, adjust: bool) -> Value:
    rows = len(scores.basis)
    factor = np.divide(rows, rows - scores.cases.rank) if adjust else 1.0
    return robust_covariance(model, scores, factor * meat)


@builtin("NeweyWest")
def newey_west(
    ctx: Context,
    x: AnyModel,
    lag: int | None = None,
    order_by: Value | None = None,
    prewhite: float = 1,
    adjust: bool = False,
    diagnostics: Unsupported = None,
    sandwich_: Unsupported = None,
    ar_method: Unsupported = None,
    data: Value | None = None,
    verbose: bool = False,
) -> Value:
    """The covariance of the coefficients, if errors are correlated up to `lag` rows apart.

    > NeweyWest(lm(Employed ~ GNP, longley), lag = 2, prewhite = FALSE)
    """
    scores, whiten = model_scores(x), _is_first_order(prewhite)
    series = _in_time_order(ctx, x, scores, order_by, data)
    if lag is None:
        bandwidth = sandwich.newey_west_bandwidth(scores, series, whiten)
        lag = math.floor(bandwidth) if math.isfinite(bandwidth) else 0
    if lag < 0:
        raise RError("'lag' must not be negative")
    if verbose:
        ctx.write(f"\nLag truncation parameter chosen: {lag} \n")
    meat = sandwich.kernel_meat(series, KERNELS["Bartlett"], lag + 1, whiten)
    return _adjusted(x, scores, meat, adjust)


@builtin("vcovHAC")
@builtin("kernHAC")
def andrews(
    ctx: Context,
    x: AnyModel,
    order_by: Value | None = None,
    prewhite: float | None = None,
    *,
    bw: float | None = None,
    kernel: Literal[
        "Quadratic Spectral", "Truncated", "Bartlett", "Parzen", "Tukey-Hanning"
    ] = "Quadratic Spectral",
    adjust: bool = True,
    data: Value | None = None,
) -> Value:
    """The covariance of the coefficients, if errors are correlated in time, by Andrews's weights.

    Only `kernHAC` prewhitens unasked. The bandwidth `bw` is by default Andrews's.

    > vcovHAC(lm(Employed ~ GNP, longley))
    """
    whiten = ctx.generic == "kernHAC" if prewhite is None else _is_first_order(prewhite)
    scores = model_scores(x)
    series = _in_time_order(ctx, x, scores, order_by, data)
    if bw is None:
        bw = sandwich.andrews_bandwidth(scores, series, KERNELS[kernel], whiten)
    elif not bw > 0:
        raise RError("'bw' must be a positive number")
    return _adjusted(x, scores, sandwich.kernel_meat(series, KERNELS[kernel], bw, whiten), adjust)


@builtin("bwNeweyWest")
def newey_west_bandwidth(
    ctx: Context,
    x: AnyModel,
    order_by: Value | None = None,
    kernel: Literal["Bartlett"] = "Bartlett",
    weights: Unsupported = None,
    prewhite: float = 1,
    ar_method: Unsupported = None,
    data: Value | None = None,
) -> float:
    """The bandwidth that `NeweyWest` rounds down to choose its lag.

    > bwNeweyWest(lm(Employed ~ GNP, longley))
    """
    scores = model_scores(x)
    series = _in_time_order(ctx, x, scores, order_by, data)
    return sandwich.newey_west_bandwidth(scores, series, _is_first_order(prewhite))


def _dispersion(model: Model[Any], scores: Scores) -> float:
    """The scale that `estfun` divides by and `bread` multiplies by. It cancels in a sandwich."""
    cases = scores.cases
    if isinstance(model.fit, LinearFit) or cases.dispersion_is_known or cases.weights is None:
        return 1.0
    return float(scores.residuals @ scores.residuals / cases.weights.sum())


@builtin("estfun", method="lm")
def estimating_functions(x: AnyModel) -> Value:
    """Each row's term in the equations that the coefficients solve.

    > head(estfun(lm(dist ~ speed, cars)))
    """
    scores = model_scores(x)
    columns = x.design.to_matrix()[:, scores.cases.solution.kept]
    terms = columns * scores.residuals[:, None] / _dispersion(x, scores)
    named = matrix(terms, x.frame.labels, kept_names(x, scores.cases))
    return restore_excluded(x.frame.omission_record(), named)


@builtin("bread", method="lm")
def bread(x: AnyModel) -> Value:
    """The inverse of the mean information in a row.

    > bread(lm(dist ~ speed, cars))
    """
    scores = model_scores(x)
    rank, rows = scores.cases.rank, scores.cases.solution.triangle.rows
    return robust_covariance(x, scores, np.eye(rank) * rows * _dispersion(x, scores))
