"""Covariance and correlation, of two samples or between the columns of matrices.

A result is NaN wherever it is undefined. Which of those R calls `NA` is the caller's business.
"""

import math
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from rlite.errors import warn
from rlite.numerics.arrays import Floats
from rlite.numerics.ranks import average_ranks, count_inversions, dense_ranks, tie_sizes
from rlite.numerics.threads import map_in_threads

Method: TypeAlias = Literal["pearson", "kendall", "spearman"]
Columns: TypeAlias = Sequence[Floats]

_BLOCK_CELLS = 1 << 19
_THREADED_RANKING_SIZE = 100_000
# Deviations this small against the mean, in squares, may be the mean's own rounding error.
_ROUNDING_RISK = 1e-14
_SAFE_SQUARES = (1e-280, 1e280)


class Products(NamedTuple):
    """Sums over a pair of samples, from which covariance and correlation both follow."""

    xy: float
    xx: float
    yy: float


def correlation(x: Floats, y: Floats, method: Method = "pearson") -> float:
    """Pearson's r, Kendall's tau-b or Spearman's rho, for samples without NaN."""
    if len(x) < 2:
        return math.nan
    xy, xx, yy = _PRODUCTS[method](x, y)
    low, high = _SAFE_SQUARES
    if method == "pearson" and not (low < xx < high and low < yy < high):
        xy, xx, yy = _pearson_products(_near_one(x), _near_one(y))
    if xx == 0 or yy == 0:
        _warn_constant()
        return math.nan
    r = xy / (math.sqrt(xx) * math.sqrt(yy))
    return math.copysign(1.0, r) if abs(r) > 1 else r


def covariance(x: Floats, y: Floats, method: Method = "pearson") -> float:
    """The covariance of the values, of the signs of their differences, or of their ranks."""
    return _PRODUCTS[method](x, y).xy if len(x) > 1 else math.nan


def concordance(x: Floats, y: Floats) -> Products:
    """Concordant less discordant pairs, and the pairs untied in each sample (Knight, 1966)."""
    n = len(x)
    x_codes, y_codes = dense_ranks(x), dense_ranks(y)
    joint = np.sort(x_codes * n + y_codes)
    x_tied, y_tied, both_tied = (
        float(sizes @ (sizes - 1)) / 2 for sizes in map(tie_sizes, (x_codes, y_codes, joint))
    )
    pairs = n * (n - 1) / 2
    untied = pairs - x_tied - y_tied + both_tied
    return Products(untied - 2 * count_inversions(joint % n), pairs - x_tied, pairs - y_tied)


def association_matrix(x: Columns, y: Columns | None, method: Method, *, scaled: bool) -> Floats:
    """Correlations (if `scaled`) or covariances of each column of `x` with each of `y`.

    Without `y`, `x` is paired with itself. A column that holds a NaN gives NaN.
    """
    measure = correlation if scaled else covariance
    if len(x[0]) < 2:
        return np.full((len(x), len(y or x)), np.nan)
    if method == "kendall":
        matrix = _each_pair(
            x, y, lambda a, b: math.nan if _has_nan(a) or _has_nan(b) else measure(a, b, method)
        )
    elif method == "spearman":
        matrix = _pearson_matrix(_ranked(x), y and _ranked(y), scaled)
    else:
        matrix = _pearson_matrix(x, y, scaled)
    if scaled and y is None:
        np.fill_diagonal(matrix, 1)
    return matrix


def pairwise_association_matrix(
    x: Columns, y: Columns | None, method: Method, *, scaled: bool
) -> Floats:
    """As `association_matrix`, but each pair of columns uses the rows complete in both."""
    measure = correlation if scaled else covariance

    def on_complete_rows(a: Floats, b: Floats) -> float:
        complete = ~(np.isnan(a) | np.isnan(b))
        return measure(a[complete], b[complete], method)

    if method != "pearson" or len(x) == 1:
        return _each_pair(x, y, on_complete_rows)
    matrix = _masked_pearson_matrix(x, y, scaled)
    for i, j in np.argwhere(np.isnan(matrix)).tolist():
        matrix[i, j] = on_complete_rows(x[i], (y or x)[j])
    return matrix


def covariance_to_correlation(covariances: Floats) -> Floats:
    """Scale a covariance matrix to a unit diagonal."""
    with np.errstate(all="ignore"):
        scale = np.sqrt(1 / np.diag(covariances))
        correlations: Floats = scale[:, None] * covariances * scale
    np.fill_diagonal(correlations, 1)
    return correlations


def is_invertible(covariances: Floats) -> bool:
    """Judged on the correlations, so that the units of the variables do not matter."""
    correlations = covariance_to_correlation(covariances)
    if not np.isfinite(correlations).all():
        return False
    return bool(np.linalg.matrix_rank(correlations) == len(correlations))


def weighted_covariance(x: Floats, weights: Floats, center: Floats, *, unbiased: bool) -> Floats:
    """The covariance matrix of rows about `center`, for weights that sum to one."""
    deviations = (x - center) * np.sqrt(weights)[:, None]
    products: Floats = deviations.T @ deviations
    return products / (1 - weights @ weights) if unbiased else products


def decorrelated(x: Floats) -> Floats:
    """Rows turned and scaled so that their means are 0 and their covariance is the identity."""
    centred = x - x.mean(axis=0)
    scores: Floats = centred @ np.linalg.svd(centred, full_matrices=False)[2].T
    scores /= scores.std(axis=0, ddof=1)
    return scores


