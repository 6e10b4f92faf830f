"""Mappings from aesthetics to code that is evaluated among the columns of the data."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TypeAlias

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, LazyDots
from rlite.library.ggplot2.parts import standard_name
from rlite.library.rlang.quosures import Quosure, as_name, capture_dots, unwrapped
from rlite.library.stats.modelling.formulas import environment_of
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, Call, Character, List, Symbol, Value
from rlite.values.attributes import describe

Aesthetics: TypeAlias = dict[str, Quosure]

_COMPUTED_NAME = re.compile(r"\.\.([A-Za-z_.]+)\.\.")
_STAGES = {"after_stat": "after_stat", "stat": "after_stat", "after_scale": "after_scale"}


def aesthetics_from(pairs: list[tuple[str, Quosure]]) -> Aesthetics:
    """Arguments by their standard names, with x and y first."""
    free = iter([axis for axis in "xy" if axis not in dict(pairs)])
    names = [standard_name(name) or next(free, "") for name, _ in pairs]
    if "" in names:
        raise RError("All aesthetics after `x` and `y` must be named.", "Write colour = group.")
    named = sorted(
        zip(names, pairs, strict=True), key=lambda pair: {"x": 0, "y": 1}.get(pair[0], 2)
    )
    return {name: code for name, (_, code) in named}


def as_mapping(aesthetics: Mapping[str, Quosure]) -> Value:
    codes = {name: quosure.as_value() for name, quosure in aesthetics.items()}
    return List.named(codes).with_class("uneval", "gg")


@builtin("aes")
def aes(ctx: Context, dots: LazyDots) -> Value:
    """Say which variables the aesthetics show. The first two without names are `x` and `y`.

    > ggplot(mtcars, aes(wt, mpg, colour = factor(cyl))) + geom_point()
    """
    return as_mapping(
        aesthetics_from([(name, _pinned(ctx, code)) for name, code in capture_dots(ctx, dots)])
    )


@builtin("aes_string")
@builtin("aes_")
def aes_string(ctx: Context, dots: Dots) -> Value:
    """As `aes`, with each piece of code given as text, or for `aes_` quoted or as a formula.

    > ggplot(cars, aes_string("speed", "log(dist)")) + geom_point()
    """

    def code(value: Value) -> Quosure:
        if isinstance(value, Call) and value.head == "~":
            return Quosure(value.args[-1], environment_of(ctx, value))
        is_text = isinstance(value, Character) and ctx.generic == "aes_string"
        return Quosure(ctx.apply("str2lang", value) if is_text else value, ctx.env)

    return as_mapping(aesthetics_from([(name, code(value)) for name, value in dots.items()]))


@builtin("after_stat")
@builtin("stat")
@builtin("after_scale")
def after_stat(x: Value) -> Value:
    """Inside `aes`, code that sees what the layer's statistic computed, as `..density..` does.

    `after_scale` sees the colours and sizes that the scales gave.

    > ggplot(faithful, aes(waiting, after_stat(density))) + geom_histogram(bins = 20)
    """
    return x


@builtin("print", method="uneval", visible=False)
def print_mapping(ctx: Context, x: Value) -> Value:
    """Show each aesthetic with its code.

    > aes(wt, log(mpg))
    """
    mapping = aesthetics_of(ctx, x)
    width = max(map(len, mapping), default=0) + 2
    lines = [
        f"* {f'`{name}`':<{width}} -> "
        + (f"`{q.label}`" if isinstance(q.code, Call | Symbol) else q.label)
        for name, q in mapping.items()
    ]
    ctx.write("\n".join(["Aesthetic mapping: ", *(lines or ["<empty>"]), ""]))
    return x


def aesthetics_of(ctx: Context, mapping: Value | None) -> Aesthetics:
    if mapping is None or mapping is NULL:
        return {}
    if not isinstance(mapping, List) or not mapping.inherits("uneval"):
        hint = f"It is {describe(mapping)}. Give data as `data =`."
        if mapping.inherits("ggplot"):
            hint = "Did you use `%>%` or `|>` instead of `+`?"
        raise RError("`mapping` must be created by `aes()`.", hint)
    return {name: unwrapped(code, ctx.env) for name, code in mapping.pairs()}


def stage_of(code: Value) -> str:
    """When code is evaluated: "after_stat", "after_scale", or "" for among the data."""
    if isinstance(code, Call):
        return _STAGES.get(code.head or "") or max(map(stage_of, code.args), default="")
    return "after_stat" if isinstance(code, Symbol) and _COMPUTED_NAME.fullmatch(code.name) else ""


def without_markers(code: Value) -> Value:
    """Code in which computed variables have their plain names."""
    if isinstance(code, Symbol) and (match := _COMPUTED_NAME.fullmatch(code.name)):
        return Symbol(match[1])
    if not isinstance(code, Call) or not stage_of(code):
        return code
    args = [without_markers(arg) for arg in code.args]
    return args[0] if code.head in _STAGES and args else code.with_args(args)


def title_of(aesthetic: str, quosure: Quosure) -> str:
    """What an axis or legend is called unless the user says otherwise."""
    code = without_markers(quosure.code)
    if (
        isinstance(code, Call)
        and code.head in ("[[", "$")
        and deparse_line(code.args[0]) == ".data"
    ):
        return as_name(code.args[1])
    if isinstance(code, Symbol):
        return code.name
    return quosure._replace(code=code).label if isinstance(code, Call) else aesthetic


def _pinned(ctx: Context, quosure: Quosure) -> Quosure:
    """`.data[[name]]` with the name that it has now, so that plots made in a loop differ."""

    def fixed(code: Value) -> Value:
        if not isinstance(code, Call) or code.inherits("quosure"):
            return code
        if code.head == "[[" and len(code.args) == 2 and deparse_line(code.args[0]) == ".data":
            return code.with_args([code.args[0], ctx.evaluate(code.args[1], quosure.env)])
        return code.with_args([fixed(arg) for arg in code.args])

    return quosure._replace(code=fixed(quosure.code))
