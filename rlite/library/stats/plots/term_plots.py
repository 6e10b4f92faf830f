"""`termplot`: each term's share of a fit, against its variable."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlite.errors import RError, warn
from rlite.graphics.axes import draw_rug
from rlite.graphics.canvas import Canvas
from rlite.graphics.colours import hex_codes
from rlite.graphics.frame import Frame, data_limits, fixed_ticks, framed
from rlite.graphics.primitives import draw_lines, draw_points, draw_segments
from rlite.graphics.style import Style
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, DataFrame, Dots, Function, Unsupported
from rlite.library.base.frames.factors import factor_of
from rlite.library.graphics.arguments import Arguments, finite_number
from rlite.library.graphics.coordinates import columns_of, positions
from rlite.library.graphics.labels import labels_of
from rlite.numerics.arrays import Floats
from rlite.values import (
    MISSING,
    NULL,
    Call,
    Character,
    Double,
    Environment,
    List,
    Logical,
    Value,
    Vector,
)
from rlite.values.coercion import as_character, as_logical
from rlite.values.conversion import to_r
from rlite.values.factors import is_factor, levels_of
from rlite.values.frame_indexing import rows_of
from rlite.values.frames import height, is_frame, make_frame
from rlite.values.indexing import member

_RUG_ROOM = 0.07


class _Term(NamedTuple):
    """A term's share in each row with its standard error, and the variable to plot it against."""

    label: str
    effect: Floats
    error: Floats
    name: str
    variable: Value

    def table(self, with_errors: bool) -> Value:
        rows = np.unique(positions(self.variable), return_index=True)[1]
        columns = {"x": rows_of(self.variable, rows), "y": Double(self.effect[rows])}
        return make_frame(columns | ({"se": Double(self.error[rows])} if with_errors else {}))


def _carrier(ctx: Context, term: str, variables: List, scope: Environment) -> tuple[str, Value]:
    """The first variable that a term names, as `x` for `log(x)`, and its values."""
    name = [*as_character(ctx.apply("all.vars", ctx.apply("str2lang", term))).strings(), term][0]
    column = variables.get(term)
    if column is not None and is_factor(column):
        return name, column
    values = variables.get(name) or scope.find(name)
    if values is None or len(values) != height(variables):
        raise RError(f"cannot find the values of '{name}' for the term {term}", "Pass 'data'.")
    return name, factor_of(ctx, values) if isinstance(values, Character | Logical) else values


def _terms(ctx: Context, model: List, data: Value | None, predicted: Value) -> list[_Term]:
    variables, call, scope = ctx.apply("model.frame", model), model.get("call"), ctx.env
    assert isinstance(variables, List)
    if data is None and isinstance(call, Call):
        data = ctx.evaluate(dict(call.arguments()).get("data", NULL))
    names = ctx.apply("rownames", variables)
    if data is not None and is_frame(data):
        rows = ctx.apply("[", data, names, MISSING, drop=False)
        scope = scope.child(dict(rows.pairs() if isinstance(rows, List) else ()))
    # With `na.exclude`, predictions have rows that the frame lacks.
    used = np.flatnonzero(
        as_logical(ctx.apply("complete.cases", member(predicted, "fit"))).is_true()
    )
    tables = (rows_of(member(predicted, name), used) for name in ("fit", "se.fit"))
    effects, errors = map(columns_of, tables)
    if any(":" in label for label, _ in effects):
        warn("'model' appears to involve interactions: see the help page")
    return [
        _Term(label, positions(effect), positions(error), *_carrier(ctx, label, variables, scope))
        for (label, effect), (_, error) in zip(effects, errors, strict=True)
        if ":" not in label
    ]


def _draw_curve(canvas: Canvas, style: Style, x: Floats, y: Floats, by_level: bool) -> None:
    x, first = np.unique(x, return_index=True)
    if by_level:
        draw_segments(canvas, style, x - 0.4, y[first], x + 0.4, y[first])
    else:
        draw_lines(canvas, style, x, y[first])


