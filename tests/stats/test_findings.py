"""Each fault gets its own name. benchmarks/findings.py measures the rates."""

import numpy as np
import pytest

from rlite.numerics.design import Design
from rlite.stats.findings.diagnosis import diagnose
from rlite.stats.linear_model import LinearFit


def checked(x, y, weights=None):
    return diagnose(LinearFit(Design(len(x), [()]).extended(x), y, weights), {"x": x})


def draws(n, seed=2):
    return np.random.default_rng(seed).normal(size=(2, n))


@pytest.mark.parametrize(
    ("names", "response"),
    [
        ([], lambda x, e: x + e),
        (["curve"], lambda x, e: x + x**2 + e),
        (["spread"], lambda x, e: x + e * np.exp(x / 2)),
        (["normality"], lambda x, e: x + e**2),
        (["order"], lambda x, e: x + np.convolve(e, np.ones(4), "same")),
    ],
)
@pytest.mark.parametrize("n", [200, 20_000])
def test_one_cause_gives_one_finding(names, response, n):
    x, e = draws(n)
    assert checked(x, response(x, e)).names == names


def test_a_curve_in_sorted_rows_is_not_dependence():
    x = np.linspace(0.1, 10, 200)
    assert checked(x, np.log(x) + draws(200)[1] / 50).names == ["curve"]


@pytest.mark.parametrize(("n", "block"), [(100, 12), (30_000, 4500)])
def test_a_block_of_outliers_cannot_hide_itself(n, block):
    x, e = draws(n)
    x[:block] = 5 + x[:block] / 5
    found = checked(x, x + e - 14 * (np.arange(n) < block))
    assert found.names == ["outlier"]
    assert found.outliers.tolist() == list(range(block))


def test_a_remote_row_that_misses_is_one_finding():
    x, e = draws(40)
    x[7] = 20
    found = checked(x, x + e - 30 * (x == 20))
    assert (found.names, found.influential.tolist()) == (["influence"], [7])


def test_the_end_of_a_skewed_predictor_is_not_remote():
    x = np.append(np.geomspace(0.1, 5, 19), 25)
    fit = LinearFit(Design(20, [()]).extended(x), x + draws(20)[1])
    assert fit.leverage[-1] > 0.9
    assert diagnose(fit, {"x": x}).names == []


def test_weights_that_match_the_scatter_leave_no_finding():
    x, e = draws(200)
    y = x + e * np.exp(x / 2)
    assert checked(x, y, np.exp(-x)).names == []


def test_rows_of_no_weight_are_ignored_but_keep_their_places():
    x, e = draws(60)
    y, weights = x + e, np.ones(60)
    y[[3, 30]], weights[3] = 40, 0
    assert checked(x, y, weights).outliers.tolist() == [30]


def test_trivial_departures_do_not_count_however_many_rows_show_them():
    x, e = draws(100_000)
    assert checked(x, x + 0.05 * x**2 + e * np.exp(0.05 * x)).names == []


def test_the_order_is_not_checked_in_rows_sorted_by_y():
    x, e = draws(100)
    order = np.argsort(x + e)
    found = checked(x[order], (x + e)[order])
    assert found.names == []
    assert "order" not in found.checked


@pytest.mark.parametrize(("shift", "scale"), [(1.7e9, 1.0), (0.0, 1e-9), (-5.0, 1e12)])
def test_findings_do_not_depend_on_units(shift, scale):
    x, e = draws(200)
    assert checked(shift + scale * x, shift + scale * (x + x**2 + e)).names == ["curve"]
