"""Random draws from each distribution. After `set.seed` they are the numbers that R gives."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.vectors.random_state import random_stream
from rlite.library.base.vectors.sampling import normalized
from rlite.library.stats.distributions.distribution_calls import (
    ONE,
    ZERO,
    DrawCount,
    Parameter,
    draw,
    draw_counts,
    gamma_scale,
    negative_binomial_mean,
)
from rlite.numerics.random import variates
from rlite.numerics.random.multinomial import draw_multinomial
from rlite.values import Atomic, Double, check_length
from rlite.values.conversion import matrix


@builtin("rnorm")
def rnorm(ctx: Context, n: DrawCount, mean: Parameter = ZERO, sd: Parameter = ONE) -> Double:
    """Random draws from the normal distribution.

    > rnorm(3, mean = 67, sd = 3)
    """
    return draw(ctx, variates.normal, n, mean, sd)


@builtin("rt")
def rt(ctx: Context, n: DrawCount, df: Parameter, ncp: Parameter | None = None) -> Double:
    """Random draws from Student's t distribution.

    > rt(3, df = 16)
    """
    if ncp is not None:
        return draw(ctx, variates.noncentral_student, n, df, ncp)
    return draw(ctx, variates.student, n, df)


@builtin("rchisq")
def rchisq(ctx: Context, n: DrawCount, df: Parameter, ncp: Parameter | None = None) -> Double:
    """Random draws from the chi-squared distribution.

    > rchisq(3, df = 1)
    """
    if ncp is not None:
        return draw(ctx, variates.noncentral_chi_squared, n, df, ncp)
    return draw(ctx, variates.chi_squared, n, df)


@builtin("rf")
def rf(
    ctx: Context, n: DrawCount, df1: Parameter, df2: Parameter, ncp: Parameter | None = None
) -> Double:
    """Random draws from the F distribution.

    > rf(3, df1 = 3, df2 = 40)
    """
    if ncp is not None:
        return draw(ctx, variates.noncentral_fisher, n, df1, df2, ncp)
    return draw(ctx, variates.fisher, n, df1, df2)


@builtin("runif")
def runif(ctx: Context, n: DrawCount, min: Parameter = ZERO, max: Parameter = ONE) -> Double:
    """Random draws from the uniform distribution.

    > runif(3, min = 2, max = 10)
    """
    return draw(ctx, variates.uniform, n, min, max)


@builtin("rexp")
def rexp(ctx: Context, n: DrawCount, rate: Parameter = ONE) -> Double:
    """Random draws from the exponential distribution.

    > rexp(3, rate = 0.25)
    """
    return draw(ctx, variates.exponential, n, rate)


@builtin("rgamma")
def rgamma(
    ctx: Context,
    n: DrawCount,
    shape: Parameter,
    rate: Parameter | None = None,
    scale: Parameter | None = None,
) -> Double:
    """Random draws from the gamma distribution.

    > rgamma(3, shape = 3, rate = 0.5)
    """
    return draw(ctx, variates.gamma, n, shape, gamma_scale(rate, scale))


@builtin("rbeta")
def rbeta(
    ctx: Context, n: DrawCount, shape1: Parameter, shape2: Parameter, ncp: Parameter | None = None
) -> Double:
    """Random draws from the beta distribution.

    > rbeta(3, shape1 = 9, shape2 = 23)
    """
    if ncp is not None:
        return draw(ctx, variates.noncentral_beta, n, shape1, shape2, ncp)
    return draw(ctx, variates.beta, n, shape1, shape2)


@builtin("rlnorm")
def rlnorm(ctx: Context, n: DrawCount, meanlog: Parameter = ZERO, sdlog: Parameter = ONE) -> Double:
    """Random draws from the lognormal distribution.

    > rlnorm(3, sdlog = 0.5)
    """
    return draw(ctx, variates.lognormal, n, meanlog, sdlog)


@builtin("rlogis")
def rlogis(
    ctx: Context, n: DrawCount, location: Parameter = ZERO, scale: Parameter = ONE
) -> Double:
    """Random draws from the logistic distribution.

    > rlogis(3, scale = 2)
    """
    return draw(ctx, variates.logistic, n, location, scale)


@builtin("rweibull")
def rweibull(ctx: Context, n: DrawCount, shape: Parameter, scale: Parameter = ONE) -> Double:
    """Random draws from the Weibull distribution.

    > rweibull(3, shape = 1.5, scale = 10)
    """
    return draw(ctx, variates.weibull, n, shape, scale)


@builtin("rcauchy")
def rcauchy(
    ctx: Context, n: DrawCount, location: Parameter = ZERO, scale: Parameter = ONE
) -> Double:
    """Random draws from the Cauchy distribution.

    > rcauchy(3, scale = 2)
    """
    return draw(ctx, variates.cauchy, n, location, scale)


@builtin("rbinom")
def rbinom(ctx: Context, n: DrawCount, size: Parameter, prob: Parameter) -> Atomic:
    """Random draws from the binomial distribution.

    > rbinom(3, size = 10, prob = 0.3)
    """
    return draw_counts(ctx, variates.binomial, n, size, prob)


@builtin("rpois")
def rpois(ctx: Context, n: DrawCount, lambda_: Parameter) -> Atomic:
    """Random draws from the Poisson distribution.

    > rpois(3, lambda = 2.4)
    """
    return draw_counts(ctx, variates.poisson, n, lambda_)


@builtin("rgeom")
def rgeom(ctx: Context, n: DrawCount, prob: Parameter) -> Atomic:
    """Random draws of the number of failures before the first success.

    > rgeom(3, prob = 0.2)
    """
    return draw_counts(ctx, variates.geometric, n, prob)


@builtin("rnbinom")
def rnbinom(
    ctx: Context,
    n: DrawCount,
    size: Parameter,
    prob: Parameter | None = None,
    mu: Parameter | None = None,
) -> Atomic:
    """Random draws from the negative binomial distribution.

    > rnbinom(3, size = 3, mu = 4)
    """
    drawn_as = draw_counts if mu is None else draw
    return drawn_as(
        ctx, variates.negative_binomial, n, size, negative_binomial_mean(size, prob, mu)
    )


@builtin("rhyper")
def rhyper(ctx: Context, nn: DrawCount, m: Parameter, n: Parameter, k: Parameter) -> Atomic:
    """Random draws of the white balls among `k` drawn from `m` white and `n` black.

    > rhyper(3, m = 10, n = 7, k = 8)
    """
    return draw_counts(ctx, variates.hypergeometric, nn, m, n, k)


@builtin("rsignrank")
def rsignrank(ctx: Context, nn: DrawCount, n: Parameter) -> Atomic:
    """Random draws of Wilcoxon's signed rank statistic.

    > rsignrank(3, n = 10)
    """
    return draw_counts(ctx, variates.signed_rank, nn, n)


@builtin("rwilcox")
def rwilcox(ctx: Context, nn: DrawCount, m: Parameter, n: Parameter) -> Atomic:
    """Random draws of Wilcoxon's rank sum statistic.

    > rwilcox(3, m = 4, n = 6)
    """
    return draw_counts(ctx, variates.rank_sum, nn, m, n)


@builtin("rmultinom")
def rmultinom(ctx: Context, n: int, size: int, prob: Parameter) -> Atomic:
    """Random tables of counts, one to a column, from `size` trials each.

    > rmultinom(2, size = 10, prob = c(low = 0.2, middle = 0.5, high = 0.3))
    """
    if n < 0:
        raise RError("invalid first argument 'n'", "The number of draws must be 0 or more.")
    if not 0 <= size < 2**31:
        raise RError("invalid second argument 'size'", "It must be an integer, 0 or more.")
    check_length(n * len(prob))
    counts = draw_multinomial(random_stream(ctx), n, size, normalized(prob.data))
    return matrix(counts.astype(np.int32), prob.names)
