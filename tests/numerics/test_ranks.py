import numpy as np
import pytest
from scipy.stats import rankdata

from rlite.numerics.ranks import average_ranks, count_inversions, dense_ranks, tie_sizes

SAMPLES = {
    "distinct": lambda rng, n: rng.normal(size=n),
    "tied": lambda rng, n: rng.normal(size=n).round(1),
    "differing in the last bits": lambda rng, n: rng.integers(-50, 50, n) * 2e-16 - 1,
    "extreme": lambda rng, n: rng.choice([-np.inf, -1.79e308, -0.0, 0.0, 5e-324, np.inf], n),
}


@pytest.mark.parametrize("n", [0, 1, 2, 37, 30_000])
@pytest.mark.parametrize("kind", SAMPLES)
def test_ranks_agree_with_scipy(kind, n):
    x = SAMPLES[kind](np.random.default_rng(n), n)
    np.testing.assert_array_equal(average_ranks(x), rankdata(x))
    np.testing.assert_array_equal(dense_ranks(x), rankdata(x, "dense") - 1)


def test_tie_sizes_leave_out_single_values():
    assert tie_sizes(np.array([3.0, 1, 3, 2, 1, 3])).tolist() == [2, 3]


@pytest.mark.parametrize("n", [0, 1, 2, 16, 17, 200])
def test_inversions_agree_with_a_count_of_all_pairs(n):
    codes = np.random.default_rng(n).integers(0, 20, n)
    assert count_inversions(codes) == np.triu(codes[:, None] > codes).sum()
