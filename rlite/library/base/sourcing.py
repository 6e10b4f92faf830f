"""Running another script."""

from __future__ import annotations

from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.interpreter.running import print_value
from rlite.library.base.deparsing import read_source
from rlite.syntax.deparse import deparse
from rlite.syntax.parser import parse
from rlite.values import NULL, Character, Environment, Value


@builtin("source", visible=False)
def source(
    ctx: Context,
    file: Value,
    local: Environment | bool = False,
    echo: bool = False,
    print_eval: bool | None = None,
    exprs: Unsupported = None,
    spaced: bool = True,
    verbose: Unsupported = None,
    prompt_echo: str = "> ",
    max_deparse_length: float = 150,
    width_cutoff: int = 80,
    deparseCtrl: Unsupported = None,
    chdir: bool = False,
    catch_aborts: Unsupported = None,
    encoding: str = "unknown",
    continue_echo: str = "+ ",
    skip_echo: Unsupported = None,
    keep_source: bool = False,
) -> dict[str, object]:
    """Run the code in a file. Values print only with `echo` or `print.eval`.

    > script <- tempfile()
    > writeLines("area <- function(r) pi * r^2", script)
    > source(script)
    > area(2)
    """
    machine = ctx.interpreter
    env = local if isinstance(local, Environment) else ctx.env if local else machine.global_env
    name, text = read_source(ctx, file, encoding)
    value: Value = NULL
    visible, directory = False, machine.directory
    statements = parse(text, name)
    if chdir and isinstance(file, Character):
        machine.directory = machine.resolve(name).parent
    try:
        for statement in statements:
            if echo:
                lines = text[statement.start : statement.end].split("\n")
                if not keep_source:
                    lines = deparse(statement.expression, width_cutoff)
                shown = prompt_echo + f"\n{continue_echo}".join(lines)
                ctx.write("\n" * spaced + _truncated(shown, max_deparse_length) + "\n")
            value, visible = ctx.evaluate(statement.expression, env), machine.visible
            if visible and (echo if print_eval is None else print_eval):
                print_value(machine, value, env)
    finally:
        if chdir:
            machine.directory = directory
    return {"value": value, "visible": visible}


def _truncated(text: str, limit: float) -> str:
    return f"{text[: int(max(limit, 0))]} .... [TRUNCATED] " if len(text) > limit else text