def _draw_term(
    arguments: Arguments,
    term: _Term,
    reach: Floats,
    se: bool,
    rug: bool,
    residuals: Floats | None,
    smooth: Function | None,
) -> None:
    ctx, canvas = arguments.ctx, arguments.canvas

    def part(suffix: str, **usual: object) -> Style:
        given = {
            name: arguments.take(f"{name}.{suffix}") or to_r(value) for name, value in usual.items()
        }
        return Arguments(ctx, given.items()).style()

    line, edge = part("term", col=2, lwd=1.5), part("se", col="orange", lty=2, lwd=1)
    trend, span = (
        part("smth", col="darkred", lty=2),
        arguments.read("span.smth", finite_number, 2 / 3),
    )
    marks = part("res", col="gray")
    x, by_level = positions(term.variable), is_factor(term.variable)
    frame = Frame(xlab=term.name, ylab=f"Partial for {term.label}", ylim=data_limits(reach, "y"))
    if by_level:
        levels = labels_of(ctx, levels_of(term.variable))
        ticks = fixed_ticks(np.arange(1.0, len(levels) + 1), levels)
        frame = frame._replace(xlim=(0.5, len(levels) + 0.5), x_ticker=ticks)
    if rug:
        (left, right), (low, high) = frame.xlim or data_limits(x, "x"), data_limits(reach, "y")
        left -= _RUG_ROOM * (right - left)
        xlim = left, right + 0.03 * (right - left) * by_level
        frame = frame._replace(xlim=xlim, ylim=(low - _RUG_ROOM * (high - low), high))
    frame, style = arguments.frame(frame), arguments.style(col=marks.col)
    with framed(canvas, style, frame, x, reach, "Term plot"):
        for own, errors in [(line, 0), *[(edge, 2), (edge, -2)] * se]:
            _draw_curve(canvas, own, x, term.effect + errors * term.error, by_level)
        if residuals is not None and smooth is not None and not by_level:
            colour, smooth_colour = (hex_codes(each.col, opacity=True) for each in (style, trend))
            looks = {"col": colour, "cex": style.cex, "pch": style.pch, "lty": trend.lty[0]}
            ctx.apply(
                smooth, x, term.effect + residuals, col_smooth=smooth_colour, span=span, **looks
            )
        elif residuals is not None:
            draw_points(canvas, style, x, term.effect + residuals)
        if rug:
            draw_rug(canvas, canvas.style, 1, positions(ctx.apply("jitter", x)), 0.05)
        if rug and residuals is not None:
            draw_rug(canvas, canvas.style, 2, term.effect + residuals, 0.05)


@builtin("termplot", visible=None)
def termplot(
    ctx: Context,
    model: List,
    data: DataFrame | None = None,
    envir: Unsupported = None,
    partial_resid: bool = False,
    rug: bool = False,
    terms: Value | None = None,
    se: bool = False,
    xlabs: Vector | None = None,
    ylabs: Vector | None = None,
    main: Vector | None = None,
    dots: Dots = NO_DOTS,
    smooth: Function | None = None,
    ask: bool = False,
    ylim: Value | None = None,
    plot: bool = True,
) -> object:
    """Draw each term's share of the fitted values against its variable, on a common scale.

    `se` adds bands of two standard errors, and `ylim = "free"` gives each term its own scale.
    `...` takes `col.term`, `lwd.term`, `col.se`, `lty.se`, `lwd.se`, `col.res`, `col.smth`,
    `lty.smth` and `span.smth`. With `plot = FALSE` the result is the curves.

    > termplot(lm(mpg ~ wt + factor(cyl), mtcars), partial.resid = TRUE, se = TRUE)
    """
    predicted = ctx.apply("predict", model, type="terms", se_fit=True, terms=terms)
    chosen, residuals = _terms(ctx, model, data, predicted), positions(member(model, "residuals"))
    if not plot:
        tables = List.of([term.table(se) for term in chosen], [term.name for term in chosen])
        ctx.set_visible(True)
        return tables.with_attr("constant", member(predicted, "fit").attrs.get("constant", NULL))
    scale = (
        ctx.apply("match.arg", ylim, ["common", "free"]) if isinstance(ylim, Character) else None
    )
    is_free = scale is not None and as_character(scale).strings() == ["free"]
    reaches = [
        (
            term.effect
            + np.array([2 * se * term.error, -2 * se * term.error, residuals * partial_resid])
        ).ravel()
        for term in chosen
    ]
    for index, term in enumerate(chosen):
        arguments = Arguments(ctx, dots.items()).add(ylim=None if scale else ylim)
        for name, each in ("xlab", xlabs), ("ylab", ylabs), ("main", main):
            if each and len(each):
                arguments.values[name] = each.take(np.array([index % len(each)]))
        reach = reaches[index] if is_free else np.concatenate(reaches)
        _draw_term(arguments, term, reach, se, rug, residuals if partial_resid else None, smooth)
    ctx.set_visible(False)
    return len(chosen)
