"""The families of generalized linear models (McCullagh and Nelder, 1989, table 2.1)."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, xlogy

from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import binomial, gamma, poisson
from rlite.stats.links import LINKS, Check, Curve, Link, all_positive, anything


class Outcome(NamedTuple):
    """A response with its prior weights. A binomial one is a proportion, perhaps of `trials`."""

    y: Floats
    weights: Floats | None = None
    trials: Floats | None = None

    @property
    def prior_weights(self) -> Floats:
        return np.ones(len(self.y)) if self.weights is None else self.weights


class Variance(NamedTuple):
    """How the variance depends on the mean, and the deviance of one row that follows from it."""

    name: str
    at: Curve
    deviance: Callable[[Floats, Floats], Floats]
    allows: Check
    # The least and the greatest response.
    support: tuple[float, float] = (0, math.inf)


class Family(NamedTuple):
    name: str
    link: Link
    variance: Variance
    # The means from which the iteration starts.
    start: Callable[[Outcome], Floats]
    # From the outcome, the means and the deviance. A quasi family has no likelihood.
    log_likelihood: Callable[[Outcome, Floats, float], float] | None = None
    # `None` if it is estimated from the residuals.
    dispersion: float | None = None
    # How many parameters there are besides the coefficients.
    nuisance_parameters: int = 0


def _binomial_deviance(y: Floats, mu: Floats) -> Floats:
    deviance: Floats = 2 * (xlogy(y, y / mu) + xlogy(1 - y, (1 - y) / (1 - mu)))
    return deviance


def bernoulli_deviance(y: Floats, mu: Floats) -> Floats:
    """The binomial deviance where each `y` is 0 or 1, which takes one logarithm and not two."""
    return -2 * np.log(np.abs(1 - y - mu))


def _gamma_deviance(y: Floats, mu: Floats) -> Floats:
    return 2 * ((y - mu) / mu - np.log(np.where(y == 0, 1, y / mu)))


def _all_probabilities(mu: Floats) -> bool:
    return bool(mu.min(initial=0.5) > 0 and mu.max(initial=0.5) < 1)


CONSTANT = Variance(
    "constant", np.ones_like, lambda y, mu: (y - mu) ** 2, anything, (-math.inf, math.inf)
)
BINOMIAL = Variance(
    "mu(1-mu)", lambda mu: mu * (1 - mu), _binomial_deviance, _all_probabilities, (0, 1)
)
LINEAR = Variance("mu", np.positive, lambda y, mu: 2 * (xlogy(y, y / mu) - (y - mu)), all_positive)
SQUARE = Variance("mu^2", np.square, _gamma_deviance, all_positive)
CUBE = Variance("mu^3", lambda mu: mu**3, lambda y, mu: (y - mu) ** 2 / (y * mu**2), anything)
VARIANCES = {one.name: one for one in (BINOMIAL, LINEAR, SQUARE, CUBE, CONSTANT)}


def _binomial_likelihood(outcome: Outcome, mu: Floats, deviance: float) -> float:
    y, weights, trials = outcome
    if weights is None and not (y * (1 - y)).any():
        return -deviance / 2
    weights = outcome.prior_weights
    sizes = trials if trials is not None and (trials > 1).any() else weights
    terms = binomial.density(np.rint(sizes * y), np.rint(sizes), mu, log=True)
    return float(np.where(sizes > 0, weights / sizes, 0) @ terms)


def _poisson_likelihood(outcome: Outcome, mu: Floats, _: float) -> float:
    return float(outcome.prior_weights @ poisson.density(outcome.y, mu, log=True))


def _gamma_likelihood(outcome: Outcome, mu: Floats, deviance: float) -> float:
    weights = outcome.prior_weights
    dispersion = deviance / weights.sum()
    return float(weights @ gamma.density(outcome.y, 1 / dispersion, mu * dispersion, log=True))


def gaussian_likelihood(outcome: Outcome, _: Floats, deviance: float) -> float:
    weights = outcome.prior_weights[outcome.prior_weights > 0]
    n = len(weights)
    return float(np.log(weights).sum() - n * (np.log(2 * math.pi * deviance / n) + 1)) / 2


def _inverse_gaussian_likelihood(outcome: Outcome, _: Floats, deviance: float) -> float:
    weights = outcome.prior_weights
    n = weights.sum()
    return (
        -float(n * (np.log(2 * math.pi * deviance / n) + 1) + 3 * weights @ np.log(outcome.y)) / 2
    )


def _as_observed(outcome: Outcome) -> Floats:
    return outcome.y


def _shrunk_proportions(outcome: Outcome) -> Floats:
    y, weights, trials = outcome
    sizes = weights if trials is None else trials
    return (y + 0.5) / 2 if sizes is None else (sizes * y + 0.5) / (sizes + 1)


def _lifted_counts(outcome: Outcome) -> Floats:
    return outcome.y + 0.1


FAMILIES: Mapping[str, Family] = {
    family.name: family
    for family in (
        Family("binomial", LINKS["logit"], BINOMIAL, _shrunk_proportions, _binomial_likelihood, 1),
        Family("poisson", LINKS["log"], LINEAR, _lifted_counts, _poisson_likelihood, 1),
        Family("gaussian", LINKS["identity"], CONSTANT, _as_observed, gaussian_likelihood, None, 1),
        Family("Gamma", LINKS["inverse"], SQUARE, _as_observed, _gamma_likelihood, None, 1),
        Family(
            "inverse.gaussian",
            LINKS["1/mu^2"],
            CUBE,
            _as_observed,
            _inverse_gaussian_likelihood,
            None,
            1,
        ),
        Family("quasibinomial", LINKS["logit"], BINOMIAL, _shrunk_proportions, None, None, 1),
        Family("quasipoisson", LINKS["log"], LINEAR, _lifted_counts, None, None, 1),
    )
}


def quasi(link: Link, variance: Variance) -> Family:
    """The family that assumes no more than a link and a variance (Wedderburn, 1974)."""

    def start(outcome: Outcome) -> Floats:
        y = outcome.y
        if variance is BINOMIAL:
            return y.clip(0.001, 0.999)
        return y if variance is CONSTANT else np.where(y == 0, 0.1, y)

    return Family("quasi", link, variance, start, nuisance_parameters=1)


def negative_binomial(theta: float, link: Link) -> Family:
    """Counts whose variance is `mu + mu^2 / theta`, for a known `theta`."""

    def deviance(y: Floats, mu: Floats) -> Floats:
        half: Floats = xlogy(y, y / mu) - (y + theta) * np.log((y + theta) / (mu + theta))
        return 2 * half

    def log_likelihood(outcome: Outcome, mu: Floats, _: float) -> float:
        y = outcome.y
        ways = gammaln(theta + y) - gammaln(theta) - gammaln(y + 1)
        terms = ways + theta * np.log(theta) + xlogy(y, mu) - (theta + y) * np.log(theta + mu)
        return float(outcome.prior_weights @ terms)

    return Family(
        f"Negative Binomial({round(theta, 4):.15g})",
        link,
        Variance("mu+mu^2/theta", lambda mu: mu + mu**2 / theta, deviance, all_positive),
        lambda outcome: outcome.y + (outcome.y == 0) / 6,
        log_likelihood,
    )
