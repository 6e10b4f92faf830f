"""The geometric distribution: failures before the first success."""

from __future__ import annotations

import numpy as np
from scipy import special

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Condition,
    Reals,
    choose,
    floats,
    only_if,
    quietly,
)
from rlite.numerics.distributions.counts import last_count, on_counts
from rlite.numerics.distributions.tails import from_log_upper, log_upper_tail


def _is_valid(prob: Reals) -> Condition:
    return (prob > 0) & (prob <= 1)


@quietly
def density(x: Reals, prob: Reals, *, log: bool = False) -> Floats:
    log_run = floats(special.xlog1py(np.rint(x), -prob))
    mass = on_counts(x, log_run, log)
    return only_if(_is_valid(prob), mass + np.log(prob) if log else mass * prob)


@quietly
def cdf(q: Reals, prob: Reals, *, lower_tail: bool = True, log: bool = False) -> Floats:
    log_upper = special.xlog1py(choose(q < 0, 0, last_count(q) + 1), -prob)
    return only_if(_is_valid(prob), from_log_upper(floats(log_upper), lower_tail, log))


@quietly
def quantile(p: Reals, prob: Reals, *, lower_tail: bool = True, log: bool = False) -> Floats:
    log_upper = log_upper_tail(p, lower_tail, log)
    trials = choose(prob == 1, 0.0, log_upper / np.log1p(-prob))
    # The allowance keeps a probability that is exactly on a step from passing to the next.
    failures = np.maximum(np.ceil(trials - 1 - 1e-12), 0) + 0.0
    return only_if(_is_valid(prob) & ~np.isnan(log_upper), failures)
