"""The checks of a linear fit, in an order that gives one finding for one cause.

Tested alone, each assumption fails for the others' faults: a curve looks like dependence, and
an outlier like a curve. So stray rows are set aside before the test for a curve; the rest is
judged against the curve if there is one; and unequal spread is evened out before outliers and
normality are judged.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from rlite.numerics.arrays import Floats, Indices, Mask
from rlite.stats.findings import patterns, strays
from rlite.stats.findings.patterns import Curve, Normality, Order, Spread
from rlite.stats.findings.problem import Problem
from rlite.stats.first_course import variation
from rlite.stats.linear_model import LinearFit

NAMES = ("curve", "spread", "normality", "order", "outlier", "influence")
# A row that both misses and pulls is named for its pull if it has this much leverage.
_FAR_OUT = 0.5
_DOUBT, _FAINT = 1.5, 0.005
# A fit that leaves less than this share of the variation may leave only rounding.
_VERY_CLOSE = 1e-4


@dataclass
class Diagnosis:
    """What was found. Rows are positions in the fit, and `checked` names the checks that ran."""

    curves: list[Curve] = field(default_factory=list)
    spread: Spread | None = None
    normality: Normality | None = None
    order: Order | None = None
    outliers: Indices = field(default_factory=lambda: np.arange(0))
    influential: Indices = field(default_factory=lambda: np.arange(0))
    # Whether an outlier would also count as influential, were it not already named.
    outliers_pull: bool = False
    leaves_only_rounding: bool = False
    checked: set[str] = field(default_factory=set)

    @property
    def names(self) -> list[str]:
        found = (self.curves, self.spread, self.normality, self.order)
        counts = (*map(bool, found), len(self.outliers), len(self.influential))
        return [name for name, count in zip(NAMES, counts, strict=True) if count]


def problem_of(fit: LinearFit, predictors: Mapping[str, Floats]) -> Problem:
    return Problem(fit.design, fit.target, fit.weights, predictors)


def diagnose(fit: LinearFit, predictors: Mapping[str, Floats]) -> Diagnosis:
    """Check a fit, given the numeric variables from which its design was made."""
    problem, used = problem_of(fit, predictors), np.arange(fit.design.height)
    if fit.weights is not None and not fit.weights.all():
        used = np.flatnonzero(fit.weights)
        problem = problem.take(used)
        fit = problem.fit()
    with np.errstate(all="ignore"):
        found = _examine(*_with_intercept(problem, fit))
    found.outliers, found.influential = used[found.outliers], used[found.influential]
    if found.spread:
        found.spread = found.spread._replace(examples=used[found.spread.examples])
    return found


def _with_intercept(problem: Problem, fit: LinearFit) -> tuple[Problem, LinearFit]:
    """A line forced through the origin against the data would fail every check for that alone."""
    if not fit.has_intercept:
        freed = problem.with_intercept()
        if (free := freed.fit()).rank > fit.rank:
            return freed, free
    return problem, fit


def _examine(problem: Problem, fit: LinearFit) -> Diagnosis:
    found, remote = Diagnosis(), strays.remote_rows(problem)
    found.influential = np.flatnonzero(remote)
    if fit.is_exact or fit.residual_df < 3:
        return found
    if _leaves_only_rounding(fit):
        return replace(found, leaves_only_rounding=True)
    found.checked |= {"outlier", "influence"}
    outlying, pulling = strays.outliers(problem, fit), strays.pulling_rows(fit)
    if patterns.can_bend(problem, fit.rank):
        found.checked.add("curve")
    found.curves, model = _curves(problem, fit, outlying | pulling | remote)
    if found.curves:
        closest, pulling = model.fit(), np.zeros_like(pulling)
        outlying = pulling if _is_spent(closest, fit) else strays.outliers(model, closest)
    fitted = fit.solution.predict(fit.design)
    scatter = _Scatter(model, outlying | pulling, fitted)
    if len(scatter.rows) >= patterns.FEWEST_ROWS and not _is_spent(scatter.fit, fit):
        scatter = _check_spread(found, scatter)
        _check_order_and_shape(found, scatter, fitted)
        if found.spread or found.order:
            _confirm_curves(found, problem, fit.rank, scatter)
        if found.normality:
            # Extreme rows are to be expected in a long tail.
            outlying = np.zeros_like(outlying)
        outlying, pulling = outlying & scatter.aside, pulling & scatter.aside
    influential = remote | (pulling & (~outlying | (fit.leverage >= _FAR_OUT)))
    found.outliers = np.flatnonzero(outlying & ~influential)
    found.influential = np.flatnonzero(influential)
    found.outliers_pull = bool(pulling[found.outliers].any())
    return found


def _curves(problem: Problem, fit: LinearFit, aside: Mask) -> tuple[list[Curve], Problem]:
    """The predictors that bend, and the problem with a curve for each."""
    curves: list[Curve] = []
    model = problem
    while bend := _next_curve(model, fit, aside):
        curves.append(bend)
        others = {name: x for name, x in model.predictors.items() if name != bend.predictor}
        model = patterns.following(model, bend)._replace(predictors=others)
    return curves, model._replace(predictors=problem.predictors)


def _next_curve(problem: Problem, fit: LinearFit, aside: Mask) -> Curve | None:
    if not aside.any():
        return patterns.curve(problem, fit.rank)
    rest = problem.without(aside)
    if _is_spent(rest.fit(), fit):
        return None
    bend, stand_clear = patterns.curve(rest, fit.rank), strays.stand_clear(problem, aside)
    if bend is None and (stand_clear or aside.sum() < 3):
        return None
    # A polynomial can reach any remote rows, so a faint curve must not explain them away.
    if bend and stand_clear and bend.p_value > _FAINT:
        return None
    # The rows set aside may be the end of the curve, and then it should be measured with them.
    whole = patterns.curve(problem, fit.rank)
    if whole is not None:
        bent = patterns.following(problem, whole)
        if not strays.outliers(bent, bent.fit()).any():
            return whole
    return bend


def _leaves_only_rounding(fit: LinearFit) -> bool:
    """Whether a very close fit misses no row by more than the last digit that y was given to."""
    if fit.residual_sum_of_squares > _VERY_CLOSE * variation(fit).total:
        return False
    last_digit = 10 ** np.ceil(np.log10(np.abs(fit.residuals).max()))
    steps = fit.response / last_digit
    return bool(np.abs(steps - np.round(steps)).max() < 1e-6)


def _is_spent(repaired: LinearFit, original: LinearFit) -> bool:
    """Whether a repair leaves no more than the rounding of the data, which has no meaning."""
    if repaired.is_exact or repaired.residual_df < 3:
        return True
    left = repaired.residual_sum_of_squares
    return left < min(
        1e-3 * original.residual_sum_of_squares, _VERY_CLOSE * variation(repaired).total
    )


class _Scatter:
    """The standardised residuals of the rows that are not set aside.

    Their spread is judged along `axis`: the fitted values, or a predictor.
    """

    def __init__(self, model: Problem, aside: Mask, axis: Floats) -> None:
        self.model, self.aside, self.axis = model, aside, axis
        self.fit = model.without(aside).fit()
        # A row of leverage 1 has no residual to judge.
        free = self.fit.leverage < 1
        self.rows = np.flatnonzero(~aside)[free]
        self.residuals = self.fit.weighted_residuals[free] / np.sqrt(1 - self.fit.leverage[free])

    def evened(self) -> _Scatter:
        """The same rows, weighted so that their scatter is about equal all along the axis."""
        places = patterns.places_of(self.axis)
        scales = patterns.typical_sizes(self.residuals, places, self.rows)
        return _Scatter(self.model.reweighted(scales**-2), self.aside, self.axis)


def _check_spread(found: Diagnosis, scatter: _Scatter) -> _Scatter:
    """Gives the scatter evened out if need be, with only those rows aside that are still strays."""
    fitted = scatter.axis[scatter.rows]
    if not np.ptp(fitted):
        return scatter
    found.checked.add("spread")
    spread = patterns.spread(scatter.residuals, patterns.places_of(fitted))
    if spread is None:
        predictors = scatter.model.predictors
        judged = {name: x[scatter.rows] for name, x in predictors.items()}
        if (spread := patterns.spread_along(scatter.residuals, judged)) is None:
            return scatter
        scatter.axis = predictors[spread.along]
    found.spread = spread._replace(examples=scatter.rows[spread.examples])
    # The first residuals carry the errors of a fit that trusted the noisy rows too much.
    even = scatter.evened().evened()
    if not scatter.aside.any():
        return even
    # The rows set aside may be all that shows how wide the scatter grows.
    whole = _Scatter(scatter.model, np.zeros_like(scatter.aside), scatter.axis).evened().evened()
    still = scatter.aside
    for weighted in (even, whole):
        still = still & strays.beyond_doubt(weighted.model, scatter.aside, scatter.fit.rank)
    return _Scatter(even.model, still, scatter.axis).evened() if still.any() else whole


def _check_order_and_shape(found: Diagnosis, scatter: _Scatter, fitted: Floats) -> None:
    if not patterns.is_sorted_by_response(scatter.model.response, fitted):
        found.checked.add("order")
        found.order = patterns.order(scatter.fit)
    found.checked.add("normality")
    found.normality = patterns.normality(scatter.residuals)


def _confirm_curves(found: Diagnosis, straight: Problem, rank: int, scatter: _Scatter) -> None:
    """Test for a curve again, since the first test assumed even and independent scatter."""
    if not found.curves:
        return
    # Both corrections are rough, so they err towards doubt.
    inflation = _DOUBT * max(1.0, found.order.variance_inflation if found.order else 1.0)
    evened = straight._replace(weights=scatter.model.weights).without(scatter.aside)
    if patterns.curve(evened, rank, inflation) is None:
        found.curves = []
