"""Filling in the code between braces."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, LazyDots
from rlite.library.base.text.text_arguments import as_text
from rlite.library.stringr.strings import str_flatten
from rlite.syntax.parser import parse
from rlite.values import Call, Character, Environment, Value
from rlite.values.scopes import scope_of

_LACKING = (".null", ".comment", ".literal", ".transformer")
_QUOTED = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`"""


def _trimmed(template: str) -> str:
    """Without the first and last line if they are blank, and without the shared indentation."""
    first, newline, rest = template.partition("\n")
    if not newline:
        return template
    rest = textwrap.dedent(rest).removesuffix("\n")
    return (f"{first.lstrip(' ')}\n{rest}" if first.strip() else rest).replace("\\\n", "")


def _pieces(template: str, opening: str, closing: str) -> Iterator[str | Call]:
    """The text and the code of a template, in order."""
    marks, at = re.compile("|".join(map(re.escape, (opening * 2, closing * 2, opening)))), 0
    while mark := marks.search(template, at):
        yield template[at : mark.start()]
        at = mark.end()
        if mark[0] != opening:
            yield mark[0][: len(mark[0]) // 2]
            continue
        end = _end_of_code(template, at, opening, closing)
        yield Call("{", [statement.expression for statement in parse(template[at:end])])
        at = end + len(closing)
    yield template[at:]


def _end_of_code(template: str, start: int, opening: str, closing: str) -> int:
    depth = 1
    for mark in re.compile(f"{re.escape(closing)}|{re.escape(opening)}|{_QUOTED}").finditer(
        template, start
    ):
        depth += {opening: 1, closing: -1}.get(mark[0], 0)
        if not depth:
            return mark.start()
    raise RError(
        f"Expecting '{closing}'", f"Write {opening * 2} for a {opening} that is only text."
    )


@builtin("glue")
@builtin("str_glue")
def glue(
    ctx: Context,
    dots: LazyDots,
    _sep: str = "",
    _envir: Environment | None = None,
    _open: str = "{",
    _close: str = "}",
    _na: str = "NA",
    _trim: bool = True,
) -> Value:
    """Text in which code between braces gives way to its value. Named arguments are variables.

    > glue("r = {round(r, 2)}", r = cor(cars$speed, cars$dist))
    """
    if not _open or not _close:
        raise RError("`.open` and `.close` must not be empty.")
    scope = (_envir or ctx.env).child({})
    for name, promise in dots.items():
        if name in _LACKING:
            raise RError(f"rlite's {ctx.generic}() lacks the argument '{name}'")
        if name:
            scope.set(name, promise.force())
    parts = (as_text(ctx, promise.force()).strings() for name, promise in dots.items() if not name)
    template = _sep.join("".join(part) for part in parts)
    columns = [
        Character.of(piece) if isinstance(piece, str) else as_text(ctx, ctx.evaluate(piece, scope))
        for piece in _pieces(_trimmed(template) if _trim else template, _open, _close)
    ]
    columns = [Character.of(x.strings(_na)) if x.has_na() else x for x in columns]
    return ctx.apply("paste0", *columns, recycle0=True).with_class("glue", "character")


@builtin("glue_data")
@builtin("str_glue_data")
def glue_data(
    ctx: Context,
    _x: Value,
    dots: LazyDots,
    _sep: str = "",
    _envir: Environment | None = None,
    _open: str = "{",
    _close: str = "}",
    _na: str = "NA",
    _trim: bool = True,
) -> Value:
    """As `glue`, with the columns of a data frame as variables.

    > glue_data(head(cars, 2), "{dist} ft at {speed} mph")
    """
    return glue(ctx, dots, _sep, scope_of(_x, _envir or ctx.env), _open, _close, _na, _trim)


@builtin("glue_collapse")
def glue_collapse(ctx: Context, x: Value, sep: str = "", *, last: str = "") -> Value:
    """Texts joined into one. `last` goes between the last two.

    > glue_collapse(names(trees), ", ", last = " and ")
    """
    return str_flatten(ctx, x, sep, last or None).with_class("glue", "character")


@builtin("print", method="glue", visible=False)
def print_glue(ctx: Context, x: Character) -> Value:
    """Print each text on a line, as it is.

    > glue("{1:2} of 2")
    """
    ctx.write("".join(f"{text}\n" for text in x.strings()))
    return x
