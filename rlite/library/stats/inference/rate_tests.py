"""Tests of risks and rates: along a trend, across strata and over time."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.library.stats.inference.htest import CHI_SQUARED_FIELDS, INTERVAL_FIELDS, Htest, as_htest
from rlite.library.stats.inference.samples import Level
from rlite.stats.inference import rates
from rlite.stats.inference.result import Alternative
from rlite.values import Double, Value
from rlite.values.coercion import as_character, doubles

_MOST_EVENTS = 1e15


@builtin("prop.trend.test")
def prop_trend_test(ctx: Context, x: Doubles, n: Doubles, score: Doubles | None = None) -> Htest:
    """Test whether the proportions `x / n` rise or fall with `score`, by default 1, 2, and so on.

    > prop.trend.test(c(15, 9, 5), c(30, 30, 30))
    """
    scores = np.arange(1.0, len(x) + 1) if score is None else score
    if not len(x) == len(n) == len(scores) > 1 or not ((x >= 0) & (x <= n)).all():
        raise RError("'x', 'n' and 'score' must have one length, with 'x' from 0 to 'n'")
    listed = " ".join(as_character(Double(scores)).strings())
    name = f"{ctx.label('x')} out of {ctx.label('n')} ,\n using scores: {listed}"
    return as_htest(rates.trend_test(x, n, scores), name, CHI_SQUARED_FIELDS)


@builtin("mantelhaen.test")
def mantelhaen_test(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    z: Value | None = None,
    alternative: Alternative = "two.sided",
    correct: bool = True,
    exact: bool = False,
    conf_level: Level = 0.95,
) -> Htest:
    """Test whether two factors are independent within each level of a third.

    > mantelhaen.test(UCBAdmissions)
    """
    if exact:
        raise RError("rlite's mantelhaen.test() has no exact form")
    table, name = x, ctx.label("x")
    if (y is None) != (z is None):
        raise RError("give both 'y' and 'z', or neither")
    if y is not None:
        table, name = ctx.apply("table", x, y, z), " and ".join(map(ctx.label, "xyz"))
    if len(dim := table.dim or ()) != 3 or min(dim) < 2:
        raise RError("'x' must be a 3-dimensional array", "Each dimension needs two levels.")
    cells = doubles(table).reshape(dim, order="F")
    if not (np.isfinite(cells) & (cells >= 0)).all() or cells.sum(axis=(0, 1)).min() < 2:
        raise RError("sample size in each stratum must be > 1")
    if dim[:2] != (2, 2):
        if alternative != "two.sided":
            raise RError("'alternative' applies only to 2 x 2 tables")
        return as_htest(rates.general_association_test(cells), name, CHI_SQUARED_FIELDS)
    test = rates.common_odds_ratio_test(cells, alternative, correct, conf_level)
    return as_htest(test, name, INTERVAL_FIELDS)


@builtin("poisson.test")
def poisson_test(
    ctx: Context,
    x: Doubles,
    T: Doubles | None = None,
    r: float = 1.0,
    alternative: Alternative = "two.sided",
    conf_level: Level = 0.95,
) -> Htest:
    """The exact test that `x` events in the time `T` have the rate `r`, or two the ratio `r`.

    > poisson.test(c(11, 23), c(800, 3011))
    """
    times = np.ones(1) if T is None else T
    if len(x) not in (1, 2) or len(times) not in (1, len(x)):
        raise RError("'x' must be one or two counts, and 'T' as many times")
    if not ((x >= 0) & (x < _MOST_EVENTS) & (x == x.round())).all():
        raise RError("'x' must be finite, nonnegative, and integer")
    if not ((times > 0) & (r * times > 0) & (r * times < _MOST_EVENTS)).all():
        raise RError("'T' and 'r' must be positive")
    if len(x) == 1:
        test = rates.rate_test(float(x[0]), float(times[0]), r, alternative, conf_level)
    else:
        test = rates.rate_ratio_test(x, np.resize(times, 2), r, alternative, conf_level)
    return as_htest(test, f"{ctx.label('x')} time base: {ctx.label('T') or 1}", INTERVAL_FIELDS)
