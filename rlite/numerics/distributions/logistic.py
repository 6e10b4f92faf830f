"""The logistic distribution."""

from __future__ import annotations

import numpy as np
from scipy import special

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    only_if,
    quietly,
)
from rlite.numerics.distributions.tails import log_complement, with_ends


@quietly
def density(x: Reals, location: Reals = 0.0, scale: Reals = 1.0, *, log: bool = False) -> Floats:
    distance = np.abs(x - location) / scale
    odds = np.exp(-distance)
    denominator = scale * (1 + odds) ** 2
    return only_if(scale > 0, -distance - np.log(denominator) if log else odds / denominator)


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
    return only_if(scale > 0, special.log_expit(z) if log else special.expit(z))


@quietly
def quantile(
    p: Reals,
    location: Reals = 0.0,
    scale: Reals = 1.0,
    *,
    lower_tail: bool = True,
    log: bool = False,
) -> Floats:
    log_odds = p - log_complement(p) if log else special.logit(p)
    x = only_if(scale >= 0, location + scale * (log_odds if lower_tail else -log_odds))
    return with_ends(x, p, -np.inf, np.inf, lower_tail, log)
