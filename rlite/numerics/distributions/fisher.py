"""The F distribution. With one infinite df it is a scaled chi-squared, or the reciprocal of one."""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    choose,
    only_if,
    patch,
    quietly,
)
from rlite.numerics.distributions import gamma
from rlite.numerics.distributions.incomplete import beta_ratio, inverse_beta_ratio
from rlite.numerics.distributions.saddle_point import log_binomial_term
from rlite.numerics.distributions.search import continuous_quantile
from rlite.numerics.distributions.tails import both_tails, from_log, with_ends


def beta_point(f: Reals, df1: Reals, df2: Reals) -> tuple[Floats, Floats]:
    """The beta variable x that corresponds to f, and 1 - x."""
    odds = np.maximum(f, 0.0) / df2 * df1
    return 1 / (1 + 1 / odds), 1 / (1 + odds)


def _log_limit_density(x: Floats, df1: Floats, df2: Floats) -> Floats:
    direct = gamma.density(x, df1 / 2, 2 / df1, log=True)
    reciprocal = gamma.density(1 / x, df2 / 2, 2 / df2, log=True) - 2 * np.log(x)
    constant = choose(x == 1, np.inf, -np.inf)
    return choose(df1 == df2, constant, choose(df1 < df2, direct, reciprocal))


@quietly
def density(x: Reals, df1: Reals, df2: Reals, *, log: bool = False) -> Floats:
    height = log_binomial_term(df1 / 2, df2 / 2, *beta_point(x, df1, df2))
    height = height + np.log(np.divide(df1 * df2 / 2, df1 + df2)) - np.log(x)
    height = patch(height, df1 + df2 == np.inf, _log_limit_density, x, df1, df2)
    at_zero = choose(df1 == 2, 0.0, (2 - df1) * np.inf)
    height = choose(x < 0, -np.inf, choose(x == 0, at_zero, height))
    return only_if((df1 > 0) & (df2 > 0), from_log(height, log))


@quietly
def cdf(q: Reals, df1: Reals, df2: Reals, *, lower_tail: bool = True, log: bool = False) -> Floats:
    def limit(q: Floats, df1: Floats, df2: Floats) -> Floats:
        direct = gamma.cdf(q * df1 / 2, df1 / 2, lower_tail=lower_tail, log=log)
        reciprocal = gamma.cdf(df2 / 2 / q, df2 / 2, lower_tail=not lower_tail, log=log)
        step = (1 + np.sign(q - 1 if lower_tail else 1 - q)) / 2
        constant = np.log(step) if log else step
        return choose(df1 == df2, constant, choose(df1 < df2, direct, reciprocal))

    p = beta_ratio(*beta_point(q, df1, df2), df1 / 2, df2 / 2, lower_tail, log)
    p = patch(p, df1 + df2 == np.inf, limit, np.maximum(q, 0.0), df1, df2)
    return only_if((df1 > 0) & (df2 > 0), p)


@quietly
def quantile(
    p: Reals, df1: Reals, df2: Reals, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    def limit(p: Floats, df1: Floats, df2: Floats) -> Floats:
        direct = gamma.quantile(p, df1 / 2, 2 / df1, lower_tail=lower_tail, log=log)
        reciprocal = 1 / gamma.quantile(p, df2 / 2, 2 / df2, lower_tail=not lower_tail, log=log)
        return choose(df1 == df2, 1.0, choose(df1 < df2, direct, reciprocal))

    lower, upper = both_tails(p, lower_tail, log)
    x = inverse_beta_ratio(lower, upper, df1 / 2, df2 / 2)
    y = patch(1 - x, x > 0.9, inverse_beta_ratio, upper, lower, df2 / 2, df1 / 2)
    f = patch(
        x / y * df2 / df1,
        np.minimum(lower, upper) < 1e-100,
        lambda p, df1, df2: continuous_quantile(cdf, p, df1, df2, lower_tail=lower_tail, log=log),
        *(p, df1, df2),
    )
    f = patch(f, df1 + df2 == np.inf, limit, p, df1, df2)
    return only_if((df1 > 0) & (df2 > 0), with_ends(f, p, 0.0, np.inf, lower_tail, log))
