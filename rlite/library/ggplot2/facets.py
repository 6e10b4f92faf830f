"""Facets, which give each part of the data a panel."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Literal, NamedTuple

from rlite.errors import RError
from rlite.graphics.grammar.facets import Facets
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.ggplot2.aesthetics import title_of
from rlite.library.ggplot2.labellers import strip_lines
from rlite.library.ggplot2.parts import as_part
from rlite.library.rlang.functions import as_function
from rlite.library.rlang.quosures import Quosure, unwrapped
from rlite.library.stats.modelling.formulas import environment_of
from rlite.values import (
    NULL,
    Call,
    Character,
    Environment,
    Symbol,
    Value,
)
from rlite.values.attributes import describe
from rlite.values.coercion import as_list

_Scales = Literal["fixed", "free", "free_x", "free_y"]
_Axes = Literal["margins", "all", "all_x", "all_y"]
_DIRECTIONS = {
    "fixed": "", "free": "xy", "free_x": "x", "free_y": "y",
    "margins": "", "all": "xy", "all_x": "x", "all_y": "y",
}  # fmt: skip


class FacetSpec(NamedTuple):
    facets: Facets = Facets()
    variables: Sequence[Quosure] = ()


def _terms(code: Value, env: Environment) -> list[Quosure]:
    if isinstance(code, Call) and code.head in ("+", "*", "~"):
        return [term for arg in code.args for term in _terms(arg, env)]
    return [] if isinstance(code, Symbol) and code.name == "." else [Quosure(code, env)]


def _variables(ctx: Context, given: Value) -> list[Quosure]:
    """The variables in a formula, in text, or from `vars`."""
    if isinstance(given, Character):
        return [q for text in given.strings() for q in _terms(ctx.apply("str2lang", text), ctx.env)]
    if isinstance(given, Call) and given.head == "~":
        return _terms(given, environment_of(ctx, given))
    if given is not NULL and not given.inherits("quosures"):
        raise RError("Facets must be a formula, text or vars().", f"They are {describe(given)}.")
    return [unwrapped(item, ctx.env) for item in as_list(given).items]


def _facets(
    ctx: Context, variables: list[Quosure], scales: str, labeller: Value | None, facets: Facets
) -> Value:
    facets = facets._replace(
        names=[title_of("facet", variable) for variable in variables],
        free_x="x" in _DIRECTIONS[scales],
        free_y="y" in _DIRECTIONS[scales],
    )
    if labeller is not None:
        facets = facets._replace(labeller=partial(strip_lines, ctx, as_function(ctx, labeller)))
    return as_part(FacetSpec(facets, variables), "Facet")


@builtin("facet_wrap")
def facet_wrap(
    ctx: Context,
    facets: Value,
    nrow: int | None = None,
    ncol: int | None = None,
    scales: _Scales = "fixed",
    space: Literal["fixed"] = "fixed",
    shrink: Unsupported = None,
    labeller: Value | None = None,
    as_table: Unsupported = None,
    drop: bool = True,
    dir: Literal["h", "v"] = "h",
    strip_position: Literal["top", "bottom", "left", "right"] = "top",
    axes: _Axes = "margins",
) -> Value:
    """A panel for each combination of some variables, in rows that wrap.

    > ggplot(mpg, aes(displ, hwy)) + geom_point() + facet_wrap(~class, scales = "free_y")
    """
    layout = Facets(
        rows=nrow,
        columns=ncol,
        by_column=dir == "v",
        drop=drop,
        strip_sides=(strip_position, "right"),
        repeated_axes=_DIRECTIONS[axes],
    )
    return _facets(ctx, _variables(ctx, facets), scales, labeller, layout)


@builtin("facet_grid")
def facet_grid(
    ctx: Context,
    rows: Value = NULL,
    cols: Value = NULL,
    scales: _Scales = "fixed",
    space: _Scales = "fixed",
    shrink: Unsupported = None,
    labeller: Value | None = None,
    as_table: Unsupported = None,
    switch: Literal["x", "y", "both"] | None = None,
    drop: bool = True,
    margins: bool = False,
    axes: _Axes = "margins",
) -> Value:
    """A grid of panels, by a formula `rows ~ columns` or by two sets of `vars`.

    > ggplot(mpg, aes(displ, hwy)) + geom_point() + facet_grid(drv ~ year, labeller = label_both)
    """
    if isinstance(rows, Character) and len(rows) == 1 and "~" in rows.strings()[0]:
        rows = ctx.apply("as.formula", rows, env=ctx.env)
    down, across = _variables(ctx, rows), _variables(ctx, cols)
    if isinstance(rows, Call):
        if across:
            raise RError("`rows` must be `NULL` or a `vars()` list if `cols` is a `vars()` list.")
        split = len(down) - len(_terms(rows.args[-1], ctx.env))
        down, across = down[:split], down[split:]
    layout = Facets(
        row_variables=len(down),
        drop=drop,
        strip_sides=(
            "bottom" if switch in ("x", "both") else "top",
            "left" if switch in ("y", "both") else "right",
        ),
        free_space=_DIRECTIONS[space],
        repeated_axes=_DIRECTIONS[axes],
        margins=margins,
    )
    return _facets(ctx, down + across, scales, labeller, layout)
