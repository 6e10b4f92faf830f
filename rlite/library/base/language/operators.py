"""The operators as functions, and their methods for factors."""

from __future__ import annotations

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.values import MISSING, NA_REAL, Atomic, Call, Double, Logical, Symbol, Value
from rlite.values.arithmetic import COMPARISONS, binary, colon, compare, unary
from rlite.values.attributes import describe
from rlite.values.coercion import as_character, doubles
from rlite.values.factors import codes_in_levels, is_factor, levels_of


@builtin("+", group="Ops")
@builtin("-", group="Ops")
@builtin("*", group="Ops")
@builtin("/", group="Ops")
@builtin("^", group="Ops")
@builtin("%%", group="Ops")
@builtin("%/%", group="Ops")
@builtin("==", group="Ops")
@builtin("!=", group="Ops")
@builtin("<", group="Ops")
@builtin(">", group="Ops")
@builtin("<=", group="Ops")
@builtin(">=", group="Ops")
@builtin("&", group="Ops")
@builtin("|", group="Ops")
@builtin("!", group="Ops")
def operate(ctx: Context, e1: Value, e2: Value = MISSING) -> Value:
    """Arithmetic, comparison and logic, element by element. The shorter operand is recycled.

    > c(1, 2, 3) * 2 > 3
    """
    operator = ctx.generic
    if (e2 is MISSING) != (operator == "!") and operator not in ("+", "-"):
        raise RError(f"wrong number of arguments to the operator {operator}")
    if e2 is MISSING:
        return unary(operator, e1)
    if operator in COMPARISONS:
        e1, e2 = (ctx.apply("deparse", x) if isinstance(x, Call | Symbol) else x for x in (e1, e2))
    return binary(operator, e1, e2)


@builtin(":")
def range_between(ctx: Context, from_: Value, to: Value) -> Value:
    """The numbers from `from` to `to` in steps of 1; for two factors, their interaction.

    > 3:6
    """
    if is_factor(from_) and is_factor(to):
        return ctx.apply("interaction", from_, to, sep=":", lex_order=True)
    for end in (from_, to):
        if not len(end):
            raise RError("argument of length 0", f"One end of the range is {describe(end)}.")
        if len(end) > 1:
            warn(f"numerical expression has {len(end)} elements: only the first used")
    return colon(doubles(from_).item(0), doubles(to).item(0))


@builtin("Ops", method="factor")
def operate_on_factors(ctx: Context, e1: Atomic, e2: Value = MISSING) -> Value:
    """Factors compare by their labels, and ordered ones also by the order of their levels."""
    operator = ctx.generic
    factor = e1 if is_factor(e1) else e2
    is_ordered = factor.inherits("ordered")
    if operator not in (COMPARISONS if is_ordered else ("==", "!=")):
        message = f"‘{operator}’ not meaningful for factors"
        warn(
            f"'{operator}' is not meaningful for ordered factors" if is_ordered else message,
            "For a factor of numbers, use as.numeric(as.character(x)).",
        )
        return Logical.missing(max(len(e1), len(e2)))
    both = is_factor(e1) and is_factor(e2)
    arranged = set if operator in ("==", "!=") else list
    if both and arranged(levels_of(e1).tolist()) != arranged(levels_of(e2).tolist()):
        raise RError("level sets of factors are different")
    left, right = (_places(operand, factor, operator in ("==", "!=")) for operand in (e1, e2))
    return compare(operator, left, right)


def _places(operand: Value, factor: Value, allows_others: bool) -> Atomic:
    """Where each element comes among a factor's levels. Other labels are 0 if allowed, or NA."""
    if operand is factor and isinstance(factor, Atomic):
        return factor.bare()
    elements = operand if isinstance(operand, Atomic) else as_character(operand)
    places = codes_in_levels(elements, levels_of(factor)) + 1.0
    places[elements.is_na() if allows_others else places == 0] = NA_REAL
    return Double(places)
