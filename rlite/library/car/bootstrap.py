"""The bootstrap of a fit, and car's summaries of any bootstrap."""

from __future__ import annotations

from typing import Literal, TypeAlias

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import as_builtin, builtin
from rlite.interpreter.parameters import (
    NO_DOTS,
    Context,
    Dots,
    Doubles,
    Function,
    Integers,
    Strings,
)
from rlite.library.boot.bootstrap import USUAL_LEVEL, bootstrap_record, one_statistic, resampled
from rlite.library.graphics.par import temporary_par
from rlite.library.stats.linear.lm import lm_record
from rlite.library.stats.modelling.intervals import chosen_coefficients, tail_probabilities
from rlite.library.stats.modelling.models import model_in
from rlite.numerics.arrays import Floats
from rlite.stats.bootstrap import adjusted_tails, normal_interval, order_statistics
from rlite.stats.linear_model import LinearFit
from rlite.values import NA_REAL, NULL, Atomic, Call, Character, Double, Integer, List, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix
from rlite.values.frames import make_frame
from rlite.values.indexing import member

Kind: TypeAlias = Literal["bca", "norm", "basic", "perc"]

_TITLES = {"bca": "bca", "norm": "normal", "basic": "basic", "perc": "percent"}


@builtin("Boot")
def bootstrap_fit(
    ctx: Context,
    object: Value,
    f: Function | None = None,
    labels: Strings | None = None,
    R: int = 999,
    method: Literal["case", "residual"] = "case",
) -> Value:
    """Resample the rows or the residuals of a fit, and apply `f`, by default `coef`, to each fit.

    > summary(car::Boot(lm(dist ~ speed, cars), R = 50))
    """
    model, statistic = model_in(object), f or "coef"
    if method == "residual" and not isinstance(model.fit, LinearFit):
        raise RError("the residual bootstrap is only for linear models of one response")
    if method == "residual" and model.fit.observations < model.height:
        raise RError("some weights are zero", "Leave those rows out with 'subset'.")
    original = ctx.apply(statistic, object)
    names = labels or (original.names and original.name_list())
    names = names or [f"V{at + 1}" for at in range(len(original))]
    if len(names) != len(original):
        raise RError("'labels' must have a name for each statistic")
    used = doubles(model.frame.select(Integer.of(np.arange(model.frame.full_height) + 1)))

    def refitted(rows: Integers) -> Value:
        if method == "residual":
            return lm_record(model.with_fit(_with_residuals_of(model.fit, rows - 1)))
        call = ctx.apply("[[<-", model.call, "subset", value=used[rows - 1])
        assert isinstance(call, Call)
        return ctx.evaluate(call, model.observed.env)

    def replicate(data: Value, rows: Integers) -> Value:
        if np.array_equal(rows, np.arange(len(used)) + 1):
            return Double.of(doubles(original), names)
        fit = refitted(rows)
        has_rank = doubles(member(fit, "rank")) == doubles(member(object, "rank"))
        return ctx.apply(statistic, fit) if has_rank else Double(np.full(len(names), NA_REAL))

    data = model.observed.data_frame()
    return bootstrap_record(resampled(ctx, data, as_builtin(replicate), R)._replace(labels=names))


def _with_residuals_of(fit: LinearFit, rows: Integers) -> LinearFit:
    """Algorithm 6.3 of Davison and Hinkley (1997): residuals of equal variance, centred."""
    residuals = fit.weighted_residuals / np.sqrt(1 - fit.leverage)
    drawn = (residuals - residuals.mean())[rows]
    drawn = drawn if fit.weights is None else drawn / np.sqrt(fit.weights)
    return LinearFit(fit.design, fit.fitted + drawn, fit.weights, fit.offset)


def _chosen(x: Value, parm: Atomic | None) -> dict[int, str]:
    """The statistics asked for, numbered from 1, less any that is missing, as an aliased one is."""
    original = member(x, "t0")
    names = original.names or Character.of([str(at + 1) for at in range(len(original))])
    chosen = chosen_coefficients(names, parm)
    known = chosen[~np.isnan(doubles(original)[chosen])]
    return {at + 1: names.strings()[at] for at in known.tolist()}


