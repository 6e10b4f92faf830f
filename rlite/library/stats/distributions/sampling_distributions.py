"""The normal distribution, and those of test statistics from normal samples."""

from __future__ import annotations

from rlite.interpreter.builtins import builtin
from rlite.library.stats.distributions.distribution_calls import (
    ONE,
    ZERO,
    Numbers,
    central_or_not,
    elementwise,
)
from rlite.numerics.distributions import (
    chi_squared,
    fisher,
    noncentral_chi_squared,
    noncentral_fisher,
    noncentral_student,
    normal,
    student,
    tukey,
)
from rlite.values import Double


@builtin("dnorm")
def dnorm(x: Numbers, mean: Numbers = ZERO, sd: Numbers = ONE, log: bool = False) -> Double:
    """The density of the normal distribution.

    > dnorm(72, mean = 67, sd = 3)
    """
    return elementwise(normal.density, x, mean, sd, log=log)


@builtin("pnorm")
def pnorm(
    q: Numbers,
    mean: Numbers = ZERO,
    sd: Numbers = ONE,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Cumulative probabilities of the normal distribution.

    > pnorm(72, mean = 67, sd = 3)
    """
    return elementwise(normal.cdf, q, mean, sd, lower_tail=lower_tail, log=log_p)


@builtin("qnorm")
def qnorm(
    p: Numbers,
    mean: Numbers = ZERO,
    sd: Numbers = ONE,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Quantiles of the normal distribution.

    > qnorm(c(0.025, 0.975), mean = 67, sd = 3)
    """
    return elementwise(normal.quantile, p, mean, sd, lower_tail=lower_tail, log=log_p)


@builtin("dt")
def dt(x: Numbers, df: Numbers, ncp: Numbers | None = None, log: bool = False) -> Double:
    """The density of Student's t distribution.

    > dt(2.1, df = 16)
    """
    return central_or_not(student.density, noncentral_student.density, ncp, x, df, log=log)


@builtin("pt")
def pt(
    q: Numbers,
    df: Numbers,
    ncp: Numbers | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Cumulative probabilities of Student's t distribution.

    > pt(2.1, df = 16)
    """
    return central_or_not(
        student.cdf, noncentral_student.cdf, ncp, q, df, lower_tail=lower_tail, log=log_p
    )


@builtin("qt")
def qt(
    p: Numbers,
    df: Numbers,
    ncp: Numbers | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Quantiles of Student's t distribution.

    > qt(c(0.025, 0.975), df = 16)
    """
    return central_or_not(
        student.quantile, noncentral_student.quantile, ncp, p, df, lower_tail=lower_tail, log=log_p
    )


@builtin("dchisq")
def dchisq(x: Numbers, df: Numbers, ncp: Numbers | None = None, log: bool = False) -> Double:
    """The density of the chi-squared distribution.

    > dchisq(3.84, df = 1)
    """
    return central_or_not(chi_squared.density, noncentral_chi_squared.density, ncp, x, df, log=log)


@builtin("pchisq")
def pchisq(
    q: Numbers,
    df: Numbers,
    ncp: Numbers | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Cumulative probabilities of the chi-squared distribution.

    > pchisq(3.84, df = 1)
    """
    return central_or_not(
        chi_squared.cdf, noncentral_chi_squared.cdf, ncp, q, df, lower_tail=lower_tail, log=log_p
    )


@builtin("qchisq")
def qchisq(
    p: Numbers,
    df: Numbers,
    ncp: Numbers | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Quantiles of the chi-squared distribution.

    > qchisq(c(0.025, 0.975), df = 1)
    """
    return central_or_not(
        chi_squared.quantile,
        noncentral_chi_squared.quantile,
        ncp,
        p,
        df,
        lower_tail=lower_tail,
        log=log_p,
    )


@builtin("df")
def f_density(
    x: Numbers, df1: Numbers, df2: Numbers, ncp: Numbers | None = None, log: bool = False
) -> Double:
    """The density of the F distribution.

    > df(4.2, df1 = 3, df2 = 40)
    """
    return central_or_not(fisher.density, noncentral_fisher.density, ncp, x, df1, df2, log=log)


@builtin("pf")
def pf(
    q: Numbers,
    df1: Numbers,
    df2: Numbers,
    ncp: Numbers | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Cumulative probabilities of the F distribution.

    > pf(4.2, df1 = 3, df2 = 40)
    """
    return central_or_not(
        fisher.cdf, noncentral_fisher.cdf, ncp, q, df1, df2, lower_tail=lower_tail, log=log_p
    )


@builtin("qf")
def qf(
    p: Numbers,
    df1: Numbers,
    df2: Numbers,
    ncp: Numbers | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Quantiles of the F distribution.

    > qf(c(0.025, 0.975), df1 = 3, df2 = 40)
    """
    return central_or_not(
        fisher.quantile,
        noncentral_fisher.quantile,
        ncp,
        p,
        df1,
        df2,
        lower_tail=lower_tail,
        log=log_p,
    )


@builtin("ptukey")
def ptukey(
    q: Numbers,
    nmeans: Numbers,
    df: Numbers,
    nranges: Numbers = ONE,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Cumulative probabilities of the studentized range of `nmeans` means.

    > ptukey(3.5, nmeans = 3, df = 27)
    """
    return elementwise(tukey.cdf, q, nmeans, df, nranges, lower_tail=lower_tail, log=log_p)


@builtin("qtukey")
def qtukey(
    p: Numbers,
    nmeans: Numbers,
    df: Numbers,
    nranges: Numbers = ONE,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Double:
    """Quantiles of the studentized range of `nmeans` means.

    > qtukey(0.95, nmeans = 3, df = 27)
    """
    return elementwise(tukey.quantile, p, nmeans, df, nranges, lower_tail=lower_tail, log=log_p)
