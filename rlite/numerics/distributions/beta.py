"""The beta distribution. Shapes of 0 or infinity give its limits, with mass at 0, 1/2 or 1."""

from __future__ import annotations

import numpy as np
from scipy import special

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Condition,
    Reals,
    choose,
    floats,
    only_if,
    patch,
    quietly,
)
from rlite.numerics.distributions.incomplete import beta_ratio, inverse_beta_ratio
from rlite.numerics.distributions.saddle_point import log_binomial_term
from rlite.numerics.distributions.search import continuous_quantile
from rlite.numerics.distributions.tails import both_tails, certain, from_log, is_far, with_ends


def _is_limit(a: Reals, b: Reals) -> Condition:
    return (a == 0) | (b == 0) | (a + b == np.inf)


def _atom(a: Reals, b: Reals) -> Floats:
    """Where a limit has its mass. NaN if both shapes are 0, which splits it between 0 and 1."""
    return choose((a == np.inf) & (b == np.inf), 0.5, 1 / (1 + np.divide(b, a)))


def _log_limit_density(x: Floats, a: Floats, b: Floats) -> Floats:
    at_mass = np.where(a + b == 0, (x == 0) | (x == 1), x == _atom(a, b))
    return choose(at_mass, np.inf, -np.inf)


def _log_peaked_density(x: Floats, a: Floats, b: Floats) -> Floats:
    return np.log(a + b - 1) + log_binomial_term(a - 1, b - 1, x, 1 - x)


@quietly
def density(x: Reals, a: Reals, b: Reals, *, log: bool = False) -> Floats:
    height = floats(special.xlogy(a - 1, x) + special.xlog1py(b - 1, -x) - special.betaln(a, b))
    height = patch(height, (a > 2) & (b > 2), _log_peaked_density, x, a, b)
    height = patch(height, _is_limit(a, b), _log_limit_density, x, a, b)
    height = choose((x < 0) | (x > 1), -np.inf, height)
    return only_if((a >= 0) & (b >= 0), from_log(height, log))


@quietly
def cdf(q: Reals, a: Reals, b: Reals, *, lower_tail: bool = True, log: bool = False) -> Floats:
    def limit(q: Floats, a: Floats, b: Floats) -> Floats:
        half = np.log(0.5) if log else 0.5
        return choose(a + b == 0, half, certain(q >= _atom(a, b), lower_tail, log))

    p = patch(beta_ratio(q, 1 - q, a, b, lower_tail, log), _is_limit(a, b), limit, q, a, b)
    p = patch(p, (q < 0) | (q >= 1), lambda q: certain(q > 0, lower_tail, log), q)
    return only_if((a >= 0) & (b >= 0), p)


@quietly
def quantile(p: Reals, a: Reals, b: Reals, *, lower_tail: bool = True, log: bool = False) -> Floats:
    lower, upper = both_tails(p, lower_tail, log)
    x = inverse_beta_ratio(lower, upper, a, b)
    x = patch(
        x,
        is_far(p, log) | (np.minimum(lower, upper) < 1e-100) | (x < 1e-300),
        lambda p, a, b: continuous_quantile(cdf, p, a, b, lower_tail=lower_tail, log=log),
        *(p, a, b),
    )
    limit = choose(a + b == 0, (1 + np.sign(lower - upper)) / 2, _atom(a, b))
    x = choose(_is_limit(a, b), limit, choose(x == np.nextafter(0, 1), 0.0, x))
    return only_if((a >= 0) & (b >= 0), with_ends(x, p, 0.0, 1.0, lower_tail, log))
