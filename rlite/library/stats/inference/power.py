"""The power of a test, or the sample size that gives it a power."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Literal, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.library.base.output.printing import print_settings
from rlite.numerics.arrays import Floats
from rlite.numerics.roots import LOOSE_TOLERANCE
from rlite.render.elements import format_atomic
from rlite.render.views import TemplateView
from rlite.stats.inference.power import (
    one_way_power,
    proportions_power,
    solve_for_power,
    t_test_power,
)
from rlite.values import NULL, Double, List, Value
from rlite.values.coercion import as_character
from rlite.values.conversion import to_r

Sides: TypeAlias = Literal["two.sided", "one.sided"]

_ONE = np.array([1.0])
_FIVE_PERCENT = np.array([0.05])
_PROBABILITY = (1e-10, 1 - 1e-10)
_PER_GROUP = "n is number in *each* group"
_T_DESIGNS = {
    "two.sample": ("Two-sample", _PER_GROUP),
    "one.sample": ("One-sample", None),
    "paired": ("Paired", "n is number of *pairs*, sd is std.dev. of *differences* within pairs"),
}


@builtin("power.t.test")
def power_t_test(
    n: Doubles | None = None,
    delta: Doubles | None = None,
    sd: Doubles | None = _ONE,
    sig_level: Doubles | None = _FIVE_PERCENT,
    power: Doubles | None = None,
    type: Literal["two.sample", "one.sample", "paired"] = "two.sample",
    alternative: Sides = "two.sided",
    strict: bool = False,
    tol: float = LOOSE_TOLERANCE,
) -> Value:
    """Work out whichever of `n`, `delta`, `sd`, `sig.level` and `power` is `NULL` for a t test.

    > power.t.test(delta = 1, power = 0.9)
    """
    samples, tails = (2 if type == "two.sample" else 1), (2 if alternative == "two.sided" else 1)
    if delta is not None and tails == 2:
        delta = np.abs(delta)

    def power_at(n: float, delta: float, sd: float, alpha: float) -> float:
        effect = float(np.divide(delta, sd))
        return t_test_power(n, effect, alpha, samples=samples, tails=tails, strict=strict)

    scale = _largest(sd if delta is None else delta)
    wide = (scale * 1e-7, scale * 1e7)
    given = {"n": n, "delta": delta, "sd": sd, "sig.level": sig_level, "power": power}
    bounds = {"n": (2, 1e7), "delta": wide, "sd": wide, "sig.level": _PROBABILITY}
    design, note = _T_DESIGNS[type]
    settings = _complete(given, power_at, bounds, tol)
    return _result(settings, alternative, note, f"{design} t test")


@builtin("power.prop.test")
def power_prop_test(
    n: Doubles | None = None,
    p1: Doubles | None = None,
    p2: Doubles | None = None,
    sig_level: Doubles | None = _FIVE_PERCENT,
    power: Doubles | None = None,
    alternative: Sides = "two.sided",
    strict: bool = False,
    tol: float = LOOSE_TOLERANCE,
) -> Value:
    """Work out whichever of `n`, `p1`, `p2`, `sig.level` and `power` is `NULL` for `prop.test`.

    > power.prop.test(p1 = 0.5, p2 = 0.75, power = 0.9)
    """
    tails = 2 if alternative == "two.sided" else 1

    def power_at(n: float, p1: float, p2: float, alpha: float) -> float:
        return proportions_power(n, p1, p2, alpha, tails=tails, strict=strict)

    given = {"n": n, "p1": p1, "p2": p2, "sig.level": sig_level, "power": power}
    bounds = {
        "n": (1, 1e7),
        "p1": (0, _largest(p2)),
        "p2": (_largest(p1), 1),
        "sig.level": _PROBABILITY,
    }
    settings = _complete(given, power_at, bounds, tol)
    return _result(settings, alternative, _PER_GROUP, "Two-sample comparison of proportions")


@builtin("power.anova.test")
def power_anova_test(
    groups: Doubles | None = None,
    n: Doubles | None = None,
    between_var: Doubles | None = None,
    within_var: Doubles | None = None,
    sig_level: Doubles | None = _FIVE_PERCENT,
    power: Doubles | None = None,
) -> Value:
    """Work out whichever setting is `NULL` for a balanced one-way analysis of variance.

    > power.anova.test(groups = 4, between.var = 1, within.var = 3, power = 0.8)
    """
    scale = _largest(between_var if within_var is None else within_var)
    wide = (scale * 1e-7, scale * 1e4)
    bounds = {"groups": (2, 100), "n": (2, 1e5), "between.var": wide, "within.var": wide}
    given = dict(zip(bounds, (groups, n, between_var, within_var), strict=True))
    given |= {"sig.level": sig_level, "power": power}
    settings = _complete(
        given, one_way_power, {**bounds, "sig.level": _PROBABILITY}, LOOSE_TOLERANCE
    )
    labels = {
        "note": "n is number in each group",
        "method": "Balanced one-way analysis of variance power calculation",
    }
    return to_r({**settings, **labels}).with_class("power.htest")


@builtin("print", method="power.htest", visible=False)
def print_power_htest(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Print the settings of a power calculation.

    > print(power.t.test(n = 20, delta = 1), digits = 3)
    """
    settings = print_settings(ctx, digits)

    def text(value: Value) -> str:
        if isinstance(value, Double):
            return ", ".join(format_atomic(value, settings, trim=True))
        return ", ".join(as_character(value).strings())

    rows = [(name, text(value)) for name, value in x.pairs() if name not in ("method", "note")]
    method, note = (text(x.get(name) or NULL) for name in ("method", "note"))
    ctx.show(TemplateView("power", method=method, settings=rows, note=note))
    return x


