"""Running the code in a file, and writing variables as such code."""

from __future__ import annotations

from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Strings, Unsupported
from rlite.interpreter.running import print_value
from rlite.library.base.language.deparsing import EVERY_OPTION, Control, read_source
from rlite.library.base.language.evaluation import eval_
from rlite.library.base.language.variables import get
from rlite.syntax.deparse import deparse
from rlite.syntax.parser import parse
from rlite.values import NULL, Character, Environment, Expression, Value
from rlite.values.names import backticked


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


@builtin("dget")
def dget(ctx: Context, file: Value) -> Value:
    """The value that `dput` wrote to a file. Like `source`, it runs the code that it reads.

    > saved <- tempfile()
    > dput(list(slope = 3.9), saved)
    > dget(saved)
    """
    name, text = read_source(ctx, file)
    return eval_(ctx, Expression([one.expression for one in parse(text, name)]), ctx.env.child())


@builtin("dump", visible=False)
def dump(
    ctx: Context,
    list_: Strings,
    file: Value | None = None,
    append: bool = False,
    control: Control = EVERY_OPTION,
    envir: Environment | None = None,
) -> list[str]:
    """Write assignments of the named variables for `source` to read, by default to dumpdata.R.

    > slope <- 3.9
    > dump("slope", "")
    """
    lines = []
    for name in list_:
        value = get(ctx, Character.of(name), envir=envir)
        lines += [f"{backticked(name)} <-", *deparse(value, control=control)]
    ctx.apply("cat", "\n".join([*lines, ""]), file=file or "dumpdata.R", append=append)
    return list_
