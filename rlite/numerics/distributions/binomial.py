"""The binomial distribution: successes in a fixed number of trials."""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Condition,
    Reals,
    choose,
    only_if,
    patch,
    quietly,
)
from rlite.numerics.distributions.counts import is_count, last_count, on_counts, rough_quantile
from rlite.numerics.distributions.incomplete import beta_ratio
from rlite.numerics.distributions.saddle_point import log_binomial_term
from rlite.numerics.distributions.search import discrete_quantile
from rlite.numerics.distributions.tails import certain


def _is_valid(size: Reals, prob: Reals) -> Condition:
    return is_count(size) & (prob >= 0) & (prob <= 1)


@quietly
def density(x: Reals, size: Reals, prob: Reals, *, log: bool = False) -> Floats:
    successes = np.rint(x)
    mass = log_binomial_term(successes, np.rint(size) - successes, prob, 1 - prob)
    mass = on_counts(x, mass, log)
    if not log:
        # A plain power is exact for a fair coin, which the exponential of a logarithm is not.
        mass = patch(mass, x == size, np.power, prob, size)
        mass = patch(mass, (x == 0) & (1 - (1 - prob) == prob), np.power, 1 - prob, size)
    return only_if(_is_valid(size, prob), mass)


@quietly
def cdf(
    q: Reals, size: Reals, prob: Reals, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    successes = last_count(q)
    failures = np.rint(size) - successes
    p = beta_ratio(prob, 1 - prob, successes + 1, failures, not lower_tail, log)
    p = choose((q < 0) | (failures <= 0), certain(q >= 0, lower_tail, log), p)
    return only_if(_is_valid(size, prob), p)


@quietly
def quantile(
    p: Reals, size: Reals, prob: Reals, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    size = np.rint(size)
    mean = only_if(_is_valid(size, prob), size * prob)
    guess = rough_quantile(p, mean, mean * (1 - prob), lower_tail, log)
    support = 0.0, size
    return discrete_quantile(
        cdf, p, size, prob, guess=guess, support=support, lower_tail=lower_tail, log=log
    )
