"""The chi-squared distribution: a gamma with shape df / 2 and scale 2."""

from __future__ import annotations

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
)
from rlite.numerics.distributions import gamma


def density(x: Reals, df: Reals, *, log: bool = False) -> Floats:
    return gamma.density(x, df / 2, 2.0, log=log)


def cdf(q: Reals, df: Reals, *, lower_tail: bool = True, log: bool = False) -> Floats:
    return gamma.cdf(q, df / 2, 2.0, lower_tail=lower_tail, log=log)


def quantile(p: Reals, df: Reals, *, lower_tail: bool = True, log: bool = False) -> Floats:
    return gamma.quantile(p, df / 2, 2.0, lower_tail=lower_tail, log=log)
