"""The hypergeometric distribution: white balls among those drawn from an urn."""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    choose,
    floats,
    on_arrays,
    only_if,
    patch,
    quietly,
)
from rlite.numerics.distributions.counts import is_count, last_count, on_counts, rough_quantile
from rlite.numerics.distributions.saddle_point import log_binomial_term
from rlite.numerics.distributions.search import discrete_quantile
from rlite.numerics.distributions.tails import certain, from_log, log_complement


def _urn(white: Reals, black: Reals, drawn: Reals) -> tuple[Floats, Floats, Floats]:
    """The three counts, rounded; NaN if they describe no urn."""
    valid = (white >= 0) & (black >= 0) & np.isfinite(white + black) & (drawn >= 0)
    white, black, drawn = np.rint(white), np.rint(black), np.rint(drawn)
    return floats(white), floats(black), only_if(valid & (drawn <= white + black), drawn)


def _log_mass(x: Floats, white: Floats, black: Floats, drawn: Floats) -> Floats:
    total = white + black
    p, q = drawn / np.maximum(total, 1), (total - drawn) / np.maximum(total, 1)
    return (
        log_binomial_term(x, white - x, p, q)
        + log_binomial_term(drawn - x, black - drawn + x, p, q)
        - log_binomial_term(drawn, total - drawn, p, q)
    )


@quietly
def density(x: Reals, white: Reals, black: Reals, drawn: Reals, *, log: bool = False) -> Floats:
    valid = is_count(white) & is_count(black) & is_count(drawn) & (drawn <= white + black)
    mass = _log_mass(floats(np.rint(x)), *_urn(white, black, drawn))
    return only_if(valid, on_counts(x, mass, log))


@on_arrays
def _log_lower_tail(x: Floats, white: Floats, black: Floats, drawn: Floats) -> Floats:
    """Sum the terms from x downwards, for x below the mean, until they no longer matter."""
    total, term = np.ones(x.shape), np.ones(x.shape)
    active, summed = np.arange(x.size), 0
    while active.size:
        width = min(max(16, summed), 4096)
        m, n, k = (column[active, np.newaxis] for column in (white, black, drawn))
        count = x[active, np.newaxis] - np.arange(summed, summed + width)
        ratios = count * (n - k + count) / ((m - count + 1) * (k - count + 1))
        terms = term[active, np.newaxis] * np.cumprod(ratios, axis=1)
        total[active] += terms.sum(axis=1)
        term[active] = terms[:, -1]
        active, summed = active[term[active] > 1e-18 * total[active]], summed + width
    return _log_mass(x, white, black, drawn) + np.log(total)


@quietly
def cdf(
    q: Reals,
    white: Reals,
    black: Reals,
    drawn: Reals,
    *,
    lower_tail: bool = True,
    log: bool = False,
) -> Floats:
    x = last_count(q)
    white, black, drawn = _urn(white, black, drawn)
    # Many white balls is few black ones, so only a lower tail is ever summed.
    swap = x * (white + black) > drawn * white
    inside = (x >= np.maximum(0, drawn - black)) & (x < np.minimum(white, drawn))
    few, others = choose(swap, black, white), choose(swap, white, black)
    tail = patch(
        np.nan, inside, _log_lower_tail, choose(swap, drawn - x - 1, x), few, others, drawn
    )
    p = from_log(choose(swap == lower_tail, log_complement(tail), tail), log)
    p = choose(inside, p, certain(x >= np.minimum(white, drawn), lower_tail, log))
    return only_if(~np.isnan(x + drawn), p)


@quietly
def quantile(
    p: Reals,
    white: Reals,
    black: Reals,
    drawn: Reals,
    *,
    lower_tail: bool = True,
    log: bool = False,
) -> Floats:
    white, black, drawn = _urn(white, black, drawn)
    total = np.maximum(white + black, 1)
    mean = drawn * white / total
    guess = rough_quantile(p, mean, mean * black / total * (1 - drawn / total), lower_tail, log)
    support = np.maximum(0, drawn - black), np.minimum(white, drawn)
    return discrete_quantile(
        cdf, p, white, black, drawn, guess=guess, support=support, lower_tail=lower_tail, log=log
    )
