"""Tests of proportions."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Numeric
from rlite.library.stats.inference.htest import INTERVAL_FIELDS, Htest, as_htest
from rlite.library.stats.inference.samples import Level, data_name, require_same_length
from rlite.numerics.arrays import Floats, Indices
from rlite.stats.inference import proportions
from rlite.stats.inference.result import Alternative
from rlite.values.coercion import doubles

_LARGEST_COUNT = 2**53


@builtin("prop.test")
def prop_test(
    ctx: Context,
    x: Numeric,
    n: Numeric | None = None,
    p: Doubles | None = None,
    alternative: Alternative = "two.sided",
    conf_level: Level = 0.95,
    correct: bool = True,
) -> Htest:
    """Test whether proportions equal `p`, or each other, by the chi-squared approximation.

    Give `x` successes out of `n` trials, or a table with columns of successes and failures.

    > prop.test(42, 100, p = 0.3)
    > prop.test(c(45, 30), c(120, 115))
    """
    successes, trials, _ = successes_and_trials(x, n)
    name = ctx.label("x") if n is None else f"{ctx.label('x')} out of {ctx.label('n')}"
    if p is None and len(trials) == 1:
        p, name = np.array([0.5]), f"{name}, null probability 0.5"
    elif p is not None:
        name += f", null {'probability' if len(p) == 1 else 'probabilities'} {ctx.label('p')}"
        if len(p) != len(trials):
            raise RError("'p' must have the same length as 'x' and 'n'")
        if not ((p > 0) & (p < 1)).all():
            raise RError("elements of 'p' must be in (0,1)")
    test = proportions.proportions_test(
        successes, trials, p, alternative, conf_level, correct=correct
    )
    fields = "statistic parameter p.value estimate null.value conf.int alternative method data.name"
    return as_htest(test, name, fields)


@builtin("binom.test")
def binom_test(
    ctx: Context,
    x: Doubles,
    n: float | None = None,
    p: float = 0.5,
    alternative: Alternative = "two.sided",
    conf_level: Level = 0.95,
) -> Htest:
    """The exact test that `x` successes in `n` trials come from the probability `p`.

    `x` may instead hold the numbers of successes and of failures.

    > binom.test(7, 20)
    """
    if not all(map(_is_count, x)):
        raise RError("'x' must be nonnegative and integer")
    if len(x) != (2 if n is None else 1):
        raise RError("incorrect length of 'x'", "Give 'x' and 'n', or c(successes, failures).")
    trials = float(x.sum()) if n is None else n
    if not _is_count(trials) or trials < max(round(x[0]), 1):
        raise RError("'n' must be a positive integer >= 'x'")
    if not 0 <= p <= 1:
        raise RError("'p' must be a single number between 0 and 1")
    test = proportions.binomial_test(round(x[0]), round(trials), p, alternative, conf_level)
    return as_htest(test, data_name(ctx, "x", "n"), INTERVAL_FIELDS)


def successes_and_trials(x: Numeric, n: Numeric | None) -> tuple[Floats, Floats, Indices]:
    """The counts of the groups that have none missing, and which groups those are."""
    if n is not None:
        require_same_length(x, n, "x", "n")
        successes, trials = doubles(x), doubles(n)
    elif x.dim is None:
        raise RError('argument "n" is missing, with no default', "Give the number of trials.")
    elif x.dim[-1] != 2 or len(x.dim) > 2:
        raise RError("'x' must have 2 columns", "They count the successes and the failures.")
    else:
        successes, failures = doubles(x).reshape(2, -1)
        trials = successes + failures
    complete = np.flatnonzero(np.isfinite(successes + trials))
    successes, trials = successes[complete], trials[complete]
    if not len(trials):
        raise RError("not enough data")
    if trials.min() <= 0:
        raise RError("elements of 'n' must be positive")
    if successes.min() < 0:
        raise RError("elements of 'x' must be nonnegative")
    if (successes > trials).any():
        raise RError("elements of 'x' must not be greater than those of 'n'")
    return successes, trials, complete


def _is_count(number: float) -> bool:
    return 0 <= number <= _LARGEST_COUNT and abs(number - round(number)) <= 1e-7
