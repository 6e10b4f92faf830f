"""Statistics from their arguments, with the R functions that some of them call."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.graphics.grammar import contours, dots, joint_statistics, statistics
from rlite.graphics.grammar.statistics import Statistic
from rlite.graphics.grammar.table import Table
from rlite.interpreter.parameters import Context
from rlite.library.ggplot2.means import mean_se
from rlite.library.ggplot2.parts import Recipe, Settings
from rlite.library.ggplot2.smoothers import smooth_recipe
from rlite.numerics.arrays import Floats
from rlite.stats.density import BANDWIDTH_RULES
from rlite.values import Character, Double, List, Value
from rlite.values.coercion import as_list, doubles

_ASSUMED_BINS = {
    "bin": "`stat_bin()` using `bins = 30`. Pick better value `binwidth`.",
    "bin_2d": "`stat_bin2d()` using `bins = 30`. Pick better value `binwidth`.",
    "bindot": "Bin width defaults to 1/30 of the range of the data. "
    "Pick better value with `binwidth`.",
}


def _caller(
    settings: Settings, name: str, extras: str
) -> Callable[[Context, Floats], Value] | None:
    """A function of a vector, which also gets the arguments in a list."""
    function, more = settings.function(name), settings.read(extras, as_list) or List([])
    if function is None:
        return None
    return lambda ctx, x: ctx.invoke(function, [Double(x), *more.items], ["", *more.name_list()])


def _curve(settings: Settings) -> Recipe:
    function = _caller(settings, "fun", "args")
    if function is None:
        raise RError('argument "fun" is missing, with no default')
    settings.configure(statistics.Curve, function=np.asarray)

    def heights(ctx: Context, x: Floats) -> Floats:
        y = doubles(function(ctx, x))
        if len(y) not in (1, len(x)):
            raise RError("`fun` must give one value for each x.", f"It gave {len(y)} for {len(x)}.")
        return y

    return lambda ctx, _: settings.configure(statistics.Curve, function=lambda x: heights(ctx, x))


def _quantile_plot(kind: type[statistics.Quantiles], settings: Settings) -> Recipe:
    settings.values.setdefault("distribution", Character.of("qnorm"))
    quantile = _caller(settings, "distribution", "dparams")
    if quantile is None:
        raise RError("`distribution` must be a quantile function.")
    statistic = settings.configure(kind, quantile=np.asarray)
    return lambda ctx, _: replace(statistic, quantile=lambda p: doubles(quantile(ctx, p)))


def _summary(kind: type[statistics.Summary], settings: Settings) -> Recipe:
    statistic = settings.configure(kind, summarise=dict)
    whole = _caller(settings, "fun.data", "fun.args")
    parts = {
        column: _caller(settings, name, "fun.args")
        or _caller(settings, f"fun.{column}", "fun.args")
        for column, name in (("y", "fun"), ("ymin", "fun.min"), ("ymax", "fun.max"))
    }

    def summarise(ctx: Context, y: Floats) -> Table:
        if whole is None and any(parts.values()):
            return {
                name: doubles(f(ctx, y)) if f else np.array([np.nan]) for name, f in parts.items()
            }
        result = whole(ctx, y) if whole else mean_se(ctx, y)
        return {name: doubles(value) for name, value in as_list(result).pairs()}

    def recipe(ctx: Context, largest_group: Callable[[], int]) -> Statistic:
        if whole is None and not any(parts.values()):
            ctx.apply("message", "No summary function supplied, defaulting to `mean_se()`")
        return replace(statistic, summarise=partial(summarise, ctx))

    return recipe


def _bandwidth(value: Value) -> float | Callable[[Floats], float]:
    if not isinstance(value, Character) and len(value) == 1 and doubles(value)[0] > 0:
        return float(doubles(value)[0])
    name = value.strings()[0].lower() if isinstance(value, Character) and len(value) else ""
    if name not in BANDWIDTH_RULES:
        raise RError(f"`bw` must be a positive number or one of {', '.join(BANDWIDTH_RULES)}.")
    return BANDWIDTH_RULES[name]


def _plain(kind: type[Statistic], settings: Settings) -> Recipe:
    has_kernel = kind in (statistics.Density, statistics.Violin)
    ready = {"bw": settings.read("bw", _bandwidth)} if has_kernel else {}
    statistic = settings.configure(kind, **ready)
    is_vague = all(
        getattr(statistic, name, None) is None for name in ("bins", "binwidth", "breaks")
    )

    def recipe(ctx: Context, largest_group: Callable[[], int]) -> Statistic:
        if is_vague and kind.name in _ASSUMED_BINS:
            ctx.apply("message", _ASSUMED_BINS[kind.name])
        return statistic

    return recipe


def _dot_bins(settings: Settings) -> Recipe:
    is_upright = settings.get("binaxis", str) == "y"
    return _plain(dots.UprightDotBins if is_upright else dots.DotBins, settings)


_PLAIN = (
    *(Statistic, statistics.Count, statistics.Bin, statistics.Density, statistics.Violin),
    *(statistics.Box, statistics.Ecdf, statistics.Align),
    *(joint_statistics.Sum, joint_statistics.Cells, joint_statistics.Ellipse),
    *(contours.Contours, contours.Bands, contours.DensityContours, contours.DensityBands),
)
_READERS: dict[str, Callable[[Settings], Recipe]] = {
    **{kind.name: partial(_plain, kind) for kind in _PLAIN},
    "smooth": smooth_recipe,
    "function": _curve,
    "summary": partial(_summary, statistics.Summary),
    "summary_bin": partial(_summary, statistics.BinnedSummary),
    "bindot": _dot_bins,
    "qq": partial(_quantile_plot, statistics.Quantiles),
    "qq_line": partial(_quantile_plot, statistics.QuantileLine),
}


def statistic_recipe(name: str, settings: Settings) -> Recipe:
    if name not in _READERS:
        hint = did_you_mean(name, _READERS) or f"rlite has {', '.join(_READERS)}."
        raise RError(f'Can\'t find stat called "{name}".', hint)
    return _READERS[name](settings)
