"""Joining values into text: `paste` and `cat`."""

from __future__ import annotations

from itertools import cycle, islice

import numpy as np

from rlite.errors import RError, caution, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Numeric, Strings
from rlite.library.base.output.printing import print_settings
from rlite.library.base.vectors.stray_options import caution_about_strays
from rlite.render.concatenation import cat_items, filled, joined
from rlite.values import Atomic, Character, Double, Logical, Value
from rlite.values.coercion import as_character, as_integer


@builtin("paste")
def paste(
    ctx: Context, dots: Dots, sep: str = " ", collapse: str | None = None, recycle0: bool = False
) -> Character:
    """Join vectors as text, element by element, and then perhaps into one string.

    An empty vector counts as "", or with `recycle0` makes the result empty.

    > paste(c("a", "b"), 1:2, sep = "_", collapse = " + ")
    """
    caution_about_strays(dots, "sep", "collapse")
    columns = [texts_of(ctx, value) for value in dots.values]
    length = 0 if recycle0 and not all(columns) else max(map(len, columns), default=0)
    recycled = (islice(cycle(column or [""]), length) for column in columns)
    texts = list(map(sep.join, zip(*recycled, strict=True)))
    return Character(np.array(texts if collapse is None else [collapse.join(texts)], dtype=object))


@builtin("paste0")
def paste0(
    ctx: Context, dots: Dots, collapse: str | None = None, recycle0: bool = False
) -> Character:
    """Join vectors as text with nothing between them.

    > paste0("x", 1:3)
    """
    if "sep" in dots.names and texts_of(ctx, dots.values[dots.names.index("sep")]) != [""]:
        caution("paste0() has no 'sep', so that is pasted on at the end", "Use paste().")
    return paste(ctx, dots, "", collapse, recycle0)


def texts_of(ctx: Context, x: Value) -> list[str]:
    """What `as.character` gives, with NA spelled out."""
    if "class" in x.attrs or not isinstance(x, Atomic):
        x = ctx.apply("as.character", x)
    if not isinstance(x, Double):
        return (x if isinstance(x, Character) else as_character(x)).strings()
    texts, mark = as_character(x).strings(), print_settings(ctx).decimal_mark
    return texts if mark == "." else [text.replace(".", mark) for text in texts]


@builtin("cat", visible=False)
def cat(
    ctx: Context,
    dots: Dots,
    file: Value | None = None,
    sep: Character | None = None,
    fill: Numeric | None = None,
    labels: Strings | None = None,
    append: bool = False,
) -> None:
    """Write the elements of values, with separators between them and nothing else.

    Several separators are used in turn. `fill` breaks lines at a width, or at the console's if it
    is `TRUE`, and each line then starts with one of `labels`.

    > cat("mean:", mean(women$weight), "\\n")
    > cat(month.name, sep = ", ", fill = 40)
    """
    settings = print_settings(ctx)
    caution_about_strays(dots, "sep", "append")
    items = cat_items(dots.values, settings)
    separators = [" "] if sep is None else sep.strings() or [""]
    width = 0 if fill is None else _fill_width(fill, settings.width)
    text = filled(items, separators, width, labels or []) if width else joined(items, separators)
    if file is None:
        ctx.write(text)
        return
    # Most scripts write only to the console, and need not load the code for files.
    from rlite.library.base.files.connections import write_text

    write_text(ctx, file, text, append)


def _fill_width(fill: Atomic, console_width: int) -> int:
    if len(fill) != 1 or fill.has_na():
        raise RError("invalid 'fill' argument", "Give TRUE, FALSE or a width.")
    width = as_integer(fill).tolist()[0] or 0
    if isinstance(fill, Logical):
        return console_width * width
    if width <= 0:
        warn("non-positive 'fill' argument will be ignored")
    return max(width, 0)
