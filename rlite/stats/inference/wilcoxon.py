"""Wilcoxon's signed rank and rank sum tests, with the estimates of Hodges and Lehmann.

Both tests count the pairs of values that lie above a shift, so one procedure serves them. An
interval holds the shifts that the test would accept (Bauer, 1972). The samples hold no NaN.
"""

import math
from typing import NamedTuple

import numpy as np

from rlite.errors import RError, warn
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import normal, rank_sum, signed_rank
from rlite.numerics.ranks import average_ranks, tie_sizes
from rlite.numerics.roots import find_root
from rlite.stats.inference.result import (
    Alternative,
    HypothesisTest,
    Interval,
    continuity_correction,
    normal_p_value,
    sided_interval,
    tail_area,
    tail_p_value,
)

_EXACT_BELOW = 50


class Options(NamedTuple):
    """How to run a test. With a `level`, it also estimates the shift."""

    alternative: Alternative = "two.sided"
    exact: bool | None = None
    correct: bool = True
    level: float | None = None
    tolerance: float = 1e-4


class _Count(NamedTuple):
    """A statistic, with its mean and variance under the null hypothesis."""

    value: float
    mean: float
    variance: float
    has_ties: bool

    def z(self, alternative: Alternative, correct: bool) -> float:
        deviation = self.value - self.mean
        if correct:
            deviation -= continuity_correction(deviation, alternative)
        return float(deviation / np.sqrt(self.variance))


class _SignedRanks(NamedTuple):
    x: Floats

    def statistic(self, shift: float) -> _Count:
        differences = self.x[self.x != shift] - shift
        n, ranks = len(differences), average_ranks(np.abs(differences))
        has_ties = len(tie_sizes(ranks)) > 0
        value, variance = ranks[differences > 0].sum(), float(ranks @ ranks) / 4
        return _Count(value, n * (n + 1) / 4, variance, has_ties)

    def cdf(self, count: float) -> float:
        return float(signed_rank.cdf(count, len(self.x)))

    def quantile(self, p: float) -> int:
        return int(signed_rank.quantile(p, len(self.x)))

    def pair_shifts(self) -> Floats:
        return np.add.outer(self.x, self.x)[np.triu_indices(len(self.x))] / 2

    def extreme_shifts(self) -> tuple[float, float]:
        return self.x.min(), self.x.max()


class _RankSums(NamedTuple):
    x: Floats
    y: Floats

    def statistic(self, shift: float) -> _Count:
        m, n = len(self.x), len(self.y)
        ranks = average_ranks(np.concatenate((self.x - shift, self.y)))
        value, variance = ranks[:m].sum() - m * (m + 1) / 2, m * n * ranks.var(ddof=1) / (m + n)
        return _Count(value, m * n / 2, variance, len(tie_sizes(ranks)) > 0)

    def cdf(self, count: float) -> float:
        return float(rank_sum.cdf(count, len(self.x), len(self.y)))

    def quantile(self, p: float) -> int:
        return int(rank_sum.quantile(p, len(self.x), len(self.y)))

    def pair_shifts(self) -> Floats:
        return np.subtract.outer(self.x, self.y).ravel()

    def extreme_shifts(self) -> tuple[float, float]:
        return self.x.min() - self.y.max(), self.x.max() - self.y.min()


def signed_rank_test(
    x: Floats, mu: float, options: Options, *, paired: bool = False
) -> HypothesisTest:
    """The test that `x` is symmetric about `mu`; `paired` says that it holds differences."""
    if not len(x):
        raise RError("not enough (non-missing) 'x' observations")
    design = _SignedRanks(x[x != mu])
    count = design.statistic(mu)
    obstacles = ["ties"] * count.has_ties + ["zeroes"] * (len(design.x) < len(x))
    exact = _can_be_exact(options, len(design.x), obstacles)
    estimate, interval = _estimate_shift(design, options, exact)
    return HypothesisTest(
        _method("signed rank", exact, options),
        _p_value(design, count, options, exact),
        statistic={"V": count.value},
        alternative=options.alternative,
        null_value={"location shift" if paired else "location": mu},
        estimate={"(pseudo)median": estimate} if interval else {},
        interval=interval,
    )


