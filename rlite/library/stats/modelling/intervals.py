"""Confidence intervals for coefficients."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.distributions import normal, student
from rlite.render.elements import format_numbers
from rlite.render.settings import PrintSettings
from rlite.values import Atomic, Character, Double, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix
from rlite.values.subscripts import positions_of
from rlite.values.vectors import restore_na


def check_level(level: float) -> None:
    if not 0 < level < 1:
        hint = f"For {level:g}%, write {level / 100:g}." if 1 < level < 100 else ""
        raise RError("'level' must be a number between 0 and 1", hint)


def tail_probabilities(level: float) -> Floats:
    check_level(level)
    return np.array([(1 - level) / 2, (1 + level) / 2])


def chosen_coefficients(names: Character, parm: Atomic | None) -> Indices:
    if parm is None:
        return np.arange(len(names))
    if isinstance(parm, Double) and (parm.data % 1 > 0).any():
        hint = "For the confidence level, name it: level = ..."
        raise RError("'parm' must give the names or positions of coefficients", hint)
    positions = positions_of(parm, len(names), names)
    if len(unknown := np.flatnonzero(positions >= len(names))):
        hint = f"The coefficients are {', '.join(names.strings()[:20])}."
        if isinstance(parm, Character):
            hint = did_you_mean(parm.strings()[unknown[0]], names.strings()) or hint
        raise RError("'parm' names a coefficient that the fit does not have", hint)
    return positions


def interval_matrix(bounds: Floats, names: Character, level: float) -> Value:
    """Lower and upper bounds under their percentages."""
    return matrix(bounds, names, _percentages(level))


@lru_cache(maxsize=16)
def _percentages(level: float) -> Character:
    percents = format_numbers(100 * tail_probabilities(level), PrintSettings(digits=3, scipen=99))
    return Character.of(f"{percent.strip()} %" for percent in percents)


def _wald(
    ctx: Context, fit: Value, parm: Atomic | None, level: float, multipliers: Floats
) -> Value:
    if any(name.startswith("summary") for name in fit.classes):
        raise RError("'object' must be a fit", "Give the fit itself, and not its summary.")
    covariance = ctx.apply("vcov", fit)
    names = (covariance.dim and covariance.dimnames[0]) or Character.of(())
    estimates, chosen = doubles(ctx.apply("coef", fit)), chosen_coefficients(names, parm)
    estimates = estimates if len(estimates) == len(names) else estimates[~np.isnan(estimates)]
    errors = np.sqrt(doubles(covariance)[:: len(names) + 1])
    bounds = restore_na(estimates[:, None] + errors[:, None] * multipliers, estimates[:, None])
    return interval_matrix(bounds[chosen], names.take(chosen), level)


@builtin("confint", method="lm")
def confint_t(
    ctx: Context, object: Value, parm: Atomic | None = None, level: float = 0.95
) -> Value:
    """Confidence intervals for the coefficients that `parm` names or numbers, from Student's t.

    > confint(lm(dist ~ speed, cars), level = 0.9)
    """
    df = doubles(ctx.apply("df.residual", object))
    if len(df) != 1:
        raise RError("'object' must be a fit with residual degrees of freedom")
    ends = [student.quantile(tail, df.item()) for tail in tail_probabilities(level).tolist()]
    return _wald(ctx, object, parm, level, np.array(ends))


@builtin("confint", method="default")
def confint_normal(
    ctx: Context, object: Value, parm: Atomic | None = None, level: float = 0.95
) -> Value:
    """Confidence intervals for coefficients. `confint.default` uses the normal distribution.

    > confint(lm(dist ~ speed, cars))
    """
    return _wald(ctx, object, parm, level, normal.quantile(tail_probabilities(level), 0.0, 1.0))
