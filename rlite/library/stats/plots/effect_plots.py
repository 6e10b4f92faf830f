"""Plots of how a response varies: with two factors, along a smooth curve, with each term."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError, warn
from rlite.graphics.axes import draw_rug
from rlite.graphics.canvas import Canvas
from rlite.graphics.colours import hex_codes, pack
from rlite.graphics.display import floats
from rlite.graphics.frame import Frame, data_limits, fixed_ticks, framed
from rlite.graphics.legend import Legend, draw_legend, lay_out_legend
from rlite.graphics.primitives import draw_lines, draw_points, draw_segments, draw_xy
from rlite.graphics.style import Style
from rlite.graphics.symbols import LINE_TYPES
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, DataFrame, Dots, Function, Unsupported
from rlite.library.base.frames.factors import factor_of
from rlite.library.graphics.arguments import Arguments
from rlite.library.graphics.coordinates import columns_of, coordinates, positions
from rlite.library.graphics.curves import SERIES_SYMBOLS
from rlite.library.graphics.labels import label_of, labels_of
from rlite.library.graphics.plot import draw_scatter, plot_type
from rlite.library.grDevices.colours import Palette
from rlite.numerics.arrays import Floats
from rlite.values import MISSING, NULL, Call, Character, Environment, List, Logical, Value
from rlite.values.factors import is_factor, levels_of
from rlite.values.frames import height, is_frame


@builtin("interaction.plot", visible=False)
def interaction_plot(
    ctx: Context,
    x_factor: Value,
    trace_factor: Value,
    response: Value,
    fun: Function | None = None,
    type: Value | None = None,
    legend: bool = True,
    trace_label: Value | None = None,
    fixed: bool = False,
    dots: Dots = NO_DOTS,
    leg_bty: str = "n",
) -> None:
    """Draw the mean response at each level of one factor, as a line for each level of another.

    > with(ToothGrowth, interaction.plot(dose, supp, len))
    """
    factors = [factor_of(ctx, each) for each in (x_factor, trace_factor)]
    cells = ctx.apply("tapply", response, List(list(factors)), fun or ctx.find_function("mean"))
    traces = [positions(column) for _, column in columns_of(cells)]
    ticks, names = (labels_of(ctx, levels_of(factor)) for factor in factors)
    if not traces:
        raise RError("need finite 'ylim' values", "The factors have no levels.")
    x, summary = np.arange(1.0, len(ticks) + 1), ctx.label("fun") or "mean"
    arguments = Arguments(ctx, dots.items()).add(type=type)
    defaults = Frame(
        xlab=ctx.label("x_factor"),
        ylab=f"{summary} of  {ctx.label('response')}",
        xlim=(1 - 0.02 * len(x), len(x) + (0.25 if legend else 0.02) * len(x)),
        x_ticker=fixed_ticks(x, ticks),
    )
    kind, frame = plot_type(arguments, "l"), arguments.frame(defaults)
    line_types = tuple(list(LINE_TYPES)[1:][at % 6] for at in reversed(range(len(traces))))
    canvas, style = arguments.canvas, arguments.style(lty=line_types, pch=SERIES_SYMBOLS)
    with framed(canvas, style, frame, x, np.concatenate(traces), "Interaction plot"):
        for index, trace in enumerate(traces):
            draw_xy(canvas, style.series(index), x, trace, kind)
        if legend:
            # The key lists the lines as they end, from the top.
            ends = floats([trace[-1] for trace in traces])
            order = np.arange(len(traces)) if fixed else np.argsort(-ends, kind="stable")
            key = style.reordered(order)
            contents = Legend(
                [names[at] for at in order],
                canvas.style,
                points=key if kind in "pbo" else None,
                lines=None if kind == "p" else key,
                box=None if leg_bty == "n" else canvas.style,
                title=ctx.label("trace_factor")
                if trace_label is None
                else label_of(ctx, trace_label),
            )
            corner = lay_out_legend(canvas, contents).in_corner(
                canvas.panel.rect, "topright", (0, 0)
            )
            draw_legend(canvas, contents, corner)


@builtin("scatter.smooth", visible=False)
def scatter_smooth(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    span: float = 2 / 3,
    degree: int = 1,
    family: str = "symmetric",
    dots: Dots = NO_DOTS,
    evaluation: int = 50,
    lpars: List | None = None,
) -> None:
    """Draw a scatterplot with its loess curve.

    > scatter.smooth(cars$speed, cars$dist, lpars = list(col = "red"))
    """
    points = coordinates(ctx, x, y, ctx.label("x"), ctx.label("y"))
    curve = ctx.apply("loess.smooth", points.x, points.y, span, degree, family, evaluation)
    across, up, _ = coordinates(ctx, curve, None)
    frame = points.frame._replace(ylim=data_limits(np.append(points.y, up), "y"))
    draw_scatter(Arguments(ctx, dots.items()), points._replace(frame=frame))
    line = Arguments(ctx, lpars.pairs() if lpars else ())
    draw_lines(line.canvas, line.style(), across, up)


def _carrier(ctx: Context, term: str, variables: List, scope: Environment) -> tuple[str, Value]:
    """The variable to plot a term against: the first that it names, as `x` is for `log(x)`."""
    column = variables.get(term)
    if column is not None and is_factor(column):
        return term, column
    name = label_of(ctx, ctx.apply("[", ctx.apply("all.vars", ctx.apply("str2lang", term)), 1))
    values = variables.get(str(name)) or scope.find(str(name))
    if values is None or len(values) != height(variables):
        raise RError(f"cannot find the values of '{name}' for the term {term}", "Pass 'data'.")
    return str(name), factor_of(ctx, values) if isinstance(values, Character | Logical) else values


@builtin("termplot", visible=False)
def termplot(
    ctx: Context,
    model: List,
    data: DataFrame | None = None,
    envir: Unsupported = None,
    partial_resid: bool = False,
    rug: bool = False,
    terms: Value | None = None,
    se: bool = False,
    dots: Dots = NO_DOTS,
    smooth: Function | None = None,
    ask: bool = False,
) -> int:
    """Draw each term's share of the fitted values against its variable, on a common scale.

    `se` adds bands of two standard errors. `...` takes `col.term`, `col.se` and `col.res`.

    > termplot(lm(mpg ~ wt + factor(cyl), mtcars), partial.resid = TRUE, se = TRUE)
    """
    predicted = ctx.apply("predict", model, type="terms", se_fit=True, terms=terms)
    effects, errors = (columns_of(ctx.apply("[[", predicted, name)) for name in ("fit", "se.fit"))
    residuals = positions(model.get("residuals") or NULL) * partial_resid
    variables = ctx.apply("model.frame", model)
    assert isinstance(variables, List)
    source = data or ctx.evaluate(dict(_arguments_of(model)).get("data", NULL))
    scope = ctx.env
    if is_frame(source):
        rows = ctx.apply("[", source, ctx.apply("rownames", variables), MISSING, drop=False)
        scope = scope.child(dict(rows.pairs() if isinstance(rows, List) else ()))
    curves = [
        (term, positions(effect), 2 * se * positions(error))
        for (term, effect), (_, error) in zip(effects, errors, strict=True)
        if ":" not in term
    ]
    if len(curves) < len(effects):
        warn("'model' appears to involve interactions: see the help page")
    reach = np.concatenate(
        [[0], *(y + d for _, y, band in curves for d in (band, -band, residuals))]
    )
    for term, effect, band in curves:
        name, values = _carrier(ctx, term, variables, scope)
        x, arguments = positions(values), Arguments(ctx, dots.items())
        frame = Frame(xlab=name, ylab=f"Partial for {term}")
        if is_factor(values):
            levels = labels_of(ctx, levels_of(values))
            ticks = fixed_ticks(np.linspace(1, len(levels), len(levels)), levels)
            frame = frame._replace(xlim=(0.5, len(levels) + 0.5), x_ticker=ticks)
        canvas, frame = arguments.canvas, arguments.frame(frame)
        red = ctx.state(Palette).numbered(floats(2))
        line = canvas.style.but(col=pack(arguments.colours("col.term", red)), lwd=1.5)
        edge = canvas.style.but(col=pack(arguments.colours("col.se", "orange")), lty="dashed")
        style = arguments.style(col=pack(arguments.colours("col.res", "gray")))
        with framed(canvas, style, frame, x, reach, "Term plot"):
            for own, y in [(line, effect), *([(edge, effect + band), (edge, effect - band)] * se)]:
                _draw_term(canvas, own, x, y, is_factor(values))
            if partial_resid and smooth is not None and not is_factor(values):
                ctx.apply(smooth, x, effect + residuals, col=hex_codes(style.col, opacity=True))
            elif partial_resid:
                draw_points(canvas, style, x, effect + residuals)
            if rug:
                draw_rug(canvas, canvas.style, 1, x, 0.03)
    return len(curves)


def _arguments_of(model: List) -> list[tuple[str, Value]]:
    call = model.get("call")
    return call.arguments() if isinstance(call, Call) else []


def _draw_term(canvas: Canvas, style: Style, x: Floats, y: Floats, by_level: bool) -> None:
    x, first = np.unique(x, return_index=True)
    if by_level:
        draw_segments(canvas, style, x - 0.4, y[first], x + 0.4, y[first])
    else:
        draw_lines(canvas, style, x, y[first])
