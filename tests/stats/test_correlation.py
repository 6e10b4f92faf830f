import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import kendalltau, spearmanr

from rlite.errors import RWarning
from rlite.stats.correlation import association_matrix, correlation, pairwise_association_matrix

METHODS = ["pearson", "kendall", "spearman"]


def related_samples(seed):
    """Eighths, so that there are ties, and shifts are exact."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=rng.integers(5, 200))
    y = rng.uniform(-2, 2) * x + rng.normal(size=len(x))
    return (8 * x).round() / 8, (8 * y).round() / 8


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(10))
def test_r_is_unchanged_by_shift_scale_swapping_and_order(seed, method):
    x, y = related_samples(seed)
    r = pytest.approx(correlation(x, y, method), abs=1e-12)
    order = np.random.default_rng(seed).permutation(len(x))
    assert correlation(x + 1e12, y - 273, method) == r
    assert correlation(1.8 * x, y / 1000, method) == r
    assert -correlation(-x, y, method) == r
    assert correlation(y, x, method) == r
    assert correlation(x[order], y[order], method) == r


@pytest.mark.parametrize("seed", range(10))
def test_rank_correlations_agree_with_scipy_despite_ties(seed):
    x, y = related_samples(seed)
    assert correlation(x, y, "kendall") == pytest.approx(kendalltau(x, y).statistic)
    assert correlation(x, y, "spearman") == pytest.approx(spearmanr(x, y).statistic)


def test_r_agrees_with_exact_arithmetic_at_a_large_offset():
    x, y = 1.7e9 + np.arange(30) / 7, np.sin(np.arange(30.0))
    dx, dy = (np.array([Fraction(value) for value in sample]) for sample in (x, y))
    dx, dy = dx - dx.sum() / 30, dy - dy.sum() / 30
    expected = pytest.approx((dx @ dy) / math.sqrt((dx @ dx) * (dy @ dy)), rel=1e-13)
    assert correlation(x, y) == expected
    assert association_matrix([x, y], None, "pearson", scaled=True)[0, 1] == expected


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_squares_neither_overflow_nor_vanish(scale):
    x, y = related_samples(0)
    expected = pytest.approx(np.corrcoef(x, y)[0, 1])
    with np.errstate(all="ignore"):
        assert correlation(scale * x, y) == expected
        assert association_matrix([scale * x], [y], "pearson", scaled=True)[0, 0] == expected


@pytest.mark.parametrize("n", [7, 1000, 600_000])
def test_a_constant_with_no_exact_binary_form_has_no_correlation(n):
    constant, trend = np.full(n, 0.1), np.arange(float(n))
    with pytest.warns(RWarning, match="standard deviation is zero"):
        assert math.isnan(correlation(constant, trend))
    with pytest.warns(RWarning, match="standard deviation is zero"):
        assert math.isnan(association_matrix([constant], [trend], "pearson", scaled=True)[0, 0])


def test_a_matrix_of_many_blocks_agrees_with_numpy():
    columns = np.random.default_rng(1).normal(50, size=(4, 70_001))
    covariances = association_matrix(list(columns), None, "pearson", scaled=False)
    np.testing.assert_allclose(covariances, np.cov(columns), atol=1e-14)
    np.testing.assert_array_equal(covariances, covariances.T)


def test_pairwise_deletion_keeps_its_digits_when_an_outlier_is_dropped():
    columns = np.random.default_rng(2).normal(size=(3, 40))
    columns[0, 0], columns[1, 0], columns[2, 5:9] = 1e12, np.nan, np.nan
    matrix = pairwise_association_matrix(list(columns), None, "pearson", scaled=True)
    for i, j in [(0, 1), (0, 2), (1, 2)]:
        pair = columns[[i, j]]
        expected = np.corrcoef(pair[:, ~np.isnan(pair).any(axis=0)])[0, 1]
        assert matrix[i, j] == matrix[j, i] == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_pairwise_deletion_changes_nothing_in_complete_data(method):
    columns = list(related_samples(3))
    np.testing.assert_allclose(
        pairwise_association_matrix(columns, None, method, scaled=True),
        association_matrix(columns, None, method, scaled=True),
    )
