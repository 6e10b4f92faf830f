"""The noncentral chi-squared distribution: a Poisson mixture over the degrees of freedom."""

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
from rlite.numerics.distributions import chi_squared
from rlite.numerics.distributions.bulk import (
    LOWER_EDGE_OF_MIXTURE,
    bulk_cdf,
    bulk_quantile,
    is_moderate,
    mended,
    where_usable,
)
from rlite.numerics.distributions.poisson_mixture import log_mixture, mixture_tail
from rlite.numerics.distributions.tails import certain, from_log, with_ends


def _log_density(j: Floats, x: Floats, df: Floats) -> Floats:
    return chi_squared.density(x, df + 2 * j, log=True)


def _log_tail(lower_tail: bool, j: Floats, q: Floats, df: Floats) -> Floats:
    tail = chi_squared.cdf(q, df + 2 * j, lower_tail=lower_tail, log=True)
    return choose(df + j == 0, certain(q >= 0, lower_tail, True), tail)


def _bulk_log_density(x: Floats, df: Floats, ncp: Floats) -> Floats:
    growth = floats(special.hyp0f1(df / 2, ncp * x / 4))
    return chi_squared.density(x, df, log=True) - ncp / 2 + np.log(growth)


def _far_log_density(x: Floats, df: Floats, ncp: Floats) -> Floats:
    return log_mixture(_log_density, ncp / 2, x, df)


def _far_cdf(q: Floats, df: Floats, ncp: Floats, *, lower_tail: bool, log: bool) -> Floats:
    return mixture_tail(_log_tail, ncp / 2, q, df, lower_tail=lower_tail, log=log)


@quietly
def density(x: Reals, df: Reals, ncp: Reals, *, log: bool = False) -> Floats:
    # Beyond these limits, scipy's hypergeometric function can turn to a rough expansion.
    usable = is_moderate(ncp, df) & (df <= 100) & (x > 0) & (ncp * x < 4e5)
    height = where_usable(usable, _bulk_log_density, x, df, ncp)
    return only_if(df >= 0, from_log(mended(height, _far_log_density, x, df, ncp), log))


@quietly
def cdf(q: Reals, df: Reals, ncp: Reals, *, lower_tail: bool = True, log: bool = False) -> Floats:
    usable = is_moderate(ncp, df) & (q > 0) & (q < 1e6)
    lower = where_usable(usable, special.chndtr, q, df, ncp)
    p = bulk_cdf(
        lower, _far_cdf, q, df, ncp, edge=LOWER_EDGE_OF_MIXTURE, lower_tail=lower_tail, log=log
    )
    return only_if(df >= 0, p)


@quietly
def quantile(
    p: Reals, df: Reals, ncp: Reals, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    usable = is_moderate(ncp, df)
    x = bulk_quantile(special.chndtrix, usable, cdf, p, df, ncp, lower_tail=lower_tail, log=log)
    return only_if((df >= 0) & (ncp >= 0), with_ends(x, p, 0.0, np.inf, lower_tail, log))
