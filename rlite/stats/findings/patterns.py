"""Patterns in the residuals. Each check gives `None` unless there is both evidence and size.

The `rows` of a result is the number of rows that it was measured on.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.design import Column, Design, Numbers
from rlite.numerics.least_squares import solve
from rlite.numerics.ranks import average_ranks
from rlite.numerics.triangles import triangle_of
from rlite.stats import durbin_watson
from rlite.stats.findings.problem import Problem, sample_of_rows
from rlite.stats.first_course import standard_units
from rlite.stats.inference.normality import (
    LARGEST_SAMPLE,
    shapiro_wilk_statistic,
    shapiro_wilk_test,
)
from rlite.stats.influence import orthonormal_basis
from rlite.stats.linear_model import Estimates, FTest, LinearFit, ratio
from rlite.stats.quantiles import quantiles

FEWEST_ROWS = 10
_ROWS_FOR_MORE_TERMS = 30
_LEVEL, _LOOSER_LEVEL = 0.01, 0.02
_SHARE_OF_SSE, _SD_RATIO, _LARGEST_W, _LAG_CORRELATION = 0.03, 1.5, 0.98, 0.2
_ROWS_FOR_A_KNOT, _MOST_KNOTS = 30, 8
# A spline can follow chance patterns too, so it needs far more evidence and size.
_WAVE_LEVEL, _WAVE_SHARE, _ROWS_FOR_A_PIECE, _FEWEST_PIECES, _MOST_PIECES = 0.0002, 0.15, 8, 5, 16
_SCREENED_ROWS, _WIDEST_FOR_WAVES = 2000, 30
_LEVEL_OF_A_PREDICTOR = 0.005
_MOST_GROUPS, _SMALLEST_GROUP = 12, 5
_SMALLEST_SIZE = 0.02
# The test of order needs the design whole, so of a larger one it takes the first rows.
_MOST_CELLS = 4_000_000


class Curve(NamedTuple):
    """Powers of a predictor, up to `degree`, remove this share of the unexplained variation.

    If it has `pieces`, it takes a spline of so many straight pieces to remove it.
    """

    predictor: str
    degree: int
    share: float
    p_value: float
    rows: int
    pieces: int = 0


class Spread(NamedTuple):
    """The residuals' SD in each band of fitted values, from low to high, and a row of each band.

    The bands are thirds, or if `by_group`, the few values that the fit takes. With `along`,
    they are bands of that predictor instead.
    """

    bands: Indices
    sds: Floats
    examples: Indices
    by_group: bool
    p_value: float
    rows: int
    along: str = ""


class Normality(NamedTuple):
    """Shapiro and Wilk's W, whose p-value is NaN for a large sample, and the shape behind it."""

    w: float
    p_value: float
    skewness: float
    # How far the 5% and 95% points are off centre from the median, from -1 to 1.
    quantile_skewness: float
    excess_kurtosis: float
    rows: int


class Order(NamedTuple):
    """The correlation of each residual with the next, and Durbin and Watson's statistic."""

    correlation: float
    durbin_watson: float
    p_value: float
    rows: int

    @property
    def variance_inflation(self) -> float:
        """The factor by which such dependence multiplies the variance of a mean."""
        return ratio(1 + self.correlation, 1 - self.correlation)


def added_terms_test(smaller: Estimates, larger: Estimates, inflation: float = 1) -> FTest:
    df = larger.rank - smaller.rank
    gain = max(smaller.residual_sum_of_squares - larger.residual_sum_of_squares, 0)
    statistic = ratio(ratio(gain, df), larger.residual_variance * inflation)
    return FTest(statistic, df, larger.residual_df)


def _powers(x: Floats, degree: int) -> list[Column]:
    units = Numbers(standard_units(x))
    return [[units] * power for power in range(2, degree + 1)]


def can_bend(problem: Problem, rank: int) -> list[str]:
    """The predictors that have enough values, and rows, to show a curve."""
    if problem.height - rank < 4:
        return []
    return [name for name, x in problem.predictors.items() if ((x > x.min()) & (x < x.max())).any()]


