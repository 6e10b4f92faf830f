"""The gamma distribution. A shape of 0 puts all the mass at 0."""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    choose,
    floats,
    only_if,
    patch,
    quietly,
)
from rlite.numerics.distributions.incomplete import gamma_ratio, inverse_gamma_ratio
from rlite.numerics.distributions.saddle_point import log_poisson_term
from rlite.numerics.distributions.search import continuous_quantile
from rlite.numerics.distributions.tails import both_tails, certain, from_log, is_far, with_ends


@quietly
def density(x: Reals, shape: Reals, scale: Reals = 1.0, *, log: bool = False) -> Floats:
    small = shape < 1
    height = log_poisson_term(choose(small, shape, shape - 1), floats(x) / scale)
    height = height + choose(small, np.log(shape) - np.log(x), -np.log(scale))
    height = choose(x < 0, -np.inf, choose(small & (x == 0), np.inf, height))
    return only_if((shape >= 0) & (scale > 0), from_log(height, log))


@quietly
def cdf(
    q: Reals, shape: Reals, scale: Reals = 1.0, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    x = floats(q) / scale
    settled = (x <= 0) | (x == np.inf) | ((shape == 0) & (x > 0))
    p = gamma_ratio(x, shape, lower_tail, log)
    p = patch(p, settled, lambda x: certain(x > 0, lower_tail, log), x)
    return only_if((shape >= 0) & (scale > 0), p)


@quietly
def quantile(
    p: Reals, shape: Reals, scale: Reals = 1.0, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    x = patch(
        inverse_gamma_ratio(*both_tails(p, lower_tail, log), shape),
        is_far(p, log),
        lambda p, shape: continuous_quantile(cdf, p, shape, lower_tail=lower_tail, log=log),
        p,
        shape,
    )
    x = choose((shape == 0) | (shape == np.inf), shape, x)
    return with_ends(only_if(scale >= 0, x * scale), p, 0.0, np.inf, lower_tail, log)
