"""The multinomial distribution: how a fixed number of trials falls into classes."""

from __future__ import annotations

from scipy import special

from rlite.numerics.arrays import Floats


def log_density(counts: Floats, prob: Floats) -> float:
    """The log of the probability of one table of counts, for chances that sum to 1."""
    terms = special.xlogy(counts, prob) - special.gammaln(counts + 1)
    return float(special.gammaln(counts.sum() + 1) + terms.sum())
