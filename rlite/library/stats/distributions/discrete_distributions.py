"""Distributions of counts and of rank statistics."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Doubles
from rlite.library.base.vectors.sampling import normalized
from rlite.library.stats.distributions.distribution_calls import (
    Numbers,
    elementwise,
    negative_binomial_mean,
)
from rlite.numerics.distributions import (
    binomial,
    geometric,
    hypergeometric,
    multinomial,
    negative_binomial,
    poisson,
    rank_sum,
    signed_rank,
)
from rlite.numerics.distributions.counts import is_fractional
from rlite.values import Double


def _warn_if_fractional(name: str, counts: Double) -> None:
    if len(counts) == 1 and counts.data.item().is_integer():
        return
    fractional = counts.data[is_fractional(counts.data)]
    if fractional.size:
        warn(f"non-integer {name} = {fractional[0]:f}", "A count must be a whole number.")


@builtin("dbinom")
def dbinom(x: Numbers, size: Numbers, prob: Numbers, log: bool = False) -> Double:
    """The probability of each value of the binomial distribution.

    > dbinom(0:3, size = 10, prob = 0.3)
    """
    _warn_if_fractional("x", x)
    return elementwise(binomial.density, x, size, prob, log=log)


@builtin("pbinom")
def pbinom(
    q: Numbers, size: Numbers, prob: Numbers, lower_tail: bool = True, log_p: bool = False
) -> Double:
    """Cumulative probabilities of the binomial distribution.

    > pbinom(0:3, size = 10, prob = 0.3)
    """
    _warn_if_fractional("n", size)
    return elementwise(binomial.cdf, q, size, prob, lower_tail=lower_tail, log=log_p)


@builtin("qbinom")
def qbinom(
    p: Numbers, size: Numbers, prob: Numbers, lower_tail: bool = True, log_p: bool = False
) -> Double:
    """Quantiles of the binomial distribution.

    > qbinom(c(0.025, 0.975), size = 10, prob = 0.3)
    """
    return elementwise(binomial.quantile, p, size, prob, lower_tail=lower_tail, log=log_p)


@builtin("dpois")
def dpois(x: Numbers, lambda_: Numbers, log: bool = False) -> Double:
    """The probability of each value of the Poisson distribution.

    > dpois(0:3, lambda = 2.4)
    """
    _warn_if_fractional("x", x)
    return elementwise(poisson.density, x, lambda_, log=log)


@builtin("ppois")
def ppois(q: Numbers, lambda_: Numbers, lower_tail: bool = True, log_p: bool = False) -> Double:
    """Cumulative probabilities of the Poisson distribution.

    > ppois(0:3, lambda = 2.4)
    """
    return elementwise(poisson.cdf, q, lambda_, lower_tail=lower_tail, log=log_p)


@builtin("qpois")
def qpois(p: Numbers, lambda_: Numbers, lower_tail: bool = True, log_p: bool = False) -> Double:
    """Quantiles of the Poisson distribution.

    > qpois(c(0.025, 0.975), lambda = 2.4)
    """
    return elementwise(poisson.quantile, p, lambda_, lower_tail=lower_tail, log=log_p)


@builtin("dgeom")
def dgeom(x: Numbers, prob: Numbers, log: bool = False) -> Double:
    """The probability of each value of the number of failures before the first success.

    > dgeom(0:3, prob = 0.2)
    """
    _warn_if_fractional("x", x)
    return elementwise(geometric.density, x, prob, log=log)


@builtin("pgeom")
def pgeom(q: Numbers, prob: Numbers, lower_tail: bool = True, log_p: bool = False) -> Double:
    """The distribution function of the number of failures before the first success.

    > pgeom(0:3, prob = 0.2)
    """
    return elementwise(geometric.cdf, q, prob, lower_tail=lower_tail, log=log_p)


@builtin("qgeom")
def qgeom(p: Numbers, prob: Numbers, lower_tail: bool = True, log_p: bool = False) -> Double:
    """Quantiles of the number of failures before the first success.

    > qgeom(c(0.025, 0.975), prob = 0.2)
    """
    return elementwise(geometric.quantile, p, prob, lower_tail=lower_tail, log=log_p)


@builtin("dnbinom")
def dnbinom(
    x: Numbers,
    size: Numbers,
    prob: Numbers | None = None,
    mu: Numbers | None = None,
    log: bool = False,
) -> Double:
    """The probability of each value of the negative binomial distribution.

    > dnbinom(0:3, size = 3, mu = 4)
    """
    _warn_if_fractional("x", x)
    return elementwise(
        negative_binomial.density, x, size, negative_binomial_mean(size, prob, mu), log=log
    )


@builtin("pnbinom")
def pnbinom(
    q: Numbers,
    size: Numbers,
    prob: Numbers | None = None,
    mu: Numbers | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Cumulative probabilities of the negative binomial distribution.

    > pnbinom(0:3, size = 3, mu = 4)
    """
    return elementwise(
        negative_binomial.cdf,
        q,
        size,
        negative_binomial_mean(size, prob, mu),
        lower_tail=lower_tail,
        log=log_p,
    )


