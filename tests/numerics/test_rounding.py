from decimal import Decimal

import numpy as np
import pytest

from rlite.numerics.rounding import round_to, signif


def test_halves_go_where_r_sends_them():
    x = np.array([0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 1.15, -0.15])
    assert round_to(x, 1).tolist() == [0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 1.1, -0.1]


@pytest.mark.parametrize("digits", [-2, 0, 1, 4, 9])
def test_other_values_agree_with_decimal_arithmetic(digits):
    x = np.random.default_rng(1).normal(scale=1000, size=20_000)
    expected = [float(round(Decimal(each), digits)) for each in x[-500:].tolist()]
    assert round_to(x, digits)[-500:].tolist() == pytest.approx(expected, rel=3e-16, abs=0)


def test_values_with_nothing_to_round_stay():
    x = np.array([np.inf, -np.inf, np.nan, 1e300, 0.0])
    np.testing.assert_array_equal(round_to(x, 2), x)
    np.testing.assert_array_equal(signif(x[:3], 2), x[:3])


def test_significant_digits():
    x = np.array([123456.0, 0.00123456, -9.996, 0.0])
    assert signif(x, 3).tolist() == [123000.0, 0.00123, -10.0, 0.0]
