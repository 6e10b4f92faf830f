"""Student's t distribution. Infinite degrees of freedom give the normal."""

from __future__ import annotations

import numpy as np
from scipy import special

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    choose,
    floats,
    only_if,
    patch,
    quietly,
)
from rlite.numerics.distributions import normal
from rlite.numerics.distributions.incomplete import beta_ratio
from rlite.numerics.distributions.saddle_point import LOG_TWO_PI, deviance, stirling_error
from rlite.numerics.distributions.search import continuous_quantile
from rlite.numerics.distributions.tails import (
    LOG_HALF,
    NEARLY_ONE,
    both_tails,
    complement,
    from_log,
    log_complement,
    with_ends,
)

# Beyond this the square of t is in danger of overflow, and the tail is a pure power.
_HUGE = 1e100


def _log_kernel(x: Reals, df: Reals) -> Floats:
    """log(1 + x^2 / df)."""
    return choose(
        np.abs(x) > _HUGE, 2 * np.log(np.abs(x)) - np.log(df), np.log1p(np.square(x) / df)
    )


@quietly
def density(x: Reals, df: Reals, *, log: bool = False) -> Floats:
    half, next_half = df / 2, (df + 1) / 2
    log_peak = stirling_error(next_half) - stirling_error(half) - deviance(half, next_half)
    height = from_log(log_peak - LOG_TWO_PI / 2 - next_half * _log_kernel(x, df), log)
    return only_if(df > 0, patch(height, df == np.inf, lambda x: normal.density(x, log=log), x))


def _log_power_tail(q: Floats, df: Floats) -> Floats:
    return floats(-df / 2 * _log_kernel(q, df) - special.betaln(df / 2, 0.5) - np.log(df))


@quietly
def _log_cdf(q: Reals, df: Reals) -> Floats:
    ratio = np.square(q) / df
    tail = LOG_HALF + beta_ratio(1 / (1 + ratio), 1 / (1 + 1 / ratio), df / 2, 0.5, True, True)
    tail = patch(tail, np.abs(q) > _HUGE, _log_power_tail, q, df)
    tail = patch(tail, df == np.inf, special.log_ndtr, -np.abs(q))
    return only_if(df > 0, choose(q > 0, log_complement(tail), tail))


def cdf(q: Reals, df: Reals, *, lower_tail: bool = True, log: bool = False) -> Floats:
    q = q if lower_tail else -q
    if log:
        return _log_cdf(q, df)
    p = floats(special.stdtr(df, q))
    p = patch(p, p > NEARLY_ONE, lambda q, df: complement(special.stdtr(df, -q)), q, df)
    return patch(p, q < -_HUGE, lambda q, df: np.exp(_log_cdf(q, df)), q, df)


def quantile(p: Reals, df: Reals, *, lower_tail: bool = True, log: bool = False) -> Floats:
    if isinstance(p, float) and isinstance(df, float) and df >= 1 and 1e-20 < p < 1 and not log:
        t = special.stdtrit(df, p)
        return floats(t if lower_tail else 0.0 - t)
    return _any_quantile(p, df, lower_tail, log)


@quietly
def _any_quantile(p: Reals, df: Reals, lower_tail: bool, log: bool) -> Floats:
    lower, upper = both_tails(p, lower_tail, log)
    smaller = np.minimum(lower, upper)
    t = np.copysign(special.stdtrit(df, smaller), lower - upper)
    t = patch(
        t,
        (smaller < 1e-100) | (np.abs(t) > 1e30),
        lambda p, df: continuous_quantile(cdf, p, df, lower_tail=lower_tail, log=log),
        p,
        df,
    )
    return with_ends(t, p, -np.inf, np.inf, lower_tail, log)
