"""The noncentral chi-squared distribution: a Poisson mixture over the degrees of freedom."""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    choose,
    only_if,
    quietly,
)
from rlite.numerics.distributions import chi_squared
from rlite.numerics.distributions.poisson_mixture import log_mixture, mixture_tail
from rlite.numerics.distributions.search import continuous_quantile
from rlite.numerics.distributions.tails import certain, from_log, with_ends


def _log_density(j: Floats, x: Floats, df: Floats) -> Floats:
    return chi_squared.density(x, df + 2 * j, log=True)


def _log_tail(lower_tail: bool, j: Floats, q: Floats, df: Floats) -> Floats:
    tail = chi_squared.cdf(q, df + 2 * j, lower_tail=lower_tail, log=True)
    return choose(df + j == 0, certain(q >= 0, lower_tail, True), tail)


@quietly
def density(x: Reals, df: Reals, ncp: Reals, *, log: bool = False) -> Floats:
    return only_if(df >= 0, from_log(log_mixture(_log_density, ncp / 2, x, df), log))


@quietly
def cdf(q: Reals, df: Reals, ncp: Reals, *, lower_tail: bool = True, log: bool = False) -> Floats:
    return only_if(df >= 0, mixture_tail(_log_tail, ncp / 2, q, df, lower_tail=lower_tail, log=log))


@quietly
def quantile(
    p: Reals, df: Reals, ncp: Reals, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    x = continuous_quantile(cdf, p, df, ncp, lower_tail=lower_tail, log=log)
    return only_if((df >= 0) & (ncp >= 0), with_ends(x, p, 0.0, np.inf, lower_tail, log))
