"""Naming the elements of a vector in one step."""

from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.values import NULL, Value


@builtin("setNames")
def set_names(ctx: Context, object_: Value = NULL, nm: Value = NULL) -> Value:
    """A copy of a vector with these names. With only `nm`, the names are the values too.

    > setNames(1:2, c("a", "b"))
    """
    return ctx.apply("names<-", object_ if ctx.supplied("object_") else nm, value=nm)
