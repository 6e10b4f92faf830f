"""Hypothesis tests whose samples are given by a formula.

Each method finds its variables through `model.frame`, so `data`, `subset` and `na.action` work as
they do in `lm`. It then calls the default method, and names the data after the formula.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Promise
from rlite.library.stats.inference.htest import CHI_SQUARED_FIELDS, Htest, as_htest
from rlite.library.stats.inference.samples import grouped_samples, numbers, require_same_length
from rlite.library.stats.modelling.formulas import frame_of
from rlite.stats.inference.means import one_way_test
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, Call, Character, Double, Logical, Symbol, Value
from rlite.values.conversion import matrix
from rlite.values.records import Record


class Variables(NamedTuple):
    """The columns of a model frame, and the code of each."""

    names: list[str]
    columns: list[Value]


@builtin("cor.test", method="formula")
def cor_test_formula(
    ctx: Context,
    formula: Call,
    data: Value | None = None,
    subset: Promise | None = None,
    na_action: Value | None = None,
    dots: Dots = NO_DOTS,
) -> Htest:
    """Test the correlation of the two variables in `~ x + y`.

    > cor.test(~ mpg + wt, mtcars, subset = cyl == 4)
    """
    if len(formula.args) != 1:
        raise RError("'formula' missing or invalid", "Write it as ~ x + y, with no left side.")
    names, columns = _variables(ctx, formula, data, subset, na_action)
    if len(columns) != 2:
        raise RError("invalid formula", f"It needs 2 variables, and has {len(columns)}.")
    return _run(ctx, "cor.test", columns, dots, " and ".join(names))


@builtin("t.test", method="formula")
@builtin("wilcox.test", method="formula")
@builtin("var.test", method="formula")
@builtin("ks.test", method="formula")
def two_sample_formula(
    ctx: Context,
    formula: Call,
    data: Value | None = None,
    subset: Promise | None = None,
    na_action: Value | None = None,
    dots: Dots = NO_DOTS,
) -> Htest:
    """Compare the two groups in `y ~ group`. One sample is `y ~ 1`, and pairs `Pair(x, y) ~ 1`.

    > t.test(len ~ supp, data = ToothGrowth)
    > wilcox.test(mpg ~ am, data = mtcars, exact = FALSE)
    """
    test = ctx.generic.removesuffix(".formula")
    if any(name and "paired".startswith(name) for name in dots.names):
        raise RError("cannot use 'paired' in formula method", "Write Pair(x, y) ~ 1.")
    variables = _with_response(ctx, formula, data, subset, na_action)
    if len(variables.columns) == 1:
        return _one_sample(ctx, test, variables, dots)
    groups = grouped_samples(*_response_and_group(variables))
    if len(groups) != 2:
        raise RError(
            "grouping factor must have exactly 2 levels",
            f"'{variables.names[1]}' has {len(groups)}.",
        )
    result = _run(ctx, test, list(map(Double, groups.values())), dots, " by ".join(variables.names))
    return _with_group_labels(result, *groups) if test == "t.test" else result


@builtin("bartlett.test", method="formula")
@builtin("fligner.test", method="formula")
@builtin("kruskal.test", method="formula")
def several_sample_formula(
    ctx: Context,
    formula: Call,
    data: Value | None = None,
    subset: Promise | None = None,
    na_action: Value | None = None,
) -> Htest:
    """Compare the groups in `y ~ group`.

    > kruskal.test(weight ~ group, data = PlantGrowth)
    """
    variables = _with_response(ctx, formula, data, subset, na_action)
    test, arguments = ctx.generic.removesuffix(".formula"), list(_response_and_group(variables))
    return _run(ctx, test, arguments, NO_DOTS, " by ".join(variables.names))


@builtin("oneway.test")
def oneway_test(
    ctx: Context,
    formula: Call,
    data: Value | None = None,
    subset: Promise | None = None,
    na_action: Value | None = None,
    var_equal: bool = False,
) -> Htest:
    """Test whether the groups in `y ~ group` share a mean, by default without equal variances.

    > oneway.test(weight ~ group, data = PlantGrowth)
    """
    names, (response, *factors) = _with_response(ctx, formula, data, subset, na_action)
    if not factors:
        raise RError("'formula' missing or incorrect", "Write it as response ~ group.")
    groups = grouped_samples(response, ctx.apply("interaction", *factors))
    test = one_way_test(list(groups.values()), equal_variances=var_equal)
    return as_htest(test, f"{names[0]} and {deparse_line(formula.args[1])}", CHI_SQUARED_FIELDS)


@builtin("friedman.test", method="formula")
def friedman_test_formula(
    ctx: Context,
    formula: Call,
    data: Value | None = None,
    subset: Promise | None = None,
    na_action: Value | None = None,
) -> Htest:
    """Test whether the groups in `y ~ group | block` differ.

    > d <- data.frame(y = c(3, 5, 4, 4, 7, 6), group = gl(2, 3), block = gl(3, 1, 6))
    > friedman.test(y ~ group | block, d)
    """
    design = formula.args[-1] if len(formula.args) == 2 else NULL
    if not isinstance(design, Call) or design.head != "|":
        raise RError("incorrect specification for 'formula'", "Write it as y ~ group | block.")
    additive = formula.with_args([formula.args[0], Call("+", design.args)])
    names, columns = _variables(ctx, additive, data, subset, na_action)
    if len(columns) != 3:
        raise RError("incorrect specification for 'formula'", "Write it as y ~ group | block.")
    return _run(ctx, "friedman.test", columns, NO_DOTS, " and ".join(names))


@builtin("Pair")
def pair(x: Value, y: Value) -> Value:
    """Two paired samples, for the left side of a formula in `t.test` or `wilcox.test`.

    > t.test(Pair(c(5, 7, 6, 9), c(4, 7, 4, 6)) ~ 1)
    """
    require_same_length(x, y, "x", "y")
    columns = np.column_stack((numbers(x, "x"), numbers(y, "y")))
    return matrix(columns, None, ["x", "y"]).with_class("Pair")


def _variables(
    ctx: Context, formula: Call, data: Value | None, subset: Promise | None, na_action: Value | None
) -> Variables:
    frame = frame_of(ctx, formula, data=data, subset=subset, na_action=na_action)
    return Variables(frame.name_list(), frame.items)


def _with_response(
    ctx: Context, formula: Call, data: Value | None, subset: Promise | None, na_action: Value | None
) -> Variables:
    if len(formula.args) != 2:
        raise RError("'formula' missing or incorrect", "Write it as response ~ group.")
    return _variables(ctx, formula, data, subset, na_action)


def _response_and_group(variables: Variables) -> tuple[Value, Value]:
    if len(variables.columns) != 2:
        raise RError(
            "'formula' should be of the form response ~ group",
            "To combine factors, use interaction(a, b).",
        )
    return variables.columns[0], variables.columns[1]


def _one_sample(ctx: Context, test: str, variables: Variables, dots: Dots) -> Htest:
    (name,), (response,) = variables
    if not response.inherits("Pair"):
        return _run(ctx, test, [response], dots, name)
    samples: list[Value] = list(map(Double, numbers(response, name).reshape(2, -1)))
    paired = Dots([*dots.values, Logical.of(True)], [*dots.names, "paired"])
    return _run(ctx, test, samples, paired, name)


def _run(ctx: Context, test: str, samples: list[Value], dots: Dots, data_name: str) -> Htest:
    # Short code for each sample spares the default method from deparsing the data.
    promised = [Promise(Symbol("x"), ctx.env, None, sample) for sample in samples]
    names = [""] * len(samples) + list(dots.names)
    result = ctx.invoke(f"{test}.default", [*promised, *dots.values], names, ctx.call)
    assert isinstance(result, Record)
    return result.with_field("data.name", Character.of(data_name))


def _with_group_labels(result: Htest, first: str, second: str) -> Htest:
    test = result.source
    estimate = Double.of(test.estimate.values(), [f"mean in group {g}" for g in (first, second)])
    difference = f"difference in means between group {first} and group {second}"
    null_value = Double.of(test.null_value.values(), [difference])
    return result.with_field("estimate", estimate).with_field("null.value", null_value)