@builtin("qnbinom")
def qnbinom(
    p: Numbers,
    size: Numbers,
    prob: Numbers | None = None,
    mu: Numbers | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Quantiles of the negative binomial distribution.

    > qnbinom(c(0.025, 0.975), size = 3, mu = 4)
    """
    return elementwise(
        negative_binomial.quantile,
        p,
        size,
        negative_binomial_mean(size, prob, mu),
        lower_tail=lower_tail,
        log=log_p,
    )


@builtin("dhyper")
def dhyper(x: Numbers, m: Numbers, n: Numbers, k: Numbers, log: bool = False) -> Double:
    """The probability of `x` white balls among `k` drawn from `m` white and `n` black.

    > dhyper(3:5, m = 10, n = 7, k = 8)
    """
    _warn_if_fractional("x", x)
    return elementwise(hypergeometric.density, x, m, n, k, log=log)


@builtin("phyper")
def phyper(
    q: Numbers, m: Numbers, n: Numbers, k: Numbers, lower_tail: bool = True, log_p: bool = False
) -> Double:
    """The distribution function of the white balls among `k` drawn from `m` white and `n` black.

    > phyper(3:5, m = 10, n = 7, k = 8)
    """
    return elementwise(hypergeometric.cdf, q, m, n, k, lower_tail=lower_tail, log=log_p)


@builtin("qhyper")
def qhyper(
    p: Numbers, m: Numbers, n: Numbers, k: Numbers, lower_tail: bool = True, log_p: bool = False
) -> Double:
    """Quantiles of the white balls among `k` drawn from `m` white and `n` black.

    > qhyper(c(0.025, 0.975), m = 10, n = 7, k = 8)
    """
    return elementwise(hypergeometric.quantile, p, m, n, k, lower_tail=lower_tail, log=log_p)


@builtin("dsignrank")
def dsignrank(x: Numbers, n: Numbers, log: bool = False) -> Double:
    """The probability of each value of Wilcoxon's signed rank statistic.

    > dsignrank(8, n = 10)
    """
    return elementwise(signed_rank.density, x, n, log=log)


@builtin("psignrank")
def psignrank(q: Numbers, n: Numbers, lower_tail: bool = True, log_p: bool = False) -> Double:
    """The distribution function of Wilcoxon's signed rank statistic.

    > psignrank(8, n = 10)
    """
    return elementwise(signed_rank.cdf, q, n, lower_tail=lower_tail, log=log_p)


@builtin("qsignrank")
def qsignrank(p: Numbers, n: Numbers, lower_tail: bool = True, log_p: bool = False) -> Double:
    """Quantiles of Wilcoxon's signed rank statistic.

    > qsignrank(c(0.025, 0.975), n = 10)
    """
    return elementwise(signed_rank.quantile, p, n, lower_tail=lower_tail, log=log_p)


@builtin("dwilcox")
def dwilcox(x: Numbers, m: Numbers, n: Numbers, log: bool = False) -> Double:
    """The probability of each value of Wilcoxon's rank sum statistic.

    > dwilcox(5, m = 4, n = 6)
    """
    return elementwise(rank_sum.density, x, m, n, log=log)


@builtin("pwilcox")
def pwilcox(
    q: Numbers, m: Numbers, n: Numbers, lower_tail: bool = True, log_p: bool = False
) -> Double:
    """The distribution function of Wilcoxon's rank sum statistic.

    > pwilcox(5, m = 4, n = 6)
    """
    return elementwise(rank_sum.cdf, q, m, n, lower_tail=lower_tail, log=log_p)


@builtin("qwilcox")
def qwilcox(
    p: Numbers, m: Numbers, n: Numbers, lower_tail: bool = True, log_p: bool = False
) -> Double:
    """Quantiles of Wilcoxon's rank sum statistic.

    > qwilcox(c(0.025, 0.975), m = 4, n = 6)
    """
    return elementwise(rank_sum.quantile, p, m, n, lower_tail=lower_tail, log=log_p)


@builtin("dmultinom")
def dmultinom(x: Doubles, size: float | None = None, *, prob: Doubles, log: bool = False) -> float:
    """The probability of one table of counts, given the chance of each class.

    > dmultinom(c(1, 2, 1), prob = c(0.2, 0.5, 0.3))
    """
    if x.size != prob.size:
        hint = f"There are {x.size} counts and {prob.size} probabilities."
        raise RError("x[] and prob[] must be equal length vectors.", hint)
    counts = np.floor(x + 0.5)
    if not (np.isfinite(counts) & (counts >= 0)).all():
        raise RError("'x' must be non-negative")
    if size is not None and size != counts.sum():
        raise RError("size != sum(x), i.e. one is wrong", f"The counts sum to {counts.sum():g}.")
    log_mass = multinomial.log_density(counts, normalized(prob))
    return log_mass if log else float(np.exp(log_mass))
