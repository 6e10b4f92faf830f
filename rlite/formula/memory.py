"""What a term must remember of the data that it was fitted to, so that it predicts rightly.

In `I(x - mean(x))` or `poly(x, 2)`, the mean and the basis belong to the fit. Recomputed on new
rows, they would give other columns. So such calls are rewritten with their results built in.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from rlite.formula.frame import Evaluate
from rlite.formula.terms import Terms
from rlite.values import Call, Double, Environment, Symbol, Value
from rlite.values.coercion import doubles

# Functions that sum up a whole variable.
SUMMARIES = frozenset(
    {"mean", "sd", "var", "median", "mad", "IQR", "quantile", "fivenum", "min", "max", "range"}
    | {"sum", "weighted.mean", "colMeans", "cor", "cov", "unique", "levels"}
)
# Functions whose result says how to repeat it, through `makepredictcall`.
BASES = frozenset({"scale", "poly", "polym", "ns", "bs"})
# Functions whose value in a row, once they are rewritten so, is free of the other rows.
ROW_BY_ROW = frozenset(
    {"I", "(", "+", "-", "*", "/", "^", "log", "log2", "log10", "log1p", "exp", "sqrt", "abs"}
    | {"sin", "cos", "offset", "poly", "ns", "bs", "scale", "c", "ifelse", "pmin", "pmax"}
)


def remembering_code(
    terms: Terms,
    variables: Sequence[Value],
    scope: Environment,
    evaluate: Evaluate,
    repeat: Callable[[Value, Call], Value],
) -> Sequence[Value]:
    """The code for each variable on new rows. `repeat` is R's `makepredictcall`."""
    if "remembers" not in terms.cache:
        terms.cache["remembers"] = any(
            name in SUMMARIES or name in BASES or name == "standard_units"
            for code in terms.variables[terms.has_response :]
            for name in function_names(code)
        )
    if not terms.cache["remembers"]:
        return terms.variables
    pairs = zip(terms.variables, variables, strict=True)
    return [
        code if at < terms.has_response else remembered(code, scope, evaluate, repeat, value)
        for at, (code, value) in enumerate(pairs)
    ]


def remembered(
    code: Value,
    scope: Environment,
    evaluate: Evaluate,
    repeat: Callable[[Value, Call], Value],
    value: Value | None = None,
) -> Value:
    """One piece of code with what it takes from the rows in `scope` built in."""
    if not isinstance(code, Call) or code.head == "function":
        return code
    name = function_name(code)
    if name in SUMMARIES:
        return evaluate(code, scope)
    inner = code.with_args([remembered(arg, scope, evaluate, repeat) for arg in code.args])
    if name == "standard_units" and code.arg_names[:1] in (("",), ("x",)):
        x, units = (doubles(evaluate(part, scope)) for part in (code.args[0], code))
        centred = Call("-", [inner.args[0], Double.of(np.nanmean(x))])
        return Call("/", [centred, Double.of(np.nanstd(x) / np.nanstd(units))])
    return repeat(value or evaluate(code, scope), inner) if name in BASES else inner


def function_names(code: Value) -> Iterator[str]:
    if isinstance(code, Call):
        yield function_name(code)
        for arg in code.args:
            yield from function_names(arg)


def function_name(call: Call) -> str:
    function = call.function
    if isinstance(function, Call) and function.head == "::":
        function = function.args[-1]
    return function.name if isinstance(function, Symbol) else ""
