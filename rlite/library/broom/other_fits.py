"""Curves, robust fits, components, subsets and families of tests as tibbles."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame
from rlite.library.broom.fits import (
    coefficient_columns,
    interval_columns,
    new_residuals,
    tibble_of,
    with_added,
    without_excluded,
)
from rlite.library.stats.modelling.intervals import tail_probabilities
from rlite.library.stats.nonlinear.nls import nonlinear_in
from rlite.library.stats.smoothing.loess import LoessModel
from rlite.library.tibble.columns import make_tibble, stack_frames, take
from rlite.numerics.arrays import Floats
from rlite.stats.bootstrap import order_statistics
from rlite.values import NULL, Atomic, Character, Double, List, Logical, Value
from rlite.values.coercion import as_character, as_list, doubles
from rlite.values.frames import height
from rlite.values.indexing import member
from rlite.values.records import Record


def _labels(table: Value, axis: int) -> list[str]:
    return as_character(table.dimnames[axis] or NULL).strings()


def _grid(table: Value) -> Floats:
    if len(table.dim or ()) != 2:
        raise RError("this is not the result that its class says it is")
    return doubles(table).reshape(table.dim or (), order="F")


def _estimates(ctx: Context, fit: Value) -> dict[str, object]:
    table = member(ctx.apply("summary", fit), "coefficients")
    return {"term": _labels(table, 0), **coefficient_columns(_grid(table))}


@builtin("tidy", method="nls")
@builtin("tidy", method="rlm")
def tidy_parameters(
    ctx: Context, x: Value, conf_int: bool = False, conf_level: float = 0.95
) -> List:
    """A row for each parameter. Those of a robust fit have normal intervals and no p-value."""
    return tibble_of(
        _estimates(ctx, x) | (interval_columns(ctx, x, conf_level) if conf_int else {})
    )


@builtin("glance", method="nls")
def glance_curve(ctx: Context, x: Value) -> List:
    """One row, with the convergence and the likelihood."""
    convergence = member(x, "convInfo")
    generics = ("logLik", "AIC", "BIC", "deviance", "df.residual", "nobs")
    return tibble_of(
        {
            "sigma": member(ctx.apply("summary", x), "sigma"),
            **{name: member(convergence, name) for name in ("isConv", "finTol")},
            **{name: ctx.apply(name, x).bare() for name in generics},
        }
    )


@builtin("glance", method="rlm")
def glance_robust(ctx: Context, x: Value) -> List:
    """One row, with the robust scale and the likelihood."""
    own = {"sigma": member(x, "s"), "converged": member(x, "converged")}
    generics = ("logLik", "AIC", "BIC", "deviance", "nobs")
    return tibble_of(own | {name: ctx.apply(name, x) for name in generics})


@builtin("tidy", method="boot")
def tidy_bootstrap(x: List, conf_int: bool = False, conf_level: float = 0.95) -> List:
    """A row for each statistic, with its bias, standard error and percentile interval."""
    original, replicates = member(x, "t0"), _grid(member(x, "t"))
    columns = {
        "statistic": doubles(original),
        "bias": np.nanmean(replicates, axis=0) - doubles(original),
        "std.error": np.nanstd(replicates, axis=0, ddof=1),
    }
    if conf_int:
        tails = tail_probabilities(conf_level)
        bounds = [order_statistics(t[np.isfinite(t)], tails)[1] for t in replicates.T]
        columns |= dict(zip(("conf.low", "conf.high"), np.transpose(bounds), strict=True))
    return tibble_of({**({"term": original.names} if original.names else {}), **columns})


@builtin("tidy", method="numeric")
def tidy_numbers(x: Atomic) -> List:
    """A row for each number, with its name."""
    labels = {"names": x.names} if x.names else {}
    return make_tibble({**labels, "x": x if len(x.dim or ()) == 2 else x.bare()})


@builtin("augment", method="loess")
@builtin("augment", method="nls")
def augment_curve(
    ctx: Context, x: Value, data: DataFrame | None = None, newdata: DataFrame | None = None
) -> List:
    """The data with fitted values and residuals, or new data with predictions."""
    if newdata is not None:
        fitted = doubles(ctx.apply("predict", x, newdata))
        residuals = {} if x.inherits("nls") else new_residuals(ctx, x, newdata, fitted)
        return with_added(newdata, {".fitted": fitted, **residuals})
    added = {
        name: doubles(ctx.apply(generic, x))
        for name, generic in ((".fitted", "fitted"), (".resid", "residuals"))
    }
    if data is not None:
        return with_added(data, added)
    return with_added(_own_rows(x), without_excluded(member(x, "na.action"), added))


def _own_rows(fit: Value) -> List:
    if isinstance(fit, Record) and isinstance(fit.source, LoessModel):
        return fit.source.frame
    return make_tibble(nonlinear_in(fit).frame.to_data_frame().pairs())


@builtin("tidy", method="aovlist")
def tidy_strata(ctx: Context, x: Value) -> List:
    """The F test of each term, in each stratum."""
    tables = []
    for name, stratum in as_list(ctx.apply("summary", x)).pairs():
        table = ctx.apply("tidy", ctx.apply("[[", stratum, 1))
        label = Character.of([name.removeprefix("Error: ")] * height(table))
        tables.append(make_tibble([("stratum", label), *as_list(table).pairs()]))
    return stack_frames(tables)


@builtin("tidy", method="manova")
def tidy_manova(
    ctx: Context, x: Value, test: Literal["Pillai", "Wilks", "Hotelling-Lawley", "Roy"] = "Pillai"
) -> List:
    """The multivariate test of each term."""
    table = member(ctx.apply("summary", x, test=test), "stats")
    criterion = "hl" if test == "Hotelling-Lawley" else test.lower()
    names = ("df", criterion, "statistic", "num.df", "den.df", "p.value")
    return tibble_of({"term": _labels(table, 0), **dict(zip(names, _grid(table).T, strict=True))})


@builtin("tidy", method="pairwise.htest")
def tidy_pairs(x: List) -> List:
    """A row for each pair of groups."""
    table = member(x, "p.value")
    rows, columns = np.nonzero(~np.isnan(_grid(table)))
    first, second = _labels(table, 0), _labels(table, 1)
    return tibble_of(
        {
            "group1": [first[at] for at in rows],
            "group2": [second[at] for at in columns],
            "p.value": _grid(table)[rows, columns],
        }
    )


@builtin("tidy", method="power.htest")
def tidy_power(x: List) -> List:
    """One row, with the size, the effect and the power."""
    wanted = ("n", "delta", "sd", "sig.level", "power", "p1", "p2")
    return make_tibble([(name, value) for name, value in x.pairs() if name in wanted])


@builtin("tidy", method="acf")
def tidy_autocorrelations(x: List) -> List:
    """A row for each lag."""
    return tibble_of({name: doubles(member(x, name)) for name in ("lag", "acf")})


@builtin("tidy", method="regsubsets")
def tidy_subsets(ctx: Context, x: Value) -> List:
    """A row for each model, with its terms and its criteria."""
    summary = ctx.apply("summary", x)
    chosen = member(summary, "which")
    terms = zip(_labels(chosen, 1), _grid(chosen).T, strict=True)
    criteria = {"r.squared": "rsq", "adj.r.squared": "adjr2", "BIC": "bic", "mallows_cp": "cp"}
    return tibble_of(
        {name: Logical.of(column > 0) for name, column in terms}
        | {name: doubles(member(summary, field)) for name, field in criteria.items()}
    )


@builtin("tidy", method="prcomp")
def tidy_components(
    ctx: Context,
    x: List,
    matrix: Literal[
        "u",
        "samples",
        "scores",
        "x",
        "v",
        "rotation",
        "loadings",
        "variables",
        "d",
        "eigenvalues",
        "pcs",
    ] = "u",
) -> List:
    """The scores, the loadings or the variances of principal components, in long form."""
    if matrix in ("d", "eigenvalues", "pcs"):
        importance = _grid(member(ctx.apply("summary", x), "importance"))
        columns = dict(zip(("std.dev", "percent", "cumulative"), importance, strict=False))
        return tibble_of({"PC": np.arange(1.0, importance.shape[1] + 1), **columns})
    is_scores = matrix in ("u", "samples", "scores", "x")
    table = member(x, "x" if is_scores else "rotation")
    rows, components = np.indices(_grid(table).shape).reshape(2, -1)
    labels = table.dimnames[0]
    return tibble_of(
        {
            "row" if is_scores else "column": labels.take(rows) if labels else rows + 1,
            "PC": components + 1.0,
            "value": _grid(table).ravel(),
        }
    )


@builtin("augment", method="prcomp")
def augment_components(ctx: Context, x: List, data: DataFrame | None = None) -> List:
    """The data with each row's scores."""
    scores = member(x, "x")
    rows = len(_grid(scores))
    if data is not None and height(data) != rows:
        raise RError(f"the data have {height(data)} rows, but there are scores for {rows}")
    named = zip(_labels(scores, 1), _grid(scores).T, strict=True)
    return tibble_of(
        {
            ".rownames": _labels(scores, 0) or list(map(str, range(1, rows + 1))),
            **dict(data.pairs() if data else ()),
            **{f".fitted{name}": column for name, column in named},
        }
    )


