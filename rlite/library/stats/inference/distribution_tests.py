"""Tests of whether a sample has a given distribution."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Unsupported
from rlite.library.stats.inference.htest import Htest, as_htest
from rlite.library.stats.inference.samples import data_name, sample
from rlite.numerics.arrays import Floats
from rlite.numerics.ranks import tie_sizes
from rlite.stats.inference import kolmogorov, normality
from rlite.stats.inference.result import Alternative
from rlite.values import Character, Double, Logical, Value
from rlite.values.attributes import is_numeric
from rlite.values.coercion import as_character, doubles
from rlite.values.language import Function


@builtin("shapiro.test")
def shapiro_test(ctx: Context, x: Value) -> Htest:
    """Test whether from 3 to 5,000 values come from a normal distribution.

    > shapiro.test(trees$Height)
    """
    test = normality.shapiro_wilk_test(sample(x, "x"))
    return as_htest(test, ctx.label("x"), "statistic p.value method data.name")


@builtin("ks.test", method="default")
def ks_test(
    ctx: Context,
    x: Value,
    y: Value,
    dots: Dots = NO_DOTS,
    alternative: Alternative = "two.sided",
    exact: bool | None = None,
    simulate_p_value: Unsupported = None,
    B: Unsupported = None,
) -> Htest:
    """The Kolmogorov-Smirnov test of a sample against another, or against a distribution.

    For a distribution, `y` is its cumulative function or that function's name, and `...` holds
    its parameters.

    > ks.test(c(0.6, -1.2, 0.4, 1.9, -0.5), "pnorm", mean = 0, sd = 1)
    """
    values = np.sort(_observations(x, "x"))
    if is_numeric(y):
        if dots.values:
            raise RError("unused argument", "A test of two samples takes no parameters.")
        test = kolmogorov.two_sample_test(values, _observations(y, "y"), alternative, exact=exact)
        name = data_name(ctx, "x", "y")
    else:
        probabilities, has_ties = _cdf_at(ctx, y, values, dots), len(tie_sizes(values)) > 0
        test = kolmogorov.one_sample_test(
            probabilities, alternative, exact=exact, has_ties=has_ties
        )
        name = ctx.label("x")
    result = as_htest(test, name, "statistic p.value alternative method data.name", "ks.test")
    return result.with_field("exact", Logical.of(test.method.startswith("Exact")))


def _observations(x: Value, argument: str) -> Floats:
    values = sample(x, argument)
    if not len(values):
        raise RError(f"not enough '{argument}' data")
    return values


def _cdf_at(ctx: Context, cdf: Value, values: Floats, dots: Dots) -> Floats:
    is_name = isinstance(cdf, Character) and len(cdf) == 1
    function = ctx.find_function(as_character(cdf).strings()[0]) if is_name else cdf
    if not isinstance(function, Function):
        raise RError("'y' must be numeric or a function or a string naming a valid function")
    chances = doubles(ctx.forward(function, Double(values), dots=dots))
    if len(chances) != len(values):
        raise RError("'y' must return one probability for each value of 'x'")
    return chances
