"""Polynomial terms, and the rewriting of calls by which a term repeats itself on new data."""

from __future__ import annotations

from functools import reduce
from itertools import product

import numpy as np

from rlite.errors import RError
from rlite.formula.memory import function_name
from rlite.interpreter.builtins import builtin
from rlite.interpreter.matching import matched_call
from rlite.interpreter.parameters import NO_DOTS, Dots, Numeric
from rlite.numerics.arrays import Floats
from rlite.stats.polynomials import Recurrence, orthogonal_polynomials
from rlite.values import NULL, Call, Double, Integer, List, Logical, Value, check_length
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix


@builtin("poly")
@builtin("polym")
def poly(
    x: Numeric,
    dots: Dots = NO_DOTS,
    degree: int = 1,
    coefs: List | None = None,
    raw: bool = False,
    simple: bool = False,
) -> Value:
    """Polynomial columns up to a degree: orthogonal ones, or with `raw` the plain powers.

    Several variables give every product whose total degree is within `degree`.

    > coef(lm(dist ~ poly(speed, 2), cars))
    """
    if any(dots.names):
        raise RError(f"unused argument ({max(dots.names)})")
    others = list(dots.values)
    if len(others) == 1 and len(others[0]) == 1 and not (coefs and coefs.names is None):
        given = doubles(others.pop()).item()
        degree = check_length(given) if given >= 1 else 0
    if degree < 1:
        raise RError("'degree' must be at least 1")
    check_length(degree * len(x))
    variables = [*doubles(x).reshape((x.dim or (len(x), 1))[::-1]), *map(doubles, others)]
    if any(len(variable) != len(variables[0]) for variable in variables):
        raise RError("arguments must have the same length")
    known = [coefs] if len(variables) == 1 or coefs is None else coefs.items
    bases, recurrences = zip(
        *(
            _basis(variable, degree, known[at % len(known)], raw)
            for at, variable in enumerate(variables)
        ),
        strict=True,
    )
    powers = _powers(len(variables), degree)
    columns = [
        reduce(np.multiply, [basis[:, p - 1] for basis, p in zip(bases, own, strict=True) if p])
        for own in powers
    ]
    result = matrix(np.array(columns).T, None, [".".join(map(str, own)) for own in powers])
    if simple:
        return result
    if not raw:
        result = result.with_attr(
            "coefs", List(list(recurrences)) if len(bases) > 1 else recurrences[0]
        )
    return result.with_attr("degree", Integer.of(map(sum, powers))).with_class("poly", "matrix")


def _powers(variables: int, degree: int) -> list[tuple[int, ...]]:
    """The power of each variable in each column. The first varies fastest."""
    check_length(float(degree + 1) ** variables * 100)
    every = (own[::-1] for own in product(range(degree + 1), repeat=variables))
    return [own for own in every if 0 < sum(own) <= degree]


def _basis(x: Floats, degree: int, coefs: Value | None, raw: bool) -> tuple[Floats, Value]:
    if raw:
        return np.power.outer(x, np.arange(1.0, degree + 1)), NULL
    if isinstance(coefs, List):
        centres, norms = (doubles(coefs.get(name) or NULL) for name in ("alpha", "norm2"))
        if len(centres) < degree or len(norms) < degree + 2:
            raise RError("'coefs' must have 'alpha' and 'norm2' for this degree")
        return Recurrence(centres[:degree], norms).evaluate(x), coefs
    if not np.isfinite(x).all():
        hint = "Drop the incomplete rows first, with na.omit(), or use raw = TRUE."
        raise RError("missing values are not allowed in 'poly'", hint)
    if all(degree > np.count_nonzero(np.diff(np.sort(part))) for part in (x[: 100 * degree], x)):
        raise RError("'degree' must be less than number of unique points")
    basis, (centres, norms) = orthogonal_polynomials(x, degree)
    return basis, List.named({"alpha": Double(centres), "norm2": Double(norms)})


@builtin("predict", method="poly")
def predict_poly(object: Value, newdata: Numeric | None = None) -> Value:
    """The same polynomials at other points."""
    if newdata is None:
        return object
    if "degree" not in object.attrs:
        raise RError("'object' must be what poly() returned")
    coefs, degree = object.attrs.get("coefs"), int(doubles(object.attrs["degree"]).max())
    known = coefs if isinstance(coefs, List) else None
    return poly(newdata, degree=degree, coefs=known, raw=known is None, simple=True)


@builtin("makepredictcall", method="default")
def repeat_scaling(var: Value, call: Value) -> Value:
    """Rewrite the call that gave a variable so that on new data it keeps the fit's constants.

    > makepredictcall(scale(1:3), quote(scale(x)))
    """
    if not isinstance(call, Call) or function_name(call) != "scale":
        return call
    x = matched_call(call.function, ["x", "center", "scale"], call.args, call.arg_names).args[0]
    constants = [var.attrs.get(f"scaled:{part}", Logical.of(False)) for part in ("center", "scale")]
    return call.with_args([x, *constants], ["", "center", "scale"])


@builtin("makepredictcall", method="poly")
def repeat_polynomials(var: Value, call: Value) -> Value:
    """Add the recurrence that defines the polynomials."""
    if not isinstance(call, Call) or "coefs" not in var.attrs or "coefs" in call.arg_names:
        return call
    return call.with_args([*call.args, var.attrs["coefs"]], [*call.arg_names, "coefs"])
