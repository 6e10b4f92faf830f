"""Continuous distributions that serve as models for data."""

from __future__ import annotations

from rlite.interpreter.builtins import builtin
from rlite.library.stats.distributions.distribution_calls import (
    ONE,
    ZERO,
    Numbers,
    central_or_not,
    elementwise,
    gamma_scale,
)
from rlite.numerics.distributions import (
    beta,
    cauchy,
    exponential,
    gamma,
    logistic,
    lognormal,
    noncentral_beta,
    uniform,
    weibull,
)
from rlite.values import Double


@builtin("dunif")
def dunif(x: Numbers, min: Numbers = ZERO, max: Numbers = ONE, log: bool = False) -> Double:
    """The density of the uniform distribution.

    > dunif(4, min = 2, max = 10)
    """
    return elementwise(uniform.density, x, min, max, log=log)


@builtin("punif")
def punif(
    q: Numbers,
    min: Numbers = ZERO,
    max: Numbers = ONE,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Cumulative probabilities of the uniform distribution.

    > punif(4, min = 2, max = 10)
    """
    return elementwise(uniform.cdf, q, min, max, lower_tail=lower_tail, log=log_p)


@builtin("qunif")
def qunif(
    p: Numbers,
    min: Numbers = ZERO,
    max: Numbers = ONE,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Quantiles of the uniform distribution.

    > qunif(c(0.025, 0.975), min = 2, max = 10)
    """
    return elementwise(uniform.quantile, p, min, max, lower_tail=lower_tail, log=log_p)


@builtin("dexp")
def dexp(x: Numbers, rate: Numbers = ONE, log: bool = False) -> Double:
    """The density of the exponential distribution.

    > dexp(2, rate = 0.25)
    """
    return elementwise(exponential.density, x, rate, log=log)


@builtin("pexp")
def pexp(q: Numbers, rate: Numbers = ONE, lower_tail: bool = True, log_p: bool = False) -> Double:
    """Cumulative probabilities of the exponential distribution.

    > pexp(2, rate = 0.25)
    """
    return elementwise(exponential.cdf, q, rate, lower_tail=lower_tail, log=log_p)


@builtin("qexp")
def qexp(p: Numbers, rate: Numbers = ONE, lower_tail: bool = True, log_p: bool = False) -> Double:
    """Quantiles of the exponential distribution.

    > qexp(c(0.025, 0.975), rate = 0.25)
    """
    return elementwise(exponential.quantile, p, rate, lower_tail=lower_tail, log=log_p)


@builtin("dgamma")
def dgamma(
    x: Numbers,
    shape: Numbers,
    rate: Numbers | None = None,
    scale: Numbers | None = None,
    log: bool = False,
) -> Double:
    """The density of the gamma distribution.

    > dgamma(4, shape = 3, rate = 0.5)
    """
    return elementwise(gamma.density, x, shape, gamma_scale(rate, scale), log=log)


@builtin("pgamma")
def pgamma(
    q: Numbers,
    shape: Numbers,
    rate: Numbers | None = None,
    scale: Numbers | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Cumulative probabilities of the gamma distribution.

    > pgamma(4, shape = 3, rate = 0.5)
    """
    return elementwise(
        gamma.cdf, q, shape, gamma_scale(rate, scale), lower_tail=lower_tail, log=log_p
    )


@builtin("qgamma")
def qgamma(
    p: Numbers,
    shape: Numbers,
    rate: Numbers | None = None,
    scale: Numbers | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Quantiles of the gamma distribution.

    > qgamma(c(0.025, 0.975), shape = 3, rate = 0.5)
    """
    return elementwise(
        gamma.quantile, p, shape, gamma_scale(rate, scale), lower_tail=lower_tail, log=log_p
    )


@builtin("dbeta")
def dbeta(
    x: Numbers, shape1: Numbers, shape2: Numbers, ncp: Numbers | None = None, log: bool = False
) -> Double:
    """The density of the beta distribution.

    > dbeta(0.25, shape1 = 9, shape2 = 23)
    """
    return central_or_not(beta.density, noncentral_beta.density, ncp, x, shape1, shape2, log=log)


@builtin("pbeta")
def pbeta(
    q: Numbers,
    shape1: Numbers,
    shape2: Numbers,
    ncp: Numbers | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Cumulative probabilities of the beta distribution.

    > pbeta(0.25, shape1 = 9, shape2 = 23)
    """
    return central_or_not(
        beta.cdf, noncentral_beta.cdf, ncp, q, shape1, shape2, lower_tail=lower_tail, log=log_p
    )


@builtin("qbeta")
def qbeta(
    p: Numbers,
    shape1: Numbers,
    shape2: Numbers,
    ncp: Numbers | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Quantiles of the beta distribution.

    > qbeta(c(0.025, 0.975), shape1 = 9, shape2 = 23)
    """
    return central_or_not(
        beta.quantile,
        noncentral_beta.quantile,
        ncp,
        p,
        shape1,
        shape2,
        lower_tail=lower_tail,
        log=log_p,
    )


@builtin("dlnorm")
def dlnorm(x: Numbers, meanlog: Numbers = ZERO, sdlog: Numbers = ONE, log: bool = False) -> Double:
    """The density of the lognormal distribution.

    > dlnorm(2, sdlog = 0.5)
    """
    return elementwise(lognormal.density, x, meanlog, sdlog, log=log)


@builtin("plnorm")
def plnorm(
    q: Numbers,
    meanlog: Numbers = ZERO,
    sdlog: Numbers = ONE,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Cumulative probabilities of the lognormal distribution.

    > plnorm(2, sdlog = 0.5)
    """
    return elementwise(lognormal.cdf, q, meanlog, sdlog, lower_tail=lower_tail, log=log_p)


@builtin("qlnorm")
def qlnorm(
    p: Numbers,
    meanlog: Numbers = ZERO,
    sdlog: Numbers = ONE,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Quantiles of the lognormal distribution.

    > qlnorm(c(0.025, 0.975), sdlog = 0.5)
    """
    return elementwise(lognormal.quantile, p, meanlog, sdlog, lower_tail=lower_tail, log=log_p)


@builtin("dlogis")
def dlogis(x: Numbers, location: Numbers = ZERO, scale: Numbers = ONE, log: bool = False) -> Double:
    """The density of the logistic distribution.

    > dlogis(1.5, scale = 2)
    """
    return elementwise(logistic.density, x, location, scale, log=log)


@builtin("plogis")
def plogis(
    q: Numbers,
    location: Numbers = ZERO,
    scale: Numbers = ONE,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Cumulative probabilities of the logistic distribution.

    > plogis(1.5, scale = 2)
    """
    return elementwise(logistic.cdf, q, location, scale, lower_tail=lower_tail, log=log_p)


@builtin("qlogis")
def qlogis(
    p: Numbers,
    location: Numbers = ZERO,
    scale: Numbers = ONE,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Quantiles of the logistic distribution.

    > qlogis(c(0.025, 0.975), scale = 2)
    """
    return elementwise(logistic.quantile, p, location, scale, lower_tail=lower_tail, log=log_p)


@builtin("dweibull")
def dweibull(x: Numbers, shape: Numbers, scale: Numbers = ONE, log: bool = False) -> Double:
    """The density of the Weibull distribution.

    > dweibull(8, shape = 1.5, scale = 10)
    """
    return elementwise(weibull.density, x, shape, scale, log=log)


@builtin("pweibull")
def pweibull(
    q: Numbers, shape: Numbers, scale: Numbers = ONE, lower_tail: bool = True, log_p: bool = False
) -> Double:
    """Cumulative probabilities of the Weibull distribution.

    > pweibull(8, shape = 1.5, scale = 10)
    """
    return elementwise(weibull.cdf, q, shape, scale, lower_tail=lower_tail, log=log_p)


@builtin("qweibull")
def qweibull(
    p: Numbers, shape: Numbers, scale: Numbers = ONE, lower_tail: bool = True, log_p: bool = False
) -> Double:
    """Quantiles of the Weibull distribution.

    > qweibull(c(0.025, 0.975), shape = 1.5, scale = 10)
    """
    return elementwise(weibull.quantile, p, shape, scale, lower_tail=lower_tail, log=log_p)


@builtin("dcauchy")
def dcauchy(
    x: Numbers, location: Numbers = ZERO, scale: Numbers = ONE, log: bool = False
) -> Double:
    """The density of the Cauchy distribution.

    > dcauchy(3, scale = 2)
    """
    return elementwise(cauchy.density, x, location, scale, log=log)


@builtin("pcauchy")
def pcauchy(
    q: Numbers,
    location: Numbers = ZERO,
    scale: Numbers = ONE,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Cumulative probabilities of the Cauchy distribution.

    > pcauchy(3, scale = 2)
    """
    return elementwise(cauchy.cdf, q, location, scale, lower_tail=lower_tail, log=log_p)


@builtin("qcauchy")
def qcauchy(
    p: Numbers,
    location: Numbers = ZERO,
    scale: Numbers = ONE,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Quantiles of the Cauchy distribution.

    > qcauchy(c(0.025, 0.975), scale = 2)
    """
    return elementwise(cauchy.quantile, p, location, scale, lower_tail=lower_tail, log=log_p)
