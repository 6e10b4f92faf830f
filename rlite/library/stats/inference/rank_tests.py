"""Tests that use only the order of the values."""

from __future__ import annotations

import math

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.stats.inference.htest import CHI_SQUARED_FIELDS, Htest, as_htest
from rlite.library.stats.inference.samples import (
    Level,
    data_name,
    numbers,
    paired_samples,
    require_number,
    require_same_length,
    sample,
    several_samples,
)
from rlite.library.stats.multivariate.correlation import variables_of
from rlite.numerics.arrays import Floats
from rlite.stats.inference import rank_sums, wilcoxon
from rlite.stats.inference.result import Alternative
from rlite.values import Atomic, Value
from rlite.values.coercion import as_double
from rlite.values.factors import as_factor, is_factor


@builtin("wilcox.test", method="default")
def wilcox_test(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    alternative: Alternative = "two.sided",
    mu: float = 0.0,
    paired: bool = False,
    exact: bool | None = None,
    correct: bool = True,
    conf_int: bool = False,
    conf_level: Level = 0.95,
    tol_root: float = 1e-4,
    digits_rank: Unsupported = None,
) -> Htest:
    """The signed rank test of one sample or of pairs, or the rank sum test of two samples.

    The p-value is exact for samples of fewer than 50 without ties. `conf.int = TRUE` adds an
    estimate of the shift and its interval.

    > wilcox.test(c(8.3, 11.6, 9.4, 14.1), c(6.1, 12.2, 5.2, 8.8, 7.4), conf.int = TRUE)
    """
    require_number(mu, "mu")
    if not 0 < tol_root < math.inf:
        raise RError("'tol.root' must be a positive number")
    level = conf_level if conf_int else None
    options = wilcoxon.Options(alternative, exact, correct, level, tol_root)
    if paired:
        differences = np.subtract(*paired_samples(x, y))
        differences = differences[~np.isnan(differences)]
        test = wilcoxon.signed_rank_test(differences, mu, options, paired=True)
    elif y is None:
        test = wilcoxon.signed_rank_test(sample(x, "x"), mu, options)
    else:
        test = wilcoxon.rank_sum_test(sample(x, "x"), sample(y, "y"), mu, options)
    fields = "statistic parameter p.value null.value alternative method data.name"
    name = ctx.label("x") if y is None else data_name(ctx, "x", "y")
    return as_htest(test, name, f"{fields} conf.int estimate" if conf_int else fields)


@builtin("kruskal.test", method="default")
def kruskal_test(ctx: Context, x: Value, g: Value | None = None) -> Htest:
    """Test whether samples come from one distribution: `x` split by `g`, or a list of samples.

    > kruskal.test(PlantGrowth$weight, PlantGrowth$group)
    """
    test = rank_sums.kruskal_wallis_test(several_samples(as_double(x) if is_factor(x) else x, g))
    return as_htest(test, data_name(ctx, "x", "g"), CHI_SQUARED_FIELDS)


@builtin("friedman.test", method="default")
def friedman_test(
    ctx: Context, y: Value, groups: Atomic | None = None, blocks: Atomic | None = None
) -> Htest:
    """Test whether treatments differ, when each block has one value for each treatment.

    `y` is a matrix with a row for each block, or a vector with its `groups` and `blocks`. Blocks
    with a missing value are dropped.

    > friedman.test(cbind(c(3, 5, 4, 6), c(4, 7, 6, 9), c(2, 6, 3, 5)))
    """
    if (groups is None) != (blocks is None):
        raise RError("give both 'groups' and 'blocks', or neither")
    if groups is None or blocks is None:
        table, name = variables_of(y, "y").array(), ctx.label("y")
    else:
        table = _block_table(y, groups, blocks)
        name = f"{ctx.label('y')}, {data_name(ctx, 'groups', 'blocks')}"
    table = table[~np.isnan(table).any(axis=1)]
    if table.shape[1] < 2 or not len(table):
        raise RError(
            "not an unreplicated complete block design",
            "Give a matrix with a column for each treatment, or both 'groups' and 'blocks'.",
        )
    return as_htest(rank_sums.friedman_test(table), name, CHI_SQUARED_FIELDS)


def _block_table(y: Value, groups: Atomic, blocks: Atomic) -> Floats:
    require_same_length(y, groups, "y", "groups")
    require_same_length(y, blocks, "y", "blocks")
    if groups.has_na() or blocks.has_na():
        raise RError("NA's are not allowed in 'groups' or 'blocks'")
    (row_codes, rows), (column_codes, columns) = (
        np.unique(as_factor(key).data, return_inverse=True) for key in (blocks, groups)
    )
    cells = rows * len(column_codes) + columns
    if not len(np.unique(cells)) == len(cells) == len(row_codes) * len(column_codes):
        raise RError(
            "not an unreplicated complete block design",
            "Each block needs exactly one value for each group.",
        )
    return numbers(y, "y")[cells.argsort()].reshape(len(row_codes), len(column_codes))
