"""Fitting a distribution to a sample by maximum likelihood."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import as_builtin, builtin
from rlite.interpreter.parameters import Context, Doubles, Unsupported
from rlite.numerics.arrays import Floats
from rlite.values import Double, List, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.indexing import member

_Estimates = Mapping[str, float]
_DENSITIES = {
    "normal": "dnorm",
    "lognormal": "dlnorm",
    "exponential": "dexp",
    "poisson": "dpois",
    "gamma": "dgamma",
    "weibull": "dweibull",
    "logistic": "dlogis",
}


def _weibull_moments(x: Floats) -> _Estimates:
    """The logs have a Gumbel distribution, whose mean and spread give the parameters roughly."""
    shape = 1.2 / np.log(x).std(ddof=1)
    return {"shape": shape, "scale": np.exp(np.log(x).mean() + 0.572 / shape)}


# Estimates with their standard errors for one observation, where they have a formula.
_EXACT: Mapping[str, Callable[[Floats], tuple[_Estimates, list[float]]]] = {
    "normal": lambda x: ({"mean": x.mean(), "sd": x.std()}, [x.std(), x.std() / 2**0.5]),
    "lognormal": lambda x: (
        {"meanlog": np.log(x).mean(), "sdlog": np.log(x).std()},
        [np.log(x).std(), np.log(x).std() / 2**0.5],
    ),
    "exponential": lambda x: ({"rate": 1 / x.mean()}, [1 / x.mean()]),
    "poisson": lambda x: ({"lambda": x.mean()}, [x.mean() ** 0.5]),
}
_STARTS: Mapping[str, Callable[[Floats], _Estimates]] = {
    "gamma": lambda x: {"shape": x.mean() ** 2 / x.var(ddof=1), "rate": x.mean() / x.var(ddof=1)},
    "weibull": _weibull_moments,
    "logistic": lambda x: {
        "location": np.median(x),
        "scale": np.ptp(np.quantile(x, [0.25, 0.75])) / 2,
    },
}


@builtin("fitdistr")
def fit_distribution(ctx: Context, x: Doubles, densfun: str, start: Unsupported = None) -> Value:
    """Maximum likelihood estimates of a distribution's parameters, with their standard errors.

    `densfun` is "normal", "lognormal", "exponential", "Poisson", "gamma", "weibull" or "logistic".

    > MASS::fitdistr(precip, "gamma")
    """
    name = densfun.lower().replace("-", "")
    if name not in _DENSITIES:
        raise RError("unsupported distribution", f"rlite fits {', '.join(_DENSITIES)}.")
    if len(x) < 2 or not np.isfinite(x).all():
        raise RError("'x' contains missing or infinite values", "It needs two values or more.")
    if name not in ("normal", "logistic") and (
        x.min() < 0 or (name == "lognormal" and not x.all())
    ):
        raise RError(f"need positive values to fit a {densfun} distribution")

    def misfit(parameters: Doubles) -> float:
        if name in _STARTS and min(parameters[name == "logistic" :]) <= 0:
            return np.inf
        densities = ctx.apply(_DENSITIES[name], x, *parameters, log=True)
        return -float(doubles(densities).sum())

    if name in _EXACT:
        estimates, errors = _EXACT[name](x)
        point, covariance = np.array([*estimates.values()]), np.diag(np.square(errors)) / len(x)
    else:
        estimates = _STARTS[name](x)
        scales = [1.0, estimates.get("rate", 1.0)]
        search = ctx.apply(
            "optim",
            [*estimates.values()],
            as_builtin(misfit),
            method="BFGS",
            hessian=True,
            control={"parscale": scales},
        )
        point = doubles(member(search, "par"))
        covariance = np.linalg.pinv(doubles(member(search, "hessian")).reshape(2, 2))
    names = list(estimates)
    fields = {
        "estimate": Double.of(point, names),
        "sd": Double.of(np.sqrt(covariance.diagonal()), names),
        "vcov": matrix(covariance, names, names),
        "loglik": -misfit(point),
        "n": len(x),
    }
    return to_r(fields).with_class("fitdistr")


@builtin("print", method="fitdistr", visible=False)
def print_distribution_fit(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show each estimate above its standard error."""
    numbers = ctx.apply("rbind", member(x, "estimate"), member(x, "sd"))
    texts = as_character(ctx.apply("format", numbers, digits=digits)).strings()
    names = member(x, "estimate").name_list()
    width = len(texts[0]) if texts else 0
    headers = [(name + " " * ((width - len(name) + 1) // 2)).rjust(width + 2) for name in names]
    for cells in (headers, map(" {} ".format, texts[::2]), map("({})".format, texts[1::2])):
        ctx.write("".join(f" {cell}" for cell in cells) + "\n")
    return x


@builtin("coef", method="fitdistr")
@builtin("vcov", method="fitdistr")
def estimates_or_covariance(ctx: Context, object_: List) -> Value:
    """The estimates of a fitted distribution, or their covariance."""
    return member(object_, "estimate" if ctx.generic == "coef" else "vcov")


@builtin("logLik", method="fitdistr")
def log_likelihood(object_: List) -> Value:
    """The log-likelihood of a fitted distribution."""
    attrs = {"df": to_r(len(member(object_, "estimate"))), "nobs": member(object_, "n")}
    return Double(doubles(member(object_, "loglik")), attrs).with_class("logLik")
