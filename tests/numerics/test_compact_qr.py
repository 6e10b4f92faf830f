import numpy as np
import pytest

from rlite.numerics.compact_qr import TOLERANCE, apply_q, decompose


@pytest.mark.parametrize("shape", [(9, 4), (4, 4), (3, 6), (1, 1)])
def test_the_factors_multiply_back(shape):
    x = np.random.default_rng(1).normal(size=shape)
    qr = decompose(x, TOLERANCE)
    assert qr.rank == min(shape)
    np.testing.assert_allclose(apply_q(qr, np.triu(qr.factors)), x, atol=1e-13)


def test_dependent_columns_move_to_the_end_in_order():
    a, b, c = np.random.default_rng(2).normal(size=(3, 10))
    x = np.column_stack([a, 2 * a, b, np.zeros(10), a - b, c])
    qr = decompose(x, TOLERANCE)
    assert (qr.rank, qr.pivot.tolist()) == (3, [0, 2, 5, 1, 3, 4])
    np.testing.assert_allclose(apply_q(qr, np.triu(qr.factors)), x[:, qr.pivot], atol=1e-13)
