"""Bootstrap confidence intervals (Davison and Hinkley, 1997, chapter 5)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from rlite.errors import RError
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.design import Design
from rlite.stats.linear_model import LinearFit


class Resampling(NamedTuple):
    """The rows drawn for each replicate, and the rows of each stratum."""

    samples: Indices
    strata: Sequence[Indices]


def normal_interval(original: float, replicates: Floats, tails: Floats) -> Floats:
    """Centred on the estimate less its bias."""
    bounds: Floats = 2 * original - replicates.mean() + ndtri(tails) * replicates.std(ddof=1)
    return bounds


def order_statistics(replicates: Floats, tails: Floats) -> tuple[Floats, Floats]:
    """The ranks of some quantiles and their values, interpolated on the normal scale."""
    count = len(replicates)
    scores = ndtri(np.arange(1, count + 1) / (count + 1))
    return (count + 1) * tails, np.asarray(np.interp(ndtri(tails), scores, np.sort(replicates)))


def adjusted_tails(original: float, replicates: Floats, drawn: Resampling, tails: Floats) -> Floats:
    """Efron's (1987) tails, corrected for bias and skewness."""
    bias = ndtri(np.mean(replicates < original))
    if not np.isfinite(bias):
        raise RError("estimated adjustment 'w' is infinite")
    influence = _empirical_influence(replicates, drawn)
    acceleration = np.sum(influence**3) / (6 * np.sum(influence**2) ** 1.5)
    shifted = bias + ndtri(tails)
    adjusted: Floats = ndtr(bias + shifted / (1 - acceleration * shifted))
    return adjusted


def _empirical_influence(replicates: Floats, drawn: Resampling) -> Floats:
    """Each row's effect on the statistic, by regression on how often it was drawn."""
    count, rows = drawn.samples.shape
    shares, effects = np.zeros((count, rows)), np.zeros(rows)
    np.add.at(shares, (np.arange(count)[:, None], drawn.samples), 1)
    for members in drawn.strata:
        shares[:, members] /= len(members)
    # The shares in a stratum add up to 1, so its first row is left out.
    free = np.concatenate([members[1:] for members in drawn.strata])
    fit = LinearFit(Design(count, [()]).extended(*shares.T[free]), replicates)
    if fit.rank <= len(free):
        raise RError("estimated adjustment 'a' is NA", f"BCa needs more than {rows} replicates.")
    effects[free] = fit.solution.coefficients[1:]
    for members in drawn.strata:
        effects[members] -= effects[members].mean()
    return effects
