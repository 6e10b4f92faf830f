"""`symnum`: numbers coded as symbols."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Numeric, Strings
from rlite.library.base.output.printing import print_settings
from rlite.numerics.arrays import Floats
from rlite.render.elements import format_number
from rlite.render.formatting import shaped_like
from rlite.values import NULL, Atomic, Character, List, Logical, Value
from rlite.values.coercion import as_character, as_integer, doubles

_CORRELATION_CUTS = (0.3, 0.6, 0.8, 0.9, 0.95)
_CORRELATION_SYMBOLS = (" ", ".", ",", "+", "*", "B")


@builtin("symnum")
def symnum(
    ctx: Context,
    x: Numeric,
    cutpoints: Doubles | None = None,
    symbols: Strings | None = None,
    legend: bool | None = None,
    na: Atomic | None = None,
    eps: float = 1e-5,
    numeric_x: bool | None = None,
    corr: bool | None = None,
    show_max: Atomic | None = None,
    show_min: Atomic | None = None,
    abbr_colnames: Numeric | None = None,
    lower_triangular: bool | None = None,
    diag_lower_tri: bool | None = None,
) -> Value:
    """A symbol for the interval that each number lies in, or for each logical.

    Without `cutpoints`, the numbers are taken as correlations: their sizes are coded, and only
    the lower triangle of a matrix is shown.

    > symnum(cor(mtcars[1:4]))
    > symnum(c(0.01, 0.2), cutpoints = c(0, 0.05, 1), symbols = c("*", " "))
    """
    is_numeric = not isinstance(x, Logical) if numeric_x is None else numeric_x
    corr = is_numeric and cutpoints is None if corr is None else corr
    symbols = symbols or list(_CORRELATION_SYMBOLS if is_numeric else (".", "|"))
    top = _symbol(show_max, "1") if ctx.supplied("show_max") or not corr else "1"
    numbers = np.abs(doubles(x)) if corr else doubles(x)
    if is_numeric:
        cuts = np.sort(_CORRELATION_CUTS if cutpoints is None else cutpoints)
        cuts = np.unique([0, *cuts, 1]) if corr else cuts
        cells = _coded(numbers, cuts, symbols, eps, corr)
        for symbol, is_extreme in (
            (top, numbers >= cuts[-1] - eps),
            (_symbol(show_min, f"{cuts[0]:g}"), numbers <= cuts[0] + eps),
        ):
            if symbol is not None:
                cells[is_extreme] = symbol
    elif len(symbols) == 2:
        cells = np.array(symbols, dtype=object)[(numbers != 0).astype(np.intp)]
    else:
        raise RError("must have 2 'symbols' for logical 'x' argument")
    missing = "?" if na is None else _symbol(na, "?")
    cells[np.isnan(numbers)] = missing or ""

    if len(dim := x.dim or ()) == 2 and (corr if lower_triangular is None else lower_triangular):
        diagonal = corr and top is not None if diag_lower_tri is None else diag_lower_tri
        cells[~np.tri(dim[0], dim[1], 0 if diagonal else -1, dtype=bool).ravel("F")] = ""
    result = _with_headers(ctx, shaped_like(x, cells.tolist()), abbr_colnames)
    if is_numeric and (len(symbols) >= 3 if legend is None else legend):
        key = _legend(ctx, cuts, symbols, missing if x.has_na() else None)
        result = result.with_attr("legend", Character.of(key))
    return result.with_class("noquote")


def _symbol(choice: Atomic | None, usual: str) -> str | None:
    """An argument that is a symbol, or says whether to use the usual one."""
    if choice is None or not len(choice):
        return None
    if isinstance(choice, Logical):
        return usual if choice.tolist()[0] else None
    return as_character(choice).strings()[0]


def _coded(
    x: Floats, cuts: Floats, symbols: list[str], eps: float, corr: bool
) -> NDArray[np.object_]:
    if len(cuts) != len(symbols) + 1:
        hint = f"There are {len(cuts)} cutpoints and {len(symbols)} symbols."
        raise RError("number of 'cutpoints' must be one more than number of symbols", hint)
    if ((x < cuts[0] - eps) | (x > cuts[-1] + eps)).any():
        raise RError(f"'x' must be between {-1 if corr else cuts[0]:g} and {cuts[-1]:g}")
    return np.array(symbols, dtype=object)[np.searchsorted(cuts[1:-1], x)]


def _with_headers(ctx: Context, cells: Character, abbreviation: Atomic | None) -> Character:
    """The cells with their column names abbreviated, or blank if there are none to show."""
    if len(dim := cells.dim or ()) < 2:
        return cells
    labels: list[Value] = [names or NULL for names in cells.dimnames]
    length = 1 if abbreviation is None else as_integer(abbreviation).recycled(1).tolist()[0]
    if labels[1] is NULL or (abbreviation is None and ctx.supplied("abbr_colnames")):
        labels[1] = Character.of([""] * dim[1])
    elif length:
        labels[1] = ctx.apply("abbreviate", labels[1], minlength=length)
    return cells.with_attr("dimnames", List.of(labels, cells.axis_titles))


def _legend(ctx: Context, cuts: Floats, symbols: list[str], missing: str | None) -> str:
    first, *ends = (format_number(cut, print_settings(ctx)) for cut in cuts.tolist())
    key = " ".join([first, *(f"‘{mark}’ {end}" for mark, end in zip(symbols, ends, strict=True))])
    return key if missing is None else f"{key} \t    ## NA: ‘{missing}’"
