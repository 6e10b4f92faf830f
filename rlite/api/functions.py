"""R's functions with Python's signatures. Each call has a session of its own."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias, overload

import pandas as pd
from numpy.typing import ArrayLike

from rlite.api.calling import as_typed, call, entering
from rlite.api.formulas import Column, ModelCall
from rlite.api.incoming import Data, common_index, to_value, to_vector
from rlite.api.results import Fit, HypothesisTest, Model, Result, from_r
from rlite.numerics.arrays import Floats
from rlite.session import Session
from rlite.values import Call, Symbol, Value
from rlite.values.coercion import doubles

Alternative: TypeAlias = Literal["two.sided", "less", "greater"]
NaAction: TypeAlias = Literal["na.omit", "na.exclude", "na.fail"]
Family: TypeAlias = Literal[
    "gaussian", "binomial", "poisson", "Gamma", "inverse.gaussian", "quasibinomial", "quasipoisson"
]


def lm(
    formula: str,
    data: Data,
    *,
    subset: Column | None = None,
    weights: Column | None = None,
    offset: Column | None = None,
    na_action: NaAction | None = None,
    contrasts: Mapping[str, str] | None = None,
) -> Fit:
    """Fit a linear model by least squares. Rows with missing values are dropped.

    `subset`, `weights` and `offset` each take an array, the name of a column, or R code on the
    columns such as `"1 / x"`. `contrasts` maps a factor to a coding such as `"contr.sum"`.
    """
    model = ModelCall(formula, data, subset=subset, weights=weights, offset=offset)
    return Fit(model.session, model.run("lm", na_action=na_action, contrasts=contrasts))


def glm(
    formula: str,
    data: Data,
    family: Family = "gaussian",
    *,
    link: str | None = None,
    subset: Column | None = None,
    weights: Column | None = None,
    offset: Column | None = None,
    na_action: NaAction | None = None,
    contrasts: Mapping[str, str] | None = None,
    maxit: int | None = None,
) -> Fit:
    """Fit a generalised linear model. `link` replaces the family's own; the rest is as in `lm`."""
    model = ModelCall(formula, data, subset=subset, weights=weights, offset=offset)
    code: Value = Symbol(family) if link is None else Call(family, [to_value(link)], ["link"])
    fit = model.run("glm", family=code, na_action=na_action, contrasts=contrasts, maxit=maxit)
    return Fit(model.session, fit)


def cor_test(
    x: ArrayLike,
    y: ArrayLike,
    *,
    alternative: Alternative = "two.sided",
    method: Literal["pearson", "kendall", "spearman"] = "pearson",
    exact: bool | None = None,
    conf_level: float = 0.95,
    continuity: bool = False,
) -> HypothesisTest:
    """Test whether two paired samples are associated. Pairs with a missing value are dropped."""
    session, samples = Session(), {"x": x, "y": y}
    common_index({key: one.index for key, one in samples.items() if isinstance(one, pd.Series)})
    # The text of the result calls the samples by their own names, if they have two.
    labels = [str(getattr(one, "name", None) or key) for key, one in samples.items()]
    if len({*labels, "cor.test"}) < 3:
        labels = list(samples)
    for label, sample in zip(labels, samples.values(), strict=True):
        session.interpreter.global_env.set(label, to_vector(sample, label))
    options = {
        "alternative": alternative,
        "method": method,
        "exact": exact,
        "conf_level": conf_level,
        "continuity": continuity,
    }
    code: dict[str, Value] = {"x": Symbol(labels[0]), "y": Symbol(labels[1])}
    code |= {name: to_value(option) for name, option in options.items()}
    with entering(session) as ctx:
        return HypothesisTest(session, ctx.evaluate(as_typed("cor.test", code)))


@overload
def standard_units(x: pd.Series[Any], sample: bool = False) -> pd.Series[float]: ...
@overload
def standard_units(x: ArrayLike, sample: bool = False) -> Floats: ...
def standard_units(x: ArrayLike, sample: bool = False) -> pd.Series[float] | Floats:
    """How many SDs each value lies above the mean. With `sample`, the SD is over n - 1, not n."""
    vector = to_vector(x, "x")
    scores = doubles(call(Session(), "standard_units", vector, named={"sample": sample})).copy()
    return pd.Series(scores, x.index, name=x.name) if isinstance(x, pd.Series) else scores


def rms_error(fit: Model) -> float:
    """The root mean square of the residuals, over n."""
    return float(_apply("rms_error", fit))


def variation(fit: Model) -> pd.Series[float]:
    """The `explained`, `unexplained` and `total` sums of squares."""
    return pd.Series(_apply("variation", fit))


def line_from_stats(
    mean_x: float, sd_x: float, mean_y: float, sd_y: float, r: float, n: int | None = None
) -> Model:
    """The regression line from five summary statistics. With `n`, it has tests and intervals."""
    session = Session()
    given = {"mean_x": mean_x, "sd_x": sd_x, "mean_y": mean_y, "sd_y": sd_y, "r": r, "n": n}
    numbers = [to_value(x, name) for name, x in given.items() if x is not None]
    return Model(session, call(session, "line_from_stats", *numbers))


def cor_test_from_stats(
    r: float, n: int, *, alternative: Alternative = "two.sided", conf_level: float = 0.95
) -> HypothesisTest:
    """The test and interval for a correlation of `r` in `n` pairs."""
    session, options = Session(), {"alternative": alternative, "conf_level": conf_level}
    return HypothesisTest(session, call(session, "cor_test_from_stats", r, n, named=options))


def slope_test(
    fit: Model,
    term: str | None = None,
    null: float = 0.0,
    *,
    alternative: Alternative = "two.sided",
    conf_level: float = 0.95,
) -> HypothesisTest:
    """Test whether a slope, by default the only one, equals `null`."""
    session = Session()
    options = {"term": term, "null": null, "alternative": alternative, "conf_level": conf_level}
    return HypothesisTest(session, call(session, "slope_test", fit, named=options))


def nearest_neighbors(
    formula: str, data: Data, *, radius: float | None = None, k: int | None = None
) -> Model:
    """Predict y by its mean over the rows within `radius` of x, or over the `k` nearest."""
    model = ModelCall(formula, data)
    return Model(model.session, model.run("nearest_neighbors", radius=radius, k=k))


def diagnose(fit: Fit) -> pd.DataFrame:
    """What is wrong with a fit, one row a finding."""
    return fit.diagnose()


def compare_models(*fits: Fit, **named_fits: Fit) -> Result:
    """One table of the coefficients and the fit of several models."""
    session = Session()
    given = {f"Model {number}": fit for number, fit in enumerate(fits, 1)} | named_fits
    values = [to_value(fit, name) for name, fit in given.items()]
    with entering(session) as ctx:
        return Result(session, ctx.invoke("compare_models", values, list(given)))


def _apply(function: str, *arguments: object) -> Any:
    session = Session()
    return from_r(session, call(session, function, *arguments))
