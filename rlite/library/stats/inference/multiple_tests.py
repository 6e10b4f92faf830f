"""Many tests at once, and the adjustment of their p-values."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Numeric
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.inference.proportion_tests import successes_and_trials
from rlite.library.stats.inference.samples import data_name, grouped_samples, numbers
from rlite.library.stats.modelling.fields import field_number, field_text
from rlite.render.arrays import matrix_view
from rlite.render.pvalues import format_p_values
from rlite.render.views import TemplateView
from rlite.stats.inference import means
from rlite.stats.inference.adjustment import Adjustment, adjust_p_values
from rlite.stats.inference.result import Alternative
from rlite.values import NULL, Character, Double, List, Logical, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.vectors import NA_REAL, check_length


@builtin("p.adjust")
def p_adjust(p: Value, method: Adjustment = "holm", n: int | None = None) -> Value:
    """Adjust p-values for being among `n` tests, by default as many as are not missing.

    > p.adjust(c(0.012, 0.04, 0.32), method = "BH")
    """
    values = doubles(p) if p is NULL or isinstance(p, List) else numbers(p, "p")
    known = np.count_nonzero(~np.isnan(values))
    if n is not None and check_length(n) < known:
        raise RError("n >= lp is not TRUE", f"'n' is {n}, but there are {known} p-values.")
    return Double.of(adjust_p_values(values, method, n), p.names)


@builtin("pairwise.t.test")
def pairwise_t_test(
    ctx: Context,
    x: Value,
    g: Value,
    p_adjust_method: Adjustment = "holm",
    pool_sd: bool | None = None,
    paired: bool = False,
    alternative: Alternative = "two.sided",
    dots: Dots = NO_DOTS,
) -> Value:
    """Compare the means of every two groups, and adjust the p-values.

    Unless the tests are paired or `pool.sd = FALSE`, all groups share one standard deviation.
    Otherwise `...` goes on to `t.test`.

    > pairwise.t.test(PlantGrowth$weight, PlantGrowth$group, p.adjust.method = "bonferroni")
    """
    if paired and pool_sd:
        raise RError("pooling of SD is incompatible with paired tests")
    groups = _groups(x, g, paired)
    if paired or pool_sd is False:
        options = {"paired": Logical.of(paired), "alternative": Character.of(alternative)}
        run = _runner(ctx, "t.test", list(groups.values()), {**options, **dict(dots.items())})
        method = "paired t tests" if paired else "t tests with non-pooled SD"
        p_values = _compare(
            list(groups), lambda i, j: field_number(run(i, j), "p.value"), p_adjust_method
        )
    else:
        if dots.values:
            raise RError(f"unused argument ({dots.names[0]})", "It needs pool.sd = FALSE.")
        moments = means.group_moments([group.data for group in groups.values()])
        method = "t tests with pooled SD"
        p_values = _compare(
            list(groups),
            lambda i, j: means.pooled_p_value(moments, i, j, alternative),
            p_adjust_method,
        )
    return _result(data_name(ctx, "x", "g"), method, p_values, p_adjust_method)


@builtin("pairwise.wilcox.test")
def pairwise_wilcox_test(
    ctx: Context,
    x: Value,
    g: Value,
    p_adjust_method: Adjustment = "holm",
    paired: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Compare every two groups by `wilcox.test`, which gets `...`, and adjust the p-values.

    > pairwise.wilcox.test(PlantGrowth$weight, PlantGrowth$group, exact = FALSE)
    """
    groups = _groups(x, g, paired)
    options = {"paired": Logical.of(paired), **dict(dots.items())}
    run = _runner(ctx, "wilcox.test", list(groups.values()), options)
    tests: list[List] = []

    def p_value(i: int, j: int) -> float:
        tests.append(run(i, j))
        return field_number(tests[-1], "p.value")

    p_values = _compare(list(groups), p_value, p_adjust_method)
    return _result(
        data_name(ctx, "x", "g"), field_text(tests[0], "method"), p_values, p_adjust_method
    )


