"""The normal distribution."""

from __future__ import annotations

import math

import numpy as np
from scipy import special

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import (
    Reals,
    choose,
    floats,
    only_if,
    quietly,
)

_LOG_ROOT_TWO_PI = 0.9189385332046727418
_PEAK = 1 / math.sqrt(2 * math.pi)


def _is_positive_number(x: Reals) -> bool:
    return isinstance(x, float) and 0 < x < math.inf


@quietly
def density(x: Reals, mean: Reals = 0.0, sd: Reals = 1.0, *, log: bool = False) -> Floats:
    z = (floats(x) - mean) / sd
    half_square = 0.5 * z * z
    height = (
        -(_LOG_ROOT_TWO_PI + half_square + np.log(sd)) if log else _PEAK * np.exp(-half_square) / sd
    )
    if _is_positive_number(sd):
        return floats(height)
    nothing = -np.inf if log else 0.0
    height = choose(sd == 0, choose(x == mean, np.inf, nothing), height)
    return only_if(sd >= 0, choose(sd == np.inf, nothing, height))


@quietly
def cdf(
    q: Reals, mean: Reals = 0.0, sd: Reals = 1.0, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    distance = floats(q) - mean
    z = distance / sd
    if not _is_positive_number(sd):
        z = choose((sd == 0) & (distance == 0), np.inf, z)
        z = only_if(sd >= 0, choose(np.isinf(distance), distance, z))
    z = z if lower_tail else -z
    return floats(special.log_ndtr(z) if log else special.ndtr(z))


@quietly
def quantile(
    p: Reals, mean: Reals = 0.0, sd: Reals = 1.0, *, lower_tail: bool = True, log: bool = False
) -> Floats:
    z = special.ndtri_exp(p) if log else special.ndtri(p)
    z = z if lower_tail else -z
    x = mean + sd * z
    if _is_positive_number(sd) and isinstance(mean, float) and math.isfinite(mean):
        return floats(x)
    return choose(np.isinf(z), z, only_if(sd >= 0, x))
