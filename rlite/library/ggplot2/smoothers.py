"""The line of `geom_smooth`, from the model that the user would fit."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from rlite.errors import RError, without_cautions
from rlite.graphics.grammar import statistics
from rlite.graphics.grammar.statistics import Statistic
from rlite.graphics.grammar.table import Table
from rlite.interpreter.parameters import Context
from rlite.library.ggplot2.parts import Recipe, Settings, exported
from rlite.library.rlang.functions import as_function
from rlite.library.stats.modelling.formulas import environment_of, formula_from
from rlite.numerics.arrays import Floats
from rlite.stats.penalized_spline import BasisName, penalized_spline
from rlite.syntax.deparse import deparse_line
from rlite.values import Call, Character, Double, Function, List, Symbol, Value
from rlite.values.coercion import as_list, doubles
from rlite.values.frames import make_frame

_LARGEST_LOESS = 1000
_SPLINE_FORMULA = 'y ~ s(x, bs = "cs")'


def _field(result: Value, name: str) -> Value:
    found = result.get(name) if isinstance(result, List) else None
    if found is None:
        raise RError(f"The result has no `{name}`.")
    return found


class _Smoother(NamedTuple):
    """Fits a model to each group by the function that the user would call."""

    ctx: Context
    method: Function
    formula: Value
    extras: list[tuple[str, Value]]
    span: float
    level: float | None

    def __call__(self, group: Table, x: Floats) -> Table:
        ctx = self.ctx
        columns: dict[str, Value] = {
            name: Double(np.ascontiguousarray(group[name]))
            for name in ("x", "y", "weight")
            if name in group
        }
        given = [("", self.formula), ("data", Symbol("data")), *self.extras]
        given += [("weights", Symbol("weight"))] * ("weight" in group)
        if getattr(self.method, "name", "") == "loess" and "span" not in dict(given):
            given.append(("span", Double.of(self.span)))
        call = Call("method", [value for _, value in given], [name for name, _ in given])
        fit = ctx.evaluate(
            call, ctx.env.child({"method": self.method, "data": make_frame(columns)})
        )
        # A line beyond the data was asked for, and can be seen to be so.
        with without_cautions():
            return self._predicted(fit, make_frame({"x": Double(x)}))

    def _predicted(self, fit: Value, new: Value) -> Table:
        """The fitted line, with a band that is normal on the scale of a link, or else Student's."""
        ctx, is_glm = self.ctx, fit.inherits("glm")
        if self.level is None:
            scale = {"type": "response"} if is_glm else {}
            return {"y": doubles(ctx.apply("predict", fit, new, **scale))}
        result = ctx.apply(
            "predict", fit, new, **{"se" if fit.inherits("loess") else "se_fit": True}
        )
        y, se = doubles(_field(result, "fit")), doubles(_field(result, "se.fit"))
        df = np.inf if is_glm else _field(result, "df")
        reach = se * doubles(ctx.apply("qt", (1 + self.level) / 2, df))
        band = {"y": y, "ymin": y - reach, "ymax": y + reach}
        if is_glm:
            inverse = as_function(ctx, _field(_field(fit, "family"), "linkinv"))
            band = {name: doubles(ctx.apply(inverse, values)) for name, values in band.items()}
        return {**band, "se": se}


def _spline(
    ctx: Context, level: float | None, basis: BasisName, size: int, group: Table, x: Floats
) -> Table:
    weights = group.get("weight", np.ones(len(group["x"])))
    y, se = penalized_spline(group["x"], group["y"], weights, x, basis, size)
    if level is None:
        return {"y": y}
    reach = se * doubles(ctx.apply("qnorm", (1 + level) / 2))
    return {"y": y, "ymin": y - reach, "ymax": y + reach, "se": se}


def _spline_term(ctx: Context, formula: Value) -> tuple[BasisName, int] | None:
    """The basis and its size, if the formula is y ~ s(x) with no more than `bs` and `k`."""
    if not isinstance(formula, Call) or not deparse_line(formula).startswith("y ~ s(x"):
        return None
    term = formula.args[-1]
    if not isinstance(term, Call) or term.head != "s" or deparse_line(term.args[0]) != "x":
        return None
    given = ctx.evaluate(
        Call("list", term.args[1:], (term.arg_names or ())[1:]), environment_of(ctx, formula)
    )
    settings = Settings(ctx, as_list(given).pairs())
    found = settings.get("bs", BasisName, "tp"), settings.get("k", int, 10)
    return None if settings.unread() else found


def smooth_recipe(settings: Settings) -> Recipe:
    asked = settings.raw("method")
    name = asked.tolist()[0] if isinstance(asked, Character) and len(asked) else None
    chosen = None if name in ("auto", "gam") else settings.function("method")
    given = settings.read("formula", lambda value: formula_from(settings.ctx, value))
    extras = (settings.read("method.args", as_list) or List([])).pairs()
    span, level = settings.get("span", float, 0.75), settings.get("level", float, 0.95)
    if not 0 < level < 1:
        raise RError("`level` must be between 0 and 1.", f"It is {level:g}.")
    level = level if settings.get("se", bool, True) else None
    settings.configure(statistics.Smooth, predict=dict)

    def recipe(ctx: Context, largest_group: Callable[[], int]) -> Statistic:
        is_spline = name == "gam" or (chosen is None and largest_group() >= _LARGEST_LOESS)
        formula = given or formula_from(
            ctx, Character.of(_SPLINE_FORMULA if is_spline else "y ~ x")
        )
        text = deparse_line(formula)
        assumed = [f"method = '{'gam' if is_spline else 'loess'}'"] * (
            chosen is None and name != "gam"
        )
        assumed += [f"formula = '{text}'"] * (given is None)
        if assumed:
            ctx.apply("message", f"`geom_smooth()` using {' and '.join(assumed)}")
        if is_spline and not extras and (term := _spline_term(ctx, formula)):
            return settings.configure(
                statistics.Smooth, predict=partial(_spline, ctx, level, *term)
            )
        if is_spline and re.search(r"\b(s|te|ti)\(", text):
            hint = "It has only formula = y ~ s(x), with `k` and `bs`, and with no method.args."
            raise RError("rlite lacks mgcv's gam()", hint)
        # Without a smooth term, a gam is a glm.
        usual = ("glm" if extras else "lm") if is_spline else "loess"
        method = chosen or exported(ctx, "stats", usual)
        predict = _Smoother(ctx, method, formula, extras, span, level)
        return settings.configure(statistics.Smooth, predict=predict)

    return recipe
