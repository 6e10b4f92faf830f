"""The exponential distribution."""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    choose,
    only_if,
    quietly,
)
from rlite.numerics.distributions.tails import from_log_upper, log_upper_tail


@quietly
def density(x: Reals, rate: Reals = 1.0, *, log: bool = False) -> Floats:
    exponent = choose(x < 0, -np.inf, -x * rate)
    height = exponent + np.log(rate) if log else np.exp(exponent) * rate
    return only_if((rate >= 0) & (rate < np.inf), height)


@quietly
def cdf(q: Reals, rate: Reals = 1.0, *, lower_tail: bool = True, log: bool = False) -> Floats:
    log_upper = choose(q <= 0, -0.0, -q * rate)
    return only_if(rate >= 0, from_log_upper(log_upper, lower_tail, log))


@quietly
def quantile(p: Reals, rate: Reals = 1.0, *, lower_tail: bool = True, log: bool = False) -> Floats:
    log_upper = log_upper_tail(p, lower_tail, log)
    return only_if(rate >= 0, choose(log_upper == 0, 0.0, -log_upper / rate))