@builtin("tidy", method="density")
def tidy_density(x: List) -> List:
    """A row for each point of the curve."""
    return make_tibble({name: member(x, name) for name in ("x", "y")})


@builtin("tidy", method="ts")
def tidy_series(ctx: Context, x: Value) -> List:
    """A row for each time, and for each series if there are several."""
    times = Double(doubles(ctx.apply("time", x)))
    if not x.dim:
        return make_tibble({"index": times, "value": x.bare()})
    names = Character.of(_labels(x, 1))
    time, series = np.divmod(np.arange(len(x)), len(names))
    values = take(x.bare(), series * len(times) + time)
    return make_tibble({"index": times.take(time), "series": names.take(series), "value": values})


@builtin("tidy", method="summaryDefault")
@builtin("glance", method="summaryDefault")
def tidy_summary(x: Double) -> List:
    """One row, with the quartiles, the mean and the count of missing values."""
    names = ("minimum", "q1", "median", "mean", "q3", "maximum", "na")
    return make_tibble(zip(names, x.bare().elements(), strict=False))


@builtin("tidy", method="ridgelm")
def tidy_ridge(x: List) -> List:
    """A row for each penalty and term, with the coefficient of the scaled column."""
    scales, penalties = member(x, "scales"), member(x, "lambda")
    penalty, term = np.divmod(np.arange(len(scales) * len(penalties)), len(scales))
    return make_tibble(
        {
            "lambda": take(penalties.bare(), penalty),
            "GCV": take(member(x, "GCV").bare(), penalty),
            "term": Character.of(scales.name_list()).take(term),
            "estimate": member(x, "coef").bare(),
            "scale": take(scales.bare(), term),
        }
    )
