"""The process that runs the script: its arguments, its settings, its user and its end."""

from __future__ import annotations

import gc
import os
import platform
import re
from typing import Literal

from rlite.errors import RError, caution, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.calls import Quit
from rlite.interpreter.parameters import Context, Dots, Strings
from rlite.values import Character, Logical
from rlite.values.coercion import as_character

_LOCALE = "en_US.UTF-8"
_Category = Literal[
    "LC_ALL", "LC_COLLATE", "LC_CTYPE", "LC_MONETARY", "LC_NUMERIC", "LC_TIME", "LC_MESSAGES"
]


class EnvironmentVariables(dict[str, str]):
    """A session's own copy, so that what it sets reaches no other session."""

    def __init__(self) -> None:
        super().__init__(os.environ)


@builtin("commandArgs")
def command_args(ctx: Context, trailingOnly: bool = False) -> list[str]:
    """The words of the command line; with `trailingOnly`, those after the script's name.

    > commandArgs(trailingOnly = TRUE)
    """
    own = list(ctx.interpreter.command_args)
    return own if trailingOnly else ["rlite", *(["--args", *own] if own else [])]


@builtin("interactive")
def interactive(ctx: Context) -> bool:
    """Whether someone is typing at the prompt.

    > interactive()
    """
    return ctx.interpreter.interactive


@builtin("readline")
def readline(ctx: Context, prompt: str = "") -> str:
    """A line typed at the prompt. In a script it is "", as in R.

    > readline("Name? ")
    """
    if not ctx.interpreter.interactive:
        ctx.write(prompt + "\n")
        return ""
    try:
        return input(prompt).strip()
    except EOFError:
        return ""


@builtin("quit")
@builtin("q")
def quit_(
    save: Literal["default", "no", "ask", "yes"] = "default", status: int = 0, runLast: bool = True
) -> None:
    """End the session with an exit status. There is no saved workspace, and no `.Last`.

    > if (FALSE) quit(status = 1)
    """
    if save == "yes":
        raise RError("rlite does not save the workspace as it quits", "Call save.image() first.")
    raise Quit(status % 256)


@builtin("gc", visible=False)
def collect_garbage(verbose: bool = False, reset: bool = False, full: bool = True) -> None:
    """Free memory that nothing uses. Unlike R's, it keeps and shows no statistics.

    > gc()
    """
    gc.collect(2 if full else 0)


@builtin("Sys.getenv")
def get_variables(
    ctx: Context,
    x: Strings | None = None,
    unset: Character | None = None,
    names: Logical | None = None,
) -> Character:
    """The values of environment variables, or `unset` for those that have none.

    > Sys.getenv("NOT_SET", "none")
    """
    variables = ctx.state(EnvironmentVariables)
    wanted = x or sorted(variables)
    fallback = unset.data[0] if unset and len(unset) else ""
    is_named = len(wanted) > 1 or not x
    if names is not None and len(names) and not names.has_na():
        is_named = bool(names.data[0])
    values = [variables.get(name, fallback) for name in wanted]
    return Character.of(values, wanted if is_named else None)


@builtin("Sys.setenv", visible=False)
def set_variables(ctx: Context, dots: Dots) -> Logical:
    """Set environment variables, for this session only.

    > Sys.setenv(STUDY = "pilot")
    """
    if not all(dots.names):
        raise RError("all arguments must be named")
    if any(len(value) != 1 for value in dots):
        raise RError("wrong length for argument", "Each variable takes one string.")
    texts = {name: as_character(value).strings()[0] for name, value in dots.items()}
    ctx.state(EnvironmentVariables).update(texts)
    return Logical.of([True] * len(dots))


@builtin("Sys.unsetenv", visible=False)
def unset_variables(ctx: Context, x: Strings) -> Logical:
    """Remove environment variables, for this session only.

    > Sys.unsetenv("STUDY")
    """
    for name in x:
        ctx.state(EnvironmentVariables).pop(name, None)
    return Logical.of([True] * len(x))


@builtin("Sys.getlocale")
def get_locale(category: _Category = "LC_ALL") -> str:
    """The locale, which is the same on every machine.

    > Sys.getlocale()
    """
    return "C" if category == "LC_NUMERIC" else _LOCALE


@builtin("Sys.setlocale")
def set_locale(category: _Category = "LC_ALL", locale: str = "") -> str:
    """Accept an English locale, and warn of any other: rlite's is always English in UTF-8.

    > Sys.setlocale("LC_TIME", "C")
    """
    if not re.match(r"$|C\b|POSIX$|en\b|en_|english", locale, re.IGNORECASE):
        warn(
            f'OS reports request to set locale to "{locale}" cannot be honored',
            "rlite always works in English, and reads and prints any language's letters.",
        )
        return ""
    if category in ("LC_ALL", "LC_COLLATE") and re.match(r"C\b|POSIX$", locale):
        caution("text still sorts as in English", 'For byte order, sort with method = "radix".')
    return locale or _LOCALE


@builtin("Sys.info")
def system_information() -> Character:
    """The operating system and the kind of machine.

    > Sys.info()[["sysname"]]
    """
    system = platform.uname()
    values = [system.system, system.release, system.version, system.node, system.machine]
    return Character.of(values, ("sysname", "release", "version", "nodename", "machine"))


@builtin("Sys.getpid")
def process_id() -> int:
    """The number of this process.

    > Sys.getpid() > 0
    """
    return os.getpid()
