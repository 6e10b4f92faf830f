"""Choosing a power of the response that suits a linear model (Box and Cox, 1964)."""

from __future__ import annotations

import numpy as np
from scipy.special import boxcox

from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.stats.linear_model import LinearFit


def profile_likelihood(design: Design, y: Floats, weights: Floats | None, powers: Floats) -> Floats:
    """The log-likelihood at each power of a positive response, less a constant.

    Dividing by the geometric mean first makes the Jacobian of every power 1.
    """
    used = y if weights is None else y[weights > 0]
    scaled = y / np.exp(np.log(used).mean())
    fits = (LinearFit(design, boxcox(scaled, power), weights) for power in powers)
    return -len(used) / 2 * np.log([fit.residual_sum_of_squares for fit in fits])
