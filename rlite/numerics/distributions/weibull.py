"""The Weibull distribution: a power of an exponential variable."""

from __future__ import annotations

import numpy as np
from scipy import special

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    choose,
    floats,
    only_if,
    quietly,
)
from rlite.numerics.distributions.tails import from_log, from_log_upper, log_upper_tail, with_ends


@quietly
def density(x: Reals, shape: Reals, scale: Reals = 1.0, *, log: bool = False) -> Floats:
    z = floats(x) / scale
    height = special.xlogy(shape - 1, z) - z**shape + np.log(shape) - np.log(scale)
    height = choose((x < 0) | (x == np.inf), -np.inf, height)
    return only_if((shape > 0) & (scale > 0), from_log(height, log))


@quietly
def cdf(
    q: Reals, shape: Reals, scale: Reals = 1.0, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    log_upper = -((np.maximum(q, 0.0) / scale) ** shape)
    return only_if((shape > 0) & (scale > 0), from_log_upper(log_upper, lower_tail, log))


@quietly
def quantile(
    p: Reals, shape: Reals, scale: Reals = 1.0, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    x = scale * (-log_upper_tail(p, lower_tail, log)) ** (1 / floats(shape))
    return only_if((shape > 0) & (scale > 0), with_ends(x, p, 0.0, np.inf, lower_tail, log))
