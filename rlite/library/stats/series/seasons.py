"""The seasons of a series: totals by period, the classical decomposition, and their plots."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Function, Numeric
from rlite.library.base.objects import MONTHS
from rlite.library.graphics.par import temporary_par
from rlite.library.stats.modelling.fields import field_text
from rlite.library.stats.series.clocks import Clock, as_series
from rlite.stats.filters import seasonal_decomposition
from rlite.values import Double, List, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.indexing import member
from rlite.values.vectors import with_na


@builtin("aggregate", method="ts")
def aggregate_series(
    ctx: Context,
    x: Numeric,
    nfrequency: float | None = None,
    FUN: Function | None = None,
    ndeltat: float = 1.0,
    dots: Dots = NO_DOTS,
) -> Value:
    """A series at a lower frequency, by default of yearly sums.

    > aggregate(AirPassengers, FUN = mean)
    """
    clock = Clock.of(x)
    if nfrequency is None:
        nfrequency = 1 / ndeltat if ndeltat else 0
    if not (size := clock.steps_per_value(nfrequency)):
        raise RError(f"cannot change frequency from {clock.frequency:g} to {nfrequency:g}")
    count = clock.length // size
    if not count:
        raise RError("'ts' object must have one or more observations")
    blocks = doubles(x).reshape(-1, clock.length)[:, : count * size].reshape(-1, size)
    totals = doubles(ctx.forward("apply", to_r(blocks), to_r(1), FUN or to_r("sum"), dots=dots))
    if len(totals) != len(blocks):
        raise RError("'FUN' must give one number for each period")
    values = matrix(totals.reshape(-1, count).T, None, x.dimnames[-1]) if x.dim else Double(totals)
    return as_series(values, Clock(clock.start, count, nfrequency))


def _period(x: Value) -> int:
    clock = Clock.of(x)
    if clock.frequency < 2 or clock.frequency % 1 or len(x) != clock.length:
        raise RError("time series has no or less than 2 periods", "It needs a whole frequency > 1.")
    return round(clock.frequency)


@builtin("decompose")
def decompose(x: Numeric, type: Literal["additive", "multiplicative"] = "additive") -> Value:
    """A series as a moving average over one period, a repeating season and what is left.

    > decompose(AirPassengers, "multiplicative")$figure
    """
    values, period, clock = doubles(x), _period(x), Clock.of(x)
    if len(values) < 2 * period or np.isnan(values).any():
        raise RError("time series has no or less than 2 periods", "It must also have no NA.")
    seasonal, trend, random = seasonal_decomposition(values, period, type == "multiplicative")
    parts, figure = {"seasonal": seasonal, "trend": trend, "random": random}, seasonal[:period]
    series = {name: as_series(Double(with_na(part)), clock) for name, part in parts.items()}
    return to_r({"x": x, **series, "figure": figure, "type": type}).with_class("decomposed.ts")


@builtin("plot", method="decomposed.ts", visible=False)
def plot_decomposition(ctx: Context, x: List, dots: Dots = NO_DOTS) -> None:
    """Draw a series above its trend, its season and the rest.

    > plot(decompose(co2))
    """
    parts = {"observed": member(x, "x")} | {
        name: member(x, name) for name in ("trend", "seasonal", "random")
    }
    title = {"main": f"Decomposition of {field_text(x, 'type')} time series"}
    ctx.apply("plot", ctx.apply("cbind", **parts), **title | dict(dots.items()))


@builtin("monthplot", visible=False)
def monthplot(ctx: Context, x: Numeric, dots: Dots = NO_DOTS) -> None:
    """Draw each month or quarter across the years, with its mean.

    > monthplot(AirPassengers)
    """
    values, period = doubles(x), _period(x)
    seasons, places = doubles(ctx.apply("cycle", x)), np.arange(1, period + 1)
    across = seasons + np.linspace(-0.45, 0.45, len(values))
    settings = {"xlab": "", "ylab": ctx.label("x")} | dict(dots.items())
    ctx.apply("plot", across, values, type="n", xaxt="n", **settings)
    names = {12: [month[0] for month in MONTHS], 4: ["Q1", "Q2", "Q3", "Q4"]}
    ctx.apply("axis", 1, places, names.get(period, places))
    for season in np.unique(seasons).tolist():
        own = seasons == season
        ctx.apply("lines", across[own], values[own])
        ctx.apply("lines", [season - 0.45, season + 0.45], np.full(2, np.nanmean(values[own])))


@builtin("lag.plot", visible=False)
def lag_plot(
    ctx: Context, x: Numeric, lags: int = 1, do_lines: bool | None = None, dots: Dots = NO_DOTS
) -> None:
    """Draw a series against itself 1 to `lags` steps apart.

    > lag.plot(LakeHuron, 4, do.lines = FALSE)
    """
    values = doubles(x)
    if not 0 < lags < len(values) or Clock.of(x).length != len(values):
        raise RError("'lags' must be positive and less than the length of a single series")
    kind = "b" if (len(values) <= 150 if do_lines is None else do_lines) else "p"
    with temporary_par(ctx, mfrow=ctx.apply("n2mfrow", lags), mar=[4, 4, 1, 1]):
        for lag in range(1, lags + 1):
            settings = {"type": kind, "xlab": f"lag {lag}", "ylab": ctx.label("x")}
            ctx.apply("plot", values[lag:], values[:-lag], **settings | dict(dots.items()))
            ctx.apply("abline", 0, 1, lty=2, col="gray")
