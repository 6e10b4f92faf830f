"""The ordinary bootstrap, and its confidence intervals."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import (
    NO_DOTS,
    Context,
    Dots,
    Doubles,
    Function,
    Integers,
    Strings,
    Unsupported,
    choose,
)
from rlite.library.base.output.printing import print_settings
from rlite.library.graphics.par import temporary_par
from rlite.library.stats.modelling.fields import field_number, field_numbers
from rlite.library.stats.modelling.intervals import tail_probabilities
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.rounding import round_to
from rlite.render.arrays import matrix_view
from rlite.render.fits import call_lines
from rlite.render.views import TemplateView
from rlite.stats.bootstrap import Resampling, adjusted_tails, normal_interval, order_statistics
from rlite.values import Atomic, Character, Double, Integer, List, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.factors import as_factor, codes_of
from rlite.values.frames import height
from rlite.values.indexing import member
from rlite.values.records import Record
from rlite.values.vectors import check_length


class Bootstrap(NamedTuple):
    original: Value
    # Each has a row for each replicate.
    replicates: Floats
    samples: Indices
    data: Value
    statistic: Function
    call: Value
    labels: list[str] | None = None
    strata: Atomic | None = None


class Kind(NamedTuple):
    """A kind of interval: its field in the result, and its title and name in print."""

    field: str
    title: str
    name: str


_KINDS = {
    "norm": Kind("normal", "     Normal", "normal"),
    "basic": Kind("basic", "     Basic", "basic"),
    "stud": Kind("student", "   Studentized", "studentized"),
    "perc": Kind("percent", "    Percentile", "percentile"),
    "bca": Kind("bca", "      BCa", "BCa"),
}
_FIELDS: Mapping[str, Callable[[Bootstrap], object]] = {
    "t0": lambda b: b.original,
    "t": lambda b: matrix(b.replicates, None, b.labels),
    "R": lambda b: float(len(b.replicates)),
    "data": lambda b: b.data,
    "statistic": lambda b: b.statistic,
    "sim": lambda _: "ordinary",
    "call": lambda b: b.call,
    "stype": lambda _: "i",
    "strata": lambda b: b.strata or np.ones(height(b.data)),
}
USUAL_LEVEL = np.array([0.95])
# An end of an interval that has no more replicates beyond it than this is unstable.
_FEW_BEYOND = 10


@builtin("boot")
def boot(
    ctx: Context,
    data: Value,
    statistic: Function,
    R: int,
    sim: Literal["ordinary"] = "ordinary",
    stype: Literal["i"] = "i",
    strata: Atomic | None = None,
    weights: Unsupported = None,
    dots: Dots = NO_DOTS,
    *,
    parallel: Unsupported = None,
) -> Value:
    """Apply `statistic(data, rows)` to `R` samples of the rows, drawn with replacement.

    With `strata`, each stratum is resampled apart.

    > boot::boot(cars, function(d, i) cor(d$speed[i], d$dist[i]), R = 50)
    """
    if strata is not None and (len(strata) != height(data) or strata.has_na()):
        raise RError("'strata' must have a value for each row")
    return bootstrap_record(resampled(ctx, data, statistic, R, dots, strata))


def _groups(rows: int, strata: Atomic | None) -> list[Indices]:
    codes = np.zeros(rows) if strata is None else codes_of(as_factor(strata))
    return [np.flatnonzero(codes == code) for code in np.unique(codes)]


def bootstrap_record(result: Bootstrap) -> Value:
    return Record(result, _FIELDS, "boot")


def resampled(
    ctx: Context,
    data: Value,
    statistic: Function,
    R: int,
    dots: Dots = NO_DOTS,
    strata: Atomic | None = None,
) -> Bootstrap:
    rows = height(data)
    if not rows or R < 1:
        raise RError("no data in call to 'boot'" if not rows else "'R' must be at least 1")
    samples, groups = np.empty((R, check_length(rows * R) // R), np.intp), _groups(rows, strata)
    for members in groups:
        drawn = doubles(ctx.apply("sample.int", len(members), len(members) * R, replace=True))
        samples[:, members] = members[drawn.astype(np.intp) - 1].reshape((R, -1), order="F")

    def of(sample: Indices) -> Value:
        return ctx.forward(statistic, data, Integer.of(sample + 1), dots=dots)

    original, replicates = of(np.arange(rows)), [doubles(of(sample)) for sample in samples]
    if any(len(one) != len(original) for one in replicates):
        raise RError("the statistic must give as many numbers for one sample as for another")
    return Bootstrap(
        original, np.array(replicates), samples, data, statistic, ctx.matched_call(), None, strata
    )


@builtin("print", method="boot", visible=False)
def print_bootstrap(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show each statistic with its bias and standard error."""
    original = field_numbers(x, "t0")
    replicates = np.ma.masked_invalid(doubles(member(x, "t")).reshape(len(original), -1))
    columns = [original, replicates.mean(axis=1) - original, replicates.std(axis=1, ddof=1)]
    labels = [f"t{at + 1}*" for at in range(len(original))]
    numbers = np.column_stack([np.ma.filled(column, np.nan) for column in columns])
    table = matrix(numbers, labels, ("original", " bias  ", " std. error"))
    call = call_lines(member(x, "call"))
    is_stratified = len(ctx.apply("unique", member(x, "strata"))) > 1
    shown = matrix_view(table, print_settings(ctx, digits))
    ctx.show(TemplateView("bootstrap", call=call, table=shown, is_stratified=is_stratified))
    return x


