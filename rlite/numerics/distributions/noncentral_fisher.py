"""The noncentral F distribution: a Poisson mixture over the numerator's degrees of freedom."""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    only_if,
    quietly,
)
from rlite.numerics.distributions import fisher
from rlite.numerics.distributions.poisson_mixture import log_mixture, mixture_tail
from rlite.numerics.distributions.search import continuous_quantile
from rlite.numerics.distributions.tails import from_log, with_ends


def _log_density(j: Floats, x: Floats, df1: Floats, df2: Floats) -> Floats:
    growth = 1 + 2 * j / df1
    return fisher.density(x / growth, df1 + 2 * j, df2, log=True) - np.log(growth)


def _log_tail(lower_tail: bool, j: Floats, q: Floats, df1: Floats, df2: Floats) -> Floats:
    return fisher.cdf(q / (1 + 2 * j / df1), df1 + 2 * j, df2, lower_tail=lower_tail, log=True)


@quietly
def density(x: Reals, df1: Reals, df2: Reals, ncp: Reals, *, log: bool = False) -> Floats:
    return only_if(df1 > 0, from_log(log_mixture(_log_density, ncp / 2, x, df1, df2), log))


@quietly
def cdf(
    q: Reals, df1: Reals, df2: Reals, ncp: Reals, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    return only_if(
        df1 > 0, mixture_tail(_log_tail, ncp / 2, q, df1, df2, lower_tail=lower_tail, log=log)
    )


@quietly
def quantile(
    p: Reals, df1: Reals, df2: Reals, ncp: Reals, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    x = continuous_quantile(cdf, p, df1, df2, ncp, lower_tail=lower_tail, log=log)
    valid = (df1 > 0) & (df2 > 0) & (ncp >= 0)
    return only_if(valid, with_ends(x, p, 0.0, np.inf, lower_tail, log))
