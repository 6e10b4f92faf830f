"""Robust regression by M-estimation: large residuals get less weight (Huber, 1981, chapter 7)."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.special import ndtr

from rlite.errors import RError, warn
from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.stats.influence import Cases
from rlite.stats.linear_model import LinearFit
from rlite.stats.quantiles import median

# From scaled residuals to psi(u) / u or, if the flag is set, to the derivative of psi.
Psi: TypeAlias = Callable[[Floats, bool], Floats]

# The median size of a standard normal variable and its inverse, rounded as is customary.
NORMAL_QUARTILE, _INVERSE_QUARTILE = 0.6745, 1.4826


def huber(u: Floats, derivative: bool, k: float) -> Floats:
    return (np.abs(u) <= k).astype(float) if derivative else k / np.maximum(np.abs(u), k)


def bisquare(u: Floats, derivative: bool, c: float) -> Floats:
    share: Floats = np.minimum((u / c) ** 2, 1)
    return (1 - share) * (1 - 5 * share) + 0.0 if derivative else (1 - share) ** 2


def hampel(u: Floats, derivative: bool, a: float, b: float, c: float) -> Floats:
    size = np.abs(u)
    if derivative:
        return np.select([size <= a, size <= b, size <= c], [1.0, 0.0, -a / (c - b)], 0.0)
    return a * np.clip((c - size) / (c - b), 0, 1) / np.maximum(size, a)


class Tuning(NamedTuple):
    psi: Psi
    # The cut-off of Huber's second proposal for the scale, or `None` for the median deviation.
    scale_cutoff: float | None
    max_rounds: int
    accuracy: float
    # Residuals to start from, if not those of least squares, and a scale to hold fixed.
    start: Floats | None = None
    scale: float | None = None


class RobustFit:
    """Least squares reweighted until the residuals settle. `weights` are inverse variances."""

    def __init__(
        self,
        design: Design,
        response: Floats,
        weights: Floats | None,
        offset: Floats | None,
        tuning: Tuning,
    ) -> None:
        self.tuning, self.response = tuning, response
        self.ordinary = self.working = LinearFit(design, response, weights, offset)
        if self.ordinary.rank < design.width:
            raise RError("'x' is singular: singular fits are not implemented in 'rlm'")
        self.prior_weights = np.ones(design.height) if weights is None else weights
        self.robustness_weights = np.ones(design.height)
        residuals = self.scaled_residuals if tuning.start is None else tuning.start
        self.scale = median(np.abs(residuals)) * _INVERSE_QUARTILE
        # How far each round moved the residuals, as a share of their size.
        self.changes: list[float] = []
        self.converged = False
        while not self.converged and len(self.changes) < tuning.max_rounds:
            self.converged, residuals = self._reweight(residuals), self.scaled_residuals
        if not self.converged:
            warn(f"'rlm' failed to converge in {tuning.max_rounds} steps", "Raise `maxit`.")

    @property
    def scaled_residuals(self) -> Floats:
        return self.working.residuals * np.sqrt(self.prior_weights)

    def _reweight(self, before: Floats) -> bool:
        self.scale = self.tuning.scale or self._next_scale(before)
        if not self.scale > 0:
            return True
        self.robustness_weights = self.tuning.psi(before / self.scale, False)
        weights = self.robustness_weights * self.prior_weights
        self.working = LinearFit(self.working.design, self.response, weights, self.working.offset)
        change = np.linalg.norm(self.scaled_residuals - before) / np.linalg.norm(before)
        self.changes.append(float(change))
        return bool(change <= self.tuning.accuracy)

    def _next_scale(self, residuals: Floats) -> float:
        k = self.tuning.scale_cutoff
        if k is None:
            return median(np.abs(residuals)) / NORMAL_QUARTILE
        inside, height = 2 * ndtr(k) - 1, math.exp(-k * k / 2) / math.sqrt(2 * math.pi)
        expected = inside + k * k * (1 - inside) - 2 * k * height
        clipped = np.minimum(residuals**2, (k * self.scale) ** 2)
        return float(np.sqrt(clipped.sum() / (self.ordinary.residual_df * expected)))

    @property
    def standard_deviation(self) -> float:
        """What stands for sigma in the standard errors, with Huber's small-sample correction."""
        residuals, ordinary = self.scaled_residuals, self.ordinary
        weights, slopes = (self.tuning.psi(residuals / self.scale, flag) for flag in (False, True))
        correction = 1 + ordinary.rank * slopes.var(ddof=1) / (len(slopes) * slopes.mean() ** 2)
        spread = np.linalg.norm(residuals * weights) / np.sqrt(ordinary.residual_df)
        return float(spread * correction / slopes.mean())

    def cases(self) -> Cases:
        fit, residuals = self.working, self.scaled_residuals
        return Cases(
            fit.design, fit.solution, None, fit.leverage, residuals, residuals, self.scale**2
        )
