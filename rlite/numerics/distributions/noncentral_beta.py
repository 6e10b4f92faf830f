"""The noncentral beta distribution: a Poisson mixture over the first shape."""

from __future__ import annotations

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    only_if,
    quietly,
)
from rlite.numerics.distributions import beta
from rlite.numerics.distributions.poisson_mixture import log_mixture, mixture_tail
from rlite.numerics.distributions.search import continuous_quantile
from rlite.numerics.distributions.tails import from_log, with_ends


def _log_density(j: Floats, x: Floats, a: Floats, b: Floats) -> Floats:
    return beta.density(x, a + j, b, log=True)


def _log_tail(lower_tail: bool, j: Floats, q: Floats, a: Floats, b: Floats) -> Floats:
    return beta.cdf(q, a + j, b, lower_tail=lower_tail, log=True)


@quietly
def density(x: Reals, a: Reals, b: Reals, ncp: Reals, *, log: bool = False) -> Floats:
    return only_if((a > 0) & (b > 0), from_log(log_mixture(_log_density, ncp / 2, x, a, b), log))


@quietly
def cdf(
    q: Reals, a: Reals, b: Reals, ncp: Reals, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    return only_if(
        (a > 0) & (b > 0), mixture_tail(_log_tail, ncp / 2, q, a, b, lower_tail=lower_tail, log=log)
    )


@quietly
def quantile(
    p: Reals, a: Reals, b: Reals, ncp: Reals, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    x = continuous_quantile(cdf, p, a, b, ncp, lower_tail=lower_tail, log=log)
    return only_if((a > 0) & (b > 0) & (ncp >= 0), with_ends(x, p, 0.0, 1.0, lower_tail, log))
