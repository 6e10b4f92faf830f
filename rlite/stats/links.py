"""Link functions, which tie the mean of a generalized linear model to its linear predictor.

Means and slopes stay a rounding error away from 0 and 1, where R keeps them, so that a row with
an extreme prediction still has a finite weight.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import special

from rlite.numerics.arrays import Floats

Curve: TypeAlias = Callable[[Floats], Floats]
Check: TypeAlias = Callable[[Floats], bool]

EPSILON = sys.float_info.epsilon
_LOGIT_LIMIT = 30


def anything(_: Floats) -> bool:
    return True


def all_positive(x: Floats) -> bool:
    return bool(x.min(initial=1) > 0 and x.max(initial=1) < math.inf)


class Link(NamedTuple):
    name: str
    # From the mean to the linear predictor, and back.
    predictor: Curve
    mean: Curve
    # The derivative of `mean`.
    slope: Curve
    allows: Check = anything


def _logistic(eta: Floats) -> Floats:
    odds: Floats = np.exp(eta)
    if not np.abs(eta).max(initial=0) <= _LOGIT_LIMIT:
        odds[eta < -_LOGIT_LIMIT], odds[eta > _LOGIT_LIMIT] = EPSILON, 1 / EPSILON
    return odds / (1 + odds)


def _logistic_slope(eta: Floats) -> Floats:
    odds = np.exp(eta)
    slope: Floats = odds / np.square(1 + odds)
    slope[np.abs(eta) > _LOGIT_LIMIT] = EPSILON
    return slope


def _floored(curve: Curve) -> Curve:
    return lambda eta: np.maximum(curve(eta), EPSILON)


def _inside_unit(curve: Curve) -> Curve:
    return lambda eta: np.clip(curve(eta), EPSILON, 1 - EPSILON)


def _all_nonzero(eta: Floats) -> bool:
    return bool(np.isfinite(eta).all() and eta.all())


LINKS: Mapping[str, Link] = {
    link.name: link
    for link in (
        Link("logit", lambda mu: np.log(mu / (1 - mu)), _logistic, _logistic_slope),
        Link(
            "probit",
            special.ndtri,
            _inside_unit(special.ndtr),
            _floored(lambda eta: np.exp(-eta * eta / 2) / math.sqrt(2 * math.pi)),
        ),
        Link(
            "cloglog",
            lambda mu: np.log(-np.log1p(-mu)),
            _inside_unit(lambda eta: -np.expm1(-np.exp(eta))),
            _floored(lambda eta: np.exp(eta - np.exp(eta))),
        ),
        Link(
            "cauchit",
            lambda mu: np.tan(math.pi * (mu - 0.5)),
            _inside_unit(lambda eta: np.arctan2(1, -eta) / math.pi),
            _floored(lambda eta: 1 / (math.pi * (1 + eta * eta))),
        ),
        Link("identity", np.positive, np.positive, np.ones_like),
        Link("log", np.log, _floored(np.exp), _floored(np.exp)),
        Link("sqrt", np.sqrt, np.square, lambda eta: 2 * eta, all_positive),
        Link(
            "1/mu^2",
            lambda mu: 1 / mu**2,
            lambda eta: 1 / np.sqrt(eta),
            lambda eta: -1 / (2 * eta**1.5),
            all_positive,
        ),
        Link("inverse", np.reciprocal, np.reciprocal, lambda eta: -1 / eta**2, _all_nonzero),
    )
}


def power_link(exponent: float) -> Link:
    """The mean to a power. Zero, or less, stands for the logarithm."""
    if exponent <= 0 or exponent == 1:
        return LINKS["identity" if exponent == 1 else "log"]
    return Link(
        f"mu^{round(exponent, 3):g}",
        lambda mu: mu**exponent,
        _floored(lambda eta: eta ** (1 / exponent)),
        _floored(lambda eta: eta ** (1 / exponent - 1) / exponent),
        all_positive,
    )
