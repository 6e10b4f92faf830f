"""Numbers that say how many digits a tibble shows of them."""

from __future__ import annotations

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Numeric
from rlite.render.tibble_cells import marked_numbers, type_label
from rlite.values import Character, Integer, Value

_MOST_DIGITS = 15


@builtin("num")
def num(x: Numeric, *, sigfig: int | None = None, digits: int | None = None) -> Value:
    """Numbers that a tibble prints with so many decimals, or significant digits.

    > tibble(x = num(c(1234.5678, 0.1), digits = 2))
    """
    if (sigfig is None) == (digits is None):
        raise RError("Give one of `sigfig` and `digits`.")
    name, count, least = ("digits", digits or 0, 0) if sigfig is None else ("sigfig", sigfig, 1)
    if not least <= count <= _MOST_DIGITS:
        raise RError(f"`{name}` must be from {least} to {_MOST_DIGITS}.")
    marked = x.bare().with_attr("pillar", Integer.of([count], [name]))
    return marked.with_class("pillar_num", "pillar_vctr", "vctrs_vctr", x.typeof)


@builtin("format", method="pillar_num")
def format_numbers(x: Value, *, trim: bool = False) -> Character:
    """Such numbers as text.

    > format(num(pi, sigfig = 5))
    """
    return Character.of([text.strip() if trim else text for text in marked_numbers(x)])


@builtin("print", method="pillar_num", visible=False)
def print_numbers(ctx: Context, x: Value) -> Value:
    """Print such numbers under their type.

    > num(pi, digits = 4)
    """
    ctx.write(f"<pillar_{type_label(x)}[{len(x)}]>\n")
    ctx.apply("print", format_numbers(x), quote=False)
    return x
