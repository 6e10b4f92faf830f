import numpy as np
import pytest

from rlite.values import Character, Double, Integer
from rlite.values.matching import match_positions


@pytest.mark.parametrize(
    ("sought", "known"), [(0, 5), (5, 0), (20, 20), (1, 900), (900, 4), (900, 900)]
)
def test_the_first_match_is_found_at_every_size(sought, known):
    rng = np.random.default_rng(sought + known)
    x, table = rng.integers(0, 60, sought).tolist(), rng.integers(0, 40, known).tolist()
    expected = [table.index(each) if each in table else -1 for each in x]
    assert match_positions(Integer.of(x), Double.of(table)).tolist() == expected
    assert match_positions(Integer.of(x), Character.of(map(str, table))).tolist() == expected


def test_na_nan_and_signed_zero():
    x, table = Double.of([None, np.nan, -0.0]), Double.of([0.0, np.nan, None])
    assert match_positions(x, table).tolist() == [2, 1, 0]
