"""Identities that hold exactly, checked far out where R gives no reference."""

import math
from fractions import Fraction

import numpy as np
import pytest

from rlite.numerics.distributions import (
    beta,
    binomial,
    cauchy,
    chi_squared,
    exponential,
    fisher,
    gamma,
    hypergeometric,
    logistic,
    lognormal,
    negative_binomial,
    noncentral_beta,
    noncentral_chi_squared,
    noncentral_fisher,
    noncentral_student,
    normal,
    poisson,
    rank_sum,
    signed_rank,
    student,
    tukey,
    weibull,
)

CONTINUOUS = [
    (normal, (0.0, 2.0)),
    (student, (7.5,)),
    (chi_squared, (12.0,)),
    (fisher, (9.0, 14.0)),
    (gamma, (40.0, 0.5)),
    (exponential, (3.0,)),
    (weibull, (5.0, 2.0)),
    (lognormal, (0.0, 0.5)),
    (logistic, (0.0, 2.0)),
    (cauchy, (0.0, 2.0)),
    (noncentral_student, (12.0, 1.5)),
    (noncentral_chi_squared, (8.0, 3.0)),
]
DISCRETE = [
    (binomial, (40.0, 0.35)),
    (poisson, (12.0,)),
    (negative_binomial, (2.5, 9.0)),
    (hypergeometric, (50.0, 70.0, 40.0)),
    (signed_rank, (12.0,)),
    (rank_sum, (6.0, 9.0)),
]
both_tails = pytest.mark.parametrize("lower_tail", [True, False])


def close(expected, rel=1e-11):
    return pytest.approx(expected, rel=rel, abs=0)


@both_tails
@pytest.mark.parametrize(("family", "parameters"), CONTINUOUS)
def test_quantile_inverts_cdf(family, parameters, lower_tail):
    log_p = np.array([-650.0, -200, -20, -1, -1e-3, -1e-12])
    x = family.quantile(log_p, *parameters, lower_tail=lower_tail, log=True)
    assert family.cdf(x, *parameters, lower_tail=lower_tail, log=True) == close(log_p, 1e-9)


@pytest.mark.parametrize(("family", "parameters"), CONTINUOUS)
def test_density_is_the_slope_of_the_cdf(family, parameters):
    x, step = family.quantile(np.array([0.05, 0.4, 0.9]), *parameters), 1e-6
    slope = (family.cdf(x + step, *parameters) - family.cdf(x - step, *parameters)) / (2 * step)
    assert family.density(x, *parameters) == close(slope, 1e-6)


@both_tails
@pytest.mark.parametrize(("family", "parameters"), DISCRETE)
def test_each_step_maps_back_to_its_count(family, parameters, lower_tail):
    counts = np.arange(5.0, 30)
    p = family.cdf(counts, *parameters, lower_tail=lower_tail)
    assert family.quantile(p, *parameters, lower_tail=lower_tail).tolist() == counts.tolist()


@pytest.mark.parametrize(("family", "parameters"), DISCRETE)
def test_masses_add_up_to_the_cdf(family, parameters):
    counts = np.arange(60.0)
    assert np.cumsum(family.density(counts, *parameters)) == close(family.cdf(counts, *parameters))


def test_binomial_tail_below_the_smallest_double():
    ways = sum(math.comb(5000, k) for k in range(101))
    assert binomial.cdf(100.0, 5000.0, 0.5, log=True) == close(math.log(ways) - 5000 * math.log(2))


def test_gamma_and_beta_tails_below_the_smallest_double():
    assert gamma.cdf(2000.0, 2.0, lower_tail=False, log=True) == close(math.log(2001) - 2000)
    assert beta.cdf(1e-200, 5.0, 1.0, log=True) == close(5 * math.log(1e-200))


def test_hypergeometric_far_tail():
    ways = sum(math.comb(500, k) * math.comb(1000, 300 - k) for k in range(251, 301))
    expected = float(Fraction(ways, math.comb(1500, 300)))
    assert hypergeometric.cdf(250.0, 500.0, 1000.0, 300.0, lower_tail=False) == close(expected)


def test_noncentral_chi_squared_on_one_df_is_a_squared_normal():
    root, shift = np.array([1.0, 30, 200]), 25.0
    expected = np.logaddexp(normal.cdf(shift - root, log=True), normal.cdf(-shift - root, log=True))
    tail = noncentral_chi_squared.cdf(root**2, 1.0, shift**2, lower_tail=False, log=True)
    assert tail == pytest.approx(expected, rel=1e-11, abs=1e-100)


@pytest.mark.parametrize("df", [1.0, 9.0, 400.0])
@pytest.mark.parametrize("ncp", [0.0, 2.0, 45.0])
def test_noncentral_f_on_one_df_is_a_squared_t(df, ncp):
    t = np.array([0.5, 3, 50, 300])
    outside = noncentral_student.cdf(t, df, ncp, lower_tail=False) + noncentral_student.cdf(
        -t, df, ncp
    )
    assert noncentral_fisher.cdf(t * t, 1.0, df, ncp * ncp, lower_tail=False) == close(
        outside, 1e-8
    )


@pytest.mark.parametrize("df", [2.0, 3.0, 12.0, 60.0, math.inf])
def test_range_of_two_means_is_a_scaled_t(df):
    q = np.array([0.2, 3, 12, 30])
    expected = 2 * student.cdf(-q / math.sqrt(2), df)
    assert tukey.cdf(q, 2.0, df, lower_tail=False) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize(("family", "parameters"), [*CONTINUOUS, *DISCRETE, (beta, (3.0, 4.5))])
@pytest.mark.parametrize("log", [False, True])
def test_single_numbers_give_what_arrays_give(family, parameters, log):
    points = np.array([-np.inf, -900.0, -1.0, 0.0, 0.3, 1.0, 7.0, 40.0, np.inf])
    for function in (family.density, family.cdf, family.quantile):
        singly = [function(x, *map(np.float64, parameters), log=log) for x in points]
        np.testing.assert_allclose(singly, function(points, *parameters, log=log), rtol=1e-14)


@both_tails
@pytest.mark.parametrize(
    ("family", "parameters"),
    [
        (noncentral_student, (7.0, -2.5)),
        (noncentral_chi_squared, (3.0, 40.0)),
        (noncentral_fisher, (4.0, 11.0, 6.0)),
        (noncentral_beta, (2.0, 3.5, 6.0)),
    ],
)
def test_noncentral_bulk_and_far_tails_agree(family, parameters, lower_tail, monkeypatch):
    p = np.array([1e-6, 2e-4, 0.01, 0.5, 0.99, 1 - 2e-4])
    x = family.quantile(p, *parameters, lower_tail=lower_tail)
    heights = family.density(x, *parameters)
    assert family.cdf(x, *parameters, lower_tail=lower_tail) == close(p, 1e-10)
    monkeypatch.setattr(family, "is_moderate", lambda *_: np.False_)
    assert family.cdf(x, *parameters, lower_tail=lower_tail) == close(p, 1e-10)
    assert family.density(x, *parameters) == close(heights, 1e-10)