def _complete(
    given: Mapping[str, Floats | None],
    power_at: Callable[..., float],
    bounds: Mapping[str, tuple[float, float]],
    tolerance: float,
) -> dict[str, Floats | None]:
    """The settings, which end with the power, with the one that is missing filled in."""
    known = {name: values for name, values in given.items() if values is not None}
    if len(known) != len(given) - 1:
        *others, last = (f"'{name}'" for name in given)
        raise RError(f"exactly one of {', '.join(others)}, and {last} must be NULL")
    _check(known)
    (unknown,) = given.keys() - known.keys()
    if unknown == "power":
        size = max(map(len, known.values()))
        rows = zip(*(np.resize(values, size) for values in known.values()), strict=True)
        return {**given, "power": np.array([power_at(*row) for row in rows])}
    if any(len(values) > 1 for values in known.values()):
        raise RError(f"to solve for '{unknown}', give one value for each other setting")

    def power_with(setting: float) -> float:
        return power_at(*(known[name][0] if name in known else setting for name in bounds))

    found = solve_for_power(power_with, known["power"][0], bounds[unknown], tolerance)
    return {**given, unknown: np.array([found])}


def _check(known: Mapping[str, Floats]) -> None:
    for name, values in known.items():
        if not len(values) or not np.isfinite(values).all():
            raise RError(f"'{name}' must be a finite number")
        if name in ("n", "sd", "groups", "between.var", "within.var") and values.min() <= 0:
            raise RError(f"'{name}' must be positive")
        if (
            name in ("p1", "p2", "sig.level", "power")
            and not 0 <= values.min() <= values.max() <= 1
        ):
            raise RError(f"'{name}' must be numeric in [0, 1]")


def _largest(values: Floats | None) -> float:
    return 0.0 if values is None else float(np.abs(values).max(initial=0))


def _result(
    settings: Mapping[str, Floats | None], alternative: str, note: str | None, test: str
) -> Value:
    labels = {"alternative": alternative, "note": note, "method": f"{test} power calculation"}
    return to_r({**settings, **labels}).with_class("power.htest")
