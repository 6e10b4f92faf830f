"""Negative binomial regression, in which the shape `theta` is estimated too (Lawless, 1987)."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from scipy.special import digamma, polygamma

from rlite.errors import warn
from rlite.numerics.arrays import Floats
from rlite.stats.families import Outcome, negative_binomial
from rlite.stats.generalized_model import GeneralizedFit
from rlite.stats.scoring import Problem, Start

# Newton's error is about the square of its last step, so this leaves half the digits of a double.
_SMALL_STEP = 2.0**-13
_NO_OVERDISPERSION = (
    "The counts may vary no more than Poisson counts do, so that theta is infinite."
)


class Shape(NamedTuple):
    theta: float
    standard_error: float
    converged: bool


def estimate_shape(outcome: Outcome, mu: Floats, max_rounds: int) -> Shape:
    """Newton's method for the likeliest `theta` at given means, from a moment estimate."""
    y, weights = outcome.y, outcome.prior_weights
    theta = weights.sum() / (weights @ (y / mu - 1) ** 2)
    for _ in range(max_rounds):
        total = theta + mu
        score = digamma(theta + y) - digamma(theta) - np.log1p(mu / theta) + (mu - y) / total
        curvature = polygamma(1, theta) - polygamma(1, theta + y) - 1 / theta
        information = weights @ (curvature + 2 / total - (y + theta) / total**2)
        step = weights @ score / information
        theta = abs(theta + step)
        if converged := bool(abs(step) <= _SMALL_STEP):
            break
    return Shape(float(theta), float(1 / np.sqrt(information)), converged)


def fit_with_shape(start: GeneralizedFit) -> tuple[GeneralizedFit, Shape]:
    """From a Poisson fit, estimate `theta` and the coefficients by turns."""
    fit, control = start, start.control
    shape = estimate_shape(fit.outcome, fit.fitted, control.max_rounds)
    scale, before = math.sqrt(2 * max(fit.residual_df, 1)), math.inf
    for _ in range(control.max_rounds):
        theta, means = shape.theta, fit.fitted
        fit = _at_shape(fit, theta)
        shape = estimate_shape(fit.outcome, means, control.max_rounds)
        if not shape.converged:
            warn("iteration limit reached", _NO_OVERDISPERSION)
            return fit, shape
        if abs(fit.log_likelihood - before) / scale + abs(shape.theta - theta) <= control.epsilon:
            return fit, shape
        before = fit.log_likelihood
    warn("alternation limit reached", _NO_OVERDISPERSION)
    return fit, shape


def _at_shape(fit: GeneralizedFit, theta: float) -> GeneralizedFit:
    family = negative_binomial(theta, fit.family.link)._replace(dispersion=1, nuisance_parameters=1)
    problem = Problem(fit.design, fit.outcome, family, fit.problem.offset)
    return GeneralizedFit(problem, fit.control, Start(fit.predictor))
