"""The noncentral F distribution: a Poisson mixture over the numerator's degrees of freedom."""

from __future__ import annotations

import numpy as np
from scipy import special

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    floats,
    only_if,
    quietly,
)
from rlite.numerics.distributions import fisher
from rlite.numerics.distributions.bulk import (
    EDGE,
    LOWER_EDGE_OF_MIXTURE,
    bulk_cdf,
    bulk_quantile,
    is_moderate,
    mended,
    where_usable,
)
from rlite.numerics.distributions.noncentral_beta import log_tilt
from rlite.numerics.distributions.poisson_mixture import log_mixture, mixture_tail
from rlite.numerics.distributions.tails import from_log, with_ends


def _log_density(j: Floats, x: Floats, df1: Floats, df2: Floats) -> Floats:
    growth = 1 + 2 * j / df1
    return fisher.density(x / growth, df1 + 2 * j, df2, log=True) - np.log(growth)


def _log_tail(lower_tail: bool, j: Floats, q: Floats, df1: Floats, df2: Floats) -> Floats:
    return fisher.cdf(q / (1 + 2 * j / df1), df1 + 2 * j, df2, lower_tail=lower_tail, log=True)


def _far_log_density(x: Floats, df1: Floats, df2: Floats, ncp: Floats) -> Floats:
    return log_mixture(_log_density, ncp / 2, x, df1, df2)


def _far_cdf(
    q: Floats, df1: Floats, df2: Floats, ncp: Floats, *, lower_tail: bool, log: bool
) -> Floats:
    return mixture_tail(_log_tail, ncp / 2, q, df1, df2, lower_tail=lower_tail, log=log)


def _bulk_inverse(lower: Floats, df1: Floats, df2: Floats, ncp: Floats) -> Floats:
    """scipy seeks the beta variable, which has few digits to give when it is close to 1."""
    f = floats(special.ncfdtri(df1, df2, ncp, lower))
    return only_if(fisher.beta_point(f, df1, df2)[1] > EDGE, f)


@quietly
def density(x: Reals, df1: Reals, df2: Reals, ncp: Reals, *, log: bool = False) -> Floats:
    usable = is_moderate(ncp, df1, df2) & (x > 0)
    tilt = where_usable(usable, log_tilt, fisher.beta_point(x, df1, df2)[0], df1 / 2, df2 / 2, ncp)
    height = fisher.density(x, df1, df2, log=True) + tilt
    return only_if(df1 > 0, from_log(mended(height, _far_log_density, x, df1, df2, ncp), log))


@quietly
def cdf(
    q: Reals, df1: Reals, df2: Reals, ncp: Reals, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    usable = is_moderate(ncp, df1, df2) & (q > 0) & (q < 1e100)
    lower = where_usable(usable, special.ncfdtr, df1, df2, ncp, q)
    p = bulk_cdf(
        lower,
        _far_cdf,
        q,
        df1,
        df2,
        ncp,
        edge=LOWER_EDGE_OF_MIXTURE,
        lower_tail=lower_tail,
        log=log,
    )
    return only_if(df1 > 0, p)


@quietly
def quantile(
    p: Reals, df1: Reals, df2: Reals, ncp: Reals, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    usable = is_moderate(ncp, df1, df2)
    x = bulk_quantile(_bulk_inverse, usable, cdf, p, df1, df2, ncp, lower_tail=lower_tail, log=log)
    valid = (df1 > 0) & (df2 > 0) & (ncp >= 0)
    return only_if(valid, with_ends(x, p, 0.0, np.inf, lower_tail, log))
