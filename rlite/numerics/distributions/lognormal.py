"""The lognormal distribution, stated by the mean and the spread of its logarithm."""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    choose,
    only_if,
    quietly,
)
from rlite.numerics.distributions import normal
from rlite.numerics.distributions.tails import from_log


@quietly
def density(x: Reals, mean: Reals = 0.0, sd: Reals = 1.0, *, log: bool = False) -> Floats:
    height = normal.density(np.log(x), mean, sd, log=True) - np.log(x)
    return only_if(sd >= 0, from_log(choose(x <= 0, -np.inf, height), log))


@quietly
def cdf(
    q: Reals, mean: Reals = 0.0, sd: Reals = 1.0, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    return normal.cdf(np.log(np.maximum(q, 0.0)), mean, sd, lower_tail=lower_tail, log=log)


@quietly
def quantile(
    p: Reals, mean: Reals = 0.0, sd: Reals = 1.0, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    return np.exp(normal.quantile(p, mean, sd, lower_tail=lower_tail, log=log))
