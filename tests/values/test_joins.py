import numpy as np
import pytest

from rlite.errors import RError
from rlite.values import Double, Integer
from rlite.values.joins import cross_keys, paired_rows, shared_keys
from rlite.values.vectors import NA_POSITION


@pytest.mark.parametrize("keep_unmatched", [False, True])
@pytest.mark.parametrize(("left_rows", "right_rows"), [(0, 5), (5, 0), (40, 3), (300, 200)])
def test_pairs_are_those_of_a_nested_loop(left_rows, right_rows, keep_unmatched):
    random = np.random.default_rng(left_rows)
    left, right = random.integers(0, 60, left_rows), random.integers(20, 80, right_rows)
    unmatched = [NA_POSITION] if keep_unmatched else []
    expected = [
        (row, partner)
        for row, key in enumerate(left)
        for partner in np.flatnonzero(right == key).tolist() or unmatched
    ]

    ours, theirs = paired_rows(shared_keys([Integer.of(left)], [Double.of(right)]), keep_unmatched)

    assert list(zip(ours.tolist(), theirs.tolist(), strict=True)) == expected


def test_a_join_too_large_to_hold_is_refused():
    with pytest.raises(RError, match="too large"):
        paired_rows(cross_keys(100_000, 100_000))
