"""Statistics from their arguments, with the R functions that some of them call."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError, did_you_mean, without_cautions
from rlite.graphics.grammar import joint_statistics, statistics
from rlite.graphics.grammar.statistics import Statistic
from rlite.graphics.grammar.table import Table
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.library.ggplot2.parts import Settings
from rlite.library.rlang.functions import as_function
from rlite.library.stats.modelling.formulas import formula_from
from rlite.numerics.arrays import Floats
from rlite.stats.density import BANDWIDTH_RULES
from rlite.stats.penalized_spline import penalized_spline
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, Call, Character, Double, Function, List, Symbol, Value
from rlite.values.coercion import as_list, doubles
from rlite.values.frames import make_frame

_LARGEST_LOESS = 1000
_SPLINE_FORMULA = 'y ~ s(x, bs = "cs")'


def _function(settings: Settings, name: str) -> Function | None:
    return settings.read(name, lambda value: as_function(settings.ctx, value))


def _caller(
    settings: Settings, name: str, extras: str
) -> Callable[[Context, Floats], Value] | None:
    """A function of a vector, which also gets the arguments in a list."""
    function, more = _function(settings, name), settings.read(extras, as_list) or List([])
    if function is None:
        return None
    return lambda ctx, x: ctx.invoke(function, [Double(x), *more.items], ["", *more.name_list()])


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


# Arguments are read at once. The statistic is made when the plot is drawn, since it may say what
# it assumes and depend on the size of the largest group.
Recipe: TypeAlias = Callable[[Context, Callable[[], int]], Statistic]


def _spline(ctx: Context, level: float | None, group: Table, x: Floats) -> Table:
    weights = group.get("weight", np.ones(len(group["x"])))
    y, se = penalized_spline(group["x"], group["y"], weights, x)
    if level is None:
        return {"y": y}
    reach = se * doubles(ctx.apply("qnorm", (1 + level) / 2))
    return {"y": y, "ymin": y - reach, "ymax": y + reach, "se": se}


def _smooth(settings: Settings) -> Recipe:
    asked = settings.raw("method")
    name = asked.tolist()[0] if isinstance(asked, Character) and len(asked) else None
    chosen = None if name in ("auto", "gam") else _function(settings, "method")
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
        if is_spline and not extras and text == _SPLINE_FORMULA:
            return settings.configure(statistics.Smooth, predict=partial(_spline, ctx, level))
        if is_spline and re.search(r"\b(s|te|ti)\(", text):
            hint = f"It has only formula = {_SPLINE_FORMULA}, with no method.args."
            raise RError("rlite lacks mgcv's gam()", hint)
        # Without a smooth term, a gam is a glm.
        usual = ("glm" if extras else "lm") if is_spline else "loess"
        method = chosen or as_function(
            ctx, ctx.evaluate(Call("::", [Symbol("stats"), Symbol(usual)]))
        )
        predict = _Smoother(ctx, method, formula, extras, span, level)
        return settings.configure(statistics.Smooth, predict=predict)

    return recipe


def _curve(settings: Settings) -> Recipe:
    function = _caller(settings, "fun", "args")
    if function is None:
        raise RError('argument "fun" is missing, with no default')
    settings.configure(statistics.Curve, function=np.asarray)

    def heights(ctx: Context, x: Floats) -> Floats:
        y = doubles(function(ctx, x))
        if len(y) not in (1, len(x)):
            raise RError("`fun` must give one value for each x.", f"It gave {len(y)} for {len(x)}.")
        return y

    return lambda ctx, _: settings.configure(statistics.Curve, function=lambda x: heights(ctx, x))


def _quantile_plot(kind: type[statistics.Quantiles]) -> Callable[[Settings], Recipe]:
    def read(settings: Settings) -> Recipe:
        settings.values.setdefault("distribution", Character.of("qnorm"))
        quantile = _caller(settings, "distribution", "dparams")
        if quantile is None:
            raise RError("`distribution` must be a quantile function.")
        settings.configure(kind, quantile=np.asarray)
        return lambda ctx, _: settings.configure(kind, quantile=lambda p: doubles(quantile(ctx, p)))

    return read


def _summary(settings: Settings) -> Recipe:
    whole = _caller(settings, "fun.data", "fun.args")
    parts = {
        column: _caller(settings, name, "fun.args")
        or _caller(settings, f"fun.{column}", "fun.args")
        for column, name in (("y", "fun"), ("ymin", "fun.min"), ("ymax", "fun.max"))
    }

    def summarise(ctx: Context, y: Floats) -> Table:
        if whole is None and any(parts.values()):
            return {
                name: doubles(f(ctx, y)) if f else np.array([np.nan]) for name, f in parts.items()
            }
        result = whole(ctx, y) if whole else mean_se(ctx, y)
        return {name: doubles(value) for name, value in as_list(result).pairs()}

    def recipe(ctx: Context, largest_group: Callable[[], int]) -> Statistic:
        if whole is None and not any(parts.values()):
            ctx.apply("message", "No summary function supplied, defaulting to `mean_se()`")
        return statistics.Summary(summarise=lambda y: summarise(ctx, y))

    return recipe


def _about_mean(ctx: Context, x: Floats, reach: Callable[[float, int], float]) -> Value:
    x = x[~np.isnan(x)]
    centre, spread = (float(doubles(ctx.apply(name, x))[0]) for name in ("mean", "sd"))
    half = reach(spread, max(len(x), 1))
    ends = {"y": centre, "ymin": centre - half, "ymax": centre + half}
    return make_frame({name: Double.of(value) for name, value in ends.items()})


@builtin("mean_se")
def mean_se(ctx: Context, x: Doubles, mult: float = 1) -> Value:
    """The mean, and `mult` standard errors on each side of it.

    > mean_se(cars$dist)
    """
    return _about_mean(ctx, x, lambda sd, n: mult * sd / n**0.5)


@builtin("mean_sdl")
def mean_sdl(ctx: Context, x: Doubles, mult: float = 2) -> Value:
    """The mean, and `mult` standard deviations on each side of it.

    > mean_sdl(cars$dist, mult = 1)
    """
    return _about_mean(ctx, x, lambda sd, n: mult * sd)


@builtin("mean_cl_normal")
def mean_cl_normal(ctx: Context, x: Doubles, conf_int: float = 0.95) -> Value:
    """The mean with Student's confidence interval.

    > mean_cl_normal(cars$dist)
    """

    def reach(sd: float, n: int) -> float:
        return float(doubles(ctx.apply("qt", (1 + conf_int) / 2, max(n - 1, 1)))[0] * sd / n**0.5)

    return _about_mean(ctx, x, reach)


def _bandwidth(value: Value) -> float | Callable[[Floats], float]:
    if not isinstance(value, Character) and len(value) == 1 and doubles(value)[0] > 0:
        return float(doubles(value)[0])
    name = value.strings()[0].lower() if isinstance(value, Character) and len(value) else ""
    if name not in BANDWIDTH_RULES:
        raise RError(f"`bw` must be a positive number or one of {', '.join(BANDWIDTH_RULES)}.")
    return BANDWIDTH_RULES[name]


def _plain(kind: type[Statistic]) -> Callable[[Settings], Recipe]:
    def read(settings: Settings) -> Recipe:
        has_kernel = kind in (statistics.Density, statistics.Violin)
        ready = {"bw": settings.read("bw", _bandwidth)} if has_kernel else {}
        statistic = settings.configure(kind, **ready)

        def recipe(ctx: Context, largest_group: Callable[[], int]) -> Statistic:
            is_vague = isinstance(statistic, statistics.Bin) and statistic.breaks is None
            if is_vague and all(
                settings.raw(name) in (None, NULL) for name in ("bins", "binwidth")
            ):
                ctx.apply(
                    "message", "`stat_bin()` using `bins = 30`. Pick better value `binwidth`."
                )
            return statistic

        return recipe

    return read


_PLAIN = (
    *(Statistic, statistics.Count, statistics.Bin, statistics.Density, statistics.Violin),
    *(statistics.Box, statistics.Ecdf, statistics.Align),
    *(joint_statistics.Sum, joint_statistics.Cells, joint_statistics.Ellipse),
    joint_statistics.Contours,
)
_READERS = {
    **{kind.name: _plain(kind) for kind in _PLAIN},
    "smooth": _smooth,
    "function": _curve,
    "summary": _summary,
    "qq": _quantile_plot(statistics.Quantiles),
    "qq_line": _quantile_plot(statistics.QuantileLine),
}


def statistic_recipe(name: str, settings: Settings) -> Recipe:
    if name not in _READERS:
        hint = did_you_mean(name, _READERS) or f"rlite has {', '.join(_READERS)}."
        raise RError(f'Can\'t find stat called "{name}".', hint)
    return _READERS[name](settings)
