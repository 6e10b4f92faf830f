"""The functions that choose columns by their names or contents."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Integers, Strings
from rlite.library.rlang.functions import as_function
from rlite.library.tidyselect.selection import visible_names
from rlite.values import Atomic, Character, Function, Integer, Value
from rlite.values.coercion import as_character, as_integer
from rlite.values.combining import concatenate
from rlite.values.factors import is_factor
from rlite.values.indexing import select


def _matching(
    ctx: Context, texts: list[str], ignore_case: bool, test: Callable[[str, str], bool]
) -> Integer:
    fold = str.lower if ignore_case else str
    names = list(enumerate(map(fold, visible_names(ctx)), start=1))
    return Integer.of([at for text in texts for at, name in names if test(name, fold(text))])


@builtin("everything")
def everything(ctx: Context) -> Integer:
    """All the columns.

    > names(dplyr::select(iris, Species, everything()))
    """
    return Integer.of(range(1, len(visible_names(ctx)) + 1))


@builtin("last_col")
def last_col(ctx: Context, offset: int = 0) -> int:
    """The last column, or one that comes `offset` places before it.

    > names(dplyr::select(iris, last_col()))
    """
    count = len(visible_names(ctx))
    if not 0 <= offset < count:
        raise RError(f"`offset` ({offset}) must be smaller than the number of columns ({count}).")
    return count - offset


@builtin("starts_with")
def starts_with(ctx: Context, match: Strings, ignore_case: bool = True) -> Integer:
    """The columns whose names start with some text.

    > names(dplyr::select(iris, starts_with("petal")))
    """
    return _matching(ctx, match, ignore_case, str.startswith)


@builtin("ends_with")
def ends_with(ctx: Context, match: Strings, ignore_case: bool = True) -> Integer:
    """The columns whose names end with some text.

    > names(dplyr::select(iris, ends_with("width")))
    """
    return _matching(ctx, match, ignore_case, str.endswith)


@builtin("contains")
def contains(ctx: Context, match: Strings, ignore_case: bool = True) -> Integer:
    """The columns whose names contain some text.

    > names(dplyr::select(iris, contains(".")))
    """
    return _matching(ctx, match, ignore_case, str.__contains__)


@builtin("matches")
def matches(ctx: Context, match: Strings, ignore_case: bool = True, perl: bool = False) -> Integer:
    """The columns whose names match a regular expression.

    > names(dplyr::select(iris, matches("^S.*h$")))
    """
    names = visible_names(ctx)
    found = [ctx.apply("grep", text, names, ignore_case=ignore_case, perl=perl) for text in match]
    return as_integer(concatenate(found))


@builtin("num_range")
def num_range(
    ctx: Context, prefix: str, range: Integers, suffix: str = "", width: int = 0
) -> Atomic:
    """The columns whose names are a prefix and one of some numbers.

    > names(dplyr::select(anscombe, num_range("x", 1:2)))
    """
    digits = min(max(width, 0), 100)
    return any_of(ctx, Character.of([f"{prefix}{n:0{digits}d}{suffix}" for n in range.tolist()]))


@builtin("all_of")
def all_of(x: Atomic) -> Atomic:
    """The columns that a vector names, all of which must exist.

    > wanted <- c("wt", "mpg"); names(dplyr::select(mtcars, all_of(wanted)))
    """
    return x


@builtin("any_of")
def any_of(ctx: Context, x: Atomic) -> Atomic:
    """Those of the columns that a vector names which exist.

    > names(dplyr::select(mtcars, any_of(c("hp", "torque"))))
    """
    names = visible_names(ctx)
    if isinstance(x, Character) or is_factor(x):
        return select(x, np.flatnonzero([name in names for name in as_character(x).tolist()]))
    return select(x, np.flatnonzero(abs(x.data) <= len(names)))


@builtin("one_of")
def one_of(ctx: Context, dots: Dots) -> Atomic:
    """As `any_of`, with a warning about the names that do not exist.

    > names(dplyr::select(mtcars, one_of("hp", "wt")))
    """
    wanted = as_character(concatenate(dots.values))
    if unknown := [f"`{name}`" for name in wanted.strings() if name not in visible_names(ctx)]:
        warn(f"Unknown columns: {', '.join(unknown)}")
    return any_of(ctx, wanted)


@builtin("where")
def where(ctx: Context, fn: Value) -> Function:
    """The columns for which a function gives TRUE.

    > names(dplyr::select(iris, where(is.factor)))
    """
    return as_function(ctx, fn)
