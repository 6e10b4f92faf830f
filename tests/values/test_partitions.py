import numpy as np
import pytest

from rlite.values import Character, Integer
from rlite.values.partitions import Partition, by_sorted_keys


@pytest.mark.parametrize("count", [1, 7, 40_000])
def test_members_are_the_rows_of_each_group_in_order(count):
    codes = np.random.default_rng(count).integers(-1, count, 3000)
    groups = Partition(codes, count)
    expected = [[] for _ in range(count)]
    for row, code in enumerate(codes.tolist()):
        if code >= 0:
            expected[code].append(row)

    assert [rows.tolist() for rows in groups.members] == expected
    for rows in filter(None, expected):
        assert groups.first[codes[rows[0]]] == rows[0]
        assert groups.places[rows].tolist() == list(range(len(rows)))


def test_keys_sort_by_collation_or_by_code_point_with_na_last():
    keys = [Character.of(["b", "B", None, "a", "b"]), Integer.of([2, 1, 1, 1, 1])]

    assert by_sorted_keys(keys).codes.tolist() == [2, 3, 4, 0, 1]
    assert by_sorted_keys(keys, code_points=True).codes.tolist() == [3, 0, 4, 1, 2]
    assert by_sorted_keys(keys, drop_na=True).codes.tolist() == [2, 3, -1, 0, 1]