def rank_sum_test(x: Floats, y: Floats, mu: float, options: Options) -> HypothesisTest:
    """The Mann-Whitney test that `x` is distributed as `y` shifted by `mu`."""
    if not len(x):
        raise RError("not enough (non-missing) 'x' observations")
    if not len(y):
        raise RError("not enough 'y' observations")
    design = _RankSums(x, y)
    count = design.statistic(mu)
    exact = _can_be_exact(options, max(len(x), len(y)), ["ties"] * count.has_ties)
    estimate, interval = _estimate_shift(design, options, exact)
    return HypothesisTest(
        _method("rank sum", exact, options),
        _p_value(design, count, options, exact),
        statistic={"W": count.value},
        alternative=options.alternative,
        null_value={"location shift": mu},
        estimate={"difference in location": estimate} if interval else {},
        interval=interval,
    )


def _can_be_exact(options: Options, size: int, obstacles: list[str]) -> bool:
    if not (size < _EXACT_BELOW if options.exact is None else options.exact):
        return False
    for obstacle in obstacles:
        warn(f"cannot compute exact p-value with {obstacle}")
        if options.level is not None:
            warn(f"cannot compute exact confidence interval with {obstacle}")
    return not obstacles


def _method(name: str, exact: bool, options: Options) -> str:
    if exact:
        return f"Wilcoxon {name} exact test"
    return f"Wilcoxon {name} test{' with continuity correction' * options.correct}"


def _p_value(
    design: _SignedRanks | _RankSums, count: _Count, options: Options, exact: bool
) -> float:
    if not exact:
        return normal_p_value(count.z(options.alternative, options.correct), options.alternative)
    below, above = design.cdf(count.value), design.cdf(2 * count.mean - count.value)
    return tail_p_value(below, above, options.alternative)


def _estimate_shift(
    design: _SignedRanks | _RankSums, options: Options, exact: bool
) -> tuple[float, Interval | None]:
    if options.level is None:
        return math.nan, None
    if not all(len(sample) and np.isfinite(sample).all() for sample in design):
        raise RError("cannot compute confidence interval when observations are zero or infinite")
    if exact:
        return _exact_shift(design, options.alternative, options.level)
    return _approximate_shift(design, options, options.level)


def _exact_shift(
    design: _SignedRanks | _RankSums, alternative: Alternative, level: float
) -> tuple[float, Interval]:
    shifts = np.sort(design.pair_shifts())
    area = tail_area(level, alternative)
    depth = max(design.quantile(area), 1)
    if (achieved := design.cdf(depth - 1)) > 1.5 * area:
        warn("requested conf.level not achievable")
        missed = achieved * (2 if alternative == "two.sided" else 1)
        level = 1 - (float(f"{missed:.2g}") if isinstance(design, _SignedRanks) else missed)
    interval = sided_interval(shifts[depth - 1], shifts[-depth], level, alternative)
    return float(np.median(shifts)), interval


def _approximate_shift(
    design: _SignedRanks | _RankSums, options: Options, level: float
) -> tuple[float, Interval]:
    lowest, highest = design.extreme_shifts()
    if lowest == highest:
        raise RError("cannot compute confidence interval when all observations are tied")

    def z_at(shift: float, correct: bool = options.correct) -> float:
        return design.statistic(shift).z(options.alternative, correct)

    def shift_with(z: float, correct: bool = options.correct) -> float:
        if z_at(lowest, correct) <= z:
            return lowest
        if z_at(highest, correct) >= z:
            return highest
        return find_root(lambda shift: z_at(shift, correct) - z, lowest, highest, options.tolerance)

    if isinstance(design, _SignedRanks):
        level = _achievable_level(level, z_at(lowest), z_at(highest), options.alternative)
    z = -float(normal.quantile(tail_area(level, options.alternative)))
    lower, upper = (shift_with(z), shift_with(-z)) if level else [np.median(design.x)] * 2
    return shift_with(0, correct=False), sided_interval(lower, upper, level, options.alternative)


def _achievable_level(level: float, most: float, least: float, alternative: Alternative) -> float:
    """`level`, with its error rate doubled until statistics from `least` to `most` can reject."""
    reach = {"two.sided": min(most, -least), "greater": most, "less": -least}[alternative]
    achievable = level
    while achievable > 0 and -normal.quantile(tail_area(achievable, alternative)) > reach:
        achievable = max(2 * achievable - 1, 0.0)
    if achievable < level:
        warn("requested conf.level not achievable")
    return achievable
