import itertools
import math

import numpy as np
import pytest

from rlite.stats.inference import permutations
from rlite.stats.inference.association import kendall_test, spearman_test

ORDERS = np.array(list(itertools.permutations(range(7))))


def test_kendall_tails_agree_with_enumeration():
    inversions = np.triu(ORDERS[:, :, None] > ORDERS[:, None, :]).sum(axis=(1, 2))
    for count in range(22):
        assert permutations.kendall_cdf(count, 7) == pytest.approx((inversions <= count).mean())


def test_spearman_tails_agree_with_enumeration():
    distances = ((ORDERS - np.arange(7)) ** 2).sum(axis=1)
    for distance in range(0, 113, 2):
        expected = (distances <= distance).mean()
        assert permutations.spearman_cdf(distance, 7) == pytest.approx(expected)


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("n", [10, 15, 30, 49])
@pytest.mark.parametrize("test", [kendall_test, spearman_test])
def test_far_tails_are_counted(test, n, direction):
    x = np.arange(float(n))
    one_swap = x[[1, 0, *range(2, n)]]
    one_order = 1 / math.factorial(n)
    assert test(x, direction * x).p_value / one_order == pytest.approx(2)
    assert test(x, direction * one_swap).p_value / one_order == pytest.approx(2 * n)


@pytest.mark.parametrize(("distance", "n"), [(60, 15), (120, 20), (80, 30)])
def test_the_saddlepoint_is_near_the_count(distance, n):
    counted = permutations._count_within(distance, n) / math.factorial(n)
    assert 0.8 < permutations._saddlepoint_cdf(distance, n) / counted < 1.2


@pytest.mark.parametrize("n", [60, 100, 600])
def test_tails_too_large_to_count_are_positive_and_fall(n):
    tails = [permutations.spearman_cdf(round((n**3 - n) / 12 * s) * 2, n) for s in (0.2, 0.15)]
    assert 1e-10 > tails[0] > tails[1] > 0
