"""Wald tests of coefficients and of restrictions on them, and the inflation of their variances."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.numerics.arrays import Floats, Mask
from rlite.numerics.distributions import normal, student

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def wald_table(estimates: Floats, errors: Floats, df: float) -> Floats:
    """Estimates, standard errors, their ratios and two-sided p-values, by z if `df` is Inf."""
    table = np.empty((4, len(estimates)))
    table[0], table[1], table[2] = estimates, errors, estimates / errors
    lower = -np.abs(table[2])
    table[3] = 2 * (normal.cdf(lower) if df == np.inf else student.cdf(lower, df))
    return table.T


def wald_statistic(departures: Floats, covariance: Floats) -> float:
    """The squared distance of estimates from their hypothetical values, in standard errors."""
    errors = np.sqrt(covariance.diagonal())
    if not len(errors):
        return 0.0
    if not np.isfinite(errors).all():
        return np.nan
    scaled, correlation = departures / errors, covariance / np.outer(errors, errors)
    if not errors.all() or np.linalg.matrix_rank(correlation) < len(errors):
        raise RError(
            "the covariance of the restrictions is singular",
            "One restriction follows from the others, or the fit is exact.",
        )
    return float(scaled @ np.linalg.solve(correlation, scaled))


def wald_that_zero(estimates: Floats, covariance: Floats, chosen: Mask) -> float:
    return wald_statistic(estimates[chosen], covariance[np.ix_(chosen, chosen)])


def variance_inflation(covariance: Floats, chosen: Mask) -> float:
    """The generalized factor of Fox and Monette (1992) for some of the slopes."""
    errors = np.sqrt(covariance.diagonal())
    correlation = covariance / np.outer(errors, errors)
    own, others = (np.linalg.slogdet(correlation[np.ix_(x, x)])[1] for x in (chosen, ~chosen))
    return float(np.exp(own + others - np.linalg.slogdet(correlation)[1]))


def parse_restriction(text: str, names: Sequence[str]) -> tuple[Floats, float]:
    """The weights and the constant of an equation such as `2*a - b = 1`. A lone side equals 0."""
    places = {re.sub(r"\s", "", name): at for at, name in enumerate(names)}
    known = "|".join(map(re.escape, sorted(places, key=len, reverse=True)))
    summand = re.compile(rf"(=?)([-+]?)(?:(?:({_NUMBER})\*?)??({known})|({_NUMBER}))(?=[-+=]|$)")
    equation, weights, side, position = re.sub(r"\s", "", text), np.zeros(len(names) + 1), 1, 0
    while found := summand.match(equation, position):
        equals, sign, multiple, name, constant = found.groups()
        if equals and (side < 0 or not position):
            break
        side = -1 if equals else side
        size = float(sign + (multiple or constant or "1"))
        weights[places[name] if name else -1] += side * size
        position = found.end()
    if position < len(equation) or not weights[:-1].any():
        word = re.split(r"[-+=*]", equation[position:].lstrip("-+=*0123456789."))[0]
        raise RError(
            f'The hypothesis "{text}" is not well formed: contains bad coefficient/variable names.',
            did_you_mean(word, names) or f"The coefficients are {', '.join(names[:20])}.",
        )
    return weights[:-1], float(0.0 - weights[-1])
