"""Profile likelihood intervals for the coefficients of a generalized linear model.

One coefficient is held at a series of values while the others are fitted again. The signed root
of the rise in deviance is nearly linear in that value, so a spline through a few points finds
where it crosses the normal quantiles (Venables and Ripley, 2002, section 8.4).
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import normal, student
from rlite.stats.cubic_splines import cubic_spline
from rlite.stats.generalized_model import GeneralizedFit
from rlite.stats.scoring import Problem, Start

_STEPS_TO_CUTOFF, _MOST_STEPS = 5, 9
# A fall in the scaled deviance that is no more than the slack in the stopping rule.
_SLACK = 1e-3


class Profile(NamedTuple):
    """Increasing values of a coefficient, and the signed root of the scaled rise in deviance."""

    values: Floats
    roots: Floats

    def crossings(self, heights: Floats) -> Floats:
        """The values at which the root has these heights, or NaN if it never gets there."""
        grid = np.linspace(self.values[0], self.values[-1], 3 * len(self.values))
        curve = cubic_spline(self.values, self.roots)(grid)
        order = curve.argsort()
        return np.asarray(np.interp(heights, curve[order], grid[order], math.nan, math.nan))


def profile(fit: GeneralizedFit, at: int, alpha: float) -> Profile:
    """The profile of the kept column `at`, out to where a test of size `alpha` rejects."""
    kept, tail, df = fit.solution.kept.tolist(), 1 - alpha / 2, fit.dispersion_df
    if fit.family.nuisance_parameters and df == math.inf:
        df = fit.residual_df
    # Aliased columns count against the degrees of freedom here, as they do in R.
    df = max(df - fit.design.width + fit.rank, 1)
    cutoff = float(
        normal.quantile(tail, 0.0, 1.0) if df == math.inf else student.quantile(tail, df)
    )
    estimate = fit.solution.coefficients[at]
    stride = cutoff / _STEPS_TO_CUTOFF * fit.working.unscaled_errors[at] * np.sqrt(fit.dispersion)
    if not 0 < stride < math.inf:
        raise RError("there is no likelihood to profile", "The fit leaves no residual variation.")
    column = fit.design.restricted([kept.pop(at)]).to_matrix()[:, 0]
    others = fit.design.restricted(kept)
    offset = 0.0 if fit.problem.offset is None else fit.problem.offset
    points = [(estimate, 0.0)]
    for sign in (-1, 1):
        nearest = fit
        for step in range(1, _MOST_STEPS + 1):
            value = estimate + sign * step * stride
            held = Problem(others, fit.outcome, fit.family, offset + value * column)
            nearest = GeneralizedFit(held, fit.control, Start(nearest.predictor))
            root = _root_of_rise(nearest, fit)
            points.append((value, sign * root))
            if root >= cutoff:
                break
    return Profile(*np.array(sorted(points)).T)


def _root_of_rise(held: GeneralizedFit, free: GeneralizedFit) -> float:
    rise = (held.deviance - free.deviance) / free.dispersion
    if not rise > -_SLACK:
        raise RError("profiling has found a better solution, so original fit had not converged")
    return math.sqrt(max(rise, 0))
