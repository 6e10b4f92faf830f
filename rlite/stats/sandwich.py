"""Covariances of coefficients that hold when the errors' variances differ or they are correlated.

Each is `L M L'`, where `L L'` is the inverse of X'WX and the meat `M` sums the products of the
rows' scores. The scores are those of orthonormal columns, so the meat is well conditioned.
See Zeileis (2004) and Zeileis, Köll and Graham (2020).
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from rlite.errors import warn
from rlite.numerics.arrays import Floats, Indices
from rlite.stats.generalized_model import GeneralizedFit
from rlite.stats.influence import Cases, cases_of, whitened
from rlite.stats.linear_model import LinearFit

ClusterType: TypeAlias = Literal["HC0", "HC1", "HC2", "HC3"]

# The power of 1 - h that divides each squared residual, given leverage over its mean.
_POWERS: Mapping[str, Callable[[Floats], Floats | float]] = {
    "HC2": lambda _: 1,
    "HC3": lambda _: 2,
    "HC4": lambda relative: np.minimum(relative, 4),
    "HC4m": lambda relative: np.minimum(relative, 1) + np.minimum(relative, 1.5),
    "HC5": lambda relative: np.minimum(relative, max(4, 0.7 * relative.max())) / 2,
}


class Scores(NamedTuple):
    """Each row's term in the estimating equations is its row of `basis` times its residual."""

    cases: Cases
    basis: Floats
    # Working residuals times working weights.
    residuals: Floats

    @property
    def by_row(self) -> Floats:
        return self.basis * self.residuals[:, None]

    def covariance(self, meat: Floats) -> Floats:
        root = self.cases.solution.covariance_root()
        return root @ meat @ root.T


def scores_of(fit: LinearFit | GeneralizedFit) -> Scores:
    cases = cases_of(fit)
    plain = fit.residuals if isinstance(fit, LinearFit) else fit.working_residuals
    residuals = plain if cases.weights is None else plain * cases.weights
    return Scores(cases, whitened(cases.design, cases.solution), residuals)


def heteroskedastic_meat(scores: Scores, kind: str) -> Floats:
    return scores.basis.T @ (scores.basis * row_variances(scores, kind)[:, None])


def row_variances(scores: Scores, kind: str) -> Floats:
    """White's (1980) squared residuals, or one of their corrections for small samples."""
    cases, squares = scores.cases, scores.residuals**2
    rows = cases.residual_df + cases.rank
    if kind == "const":
        squares = np.full_like(squares, squares.sum() / cases.residual_df)
    elif kind == "HC1":
        squares *= np.divide(rows, cases.residual_df)
    elif kind in _POWERS:
        if (cases.leverage == 1).any():
            warn(f"{kind} covariances are NaN if a row has leverage 1", 'Use type = "HC1".')
        unfitted = np.where(cases.leverage == 1, np.nan, 1 - cases.leverage)
        squares /= unfitted ** _POWERS[kind](cases.leverage * rows / cases.rank)
    return squares


def clustered_meat(
    scores: Scores, clusterings: Sequence[Indices], kind: ClusterType, adjust: bool
) -> Floats:
    """For errors correlated within clusters, in one or more ways (Cameron et al., 2011)."""
    cases = scores.cases
    meat = np.zeros((cases.rank, cases.rank))
    for size in range(1, len(clusterings) + 1):
        for chosen in combinations(clusterings, size):
            totals = _cluster_totals(scores, _crossed(chosen), kind)
            share = (len(totals) - 1) / len(totals)
            factor = np.divide(share if kind in ("HC2", "HC3") else 1, share if adjust else 1)
            meat -= (-1) ** size * factor * (totals.T @ totals)
    if kind == "HC1":
        meat *= np.divide(cases.residual_df + cases.rank - 1, cases.residual_df)
    return meat


def without_negative_eigenvalues(covariance: Floats) -> Floats:
    """Clustering in several ways subtracts matrices, so its result may need this repair."""
    values, vectors = np.linalg.eigh(covariance)
    repaired: Floats = (vectors * np.maximum(values, 0)) @ vectors.T
    return repaired


def _crossed(clusterings: Sequence[Indices]) -> Indices:
    """Codes from 0 for the combinations that occur."""
    codes = np.zeros(len(clusterings[0]), dtype=np.intp)
    for more in clusterings:
        codes = np.unique(codes * (more.max() + 1) + more, return_inverse=True)[1]
    return codes


