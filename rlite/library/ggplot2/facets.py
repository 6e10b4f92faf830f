"""Facets and coordinate systems."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from rlite.errors import RError
from rlite.graphics.fonts import Label
from rlite.graphics.grammar.facets import Facets
from rlite.graphics.grammar.plot import Coordinates
from rlite.graphics.grammar.table import Level
from rlite.interpreter.builtins import as_builtin, builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Unsupported
from rlite.library.ggplot2.aesthetics import title_of
from rlite.library.ggplot2.parts import as_part
from rlite.library.ggplot2.scales import two_numbers
from rlite.library.graphics.labels import labels_of
from rlite.library.rlang.functions import as_function
from rlite.library.rlang.quosures import Quosure, unwrapped
from rlite.library.stats.modelling.formulas import environment_of
from rlite.values import (
    NULL,
    Call,
    Character,
    Environment,
    Expression,
    Function,
    List,
    Symbol,
    Value,
)
from rlite.values.attributes import describe
from rlite.values.coercion import as_character, as_list
from rlite.values.frames import make_frame

_Scales = Literal["fixed", "free", "free_x", "free_y"]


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


def _labeller(ctx: Context, given: Value) -> Callable[[str, Sequence[Level]], Sequence[Label]]:
    function = as_function(ctx, given)

    def labels(name: str, levels: Sequence[Level]) -> Sequence[Label]:
        texts = Character.of(["NA" if level is None else level for level in levels])
        result = as_list(ctx.apply(function, make_frame({name: texts})))
        found = labels_of(ctx, result.items[0]) if len(result) else []
        if len(found) != len(levels):
            raise RError(
                "A labeller must give a list with a label for each level.", "See as_labeller()."
            )
        return found

    return labels


def _facets(
    ctx: Context, variables: list[Quosure], scales: str, labeller: Value | None, facets: Facets
) -> Value:
    facets = facets._replace(
        names=[title_of("facet", variable) for variable in variables],
        free_x=scales in ("free", "free_x"),
        free_y=scales in ("free", "free_y"),
    )
    if labeller is not None:
        facets = facets._replace(labeller=_labeller(ctx, labeller))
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
    strip_position: Literal["top", "bottom"] = "top",
) -> Value:
    """A panel for each combination of some variables, in rows that wrap.

    > ggplot(mpg, aes(displ, hwy)) + geom_point() + facet_wrap(~class, scales = "free_y")
    """
    layout = Facets(
        rows=nrow,
        columns=ncol,
        by_column=dir == "v",
        drop=drop,
        strips_below=strip_position == "bottom",
    )
    return _facets(ctx, _variables(ctx, facets), scales, labeller, layout)


@builtin("facet_grid")
def facet_grid(
    ctx: Context,
    rows: Value = NULL,
    cols: Value = NULL,
    scales: _Scales = "fixed",
    space: Literal["fixed"] = "fixed",
    shrink: Unsupported = None,
    labeller: Value | None = None,
    as_table: Unsupported = None,
    switch: Unsupported = None,
    drop: bool = True,
    margins: Unsupported = None,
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
    return _facets(ctx, down + across, scales, labeller, Facets(row_variables=len(down), drop=drop))


@builtin("label_value")
@builtin("label_both")
@builtin("label_parsed")
def label_value(ctx: Context, labels: List) -> List:
    """Label panels by their values: alone, after the variable's name, or as mathematics.

    > label_both(data.frame(cyl = c(4, 6)))
    """

    def written(name: str, column: Value) -> Value:
        texts = as_character(column).strings()
        if ctx.generic == "label_parsed":
            return Expression([ctx.apply("str2lang", text) for text in texts])
        return Character.of(
            [f"{name}: {text}" for text in texts] if ctx.generic == "label_both" else texts
        )

    return List([written(name, column) for name, column in labels.pairs()])


def _relabelled(ctx: Context, rule: Value | None, name: str, column: Value) -> Value:
    """Labels by a named vector, a function of the values, or another labeller."""
    if rule is None:
        return column
    if isinstance(rule, Character):
        table = dict(zip(rule.name_list(), rule.strings(), strict=True))
        return Character.of([table.get(text, text) for text in as_character(column).strings()])
    function = as_function(ctx, rule)
    if "labels" in function.formals():
        return as_list(ctx.apply(function, make_frame({name: column}))).items[0]
    return ctx.apply(function, column)


def _by_rules(rules: dict[str, Value], usual: Value | None) -> Function:
    def label(ctx: Context, labels: List) -> List:
        return List([_relabelled(ctx, rules.get(k, usual), k, v) for k, v in labels.pairs()])

    return as_builtin(label)


@builtin("as_labeller")
def as_labeller(x: Value) -> Value:
    """A labeller from a named vector of labels, or from a function of the values.

    > ggplot(mtcars, aes(wt, mpg)) + facet_wrap(~am, labeller = as_labeller(c("0" = "Automatic")))
    """
    return _by_rules({}, x)


@builtin("labeller")
def labeller(dots: Dots = NO_DOTS, _default: Value | None = None) -> Value:
    """A labeller with a named vector or a function for each variable.

    > ggplot(mpg, aes(displ, hwy)) + facet_wrap(~drv, labeller = labeller(drv = toupper))
    """
    return _by_rules(dict(dots.items()), _default)


def _coordinates(xlim: Value | None, ylim: Value | None, expand: bool, clip: str) -> Coordinates:
    x, y = (
        None if ends is None else two_numbers(name, ends)
        for name, ends in (("xlim", xlim), ("ylim", ylim))
    )
    return Coordinates(x, y, expand, clip == "on")


@builtin("coord_cartesian")
@builtin("coord_flip")
def coord_cartesian(
    ctx: Context,
    xlim: Value | None = None,
    ylim: Value | None = None,
    expand: bool = True,
    clip: Literal["on", "off"] = "on",
) -> Value:
    """Zoom in without dropping any data. `coord_flip` also turns x up the page.

    > ggplot(mpg, aes(class, hwy)) + geom_boxplot() + coord_flip(ylim = c(15, 35))
    """
    flipped = ctx.generic == "coord_flip"
    return as_part(_coordinates(xlim, ylim, expand, clip)._replace(flipped=flipped), "Coord")


@builtin("coord_fixed")
@builtin("coord_equal")
def coord_fixed(
    ratio: float = 1,
    xlim: Value | None = None,
    ylim: Value | None = None,
    expand: bool = True,
    clip: Literal["on", "off"] = "on",
) -> Value:
    """Make a unit of y `ratio` times as long as a unit of x.

    > ggplot(mpg, aes(cty, hwy)) + geom_point() + coord_fixed()
    """
    if not 0 < ratio < float("inf"):
        raise RError("`ratio` must be a positive number.")
    return as_part(_coordinates(xlim, ylim, expand, clip)._replace(ratio=ratio), "Coord")
