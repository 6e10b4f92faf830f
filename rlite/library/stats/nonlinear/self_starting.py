"""Curves for which `nls` needs no starting values."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.formula.memory import function_name
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.numerics.arrays import Floats
from rlite.stats import growth_curves as curves
from rlite.values import Call, Double, Environment, Symbol, Value
from rlite.values.coercion import doubles


def self_start(ctx: Context, formula: Call, scope: Environment) -> Value | None:
    """Starting values, if the right side of the formula is one of these curves."""
    response, model = formula.args
    if not isinstance(model, Call) or (name := function_name(model)) not in curves.SHAPES:
        return None
    matched = ctx.apply("match.call", ctx.find_function(name), model)
    assert isinstance(matched, Call)
    parameters = [code.name for code in matched.args[1:] if isinstance(code, Symbol)]
    shape = curves.SHAPES[name]
    if len(parameters) != shape.linear + len(shape.candidates(np.arange(2.0))):
        raise RError(f"{name}() needs a plain name for each of its parameters")
    x, y = (doubles(ctx.evaluate(code, scope)) for code in (matched.args[0], response))
    if len(x) != len(y):
        raise RError("variable lengths differ", f"They are {len(y)} and {len(x)}.")
    complete = np.isfinite(x + y)
    if len(np.unique(x[complete])) < len(parameters):
        raise RError(f"too few distinct input values to fit {name}()")
    return Double.of(curves.starting_values(shape, x[complete], y[complete]), parameters)


def _evaluated(ctx: Context, *given: Floats) -> Floats:
    length = max(map(len, given)) if all(map(len, given)) else 0
    return curves.SHAPES[ctx.generic].curve(*(np.resize(each, length) for each in given))


@builtin("SSmicmen")
def michaelis_menten(ctx: Context, input_: Doubles, Vm: Doubles, K: Doubles) -> Floats:
    """The Michaelis-Menten curve, `Vm * input / (K + input)`.

    > coef(nls(rate ~ SSmicmen(conc, Vm, K), Puromycin))
    """
    return _evaluated(ctx, input_, Vm, K)


@builtin("SSlogis")
def logistic(ctx: Context, input_: Doubles, Asym: Doubles, xmid: Doubles, scal: Doubles) -> Floats:
    """The logistic curve, `Asym / (1 + exp((xmid - input) / scal))`.

    > coef(nls(circumference ~ SSlogis(age, Asym, xmid, scal), Orange))
    """
    return _evaluated(ctx, input_, Asym, xmid, scal)


@builtin("SSfpl")
def four_parameter_logistic(
    ctx: Context, input_: Doubles, A: Doubles, B: Doubles, xmid: Doubles, scal: Doubles
) -> Floats:
    """The logistic curve from `A` on the left to `B` on the right.

    > coef(nls(density ~ SSfpl(log(conc), A, B, xmid, scal), DNase))
    """
    return _evaluated(ctx, input_, A, B, xmid, scal)


@builtin("SSasymp")
def asymptotic(ctx: Context, input_: Doubles, Asym: Doubles, R0: Doubles, lrc: Doubles) -> Floats:
    """Exponential approach from `R0` to `Asym`, at the rate `exp(lrc)`.

    > coef(nls(height ~ SSasymp(age, Asym, R0, lrc), Loblolly))
    """
    return _evaluated(ctx, input_, Asym, R0, lrc)


@builtin("SSgompertz")
def gompertz(ctx: Context, x: Doubles, Asym: Doubles, b2: Doubles, b3: Doubles) -> Floats:
    """The Gompertz curve, `Asym * exp(-b2 * b3^x)`.

    > coef(nls(density ~ SSgompertz(log(conc), Asym, b2, b3), DNase))
    """
    return _evaluated(ctx, x, Asym, b2, b3)