def _cluster_totals(scores: Scores, codes: Indices, kind: ClusterType) -> Floats:
    totals = np.column_stack([np.bincount(codes, column) for column in scores.by_row.T]).astype(
        float
    )
    if kind in ("HC0", "HC1"):
        return totals
    # Bell and McCaffrey (2002) multiply a cluster's residuals by f(H), a negative power of I - H.
    # For H = BB'W, that is I + B g(B'WB) B'W, where g(h) = (f(h) - 1) / h. So no matrix grows
    # with the cluster.
    basis, weights = scores.basis, scores.cases.weights
    weighted = basis if weights is None else basis * weights[:, None]
    values, vectors = np.linalg.eigh(_products_by_cluster(basis, weighted, codes))
    values = np.maximum(values, 1e-300)
    logs = np.where(values < 1 - 1e-10, np.log1p(-np.minimum(values, 1 - 1e-10)), np.inf)
    excess = np.expm1(logs * (-0.5 if kind == "HC2" else -1)) / values
    inner = _products_by_cluster(weighted, scores.residuals[:, None], codes)
    change = (vectors * excess[:, None]) @ vectors.transpose(0, 2, 1) @ inner
    corrected: Floats = totals + (_products_by_cluster(basis, basis, codes) @ change)[..., 0]
    return corrected


def _products_by_cluster(left: Floats, right: Floats, codes: Indices) -> Floats:
    """`left.T @ right` over the rows of each cluster."""
    return np.array([[np.bincount(codes, a * b) for a in left.T] for b in right.T]).T


def prewhitened(series: Floats) -> tuple[Floats, Floats]:
    """The innovations of a vector autoregression of order 1, and the matrix that recolours them."""
    slopes = np.linalg.lstsq(series[:-1], series[1:], rcond=None)[0]
    return series[1:] - series[:-1] @ slopes, np.linalg.pinv(np.eye(len(slopes)) - slopes.T)


class Kernel(NamedTuple):
    """Weights for lags as a share of the bandwidth, with the constant and order of its best one."""

    weights: Callable[[Floats], Floats]
    constant: float
    order: int


def _quadratic_spectral(x: Floats) -> Floats:
    z = 1.2 * np.pi * x
    return 3 * (np.sin(z) / z - np.cos(z)) / z**2


def _parzen(x: Floats) -> Floats:
    return np.where(x < 0.5, 1 - 6 * x**2 + 6 * x**3, 2 * np.maximum(1 - x, 0) ** 3)


KERNELS = {
    "Quadratic Spectral": Kernel(_quadratic_spectral, 1.3221, 2),
    "Truncated": Kernel(lambda x: (x <= 1).astype(float), 0.6611, 2),
    "Bartlett": Kernel(lambda x: np.maximum(1 - x, 0), 1.1447, 1),
    "Parzen": Kernel(_parzen, 2.6614, 2),
    "Tukey-Hanning": Kernel(lambda x: (1 + np.cos(np.pi * np.minimum(x, 1))) / 2, 1.7462, 2),
}


def andrews_bandwidth(scores: Scores, series: Floats, kernel: Kernel, prewhite: bool) -> float:
    """The best bandwidth if the scores of the slopes are AR(1) (Andrews, 1991)."""
    cases = scores.cases
    series = prewhitened(series)[0] if prewhite else series
    plain = series @ np.linalg.inv(cases.solution.covariance_root())
    slopes = plain[:, 1:] if cases.design.has_intercept and cases.rank > 1 else plain
    before, after = (part - part.mean(axis=0) for part in (slopes[:-1], slopes[1:]))
    rho = (before * after).sum(axis=0) / (before**2).sum(axis=0)
    spectrum = ((after - rho * before) ** 2).mean(axis=0) ** 2 / (1 - rho) ** 4
    roughness = 4 * rho**2 / ((1 - rho**2) ** 2 if kernel.order == 1 else (1 - rho) ** 4)
    alpha = np.average(roughness, weights=spectrum)
    return float(kernel.constant * (len(series) * alpha) ** (1 / (2 * kernel.order + 1)))


def kernel_meat(series: Floats, kernel: Kernel, bandwidth: float, prewhite: bool) -> Floats:
    """For scores that are correlated in time. Newey and West (1987) use Bartlett's kernel."""
    series, colour = prewhitened(series) if prewhite else (series, np.eye(series.shape[1]))
    rows = len(series)
    weights = kernel.weights(np.arange(1, rows) / bandwidth)
    # Every lag may have weight, so the sums over lags are one convolution.
    spectrum = np.fft.rfft(np.concatenate([[1], weights, [0], weights[::-1]]))
    smoothed = np.fft.irfft(spectrum[:, None] * np.fft.rfft(series, 2 * rows, axis=0), axis=0)
    meat: Floats = colour @ series.T @ smoothed[:rows] @ colour.T
    return meat


def newey_west_bandwidth(scores: Scores, series: Floats, prewhite: bool) -> float:
    """The automatic choice of Newey and West (1994), from the summed scores of the slopes."""
    cases, rows = scores.cases, len(series)
    slopes = np.ones(cases.rank)
    slopes[0] = not cases.design.has_intercept or cases.rank == 1
    direction = np.linalg.solve(cases.solution.covariance_root(), slopes)
    summed = (prewhitened(series)[0] if prewhite else series) @ direction
    lags = np.arange(1, math.floor((3 if prewhite else 4) * (rows / 100) ** (2 / 9)) + 1)
    products = np.array([summed[lag:] @ summed[:-lag] for lag in lags])
    ratio = 2 * (lags @ products) / (summed @ summed + 2 * products.sum())
    return float(1.1447 * np.cbrt(ratio**2 * rows))
