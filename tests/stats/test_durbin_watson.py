"""The distribution of a quadratic form in normal variables."""

import numpy as np
import pytest
from scipy.special import fdtr

from rlite.stats.durbin_watson import chance_negative


@pytest.mark.parametrize(("top", "bottom"), [(1, 1), (1, 30), (5, 7), (40, 55)])
@pytest.mark.parametrize("ratio", [1e-6, 0.01, 0.8, 3, 50])
def test_two_distinct_weights_give_the_f_distribution_even_in_its_far_tail(top, bottom, ratio):
    weights = np.repeat([1 / top, -ratio / bottom], [top, bottom])
    assert chance_negative(weights) == pytest.approx(fdtr(top, bottom, ratio), rel=1e-7, abs=0)
