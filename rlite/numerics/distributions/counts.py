"""What the distributions of counts share. A value within 1e-7 of a whole number counts as one."""

from __future__ import annotations

import numpy as np

from rlite.numerics.arrays import Floats, Mask
from rlite.numerics.distributions import normal
from rlite.numerics.distributions.tails import Reals, floats, from_log, quietly

_FUZZ = 1e-7


@quietly
def is_fractional(x: Reals) -> Mask:
    return np.asarray(np.abs(x - np.rint(x)) > _FUZZ * np.maximum(1, np.abs(x)))


def is_count(x: Reals) -> Mask:
    return np.asarray(np.isfinite(x) & (x >= 0) & ~is_fractional(x))


def last_count(q: Reals) -> Floats:
    """The greatest whole number that does not exceed `q`."""
    return floats(np.floor(q + _FUZZ))


def on_counts(x: Reals, log_mass: Floats, log: bool) -> Floats:
    """The mass where `x` is a count, and none elsewhere."""
    return from_log(np.where(is_count(x) | np.isnan(x), log_mass, -np.inf), log)


def rough_quantile(p: Reals, mean: Reals, variance: Reals, lower_tail: bool, log: bool) -> Floats:
    """Where a search should start: the quantile of the normal with these moments."""
    z = np.nan_to_num(normal.quantile(p, lower_tail=lower_tail, log=log), posinf=0, neginf=0)
    return floats(mean + np.sqrt(variance) * z)
