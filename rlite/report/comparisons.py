"""Coefficients as comparisons between cases, in the units of the variables."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rlite.formula.encoding import Part
from rlite.numerics.arrays import Floats
from rlite.report.phrases import figure, p_value, with_unit
from rlite.report.subject import LEVEL, Subject, Variable
from rlite.stats.inference.result import t_p_value
from rlite.stats.linear_model import ratio

_STEP_OF_A_LOG = 1.1
_MOST_LEVELS = 12


class Estimate(NamedTuple):
    """A combination of coefficients, with its standard error and half its interval."""

    value: float
    error: float
    margin: float
    df: int

    @property
    def t(self) -> float:
        return ratio(self.value, self.error)

    @property
    def p(self) -> float:
        return t_p_value(self.t, self.df, "two.sided")

    def times(self, factor: float) -> Estimate:
        return Estimate(self.value * factor, self.error * factor, self.margin * factor, self.df)

    def texts(self) -> tuple[str, str, str]:
        """The estimate and the two ends of its interval."""
        value, lower, upper = (
            figure(self.value + side * self.margin if side else self.value, self.error)
            for side in (0, -1, 1)
        )
        return value, lower, upper


def estimate(subject: Subject, combination: Floats) -> Estimate:
    """`combination` has a multiplier for each column of the design."""
    fit = subject.fit
    multipliers = combination[fit.solution.kept]
    value = float(multipliers @ fit.solution.coefficients)
    error = fit.sigma * float(np.linalg.norm(multipliers @ fit.solution.covariance_root()))
    return Estimate(value, error, error * fit.critical_value(LEVEL), fit.residual_df)


def coefficient(subject: Subject, column: int) -> Estimate:
    return estimate(subject, 1.0 * (np.arange(subject.fit.design.width) == column))


class Comparison(NamedTuple):
    """How cases that differ in `x` differ in `y`: by a `step` of x, or in `level` against `base`.

    `size`, `least` and `most` have no sign. If the interval includes zero, `least` is how much
    lower and `most` how much higher it allows.
    """

    x: str
    step: str
    level: str
    base: str
    y: str
    direction: str
    size: str
    least: str
    most: str
    is_clear: bool
    p: str
    # The difference on the scale of the fit: for one SD of a number, or between the two levels.
    typical: Estimate
    column: int | None = None


def of_slope(subject: Subject, x: Variable, column: int) -> Comparison:
    return _slope_in_words(subject, x, coefficient(subject, column))._replace(column=column)


def _slope_in_words(subject: Subject, x: Variable, slope: Estimate) -> Comparison:
    sd = subject.sd(x.values)
    if x.logged:
        base, plain = x.logged
        step, name, text = math.log(_STEP_OF_A_LOG, base), plain.name, "10% higher"
    else:
        low, high = subject.limits(x)
        is_natural = high - low >= 1 and sd < 200
        step = 1.0 if is_natural else 10.0 ** math.floor(math.log10(sd or abs(high)))
        name, more = x.name, "later" if x.spell else "higher"
        text = f"{with_unit(figure(step), _unit_of_difference(x))} {more}"
    worded = _in_words(subject, slope.times(step))
    return worded._replace(x=name, step=text, typical=slope.times(sd))


def of_levels(subject: Subject, at: int) -> Iterator[Comparison]:
    """Each level of a factor against the first, whatever its contrasts."""
    factor, parts = subject.factors[at], subject.encoding.parts
    for code, level in enumerate(factor.levels[1:_MOST_LEVELS], 2):
        combination = np.zeros(len(parts))
        for column, (part, *_) in ((column, own) for column, own in enumerate(parts) if own):
            if part.variable == at and part.table is not None:
                combination[column] = part.table[code] - part.table[1]
        if _is_estimable(subject, combination):
            worded = _in_words(subject, estimate(subject, combination))
            yield worded._replace(x=factor.name, level=level, base=factor.levels[0])


def all_comparisons(subject: Subject) -> list[Comparison]:
    """Those in which one variable changes while every other term stays the same."""
    found: list[Comparison] = []
    parts = subject.encoding.parts
    for at in filter(subject.stands_alone, subject.in_terms):
        if at in subject.factors:
            found += of_levels(subject, at)
            continue
        column = next(column for column, own in enumerate(parts) if own and own[0].variable == at)
        if _is_estimable(subject, 1.0 * (np.arange(len(parts)) == column)):
            found.append(of_slope(subject, subject.variable(at), column))
    return found


def slopes_in_groups(subject: Subject) -> Iterator[tuple[str, Comparison]]:
    """For a number that interacts with one factor and nothing else, its slope at each level."""
    parts = subject.encoding.parts
    for at in (at for at in subject.in_terms if subject.is_free(at) and at not in subject.factors):
        others = {part.variable for own in parts if _holds(own, at) for part in own} - {at}
        if len(others) != 1 or (factor := subject.factors.get(others.pop())) is None:
            continue
        for code, level in enumerate(factor.levels[:_MOST_LEVELS], 1):
            combination = np.array(
                [
                    math.prod(part.table[code] for part in own if part.table is not None)
                    if _holds(own, at)
                    else 0.0
                    for own in parts
                ]
            )
            if combination.any() and _is_estimable(subject, combination):
                slope = estimate(subject, combination)
                yield (
                    f"{factor.name} = {level}",
                    _slope_in_words(subject, subject.variable(at), slope),
                )


def _holds(column: Sequence[Part], variable: int) -> bool:
    return any(part.variable == variable for part in column)


def _is_estimable(subject: Subject, combination: Floats) -> bool:
    solution = subject.fit.solution
    if solution.rank == len(combination):
        return True
    return bool(np.abs(combination @ solution.null_space()).max() < 1e-9)


def _unit_of_difference(x: Variable) -> str:
    """From 20% to 22% is 2 percentage points higher, but 10% higher."""
    is_percentage = x.unit.lower() in ("%", "percent", "per cent")
    return "percentage points" if is_percentage else x.unit or "units"


def _in_words(subject: Subject, change: Estimate) -> Comparison:
    y, unit, error = subject.y, _unit_of_difference(subject.y), change.error
    middle, lower, upper = change.value + np.array([0, -change.margin, change.margin])
    if y.logged:
        base, y = y.logged
        middle, lower, upper = 100 * np.expm1(math.log(base) * np.array([middle, lower, upper]))
        unit, error = "%", (upper - lower) / 4
    is_clear = bool(lower > 0 or upper < 0)
    ends = sorted(map(abs, (lower, upper))) if is_clear else [abs(lower), abs(upper)]
    size = figure(abs(middle), error)
    return Comparison(
        x="",
        step="",
        level="",
        base="",
        y=y.name,
        direction="" if size == "0" else "higher" if middle > 0 else "lower",
        size=with_unit(size, unit),
        least=figure(ends[0], error) + unit * (unit == "%"),
        most=figure(ends[1], error) + unit * (unit == "%"),
        is_clear=is_clear,
        p=p_value(change.p),
        typical=change,
    )
