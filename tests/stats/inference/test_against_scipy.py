"""Where scipy defines a test as R does, it checks ours on many random samples."""

import numpy as np
import pytest
from scipy import stats

from rlite.stats.inference import (
    association,
    exact_tables,
    kolmogorov,
    means,
    normality,
    proportions,
    rank_sums,
    variances,
    wilcoxon,
)

SIDES = {"two.sided": "two-sided", "less": "less", "greater": "greater"}


@pytest.fixture(params=range(6))
def rng(request):
    return np.random.default_rng(request.param)


def samples(rng, count):
    return [rng.gamma(4, size=rng.integers(4, 30)) for _ in range(count)]


def assert_same_p(ours, theirs, tolerance=1e-8):
    assert ours.p_value == pytest.approx(theirs.pvalue, rel=tolerance, abs=0)


@pytest.mark.parametrize("side", SIDES)
def test_two_samples(rng, side):
    x, y = samples(rng, 2)
    sided = {"alternative": SIDES[side]}
    welch = stats.ttest_ind(x, y, equal_var=False, **sided)
    assert_same_p(means.two_sample_t_test(x, y, 0, side), welch)
    assert means.two_sample_t_test(x, y, 0, side).interval[:2] == pytest.approx(
        tuple(welch.confidence_interval())
    )
    assert_same_p(
        wilcoxon.rank_sum_test(x, y, 0, wilcoxon.Options(side)),
        stats.mannwhitneyu(x, y, method="exact", **sided),
    )
    assert_same_p(kolmogorov.two_sample_test(x, y, side, exact=True), stats.ks_2samp(x, y, **sided))


@pytest.mark.parametrize("side", SIDES)
def test_one_sample_and_pairs(rng, side):
    x, y = rng.normal(size=(2, rng.integers(4, 40)))
    sided = {"alternative": SIDES[side]}
    assert_same_p(association.pearson_test(x, y, side), stats.pearsonr(x, y, **sided))
    assert_same_p(
        association.kendall_test(x, y, side), stats.kendalltau(x, y, method="exact", **sided)
    )
    assert_same_p(
        wilcoxon.signed_rank_test(x, 0, wilcoxon.Options(side)), stats.wilcoxon(x, **sided)
    )
    assert_same_p(
        kolmogorov.one_sample_test(stats.norm.cdf(np.sort(x)), side, exact=True, has_ties=False),
        stats.kstest(x, "norm", **sided),
    )


def test_several_samples(rng):
    groups = [group.round(1) for group in samples(rng, 4)]
    assert_same_p(means.one_way_test(groups, equal_variances=True), stats.f_oneway(*groups))
    assert_same_p(rank_sums.kruskal_wallis_test(groups), stats.kruskal(*groups))
    assert_same_p(variances.fligner_test(groups), stats.fligner(*groups))
    assert_same_p(
        variances.bartlett_test(variances.sample_variances(groups)), stats.bartlett(*groups)
    )


@pytest.mark.parametrize("n", [3, 4, 5, 6, 11, 12, 500])
def test_shapiro_wilk(rng, n):
    x = rng.normal(size=n)
    assert_same_p(normality.shapiro_wilk_test(x), stats.shapiro(x), 1e-4)


@pytest.mark.parametrize("side", SIDES)
def test_counts(rng, side):
    table = rng.integers(1, 25, (2, 2))
    assert_same_p(
        exact_tables.two_by_two_test(table, 1, side),
        stats.fisher_exact(table, alternative=SIDES[side]),
    )
    successes, trials, chance = int(table[0, 0]), int(table[0].sum()), rng.uniform()
    assert_same_p(
        proportions.binomial_test(successes, trials, chance, side),
        stats.binomtest(successes, trials, chance, SIDES[side]),
    )


def test_the_network_of_tables_agrees_on_two_by_two(rng):
    table = rng.integers(0, 15, (2, 2))
    assert_same_p(exact_tables.larger_table_test(table), stats.fisher_exact(table))
