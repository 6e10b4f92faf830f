"""`plot` of a fitted model."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, caution, warn
from rlite.graphics.axes import MarginText, draw_margin_text
from rlite.graphics.charts.diagnostics import CAPTIONS, DiagnosticPlots, Diagnostics, FactorCells
from rlite.graphics.display import floats
from rlite.graphics.fonts import Label
from rlite.graphics.primitives import draw_points
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles, Integers, Unsupported
from rlite.library.graphics.arguments import Arguments, line_types_of
from rlite.library.graphics.coordinates import positions
from rlite.library.graphics.labels import label_of, labels_of
from rlite.library.graphics.pairs import draw_smooth
from rlite.library.grDevices.colours import Palette, colours_of
from rlite.numerics.arrays import Floats, Indices
from rlite.syntax.deparse import deparse_line
from rlite.values import MISSING, NULL, Atomic, Call, Character, Function, List, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import to_r
from rlite.values.factors import as_factor, codes_of, is_factor, levels_of

_LONGEST_CALL = 75


def _diagnostics(ctx: Context, fit: List, labels: Value | None) -> Diagnostics:
    """The measures of the rows that the fit used, whatever its `na.action`."""
    is_glm = fit.inherits("glm")
    raw = ctx.apply("residuals", fit, type="pearson") if is_glm else ctx.apply("residuals", fit)
    weights = doubles(ctx.apply("weights", fit))
    rows = np.flatnonzero(~np.isnan(doubles(raw)) & (weights != 0 if len(weights) else True))

    def used(measure: Value) -> Floats:
        values = positions(measure)
        if len(values) == len(raw):
            return values[rows]
        # Influence measures leave out rows of no weight, but may be padded for missing rows.
        return values[~np.isnan(doubles(raw))[weights != 0]] if len(values) > len(rows) else values

    def name_rows(chosen: Indices) -> Sequence[Label]:
        names = labels or raw.names
        if not isinstance(names, Atomic):
            return [str(row + 1) for row in rows[chosen]]
        return labels_of(ctx, ctx.apply("[", names, rows[chosen] + 1))

    standardized = ctx.apply("rstandard", fit, **({"type": "pearson"} if is_glm else {}))
    return Diagnostics(
        used(ctx.apply("predict" if is_glm else "fitted", fit)),
        used(raw),
        used(standardized),
        used(ctx.apply("hatvalues", fit)),
        used(ctx.apply("cooks.distance", fit)),
        np.arange(1.0, len(rows) + 1),
        name_rows,
        int(doubles(fit.get("rank") or NULL)[0]),
        used(ctx.apply("rstandard", fit)) if is_glm else None,
    )


def _factor_cells(ctx: Context, fit: List, leverage: Floats) -> FactorCells | None:
    """For a design in which every row has the same leverage, its cells in place of leverage."""
    if np.ptp(leverage) > 1e-10 * leverage.mean():
        return None
    frame = ctx.apply("model.frame", fit)
    factors = [
        (name, as_factor(column))
        for name, column in (frame.pairs()[1:] if isinstance(frame, List) else [])
        if is_factor(column) or isinstance(column, Character)
    ]
    if not factors or len(factors[0][1]) != len(leverage):
        return None
    position, width = np.zeros(len(leverage)), 1.0
    for _, factor in factors:
        width /= len(levels_of(factor))
        position += width * codes_of(factor)
    name, first = factors[0]
    levels = levels_of(first).strings()
    return FactorCells((position + width / 2) * len(levels), name, levels)


def _call_caption(fit: List) -> str:
    call = fit.get("call")
    if not isinstance(call, Call) or not call.args:
        return ""
    formula = dict(call.arguments()).get("formula", call.args[0])
    caption = deparse_line(Call(call.function, [formula]))
    return caption if len(caption) <= _LONGEST_CALL else f"{caption[:_LONGEST_CALL]} ..."


def _drawable_panels(fit: Diagnostics, panels: list[int]) -> list[int]:
    """The panels that the fit can fill, with a warning of what they will leave out."""
    if not np.isfinite(fit.standardized).any() and set(panels) - {1}:
        caution("the fit is perfect, so its residuals cannot be standardized; only plot 1 is left")
        panels = [number for number in panels if number == 1]
    exact = np.flatnonzero(fit.leverage >= 1 - 1e-12)
    if len(exact) and set(panels) & {2, 3, 5, 6}:
        warn(f"not plotting observations with leverage one:\n  {', '.join(map(str, exact + 1))}")
    return panels


@builtin("plot", method="lm", visible=False)
def plot_lm(
    ctx: Context,
    x: List,
    which: Integers | None = None,
    caption: Value = MISSING,
    panel: Function | None = None,
    sub_caption: Value | None = None,
    main: Value | None = None,
    ask: bool = False,
    dots: Dots = NO_DOTS,
    id_n: int | None = 3,
    labels_id: Value | None = None,
    cex_id: float = 0.75,
    qqline: bool = True,
    cook_levels: Doubles | None = None,
    cook_col: Value | None = None,
    cook_lty: Value | None = None,
    cook_legendChanges: Unsupported = None,
    add_smooth: bool = True,
    iter_smooth: int | None = None,
    label_pos: Integers | None = None,
    cex_caption: float = 1,
    cex_oma_main: float = 1.25,
    extend_ylim_f: Unsupported = None,
) -> None:
    """Draw the diagnostic plots of a fit, with the `id.n` most extreme rows labelled.

    `which` chooses among (1) residuals against fitted values, (2) a Q-Q plot, (3) scale against
    location, (4) Cook's distances, (5) residuals against leverage and (6) Cook's distance against
    leverage. The default is 1, 2, 3 and 5.

    > par(mfrow = c(2, 2))
    > plot(lm(dist ~ speed, cars))
    """
    panels = [1, 2, 3, 5] if which is None else sorted(set(which.tolist()))
    if not set(panels) <= set(range(1, 7)):
        raise RError("'which' must be in 1:6")
    fit, arguments = _diagnostics(ctx, x, labels_id), Arguments(ctx, dots.items()).add(main=main)
    if not 0 <= (id_n or 0) <= len(fit.fitted):
        raise RError(f"'id.n' must be in {{1,..,{len(fit.fitted)}}}")
    if label_pos is not None and not (len(label_pos) and np.isin(label_pos, (1, 2, 3, 4)).all()):
        raise RError("invalid 'pos' value", "'label.pos' is two of 1, 2, 3 and 4.")
    panels = _drawable_panels(fit, panels)
    canvas, frame = arguments.canvas, arguments.frame()
    passed_on = dict(arguments.values)
    style = arguments.style() if panel is None else arguments.known_style()
    rounds = 3 * (fit.deviance is None) if iter_smooth is None else max(iter_smooth, 0)

    def scatter(across: Floats, up: Floats) -> None:
        if panel is not None:
            given = [to_r(across.copy()), to_r(up.copy()), *passed_on.values()]
            ctx.invoke(panel, given, ["", "", *passed_on])
            return
        draw_points(canvas, style, across, up)
        if add_smooth:
            red = style.but(col=ctx.state(Palette).numbered(floats(2)))
            draw_smooth(canvas, red, across, up, 2 / 3, rounds)

    title = _call_caption(x) if sub_caption is None else label_of(ctx, sub_caption)
    is_alone = canvas.layout.grid.figures == 1
    plots = DiagnosticPlots(
        canvas,
        style,
        frame._replace(sub=frame.sub or title) if is_alone else frame,
        fit,
        scatter,
        captions=CAPTIONS if caption is MISSING else labels_of(ctx, caption),
        caption_cex=cex_caption,
        labelled=id_n or 0,
        label_cex=cex_id,
        label_positions=(4, 2) if label_pos is None else np.resize(label_pos, 2).tolist(),
        qq_line=qqline,
        cook_levels=floats([0.5, 1]) if cook_levels is None else cook_levels[cook_levels > 0],
        cook_colour=colours_of(ctx, cook_col or to_r(8)),
        cook_lty=line_types_of(cook_lty or to_r(2))[0],
        cells=_factor_cells(ctx, x, fit.leverage) if 5 in panels else None,
    )
    for number in panels:
        plots.draw(number)
    layout = canvas.layout
    if panels and not is_alone and layout.outer_margins.points(layout.line)[2] >= layout.line:
        font = canvas.font(style, cex_oma_main / layout.cex)
        draw_margin_text(canvas, style.but(las=0), MarginText(title, font, "black", outer=True))
