"""Tests on tables of counts."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Unsupported
from rlite.library.base.vectors.random_state import random_stream
from rlite.library.stats.inference.htest import CHI_SQUARED_FIELDS, Htest, as_htest
from rlite.library.stats.inference.samples import Level, data_name, numbers, require_same_length
from rlite.library.stats.multivariate.correlation import variables_of
from rlite.numerics.arrays import Floats
from rlite.stats.inference import counts, exact_tables, simulation
from rlite.stats.inference.result import Alternative, HypothesisTest
from rlite.values import Atomic, Double, Integer, Value
from rlite.values.attributes import describe
from rlite.values.coercion import doubles
from rlite.values.conversion import shaped
from rlite.values.factors import as_factor, codes_of, drop_unused_levels, levels_of
from rlite.values.frames import is_frame
from rlite.values.vectors import MAX_INTEGER, NA_REAL, check_length

_LONGEST_AXIS_NAME = 30


@builtin("chisq.test")
def chisq_test(
    ctx: Context,
    x: Value,
    y: Atomic | None = None,
    correct: bool = True,
    p: Doubles | None = None,
    rescale_p: bool = False,
    simulate_p_value: bool = False,
    B: int = 2000,
) -> Htest:
    """Pearson's test of independence in a table or of two factors, or of counts against `p`.

    The result also holds the `observed` and `expected` counts, `residuals` and `stdres`.
    `simulate.p.value = TRUE` takes the p-value from `B` simulations.

    > chisq.test(table(mtcars$am, mtcars$vs))
    > chisq.test(c(89, 37, 30, 4), p = c(9, 3, 3, 1) / 16)
    """
    observed = ctx.apply("as.matrix", x) if is_frame(x) else x
    dim = observed.dim or ()
    if len(dim) > 2:
        raise RError("invalid 'x'", f"It has {len(dim)} dimensions, and the test takes 1 or 2.")
    if len(dim) == 2 and min(dim) == 1:
        observed = observed.bare()
    if y is not None or len(observed.dim or ()) == 2:
        if p is not None:
            raise RError("'p' applies only to a vector of counts")
        observed = _two_way_table(ctx, observed, y)
        fit = counts.fit_independence(_positive_counts(observed))
        test = counts.independence_test(fit, correct=correct and not simulate_p_value)
        expected = shaped(Double.of(fit.expected), fit.expected.shape)
        expected = expected.with_attr("dimnames", observed.attrs.get("dimnames"))
    else:
        cells = _positive_counts(observed)
        fit = counts.fit_probabilities(cells, _probabilities(p, len(cells), rescale_p))
        test, expected = counts.goodness_of_fit_test(fit), Double.of(fit.expected, observed.names)
    if simulate_p_value:
        test = simulation.simulate_pearson(test, fit, _simulated_counts(ctx, fit, _replicates(B)))
        test = test._replace(parameter={"df": NA_REAL})
    else:
        counts.warn_if_sparse(fit.expected)
    return (
        as_htest(test, data_name(ctx, "x", "y"), CHI_SQUARED_FIELDS)
        .with_field("observed", observed)
        .with_field("expected", expected)
        .with_field("residuals", Double(fit.residuals.ravel("F"), observed.attrs))
        .with_field("stdres", Double(fit.standardized_residuals.ravel("F"), observed.attrs))
    )


@builtin("fisher.test")
def fisher_test(
    ctx: Context,
    x: Value,
    y: Atomic | None = None,
    workspace: Unsupported = None,
    hybrid: Unsupported = None,
    hybridPars: Unsupported = None,
    control: Unsupported = None,
    or_: float = 1.0,
    alternative: Alternative = "two.sided",
    conf_int: bool = True,
    conf_level: Level = 0.95,
    simulate_p_value: bool = False,
    B: int = 2000,
) -> Htest:
    """Fisher's exact test of independence in a table or of two factors.

    For a 2 x 2 table it tests the odds ratio `or`, and estimates it. For a larger one,
    `simulate.p.value = TRUE` judges it against `B` random tables.

    > fisher.test(matrix(c(3, 1, 1, 3), 2))
    """
    cells = _counts(_two_way_table(ctx, x, y))
    if cells.max() > MAX_INTEGER:
        raise RError("'x' has entries too large to be integer")
    if (cells != cells.round()).any():
        warn("'x' has been rounded to integer")
    if not or_ >= 0:
        raise RError("'or' must be a single number between 0 and Inf")
    table, fields = cells.round().astype(np.intp), "alternative method data.name"
    if table.shape == (2, 2):
        test = exact_tables.two_by_two_test(table, or_, alternative, conf_level)
        fields = f"{'conf.int' * conf_int} estimate null.value {fields}"
    elif alternative != "two.sided" or or_ != 1:
        raise RError("'alternative' and 'or' apply only to a 2 x 2 table")
    elif simulate_p_value:
        cells = cells.round()[table.any(axis=1)][:, table.any(axis=0)]
        draws = simulation.tables_like(cells, _replicates(B), random_stream(ctx))
        test = HypothesisTest(exact_tables.METHOD, math.nan, alternative=alternative)
        test = simulation.simulate_fisher(test, cells, draws)
    else:
        test = exact_tables.larger_table_test(table)
    return as_htest(test, data_name(ctx, "x", "y"), f"p.value {fields}")


@builtin("mcnemar.test")
def mcnemar_test(ctx: Context, x: Value, y: Atomic | None = None, correct: bool = True) -> Htest:
    """Test whether paired responses change as often in one direction as in the other.

    > mcnemar.test(matrix(c(794, 86, 150, 570), 2))
    """
    table = _counts(_two_way_table(ctx, x, y, keep_levels=True))
    if table.shape[0] != table.shape[1]:
        raise RError("'x' must be square with at least two rows and columns")
    test = counts.mcnemar_test(table, correct=correct)
    return as_htest(test, data_name(ctx, "x", "y"), CHI_SQUARED_FIELDS)


def _two_way_table(ctx: Context, x: Value, y: Atomic | None, keep_levels: bool = False) -> Value:
    """`x` if it is a table already, or else the table of `x` against `y`."""
    if is_frame(x) or len(x.dim or ()) == 2:
        if y is not None:
            raise RError("'x' is a table, so 'y' must be left out")
        if min(variables_of(x, "x").array().shape) < 2:
            raise RError("'x' must have at least 2 rows and columns")
        return ctx.apply("as.matrix", x) if is_frame(x) else x
    if y is None or not isinstance(x, Atomic):
        raise RError("if 'x' is not a matrix, 'y' must be given", f"'x' is {describe(x)}.")
    require_same_length(x, y, "x", "y")
    complete = np.flatnonzero(~(x.is_na() | y.is_na()))
    factors = [Integer(each.data[complete], each.attrs) for each in map(as_factor, (x, y))]
    rows, columns = factors if keep_levels else map(drop_unused_levels, factors)
    levels = levels_of(rows), levels_of(columns)
    dim = [len(labels) for labels in levels]
    if min(dim) < 2:
        raise RError("'x' and 'y' must have at least 2 levels", f"They have {dim[0]} and {dim[1]}.")
    cells = codes_of(rows) + dim[0] * codes_of(columns)
    table = Integer.of(np.bincount(cells, minlength=check_length(math.prod(dim))))
    axes = [name * (len(name) <= _LONGEST_AXIS_NAME) for name in map(ctx.label, ("x", "y"))]
    return shaped(table, dim, levels, axes).with_class("table")


def _counts(x: Value) -> Floats:
    cells = numbers(x, "x")
    if not (np.isfinite(cells) & (cells >= 0)).all():
        raise RError("all entries of 'x' must be nonnegative and finite")
    return doubles(x).reshape(x.dim or -1, order="F")


def _positive_counts(x: Value) -> Floats:
    cells = _counts(x)
    if not cells.any():
        raise RError("at least one entry of 'x' must be positive")
    if cells.size < 2:
        raise RError("'x' must at least have 2 elements")
    return cells


def _probabilities(p: Floats | None, count: int, rescale: bool) -> Floats:
    if p is None:
        return np.full(count, 1 / count)
    if len(p) != count:
        raise RError(
            "'x' and 'p' must have the same number of elements",
            f"'x' has {count} and 'p' has {len(p)}.",
        )
    if not (p >= 0).all():
        raise RError("probabilities must be non-negative.")
    total = float(p.sum())
    if not rescale and abs(total - 1) > 1.5e-8:
        raise RError("probabilities must sum to 1.", f"They sum to {total:g}; see 'rescale.p'.")
    return p / total if rescale else p


def _simulated_counts(ctx: Context, fit: counts.CountFit, replicates: int) -> Iterator[Floats]:
    if fit.observed.ndim == 2:
        return simulation.tables_like(fit.observed, replicates, random_stream(ctx))
    size, total = len(fit.observed), float(fit.observed.sum())
    draws = (
        doubles(ctx.apply("sample.int", size, total, True, fit.expected / total))
        for _ in range(replicates)
    )
    return (np.bincount(each.astype(np.intp) - 1, minlength=size).astype(float) for each in draws)


def _replicates(count: int) -> int:
    if count < 1:
        raise RError("'B' must be at least 1")
    return check_length(count)
