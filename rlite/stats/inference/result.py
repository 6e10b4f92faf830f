"""What every test returns, and the rules for tails and intervals that the tests share."""

import math
from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple, TypeAlias

from rlite.numerics.distributions import chi_squared, normal, student

Alternative: TypeAlias = Literal["two.sided", "less", "greater"]
Named: TypeAlias = Mapping[str, float]

_NOTHING: Named = MappingProxyType({})


class Interval(NamedTuple):
    """A confidence interval."""

    lower: float
    upper: float
    level: float


class HypothesisTest(NamedTuple):
    """The outcome of a test. Each number carries the label that it is reported under."""

    method: str
    p_value: float
    statistic: Named = _NOTHING
    parameter: Named = _NOTHING
    alternative: str | None = None
    null_value: Named = _NOTHING
    estimate: Named = _NOTHING
    interval: Interval | None = None
    standard_error: float | None = None


def tail_p_value(below: float, above: float, alternative: Alternative) -> float:
    """The p-value, given the chances of a statistic at most and at least the one seen."""
    if alternative == "two.sided":
        return min(2 * min(below, above), 1.0)
    return below if alternative == "less" else above


def normal_p_value(z: float, alternative: Alternative) -> float:
    """The p-value of a standard normal statistic."""
    point, tails = _lower_tail(z, alternative)
    return tails * float(normal.cdf(point))


def t_p_value(t: float, df: float, alternative: Alternative) -> float:
    """The p-value of a statistic with Student's distribution."""
    point, tails = _lower_tail(t, alternative)
    return tails * float(student.cdf(point, df))


def chi_squared_result(method: str, label: str, statistic: float, df: float) -> HypothesisTest:
    """A test whose statistic is large when the null hypothesis fails."""
    p_value = float(chi_squared.cdf(statistic, df, lower_tail=False))
    return HypothesisTest(method, p_value, {label: float(statistic)}, {"df": df})


def tail_area(level: float, alternative: Alternative) -> float:
    """The chance left beyond each closed end of a confidence interval."""
    return (1 - level) / 2 if alternative == "two.sided" else 1 - level


def sided_interval(
    lower: float,
    upper: float,
    level: float,
    alternative: Alternative,
    limits: tuple[float, float] = (-math.inf, math.inf),
) -> Interval:
    """An interval that runs to the parameter's limit on the side that is not tested."""
    return Interval(
        limits[0] if alternative == "less" else float(lower),
        limits[1] if alternative == "greater" else float(upper),
        level,
    )


def continuity_correction(deviation: float, alternative: Alternative) -> float:
    """What to take from a count's deviation from its mean before treating it as normal."""
    if alternative == "two.sided":
        return math.copysign(0.5, deviation) if deviation else 0.0
    return 0.5 if alternative == "greater" else -0.5


def _lower_tail(statistic: float, alternative: Alternative) -> tuple[float, int]:
    """For a symmetric statistic: the point whose lower tail counts, and how many times."""
    if alternative == "two.sided":
        return -abs(statistic), 2
    return (statistic if alternative == "less" else -statistic), 1
