"""The negative binomial distribution: failures before a given number of successes.

It is stated by its mean, from which both the chance of success and of failure follow to full
precision. An infinite size gives the Poisson.
"""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Condition,
    Reals,
    choose,
    floats,
    only_if,
    patch,
    quietly,
)
from rlite.numerics.distributions import poisson
from rlite.numerics.distributions.counts import last_count, on_counts, rough_quantile
from rlite.numerics.distributions.incomplete import beta_ratio
from rlite.numerics.distributions.saddle_point import log_binomial_term, log_poisson_term
from rlite.numerics.distributions.search import discrete_quantile
from rlite.numerics.distributions.tails import certain


@quietly
def mean_from_chance(size: Reals, prob: Reals) -> Floats:
    return only_if((prob > 0) & (prob <= 1), np.divide(size * (1 - prob), prob))


def _chances(size: Reals, mean: Reals) -> tuple[Floats, Floats]:
    return np.divide(size, floats(size + mean)), np.divide(mean, floats(size + mean))


def _is_valid(size: Reals, mean: Reals) -> Condition:
    return (size >= 0) & (mean >= 0) & (mean < np.inf)


@quietly
def density(x: Reals, size: Reals, mean: Reals, *, log: bool = False) -> Floats:
    failures = np.rint(x)
    mass = log_binomial_term(size, failures, *_chances(size, mean)) - np.log1p(failures / size)
    mass = patch(mass, size == np.inf, log_poisson_term, failures, mean)
    mass = choose(size == 0, np.log(floats(failures == 0)), mass)
    return only_if(_is_valid(size, mean), on_counts(x, mass, log))


@quietly
def cdf(
    q: Reals, size: Reals, mean: Reals, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    p = beta_ratio(*_chances(size, mean), size, last_count(q) + 1, lower_tail, log)
    p = patch(
        p,
        size == np.inf,
        lambda q, mean: poisson.cdf(q, mean, lower_tail=lower_tail, log=log),
        q,
        mean,
    )
    p = choose((q < 0) | (q == np.inf) | (size == 0), certain(q >= 0, lower_tail, log), p)
    return only_if(_is_valid(size, mean), p)


@quietly
def quantile(
    p: Reals, size: Reals, mean: Reals, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    mean = only_if(_is_valid(size, mean), choose(size == 0, 0.0, mean))
    guess = rough_quantile(p, mean, np.nan_to_num(mean + mean * mean / size), lower_tail, log)
    support = 0.0, choose(mean == 0, 0.0, np.inf)
    return discrete_quantile(
        cdf, p, size, mean, guess=guess, support=support, lower_tail=lower_tail, log=log
    )