def squared_mahalanobis(deviations: Floats, covariances: Floats, *, inverted: bool) -> Floats:
    """The squared length of each row, in units of the covariance or of its given inverse."""
    scaled = covariances @ deviations.T if inverted else np.linalg.solve(covariances, deviations.T)
    distances: Floats = np.einsum("ij,ji->i", deviations, scaled)
    return distances


def _pearson_products(x: Floats, y: Floats) -> Products:
    n = len(x)
    if n > _BLOCK_CELLS:
        (xx, xy), (_, yy) = _covariances([x, y]).tolist()
        return Products(xy, xx, yy)
    (dx, xx), (dy, yy) = _deviations(x), _deviations(y)
    return Products(float(dx.dot(dy)) / (n - 1), xx / (n - 1), yy / (n - 1))


def _deviations(x: Floats) -> tuple[Floats, float]:
    """Deviations from the mean and their sum of squares, exactly zero for a constant."""
    n = len(x)
    mean = float(np.add.reduce(x)) / n
    deviations = x - mean
    squares = float(deviations.dot(deviations))
    if squares < _ROUNDING_RISK * n * mean * mean:
        deviations -= deviations.mean()
        squares = float(deviations.dot(deviations))
    return deviations, squares


def _kendall_products(x: Floats, y: Floats) -> Products:
    """R counts each pair in both orders."""
    return Products(*(2 * count for count in concordance(x, y)))


def _spearman_products(x: Floats, y: Floats) -> Products:
    return _pearson_products(*_ranked((x, y)))


_PRODUCTS: dict[Method, Callable[[Floats, Floats], Products]] = {
    "pearson": _pearson_products,
    "kendall": _kendall_products,
    "spearman": _spearman_products,
}


def _covariances(columns: Columns) -> Floats:
    """The covariance matrix, from blocks of rows that are centred while they are in the cache."""
    n, width = len(columns[0]), len(columns)
    means = np.array([np.add.reduce(column) for column in columns]) / n
    rows = min(n, max(_BLOCK_CELLS // max(width, 16), 2048))
    # A last row of ones yields the sums of the deviations, which undo the means' rounding.
    buffer = np.ones((width + 1, rows))
    products = np.zeros((width + 1, width + 1))
    for start in range(0, n, rows):
        block = buffer[:, : n - start]
        for column, mean, deviations in zip(columns, means, block, strict=False):
            np.subtract(column[start : start + rows], mean, out=deviations)
        products += block @ block.T
    drift = products[-1, :-1]
    correction = np.outer(drift, drift / n)
    covariances: Floats = (products[:-1, :-1] - (correction + correction.T) / 2) / (n - 1)
    return covariances


def _pearson_matrix(x: Columns, y: Columns | None, scaled: bool) -> Floats:
    columns = [*x, *(y or ())]
    matrix = _covariances(columns)
    if scaled:
        low, high = _SAFE_SQUARES
        if not ((low < matrix.diagonal()) & (matrix.diagonal() < high)).all():
            matrix = _covariances([_near_one(column) for column in columns])
        spread = np.sqrt(matrix.diagonal())
        if (spread == 0).any():
            _warn_constant()
        spread[spread == 0] = np.nan
        matrix = (matrix / np.outer(spread, spread)).clip(-1, 1)
    return matrix if y is None else matrix[: len(x), len(x) :]


def _masked_pearson_matrix(x: Columns, y: Columns | None, scaled: bool) -> Floats:
    """All pairs from a few matrix products, with NaN wherever those would lose digits."""
    data = np.array([*x, *(y or ())])
    present = ~np.isnan(data)
    with np.errstate(all="ignore"):
        means = data.sum(axis=1, where=present) / present.sum(axis=1)
        deviations, ones = np.where(present, data - means[:, None], 0), present.astype(np.float64)
        counts, sums, raw_squares = ones @ ones.T, deviations @ ones.T, deviations**2 @ ones.T
        products = deviations @ deviations.T - sums * sums.T / counts
        squares = raw_squares - sums * sums / counts
        spread = np.sqrt(squares)
        matrix = (products / (spread * spread.T)).clip(-1, 1) if scaled else products / (counts - 1)
    if scaled:
        np.fill_diagonal(matrix, 1)
    low, high = _SAFE_SQUARES
    is_sound = (squares > raw_squares / 2) & (squares > low) & (squares < high)
    matrix = np.where(is_sound & is_sound.T, matrix, np.nan)
    return matrix if y is None else matrix[: len(x), len(x) :]


def _each_pair(x: Columns, y: Columns | None, measure: Callable[[Floats, Floats], float]) -> Floats:
    if y is not None:
        return np.array([[measure(a, b) for b in y] for a in x])
    matrix = np.empty((len(x), len(x)))
    for i, a in enumerate(x):
        matrix[i, i:] = matrix[i:, i] = [measure(a, b) for b in x[i:]]
    return matrix


def _ranked(columns: Columns) -> list[Floats]:
    def rank(column: Floats) -> Floats:
        return column if _has_nan(column) else average_ranks(column)

    if len(columns[0]) < _THREADED_RANKING_SIZE:
        return [rank(column) for column in columns]
    return map_in_threads(rank, columns)


def _near_one(x: Floats) -> Floats:
    """`x` times a power of two, which is exact, so that squares neither overflow nor vanish."""
    return np.ldexp(x, -math.frexp(np.abs(x).max())[1])


def _has_nan(x: Floats) -> bool:
    return math.isnan(x.min())


def _warn_constant() -> None:
    warn("the standard deviation is zero", "A constant has no correlation with anything.")
