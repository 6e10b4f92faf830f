"""The four ways to state a probability: either tail, as itself or as its logarithm."""

from __future__ import annotations

import math

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Condition,
    Reals,
    choose,
    floats,
    only_if,
)

LOG_HALF = math.log(0.5)
# Below this, a probability loses digits to underflow on the way through a special function.
LOG_TINY = -600.0
# Above this, the last bit of a probability can show in the digits of `1 - p`.
NEARLY_ONE = 1 - 1e-5


def log_complement(log_p: Reals) -> Floats:
    """log(1 - p) from log(p), accurate at both ends (Mächler, 2012)."""
    return choose(log_p > LOG_HALF, np.log(-np.expm1(log_p)), np.log1p(-np.exp(log_p)))


def complement(small: Reals) -> Floats:
    """1 - `small`, with the last bit that R's t and beta give it, which `1 - pf(...)` lays bare."""
    return floats(0.5 - small + 0.5)


def from_log(log_p: Reals, log: bool) -> Floats:
    return floats(log_p if log else np.exp(log_p))


def from_log_upper(log_upper: Reals, lower_tail: bool, log: bool) -> Floats:
    """The probability asked for, from the logarithm of the upper tail."""
    if not lower_tail:
        return from_log(log_upper, log)
    return log_complement(log_upper) if log else floats(-np.expm1(log_upper))


def certain(below: Condition, lower_tail: bool, log: bool) -> Floats:
    """The probability asked for, when all the mass is known to be below the point, or above."""
    sure, never = (0.0, -np.inf) if log else (1.0, 0.0)
    return choose(below, sure, never) if lower_tail else choose(below, never, sure)


def is_probability(p: Reals, log: bool) -> Condition:
    return p <= 0 if log else (p >= 0) & (p <= 1)


def both_tails(p: Reals, lower_tail: bool, log: bool) -> tuple[Floats, Floats]:
    """The lower and the upper tail, each as accurate as `p` allows; NaN if it is no probability."""
    p = only_if(is_probability(p, log), p)
    given, other = (np.exp(p), -np.expm1(p)) if log else (p, 1 - p)
    return (given, other) if lower_tail else (other, given)


def log_upper_tail(p: Reals, lower_tail: bool, log: bool) -> Floats:
    """The logarithm of the upper tail; NaN if `p` is no probability."""
    p = only_if(is_probability(p, log), p)
    if lower_tail:
        return log_complement(p) if log else np.log1p(-p)
    return p if log else np.log(p)


def with_ends(
    x: Reals, p: Reals, lowest: Reals, highest: Reals, lower_tail: bool, log: bool
) -> Floats:
    """The quantiles `x`, with the ends of the support where `p` is 0 or 1."""
    at_zero, at_one = (lowest, highest) if lower_tail else (highest, lowest)
    x = choose(p == (-np.inf if log else 0), at_zero, x)
    return only_if(is_probability(p, log), choose(p == (0 if log else 1), at_one, x))


def is_far(p: Reals, log: bool) -> Condition:
    """Whether `p` is the logarithm of a probability too small to work with directly."""
    return log and (p < LOG_TINY) & (p > -np.inf)
