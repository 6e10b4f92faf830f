"""The Cauchy distribution."""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    choose,
    only_if,
    quietly,
)
from rlite.numerics.distributions.tails import both_tails


@quietly
def density(x: Reals, location: Reals = 0.0, scale: Reals = 1.0, *, log: bool = False) -> Floats:
    spread = np.pi * scale * (1 + np.divide(x - location, scale) ** 2)
    return only_if(scale > 0, -np.log(spread) if log else 1 / spread)


@quietly
def cdf(
    q: Reals,
    location: Reals = 0.0,
    scale: Reals = 1.0,
    *,
    lower_tail: bool = True,
    log: bool = False,
) -> Floats:
    z = np.divide(q - location if lower_tail else location - q, scale)
    p = np.arctan2(1, -z) / np.pi
    if log:
        p = choose(z > 0, np.log1p(-np.arctan2(1, z) / np.pi), np.log(p))
    return only_if(scale > 0, p)


@quietly
def quantile(
    p: Reals,
    location: Reals = 0.0,
    scale: Reals = 1.0,
    *,
    lower_tail: bool = True,
    log: bool = False,
) -> Floats:
    lower, upper = both_tails(p, lower_tail, log)
    smaller = np.minimum(lower, upper)
    distance = choose(smaller > 0.25, np.tan(np.pi * (0.5 - smaller)), 1 / np.tan(np.pi * smaller))
    distance = choose(smaller == 0.25, 1.0, distance)
    return only_if(scale >= 0, location + scale * np.copysign(distance, lower - upper))
