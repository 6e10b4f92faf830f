"""The Poisson distribution."""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    choose,
    only_if,
    quietly,
)
from rlite.numerics.distributions.counts import last_count, on_counts, rough_quantile
from rlite.numerics.distributions.incomplete import gamma_ratio
from rlite.numerics.distributions.saddle_point import log_poisson_term
from rlite.numerics.distributions.search import discrete_quantile
from rlite.numerics.distributions.tails import certain


@quietly
def density(x: Reals, mean: Reals, *, log: bool = False) -> Floats:
    return only_if(mean >= 0, on_counts(x, log_poisson_term(np.rint(x), mean), log))


@quietly
def cdf(q: Reals, mean: Reals, *, lower_tail: bool = True, log: bool = False) -> Floats:
    p = gamma_ratio(mean, last_count(q) + 1, not lower_tail, log)
    p = choose((q < 0) | (q == np.inf), certain(q >= 0, lower_tail, log), p)
    return only_if(mean >= 0, p)


@quietly
def quantile(p: Reals, mean: Reals, *, lower_tail: bool = True, log: bool = False) -> Floats:
    guess = rough_quantile(p, only_if(mean < np.inf, mean), mean, lower_tail, log)
    support = 0.0, choose(mean == 0, 0.0, np.inf)
    return discrete_quantile(
        cdf, p, mean, guess=guess, support=support, lower_tail=lower_tail, log=log
    )
