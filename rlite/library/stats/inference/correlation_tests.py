"""The test of a correlation."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.stats.inference.htest import Htest, as_htest
from rlite.library.stats.inference.samples import Level, check_habitual, data_name, paired_samples
from rlite.stats.correlation import Method
from rlite.stats.inference.association import kendall_test, pearson_test, spearman_test
from rlite.stats.inference.result import Alternative, HypothesisTest
from rlite.values import Value
from rlite.values.vectors import NA_REAL

_FIELDS = "statistic parameter p.value estimate null.value alternative method data.name"


@builtin("cor.test", method="default")
def cor_test(
    ctx: Context,
    x: Value,
    y: Value,
    alternative: Alternative = "two.sided",
    method: Method = "pearson",
    exact: bool | None = None,
    conf_level: Level = 0.95,
    continuity: bool = False,
    use: Literal["complete.obs", "pairwise.complete.obs", "na.or.complete"] = "complete.obs",
    na_rm: bool = True,
    data: Value | None = None,
) -> Htest:
    """Test whether two paired samples are associated. Pairs with a missing value are dropped.

    `use` takes only the choices of `cor` that mean just that, `na.rm` only `TRUE`, and `data`
    only a data frame that has `x` and `y` as columns.

    Without ties, Kendall's p-value is exact below 50 pairs, and Spearman's is exact below 10 and
    comes from a series up to 1,290. Where R's series gives 0, rlite counts the permutations, or
    if they are too many, uses a saddlepoint approximation.

    > cor.test(cars$speed, cars$dist)
    > cor.test(longley$GNP, longley$Unemployed, method = "kendall")
    """
    check_habitual(na_rm, data, x, y)
    first, second = paired_samples(x, y)
    if method == "pearson":
        test = pearson_test(first, second, alternative, conf_level)
    else:
        rank_test = kendall_test if method == "kendall" else spearman_test
        test = rank_test(first, second, alternative, exact=exact, continuity=continuity)
    if math.isnan(test.p_value) and np.isfinite([first, second]).all() and len(first) > 2:
        test = _as_missing(test)
    fields = f"{_FIELDS} conf.int" if test.interval else _FIELDS
    return as_htest(test, data_name(ctx, "x", "y"), fields)


def _as_missing(test: HypothesisTest) -> HypothesisTest:
    """What R reports for a constant sample: NA, where arithmetic gave NaN."""
    return test._replace(
        p_value=NA_REAL,
        statistic=dict.fromkeys(test.statistic, NA_REAL),
        estimate=dict.fromkeys(test.estimate, NA_REAL),
        interval=test.interval and test.interval._replace(lower=NA_REAL, upper=NA_REAL),
    )
