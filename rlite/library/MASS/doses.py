"""The doses at which a response has a given chance."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Integers
from rlite.library.stats.generalized.glm import glm_in
from rlite.values import NULL, Double, List, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix
from rlite.values.indexing import member


@builtin("dose.p")
def effective_doses(
    ctx: Context, obj: Value, cf: Integers | None = None, p: Doubles | None = None
) -> Value:
    """The doses at which a binomial model predicts the chances `p`, by default one half.

    `cf` gives the positions of the intercept and the slope.

    > MASS::dose.p(glm(am ~ wt, binomial, mtcars), p = c(0.5, 0.9))
    """
    model = glm_in(obj)
    chosen, chances = np.arange(2) if cf is None else cf - 1, np.array([0.5]) if p is None else p
    count = len(model.names)
    if len(chosen) != 2 or chosen.min() < 0 or chosen.max() >= count:
        raise RError("'cf' must be the positions of an intercept and a slope")
    intercept, slope = doubles(ctx.apply("coef", obj))[chosen]
    covariance = doubles(ctx.apply("vcov", obj)).reshape(count, count)[np.ix_(chosen, chosen)]
    link = member(member(obj, "family"), "linkfun")
    doses = (doubles(ctx.apply("do.call", link, List([Double(chances)]))) - intercept) / slope
    gradients = -np.column_stack([np.ones(len(doses)), doses]) / slope
    errors = np.sqrt(((gradients @ covariance) * gradients).sum(axis=1))
    names = [f"p = {text}:" for text in as_character(ctx.apply("format", chances)).strings()]
    result = Double.of(doses, names).with_attr("SE", matrix(errors[:, None], names))
    return result.with_attr("p", Double(chances)).with_class("glm.dose")


@builtin("print", method="glm.dose", visible=False)
def print_doses(ctx: Context, x: Double, digits: int | None = None) -> Value:
    """Show the doses beside their standard errors."""
    errors = doubles(x.attrs.get("SE", NULL))
    if len(errors) != len(x):
        raise RError("'x' is not a result of dose.p()")
    ctx.apply(
        "print", matrix(np.column_stack([x.data, errors]), x.names, ["Dose", "SE"]), digits=digits
    )
    return x
