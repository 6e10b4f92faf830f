from fractions import Fraction

import numpy as np

from rlite.numerics.group_sums import group_means, group_sums, group_variances


def test_sums_and_means_keep_the_digits_that_a_running_sum_loses():
    random = np.random.default_rng(1)
    x, codes = 1e9 + random.normal(size=40_000), random.integers(0, 3, 40_000)
    sizes = np.bincount(codes)
    exact = [sum(map(Fraction, x[codes == group].tolist())) for group in range(3)]

    assert group_sums(x, codes, 3).tolist() == [float(total) for total in exact]
    means = [float(total / int(size)) for total, size in zip(exact, sizes, strict=True)]
    np.testing.assert_allclose(group_means(x, codes, sizes), means, rtol=2.3e-16)


def test_variances_survive_a_large_offset():
    x = 1e12 + np.array([1.0, 2, 3, 10, 20, 30])
    assert group_variances(x, np.arange(6) // 3, np.array([3, 3])).tolist() == [1, 100]


def test_an_extreme_value_affects_only_its_own_group():
    x = np.array([0.5, 0.25, np.inf, 1, np.nan, 1, 1e305, 1e305])
    np.testing.assert_array_equal(
        group_sums(x, np.arange(8) // 2, 4), [0.75, np.inf, np.nan, 2e305]
    )
