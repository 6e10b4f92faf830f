"""Operators under names that read well in a pipe."""

from __future__ import annotations

from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, LazyDots
from rlite.values import MISSING, Call, Value

_OPERATORS = {
    "extract": "[",
    "extract2": "[[",
    "use_series": "$",
    "add": "+",
    "subtract": "-",
    "multiply_by": "*",
    "divide_by": "/",
    "raise_to_power": "^",
    "equals": "==",
    "is_greater_than": ">",
    "is_less_than": "<",
    "is_in": "%in%",
    "multiply_by_matrix": "%*%",
    "mod": "%%",
    "is_weakly_greater_than": ">=",
    "is_weakly_less_than": "<=",
    "and": "&",
    "or": "|",
    "not": "!",
    "set_names": "names<-",
    "set_colnames": "colnames<-",
    "set_rownames": "rownames<-",
}


@builtin("extract")
@builtin("extract2")
@builtin("use_series")
@builtin("add")
@builtin("subtract")
@builtin("multiply_by")
@builtin("divide_by")
@builtin("raise_to_power")
@builtin("equals")
@builtin("is_greater_than")
@builtin("is_less_than")
@builtin("is_in")
@builtin("multiply_by_matrix")
@builtin("mod")
@builtin("is_weakly_greater_than")
@builtin("is_weakly_less_than")
@builtin("and")
@builtin("or")
@builtin("not")
@builtin("set_names")
@builtin("set_colnames")
@builtin("set_rownames")
def alias(ctx: Context, dots: LazyDots) -> Value:
    """An operator by name: `extract` is `[`, `extract2` is `[[` and `use_series` is `$`.

    > cars %>% use_series(speed) %>% mean() %>% multiply_by(1.609)
    """
    operator = _OPERATORS[ctx.generic]
    if operator != "$" and not any(arg is MISSING for arg in ctx.call.args):
        return ctx.invoke(operator, dots.promises, dots.names)
    # The call itself is reused, since `$` takes a name and `...` drops an empty index.
    return ctx.evaluate(Call(operator).with_args(ctx.call.args, ctx.call.arg_names))
