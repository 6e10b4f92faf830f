"""`str`."""

from __future__ import annotations

import math
import re
import textwrap
from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.base.output.printing import print_settings
from rlite.render.alignment import display_width, trim_to_width
from rlite.render.structure import Outline
from rlite.values import Character, Environment, Value
from rlite.values.coercion import as_character, as_integer, as_logical


@builtin("str", method="default", visible=False)
def structure(
    ctx: Context,
    object_: Value,
    max_level: float = math.nan,
    vec_len: float | None = None,
    digits_d: int = 3,
    nchar_max: int = 128,
    give_attr: bool = True,
    drop_deparse_attr: Unsupported = None,
    give_head: bool = True,
    give_length: bool | None = None,
    width: int | None = None,
    nest_lev: int = 0,
    indent_str: str = " ",
    comp_str: str = "$ ",
    no_list: bool = False,
    envir: Unsupported = None,
    strict_width: Literal["no", "cut", "wrap"] = "no",
    formatNum: Unsupported = None,
    list_len: int = 99,
    deparse_lines: Unsupported = None,
) -> None:
    """Show the type, the size and the first elements of a value and of each of its parts.

    `max.level` limits the depth, `list.len` the parts of each list and `vec.len` the elements of
    each vector. `strict.width` cuts or wraps the lines that are longer than `width`.

    > str(iris)
    > str(list(a = 1, b = list(c = "x")), max.level = 1)
    """
    if vec_len is not None and not 0 <= vec_len < 1e6:
        raise RError("invalid 'vec.len' argument", "Give a small number, such as 4.")

    def format_times(times: Value, count: int) -> tuple[list[str | None], int]:
        length = as_integer(ctx.apply("length", times)).data.item(0)
        first = ctx.apply("[", times, np.arange(1, min(length, count) + 1))
        return as_character(ctx.apply("format", first)).tolist(), length

    settings = print_settings(ctx, digits_d)
    settings = settings._replace(width=max(width or settings.width, 10))
    outline = Outline(
        settings,
        format_times,
        vec_len,
        math.inf if math.isnan(max_level) else max_level,
        nchar_max,
        max(list_len, 0),
        give_attr,
        give_head,
        give_length,
        comp_str,
        indent_str,
        nest_lev,
    )
    lines = outline.lines(object_, heading=not no_list)
    ctx.write("".join(_fitted(line, strict_width, settings.width) + "\n" for line in lines))


def _fitted(line: str, how: str, width: int) -> str:
    if how == "no" or display_width(line) <= width:
        return line
    if how == "cut":
        return trim_to_width(line, width - 2) + ".."
    words = re.sub(" +", " ", line.strip())
    return textwrap.fill(words, width - 1, subsequent_indent="   ", break_long_words=False)


@builtin("ls.str", visible=False)
def list_structures(
    ctx: Context,
    envir: Environment | None = None,
    all_names: bool = False,
    pattern: str | None = None,
    mode: str = "any",
) -> Value:
    """Show the structure of each variable in an environment, and return their names.

    > height <- 170; ls.str()
    """
    env, shown = envir or ctx.env, []
    names = ctx.apply("ls", envir=env, all_names=all_names, pattern=pattern)
    for name in as_character(names).strings():
        if as_logical(ctx.apply("exists", name, envir=env, mode=mode, inherits=False)).data[0]:
            ctx.write(f"{name} : ")
            ctx.apply("str", env.get(name), max_level=1, give_attr=False)
            shown.append(name)
    return Character.of(shown)