@builtin("summary", method="boot")
def summarize(
    object: List, parm: Atomic | None = None, high_moments: bool = False, extremes: bool = False
) -> Value:
    """Each statistic with the bias, standard error and median of its replicates."""
    chosen, rows = _chosen(object, parm), []
    for index in chosen:
        original, t, _ = one_statistic(object, index)
        if len(t) < 2:
            raise RError(f"the statistic {chosen[index]} has fewer than two finite replicates")
        row = {"R": len(t), "original": original, "bootBias": t.mean() - original}
        row |= {"bootSE": t.std(ddof=1), "bootMed": np.median(t)}
        if extremes:
            row |= {"bootMin": t.min(), "bootMax": t.max(), "bootRange": np.ptp(t)}
        if high_moments:
            z = (t - t.mean()) / t.std(ddof=1)
            row |= {"bootSkew": np.mean(z**3), "bootKurtosis": np.mean(z**4) - 3}
        rows.append(row)
    columns = {name: Double.of([row[name] for row in rows]) for name in (rows[0] if rows else ())}
    return make_frame(columns, list(chosen.values())).with_class("summary.boot", "data.frame")


@builtin("print", method="summary.boot", visible=False)
def print_summary(ctx: Context, x: List, digits: int = 5) -> Value:
    """Show the summary of a bootstrap."""
    table: Value = x.with_class("data.frame")
    counts = set(doubles(member(x, "R")).tolist())
    if len(counts) == 1 and len(doubles(member(x, "R"))) > 1:
        ctx.write(f"\nNumber of bootstrap replications R = {counts.pop():.0f} \n")
        table = ctx.apply("[[<-", table, "R", value=NULL)
    ctx.apply("print", table, digits=digits)
    return x


@builtin("vcov", method="boot")
def covariance(ctx: Context, object: List, use: str = "complete.obs") -> Value:
    """The covariance of the replicates."""
    return ctx.apply("cov", member(object, "t"), use=use)


def _bounds(x: Value, index: int, tails: Floats, kind: Kind) -> Floats:
    original, replicates, samples = one_statistic(x, index)
    if kind == "norm":
        return normal_interval(original, replicates, tails)
    if kind == "basic":
        return 2 * original - order_statistics(replicates, 1 - tails)[1]
    used = adjusted_tails(original, replicates, samples, tails) if kind == "bca" else tails
    return order_statistics(replicates, used)[1]


@builtin("confint", method="boot")
def intervals(
    object: List, parm: Atomic | None = None, level: Doubles = USUAL_LEVEL, type: Kind = "bca"
) -> Value:
    """Bootstrap intervals. If there are too few replicates for BCa, they are percentiles."""
    chosen = _chosen(object, parm)
    tails = np.sort(np.array([tail_probabilities(one) for one in level]).ravel())
    try:
        bounds = np.array([_bounds(object, index, tails, type) for index in chosen])
    except RError:
        if type != "bca":
            raise
        warn("BCa method fails for this problem.  Using 'perc' instead")
        return intervals(object, parm, level, "perc")
    headers = [f"{100 * tail:.3g} %" for tail in tails]
    table = matrix(bounds.reshape(len(chosen), len(tails)), list(chosen.values()), headers)
    return table.with_attr("type", Character.of(_TITLES[type])).with_class(
        "confint.boot", "matrix", "array"
    )


@builtin("Confint", method="boot")
def estimates_with_intervals(
    ctx: Context,
    object: List,
    parm: Atomic | None = None,
    level: Doubles = USUAL_LEVEL,
    type: Kind = "bca",
) -> Value:
    """The statistics beside their bootstrap intervals."""
    bounds = intervals(object, parm, level, type)
    estimates = doubles(member(object, "t0"))[np.array(list(_chosen(object, parm)), int) - 1]
    table = ctx.apply("cbind", Estimate=estimates, **{"": ctx.apply("unclass", bounds)})
    return table.with_attr("type", bounds.attrs["type"]).with_class(*bounds.classes)


@builtin("print", method="confint.boot", visible=False)
def print_intervals(ctx: Context, x: Double, dots: Dots = NO_DOTS) -> Value:
    """Show bootstrap intervals under the name of their kind."""
    ctx.apply("cat", "Bootstrap", x.attrs.get("type", NULL), "confidence intervals\n\n")
    ctx.forward("print", ctx.apply("as.data.frame", x.with_attr("class", None)), dots=dots)
    return x


@builtin("hist", method="boot", visible=False)
def histograms(ctx: Context, x: List, parm: Atomic | None = None, dots: Dots = NO_DOTS) -> None:
    """Draw each statistic's replicates, with their density and the original value."""
    chosen = _chosen(x, parm)
    with temporary_par(ctx, mfrow=ctx.apply("n2mfrow", len(chosen))):
        for index, name in chosen.items():
            original, replicates, _ = one_statistic(x, index)
            settings = {"freq": False, "main": "", "xlab": name} | dict(dots.items())
            ctx.apply("hist", replicates, **settings)
            ctx.apply("lines", ctx.apply("density", replicates), lwd=2)
            ctx.apply("abline", v=original, lty=2, lwd=2)
