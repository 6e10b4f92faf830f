import numpy as np
import pytest

from rlite.numerics.selection import order_statistics

LENGTH = 300_000
SHAPES = {
    "noise": lambda rng: rng.normal(size=LENGTH),
    "ties": lambda rng: rng.integers(0, 3, LENGTH).astype(float),
    "sorted": lambda rng: np.arange(float(LENGTH)),
    "periodic": lambda rng: np.arange(LENGTH) % 17 + rng.random(LENGTH),
    "infinite": lambda rng: rng.choice([-np.inf, 0, np.inf], LENGTH),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_selection_agrees_with_sorting(shape):
    x = SHAPES[shape](np.random.default_rng(1))
    ranks = np.array([LENGTH - 1, 0, 1, 75_000, 149_999, 150_000, LENGTH - 2])
    np.testing.assert_array_equal(order_statistics(x, ranks), np.sort(x)[ranks])
