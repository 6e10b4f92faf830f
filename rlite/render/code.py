"""Code, functions and environments as text."""

from __future__ import annotations

from rlite.render.settings import PrintSettings
from rlite.syntax.deparse import deparse, deparse_line
from rlite.values import NULL, Call, Closure, Environment, Expression, Function, List, Value

_GLOBAL = "R_GlobalEnv"


def environment_text(env: Environment) -> str:
    return f"<environment: {env.label or f'0x{id(env):012x}'}>"


def function_header(function: Function) -> str:
    """Such as "function (x, na.rm = FALSE)"."""
    code = deparse_line(Call("function", [List.named(function.formals()), NULL]))
    return f"function {code[code.index('(') : code.rindex(')') + 1]}"


def code_lines(x: Value, settings: PrintSettings) -> list[str]:
    """How a value that is not data prints, without its attributes."""
    if isinstance(x, Environment):
        return [environment_text(x)]
    if isinstance(x, Function) and not isinstance(x, Closure):
        return [f"{function_header(x)}  {deparse_line(x)}"]
    if isinstance(x, Expression):
        x = x.bare().with_names(x.names)
    elif isinstance(x, Call | Closure):
        x = x.bare()
    lines = deparse(x, scipen=settings.scipen)
    return [*lines, *enclosure_lines(x.env)] if isinstance(x, Closure) else lines


def enclosure_lines(env: Value | None) -> list[str]:
    """The line under a function or a formula that was not made at the top level."""
    if isinstance(env, Environment) and env.label != _GLOBAL:
        return [environment_text(env)]
    return []
