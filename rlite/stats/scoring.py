"""Fisher scoring: a generalized linear model as a series of weighted least squares fits.

Each round (Nelder and Wedderburn, 1972) replaces the response by its linear approximation on the
scale of the link, weights each row by the inverse of that approximation's variance, and solves.
The start and the stopping rule are R's, since the last printed digits depend on both.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from rlite.errors import RError, warn
from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.numerics.least_squares import Solution
from rlite.stats.families import BINOMIAL, Family, Outcome, bernoulli_deviance
from rlite.stats.linear_model import LinearFit

# The temporaries for this many rows stay in the processor's cache.
_ROWS_AT_ONCE = 8192
_START_HINT = "The link gives means that the family does not allow. Try another, or give `start`."


class Control(NamedTuple):
    """Stop when the deviance changes by less than `epsilon` of itself."""

    epsilon: float = 1e-8
    max_rounds: int = 25
    # Told the deviance and the number of each round.
    trace: Callable[[float, int], None] | None = None


class Start(NamedTuple):
    """A first guess, in any of three forms. The earliest that is given counts."""

    predictor: Floats | None = None
    coefficients: Floats | None = None
    means: Floats | None = None


USUAL_CONTROL, NO_GUESS = Control(), Start()


class Position(NamedTuple):
    """A linear predictor, with the least squares problem whose solution improves it."""

    coefficients: Floats | None
    predictor: Floats
    deviance: float
    is_valid: bool
    working_response: Floats
    working_weights: Floats


class Path(NamedTuple):
    """How the iteration ended: the last step was `working`, from `previous` to `final`."""

    previous: Position
    final: Position
    working: LinearFit
    rounds: int
    converged: bool
    at_boundary: bool


class Problem:
    """The data of a generalized linear model."""

    def __init__(
        self, design: Design, outcome: Outcome, family: Family, offset: Floats | None = None
    ) -> None:
        self.design = design
        self.outcome = outcome
        self.family = family
        self.offset = offset
        y = outcome.y
        is_binary = family.variance is BINOMIAL and ((y == 0) | (y == 1)).all()
        self._row_deviance = bernoulli_deviance if is_binary else family.variance.deviance

    def with_design(self, design: Design) -> Problem:
        return Problem(design, self.outcome, self.family, self.offset)

    def deviances(self, means: Floats, rows: slice = slice(None)) -> Floats:
        """What each of some rows adds to the deviance, if these are their means."""
        y, weights, _ = self.outcome
        deviances = self._row_deviance(y[rows], means)
        return deviances if weights is None else deviances * weights[rows]

    def blocks(self) -> list[slice]:
        starts = range(0, self.design.height, _ROWS_AT_ONCE)
        return [slice(start, start + _ROWS_AT_ONCE) for start in starts]

    def at_coefficients(self, coefficients: Floats) -> Position:
        products = self.design.products(coefficients, np.zeros(len(coefficients)))
        return self._position(coefficients, self._with_offset(products))

    def at_solution(self, solution: Solution) -> Position:
        """As `at_coefficients`, without the cancellation that large, unshifted columns bring."""
        products = self.design.products(
            solution.padded(solution.shifted_coefficients), solution.shift
        )
        shifted = ((rows, product + solution.response_shift) for rows, product in products)
        return self._position(solution.padded(solution.coefficients), self._with_offset(shifted))

    def at_start(self, start: Start) -> Position:
        predictor, coefficients, means = start
        if predictor is not None:
            return self._position(coefficients, ((at, predictor[at]) for at in self.blocks()))
        if coefficients is not None:
            return self.at_coefficients(coefficients)
        means = self.family.start(self.outcome) if means is None else means
        link = self.family.link.predictor
        return self._position(None, ((at, link(means[at])) for at in self.blocks()))

    def _with_offset(
        self, blocks: Iterable[tuple[slice, Floats]]
    ) -> Iterable[tuple[slice, Floats]]:
        offset = self.offset
        return blocks if offset is None else ((at, block + offset[at]) for at, block in blocks)

    def _position(
        self, coefficients: Floats | None, blocks: Iterable[tuple[slice, Floats]]
    ) -> Position:
        """All the work that a round does by row, on each block while it is in cache."""
        link, variance, (y, prior, _) = self.family.link, self.family.variance, self.outcome
        predictor, response, weights = (np.empty(len(y)) for _ in range(3))
        deviance, is_valid = 0.0, True
        for rows, eta in blocks:
            mu, slope = link.mean(eta), link.slope(eta)
            is_valid = is_valid and link.allows(eta) and variance.allows(mu)
            deviance += float(self.deviances(mu, rows).sum())
            predictor[rows] = eta
            np.add(eta, (y[rows] - mu) / slope, out=response[rows])
            np.divide(slope * slope, variance.at(mu), out=weights[rows])
        if prior is not None:
            weights *= prior
        return Position(coefficients, predictor, deviance, is_valid, response, weights)


def score(problem: Problem, control: Control, start: Start) -> Path:
    """Iterate until the deviance settles."""
    if not problem.design.width:
        only = problem.at_coefficients(np.empty(0))
        nothing = LinearFit(problem.design, problem.outcome.y, problem.outcome.weights)
        return Path(only, only, nothing, 0, True, True)
    position = problem.at_start(start)
    if not position.is_valid or not np.isfinite(position.predictor).all():
        raise RError("cannot find valid starting values: please specify some", _START_HINT)
    rounds, at_boundary = 0, False
    while True:
        rounds += 1
        previous, working = position, _least_squares(problem, position)
        position = problem.at_solution(working.solution)
        if control.trace:
            control.trace(position.deviance, rounds)
        if not _is_usable(position):
            position, at_boundary = _backed_off(problem, previous, position, control), True
        change = abs(position.deviance - previous.deviance) / (abs(position.deviance) + 0.1)
        converged = change < control.epsilon
        if converged or rounds >= control.max_rounds:
            return Path(previous, position, working, rounds, converged, at_boundary)


def _least_squares(problem: Problem, at: Position) -> LinearFit:
    return LinearFit(problem.design, at.working_response, at.working_weights, problem.offset)


def _is_usable(position: Position) -> bool:
    return position.is_valid and math.isfinite(position.deviance)


def _backed_off(problem: Problem, safe: Position, position: Position, control: Control) -> Position:
    """Halve a step that went too far, until the means are ones that the family allows."""
    if safe.coefficients is None or position.coefficients is None:
        raise RError(
            "no valid set of coefficients has been found: please supply starting values",
            _START_HINT,
        )
    cause = ": out of bounds" if math.isfinite(position.deviance) else " due to divergence"
    warn(f"step size truncated{cause}")
    coefficients = position.coefficients
    for _ in range(control.max_rounds):
        coefficients = (coefficients + safe.coefficients) / 2
        if _is_usable(position := problem.at_coefficients(coefficients)):
            return position
    raise RError("inner loop 1; cannot correct step size", _START_HINT)
