from itertools import combinations

import numpy as np
import pytest

from rlite.stats.subsets import Ordering, best_subsets


def problem(seed: int) -> tuple[np.ndarray, np.ndarray, Ordering]:
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(30, 9)) @ rng.normal(size=(9, 9))
    y = x[:, :4].sum(axis=1) + 5 * rng.normal(size=30)
    return x, y, Ordering(tuple(range(9)), np.linalg.qr(np.column_stack([x, y]), "r"))


def squares(x: np.ndarray, y: np.ndarray, columns: tuple[int, ...]) -> float:
    return float(np.linalg.lstsq(x[:, columns], y, rcond=None)[1][0])


@pytest.mark.parametrize("seed", range(4))
def test_branch_and_bound_finds_what_trying_every_subset_does(seed: int) -> None:
    x, y, order = problem(seed)
    expected = []
    for size in range(1, 7):
        every = [(0, *rest) for rest in combinations(range(1, 9), size)]
        expected += sorted(every, key=lambda columns: squares(x, y, columns))[:3]
    found = best_subsets(order, "exhaustive", forced=1, largest=7, count=3)
    assert [subset.columns for subset in found] == expected


def test_no_single_swap_improves_on_sequential_replacement() -> None:
    x, y, order = problem(5)
    for least, columns in best_subsets(order, "seqrep", forced=0, largest=6, count=1):
        assert least == pytest.approx(squares(x, y, columns))
        for kept in combinations(columns, len(columns) - 1):
            swaps = [(*kept, new) for new in range(9) if new not in columns]
            assert min(squares(x, y, swap) for swap in swaps) >= least
