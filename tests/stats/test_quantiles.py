import numpy as np
import pytest

from rlite.stats.quantiles import median, quantiles

NUMPY_METHODS = [
    *("inverted_cdf", "averaged_inverted_cdf", "closest_observation", "interpolated_inverted_cdf"),
    *("hazen", "weibull", "linear", "median_unbiased", "normal_unbiased"),
]


@pytest.mark.parametrize(("kind", "method"), list(enumerate(NUMPY_METHODS, start=1)))
def test_each_definition_agrees_with_numpy(kind, method):
    rng = np.random.default_rng(kind)
    x, probabilities = rng.normal(size=23), np.append(rng.random(50), [0, 1])
    expected = np.quantile(x, probabilities, method=method)
    np.testing.assert_allclose(quantiles(x, probabilities, kind), expected, atol=1e-13)


def test_an_infinite_neighbour_does_not_spread():
    x = np.array([1, 2, np.inf])
    assert quantiles(x, np.array([0.5, 0.75, 1])).tolist() == [2, np.inf, np.inf]


def test_the_median_of_huge_values_does_not_overflow():
    assert median(np.array([1e308, 1e308])) == 1e308
