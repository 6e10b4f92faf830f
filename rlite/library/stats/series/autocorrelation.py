"""Autocorrelations and cross-correlations of series, such as residuals in time order."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from rlite.errors import RError, caution
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles, Function
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.inference.htest import CHI_SQUARED_FIELDS, Htest, as_htest
from rlite.library.stats.inference.samples import numbers, require_same_length
from rlite.library.stats.multivariate.correlation import Variables, variables_of
from rlite.library.stats.series.clocks import (
    Clock,
    common_clock,
    values_on,
)
from rlite.numerics.arrays import Floats
from rlite.numerics.rounding import round_to
from rlite.render.arrays import array_view
from rlite.render.elements import format_numbers
from rlite.render.settings import PrintSettings
from rlite.render.vectors import named_values
from rlite.render.views import TemplateView, View
from rlite.stats import autocorrelation
from rlite.values import NULL, Character, Double, List, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix, shaped, to_r
from rlite.values.vectors import NA_REAL

_QUANTITIES = {
    "correlation": "Autocorrelations",
    "covariance": "Autocovariances",
    "partial": "Partial autocorrelations",
}


@builtin("acf", visible=None)
def acf(
    ctx: Context,
    x: Value,
    lag_max: float | None = None,
    type: Literal["correlation", "covariance", "partial"] = "correlation",
    plot: bool = True,
    na_action: Function | None = None,
    demean: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """The correlation of a series with itself at each lag, plotted unless `plot = FALSE`.

    > acf(faithful$waiting, lag.max = 5, plot = FALSE)
    """
    if type == "partial":
        return pacf(ctx, x, lag_max, plot, na_action, dots)
    series = _series(ctx, x, na_action)
    values, lags = _by_lag(series, lag_max, type, demean)
    result = _result(
        values, type, series.rows, lags / Clock.of(x).frequency, ctx.label("x"), series.names
    )
    return _deliver(ctx, result, plot, dots)


@builtin("pacf", visible=None)
def pacf(
    ctx: Context,
    x: Value,
    lag_max: float | None = None,
    plot: bool = True,
    na_action: Function | None = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """The correlation of one series with itself at each lag, given the shorter lags.

    > pacf(faithful$waiting, lag.max = 5, plot = FALSE)
    """
    series = _series(ctx, x, na_action)
    if len(series.columns) > 1:
        raise RError("partial autocorrelations of several series are not supported")
    last = _last_lag(series, lag_max, least=1)
    values = autocorrelation.partial_autocorrelations(series.columns[0], last).reshape(-1, 1, 1)
    lags = np.arange(1, last + 1).reshape(-1, 1, 1) / Clock.of(x).frequency
    result = _result(values, "partial", series.rows, lags, ctx.label("x"), None)
    return _deliver(ctx, result, plot, dots)


@builtin("ccf", visible=None)
def ccf(
    ctx: Context,
    x: Value,
    y: Value,
    lag_max: float | None = None,
    type: Literal["correlation", "covariance"] = "correlation",
    plot: bool = True,
    na_action: Function | None = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """The correlation of `x`, shifted by each lag, with `y`. Series meet at their shared times.

    > ccf(longley$GNP, longley$Unemployed, lag.max = 3, plot = FALSE)
    """
    if "tsp" not in x.attrs or "tsp" not in y.attrs:
        require_same_length(x, y, "x", "y")
        x, y = (each.with_attr("tsp", Clock.of(x).tsp()) for each in (x, y))
    clock = common_clock([x, y], union=False)
    if clock.length < 1:
        raise RError("non-intersecting series")
    shared = [
        values_on(Double(numbers(each, name), each.attrs), clock).data
        for each, name in ((x, "x"), (y, "y"))
    ]
    series = _series(ctx, matrix(np.column_stack(shared)), na_action)
    values, lags = (
        np.append(table[:0:-1, 1, 0], table[:, 0, 1]).reshape(-1, 1, 1)
        for table in _by_lag(series, lag_max, type, demean=True)
    )
    names = Character.of(f"{ctx.label('x')} & {ctx.label('y')}")
    result = _result(values, type, series.rows, lags / Clock.of(x).frequency, "X", names)
    return _deliver(ctx, result, plot, dots)


@builtin("Box.test")
def box_test(
    ctx: Context,
    x: Value,
    lag: int = 1,
    type: Literal["Box-Pierce", "Ljung-Box"] = "Box-Pierce",
    fitdf: float = 0.0,
) -> Htest:
    """Test whether the first `lag` autocorrelations are all zero.

    > Box.test(faithful$waiting, lag = 3, type = "Ljung-Box")
    """
    series = variables_of(x, "x")
    if len(series.columns) != 1:
        raise RError("x is not a vector or univariate time series")
    if not 1 <= lag < series.rows:
        raise RError("invalid 'lag'", f"Give at least 1, and less than the length, {series.rows}.")
    test = autocorrelation.portmanteau_test(
        series.columns[0], lag, fitdf, ljung=type == "Ljung-Box"
    )
    return as_htest(test, ctx.label("x"), CHI_SQUARED_FIELDS)


@builtin("[", method="acf")
def select_lags(x: List, i: Doubles) -> Value:
    """The autocorrelations at some lags.

    > acf(faithful$waiting, plot = FALSE)[1:3]
    """
    values, lags = _arrays(x)
    matches = np.isclose(i[:, None], lags[:, 0, 0])
    is_found = np.reshape(matches.any(axis=1), (-1, 1, 1))
    chosen = {
        name: to_r(np.where(is_found, table[matches.argmax(axis=1)], NA_REAL))
        for name, table in (("acf", values), ("lag", lags))
    }
    return List([chosen.get(name, item) for name, item in x.pairs()], x.attrs)


@builtin("print", method="acf", visible=False)
def print_acf(ctx: Context, x: List, digits: int = 3) -> Value:
    """Print autocorrelations under their lags, rounded to `digits` places.

    > print(acf(faithful$waiting, lag.max = 5, plot = FALSE), digits = 2)
    """
    settings = print_settings(ctx)
    kind, series = ("".join(_strings(x, name)) for name in ("type", "series"))
    values, lags = _arrays(x)
    if kind != "covariance":
        values = round_to(values, digits)
    if values.shape[1] == 1:
        labels = format_numbers(lags.ravel(), settings.with_digits(3))
        table: View = named_values(Double.of(values, labels), settings.with_digits(digits))
    else:
        table = _several_series(values, lags, _strings(x, "snames"), settings)
    quantity = _QUANTITIES.get(kind, kind)
    ctx.show(TemplateView("acf", quantity=quantity, series=series, values=table))
    return x


def _several_series(
    values: Floats, lags: Floats, names: list[str], settings: PrintSettings
) -> View:
    value_texts = format_numbers(values.ravel("F"), settings)
    lag_texts = format_numbers(lags.ravel("F"), settings.with_digits(3))
    cells = [f"{value} ({lag})" for value, lag in zip(value_texts, lag_texts, strict=True)]
    table = shaped(Character.of(cells), values.shape, ([""] * len(values), names, names))
    return array_view(table, settings._replace(quote=False))


def _series(ctx: Context, x: Value, na_action: Function | None) -> Variables:
    series = variables_of(x if na_action is None else ctx.apply(na_action, x), "x")
    if not series.rows or not series.columns:
        raise RError("'x' must have one or more observations")
    if na_action is None and np.isnan(series.columns).any():
        raise RError("missing values in object", "To allow them, give na.action = na.pass.")
    if series.names is None and len(series.columns) > 1:
        names = [f"Series {i + 1}" for i in range(len(series.columns))]
        return series._replace(names=Character.of(names))
    return series


def _by_lag(
    series: Variables, lag_max: float | None, kind: str, demean: bool
) -> tuple[Floats, Floats]:
    """The values and lags for each pair of series. Below the diagonal, lags are negative."""
    last, count = _last_lag(series, lag_max, least=0), len(series.columns)
    measure = (
        autocorrelation.autocovariances
        if kind == "covariance"
        else autocorrelation.autocorrelations
    )
    lags = np.arange(last + 1.0)[:, None, None] * (1 - 2 * np.tri(count, k=-1))
    return measure(series.array(), last, demean=demean), lags + 0.0


def _last_lag(series: Variables, lag_max: float | None, least: int) -> int:
    if lag_max is None:
        lag_max = 10 * math.log10(series.rows / len(series.columns))
    last = min(lag_max, series.rows - 1)
    if not last >= least:
        raise RError(f"'lag.max' must be at least {least}", f"The series has {series.rows} values.")
    return int(last)


def _result(
    values: Floats, kind: str, n: int, lags: Floats, series: str, names: Character | None
) -> Value:
    fields = {"acf": values, "type": kind, "n.used": n, "lag": lags, "series": series}
    return to_r({**fields, "snames": names}).with_class("acf")


def _deliver(ctx: Context, result: Value, plot: bool, dots: Dots) -> Value:
    if plot:
        ctx.forward("plot", result, dots=dots)
    elif dots.values:
        caution(f"with plot = FALSE, nothing uses '{dots.names[0] or '...'}'")
    ctx.set_visible(not plot)
    return result


def _arrays(x: List) -> tuple[Floats, Floats]:
    values, lags = x.get("acf") or NULL, x.get("lag") or NULL
    dim = values.dim or ()
    if len(dim) != 3 or lags.dim != dim or not len(values):
        raise RError("'x' is not a result of acf()", "Its 'acf' and 'lag' must be like arrays.")
    return doubles(values).reshape(dim, order="F"), doubles(lags).reshape(dim, order="F")


def _strings(x: List, field: str) -> list[str]:
    return as_character(x.get(field) or NULL).strings()
