"""Symbolic derivatives."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Strings, Unsupported
from rlite.syntax.deparse import deparse_line
from rlite.values import (
    MISSING,
    Call,
    Character,
    Closure,
    Double,
    Function,
    Integer,
    Logical,
    Symbol,
    Value,
)
from rlite.values.language import Expression

_ZERO, _ONE, _TWO = Double.of(0), Double.of(1), Double.of(2)


def _number(code: Value) -> float | None:
    return float(code.data[0]) if isinstance(code, Double | Integer) and len(code) == 1 else None


def _negated_part(code: Value) -> Value | None:
    return code.args[0] if isinstance(code, Call) and code.head == "-" and len(code) == 2 else None


def _negative(a: Value) -> Value:
    return a if _number(a) == 0 else _negated_part(a) or Call("-", [a])


def _plus(a: Value, b: Value) -> Value:
    if _number(a) == 0 or _number(b) == 0:
        return b if _number(a) == 0 else a
    if part := _negated_part(a):
        return _minus(b, part)
    return _minus(a, part) if (part := _negated_part(b)) else Call("+", [a, b])


def _minus(a: Value, b: Value) -> Value:
    if _number(a) == 0 or _number(b) == 0:
        return a if _number(b) == 0 else _negative(b)
    if part := _negated_part(a):
        return _negative(_plus(part, b))
    return Call("+", [a, part]) if (part := _negated_part(b)) else Call("-", [a, b])


def _times(a: Value, b: Value) -> Value:
    if _number(a) == 0 or _number(b) == 0:
        return _ZERO
    if _number(a) == 1 or _number(b) == 1:
        return b if _number(a) == 1 else a
    return _with_sign_outside("*", _times, a, b)


def _over(a: Value, b: Value) -> Value:
    return a if _number(a) == 0 or _number(b) == 1 else _with_sign_outside("/", _over, a, b)


def _with_sign_outside(
    operator: str, rule: Callable[[Value, Value], Value], a: Value, b: Value
) -> Value:
    if part := _negated_part(a):
        return _negative(rule(part, b))
    return _negative(rule(a, part)) if (part := _negated_part(b)) else Call(operator, [a, b])


def _power(a: Value, b: Value) -> Value:
    return _ONE if _number(b) == 0 else a if _number(b) == 1 else Call("^", [a, b])


def _of_power(u: Value, v: Value, du: Value, dv: Value) -> Value:
    if (exponent := _number(v)) is not None:
        return _times(v, _times(du, _power(u, Double.of(exponent - 1))))
    by_base = _times(_power(u, _minus(v, _ONE)), _times(v, du))
    return _plus(by_base, _times(_power(u, v), _times(Call("log", [u]), dv)))


# From the operands and then their derivatives.
_BINARY: Mapping[str, Callable[[Value, Value, Value, Value], Value]] = {
    "+": lambda u, v, du, dv: _plus(du, dv),
    "-": lambda u, v, du, dv: _minus(du, dv),
    "*": lambda u, v, du, dv: _plus(_times(du, v), _times(u, dv)),
    "/": lambda u, v, du, dv: _minus(_over(du, v), _over(_times(u, dv), _power(v, _TWO))),
    "^": _of_power,
}
_UNARY: Mapping[str, Callable[[Value, Value], Value]] = {
    "(": lambda u, du: du,
    "+": lambda u, du: du,
    "-": lambda u, du: _negative(du),
    "exp": lambda u, du: _times(Call("exp", [u]), du),
    "expm1": lambda u, du: _times(Call("exp", [u]), du),
    "log": lambda u, du: _over(du, u),
    "log1p": lambda u, du: _over(du, _plus(_ONE, u)),
    "log2": lambda u, du: _over(du, _times(u, Call("log", [_TWO]))),
    "log10": lambda u, du: _over(du, _times(u, Call("log", [Double.of(10)]))),
    "sqrt": lambda u, du: _of_power(u, Double.of(0.5), du, _ZERO),
    "sin": lambda u, du: _times(Call("cos", [u]), du),
    "cos": lambda u, du: _negative(_times(Call("sin", [u]), du)),
    "tan": lambda u, du: _over(du, _power(Call("cos", [u]), _TWO)),
    "asin": lambda u, du: _over(du, Call("sqrt", [_minus(_ONE, _power(u, _TWO))])),
    "acos": lambda u, du: _negative(_UNARY["asin"](u, du)),
    "atan": lambda u, du: _over(du, _plus(_ONE, _power(u, _TWO))),
    "sinh": lambda u, du: _times(Call("cosh", [u]), du),
    "cosh": lambda u, du: _times(Call("sinh", [u]), du),
    "tanh": lambda u, du: _over(du, _power(Call("cosh", [u]), _TWO)),
    "pnorm": lambda u, du: _times(Call("dnorm", [u]), du),
    "dnorm": lambda u, du: _negative(_times(_times(u, Call("dnorm", [u])), du)),
    "gamma": lambda u, du: _times(du, _times(Call("gamma", [u]), Call("digamma", [u]))),
    "digamma": lambda u, du: _times(du, Call("trigamma", [u])),
    "lgamma": lambda u, du: _times(du, Call("digamma", [u])),
}


def derivative(code: Value, name: str) -> Value:
    if not isinstance(code, Call):
        return _ONE if isinstance(code, Symbol) and code.name == name else _ZERO
    rules = {1: _UNARY, 2: _BINARY}.get(len(code.args), _UNARY)
    if code.head not in rules or not 1 <= len(code.args) <= 2:
        function = deparse_line(code.function)
        raise RError(f"Function '{function}' is not in the derivatives table")
    slopes = [derivative(operand, name) for operand in code.args]
    if len(slopes) == 1:
        return _UNARY[code.head](code.args[0], slopes[0])
    return _BINARY[code.head](code.args[0], code.args[1], slopes[0], slopes[1])


@builtin("D")
def differentiate(expr: Value, name: str) -> Value:
    """The code for the derivative of arithmetic and the common functions of one argument.

    > D(quote(a * exp(-b * x)), "b")
    """
    code = expr.at(0) if isinstance(expr, Expression) and len(expr) else expr
    if not isinstance(code, Call | Symbol) and _number(code) is None:
        raise RError("'expr' must be an expression or call")
    return derivative(code, name)


@builtin("deriv")
def with_gradient(
    ctx: Context,
    expr: Value,
    namevec: Strings,
    function_arg: Value | None = None,
    tag: Unsupported = None,
    hessian: Unsupported = None,
) -> Value:
    """Code for a value that has its derivatives as the attribute "gradient".

    With `function.arg`, which is TRUE, some names or a function, the result is a function. The code
    is not laid out as R's is.

    > deriv(~ a * x^b, c("a", "b"), c("a", "b", "x"))(1, 1.5, 2:3)
    """
    code = expr.at(0) if isinstance(expr, Expression) and len(expr) else expr
    code = code.args[-1] if isinstance(code, Call) and code.head == "~" else code
    # Adding zeros gives a constant derivative the length of the value.
    zeros = Call("numeric", [Call("length", [code])])
    slopes = [Call("+", [differentiate(code, name), zeros]) for name in namevec]
    body = Call("structure", [code, Call("cbind", slopes, namevec)], ["", "gradient"])
    if function_arg is None or (
        isinstance(function_arg, Logical) and not function_arg.is_true().any()
    ):
        return Expression([body])
    names = function_arg.strings() if isinstance(function_arg, Character) else namevec
    formals = (
        function_arg.formals()
        if isinstance(function_arg, Function)
        else dict.fromkeys(names, MISSING)
    )
    return Closure({**formals}, body, ctx.interpreter.global_env)
