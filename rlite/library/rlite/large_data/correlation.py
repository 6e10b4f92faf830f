"""Correlations and covariances of a dataset's columns, from the solver's triangle."""

from __future__ import annotations

from functools import partial

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.context import Context
from rlite.library.rlite.large_data.scanning import Rows, Scanner
from rlite.library.stats.multivariate.correlation import complete_rows, variables_of
from rlite.stats.correlation import covariance_to_correlation
from rlite.stats.partitioned import Scatter
from rlite.values import NA_REAL, Call, Symbol, Value
from rlite.values.conversion import matrix
from rlite.values.vectors import with_na


def associate(
    ctx: Context, x: Value, y: Value | None, use: str, method: str, scaled: bool
) -> Value:
    if y is not None:
        raise RError("for a dataset, give only 'x'", 'Select its columns, as in d[c("a", "b")].')
    if method != "pearson":
        raise RError(f'method = "{method}" needs ranks, which a dataset cannot give part by part')
    if use == "pairwise.complete.obs":
        raise RError(f'use = "{use}" is not available for a dataset', 'Try use = "complete.obs".')
    scanner = Scanner(ctx, x, ctx.env)
    names = variables_of(scanner.template, "x").names
    if names is None or not len(names):
        raise RError("'x' has no columns")
    columns = Call("list", [Symbol(name) for name in names.strings()])
    scatter = scanner.fold("Correlating", columns, partial(_scatter, use), Scatter.merged)
    if scatter is None and use == "complete.obs":
        raise RError("no complete element pairs", "Every row has a missing value.")
    if scatter is None or scatter.triangle.rows < 2:
        return matrix(np.full((len(names), len(names)), NA_REAL), names, names)
    values = scatter.covariances()
    if scaled:
        if (values.diagonal() == 0).any():
            warn("the standard deviation is zero")
        values = covariance_to_correlation(values).clip(-1, 1)
        np.fill_diagonal(values, 1)
    return matrix(with_na(values), names, names)


def _scatter(use: str, rows: Rows) -> Scatter | None:
    variables = variables_of(rows.frame, "x")
    if use != "everything":
        # One batch may have no complete row.
        rule = "na.or.complete" if use == "complete.obs" else use
        variables = variables.where(complete_rows(variables.columns, rule))
    return Scatter.of(variables.columns) if variables.rows else None