@builtin("pairwise.prop.test")
def pairwise_prop_test(
    ctx: Context,
    x: Numeric,
    n: Numeric | None = None,
    p_adjust_method: Adjustment = "holm",
    dots: Dots = NO_DOTS,
) -> Value:
    """Compare every two proportions by `prop.test`, which gets `...`, and adjust the p-values.

    > pairwise.prop.test(c(10, 20, 30), c(50, 50, 50))
    """
    successes, trials, complete = successes_and_trials(x, n)
    if len(trials) < 2:
        raise RError("too few groups")
    names = x.dimnames[0] if x.dim else x.names
    is_named = names is not None and len(names) > complete.max()
    numbered = [str(at + 1) for at in range(len(trials))]
    levels = names.take(complete).strings() if names and is_named else numbered

    def p_value(i: int, j: int) -> float:
        pair = Double(successes[[i, j]]), Double(trials[[i, j]])
        return field_number(ctx.forward("prop.test", *pair, dots=dots), "p.value")

    p_values = _compare(levels, p_value, p_adjust_method)
    name = ctx.label("x") if n is None else f"{ctx.label('x')} out of {ctx.label('n')}"
    return _result(name, "Pairwise comparison of proportions", p_values, p_adjust_method)


@builtin("print", method="pairwise.htest", visible=False)
def print_pairwise_htest(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Print the table of p-values from comparing every two groups.

    > print(pairwise.t.test(PlantGrowth$weight, PlantGrowth$group), digits = 3)
    """
    settings = print_settings(ctx)
    p_values = x.get("p.value") or NULL
    if len(p_values.dim or ()) != 2:
        raise RError("'x$p.value' must be a matrix")
    digits = max(1, settings.digits - 5) if digits is None else digits
    cells = format_p_values(doubles(p_values), settings.with_digits(digits), na="-")
    table = Character.of(cells).with_attrs(p_values.attrs)
    view = TemplateView(
        "pairwise_tests",
        method=field_text(x, "method"),
        data_name=field_text(x, "data.name"),
        p_values=matrix_view(table, settings._replace(quote=False)),
        adjustment=field_text(x, "p.adjust.method"),
    )
    ctx.show(view)
    return x


def _groups(x: Value, g: Value, paired: bool) -> dict[str, Double]:
    """The values of each group. For pairing, missing ones keep their places."""
    data = numbers(x, "x")
    places = np.where(np.isnan(data) & (not paired), np.nan, np.arange(len(data)))
    rows = grouped_samples(Double(places), g)
    if len(rows) < 2:
        raise RError("all observations are in the same group")
    return {level: Double(data[members.astype(np.intp)]) for level, members in rows.items()}


def _runner(
    ctx: Context, function: str, groups: list[Double], options: dict[str, Value]
) -> Callable[[int, int], List]:
    def run(i: int, j: int) -> List:
        test = ctx.invoke(function, [groups[i], groups[j], *options.values()], ["", "", *options])
        assert isinstance(test, List)
        return test

    return run


def _compare(levels: list[str], p_value: Callable[[int, int], float], method: Adjustment) -> Value:
    """The lower triangle of adjusted p-values."""
    size = len(levels) - 1
    table = np.full(check_length(size * size), NA_REAL).reshape(size, size)
    rows, columns = np.tril_indices(size)
    raw = [p_value(i + 1, j) for i, j in zip(rows.tolist(), columns.tolist(), strict=True)]
    table[rows, columns] = adjust_p_values(np.array(raw), method)
    return matrix(table, levels[1:], levels[:-1])


def _result(name: str, method: str, p_values: Value, adjustment: Adjustment) -> Value:
    fields = {
        "method": method,
        "data.name": name,
        "p.value": p_values,
        "p.adjust.method": adjustment,
    }
    return to_r(fields).with_class("pairwise.htest")