def curve(problem: Problem, rank: int, inflation: float = 1) -> Curve | None:
    """The predictor whose added square, and from 30 rows its cube, improves the fit most."""
    names = can_bend(problem, rank)
    if not names:
        return None
    degree = 3 if problem.height >= _ROWS_FOR_MORE_TERMS else 2
    added = [column for name in names for column in _powers(problem.predictors[name], degree)]
    # One pass over the rows serves every predictor.
    triangle = triangle_of(problem.with_columns(added).design, problem.response, problem.weights)
    width = problem.design.width

    def fit_with(first: int, count: int) -> Estimates:
        columns = [*range(width), *range(width + first, width + first + count)]
        return Estimates(solve(triangle.restricted(columns)), problem.design.has_intercept)

    straight, found = fit_with(0, 0), []
    for at, name in enumerate(names):
        bent = fit_with(at * (degree - 1), degree - 1)
        share = 1 - ratio(bent.residual_sum_of_squares, straight.residual_sum_of_squares)
        p_value = added_terms_test(straight, bent, inflation).p_value
        if p_value * len(names) < _LOOSER_LEVEL and share >= _SHARE_OF_SSE:
            found.append(Curve(name, degree, share, p_value, problem.height))
            square = fit_with(at * (degree - 1), 1)
            own = 1 - square.residual_sum_of_squares / straight.residual_sum_of_squares
            if own > 0.9 * share or (
                own > share / 2 and added_terms_test(square, bent).p_value > 0.05
            ):
                p_value = added_terms_test(straight, square).p_value
                found[-1] = Curve(name, 2, own, p_value, problem.height)
    found = found or list(_waves(problem, names, inflation))
    return max(found, key=lambda one: one.share, default=None)


def _hinges(x: Floats, pieces: int) -> list[Column]:
    """With x itself, these make a line that bends between pieces of about as many rows each."""
    knots = np.quantile(x[sample_of_rows(len(x), 10_000)], np.arange(1, pieces) / pieces)
    return [[Numbers(np.maximum(x - knot, 0))] for knot in knots]


