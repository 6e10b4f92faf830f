"""Bootstrap confidence intervals (Davison and Hinkley, 1997, chapter 5)."""

from __future__ import annotations

import numpy as np
from scipy.special import ndtr, ndtri

from rlite.errors import RError
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.design import Design
from rlite.stats.linear_model import LinearFit


def normal_interval(original: float, replicates: Floats, tails: Floats) -> Floats:
    """Centred on the estimate less its bias."""
    bounds: Floats = 2 * original - replicates.mean() + ndtri(tails) * replicates.std(ddof=1)
    return bounds


def order_statistics(replicates: Floats, tails: Floats) -> tuple[Floats, Floats]:
    """The ranks of some quantiles and their values, interpolated on the normal scale."""
    count = len(replicates)
    scores = ndtri(np.arange(1, count + 1) / (count + 1))
    return (count + 1) * tails, np.asarray(np.interp(ndtri(tails), scores, np.sort(replicates)))


def adjusted_tails(original: float, replicates: Floats, samples: Indices, tails: Floats) -> Floats:
    """Efron's (1987) tails, corrected for bias and skewness. `samples` has the rows drawn."""
    bias = ndtri(np.mean(replicates < original))
    if not np.isfinite(bias):
        raise RError("estimated adjustment 'w' is infinite")
    influence = _empirical_influence(replicates, samples)
    acceleration = np.sum(influence**3) / (6 * np.sum(influence**2) ** 1.5)
    shifted = bias + ndtri(tails)
    adjusted: Floats = ndtr(bias + shifted / (1 - acceleration * shifted))
    return adjusted


def _empirical_influence(replicates: Floats, samples: Indices) -> Floats:
    """Each row's effect on the statistic, by regression on how often it was drawn."""
    count, rows = samples.shape
    shares = np.zeros((count, rows))
    np.add.at(shares, (np.arange(count)[:, None], samples), 1 / rows)
    fit = LinearFit(Design(count, [()]).extended(*shares.T[1:]), replicates)
    if fit.rank < rows:
        raise RError("estimated adjustment 'a' is NA", f"BCa needs more than {rows} replicates.")
    effects = np.append(0, fit.solution.coefficients[1:])
    centred: Floats = effects - effects.mean()
    return centred
