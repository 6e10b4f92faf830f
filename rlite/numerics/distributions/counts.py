"""What the distributions of counts share. A value within 1e-7 of a whole number counts as one."""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Condition,
    Reals,
    choose,
    floats,
    quietly,
)
from rlite.numerics.distributions import normal
from rlite.numerics.distributions.tails import from_log

_FUZZ = 1e-7


@quietly
def is_fractional(x: Reals) -> Condition:
    gap: Floats = abs(x - np.rint(x))
    return (gap > _FUZZ) & (gap > _FUZZ * np.abs(x))


def is_count(x: Reals) -> Condition:
    gap: Floats = abs(x - np.rint(x))
    return ((gap <= _FUZZ) | (gap <= _FUZZ * x)) & (x >= 0)


def last_count(q: Reals) -> Floats:
    """The greatest whole number that does not exceed `q`."""
    return floats(np.floor(q + _FUZZ))


def on_counts(x: Reals, log_mass: Floats, log: bool) -> Floats:
    """The mass where `x` is a count, and none elsewhere."""
    return from_log(choose(is_count(x) | (x != x), log_mass, -np.inf), log)


def rough_quantile(p: Reals, mean: Reals, variance: Reals, lower_tail: bool, log: bool) -> Floats:
    """Where a search should start: the quantile of the normal with these moments."""
    z = normal.quantile(p, lower_tail=lower_tail, log=log)
    return floats(mean + np.sqrt(variance) * choose(abs(z) < np.inf, z, 0.0))
