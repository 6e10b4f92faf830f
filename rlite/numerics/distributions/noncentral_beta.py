"""The noncentral beta distribution: a Poisson mixture over the first shape."""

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
from rlite.numerics.distributions import beta
from rlite.numerics.distributions.bulk import (
    LOWER_EDGE_OF_MIXTURE,
    bulk_cdf,
    bulk_quantile,
    is_moderate,
    mended,
    where_usable,
)
from rlite.numerics.distributions.fisher import beta_point
from rlite.numerics.distributions.poisson_mixture import log_mixture, mixture_tail
from rlite.numerics.distributions.tails import from_log, with_ends


def _log_density(j: Floats, x: Floats, a: Floats, b: Floats) -> Floats:
    return beta.density(x, a + j, b, log=True)


def _log_tail(lower_tail: bool, j: Floats, q: Floats, a: Floats, b: Floats) -> Floats:
    return beta.cdf(q, a + j, b, lower_tail=lower_tail, log=True)


def log_tilt(x: Floats, a: Floats, b: Floats, ncp: Floats) -> Floats:
    """The log of the density over the central one, for moderate parameters."""
    return np.log(floats(special.hyp1f1(a + b, a, ncp * x / 2))) - ncp / 2


def _far_log_density(x: Floats, a: Floats, b: Floats, ncp: Floats) -> Floats:
    return log_mixture(_log_density, ncp / 2, x, a, b)


def _bulk_lower_tail(q: Floats, a: Floats, b: Floats, ncp: Floats) -> Floats:
    return floats(special.ncfdtr(2 * a, 2 * b, ncp, q / (1 - q) * b / a))


def _far_cdf(
    q: Floats, a: Floats, b: Floats, ncp: Floats, *, lower_tail: bool, log: bool
) -> Floats:
    return mixture_tail(_log_tail, ncp / 2, q, a, b, lower_tail=lower_tail, log=log)


def _bulk_inverse(lower: Floats, a: Floats, b: Floats, ncp: Floats) -> Floats:
    return beta_point(floats(special.ncfdtri(2 * a, 2 * b, ncp, lower)), a, b)[0]


@quietly
def density(x: Reals, a: Reals, b: Reals, ncp: Reals, *, log: bool = False) -> Floats:
    usable = is_moderate(ncp, 2 * a, 2 * b) & (x > 0) & (x < 1)
    height = beta.density(x, a, b, log=True) + where_usable(usable, log_tilt, x, a, b, ncp)
    return only_if((a > 0) & (b > 0), from_log(mended(height, _far_log_density, x, a, b, ncp), log))


@quietly
def cdf(
    q: Reals, a: Reals, b: Reals, ncp: Reals, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    usable = is_moderate(ncp, 2 * a, 2 * b) & (q > 0) & (q < 1)
    lower = where_usable(usable, _bulk_lower_tail, q, a, b, ncp)
    p = bulk_cdf(
        lower, _far_cdf, q, a, b, ncp, edge=LOWER_EDGE_OF_MIXTURE, lower_tail=lower_tail, log=log
    )
    return only_if((a > 0) & (b > 0), p)


@quietly
def quantile(
    p: Reals, a: Reals, b: Reals, ncp: Reals, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    usable = is_moderate(ncp, 2 * a, 2 * b)
    x = bulk_quantile(_bulk_inverse, usable, cdf, p, a, b, ncp, lower_tail=lower_tail, log=log)
    return only_if((a > 0) & (b > 0) & (ncp >= 0), with_ends(x, p, 0.0, 1.0, lower_tail, log))
