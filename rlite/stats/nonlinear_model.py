"""Nonlinear least squares by Gauss-Newton steps (Bates and Watts, 1988, chapter 2)."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.numerics import compact_qr
from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.numerics.least_squares import solve
from rlite.numerics.roots import find_root
from rlite.numerics.triangles import triangle_of
from rlite.stats.linear_model import Estimates, ratio

_RELATIVE_STEP = 2.0**-26
# Finite differences keep half the digits, so columns that agree to this are the same.
_ALIASED = 1e-7
_START_HINT = "Try starting values nearer to the answer, or a model with fewer parameters."


class Curve(NamedTuple):
    """A response, and its mean as a function of the parameters."""

    mean: Callable[[Floats], Floats]
    response: Floats
    weights: Floats | None

    def sum_of_squares(self, fitted: Floats) -> float:
        squares = (self.response - fitted) ** 2
        return float(squares.sum() if self.weights is None else squares @ self.weights)

    def slopes(self, parameters: Floats, fitted: Floats) -> list[Floats]:
        """The derivative of the mean by each parameter, from forward differences."""
        steps = np.where(parameters == 0, 1, np.abs(parameters)) * _RELATIVE_STEP
        moved = (self.mean(parameters + shift) for shift in np.diag(steps))
        slopes = [(ahead - fitted) / step for ahead, step in zip(moved, steps, strict=True)]
        if not np.isfinite(slopes).all():
            raise RError(
                "Missing value or an infinity produced when evaluating the model", _START_HINT
            )
        return slopes

    def tangent(self, slopes: list[Floats], fitted: Floats) -> Estimates:
        """The linear fit of the residuals on the slopes."""
        design = Design(len(fitted), []).extended(*slopes)
        triangle = triangle_of(design, self.response - fitted, self.weights)
        return Estimates(solve(triangle, _ALIASED), has_intercept=False)


class Stopping(NamedTuple):
    max_rounds: int
    tolerance: float
    least_step: float
    # Added to the residual standard error in the test, so that an exact fit can pass it.
    scale_offset: float


class NonlinearFit:
    """Stops when the residuals are nearly orthogonal to the slopes. Or `failure` says why not."""

    def __init__(
        self,
        curve: Curve,
        start: Floats,
        stopping: Stopping,
        trace: Callable[[NonlinearFit], None] | None = None,
    ) -> None:
        self.curve, self.stopping = curve, stopping
        self.parameters, self.fitted = start, curve.mean(start)
        self.rounds, self.failure, self._share = 0, "", 1.0
        while not self.failure:
            slopes = curve.slopes(self.parameters, self.fitted)
            self.tangent = curve.tangent(slopes, self.fitted)
            if self.tangent.rank < len(start):
                where = "" if self.rounds else " matrix at initial parameter estimates"
                raise RError(f"singular gradient{where}", _START_HINT)
            self._increment = self._gauss_newton_step(slopes)
            if trace:
                trace(self)
            if self.rounds >= stopping.max_rounds:
                self.failure = f"number of iterations exceeded maximum of {stopping.max_rounds}"
            elif self.relative_offset <= stopping.tolerance:
                break
            else:
                self._step()

    @property
    def deviance(self) -> float:
        return self.curve.sum_of_squares(self.fitted)

    @property
    def weighted_residuals(self) -> Floats:
        _, response, weights = self.curve
        return (response - self.fitted) * (1.0 if weights is None else np.sqrt(weights))

    @property
    def sigma(self) -> float:
        return math.sqrt(ratio(self.deviance, self.tangent.residual_df))

    @property
    def relative_offset(self) -> float:
        """The size of the residuals along the slopes, over their size across them."""
        tangent = self.tangent
        floor = tangent.residual_df * self.stopping.scale_offset**2
        along = tangent.explained_sum_of_squares
        return along and math.sqrt(ratio(along, floor + tangent.residual_sum_of_squares))

    def _gauss_newton_step(self, slopes: list[Floats]) -> Floats:
        """The tangent's coefficients, with R's last bits if the problem is small.

        Differences magnify those bits into the digits of the tolerance that a fit prints.
        """
        if not compact_qr.is_small(len(self.fitted), len(slopes)):
            return self.tangent.solution.coefficients
        roots = 1.0 if self.curve.weights is None else np.sqrt(self.curve.weights)
        qr = compact_qr.decompose((roots * np.array(slopes)).T, 0.0)
        effects = compact_qr.apply_q(qr, self.weighted_residuals[:, None], transpose=True)
        return compact_qr.back_solve(qr, effects.ravel())

    def _step(self) -> None:
        """Take as much of the step as lowers the sum of squares, starting from twice the last."""
        before, least = self.deviance, self.stopping.least_step
        while self._share >= least:
            parameters = self.parameters + self._share * self._increment
            fitted = self.curve.mean(parameters)
            if self.curve.sum_of_squares(fitted) <= before:
                self.parameters, self.fitted, self.rounds = parameters, fitted, self.rounds + 1
                self._share = min(2 * self._share, 1)
                return
            self._share /= 2
        self.failure = f"step factor {self._share:g} reduced below 'minFactor' of {least:g}"


def profile_bound(fit: NonlinearFit, at: int, critical: float) -> float:
    """Where the signed root of one parameter's profile is `critical`, or NaN if it never is."""
    others = np.delete(fit.parameters, at)
    reach = critical * fit.sigma * fit.tangent.unscaled_errors[at]

    def excess(distance: float) -> float:
        nonlocal others
        value = fit.parameters[at] + distance * reach
        held = fit.curve._replace(mean=lambda rest: fit.curve.mean(np.insert(rest, at, value)))
        if len(others):
            others = NonlinearFit(held, others, fit.stopping).parameters
        rise = max(held.sum_of_squares(held.mean(others)) - fit.deviance, 0)
        return math.sqrt(rise) / fit.sigma - abs(critical)

    try:
        for far in np.arange(1, 41) / 4:
            if excess(far) > 0:
                return float(fit.parameters[at] + reach * find_root(excess, far - 0.25, far, 1e-9))
    except RError:
        pass  # So far out, the other parameters can no longer be estimated.
    return math.nan