def _waves(problem: Problem, names: list[str], inflation: float) -> Iterator[Curve]:
    """Patterns that turn too often for a cubic to see, as the seasons of a few years do."""
    pieces = min((problem.height - problem.design.width) // _ROWS_FOR_A_PIECE, _MOST_PIECES)
    if pieces < _FEWEST_PIECES or problem.design.width > _WIDEST_FOR_WAVES:
        return

    def wave(part: Problem, name: str) -> Curve | None:
        straight, bent = part.fit(), part.with_columns(_hinges(part.predictors[name], pieces)).fit()
        p_value = added_terms_test(straight, bent, inflation).p_value
        gain = 1 - ratio(bent.residual_variance, straight.residual_variance)
        if not (p_value * len(names) < _WAVE_LEVEL and gain >= _WAVE_SHARE):
            return None
        share = 1 - bent.residual_sum_of_squares / straight.residual_sum_of_squares
        return Curve(name, 1, share, p_value, part.height, pieces)

    sample = problem.take(sample_of_rows(problem.height, _SCREENED_ROWS))
    for name in names:
        steps = np.diff(sample.predictors[name])
        # In rows sorted by x, dependence makes waves too, and the check of order names both.
        if steps.min() < 0 < steps.max() and wave(sample, name):
            yield from filter(None, [wave(problem, name)])


def following(problem: Problem, bend: Curve) -> Problem:
    """The problem with a curve that follows the data closely enough to judge the rest against."""
    x = problem.predictors[bend.predictor]
    if bend.pieces:
        return problem.with_columns(_hinges(x, bend.pieces))
    polynomial = problem.with_columns(_powers(x, bend.degree))
    if problem.height < _ROWS_FOR_MORE_TERMS:
        return polynomial
    # What a polynomial leaves of a logarithm or a kink would pass for a second fault.
    count = min(problem.height // _ROWS_FOR_A_KNOT, _MOST_KNOTS)
    logarithm = [[Numbers(np.log(x))]] if x.min() > 0 else []
    flexible = problem.with_columns([*_powers(x, 3), *_hinges(x, count + 1), *logarithm])
    simple, close = polynomial.fit(), flexible.fit()
    return flexible if added_terms_test(simple, close).p_value < _LEVEL else polynomial


def spread(residuals: Floats, places: Floats) -> Spread | None:
    """Whether the size of standardised residuals changes with the rank of the fitted value."""
    sizes, n = np.abs(residuals), len(residuals)
    groups = _few_groups(places)
    if groups is None:
        bands = np.minimum(3 * places, 2).astype(np.intp)
        trend = [places, places**2] if n >= _ROWS_FOR_MORE_TERMS else [places]
    else:
        bands, trend = groups, [1.0 * (groups == group) for group in range(1, groups.max() + 1)]
    counts = np.bincount(bands)
    used = np.flatnonzero(counts > 2)
    sds = np.sqrt(np.bincount(bands, sizes**2)[used] / counts[used])
    if len(used) < 2 or not sds.max() >= _SD_RATIO * sds.min():
        return None
    p_value = LinearFit(Design(n, [()]).extended(*trend), sizes).overall_test.p_value
    examples = np.array([np.argmax(bands == band) for band in used])
    # With few rows, this test rejects about twice as often as its level says.
    level = _LOOSER_LEVEL if n >= _ROWS_FOR_MORE_TERMS else _LEVEL
    return Spread(used, sds, examples, groups is not None, p_value, n) if p_value < level else None


def spread_along(residuals: Floats, predictors: Mapping[str, Floats]) -> Spread | None:
    """The one of several predictors along which the spread changes most clearly, if any does."""
    if len(predictors) < 2 or len(residuals) < _ROWS_FOR_MORE_TERMS:
        return None
    some = sample_of_rows(len(residuals), _SCREENED_ROWS)
    found = {
        name: one.p_value
        for name, x in predictors.items()
        if np.ptp(x[some]) and (one := spread(residuals[some], places_of(x[some])))
    }
    name = min(found, key=found.__getitem__, default=None)
    whole = None if name is None else spread(residuals, places_of(predictors[name]))
    if name is None or whole is None or whole.p_value * len(predictors) >= _LEVEL_OF_A_PREDICTOR:
        return None
    return whole._replace(along=name)


def typical_sizes(residuals: Floats, places: Floats, rows: Indices) -> Floats:
    """How large a residual tends to be at each of the `places`, from those of some `rows`."""
    sizes = np.abs(residuals) / np.abs(residuals).mean()
    groups = _few_groups(places)
    if groups is not None:
        totals, counts = (np.bincount(groups[rows], one, groups.max() + 1) for one in (sizes, None))
        return np.maximum(np.where(counts, totals / counts, 1), _SMALLEST_SIZE)[groups]
    trend = [np.log(places), np.log1p(-places), places]
    design = Design(len(places), [()]).extended(
        *trend[-1 if len(rows) < _ROWS_FOR_MORE_TERMS else 0 :]
    )
    some = sample_of_rows(len(rows), 20_000)
    seen, logs = design.take(rows[some]), np.zeros(len(some))
    # Scoring steps of a gamma regression with a log link, whose weights are constant.
    for _ in range(6):
        step = LinearFit(seen, logs + np.minimum(sizes[some] / np.exp(logs) - 1, 5))
        logs = step.fitted
    return np.maximum(np.exp(step.solution.predict(design)), _SMALLEST_SIZE)


def places_of(fitted: Floats) -> Floats:
    """Ranks on a scale from 0 to 1. Values that differ only by rounding are tied."""
    return (average_ranks(np.round((fitted - fitted.min()) / np.ptp(fitted), 10)) - 0.5) / len(
        fitted
    )


def _few_groups(places: Floats) -> Indices | None:
    """Each row's group, if the rows fall into a few groups of some size."""
    if len(np.unique(places[:1000])) > _MOST_GROUPS:
        return None
    values, counts = np.unique(places, return_counts=True)
    are_few = len(values) <= _MOST_GROUPS and counts.min() >= _SMALLEST_GROUP
    return values.searchsorted(places) if are_few else None


def normality(residuals: Floats) -> Normality | None:
    if not np.ptp(residuals):
        return None
    if len(residuals) > LARGEST_SAMPLE:
        w, p_value = shapiro_wilk_statistic(residuals), math.nan
    else:
        test = shapiro_wilk_test(residuals)
        w, p_value = test.statistic["W"], test.p_value
    if w > _LARGEST_W or p_value >= _LEVEL:
        return None
    units = standard_units(residuals)
    squares = units * units
    low, middle, high = quantiles(units, np.array([0.05, 0.5, 0.95])).tolist()
    lean = ratio(high + low - 2 * middle, high - low)
    skewness, kurtosis = float(np.mean(squares * units)), float(np.mean(squares**2))
    return Normality(w, p_value, skewness, lean, kurtosis - 3, len(units))


def is_sorted_by_response(response: Floats, fitted: Floats) -> bool:
    """Whether the order of the rows was made from y: overall, or within runs of equal x."""
    steps = np.diff(response)
    within = steps[np.abs(np.diff(fitted)) <= 1e-10 * np.ptp(fitted)]
    judged = [steps, within] if len(within) >= max(8, len(steps) / 2) else [steps]
    return any(some.min() >= 0 or some.max() <= 0 for some in judged)


def order(fit: LinearFit) -> Order | None:
    """Durbin and Watson's test. It allows for the correlation that fitting itself brings."""
    residuals = fit.weighted_residuals
    correlation = float(residuals[1:] @ residuals[:-1] / (residuals @ residuals))
    if not abs(correlation) >= _LAG_CORRELATION:
        return None
    tested, most = fit, max(_MOST_CELLS // max(fit.rank, 1), 2 * fit.rank)
    if len(residuals) > most:
        tested = Problem(fit.design, fit.response, fit.weights, {}).take(np.arange(most)).fit()
    basis = orthonormal_basis(tested.design, tested.solution, tested.weights)
    observed = float(durbin_watson.statistic(tested.weighted_residuals))
    below, above = durbin_watson.normal_tails(observed, basis)
    p_value = 2 * (below if correlation > 0 else above)
    statistic = float(durbin_watson.statistic(residuals))
    return Order(correlation, statistic, p_value, len(residuals)) if p_value < _LEVEL else None
