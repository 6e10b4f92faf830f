"""The uniform distribution on an interval."""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    choose,
    only_if,
    quietly,
)
from rlite.numerics.distributions.tails import both_tails, certain


@quietly
def density(x: Reals, low: Reals = 0.0, high: Reals = 1.0, *, log: bool = False) -> Floats:
    height = choose((x < low) | (x > high), 0.0, 1 / np.subtract(high, low))
    return only_if((low < high) & ~np.isnan(x), np.log(height) if log else height)


@quietly
def cdf(
    q: Reals, low: Reals = 0.0, high: Reals = 1.0, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    p = (q - low if lower_tail else high - q) / np.subtract(high, low)
    outside = (q <= low) | (q >= high)
    p = choose(outside, certain(q >= high, lower_tail, log), np.log(p) if log else p)
    return only_if((low <= high) & np.isfinite(high - low), p)


@quietly
def quantile(
    p: Reals, low: Reals = 0.0, high: Reals = 1.0, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    lower, _ = both_tails(p, lower_tail, log)
    return only_if(low <= high, low + lower * (high - low))
