"""The mathematics that factors refuse, and the little that ordered ones allow."""

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots
from rlite.values import Value
from rlite.values.coercion import as_integer, element_attributes
from rlite.values.equality import identical
from rlite.values.factors import levels_of


@builtin("Math", method="factor")
@builtin("Summary", method="factor")
def refuse_factor(ctx: Context, dots: Dots) -> None:
    """An error, since the codes of a factor are not quantities.

    > try(sum(factor(c(10, 20))))
    """
    raise RError(
        f"‘{ctx.generic}’ not meaningful for factors",
        "If its labels are numbers, convert it with as.numeric(as.character(x)).",
    )


@builtin("Summary", method="ordered")
def summarise_ordered(ctx: Context, dots: Dots, na_rm: bool = False) -> Value:
    """The lowest or highest level that occurs in ordered factors, or both.

    > range(ordered(c("mid", "low"), c("low", "mid", "high")))
    """
    if ctx.generic not in ("min", "max", "range") or not dots.values:
        raise RError(f"'{ctx.generic}' not defined for ordered factors")
    first = dots.values[0]
    if not all(x.inherits("ordered") and identical(levels_of(x), levels_of(first)) for x in dots):
        raise RError(
            f"'{ctx.generic}' is only meaningful for ordered factors "
            "if all arguments have the same level sets"
        )
    codes = ctx.apply(ctx.generic, *map(as_integer, dots), na_rm=na_rm)
    return as_integer(codes).with_attrs(element_attributes(first))