@builtin("plot", method="boot", visible=False)
def plot_bootstrap(ctx: Context, x: Value, index: int = 1) -> None:
    """Draw the histogram and the normal quantile plot of one statistic's replicates."""
    original, replicates, _ = one_statistic(x, index)
    with temporary_par(ctx, mfrow=[1, 2]):
        ctx.apply("hist", replicates, freq=False, main="Histogram of t", xlab="t*")
        ctx.apply("abline", v=original, lty=2)
        ctx.apply("qqnorm", replicates, main="", xlab="Quantiles of Standard Normal", ylab="t*")
        ctx.apply("abline", replicates.mean(), replicates.std(ddof=1), lty=2)


def one_statistic(x: Value, index: int) -> tuple[float, Floats, Resampling]:
    """Its original value, its finite replicates, and the resampling that gave those."""
    if not isinstance(x, Record) or not isinstance(x.source, Bootstrap) or x.edited:
        raise RError("this needs a result as boot() returned it")
    original, replicates, samples = x.source[:3]
    if not 1 <= index <= len(original):
        raise RError("'index' is out of bounds", f"The statistic has {len(original)} values.")
    finite = np.isfinite(replicates[:, index - 1])
    drawn = Resampling(samples[finite], _groups(samples.shape[1], x.source.strata))
    return float(doubles(original)[index - 1]), replicates[finite, index - 1], drawn


@builtin("boot.ci")
def intervals(
    ctx: Context,
    boot_out: Value,
    conf: Doubles = USUAL_LEVEL,
    type: Strings | None = None,
    index: Integers | None = None,
) -> Value:
    """Bootstrap confidence intervals of the types "norm", "basic", "stud", "perc" and "bca".

    `index` gives the positions of the statistic and, for "stud", of its variance.

    > b <- boot::boot(cars$dist, function(x, i) mean(x[i]), R = 200)
    > boot::boot.ci(b, type = c("norm", "perc"))
    """
    usual = [1, 2][: len(member(boot_out, "t0"))]
    first, *others = index.tolist() if index is not None and len(index) else usual or [1]
    original, replicates, samples = one_statistic(boot_out, first)
    if len(np.unique(replicates)) < 2:
        raise RError("all values of t are equal, so there are no confidence intervals")
    wanted = {choose((*_KINDS, "all"), Character.of(one)) for one in type or ["all"]}
    wanted = set(_KINDS) if "all" in wanted else wanted
    if "stud" in wanted and not others:
        warn("bootstrap variances needed for studentized intervals")
        wanted.remove("stud")
    tails, t0 = np.array([tail_probabilities(level) for level in conf]), member(boot_out, "t0")
    fields = {"R": len(replicates), "t0": ctx.apply("[", t0, first), "call": ctx.matched_call()}
    for kind in (kind for kind in _KINDS if kind in wanted):
        if kind == "norm":
            table = np.column_stack([conf, normal_interval(original, replicates, tails)])
        elif kind == "stud":
            variance, variances, _ = one_statistic(boot_out, others[0])
            if len(variances) != len(replicates) or not (variances > 0).all():
                hint = "The second statistic is taken for a variance. Give 'index' or 'type'."
                raise RError("a studentized interval needs positive variances", hint)
            ranks, z = order_statistics(
                (replicates - original) / np.sqrt(variances), tails[:, ::-1]
            )
            table = np.column_stack([conf, round_to(ranks, 2), original - np.sqrt(variance) * z])
        else:
            used = tails[:, ::-1] if kind == "basic" else tails
            used = adjusted_tails(original, replicates, samples, used) if kind == "bca" else used
            ranks, bounds = order_statistics(replicates, used)
            bounds = 2 * original - bounds if kind == "basic" else bounds
            table = np.column_stack([conf, round_to(ranks, 2), bounds])
        fields[_KINDS[kind].field] = matrix(table, None, ["conf", *[""] * (table.shape[1] - 1)])
    return to_r(fields).with_class("bootci")


@builtin("print", method="bootci", visible=False)
def print_intervals(ctx: Context, x: List) -> Value:
    """Show the intervals, and say which rest on too few replicates."""
    count = int(field_number(x, "R"))
    given = ((kind, x.get(kind.field)) for kind in _KINDS.values())
    tables = {kind: table.array() for kind, table in given if isinstance(table, Double)}
    if not tables:
        return x
    levels = 100 * next(iter(tables.values()))[:, 0]
    bounds = np.array([table[:, -2:] for table in tables.values()])
    decimals = max(4 - math.ceil(math.log10(max(abs(field_number(x, "t0")), 1))), 0)
    width = max(len(f"{number:.{decimals}f}") for number in (*levels, *bounds.flat))
    cells = np.char.mod(f"%{width}.{decimals}f", bounds)
    titles, step = [kind.title.ljust(19) for kind in tables], 2 if len(tables) == 4 else 3
    blocks = [
        (titles[at : at + step], zip(levels, cells[at : at + step].swapaxes(0, 1), strict=True))
        for at in range(0, len(tables), step)
    ]
    beyond = {
        kind.name: min(table[:, 1:3].min(), count + 1 - table[:, 1:3].max())
        for kind, table in tables.items()
        if kind.field != "normal"
    }
    view = TemplateView(
        "bootstrap_intervals",
        count=count,
        call=call_lines(member(x, "call")),
        blocks=[(heads, list(rows)) for heads, rows in blocks],
        unstable=[(name, left <= 1) for name, left in beyond.items() if left <= _FEW_BEYOND],
    )
    ctx.show(view)
    return x


@builtin("logit")
@builtin("inv.logit")
def log_odds(ctx: Context, x: Value) -> Value:
    """The log of the odds; and `inv.logit`, its inverse.

    > boot::inv.logit(0.5)
    """
    return ctx.apply("qlogis" if ctx.generic == "logit" else "plogis", x)
