"""Between code and its text."""

from __future__ import annotations

import math
from typing import Annotated

from rlite.errors import IncompleteCodeError, ParseError, RError, Source, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.render.settings import PrintSettings
from rlite.syntax.deparse import USUAL, deparse
from rlite.syntax.parser import Statement, parse
from rlite.values import Call, Character, Expression, Function, Value
from rlite.values.coercion import as_character

_FAITHFUL = USUAL | {"quoteExpressions", "useSource", "warnIncomplete"}
EVERY_OPTION = _FAITHFUL | {"digits17"}
_CONTROL_SETS = {
    **{option: frozenset({option}) for option in EVERY_OPTION | {"hexNumeric"}},
    "all": EVERY_OPTION,
    "exact": _FAITHFUL | {"hexNumeric"},
}


def _control_options(value: Value) -> frozenset[str]:
    chosen: set[str] = set()
    for name in as_character(value).strings():
        matches = [option for option in _CONTROL_SETS if option.startswith(name)]
        if len(matches) != 1:
            raise RError(
                f"deparse option ‘{name}’ is not recognized",
                f"The options are {', '.join(sorted(_CONTROL_SETS))}.",
            )
        chosen |= _CONTROL_SETS[matches[0]]
    return frozenset(chosen)


Control = Annotated[frozenset[str], _control_options]


@builtin("deparse")
def deparse_(
    ctx: Context,
    expr: Value,
    width_cutoff: int = 60,
    backtick: bool | None = None,
    control: Control = USUAL,
    nlines: int = -1,
) -> list[str]:
    """The lines of code that would give a value.

    > deparse(quote(y ~ x + I(x^2)))
    > (function(x) deparse(substitute(x)))(cars$speed)
    """
    if not 20 <= width_cutoff <= 500:
        warn("invalid 'cutoff' value for 'deparse', using default", "Give 20 to 500.")
        width_cutoff = 60
    if backtick is None:
        backtick = isinstance(expr, Call | Expression | Function)
    limit = nlines if nlines > 0 else math.inf
    scipen = PrintSettings.from_options(ctx.options).scipen
    return deparse(expr, width_cutoff, control, backtick=backtick, max_lines=limit, scipen=scipen)


@builtin("deparse1")
def deparse1(
    ctx: Context,
    expr: Value,
    collapse: str = " ",
    width_cutoff: int = 500,
    *,
    backtick: bool | None = None,
    control: Control = USUAL,
    nlines: int = -1,
) -> str:
    """The code that would give a value, as one string.

    > deparse1(mpg ~ wt + hp)
    """
    return collapse.join(deparse_(ctx, expr, width_cutoff, backtick, control, nlines))


@builtin("dput", visible=False)
def dput(ctx: Context, x: Value, file: Value | None = None, control: Control = USUAL) -> Value:
    """Write the code that would give a value.

    > dput(head(women, 2))
    """
    scipen = PrintSettings.from_options(ctx.options).scipen
    lines = deparse(x, control=control, scipen=scipen)
    ctx.apply("cat", "\n".join([*lines, ""]), file=file or "")
    return x


def read_source(ctx: Context, file: Value, encoding: str = "unknown") -> Source:
    """The code in a file or a connection."""
    lines = as_character(ctx.apply("readLines", file, warn=False, encoding=encoding)).strings()
    return Source(file.strings()[0] if isinstance(file, Character) else "<input>", "\n".join(lines))


def parse_lines(text: str, name: str = "<text>") -> list[Statement]:
    """Parse text for R code that asked. As in R, an error's message then holds the place."""
    try:
        return parse(text, name)
    except ParseError as error:
        raise RError(_located(error), error.hint) from None


def _located(error: ParseError) -> str:
    assert error.position is not None
    source, line, column = error.position
    lines = source.text.split("\n")
    if isinstance(error, IncompleteCodeError):
        line, column = len(lines) + 1, 0
    shown = [f"{number}: {text}" for number, text in enumerate(lines[:line], start=1)][-2:]
    caret = "^".rjust(len(f"{line}: ") + column + bool(column))
    return "\n".join([f"{source.name}:{line}:{column}: {error.message}", *shown, caret])


@builtin("parse")
def parse_(
    ctx: Context,
    file: Value | None = None,
    n: int | None = None,
    text: Value | None = None,
    prompt: Unsupported = None,
    keep_source: bool = False,
    srcfile: Unsupported = None,
    encoding: str = "unknown",
) -> Expression:
    """Read code from text or a file, without running it. `n` limits the number of statements.

    The source is never kept: code prints in R's own layout.

    > eval(parse(text = "1 + 2"))
    """
    if text is not None:
        statements = parse_lines("\n".join(as_character(ctx.apply("as.character", text)).strings()))
    elif file is not None:
        source = read_source(ctx, file, encoding)
        statements = parse_lines(source.text, source.name)
    else:
        statements = []
    wanted = statements if n is None or n < 0 else statements[:n]
    return Expression([statement.expression for statement in wanted])


@builtin("str2expression")
def str2expression(text: Character) -> Expression:
    """Lines of text as an expression.

    > str2expression(c("a <- 1", "a + 1"))
    """
    statements = parse_lines("\n".join(text.strings()))
    return Expression([statement.expression for statement in statements])


@builtin("str2lang")
def str2lang(s: str) -> Value:
    """One statement as a call, a name or a constant.

    > str2lang("log(dose)")
    """
    statements = parse_lines(s)
    if len(statements) != 1:
        raise RError(f"parsing result not of length one, but {len(statements)}")
    return statements[0].expression
