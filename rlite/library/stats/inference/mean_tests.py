"""Tests of means and of variances."""

from __future__ import annotations

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.stats.inference.htest import CHI_SQUARED_FIELDS, INTERVAL_FIELDS, Htest, as_htest
from rlite.library.stats.inference.samples import (
    Level,
    check_habitual,
    data_name,
    paired_samples,
    require_number,
    sample,
    several_samples,
)
from rlite.stats.inference import means, variances
from rlite.stats.inference.result import Alternative
from rlite.stats.inference.variances import Variance
from rlite.values import List, Value
from rlite.values.coercion import doubles

_T_FIELDS = INTERVAL_FIELDS.replace("alternative", "stderr alternative")


@builtin("t.test", method="default")
def t_test(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    alternative: Alternative = "two.sided",
    mu: float = 0.0,
    paired: bool = False,
    var_equal: bool = False,
    conf_level: Level = 0.95,
    na_rm: bool = True,
    data: Value | None = None,
) -> Htest:
    """Test a mean, a mean difference within pairs, or the difference between two means.

    Two samples get Welch's test unless `var.equal = TRUE`. Missing values are dropped, so
    `na.rm` can only be `TRUE`. `data` can only be a data frame that has the samples as columns.

    > t.test(women$height, mu = 62)
    > t.test(c(5.1, 4.9, 6.2), c(6.8, 7.1, 6.4, 7.7), var.equal = TRUE)
    """
    require_number(mu, "mu")
    check_habitual(na_rm, data, x, y)
    if paired:
        first, second = paired_samples(x, y)
        test = means.one_sample_t_test(first - second, mu, alternative, conf_level, paired=True)
    elif y is None:
        test = means.one_sample_t_test(sample(x, "x"), mu, alternative, conf_level)
    else:
        test = means.two_sample_t_test(
            sample(x, "x"), sample(y, "y"), mu, alternative, conf_level, equal_variances=var_equal
        )
    name = ctx.label("x") if y is None else data_name(ctx, "x", "y")
    return as_htest(test, name, _T_FIELDS)


@builtin("var.test", method="default")
def var_test(
    ctx: Context,
    x: Value,
    y: Value,
    ratio: float = 1.0,
    alternative: Alternative = "two.sided",
    conf_level: Level = 0.95,
) -> Htest:
    """Test the ratio of the variances of two normal samples, or of two models' residuals.

    > var.test(trees$Height, women$height)
    """
    if not 0 < ratio < float("inf"):
        raise RError("'ratio' must be a single positive number")
    estimates = _variance(ctx, x, "x"), _variance(ctx, y, "y")
    test = variances.variance_ratio_test(*estimates, ratio, alternative, conf_level)
    return as_htest(test, data_name(ctx, "x", "y"), INTERVAL_FIELDS)


@builtin("bartlett.test", method="default")
def bartlett_test(ctx: Context, x: Value, g: Value | None = None) -> Htest:
    """Test whether normal samples share a variance: `x` split by `g`, or a list of samples.

    > bartlett.test(iris$Sepal.Width, iris$Species)
    """
    if isinstance(x, List) and len(x) > 1 and all(item.inherits("lm") for item in x.items):
        estimates = [_variance(ctx, fit, "x") for fit in x.items]
    else:
        estimates = variances.sample_variances(several_samples(x, g))
    fields = "statistic parameter p.value data.name method"
    return as_htest(variances.bartlett_test(estimates), data_name(ctx, "x", "g"), fields)


@builtin("fligner.test", method="default")
def fligner_test(ctx: Context, x: Value, g: Value | None = None) -> Htest:
    """Test whether samples share a variance, by ranks, without assuming that they are normal.

    > fligner.test(iris$Sepal.Width, iris$Species)
    """
    test = variances.fligner_test(several_samples(x, g))
    return as_htest(test, data_name(ctx, "x", "g"), CHI_SQUARED_FIELDS)


def _variance(ctx: Context, x: Value, argument: str) -> Variance:
    if x.inherits("lm"):
        squares, df = (doubles(ctx.apply(name, x))[0] for name in ("deviance", "df.residual"))
        return Variance(squares / df, int(df))
    values = sample(x, argument)
    if len(values) < 2:
        raise RError(f"not enough '{argument}' observations", "A variance needs at least 2.")
    return variances.sample_variances([values])[0]
