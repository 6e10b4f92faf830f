"""How series are correlated with their own past."""

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.stats.inference.result import HypothesisTest, chi_squared_result


def autocovariances(series: Floats, max_lag: int, *, demean: bool = True) -> Floats:
    """Entry [k, i, j] is the covariance of column i, k steps later, with column j.

    The divisor is the length of the series, less the products that a NaN removes.
    """
    n = len(series)
    present = ~np.isnan(series)
    filled = np.where(present, series, 0)
    if demean:
        filled = np.where(present, filled - filled.sum(axis=0) / present.sum(axis=0), 0)
    lags = np.arange(max_lag + 1)
    sums: Floats = np.array([filled[lag:].T @ filled[: n - lag] for lag in lags])
    if present.all():
        return sums / n
    ones = present.astype(np.float64)
    counts = np.array([ones[lag:].T @ ones[: n - lag] for lag in lags])
    return np.where(counts > 0, sums / (counts + lags[:, None, None]), np.nan)


def autocorrelations(series: Floats, max_lag: int, *, demean: bool = True) -> Floats:
    """`autocovariances`, scaled by the standard deviations."""
    covariances = autocovariances(series, max_lag, demean=demean)
    spread = np.sqrt(covariances[0].diagonal())
    correlations: Floats = (covariances / np.outer(spread, spread)).clip(-1, 1)
    return correlations


def partial_autocorrelations(x: Floats, max_lag: int) -> Floats:
    """The last coefficient of each autoregression up to `max_lag`, by Durbin and Levinson."""
    rho = autocorrelations(x[:, None], max_lag).ravel()[1:]
    partial, coefficients = np.empty(max_lag), np.empty(0)
    for k in range(max_lag):
        partial[k] = (rho[k] - coefficients[::-1] @ rho[:k]) / (1 - coefficients @ rho[:k])
        coefficients = np.append(coefficients - partial[k] * coefficients[::-1], partial[k])
    return partial


def portmanteau_test(x: Floats, lag: int, fitted_df: float, *, ljung: bool) -> HypothesisTest:
    """The Box-Pierce or Ljung-Box test that the first `lag` autocorrelations are zero."""
    n = int(np.count_nonzero(~np.isnan(x)))
    squares = autocorrelations(x[:, None], lag).ravel()[1:] ** 2
    if ljung:
        squares *= (n + 2) / (n - np.arange(1, lag + 1))
    method = "Box-Ljung test" if ljung else "Box-Pierce test"
    return chi_squared_result(method, "X-squared", n * squares.sum(), lag - fitted_df)
