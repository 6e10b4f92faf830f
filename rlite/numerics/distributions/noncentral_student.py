"""The noncentral t distribution: (Z + ncp) / s, averaged over the divisor s."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy import special

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Condition,
    Reals,
    choose,
    floats,
    on_arrays,
    only_if,
    patch,
    quietly,
)
from rlite.numerics.distributions import normal, student
from rlite.numerics.distributions.bulk import (
    EDGE,
    bulk_cdf,
    bulk_quantile,
    is_moderate,
    mended,
    where_usable,
)
from rlite.numerics.distributions.studentizing import log_density_of_log
from rlite.numerics.distributions.tails import from_log, log_complement, with_ends

# Trapezoid nodes, dense at the peak and spreading out as sinh does to cover a slow tail.
_STEP = 0.04
_OFFSETS = np.sinh(_STEP * np.arange(-200, 151))
_LOG_WEIGHTS = np.log(_STEP * np.hypot(1, _OFFSETS))
_BLOCK = 512


def _log_average(
    log_term: Callable[[Floats, Floats], Floats], t: Floats, df: Floats, ncp: Floats
) -> Floats:
    """The log of the mean over s of `exp(log_term(t s - ncp, log s))`."""

    def block_average(t: Floats, df: Floats, ncp: Floats) -> Floats:
        norm = np.hypot(t, np.sqrt(df))
        pull = t / norm * ncp / 2
        # The density's integrand peaks at s = peak / norm, and the smaller tail's nearby.
        peak = np.sqrt(df + 1) * np.exp(np.arcsinh(pull / np.sqrt(df + 1)))
        width = 1 / np.hypot(peak, np.sqrt(df + 1))
        log_s = np.log(peak / norm) + width * _OFFSETS
        terms = log_term(t * np.exp(log_s) - ncp, log_s) + log_density_of_log(log_s, df)
        return floats(np.logaddexp.reduce(terms + _LOG_WEIGHTS, axis=1) + np.log(width[:, 0]))

    table = np.array([t, df, ncp])[..., np.newaxis]
    blocks = np.split(table, range(_BLOCK, t.size, _BLOCK), axis=1)
    return np.concatenate([block_average(*block) for block in blocks])


@on_arrays
def _log_density(x: Floats, df: Floats, ncp: Floats) -> Floats:
    return _log_average(lambda z, log_s: normal.density(z, log=True) + log_s, x, df, ncp)


@on_arrays
def _log_lower_tail(q: Floats, df: Floats, ncp: Floats) -> Floats:
    side = choose(q > ncp, -1.0, 1.0)
    tail = _log_average(lambda z, _: special.log_ndtr(z), side * q, df, side * ncp)
    return choose(side < 0, log_complement(tail), tail)


def _needs_integral(t: Reals, df: Reals, ncp: Reals) -> Condition:
    return np.isfinite(t) & np.isfinite(df + ncp) & (df > 0)


def _bulk_log_density(x: Floats, df: Floats, ncp: Floats) -> Floats:
    """The central density times a series in `pull`, whose even and odd parts may cancel."""
    pull = ncp * x / np.sqrt(2 * (df + x * x))
    even = floats(special.hyp1f1((df + 1) / 2, 0.5, pull * pull))
    odd = 2 * pull * special.poch((df + 1) / 2, 0.5) * special.hyp1f1(df / 2 + 1, 1.5, pull * pull)
    series = only_if(even + odd > 10 * EDGE * even, even + odd)
    return student.density(x, df, log=True) - ncp * ncp / 2 + np.log(series)


def _far_log_density(x: Floats, df: Floats, ncp: Floats) -> Floats:
    limit = normal.density(x, ncp, log=True)
    return patch(limit, _needs_integral(x, df, ncp), _log_density, x, df, ncp)


def _far_cdf(q: Floats, df: Floats, ncp: Floats, *, lower_tail: bool, log: bool) -> Floats:
    limit = normal.cdf(q, ncp, log=True)
    return from_log(patch(limit, _needs_integral(q, df, ncp), _log_lower_tail, q, df, ncp), log)


def _bulk_inverse(lower: Floats, df: Floats, ncp: Floats) -> Floats:
    return floats(special.nctdtrit(df, ncp, lower))


@quietly
def density(x: Reals, df: Reals, ncp: Reals, *, log: bool = False) -> Floats:
    usable = is_moderate(ncp * ncp, df) & (np.abs(x) < 1e100)
    height = where_usable(usable, _bulk_log_density, x, df, ncp)
    return only_if(df > 0, from_log(mended(height, _far_log_density, x, df, ncp), log))


@quietly
def cdf(q: Reals, df: Reals, ncp: Reals, *, lower_tail: bool = True, log: bool = False) -> Floats:
    if not lower_tail:
        q, ncp = -q, -ncp
    usable = is_moderate(ncp * ncp, df) & (np.abs(q) < 1e100)
    lower = where_usable(usable, special.nctdtr, df, ncp, q)
    p = bulk_cdf(lower, _far_cdf, q, df, ncp, edge=EDGE, lower_tail=True, log=log)
    return only_if(df > 0, p)


@quietly
def quantile(
    p: Reals, df: Reals, ncp: Reals, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    usable = is_moderate(ncp * ncp, df)
    x = bulk_quantile(_bulk_inverse, usable, cdf, p, df, ncp, lower_tail=lower_tail, log=log)
    return only_if(df > 0, with_ends(x, p, -np.inf, np.inf, lower_tail, log))
