import numpy as np
import pytest

from rlite.values import Character, Double, Integer
from rlite.values.ordering import order_by


@pytest.mark.parametrize("length", [0, 1, 50, 25_000])
def test_keys_sort_in_turn_and_ties_keep_their_order(length):
    rng = np.random.default_rng(length)
    words = rng.choice(["pear", "apple", "fig"], length).tolist()
    numbers = rng.normal(size=length).round(1).tolist()
    expected = sorted(range(length), key=lambda at: (words[at], -numbers[at]))
    assert order_by([Character.of(words), Double.of(numbers)], [False, True]).tolist() == expected


def test_keys_too_wide_for_one_integer():
    keys = np.random.default_rng(1).choice([-(2**31) + 1, 0, 2**31 - 1], (5, 300))
    assert order_by([Integer.of(key) for key in keys]).tolist() == np.lexsort(keys[::-1]).tolist()


@pytest.mark.parametrize(
    ("na_last", "expected"), [(True, [3, 0, 1, 2]), (False, [1, 2, 3, 0]), (None, [3, 0])]
)
def test_missing_values_keep_their_place_when_decreasing(na_last, expected):
    assert order_by([Double.of([1, None, np.nan, 5])], True, na_last).tolist() == expected
